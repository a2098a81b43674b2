#include "motion/lines.hpp"
#include "motion/shapes.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>
#include <vector>

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

namespace tactus {
namespace {

using std::numbers::pi;
using testing::HasSubstr;

constexpr float nan = std::numeric_limits<float>::quiet_NaN();

struct Penner {
    int family;  // in the order of Ease
    double overshoot = 1.70158;
    double amplitude = 1;
    double period = 0.3;

    [[nodiscard]] double wave(double t) const {
        const double shift = period / (2 * pi) * std::asin(1 / amplitude);
        return amplitude * std::sin((t - shift) * 2 * pi / period);
    }

    static double bounce_out(double t) {
        const auto arc = [t](double middle) { return 7.5625 * std::pow(t - middle / 2.75, 2); };
        if (t < 1 / 2.75) return arc(0);
        if (t < 2 / 2.75) return arc(1.5) + 0.75;
        return t < 2.5 / 2.75 ? arc(2.25) + 0.9375 : arc(2.625) + 0.984375;
    }

    [[nodiscard]] double in(double t) const {
        if (t == 0 || t == 1) return t;
        switch (family) {
            case 0: return 1 - std::cos(t * pi / 2);
            case 5: return std::exp2(10 * (t - 1));
            case 6: return 1 - std::sqrt(1 - t * t);
            case 7: return t * t * ((overshoot + 1) * t - overshoot);
            case 8: return -std::exp2(10 * (t - 1)) * wave(t - 1);
            case 9: return 1 - bounce_out(1 - t);
            default: return std::pow(t, family + 1);
        }
    }

    [[nodiscard]] double out(double t) const {
        return family == 8 && t > 0 && t < 1 ? std::exp2(-10 * t) * wave(t) + 1 : 1 - in(1 - t);
    }

