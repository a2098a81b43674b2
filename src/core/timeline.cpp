#include "core/timeline.hpp"

namespace tactus::detail {

// Tells which of the rivals' entries are their clocks' latest.
class Timeline::Ranking final : public Liveness {
public:
    explicit Ranking(const Timeline& timeline) noexcept : timeline_(timeline) {}

    [[nodiscard]] bool live(const Entry& entry) const noexcept override {
        const ClockAgenda& own = timeline_.agendas_[entry.index];
        return own.rank_due == entry.due && own.rank_seq == entry.seq;
    }

private:
    const Timeline& timeline_;
};

Timeline::Timeline(Memory& memory)
    : clocks(memory), agendas_(&memory), wheels_(memory), rivals_(memory), dirty_(memory) {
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
    return clock;
}

TACTUS_NOINLINE void Timeline::remove_clock(ClockIndex clock) noexcept {
    const ClockIndex parent = clocks[clock].parent;
    agendas_[clock].entries.clear(wheels_.chunks);
    mark_dirty(clock);
    clocks.remove(clock);
    if (running_clock_ == clock) settle(clocks.root_time());
    release(parent);
}

void Timeline::move_clock(ClockIndex clock, ClockIndex parent) {
    const ClockIndex old = clocks[clock].parent;
    clocks.move(clock, parent);
    retain(parent);
    release(old);
    horizon_ = no_horizon;
    for (ClockIndex at = clock; at != 0; at = clocks.walk(clock, at)) {
        clocks[at].depth = clocks[clocks[at].parent].depth + 1;
        clocks[at].born = next_seq++;  // parents are born before their children
        mark_dirty(at);
    }
}

void Timeline::changed(ClockIndex clock, Flicks jump) {
    clocks.reanchor(clock, jump);
    horizon_ = no_horizon;
    for (ClockIndex at = clock; at != 0; at = clocks.walk(clock, at)) mark_dirty(at);
}

// A clock's first entry, as it would stand among the rivals.
TACTUS_INLINE Entry Timeline::bid_of(ClockIndex clock, const Liveness& liveness) {
    const Entry& head = agendas_[clock].entries.front(liveness, wheels_.chunks);
    return {head.due == never ? never : clocks.root_time_of(clock, head.due), head.seq + 1, clock, 0};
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
    while (!dirty_.empty()) {
        const ClockIndex clock = dirty_.pop_back();
        agendas_[clock].dirty = false;
        if (clock != leader_) rank(clock, bid_of(clock, liveness));
    }
    for (;;) {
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
