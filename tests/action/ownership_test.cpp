#include "action/fixture.hpp"

#include <tactus/snapshot.hpp>

namespace action_test {
namespace {

using Ownership = ActionTest;

TEST_F(Ownership, ANewerTweenInterruptsAndStartsFromTheExactValue) {
    const tc::Handle old = rt.play(tc::parallel(tc::to(x, 4).over(4s), tc::to(y, 4).over(4s)), hero);
    const tc::Handle bystander = rt.play(tc::to(x, 4).over(4s), other);
    rt.play(tc::at(1s, tc::by(x, -4).over(2s)), hero);
    EXPECT_EQ(x_after(2s), -1);
    EXPECT_EQ(body.y, 1);
    EXPECT_EQ(rt.outcome(old), cancelled(Reason::interrupted));
    EXPECT_EQ(rt.status(bystander), Status::running);
}

TEST_F(Ownership, APlayThatCarriesOnOnlyStopsWriting) {
    logging_end(
        rt.play(tc::sequence(tc::to(x, 4).over(4s), tc::by(x, 1).over(1s)), hero, {.carry_on = true}));
    rt.play(tc::at(1s, tc::set(x, 10)), hero);
    EXPECT_EQ(x_after(4s), 10);
    EXPECT_EQ(x_after(1s), 11);
    EXPECT_THAT(log, ElementsAre("succeeded@5000"));
}

TEST_F(Ownership, APlayDoesNotInterruptItself) {
    logging_end(rt.play(tc::parallel(tc::to(x, 4).over(4s), tc::at(1s, tc::to(x, -1).over(1s))), hero));
    EXPECT_EQ(x_after(9s), -1);
    EXPECT_THAT(log, ElementsAre("succeeded@4000"));
}

TEST_F(Ownership, APausedTweenKeepsItsPropertyAndAnEndedOneDoesNot) {
    const tc::Handle paused = rt.play(tc::to(x, 4).over(4s), hero);
    const tc::Handle done = rt.play(tc::sequence(tc::set(y, 1), tc::wait(9s)), hero);
    rt.update(1s);
    rt.pause(paused);
    EXPECT_TRUE(rt.set(hero, x, 7));
    EXPECT_TRUE(rt.set(hero, y, 7));
    EXPECT_EQ(body.x, 7);
    EXPECT_EQ(rt.outcome(paused), cancelled(Reason::interrupted));
    EXPECT_EQ(rt.status(done), Status::running);
}

TEST_F(Ownership, AStateLearnsThatItsMoveWasInterrupted) {
    tc::Chart chart = rt.chart("fighter");
    chart.state("attack").play(tc::to(x, 4).over(4s)).on_fail().to("reel");
    chart.state("reel");
    rt.start(rt.define(chart), hero);
    rt.play(tc::at(1s, tc::by(x, -2).over(1s)), hero);
    EXPECT_EQ(x_after(2s), -1);
    EXPECT_EQ(rt.state_of(hero), "reel");
}

TEST_F(Ownership, PointersAreOwnedByAddressAndEndWithTheirScope) {
    const auto alpha = std::make_unique<float>();
    tc::Handle newer;
    {
        tc::Scope scope(rt);
        const tc::Handle older = scope.play(tc::to(alpha.get(), 4).over(4s));
        newer = scope.play(tc::at(1s, tc::by(alpha.get(), 8).over(4s)));
        rt.update(2s);
        EXPECT_EQ(*alpha, 3);
        EXPECT_EQ(rt.outcome(older), cancelled(Reason::interrupted));
        *alpha = -1;
    }
    rt.update(1s);
    EXPECT_EQ(*alpha, -1);
    EXPECT_EQ(rt.outcome(newer), cancelled(Reason::owner_ended));
}

TEST_F(Ownership, NothingIsWrittenToAnEntityThatIsBeingDestroyed) {
    const auto moves = tc::parallel(tc::to(x, 4).over(4s), tc::shake(y, 1).over(4s));
    rt.play(moves, other);
    const tc::Handle across = rt.play(tc::parallel(moves, tc::to(place, {4, 4}).over(4s).on(other)), hero);
    const tc::Handle later = rt.play(tc::at(2s, tc::set(score, 1).on(other)));
    rt.after(1s, [&] {
        other_body.y = 77;
        rt.destroy(other);
    });
    EXPECT_EQ(x_after(3s), 1);
    EXPECT_EQ(body.y, 0);
    EXPECT_THAT(other_body, testing::FieldsAre(0, 77, glm::vec2(0), 0, false));
    EXPECT_EQ(rt.outcome(across), cancelled(Reason::owner_ended));
    EXPECT_EQ(rt.outcome(later), failed(Reason::owner_ended));
    EXPECT_EQ(rt.outcome(rt.play(moves, other)), cancelled(Reason::owner_ended));
    EXPECT_EQ(rt.value(other, y), 0);
    EXPECT_FALSE(rt.set(other, y, 1));
}

TEST_F(Ownership, ADestroyedRuntimeWritesNothing) {
    float value = 0;
    {
        support::Harness inner;
        const auto property = inner.rt.property<float>("value", [&](tc::Key) { return &value; });
        inner.rt.play(tc::parallel(tc::to(property, 4).over(4s), tc::shake(property, 1).over(4s)),
                      inner.rt.create());
        inner.rt.update(1s);
        value = -1;
    }
    EXPECT_EQ(value, -1);
}

TEST_F(Ownership, AFadeDoesNotComeBackAfterItsScopeIsGone) {
    tc::Snapshot snapshot;
    {
        tc::Scope scope(rt);
        scope.play(tc::to(&body.x, 4).over(4s));
        rt.update(1s);
        ASSERT_TRUE(rt.snapshot(snapshot));
    }
    body.x = -1;
    ASSERT_TRUE(rt.restore(snapshot));
    EXPECT_EQ(x_after(1s), -1);
    EXPECT_EQ(rt.count(), 0U);
}

// ---- Additive tweens

TEST_F(Ownership, OffsetsAddUpOverATweenAndOwnNothing) {
    const tc::Handle move = rt.play(tc::to(x, 8).over(8s), hero);
    rt.play(tc::additive(x, 20).over(2s), hero);
    rt.play(tc::additive(x, 400).over(4s), hero);
    EXPECT_EQ(x_after(1s), 111);
    EXPECT_EQ(rt.value(hero, x), 111);
    EXPECT_EQ(x_after(2s), 303);
    EXPECT_EQ(x_after(2s), 5);
    EXPECT_EQ(rt.status(move), Status::running);
}

TEST_F(Ownership, OtherTweensMoveTheBaseAndTheLastOffsetRestoresIt) {
    body.x = 0.1F;
    const tc::Handle first = rt.play(tc::shake(x, 1000).over(9s), hero);
    rt.play(tc::at(1s, tc::punch(x, 1000).over(4s)), hero);
    rt.play(tc::at(2s, tc::by(x, 0.1F).over(1s)), hero);
    run(4s);
    rt.cancel(first);
    EXPECT_NE(body.x, 0.2F);
    EXPECT_EQ(x_after(1s), 0.2F);
}

TEST_F(Ownership, APausedOffsetRidesOnAMovingBase) {
    const tc::Handle offset = rt.play(tc::additive(place.component(1), 40).over(4s), hero);
    rt.play(tc::to(place, {4, 4}).over(4s), hero);
    rt.update(1s);
    rt.pause(offset);
    rt.update(1s);
    EXPECT_EQ(body.place, glm::vec2(2, 12));
    rt.set(hero, place, {7, 7});
    EXPECT_EQ(body.place, glm::vec2(7, 17));
    rt.cancel(offset);
    EXPECT_EQ(body.place, glm::vec2(7, 7));
}

TEST_F(Ownership, ABaseStaysWhereItWasWhenItsTweensScopeEnds) {
    tc::Scope mover(rt);
    tc::Scope shaker(rt);
    mover.play(tc::to(&body.x, 4).over(4s));
    shaker.play(tc::additive(&body.x, 40).over(4s));
    rt.update(1s);
    mover.cancel();
    EXPECT_EQ(x_after(1s), 21);
    EXPECT_EQ(x_after(2s), 1);
}

// ---- Clocks

TEST_F(Ownership, APlayGoesByTheClockOfTheEntityThatItIsPlayedOn) {
    const tc::Entity slow = rt.create({.key = 1, .clock = rt.create_clock({.scale = 0.5})});
    rt.play(tc::to(x, 4).over(4s).on(hero), slow);
    rt.play(tc::to(x, 4).over(4s).on(slow), hero);
    EXPECT_EQ(x_after(2s), 1);
    EXPECT_EQ(other_body.x, 2);
}

TEST_F(Ownership, AHitStopThatEndsInThePauseMenuLeavesTheGamePaused) {
    const tc::Clock game = rt.create_clock();
    rt.play(tc::to(x, 8).over(8s), hero, {.clock = game});
    rt.update(1s);
    rt.hold(game, 0, 80ms);
    const tc::Handle menu = rt.hold(game, 0);
    EXPECT_EQ(x_after(1s), 1);
    rt.cancel(menu);
    rt.hold(game, 0.5, 2s);
    EXPECT_EQ(x_after(3s), 3);
}

TEST_F(Ownership, AStoppedClockMovesByHandAndStillFinishes) {
    const tc::Clock turns = rt.create_clock({.scale = 0});
    const tc::Handle play = rt.play(tc::repeat(tc::by(x, 2).over(2s), 4), hero, {.clock = turns});
    rt.advance(turns, 3s);
    EXPECT_EQ(x_after(9s), 3);
    rt.finish(play);
    EXPECT_EQ(x_after(0s), 8);
}

TEST_F(Ownership, InMidUpdateOnlyValueIsExact) {
    rt.play(tc::to(x, 4).over(4s), hero);
    rt.update(1s);
    std::pair<float, float> seen;
    rt.after(1s, [&] { seen = {body.x, rt.value(hero, x)}; });
    rt.update(2s);
    EXPECT_EQ(seen, std::pair(1.0F, 2.0F));
}

}  // namespace
}  // namespace action_test
