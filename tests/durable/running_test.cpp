// Durable tasks that are saved and loaded by the code that made them.

#include "durable/fixture.hpp"

#include <map>
#include <stdexcept>

namespace durable_tests {
namespace {

using Durables = DurableTest;

TEST_F(Durables, AWaitKeepsItsTimeInAnotherRuntime) {
    const auto quest = [](tc::Durable ctx) -> tc::DurableTask {
        co_await 120s;
        say(ctx, "dawn");
    };
    const tc::Handle task = start(quest);
    rt.update(119s);
    Game other({.require = tc::Capture::snapshots_and_saves});
    other.rt.function("quest", quest);
    EXPECT_THAT(other.load(save()).losses, IsEmpty());
    EXPECT_EQ(other.rt.hash(), rt.hash());
    other.run(5s);
    EXPECT_THAT(other.log, ElementsAre("dawn@120000"));
    EXPECT_EQ(other.rt.outcome(task), succeeded);
}

struct EventCount final : tc::Tracer {
    void trace(const tc::Event& event) noexcept override { ++counts[event.kind]; }
    std::map<tc::EventKind, int> counts;
};

TEST_F(Durables, ARebuildStartsSendsDrawsCuesAndTracesNothing) {
    const auto quest = [](tc::Durable ctx) -> tc::DurableTask {
        const tc::Entity prop = ctx.create();
        ctx.send(prop, Hit{1});
        ctx.publish(Hit{2});
        ctx.cue(Hit{3});
        ctx.play(tc::wait(100s));
        pay(ctx, ctx.random().between(1, 1000));
        co_await ctx.request<Hit>(prop, Hit{4}, 1s);
        for (int i = 0; i < 4; ++i) co_await tc::wait(1s);
        ctx.once([prop](tc::Context& c) { c.destroy(prop); });
    };
    const auto play_through = [&](bool reloads) {
        EventCount events;
        Game game;
        game.rt.add_tracer(events);
        game.start(quest);
        int cues = 0;
        for (int second = 0; second < 6; ++second) {
            game.rt.update(1s);
            game.rt.take_cues([&](const tc::Cue&) { ++cues; });
            if (reloads) game.reload();
        }
        EXPECT_EQ(cues, 1);
        events.counts.erase(tc::EventKind::restored);
        return std::pair(game.rt.hash(game.village), events.counts);
    };
    EXPECT_EQ(play_through(true), play_through(false));
}

struct Hunt {
    int wolves = 0;
    void visit(tc::Visitor& v) { v("wolves", wolves); }

    tc::DurableTask operator()(tc::Durable ctx) {
        while (wolves < 14) {
            const auto hit = co_await ctx.receive<Hit>();
            say(ctx, std::to_string(wolves += hit->damage));
            if (wolves == 12) co_await ctx.checkpoint();
        }
    }
};

TEST_F(Durables, MembersAreCountedOnceAndACheckpointMissesNoMessage) {
    rt.register_type<Hunt>("Hunt");
    const tc::Handle task = rt.spawn(Hunt{10}, hero);
    rt.update(0s);
    for (int kill = 0; kill < 4; ++kill) {
        reload();
        EXPECT_TRUE(rt.deliver(hero, Hit{1}));
        if (kill == 1) {
            EXPECT_EQ(journal(task), 0U);
        }
    }
    EXPECT_THAT(log, ElementsAre("11@0", "12@0", "13@0", "14@0"));
    EXPECT_EQ(rt.outcome(task), succeeded);
}

struct Rounds {
    int laps = 0;
    void visit(tc::Visitor& v) { v("laps", laps); }

