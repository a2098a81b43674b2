// Trees in C++. Their rules are tested in full through the tool, against a model, in tests/scenes.

#include "persist/things.hpp"
#include "support/probes.hpp"

#include <tactus/inspect.hpp>
#include <tactus/snapshot.hpp>
#include <tactus/task.hpp>
#include <tactus/tree.hpp>

namespace {

using tc::Status;
using testing::ElementsAre;
using testing::IsEmpty;
using things::Hit;

struct Game : support::Harness {
    Game() {
        rt.register_type<Hit>("Hit");
        rt.on_mark([this](std::string_view name) { note(std::string(name)); });
    }

    auto below(float limit) {
        return [this, limit](tc::Context& ctx) { return ++askings, ctx.value(hp) < limit; };
    }
    static auto duty(const char* name, tc::Duration time = tc::forever) {
        return tc::sequence(tc::mark(name), tc::wait(time));
    }
    void set_hp(float value) {
        rt.set(guard, hp, value);
        rt.update(1s);
    }

    // It has every step, and all its functions have names.
    tc::Action whole_tree() {
        const auto hurt = rt.function("hurt", below(5));
        const auto fear = rt.function(
            "fear", [this](tc::Context& ctx) { return 9.0 - static_cast<double>(ctx.value(hp)); });
        const auto boredom = rt.function("boredom", [] { return 1.0; });
        const auto pause = rt.function(
            "pause", [](tc::Context& ctx) { return tc::Duration(ctx.random().between(1, 9) * 50ms); });
        const tc::Param<tc::Duration> time{"time"};
        const auto heal = tc::while_true(hurt, tc::by(hp, 6).over(2s)).every(300ms).spread();
        const auto fight =
            tc::cooldown("sword", 700ms, tc::sequence(tc::mark("strike"), tc::by(hp, -2).over(100ms)));
        const auto idle = tc::random(tc::weighted(2, tc::let(time, pause, tc::wait(time))),
                                     tc::try_to(tc::invert(duty("yawn", 200ms))));
        const auto wary = tc::parallel_need(1, tc::watch_until(hurt), tc::retry(tc::check_that(hurt), 2),
                                            tc::wait_for<Hit>().published(), idle);
        const auto rest =
            tc::best(tc::scored(fear, wary), tc::scored(boredom, tc::sequence(idle, tc::publish(Hit{}))))
                .margin(0.5);
        return rt.define("tree", tc::loop(tc::priority(tc::when(hurt, heal), fight, rest)));
    }

