// Cancelling, pausing, exceptions, depth and memory.

#include "task/fixture.hpp"

#include <memory>
#include <stdexcept>

namespace task_tests {
namespace {

using TaskLife = TaskTest;

TEST_F(TaskLife, EndsWithItsOwnerBeforeItCanWrite) {
    rt.spawn([this](tc::Context ctx) { return nap(ctx, "write", 2s); }, hero);
    rt.after(1s, [this] { rt.destroy(hero); });
    run(3s);
    EXPECT_THAT(log, ElementsAre("~write@1000"));
}

TEST_F(TaskLife, CancellingCleansUpItsWorkThenInnerThenOuterThenCaptures) {
    struct Child {
        TaskTest* test;
        void on_abort() const { test->note("child"); }
    };
    const tc::Handle task = rt.spawn(
        [this, capture = std::make_unique<OnExit>(noting("capture"))](tc::Context ctx) -> tc::Task<> {
            const OnExit guard(noting("~outer"));
            ctx.attach(Child{this});
            co_await nap(ctx, "inner", 60s);
        });
    run(1s);
    EXPECT_TRUE(rt.cancel(task));
    EXPECT_THAT(log, ElementsAre("child@1000", "~inner@1000", "~outer@1000", "capture@1000"));
}

TEST_F(TaskLife, AChildThatCancelsItsParentCanReadItsLocalsUntilItSuspends) {
    const auto child = [this](tc::Context ctx, tc::Handle parent, const std::string* local) -> tc::Task<> {
        const OnExit guard(noting("~child"));
        ctx.cancel(parent);
        note(local->substr(0, 5));
        co_await 0s;
        note("went on");
    };
    for (int way = 0; way < 3; ++way) {
        log.clear();
        rt.spawn([&](tc::Context ctx) -> tc::Task<> {
            const OnExit guard(noting("~parent"));
            const std::string local = "local, and too long for a small string";
            if (way == 0) co_await child(ctx, ctx.handle(), &local);
            if (way == 1) co_await tc::all(1s, child(ctx, ctx.handle(), &local));
            co_await ctx.spawn([&](tc::Context own) { return child(own, ctx.handle(), &local); });
        });
        rt.update(0s);
        EXPECT_THAT(log, ElementsAre("local@0", "~child@0", "~parent@0")) << way;
    }
}

TEST_F(TaskLife, ATaskThatHasEndedStopsAtAnyKindOfWait) {
    const auto shared = std::make_shared<int>();
    const auto holder = [](tc::Context, std::shared_ptr<int>) -> tc::Task<> { co_return; };
    const auto expect_stop = [&](auto make) {
        const tc::Handle task = rt.spawn(
            [&](tc::Context ctx) -> tc::Task<> {
                ctx.fail();
                co_await make(ctx);
                note("went on");
            },
            hero);
        EXPECT_EQ(rt.update(1s).unhandled, 0U);
        EXPECT_EQ(rt.outcome(task), (tc::Outcome{tc::Status::failed, tc::Reason::requested}));
    };
    expect_stop([](tc::Context&) { return 0s; });
    expect_stop([](tc::Context&) { return tc::Handle(); });
    expect_stop([](tc::Context& ctx) { return ctx.frames(); });
    expect_stop([](tc::Context& ctx) { return ctx.wait_until([] { return true; }); });
    expect_stop([](tc::Context& ctx) { return ctx.receive<Ping>(0s); });
    expect_stop([](tc::Context& ctx) { return ctx.request<Pong>(ctx.entity(), Ping{}); });
    expect_stop([&](tc::Context& ctx) { return holder(ctx, shared); });
    expect_stop([&](tc::Context& ctx) { return tc::any(holder(ctx, shared), 0s); });
    EXPECT_THAT(log, IsEmpty());
    EXPECT_EQ(shared.use_count(), 1);
}

TEST_F(TaskLife, AResultThatNobodyTakesIsDestroyed) {
    const auto shared = std::make_shared<int>();
    const auto inner = [&](tc::Context ctx, bool pause) -> tc::Task<std::shared_ptr<int>> {
        pause ? ctx.pause() : ctx.succeed();
        co_return shared;
    };
    for (const bool pause : {false, true}) {
        const tc::Handle task = rt.spawn([&](tc::Context ctx) -> tc::Task<> {
            co_await inner(ctx, pause);
            note("went on");
        });
        run(1s);
        EXPECT_EQ(rt.cancel(task), pause);
        EXPECT_EQ(shared.use_count(), 1);
    }
    EXPECT_THAT(log, IsEmpty());
}

TEST_F(TaskLife, AConditionOrAFilterMayCancelItsTask) {
    int calls = 0;
    const auto cancelling = [&](tc::Context& ctx, const auto&...) {
        return ++calls > 1 && ctx.cancel(ctx.handle());
    };
    rt.spawn([&](tc::Context ctx) -> tc::Task<> {
        co_await ctx.wait_until(cancelling);
        note("went on");
    });
    rt.spawn(
        [&](tc::Context ctx) -> tc::Task<> {
            co_await ctx.receive<Ping>(cancelling);
            note("went on");
        },
        hero);
    rt.send(hero, Ping{}, {.after = 1ms});
    EXPECT_EQ(rt.update(1s).cancelled, 2U);
    EXPECT_THAT(log, IsEmpty());
}

TEST_F(TaskLife, ADestructorMayCancelEverythingAndStartMore) {
    tc::Handle orphan;
    const auto spiteful = [&](tc::Context ctx) -> tc::Task<> {
        const OnExit guard([&] {
            ctx.cancel_all();
            orphan = ctx.after(0s, noting("orphan"));
            rt.after(1s, noting("heir"));
        });
        co_await 9s;
    };
    rt.spawn([this](tc::Context ctx) { return nap(ctx, "other", 9s); });
    rt.spawn([&](tc::Context ctx) -> tc::Task<> {
        const OnExit guard(noting("~outer"));
        co_await tc::any(1s, spiteful(ctx));
        note("went on");
    });
    run(20s);
    EXPECT_THAT(log, testing::UnorderedElementsAre("~other@1000", "~outer@1000", "heir@2000"));
    EXPECT_EQ(rt.status(orphan), tc::Status::cancelled);
}

TEST_F(TaskLife, CancellingAnothersWaitDoesNotDisturbItsOwn) {
    tc::Handle other;
    rt.spawn([&](tc::Context ctx) -> tc::Task<> {
        co_await 2s;
        ctx.cancel(other);
        co_await 2s;
        note("woke");
    });
    other = rt.spawn([this](tc::Context ctx) { return nap(ctx, "other", 2s); });
    run(5s);
    EXPECT_THAT(log, ElementsAre("~other@2000", "woke@4000"));
}

TEST_F(TaskLife, ATemporaryLambdasCapturesLastAsLongAsTheTask) {
    rt.spawn([this, text = std::string(64, 'a')](tc::Context) -> tc::Task<> {
        co_await 1s;
        note(text);
    });
    run(2s);
    EXPECT_THAT(log, ElementsAre(std::string(64, 'a') + "@1000"));
}

TEST_F(TaskLife, IsWorkLikeAnyOther) {
    const auto napper = [this](tc::Context ctx) { return nap(ctx, "nap", 1s); };
    rt.spawn(napper, hero, {.tag = "naps"}).then(napper).then(noting("then"));
    const tc::Started refused = rt.spawn([](tc::Context ctx) -> tc::Task<> { co_return ctx.fail(); });
    const tc::Handle never = refused.then(napper);
    EXPECT_EQ(rt.count(tc::tagged("naps").of(tc::WorkKind::task)), 2U);
    run(5s);
    EXPECT_THAT(log, ElementsAre("nap@1000", "~nap@1000", "nap@2000", "~nap@2000", "then@2000"));
    EXPECT_EQ(rt.outcome(never), (tc::Outcome{tc::Status::cancelled, tc::Reason::predecessor}));
}

TEST(TaskRuntime, DestroyingItCleansUpEachTaskOnce) {
    const auto shared = std::make_shared<int>();
    const auto inner = [](tc::Context ctx, std::shared_ptr<int>) -> tc::Task<> { co_await ctx.frames(99); };
    {
        support::Harness game;
        const auto outer = [&, shared](tc::Context ctx) -> tc::Task<> {
            co_await tc::all(inner(ctx, shared), tc::any(inner(ctx, shared), 9s));
        };
        game.rt.spawn(outer);
        game.rt.update(1s);
        game.rt.spawn(outer);
    }
    EXPECT_EQ(shared.use_count(), 1);
}

TEST_F(TaskLife, PausingFreezesEveryBranchAndItsWork) {
    const tc::Handle task = rt.spawn([this](tc::Context ctx) -> tc::Task<> {
        co_await tc::all(nap(ctx, "nap", 2s), ctx.after(3s, noting("timer")), ctx.frames(40));
        note("end");
    });
    run(1s, 100ms);
    rt.pause(task);
    run(10s, 100ms);
    rt.resume(task);
    run(10s, 100ms);
    EXPECT_THAT(log, ElementsAre("nap@12000", "~nap@12000", "timer@13000", "end@14100"));
}

TEST_F(TaskLife, APausedTaskHoldsItsMessageAndItsOutcome) {
    const tc::Handle timer = rt.after(2s, [] {});
    const tc::Handle task = rt.spawn(
        [&](tc::Context ctx) -> tc::Task<> {
            const auto both =
                co_await tc::all(ctx.receive<Ping>(1s),
                                 ctx.receive<Ping>([](const Ping& ping) { return ping.number == 2; }), timer);
            note(std::to_string(std::get<0>(both)->number) + std::to_string(std::get<1>(both)->number));
        },
        hero);
    rt.update(0s);
    rt.pause(task);
    for (int number = 1; number <= 3; ++number) rt.send(hero, Ping{number});
    run(5s);
    EXPECT_THAT(log, IsEmpty());
    rt.resume(task);
    run(5s);
    EXPECT_THAT(log, ElementsAre("12@5000"));
}

TEST_F(TaskLife, ATaskThatPausesItselfStopsAtItsNextWait) {
    const auto instant = [this](tc::Context, const char* name) -> tc::Task<> { co_return note(name); };
    const tc::Handle task = rt.spawn([&](tc::Context ctx) -> tc::Task<> {
        ctx.pause();
        co_await instant(ctx, "call");
        ctx.pause();
        co_await tc::all(instant(ctx, "a"), instant(ctx, "b"));
    });
    for (int i = 0; i < 3; ++i) {
        run(1s);
        rt.resume(task);
    }
    EXPECT_THAT(log, ElementsAre("call@1000", "a@2000", "b@2000"));
}

struct Descent {
    static constexpr int depth = 100'000;
    bool forks = false;
    int destroyed = 0;

