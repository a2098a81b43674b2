// Every motion, with every type of value and every blend.

#include "action/fixture.hpp"

#include <cfenv>
#include <cmath>
#include <numbers>

namespace action_test {
namespace {

using tc::Blend;
using Four = std::array<float, 4>;
using Bytes = std::array<std::uint8_t, 4>;
using FourNumbers = std::array<double, 4>;

constexpr double degree = std::numbers::pi / 180;

struct Zoom {
    float factor = 1;
};

}  // namespace
}  // namespace action_test

template <>
struct tactus::ValueTraits<action_test::Zoom> {
    static action_test::Zoom blend(const action_test::Zoom& a, const action_test::Zoom& b, float t) {
        if (a.factor < 0) throw std::domain_error("a negative zoom");
        return {a.factor * std::pow(b.factor / a.factor, t)};
    }
};

namespace action_test {
namespace {

Four about(std::size_t axis, double degrees) {
    Four q{0, 0, 0, static_cast<float>(std::cos(degrees * degree / 2))};
    q.at(axis) = static_cast<float>(std::sin(degrees * degree / 2));
    return q;
}

double degrees_about_z(const Four& q) {
    return std::remainder(2 * std::atan2(q[2], q[3]) / degree, 360);
}

// Three values of one type, an offset, and how far apart two values look.
template <class T>
struct Sort {
    Blend blend;
    T a, b, c, offset;
    double grain = 0;  // what rounding may cost
};

double look_apart(Blend blend, const FourNumbers& p, const FourNumbers& q) {
    double squares = 0;
    double opposed = 0;
    for (std::size_t i = 0; i < 4; ++i) {
        double gap = p.at(i) - q.at(i);
        if (blend >= Blend::degrees && blend <= Blend::radians_decreasing)
            gap = std::remainder(gap, blend < Blend::radians ? 360 : 360 * degree);
        if (blend == Blend::premultiplied && i < 3) gap = (p.at(i) * p[3]) - (q.at(i) * q[3]);
        squares += gap * gap;
        opposed += (p.at(i) + q.at(i)) * (p.at(i) + q.at(i));
    }
    const bool rotation = blend == Blend::quaternion || blend == Blend::quaternion_w_first;
    return std::sqrt(rotation ? std::min(squares, opposed) : squares);
}

// A motion's values, in each of its frames.
struct Film {
    std::string name;
    std::vector<FourNumbers> frames;
};

struct Blends : ActionTest {
    static constexpr int frames = 200;

