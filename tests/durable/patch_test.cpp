// Saves that one version of a durable task wrote, and another loads.

#include "durable/fixture.hpp"

#include <stdexcept>

namespace durable_tests {
namespace {

template <class Quest>
Bytes saved_at(tc::Duration time, Quest quest, tc::Config config = {}) {
    Game old(config);
    old.start(quest);
    old.rt.update(time);
    return old.save();
}

struct DurablePatch : DurableTest {
    template <class Quest>
    void expect_mismatch(const Bytes& bytes, Quest quest, const std::string& cause) {
        SCOPED_TRACE(cause);
        rt.function("quest", quest);
        const std::uint64_t before = rt.hash(village);
        things::expect_refused(*this, load(bytes), tc::ErrorCode::save_mismatch, cause);
        EXPECT_THAT(last_message, HasSubstr(R"(task "quest" on entity "hero")"));
        EXPECT_EQ(rt.hash(village), before);
    }
    template <class Quest>
    void expect_fit(const Bytes& bytes, Quest quest) {
        rt.function("quest", quest);
        const tc::LoadReport report = load(bytes);
        EXPECT_STREQ(report.message.c_str(), "");
        EXPECT_THAT(report.losses, IsEmpty());
    }
};

tc::DurableTask original(tc::Durable ctx) {
    const int price = ctx.once([] { return 10; });
    co_await 10s;
    co_await ctx.receive<Hit>(10s);
    pay(ctx, price);
}

TEST_F(DurablePatch, ChangedArgumentsNewHelpersAndCodeThatIsStillAheadAreFine) {
    const auto rest = [](tc::Durable /*ctx*/) -> tc::Task<> { co_await 1s; };
    expect_fit(saved_at(15s, original), [rest](tc::Durable ctx) -> tc::DurableTask {
        const int price = ctx.once("price", [] { return 99; });
        co_await rest(ctx);
        co_await ctx.receive<Hit>([](const Hit& hit) { return hit.damage > 5; }, 1min);
        co_await ctx.frames(1);
        say(ctx, std::to_string(price));
    });
    EXPECT_FALSE(rt.deliver(hero, Hit{1}));
    run(10s, 1s);
    EXPECT_THAT(log, ElementsAre("10@21000"));
}

tc::DurableTask with_bonus(tc::Durable ctx) {
    ctx.once([] { return 10; });
    co_await 10s;
    const bool bonus = ctx.patched("bonus");
    if (bonus) pay(ctx, 100);
    co_await ctx.receive<Hit>(10s);
    pay(ctx, bonus ? 2 : 1);
}

TEST_F(DurablePatch, PatchedIsTrueOnlyForATaskThatComesToItLiveAndKeepsItsAnswer) {
    for (const auto& [time, gold] : {std::pair(5s, 102), std::pair(15s, 1)}) {
        expect_fit(saved_at(time, original), with_bonus);
        for (int second = 0; second < 16; ++second) {
            rt.update(1s);
            reload();
        }
        EXPECT_EQ(village.gold, gold);
    }
}

TEST_F(DurablePatch, APatchThatIsNoLongerAskedAboutIsSkipped) {
    expect_fit(saved_at(15s, with_bonus), [](tc::Durable ctx) -> tc::DurableTask {
        ctx.once([] { return 10; });
        co_await 10s;
        if (ctx.patched("later")) co_await ctx.frames(1);
        pay(ctx, 100);
        co_await ctx.receive<Hit>(10s);
    });
}

TEST_F(DurablePatch, AMismatchNamesTheEntryAndBothSides) {
    const Bytes bytes = saved_at(15s, original);
    const auto after_price = [](auto rest) {
        return [rest](tc::Durable ctx) -> tc::DurableTask {
            ctx.once([] { return 10; });
            co_await rest(ctx);
        };
    };
    const auto expect = [&](const char* cause, auto rest) {
        expect_mismatch(bytes, after_price(rest), cause);
    };
    expect("entry 2: expected a wait for time, found the end of the task",
           [](tc::Durable) -> tc::Task<> { co_return; });
    expect("entry 2: expected a wait for time, found an exception", [](tc::Durable) -> tc::Task<> {
        throw std::runtime_error("no");
        co_return;
    });
    expect("entry 2: expected a wait for time, found a random draw", [](tc::Durable ctx) -> tc::Task<> {
        while (!ctx.random().chance(0.5)) {
        }
        co_return;
    });
    expect("entry 2: expected a wait for time, found once()", [](tc::Durable ctx) -> tc::Task<> {
        for (;;) pay(ctx, 1);
        co_return;
    });
    expect("entry 2: expected a wait for time, found any()",
           [](tc::Durable) -> tc::Task<> { co_await tc::any(10s, 20s); });
    expect(R"(entry 3: expected a wait for the message "Hit", found a wait for the published message "Hit")",
           [](tc::Durable ctx) -> tc::Task<> {
               co_await 10s;
               co_await ctx.receive<Hit>().published();
           });
    expect(R"(entry 3: expected a wait for the message "Hit", found play())", [](tc::Durable) -> tc::Task<> {
        co_await 10s;
        co_await tc::wait(1s);
    });
}

TEST_F(DurablePatch, AFunctionThatStraysBeforeItsCoroutineIsOnlyAMismatch) {
    const auto wrapper = [](tc::Durable ctx) {
        static_cast<void>(ctx.now());
        return original(ctx);
    };
    expect_mismatch(saved_at(15s, original), wrapper, "entry 1: expected once(), found now()");
}

struct Price {
    int gold = 0;
    void visit(tc::Visitor& v) { v("gold", gold); }
};
struct Cost {
    int coins = 0;
    void visit(tc::Visitor& v) { v("coins", coins); }
};
struct RenamedPrice {
    int coins = 0;
    int gems = 7;
    void visit(tc::Visitor& v) {
        v.formerly("gold")("coins", coins);
        if (v.game_version() >= 2) v("gems", gems);
    }
};

template <class Result>
tc::DurableTask ask(tc::Durable ctx) {
    ctx.once([] { return Result(); });
    co_await 10s;
}

TEST_F(DurablePatch, AResultMustKeepItsShape) {
    const Bytes bytes = saved_at(1s, ask<Price>);
    const char* const cause = "entry 1: expected once(), found one whose result has another shape";
    expect_mismatch(bytes, ask<void>, cause);
    expect_mismatch(bytes, ask<int>, cause);
    expect_mismatch(bytes, ask<std::string>, cause);
    expect_mismatch(bytes, ask<Cost>, cause);
    expect_mismatch(saved_at(1s, ask<void>), ask<int>, cause);

    Game newer({.game_version = 2});
    newer.rt.function("quest", ask<RenamedPrice>);
    EXPECT_TRUE(newer.load(bytes));
    newer.reload();
}

TEST_F(DurablePatch, LabelsMustMatchWhereBothSidesHaveOne) {
    const auto two_waits = [](const char* first, const char* second) {
        return [first, second](tc::Durable ctx) -> tc::DurableTask {
            ctx.once(first, [] {});
            co_await tc::labelled(second, 10s);
        };
    };
    const Bytes bytes = saved_at(1s, two_waits("toll", "ferry"));
    expect_fit(bytes, two_waits("toll", "ferry"));
    expect_fit(bytes, two_waits("", ""));
    expect_fit(saved_at(1s, two_waits("", "")), two_waits("toll", "ferry"));
    expect_mismatch(bytes, two_waits("tip", "ferry"),
                    R"(expected once() labelled "toll", found once() labelled "tip")");
    expect_mismatch(bytes, two_waits("toll", "storm"), R"(found a wait for time labelled "storm")");
}

TEST_F(DurablePatch, TheBranchesMustMatch) {
    const Bytes bytes = saved_at(2s, [](tc::Durable) -> tc::DurableTask { co_await tc::all(1s, 5s); });
    expect_mismatch(
        bytes, [](tc::Durable) -> tc::DurableTask { co_await tc::all(1s, 5s, 6s); }, "no further branch");
    expect_mismatch(bytes, [](tc::Durable) -> tc::DurableTask { co_await tc::all(1s); }, "no such branch");
    expect_mismatch(
        bytes, [](tc::Durable) -> tc::DurableTask { co_await tc::any(1s, 5s); },
        "expected all(), found any()");
}

template <class Result, bool Changed = false>
struct Chapters {
    int chapter = 1;
    void visit(tc::Visitor& v) { v("chapter", chapter); }

