#include "action/fixture.hpp"

namespace action_test {
namespace {

struct Retarget : ActionTest {
    // The hero's `x` after each frame of a second. `each(frame)` is called after it has been taken.
    template <class Each>
    std::vector<float> fly(int hertz, Each each) {
        std::vector<float> way;
        for (int frame = 1; frame <= hertz; ++frame) {
            way.push_back(x_after(tc::Duration::frame(hertz)));
            each(frame);
        }
        return way;
    }
    tc::Handle start(const tc::AnyStep& step, const tc::PlayOptions& options = {}) {
        rt.set(hero, x, 0);
        return rt.play(step, hero, options);
    }
    void refused(bool result, ErrorCode code, const char* text) {
        EXPECT_FALSE(result) << text;
        EXPECT_THAT(take_errors(), ElementsAre(code));
        EXPECT_THAT(last_message, HasSubstr(text));
    }
};

float largest_step(const std::vector<float>& way) {
    float largest = 0;
    for (std::size_t i = 1; i < way.size(); ++i) largest = std::max(largest, std::abs(way[i] - way[i - 1]));
    return largest;
}

TEST_F(Retarget, TheSameGoalChangesNothing) {
    for (const tc::AnyStep& step :
         {tc::AnyStep(tc::to(x, 100).over(1s).ease(tc::Ease::quad_in_out)),
          tc::AnyStep(tc::by(x, 100).jump(30, 2).at_speed(100)), tc::AnyStep(tc::spring(x, 100))}) {
        start(step);
        const std::vector<float> alone = fly(60, [](int /*frame*/) {});
        const tc::Handle play = start(step);
        EXPECT_EQ(fly(60, [&](int /*frame*/) { EXPECT_EQ(rt.retarget(play, x, 100), rt.alive(play)); }),
                  alone);
        EXPECT_EQ(rt.status(play), Status::succeeded);
    }
}

TEST_F(Retarget, AGoalThatTremblesHardlyChangesAnyEasing) {
    for (int ease = 0; ease < tc::ease_count; ++ease) {
        const auto step = tc::to(x, 100).over(1s).ease(static_cast<tc::Ease>(ease));
        start(step);
        const std::vector<float> alone = fly(240, [](int /*frame*/) {});
        const tc::Handle play = start(step);
        const auto tremble = [&](int frame) { rt.retarget(play, x, frame % 2 == 0 ? 100.001F : 99.999F); };
        EXPECT_THAT(fly(240, tremble), testing::Pointwise(testing::FloatNear(0.02F), alone)) << ease;
    }
}

TEST_F(Retarget, TheRestOfTheEasingCoversTheRestOfTheWay) {
    const tc::Handle play = start(tc::to(x, 100).over(1s).ease(tc::Ease::quad_in));
    EXPECT_EQ(x_after(500ms), 25);
    rt.retarget(play, x, 325);
    EXPECT_EQ(x_after(0s), 25);
    EXPECT_FLOAT_EQ(x_after(250ms), 25 + (300 * (0.5625F - 0.25F) / 0.75F));
    EXPECT_EQ(x_after(250ms), 325);
    EXPECT_EQ(rt.status(play), Status::succeeded);
}

TEST_F(Retarget, NoEasingIsBlownUpWheneverItComes) {
    for (int ease = 0; ease < tc::ease_count; ++ease) {
        const auto step = tc::to(x, 100).over(1s).ease(static_cast<tc::Ease>(ease));
        start(step);
        const float usual = largest_step(fly(60, [](int /*frame*/) {}));
        // Among these are the frames at which back, elastic and bounce are nearest to their goals.
        for (const int when : {1, 4, 5, 13, 22, 23, 30, 39, 44, 54, 57}) {
            const tc::Handle play = start(step);
            const std::vector<float> way =
                fly(60, [&](int frame) { frame == when&& rt.retarget(play, x, 110); });
            EXPECT_LE(largest_step(way), (1.1F * usual) + 9) << ease << " at " << when;
            EXPECT_EQ(way.back(), 110);
        }
    }
}

TEST_F(Retarget, ArcsGoOn) {
    const tc::Handle play = rt.play(tc::to(place, {8, 0}).jump({0, 4}, 2).over(4s), hero);
    rt.update(500ms);
    rt.retarget(play, place, {15, 0});
    rt.update(0s);
    EXPECT_EQ(body.place, glm::vec2(1, 3));
    rt.update(500ms);
    EXPECT_EQ(body.place, glm::vec2(3, 4));
    rt.update(1s);
    EXPECT_EQ(body.place, glm::vec2(7, 0));
}

TEST_F(Retarget, TurningRoundRetracesTheNewWayAndWhatFollowedFromIt) {
    const auto there = tc::to(x, 100).over(1s).ease(tc::Ease::quad_in);
    const tc::Handle play = start(tc::sequence(there, tc::by(x, 10).over(1s)), {.keep = true});
    rt.update(500ms);
    rt.retarget(play, x, 325);
    const float on_new_way = x_after(250ms);
    EXPECT_EQ(x_after(750ms), 330);
    for (int round = 0; round < 2; ++round) {
        rt.reverse(play);
        EXPECT_EQ(x_after(0s), 330);
        EXPECT_EQ(x_after(750ms), on_new_way);
        EXPECT_FLOAT_EQ(x_after(500ms), 6.25F);
        rt.reverse(play);
        EXPECT_FLOAT_EQ(x_after(0s), 6.25F);
        EXPECT_EQ(x_after(1250ms), 330);
    }
    rt.seek(play, 1500ms);
    EXPECT_EQ(body.x, 105);
}

TEST_F(Retarget, AYoyoComesBackWithoutAJump) {
    for (const tc::RepeatMode mode : {tc::RepeatMode::yoyo, tc::RepeatMode::flip}) {
        const tc::Handle play =
            start(tc::repeat(tc::to(x, 100).over(500ms).ease(tc::Ease::sine_in), 2, mode));
        const auto chase = [&](int frame) {
            frame < 50 && rt.retarget(play, x, static_cast<float>(100 + frame));
        };
        const std::vector<float> way = fly(240, chase);
        EXPECT_EQ(way[119], 149);
        EXPECT_EQ(way.back(), 0);
        EXPECT_LT(largest_step(way), 4);
    }
}

TEST_F(Retarget, ATweenCanKeepItsSpeed) {
    const tc::Handle play = logging_end(start(tc::sequence(tc::to(x, 10).at_speed(2), tc::mark("there"))));
    EXPECT_EQ(x_after(1s), 2);
    EXPECT_TRUE(rt.retarget(play, x, 22, tc::Keep::speed));
    EXPECT_EQ(rt.length(play), 11s);
    EXPECT_FLOAT_EQ(x_after(5s), 12);
    EXPECT_TRUE(rt.retarget(play, x, 8, tc::Keep::speed));
    EXPECT_FLOAT_EQ(x_after(1s), 10);
    EXPECT_EQ(x_after(10s), 8);
    EXPECT_THAT(log, ElementsAre("there@8000", "succeeded@8000"));
}

TEST_F(Retarget, AnEasedTweenKeepsItsSpeedToo) {
    const tc::Handle play = start(tc::to(x, 100).at_speed(100).ease(tc::Ease::quad_in));
    EXPECT_EQ(x_after(500ms), 25);
    rt.retarget(play, x, 300, tc::Keep::speed);
    EXPECT_EQ(rt.length(play), 3s);
    EXPECT_EQ(x_after(0s), 25);
    EXPECT_FLOAT_EQ(x_after(1250ms), 25 + (275 * (0.5625F - 0.25F) / 0.75F));
}

TEST_F(Retarget, ARefusalSaysWhy) {
    tc::Handle play =
        start(tc::sequence(tc::wait(1s), tc::repeat(tc::to(x, 1).over(1s), 2, tc::RepeatMode::yoyo)));
    refused(rt.retarget(play, x, 2), ErrorCode::wrong_state, "has not begun");
    rt.update(500ms);
    refused(rt.retarget(play, x, 2), ErrorCode::wrong_state, "no tween of it moves");
    rt.update(1s);
    refused(rt.retarget(play, y, 2), ErrorCode::wrong_state, "no tween of it moves");
    refused(rt.retarget(play, x, 2, tc::Keep::speed), ErrorCode::wrong_kind, "at_speed");
    rt.update(1s);
    refused(rt.retarget(play, x, 2), ErrorCode::wrong_state, "backward");
    play = start(tc::spline(x, {0.0F, 1.0F}).over(1s));
    rt.update(0s);
    refused(rt.retarget(play, x, 2), ErrorCode::wrong_kind, "can take a new goal");
    play = start(tc::to(x, 1).at_speed(1));
    rt.update(0s);
    refused(rt.retarget(play, x, 1e30F, tc::Keep::speed), ErrorCode::bad_value, "too far");
    EXPECT_EQ(x_after(1s), 1);
    EXPECT_FALSE(rt.retarget(play, x, 2)) << "a stale handle is no error";
}

TEST_F(Retarget, AnEndlessChaseTakesNoMoreMemoryAndThenCannotBeRetraced) {
    const tc::Handle play = start(tc::repeat_forever(tc::to(x, 0).over(100ms).ease(tc::Ease::sine_out)));
    const auto chase = [&](int seconds) {
        for (; seconds > 0; --seconds)
            fly(30, [&](int frame) { rt.retarget(play, x, static_cast<float>(frame)); });
    };
    chase(30);
    const std::size_t allocations = memory.allocations;
    chase(30);
    EXPECT_EQ(memory.allocations, allocations);
    refused(rt.reverse(play), ErrorCode::limit_reached, "too many");
    EXPECT_TRUE(rt.seek(play, 1s));
    EXPECT_TRUE(rt.reverse(play));
}

}  // namespace
}  // namespace action_test
