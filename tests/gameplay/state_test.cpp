// Deferrals that are buffers, and bodies that begin again.

#include "gameplay/fixture.hpp"

namespace gameplay {
namespace {

struct Buffers : Test {
    // A press begins a swing of one second.
    void start(const tc::DeferOptions& options) {
        const tc::Chart chart = rt.chart("sword");
        chart.root()
            .on<Press>()
            .only_if([](tc::Context& ctx) { return ctx.is_in("idle"); })
            .run(swing())
            .to("swing");
        chart.state("idle");
        chart.state("swing").defer<Press>(options).after(1s).to("idle");
        rt.start(rt.define(chart), hero);
    }
    std::function<void(const Press&)> swing() {
        return [this](const Press& press) { note("swing " + std::to_string(press.number)); };
    }
    // One every 100 ms.
    void press(int count) {
        for (int i = 0; i < count; ++i) rt.send(hero, Press{i}, {.after = i * 100ms});
    }
};

TEST_F(Buffers, SixPressesInOneSwingGiveOneMore) {
    start({.newest = 1});
    press(7);
    run(9s);
    EXPECT_THAT(log, ElementsAre("swing 0@0", "swing 6@1000"));
}

TEST_F(Buffers, APressThatCameTooEarlyIsForgotten) {
    start({.time = 650ms});
    press(6);
    run(9s);
    EXPECT_THAT(log, ElementsAre("swing 0@0", "swing 4@1000"));
}

TEST_F(Buffers, ItsTimeStandsStillWhileItsMachineIsPaused) {
    start({.time = 950ms});
    press(2);
    run(500ms);
    rt.pause(hero);
    run(5s);
    tc::for_each_deferred(rt, rt.machine_of(hero), [](const tc::Pending& kept) {
        EXPECT_EQ(kept.left, 550ms);
        EXPECT_EQ(kept.as<Press>()->number, 1);
    });
    rt.resume(hero);
    run(1s);
    EXPECT_THAT(log, ElementsAre("swing 0@0", "swing 1@6000"));
}

TEST_F(Buffers, CancelPendingReachesThemOnlyWhenAsked) {
    start({});
    press(8);
    run(450ms);
    EXPECT_EQ(rt.cancel_pending<Press>(hero), 3U);
    EXPECT_EQ(rt.cancel_pending(hero, rt.signal("other"), {.deferred = true}), 0U);
    EXPECT_EQ(rt.cancel_pending<Press>(hero, {.deferred = true}), 4U);
    run(9s);
    EXPECT_THAT(log, ElementsAre("swing 0@0"));
}

TEST_F(Buffers, AMessageThatIsOfferedAgainCanCancelTheRest) {
    const tc::Chart chart = rt.chart("sword");
    chart.state("busy").defer_all().after(1s).to("free");
    chart.state("free").on([this](tc::Context& ctx, const Press& /*press*/) {
        note(std::to_string(ctx.cancel_pending(hero, {.deferred = true})));
    });
    rt.start(rt.define(chart), hero);
    press(4);
    run(2s);
    EXPECT_THAT(log, ElementsAre("3@1000"));
}

TEST_F(Buffers, TheLimitsOfTheNextKeeperApplyAndAllTypesCountTogether) {
    const tc::Signal dash = rt.signal("dash");
    const tc::Chart chart = rt.chart("sword");
    chart.state("raise").defer_all().after(1s).to("strike");
    chart.state("strike").defer_all({.newest = 2}).after(1s).to("idle");
    chart.state("idle").on(swing()).on(dash, noting("dash"));
    rt.start(rt.define(chart), hero);
    press(4);
    rt.send(hero, dash, {.after = 500ms});
    run(3s);
    EXPECT_THAT(log, ElementsAre("swing 3@2000", "dash@2000"));
}

TEST_F(Buffers, BadLimitsAreRefusedWithACode) {
    const tc::Chart chart = rt.chart("sword");
    chart.state("a").defer<Press>({.newest = -1}).defer_all({.time = -1s});
    chart.state("b").restart_if_interrupted();
    struct Idle {
        int updates = 0;
        void on_update(tc::Context& /*ctx*/, tc::Duration /*dt*/) { ++updates; }
    };
    chart.state("c").attach(Idle{}).restart_if_interrupted();
    EXPECT_FALSE(rt.define(chart));
    EXPECT_THAT(take_errors(), ElementsAre(ErrorCode::bad_value, ErrorCode::bad_time,
                                           ErrorCode::bad_definition, ErrorCode::bad_definition));
}

struct Patrol : Test {
    Patrol() {
        const tc::Chart chart = rt.chart("guard");
        chart.state("patrol")
            .play(tc::sequence(tc::mark("off"), tc::to(x, 10).at_speed(1)))
            .restart_if_interrupted()
            .on_end()
            .to("there");
        chart.state("there").enter(noting("there"));
        rt.start(rt.define(chart), wolf);
        run(2s);
    }
    tc::Handle knock_back() { return rt.play(tc::by(x, -1).over(1s), wolf); }
};

TEST_F(Patrol, BeginsAgainAfterTheLastOfSeveralKnockBacks) {
    knock_back();
    run(500ms);
    const tc::Handle second = knock_back();
    run(0s);
    EXPECT_EQ(tc::inspect(rt, tc::first_owned(rt, rt.machine_of(wolf))).value_or(tc::Item()).interrupter,
              second);
    run(20s);
    EXPECT_THAT(log, ElementsAre("off@0", "off@3500", "there@13000"));
}

TEST_F(Patrol, BeginsAgainAtOnceAfterASet) {
    rt.set(wolf, x, 9);
    run(20s);
    EXPECT_THAT(log, ElementsAre("off@0", "off@2000", "there@3000"));
}

TEST_F(Patrol, DoesNotBeginAgainOnceItsStateIsLeft) {
    knock_back();
    run(500ms);
    rt.change_to(wolf, "there");
    run(20s);
    EXPECT_THAT(log, ElementsAre("off@0", "there@2500"));
}

TEST_F(Patrol, StillHearsOfOtherEnds) {
    rt.cancel_all(wolf);
    run(0s);
    EXPECT_THAT(log, ElementsAre("off@0", "there@2000"));
}

}  // namespace
}  // namespace gameplay
