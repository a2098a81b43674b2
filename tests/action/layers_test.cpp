// Several motions on one field or one entity: blinks, shifts, piles of offsets, and springs that take over.

#include "action/fixture.hpp"

namespace action_test {
namespace {

struct Layers : ActionTest {
    // The hero's, over the next millisecond.
    float speed_of_x() {
        const float before = rt.value(hero, x);
        return (x_after(1ms) - before) * 1000;
    }
};

TEST_F(Layers, ABlinkGivesItsValueBackHoweverItEnds) {
    const auto flash = tc::blink(x, -1, 5).over(1s);
    const std::vector<std::function<void(tc::Handle)>> endings{
        [&](tc::Handle play) { rt.cancel(play); },
        [&](tc::Handle play) { rt.finish(play); },
        [&](tc::Handle play) { rt.reverse(play); },
        [&](tc::Handle /*play*/) { rt.play(flash, hero); },
        [&](tc::Handle /*play*/) { rt.play(tc::by(x, 0).over(1s), hero); },
        [&](tc::Handle play) {
            rt.play(tc::shake(x, 3).over(1s), hero).on_start([play](tc::Context& ctx) { ctx.cancel(play); });
        }};
    body.x = 7;
    for (const auto& end : endings) {
        const tc::Handle play = rt.play(flash, hero);
        EXPECT_EQ(x_after(250ms), -1);
        end(play);
        EXPECT_EQ(x_after(5s), 7);
    }
    rt.play(flash.timeout(250ms), hero);
    EXPECT_EQ(x_after(250ms), 7);
}

TEST_F(Layers, ABlinkStaysDarkWhileItIsPaused) {
    const tc::Handle play = rt.play(tc::blink(x, -1, 5).over(1s), hero);
    rt.update(250ms);
    rt.pause(play);
    rt.play(tc::punch(x, 1).over(1s), hero);
    EXPECT_EQ(x_after(2s), -1);
    rt.cancel(play);
    EXPECT_EQ(body.x, 0);
}

TEST_F(Layers, ShiftsAddUpAndStay) {
    const tc::Handle wind = rt.play(tc::shift(place, {100, 0}).at_speed(1), hero);
    rt.play(tc::at(1s, tc::shift(place.component(1), 8).over(2s)), hero);
    rt.play(tc::shift(place, {4, 4}).over(0s), hero);
    rt.update(2s);
    EXPECT_EQ(body.place, glm::vec2(6, 8));
    EXPECT_THAT(rt.heading(wind), ElementsAre(1, 0, 0, 0));
    rt.update(3s);
    rt.cancel(wind);
    EXPECT_EQ(body.place, glm::vec2(9, 12));
    rt.finish(rt.play(tc::repeat(tc::shift(place, {1, -1}).over(1s), 3), hero));
    rt.update(0s);
    EXPECT_EQ(body.place, glm::vec2(12, 9));
}

TEST_F(Layers, AShiftAddsToAnOwnerWhicheverEndsFirst) {
    for (const tc::Duration time : {tc::Duration(1s), tc::Duration(4s)}) {
        body.place = {};
        rt.play(tc::to(place, {100, 100}).over(2s), hero);
        rt.play(tc::shift(place.component(0), 8).over(time), hero);
        rt.update(1500ms);
        EXPECT_EQ(body.place, glm::vec2(time == 1s ? 83 : 78, 75));
        rt.update(10s);
        EXPECT_EQ(body.place, glm::vec2(108, 100));
    }
}

TEST_F(Layers, WhatIsPushedStillReachesWhatItFollowsOrIsAimedAt) {
    rt.play(tc::follow(x, [] { return 10.0F; }).at_speed(1), hero);
    const tc::Handle walk = rt.play(tc::to(y, 10).over(10s), hero);
    rt.update(2s);
    rt.play(tc::parallel(tc::shift(x, -5).over(0s), tc::shift(y, -5).over(0s)), hero);
    EXPECT_FLOAT_EQ(x_after(1s), -2);
    rt.retarget(walk, y, 10);
    EXPECT_FLOAT_EQ(rt.value(hero, y), -2);
    EXPECT_EQ(x_after(20s), 10);
    EXPECT_EQ(body.y, 10);
}

TEST_F(Layers, AShiftIsNoTimelineAndLeavesAGoneEntityAlone) {
    EXPECT_FALSE(rt.play(tc::shift(x, 1).over(1s), hero, {.keep = true}));
    EXPECT_THAT(take_errors(), ElementsAre(ErrorCode::not_a_timeline));
    int asked = 0;
    const auto counted = rt.property<float>("counted", [&](tc::Key) { return ++asked, &body.y; });
    rt.play(tc::shift(counted, 1).over(1s), hero);
    rt.update(500ms);
    asked = 0;
    rt.destroy(hero);
    EXPECT_EQ(asked, 0);
}

TEST_F(Layers, ManyOffsetsOnOneFieldAreSummedSavedAndGivenBack) {
    std::vector<tc::Handle> plays;
    for (int i = 0; i < 200; ++i) plays.push_back(rt.play(tc::additive(x, 4).over(4s), hero));
    rt.play(tc::to(x, 40).over(4s), hero);
    EXPECT_EQ(x_after(1s), 210);
    for (std::size_t i = 0; i < 100; ++i) rt.cancel(plays[i * 7 % 200]);
    EXPECT_EQ(rt.value(hero, x), 110);
    EXPECT_EQ(x_after(1s), 220);

    std::vector<std::byte> save;
    const std::uint64_t hash = rt.hash();
    ASSERT_TRUE(rt.save(save) && rt.load(save));
    EXPECT_EQ(rt.hash(), hash);
    EXPECT_EQ(x_after(1s), 330);
    rt.cancel_all();
    EXPECT_EQ(body.x, 30);
}

TEST_F(Layers, EachOfManyPropertiesOfOneEntityHasItsOwnOwner) {
    std::array<float, 40> values{};
    std::vector<tc::Property<float>> all;
    for (float& value : values)
        all.push_back(
            rt.property<float>("p" + std::to_string(all.size()), [&value](tc::Key) { return &value; }));
    const auto round = [&] {
        values.fill(0);
        std::array<tc::Handle, 40> plays{};
        for (std::size_t i = 0; i < all.size(); ++i) {
            rt.play(tc::additive(all[i], 2).over(2s), hero);
            plays.at(i) = rt.play(tc::to(all[i], 8).over(2s), hero);
        }
        rt.update(1s);
        EXPECT_THAT(values, testing::Each(5));
        for (std::size_t i = 0; i < all.size(); i += 2) rt.play(tc::by(all[i], 1).over(1s), hero);
        rt.update(1s);
        for (std::size_t i = 0; i < all.size(); ++i) {
            EXPECT_EQ(values.at(i), i % 2 == 0 ? 5 : 8);
            EXPECT_EQ(rt.status(plays.at(i)), i % 2 == 0 ? Status::cancelled : Status::succeeded);
        }
    };
    for (int i = 0; i < 15; ++i) round();
    const std::size_t allocations = memory.allocations;
    round();
    EXPECT_EQ(memory.allocations, allocations);
}

TEST_F(Layers, ASpringStartsWithTheVelocityThatItIsGiven) {
    const tc::Param<float> kick{"kick"};
    const tc::Action recoil = rt.define("recoil", tc::spring(x, 0, {.frequency = 0.1}).velocity(kick));
    const tc::Handle play = rt.play(recoil.with(kick, 30), hero);
    EXPECT_GT(rt.length(play), 10s);
    EXPECT_NEAR(speed_of_x(), 30, 0.1);
    rt.play(recoil.with(kick, -5), hero);
    EXPECT_NEAR(speed_of_x(), -5, 0.1);
    EXPECT_EQ(x_after(100s), 0);
}

TEST_F(Layers, ASpringInheritsTheVelocityOfAnyTween) {
    const auto settle = tc::spring(x, 0, {.frequency = 0.01}).inherit_velocity();
    for (const tc::AnyStep& step :
         {tc::AnyStep(tc::to(x, 100).over(2s).ease(tc::Ease::cubic_in_out)),
          tc::AnyStep(tc::by(x, 9).jump(20).over(1s)),
          tc::AnyStep(tc::spline(x, {0.0F, 30.0F, -20.0F}).over(1s)),
          tc::AnyStep(tc::spring(x, 90, {.frequency = 0.2})),
          tc::AnyStep(tc::follow(x, [] { return 99.0F; }).at_speed(7)),
          tc::AnyStep(tc::repeat(tc::to(x, 10).over(500ms), 2, tc::RepeatMode::yoyo))}) {
        for (const double speed : {1.0, 1.25}) {
            rt.set(hero, x, 0);
            rt.play(step, hero, {.speed = speed});
            rt.update(700ms);
            const float before = speed_of_x();
            rt.play(settle, hero);
            EXPECT_NEAR(speed_of_x(), before, std::abs(before) / 100);
        }
    }
    rt.play(tc::to(x, 10).from(0).over(1s), hero);
    rt.update(500ms);
    const tc::Handle play = rt.play(settle.velocity(5), hero);
    EXPECT_NEAR(speed_of_x(), 15, 0.1);
    const float turned_at = x_after(1s);
    rt.reverse(play);
    EXPECT_EQ(x_after(0s), turned_at);
}

TEST_F(Layers, ASpringInheritsFromComponentsAndIntegersButNotFromLeaps) {
    rt.play(tc::parallel(tc::to(place.component(1), 10).over(1s), tc::to(score, 10).over(1s),
                         tc::to(x, 10).over(1s).ease(tc::Easing::steps(2))),
            hero, {.carry_on = true});
    rt.update(500ms);
    const tc::SpringOptions slack{.frequency = 0.001};
    rt.play(tc::parallel(tc::spring(place, {0, 0}, slack).inherit_velocity(),
                         tc::spring(score, 0, slack).inherit_velocity(),
                         tc::spring(x, 0, slack).inherit_velocity()),
            hero);
    rt.update(1s);
    EXPECT_EQ(body.place.x, 0);
    EXPECT_NEAR(body.place.y, 15, 0.1);
    EXPECT_EQ(body.score, 15);
    EXPECT_NEAR(body.x, 5, 0.1);
}

}  // namespace
}  // namespace action_test
