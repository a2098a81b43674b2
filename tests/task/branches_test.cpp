// any() and all().

#include "task/fixture.hpp"

#include <memory>
#include <random>

namespace task_tests {
namespace {

using TaskBranches = TaskTest;

TEST_F(TaskBranches, AnyGivesTheWinnerAfterCleaningUpTheLosers) {
    rt.spawn([this](tc::Context ctx) -> tc::Task<> {
        const auto first = co_await tc::any(nap(ctx, "slow", 3s, 1), nap(ctx, "fast", 1s, 2), 2s);
        note(std::to_string(first.index()) + "=" + std::to_string(std::get<1>(first)));
        const auto tie = co_await tc::any(1s, 1s);
        note(std::to_string(tie.index()));
    });
    run(9s);
    EXPECT_THAT(log, ElementsAre("fast@1000", "~fast@1000", "~slow@1000", "1=2@1000", "0@2000"));
}

TEST_F(TaskBranches, ThoseAfterAnInstantWinnerNeverBegin) {
    const auto instant = [](tc::Context) -> tc::Task<> { co_return; };
    rt.spawn([&](tc::Context ctx) -> tc::Task<> {
        const auto first = co_await tc::any(nap(ctx, "before", 0s), instant(ctx), nap(ctx, "after", 0s),
                                            ctx.after(0s, noting("timer")));
        note(std::to_string(first.index()));
    });
    run(1s);
    EXPECT_THAT(log, ElementsAre("~before@0", "1@0"));
}

TEST_F(TaskBranches, AllGivesEveryResultEvenIfOneFails) {
    rt.spawn(
        [this](tc::Context ctx) -> tc::Task<> {
            const auto results =
                co_await tc::all(nap(ctx, "nap", 3s, 7), ctx.after(1s, [](tc::Context& own) { own.fail(); }),
                                 ctx.receive<Ping>(), tc::any(ctx.frames(), 9s));
            const auto& [number, outcome, ping, inner] = results;
            note(std::to_string(number) + to_string(outcome.status) + std::to_string(ping->number) +
                 std::to_string(inner.index()));
        },
        hero);
    rt.send(hero, Ping{5}, {.after = 2s});
    run(9s);
    EXPECT_EQ(log.back(), "7failed50@3000");
}

TEST_F(TaskBranches, ALosersWorkEndsAndAWinnersStaysWithTheTask) {
    const auto racer = [this](tc::Context ctx, const char* name, tc::Duration time) -> tc::Task<tc::Entity> {
        co_await 1ms;
        ctx.after(3s, noting(name));
        ctx.after(20s, noting("after the task"));
        ctx.after(4s, noting("kept"), {.owner = ctx.handle()});
        const tc::Entity made = ctx.create();
        co_await time;
        co_return made;
    };
    tc::Entity prize;
    rt.spawn([&](tc::Context ctx) -> tc::Task<> {
        const auto first = co_await tc::any(racer(ctx, "loser", 2s), tc::all(racer(ctx, "winner", 1s)));
        prize = std::get<0>(std::get<1>(first));
        co_await 10s;
    });
    run(10s);
    EXPECT_TRUE(rt.alive(prize));
    run(20s);
    EXPECT_FALSE(rt.alive(prize));
    EXPECT_THAT(log, ElementsAre("winner@3001", "kept@4001", "kept@4001"));
}

TEST_F(TaskBranches, WorkStartedInTheArgumentLosesButAKeptHandleIsOnlyWatched) {
    rt.spawn([this](tc::Context ctx) -> tc::Task<> {
        const auto kept = ctx.after(2s, noting("kept"));
        co_await tc::any(kept, ctx.after(2s, noting("argument")), 1s);
        co_await 5s;
    });
    run(9s);
    EXPECT_THAT(log, ElementsAre("kept@2000"));
}

TEST_F(TaskBranches, ALoopOverSeveralMessagesMissesNone) {
    std::string order;
    rt.spawn(
        [&](tc::Context ctx) -> tc::Task<> {
            for (;;) {
                const auto first = co_await tc::any(ctx.receive<Ping>(), ctx.receive<Pong>());
                order += first.index() == 0 ? 'i' : 'o';
            }
        },
        hero);
    rt.send(hero, Ping{});
    rt.send(hero, Pong{});
    rt.update(0s);
    EXPECT_TRUE(rt.deliver(hero, Pong{}));
    EXPECT_TRUE(rt.deliver(hero, Ping{}));
    EXPECT_EQ(order, "iooi");
}

TEST_F(TaskBranches, TheTaskWaitsForALoserThatIsOnTheCallStack) {
    const auto traitor = [this](tc::Context ctx, const std::string& temporary) -> tc::Task<> {
        const OnExit guard(noting("~loser"));
        co_await 1s;
        ctx.deliver(hero, Ping{});
        note(temporary.substr(0, 1));
        co_await 0s;
        note("went on");
    };
    rt.spawn(
        [&](tc::Context ctx) -> tc::Task<> {
            const auto first = co_await tc::any(traitor(ctx, std::string(64, 't')), ctx.receive<Ping>());
            note(std::to_string(first.index()));
        },
        hero);
    run(2s);
    EXPECT_THAT(log, ElementsAre("t@1000", "~loser@1000", "1@1000"));
}

TEST_F(TaskBranches, TheContextOfABranchIsTheWholeTasks) {
    const auto quitter = [](tc::Context ctx) -> tc::Task<> {
        co_await 1s;
        ctx.succeed();
    };
    const tc::Handle task = rt.spawn([&](tc::Context ctx) -> tc::Task<> {
        co_await tc::all(quitter(ctx), nap(ctx, "nap", 5s));
        note("went on");
    });
    run(9s);
    EXPECT_EQ(rt.outcome(task), succeeded);
    EXPECT_THAT(log, ElementsAre("~nap@1000"));
}

// Tasks that do anything to one another, from their bodies and their destructors.
struct Brawl : support::Harness {
    explicit Brawl(unsigned seed) : random(seed) {}

