#include "core/sleepers.hpp"

namespace tactus::detail {

void Sleepers::add(ClockIndex clock) {
    if (clock.number == records_.size()) records_.push_back({});
    TACTUS_ASSERT(asleep(clock) && any_awake(clock) == 0 && first_to_wake(clock) == 0);
}

// Makes one heap of two, either of which may be empty. The links of the top mean nothing.
ClockIndex Sleepers::meld(ClockIndex a, ClockIndex b) noexcept {
    if (a == 0 || b == 0) return a != 0 ? a : b;
    if (records_[b].until < records_[a].until) std::swap(a, b);
    const ClockIndex next = std::exchange(records_[a].below, b);
    records_[b].links = {next, a};
    if (next != 0) records_[next].links.previous = b;
    return a;
}

// Melds a row of heaps in pairs, and then those from the last to the first, which keeps the result shallow.
ClockIndex Sleepers::meld_all(ClockIndex first) noexcept {
    ClockIndex pairs = 0;
    while (first != 0) {
        const ClockIndex second = records_[first].links.next;
        const ClockIndex rest = second != 0 ? records_[second].links.next : 0;
        const ClockIndex pair = meld(std::exchange(first, rest), second);
        records_[pair].links.next = std::exchange(pairs, pair);
    }
    ClockIndex top = 0;
    while (pairs != 0) top = meld(top, std::exchange(pairs, records_[pairs].links.next));
    return top;
}

void Sleepers::withdraw(ClockIndex clock, ClockIndex parent) noexcept {
    TACTUS_ASSERT(clock != 0);
    Record& own = records_[clock];
    if (!std::exchange(own.asleep, true)) return unlink(records_[parent].awake, clock, links());
    if (std::exchange(own.until, never) == never) return;
    ClockIndex& top = records_[parent].heap;
    if (top == clock) {
        top = 0;
    } else {
        Record& previous = records_[own.links.previous];
        (previous.below == clock ? previous.below : previous.links.next) = own.links.next;
        if (own.links.next != 0) records_[own.links.next].links.previous = own.links.previous;
    }
    top = meld(top, meld_all(std::exchange(own.below, {})));
}

void Sleepers::wake(ClockIndex clock, ClockIndex parent) noexcept {
    withdraw(clock, parent);
    records_[clock].asleep = false;
    link_last(records_[parent].awake, clock, links());
}

void Sleepers::put_to_sleep(ClockIndex clock, ClockIndex parent, Flicks until) noexcept {
    TACTUS_ASSERT(any_awake(clock) == 0);
    withdraw(clock, parent);
    records_[clock].until = until;
    if (until != never) records_[parent].heap = meld(records_[parent].heap, clock);
}

}  // namespace tactus::detail
