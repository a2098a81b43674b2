// Machines under any frame rate, in snapshots, and in saves that meet a changed game.

#include "machine/support.hpp"

#include <tactus/snapshot.hpp>

#include <algorithm>
#include <random>

namespace {

using support::Chore;
using support::Job;
using support::Purse;
using support::Stage;
using tc::ErrorCode;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using Bytes = std::vector<std::byte>;

// A few workers who between them use all that a machine can remember, driven by the agenda alone.
struct Workshop : Stage {
    explicit Workshop(int fillers = 0) : Stage({.seed = 5, .require = tc::Capture::snapshots_and_saves}) {
        rt.register_type<Purse>("Purse");
        rt.register_type<Job>("Job");
        rt.register_type<Chore>("Chore");
        const auto some_time = [](tc::Context& ctx) {
            return tc::Duration(ctx.random().between(50, 900) * 1ms);
        };
        const auto pester = [](tc::Context& ctx) {
            ctx.send(ctx.entity(), Job{ctx.random().between(1, 9)}, {.after = 120ms});
        };
        const tc::Chart chart = rt.chart<Purse>("worker");
        for (int i = 0; i < fillers; ++i) chart.state("filler" + std::to_string(i));
        const tc::State day = chart.root().initial("day").state("day").parallel().after(3100ms).to("night");
        day.state("resume").history(tc::History::deep);
        const tc::State hands = day.state("hands");
        hands.state("idle").on<Job>().to("busy").run([](tc::Context& ctx, const Job& job) {
            ctx.mark(std::to_string(ctx.data<Purse>().gold += job.number) + "@" +
                     std::to_string(ctx.now().flicks()));
        });
        hands.state("busy")
            .defer<Job>()
            .play(tc::wait(400ms))
            .on_success()
            .to("idle")
            .after(some_time)
            .push("resting");
        hands.state("resting").defer_all().attach(Chore{}).after(70ms).pop().after(200ms).to("idle");
        const tc::State ears = day.state("ears");
        ears.state("listening").enter(pester).after(some_time).to("dozing");
        ears.state("dozing").after(90ms).back();
        chart.state("night").defer<Job>().after(500ms).to("resume");
        defined = rt.define(chart);
    }

    void open() {
        machine = rt.start(defined, actor);
        for (int i = 0; i < 3; ++i) rt.start(defined, rt.create(), Purse{i});
    }

