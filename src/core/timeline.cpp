#include "core/timeline.hpp"

namespace tactus::detail {
namespace {

// Nearer to the root, a row of ghosts costs little, and is left so that clocks are listed in their old order.
constexpr std::uint32_t deepest_ghost_under_ghost = 8;

}  // namespace

// Tells which of the rivals' entries are their clocks' latest.
class Timeline::Ranking final : public Liveness {
public:
    explicit Ranking(const Timeline& timeline) noexcept : timeline_(timeline) {}

    [[nodiscard]] bool live(const Entry& entry) const noexcept override {
        const ClockAgenda& own = timeline_.agendas_[entry.index];
        return (own.rank_due == entry.due && own.rank_seq == entry.seq) ||
               (entry.seq == alarm_seq && timeline_.sleepers_.alarm(ClockIndex(entry.index)) == entry.due);
    }

private:
    const Timeline& timeline_;
};

Timeline::Timeline(Memory& memory)
    : clocks(memory), agendas_(&memory), wheels_(memory), rivals_(memory), dirty_(memory), sleepers_(memory) {
    agendas_.emplace_back(memory).ranked_by = no_horizon;
}

Timeline& Timeline::operator=(const Timeline& other) {
    if (this == &other) return *this;
    clocks = other.clocks;
    next_seq = other.next_seq;
    next_urgent_seq = other.next_urgent_seq;
    leader_ = other.leader_;
    while (agendas_.size() < clocks.size()) agendas_.emplace_back(dirty_.memory());
    std::copy_n(other.agendas_.begin(), clocks.size(), agendas_.begin());
    wheels_.chunks = other.wheels_.chunks;
    rivals_ = other.rivals_;
    dirty_ = other.dirty_;
    sleepers_ = other.sleepers_;
    settle(clocks.root_time());
    return *this;
}

ClockIndex Timeline::add_clock(ClockIndex parent, Flicks reading) {
    const std::size_t known = clocks.size();
    const ClockIndex clock = clocks.add(parent, reading, next_seq++);
    if (clock.number == agendas_.size()) agendas_.emplace_back(dirty_.memory());
    if (clock.number == known) {
        // It may be left from before a rollback.
        ClockAgenda& own = agendas_[clock];
        own.entries.forget();
        own.ranked_by = own.rank_due = never;
        own.dirty = false;
    }
    sleepers_.add(clock);
    stir(clock);
    return clock;
}

TACTUS_NOINLINE void Timeline::remove_clock(ClockIndex clock) noexcept {
    if (clock == 0) return;  // the runtime is being emptied
    const ClockIndex parent = clocks[clock].parent;
    agendas_[clock].entries.clear(wheels_.chunks);
    mark_dirty(clock);
    agendas_[clock].to_rouse = false;
    sleepers_.withdraw(clock, parent);
    if (std::exchange(sleepers_.alarm(clock), never) != never) rivals_.cancelled();
    clocks.remove(clock);
    if (running_clock_ == clock) settle(clocks.root_time());
    release(parent);
}

void Timeline::move_clock(ClockIndex clock, ClockIndex parent) {
    const ClockIndex old = clocks[clock].parent;
    put_to_sleep_below(clock);
    sleepers_.withdraw(clock, old);
    stir(clock);
    clocks.move(clock, parent);
    retain(parent);
    release(old);
    horizon_ = no_horizon;
    for (ClockIndex at = clock; at != 0; at = clocks.walk(clock, at)) {
        clocks[at].depth = clocks[clocks[at].parent].depth + 1;
        clocks[at].born = next_seq++;  // parents are born before their children
    }
}

// A ghost reads what its parent does, plus a constant; so it can skip the ghosts above it, and no reading
// changes. Other clocks stay where they are, since a hold on one goes by its parent.
TACTUS_NOINLINE void Timeline::disown(ClockIndex clock) {
    if (!clocks.is_ghost(clock)) return;
    ClockIndex above = clock;
    while (clocks.is_ghost(above)) above = clocks[above].parent;
    const auto lift = [&](ClockIndex at) {
        if (clocks[at].depth > deepest_ghost_under_ghost && clocks[at].parent != above) move_clock(at, above);
    };
    lift(clock);
    for (ClockIndex next = clocks[clock].first_child; next != 0;) {
        const ClockIndex child = std::exchange(next, clocks[next].siblings.next);
        if (clocks.is_ghost(child)) lift(child);
    }
}

void Timeline::changed(ClockIndex clock, Flicks jump) {
    clocks.reanchor(clock, jump);
    horizon_ = no_horizon;
    put_to_sleep_below(clock);
    stir(clock);
}

void Timeline::stir(ClockIndex clock) {
    agendas_[clock].to_rouse = true;
    mark_dirty(clock);
}

// Their ranks and alarms stay among the rivals, since most will be replaced before they come first.
void Timeline::put_to_sleep_below(ClockIndex top) {
    for (ClockIndex at = top;;) {
        while (const ClockIndex child = sleepers_.any_awake(at)) at = child;
        if (at == top) return;
        const Flicks due = std::min(agendas_[at].ranked_by, sleepers_.first_waking(at));
        sleepers_.put_to_sleep(at, clocks[at].parent, clocks.parent_time_of(at, due));
        agendas_[at].to_rouse = true;
        if (at == leader_) mark_dirty(at);
        at = clocks[at].parent;
    }
}

// Wakes a dirty clock, and brings its alarm forward if that is too late.
TACTUS_NOINLINE void Timeline::rouse(ClockIndex clock) {
    agendas_[clock].to_rouse = false;
    if (sleepers_.asleep(clock)) {
        const ClockIndex parent = clocks[clock].parent;
        sleepers_.wake(clock, parent);
        if (sleepers_.asleep(parent)) mark_dirty(parent);
    }
    const Flicks due = clocks.root_time_of(clock, sleepers_.first_waking(clock));
    Flicks& alarm = sleepers_.alarm(clock);
    if (due >= alarm) return;
    if (std::exchange(alarm, due) != never) rivals_.cancelled();
    rivals_.push({due, alarm_seq, clock, 0}, clocks.root_time(), wheels_.chunks);
}

// Takes the first of the rivals, which is an alarm, or the rank that a sleeper has left behind.
TACTUS_NOINLINE void Timeline::take_stand_in(const Entry& rival) {
    const Entry taken = rival;
    const ClockIndex clock(taken.index);
    rivals_.pop(rival, [](const Queue<Entry>& /*rest*/) {});
    if (taken.seq != alarm_seq) {
        agendas_[clock].rank_due = never;
        return;
    }
    sleepers_.alarm(clock) = never;
    stir(clock);
    for (const Flicks reading = clocks.reading_at(clock, taken.due);
         sleepers_.first_waking(clock) <= reading;) {
        const ClockIndex child = sleepers_.first_to_wake(clock);
        sleepers_.wake(child, clock);
        mark_dirty(child);
    }
}

// A clock's first entry, as it would stand among the rivals.
TACTUS_INLINE Entry Timeline::bid_of(ClockIndex clock, const Liveness& liveness) {
    const Entry& head = agendas_[clock].entries.front(liveness, wheels_.chunks);
    return {head.due == never ? never : clocks.root_time_of(clock, head.due), head.seq + 2, clock, 0};
}

TACTUS_INLINE void Timeline::rank(ClockIndex clock, const Entry& bid) {
    ClockAgenda& own = agendas_[clock];
    own.ranked_by = own.entries.first().due;
    if (own.rank_due == bid.due && own.rank_seq == bid.seq) return;
    if (own.rank_due != never) rivals_.cancelled();
    own.rank_due = bid.due;
    own.rank_seq = bid.seq;
    if (bid.due != never) rivals_.push(bid, clocks.root_time(), wheels_.chunks);
}

// Returns the root time of the next entry, which is then the leader's first, unless that is after `limit`.
TACTUS_INLINE Flicks Timeline::choose_leader(Flicks limit, const Liveness& liveness) {
    for (;;) {
        while (!dirty_.empty()) {
            const ClockIndex clock = dirty_.pop_back();
            agendas_[clock].dirty = false;
            if (agendas_[clock].to_rouse) rouse(clock);
            if (clock != leader_) rank(clock, bid_of(clock, liveness));
        }
        const Entry bid = bid_of(leader_, liveness);
        // A clock that returns to an earlier rank has it twice, and the second goes stale without notice.
        const Entry& rival = rivals_.front(Ranking(*this), wheels_.chunks, false);
        const Flicks due = std::min(bid.due, rival.due);
        if (due > limit) return due;
        if (rival.before(bid)) {
            if (rival.seq == 0) {
                rivals_.open_bucket(wheels_);
                continue;
            }
            if (rival.seq == alarm_seq || agendas_[rival.index].to_rouse) [[unlikely]] {
                take_stand_in(rival);
                continue;
            }
            const ClockIndex beaten = std::exchange(leader_, ClockIndex(rival.index));
            agendas_[leader_].ranked_by = no_horizon;
            agendas_[leader_].rank_due = never;
            rivals_.pop(rival, [](const Queue<Entry>& /*rest*/) {});
            rank(beaten, bid);
        }
        Agenda& source = agendas_[leader_].entries;
        if (source.first().seq != 0) return due;
        source.open_bucket(wheels_);
    }
}

// Makes the next entry of all the leader's first, and moves time on to it. False if it is after `limit`.
TACTUS_NOINLINE bool Timeline::hold_contest(Flicks limit, const Liveness& liveness) {
    const ClockIndex last = leader_;
    const Flicks due = choose_leader(limit, liveness);
    horizon_ = no_horizon;
    if (due > limit) return false;
    clocks.move_to({}, due);
    running_clock_ = leader_;
    running_due_ = leader_ != 0 ? agendas_[leader_].entries.first().due : due;
    // Among many busy clocks the lead changes at every entry, and a horizon would be worked out in vain.
    const Flicks rival_due = leader_ == last ? rivals_.first().due : due;
    if (rival_due <= due) return true;
    horizon_ = clocks.reading_at(leader_, std::min(limit, rival_due - 1));
    instant_reading_ = clocks.reading(leader_);
    spare_readings_ = clocks.spare_readings(leader_);
    return true;
}

Flicks Timeline::next_due(const Liveness& liveness) {
    horizon_ = no_horizon;
    const Flicks due = choose_leader(max_flicks - 1, liveness);
    return due < max_flicks ? due : never;
}

std::size_t Timeline::size() const noexcept {
    std::size_t total = 0;
    for (std::size_t clock = 0; clock < clocks.size(); ++clock) total += agendas_[clock].entries.size();
    return total;
}

}  // namespace tactus::detail
