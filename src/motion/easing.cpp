// The curves with parameters are evaluated one at a time, in double precision.

#include "motion/curves.hpp"
#include "motion/maths.hpp"

namespace tactus {
namespace detail {
namespace {

using curves::back_in, curves::in_mode, curves::in_out_overshoot, curves::in_out_period, curves::tiny;

template <std::size_t Index>
float named_curve(float t) noexcept {
    return curves::named<Index>(t);
}

template <std::size_t... Index>
constexpr auto list_named(std::index_sequence<Index...> /*indices*/) noexcept {
    return std::array{named_curve<Index>...};
}

// Linear is not among them.
constexpr auto named_curves = list_named(std::make_index_sequence<ease_count - 1>{});

// ---- Easings with parameters

double widen(float number) noexcept {
    return std::abs(number) < tiny ? 0.0 : static_cast<double>(number);
}

template <class In>
double in_mode(EaseMode mode, double t, const In& in) noexcept {
    switch (mode) {
        case EaseMode::in: return in_mode<EaseMode::in>(t, in);
        case EaseMode::out: return in_mode<EaseMode::out>(t, in);
        case EaseMode::in_out: return in_mode<EaseMode::in_out>(t, in);
        default: return in_mode<EaseMode::out_in>(t, in);
    }
}

double bezier(const std::array<float, 4>& points, double t) noexcept {
    const auto cubic = [](float first, float second) {
        const double c = 3 * widen(first);
        const double b = 3 * widen(second) - 2 * c;
        const double a = 1 - b - c;
        return
            [=](double s) { return maths::Sample{((a * s + b) * s + c) * s, (3 * a * s + 2 * b) * s + c}; };
    };
    return cubic(points[1], points[3])(maths::solve_rising(cubic(points[0], points[2]), t, t)).value;
}

double steps(double count, StepJump jump, double t) noexcept {
    double step = std::floor(t * count);
    // The float nearest to a step's start belongs to that step, even if it is a little less.
    if (static_cast<float>((step + 1) / count) <= static_cast<float>(t)) step += 1;
    if (jump == StepJump::start || jump == StepJump::both) step += 1;
    return step / (jump == StepJump::none ? count - 1 : jump == StepJump::both ? count + 1 : count);
}

double back(EaseMode mode, double overshoot, double t) noexcept {
    if (mode == EaseMode::in_out) overshoot *= in_out_overshoot;
    return in_mode(mode, t, [=](double x, double u) { return back_in(x, u, overshoot); });
}

double elastic(EaseMode mode, double amplitude, double period, double t) noexcept {
    if (mode == EaseMode::in_out) period *= in_out_period;
    // Penner shifts the phase by asin(1 / amplitude), the same way in time whether easing in or out.
    const bool out = mode == EaseMode::out || mode == (t < 0.5 ? EaseMode::out_in : EaseMode::in_out);
    const double shift = maths::sqrt(amplitude * amplitude - 1) * (out ? -1 : 1);
    return in_mode(mode, t, [=](double x, double u) {
        const double wave = maths::cos_turns(u / period) + shift * maths::sin_turns(u / period);
        return x > 0 ? maths::pow(2, -10 * u) * wave : 0;
    });
}

double sampled(std::span<const float> values, double t) noexcept {
    const double at = t * static_cast<double>(values.size() - 1);
    const std::size_t index = std::min(static_cast<std::size_t>(at), values.size() - 2);
    const double from = widen(values[index]);
    return from + (widen(values[index + 1]) - from) * (at - static_cast<double>(index));
}

bool all_finite(std::span<const float> numbers) noexcept {
    return std::all_of(numbers.begin(), numbers.end(), [](float number) { return std::isfinite(number); });
}

// All checks that take constant time.
const char* parameter_fault(const EasingData& easing) noexcept {
    if (!all_finite(easing.numbers)) return "an easing's parameters must be finite";
    if (easing.variant >= (easing.curve == Curve::named ? ease_count : 4)) return "the easing is unknown";
    const auto within = [&](std::size_t index, double least, double most) {
        return widen(easing.numbers[index]) >= least && widen(easing.numbers[index]) <= most;
    };
    switch (easing.curve) {
        case Curve::named:
        case Curve::back: return nullptr;
        case Curve::bezier:
            return within(0, 0, 1) && within(2, 0, 1) ? nullptr
                                                      : "a Bezier easing's x1 and x2 must lie in [0, 1]";
        case Curve::steps:
            if (!within(0, 1, 0x1p24) || std::floor(easing.numbers[0]) != easing.numbers[0])
                return "a steps easing must have 1 to 16,777,216 steps";
            if (static_cast<StepJump>(easing.variant) != StepJump::none || easing.numbers[0] >= 2)
                return nullptr;
            return "a steps easing with StepJump::none needs at least 2 steps";
        case Curve::elastic:
            if (easing.numbers[0] < 1) return "an elastic easing's amplitude must be at least 1";
            return easing.numbers[1] >= tiny ? nullptr : "an elastic easing's period must be positive";
        case Curve::sampled:
            return easing.samples.size() >= 2 ? nullptr : "a sampled easing needs at least 2 values";
        case Curve::function: return easing.function != nullptr ? nullptr : "the easing function is null";
    }
    return "the easing is unknown";
}

// For t between 0 and 1, and good parameters.
double with_parameters(const EasingData& easing, double t, Thrown& thrown) noexcept {
    const auto mode = static_cast<EaseMode>(easing.variant);
    const double first = widen(easing.numbers[0]);
    switch (easing.curve) {
        case Curve::bezier: return bezier(easing.numbers, t);
        case Curve::steps: return steps(first, static_cast<StepJump>(easing.variant), t);
        case Curve::back: return back(mode, first, t);
        case Curve::elastic: return elastic(mode, first, widen(easing.numbers[1]), t);
        case Curve::sampled: return sampled(easing.samples, t);
        default: return widen(easing.call(easing.function, static_cast<float>(t), thrown));
    }
}

}  // namespace

const char* easing_fault(const EasingData& easing) noexcept {
    if (const char* fault = parameter_fault(easing)) return fault;
    return all_finite(easing.samples) ? nullptr : "a sampled easing's values must be finite";
}

void keep_thrown(Thrown& thrown, const char* what) noexcept {
    thrown.caught_ = true;
    thrown.size_ =
        static_cast<std::uint8_t>(std::string_view(what).copy(thrown.text_.data(), thrown.text_.size()));
}

float ease(const EasingData& easing, float progress, Thrown& thrown) noexcept {
    if (progress >= 1) return 1;
    // By its bits, since a processor that flushes denormals also compares them as zero.
    if (std::bit_cast<std::int32_t>(progress) <= 0 || std::isnan(progress)) return 0;
    if (easing.curve == Curve::named) {
        // An unknown easing acts as linear.
        const bool curved = easing.variant >= 1 && easing.variant < ease_count;
        return curved ? named_curves[easing.variant - 1U](progress) : progress;
    }
    if (progress < tiny) return 0;
    if (parameter_fault(easing) != nullptr) return progress;
    return narrow_to_float(with_parameters(easing, progress, thrown));
}

bool rises_steadily(const EasingData& easing) noexcept {
    if (easing.curve == Curve::bezier)
        return std::ranges::all_of(easing.numbers, [](float number) { return number >= 0 && number <= 1; });
    if (easing.curve != Curve::named) return easing.curve == Curve::steps;
    const auto family = static_cast<curves::Family>((easing.variant - 1) / 4);
    return easing.variant == 0 || family <= curves::Family::quint || family == curves::Family::circ;
}

}  // namespace detail

float Easing::operator()(float progress) const noexcept {
    detail::Thrown ignored;
    return detail::ease(data_, progress, ignored);
}

}  // namespace tactus