    tc::Machine defined;
};

TEST(MachineRewind, ItDoesTheSameHoweverTimeIsCut) {
    Workshop whole;
    whole.open();
    whole.rt.update(20s);
    const std::string story = whole.story();
    EXPECT_GT(std::ranges::count(story, '@'), 50);
    for (const int rate : {7, 60, 144, 0}) {
        Workshop cut;
        cut.open();
        std::mt19937 random(1);
        while (rate == 0 && cut.rt.now() < 19s)
            cut.rt.update(tc::Duration::from_flicks(static_cast<std::int64_t>(random() % 70'000'000)));
        cut.run(20s - cut.rt.now(), tc::Duration::frame(std::max(rate, 1)));
        EXPECT_EQ(cut.story(), story);
        EXPECT_EQ(cut.rt.hash(), whole.rt.hash());
    }
}

TEST(MachineRewind, ItGoesOnTheSameFromASnapshotOrASaveOfAnyMoment) {
    for (const int fillers : {0, 70}) {
        Workshop game(fillers);
        game.open();
        tc::Snapshot snapshot;
        Bytes save;
        for (int moment = 0; moment < 30; ++moment) {
            SCOPED_TRACE(moment);
            if (moment % 7 == 3) game.rt.change_to(game.actor, "resting");
            if (moment % 5 == 1) game.rt.pause(game.machine);
            if (moment % 5 == 3) game.rt.resume(game.machine);
            ASSERT_TRUE(game.rt.snapshot(snapshot));
            ASSERT_TRUE(game.rt.save(save));
            const std::uint64_t before = game.rt.hash();
            const auto go_on = [&](Workshop& from) {
                EXPECT_EQ(from.rt.hash(), before);
                from.rt.resume(game.machine);
                from.rt.update(4s);
                const std::string story = from.story();
                return std::pair(story, from.rt.hash());
            };
            const auto expected = go_on(game);
            ASSERT_TRUE(game.rt.restore(snapshot));
            ASSERT_EQ(go_on(game), expected);
            Workshop loaded(fillers);
            ASSERT_TRUE(loaded.rt.load(save));
            ASSERT_EQ(go_on(loaded), expected);
            Workshop patched(70 - fillers);
            ASSERT_TRUE(patched.rt.load(save));
            patched.rt.resume(game.machine);
            ASSERT_EQ(patched.story_after(4s), expected.first);
            ASSERT_TRUE(game.rt.restore(snapshot));
            game.story_after(237ms);
        }
    }
}

TEST(MachineRewind, NothingIsAllocatedOnceWarm) {
    Workshop game;
    game.open();
    tc::Snapshot snapshot;
    ASSERT_TRUE(game.rt.snapshot(snapshot));
    const auto play = [&] {
        for (int i = 0; i < 100; ++i) game.rt.update(1s);
        EXPECT_TRUE(game.rt.alive(game.machine));
        EXPECT_TRUE(game.rt.restore(snapshot));
        return game.memory.allocations;
    };
    const std::size_t warm = play();
    EXPECT_EQ(play(), warm);
}

using MachineSnapshots = support::MachineTest;

TEST_F(MachineSnapshots, TheHashTellsApartWhatIsOnlyRemembered) {
    const tc::State day = chart.state("day");
    day.state("last").history();
    for (const char* name : {"a", "b"}) day.state(name);
    for (const char* name : {"c", "d", "e"}) chart.state(name);
    begin(chart);
    tc::Snapshot start;
    ASSERT_TRUE(rt.snapshot(start));
    const auto hash_after = [&](const char* remembered, bool push, const char* previous) {
        EXPECT_TRUE(rt.restore(start));
        rt.change_to(actor, remembered);
        push ? rt.push_state(actor, previous) : rt.change_to(actor, previous);
        rt.change_to(actor, "e");
        story();
        return rt.hash();
    };
    const std::uint64_t plain = hash_after("a", false, "c");
    EXPECT_EQ(hash_after("a", false, "c"), plain);
    EXPECT_NE(hash_after("b", false, "c"), plain);
    EXPECT_NE(hash_after("a", true, "c"), plain);
    EXPECT_NE(hash_after("a", false, "d"), plain);
}

TEST_F(MachineSnapshots, OneFromBeforeARedefinitionMovesToTheNewChart) {
    chart.state("a").after(1s).named("t").to("a");
    begin(chart);
    tc::Snapshot snapshot;
    ASSERT_TRUE(rt.snapshot(snapshot));
    chart = rt.chart("test");
    chart.state("b");
    chart.state("a").after(1s).named("t").to("b");
    rt.define(chart);
    EXPECT_EQ(story_after(1s), "-a +b");
    ASSERT_TRUE(rt.restore(snapshot));
    EXPECT_EQ(leaves(), "a");
    EXPECT_EQ(story_after(1s), "-a +b");
}

TEST_F(MachineSnapshots, ASaveKeepsTheShareOfAFrameThatAStateMissed) {
    const auto define = [](Stage& game) {
        const tc::Chart timed = game.rt.chart("timed");
        timed.state("a").after(300ms).to("b").run([](tc::Context& ctx) { ctx.pause(); });
        timed.state("b").update(
            [&game](tc::Duration dt) { game.log.push_back(std::to_string(dt.flicks())); });
        return game.rt.define(timed);
    };
    machine = rt.start(define(*this), actor);
    rt.update(1s);
    Bytes save;
    ASSERT_TRUE(rt.save(save));
    Stage loaded;
    define(loaded);
    ASSERT_TRUE(loaded.rt.load(save));
    loaded.rt.resume(machine);
    loaded.rt.update(1s);
    EXPECT_THAT(loaded.log, ElementsAre(std::to_string(tc::flicks_per_second)));
}

// A save of a machine in "work" and "dig", half-way through a timeout, with a chore and a deferred job.
struct Patched : testing::Test, Stage {
    Patched() {
        Stage old;
        for (tc::Runtime* runtime : {&old.rt, &rt}) {
            runtime->register_type<Purse>("Purse");
            runtime->register_type<Chore>("Chore");
        }
        old.rt.register_type<Job>("Job");
        const tc::Chart was = old.rt.chart<Purse>("miner");
        was.state("sleep");
        was.state("work").state("dig").attach(Chore{}).defer<Job>().after(1s).named("shift").to("sleep");
        machine = old.rt.start(old.rt.define(was), old.actor, Purse{7});
        old.rt.push_state(old.actor, "dig");
        old.rt.send(old.actor, Job{});
        old.run(500ms);
        EXPECT_TRUE(old.rt.save(save));
    }

