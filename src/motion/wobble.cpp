#include "core/flat_map.hpp"
#include "motion/maths.hpp"

namespace tactus::detail {
namespace {

// Where a shake turns for the `index`th time; it starts from zero.
Point turning_point(std::uint64_t seed, std::uint64_t index) noexcept {
    Point point{};
    if (index == 0) return point;
    std::uint64_t bits = mix(mix(seed) + index * 0x9E37'79B9'7F4A'7C15U);
    for (double& component : point) {
        component = (static_cast<double>(bits & 0xFFFF) - 32767.5) / 32768;
        bits >>= 16;
    }
    return point;
}

bool under_way(double swings, double t) noexcept {
    return t >= maths::negligible && t < 1 && swings >= maths::negligible;
}

}  // namespace

Point shake_at(std::uint64_t seed, double swings, double t) noexcept {
    using maths::operator*;
    if (!under_way(swings, t)) return {};
    const double at = t * (std::min(swings, 0x1p52) + 1);
    const auto index = static_cast<std::uint64_t>(at);
    const double part = at - static_cast<double>(index);
    const double smooth = part * part * (3 - 2 * part);
    return maths::lerp(turning_point(seed, index), turning_point(seed, index + 1), smooth) * (1 - t);
}

double punch_at(double swings, double t) noexcept {
    return under_way(swings, t) ? maths::sin_turns(swings * t / 2) * (1 - t) : 0;
}

}  // namespace tactus::detail
