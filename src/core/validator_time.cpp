// Checks the clocks and their agendas.

#include "core/validator.hpp"

namespace tactus::detail {
namespace {

constexpr auto entry_before = [](const Entry& a, const Entry& b) { return a.before(b); };
constexpr auto entry_after = [](const Entry& a, const Entry& b) { return b.before(a); };

}  // namespace

void Validator::count_use(ClockIndex clock, std::uint32_t by) {
    const Clocks& clocks = core.timeline().clocks;
    if (require(clock < clocks.size() && clocks[clock].in_use, "something goes by a clock that is gone", by))
        ++clock_users_[clock];
}

void Validator::check_clocks() {
    const Clocks& clocks = core.timeline().clocks;
    if (!require(clocks.present_clock_ == 0, "time has not settled on the root clock")) return;
    Vec<std::uint32_t> claims = counts(clocks.size());
    Vec<ClockIndex> found(memory);
    found.push_back(0);
    const auto siblings = [&](ClockIndex at) { return clocks[at].siblings; };
    for (std::size_t i = 0; i < found.size() && ok(); ++i) {
        const ClockIndex parent = found[i];
        each_in_list(clocks[parent].first_child, clocks.size(), siblings, [&](ClockIndex child) {
            claim(claims, child, "a clock is in the tree of clocks twice");
            require(clocks[child].in_use && clocks[child].parent == parent &&
                        clocks[child].depth == clocks[parent].depth + 1,
                    "a clock is not under its parent", child);
            ++clock_users_[parent];
            found.push_back(child);
        });
        if (ok()) check_clock(parent);
    }
    std::size_t free = 0;
    for (ClockIndex at = clocks.first_free_; at != 0 && claim(claims, at, "a free clock is in use");
         at = clocks[at].siblings.next) {
        require(!clocks[at].in_use, "a free clock is in use", at);
        ++free;
    }
    require(found.size() + free == clocks.size(), "a clock is neither free nor in use");
    for (const Index node : nodes_) {
        if (!ok() || core.node(node).kind != KindId::clock) continue;
        require(clocks[core.node(node).clock].node == node, "a clock's record is another's", node);
    }
}

void Validator::check_clock(ClockIndex clock) {
    const Clocks& clocks = core.timeline().clocks;
    const ClockRecord& record = clocks[clock];
    require(record.users == clock_users_[clock] && record.users != 0, "a clock's count of users is wrong",
            clock);
    require(record.node == 0 || (in_use(record.node, KindId::clock) && core.node(record.node).clock == clock),
            "a clock names a node that is not its own", clock);
    require(record.paces == 0 || (in_use(record.paces) && core.node(record.paces).clock == clock),
            "a clock is the speed of work that does not go by it", clock);
    require(record.rate == Clocks::rate_of(record), "a clock's rate does not follow from its scale", clock);
    require(record.cached_at != clocks.version_ ||
                record.cached_reading == clocks.reading_at(clock, clocks.root_time()),
            "a clock remembers a wrong reading", clock);
}

void Validator::check_agenda(const Liveness& liveness, Vec<Entry>& messages) {
    const Timeline& timeline = core.timeline();
    const Chunks& chunks = timeline.wheels_.chunks;
    const std::uint32_t clock_count = timeline.clocks.size();
    Vec<std::uint32_t> claims = counts(chunks.links_.size());
    std::uint32_t chunk = chunks.free_;
    while (chunk != 0 && claim(claims, chunk, "a chunk is free twice")) chunk = chunks.before(chunk);
    check_order(timeline.rivals_, claims);
    for (ClockIndex clock = 0; clock < clock_count; ++clock)
        check_order(timeline.agendas_[clock].entries, claims);
    for (chunk = 1; chunk < claims.size(); ++chunk)
        require(claims[chunk] != 0, "a chunk is neither free nor in use", chunk);
    if (!ok()) return;

    check_sleepers();
    ranks_ = counts(clock_count);
    Vec<std::uint32_t> alarms = counts(clock_count);
    timeline.rivals_.list(chunks, entries_);
    for (const Entry& rank : entries_) {
        if (!require(rank.index < clock_count, "a rival is no clock", rank.index)) return;
        const Timeline::ClockAgenda& own = timeline.agendas_[rank.index];
        if (own.rank_due == rank.due && own.rank_seq == rank.seq) ++ranks_[rank.index];
        if (rank.seq == Timeline::alarm_seq && timeline.sleepers_.alarm(ClockIndex(rank.index)) == rank.due)
            ++alarms[rank.index];
    }
    Vec<std::uint32_t> dirty = counts(clock_count);
    for (const ClockIndex clock : timeline.dirty_) {
        if (require(clock < clock_count, "what is to be ranked again is no clock", clock)) ++dirty[clock];
    }
    appointments_ = counts(core.state.nodes.slots.size());
    for (ClockIndex clock = 0; clock < clock_count && ok(); ++clock) {
        require(dirty[clock] == (timeline.agendas_[clock].dirty ? 1U : 0U),
                "a dirty clock is not listed to be ranked again", clock);
        require((timeline.sleepers_.alarm(clock) != never) == (alarms[clock] != 0),
                "a clock's alarm is not among the rivals", clock);
        check_entries(clock, liveness, messages);
    }
    for (const Index node : nodes_) {
        const std::uint64_t seq = core.node(node).seq;
        require(appointments_[node] == (seq != 0 && seq < parked_seq ? 1U : 0U),
                "a scheduled node does not have exactly one entry", node);
    }
}

void Validator::check_order(const Agenda& agenda, Vec<std::uint32_t>& chunk_claims) {
    require(std::ranges::is_sorted(agenda.queue_, entry_before) &&
                std::ranges::is_sorted(agenda.run_, entry_before),
            "a queue of entries is out of order");
    require(std::ranges::is_heap(agenda.near_, entry_after) && std::ranges::is_heap(agenda.far_, entry_after),
            "a heap of entries is out of order");
    const Flicks placeholder = agenda.next_bucket_.due;
    require(agenda.run_.empty() || agenda.run_.back().due < placeholder, "a run reaches beyond its bucket");
    require(agenda.far_.empty() || placeholder <= agenda.far_[0].due,
            "a far entry is before its placeholder");

    std::size_t size = agenda.queue_.size() + agenda.run_.size() + agenda.near_.size() + agenda.far_.size();
    std::uint32_t slot = 0;
    for (const Agenda::Bucket& bucket : agenda.wheel_) {
        const bool occupied = (agenda.occupied_[slot / 64] >> (slot % 64) & 1U) != 0;
        if (occupied || bucket.size != 0 || bucket.last != 0) {
            std::uint32_t chunks = 0;
            for (std::uint32_t at = bucket.last;
                 at != 0 && claim(chunk_claims, at, "a bucket's chunk is not its own");
                 at = core.timeline().wheels_.chunks.before(at))
                ++chunks;
            require(
                occupied && chunks != 0 && chunks == (bucket.size + Chunks::capacity - 1) / Chunks::capacity,
                "a bucket does not hold what it says", slot);
            require(placeholder <= agenda.start_of(slot), "a bucket is before its placeholder", slot);
            size += bucket.size;
        }
        ++slot;
    }
    require(size == agenda.size(), "an agenda's count of entries is wrong");
}

void Validator::check_entries(ClockIndex clock, const Liveness& liveness, Vec<Entry>& messages) {
    const Timeline& timeline = core.timeline();
    entries_.clear();
    timeline.list(clock, entries_);
    if (!timeline.clocks[clock].in_use) {
        require(entries_.empty(), "a clock that is gone has entries", clock);
        return;
    }
    std::uint32_t stale = 0;
    Flicks first_due = never;
    for (const Entry& entry : entries_) {
        if (!liveness.live(entry)) {
            ++stale;
            continue;
        }
        first_due = std::min(first_due, entry.due);
        if (entry.is_message()) {
            messages.push_back({entry.due, entry.seq, entry.index, clock});
            continue;
        }
        const Node& node = core.node(entry.node());
        require(in_use(entry.node()) && node.clock == clock && node.due == entry.due,
                "an entry is not on its node's clock, at its time", entry.index);
        ++appointments_[entry.index];
    }
    require(stale == timeline.agendas_[clock].entries.stale_, "an agenda's count of stale entries is wrong",
            clock);
    require(first_due > timeline.clocks.reading_at(clock, timeline.clocks.root_time()),
            "an entry was due, and has not run", clock);
    check_rank(clock, first_due);
}

void Validator::check_sleepers() {
    const Clocks& clocks = core.timeline().clocks;
    const Vec<Sleepers::Record>& records = core.timeline().sleepers_.records_;
    if (!require(records.size() == clocks.size(), "the sleepers are not those of the clocks")) return;
    Vec<std::uint32_t> claims = counts(clocks.size());
    Vec<ClockIndex> open(memory);
    const auto links = [&](ClockIndex at) { return records[at].links; };
    for (ClockIndex parent = 0; parent < clocks.size() && ok(); ++parent) {
        const auto is_child = [&](ClockIndex at, bool asleep) {
            return claim(claims, at, "a clock is awake or asleep twice") &&
                   require(clocks[at].in_use && clocks[at].parent == parent && records[at].asleep == asleep &&
                               (asleep || !records[parent].asleep),
                           "a clock is awake or asleep in the wrong place", at);
        };
        each_in_list(records[parent].awake, clocks.size(), links,
                     [&](ClockIndex at) { is_child(at, false); });
        if (const ClockIndex top = records[parent].heap; top != 0 && is_child(top, true)) open.push_back(top);
        while (!open.empty()) {
            const ClockIndex above = open.pop_back();
            ClockIndex previous = above;
            for (ClockIndex at = records[above].below; at != 0 && is_child(at, true); at = links(at).next) {
                require(links(at).previous == std::exchange(previous, at) &&
                            records[above].until <= records[at].until,
                        "a heap of sleepers is out of order", at);
                open.push_back(at);
            }
        }
    }
    for (ClockIndex clock{1U}; clock < clocks.size(); ++clock) {
        require((claims[clock] == 0) == (records[clock].asleep && records[clock].until == never),
                "a clock's parent has lost track of it", clock);
    }
}

// A rank may be too early, which only costs a contest.
void Validator::check_rank(ClockIndex clock, Flicks first_due) {
    const Timeline& timeline = core.timeline();
    const Timeline::ClockAgenda& own = timeline.agendas_[clock];
    require((own.rank_due != never) == (ranks_[clock] != 0), "a clock's rank is not among the rivals", clock);
    if (own.dirty) return;
    const Sleepers& sleepers = timeline.sleepers_;
    require(own.to_rouse == sleepers.asleep(clock), "a clock would not be roused", clock);
    if (sleepers.asleep(clock)) {
        const Flicks due = std::min(first_due, sleepers.first_waking(clock));
        require(clock != timeline.leader_ && own.ranked_by <= first_due &&
                    sleepers.records_[clock].until <= timeline.clocks.parent_time_of(clock, due),
                "a clock sleeps beyond its first entry", clock);
        return;
    }
    require(sleepers.alarm(clock) <= timeline.clocks.root_time_of(clock, sleepers.first_waking(clock)),
            "a clock's alarm is later than its first sleeper", clock);
    if (clock == timeline.leader_ || first_due == never) return;
    require(own.ranked_by <= first_due && own.rank_due <= timeline.clocks.root_time_of(clock, first_due),
            "a clock is ranked later than its first entry", clock);
}

}  // namespace tactus::detail
