#pragma once

// Elementary functions in double precision. The C library's differ between platforms in their last bits, so
// these use only operations that IEEE 754 defines exactly. Their relative error is below 1e-13.

#include "motion/shapes.hpp"

#if defined(__MINGW32__) && defined(__SSE2__)
#include <emmintrin.h>
#endif

namespace tactus::detail::maths {

inline constexpr double pi = 3.141592653589793;

// Inputs below this count as zero. A product of five larger ones is still no denormal, so it does not matter
// whether the processor flushes those.
inline constexpr double negligible = 1e-60;

inline double flush(double x) noexcept {
    return std::abs(x) < negligible ? 0 : x;
}

inline double sqrt(double x) noexcept {
#if defined(__MINGW32__) && defined(__SSE2__)
    // Unoptimised builds would call MinGW's own, which works in 80 bits and so rounds twice.
    return _mm_cvtsd_f64(_mm_sqrt_pd(_mm_set_sd(x)));
#else
    return std::sqrt(x);
#endif
}

// Angles are in turns, which can be reduced without error.
double sin_turns(double turns) noexcept;
double cos_turns(double turns) noexcept;
// In radians, for x, y >= 0.
double atan2(double y, double x) noexcept;
// Zero where the result would be negligible.
double exp(double x) noexcept;
// For x > 0.
double log(double x) noexcept;
// Zero unless x > 0.
double pow(double x, double power) noexcept;
double cbrt(double x) noexcept;
// The same for whole strides of a column, in place.
void exp_column(Column<double>& x, std::size_t count) noexcept;
void sin_cos_column(Column<double>& turns, Column<double>& cosines, std::size_t count) noexcept;

struct Sample {
    double value;
    double slope;
};

// Where a rising function reaches `goal` in [0, 1]: Newton's method, with bisection when it strays.
template <class Function>
double solve_rising(const Function& function, double goal, double guess) noexcept {
    double low = 0;
    double high = 1;
    for (int round = 0; round < 64; ++round) {
        const Sample sample = function(guess);
        const double excess = sample.value - goal;
        if (excess == 0) break;
        (excess < 0 ? low : high) = guess;
        double next = sample.slope > negligible ? guess - excess / sample.slope : -1;
        if (!(next >= low && next <= high)) next = (low + high) / 2;
        if (std::abs(next - guess) < 1e-8) return next;
        guess = next;
    }
    return guess;
}

// ---- Points

inline Point flush(const Point& p) noexcept {
    return {flush(p[0]), flush(p[1]), flush(p[2]), flush(p[3])};
}
inline Point operator+(const Point& a, const Point& b) noexcept {
    return {a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]};
}
inline Point operator-(const Point& a, const Point& b) noexcept {
    return {a[0] - b[0], a[1] - b[1], a[2] - b[2], a[3] - b[3]};
}
inline Point operator*(const Point& p, double factor) noexcept {
    return {p[0] * factor, p[1] * factor, p[2] * factor, p[3] * factor};
}
inline Point operator/(const Point& p, double divisor) noexcept {
    return {p[0] / divisor, p[1] / divisor, p[2] / divisor, p[3] / divisor};
}
inline double dot(const Point& a, const Point& b) noexcept {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}
inline double length(const Point& p) noexcept {
    return maths::sqrt(dot(p, p));
}
inline Point lerp(const Point& from, const Point& to, double t) noexcept {
    return from + (to - from) * t;
}

}  // namespace tactus::detail::maths
