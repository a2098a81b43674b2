#pragma once

// The one agenda: each clock orders its own entries, and the clocks' first entries compete by the root time
// at which they are due, then by sequence number.
//
// The clock that won last is the leader. The others wait in an agenda of rivals, in root time, which is
// brought up to date only for the clocks that have been marked dirty. The leader runs on in its own time, up
// to a horizon: its reading just before its nearest rival is due. Whatever might bring a rival nearer takes
// that horizon away.
//
// A change to a clock spoils the root times of all those below it. So they go to sleep: each waits under its
// parent for a reading of that parent, which no change further up can spoil. An alarm among the rivals stands
// for all of a clock's sleepers, and wakes each before anything of its instant runs. A sleeper also wakes
// when it is marked dirty, and so do the clocks above it. A change thus costs only for the clocks that have
// woken since the last. Ranks and alarms may be too early, and who sleeps has no bearing on the order of
// events.

#include "core/agenda.hpp"
#include "core/clocks.hpp"
#include "core/sleepers.hpp"

#include <vector>

namespace tactus::detail {

class Timeline {
public:
    explicit Timeline(Memory& memory);
    Timeline(Timeline&&) noexcept = default;
    Timeline& operator=(Timeline&&) noexcept = default;
    Timeline& operator=(const Timeline& other);
    ~Timeline() = default;

    // While an entry runs, its own clock reads its due time, though a fast or stepped one is further on.
    [[nodiscard]] Flicks now(ClockIndex clock) const noexcept {
        return clock == running_clock_ ? running_due_ : clocks.reading(clock);
    }

    ClockIndex add_clock(ClockIndex parent, Flicks reading);
    // Hangs a clock on another parent, which is not below it. Its reading stays as it is.
    void move_clock(ClockIndex clock, ClockIndex parent);
    // Call when a clock has lost its node, or the work that it paced, and its holds have stopped.
    void disown(ClockIndex clock);
    void retain(ClockIndex clock) noexcept { ++clocks[clock].users; }
    void release(ClockIndex clock) noexcept {
        if (--clocks[clock].users == 0) [[unlikely]]
            remove_clock(clock);
    }
    // Call after changing a clock's `scale`, `hold_factor` or `paused`; `jump` moves it on by hand.
    void changed(ClockIndex clock, Flicks jump = 0);

    // `now` is what `now(clock)` gives.
    TACTUS_INLINE void push(ClockIndex clock, const Entry& entry, Flicks now) {
        ClockAgenda& own = agendas_[clock];
        if (entry.due <= own.ranked_by) {
            horizon_ = no_horizon;
            mark_dirty(clock);
        }
        own.entries.push(entry, now, wheels_.chunks);
    }
    // Notes that an entry has gone stale.
    void cancelled(ClockIndex clock) {
        Agenda& agenda = agendas_[clock].entries;
        agenda.cancelled();
        if (agenda.cluttered()) horizon_ = no_horizon;
        if (clock != leader_) mark_dirty(clock);
    }

    // Takes the next entry that is due by the root time `limit`, and moves time on to it. The limit stays the
    // same until `settle` or `changed`. `reader` is a Liveness that is also told, by `begin_instant()`, when
    // root time moves, and by `expect(entries)` what is likely to come next.
    template <class Reader>
    TACTUS_INLINE bool pop(const Flicks& limit, Reader& reader, Entry& out) {
        const auto expect = [&reader](const Queue<Entry>& rest) { reader.expect(rest); };
        for (;;) {
            Agenda* source = &agendas_[leader_].entries;
            const Entry* head = &source->first();
            if (head->due > horizon_ || !is_instant_known(head->due)) {
                const Flicks before = clocks.root_time();
                if (!hold_contest(limit, reader)) return false;
                if (clocks.root_time() != before) reader.begin_instant();
                source = &agendas_[leader_].entries;
                head = &source->first();
            } else if (head->seq == 0) {
                source->open_bucket(wheels_);
                continue;
            } else if (!reader.live(*head)) {
                source->pop(*head, expect);
                source->dropped_stale();
                continue;
            } else if (head->due > running_due_) {
                running_due_ = head->due;
                if (head->due > instant_reading_) {
                    clocks.move_to(leader_, instant_reading_ = head->due);
                    reader.begin_instant();
                }
            }
            out = *head;
            source->pop(*head, expect);
            return true;
        }
    }
    // Moves time on to `limit`, once nothing is due by then.
    void settle(Flicks limit) noexcept {
        horizon_ = no_horizon;
        running_clock_ = {};
        running_due_ = limit;
        clocks.move_to({}, limit);
    }
    // The root time of the next entry, or `never`.
    Flicks next_due(const Liveness& liveness);

    // Adds every entry of a clock to `out`, stale ones too, in no order.
    void list(ClockIndex clock, Vec<Entry>& out) const { agendas_[clock].entries.list(wheels_.chunks, out); }
    // How many entries there are, stale ones too.
    [[nodiscard]] std::size_t size() const noexcept;

    Clocks clocks;
    std::uint64_t next_seq = first_ordinary_seq;
    std::uint64_t next_urgent_seq = 1;

private:
    friend class Validator;

    static constexpr Flicks no_horizon = -1;
    static constexpr std::uint64_t alarm_seq = 1;

    // Its entry among the rivals has the clock as `index`, and two more than its first entry's `seq`.
    struct alignas(64) ClockAgenda {
        explicit ClockAgenda(Memory& memory) noexcept : entries(memory) {}

        Flicks ranked_by = never;  // the due time of its first entry then; `no_horizon` for the leader
        Flicks rank_due = never;
        std::uint64_t rank_seq = 0;
        bool dirty = false;
        bool to_rouse = false;  // it sleeps, or its alarm may be too late
        Agenda entries;
    };
    class Ranking;

    // A fast clock has several readings for one root time, so one just beyond `instant_reading_` may still
    // belong to the present instant.
    [[nodiscard]] bool is_instant_known(Flicks due) const noexcept {
        return static_cast<std::uint64_t>(due - instant_reading_ - 1) >= spare_readings_;
    }
    void mark_dirty(ClockIndex clock) {
        if (!std::exchange(agendas_[clock].dirty, true)) dirty_.push_back(clock);
    }
    void remove_clock(ClockIndex clock) noexcept;
    void stir(ClockIndex clock);
    void put_to_sleep_below(ClockIndex top);
    void rouse(ClockIndex clock);
    void take_stand_in(const Entry& rival);
    bool hold_contest(Flicks limit, const Liveness& liveness);
    Flicks choose_leader(Flicks limit, const Liveness& liveness);
    Entry bid_of(ClockIndex clock, const Liveness& liveness);
    void rank(ClockIndex clock, const Entry& bid);

    ClockIndex leader_{};
    ClockIndex running_clock_{};  // the root, while no entry runs
    Flicks running_due_ = 0;
    Flicks horizon_ = no_horizon;            // in the leader's time, like the next two
    Flicks instant_reading_ = 0;             // it has come at least this far by the present root time
    std::uint64_t spare_readings_ = 0;       // and at most this much further
    std::pmr::vector<ClockAgenda> agendas_;  // never shrinks, so that each keeps its room
    WheelStorage wheels_;
    Agenda rivals_;
    Vec<ClockIndex> dirty_;
    Sleepers sleepers_;
};

}  // namespace tactus::detail
