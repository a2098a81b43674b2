// A chart changes under a running machine, by a redefinition or between a save and a load. Both follow one
// rule.

#include "machine/support.hpp"

#include <functional>
#include <memory>

namespace {

using namespace support;
using testing::IsEmpty;
using Build = std::function<void(const tc::Chart&)>;
using Bytes = std::vector<std::byte>;
using Texts = std::vector<std::string>;

enum class Way : std::uint8_t { redefinition, load, paused_and_saved, saved_twice };

struct Patch : testing::TestWithParam<Way> {
    static void define(Stage& stage, const Build& build) {
        const tc::Chart chart = stage.rt.chart("quest");
        build(chart);
        stage.rt.define(chart);
    }
    void start(const Build& build, tc::Duration time) {
        define(*game, build);
        machine = game->rt.start(game->rt.find_machine("quest"), game->actor);
        game->story_after(time);
    }
    tc::LoadReport reload(const Build& build, const tc::Config& config = {}) {
        Bytes bytes;
        EXPECT_TRUE(game->rt.save(bytes));
        old = std::exchange(game, std::make_unique<Stage>(config));
        define(*game, build);
        return game->rt.load(bytes);
    }
    // A load from before the patch must report `decisions`.
    void patch(const Build& build, const Texts& decisions) {
        if (GetParam() == Way::paused_and_saved) game->rt.pause(machine);
        if (GetParam() == Way::redefinition || GetParam() == Way::paused_and_saved) {
            define(*game, build);
        } else {
            const tc::LoadReport report = reload(build);
            EXPECT_TRUE(report && report.losses.empty());
            Texts texts;
            for (const tc::Adjustment& one : report.adjustments) {
                EXPECT_EQ(std::pair(one.work, one.entity), std::pair(machine, game->actor));
                texts.emplace_back(one.text);
            }
            EXPECT_EQ(texts, decisions);
        }
        if (GetParam() == Way::paused_and_saved || GetParam() == Way::saved_twice) {
            const std::uint64_t hash = game->rt.hash();
            const tc::LoadReport report = reload(build);
            EXPECT_TRUE(report && report.adjustments.empty());
            EXPECT_EQ(game->rt.hash(), hash);
            game->rt.resume(machine);
        }
    }
    // Nothing happens until `time` has passed, and then `story` does.
    void expect_after(tc::Duration time, const std::string& story) const {
        EXPECT_EQ(game->story_after(time - 1ms), "");
        EXPECT_EQ(game->story_after(1ms), story);
    }

