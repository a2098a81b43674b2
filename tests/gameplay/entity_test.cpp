// An entity's own clock, its pause, its destruction, and its named machines.

#include "gameplay/fixture.hpp"

namespace gameplay {
namespace {

using Entities = Test;

TEST_F(Entities, AnOwnClockPacesItAloneAndEndsWithIt) {
    const tc::Clock clock = rt.clock_of(hero);
    rt.set_scale(clock, 2);
    rt.after(2s, noting("hero"), hero);
    rt.after(2s, noting("wolf"), wolf);
    run(2s);
    EXPECT_THAT(log, ElementsAre("hero@1000", "wolf@2000"));
    rt.destroy(hero);
    EXPECT_FALSE(rt.alive(clock));
}

TEST_F(Entities, APauseFreezesAllOfIt) {
    const tc::Chart chart = rt.chart("wolf");
    chart.state("prowl").on<Press>().to("strike");
    chart.state("strike").enter(noting("strike"));
    rt.start(rt.define(chart), wolf);
    tc::Scope scope(rt);
    scope.after(2s, noting("scoped"), wolf);
    const tc::Handle own_pause = rt.after(2s, noting("never"), wolf);
    rt.pause(own_pause);
    rt.use_cooldown(wolf, "bite", 2s);
    rt.play(tc::to(x, 4).over(4s), wolf);
    run(1s);

    EXPECT_TRUE(rt.pause(wolf));
    EXPECT_FALSE(rt.pause(wolf));
    rt.send(wolf, Press{});
    const tc::Handle newcomer = scope.after(2s, noting("new"), wolf);
    rt.pause(newcomer);
    rt.resume(newcomer);
    run(10s);
    EXPECT_THAT(log, IsEmpty());
    EXPECT_EQ(rt.status(newcomer), Status::paused);
    EXPECT_EQ(rt.value(wolf, x), 1);
    EXPECT_EQ(rt.cooldown_of(wolf, "bite").left, 1s);

    EXPECT_TRUE(rt.resume(wolf));
    run(10s);
    EXPECT_THAT(log, ElementsAre("strike@11000", "scoped@12000", "new@13000"));
}

TEST_F(Entities, WorkOnAPausedOneStaysFrozenWhenItsOwnerIsResumed) {
    rt.after(1s, noting("bite"), wolf, {.owner = hero});
    rt.pause(hero);
    rt.pause(wolf);
    rt.resume(hero);
    run(2s);
    rt.pause(hero);
    rt.resume(wolf);
    run(2s);
    rt.resume(hero);
    run(2s);
    EXPECT_THAT(log, ElementsAre("bite@5000"));
}

TEST_F(Entities, OnDestroyIsCalledHoweverItEndsAndCanStartThings) {
    const tc::Entity level = rt.create();
    const auto drop_loot = [this](tc::Context& ctx) {
        note("key " + std::to_string(ctx.key()));
        ctx.after(1s, noting("loot"));
    };
    const tc::Entity first = rt.create({.key = 1, .owner = level});
    rt.on_destroy(first, drop_loot);
    rt.on_destroy(rt.create({.key = 2, .owner = level}), drop_loot);
    rt.cancel(rt.on_destroy(first, noting("cancelled")));
    tc::Scope(rt).on_destroy(first, noting("out of scope"));
    rt.cancel_all(first);
    rt.destroy(first);
    run(2s);
    rt.destroy(level);
    run(2s);
    EXPECT_THAT(log, ElementsAre("key 1@0", "loot@1000", "key 2@2000"));
    EXPECT_EQ(rt.status(rt.on_destroy(first, drop_loot)), Status::cancelled);
    EXPECT_FALSE(rt.on_destroy({}, drop_loot));
    EXPECT_THAT(take_errors(), ElementsAre(ErrorCode::needs_entity));
}

TEST_F(Entities, ARestoreCallsNoOnDestroy) {
    tc::Snapshot before;
    ASSERT_TRUE(rt.snapshot(before));
    rt.on_destroy(rt.create(), [this, text = std::string("gone")] { note(text); });
    ASSERT_TRUE(rt.restore(before));
    EXPECT_THAT(log, IsEmpty());
}

struct NamedMachines : Test {
    NamedMachines() {
        const tc::Chart legs = rt.chart("legs");
        legs.state("stand").on<Press>().run(noting("legs")).to("run");
        legs.state("run");
        walker = rt.define(legs);
        const tc::Chart weapon = rt.chart<things::Purse>("sword");
        weapon.state("idle").on<Press>().run(noting("weapon")).to("swing");
        weapon.state("swing").watch([](tc::Context& ctx) { return ctx.is_in("stand"); }).to("idle");
        sword = rt.define(weapon);
    }

    tc::Machine walker;
    tc::Machine sword;
};

TEST_F(NamedMachines, EachHearsAndIsFoundByItsStatesAndItsData) {
    const tc::Handle weapon = rt.start("weapon", sword, hero, things::Purse{3, {}});
    rt.start("legs", walker, hero);
    rt.send(hero, Press{});
    run(0s);
    EXPECT_THAT(log, ElementsAre("weapon@0", "legs@0"));
    EXPECT_TRUE(rt.is_in(hero, "run") && rt.is_in(hero, "swing"));
    EXPECT_EQ(rt.data<things::Purse>(hero)->gold, 3);
    EXPECT_EQ(rt.machine_named(hero, "weapon"), weapon);
    EXPECT_EQ(tc::MachineView(rt, weapon).name(), "weapon");
    EXPECT_FALSE(rt.machine_of(hero) || rt.machine_named(hero, "quest"));

    rt.change_to(hero, "stand");
    run(0s);
    EXPECT_EQ(rt.machine_named(hero, "weapon").state(), "idle");
    EXPECT_FALSE(rt.is_in(hero, "fly"));
    EXPECT_THAT(take_errors(), ElementsAre(ErrorCode::unknown_name));
}

TEST_F(NamedMachines, TwoOfOneChartAreToldApartByName) {
    rt.start("left", walker, hero);
    rt.start("right", walker, hero);
    rt.machine_named(hero, "right").change_to("run");
    run(0s);
    EXPECT_TRUE(rt.machine_named(hero, "left").is_in("stand"));
    EXPECT_TRUE(rt.machine_named(hero, "right").is_in("run"));
}

TEST_F(NamedMachines, ANameIsFreeOnceItsMachineHasEnded) {
    rt.start(walker, hero);
    rt.start("weapon", sword, hero);
    EXPECT_FALSE(rt.start("weapon", walker, hero));
    EXPECT_THAT(take_errors(), ElementsAre(ErrorCode::wrong_state));
    rt.cancel(rt.machine_named(hero, "weapon"));
    EXPECT_TRUE(rt.start("weapon", walker, hero));
    for (int i = 1; i < 1024; ++i) rt.start(std::to_string(i), walker, hero);
    EXPECT_FALSE(rt.start("one more", walker, hero));
    EXPECT_THAT(take_errors(), ElementsAre(ErrorCode::limit_reached));
}

}  // namespace
}  // namespace gameplay
