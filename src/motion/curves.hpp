#pragma once

// A family of easings is one function, its "in" curve, of the progress x and the remainder u = 1 - x. The
// four modes mirror and join that curve. Both x and u are passed because a float holds the smaller one
// exactly where it cannot hold the other; circ, whose slope is unbounded, needs that.
//
// The named curves have no branches and are templates over float and vectors.

#include "motion/lanes.hpp"

#include <tactus/easing.hpp>

namespace tactus::detail::curves {

using lanes::larger;
using lanes::select;
using lanes::smaller;

// Smaller progress and parameters count as zero, so that denormals never matter.
inline constexpr float tiny = 1e-30F;
// Adding this rounds a small float to a whole number, which is left in the low bits.
inline constexpr float rounder = 0x1.8p23F;
// Penner's in_out curves have a larger overshoot and a longer period.
inline constexpr float in_out_overshoot = 1.525F;
inline constexpr float in_out_period = 1.5F;

template <class V, class... Rest>
TACTUS_INLINE V polynomial(V x, float first, float second, Rest... rest) noexcept {
    if constexpr (sizeof...(rest) == 0) {
        return first + x * second;
    } else {
        return first + x * polynomial(x, second, rest...);
    }
}

// x, or zero where its fifth power would be a denormal.
template <class V>
TACTUS_INLINE V significant(V x) noexcept {
    return select(x >= 0x1p-24F, x, V{});
}

// `rounder` plus the whole number that is nearest to x, whichever way the processor rounds.
template <class V>
TACTUS_INLINE V carry_nearest(V x) noexcept {
    const V carrier = x + rounder;
    const V rest = x - (carrier - rounder);
    return select(rest > 0.5F, carrier + 1.0F, select(rest < -0.5F, carrier - 1.0F, carrier));
}

// The polynomials interpolate at Chebyshev nodes, in forms that are exact at the ends.

// 2^(-10 u)
template <class V>
TACTUS_INLINE V decay(V u) noexcept {
    const V power = u * -10.0F;
    const V carrier = carry_nearest(power);
    const V rest = power - (carrier - rounder);
    return lanes::scale(
        polynomial(rest, 1.0F, 0.693147181F, 0.24022349F, 0.0555038101F, 0.00966636852F, 0.00133813025F),
        carrier);
}

template <class V>
TACTUS_INLINE V cosine(V turns) noexcept {
    const V rest = turns - (carry_nearest(turns) - rounder);
    return polynomial(rest * rest, 1.0F, -19.7392086F, 64.939342F, -85.4543808F, 60.2027991F, -26.0995924F,
                      6.7122173F);
}

template <class V>
TACTUS_INLINE V back_in(V x, V u, V overshoot) noexcept {
    const V square = x * x;
    return square * x - square * (overshoot * u);
}

template <class V>
TACTUS_INLINE V arc(V at, float middle, float height) noexcept {
    return height - (at - middle) * (at - middle);
}

// The highest of four parabolas.
template <class V>
TACTUS_INLINE V bounce_in(V u) noexcept {
    const V at = u * 2.75F;
    return larger(larger(arc(at, 0.0F, 1.0F), arc(at, 1.5F, 0.25F)),
                  larger(arc(at, 2.25F, 0.0625F), arc(at, 2.625F, 0.015625F)));
}

// In the order of Ease.
enum class Family : std::uint8_t { sine, quad, cubic, quart, quint, expo, circ, back, elastic, bounce };

template <Family Of, EaseMode Mode>
struct NamedCurve {
    template <class V>
    TACTUS_INLINE V operator()([[maybe_unused]] V x, [[maybe_unused]] V u) const noexcept {
        [[maybe_unused]] constexpr bool in_out = Mode == EaseMode::in_out;
        if constexpr (Of == Family::expo) {
            return select(x > tiny, decay(u), V{});
        } else if constexpr (Of == Family::circ) {
            return 1.0F - lanes::root(u * (1.0F + x));
        } else if constexpr (Of == Family::back) {
            return back_in(significant(x), u, V{} + 1.70158F * (in_out ? in_out_overshoot : 1.0F));
        } else if constexpr (Of == Family::elastic) {
            constexpr float frequency = 1.0F / (0.3F * (in_out ? in_out_period : 1.0F));
            return select(x > tiny, decay(u) * cosine(u * frequency), V{});
        } else if constexpr (Of == Family::bounce) {
            return bounce_in(u);
        } else {
            return power_curve(significant(x));
        }
    }

    template <class V>
    TACTUS_INLINE static V power_curve(V x) noexcept {
        const V square = x * x;
        if constexpr (Of == Family::sine) {
            return square *
                   (1.0F + (1.0F - square) * polynomial(square, 0.233699799F, -0.019955415F, 0.00085819062F));
        } else if constexpr (Of == Family::quad) {
            return square;
        } else if constexpr (Of == Family::cubic) {
            return square * x;
        } else if constexpr (Of == Family::quart) {
            return square * square;
        } else {
            return square * square * x;
        }
    }
};

template <EaseMode Mode, class V, class In>
TACTUS_INLINE V in_mode(V t, const In& in) noexcept {
    if constexpr (Mode == EaseMode::in) {
        return in(t, 1.0F - t);
    } else if constexpr (Mode == EaseMode::out) {
        return 1.0F - in(1.0F - t, t);
    } else {
        const V twice = t + t;
        const V to_end = smaller(twice, 2.0F - twice);
        const V to_middle = larger(1.0F - twice, twice - 1.0F);
        if constexpr (Mode == EaseMode::in_out) {
            const V half = 0.5F * in(to_end, to_middle);
            return select(t < 0.5F, half, 1.0F - half);
        } else {
            const V half = 0.5F * in(to_middle, to_end);
            return 0.5F + select(t < 0.5F, -half, half);
        }
    }
}

// Index counts the named easings after linear.
template <std::size_t Index, class V>
TACTUS_INLINE V named(V t) noexcept {
    constexpr auto mode = static_cast<EaseMode>(Index % 4);
    return in_mode<mode>(t, NamedCurve<static_cast<Family>(Index / 4), mode>{});
}

}  // namespace tactus::detail::curves
