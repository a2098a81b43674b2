#pragma once

// The one agenda: each clock orders its own entries, and the clocks' heads compete by the root time at which
// they are due, then by sequence number. The heads of all but the root wait in a heap, whose keys are brought
// up to date only for the clocks that have been marked dirty.

#include "core/agenda.hpp"
#include "core/clocks.hpp"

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
        return clock != 0 && clock == running_clock_ ? running_due_ : clocks.reading(clock);
    }

    ClockIndex add_clock(ClockIndex parent, Flicks reading);
    // Hangs a clock on another parent, which is not below it. Its reading stays as it is.
    void move_clock(ClockIndex clock, ClockIndex parent);
    void retain(ClockIndex clock) noexcept {
        if (clock != 0) ++clocks[clock].users;
    }
    void release(ClockIndex clock) noexcept {
        if (clock != 0 && --clocks[clock].users == 0) remove_clock(clock);
    }
    // Call after changing a clock's `scale`, `hold_factor` or `paused`; `jump` moves it on by hand.
    void changed(ClockIndex clock, Flicks jump = 0);

    // `now` is what `now(clock)` gives.
    TACTUS_INLINE void push(ClockIndex clock, const Entry& entry, Flicks now) {
        if (clock != 0) return push_to_other(clock, {entry.due, entry.seq, entry.index, entry.depth}, now);
        root_.push(entry, now, chunks_, wheel_from);
    }
    // Instead of `push`, for an entry that is due now and has the newest sequence number: a place that the
    // caller must fill. It is null if that would take a call, or if there are other clocks than the root.
    TACTUS_INLINE Entry* place_on_sole_clock() noexcept {
        return clocks.only_root() ? root_.place_newest() : nullptr;
    }

    // The same, for one that is not due yet; it returns whether it has entered that.
    TACTUS_INLINE bool push_on_sole_clock(Flicks due, std::uint64_t seq, Index index) noexcept {
        return clocks.only_root() && root_.push_later(due, seq, index, chunks_);
    }

    // Notes that an entry has gone stale.
    void cancelled(ClockIndex clock) {
        Agenda& agenda = this->agenda(clock);
        agenda.cancelled();
        if (clock != 0 || agenda.cluttered()) mark_dirty(clock);
    }

    // Takes the next entry that is due by the root time `limit`, and moves time on to it. The limit stays the
    // same until `settle`.
    TACTUS_INLINE bool pop(Flicks limit, const Liveness& liveness, Entry& out) {
        if (const Entry* clear = root_.pop_clear(liveness)) {
            out = *clear;
        } else if (!contenders_.empty() || !dirty_.empty()) {
            Entry contested{};  // so that `out` can stay in registers
            const bool found = pop_contested(limit, liveness, contested);
            out = contested;
            return found;
        } else {
            const Entry* head = &root_.front(liveness);
            for (; head->due <= limit && head->seq == 0; head = &root_.front(liveness)) open_root_bucket();
            if (head->due > limit) return false;
            out = *head;
            root_.pop(*head);
            root_.clear_the_run(limit + 1);
            running_clock_ = 0;
        }
        if (out.due > clocks.root_time()) clocks.set_root_time(out.due);
        return true;
    }

    [[nodiscard]] bool root_has_queue() const noexcept { return root_.has_queue(); }
    // The root's agenda, with a streak begun in its queue if it has one. Its reader ends that before the next
    // `pop`.
    TACTUS_INLINE Agenda& begin_streak() noexcept {
        if (root_.has_queue() && running_clock_ == 0 && dirty_.empty())
            root_.begin_streak(contenders_.empty() ? Entry{never, 0, 0, 0} : contenders_[0]);
        return root_;
    }
    void end_streak() noexcept { root_.end_streak(); }

    // Moves time on to `limit`, once nothing is due by then.
    void settle(Flicks limit) noexcept {
        root_.end_streak();
        running_clock_ = 0;
        clocks.set_root_time(limit);
    }
    // The root time of the next entry, or `never`.
    Flicks next_due(const Liveness& liveness);

    // That of the entry that is running, for prefetching.
    Agenda& running_agenda() noexcept { return running_clock_ == 0 ? root_ : others_[running_clock_ - 1]; }
    // Adds every entry of a clock to `out`, stale ones too, in no order.
    void list(ClockIndex clock, Vec<Entry>& out) const {
        (clock == 0 ? root_ : others_[clock - 1]).list(chunks_, out);
    }
    // How many entries there are, stale ones too.
    [[nodiscard]] std::size_t size() const noexcept;

    Clocks clocks;
    std::uint64_t next_seq = first_ordinary_seq;
    std::uint64_t next_urgent_seq = 1;

private:
    // The size from which an agenda gets a wheel. With many clocks, most would cost more memory than they
    // save time.
    static constexpr std::size_t wheel_from = 64;
    static constexpr std::size_t later_wheels_from = 4096;

    struct Standing {
        std::uint32_t position = 0;  // in `contenders_`, plus one
        bool dirty = false;
    };

    Agenda& agenda(ClockIndex clock) noexcept { return clock == 0 ? root_ : others_[clock - 1]; }
    void mark_dirty(ClockIndex clock) {
        root_.end_streak();
        if (!std::exchange(standings_[clock].dirty, true)) dirty_.push_back(clock);
    }
    void open_root_bucket();
    void push_to_other(ClockIndex clock, const Entry& entry, Flicks now);
    void remove_clock(ClockIndex clock) noexcept;
    bool pop_contested(Flicks limit, const Liveness& liveness, Entry& out);
    bool pop_again(Flicks limit, const Liveness& liveness, Entry& out);
    Entry winner(Flicks limit, const Liveness& liveness);
    void refresh(const Liveness& liveness);
    void rank(const Entry& head);
    void sift(std::size_t position, const Entry& head) noexcept;

    Agenda root_;
    std::pmr::vector<Agenda> others_;  // never shrinks, so that an agenda keeps its room
    Chunks chunks_;
    Vec<Entry> contenders_;  // a heap of heads, due in root time, with the clock as `index`
    Vec<Standing> standings_;
    Vec<ClockIndex> dirty_;
    ClockIndex running_clock_ = 0;
    Flicks running_due_ = 0;
    SortingRoom room_;
};

}  // namespace tactus::detail