    [[nodiscard]] double operator()(EaseMode mode, double t) const {
        if (mode == EaseMode::in) return in(t);
        if (mode == EaseMode::out) return out(t);
        if (mode == EaseMode::out_in) return t < 0.5 ? out(2 * t) / 2 : 0.5 + in(2 * t - 1) / 2;
        const Penner wide{family, overshoot * 1.525, amplitude, period * 1.5};
        return t < 0.5 ? wide.in(2 * t) / 2 : 0.5 + wide.out(2 * t - 1) / 2;
    }
};

// An even grid, and ever closer to the ends and the middle.
std::vector<float> progresses() {
    std::vector<float> all;
    for (int i = 0; i <= 5000; ++i) all.push_back(static_cast<float>(i) / 5000);
    for (float gap = 0.4F; gap > 1e-29F; gap *= 0.7F)
        all.insert(all.end(), {gap, 1 - gap, 0.5F - gap, 0.5F + gap});
    return all;
}

template <class Reference>
double worst_error(const Easing& easing, const Reference& reference) {
    double worst = 0;
    for (const float t : progresses()) {
        const double error = std::abs(easing(t) - reference(t));
        if (error > worst || std::isnan(error)) worst = error;
    }
    return worst;
}

std::uint32_t bits(float value) {
    return std::bit_cast<std::uint32_t>(value);
}

TEST(Easing, NamedOnesFollowPenner) {
    EXPECT_EQ(worst_error(Ease::linear, [](double t) { return t; }), 0);
    for (int i = 1; i < ease_count; ++i) {
        const auto reference = [i](double t) {
            return Penner{(i - 1) / 4}(static_cast<EaseMode>((i - 1) % 4), t);
        };
        EXPECT_LT(worst_error(static_cast<Ease>(i), reference), 2e-6) << to_string(static_cast<Ease>(i));
    }
}

TEST(Easing, IsExactAtAndBeyondTheEnds) {
    std::vector<Easing> all{Easing::bezier(0.2F, -1, 0.7F, 2), Easing::steps(3, StepJump::both),
                            Easing::back(EaseMode::out, 4), Easing::elastic(EaseMode::in, 2, 0.1F)};
    for (int i = 0; i < ease_count; ++i) all.emplace_back(static_cast<Ease>(i));
    for (const Easing& easing : all) {
        for (const float t : {0.0F, -0.0F, -3.0F, nan, -nan}) EXPECT_EQ(bits(easing(t)), 0U);
        for (const float t : {1.0F, 7.0F}) EXPECT_EQ(easing(t), 1);
    }
}

// Runs the progresses through lines from 0 to 1.
std::vector<float> eased_in_batches(const detail::LineWriters& writers, Ease ease,
                                    const std::vector<float>& input) {
    std::vector<float> eased(input.size());
    const detail::Column<std::uint64_t> starts{};
    std::array<detail::Column<float>, 2> ends{};
    ends[1].fill(1);
    for (std::size_t first = 0; first < input.size(); first += detail::block_rows) {
        const std::size_t count = std::min(detail::block_rows, input.size() - first);
        detail::Column<double> rates{};
        detail::Column<std::byte*> fields{};
        for (std::size_t i = 0; i < count; ++i) {
            rates[i] = input[first + i];
            fields[i] = reinterpret_cast<std::byte*>(&eased[first + i]);
        }
        EXPECT_TRUE(writers[0]({count, 1, &starts, &rates, ends.data(), ease, fields.data()}, {}));
    }
    return eased;
}

TEST(Easing, BatchesHaveTheBitsOfSingleCalls) {
    std::vector<float> input = progresses();
    input.insert(input.end(), {1e-35F, 1e-38F, 1e-44F});
    for (const auto& writers : {detail::portable_line_writers(), detail::fastest_line_writers()}) {
        for (int i = 0; i < ease_count; ++i) {
            const auto ease = static_cast<Ease>(i);
            const std::vector<float> eased = eased_in_batches(writers, ease, input);
            for (std::size_t at = 0; at < input.size(); ++at) {
                ASSERT_EQ(bits(eased[at]), bits(detail::blend_float(0.0F, 1.0F, Easing(ease)(input[at]))))
                    << to_string(ease) << " at " << input[at];
            }
        }
    }
}

#ifdef __SSE2__
TEST(Easing, FlushingDenormalsChangesNoBit) {
    const auto all_bits = [] {
        std::vector<Easing> easings{Easing::bezier(0, 1e-40F, 0, 1), Easing::steps(3, StepJump::start),
                                    Easing::back(EaseMode::in, 3), Easing::elastic(EaseMode::in, 2, 0.2F)};
        for (int i = 0; i < ease_count; ++i) easings.emplace_back(static_cast<Ease>(i));
        std::vector<std::uint32_t> results;
        for (const Easing& easing : easings) {
            for (std::uint32_t t = 1; t < bits(1); t += 1'000'003)
                results.push_back(bits(easing(std::bit_cast<float>(t))));
        }
        return results;
    };
    const unsigned mode = _mm_getcsr();
    _mm_setcsr(mode | 0x8040U);  // flush results, and read inputs as zero
    const std::vector<std::uint32_t> flushed = all_bits();
    _mm_setcsr(mode);
    EXPECT_EQ(flushed, all_bits());
}
#endif

TEST(Easing, BatchesWriteTheirOwnComponentsAndNoMore) {
    const detail::Column<std::uint64_t> starts{};
    detail::Column<double> rates{};
    rates.fill(0.5);
    std::array<detail::Column<float>, 8> ends{};
    for (std::size_t c = 0; c < 4; ++c)
        std::iota(ends[(2 * c) + 1].begin(), ends[(2 * c) + 1].end(), 100 * static_cast<float>(c));
    for (const auto& writers : {detail::portable_line_writers(), detail::fastest_line_writers()}) {
        for (std::size_t round = 0; round < 4 * (detail::block_rows + 1); ++round) {
            const std::size_t width = (round % 4) + 1;
            const std::size_t count = round / 4;
            detail::Column<std::array<float, 5>> values{};
            detail::Column<std::byte*> fields{};
            for (std::size_t i = 0; i < fields.size(); ++i)
                fields[i] = i == 20 ? nullptr : reinterpret_cast<std::byte*>(&values[i]);
            const detail::Upcoming upcoming{count % 2 == 0 ? fields.data() : nullptr, &starts};
            const detail::Lines lines{count, 1, &starts, &rates, ends.data(), Ease::quad_in, fields.data()};
            EXPECT_EQ(writers[width - 1](lines, upcoming), count <= 20);
            for (std::size_t at = 0; at < 5 * values.size(); ++at) {
                const std::size_t i = at / 5;
                const std::size_t c = at % 5;
                const bool written = i < count && i != 20 && c < width;
                ASSERT_EQ(values[i][c], written ? ends[(2 * c) + 1][i] / 4 : 0) << round << ", " << at;
            }
        }
    }
}

TEST(Easing, BackAndElasticTakeParameters) {
    for (const EaseMode mode : {EaseMode::in, EaseMode::out, EaseMode::in_out, EaseMode::out_in}) {
        for (const float size : {1.0F, 1.70158F, 6.0F}) {
            EXPECT_LT(
                worst_error(Easing::back(mode, size), [&](double t) { return Penner{7, size}(mode, t); }),
                1e-6);
            const auto elastic = [&](double t) { return Penner{8, 0, size, 0.125}(mode, t); };
            for (int i = 0; i <= 1000; ++i) {
                const float t = static_cast<float>(i) / 1000;
                ASSERT_NEAR(Easing::elastic(mode, size, 0.125F)(t), elastic(t), 1e-6) << t;
            }
        }
    }
}

TEST(Easing, BezierFollowsCssEvenWhereItIsVertical) {
    const auto cubic = [](double a, double b, double s) {
        return 3 * (1 - s) * s * ((1 - s) * a + s * b) + s * s * s;
    };
    for (const auto& p : std::vector<std::array<float, 4>>{{0.25F, 0.1F, 0.25F, 1},
                                                           {0, 0, 1, 1},
                                                           {0, 1, 0, 1},
                                                           {1, 0, 1, 0},
                                                           {1, 0, 0, 1},
                                                           {0.3F, -2, 0.6F, 3}}) {
        const auto reference = [&](double t) {
            double s = 0.5;
            for (double step = 0.25; step > 1e-15 && cubic(p[0], p[2], s) != t; step /= 2) {
                s += cubic(p[0], p[2], s) < t ? step : -step;
            }
            return t == 1 ? 1 : cubic(p[1], p[3], s);
        };
        EXPECT_LT(worst_error(Easing::bezier(p[0], p[1], p[2], p[3]), reference), 1e-6)
            << p[0] << ' ' << p[2];
    }
}

TEST(Easing, StepsJumpWhereCssSays) {
    EXPECT_EQ(Easing::steps(4)(0.3F), 0.25F);
    EXPECT_EQ(Easing::steps(4, StepJump::start)(0.3F), 0.5F);
    EXPECT_EQ(Easing::steps(4, StepJump::both)(0.3F), 0.4F);
    EXPECT_EQ(Easing::steps(5, StepJump::none)(0.3F), 0.25F);
    for (int step = 1; step < 100; ++step) {
        const auto start = static_cast<float>(step / 100.0);
        EXPECT_EQ(Easing::steps(100)(start), start);
        EXPECT_EQ(Easing::steps(100)(std::nextafter(start, 0.0F)), static_cast<float>((step - 1) / 100.0));
    }
}

TEST(Easing, UsesSamplesAndFunctions) {
    const std::array<float, 3> values{0, 2, 1};
    EXPECT_EQ(Easing::sampled(values)(0.25F), 1);
    EXPECT_EQ(Easing::sampled(values)(0.75F), 1.5F);
    EXPECT_EQ(Easing::function([](float t) { return t / 2; })(0.5F), 0.25F);
}

TEST(Easing, BadParametersAreNamedAndHarmless) {
    const std::array<float, 2> values{0, nan};
    EXPECT_THAT(detail::easing_fault(detail::Inner::of(Easing::sampled(values))), HasSubstr("finite"));
    for (const auto& [easing, cause] : std::vector<std::pair<Easing, const char*>>{
             {static_cast<Ease>(ease_count), "unknown"},
             {detail::Inner::make<Easing>(detail::EasingData{.curve = static_cast<detail::Curve>(99)}),
              "unknown"},
             {Easing::back(static_cast<EaseMode>(4), 1), "unknown"},
             {Easing::back(EaseMode::in, nan), "finite"},
             {Easing::bezier(-0.1F, 0, 1, 1), "x1"},
             {Easing::bezier(0, 0, 1.1F, 1), "x2"},
             {Easing::steps(0), "steps"},
             {Easing::steps(1 << 25), "steps"},
             {Easing::steps(1, StepJump::none), "at least 2"},
             {Easing::elastic(EaseMode::in, 0.5F, 1), "amplitude"},
             {Easing::elastic(EaseMode::in, 1, 0), "period"},
             {Easing::sampled({}), "2 values"},
             {Easing::function(nullptr), "null"}}) {
        EXPECT_THAT(detail::easing_fault(detail::Inner::of(easing)), HasSubstr(cause));
        EXPECT_EQ(easing(0.3F), 0.3F);
    }
    EXPECT_EQ(detail::easing_fault(detail::Inner::of(Easing::steps(1 << 24))), nullptr);
}

TEST(Easing, HasTheKeywordsOfCss) {
    const auto half_way = [](std::string_view name) {
        return find_easing(name).value_or(Easing::steps(1))(0.5F);
    };
    EXPECT_NEAR(half_way("ease"), 0.8024, 1e-4);
    EXPECT_NEAR(half_way("ease-in"), 0.3154, 1e-4);
    EXPECT_NEAR(half_way("easeOut"), 0.6846, 1e-4);
    EXPECT_NEAR(find_easing("ease_in_out").value_or(Ease::linear)(0.25F), 0.1292, 1e-4);
    EXPECT_EQ(half_way("easeInQuad"), 0.25F);
    for (const char* name : {"", "in", "in-out", "ease-out-in", "ease-ni"})
        EXPECT_FALSE(find_easing(name)) << name;
}

TEST(Easing, IsFoundByName) {
    for (int i = 0; i < ease_count; ++i)
        EXPECT_EQ(find_ease(to_string(static_cast<Ease>(i))), static_cast<Ease>(i));
    for (const char* name :
         {"easeInQuad", "InQuad", "quad-in", "quadraticIn", "Quad.easeIn", "EASE_IN_QUAD"}) {
        EXPECT_EQ(find_ease(name), Ease::quad_in) << name;
    }
    EXPECT_EQ(find_ease("easeInOutQuint"), Ease::quint_in_out);
    for (const char* name :
         {"", "ease", "quad", "in", "quad_in_in", "a name longer than that of any easing"}) {
        EXPECT_EQ(find_ease(name), std::nullopt) << name;
    }
}

}  // namespace
}  // namespace tactus