    std::size_t pick(std::size_t count) { return random() % count; }

    void spawn() {
        tasks.push_back(
            rt.spawn([this](tc::Context ctx) { return fight(ctx, 0); }, crowd[pick(crowd.size())]));
    }

    void meddle(tc::Context& ctx) {
        const tc::Handle victim = tasks[tasks.size() - 1 - pick(std::min<std::size_t>(tasks.size(), 8))];
        switch (pick(40)) {
            case 0: ctx.cancel(victim); break;
            case 1: ctx.pause(victim); break;
            case 2: ctx.resume_all(); break;
            case 3: ctx.set_speed(victim, 2); break;
            case 4:
            case 5: ctx.after(1ms, [](tc::Context& own) { own.deliver(own.entity(), Ping{}); }); break;
            case 6:
            case 7:
            case 8: ctx.deliver(crowd[pick(crowd.size())], Ping{}); break;
            case 9: ctx.send(crowd[pick(crowd.size())], Ping{}); break;
            default: break;
        }
    }

    tc::Task<> fight(tc::Context ctx, int depth) {
        ++alive;
        const OnExit guard([&] {
            meddle(ctx);
            --alive;
        });
        for (std::size_t turns = pick(4); turns > 0; --turns) {
            meddle(ctx);
            ++waits;
            const std::size_t choice = pick(depth < 3 ? 8 : 4);
            if (choice == 0) co_await (1ms * pick(20));
            if (choice == 1) co_await ctx.frames();
            if (choice == 2) co_await ctx.receive<Ping>(50ms);
            if (choice == 3)
                co_await ctx.receive<Ping>([&](const Ping&) { return meddle(ctx), pick(2) == 0; }, 50ms);
            if (choice == 4) co_await fight(ctx, depth + 1);
            if (choice == 5) co_await tc::all(fight(ctx, depth + 1), fight(ctx, depth + 1));
            if (choice >= 6)
                co_await tc::any(fight(ctx, depth + 1), ctx.receive<Ping>(), fight(ctx, depth + 1));
        }
    }

    std::mt19937 random;
    std::vector<tc::Entity> crowd{rt.create(), rt.create()};
    std::vector<tc::Handle> tasks;
    int alive = 0;
    int waits = 0;
};

TEST(TaskBrawl, EveryTaskEndsOnceAndEveryFrameIsDestroyed) {
    for (unsigned seed = 0; seed < 20; ++seed) {
        Brawl brawl(seed);
        std::size_t ended = 0;
        for (int frame = 0;
             frame < 300 || (frame < 5'000 && brawl.rt.count(tc::Select().of(tc::WorkKind::task)) > 0);
             ++frame) {
            if (frame < 300) {
                brawl.rt.on_end((brawl.spawn(), brawl.tasks.back()), [&] { ++ended; });
            } else {
                brawl.rt.resume_all();
            }
            brawl.rt.update(10ms);
        }
        EXPECT_EQ(ended, 300U) << seed;
        EXPECT_EQ(brawl.alive, 0) << seed;
        EXPECT_GT(brawl.waits, 500) << seed;
    }
}

}  // namespace
}  // namespace task_tests
