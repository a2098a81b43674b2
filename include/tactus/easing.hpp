#pragma once

#include <tactus/detail/push_macros.hpp>

#include <tactus/detail/attempt.hpp>
#include <tactus/detail/inner.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace tactus {

/// The named easings, by Penner's equations. Each is exactly 0 at 0 and 1 at 1.
enum class Ease : std::uint8_t {
    // clang-format off
    linear,
    sine_in,    sine_out,    sine_in_out,    sine_out_in,
    quad_in,    quad_out,    quad_in_out,    quad_out_in,
    cubic_in,   cubic_out,   cubic_in_out,   cubic_out_in,
    quart_in,   quart_out,   quart_in_out,   quart_out_in,
    quint_in,   quint_out,   quint_in_out,   quint_out_in,
    expo_in,    expo_out,    expo_in_out,    expo_out_in,
    circ_in,    circ_out,    circ_in_out,    circ_out_in,
    back_in,    back_out,    back_in_out,    back_out_in,
    elastic_in, elastic_out, elastic_in_out, elastic_out_in,
    bounce_in,  bounce_out,  bounce_in_out,  bounce_out_in,
    // clang-format on
};

/// How many named easings there are; they are numbered from 0.
inline constexpr int ease_count = 41;

/// Which end of a tween an easing with parameters shapes.
enum class EaseMode : std::uint8_t { in, out, in_out, out_in };

/// Where `Easing::steps` jumps, as CSS's `jump-start`, `jump-end`, `jump-none` and `jump-both`.
enum class StepJump : std::uint8_t { start, end, none, both };

namespace detail {

enum class Curve : std::uint8_t { named, bezier, steps, back, elastic, sampled, function };

inline float call_easing(float (*ease)(float), float progress, Thrown& thrown) noexcept {
    completes([&] { progress = ease(progress); }, [&](const char* what) { keep_thrown(thrown, what); });
    return progress;
}

struct EasingData {
    Curve curve = Curve::named;
    std::uint8_t variant = 0;  // an Ease, EaseMode or StepJump
    std::array<float, 4> numbers{};
    std::span<const float> samples{};
    float (*function)(float) = nullptr;
    decltype(&call_easing) call = nullptr;  // as the user's compiler made it
};

}  // namespace detail

/// Any easing: a named one, or one with parameters. Bad parameters are refused when an action uses it.
class Easing {
public:
    constexpr Easing() noexcept = default;
    /// One of the named easings.
    constexpr Easing(Ease named) noexcept : data_{.variant = static_cast<std::uint8_t>(named)} {}

    /// CSS's `cubic-bezier`. `x1` and `x2` lie in [0, 1].
    static constexpr Easing bezier(float x1, float y1, float x2, float y2) noexcept {
        return Easing({.curve = detail::Curve::bezier, .numbers = {x1, y1, x2, y2}});
    }
    /// CSS's `ease`.
    static constexpr Easing ease() noexcept { return bezier(0.25F, 0.1F, 0.25F, 1); }
    /// CSS's `ease-in`.
    static constexpr Easing ease_in() noexcept { return bezier(0.42F, 0, 1, 1); }
    /// CSS's `ease-out`.
    static constexpr Easing ease_out() noexcept { return bezier(0, 0, 0.58F, 1); }
    /// CSS's `ease-in-out`.
    static constexpr Easing ease_in_out() noexcept { return bezier(0.42F, 0, 0.58F, 1); }
    /// CSS's `steps`, except that a jump at the start comes just after 0, and not at it. `count` is 1 to
    /// 2^24, and at least 2 with `StepJump::none`.
    static constexpr Easing steps(int count, StepJump jump = StepJump::end) noexcept {
        return Easing({.curve = detail::Curve::steps,
                       .variant = static_cast<std::uint8_t>(jump),
                       .numbers = {static_cast<float>(count)}});
    }
    /// Back, with its overshoot; the named one has 1.70158. `in_out` multiplies it by 1.525.
    static constexpr Easing back(EaseMode mode, float overshoot) noexcept {
        return Easing({.curve = detail::Curve::back,
                       .variant = static_cast<std::uint8_t>(mode),
                       .numbers = {overshoot}});
    }
    /// Elastic, with an amplitude of at least 1 and a positive period; the named one has 1 and 0.3.
    /// `in_out` multiplies the period by 1.5.
    static constexpr Easing elastic(EaseMode mode, float amplitude, float period) noexcept {
        return Easing({.curve = detail::Curve::elastic,
                       .variant = static_cast<std::uint8_t>(mode),
                       .numbers = {amplitude, period}});
    }
    /// Straight lines through two or more evenly spaced values. They are copied when the action is defined
    /// or played, and must live until then.
    static constexpr Easing sampled(std::span<const float> values) noexcept {
        return Easing({.curve = detail::Curve::sampled, .samples = values});
    }
    /// A pure function of yours. To be saved, it needs a name from `Runtime::register_easing`.
    static constexpr Easing function(float (*curve)(float)) noexcept {
        return Easing({.curve = detail::Curve::function, .function = curve, .call = detail::call_easing});
    }

    /// The eased progress, with the bits that a tween uses. It is 0 up to 0, and 1 from 1 on. Where a
    /// function of yours throws, it is `progress`.
    [[nodiscard]] float operator()(float progress) const noexcept;

private:
    friend struct detail::Inner;

    constexpr explicit Easing(const detail::EasingData& data) noexcept : data_(data) {}
    [[nodiscard]] constexpr const detail::EasingData& inner() const noexcept { return data_; }

    detail::EasingData data_;
};

/// The enumerator's name, such as "quad_in".
const char* to_string(Ease ease) noexcept;

/// The easing called `name`, in our spelling or another library's: `quad_in`, `easeInQuad`, `InQuad`,
/// `quad-in`.
std::optional<Ease> find_ease(std::string_view name) noexcept;
/// The same, which also knows CSS's `ease`, `ease-in`, `ease-out` and `ease-in-out`.
std::optional<Easing> find_easing(std::string_view name) noexcept;

}  // namespace tactus

#include <tactus/detail/pop_macros.hpp>
