// Tasks that play actions.

#include "task/fixture.hpp"

namespace task_tests {
namespace {

struct TaskActions : TaskTest {
    float field = 0;
    tc::Property<float> x = rt.property<float>("x", [this](tc::Key) { return &field; });
};

TEST_F(TaskActions, AStepIsPlayedOnTheTasksEntity) {
    const tc::Param<float> goal{"goal"};
    const tc::Action walk = rt.define("walk", tc::to(x, goal).over(1s));
    const tc::Handle task = rt.spawn(
        [&](tc::Context ctx) -> tc::Task<> {
            const tc::Outcome first = co_await tc::sequence(tc::wait(1s), tc::to(x, 4.0F).over(1s));
            EXPECT_EQ(first, succeeded);
            EXPECT_EQ(field, 4.0F);
            co_await walk.with(goal, 6.0F);
            co_await ctx.play(tc::by(x, 1.0F).over(1s));
            note("end");
        },
        hero);
    run(9s, 700ms);
    EXPECT_EQ(rt.outcome(task), succeeded);
    EXPECT_EQ(field, 7.0F);
    EXPECT_THAT(log, ElementsAre("end@4000"));
}

TEST_F(TaskActions, LearnsOnceThatItsTweensTargetWasDestroyed) {
    rt.spawn([this](tc::Context ctx) -> tc::Task<> {
        const tc::Outcome outcome = co_await ctx.play(tc::to(x, 1.0F).over(2s), hero);
        note(to_string(outcome.status));
        co_await 5s;
        note("end");
    });
    rt.after(1s, [this] { rt.destroy(hero); });
    run(9s);
    EXPECT_THAT(log, ElementsAre("cancelled@1000", "end@6000"));
}

TEST_F(TaskActions, AStepThatLosesStopsWhereItIs) {
    rt.spawn(
        [this](tc::Context ctx) -> tc::Task<> {
            co_await tc::any(tc::to(x, 8.0F).over(4s), 1s);
            EXPECT_EQ(field, 2.0F);
            co_await tc::any(ctx.play(tc::by(x, 8.0F).over(4s)), 1s);
            co_await 5s;
        },
        hero);
    run(9s, 3s);
    EXPECT_EQ(field, 4.0F);
}

TEST_F(TaskActions, ACutsceneIsSkippedByFinishingItsAction) {
    rt.spawn(
        [this](tc::Context ctx) -> tc::Task<> {
            const tc::Handle scene =
                ctx.play(tc::sequence(tc::to(x, 8.0F).over(60s), tc::call(noting("curtain"))));
            co_await tc::any(scene, ctx.receive<Ping>());
            ctx.finish(scene);
            co_await scene;
            note("end");
        },
        hero);
    rt.send(hero, Ping{}, {.after = 1s});
    run(2s);
    EXPECT_EQ(field, 8.0F);
    EXPECT_THAT(log, ElementsAre("curtain@1000", "end@1000"));
}

TEST_F(TaskActions, AScopeEndsATweenOfALocalBeforeTheLocal) {
    const auto fade = [](tc::Context ctx) -> tc::Task<float> {
        float alpha = 0;
        tc::Scope scope(ctx);
        scope.play(tc::to(&alpha, 1.0F).over(4s));
        co_await 2s;
        co_return alpha;
    };
    rt.spawn([&](tc::Context ctx) -> tc::Task<> {
        field = co_await fade(ctx);
        EXPECT_EQ(ctx.count(tc::Select().of(tc::WorkKind::action)), 0U);
    });
    run(9s, 1s);
    EXPECT_EQ(field, 0.25F);
}

TEST_F(TaskActions, ARefusedStepGivesNoSuccess) {
    rt.spawn([this](tc::Context) -> tc::Task<> {
        const tc::Outcome outcome = co_await tc::wait(-1s);
        note(to_string(outcome.status));
    });
    run(1s);
    EXPECT_THAT(take_errors(), ElementsAre(tc::ErrorCode::bad_time));
    EXPECT_STREQ(last_error.where.file, __FILE__);
    EXPECT_THAT(log, ElementsAre("expired@0"));
}

}  // namespace
}  // namespace task_tests
