// Tasks in saves, snapshots and hashes.

#include "task/fixture.hpp"

#include <tactus/snapshot.hpp>

#include <cstddef>

namespace task_tests {
namespace {

using TaskSaving = TaskTest;
using Bytes = std::vector<std::byte>;

// Marks each post, a second after the one before.
template <class Result>
struct Patrol {
    int post = 0;

    void visit(tc::Visitor& visitor) { visitor("post", post); }
    Result operator()(tc::Context ctx) {
        ctx.after(10s, [](tc::Context& own) { own.mark("unnamed"); });
        for (; post < 3; ++post) {
            co_await tc::any(ctx.receive<Ping>(), ctx.wait_until([] { return false; }), 1s);
            ctx.mark(std::to_string(post));
        }
    }
};
using Restarting = Patrol<tc::RestartingTask>;
using Plain = Patrol<tc::Task<>>;

template <class Function>
struct Game : support::Harness {
    explicit Game(tc::Config config = {}) : Harness(config) {
        rt.register_type<Function>("patrol");
        rt.on_mark([this](std::string_view name) { note(std::string(name)); });
    }
};

TEST(TaskRestart, ANamedTaskStartsAgainFromItsVisitedState) {
    Game<Restarting> first;
    const tc::Started task = first.rt.spawn(Restarting{}, first.rt.create());
    const tc::Handle successor = task.then(Restarting{2});
    first.run(1500ms);
    Bytes save;
    ASSERT_TRUE(first.rt.save(save));
    first.run(5s);
    EXPECT_THAT(first.log, ElementsAre("0@1000", "1@2000", "2@3000", "2@4000"));

    Game<Restarting> second;
    ASSERT_TRUE(second.rt.load(save));
    second.run(20s);
    EXPECT_THAT(second.log, ElementsAre("1@2500", "2@3500", "2@4500"));
    EXPECT_EQ(second.rt.outcome(task), succeeded);
    EXPECT_EQ(second.rt.outcome(successor), succeeded);
}

TEST(TaskRestart, APausedTaskStaysPausedAndALoadReplacesWhatIsRunning) {
    Game<Restarting> game;
    const tc::Handle task = game.rt.spawn(Restarting{1}, game.rt.create());
    game.run(1500ms);
    game.rt.pause(task);
    Bytes save;
    ASSERT_TRUE(game.rt.save(save));
    ASSERT_TRUE(game.rt.load(save));
    game.run(5s);
    EXPECT_TRUE(game.rt.resume(task));
    game.run(5s);
    EXPECT_THAT(game.log, ElementsAre("1@1000", "2@7500"));
}

TEST(TaskRestart, AGameWhoseTaskNoLongerRestartsRefusesOrDropsIt) {
    Game<Restarting> first;
    const tc::Handle task = first.rt.spawn(Restarting{}, first.rt.create());
    first.run(1s);
    Bytes save;
    ASSERT_TRUE(first.rt.save(save));

    Game<Plain> patched;
    EXPECT_FALSE(patched.rt.load(save));
    EXPECT_THAT(patched.take_errors(), ElementsAre(tc::ErrorCode::save_mismatch));
    EXPECT_TRUE(patched.rt.load(save, {}, tc::OnMismatch::drop));
    EXPECT_EQ(patched.rt.outcome(task), (tc::Outcome{tc::Status::cancelled, tc::Reason::save_mismatch}));
}

TEST_F(TaskSaving, ANamedFunctionRestartsFromItsTop) {
    rt.spawn(rt.function("bell",
                         [this](tc::Context ctx) -> tc::RestartingTask { co_await nap(ctx, "bell", 2s); }));
    run(1s);
    Bytes save;
    ASSERT_TRUE(rt.save(save));
    ASSERT_TRUE(rt.load(save));
    run(5s);
    EXPECT_THAT(log, ElementsAre("~bell@1000", "bell@3000", "~bell@3000"));
}

TEST_F(TaskSaving, WhatARestartingTaskOwnedIsMadeOnceMoreAndNotTwice) {
    std::vector<tc::Entity> made;
    const auto summon = [&](tc::Context ctx) -> tc::Task<> {
        made.push_back(ctx.create());
        ctx.after(2s, noting("timer"), made.back(), {.owner = made.back()});
        co_await ctx.request<Pong>(hero, rt.signal("question"));
    };
    rt.spawn(rt.function("summoner", [&](tc::Context ctx) -> tc::RestartingTask {
        co_await tc::all(summon(ctx), tc::wait(9s));
    }));
    run(1s);
    Bytes save;
    ASSERT_TRUE(rt.save(save));
    ASSERT_TRUE(rt.load(save));
    run(5s);
    ASSERT_EQ(made.size(), 2U);
    EXPECT_FALSE(rt.alive(made[0]));
    EXPECT_TRUE(rt.alive(made[1]));
    EXPECT_THAT(log, ElementsAre("timer@3000"));
}

TEST(TaskCapture, ARunningCoroutineIsNamedAsTheObstacle) {
    Game<Plain> game;
    const tc::Handle task = game.rt.spawn(Plain{}, game.rt.create({.name = "guard"}));
    const std::string line = ":" + std::to_string(__LINE__ - 1);
    tc::Snapshot snapshot;
    Bytes save;
    EXPECT_TRUE(game.rt.snapshot(snapshot));
    EXPECT_TRUE(game.rt.save(save));
    const auto expect_named = [&] {
        EXPECT_THAT(game.take_errors(), ElementsAre(tc::ErrorCode::cannot_capture));
        EXPECT_THAT(game.last_message, testing::AllOf(HasSubstr("patrol"), HasSubstr("guard"),
                                                      HasSubstr(line), HasSubstr("coroutine")));
    };
    game.run(1s);
    EXPECT_FALSE(game.rt.snapshot(snapshot));
    expect_named();
    EXPECT_FALSE(game.rt.save(save));
    expect_named();
    game.run(5s);
    EXPECT_EQ(game.rt.outcome(task), succeeded);
    EXPECT_TRUE(game.rt.snapshot(snapshot));
}

TEST_F(TaskSaving, RestartingNeedsANameAndDoesNotHelpASnapshot) {
    rt.spawn([](tc::Context) -> tc::RestartingTask { co_await 9s; });
    run(1s);
    Bytes save;
    tc::Snapshot snapshot;
    EXPECT_FALSE(rt.save(save));
    EXPECT_FALSE(rt.snapshot(snapshot));
    EXPECT_THAT(take_errors(), ElementsAre(tc::ErrorCode::cannot_capture, tc::ErrorCode::cannot_capture));
}

TEST_F(TaskSaving, RestoringDestroysTheCoroutinesThatBeganSince) {
    rt.spawn([this, name = std::string(32, 'n')](tc::Context ctx) -> tc::Task<> {
        co_await tc::all(nap(ctx, name.c_str() + 31, 2s));
    });
    tc::Snapshot snapshot;
    ASSERT_TRUE(rt.snapshot(snapshot));
    run(1s);
    const std::uint64_t hash = rt.hash();
    ASSERT_TRUE(rt.restore(snapshot));
    EXPECT_THAT(log, ElementsAre("~n@1000"));
    run(1s);
    EXPECT_EQ(rt.hash(), hash);
    run(2s);
    EXPECT_THAT(log, ElementsAre("~n@1000", "n@2000", "~n@2000"));
}

TEST(TaskCapture, TheHashCoversWhatATaskWaitsFor) {
    const auto hash = [](tc::Duration time, int frames) {
        support::Harness game;
        game.rt.spawn([=](tc::Context ctx) -> tc::Task<> { co_await tc::all(time, ctx.frames(frames)); });
        game.rt.update(1s);
        return game.rt.hash();
    };
    EXPECT_EQ(hash(2s, 5), hash(2s, 5));
    EXPECT_NE(hash(2s, 5), hash(3s, 5));
    EXPECT_NE(hash(2s, 5), hash(2s, 6));
}

TEST(TaskCapture, TheConfigRefusesUnfitTasksWhenTheyAreSpawned) {
    Game<Restarting> rewound({.require = tc::Capture::snapshots});
    EXPECT_FALSE(rewound.rt.spawn(Restarting{}));
    EXPECT_THAT(rewound.take_errors(), ElementsAre(tc::ErrorCode::cannot_capture));

    Game<Plain> saved({.require = tc::Capture::saves});
    EXPECT_FALSE(saved.rt.spawn(Plain{}));
    EXPECT_THAT(saved.take_errors(), ElementsAre(tc::ErrorCode::cannot_capture));

    // What a restarting task owns is not saved, so it need not be fit for that.
    Game<Restarting> fit({.require = tc::Capture::saves});
    const tc::Handle task = fit.rt.spawn(Restarting{}, fit.rt.create());
    fit.run(5s);
    EXPECT_EQ(fit.rt.outcome(task), succeeded);
}

}  // namespace
}  // namespace task_tests
