#pragma once

// Which clocks are awake, and when each of the others must wake: see core/timeline.hpp.
//
// A clock has a list of its children that are awake, and a pairing heap of those that sleep. Both are made of
// links in the records, so nothing is allocated but for a new clock.

#include "core/agenda.hpp"

namespace tactus::detail {

class Sleepers {
public:
    // The root is always awake.
    explicit Sleepers(Memory& memory) : records_(memory) { records_.push_back({.asleep = false}); }

    // A new clock sleeps, and has no time to wake.
    void add(ClockIndex clock);
    // Makes it so again, though it keeps its children.
    void withdraw(ClockIndex clock, ClockIndex parent) noexcept;
    void wake(ClockIndex clock, ClockIndex parent) noexcept;
    // `until` is a reading of the parent, or `never`.
    void put_to_sleep(ClockIndex clock, ClockIndex parent, Flicks until) noexcept;

    [[nodiscard]] bool asleep(ClockIndex clock) const noexcept { return records_[clock].asleep; }
    // These give a child, or zero.
    [[nodiscard]] ClockIndex any_awake(ClockIndex parent) const noexcept { return records_[parent].awake; }
    [[nodiscard]] ClockIndex first_to_wake(ClockIndex parent) const noexcept { return records_[parent].heap; }
    // The reading of `parent` at which that one must wake, or `never`.
    [[nodiscard]] Flicks first_waking(ClockIndex parent) const noexcept {
        return records_[first_to_wake(parent)].until;
    }
    // The root time of its alarm among the rivals, or `never`.
    Flicks& alarm(ClockIndex clock) noexcept { return records_[clock].alarm; }
    [[nodiscard]] Flicks alarm(ClockIndex clock) const noexcept { return records_[clock].alarm; }

private:
    friend class Validator;

    struct Record {
        Flicks until = never;  // unless it is in its parent's heap
        Flicks alarm = never;
        ClockIndex awake = 0;
        ClockIndex heap = 0;
        ClockIndex below = 0;  // the first of those under it in its parent's heap
        // In its parent's list or heap. In a heap, the first's `previous` is the one that it is under.
        Links<ClockIndex> links{};
        bool asleep = true;
    };

    auto links() noexcept {
        return [this](ClockIndex at) -> auto& { return records_[at].links; };
    }
    ClockIndex meld(ClockIndex a, ClockIndex b) noexcept;
    ClockIndex meld_all(ClockIndex first) noexcept;

    Vec<Record> records_;  // by clock
};

}  // namespace tactus::detail