    // Each motion is played for a second. One has the same name as another if it must go the same way.
    template <class T>
    std::vector<Film> film_all(const Sort<T>& sort) {
        T value{};
        const auto p = rt.property<T>(
            "value" + std::to_string(++properties), [&](tc::Key) { return &value; }, sort.blend);
        const auto [blend, a, b, c, offset, grain] = sort;
        const auto numbers = [](const T& some) {
            std::array<typename tc::ValueTraits<T>::component_type, tc::ValueTraits<T>::count> own{};
            std::memcpy(own.data(), &some, sizeof some);
            FourNumbers all{};
            std::ranges::transform(own, all.begin(), [](auto number) { return static_cast<double>(number); });
            return all;
        };
        std::vector<Film> films;
        const auto film = [&](const char* name, const tc::AnyStep& step, std::optional<T> end,
                              std::optional<T> goal = {}) {
            value = sort.a;
            const tc::Handle play = rt.play(step, hero);
            films.push_back({name, {}});
            for (int frame = 0; frame <= frames; ++frame) {
                rt.update(frame == 0 ? tc::Duration() : tc::Duration::frame(frames));
                if (goal && frame == frames / 3) rt.retarget(play, p, *goal);
                films.back().frames.push_back(numbers(value));
                EXPECT_TRUE(same_bits(value, rt.value(hero, p))) << name;
            }
            rt.update(60s);
            EXPECT_EQ(rt.status(play), Status::succeeded) << name;
            EXPECT_EQ(numbers(value), numbers(end.value_or(value))) << name;
        };
        film("line", tc::to(p, b).over(1s), b);
        film("line", tc::keyframes(p, {{1s, b}}), b);
        film("line", tc::follow(p, [&sort] { return sort.b; }).over(1s), b);
        film("straight path", tc::spline(p, {a, b}).over(1s), b);
        film("straight path", tc::bezier(p, {a, b}).over(1s), b);
        film("straight spring", tc::spring(p, b, {.frequency = 1}), b);
        film("by", tc::by(p, offset).over(1s), {});
        film("from", tc::from(p, b).over(1s), a);
        film("jump", tc::to(p, b).jump(offset).over(1s), b);
        film("spline", tc::spline(p, {a, b, c}).over(1s), c);
        film("loop", tc::spline(p, {a, b, c}).closed().centripetal().constant_speed().over(1s), a);
        film("bezier", tc::bezier(p, {a, b, c}).closed().over(1s), a);
        film("relative", tc::spline(p, {offset, offset}).relative().over(1s), {});
        film("spring", tc::spring(p, b, {.frequency = 1, .damping = 0.8}).velocity(offset), b);
        film("shift", tc::shift(p, offset).over(1s), {});
        film("additive", tc::additive(p, offset).over(2s), a);
        film("shake", tc::shake(p, offset, 3).over(1s), a);
        film("punch", tc::punch(p, offset).over(1s), a);
        for (const tc::Ease ease : {tc::Ease::linear, tc::Ease::sine_in_out, tc::Ease::back_out})
            film("retargeted", tc::to(p, b).over(1s).ease(ease), c, c);
        film("retargeted", tc::spring(p, b, {.frequency = 1}), c, c);
        film("blink", tc::blink(p, b, 2).over(1s), a);
        return films;
    }

    template <class T>
    void check(const Sort<T>& sort) {
        SCOPED_TRACE(testing::Message()
                     << "sort " << properties + 1 << ", blend " << static_cast<int>(sort.blend));
        check_films(film_all(sort), sort.blend, sort.grain);
    }

    static void check_films(const std::vector<Film>& films, Blend blend, double grain) {
        const std::vector<FourNumbers>& line = films.front().frames;
        double length = 0;
        for (std::size_t i = 1; i < line.size(); ++i) length += look_apart(blend, line[i - 1], line[i]);
        ASSERT_GT(length, 0);
        const auto off_line = [&](const FourNumbers& point) {
            double least = length;
            for (const FourNumbers& own : line) least = std::min(least, look_apart(blend, own, point));
            return least;
        };
        for (const auto& [name, way] : films) {
            double leap = 0;
            double stray = 0;
            for (std::size_t i = 1; i < way.size(); ++i) {
                leap = std::max(leap, look_apart(blend, way[i - 1], way[i]));
                if (name.starts_with("straight")) stray = std::max(stray, off_line(way[i]));
                if (name == "line") stray = std::max(stray, look_apart(blend, way[i], line[i]));
                if (blend != Blend::quaternion && blend != Blend::quaternion_w_first) continue;
                ASSERT_NEAR(look_apart(Blend::linear, way[i], {}), 1, 1e-6) << name;
            }
            EXPECT_TRUE(leap > 0 || name == "relative" || grain >= 1) << name;
            EXPECT_TRUE(leap < (length / 8) + grain || name == "blink") << name << " leaps by " << leap;
            EXPECT_LE(stray, (length / 80) + grain) << name;
        }
    }

    tc::Property<Four> rotation_of(Four& value) {
        return rt.property<Four>("rotation", [&value](tc::Key) { return &value; }, Blend::quaternion);
    }

