// Cooldowns, and changing the time that timers, holds and effects have left.

#include "gameplay/fixture.hpp"

#include <tactus/tree.hpp>

namespace gameplay {
namespace {

using Cooldowns = Test;
using TimeLeft = Test;

TEST_F(Cooldowns, CanGoByAnotherClock) {
    const tc::Clock turns = rt.create_clock({.scale = 0});
    EXPECT_TRUE(rt.set_cooldown_clock(hero, "bash", turns));
    rt.play(tc::loop(tc::cooldown("bash", 3s, tc::mark("bash"))), hero);
    run(10s);
    EXPECT_EQ(rt.cooldown_of(hero, "bash").left, 3s);
    rt.advance(turns, 3s);
    run(1s);
    EXPECT_THAT(log, ElementsAre("bash@0", "bash@10000"));

    rt.advance(turns, 1s);
    EXPECT_TRUE(rt.set_cooldown_clock(hero, "bash", {}));
    run(2s);
    EXPECT_EQ(log.back(), "bash@13000");

    rt.set_cooldown_clock(hero, "bash", turns);
    rt.destroy(turns);
    run(3s);
    EXPECT_EQ(log.back(), "bash@16000");
    EXPECT_FALSE(rt.set_cooldown_clock(hero, "bash", turns));
}

TEST_F(Cooldowns, AndEffectsAndValuesOfAContextsOwnEntityNeedNoEntity) {
    logged("rage");
    rt.after(
        0s,
        [&](tc::Context& ctx) {
            EXPECT_TRUE(ctx.set(x, 2) && ctx.use_cooldown("dash", 1s) &&
                        ctx.apply_effect("rage", {.strength = 3}));
            EXPECT_EQ(ctx.effect_of(hero, "rage").strength, 3);
            EXPECT_TRUE(ctx.remove_effect("rage"));
        },
        hero);
    run(0s);
    EXPECT_EQ(rt.value(hero, x), 2);
    EXPECT_FALSE(rt.ready(hero, "dash"));
    EXPECT_THAT(log, ElementsAre("rage enter@0", "rage exit@0"));
}

TEST_F(Cooldowns, ChargesComeBackOneAfterAnother) {
    rt.set_charges(hero, "dash", 2);
    EXPECT_TRUE(rt.use_cooldown(hero, "dash", 2s));
    run(1s);
    EXPECT_TRUE(rt.use_cooldown(hero, "dash", 2s));
    EXPECT_FALSE(rt.use_cooldown(hero, "dash", 2s));
    EXPECT_EQ(rt.cooldown_of(hero, "dash").left, 1s);
    run(1s);
    const tc::CooldownInfo dash = rt.cooldown_of(hero, "dash");
    EXPECT_EQ(std::tuple(dash.charges, dash.max_charges, dash.left, dash.time), std::tuple(1, 2, 2s, 2s));
    run(2s);
    EXPECT_EQ(rt.cooldown_of(hero, "dash").charges, 2);
    EXPECT_TRUE(rt.ready(wolf, "dash"));
}

TEST_F(Cooldowns, OneForEverLastsUntilItIsReset) {
    rt.use_cooldown(hero, "wish", tc::forever);
    run(1s);
    EXPECT_EQ(rt.cooldown_of(hero, "wish").left, tc::forever);
    rt.reset_cooldown(hero, "wish");
    EXPECT_TRUE(rt.ready(hero, "wish"));
}

TEST_F(Cooldowns, AChargeIsBackAtExactlyItsTime) {
    int used = 0;
    rt.set_charges(hero, "shot", 2);
    // The timer's entry is older than the cooldown's.
    rt.after(1s,
             [&] { used = int{rt.use_cooldown(hero, "shot", 1s)} + int{rt.use_cooldown(hero, "shot", 1s)}; });
    for (int i = 0; i < 2; ++i) rt.use_cooldown(hero, "shot", 1s);
    run(1s);
    EXPECT_EQ(used, 1);
    EXPECT_EQ(rt.cooldown_of(hero, "shot").left, 1s);
}

TEST_F(Cooldowns, ShorteningCarriesOverToLaterCharges) {
    rt.set_charges(hero, "dash", 3);
    for (int i = 0; i < 3; ++i) rt.use_cooldown(hero, "dash", 2s);
    EXPECT_TRUE(rt.shorten_cooldown(hero, "dash", 4500ms));
    EXPECT_EQ(rt.cooldown_of(hero, "dash").charges, 2);
    EXPECT_EQ(rt.cooldown_of(hero, "dash").left, 1500ms);
    EXPECT_TRUE(rt.reset_cooldown(hero, "dash"));
    EXPECT_EQ(rt.cooldown_of(hero, "dash").charges, 3);
    EXPECT_FALSE(rt.reset_cooldown(hero, "dash"));
}

TEST_F(Cooldowns, AreThoseOfTheStep) {
    rt.set_charges(hero, "bite", 2);
    rt.play(tc::loop(tc::cooldown("bite", 5s, tc::sequence(tc::mark("bite"), tc::wait(1s)))), hero);
    run(3s);
    EXPECT_FALSE(rt.use_cooldown(hero, "bite", 5s));
    rt.shorten_cooldown(hero, "bite", 1s);
    run(2s);
    EXPECT_THAT(log, ElementsAre("bite@0", "bite@1000", "bite@4000"));
}

TEST_F(Cooldowns, BadArgumentsAreRefusedWithACode) {
    EXPECT_FALSE(rt.use_cooldown(hero, "", 1s));
    EXPECT_FALSE(rt.use_cooldown(hero, "dash", -1s));
    EXPECT_FALSE(rt.set_charges(hero, "dash", 0));
    EXPECT_FALSE(rt.shorten_cooldown(hero, "dash", -1s));
    EXPECT_THAT(take_errors(), ElementsAre(ErrorCode::bad_value, ErrorCode::bad_time, ErrorCode::bad_value,
                                           ErrorCode::bad_time));
    rt.destroy(hero);
    EXPECT_FALSE(rt.use_cooldown(hero, "dash", 1s) || rt.reset_cooldown(hero, "dash") ||
                 rt.ready(hero, "dash"));
}

TEST_F(TimeLeft, OfATimer) {
    const tc::Handle fuse = rt.after(2s, noting("bang"));
    run(1500ms);
    EXPECT_EQ(rt.time_left(fuse), 500ms);
    rt.restart(fuse);
    rt.extend(fuse, 1s);
    rt.pause(fuse);
    run(1s);
    rt.extend(fuse, 1s);
    EXPECT_EQ(rt.time_left(fuse), 4s);
    rt.resume(fuse);
    run(9s);
    EXPECT_THAT(log, ElementsAre("bang@6500"));
    EXPECT_EQ(rt.time_left(fuse), std::nullopt);
    EXPECT_FALSE(rt.restart(fuse));
}

TEST_F(TimeLeft, ATimerRestartsItselfInItsCallback) {
    rt.after(1s, [this](tc::Context& ctx) {
        note("spawn");
        if (log.size() < 3) ctx.restart(ctx.handle(), log.size() * 2s);
    });
    run(20s);
    EXPECT_THAT(log, ElementsAre("spawn@1000", "spawn@3000", "spawn@7000"));
}

TEST_F(TimeLeft, ARepeatingTimerGoesOnFromItsNewTime) {
    const tc::Handle beat = rt.every(tc::Interval(1s).times(3), noting("beat"));
    run(1500ms);
    rt.restart(beat, 2s);
    run(9s);
    EXPECT_THAT(log, ElementsAre("beat@1000", "beat@3500", "beat@5500"));
}

TEST_F(TimeLeft, OfAHoldWhetherOrNotItHasBegun) {
    const tc::Handle stop = rt.hold(rt.clock_of(hero), 0, 1s);
    rt.extend(stop, 2s);
    EXPECT_EQ(rt.time_left(stop), 3s);
    run(2500ms);
    rt.restart(stop);
    run(2s);
    EXPECT_EQ(rt.now(rt.clock_of(hero)), 1s);

    const tc::Handle endless = rt.hold(rt.clock_of(hero), 0);
    run(1s);
    rt.extend(endless, 1s);
    EXPECT_EQ(rt.time_left(endless), tc::forever);
    rt.restart(endless, 1s);
    run(1s);
    EXPECT_EQ(rt.status(endless), Status::succeeded);
}

TEST_F(TimeLeft, OfAnEffect) {
    logged("shield", {.time = 9s});
    const tc::Handle shield = rt.apply_effect(hero, "shield", {.time = 2s});
    run(1s);
    rt.restart(shield);
    rt.extend(shield, 1s);
    EXPECT_EQ(tc::inspect(rt, shield).value_or(tc::Item()).left, 3s);
    run(9s);
    EXPECT_THAT(log, ElementsAre("shield enter@0", "shield exit@4000"));
}

TEST_F(TimeLeft, BadArgumentsAreRefusedWithACode) {
    const tc::Started play = rt.play(tc::wait(1s));
    const tc::Handle beat = rt.every(1s, [] {});
    const tc::Handle later = play.then([] {});
    EXPECT_EQ(rt.time_left(play), std::nullopt);
    EXPECT_FALSE(rt.restart(play) || rt.extend(later, 1s) || rt.extend(beat, -1s) || rt.restart(beat, 0s));
    EXPECT_THAT(take_errors(), ElementsAre(ErrorCode::wrong_kind, ErrorCode::wrong_state, ErrorCode::bad_time,
                                           ErrorCode::bad_time));
    EXPECT_EQ(rt.time_left(beat), 1s);
}

}  // namespace
}  // namespace gameplay