    tc::DurableTask operator()(tc::Durable ctx) {
        if (laps++ == 0) ctx.play(tc::wait(tc::forever));
        ctx.send(ctx.entity(), Hit{1}, {.after = 100ms});
        co_await tc::all(ctx.receive<Hit>(), tc::wait(200ms), 250ms);
        pay(ctx, ctx.once([] { return 1; }));
        co_await ctx.checkpoint();
    }
};

TEST_F(Durables, AnEndlessTaskWithACheckpointKeepsItsWorkLosesNoTimeAndAllocatesNothing) {
    rt.register_type<Rounds>("Rounds");
    const tc::Handle task = rt.spawn(Rounds{}, hero);
    rt.update(300s);
    const std::size_t warm = memory.allocations;
    rt.update(200s);
    EXPECT_EQ(memory.allocations, warm);
    EXPECT_EQ(village.gold, 2000);
    EXPECT_EQ(journal(task), 5U);
    EXPECT_EQ(rt.count(tc::owned_by(task)), 2U);
}

TEST_F(Durables, IsTheSameHoweverTimeIsCut) {
    const auto hash_by = [](tc::Duration step) {
        Game game;
        game.start([](tc::Durable ctx) -> tc::DurableTask {
            for (;;) {
                const auto opening = tc::by(ctx.find_property<float>("gate"), 1).over(130ms);
                co_await tc::any(opening, ctx.random().between(50, 200) * 1ms);
                pay(ctx, static_cast<int>(ctx.now().flicks() % 7));
            }
        });
        game.run(3s, step);
        return game.rt.hash(game.village);
    };
    for (const tc::Duration step : {tc::Duration(1ms), tc::Duration::frame(144), tc::Duration(3s)})
        EXPECT_EQ(hash_by(step), hash_by(tc::Duration::frame(30)));
}

struct Loot {
    std::string name;
    std::vector<double> weights;
    std::optional<tc::Entity> finder;
    int unvisited = 0;
    void visit(tc::Visitor& v) { v("name", name)("weights", weights)("finder", finder); }
};

TEST_F(Durables, OnceGivesTheVisitedFieldsLiveAndInARebuild) {
    std::vector<std::string> seen;
    start([&](tc::Durable ctx) -> tc::DurableTask {
        const Loot loot = ctx.once([](tc::Context& c) { return Loot{"axe", {0.5, -2}, c.entity(), 9}; });
        const tc::Handle timer = ctx.once([](tc::Context& c) { return c.hold(c.create_clock(), 2, 1s); });
        const tc::Outcome outcome = ctx.once([timer](tc::Context& c) { return c.outcome(timer); });
        seen.push_back(testing::PrintToString(std::tuple(loot.name, loot.weights, loot.finder == ctx.entity(),
                                                         loot.unvisited, outcome.status)));
        co_await 5s;
    });
    rt.update(0s);
    reload();
    EXPECT_THAT(seen, testing::AllOf(testing::SizeIs(2),
                                     testing::Each(R"(("axe", { 0.5, -2 }, true, 0, not_started))")));
}

TEST_F(Durables, CallsInsideOnceAConditionOrAFilterAreNotJournalled) {
    const tc::Handle task = start([](tc::Durable ctx) -> tc::DurableTask {
        ctx.once([&] { pay(ctx, 1); });
        co_await ctx.wait_until([&] { return ctx.now() >= 1s; });
        co_await ctx.receive<Hit>([&](const Hit& hit) { return hit.damage > ctx.random().between(1, 2); });
        co_await 1s;
    });
    run(2s);
    reload();
    rt.deliver(hero, Hit{0});
    rt.deliver(hero, Hit{3});
    reload();
    EXPECT_EQ(journal(task), 3U);
    EXPECT_EQ(village.gold, 1);
}

TEST_F(Durables, ABranchThatWinsInsideAnothersOnceIsRebuiltInThatOrder) {
    const auto shout = [](tc::Durable ctx) -> tc::Task<> {
        co_await 1s;
        ctx.once([](tc::Context& c) { c.deliver(c.entity(), Hit{7}); });
        say(ctx, "shouted");
        co_await 1s;
        say(ctx, "never");
    };
    start([shout](tc::Durable ctx) -> tc::DurableTask {
        const auto first = co_await tc::any(shout(ctx), ctx.receive<Hit>());
        co_await 1s;
        say(ctx, std::to_string(std::get<1>(first)->damage));
    });
    rt.update(1500ms);
    reload();
    rt.update(1s);
    EXPECT_THAT(log, ElementsAre("shouted@1000", "7@2000"));
}

TEST_F(Durables, ATaskThatPausedItselfGoesOnWhereItStopped) {
    const auto greet = [](tc::Durable ctx) -> tc::Task<> { co_return say(ctx, "hello"); };
    const tc::Handle task = start([greet](tc::Durable ctx) -> tc::DurableTask {
        ctx.once([](tc::Context& c) { c.pause(); });
        co_await greet(ctx);
        co_await 1s;
        say(ctx, "bye");
    });
    rt.update(1s);
    reload();
    rt.resume(task);
    rt.update(500ms);
    reload();
    rt.update(1s);
    EXPECT_THAT(log, ElementsAre("hello@1000", "bye@2000"));
}

TEST_F(Durables, AConditionThatPausesItsTaskStillCountsAsMet) {
    const tc::Handle task = start([](tc::Durable ctx) -> tc::DurableTask {
        const bool met =
            co_await ctx.wait_until([](tc::Context& c) { return c.now() > 0s && c.pause(c.handle()); });
        co_await 1s;
        say(ctx, met ? "met" : "missed");
    });
    rt.update(1s);
    reload();
    rt.resume(task);
    rt.update(0s);
    reload();
    rt.update(1s);
    EXPECT_THAT(log, ElementsAre("met@2000"));
}

TEST_F(Durables, AdoptedWorkEndsWithABranchThatNeverBegan) {
    start([](tc::Durable ctx) -> tc::DurableTask {
        const auto at_once = [](tc::Durable /*own*/) -> tc::Task<> { co_return; };
        co_await tc::any(at_once(ctx), tc::all(ctx.play(tc::at(1s, tc::mark("cut"))), 2s));
        co_await tc::any(3s, tc::all(ctx.play(tc::at(2s, tc::mark("kept"))), 4s));
    });
    rt.update(500ms);
    reload();
    rt.update(5s);
    EXPECT_THAT(log, ElementsAre("kept@2000"));
}

TEST_F(Durables, AdoptedWorkEndsWithItsBranchEvenWithoutACoroutine) {
    const auto quest = [](tc::Durable ctx) -> tc::DurableTask {
        co_await tc::any(ctx.play(tc::wait(9s), {.owner = ctx.entity()}), 2s);
        co_await 9s;
    };
    const tc::Select plays = tc::Select().of(tc::WorkKind::action);
    for (const bool cancels : {false, true}) {
        const tc::Handle task = start(quest);
        rt.update(1s);
        reload();
        EXPECT_EQ(rt.count(plays), 1U);
        cancels ? void(rt.cancel(task)) : void(rt.update(1s));
        EXPECT_EQ(rt.count(plays), 0U);
        rt.cancel(task);
    }
}

TEST_F(Durables, IsAStatesBodyAndASuccessor) {
    rt.register_type<Hunt>("Hunt");
    const tc::Chart chart = rt.chart("story");
    chart.state("hunting").spawn(Hunt{13}).on_success().to("done");
    chart.state("done");
    rt.start(rt.define(chart), hero);
    const tc::Handle second = rt.play(tc::wait(2s), hero).then(Hunt{13});
    rt.update(1s);
    reload();
    rt.send(hero, Hit{1});
    rt.update(2s);
    EXPECT_TRUE(rt.is_in(hero, "done"));
    reload();
    rt.deliver(hero, Hit{2});
    EXPECT_THAT(log, ElementsAre("14@1000", "15@3000"));
    EXPECT_EQ(rt.outcome(second), succeeded);
}

TEST_F(Durables, APlainTaskCanAwaitTheSameCoroutine) {
    const auto haggle = [](tc::Durable ctx) -> tc::Task<int> {
        co_await tc::any(ctx.play(tc::wait(9s), {.owner = ctx.entity()}), 1s);
        co_return ctx.patched("any") ? ctx.once([] { return 5; }) : 0;
    };
    rt.spawn([haggle](tc::Context ctx) -> tc::Task<> { pay(ctx, co_await haggle(ctx)); }, hero);
    rt.update(2s);
    EXPECT_EQ(village.gold, 5);
    EXPECT_EQ(rt.count(), 0U);
}

TEST_F(Durables, MayCancelItselfOrItsEntityFromOnce) {
    for (const bool destroys : {false, true}) {
        const tc::Handle task = start([destroys](tc::Durable ctx) -> tc::DurableTask {
            co_await 1s;
            ctx.once([destroys](tc::Context& c) { destroys ? c.destroy(c.entity()) : c.cancel(c.handle()); });
            pay(ctx, 1);
            co_await ctx.checkpoint();
        });
        rt.update(500ms);
        reload();
        rt.update(5s);
        EXPECT_EQ(rt.status(task), tc::Status::cancelled);
    }
    EXPECT_EQ(village.gold, 2);
}

TEST_F(Durables, ExceptionsBetweenItsCoroutinesAreRebuiltInSilence) {
    const auto trip = [](tc::Durable /*ctx*/) -> tc::Task<> {
        co_await 1s;
        throw std::runtime_error("trap");
    };
    start([trip](tc::Durable ctx) -> tc::DurableTask {
        std::string cause;
        try {
            co_await tc::all(trip(ctx), 5s);
        } catch (const std::runtime_error& error) {
            cause = error.what();
        }
        co_await 1s;
        say(ctx, cause);
    });
    rt.update(1500ms);
    reload();
    rt.update(1s);
    EXPECT_THAT(log, ElementsAre("trap@2000"));
}

TEST_F(Durables, TheInspectorShowsItsJournalAndItsWaits) {
    const tc::Handle task = start([](tc::Durable ctx) -> tc::DurableTask {
        pay(ctx, 1);
        co_await tc::any(tc::labelled("ambush", 5s), ctx.receive<Hit>(), ctx.find_action("march"));
    });
    rt.define("march", tc::wait(9s));
    EXPECT_EQ(journal(task), SIZE_MAX);
    rt.update(2s);
    reload();
    EXPECT_EQ(journal(task), 5U);
    std::vector<std::string> waits;
    tc::for_each_wait(rt, task, [&](const tc::WaitInfo& wait) {
        waits.push_back(std::string(wait.what) + "/" + std::string(wait.name) + "/" +
                        std::string(wait.label) + (wait.left == tc::Duration(3s) ? "/3 s" : "") +
                        (wait.skippable ? "" : "/player"));
    });
    EXPECT_THAT(waits, ElementsAre("a wait for time//ambush/3 s", "a wait for the message/Hit//player",
                                   "a wait for work/march/"));
}

}  // namespace
}  // namespace durable_tests