    int properties = 0;
};

TEST_F(Blends, EveryMotionMovesEveryTypeOfNumber) {
    check<float>({Blend::linear, 1, 50, 20, 10});
    check<double>({Blend::linear, 1, 50, 20, 10});
    check<bool>({Blend::linear, false, true, false, true, 1});
    check<std::int8_t>({Blend::linear, -50, 50, 20, 10, 1});
    check<std::uint16_t>({Blend::linear, 100, 5000, 2000, 90, 1});
    check<std::int64_t>({Blend::linear, -100, 5000, 2000, 90, 1});
    check<glm::vec2>({Blend::linear, {1, 2}, {50, -9}, {20, 20}, {5, 5}});
}

TEST_F(Blends, EveryMotionTakesAnAngleAcrossItsSeam) {
    check<float>({Blend::degrees, 340, 30, 50, 10});
    check<double>({Blend::degrees, -170, 150, 120, 10});
    check<std::uint16_t>({Blend::degrees, 320, 30, 50, 10, 1});
    check<float>({Blend::degrees_increasing, 300, 200, 250, 20});
    check<float>({Blend::degrees_decreasing, 50, 150, 100, 20});
    check<glm::vec2>({Blend::radians, {6, 1}, {0.5F, 6}, {1, 5.8F}, {0.2F, 0.2F}});
    check<float>({Blend::radians_increasing, 5, 3, 4, 0.3F});
    check<float>({Blend::radians_decreasing, 1, 3, 2, 0.3F});
}

TEST_F(Blends, EveryMotionGoesThroughAColourSpace) {
    for (const Blend blend : {Blend::linear, Blend::linear_light, Blend::oklab, Blend::premultiplied})
        check<Four>({blend,
                     {0.9F, 0.3F, 0.2F, 0.2F},
                     {0.3F, 0.8F, 0.7F, 1},
                     {0.5F, 0.5F, 0.9F, 1},
                     {0.05F, 0.1F, 0, 0}});
    for (const Blend blend : {Blend::linear, Blend::linear_light, Blend::oklab})
        check<Bytes>(
            {blend, {230, 70, 50, 50}, {70, 200, 180, 255}, {128, 128, 230, 255}, {12, 25, 0, 0}, 2});
}

TEST_F(Blends, EveryMotionKeepsAQuaternionARotation) {
    // The second has the sign that makes it the long way round, and the loop comes back with the other sign.
    for (const Blend blend : {Blend::quaternion, Blend::quaternion_w_first}) {
        Sort<Four> sort{blend, about(2, 0), about(2, -240), about(2, 230), about(0, 20)};
        for (Four* q : {&sort.a, &sort.b, &sort.c, &sort.offset}) {
            if (blend == Blend::quaternion_w_first) std::ranges::rotate(*q, q->begin() + 3);
        }
        check(sort);
    }
}

#if defined(FE_UPWARD) && defined(FE_DOWNWARD) && defined(FE_TOWARDZERO)
TEST_F(Blends, ValuesStayOnTheirCurvesInAnyRoundingMode) {
    const auto film = [&](int mode) {
        std::vector<double> seen;
        std::fesetround(mode);
        for (int ease = 0; ease < tc::ease_count; ++ease) {
            rt.play(tc::to(x, 1).from(0).over(1s).ease(static_cast<tc::Ease>(ease)), hero);
            for (int frame = 0; frame < 60; ++frame)
                seen.insert(seen.end(), {x_after(tc::Duration::frame(60)), rt.value(hero, x)});
        }
        for (const Sort<Four>& sort :
             {Sort<Four>{Blend::quaternion, about(1, 0), about(2, 90), about(0, 70), about(0, 20)},
              {Blend::oklab, {0.9F, 0.3F, 0.2F, 1}, {0.3F, 0.8F, 0.7F, 1}, {0.5F, 0.5F, 0.9F, 1}, {}}}) {
            for (const auto& [name, way] : film_all(sort)) {
                // A shake draws its noise from its play's id.
                for (std::size_t i = 0; name != "shake" && i < way.size(); ++i)
                    seen.insert(seen.end(), way[i].begin(), way[i].end());
            }
        }
        std::fesetround(FE_TONEAREST);
        return seen;
    };
    const std::vector<double> nearest = film(FE_TONEAREST);
    for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO})
        EXPECT_THAT(film(mode), testing::Pointwise(testing::DoubleNear(1e-5), nearest)) << mode;
}
#endif