    using Given = std::conditional_t<std::same_as<Result, tc::DurableTask>, tc::Durable, tc::Context>;
    Result operator()(Given given) {
        const tc::Durable ctx = given;
        if (chapter++ == 1) {
            pay(ctx, 1);
            co_await 1s;
            if constexpr (std::same_as<Result, tc::DurableTask>) co_await ctx.checkpoint();
        }
        pay(ctx, 10);
        ctx.create();
        if (Changed) co_await ctx.frames(1);
        co_await tc::all(tc::wait(10s), ctx.receive<Hit>(1s));
        pay(ctx, 100);
    }
};

template <class Quest>
Bytes chapters_saved(int tasks) {
    Game old;
    old.rt.register_type<Quest>("Chapters");
    for (int i = 0; i < tasks; ++i) old.village.kept = old.rt.spawn(Quest{}, old.hero);
    old.rt.update(5s);
    return old.save();
}

TEST_F(DurablePatch, DroppingStartsEachTaskThatStraysFromItsCheckpointWithoutWhatItOwned) {
    constexpr int tasks = 20;
    rt.register_type<Chapters<tc::DurableTask, true>>("Chapters");
    const tc::LoadReport report =
        load(chapters_saved<Chapters<tc::DurableTask>>(tasks), tc::OnMismatch::drop);
    ASSERT_THAT(report.losses, testing::SizeIs(tasks));
    EXPECT_TRUE(report.losses.back().restarted);
    EXPECT_EQ(report.losses.back().work, village.kept);
    EXPECT_EQ(rt.count(), std::size_t{tasks});
    EXPECT_EQ(tc::usage(rt).entities.now, 1U);
    reload();
    run(11s, 1s);
    run(2s, 1s);
    EXPECT_EQ(village.gold, tasks * 121);
    EXPECT_EQ(rt.outcome(village.kept), succeeded);
}

TEST_F(DurablePatch, ATaskThatRestartedMayBecomeDurable) {
    rt.register_type<Chapters<tc::DurableTask>>("Chapters");
    const tc::LoadReport report = load(chapters_saved<Chapters<tc::RestartingTask>>(1));
    ASSERT_THAT(report.losses, testing::SizeIs(1));
    rt.update(1s);
    EXPECT_NE(journal(village.kept), SIZE_MAX);
}

TEST_F(DurablePatch, OneThatIsNoLongerDurableIsAMismatch) {
    rt.register_type<Chapters<tc::RestartingTask>>("Chapters");
    const Bytes bytes = chapters_saved<Chapters<tc::DurableTask>>(1);
    things::expect_refused(*this, load(bytes), tc::ErrorCode::save_mismatch, "is no longer durable");
    ASSERT_TRUE(load(bytes, tc::OnMismatch::drop));
    rt.update(10s);
    EXPECT_EQ(village.gold, 121);
}

TEST_F(DurablePatch, AMessageThatTheGameHasLostRestartsTheTaskThatGotItOrAskedIt) {
    struct Rumour {};
    Game old;
    old.rt.register_type<Rumour>("Rumour");
    old.start([](tc::Durable ctx) -> tc::DurableTask {
        co_await ctx.receive<Hit>();
        co_await ctx.request<Hit>(ctx.entity(), Rumour{}, 1s);
        co_await ctx.receive<Rumour>(1s);
        co_await 9s;
    });
    rt.function("quest", [](tc::Durable ctx) -> tc::DurableTask { co_return say(ctx, "anew"); });
    old.rt.update(0s);
    old.rt.deliver(old.hero, Hit{});
    for (int moment = 0; moment < 3; ++moment) {
        const tc::LoadReport report = load(old.save(), tc::OnMismatch::drop);
        ASSERT_THAT(report.losses, testing::Not(IsEmpty()));
        EXPECT_TRUE(report.losses.back().restarted);
        EXPECT_THAT(std::string(report.losses[0].cause), HasSubstr(R"(no type "Rumour")"));
        rt.update(0s);
        old.rt.update(1s);
    }
    EXPECT_THAT(log, ElementsAre("anew@0", "anew@1000", "anew@2000"));
}

}  // namespace
}  // namespace durable_tests
