#pragma once

#include <tactus/detail/push_macros.hpp>

#include <chrono>
#include <compare>
#include <concepts>
#include <cstdint>
#include <ratio>
#include <type_traits>

namespace tactus {

/// One flick is 1/705,600,000 s. A millisecond, and a frame at any common rate, is a whole number of them.
inline constexpr std::int64_t flicks_per_second = 705'600'000;

namespace detail {

inline constexpr std::int64_t max_flicks = std::int64_t{1} << 61;
inline constexpr std::int64_t invalid_flicks = -max_flicks - 1;

// Compiled in the library, so that the caller's floating-point flags cannot change a time.
std::int64_t round_to_flicks(double count, double flicks_per_count) noexcept;

constexpr std::int64_t nearest_whole(double exact) noexcept {
    if (!(exact >= -static_cast<double>(max_flicks) && exact <= static_cast<double>(max_flicks))) {
        return invalid_flicks;
    }
    const auto whole = static_cast<std::int64_t>(exact);
    const double rest = exact - static_cast<double>(whole);
    return whole + (rest >= 0.5 ? 1 : 0) - (rest <= -0.5 ? 1 : 0);
}

constexpr std::int64_t nearest_flick(double count, double flicks_per_count) noexcept {
    return std::is_constant_evaluated() ? nearest_whole(count * flicks_per_count)
                                        : round_to_flicks(count, flicks_per_count);
}

// An unsigned count that is too large must not turn negative.
template <class Count>
constexpr std::int64_t signed_count(Count count) noexcept {
    const auto converted = static_cast<std::int64_t>(count);
    return std::is_unsigned_v<Count> && converted < 0 ? INT64_MAX : converted;
}

template <class Rep, class Period>
constexpr std::int64_t nearest_flick(std::chrono::duration<Rep, Period> time) noexcept {
    using Scale = std::ratio_multiply<Period, std::ratio<flicks_per_second>>;
    if constexpr (std::is_floating_point_v<Rep>) {
        constexpr double scale = static_cast<double>(Scale::num) / static_cast<double>(Scale::den);
        return nearest_flick(static_cast<double>(time.count()), scale);
    } else {
        const std::int64_t count = signed_count(time.count());
        const std::int64_t whole = count / Scale::den;
        if (whole > max_flicks / Scale::num || whole < -max_flicks / Scale::num) return invalid_flicks;
        const std::int64_t rest = count % Scale::den * Scale::num;
        return (whole * Scale::num) + ((rest + (rest < 0 ? -Scale::den : Scale::den) / 2) / Scale::den);
    }
}

}  // namespace detail

/// An exact span of time, or a clock's reading: a whole number of flicks, up to 103 years.
/// NaN and longer spans become an invalid duration, which every call refuses.
class Duration {
public:
    constexpr Duration() noexcept = default;

    /// The nearest flick to any `std::chrono` duration.
    template <class Rep, class Period>
    constexpr Duration(std::chrono::duration<Rep, Period> time) noexcept
        : flicks_(detail::nearest_flick(time)) {}

    /// The nearest flick to a number of seconds.
    template <std::floating_point Seconds>
    constexpr Duration(Seconds seconds) noexcept
        : flicks_(detail::nearest_flick(static_cast<double>(seconds), flicks_per_second)) {}

    /// An integer is refused, since its unit would be a guess.
    template <std::integral Count>
    Duration(Count) = delete;  // tactus: a time needs a unit, as in 2s, 2ms, or 2.0 for seconds

    /// Exactly `flicks`.
    static constexpr Duration from_flicks(std::int64_t flicks) noexcept {
        Duration time;
        time.flicks_ = flicks;
        return time;
    }

    /// One frame at `hertz` frames a second; invalid unless that is positive.
    static constexpr Duration frame(std::int64_t hertz) noexcept {
        return from_flicks(hertz > 0 ? (flicks_per_second + hertz / 2) / hertz : detail::invalid_flicks);
    }

    /// The exact count.
    [[nodiscard]] constexpr std::int64_t flicks() const noexcept { return flicks_; }
    /// In seconds, rounded.
    [[nodiscard]] constexpr double seconds() const noexcept {
        return static_cast<double>(flicks_) / static_cast<double>(flicks_per_second);
    }

    /// Arithmetic that overflows, or has an invalid operand, gives an invalid duration.
    constexpr Duration& operator+=(Duration other) noexcept { return *this = *this + other; }
    /// Likewise.
    constexpr Duration& operator-=(Duration other) noexcept { return *this = *this - other; }

    friend constexpr Duration operator+(Duration a, Duration b) noexcept {
        return checked(a.valid() && b.valid() ? a.flicks_ + b.flicks_ : detail::invalid_flicks);
    }
    friend constexpr Duration operator-(Duration a, Duration b) noexcept { return a + -b; }
    friend constexpr Duration operator-(Duration a) noexcept {
        return a.valid() ? from_flicks(-a.flicks_) : a;
    }
    template <std::integral Count>
    friend constexpr Duration operator*(Duration a, Count count) noexcept {
        const std::int64_t times = detail::signed_count(count);
        const std::int64_t most = a.flicks_ == 0 ? INT64_MAX : detail::max_flicks / a.flicks_;
        const bool fits = most < 0 ? times >= most && times <= -most : times >= -most && times <= most;
        return from_flicks(a.valid() && fits ? a.flicks_ * times : detail::invalid_flicks);
    }
    template <std::floating_point Factor>
    friend constexpr Duration operator*(Duration a, Factor factor) noexcept {
        if (!a.valid()) return a;
        return from_flicks(
            detail::nearest_flick(static_cast<double>(a.flicks_), static_cast<double>(factor)));
    }
    template <class Number>
        requires std::is_arithmetic_v<Number>
    friend constexpr Duration operator*(Number factor, Duration a) noexcept {
        return a * factor;
    }
    /// Rounds toward zero.
    template <std::integral Count>
    friend constexpr Duration operator/(Duration a, Count count) noexcept {
        return from_flicks(a.valid() && count != 0 ? a.flicks_ / detail::signed_count(count)
                                                   : detail::invalid_flicks);
    }
    friend constexpr bool operator==(Duration a, Duration b) noexcept { return a.flicks_ == b.flicks_; }
    friend constexpr std::strong_ordering operator<=>(Duration a, Duration b) noexcept {
        return a.flicks_ <=> b.flicks_;
    }

    /// False for what came of NaN or an overflow.
    [[nodiscard]] constexpr bool valid() const noexcept {
        return flicks_ >= -detail::max_flicks && flicks_ <= detail::max_flicks;
    }

private:
    static constexpr Duration checked(std::int64_t flicks) noexcept {
        return from_flicks(from_flicks(flicks).valid() ? flicks : detail::invalid_flicks);
    }

    std::int64_t flicks_ = 0;
};

/// A time that never comes: no timeout, or a hold that lasts until it is cancelled.
inline constexpr Duration forever = Duration::from_flicks(detail::max_flicks);
/// `forever`, for code in which that is a macro, as it is with Qt.
inline constexpr Duration for_ever = forever;

}  // namespace tactus

#include <tactus/detail/pop_macros.hpp>