TEST_F(Blends, ASplineOfAnglesCrossesTheSeamUnlessItIsToldNotTo) {
    const auto yaw = rt.property<float>("yaw", [&](tc::Key) { return &body.x; }, Blend::degrees);
    const auto sweep = tc::spline(yaw, {330.0F, 350.0F, 10.0F, 30.0F});
    const tc::Handle play = rt.play(sweep.at_speed(20), hero);
    EXPECT_NEAR(x_after(1750ms), 5, 1e-3);
    EXPECT_NEAR(rt.length(play).value_or(0s).seconds(), 3, 1e-6);
    rt.play(sweep.blend(Blend::linear).over(3s), hero);
    EXPECT_NEAR(x_after(1500ms), 180, 1e-3);
    rt.play(tc::spline(yaw, {0.0F, 120.0F, 240.0F}).closed().over(3s), hero);
    EXPECT_NEAR(x_after(500ms), 60, 1e-3);
    EXPECT_NEAR(x_after(2s), 300, 1e-3);
}

TEST_F(Blends, ARotationByAnOffsetGoesTheWayThatItSays) {
    Four value{};
    const auto rotation = rotation_of(value);
    for (const double by : {90.0, 180.0, 270.0, -180.0, -350.0}) {
        for (int start = 0; start < 360; start += 7) {
            value = about(2, start);
            rt.play(tc::by(rotation, about(2, by)).at_speed(std::abs(by) * degree), hero);
            rt.update(250ms);
            ASSERT_NEAR(std::remainder(degrees_about_z(value) - start - (by / 4), 360), 0, 1e-3)
                << by << " from " << start;
            rt.update(1s);
        }
    }
}

TEST_F(Blends, APathOfRotationsAtASpeedTurnsEvenly) {
    Four value{};
    rt.play(tc::spline(rotation_of(value), {about(2, 0), about(2, 20), about(2, -220)}).at_speed(10 * degree),
            hero);
    rt.update(3s);
    EXPECT_NEAR(degrees_about_z(value), 30, 1e-2);
    rt.update(7s);
    EXPECT_NEAR(degrees_about_z(value), 100, 1e-2);
}

TEST_F(Blends, OffsetsOfARotationAreFurtherRotations) {
    Four value = about(2, 30);
    const auto rotation = rotation_of(value);
    rt.play(tc::punch(rotation, about(2, 40), 1).over(1s), hero);
    rt.play(tc::shift(rotation, about(2, 200)).over(1s), hero);
    rt.play(tc::by(rotation, about(2, 20)).over(2s), hero);
    rt.update(500ms);
    EXPECT_NEAR(degrees_about_z(value), 30 + 20 + 100 + 5, 1e-3);
    rt.update(2s);
    EXPECT_NEAR(degrees_about_z(value), 30 + 200 + 20 - 360, 1e-3);
}

TEST_F(Blends, ASpringOfRotationsKeepsItsVelocityWhateverTheSignOfItsGoal) {
    Four value = about(2, 0);
    const auto rotation = rotation_of(value);
    const tc::Handle play =
        rt.play(tc::spring(rotation, about(2, 90), {.frequency = 0.5}).velocity(about(2, 200)), hero);
    const auto speed = [&] {
        const double before = degrees_about_z(rt.value(hero, rotation));
        rt.update(1ms);
        return (degrees_about_z(value) - before) * 1000;
    };
    EXPECT_NEAR(speed(), 200, 1);
    rt.update(200ms);
    const double before = speed();
    rt.retarget(play, rotation, about(2, 91 - 360));
    EXPECT_NEAR(speed(), before, 1);
}