    tc::Task<int> operator()(tc::Context ctx, int level) {
        const OnExit guard([this, level] { destroyed += static_cast<int>(destroyed == level); });
        if (level == 0) {
            co_await 1s;
            co_return 0;
        }
        if (!forks) co_return 1 + co_await (*this)(ctx, level - 1);
        co_return 1 + std::get<0>(co_await tc::any((*this)(ctx, level - 1)));
    }
};

TEST_F(TaskLife, DeepAwaitsNeedNoStackToReturnOrToBeCancelled) {
    for (const bool forks : {false, true}) {
        for (const bool cancels : {false, true}) {
            Descent descent{.forks = forks};
            int result = 0;
            const tc::Handle task = rt.spawn(
                [&](tc::Context ctx) -> tc::Task<> { result = co_await descent(ctx, Descent::depth); });
            rt.update(cancels ? 0s : 1s);
            EXPECT_EQ(rt.cancel(task), cancels);
            EXPECT_EQ(result, cancels ? 0 : Descent::depth);
            EXPECT_EQ(descent.destroyed, Descent::depth + 1);
        }
    }
}

TEST_F(TaskLife, ALongLoopOfTasksThatReturnAtOnceNeedsNoStack) {
    const auto one = [](tc::Context) -> tc::Task<int> { co_return 1; };
    int sum = 0;
    rt.spawn([&](tc::Context ctx) -> tc::Task<> {
        for (int i = 0; i < 200'000; ++i) sum += co_await one(ctx);
    });
    rt.update(0s);
    EXPECT_EQ(sum, 200'000);
}

TEST_F(TaskLife, AllocatesNothingOnceWarm) {
    int done = 0;
    rt.on(hero, [](tc::Context& ctx, const Ping&) { ctx.reply(Pong{}); });
    const auto part = [this](tc::Context ctx) -> tc::Task<> {
        co_await ctx.frames();
        co_await ctx.request<Pong>(hero, Ping{}, 1s);
        co_await ctx.after(5ms, [] {});
    };
    const auto whole = [&](tc::Context ctx) -> tc::Task<> {
        co_await tc::any(part(ctx), ctx.receive<Pong>(), ctx.wait_until([] { return false; }));
        co_await tc::all(10ms, part(ctx));
        ++done;
    };
    rt.every(10ms, [&] { rt.spawn(whole, hero); });
    run(20s, 10ms);
    const std::size_t warm = memory.allocations;
    run(20s, 10ms);
    EXPECT_EQ(memory.allocations, warm);
    EXPECT_GT(done, 3'900);
}

#if defined(__cpp_exceptions)

tc::Task<int> thrower(tc::Context /*ctx*/) {
    co_await 1s;
    throw std::runtime_error("out of arrows");
}

TEST_F(TaskLife, AnExceptionGoesToTheAwaitingTask) {
    rt.spawn([this](tc::Context ctx) -> tc::Task<> {
        for (int way = 0; way < 3; ++way) {
            try {
                if (way == 0) co_await thrower(ctx);
                if (way == 1) co_await tc::any(nap(ctx, "any", 5s), thrower(ctx));
                co_await tc::all(0s, nap(ctx, "all", 5s), thrower(ctx));
            } catch (const std::runtime_error&) {
                note("caught");
            }
        }
    });
    run(9s);
    EXPECT_THAT(log, ElementsAre("caught@1000", "~any@2000", "caught@2000", "~all@3000", "caught@3000"));
}

TEST_F(TaskLife, AnExceptionThatNobodyCatchesFailsTheTask) {
    const auto expect_failure = [this](auto function) {
        const tc::Handle task = rt.spawn(function, hero);
        rt.send(hero, Ping{});
        run(2s);
        EXPECT_THAT(take_errors(), ElementsAre(tc::ErrorCode::exception));
        EXPECT_THAT(last_message, HasSubstr("arrows"));
        EXPECT_EQ(last_error.work, task);
        EXPECT_EQ(rt.outcome(task), failed_by_error);
    };
    const auto test = [](const auto&...) -> bool { throw std::runtime_error("arrows"); };
    expect_failure(thrower);
    expect_failure([](tc::Context ctx) -> tc::Task<> { co_await tc::all(thrower(ctx)); });
    expect_failure([&](tc::Context ctx) -> tc::Task<> { co_await ctx.wait_until(test); });
    expect_failure([&](tc::Context ctx) -> tc::Task<> { co_await ctx.receive<Ping>(test); });
    expect_failure([](tc::Context) -> tc::Task<> { throw std::runtime_error("arrows"); });
}

#endif

}  // namespace
}  // namespace task_tests
