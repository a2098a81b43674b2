#pragma once

#include <tactus/detail/push_macros.hpp>

#include <tactus/error.hpp>
#include <tactus/time.hpp>

#include <cstdint>

namespace tactus {

/// Cuts frames of any length into steps of one length, for logic that runs each update, such as physics. It
/// counts whole flicks, so it never drifts.
class FixedStep {
public:
    /// What a frame comes to.
    struct Advance {
        int steps = 0;       ///< How many steps to run now.
        Duration dropped{};  ///< The whole steps beyond the cap, which will never run.
        /// `bad_time` for a step that is not positive, or a frame that is negative or invalid; `bad_value`
        /// for a cap below 1. Nothing has changed then.
        ErrorCode error = ErrorCode::none;
    };

    /// No frame runs more than `cap` steps, so that a slow frame cannot make the next one slower still.
    constexpr explicit FixedStep(Duration step, int cap = 8) noexcept : step_(step), cap_(cap) {}

    /// Adds the time that a frame took, and takes out the steps that are now due.
    [[nodiscard]] constexpr Advance advance(Duration frame) noexcept {
        if (!step_.valid() || step_ <= Duration() || frame < Duration() || !frame.valid()) {
            return {.error = ErrorCode::bad_time};
        }
        if (cap_ < 1) return {.error = ErrorCode::bad_value};
        const std::int64_t total = left_over_.flicks() + frame.flicks();
        const std::int64_t due = total / step_.flicks();
        const int steps = due < cap_ ? static_cast<int>(due) : cap_;
        left_over_ = Duration::from_flicks(total % step_.flicks());
        return {.steps = steps, .dropped = step_ * (due - steps)};
    }

    /// The length of a step.
    [[nodiscard]] constexpr Duration step() const noexcept { return step_; }
    /// The time that has been added and is not yet a whole step.
    [[nodiscard]] constexpr Duration left_over() const noexcept { return left_over_; }
    /// `left_over` as a part of a step, from 0 to 1: how far to blend from the last but one state to the
    /// last.
    [[nodiscard]] constexpr float fraction() const noexcept {
        return left_over_ == Duration() ? 0.0F : static_cast<float>(left_over_.seconds() / step_.seconds());
    }
    /// Forgets `left_over`, as after loading a level.
    constexpr void reset() noexcept { left_over_ = {}; }

private:
    Duration step_;
    int cap_;
    Duration left_over_{};
};

}  // namespace tactus

#include <tactus/detail/pop_macros.hpp>
