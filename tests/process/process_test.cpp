#include "support/probes.hpp"

namespace support {
namespace {

using tc::Context;
using tc::Duration;
using tc::ErrorCode;
using tc::Handle;
using tc::Reason;
using tc::Status;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

using Process = RuntimeTest;
using Chain = RuntimeTest;

struct Steps {
    std::vector<Duration>* seen;
    void on_update(Duration dt) const { seen->push_back(dt); }
};

struct Once {
    static void on_update(Context& ctx) { ctx.succeed(); }
};

TEST_F(Process, RunsNothingUntilTheNextUpdate) {
    const Handle work = rt.attach(logged(*this, "a", succeed));
    EXPECT_EQ(rt.status(work), Status::not_started);
    EXPECT_THAT(log, IsEmpty());
    EXPECT_EQ(rt.update(10ms).succeeded, 1U);
    EXPECT_THAT(log, ElementsAre("a init@0", "a success@10", "a freed@10"));
    EXPECT_EQ(rt.status(work), Status::succeeded);
}

TEST_F(Process, RunsTheFinalHookOfItsOutcome) {
    const Handle failing = rt.attach(logged(*this, "a", fail));
    const Handle aborted = rt.attach(logged(*this, "b"));
    EXPECT_EQ(rt.update(0s).failed, 1U);
    EXPECT_EQ(rt.status(aborted), Status::running);
    EXPECT_TRUE(rt.cancel(aborted));
    EXPECT_FALSE(rt.cancel(aborted));
    EXPECT_THAT(log, ElementsAre("a init@0", "b init@0", "a fail@0", "a freed@0", "b abort@0", "b freed@0"));
    EXPECT_EQ(rt.outcome(failing), failed(Reason::requested));
    EXPECT_EQ(rt.outcome(aborted), cancelled(Reason::requested));
    EXPECT_EQ(rt.update(0s).cancelled, 1U);
    EXPECT_EQ(rt.update(0s).cancelled, 0U);
}

TEST_F(Process, ThatNeverBeganIsOnlyFreed) {
    rt.cancel(rt.attach(logged(*this, "a")));
    rt.update(1s);
    EXPECT_THAT(log, ElementsAre("a freed@0"));
}

TEST_F(Process, KeepsItsFirstOutcomeAndFinishesItsHook) {
    const Handle work = rt.attach(logged(*this, "a", [this](Context& ctx) {
        ctx.succeed();
        ctx.fail();
        EXPECT_FALSE(ctx.cancel(ctx.handle()));
        note("still here");
    }));
    rt.update(0s);
    EXPECT_THAT(log, ElementsAre("a init@0", "still here@0", "a success@0", "a freed@0"));
    EXPECT_EQ(rt.status(work), Status::succeeded);
}

TEST_F(Process, ThatEndsInInitIsNeverUpdated) {
    rt.attach(Script{.init = succeed, .update = [](Context&) { ADD_FAILURE(); }});
    EXPECT_EQ(rt.update(1s).succeeded, 1U);
}

TEST_F(Process, FirstGetsTheTimeSinceItBegan) {
    std::vector<Duration> seen;
    rt.after(30ms, [&](Context& ctx) { ctx.attach(Steps{&seen}); });
    run(200ms, 100ms);
    EXPECT_THAT(seen, ElementsAre(70ms, 100ms));
}

TEST_F(Process, AttachedInAnUpdateGetsNoEarlierTime) {
    std::vector<Duration> seen;
    rt.attach(Script{.update = [&](Context& ctx) { ctx.attach(Steps{&seen}); }});
    rt.update(100ms);
    EXPECT_EQ(rt.count(), 2U);
    EXPECT_THAT(seen, IsEmpty());
    rt.update(20ms);
    EXPECT_THAT(seen, ElementsAre(20ms));
}

TEST_F(Process, UpdatesKeepStartOrderThroughPausesAndSleeps) {
    std::string order;
    const auto letter = [&](char c) { return [&order, c](Context&) { order += c; }; };
    rt.attach(Script{.init = [](Context& ctx) { ctx.sleep(1500ms); }, .update = letter('a')});
    const Handle b = rt.attach(Script{.update = letter('b')});
    rt.attach(Script{.update = letter('c')});
    rt.update(0s);
    rt.pause(b);
    rt.update(1s);
    rt.resume(b);
    rt.update(1s);
    EXPECT_EQ(order, "bc" + std::string("c") + "abc");
}

TEST_F(Process, CancelledByAnEarlierOneMissesThatUpdate) {
    Handle later;
    rt.attach(Script{.update = [&](Context& ctx) { ctx.cancel(later); }});
    later = rt.attach(logged(*this, "b", [](Context&) { ADD_FAILURE(); }));
    rt.update(1ms);
    EXPECT_THAT(log, ElementsAre("b init@0", "b abort@1", "b freed@1"));
}

TEST_F(Process, GetsNoTimeForAPause) {
    std::vector<Duration> seen;
    const Handle work = rt.attach(Steps{&seen});
    rt.after(30ms, [=](Context& ctx) { ctx.pause(work); });
    rt.after(180ms, [=](Context& ctx) { ctx.resume(work); });
    rt.update(100ms);
    EXPECT_EQ(rt.status(work), Status::paused);
    rt.update(100ms);
    EXPECT_THAT(seen, ElementsAre(50ms));
}

TEST_F(Process, CanPauseItself) {
    int updates = 0;
    const Handle work = rt.attach(Script{.update = [&](Context& ctx) {
        ++updates;
        ctx.pause();
    }});
    run(1s);
    EXPECT_EQ(updates, 1);
    EXPECT_TRUE(rt.resume(work));
    run(1s);
    EXPECT_EQ(updates, 2);
}

TEST_F(Process, GetsNoTimeForASleep) {
    struct Napper : Steps {
        void on_init(Context& ctx) { ctx.sleep(250ms); }
    };
    std::vector<Duration> seen;
    const Handle work = rt.attach(Napper{{&seen}});
    rt.update(100ms);
    EXPECT_EQ(rt.status(work), Status::running);
    rt.pause(work);
    rt.update(1s);
    rt.resume(work);
    run(300ms, 100ms);
    EXPECT_THAT(seen, ElementsAre(50ms, 100ms));
}

TEST_F(Process, AloneCanSleepAndOnlyForAValidTime) {
    rt.after(0s, [](Context& ctx) { ctx.sleep(1s); });
    rt.attach(Script{.init = [](Context& ctx) { ctx.sleep(-1s); }, .update = succeed});
    EXPECT_EQ(rt.update(0s).succeeded, 2U);
    EXPECT_THAT(take_errors(), ElementsAre(ErrorCode::wrong_kind, ErrorCode::bad_time));
}

TEST_F(Process, GoesByItsClockAndIsSkippedWhileThatIsStopped) {
    std::vector<Duration> seen;
    const tc::Clock clock = rt.create_clock({.scale = 0.5});
    rt.attach(Steps{&seen}, {.clock = clock});
    rt.update(100ms);
    rt.update(0s);
    rt.pause(clock);
    rt.update(100ms);
    rt.advance(clock, 7ms);
    run(200ms, 100ms);
    EXPECT_THAT(seen, ElementsAre(50ms, 0ms, 7ms));
}

TEST_F(Process, SeesItselfThroughItsContext) {
    const tc::Entity hero = rt.create({.key = 7});
    Handle work;
    int checks = 0;
    const auto check = [&](Context& ctx) {
        EXPECT_EQ(ctx.entity(), hero);
        EXPECT_EQ(ctx.key(), 7U);
        EXPECT_EQ(ctx.handle(), work);
        EXPECT_FALSE(ctx.skipping());
        ++checks;
    };
    work = rt.attach(Script{.init = check, .update = check, .abort = check}, hero);
    EXPECT_THAT(std::string(rt.name(work)), HasSubstr("Script"));
    rt.update(1s);
    rt.destroy(hero);
    EXPECT_EQ(checks, 3);
}

TEST_F(Process, OwnsWhatItStartsExceptFromAFinalHook) {
    rt.attach(Script{.init = [this](Context& ctx) { ctx.after(1s, noting("owned")); },
                     .update = succeed,
                     .success = [this](Context& ctx) { ctx.after(1s, noting("left behind")); }});
    rt.update(0s);
    rt.update(2s);
    EXPECT_THAT(log, ElementsAre("left behind@1000"));
}

TEST_F(Process, MayBeMoveOnlyAndLarge) {
    struct Big {
        std::unique_ptr<int> value;
        std::array<char, 100'000> bulk{};
        void on_update(Context& ctx) const { *value == 5 && bulk.back() == 0 ? ctx.succeed() : ctx.fail(); }
    };
    rt.attach(Big{std::make_unique<int>(5)});
    EXPECT_EQ(rt.update(0s).succeeded, 1U);
}

TEST_F(Process, SeventyThousandSucceedInOneUpdate) {
    for (int i = 0; i < 70'000; ++i) rt.attach(Once{});
    EXPECT_EQ(rt.count(), 70'000U);
    EXPECT_EQ(rt.update(1ms).succeeded, 70'000U);
    EXPECT_EQ(rt.count(), 0U);
}

TEST_F(Process, CancellingEverythingFromAnUpdateLeavesNothing) {
    rt.attach(logged(*this, "done", succeed)).then(logged(*this, "successor"));
    rt.attach(logged(*this, "caller", [this](Context& ctx) {
        ctx.attach(logged(*this, "unstarted"), {.owner = ctx.root_owner()});
        EXPECT_EQ(ctx.cancel_all(), 3U);
    }));
    const tc::UpdateReport report = rt.update(0s);
    EXPECT_EQ(report.succeeded, 1U);
    EXPECT_EQ(report.cancelled, 3U);
    EXPECT_EQ(rt.count(), 0U);
    EXPECT_THAT(
        log, UnorderedElementsAre("done init@0", "done success@0", "done freed@0", "successor freed@0",
                                  "caller init@0", "caller abort@0", "caller freed@0", "unstarted freed@0"));
}

TEST_F(Process, CanBeCancelledAtTheNextUpdate) {
    const Handle work = rt.attach(logged(*this, "a"));
    rt.attach(logged(*this, "b"), {.tag = "b"});
    rt.update(1s);
    EXPECT_TRUE(rt.cancel(work, tc::When::next_update));
    EXPECT_EQ(rt.cancel_all({}, tc::When::next_update), 2U);
    const Handle later = rt.attach(Idle{});
    EXPECT_EQ(rt.status(work), Status::running);
    log.clear();
    EXPECT_EQ(rt.update(1s).cancelled, 2U);
    EXPECT_THAT(log, ElementsAre("b abort@1000", "b freed@1000", "a abort@1000", "a freed@1000"));
    EXPECT_TRUE(rt.alive(later));
    EXPECT_FALSE(rt.cancel(work, tc::When::next_update));
}

TEST_F(Chain, GoesOnOnlyAfterSuccess) {
    rt.attach(Script{.update = succeed}).then(logged(*this, "next"));
    const tc::Started second = rt.attach(Script{.update = fail}).then(logged(*this, "second"));
    const Handle third = second.then(logged(*this, "third"));
    const tc::UpdateReport report = rt.update(10ms);
    EXPECT_THAT(log, ElementsAre("third freed@10", "second freed@10", "next init@10"));
    EXPECT_EQ(rt.outcome(second), cancelled(Reason::predecessor));
    EXPECT_EQ(rt.outcome(third), cancelled(Reason::predecessor));
    EXPECT_EQ(report.cancelled, 2U);
}

TEST_F(Chain, PassesOnEntityOwnerClockAndTag) {
    const tc::Entity hero = rt.create();
    const tc::Entity level = rt.create();
    const tc::Clock clock = rt.create_clock({.scale = 2});
    const Handle last = rt.after(1s, [] {}, hero, {.owner = level, .clock = clock, .tag = "t"})
                            .then(noting("called"))
                            .then(Idle{});
    EXPECT_EQ(rt.count(tc::Select(hero).owned_by(level).tagged("t")), 3U);
    EXPECT_EQ(rt.clock_of(last), clock);
    rt.update(1s);
    EXPECT_THAT(log, ElementsAre("called@500"));
    EXPECT_EQ(rt.status(last), Status::running);
}

TEST_F(Chain, StartsSeveralSuccessorsInOrderAndTheirDelaysFromThen) {
    const Handle first = rt.after(1s, [] {});
    const Handle a = rt.after(1s, noting("a"));
    EXPECT_TRUE(rt.chain(first, a));
    EXPECT_TRUE(rt.chain(first, rt.after(1s, noting("b"))));
    EXPECT_TRUE(rt.append(first, rt.after(1s, noting("c"))));
    EXPECT_EQ(rt.next(first), a);
    EXPECT_EQ(rt.status(a), Status::not_started);
    rt.update(5s);
    EXPECT_THAT(log, ElementsAre("a@2000", "b@2000", "c@3000"));
    EXPECT_FALSE(rt.next(first));
}

TEST_F(Chain, CancelledInTheMiddleKeepsItsHead) {
    const tc::Started head = rt.after(1s, noting("head"));
    const tc::Started middle = head.then(noting("middle"));
    const Handle tail = middle.then(noting("tail"));
    rt.cancel(middle);
    EXPECT_EQ(rt.outcome(tail), cancelled(Reason::predecessor));
    EXPECT_FALSE(rt.next(head));
    rt.update(1s);
    EXPECT_THAT(log, ElementsAre("head@1000"));
}

TEST_F(Chain, ADetachedSuccessorWaitsPausedWithItsOwn) {
    const tc::Started head = rt.attach(Idle{});
    const tc::Started middle = head.then(noting("middle"));
    middle.then(noting("tail"));
    EXPECT_EQ(rt.detach(head), Handle(middle));
    EXPECT_FALSE(rt.detach(head));
    rt.cancel(head);
    rt.update(1s);
    EXPECT_EQ(rt.status(middle), Status::paused);
    rt.resume(middle);
    rt.update(1s);
    EXPECT_THAT(log, ElementsAre("middle@1000", "tail@1000"));
}

TEST_F(Chain, ADetachedSuccessorCanFollowOtherWorkEndedOrNot) {
    const Handle done = rt.after(0s, [] {});
    const tc::Started head = rt.attach(Idle{});
    head.then(noting("a"));
    head.then(noting("b"));
    rt.update(1s);
    EXPECT_TRUE(rt.chain(rt.after(1s, [] {}), rt.detach(head)));
    EXPECT_TRUE(rt.chain(done, rt.detach(head)));
    rt.update(5s);
    EXPECT_THAT(log, ElementsAre("b@1000", "a@2000"));
}

TEST_F(Chain, ToWorkThatDidNotSucceedCancelsAtOnce) {
    const tc::Started gone = rt.attach(Idle{});
    rt.cancel(gone);
    EXPECT_EQ(rt.outcome(gone.then(Idle{})), cancelled(Reason::predecessor));
    EXPECT_FALSE(rt.chain(rt.attach(Idle{}), gone));
}

TEST_F(Chain, RefusesCyclesAndWorkThatHasBegunOrIsChained) {
    const Handle begun = rt.attach(Idle{});
    rt.update(0s);
    const tc::Started a = rt.attach(Idle{});
    const Handle c = a.then(Idle{}).then(Idle{});
    EXPECT_FALSE(rt.chain(a, a));
    EXPECT_FALSE(rt.chain(c, a));
    EXPECT_THAT(last_message, HasSubstr("would wait for itself"));
    EXPECT_FALSE(rt.chain(a, begun));
    EXPECT_FALSE(rt.chain(begun, c));
    EXPECT_FALSE(rt.chain(begun, rt.on_end(a, [] {})));
    EXPECT_EQ(take_errors(), std::vector(5, ErrorCode::wrong_state));
    rt.update(0s);
    EXPECT_EQ(rt.status(a), Status::running);
}

// Built from its tail, which is the worse order for the search for cycles.
TEST_F(Chain, NeedsNoStackHoweverLong) {
    constexpr std::size_t length = 1'000'000;
    const auto link = [this] { return rt.after(1ms, [] {}); };
    Handle head = link();
    for (std::size_t i = 1; i < length; ++i) {
        const Handle earlier = link();
        rt.chain(earlier, std::exchange(head, earlier));
    }
    rt.cancel(head);
    EXPECT_EQ(rt.update(0s).cancelled, length);

    Handle tail = link();
    for (int i = 1; i < 50'000; ++i) {
        const Handle later = link();
        rt.chain(std::exchange(tail, later), later);
    }
    EXPECT_EQ(rt.update(50s).succeeded, 50'000U);
}

}  // namespace
}  // namespace support
