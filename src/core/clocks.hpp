#pragma once

// The clock tree. A clock's reading is its anchor plus its parent's time since then, scaled and rounded down;
// so a change to a clock re-anchors it, and touches none of what goes by it.
//
// A record outlives its clock's node for as long as anything still goes by it. Work with a speed of its own
// has a record that never had a node. A record that is left over, and keeps its parent's pace, is a ghost.
//
// The present is kept as the reading of one clock. All other readings, the root's too, are worked out when
// they are asked for.

#include "core/node.hpp"
#include "core/objects.hpp"

namespace tactus::detail {

inline constexpr double max_scale = 1e6;
inline constexpr std::uint32_t max_clock_depth = 256;
// With ghosts. Rows of them are kept short, so only a forged save gets this far.
inline constexpr std::uint32_t max_record_depth = 4 * max_clock_depth;

struct alignas(64) ClockRecord {
    Flicks anchor = 0;
    Flicks parent_anchor = 0;
    Flicks rate = flicks_per_second;  // per parent second; from `scale` and the two after
    mutable Flicks cached_reading = 0;
    mutable std::uint64_t cached_at = 0;
    std::uint32_t users = 0;  // nodes that are not parts, cooldowns, messages and child clocks
    ClockIndex parent = 0;
    Index paces = 0;  // the work whose speed this is, or zero
    Index node = 0;   // the clock's, or zero
    double scale = 1;
    double hold_factor = 1;
    bool paused = false;
    bool in_use = false;
    std::uint64_t born = 0;  // a sequence number
    Ref name = 0;
    RecordIndex first_hold = 0;
    std::uint32_t depth = 0;  // with ghosts
    ClockIndex first_child = 0;
    Links<ClockIndex> siblings{};  // `next` also links free records
};

class Clocks {
public:
    explicit Clocks(Memory& memory);

    ClockRecord& operator[](ClockIndex clock) noexcept { return records_[clock]; }
    const ClockRecord& operator[](ClockIndex clock) const noexcept { return records_[clock]; }
    // One past the last record, in use or not.
    [[nodiscard]] std::uint32_t size() const noexcept { return static_cast<std::uint32_t>(records_.size()); }

    // The new clock reads `reading`, has no users yet, and is a user of its parent.
    ClockIndex add(ClockIndex parent, Flicks reading, std::uint64_t born);
    // Its parent's count is left to the caller.
    void remove(ClockIndex clock) noexcept;
    // Hangs it on another parent, keeping its reading. Counts, depths and births are left to the caller.
    void move(ClockIndex clock, ClockIndex parent) noexcept;
    // The clock after `at` in a walk of `top` and those below it, parents first; zero after the last.
    [[nodiscard]] ClockIndex walk(ClockIndex top, ClockIndex at) const noexcept;

    // Moves on to the first root time at which `clock` reads `due` or more.
    void move_to(ClockIndex clock, Flicks due) noexcept {
        present_clock_ = clock;
        present_ = due;
        ++version_;
    }
    [[nodiscard]] Flicks reading(ClockIndex clock) const noexcept {
        const ClockRecord& record = records_[clock];
        return record.cached_at == version_ ? record.cached_reading : read_afresh(clock);
    }
    [[nodiscard]] Flicks root_time() const noexcept { return present_clock_ == 0 ? present_ : reading({}); }
    // What it will read at a later root time, if no clock changes until then.
    [[nodiscard]] Flicks reading_at(ClockIndex clock, Flicks root_time) const noexcept;
    // The first root time from now on at which it reads at least `due`, or `never`.
    [[nodiscard]] Flicks root_time_of(ClockIndex clock, Flicks due) const noexcept {
        return std::max(to_root_time(clock, due), root_time());
    }
    // The first reading of its parent at which it reads at least `due`, or `never`. If past, maybe less.
    [[nodiscard]] Flicks parent_time_of(ClockIndex clock, Flicks due) const noexcept;
    // The most readings that it can pass over from one root time to the next.
    [[nodiscard]] std::uint64_t spare_readings(ClockIndex clock) const noexcept;
    // Whether it or an ancestor stands still.
    [[nodiscard]] bool stopped(ClockIndex clock) const noexcept;

    [[nodiscard]] bool is_ghost(ClockIndex clock) const noexcept;
    // Whether a clock can go under it without passing a limit of depth.
    [[nodiscard]] bool can_nest_under(ClockIndex clock) const noexcept;

    // Call after changing `scale`, `hold_factor` or `paused`; `jump` moves it on by hand.
    void reanchor(ClockIndex clock, Flicks jump = 0) noexcept;
    static Flicks rate_of(const ClockRecord& record) noexcept;

private:
    friend class Validator;

    auto siblings() noexcept {
        return [this](ClockIndex at) -> auto& { return records_[at].siblings; };
    }
    [[nodiscard]] Flicks read_afresh(ClockIndex clock) const noexcept;
    [[nodiscard]] Flicks to_root_time(ClockIndex clock, Flicks due) const noexcept;

    Vec<ClockRecord> records_;
    ClockIndex first_free_ = 0;
    ClockIndex present_clock_ = 0;
    Flicks present_ = 0;
    std::uint64_t version_ = 1;  // of all readings
};

}  // namespace tactus::detail
