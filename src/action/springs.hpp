#pragma once

// A run of a spring that has no waypoint. Its velocities are those of its value's own numbers, so that any
// other spring can take them over; it swings in the space of its blend.

#include "action/tweening.hpp"

namespace tactus::detail {

Point spring_point(const TweenStep& shape, const TweenRun& run, Flicks phase) noexcept;
Point spring_velocity(const TweenStep& shape, const TweenRun& run, Flicks phase) noexcept;

}  // namespace tactus::detail
