#include "motion/shapes.hpp"

#include "motion/maths.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace tactus::detail {
namespace {

using maths::length;
using maths::pi;
using maths::operator-;
using maths::operator+;
using maths::operator*;
using testing::HasSubstr;

auto is_near(const Point& point, double tolerance = 1e-9) {
    return testing::Pointwise(testing::DoubleNear(tolerance), point);
}

TEST(Maths, AgreesWithTheStandardLibrary) {
    for (int i = -2000; i <= 2000; ++i) {
        const double x = i * 0.00313;
        ASSERT_NEAR(maths::sin_turns(x), std::sin(2 * pi * x), 1e-13);
        ASSERT_NEAR(maths::cos_turns(x), std::cos(2 * pi * x), 1e-13);
        const double large = std::exp(20 * x);
        ASSERT_NEAR(maths::exp(20 * x) / large, 1, 1e-13);
        ASSERT_NEAR(maths::log(large), 20 * x, 1e-13);
        ASSERT_NEAR(maths::cbrt(x), std::cbrt(x), 1e-13);
        ASSERT_NEAR(maths::atan2(std::abs(x), 1.5), std::atan2(std::abs(x), 1.5), 1e-13);
    }
    EXPECT_EQ(maths::sin_turns(1e300), 0);
    EXPECT_EQ(maths::exp(-1e300), 0);
    EXPECT_EQ(maths::atan2(0, 0), 0);
    EXPECT_EQ(narrow_to_float(1e-40), 0);
    EXPECT_TRUE(std::isfinite(narrow_to_float(-1e300)));
}

TEST(Blends, AreExactAtTheEnds) {
    const Point from{0.1, 0.9, 0.3, 0.7};
    const Point to{0.8, 0.2, 0.6, -0.1};
    for (int i = 0; i <= static_cast<int>(Blend::quaternion_w_first); ++i) {
        EXPECT_EQ(blend_points(static_cast<Blend>(i), from, to, 0), from);
        EXPECT_EQ(blend_points(static_cast<Blend>(i), from, to, 1), to);
        EXPECT_EQ(blend_fault(static_cast<Blend>(i), 4), nullptr);
    }
    EXPECT_EQ(blend_points(Blend::linear, {1, 2}, {3, 6}, 1.5), (Point{4, 8}));
    EXPECT_EQ(blend_distance(Blend::linear, {1, 2}, {4, 6}), 5);
    EXPECT_THAT(blend_fault(Blend::oklab, 2), HasSubstr("colour"));
    EXPECT_THAT(blend_fault(Blend::quaternion, 3), HasSubstr("quaternion"));
    EXPECT_THAT(blend_fault(static_cast<Blend>(99), 1), HasSubstr("unknown"));
}

TEST(Blends, ColoursMixAsLightOrAsSeen) {
    const Point red{1, 0, 0, 1};
    const Point blue{0, 0, 1, 0};
    EXPECT_THAT(blend_points(Blend::linear_light, red, blue, 0.5),
                is_near({0.735357, 0, 0.735357, 0.5}, 1e-6));
    EXPECT_THAT(blend_points(Blend::oklab, red, blue, 0.5),
                is_near({140 / 255.0, 83 / 255.0, 162 / 255.0, 0.5}, 0.003));
    for (const Blend blend : {Blend::linear_light, Blend::oklab}) {
        EXPECT_THAT(blend_points(blend, {0.2, 0.02, 3}, {0.2, 0.02, 3}, 0.3), is_near({0.2, 0.02, 3}, 1e-6));
        EXPECT_EQ(blend_points(blend, {}, {1, 1, 1}, 1.2), (Point{1, 1, 1}));
        EXPECT_EQ(blend_points(blend, {}, {1, 1, 1}, -0.2), Point{});
    }
}

TEST(Blends, AnglesGoTheWayAskedFor) {
    EXPECT_EQ(blend_points(Blend::degrees, {355}, {5}, 0.25)[0], 357.5);
    EXPECT_EQ(blend_points(Blend::degrees, {355}, {5}, 0.5)[0], 0);
    EXPECT_EQ(blend_points(Blend::degrees, {170}, {-170}, 0.75)[0], -175);
    EXPECT_EQ(blend_points(Blend::degrees, {710}, {10}, 0.75)[0], 725);
    EXPECT_EQ(blend_points(Blend::degrees_increasing, {355}, {5}, 0.75)[0], 2.5);
    EXPECT_EQ(blend_points(Blend::degrees_decreasing, {355}, {5}, 0.5)[0], 180);
    EXPECT_EQ(blend_points(Blend::degrees_increasing, {0}, {360}, 0.5)[0], 180);
    EXPECT_EQ(blend_distance(Blend::degrees, {355}, {5}), 10);
    EXPECT_EQ(blend_distance(Blend::degrees_decreasing, {5}, {10}), 355);
    EXPECT_NEAR(blend_distance(Blend::radians, {6}, {0}), 2 * pi - 6, 1e-12);
    EXPECT_NEAR(blend_distance(Blend::radians_increasing, {0}, {static_cast<float>(2 * pi)}), 2 * pi, 1e-6);
}

TEST(Blends, QuaternionsTurnEvenlyAlongTheShortArc) {
    const auto about_z = [](double angle) { return Point{0, 0, std::sin(angle / 2), std::cos(angle / 2)}; };
    for (const double t : {-0.2, 0.25, 0.9, 1.3}) {
        EXPECT_THAT(blend_points(Blend::quaternion, about_z(0), about_z(2), t), is_near(about_z(2 * t)));
        EXPECT_THAT(blend_points(Blend::quaternion, about_z(0), about_z(2) * -3, t), is_near(about_z(2 * t)));
        EXPECT_THAT(blend_points(Blend::quaternion, {}, about_z(0), t), is_near(about_z(0)));
    }
    EXPECT_NEAR(blend_distance(Blend::quaternion, about_z(0), about_z(4)), 2 * pi - 4, 1e-12);
    // A quarter turn about x and then one about z takes x to y, y to z and z to x.
    EXPECT_THAT(blend_offset(Blend::quaternion, {1, 0, 0, 1}, {0, 0, 1, 1}), is_near({0.5, 0.5, 0.5, 0.5}));
    EXPECT_THAT(blend_offset(Blend::quaternion_w_first, {1, 0, 0, 1}, {1, 1, 0, 0}),
                is_near({0.5, 0.5, -0.5, 0.5}));
}

struct MeasuredPath {
    std::vector<Point> points;
    std::vector<double> arc;
    Path path;

