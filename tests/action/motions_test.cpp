#include "action/fixture.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace action_test {
namespace {

using Motions = ActionTest;

TEST_F(Motions, ToByAndFromReadTheirStartWhenTheyBegin) {
    rt.play(tc::sequence(tc::to(x, 10).over(2s), tc::by(x, 4).over(2s), tc::from(x, 0).over(2s),
                         tc::by(x, 2).from(-8).over(2s), tc::set(x, 1)),
            hero);
    body.x = 2;
    for (const int expected : {6, 10, 12, 0, 7, -8, -7, 1}) EXPECT_EQ(x_after(1s), expected);
}

TEST_F(Motions, WithASpeedTheLengthIsTheDistanceOverIt) {
    rt.play(tc::sequence(tc::to(place, {3, 4}).at_speed(2), tc::mark("there"),
                         tc::to(place, {3, 4}).at_speed(2), tc::mark("still")),
            hero);
    run(3s);
    EXPECT_THAT(log, ElementsAre("there@2500", "still@2500"));
}

TEST_F(Motions, EveryKindOfEasingShapesATween) {
    static constexpr std::array samples{0.0F, 0.8F, 1.0F};
    std::vector<tc::Easing> easings{tc::Easing::bezier(0.25F, 0.1F, 0.25F, 1),
                                    tc::Easing::steps(4),
                                    tc::Easing::back(tc::EaseMode::in, 3),
                                    tc::Easing::elastic(tc::EaseMode::out, 2, 0.2F),
                                    tc::Easing::sampled(samples),
                                    tc::Easing::function([](float t) { return t * t; })};
    for (int i = 0; i < tc::ease_count; ++i) easings.emplace_back(static_cast<tc::Ease>(i));
    for (const tc::Easing& easing : easings) {
        rt.play(tc::to(x, 1).from(0).over(8s).ease(easing), hero);
        EXPECT_EQ(x_after(3s), easing(0.375F));
        EXPECT_EQ(x_after(5s), 1);
    }
}

TEST_F(Motions, AnOvershootEndsOnTime) {
    logging_end(rt.play(tc::to(x, 1).over(1s).ease(tc::Ease::back_out), hero));
    EXPECT_GT(x_after(600ms), 1);
    EXPECT_EQ(x_after(1s), 1);
    EXPECT_THAT(log, ElementsAre("succeeded@1000"));
}

TEST_F(Motions, AnActionKeepsItsOwnCopyOfLists) {
    std::vector<float> samples{0, 0.75F, 1};
    std::vector<glm::vec2> points{{0, 0}, {2, 2}, {4, 0}};
    const tc::Action action =
        rt.define("lists", tc::parallel(tc::to(x, 4).over(2s).ease(tc::Easing::sampled(samples)),
                                        tc::spline(place, points).over(2s)));
    samples = {};
    points = {};
    rt.play(tc::sequence(action), hero);
    EXPECT_EQ(x_after(1s), 3);
    EXPECT_EQ(body.place, glm::vec2(2, 2));
}

TEST_F(Motions, KeyframesHaveAnEasingEach) {
    rt.play(tc::keyframes(x, {{0s, 2}, {2s, 6, tc::Ease::quad_in}, {4s, 0}}), hero);
    EXPECT_EQ(x_after(0s), 2);
    for (const int expected : {3, 6, 3, 0}) EXPECT_EQ(x_after(1s), expected);
}

TEST_F(Motions, AJumpRisesByItsHeightInEachHop) {
    rt.play(tc::to(place, {8, 0}).jump({0, 3}, 2).over(4s), hero);
    for (const glm::vec2 expected : {glm::vec2(2, 3), {4, 0}, {6, 3}, {8, 0}}) {
        rt.update(1s);
        EXPECT_EQ(body.place, expected);
    }
}

TEST_F(Motions, ABezierPathReportsItsHeading) {
    const tc::Handle play = rt.play(tc::bezier(place, {{0, 0}, {0, 4}, {4, 4}, {4, 0}}).over(2s), hero);
    rt.update(0s);
    EXPECT_THAT(rt.heading(play), ElementsAre(0, 1, 0, 0));
    rt.update(1s);
    EXPECT_EQ(body.place, glm::vec2(2, 3));
    EXPECT_THAT(rt.heading(play), ElementsAre(1, 0, 0, 0));
    rt.reverse(play);
    EXPECT_THAT(rt.heading(play), ElementsAre(-1, 0, 0, 0));
    rt.update(1s);
    EXPECT_THAT(rt.heading(play), ElementsAre(0, 0, 0, 0));
}

TEST_F(Motions, AnAnglesHeadingIsTheWayThatItTurns) {
    body.x = 355;
    const tc::Handle play = rt.play(tc::to(x, 5).blend(tc::Blend::degrees).over(2s), hero);
    rt.update(1s);
    EXPECT_THAT(rt.heading(play), ElementsAre(1, 0, 0, 0));
}

TEST_F(Motions, AClosedRelativeSplinePassesItsPointsAndComesBack) {
    body.place = {10, 10};
    rt.play(tc::spline(place, {{0, 0}, {2, 0}, {2, 2}, {0, 2}}).closed().relative().over(4s), hero);
    for (const glm::vec2 expected : {glm::vec2(12, 10), {12, 12}, {10, 12}, {10, 10}}) {
        rt.update(1s);
        EXPECT_EQ(body.place, expected);
    }
}

TEST_F(Motions, APathAtASpeedCoversEqualLengths) {
    const auto path = tc::spline(place, {{0, 0}, {1, 1}, {9, 2}, {10, 8}});
    const tc::Handle play = rt.play(path.at_speed(2), hero);
    rt.play(path.constant_speed().over(rt.length(play).value_or(0s)), other);
    for (int i = 0; i < 70; ++i) {
        float covered = 0;
        // In short chords, which hardly cut the bends.
        for (int chord = 0; chord < 10; ++chord) {
            const glm::vec2 before = body.place;
            rt.update(10ms);
            covered += glm::distance(before, body.place);
        }
        EXPECT_NEAR(covered, 0.2, 0.002);
        EXPECT_EQ(body.place, other_body.place);
    }
}

TEST_F(Motions, ASpringFollowsItsEquationAndSettlesOnItsGoal) {
    const tc::Handle play = rt.play(tc::spring(x, 1, {.frequency = 1}), hero);
    rt.play(tc::spring(y, 1, {.frequency = 1, .damping = 0.2}), hero);
    EXPECT_NEAR(x_after(500ms), 1 - ((1 + std::numbers::pi) * std::exp(-std::numbers::pi)), 1e-6);
    EXPECT_GT(body.y, 1.5);
    EXPECT_EQ(x_after(20s), 1);
    EXPECT_EQ(rt.status(play), Status::succeeded);
}

TEST_F(Motions, ASpringKeepsItsVelocityWhenRetargetedOrReplaced) {
    const tc::Handle play = rt.play(tc::spring(x, 100, {.frequency = 0.5}), hero);
    rt.play(tc::spring(x, 100, {.frequency = 0.5}), other);
    const float before = x_after(299ms);
    const float now = x_after(1ms);
    EXPECT_TRUE(rt.retarget(play, x, -100));
    rt.play(tc::spring(x, -100, {.frequency = 0.5}), other);
    EXPECT_NEAR(x_after(1ms) - now, now - before, 0.002);
    EXPECT_EQ(other_body.x, body.x);
    EXPECT_EQ(x_after(60s), -100);
}

TEST_F(Motions, ARetargetedTweenDoesNotJumpAndEndsOnTime) {
    const tc::Handle play =
        logging_end(rt.play(tc::parallel(tc::to(x, 100).over(1s), tc::to(y, 100).over(1s)), hero));
    rt.update(500ms);
    EXPECT_TRUE(rt.retarget(play, x, 200));
    EXPECT_FALSE(rt.retarget(play, score, 200));
    EXPECT_THAT(take_errors(), ElementsAre(ErrorCode::wrong_state));
    EXPECT_EQ(x_after(0s), 50);
    EXPECT_EQ(x_after(250ms), 125);
    EXPECT_EQ(x_after(250ms), 200);
    EXPECT_EQ(body.y, 100);
    EXPECT_THAT(log, ElementsAre("succeeded@1000"));
}

TEST_F(Motions, RetargetingFindsAPointerByItsAddress) {
    tc::Scope scope(rt);
    const tc::Handle play =
        scope.play(tc::parallel(tc::to(&body.x, 1).over(2s), tc::to(&body.y, 1).over(2s)));
    rt.update(1s);
    EXPECT_TRUE(rt.retarget(play, &body.y, 5));
    EXPECT_EQ(x_after(1s), 1);
    EXPECT_EQ(body.y, 5);
}

TEST_F(Motions, FollowingOverATimeArrivesWhereTheGoalIsThen) {
    rt.play(tc::to(x, 40).over(4s), other);
    logging_end(rt.play(tc::follow(x, other).over(2s), hero));
    EXPECT_EQ(x_after(1s), 5);
    EXPECT_EQ(x_after(2s), 20);
    EXPECT_THAT(log, ElementsAre("succeeded@2000"));
}

TEST_F(Motions, FollowingAtASpeedEndsWhenItHasCaughtUp) {
    float goal = 10;
    const tc::Handle play = rt.play(tc::follow(x, [&] { return goal; }).at_speed(2), hero);
    EXPECT_FLOAT_EQ(x_after(1s), 2);
    goal = -1;
    EXPECT_NEAR(x_after(1s), 0, 1e-6);
    EXPECT_EQ(x_after(1s), -1);
    EXPECT_EQ(rt.status(play), Status::succeeded);
}

TEST_F(Motions, AnIntegerFollowsAtItsSpeedThoughAFrameMovesItByLessThanOne) {
    other_body.score = 100;
    for (const int speed : {10, 40}) {
        body.score = 0;
        const tc::Handle play = rt.play(tc::follow(score, other).at_speed(speed), hero);
        run(2s);
        rt.cancel(play);
        EXPECT_EQ(body.score, 2 * speed);
    }
}

TEST_F(Motions, FollowingFailsWhenTheLeaderIsGone) {
    other_body.x = 100;
    const tc::Handle play = rt.play(tc::follow(x, other).at_speed(1), hero);
    rt.update(1s);
    rt.destroy(other);
    EXPECT_FLOAT_EQ(x_after(1s), 1);
    EXPECT_EQ(rt.outcome(play), failed(Reason::owner_ended));
}

TEST_F(Motions, ABlinkAlternatesAndLeavesTheValue) {
    body.x = 1;
    rt.play(tc::blink(x, 0, 2).over(4s), hero);
    EXPECT_EQ(x_after(500ms), 0);
    for (const int expected : {1, 0, 1, 1}) EXPECT_EQ(x_after(1s), expected);
}

TEST_F(Motions, AFlipbookShowsEachWholeNumberForAnEqualTime) {
    double wide = 0;
    for (int last = 0; last < 50; ++last) {
        const tc::Duration time = 1s * (last + 1);
        rt.play(tc::parallel(tc::flipbook(score, last, 0).over(time), tc::flipbook(x, 0, last).over(time),
                             tc::flipbook(&wide, 0, last).over(time)),
                hero);
        for (int frame = 0; frame <= last; ++frame) {
            ASSERT_EQ(x_after(0s), frame) << "of " << last;
            ASSERT_EQ(x_after(999ms), frame) << "of " << last;
            ASSERT_EQ(wide, frame);
            ASSERT_EQ(body.score, last - frame);
            rt.update(1ms);
        }
    }
}

TEST_F(Motions, APunchSwingsTowardItsSizeFirstAndFades) {
    body.x = 0.1F;
    rt.play(tc::punch(x, 2, 2).over(4s), hero);
    const float out = x_after(1s) - 0.1F;
    const float back = x_after(2s) - 0.1F;
    EXPECT_GT(out, -back);
    EXPECT_LT(back, 0);
    EXPECT_EQ(x_after(1s), 0.1F);
}

TEST_F(Motions, AShakeStaysWithinItsSizeAndRepeatsForASeed) {
    const auto trace = [&](std::uint64_t seed) {
        rt.play(tc::shake(x, 2, 10, seed).over(1s), hero);
        std::vector<float> values(20);
        for (float& value : values) value = x_after(50ms);
        EXPECT_THAT(values, testing::Each(testing::FloatNear(0, 2)));
        EXPECT_EQ(values.back(), 0);
        return values;
    };
    EXPECT_EQ(trace(7), trace(7));
    EXPECT_NE(trace(7), trace(8));
    EXPECT_NE(trace(0), trace(0));
}

}  // namespace
}  // namespace action_test
