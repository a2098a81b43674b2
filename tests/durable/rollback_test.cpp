// Durable tasks in snapshots, and under check_sync.

#include "durable/fixture.hpp"

namespace durable_tests {
namespace {

struct DurableRollback : DurableTest {
    // Starts a task that counts the calls of its function.
    tc::Handle start_counted(int& calls, tc::Duration period) {
        const auto quest = [&calls, period](tc::Durable ctx) -> tc::DurableTask {
            ++calls;
            for (int round = 1;; ++round) {
                co_await period;
                pay(ctx, round);
            }
        };
        return rt.spawn(quest, hero);
    }
    void expect_out_of_sync(const char* cause) {
        const tc::Result result = tc::check_sync(rt, village, [&] { rt.update(1s); });
        things::expect_refused(*this, result, tc::ErrorCode::out_of_sync, cause);
    }

    tc::SnapshotRing<Village> ring{rt, 4};
};

TEST_F(DurableRollback, OnlyATaskWhoseJournalChangedIsRebuiltAndOnlyWhenItGoesOn) {
    // With an object that has a destructor, a restore takes another road.
    for (const bool has_destructors : {false, true}) {
        if (has_destructors) rt.after(1h, [text = std::string("x")] {});
        int idle = 0;
        int busy = 0;
        start_counted(idle, 10s);
        start_counted(busy, 1s);
        village.gold = 0;
        rt.update(2500ms);
        ASSERT_TRUE(ring.store(0, village));
        rt.update(2s);
        ASSERT_TRUE(ring.restore(0, village));
        rt.update(400ms);
        EXPECT_EQ(busy, 1);
        rt.update(7100ms);
        EXPECT_EQ(busy, 2);
        EXPECT_EQ(idle, 1);
        EXPECT_EQ(village.gold, 56);
        rt.cancel_all();
    }
}

TEST_F(DurableRollback, SnapshotsOfDifferentFuturesEachStayGood) {
    start([](tc::Durable ctx) -> tc::DurableTask {
        int sum = 0;
        for (;;) {
            const auto hit = co_await ctx.receive<Hit>();
            say(ctx, std::to_string(sum = (sum * 10) + hit->damage));
        }
    });
    rt.update(0s);
    rt.deliver(hero, Hit{1});
    ASSERT_TRUE(ring.store(0, village));
    for (const int future : {2, 3}) {
        ASSERT_TRUE(ring.restore(0, village));
        rt.deliver(hero, Hit{future});
        ASSERT_TRUE(ring.store(future, village));
    }
    reload();
    log.clear();
    for (const int frame : {2, 3, 0}) {
        ASSERT_TRUE(ring.restore(frame, village));
        rt.deliver(hero, Hit{9});
    }
    EXPECT_THAT(log, ElementsAre("129@0", "139@0", "19@0"));
}

TEST_F(DurableRollback, ASnapshotsSizeDoesNotDependOnTheJournalAndRollingBackAllocatesNothing) {
    int calls = 0;
    start_counted(calls, 1ms);
    tc::Snapshot early;
    tc::Snapshot late;
    rt.update(1ms);
    ASSERT_TRUE(rt.snapshot(early));
    rt.update(2s);
    ASSERT_TRUE(rt.snapshot(late));
    EXPECT_LE(late.size(), early.size() + 1024);
    std::size_t warm = 0;
    for (int round = 0; round < 5; ++round) {
        warm = memory.allocations;
        ASSERT_TRUE(rt.restore(late));
        rt.update(10ms);
        ASSERT_TRUE(rt.snapshot(early));
    }
    EXPECT_EQ(memory.allocations, warm);
}

TEST_F(DurableRollback, AJournalledMessageLivesAsLongAsATaskOrASnapshotNeedsIt) {
    struct Parcel {
        support::Farewell farewell;
    };
    const tc::Handle task = start([](tc::Durable ctx) -> tc::DurableTask {
        for (;;) co_await ctx.receive<Parcel>();
    });
    rt.update(0s);
    rt.deliver(hero, Parcel{support::farewell(noting("freed"))});
    tc::Snapshot snapshot;
    ASSERT_TRUE(rt.snapshot(snapshot));
    things::expect_refused(*this, rt.save_file("unused"), tc::ErrorCode::cannot_capture,
                           "needs register_type");
    rt.cancel(task);
    EXPECT_THAT(log, IsEmpty());
    snapshot.clear();
    EXPECT_THAT(log, ElementsAre("freed@0"));
}

TEST_F(DurableRollback, AGuardActsWhenItsScopeEndsButNotWhenItsCoroutineIsDropped) {
    struct Guard {
        explicit Guard(tc::Durable given) : ctx(given) {}
        Guard(const Guard&) = delete;
        Guard& operator=(const Guard&) = delete;
        ~Guard() {
            pay(ctx, 1);
        }  // NOLINT(bugprone-exception-escape): a call without a result throws nothing
        tc::Durable ctx;
    };
    const tc::Handle task = start([](tc::Durable ctx) -> tc::DurableTask {
        for (;;) {
            const Guard guard(ctx);
            co_await 1s;
        }
    });
    rt.update(1500ms);
    ASSERT_TRUE(ring.store(0, village));
    rt.update(1s);
    ASSERT_TRUE(ring.restore(0, village));
    reload();
    rt.update(1s);
    rt.cancel(task);
    EXPECT_EQ(village.gold, 2);
}

TEST_F(DurableRollback, CodeThatStraysAfterARestoreFailsTheTask) {
    bool changed = false;
    const tc::Handle task = start([&](tc::Durable ctx) -> tc::DurableTask {
        if (changed) pay(ctx, 1);
        for (;;) co_await 1s;
    });
    rt.update(1500ms);
    ASSERT_TRUE(ring.store(0, village));
    rt.update(1s);
    ASSERT_TRUE(ring.restore(0, village));
    changed = true;
    rt.update(1s);
    EXPECT_THAT(take_errors(), ElementsAre(tc::ErrorCode::out_of_sync));
    EXPECT_THAT(last_message, HasSubstr("entry 1: expected a wait for time, found once()"));
    EXPECT_EQ(rt.outcome(task), failed_by_error);
    EXPECT_EQ(village.gold, 0);
}

TEST_F(DurableRollback, CheckSyncFindsAOnceThatWritesToALocal) {
    start([](tc::Durable ctx) -> tc::DurableTask {
        bool rich = false;
        ctx.once([&] { rich = true; });
        if (rich) co_await ctx.frames(9);
        co_await 9s;
    });
    expect_out_of_sync(R"(task "quest" on entity "hero": its code strays from its journal at entry 2)");
}

struct Tally {
    int count = 0;
    void visit(tc::Visitor& v) { v("count", count); }
    tc::DurableTask operator()(tc::Durable ctx) {
        ctx.once([this] { ++count; });
        co_await 9s;
    }
};

TEST_F(DurableRollback, CheckSyncFindsAOnceThatWritesToAMember) {
    rt.spawn(Tally{});
    expect_out_of_sync("must write to no member");
}

TEST_F(DurableRollback, CheckSyncFindsPlainCodeThatChangesTheGameAndUndoesThat) {
    int calls = 0;
    start_counted(calls, 9s);
    start([this](tc::Durable /*ctx*/) -> tc::DurableTask {
        ++village.gold;
        co_await 9s;
    });
    expect_out_of_sync(R"(task "quest" on entity "hero": a rebuild changes the game's data)");
    EXPECT_EQ(village.gold, 1);
    EXPECT_EQ(rt.now(), 1s);
}

}  // namespace
}  // namespace durable_tests
