// Each function reduces its argument to a small range and sums a Taylor series there. Those that columns
// use choose between results instead of branching, so that their loops are vectorised.

#include "motion/maths.hpp"

namespace tactus::detail::maths {
namespace {

constexpr double ln2 = 0.6931471805599453;
// ln 2 in two parts; a small multiple of the first is exact.
constexpr double ln2_high = 0x1.62e42feep-1;
constexpr double ln2_low = 0x1.a39ef35793c76p-33;

// 1/1!, 1/(1 + step)!, 1/(1 + 2 step)!, ...
template <std::size_t Count>
constexpr std::array<double, Count> inverse_factorials(int step) noexcept {
    std::array<double, Count> terms{};
    double factorial = 1;
    int n = 1;
    for (double& term : terms) {
        term = 1 / factorial;
        for (int i = 0; i < step; ++i) factorial *= ++n;
    }
    return terms;
}

constexpr auto sine_terms = inverse_factorials<10>(2);
constexpr auto exp_terms = inverse_factorials<12>(1);
constexpr std::array<double, 10> odd_inverses{1.0,      1.0 / 3,  1.0 / 5,  1.0 / 7,  1.0 / 9,
                                              1.0 / 11, 1.0 / 13, 1.0 / 15, 1.0 / 17, 1.0 / 19};

template <std::size_t First = 0, std::size_t Count>
TACTUS_INLINE double series(const std::array<double, Count>& terms, double x) noexcept {
    if constexpr (First + 1 == Count) {
        return terms[First];
    } else {
        return series<First + 1>(terms, x) * x + terms[First];
    }
}

// For |turns| <= 1/4.
double small_sine(double turns) noexcept {
    const double angle = flush(turns) * (2 * pi);
    const double sine = angle * series(sine_terms, -angle * angle);
    return std::abs(turns) == 0.25 ? turns * 4 : sine;
}

// In [-1/2, 1/2].
double part_of_turn(double turns) noexcept {
    const double part = turns - std::floor(flush(turns) + 0.5);
    return std::abs(turns) < 0x1p52 ? part : 0;
}

}  // namespace

double sin_turns(double turns) noexcept {
    const double part = part_of_turn(turns);
    return small_sine(part > 0.25 ? 0.5 - part : part < -0.25 ? -0.5 - part : part);
}

double cos_turns(double turns) noexcept {
    return small_sine(0.25 - std::abs(part_of_turn(turns)));
}

double atan2(double y, double x) noexcept {
    if (y > x) return pi / 2 - atan2(x, y);
    if (!(y >= negligible)) return 0;
    double tangent = flush(y / x);
    for (int i = 0; i < 3; ++i) tangent /= 1 + maths::sqrt(1 + tangent * tangent);  // halves the angle
    return 8 * tangent * series(odd_inverses, -tangent * tangent);
}

double exp(double x) noexcept {
    const double twos = std::floor(x * (1 / ln2) + 0.5);
    const double rest = flush(x - twos * ln2_high - twos * ln2_low);
    // The sum leaves the biased exponent in its low bits.
    const auto scale = std::bit_cast<double>(std::bit_cast<std::uint64_t>(twos + (0x1p52 + 1023)) << 52);
    const double power = (1 + rest * series(exp_terms, rest)) * scale;
    const double bounded = x > 709 ? std::numeric_limits<double>::infinity() : power;
    return x > -138 ? bounded : 0;
}

void exp_column(Column<double>& x, std::size_t count) noexcept {
    lanes::vectorised([&x, count] { in_strides(count, [&](std::size_t i) { x[i] = exp(x[i]); }); });
}

void sin_cos_column(Column<double>& turns, Column<double>& cosines, std::size_t count) noexcept {
    lanes::vectorised([&turns, &cosines, count] {
        Column<double> own;  // which cannot overlap the other
        in_strides(count, [&](std::size_t i) {
            own[i] = cos_turns(turns[i]);
            turns[i] = sin_turns(turns[i]);
        });
        cosines = own;
    });
}

double log(double x) noexcept {
    // Splits x into a power of two and a factor between sqrt(1/2) and sqrt(2).
    const auto bits = std::bit_cast<std::uint64_t>(x);
    const auto twos =
        static_cast<std::int64_t>(bits - std::bit_cast<std::uint64_t>(0.7071067811865476)) >> 52;
    const auto factor = std::bit_cast<double>(bits - (static_cast<std::uint64_t>(twos) << 52));
    const double ratio = (factor - 1) / (factor + 1);
    return static_cast<double>(twos) * ln2 + 2 * ratio * series(odd_inverses, ratio * ratio);
}

double pow(double x, double power) noexcept {
    return x >= negligible ? exp(power * log(x)) : 0;
}

double cbrt(double x) noexcept {
    const double root = pow(std::abs(x), 1.0 / 3);
    return x <= -negligible ? -root : root;
}

}  // namespace tactus::detail::maths
