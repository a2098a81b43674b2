// The damped oscillator x'' + 2 z w x' + w^2 x = 0 in closed form. In all three regimes
//
//     x(t) = x0 even(t) + (v0 + rate x0) odd(t)
//
// where `rate` is that of the slowest decay, even(0) = 1, odd(0) = 0 and odd'(0) = 1.

#include "motion/maths.hpp"

namespace tactus::detail {
namespace {

using namespace maths;

// `other` is the sine below critical damping, and the faster decay above it.
double odd_part(const Swing& spring, double seconds, double fade, double other) noexcept {
    if (spring.damping == 1) return fade * seconds;
    return spring.damping < 1 ? fade * other / spring.spread : fade * (1 - other) / (2 * spring.spread);
}

}  // namespace

Swing::Swing(const SpringShape& shape, const SpringState& start, const Point& end) noexcept
    : damping(std::max(shape.damping, 1e-20)),
      natural(2 * pi * std::max(shape.frequency, 1e-20)),
      spread(natural * maths::sqrt(std::abs((1 - damping) * (1 + damping)))),
      rate(damping <= 1 ? damping * natural : natural * natural / (damping * natural + spread)),
      from(flush(start.offset)),
      push(flush(start.velocity) + from * rate),
      goal(end) {}

SpringState spring_at(const SpringShape& shape, const SpringState& start, double seconds) noexcept {
    if (!(seconds >= negligible)) return start;
    const Swing spring(shape, start);
    const bool swings = spring.damping < 1;
    const double fade = maths::exp(-spring.rate * seconds);
    const double turns = spring.spread * seconds / (2 * pi);
    const double other = swings ? sin_turns(turns) : maths::exp(-2 * spring.spread * seconds);
    const double even = swings ? fade * cos_turns(turns) : fade;
    const double odd = odd_part(spring, seconds, fade, other);
    const double odd_slope = spring.damping > 1 ? fade * other : even;            // odd' + rate odd
    const double even_slope = swings ? -spring.spread * spring.spread * odd : 0;  // even' + rate even
    const Point offset = flush(spring.from * even + spring.push * odd);
    return {offset, flush(spring.from * even_slope + spring.push * odd_slope - offset * spring.rate)};
}

void swing_points(std::span<const Swing> all, const Column<double>& seconds, Column<Point>& out) noexcept {
    Column<double> fades, fast_fades, sines, cosines;
    double least = 1;
    double most = 1;
    for (std::size_t i = 0; i < all.size(); ++i) {
        fades[i] = -all[i].rate * seconds[i];
        sines[i] = all[i].spread * seconds[i];
        least = lanes::smaller(least, all[i].damping);
        most = lanes::larger(most, all[i].damping);
    }
    for (std::size_t i = all.size(); i % stride != 0; ++i) fades[i] = sines[i] = 0;
    lanes::vectorised([&, count = all.size()] {
        in_strides(count, [&](std::size_t i) {
            fast_fades[i] = -2 * sines[i];
            sines[i] /= 2 * pi;
        });
    });
    exp_column(fades, all.size());
    if (most > 1) exp_column(fast_fades, all.size());
    if (least < 1) sin_cos_column(sines, cosines, all.size());
    lanes::vectorised([&, all] {
        for (std::size_t i = 0; i < all.size(); ++i) {
            const Swing& spring = all[i];
            const bool swings = spring.damping < 1;
            const double even = swings ? fades[i] * cosines[i] : fades[i];
            const double odd = odd_part(spring, seconds[i], fades[i], swings ? sines[i] : fast_fades[i]);
            Point point;
            TACTUS_ONE_COPY
            for (std::size_t c = 0; c < 4; ++c)
                point[c] = spring.goal[c] + flush(spring.from[c] * even + spring.push[c] * odd);
            out[i] = point;
        }
    });
}

double spring_settling_time(const SpringShape& shape, const SpringState& start) noexcept {
    const Swing spring(shape, start);
    const double distance = length(spring.from);
    // A radian in, a motion that started from the goal is near its widest.
    const double size = std::max(distance, length(spring_at(shape, start, 1 / spring.natural).offset));
    if (!(size >= negligible)) return 0;

    // |x(t)| <= e^(-rate t) min(distance + push t, most)
    const double push = length(spring.push);
    double most = std::numeric_limits<double>::infinity();
    if (spring.damping != 1) {
        const double swing = push / spring.spread;
        most = spring.damping < 1 ? maths::sqrt(distance * distance + swing * swing) : distance + swing / 2;
    }
    // Each round stays above the time at which that bound meets the goal, and comes ten times closer.
    double seconds = 60 / spring.rate;
    for (int round = 0; round < 6; ++round)
        seconds = maths::log(std::min(distance + push * seconds, most) / (size * 1e-4)) / spring.rate;
    return seconds;
}

}  // namespace tactus::detail