    MeasuredPath(PathKind kind, bool closed, std::vector<Point> through)
        : points(std::move(through)), path{.kind = kind, .closed = closed, .points = points} {
        arc.resize(arc_table_size(path));
        measure_path(path, arc);
        path.arc = arc;
    }
};

TEST(Paths, NeedTheRightNumberOfPoints) {
    const std::vector<Point> points(8);
    const auto allowed = [&](PathKind kind, bool closed) {
        std::vector<std::size_t> counts;
        for (std::size_t n = 0; n < points.size(); ++n) {
            if (path_fault({kind, closed, std::span(points).first(n)}) == nullptr) counts.push_back(n);
        }
        return counts;
    };
    EXPECT_THAT(allowed(PathKind::bezier, false), testing::ElementsAre(2, 3, 4, 7));
    EXPECT_THAT(allowed(PathKind::bezier, true), testing::ElementsAre(3, 6));
    EXPECT_THAT(allowed(PathKind::catmull_rom, true), testing::ElementsAre(2, 3, 4, 5, 6, 7));
}

TEST(Paths, BeziersOfEachDegree) {
    const std::vector<Point> points{{0, 0}, {0, 8}, {8, 8}, {8, 0}};
    const auto path = [&](std::size_t n, bool closed) {
        return Path{PathKind::bezier, closed, std::span(points).first(n)};
    };
    EXPECT_EQ(path_point(path(2, false), 0.25), (Point{0, 2}));
    EXPECT_EQ(path_point(path(3, false), 0.5), (Point{2, 6}));
    EXPECT_EQ(path_point(path(4, false), 0.5), (Point{4, 6}));
    EXPECT_EQ(path_point(path(3, true), 0.5), (Point{3, 6}));
    EXPECT_EQ(path_heading(path(4, false), 0.5), (Point{1, 0}));
    EXPECT_EQ(path_point(path(4, false), 1.5), (Point{8, -12}));
    EXPECT_EQ(path_point(path(4, false), -0.5), (Point{0, -12}));
}

TEST(Paths, CatmullRomPassesThroughItsPoints) {
    const std::vector<Point> points{{0.1, 0}, {1, 3}, {4, -1, 2}, {5.3, 0.7}};
    const Path open{PathKind::catmull_rom, false, points};
    const Path closed{PathKind::catmull_rom, true, points};
    for (std::size_t i = 0; i < points.size(); ++i) {
        EXPECT_THAT(path_point(open, static_cast<double>(i) / 3), is_near(points[i]));
        EXPECT_THAT(path_point(closed, static_cast<double>(i) / 4 - 2), is_near(points[i]));
    }
    EXPECT_EQ(path_point(open, 1), points.back());
    EXPECT_EQ(path_point(closed, 1), points.front());
    EXPECT_THAT(path_heading(closed, 1), is_near(path_heading(closed, 0)));
}

TEST(Paths, ACentripetalSplineDoesNotTurnBackBetweenClosePoints) {
    const std::vector<Point> points{{0, 0}, {10, 10}, {10.5, 10}, {10.5, 10}, {20.5, 0}};
    const auto goes_back = [&](PathKind kind) {
        const Path path{kind, false, points};
        for (std::size_t i = 0; i < points.size(); ++i)
            EXPECT_THAT(path_point(path, static_cast<double>(i) / 4), is_near(points[i]));
        bool back = false;
        for (int i = 0; i < 400; ++i)
            back = back || path_point(path, (i + 1) / 400.0)[0] < path_point(path, i / 400.0)[0];
        return back;
    };
    EXPECT_TRUE(goes_back(PathKind::catmull_rom));
    EXPECT_FALSE(goes_back(PathKind::centripetal));

    const std::vector<Point> square{{0, 0}, {4, 0}, {4, 4}, {0, 4}};
    for (const double t : {0.1, 0.4, 0.95})
        EXPECT_THAT(path_point({PathKind::centripetal, true, square}, t),
                    is_near(path_point({PathKind::catmull_rom, true, square}, t)));
    const Path uneven{PathKind::centripetal, false, points};
    EXPECT_THAT(path_heading(uneven, 0.25 - 1e-9), is_near(path_heading(uneven, 0.25), 1e-5));
}

TEST(Paths, RunAtConstantSpeedWhenMeasured) {
    for (const bool closed : {false, true}) {
        const MeasuredPath curve(PathKind::catmull_rom, closed, {{0, 0}, {3, 0}, {10, 6}, {2, 20}, {-4, 6}});
        const double step = curve.arc.back() / 2000;
        for (int i = -100; i < 2100; ++i) {
            const Point move = path_point(curve.path, (i + 1) / 2000.0) - path_point(curve.path, i / 2000.0);
            ASSERT_NEAR(length(move) / step, 1, 1e-3) << i;
            ASSERT_THAT(path_heading(curve.path, (i + 0.5) / 2000), is_near(move * (1 / step), 1e-2)) << i;
        }
    }
}

TEST(Paths, CopeWithRepeatedPoints) {
    const MeasuredPath line(PathKind::bezier, false, {{0}, {0}, {0}, {0}, {0}, {9}, {9}, {9}, {9}, {9}});
    for (const double t : {-0.5, 0.0, 1e-6, 0.3, 0.999, 1.0, 1.5}) {
        EXPECT_THAT(path_point(line.path, t), is_near({9 * t}, 1e-7));
        EXPECT_THAT(path_heading(line.path, t), is_near({1}));
    }
    const MeasuredPath dot(PathKind::catmull_rom, false, {{2}, {2}, {2}});
    EXPECT_EQ(path_point(dot.path, 0.4), Point{2});
    EXPECT_EQ(path_heading(dot.path, 0.4), Point{});
}

constexpr std::array<double, 7> dampings{0.05, 0.6, 1 - 1e-12, 1, 1 + 1e-12, 1.5, 20};

TEST(Springs, ObeyTheirEquationAndCanBeRestarted) {
    const SpringState start{{1, -2}, {5, 3}};
    constexpr double h = 1e-4;
    for (const double damping : dampings) {
        const SpringShape shape{.frequency = 1 / pi, .damping = damping};
        EXPECT_THAT(spring_at(shape, start, 1e-12).offset, is_near(start.offset));
        EXPECT_THAT(spring_at(shape, start, 1e-12).velocity, is_near(start.velocity));
        for (const double t : {0.1, 0.7, 2.0}) {
            const SpringState before = spring_at(shape, start, t - h);
            const SpringState now = spring_at(shape, start, t);
            const SpringState after = spring_at(shape, start, t + h);
            EXPECT_THAT((after.offset - before.offset) * (0.5 / h), is_near(now.velocity, 1e-5));
            EXPECT_THAT((after.velocity - before.velocity) * (0.5 / h),
                        is_near((now.offset + now.velocity * damping) * -4, 1e-4));
            EXPECT_THAT(spring_at(shape, now, 1).offset, is_near(spring_at(shape, start, t + 1).offset));
        }
    }
}

TEST(Springs, SettleWhenTheySayAndNotMuchSooner) {
    EXPECT_EQ(spring_settling_time({}, {}), 0);
    for (const double damping : dampings) {
        for (const SpringState& start : {SpringState{{3, 4}, {}}, {{}, {9}}, {{1}, {-40, 7}}}) {
            const SpringShape shape{.damping = damping};
            const double end = spring_settling_time(shape, start);
            const auto widest = [&](double from, double to) {
                double most = 0;
                for (int i = 0; i <= 500; ++i) {
                    most = std::max(
                        most, length(spring_at(shape, start, end * std::lerp(from, to, i / 500.0)).offset));
                }
                return most;
            };
            const double size = std::max(widest(0, 0.01), widest(0, 0.5));
            EXPECT_LE(widest(1, 2), size * 1.001e-4) << damping;
            EXPECT_GT(widest(0.75, 1), size * 1e-4) << damping;
        }
    }
}

TEST(Wobbles, ShakeIsSmoothBoundedAndSeeded) {
    Point last = shake_at(7, 10, 0);
    EXPECT_EQ(last, Point{});
    double most = 0;
    for (int i = 1; i <= 1000; ++i) {
        const Point now = shake_at(7, 10, i / 1000.0);
        for (std::size_t c = 0; c < now.size(); ++c) {
            ASSERT_LE(std::abs(now[c]), 1 - i / 1000.0);
            ASSERT_NEAR(now[c], last[c], 0.035);
        }
        most = std::max(most, length(now));
        last = now;
    }
    EXPECT_GT(most, 0.5);
    EXPECT_NE(shake_at(7, 10, 0.3), shake_at(8, 10, 0.3));
    EXPECT_NE(shake_at(7, 10, 0.3)[0], shake_at(7, 10, 0.3)[1]);
}

TEST(Wobbles, PunchSwingsAndFades) {
    EXPECT_EQ(punch_at(4, 0), 0);
    EXPECT_EQ(punch_at(4, 0.125), 0.875);
    EXPECT_EQ(punch_at(4, 0.375), -0.625);
    EXPECT_EQ(punch_at(2.5, 1), 0);
}

}  // namespace
}  // namespace tactus::detail
