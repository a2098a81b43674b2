// Hooks, data, owned work, timeouts, deferring and changes that code asks for.

#include "machine/support.hpp"

#include <tactus/task.hpp>

#include <memory>

namespace {

using support::Chore;
using support::going_to;
using support::Job;
using support::Purse;
using tc::ErrorCode;
using testing::ElementsAre;
using testing::HasSubstr;

using Running = support::MachineTest;

TEST_F(Running, StartingRunsNothingUntilTheAgendaDoes) {
    chart.state("a").enter(noting("entered"));
    machine = rt.start(rt.define(chart), actor);
    EXPECT_TRUE(log.empty());
    EXPECT_EQ(rt.status(machine), tc::Status::not_started);
    EXPECT_EQ(rt.state_of(actor), "");
    EXPECT_EQ(story(), "+a");
    EXPECT_EQ(rt.machine_of(actor), machine);
    EXPECT_EQ(rt.name(machine), "test");
    EXPECT_EQ(rt.count(tc::Select(actor).of(tc::WorkKind::machine)), 1U);
}

TEST_F(Running, AMessageThatComesJustBeforeTheStartIsNotLost) {
    chart.state("a").on(signal("go")).to("b");
    chart.state("b");
    rt.send(actor, signal("go"));
    EXPECT_EQ(begin(chart), "+a -a +b");
}

TEST_F(Running, EachInstanceHasItsOwnData) {
    const tc::Chart miner = rt.chart<Purse>("miner");
    miner.root().on([](tc::Context& ctx, const Job& job) { ctx.data<Purse>().gold += job.number; });
    const tc::Machine defined = rt.define(miner);
    const tc::Entity other = rt.create();
    rt.start(defined, actor, Purse{10});
    rt.start(defined, other);
    rt.send(actor, Job{1});
    rt.send(other, Job{2});
    EXPECT_EQ(rt.update(0s).handled, 2U);
    EXPECT_EQ(rt.data<Purse>(actor)->gold, 11);
    EXPECT_EQ(rt.data<Purse>(other)->gold, 2);
    EXPECT_EQ(rt.data<Job>(actor), nullptr);
    EXPECT_EQ(rt.data<Purse>(rt.create()), nullptr);
}

TEST_F(Running, WorkThatAStateStartedHasTheMachinesDataToItsVeryEnd) {
    struct Spender {
        void on_init(tc::Context& ctx) { ctx.data<Purse>().gold -= 1; }
        void on_abort(tc::Context& ctx) { ctx.mark(std::to_string(ctx.data<Purse>().gold)); }
    };
    const tc::Entity other = rt.create();
    const tc::Chart miner = rt.chart<Purse>("miner");
    miner.state("a").enter([&](tc::Context& ctx) { ctx.attach(Spender{}, other); });
    rt.start(rt.define(miner), actor, Purse{10});
    rt.attach(Spender{}, actor);
    rt.after(1s, [](tc::Context& ctx) { ctx.cancel_all(ctx.entity()); }, actor);
    EXPECT_EQ(story_after(1s), "+a 8");
    rt.destroy(actor);
    EXPECT_EQ(story(), "8 -a");
}

TEST_F(Running, AskingForTheWrongDataFailsTheWorkAndGivesAStandIn) {
    chart.state("a").enter([](tc::Context& ctx) { ctx.data<Purse>().gold = 3; });
    EXPECT_EQ(begin(chart), "+a -a");
    EXPECT_THAT(take_errors(), ElementsAre(ErrorCode::wrong_type));
    EXPECT_THAT(last_message, HasSubstr("Purse"));
    EXPECT_EQ(rt.outcome(machine), (tc::Outcome{tc::Status::failed, tc::Reason::error}));

    const tc::Handle timer = rt.after(0s, [](tc::Context& ctx) { ++ctx.data<Job>().number; });
    story();
    EXPECT_THAT(take_errors(), ElementsAre(ErrorCode::wrong_type));
    EXPECT_EQ(rt.status(timer), tc::Status::failed);
}

TEST_F(Running, GuardsAndEffectsGetTheMessageAndAHandlerMayDecline) {
    const tc::Entity boss = rt.create();
    chart.root().on(
        [&](tc::Context& ctx, const Job&) { ctx.mark(ctx.envelope().from == boss ? "root" : "stranger"); });
    chart.state("a")
        .on([](const Job& job) { return job.number == 1; })
        .on<Job>()
        .only_if([](const Job& job) { return job.number == 2; })
        .run([](tc::Context& ctx, const Job& job) { ctx.mark("got" + std::to_string(job.number)); });
    begin(chart);
    rt.on(actor, [](tc::Context& ctx, const Job&) { ctx.mark("plain"); });
    for (const int number : {1, 2, 3}) rt.send(actor, Job{number}, {.from = boss});
    EXPECT_EQ(story(), "plain got2 plain root plain");
    EXPECT_FALSE(rt.deliver(actor, Purse{}));
}

TEST_F(Running, NamedFunctionsServeAsHooks) {
    chart.state("a").enter(rt.function("greet", say("hello")));
    EXPECT_EQ(begin(chart), "+a hello");
}

TEST_F(Running, AMachineInMidTransitionRefusesDeliverButAnotherTakesIt) {
    const tc::Entity other = rt.create();
    std::vector<bool> taken;
    chart.root().on<Job>().run(say("job"));
    chart.state("a").on(signal("go")).to("b");
    chart.state("b").enter([&](tc::Context& ctx) {
        taken = {ctx.deliver(actor, Job{}), ctx.deliver(other, Job{})};
        ctx.mark("over");
    });
    begin(chart);
    rt.start(rt.find_machine("test"), other);
    story();
    EXPECT_EQ(story_of("go"), "-a +b job over");
    EXPECT_THAT(taken, ElementsAre(false, true));
}

// ---- Work and time

TEST_F(Running, AStatesWorkIsCancelledBeforeItsExitHooksWhoseOwnWorkLivesOn) {
    const tc::State outer = chart.state("outer").attach(Chore{}).exit(say("bye")).on(signal("go")).to("b");
    outer.state("inner")
        .enter([&](tc::Context& ctx) { ctx.after(1s, say("never")); })
        .exit([&](tc::Context& ctx) { ctx.after(1s, say("later")); });
    chart.state("b");
    begin(chart);
    EXPECT_EQ(story_of("go"), "-inner aborted -outer bye +b");
    EXPECT_EQ(story_after(2s), "later");
}

TEST_F(Running, AnEffectsWorkBelongsToTheInnermostStateThatStays) {
    const auto start_chore = [](tc::Context& ctx) { ctx.attach(Chore{}); };
    const tc::State outer = chart.state("outer").on(signal("out")).to("c");
    outer.state("a").on(signal("go")).to("b").run(start_chore);
    outer.state("b").on(signal("stay")).run(start_chore);
    chart.state("c");
    begin(chart);
    story_of("go");
    story_of("stay");
    EXPECT_EQ(story_of("out"), "aborted -b aborted -outer +c");
}

TEST_F(Running, AContextThatOutlivesItsStateStartsNothing) {
    std::optional<tc::Context> kept;
    chart.state("a").enter([&](tc::Context& ctx) { kept = ctx; }).on(signal("go")).to("b");
    chart.state("b");
    begin(chart);
    story_of("go");
    EXPECT_EQ(rt.status(kept->attach(Chore{})), tc::Status::cancelled);
}

TEST_F(Running, AStateLearnsHowItsBodyEnded) {
    tc::Handle body;
    chart.state("work")
        .body([&](tc::Context& ctx) { return body = ctx.after(1s, [] {}); })
        .on_success()
        .to("work")
        .on_fail()
        .only_if([](tc::Outcome outcome) { return outcome.reason == tc::Reason::requested; })
        .to("refused");
    chart.state("refused").body([](tc::Context&) { return tc::Handle(); }).on_fail().to("end");
    chart.state("end");
    begin(chart);
    EXPECT_EQ(story_after(1s), "-work +work");
    rt.cancel(body);
    EXPECT_EQ(story(), "-work +refused -refused +end");
}

TEST_F(Running, OnEndTakesEveryOutcomeAndRanksInTheOrderGiven) {
    tc::Handle body;
    bool heeds_failure = false;
    const tc::State work = chart.state("work");
    work.body([&](tc::Context& ctx) { return body = ctx.after(1s, [] {}); });
    work.on_fail().only_if([&] { return heeds_failure; }).to("failed");
    work.on_end().to("work").run([&](tc::Outcome outcome) { note(to_string(outcome.status)); });
    work.on_success().to("failed");
    chart.state("failed");
    begin(chart);
    EXPECT_EQ(story_after(1s), "-work +work");
    rt.cancel(body);
    EXPECT_EQ(story(), "-work +work");
    heeds_failure = true;
    rt.cancel(body);
    EXPECT_EQ(story(), "-work +failed");
    EXPECT_THAT(log, ElementsAre("succeeded@1000", "cancelled@1000"));

    std::string drawing;
    rt.write_graph(rt.find_machine("test"), tc::GraphFormat::mermaid, drawing);
    EXPECT_THAT(drawing, testing::HasSubstr(": end"));
}

TEST_F(Running, OnEndNeedsABody) {
    chart.state("a").on_end().to("a");
    EXPECT_FALSE(rt.define(chart));
    EXPECT_THAT(take_errors(), ElementsAre(ErrorCode::bad_definition));
}

struct Moving : support::MachineTest {
    float x = 0;
    tc::Property<float> place = rt.property<float>("x", [this](tc::Key) { return &x; });
};

TEST_F(Moving, LeavingAStateStopsItsActionAndFinishingItMovesOn) {
    chart.state("still").on(signal("go")).to("moving");
    chart.state("moving")
        .play(tc::to(place, 10).at_speed(5))
        .on(signal("stop"))
        .to("still")
        .on_success()
        .to("there");
    chart.state("there").enter(noting("there"));
    begin(chart);
    rt.send(actor, signal("go"), {.after = 1s});
    rt.send(actor, signal("stop"), {.after = 1500ms});
    rt.send(actor, signal("go"), {.after = 2s});
    run(2s);
    EXPECT_EQ(x, 2.5F);
    run(2s);
    EXPECT_EQ(x, 10);
    EXPECT_THAT(log, ElementsAre("there@3500"));
}

TEST_F(Moving, AStateWhoseAttackIsInterruptedByAKnockBackIsNotStuck) {
    chart.state("attack")
        .play(tc::to(place, 10).over(1s))
        .on_fail()
        .to("reeling")
        .run([&](tc::Outcome outcome) { note(to_string(outcome.reason)); });
    chart.state("reeling");
    begin(chart);
    run(500ms);
    rt.play(tc::by(place, -1).over(1s), actor);
    EXPECT_EQ(story_after(2s), "-attack +reeling");
    EXPECT_THAT(log, ElementsAre("interrupted@500"));
    EXPECT_EQ(x, 4);
}

TEST_F(Running, AnEntryRunsItsHooksThenStartsItsActionThenArmsItsTimeouts) {
    chart.state("a").after(0s).run(say("timeout")).on_success().run(say("done")).play(tc::mark("play"));
    chart.root().on<Job>().run(say("sent"));
    chart.root().enter([](tc::Context& ctx) { ctx.send(ctx.entity(), Job{}); });
    EXPECT_EQ(begin(chart), "+a sent play timeout done");
}

TEST_F(Running, AnActionThatGoesByNameIsLookedUpAtEachEntry) {
    chart.state("a").play("show").on_fail().run(say("failed")).on(signal("again")).to("a");
    EXPECT_EQ(begin(chart), "+a failed");
    EXPECT_THAT(take_errors(), ElementsAre(ErrorCode::unknown_name));
    for (const std::string version : {"one", "two"}) {
        rt.define("show", tc::mark(version));
        EXPECT_EQ(story_of("again"), "-a +a " + version);
    }
}

TEST_F(Running, AChartWithABadActionIsRefused) {
    chart.state("a").play(tc::wait(-1s));
    EXPECT_FALSE(rt.define(chart));
    EXPECT_THAT(take_errors(), ElementsAre(ErrorCode::bad_time, ErrorCode::bad_value));
}

TEST_F(Running, ATaskAsABodyHasTheDataAndEndsWithItsState) {
    const tc::Chart miner = rt.chart<Purse>("miner");
    const auto dig = [wage = std::make_shared<int>(5)](tc::Context ctx) -> tc::Task<> {
        co_await tc::Duration(1s);
        ctx.data<Purse>().gold += *wage;
    };
    miner.state("dig").spawn(dig).on_success().to("dig").on(signal("stop")).to("rest");
    miner.state("rest");
    begin(miner);
    rt.send(actor, signal("stop"), {.after = 2500ms});
    EXPECT_EQ(story_after(9s), "-dig +dig -dig +dig -dig +rest");
    EXPECT_EQ(rt.data<Purse>(actor)->gold, 10);
    EXPECT_EQ(rt.count(), 0U);
}

TEST_F(Running, TheEndOfABodyDoesNotBubble) {
    const auto brief = [](tc::Context& ctx) { return ctx.after(1s, [] {}); };
    chart.root().attach(Chore{}).on_success().run(say("root"));
    chart.state("a").body(brief);
    begin(chart);
    EXPECT_EQ(story_after(2s), "");
    rt.cancel_all(actor);
    EXPECT_EQ(story(), "aborted");
}

TEST_F(Running, ATimeoutEndsWithItsStateAndStartsAfresh) {
    chart.state("timed").on(signal("leave")).to("away").after(500ms).run(say("half")).after(1s).to("over");
    chart.state("away").after(300ms).back();
    chart.state("over").enter(noting("over")).after(tc::forever).to("timed");
    begin(chart);
    rt.send(actor, signal("leave"), {.after = 300ms});
    EXPECT_EQ(story_after(3s), "-timed +away -away +timed half -timed +over");
    EXPECT_THAT(log, ElementsAre("over@1600"));
    EXPECT_FALSE(rt.next_due());
}

TEST_F(Running, AMessageSentExactlyAtATimeoutLoses) {
    rt.after(1s, [&](tc::Context& ctx) { ctx.send(actor, signal("go")); });
    chart.state("a").on(signal("go")).to("b").after(1s).to("c");
    chart.state("b");
    chart.state("c");
    begin(chart);
    EXPECT_EQ(story_after(1s), "-a +c");
}

TEST_F(Running, ATimeoutCanBeChosenAtEachEntry) {
    tc::Duration next = 3s;
    chart.state("a").enter(noting("a")).after([&] { return next -= 2s; }).to("a");
    begin(chart);
    run(2s);
    EXPECT_THAT(log, ElementsAre("a@0", "a@1000"));
    EXPECT_THAT(take_errors(), ElementsAre(ErrorCode::bad_time));
    EXPECT_EQ(rt.status(machine), tc::Status::failed);
}

TEST_F(Running, UpdateHooksRunOutermostFirstWithTheTimeSinceEntry) {
    const auto telling = [](const char* name) {
        return [name](tc::Context& ctx, tc::Duration dt) {
            ctx.mark(name + std::to_string(dt.flicks() / tc::Duration(1ms).flicks()));
        };
    };
    chart.root().update(telling("root"));
    chart.state("a").after(130ms).to("b");
    chart.state("b").update(telling("b")).update(going_to("c")).update(telling("still"));
    chart.state("c").update(telling("c"));
    begin(chart);
    for (int i = 0; i < 3; ++i) rt.update(100ms);
    EXPECT_EQ(story(), "root100 -a +b root100 b70 still70 -b +c root100 c100 root0 c0");
}

TEST_F(Running, AConditionIsAskedInEachFrameAndAfterEachTransitionButAlwaysOnlyAfterOne) {
    bool ready = false;
    bool allowed = false;
    chart.state("a").when([&] { return ready; }).to("b");
    chart.state("b").when([&] { return ready; }).to("c");
    chart.state("c").always().only_if([&] { return allowed; }).to("d").on(signal("poke"), [] {});
    chart.state("d");
    EXPECT_EQ(begin(chart), "+a");
    ready = true;
    EXPECT_EQ(story(), "-a +b -b +c");
    allowed = true;
    EXPECT_EQ(story(), "");
    EXPECT_EQ(story_of("poke"), "-c +d");
}

TEST_F(Running, APausedMachineKeepsItsMessagesAndItsTime) {
    chart.state("a").on(signal("go")).run(say("heard")).after(1s).to("b");
    chart.state("b").enter(noting("b"));
    begin(chart);
    run(400ms);
    rt.pause(machine);
    rt.send(actor, signal("go"));
    EXPECT_EQ(story_after(5s), "");
    rt.resume(machine);
    EXPECT_EQ(story_after(1s), "heard -a +b");
    EXPECT_THAT(log, ElementsAre("b@6000"));
}

TEST_F(Running, ItGoesByItsEntitysClock) {
    actor = rt.create({.clock = rt.create_clock({.scale = 0.5})});
    chart.state("a").after(1s).run(noting("due"));
    begin(chart);
    run(3s);
    EXPECT_THAT(log, ElementsAre("due@2000"));
}

TEST_F(Running, AsASuccessorItWaitsForItsPredecessor) {
    chart.state("a").enter(noting("a")).on(signal("go")).run(say("heard"));
    machine = rt.start(rt.define(chart), actor);
    rt.chain(rt.after(1s, [] {}), machine);
    EXPECT_EQ(story_of("go"), "");
    EXPECT_FALSE(rt.change_to(actor, "a"));
    EXPECT_THAT(take_errors(), ElementsAre(ErrorCode::wrong_state));
    run(2s);
    EXPECT_THAT(log, ElementsAre("a@1000"));
}

// ---- Changes

TEST_F(Running, AChangeAskedForInAnExitHookWaitsAndKeepsEntriesAndExitsBalanced) {
    chart.state("a").exit(going_to("c")).on(signal("go")).to("b").run(say("effect"));
    chart.state("b").state("inside");
    chart.state("c").enter(going_to("d")).enter(say("whole"));
    chart.state("d");
    begin(chart);
    EXPECT_EQ(story_of("go"), "-a effect +b +inside -inside -b +c whole -c +d");
}

TEST_F(Running, AChangeFromOutsideGoesThroughTheAgendaAndLeavesAsLittleAsItCan) {
    const tc::State day = chart.state("day");
    day.state("a");
    day.state("b");
    chart.state("night");
    begin(chart);
    EXPECT_TRUE(rt.go_back(actor));
    EXPECT_TRUE(rt.change_to(actor, "b"));
    EXPECT_TRUE(rt.is_in(actor, "a"));
    EXPECT_EQ(story(), "-a +b");
    rt.change_to(actor, "b");
    rt.change_to(actor, "night");
    EXPECT_EQ(story(), "-b +b -b -day +night");
    rt.go_back(actor);
    EXPECT_EQ(story(), "-night +day +b");
    rt.go_back(actor);
    EXPECT_EQ(story(), "-b -day +night");
}

TEST_F(Running, WorkOfAStateCanChangeItAndAskWhereItIs) {
    chart.state("a").enter([](tc::Context& ctx) {
        ctx.after(1s, [](tc::Context& later) { later.change_to(later.is_in("a") ? "b" : "a"); });
    });
    chart.state("b");
    begin(chart);
    EXPECT_EQ(story_after(1s), "-a +b");
}

TEST_F(Running, PushesNest) {
    chart.root()
        .on(signal("stun"))
        .push("stunned")
        .on(signal("talk"))
        .push("talking")
        .on(signal("pop"))
        .pop();
    const tc::State work = chart.state("work").initial("a");
    work.state("a").always().to("b");
    work.state("b");
    chart.state("talking");
    chart.state("stunned");
    begin(chart);
    EXPECT_EQ(story_of("talk"), "-b -work +talking");
    EXPECT_EQ(story_of("stun"), "-talking +stunned");
    EXPECT_EQ(story_of("pop"), "-stunned +talking");
    EXPECT_EQ(story_of("pop"), "-talking +work +b");
    EXPECT_EQ(story_of("pop"), "");
    story_of("stun");
    rt.forget_pushes(actor);
    EXPECT_EQ(story_of("pop"), "");
}

TEST_F(Running, PushesHaveALimit) {
    chart.state("a");
    begin(chart);
    for (std::uint32_t i = 0; i < tc::Chart::max_pushes; ++i) rt.push_state(actor, "a");
    story();
    EXPECT_TRUE(rt.alive(machine));
    rt.push_state(actor, "a");
    EXPECT_EQ(story(), "-a");
    EXPECT_THAT(take_errors(), ElementsAre(ErrorCode::limit_reached));
}

TEST_F(Running, BadCallsAreRefusedAndStaleOnesIgnored) {
    chart.state("a");
    begin(chart);
    const tc::Machine defined = rt.find_machine("test");
    EXPECT_FALSE(rt.change_to(actor, "nowhere"));
    EXPECT_THAT(last_message, HasSubstr("\"nowhere\""));
    EXPECT_FALSE(rt.is_in(actor, "nowhere"));
    EXPECT_FALSE(rt.go_back(rt.create()));
    EXPECT_FALSE(rt.start(defined, actor));
    EXPECT_FALSE(rt.start(defined, tc::Entity()));
    EXPECT_FALSE(rt.start(defined, rt.create(), Purse{}));
    EXPECT_FALSE(rt.start(rt.find_machine("none"), rt.create()));
    EXPECT_THAT(take_errors(),
                ElementsAre(ErrorCode::unknown_name, ErrorCode::unknown_name, ErrorCode::wrong_state,
                            ErrorCode::wrong_state, ErrorCode::needs_entity, ErrorCode::wrong_type,
                            ErrorCode::unknown_name));
    rt.destroy(actor);
    EXPECT_FALSE(rt.change_to(actor, "a"));
    EXPECT_FALSE(rt.is_in(actor, "a"));
    EXPECT_EQ(rt.status(rt.start(defined, actor)), tc::Status::cancelled);
}

TEST(Runaway, EveryKindOfEndlessChainIsCut) {
    using Loop = void (*)(tc::State);
    const Loop loops[] = {
        [](tc::State a) { a.enter(going_to("a")); },
        [](tc::State a) { a.enter(going_to("a")).exit(going_to("a")); },
        [](tc::State a) { a.always().to("a"); },
        [](tc::State a) { a.after(0s).to("a"); },
        [](tc::State a) { a.on_final().to("a").state("end").final(); },
        [](tc::State a) { a.body([](tc::Context&) { return tc::Handle(); }).on_fail().to("a"); },
        [](tc::State a) { a.always().only_if([](tc::Context& ctx) { return !ctx.go_back(); }); },
    };
    for (const Loop loop : loops) {
        support::Stage game({.max_chain_depth = 100});
        const tc::Chart chart = game.rt.chart("loop");
        loop(chart.state("a"));
        const std::string story = game.begin(chart);
        EXPECT_THAT(game.take_errors(), ElementsAre(ErrorCode::runaway));
        EXPECT_THAT(game.last_message, HasSubstr("machine \"loop\""));
        EXPECT_EQ(game.rt.status(game.machine), tc::Status::failed);
        EXPECT_EQ(std::ranges::count(story, '+'), std::ranges::count(story, '-'));
    }
}

// ---- Deferring

auto tell_job() {
    return [](tc::Context& ctx, const Job& job) { ctx.mark(std::to_string(job.number)); };
}

TEST_F(Running, DeferTakesBareBracesForItsPlaceInTheSource) {
    chart.state("a")
        .play(tc::sequence(), {})
        .defer<Job>({})
        .defer(signal("last"), {})
        .on(signal("next"))
        .to("b");
    chart.state("b").on(tell_job()).on(signal("last")).to("c");
    chart.state("c");
    begin(chart);
    rt.send(actor, Job{1});
    rt.send(actor, signal("last"));
    rt.send(actor, signal("next"));
    EXPECT_EQ(story(), "-a +b 1 -b +c");
}

TEST_F(Running, MessagesDeferredOnceOrTwiceComeBackOldestFirst) {
    chart.state("a").defer_all().on(signal("next")).to("b");
    chart.state("b").defer<Job>().on(signal("next")).to("c");
    chart.state("c").on(tell_job());
    begin(chart);
    rt.send(actor, Job{1});
    rt.send(actor, Purse{});
    rt.send(actor, signal("next"));
    rt.send(actor, Job{2});
    rt.send(actor, signal("next"));
    rt.send(actor, Job{3});
    EXPECT_EQ(story(), "-a +b -b +c 1 2 3");
}

TEST_F(Running, AMessageThatIsDeferredAgainKeepsItsPlace) {
    chart.state("a").defer<Job>().defer<Purse>().on(signal("next")).to("b");
    chart.state("b").defer<Job>().on<Purse>().to("c").run(say("2"));
    chart.state("c").on(tell_job());
    begin(chart);
    rt.send(actor, Job{1});
    rt.send(actor, Purse{});
    rt.send(actor, Job{3});
    EXPECT_EQ(story_of("next"), "-a +b -b 2 +c 1 3");
}

TEST_F(Running, AMessageIsKeptUntilItsOwnStateIsLeftAndATransitionComesFirst) {
    const tc::Entity boss = rt.create();
    chart.root().on<Purse>().run(say("taken"));
    const tc::State outer = chart.state("outer").defer<Job>().defer<Purse>().on(signal("out")).to("free");
    outer.state("a").defer(signal("other")).on(signal("next")).to("b");
    outer.state("b").on(tell_job());
    chart.state("free").on(
        [&](tc::Context& ctx, const Job&) { ctx.mark(ctx.envelope().from == boss ? "boss" : "?"); });
    begin(chart);
    rt.send(actor, Job{1}, {.from = boss});
    rt.send(actor, Purse{});
    rt.send(actor, signal("other"));
    EXPECT_EQ(story_of("next"), "taken -a +b");
    EXPECT_EQ(story_of("out"), "-b -outer +free boss");
}

TEST_F(Running, APauseHoldsBackTheRestOfTheDeferredMessages) {
    chart.state("busy").defer<Job>().on(signal("next")).to("idle");
    chart.state("idle").on<Job>().run(tell_job()).run([](tc::Context& ctx) { ctx.pause(); });
    begin(chart);
    rt.send(actor, Job{1});
    rt.send(actor, Job{2});
    EXPECT_EQ(story_of("next"), "-busy +idle 1");
    rt.send(actor, Job{3});
    for (const char* next : {"2", "3", ""}) {
        EXPECT_EQ(story(), "");
        rt.resume(machine);
        EXPECT_EQ(story(), next);
    }
}

TEST_F(Running, ADeferredRequestCanStillBeAnsweredAndADeferredMessageIsFreedWithTheMachine) {
    const auto token = std::make_shared<int>();
    chart.root().defer<std::shared_ptr<int>>();
    chart.state("busy").defer<Job>().after(1s).to("idle");
    chart.state("idle").on([](tc::Context& ctx, const Job& job) { ctx.reply(Purse{job.number}); });
    begin(chart);
    rt.request(actor, Job{7}, [&](const Purse& purse) { note(std::to_string(purse.gold)); });
    rt.send(actor, token);
    run(2s);
    EXPECT_THAT(log, ElementsAre("7@1000"));
    EXPECT_EQ(token.use_count(), 2);
    rt.cancel(machine);
    EXPECT_EQ(token.use_count(), 1);
}

}  // namespace