    tc::LoadReport load(tc::OnMismatch policy = tc::OnMismatch::refuse, bool with_jobs = true) {
        if (with_jobs) rt.register_type<Job>("Job");
        if (!rt.find_machine("miner")) rt.define(chart);
        return rt.load(save, {}, policy);
    }

    Bytes save;
    tc::Chart chart = rt.chart<Purse>("miner");
};

TEST_F(Patched, ARenamedStateCarriesOn) {
    chart.state("work").state("mine").formerly("dig").defer<Job>().after(9s).named("shift").pop();
    chart.state("nap").formerly("sleep").enter(noting("nap")).on<Job>().run(say("job"));
    ASSERT_TRUE(load());
    EXPECT_EQ(story(), "");
    EXPECT_EQ(leaves(), "mine");
    EXPECT_EQ(story_after(1s), "aborted -mine -work +nap job");
    EXPECT_THAT(log, ElementsAre("nap@1000"));
}

TEST_F(Patched, ARemovedStateIsRefusedOrLeft) {
    chart.state("sleep");
    chart.state("work");
    EXPECT_EQ(load().code, ErrorCode::save_mismatch);
    EXPECT_THAT(take_errors(), ElementsAre(ErrorCode::save_mismatch));
    EXPECT_THAT(last_message, HasSubstr("\"dig\""));
    EXPECT_FALSE(rt.machine_of(actor));

    const tc::LoadReport report = load(tc::OnMismatch::drop);
    ASSERT_EQ(report.losses.size(), 1U);
    EXPECT_TRUE(report.losses[0].restarted);
    EXPECT_EQ(report.losses[0].work, machine);
    EXPECT_EQ(story_after(2s), "aborted -dig");
    EXPECT_EQ(leaves(), "work");
    EXPECT_EQ(rt.data<Purse>(actor)->gold, 7);
    EXPECT_EQ(rt.count(), 0U);
}

TEST_F(Patched, StatesThatNoLongerGoTogetherAreAMismatch) {
    chart.state("work");
    chart.state("dig");
    EXPECT_EQ(load().code, ErrorCode::save_mismatch);
    EXPECT_THAT(take_errors(), ElementsAre(ErrorCode::save_mismatch));
    ASSERT_TRUE(load(tc::OnMismatch::drop));
    EXPECT_EQ(story(), "-work");
    EXPECT_EQ(leaves(), "dig");
}

TEST_F(Patched, NewStatesAroundAndInsideAreEnteredByTheNextUpdateAndARememberedOneMayGo) {
    const tc::State life = chart.state("life").parallel();
    life.state("work").state("dig").state("swing").update(noting("frame"));
    life.state("mood");
    const tc::LoadReport report = load();
    EXPECT_TRUE(report);
    EXPECT_THAT(report.losses, IsEmpty());
    EXPECT_THAT(log, IsEmpty());
    EXPECT_EQ(story(), "+life +swing +mood");
    EXPECT_THAT(log, ElementsAre("frame@500"));
    rt.pop_state(actor);
    EXPECT_EQ(story_after(2s), "");
}

TEST_F(Patched, ADeferredMessageWhoseTypeIsGoneIsDroppedAlone) {
    chart.state("sleep");
    chart.state("work").state("dig").after(1s).to("sleep");
    ASSERT_TRUE(load(tc::OnMismatch::drop, false));
    EXPECT_EQ(story_after(1s), "aborted -dig -work +sleep");
}

TEST_F(Patched, AMachineWhoseChartIsGoneIsDropped) {
    chart = rt.chart("other");
    ASSERT_TRUE(load(tc::OnMismatch::drop));
    EXPECT_EQ(rt.outcome(machine), (tc::Outcome{tc::Status::cancelled, tc::Reason::save_mismatch}));
    EXPECT_FALSE(rt.machine_of(actor));
    EXPECT_EQ(story_after(2s), "");
}

}  // namespace
