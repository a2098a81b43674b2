#include "support/probes.hpp"

#include <cmath>

namespace support {
namespace {

using tc::Context;
using tc::Duration;
using tc::ErrorCode;
using tc::Handle;
using tc::Interval;
using tc::Reason;
using tc::Status;
using testing::ElementsAre;
using testing::IsEmpty;

using Timer = RuntimeTest;

TEST_F(Timer, FiresOnceAtItsExactTime) {
    const Handle timer = rt.after(250ms, noting("t"));
    EXPECT_EQ(rt.status(timer), Status::running);
    rt.update(Duration(250ms) - Duration::from_flicks(1));
    EXPECT_THAT(log, IsEmpty());
    EXPECT_EQ(rt.update(Duration::from_flicks(1)).succeeded, 1U);
    rt.update(1s);
    EXPECT_THAT(log, ElementsAre("t@250"));
}

TEST_F(Timer, FiresByDueTimeAndThenInTheOrderOfScheduling) {
    rt.after(2s, noting("b"));
    rt.after(1s, [this](Context& ctx) { ctx.after(1s, noting("d")); });
    rt.after(2s, noting("c"));
    rt.after(1500ms, noting("a"));
    rt.update(3s);
    EXPECT_THAT(log, ElementsAre("a@1500", "b@2000", "c@2000", "d@2000"));
}

TEST_F(Timer, OfTenThatEachCancelAllTenOnlyTheFirstFires) {
    std::vector<Handle> timers;
    for (int i = 0; i < 10; ++i) {
        timers.push_back(rt.after(1s, [&, i](Context& ctx) {
            note(std::to_string(i));
            for (const Handle timer : timers) ctx.cancel(timer);
        }));
    }
    EXPECT_EQ(rt.update(1s).cancelled, 10U);
    EXPECT_THAT(log, ElementsAre("0@1000"));
}

TEST_F(Timer, CatchesUpUnlessAskedNotTo) {
    rt.every(10ms, noting("all"));
    rt.every(Interval(10ms).without_catching_up(), noting("one"));
    rt.update(30ms);
    EXPECT_THAT(log, ElementsAre("all@10", "one@10", "all@20", "all@30"));
    log.clear();
    rt.update(15ms);
    EXPECT_THAT(log, ElementsAre("one@40", "all@40"));
}

TEST_F(Timer, SkipsPeriodsOfItsOwnClock) {
    const tc::Clock fast = rt.create_clock({.scale = 10});
    rt.every(Interval(100ms).without_catching_up(), noting("t"), {.clock = fast});
    run(110ms, 55ms);
    EXPECT_THAT(log, ElementsAre("t@10", "t@60"));
}

TEST_F(Timer, DoesNotDrift) {
    std::int64_t calls = 0;
    rt.every(Duration::frame(144),
             [&](Context& ctx) { ASSERT_EQ(ctx.now(), Duration::frame(144) * ++calls); });
    run(60s, Duration::frame(7));
    EXPECT_EQ(calls, 60 * 144);
}

TEST_F(Timer, SucceedsAfterItsCount) {
    rt.every(Interval(1s).times(3), noting("t")).then(noting("done"));
    rt.update(10s);
    EXPECT_THAT(log, ElementsAre("t@1000", "t@2000", "t@3000", "done@3000"));
}

TEST_F(Timer, CanEndItselfInAnyWayAndKeepsItsCapturesMeanwhile) {
    const auto ending = [this](const Hook& how) {
        return rt.every(1s, [this, how, text = std::string(40, 'x')](Context& ctx) {
            how(ctx);
            note(text.substr(39));
        });
    };
    const Handle a = ending(succeed);
    const Handle b = ending(fail);
    const Handle c = ending([](Context& ctx) { ctx.cancel(ctx.handle()); });
    rt.update(5s);
    EXPECT_THAT(log, ElementsAre("x@1000", "x@1000", "x@1000"));
    EXPECT_EQ(rt.status(a), Status::succeeded);
    EXPECT_EQ(rt.status(b), Status::failed);
    EXPECT_EQ(rt.status(c), Status::cancelled);
}

TEST_F(Timer, KeepsItsTimeLeftWhilePaused) {
    const Handle timer = rt.every(1s, [this](Context& ctx) {
        note("t");
        ctx.pause();
    });
    rt.update(400ms);
    EXPECT_TRUE(rt.pause(timer));
    EXPECT_FALSE(rt.pause(timer));
    rt.update(5s);
    EXPECT_TRUE(rt.resume(timer));
    EXPECT_FALSE(rt.resume(timer));
    rt.update(2600ms);
    rt.resume(timer);
    rt.update(5s);
    EXPECT_THAT(log, ElementsAre("t@6000", "t@9000"));
}

TEST_F(Timer, LeavesWhatItStartsToItsOwner) {
    const tc::Entity hero = rt.create();
    Handle inner;
    rt.after(1s, [&](Context& ctx) { inner = ctx.after(1s, [] {}); }, hero);
    rt.update(1s);
    EXPECT_TRUE(rt.alive(inner));
    rt.destroy(hero);
    EXPECT_EQ(rt.outcome(inner), cancelled(Reason::owner_ended));
}

TEST_F(Timer, ForeverNeverComes) {
    rt.after(tc::forever, noting("root"));
    rt.every(tc::forever, noting("fast"), {.clock = rt.create_clock({.scale = 1e6})});
    EXPECT_FALSE(rt.next_due());
    rt.update(tc::forever - 1s);
    EXPECT_THAT(log, IsEmpty());
}

TEST_F(Timer, TakesANamedFunction) {
    const Handle timer = rt.after(1s, rt.function("ring", noting("ring")));
    EXPECT_EQ(rt.name(timer), "ring");
    rt.update(1s);
    EXPECT_THAT(log, ElementsAre("ring@1000"));
}

TEST_F(Timer, RefusesBadArguments) {
    EXPECT_FALSE(rt.after(-1ms, [] {}).then([] {}).on_end([] {}));
    EXPECT_FALSE(rt.after(std::nan(""), [] {}));
    EXPECT_FALSE(rt.every(0s, [] {}));
    EXPECT_EQ(take_errors(), std::vector(3, ErrorCode::bad_time));
    EXPECT_FALSE(rt.every(Interval(1s).times(0), [] {}));
    EXPECT_FALSE(rt.after(1s, static_cast<void (*)()>(nullptr)));
    EXPECT_FALSE(rt.after(1s, tc::Function<>()));
    EXPECT_EQ(take_errors(), std::vector(3, ErrorCode::bad_value));
    EXPECT_EQ(rt.count(tc::Select().of(tc::WorkKind::any)), 0U);
}

struct Hold : RuntimeTest {
    tc::Clock game = rt.create_clock();
};

TEST_F(Hold, ScalesAClockForATimeOfItsParent) {
    const Handle hold = rt.hold(game, 0.25, 400ms);
    rt.after(200ms, noting("t"), {.clock = game});
    rt.update(1s);
    EXPECT_THAT(log, ElementsAre("t@500"));
    EXPECT_EQ(rt.now(game), 700ms);
    EXPECT_EQ(rt.status(hold), Status::succeeded);
}

TEST_F(Hold, MultipliesWithOthersAndWithTheScale) {
    rt.set_scale(game, 4);
    rt.hold(game, 0.5, 1s);
    rt.hold(game, 0.25, 2s);
    rt.update(1s);
    EXPECT_EQ(rt.now(game), 500ms);
    EXPECT_EQ(rt.scale(game), 4);
    rt.update(2s);
    EXPECT_EQ(rt.now(game), 5500ms);
}

TEST_F(Hold, AHitStopCannotUndoAPauseMenu) {
    rt.hold(game, 0, 80ms);
    rt.update(40ms);
    const Handle menu = rt.hold(game, 0);
    rt.update(1s);
    EXPECT_EQ(rt.now(game), 0s);
    rt.cancel(menu);
    rt.hold(game, 0, 80ms);
    rt.update(40ms);
    rt.pause(game);
    rt.update(1s);
    EXPECT_EQ(rt.now(game), 0s);
    rt.resume(game);
    rt.update(1s);
    EXPECT_EQ(rt.now(game), 1s);
}

TEST_F(Hold, BeginsAtTheExactInstantOfItsCause) {
    rt.after(30ms, [this](Context& ctx) { ctx.hold(game, 0, 80ms); }, {.clock = game});
    rt.update(1s);
    EXPECT_EQ(rt.now(game), 920ms);
}

TEST_F(Hold, GoesOnHoldingWhileItIsPaused) {
    const Handle hold = rt.hold(game, 0, 1s);
    rt.update(500ms);
    rt.pause(hold);
    rt.update(5s);
    rt.resume(hold);
    rt.update(1s);
    EXPECT_EQ(rt.now(game), 500ms);
}

TEST_F(Hold, CanBeTimedByAnotherClockOrChained) {
    const Handle slow = rt.hold(game, 0.5, 1s, {.clock = game});
    rt.chain(slow, rt.hold(game, 0, 1s));
    rt.update(4s);
    EXPECT_EQ(rt.now(game), 2s);
}

TEST_F(Hold, EndsWithItsOwnerOrItsClock) {
    const tc::Entity menu = rt.create();
    rt.hold(game, 0, tc::forever, {.owner = menu});
    rt.update(1s);
    rt.destroy(menu);
    rt.update(1s);
    EXPECT_EQ(rt.now(game), 1s);
    const Handle hold = rt.hold(game, 0);
    rt.update(1s);
    rt.destroy(game);
    EXPECT_EQ(rt.outcome(hold), cancelled(Reason::owner_ended));
    EXPECT_EQ(rt.outcome(rt.hold(game, 0)), cancelled(Reason::owner_ended));
}

TEST_F(Hold, ManyFastOnesStopAtAMillion) {
    for (int i = 0; i < 100; ++i) rt.hold(game, 1e6);
    rt.update(1ms);
    EXPECT_EQ(rt.now(game), 1000s);
    rt.hold(game, 0);
    rt.update(1ms);
    EXPECT_EQ(rt.now(game), 1000s);
}

TEST_F(Hold, RefusesBadArguments) {
    EXPECT_FALSE(rt.hold(game, -1));
    EXPECT_FALSE(rt.hold(game, std::nan("")));
    EXPECT_FALSE(rt.hold(game, 0.5, -1s));
    EXPECT_FALSE(rt.hold(rt.root_clock(), 0.5));
    EXPECT_THAT(take_errors(), ElementsAre(ErrorCode::bad_speed, ErrorCode::bad_speed, ErrorCode::bad_time,
                                           ErrorCode::wrong_kind));
    EXPECT_EQ(rt.count(), 0U);
}

}  // namespace
}  // namespace support
