// Skipping tasks of both sorts. The same stories serve each, through a Durable.

#include "durable/fixture.hpp"

namespace durable_tests {
namespace {

using Story = std::function<tc::Task<>(tc::Durable ctx)>;

struct Skipping : testing::TestWithParam<bool>, Game {
    Skipping() {
        rt.on_mark([this](tc::Context& ctx, std::string_view name) {
            note(std::string(name) + (ctx.skipping() ? "!" : ""));
        });
    }

    tc::Started tell(const Story& story) {
        if (GetParam()) return start([story](tc::Durable ctx) -> tc::DurableTask { co_await story(ctx); });
        return rt.spawn([story](tc::Context ctx) { return story(ctx); }, hero);
    }
    // After half a second. A durable task is saved and loaded while the request is on its way.
    tc::Handle tell_and_skip(const Story& story) {
        const tc::Handle task = tell(story);
        rt.update(500ms);
        EXPECT_TRUE(rt.skip(task));
        EXPECT_FALSE(rt.skip(task));
        if (GetParam()) reload();
        rt.update(0s);
        return task;
    }
    // Expects these marks both from time and from a skip.
    void expect_either_way(const Story& story, const std::vector<std::string>& marks) {
        for (const bool skips : {false, true}) {
            const tc::Handle task = skips ? tell_and_skip(story) : tc::Handle(tell(story));
            for (int frame = 0; frame < 1200 && !skips; ++frame) rt.update(tc::Duration(1s) / 60);
            for (std::string& line : log) line.erase(line.find_first_of("!@"));
            EXPECT_EQ(std::exchange(log, {}), marks) << (skips ? "in a skip" : "live");
            EXPECT_EQ(rt.outcome(task), succeeded);
            village.gate = 0;
        }
    }
};
INSTANTIATE_TEST_SUITE_P(PlainAndDurable, Skipping, testing::Bool());

auto open_gate(tc::Durable ctx, tc::Duration time) {
    return tc::to(ctx.find_property<float>("gate"), 8).over(time);
}

auto mark_at(tc::Duration time, const char* name) {
    return tc::at(time, tc::mark(name));
}

tc::Task<> say_after(tc::Durable ctx, tc::Duration time, const char* text) {
    co_await time;
    say(ctx, text);
}

TEST_P(Skipping, MeetsEveryWaitAndFinishesEveryPlayAtThatInstant) {
    const tc::Handle task = tell_and_skip([](tc::Durable ctx) -> tc::Task<> {
        co_await say_after(ctx, 2s, "one");
        co_await ctx.frames(100);
        if (co_await ctx.wait_until([] { return false; })) say(ctx, "met");
        if (!co_await ctx.receive<Hit>(3s)) say(ctx, "none came");
        if (co_await tc::sequence(open_gate(ctx, 1s), tc::wait_for<Hit>(), tc::mark("open"))) say(ctx, "two");
        co_await tc::repeat_forever(mark_at(1s, "last pass"));
        co_await tc::forever;
        if (ctx.skipping() && ctx.now() == 500ms) say(ctx, "end");
    });
    EXPECT_THAT(log, ElementsAre("one!@500", "met!@500", "none came!@500", "open!@500", "two!@500",
                                 "last pass!@500", "end!@500"));
    EXPECT_EQ(village.gate, 8);
    EXPECT_EQ(rt.outcome(task), succeeded);
}

TEST_P(Skipping, StopsAtEachChoiceAndGoesOnNormally) {
    const tc::Handle task = tell_and_skip([](tc::Durable ctx) -> tc::Task<> {
        co_await say_after(ctx, 2s, "spare him?");
        const auto choice = co_await ctx.receive<Hit>();
        co_await say_after(ctx, 1s, choice->damage > 0 ? "no" : "yes");
        co_await say_after(ctx, 1s, "quick!");
        if (!co_await tc::unskippable(ctx.receive<Hit>(4s))) say(ctx, "too slow");
        co_await tc::sequence(mark_at(1s, "door?"), tc::unskippable(tc::wait_for<Hit>()), mark_at(1s, "in"));
    });
    const auto skip_and_wait = [&] {
        EXPECT_TRUE(rt.skip(task));
        rt.update(0s);
        EXPECT_FALSE(rt.skip(task));
        rt.update(4500ms);
    };
    EXPECT_FALSE(rt.skip(task));
    rt.deliver(hero, Hit{0});
    rt.update(1s);
    skip_and_wait();
    skip_and_wait();
    rt.deliver(hero, Hit{0});
    rt.update(5s);
    EXPECT_THAT(log, ElementsAre("spare him?!@500", "yes@1500", "quick!!@1500", "too slow@5500",
                                 "door?!@6000", "in@11500"));
}

TEST_P(Skipping, EndsAtAChoiceThatIsAnsweredAtOnce) {
    tell_and_skip([](tc::Durable ctx) -> tc::Task<> {
        co_await 2s;
        ctx.send(ctx.entity(), Hit{});
        co_await ctx.receive<Hit>();
        co_await say_after(ctx, 1s, "later");
    });
    rt.update(2s);
    EXPECT_THAT(log, ElementsAre("later@1500"));
}

tc::Task<> crowded_scene(tc::Durable ctx) {
    ctx.play(tc::parallel(open_gate(ctx, 8s), mark_at(1500ms, "extra"), mark_at(9s, "too late")));
    ctx.play(tc::repeat_forever(mark_at(1700ms, "idle")), {.speed = 0.5});
    const auto duet = tc::parallel(mark_at(1s, "a"), mark_at(3s, "c"));
    co_await tc::all(duet, say_after(ctx, 2s, "b"), ctx.play(mark_at(5s, "fast"), {.speed = 2}));
    const auto first = co_await tc::any(tc::parallel(mark_at(500ms, "d"), mark_at(2s, "cut")), 1s);
    say(ctx, std::to_string(first.index()));
}

TEST_P(Skipping, GivesTheOrderAndTheValuesThatTimeWouldHave) {
    tell(crowded_scene);
    rt.update(20s);
    EXPECT_THAT(log, ElementsAre("a@1000", "extra@1500", "b@2000", "fast@2500", "c@3000", "idle@3400",
                                 "d@3500", "1@4000"));
    EXPECT_EQ(std::exchange(village.gate, 0.0F), 4);
    log.clear();
    tell_and_skip(crowded_scene);
    EXPECT_THAT(log, ElementsAre("a!@20500", "extra!@20500", "b!@20500", "fast!@20500", "c!@20500",
                                 "idle!@20500", "d!@20500", "1!@20500"));
    EXPECT_EQ(village.gate, 4);
}

TEST_P(Skipping, WhatAnAwaitedPlayCausesHappensBeforeItGoesOn) {
    expect_either_way(
        [](tc::Durable ctx) -> tc::Task<> {
            const auto cue = tc::sequence(tc::at(1s, tc::send(Hit{})), mark_at(5s, "cut"));
            say(ctx, std::to_string((co_await tc::any(cue, ctx.receive<Hit>(20s))).index()));
        },
        {"1"});
    const auto ring = rt.function("ring", [](tc::Context& c) { c.mark("ring"); });
    rt.define("late start", tc::at(10s, tc::call(rt.function("set", [ring](tc::Context& c) {
                                       c.after(5s, ring, {.owner = c.game<Village>().kept});
                                   }))));
    expect_either_way(
        [](tc::Durable ctx) -> tc::Task<> {
            ctx.once([](tc::Context& c) { c.game<Village>().kept = c.handle(); });
            co_await tc::sequence(ctx.find_action("late start"), tc::wait(1s));
            co_await say_after(ctx, 3s, "before");
            co_await say_after(ctx, 2s, "after");
        },
        {"before", "ring", "after"});
}

TEST_P(Skipping, AwaitedPlaysKeepTheirPlaceAtATieAndEndlessOnesLoseAnAny) {
    expect_either_way(
        [](tc::Durable ctx) -> tc::Task<> {
            co_await tc::any(say_after(ctx, 2s, "tie"), tc::sequence(tc::wait(1s), mark_at(1s, "cut")));
            co_await tc::any(tc::repeat_forever(mark_at(1s, "idle")), say_after(ctx, 2500ms, "over"));
        },
        {"tie", "idle", "idle", "over"});
}

tc::Task<> follow(tc::Durable ctx) {
    for (;;) co_await ctx.frames(1);
}

TEST_P(Skipping, AGuardInAnAnyDoesNotCutOffTheScene) {
    expect_either_way(
        [](tc::Durable ctx) -> tc::Task<> {
            co_await tc::any(ctx.wait_until([] { return false; }), tc::wait_for<Hit>(), ctx.frames(1000),
                             follow(ctx), say_after(ctx, 3s, "scene"));
            co_await tc::any(ctx.frames(30), say_after(ctx, 1s, "cut"));
        },
        {"scene"});
}

TEST_P(Skipping, AConditionThatComesTrueMeanwhileIsNoticed) {
    expect_either_way(
        [](tc::Durable ctx) -> tc::Task<> {
            ctx.play(tc::at(1s, open_gate(ctx, 1s)));
            const auto is_open = [](tc::Context& c) { return c.game<Village>().gate == 8; };
            co_await tc::any(ctx.wait_until(is_open), say_after(ctx, 5s, "cut"));
            say(ctx, "open");
        },
        {"open"});
}

TEST_P(Skipping, APromptBesideAnEndlessLoopIsMetInTheEnd) {
    const tc::Handle task = tell_and_skip([](tc::Durable ctx) -> tc::Task<> {
        const auto blink = [](tc::Durable /*own*/) -> tc::Task<> {
            for (;;) co_await 1s;
        };
        co_await tc::any(blink(ctx), ctx.wait_until([] { return false; }));
    });
    EXPECT_EQ(rt.outcome(task), succeeded);
}

TEST_P(Skipping, OwnedWorkGoesByItsClock) {
    const auto slow = rt.function("slow", [](tc::Context& c) { c.mark("slow"); });
    const auto stopped = rt.function("stopped", [](tc::Context& c) { c.mark("stopped"); });
    expect_either_way(
        [slow, stopped](tc::Durable ctx) -> tc::Task<> {
            ctx.once([&](tc::Context& c) {
                c.after(1s, slow, {.clock = c.create_clock({.scale = 0.25})});
                c.after(1s, stopped, {.clock = c.create_clock({.scale = 0})});
            });
            co_await say_after(ctx, 3s, "three");
            co_await say_after(ctx, 2s, "five");
        },
        {"three", "slow", "five"});
}

TEST_P(Skipping, ARefusedSkipLeavesItPaused) {
    const tc::Handle task = tell([](tc::Durable ctx) -> tc::Task<> { co_await ctx.receive<Hit>(); });
    rt.update(0s);
    rt.pause(task);
    EXPECT_FALSE(rt.skip(task));
    EXPECT_EQ(rt.status(task), tc::Status::paused);
}

TEST_P(Skipping, HurriesOtherWorkThatItAwaitsOrElseTakesItAsDone) {
    rt.register_type<things::Fuse>("Fuse");
    rt.on(hero, rt.function("answer", [](tc::Context& ctx, const Hit&) { ctx.reply(Hit{5}); }));
    tell_and_skip([](tc::Durable ctx) -> tc::Task<> {
        co_await 1s;
        co_await ctx.once([](tc::Context& c) {
            const auto aside = [](tc::Context own) { return say_after(own, 3s, "task"); };
            return c.play(mark_at(1s, "first"), {.owner = c.entity()}).then(aside).then([](tc::Context& own) {
                own.mark("timer");
            });
        });
        co_await ctx.once(
            [](tc::Context& c) { return c.after(2s, [](tc::Context& own) { own.mark("bell"); }); });
        const tc::Handle fuse = ctx.once([](tc::Context& c) { return c.attach(things::Fuse{1h}); });
        if (co_await fuse && !ctx.once([fuse](tc::Context& c) { return c.alive(fuse); })) say(ctx, "aborted");
        if (co_await ctx.request<Hit>(ctx.entity(), Hit{}, 1s)) say(ctx, "answered");
    });
    EXPECT_THAT(log, ElementsAre("first!@500", "task!@500", testing::StartsWith("timer"), "bell!@500",
                                 "aborted!@500", "answered!@500"));
}

TEST_P(Skipping, ResumesItAndWaitsForASuccessorToBegin) {
    const tc::Handle task = tell([](tc::Durable ctx) -> tc::Task<> {
        say(ctx, "first");
        co_await say_after(ctx, 9s, "last");
    });
    rt.chain(rt.play(tc::wait(1s)), task);
    rt.pause(task);
    EXPECT_TRUE(rt.skip(task));
    rt.update(500ms);
    if (GetParam()) reload();
    rt.update(1s);
    EXPECT_THAT(log, ElementsAre("first!@1000", "last!@1000"));
}

TEST_P(Skipping, IsSafeWhenTheTaskIsPausedOrCancelledMeanwhile) {
    const tc::Handle task = tell_and_skip([](tc::Durable ctx) -> tc::Task<> {
        co_await 1s;
        ctx.once([](tc::Context& c) { c.pause(); });
        co_await say_after(ctx, 1s, "resumed");
        co_await tc::at(1s, tc::call([task = ctx.handle()](tc::Context& c) { c.cancel(task); }));
        say(ctx, "never");
    });
    if (GetParam()) reload();
    rt.update(1s);
    rt.resume(task);
    rt.update(0s);
    EXPECT_THAT(log, ElementsAre("resumed!@1500"));
    EXPECT_EQ(rt.status(task), tc::Status::cancelled);
}

TEST_P(Skipping, ALongStoryIsNoRunawayAndAllocatesNothingOnceWarm) {
    const tc::Handle task = tell([](tc::Durable ctx) -> tc::Task<> {
        for (int line = 0; line < 12'000; ++line) co_await 1s;
        co_await ctx.receive<Hit>();
    });
    rt.skip(task);
    rt.update(0s);
    EXPECT_TRUE(rt.deliver(hero, Hit{}));
    std::size_t warm = 0;
    for (int round = 0; round < 1200; ++round) {
        if (round == 1100) warm = memory.allocations;
        rt.skip(GetParam()
                    ? rt.spawn([](tc::Durable ctx) -> tc::DurableTask { co_await say_after(ctx, 1s, ""); })
                    : rt.spawn([](tc::Context ctx) { return say_after(ctx, 1s, ""); }));
        rt.update(0s);
    }
    EXPECT_EQ(memory.allocations, warm);
    EXPECT_EQ(rt.count(), 0U);
}

TEST(SkippingErrors, AnEndlessTaskIsCutAndOtherWorkIsRefused) {
    Game game;
    const tc::Handle task = game.rt.spawn([](tc::Context /*ctx*/) -> tc::Task<> {
        for (;;) co_await 1s;
    });
    game.rt.skip(task);
    game.rt.update(0s);
    EXPECT_EQ(game.rt.outcome(task), failed_by_error);
    EXPECT_FALSE(game.rt.skip(task));
    EXPECT_FALSE(game.rt.skip(game.rt.after(1s, [] {})));
    EXPECT_THAT(game.take_errors(), ElementsAre(tc::ErrorCode::runaway, tc::ErrorCode::wrong_kind));
}

}  // namespace
}  // namespace durable_tests
