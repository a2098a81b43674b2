// Each thing that a task can await.

#include "task/fixture.hpp"

#include <limits>
#include <memory>
#include <random>

namespace task_tests {
namespace {

using TaskWaits = TaskTest;

TEST_F(TaskWaits, NothingRunsInsideSpawn) {
    const tc::Handle task = rt.spawn([this](tc::Context) -> tc::Task<> {
        note("ran");
        co_return;
    });
    EXPECT_EQ(rt.status(task), tc::Status::not_started);
    EXPECT_THAT(log, IsEmpty());
    EXPECT_EQ(rt.update(1s).succeeded, 1U);
    EXPECT_THAT(log, ElementsAre("ran@0"));
}

TEST_F(TaskWaits, TenWaitsOfASecondAddUpExactly) {
    std::vector<tc::Duration> wakes;
    rt.spawn([&](tc::Context ctx) -> tc::Task<> {
        for (int i = 0; i < 5; ++i) {
            co_await 1s;
            wakes.push_back(ctx.now());
            co_await ctx.wait(1.0);
            wakes.push_back(ctx.now());
        }
    });
    run(12s, 300ms);
    EXPECT_THAT(wakes, ElementsAre(1s, 2s, 3s, 4s, 5s, 6s, 7s, 8s, 9s, 10s));
}

TEST_F(TaskWaits, GoesByItsClockAndSpeed) {
    const tc::Clock slow = rt.create_clock({.scale = 0.5});
    const tc::Handle task = rt.spawn(
        [this](tc::Context ctx) -> tc::Task<> {
            co_await nap(ctx, "a", 1s);
            co_await tc::all(nap(ctx, "b", 2s));
        },
        {.clock = slow});
    run(4s);
    rt.set_speed(task, 4);
    run(4s);
    EXPECT_THAT(log, ElementsAre("a@2000", "~a@2000", "b@4500", "~b@4500"));
}

TEST_F(TaskWaits, ForeverIsOnNoAgenda) {
    const tc::Handle task = rt.spawn([](tc::Context) -> tc::Task<> { co_await tc::forever; });
    rt.update(1s);
    EXPECT_EQ(rt.status(task), tc::Status::running);
    EXPECT_FALSE(rt.next_due());
}

TEST_F(TaskWaits, OneFrameResumesInTheNextUpdateFromAnyPhase) {
    int frame = 0;
    std::vector<int> resumed;
    struct Poker {
        tc::Entity delivered_to;
        tc::Entity sent_to;
        int* frame;
        void on_update(tc::Context& ctx) const {
            if (*frame != 14) return;
            ctx.deliver(delivered_to, Ping{});
            ctx.send(sent_to, Ping{});
        }
    };
    const auto listener = [&] {
        const tc::Entity entity = rt.create();
        rt.spawn(
            [&](tc::Context ctx) -> tc::Task<> {
                co_await ctx.receive<Ping>();
                EXPECT_EQ(frame, 14);
                co_await ctx.frames();
                resumed.push_back(frame);
            },
            entity);
        return entity;
    };
    rt.send(listener(), Ping{}, {.after = 135ms});
    rt.attach(Poker{listener(), listener(), &frame});
    const tc::Entity between_updates = listener();
    for (frame = 1; frame <= 20; ++frame) {
        rt.update(10ms);
        if (frame == 14) rt.deliver(between_updates, Ping{});
    }
    EXPECT_THAT(resumed, ElementsAre(15, 15, 15, 15));
}

TEST_F(TaskWaits, FramesGoInStartOrderAndSkipAStoppedClock) {
    const tc::Clock game = rt.create_clock();
    rt.spawn(
        [this](tc::Context ctx) -> tc::Task<> {
            co_await ctx.frames(2);
            co_await ctx.frames(1);
            note("first");
        },
        {.clock = game});
    rt.spawn(
        [this](tc::Context ctx) -> tc::Task<> {
            co_await ctx.frames(3);
            note("second");
        },
        {.clock = game});
    run(20ms, 10ms);
    rt.pause(game);
    run(50ms, 10ms);
    rt.resume(game);
    run(50ms, 10ms);
    EXPECT_THAT(log, ElementsAre("first@90", "second@90"));
}

TEST_F(TaskWaits, UntilTestsAtOnceThenEachFrameAndCanTimeOut) {
    bool open = false;
    rt.spawn([&](tc::Context ctx) -> tc::Task<> {
        const bool at_once = co_await ctx.wait_until([] { return true; });
        note(at_once ? "at once" : "late");
        const bool early = co_await ctx.wait_until([&] { return open; }, 250ms);
        note(early ? "open" : "timed out");
        const bool later =
            co_await ctx.wait_until([&](tc::Context& own) { return open && own.alive(own.handle()); }, 5s);
        note(later ? "open" : "timed out");
        co_await 10s;
        note("end");
    });
    run(1s, 100ms);
    open = true;
    run(20s, 100ms);
    EXPECT_THAT(log, ElementsAre("at once@0", "timed out@250", "open@1100", "end@11100"));
}

TEST_F(TaskWaits, ReceiveGivesACopyWithItsEnvelope) {
    struct Text {
        std::string text;
    };
    const tc::Entity sender = rt.create();
    const tc::Handle task = rt.spawn(
        [&](tc::Context ctx) -> tc::Task<> {
            const auto letter = co_await ctx.receive<Text>(5s);
            co_await 10s;
            EXPECT_EQ(letter->text, std::string(100, 'x'));
            EXPECT_EQ(letter.envelope().from, sender);
            EXPECT_EQ(letter.envelope().due, tc::Duration(1s));
            EXPECT_EQ(letter.reason(), tc::Reason::none);
            const auto none = co_await ctx.receive<Text>(2s);
            EXPECT_FALSE(none);
            EXPECT_EQ(none.reason(), tc::Reason::timed_out);
            EXPECT_EQ(ctx.now(), tc::Duration(13s));
        },
        hero);
    rt.send(hero, Text{std::string(100, 'x')}, {.from = sender, .after = 1s});
    EXPECT_EQ(rt.update(20s).handled, 1U);
    EXPECT_EQ(rt.outcome(task), succeeded);
}

#ifndef NDEBUG
TEST(ReceivedDeathTest, CannotBeReadIfNoMessageCame) {
    tc::Runtime rt;
    int number = 0;
    rt.spawn([&](tc::Context ctx) -> tc::Task<> { number = (co_await ctx.receive<Ping>(1s))->number; },
             rt.create());
    EXPECT_DEATH_IF_SUPPORTED(rt.update(2s), "no message came");
}
#endif

TEST_F(TaskWaits, AWaiterGoesOnInsideTheDeliveryAndMissesNothingInALoop) {
    rt.on(hero, [this](const Ping& ping) { note("handler " + std::to_string(ping.number)); });
    rt.spawn(
        [this](tc::Context ctx) -> tc::Task<> {
            for (;;) {
                const auto ping = co_await ctx.receive<Ping>();
                note("task " + std::to_string(ping->number));
            }
        },
        hero);
    rt.send(hero, Ping{1});
    rt.send(hero, Ping{2});
    rt.update(0s);
    EXPECT_THAT(log, ElementsAre("task 1@0", "handler 1@0", "task 2@0", "handler 2@0"));
}

TEST_F(TaskWaits, AFilterPassesOverMessagesWithoutRestartingTheTimeout) {
    rt.spawn(
        [this](tc::Context ctx) -> tc::Task<> {
            const auto big = co_await ctx.receive<Ping>([](const Ping& ping) { return ping.number > 1; });
            note(std::to_string((*big).number));
            const auto own = co_await ctx.receive<Ping>(
                [](tc::Context& inner, const Ping&) { return inner.envelope().from == inner.entity(); }, 3s);
            note(own ? "own" : "none");
        },
        hero);
    for (int number = 1; number <= 4; ++number) rt.send(hero, Ping{number}, {.after = 1s * number});
    const tc::UpdateReport report = rt.update(10s);
    EXPECT_THAT(log, ElementsAre("2@2000", "none@5000"));
    EXPECT_EQ(report.unhandled, 3U);
}

TEST_F(TaskWaits, AMessageThatAFilterAcceptedBeforeAPauseButNotAfterIsNotGiven) {
    const tc::Handle task = rt.spawn(
        [&](tc::Context ctx) -> tc::Task<> {
            const auto only_once = [](tc::Context& own, const Ping&) {
                return own.now() == 0s && own.pause(own.handle());
            };
            note(co_await ctx.receive<Ping>(only_once, 2s) ? "message" : "none");
        },
        hero);
    rt.send(hero, Ping{});
    rt.update(1s);
    rt.resume(task);
    rt.update(5s);
    EXPECT_THAT(log, ElementsAre("none@3000"));
}

TEST_F(TaskWaits, AFilterMayDeliverToItsOwnEntity) {
    rt.spawn(
        [this](tc::Context ctx) -> tc::Task<> {
            const auto ping = co_await ctx.receive<Ping>(
                [](tc::Context& own, const Ping&) { return !own.deliver(own.entity(), Ping{2}); });
            note(std::to_string(ping->number));
        },
        hero);
    rt.send(hero, Ping{1});
    rt.update(0s);
    EXPECT_THAT(log, ElementsAre("1@0"));
}

TEST_F(TaskWaits, ReceivesSignalsAndPublishedMessages) {
    const tc::Signal go = rt.signal("go");
    rt.spawn(
        [&](tc::Context ctx) -> tc::Task<> {
            const auto signal = co_await ctx.receive(go);
            note(*signal == go ? "go" : "other");
            const auto news = co_await ctx.receive<Ping>(9s).published();
            note(std::to_string(news->number));
        },
        hero);
    rt.publish(go, {.after = 1s});
    rt.send(hero, go, {.after = 2s});
    rt.send(hero, Ping{1}, {.after = 3s});
    rt.publish(Ping{2}, {.after = 4s});
    run(5s);
    EXPECT_THAT(log, ElementsAre("go@2000", "2@4000"));
}

TEST_F(TaskWaits, AskGetsAnAnswerOrTheReasonForNone) {
    const tc::Entity server = rt.create();
    tc::Handle unanswered;
    rt.spawn(
        [&](tc::Context ctx) -> tc::Task<> {
            const auto question = co_await ctx.receive<Ping>();
            EXPECT_EQ(question.envelope().from, hero);
            co_await 1s;
            ctx.reply(question.envelope().request, Pong{question->number + 1});
            ctx.send(hero, Ping{});
            const auto second = co_await ctx.receive<Ping>();
            unanswered = second.envelope().request;
            ctx.destroy(server);
        },
        server);
    rt.spawn(
        [&](tc::Context ctx) -> tc::Task<> {
            const auto answer = co_await ctx.request<Pong>(server, Ping{41}, 5s);
            note(std::to_string(answer->number));
            co_await ctx.receive<Ping>();
            for (int i = 0; i < 2; ++i) {
                const auto none = co_await ctx.request<Pong>(server, Ping{}, 2s);
                note(to_string(none.reason()));
            }
        },
        hero);
    run(10s);
    EXPECT_THAT(log, ElementsAre("42@1000", "timed_out@3000", "owner_ended@3000"));
    rt.reply(unanswered, Pong{});
    EXPECT_EQ(rt.update(0s).dropped, 1U);
}

TEST_F(TaskWaits, AHandleGivesItsOutcomeEvenIfItHasEnded) {
    std::vector<tc::Outcome> seen;
    const tc::Handle doomed = rt.after(9s, [] {});
    rt.after(3s, [&] { rt.cancel(doomed); });
    rt.spawn([&](tc::Context ctx) -> tc::Task<> {
        seen.push_back(co_await ctx.after(1s, [](tc::Context& timer) { timer.fail(); }));
        seen.push_back(co_await doomed);
        seen.push_back(co_await doomed);
        seen.push_back(co_await ctx.spawn([this](tc::Context own) { return nap(own, "child", 1s); }));
        seen.push_back(co_await tc::Handle());
        note("end");
    });
    run(10s);
    EXPECT_THAT(seen, ElementsAre(tc::Outcome{tc::Status::failed, tc::Reason::requested},
                                  cancelled_by_request, cancelled_by_request, succeeded, tc::Outcome{}));
    EXPECT_EQ(log.back(), "end@4000");
}

tc::Task<std::unique_ptr<int>> boxed(int value, const tc::Context& ctx) {
    co_await ctx.wait(1s);
    co_return std::make_unique<int>(value);
}

TEST_F(TaskWaits, AnotherTaskGivesItsValue) {
    rt.spawn([this](tc::Context& ctx) -> tc::Task<> {
        const std::unique_ptr<int> box = co_await boxed(7, ctx);
        tc::Task<int> later = nap(ctx, "later", 1s, *box);
        const tc::Task<int> never = nap(ctx, "never", 1s);
        co_await 1s;
        const int value = co_await std::move(later);
        note(std::to_string(value));
    });
    run(5s);
    EXPECT_THAT(log, ElementsAre("later@3000", "~later@3000", "7@3000"));
}

// g++ 12 destroys these twice if they are made inside the co_await expression.
TEST_F(TaskWaits, ArgumentsThatOwnSomethingAreDestroyedOnce) {
    struct Owning {
        std::shared_ptr<int> shared;
    };
    const auto shared = std::make_shared<int>(1);
    rt.on(hero, [](tc::Context& ctx, const Owning&) { ctx.reply(Pong{}); });
    const tc::Handle task = rt.spawn([&](tc::Context ctx) -> tc::Task<> {
        const auto condition = [shared] { return *shared == 1; };
        const auto filter = [shared](const Ping&) { return *shared == 1; };
        const Owning question{shared};
        co_await ctx.wait_until(condition);
        co_await ctx.receive<Ping>(filter, 1s).published();
        co_await ctx.request<Pong>(hero, question);
        co_await tc::any(ctx.request<Pong>(hero, question), tc::all(ctx.wait_until(condition), 1s),
                         ctx.wait_until(condition));
        co_await 1s;
        EXPECT_EQ(shared.use_count(), 4);
    });
    run(5s);
    EXPECT_EQ(rt.outcome(task), succeeded);
    EXPECT_EQ(shared.use_count(), 1);
}

std::vector<std::string> story(const std::function<tc::Duration()>& step) {
    support::Harness game;
    const tc::Clock odd = game.rt.create_clock({.scale = 0.7});
    std::vector<tc::Entity> crowd;
    for (int i = 0; i < 8; ++i) crowd.push_back(game.rt.create({.clock = i % 2 == 0 ? odd : tc::Clock()}));
    const auto chatter = [&](tc::Context ctx) -> tc::Task<> {
        for (;;) {
            const tc::Entity other = crowd[static_cast<std::size_t>(ctx.random().between(0, 7))];
            const tc::Duration patience = 10ms * ctx.random().between(1, 40);
            ctx.send(other, Ping{}, {.after = patience * 2});
            const auto first =
                co_await tc::any(ctx.receive<Ping>(), tc::all(patience, ctx.after(90ms, [] {})));
            game.log.push_back(std::to_string(first.index()) + " " + std::to_string(ctx.now().flicks()));
        }
    };
    for (const tc::Entity each : crowd) game.rt.spawn(chatter, each);
    while (game.rt.now() < 10s) game.rt.update(std::min(step(), 10s - game.rt.now()));
    return game.log;
}

TEST(TaskStory, IsTheSameHoweverTimeIsCut) {
    const std::vector<std::string> whole = story([] { return 10s; });
    EXPECT_GT(whole.size(), 300U);
    EXPECT_EQ(story([] { return tc::Duration::frame(144); }), whole);
    std::mt19937 random(5);
    EXPECT_EQ(
        story([&] { return tc::Duration::from_flicks(static_cast<std::int64_t>(random() % 200'000'000)); }),
        whole);
}

class TaskBadInput : public TaskTest {
protected:
    // The task fails at the wait that `make` gives, and cleans up.
    template <class Make>
    void expect_refusal(tc::ErrorCode code, const char* cause, Make make, tc::Entity entity) {
        log.clear();
        const tc::Handle task = rt.spawn(
            [&](tc::Context ctx) -> tc::Task<> {
                const OnExit guard(noting("cleaned"));
                co_await make(ctx);
                note("went on");
            },
            entity);
        rt.update(0s);
        EXPECT_THAT(take_errors(), ElementsAre(code)) << cause;
        EXPECT_THAT(last_message, HasSubstr(cause));
        EXPECT_STREQ(last_error.where.file, __FILE__);
        EXPECT_EQ(rt.outcome(task), failed_by_error);
        EXPECT_THAT(log, ElementsAre("cleaned@0"));
    }
};

TEST_F(TaskBadInput, ABadWaitFailsTheTaskAndNamesTheLine) {
    using tc::Context;
    using enum tc::ErrorCode;
    expect_refusal(bad_time, "negative", [](Context&) { return -1s; }, hero);
    expect_refusal(bad_time, "negative", [](Context&) { return tc::any(1s, -1s); }, hero);
    expect_refusal(
        bad_time, "NaN", [](Context& ctx) { return ctx.wait(std::numeric_limits<double>::quiet_NaN()); },
        hero);
    expect_refusal(bad_value, "1 frame, not 0", [](Context& ctx) { return ctx.frames(0); }, hero);
    expect_refusal(
        bad_time, "timeout", [](Context& ctx) { return ctx.wait_until([] { return true; }, -1s); }, hero);
    expect_refusal(bad_time, "timeout", [](Context& ctx) { return ctx.receive<Ping>(-1s); }, hero);
    expect_refusal(
        bad_time, "timeout", [](Context& ctx) { return ctx.request<Pong>(ctx.entity(), Ping{}, -1s); }, hero);
    expect_refusal(needs_entity, "published", [](Context& ctx) { return ctx.receive<Ping>(); }, {});
    expect_refusal(unknown_name, "signal", [](Context& ctx) { return ctx.receive(tc::Signal()); }, hero);
    expect_refusal(bad_value, "itself", [](Context& ctx) { return ctx.handle(); }, hero);
    expect_refusal(bad_value, "itself", [](Context& ctx) { return tc::all(1s, ctx.handle()); }, hero);
    const auto spent = [](Context&) { return tc::Task<>(nullptr); };
    expect_refusal(wrong_state, "moved from", spent, hero);
    expect_refusal(wrong_state, "moved from", [&](Context& ctx) { return tc::any(1s, spent(ctx)); }, hero);
}

TEST_F(TaskBadInput, ABadFunctionIsRefused) {
    tc::Task<> (*none)(tc::Context) = nullptr;
    EXPECT_FALSE(rt.spawn(none));
    const tc::Handle empty = rt.spawn([](tc::Context) { return tc::Task<>(nullptr); });
    rt.update(0s);
    EXPECT_THAT(take_errors(), ElementsAre(tc::ErrorCode::bad_value, tc::ErrorCode::wrong_state));
    EXPECT_EQ(rt.outcome(empty), failed_by_error);
}

TEST_F(TaskBadInput, AReferenceToACopyOfTheContextIsCaughtBeforeItIsUsed) {
    const tc::Handle dangling = rt.spawn([](tc::Context copy) { return boxed(1, copy); });
    const tc::Handle sound = rt.spawn([](tc::Context& ctx) { return boxed(1, ctx); });
    run(2s);
    EXPECT_THAT(take_errors(), ElementsAre(tc::ErrorCode::wrong_type));
    EXPECT_EQ(rt.outcome(dangling), failed_by_error);
    EXPECT_EQ(rt.outcome(sound), succeeded);
}

TEST_F(TaskBadInput, ALoopThatTakesNoTimeIsCut) {
    const auto expect_cut = [this](auto make) {
        const tc::Handle task = rt.spawn([make](tc::Context ctx) -> tc::Task<> {
            for (;;) co_await make(ctx);
        });
        rt.update(1s);
        EXPECT_THAT(take_errors(), ElementsAre(tc::ErrorCode::runaway));
        EXPECT_EQ(rt.outcome(task), failed_by_error);
    };
    expect_cut([](tc::Context&) { return 0s; });
    expect_cut([](tc::Context&) { return tc::Handle(); });
    expect_cut([](tc::Context&) { return tc::any(0s, 1s); });
    expect_cut([](tc::Context& ctx) { return ctx.wait_until([] { return true; }); });
}

}  // namespace
}  // namespace task_tests
