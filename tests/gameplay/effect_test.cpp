#include "gameplay/fixture.hpp"

#include <tactus/tree.hpp>

namespace gameplay {
namespace {

using Effects = Test;

TEST_F(Effects, TheLastTickComesBeforeTheEnd) {
    logged("poison", {.time = 3s, .period = 1s});
    const tc::Handle poison = rt.apply_effect(hero, "poison");
    EXPECT_THAT(log, ElementsAre("poison enter@0"));
    run(10s);
    EXPECT_THAT(log, ElementsAre("poison enter@0", "poison tick@1000", "poison tick@2000", "poison tick@3000",
                                 "poison exit@3000"));
    EXPECT_EQ(rt.status(poison), Status::succeeded);
    EXPECT_FALSE(rt.effect_of(hero, "poison"));
}

TEST_F(Effects, AnotherApplicationChangesTheTimeByItsRule) {
    const std::pair<tc::Reapply, tc::Duration> rules[] = {{tc::Reapply::refresh, 4s},
                                                          {tc::Reapply::extend, 7s},
                                                          {tc::Reapply::keep, 3s},
                                                          {tc::Reapply::separate, 4s}};
    for (const auto& [again, left] : rules) {
        rt.effect("burn", {.time = 4s, .stacks = 2, .again = again});
        const tc::Handle first = rt.apply_effect(hero, "burn");
        run(1s);
        EXPECT_EQ(rt.apply_effect(hero, "burn"), first);
        EXPECT_EQ(rt.time_left(first), left);
        run(3s);
        EXPECT_EQ(rt.stacks(hero, "burn"), again == tc::Reapply::keep       ? 0
                                           : again == tc::Reapply::separate ? 1
                                                                            : 2);
        rt.remove_effect(hero, "burn");
    }
}

TEST_F(Effects, TheOldestSeparateStackGivesWay) {
    logged("bleed", {.time = 3s, .stacks = 2, .again = tc::Reapply::separate});
    for (int i = 0; i < 3; ++i, run(1s)) rt.apply_effect(hero, "bleed");
    EXPECT_EQ(rt.stacks(hero, "bleed"), 2);
    run(1s);
    EXPECT_EQ(rt.stacks(hero, "bleed"), 1);
    run(1s);
    EXPECT_THAT(log, ElementsAre("bleed enter@0", "bleed exit@5000"));
}

TEST_F(Effects, AShortApplicationDoesNotCutALongOneShort) {
    rt.effect("stun", {.time = 1s});
    const tc::Handle stun = rt.apply_effect(hero, "stun", {.time = 5s});
    rt.apply_effect(hero, "stun");
    EXPECT_EQ(rt.time_left(stun), 5s);
}

TEST_F(Effects, TheLastTickCanRenewIt) {
    int ticks = 0;
    rt.effect("plague", {.time = 2s, .period = 1s}).tick([&](tc::Context& ctx) {
        if (++ticks == 2) ctx.apply_effect(ctx.entity(), "plague");
    });
    rt.apply_effect(hero, "plague");
    run(9s);
    EXPECT_EQ(ticks, 4);
}

TEST_F(Effects, HooksSeeStacksStrengthAndWhoAppliedIt) {
    const auto tell = [this](tc::Context& ctx, const tc::EffectInfo& effect) {
        note(std::to_string(effect.stacks) + " " + std::to_string(static_cast<int>(effect.strength)) + " " +
             std::string(ctx.name(effect.from)));
    };
    rt.effect("curse", {.time = 2s, .period = 2s, .stacks = 5}).enter(tell).again(tell).tick(tell).exit(tell);
    rt.apply_effect(hero, "curse", {.strength = 3, .from = hero});
    rt.after(0s, [this](tc::Context& ctx) { ctx.apply_effect(hero, "curse", {.strength = 9}); }, wolf);
    run(3s);
    EXPECT_THAT(log, ElementsAre("1 3 hero@0", "2 9 wolf@0", "2 9 wolf@2000", "0 9 wolf@2000"));
}

TEST_F(Effects, AStepTakesATimeAndAStrengthWhichMayBeParameters) {
    rt.effect("curse", {.time = 2s});
    const auto applied = [this] {
        run(0s);
        const tc::EffectInfo curse = rt.effect_of(hero, "curse");
        rt.remove_effect(hero, "curse");
        return std::pair(curse.time, curse.strength);
    };
    const tc::Duration odd = tc::Duration::from_flicks(123'456'789'012'347);
    rt.play(tc::apply_effect("curse", {.time = odd, .strength = 0.1}), hero);
    EXPECT_THAT(applied(), testing::Pair(odd, 0.1));
    rt.play(tc::apply_effect("curse", {.time = tc::forever}), hero);
    EXPECT_THAT(applied(), testing::Pair(tc::forever, 1));

    constexpr tc::Param<tc::Duration> length{"length"};
    constexpr tc::Param<float> power{"power"};
    rt.play(tc::apply_effect("curse", {.strength = power}).with(power, 3), hero);
    EXPECT_THAT(applied(), testing::Pair(2s, 3));
    const tc::Action hex = rt.define("hex", tc::apply_effect("curse", {.time = length, .strength = power}));
    rt.play(hex.with(length, 700ms).with(power, 4), hero);
    EXPECT_THAT(applied(), testing::Pair(700ms, 4));

    rt.play(tc::apply_effect("curse", {.time = -1s}), hero);
    EXPECT_THAT(applied(), testing::Pair(0s, 0));
    EXPECT_THAT(take_errors(), ElementsAre(ErrorCode::bad_time));
}

TEST_F(Effects, OutlivesWhoeverAppliedItAndWhatItsEntityIsDoing) {
    logged("haste", {.time = 2s}).hold(2);
    rt.play(tc::apply_effect("haste").on(hero), wolf);
    run(0s);
    EXPECT_EQ(rt.effect_of(hero, "haste").from, wolf);
    rt.destroy(wolf);
    EXPECT_EQ(rt.cancel_all(hero), 0U);
    run(3s);
    EXPECT_THAT(log, ElementsAre("haste enter@0", "haste exit@2000"));
    EXPECT_EQ(rt.now(rt.clock_of(hero)), 5s);
}

TEST_F(Effects, AStunStopsItsEntityAndNotItself) {
    rt.effect("stun", {.time = 1s}).hold(0);
    rt.after(500ms, noting("strike"), hero);
    for (int hit = 0; hit < 300; ++hit) rt.apply_effect(hero, "stun");
    run(2s);
    EXPECT_THAT(log, ElementsAre("strike@1500"));
}

TEST_F(Effects, AHoldFollowsTheLatestStrength) {
    rt.effect("slow", {.time = 2s}).hold_by_strength();
    rt.apply_effect(hero, "slow", {.strength = 0.5});
    run(1s);
    rt.apply_effect(hero, "slow", {.strength = 0.25});
    run(3s);
    EXPECT_EQ(rt.now(rt.clock_of(hero)), 2s);
    EXPECT_FALSE(rt.apply_effect(hero, "slow", {.strength = -1}));
    EXPECT_THAT(take_errors(), ElementsAre(ErrorCode::bad_speed));
}

TEST_F(Effects, GoesByTheClockThatItNames) {
    const tc::Clock turns = rt.create_clock({.name = "turns", .scale = 0});
    logged("shield", {.time = 2s, .clock = "turns"});
    rt.apply_effect(hero, "shield");
    run(9s);
    rt.advance(turns, 2s);
    run(0s);
    EXPECT_THAT(log, ElementsAre("shield enter@0", "shield exit@9000"));
}

TEST_F(Effects, AClockThatIsNamedIsNoEntitysOwnAndElseTheOldest) {
    const tc::Clock first = rt.create_clock({.name = "hero", .scale = 2});
    rt.create_clock({.name = "hero", .scale = 4});
    logged("stun", {.time = 4s, .clock = "hero"}).hold(0);
    rt.apply_effect(hero, "stun");
    run(3s);
    tc::Snapshot before;
    ASSERT_TRUE(rt.snapshot(before));
    rt.destroy(first);
    rt.apply_effect(hero, "stun");
    run(3s);
    rt.restore(before);
    rt.apply_effect(hero, "stun");
    run(3s);
    EXPECT_THAT(log, ElementsAre("stun enter@0", "stun exit@2000", "stun enter@3000", "stun exit@4000",
                                 "stun enter@3000", "stun exit@5000"));
}

TEST_F(Effects, AStunReachesWorkOnItsEntityThatAnotherOwns) {
    rt.effect("stun", {.time = 2s}).hold(0);
    tc::Scope scope(rt);
    scope.after(1s, noting("scope"), hero);
    rt.after(1s, noting("wolf"), hero, {.owner = wolf});
    rt.after(1s, noting("root clock"), hero, {.owner = wolf, .clock = rt.clock_of(wolf)});
    rt.apply_effect(hero, "stun");
    run(5s);
    EXPECT_THAT(log, ElementsAre("root clock@1000", "scope@3000", "wolf@3000"));
}

TEST_F(Effects, NoHookFollowsTheExit) {
    rt.effect("dud")
        .enter([](tc::Context& ctx) { ctx.remove_effect(ctx.entity(), "dud"); })
        .enter(noting("second"))
        .exit(noting("exit"));
    rt.apply_effect(hero, "dud");
    EXPECT_THAT(log, ElementsAre("exit@0"));
}

TEST_F(Effects, APauseDoesNotWaitForTheStunThatItFroze) {
    logged("stun", {.time = 1s}).hold(0);
    logged("ice", {.time = 3s}).pause();
    rt.apply_effect(hero, "stun");
    run(100ms);
    rt.apply_effect(hero, "ice");
    run(10s);
    EXPECT_THAT(log, ElementsAre("stun enter@0", "ice enter@100", "ice exit@3100", "stun exit@4000"));
}

TEST_F(Effects, ASelectionReachesTheWorkOfAnEntityThatAnEffectMade) {
    tc::Handle own;
    tc::Handle pets;
    rt.effect("summon").enter([&](tc::Context& ctx) {
        own = ctx.after(1s, [] {});
        pets = rt.after(1s, [] {}, ctx.create());
    });
    rt.apply_effect(hero, "summon");
    EXPECT_EQ(rt.cancel_all(tc::Select()), 1U);
    EXPECT_TRUE(rt.alive(own));
    EXPECT_FALSE(rt.alive(pets));
}

TEST_F(Effects, TheLastHooksOfAnEntityCanReadItsVariables) {
    std::vector<float> seen;
    const auto look = [&](tc::Context& ctx) { seen.push_back(ctx.value(x)); };
    rt.effect("poison").exit(look);
    rt.apply_effect(wolf, "poison");
    rt.on_destroy(wolf, look);
    rt.set(wolf, x, 5.0F);
    rt.destroy(wolf);
    EXPECT_THAT(seen, ElementsAre(5, 5));
    EXPECT_EQ(rt.value(wolf, x), 0);
}

TEST_F(Effects, OneThatPausesFreezesAllButItsLike) {
    logged("ice", {.time = 2s}).pause();
    rt.effect("stone", {.time = 3s}).pause();
    logged("poison", {.time = 1s, .period = 1s});
    rt.on(wolf, [this](const Press&) { note("strike"); });
    for (const char* name : {"poison", "ice", "stone"}) rt.apply_effect(wolf, name);
    rt.send(wolf, Press{});
    EXPECT_TRUE(rt.paused(wolf));
    EXPECT_FALSE(rt.resume(wolf));
    run(1s);
    rt.pause(wolf);
    run(10s);
    rt.resume(wolf);
    run(10s);
    EXPECT_THAT(log, ElementsAre("poison enter@0", "ice enter@0", "ice exit@12000", "strike@13000",
                                 "poison tick@14000", "poison exit@14000"));
    EXPECT_FALSE(rt.paused(wolf));
}

TEST_F(Effects, ItsPlayEndsWithItAndDoesNotEndIt) {
    logged("glow", {.time = 3s}).play(tc::sequence(tc::mark("lit"), tc::wait(1s)));
    logged("drift", {.time = 1s}).play(tc::to(x, 10).over(10s));
    rt.apply_effect(hero, "glow");
    rt.apply_effect(hero, "drift");
    run(5s);
    EXPECT_THAT(log,
                ElementsAre("glow enter@0", "drift enter@0", "lit@0", "drift exit@1000", "glow exit@3000"));
    EXPECT_FLOAT_EQ(rt.value(hero, x), 1);
}

TEST_F(Effects, AreRemovedByTag) {
    logged("poison").tag("harmful");
    logged("haste").tag("magic");
    logged("curse").tag("magic").tag("harmful");
    for (const char* name : {"poison", "haste", "curse"}) rt.apply_effect(hero, name);
    log.clear();
    EXPECT_EQ(rt.remove_effects(hero, "harmful"), 2U);
    EXPECT_EQ(rt.remove_effects(hero, "unheard of"), 0U);
    EXPECT_THAT(take_errors(), ElementsAre(ErrorCode::unknown_name));
    rt.for_each_effect(hero, [&](const tc::EffectInfo& effect) { note(std::string(effect.name)); });
    EXPECT_THAT(log, ElementsAre("poison exit@0", "curse exit@0", "haste@0"));
    rt.destroy(hero);
}

TEST_F(Effects, ExitsBeforeItEntersAgainEvenFromItsOwnTick) {
    bool by_handle = false;
    logged("flicker", {.period = 1s}).tick([&](tc::Context& ctx, const tc::EffectInfo& effect) {
        std::exchange(by_handle, true) ? ctx.cancel(effect.work) : ctx.remove_effect(hero, "flicker");
        ctx.apply_effect(hero, "flicker");
    });
    rt.apply_effect(hero, "flicker");
    run(2s);
    EXPECT_THAT(log,
                ElementsAre("flicker enter@0", "flicker tick@1000", "flicker exit@1000", "flicker enter@1000",
                            "flicker tick@2000", "flicker exit@2000", "flicker enter@2000"));
}

TEST_F(Effects, EndAfterTheEntityHasLeftItsStatesEvenIfThoseDestroyIt) {
    logged("poison");
    rt.on_destroy(hero, [this](tc::Context& ctx) { note("gone " + std::to_string(ctx.key())); });
    const tc::Chart chart = rt.chart("life");
    chart.state("alive").exit(noting("left")).after(1s).run([](tc::Context& ctx) {
        ctx.destroy(ctx.entity());
    });
    rt.start(rt.define(chart), hero);
    rt.apply_effect(hero, "poison");
    run(2s);
    EXPECT_THAT(log, ElementsAre("poison enter@0", "left@1000", "poison exit@1000", "gone 7@1000"));
}

TEST_F(Effects, NestingStopsAt64HoweverItBranches) {
    int depth = 0;
    const auto twice = [&](tc::Context& ctx) {
        ++depth;
        for (int i = 0; i < 2; ++i) ctx.apply_effect(ctx.entity(), "echo");
    };
    rt.effect("echo").enter(twice).again(twice);
    rt.apply_effect(hero, "echo");
    EXPECT_EQ(depth, 64);
    EXPECT_THAT(take_errors(), testing::AllOf(testing::SizeIs(65), testing::Each(ErrorCode::runaway)));
}

TEST_F(Effects, ConditionsWatchStacks) {
    rt.effect("rage", {.time = 2s, .stacks = 3});
    const auto is_furious = [](tc::Context& ctx) { return ctx.stacks("rage") >= 2; };
    rt.play(tc::sequence(tc::watch_until(is_furious), tc::mark("roar"),
                         tc::try_to(tc::while_true(is_furious, tc::wait(9s))), tc::mark("calm")),
            wolf);
    rt.play(tc::repeat(tc::sequence(tc::wait(1s), tc::apply_effect("rage")), 2), wolf);
    run(9s);
    EXPECT_THAT(log, ElementsAre("roar@2000", "calm@4000"));
}

TEST_F(Effects, ThoseThatRunFollowANewDefinition) {
    rt.effect("regrowth", {.time = 3s});
    rt.apply_effect(hero, "regrowth");
    run(1s);
    logged("regrowth", {.time = 60s, .period = 1s});
    run(9s);
    EXPECT_THAT(log, ElementsAre("regrowth tick@2000", "regrowth tick@3000", "regrowth exit@3000"));
}

TEST_F(Effects, AHookCanDefineItsOwnEffectAgain) {
    rt.effect("shift", {.period = 1s}).tick([this, text = std::string(99, 'a')] {
        rt.effect("shift");
        note(text.substr(97));
    });
    rt.apply_effect(hero, "shift");
    run(3s);
    EXPECT_THAT(log, ElementsAre("aa@1000"));
}

TEST_F(Effects, ALoadThatDropsAPausingOneThawsItsEntity) {
    rt.effect("ice").pause();
    rt.play(tc::to(x, 1).over(1s), wolf);
    rt.apply_effect(wolf, "ice");
    const auto bytes = things::saved(rt);

    support::Harness patched;
    const auto same_x = patched.rt.variable<float>("x");
    things::expect_refused(patched, patched.rt.load(bytes), ErrorCode::save_mismatch, "ice");
    ASSERT_TRUE(patched.rt.load(bytes, {}, tc::OnMismatch::drop));
    EXPECT_FALSE(patched.rt.paused(wolf));
    patched.run(1s);
    EXPECT_EQ(patched.rt.value(wolf, same_x), 1);
}

TEST_F(Effects, BadArgumentsAreRefusedWithACode) {
    EXPECT_FALSE(rt.effect("").hold(2));
    EXPECT_FALSE(rt.effect("a", {.time = -1s}));
    EXPECT_FALSE(rt.effect("a", {.stacks = 0}));
    rt.effect("a").tick([] {}).hold(-1);
    EXPECT_THAT(take_errors(), ElementsAre(ErrorCode::bad_value, ErrorCode::bad_time, ErrorCode::bad_value,
                                           ErrorCode::bad_definition, ErrorCode::bad_speed));
    rt.effect("stun").hold(0);
    rt.effect("late", {.clock = "nowhere"});
    EXPECT_FALSE(rt.apply_effect(hero, "b"));
    EXPECT_EQ(rt.stacks(hero, "b"), 0);
    EXPECT_FALSE(rt.apply_effect(hero, "late"));
    EXPECT_FALSE(rt.apply_effect({}, "a"));
    EXPECT_FALSE(rt.apply_effect(hero, "a", {.time = -1s}));
    EXPECT_FALSE(rt.apply_effect(hero, "a", {.strength = std::numeric_limits<double>::infinity()}));
    EXPECT_FALSE(rt.apply_effect(wolf, "stun"));
    EXPECT_THAT(last_message, testing::HasSubstr("own_clock"));
    EXPECT_THAT(take_errors(), ElementsAre(ErrorCode::unknown_name, ErrorCode::unknown_name,
                                           ErrorCode::unknown_name, ErrorCode::needs_entity,
                                           ErrorCode::bad_time, ErrorCode::bad_value, ErrorCode::wrong_kind));
    EXPECT_EQ(rt.count(tc::Select().of(tc::WorkKind::any)), 0U);
    rt.destroy(wolf);
    EXPECT_EQ(rt.status(rt.apply_effect(wolf, "a")), Status::cancelled);
}

}  // namespace
}  // namespace gameplay