TEST_F(Blends, ATransparentEndLendsNoTint) {
    Bytes value{255, 0, 0, 255};
    const auto tint = rt.property<Bytes>("tint", [&](tc::Key) { return &value; }, Blend::premultiplied);
    rt.play(tc::to(tint, {0, 0, 255, 0}).over(1s), hero);
    rt.update(600ms);
    EXPECT_THAT(value, ElementsAre(255, 0, 0, 102));
    rt.play(tc::to(tint, {0, 0, 255, 255}).from({255, 0, 0, 85}).over(1s), hero);
    rt.update(500ms);
    EXPECT_THAT(value, ElementsAre(64, 0, 191, 170));
    rt.play(tc::to(tint, {0, 0, 200, 0}).from({200, 0, 0, 0}).over(1s), hero);
    rt.update(500ms);
    EXPECT_THAT(value, ElementsAre(100, 0, 100, 0));
}

TEST_F(Blends, ATypeWithItsOwnBlendIsRetargetedWithNothingButThat) {
    Zoom value;
    const auto zoom = rt.property<Zoom>("zoom", [&](tc::Key) { return &value; });
    for (const tc::Ease ease : {tc::Ease::linear, tc::Ease::quad_in, tc::Ease::back_out}) {
        value.factor = 1;
        body.x = 0;
        const auto zooming = tc::to(zoom, Zoom{16}).over(1s).ease(ease);
        const tc::Handle play = rt.play(tc::parallel(zooming, tc::to(x, 4).over(1s).ease(ease)), hero);
        rt.update(400ms);
        rt.retarget(play, zoom, Zoom{64});
        rt.retarget(play, x, 6);
        rt.update(300ms);
        EXPECT_NEAR(std::log2(value.factor), body.x, 1e-4);
        rt.update(1s);
    }
}

float throwing_ease(float t) {
    if (t > 0.2F && t < 0.9F) throw std::out_of_range("no such row");
    return t;
}

TEST_F(Blends, AnExceptionFromAnEasingOrABlendFailsItsStep) {
    Zoom value{-1};
    const auto zoom = rt.property<Zoom>("zoom", [&](tc::Key) { return &value; });
    const tc::Easing ease = rt.register_easing("throwing", throwing_ease);
    const tc::Handle beside = rt.play(tc::shake(x, 1).over(100s), hero);
    for (const tc::AnyStep& step :
         {tc::AnyStep(tc::to(y, 1).over(1s).ease(ease)), tc::AnyStep(tc::to(x, 1).over(1s).ease(ease)),
          tc::AnyStep(tc::shake(x, 1).over(1s).ease(ease)), tc::AnyStep(tc::shift(x, 1).over(1s).ease(ease)),
          tc::AnyStep(tc::follow(y, other).over(1s).ease(ease)),
          tc::AnyStep(tc::to(zoom, Zoom{2}).over(1s))}) {
        const tc::Handle play = rt.play(step, hero);
        rt.update(500ms);
        EXPECT_EQ(rt.outcome(play), failed(Reason::error));
        EXPECT_THAT(take_errors(), ElementsAre(ErrorCode::exception));
        EXPECT_THAT(last_message, testing::AnyOf(HasSubstr("no such row"), HasSubstr("a negative zoom")));
    }
    EXPECT_EQ(rt.status(beside), Status::running);
    EXPECT_EQ(body.y, 0);
    EXPECT_EQ(value.factor, -1);
    EXPECT_EQ(ease(0.5F), 0.5F);
}

TEST_F(Blends, ATweenThatThrowsBetweenFramesLeavesItsLastValue) {
    const tc::Handle play = rt.play(tc::to(x, 10).over(1s).ease(tc::Easing::function(throwing_ease)), hero);
    EXPECT_FLOAT_EQ(x_after(100ms), 1);
    rt.after(200ms, [&] {
        EXPECT_FLOAT_EQ(rt.value(hero, x), 1);
        EXPECT_FALSE(rt.retarget(play, x, 3));
        rt.cancel(play);
    });
    EXPECT_FLOAT_EQ(x_after(1s), 1);
    EXPECT_THAT(take_errors(), ElementsAre(ErrorCode::exception));
}

}  // namespace
}  // namespace action_test