    std::unique_ptr<Stage> game = std::make_unique<Stage>();
    std::unique_ptr<Stage> old;
    tc::Handle machine;
};

const auto hint = Stage::say("hint");

TEST_P(Patch, ATimeoutIsFoundByItsLengthAndTargetAndALostOneIsDropped) {
    start([](auto& chart) { chart.state("on").after(3s).run(hint).after(30s).to("off"), chart.state("off"); },
          1s);
    patch(
        [](auto& chart) { chart.state("on").after(30s).to("failed"), chart.state("failed").formerly("off"); },
        {"state \"on\" loses a timeout of 3 s"});
    expect_after(29s, "-on +failed");
}

TEST_P(Patch, AGainedTimeoutStartsAndOneThatHasFiredDoesNot) {
    start([](auto& chart) { chart.state("on").after(1s).run(hint).after(9s).to("off"), chart.state("off"); },
          2s);
    patch(
        [](auto& chart) {
            chart.state("on").after(9s).to("off").after(4s).run(Stage::say("new")).after(1s).run(hint),
                chart.state("off");
        },
        {"state \"on\" gains a timeout of 4 s"});
    expect_after(4s, "new");
    expect_after(3s, "-on +off");
}

TEST_P(Patch, ATimeoutWithAnotherLengthIsANewOneUnlessItHasAName) {
    start(
        [](auto& chart) {
            chart.root().after(3s).run(hint).after(5s).named("end").to("on").state("on"), chart.state("off");
        },
        1s);
    patch(
        [](auto& chart) {
            chart.root().after(1s).named("end").to("off").after(2500ms).run(hint).state("on"),
                chart.state("off");
        },
        {"the root loses a timeout of 3 s", "the root gains a timeout of 2.5 s"});
    expect_after(2500ms, "hint");
    expect_after(1500ms, "-on +off");
}

TEST_P(Patch, ATimeoutMayGainOrLoseItsNameButAnotherNameIsAnotherTimeout) {
    start(
        [](auto& chart) {
            chart.state("on").after(2s).run(hint).after(3s).named("b").run(hint).after(4s).named("c").run(
                hint);
        },
        1s);
    patch(
        [](auto& chart) {
            chart.state("on")
                .after(4s)
                .named("d")
                .run(Stage::say("d"))
                .after(3s)
                .run(Stage::say("b"))
                .after(2s)
                .named("a")
                .run(Stage::say("a"));
        },
        {"state \"on\" loses the timeout \"c\"", "state \"on\" gains the timeout \"d\""});
    expect_after(1s, "a");
    expect_after(1s, "b");
    expect_after(2s, "d");
}

TEST_P(Patch, ANamedTimeoutThatWasEndlessStarts) {
    start([](auto& chart) { chart.state("on").after(tc::forever).named("t").run(hint); }, 1s);
    patch([](auto& chart) { chart.state("on").after(3s).named("t").run(hint); },
          {"state \"on\" gains the timeout \"t\""});
    expect_after(3s, "hint");
}

TEST_P(Patch, ChosenTimeoutsGoByTheirTargetsAndTwinsInOrder) {
    const auto after = [](tc::Duration time) { return [time] { return time; }; };
    start(
        [&](auto& chart) {
            chart.state("on").after(after(2s)).run(hint).after(after(3s)).run(hint).after(after(4s)).to("on");
        },
        1s);
    patch(
        [&](auto& chart) {
            chart.state("on")
                .after(after(9s))
                .to("on")
                .after(after(9s))
                .run(Stage::say("1"))
                .after(after(9s))
                .run(Stage::say("2"));
        },
        {});
    expect_after(1s, "1");
    expect_after(1s, "2");
    expect_after(1s, "-on +on");
}

TEST_P(Patch, AWaitThatBecomesAnAnimationStillEnds) {
    start([](auto& chart) { chart.state("line").after(2s).to("next"), chart.state("next"); }, 1s);
    patch(
        [](auto& chart) {
            chart.state("line").play(tc::wait(2s)).on_success().to("next"), chart.state("next");
        },
        {"state \"line\" loses a timeout of 2 s to \"next\"", "state \"line\" gains a body"});
    expect_after(2s, "-line +next");
}

TEST_P(Patch, ABodyThatHasEndedStartsAgainIfItsStateNowWaitsForIt) {
    start([](auto& chart) { chart.state("line").play(tc::wait(1s)), chart.state("next"); }, 2s);
    patch(
        [](auto& chart) {
            chart.state("line").play(tc::wait(1s)).on_success().to("next"), chart.state("next");
        },
        {"state \"line\" now waits for its body, which starts again"});
    expect_after(1s, "-line +next");
}

TEST_P(Patch, ABodyThatIsRunningGoesOn) {
    start([](auto& chart) { chart.state("line").play(tc::wait(3s)), chart.state("next"); }, 2s);
    patch(
        [](auto& chart) {
            chart.state("line").play(tc::wait(9s)).on_success().to("next"), chart.state("next");
        },
        {});
    expect_after(1s, "-line +next");
}

TEST_P(Patch, AlwaysTransitionsAreAskedAndAMissedCompletionIsTaken) {
    start([](auto& chart) { chart.state("a").state("done").final(), chart.state("b"); }, 1s);
    patch([](auto& chart) { chart.state("a").on_final().to("b").state("done").final(), chart.state("b"); },
          {});
    EXPECT_EQ(game->story(), "-done -a +b");
    patch([](auto& chart) { chart.state("a"), chart.state("b").always().to("a"); },
          {"state \"b\" has its always and when transitions asked"});
    EXPECT_EQ(game->story(), "-b +a");
}

TEST_P(Patch, AMachineThatEndsBeforeItMovesRunsItsExitHooks) {
    start([](auto& chart) { chart.state("a").exit(hint); }, 1s);
    patch([](auto& chart) { chart.state("a").exit(hint), chart.state("b"); }, {});
    game->rt.cancel(machine);
    EXPECT_EQ(game->story(), "-a hint");
}

INSTANTIATE_TEST_SUITE_P(Each, Patch,
                         testing::Values(Way::redefinition, Way::load, Way::paused_and_saved,
                                         Way::saved_twice));

using Reloads = Patch;

TEST_F(Reloads, OfAnUnchangedChartAskNothingUnlessTheVersionDiffers) {
    bool open = false;
    const Build build = [&](auto& chart) {
        chart.state("a").always().only_if([&] { return open; }).to("b"), chart.state("b");
    };
    start(build, 1s);
    open = true;
    EXPECT_THAT(reload(build).adjustments, IsEmpty());
    EXPECT_EQ(game->story(), "");
    EXPECT_EQ(reload(build, {.game_version = 2}).adjustments.at(0).kind,
              tc::Adjustment::Kind::transitions_asked);
    EXPECT_EQ(game->story(), "-a +b");
}

TEST_F(Reloads, AcceptAStateThatWasGoneBeforeTheSave) {
    const Build next = [](auto& chart) { chart.state("sleep"); };
    start([](auto& chart) { chart.state("patrol"), chart.state("sleep"); }, 1s);
    game->rt.pause(machine);
    define(*game, next);
    const tc::LoadReport report = reload(next);
    EXPECT_TRUE(report && report.losses.empty());
    EXPECT_EQ(report.adjustments.at(0).kind, tc::Adjustment::Kind::exit_skipped);
    for (Stage* stage : {old.get(), game.get()}) {
        EXPECT_EQ(stage->leaves(), "patrol");
        stage->rt.resume(machine);
        EXPECT_EQ(stage->story(), "-patrol +sleep");
    }
    EXPECT_EQ(game->rt.hash(), old->rt.hash());
}

TEST_F(Reloads, OfAnOldSaveKeepNoMoreEachTime) {
    start([](auto& chart) { chart.state("a").after(9s).to("a"); }, 1s);
    Bytes bytes;
    ASSERT_TRUE(game->rt.save(bytes));
    define(*game, [](auto& chart) { chart.state("a"); });
    for (int i = 0; i < 2; ++i) ASSERT_TRUE(game->rt.load(bytes));
    const std::size_t held = game->memory.bytes;
    for (int i = 0; i < 20; ++i) ASSERT_TRUE(game->rt.load(bytes));
    EXPECT_EQ(game->memory.bytes, held);
}

struct ChangedBodies : MachineTest {
    void define_patrol(const char* mark) {
        rt.define("patrol", tc::repeat_forever(tc::sequence(tc::mark(mark), tc::wait(1s))));
    }
};

TEST_F(ChangedBodies, StartAgainOnRequestWithoutLeavingTheState) {
    define_patrol("old");
    rt.define("hum", tc::wait(1h));
    const tc::State duty = chart.state("duty").parallel();
    duty.state("legs").play("patrol").on_fail().run(say("failed"));
    duty.state("eyes").body([](tc::Context& ctx) { return ctx.play(ctx.find_action("patrol")); });
    duty.state("mouth").play("hum");
    duty.state("hands").attach(Chore{});
    begin(chart);
    EXPECT_EQ(rt.restart_changed_bodies(), 0U);
    define_patrol("new");
    EXPECT_EQ(story_after(1500ms), "old old");
    EXPECT_EQ(rt.restart_changed_bodies(), 2U);
    EXPECT_EQ(story(), "new new");
    EXPECT_EQ(story_after(1s), "new new");
    EXPECT_EQ(rt.restart_changed_bodies(), 0U);
}

TEST_F(ChangedBodies, CanBeRestartedForOneChart) {
    const auto start = [&](const char* name) {
        const tc::Chart own = rt.chart(name);
        own.state("a").play("patrol");
        rt.start(rt.define(own), rt.create());
    };
    rt.define("patrol", tc::wait(1h));
    for (const char* name : {"tower", "tower", "wave"}) start(name);
    rt.update(1s);
    rt.define("patrol", tc::wait(2h));
    EXPECT_EQ(rt.restart_changed_bodies(rt.find_machine("tower")), 2U);
    rt.update(1s);
    EXPECT_EQ(rt.restart_changed_bodies(), 1U);
}

TEST_F(ChangedBodies, AreToldByTheirMessagesContentsEvenAfterALoad) {
    rt.register_type<Job>("Job");
    const auto define = [&](int number) {
        rt.define("patrol", tc::sequence(tc::wait(1h), tc::send(Job{number})));
    };
    define(1);
    chart.state("a").play("patrol");
    begin(chart);
    Bytes bytes;
    ASSERT_TRUE(rt.save(bytes) && rt.load(bytes));
    define(1);
    EXPECT_EQ(rt.restart_changed_bodies(), 0U);
    define(2);
    EXPECT_EQ(rt.restart_changed_bodies(), 1U);
}

TEST_F(ChangedBodies, IncludeEditedStepsAndWaitThroughAPauseAndASave) {
    chart.state("a").play(tc::wait(1h));
    begin(chart);
    rt.pause(machine);
    const tc::Chart next = rt.chart("test");
    next.state("b").formerly("a").play(tc::sequence(tc::mark("new"), tc::wait(1h)));
    rt.define(next);
    EXPECT_EQ(rt.restart_changed_bodies(), 1U);
    Bytes bytes;
    ASSERT_TRUE(rt.save(bytes) && rt.load(bytes));
    EXPECT_EQ(story(), "");
    rt.resume(machine);
    EXPECT_EQ(story(), "new");
    ASSERT_TRUE(rt.save(bytes) && rt.load(bytes));
    EXPECT_EQ(rt.restart_changed_bodies(), 0U);
}

}  // namespace