    tc::Entity guard = rt.create({.name = "guard"});
    tc::Property<float> hp = rt.variable<float>("hp", 10);
    int askings = 0;
};

struct Trees : testing::Test, Game {};

TEST_F(Trees, AConditionIsAskedOnlyWhenWhatItReadHasChanged) {
    const auto mana = rt.variable<int>("mana");
    rt.play(tc::priority(tc::when(below(5), duty("flee")), duty("patrol")), guard);
    rt.update(1s);
    rt.set(guard, mana, 3);
    rt.set(rt.create(), hp, 1);
    set_hp(10);
    EXPECT_EQ(askings, 1);
    rt.set(guard, hp, 7);
    set_hp(4);
    EXPECT_EQ(askings, 2);
    EXPECT_THAT(log, ElementsAre("patrol@0", "flee@2000"));
}

TEST_F(Trees, AFieldOfTheGameWakesItsWatchersWhenTheGameSaysSo) {
    int ammo = 0;
    const auto property = rt.property<int>("ammo", [&](tc::Key) { return &ammo; });
    const tc::Handle play =
        rt.play(tc::watch_until([&](tc::Context& ctx) { return ctx.value(property) > 0; }), guard);
    rt.update(1s);
    ammo = 1;
    rt.update(1s);
    EXPECT_TRUE(rt.alive(play));
    rt.note_change(guard, property);
    rt.update(0s);
    EXPECT_EQ(rt.status(play), Status::succeeded);
}

TEST_F(Trees, TheOldBranchIsCleanedUpBeforeTheNewOneBegins) {
    const support::Script walk{.abort = [this](tc::Context&) { note("stop"); }};
    rt.play(tc::priority(tc::when(below(5), duty("flee")), tc::process(walk)), guard);
    rt.update(1s);
    set_hp(1);
    EXPECT_THAT(log, ElementsAre("stop@1000", "flee@1000"));
}

TEST_F(Trees, ACooldownOutlivesItsPlayAndIsOverAtExactlyItsTime) {
    rt.play(tc::cooldown("dash", 2s, tc::sequence()), guard);
    rt.update(1999ms);
    EXPECT_FALSE(rt.ready(guard, "dash"));
    rt.after(1ms, [this](tc::Context& ctx) { note(ctx.ready(guard, "dash") ? "ready" : "not"); });
    rt.update(1ms);
    EXPECT_THAT(log, ElementsAre("ready@2000"));
}

TEST_F(Trees, AKnockBackFailsOnlyTheStepOfAStatesBody) {
    tc::Chart chart = rt.chart("m");
    chart.state("s").play(tc::fallback(tc::to(hp, 0).over(9s), duty("knocked")), {.fail_step = true});
    rt.start(rt.define(chart), guard);
    rt.update(1s);
    set_hp(3);
    EXPECT_THAT(log, ElementsAre("knocked@1000"));
}

TEST_F(Trees, AChartWatchesAndHearsWhatIsPublishedAlsoAfterALoad) {
    tc::Chart chart = rt.chart("m");
    chart.state("calm").on<Hit>().published().to("alert");
    chart.state("alert").watch(below(5)).to("down");
    chart.state("down");
    rt.start(rt.define(chart), guard);
    const auto reload_in = [&](const char* state) {
        rt.update(1s);
        things::Bytes bytes;
        return rt.save(bytes) && rt.load(bytes) && rt.is_in(guard, state);
    };
    rt.send(guard, Hit{});
    EXPECT_TRUE(reload_in("calm"));
    rt.publish(Hit{});
    EXPECT_TRUE(reload_in("alert"));
    rt.set(guard, hp, 1);
    EXPECT_TRUE(reload_in("down"));
}

TEST_F(Trees, AMarksHandlerGetsItsData) {
    rt.on_mark("hit", [this](const Hit& hit) { note(std::to_string(hit.damage)); });
    rt.play(tc::sequence(tc::mark("hit", Hit{7}), tc::mark("other")), guard);
    rt.update(0s);
    EXPECT_THAT(log, ElementsAre("hit@0", "7@0", "other@0"));
}

TEST_F(Trees, TheResultDoesNotDependOnHowTimeIsCutNorOnLoadsAndRollbacks) {
    rt.play(whole_tree(), guard);
    rt.update(30s);
    ASSERT_GT(log.size(), 10U);

    Game cut;
    cut.rt.play(cut.whole_tree(), cut.guard);
    things::Bytes bytes;
    for (int step = 0; step < 400; ++step) {
        tc::Snapshot before;
        ASSERT_TRUE(cut.rt.snapshot(before));
        const std::size_t lines = cut.log.size();
        cut.rt.update(400ms);
        ASSERT_TRUE(cut.rt.restore(before));
        cut.log.resize(lines);
        bytes.clear();
        ASSERT_TRUE(cut.rt.save(bytes) && cut.rt.load(bytes));
        cut.rt.update(75ms);
    }
    EXPECT_EQ(cut.log, log);
    EXPECT_EQ(cut.rt.value(cut.guard, cut.hp), rt.value(guard, hp));
}

TEST_F(Trees, AllocateNothingOnceWarm) {
    rt.on_mark([](std::string_view /*name*/) {});
    rt.play(whole_tree(), guard);
    for (int frame = 0; frame < 3000; ++frame) rt.update(1s);
    const std::size_t warm = memory.allocations;
    for (int frame = 0; frame < 500; ++frame) rt.update(1s);
    EXPECT_EQ(memory.allocations, warm);
}

TEST_F(Trees, AnyConditionMayCancelThePlayOrDestroyItsEntity) {
    for (int turn = 0; turn < 24; ++turn) {
        const tc::Entity victim = rt.create();
        int left = turn / 2;
        const auto ask = [&](tc::Context& ctx) {
            if (left-- == 0) turn % 2 == 0 ? ctx.cancel(ctx.handle()) : ctx.destroy(victim);
            return true;
        };
        const auto score = [&](tc::Context& ctx) { return ask(ctx) ? 1.0 : 0.0; };
        const auto inner =
            tc::best(tc::scored(score, tc::random(tc::weighted(score, tc::invert(tc::watch_until(ask))))));
        const auto tree = tc::priority(tc::when(ask, inner), tc::while_true(ask, tc::wait(1s)).every(400ms));
        const tc::Handle play = rt.play(tc::loop(tree), victim);
        rt.update(5s);
        EXPECT_EQ(rt.status(play), Status::cancelled) << turn;
    }
}

TEST_F(Trees, LoopsThatWakeThemselvesAreCut) {
    const tc::Param<float> more{"more"};
    const auto raise =
        tc::let(more, [this](tc::Context& ctx) { return ctx.value(hp) + 1; }, tc::set(hp, more));
    rt.play(tc::parallel(tc::loop(raise), tc::loop(raise)), guard);
    rt.update(1s);
    EXPECT_THAT(take_errors(), testing::Contains(tc::ErrorCode::runaway));
}

TEST_F(Trees, BadSettingsAreRefused) {
    EXPECT_FALSE(rt.define("a", tc::parallel_need(2, tc::wait(1s))));
    EXPECT_FALSE(rt.define("b", tc::retry(tc::wait(1s), -1)));
    EXPECT_FALSE(rt.define("c", tc::loop(tc::wait(1s)).every(0s)));
    EXPECT_FALSE(rt.define("d", tc::when(below(1), tc::wait(1s))));
    EXPECT_THAT(take_errors(), ElementsAre(tc::ErrorCode::bad_value, tc::ErrorCode::bad_value,
                                           tc::ErrorCode::bad_time, tc::ErrorCode::bad_definition));
}

TEST_F(Trees, FinishingAndSkippingEndALoopButNotBeforeAChoice) {
    const auto idle = tc::loop(duty("idle", 1s));
    const tc::Handle finished =
        rt.play(tc::parallel(idle, tc::watch_until(below(0)), tc::loop(tc::check_that(below(0)))), guard);
    rt.update(0s);
    rt.finish(finished);
    const tc::Handle task = rt.spawn([&](tc::Context /*ctx*/) -> tc::Task<> { co_await idle; }, guard);
    rt.skip(task);
    rt.update(0s);
    EXPECT_EQ(rt.status(finished), Status::succeeded);
    EXPECT_EQ(rt.status(task), Status::succeeded);

    log.clear();
    const auto scene = tc::sequence(duty("ask", 1500ms), tc::unskippable(tc::wait_for<Hit>()));
    const tc::Handle skipped = rt.play(tc::race(idle, tc::watch_until(below(0)), scene), guard);
    rt.skip(skipped);
    rt.update(0s);
    EXPECT_TRUE(rt.alive(skipped));
    EXPECT_THAT(log, ElementsAre("idle@0", "ask@0", "idle@0"));
}

TEST_F(Trees, AreShownWithTheirRunningStepsAndLastAnswers) {
    const tc::Handle play = rt.play(tc::priority(tc::when(below(5), tc::wait(9s)).named("flee"),
                                                 tc::when(below(50), tc::to(hp, 9).over(9s))),
                                    guard);
    rt.update(0s);
    std::vector<std::string> shown;
    tc::for_each_step(rt, play, [&](const tc::StepInfo& step) {
        std::string line = std::to_string(step.depth)
                               .append(step.active ? ">" : " ")
                               .append(step.what)
                               .append(" ")
                               .append(step.name);
        shown.push_back(line + (!step.answer ? "" : *step.answer ? "=yes" : "=no"));
    });
    EXPECT_THAT(shown,
                ElementsAre("0>priority ", "1 branch flee=no", "2 wait ", "1>branch =yes", "2>tween hp"));
    tc::for_each_step(rt, {}, [&](const tc::StepInfo& /*step*/) { note("step"); });
    EXPECT_THAT(log, IsEmpty());
}

// As in `distance(ctx.value(a), ctx.value(b))`, where compilers differ.
TEST(TreeHashes, DoNotDependOnTheOrderInWhichAConditionReads) {
    const auto hash_after = [](const std::string& order) {
        support::Harness game;
        const auto x = game.rt.variable<float>("x");
        const auto y = game.rt.variable<float>("y");
        const auto is_far = game.rt.function("is far", [&](tc::Context& ctx) {
            float sum = 0;
            for (const char letter : order) sum += ctx.value(letter == 'x' ? x : y);
            return sum > 5;
        });
        game.rt.play(tc::watch_until(is_far), game.rt.create());
        game.rt.update(1s);
        return game.rt.hash();
    };
    EXPECT_EQ(hash_after("xy"), hash_after("yx"));
    EXPECT_EQ(hash_after("xyx"), hash_after("xxy"));
    EXPECT_NE(hash_after("xy"), hash_after("x"));
}

}  // namespace
