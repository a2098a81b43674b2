#include "core/clocks.hpp"

#include "core/agenda.hpp"

namespace tactus::detail {
namespace {

// Readings stop just short of `forever`, which therefore never comes.
constexpr Flicks last_reading = max_flicks - 1;

// elapsed * rate / second, rounded down, in parts that fit 64 bits.
Flicks scale_down(Flicks elapsed, Flicks rate) noexcept {
    if (rate == flicks_per_second) return elapsed;
    const Flicks seconds = elapsed / flicks_per_second;
    const Flicks rest = elapsed % flicks_per_second;
    if (seconds >= 2048 && rate > last_reading / seconds) return last_reading;
    return (seconds * rate) + (rest * (rate / flicks_per_second)) +
           (rest * (rate % flicks_per_second) / flicks_per_second);
}

// The least elapsed time that scales to `span` or more. The products do not fit 64 bits, but what is left
// over after an estimate does, so the result is exact however that was rounded.
Flicks scale_up(Flicks span, Flicks rate) noexcept {
    if (rate == flicks_per_second) return span;
    if (rate == 0) return max_flicks;
    const double estimate = static_cast<double>(span) * flicks_per_second / static_cast<double>(rate);
    if (estimate > 2.0 * max_flicks) return max_flicks;
    const auto whole = static_cast<Flicks>(estimate);
    const auto rest =
        static_cast<Flicks>((static_cast<std::uint64_t>(span) * flicks_per_second) -
                            (static_cast<std::uint64_t>(whole) * static_cast<std::uint64_t>(rate)));
    const Flicks more = rest >= 0 && rest < rate ? 0 : rest / rate;
    return whole + more + (rest > more * rate ? 1 : 0);
}

Flicks read(const ClockRecord& record, Flicks parent_reading) noexcept {
    return std::min(record.anchor + scale_down(parent_reading - record.parent_anchor, record.rate),
                    last_reading);
}

}  // namespace

Clocks::Clocks(Memory& memory) : records_(memory) {
    records_.push_back({.users = 1, .node = Nodes::root, .in_use = true});
}

ClockIndex Clocks::add(ClockIndex parent, Flicks reading, std::uint64_t born) {
    if (first_free_ == 0) {
        first_free_ = ClockIndex(size());
        records_.push_back({});
    }
    const ClockIndex clock = std::exchange(first_free_, records_[first_free_].siblings.next);
    records_[clock] = {.anchor = reading,
                       .parent_anchor = this->reading(parent),
                       .parent = parent,
                       .in_use = true,
                       .born = born,
                       .depth = records_[parent].depth + 1};
    ++records_[parent].users;
    link_last(records_[parent].first_child, clock, siblings());
    return clock;
}

void Clocks::remove(ClockIndex clock) noexcept {
    TACTUS_ASSERT(records_[clock].users == 0);
    move_to({}, root_time());
    unlink(records_[records_[clock].parent].first_child, clock, siblings());
    records_[clock] = {.siblings = {std::exchange(first_free_, clock), 0}};
}

void Clocks::move(ClockIndex clock, ClockIndex parent) noexcept {
    move_to({}, root_time());

    ClockRecord& record = records_[clock];
    record.anchor = reading(clock);
    record.parent_anchor = reading(parent);
    unlink(records_[std::exchange(record.parent, parent)].first_child, clock, siblings());
    link_last(records_[parent].first_child, clock, siblings());
}

ClockIndex Clocks::walk(ClockIndex top, ClockIndex at) const noexcept {
    if (records_[at].first_child != 0) return records_[at].first_child;
    while (at != top && records_[at].siblings.next == 0) at = records_[at].parent;
    return at == top ? 0 : records_[at].siblings.next;
}

TACTUS_NOINLINE Flicks Clocks::read_afresh(ClockIndex clock) const noexcept {
    const ClockRecord& record = records_[clock];
    record.cached_at = version_;
    return record.cached_reading =
               clock == 0 ? to_root_time(present_clock_, present_) : read(record, reading(record.parent));
}

Flicks Clocks::reading_at(ClockIndex clock, Flicks root_time) const noexcept {
    return clock == 0 ? root_time : read(records_[clock], reading_at(records_[clock].parent, root_time));
}

// If it is not in the future, this may give any earlier time.
Flicks Clocks::to_root_time(ClockIndex clock, Flicks due) const noexcept {
    for (; clock != 0 && due < max_flicks; clock = records_[clock].parent) {
        const ClockRecord& record = records_[clock];
        if (due <= record.anchor) return 0;
        due = record.parent_anchor + scale_up(due - record.anchor, record.rate);
    }
    return due < max_flicks ? due : never;
}

Flicks Clocks::parent_time_of(ClockIndex clock, Flicks due) const noexcept {
    const ClockRecord& record = records_[clock];
    if (due <= record.anchor) return 0;
    if (due < max_flicks) due = record.parent_anchor + scale_up(due - record.anchor, record.rate);
    return due < max_flicks ? due : never;
}

std::uint64_t Clocks::spare_readings(ClockIndex clock) const noexcept {
    // Times the greatest scale, this still fits.
    constexpr std::uint64_t many = std::uint64_t{1} << 40;
    std::uint64_t readings = 1;
    for (; clock != 0; clock = records_[clock].parent) {
        readings *= 1 + (static_cast<std::uint64_t>(std::max<Flicks>(records_[clock].rate - 1, 0)) /
                         flicks_per_second);
        if (readings > many) return max_flicks;
    }
    return readings - 1;
}

bool Clocks::stopped(ClockIndex clock) const noexcept {
    while (clock != 0 && records_[clock].rate != 0) clock = records_[clock].parent;
    return records_[clock].rate == 0;
}

bool Clocks::is_ghost(ClockIndex clock) const noexcept {
    const ClockRecord& record = records_[clock];
    return record.node == 0 && record.paces == 0 && record.first_hold == 0 &&
           record.rate == flicks_per_second;
}

bool Clocks::can_nest_under(ClockIndex clock) const noexcept {
    std::uint32_t depth = records_[clock].depth;
    if (depth >= max_record_depth) return false;
    for (; depth >= max_clock_depth && clock != 0; clock = records_[clock].parent)
        depth -= is_ghost(clock) ? 1U : 0U;
    return depth < max_clock_depth;
}

Flicks Clocks::rate_of(const ClockRecord& record) noexcept {
    return record.paused
               ? 0
               : round_to_flicks(std::min(record.scale * record.hold_factor, max_scale), flicks_per_second);
}

void Clocks::reanchor(ClockIndex clock, Flicks jump) noexcept {
    ClockRecord& record = records_[clock];
    const Flicks rate = rate_of(record);
    // Anchoring drops a fraction of a flick, so setting the same scale in every frame must not do it.
    if (rate == record.rate && jump == 0) return;
    move_to({}, root_time());
    record.anchor = std::min(reading(clock) + jump, last_reading);
    record.parent_anchor = reading(record.parent);
    record.rate = rate;
    ++version_;
}

}  // namespace tactus::detail
