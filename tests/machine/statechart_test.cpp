// Selection, conflicts, history and the order of exits and entries, as W3C SCXML has them.

#include "machine/reference.hpp"
#include "machine/support.hpp"

#include <random>

namespace {

using Statechart = support::MachineTest;

TEST_F(Statechart, ExitsRunInnermostFirstThenEffectsThenEntriesOutermostFirst) {
    chart.state("a").state("a1").state("a2").on(signal("go")).to("b2").run(say("effect")).run(say("more"));
    const tc::State b1 = chart.state("b").state("b1");
    b1.state("other");
    b1.state("b2");
    EXPECT_EQ(begin(chart), "+a +a1 +a2");
    EXPECT_EQ(story_of("go"), "-a2 -a1 -a effect more +b +b1 +b2");
}

TEST_F(Statechart, TheInnermostStateAndThenTheFirstEnabledTransitionWins) {
    bool open = false;
    chart.root().on(signal("go")).run(say("root"));
    const tc::State outer =
        chart.state("outer").on(signal("go")).run(say("first")).on(signal("go")).run(say("second"));
    outer.state("inner").on(signal("go")).only_if([&] { return open; }).run(say("inner"));
    begin(chart);
    EXPECT_EQ(story_of("go"), "first");
    open = true;
    EXPECT_EQ(story_of("go"), "inner");
}

TEST_F(Statechart, ATransitionLeavesItsOwnStateUnlessItIsLocalOrTheRoots) {
    const tc::State a = chart.state("a").on(signal("self")).to("a").on(signal("down")).to("y");
    a.on(signal("local")).to("x").local();
    a.state("x").on(signal("up")).to("a");
    a.state("y");
    chart.root().on(signal("root")).to("y");
    begin(chart);
    EXPECT_EQ(story_of("self"), "-x -a +a +x");
    EXPECT_EQ(story_of("down"), "-x -a +a +y");
    EXPECT_EQ(story_of("local"), "-y +x");
    EXPECT_EQ(story_of("up"), "-x -a +a +x");
    EXPECT_EQ(story_of("root"), "-x -a +a +y");
}

TEST_F(Statechart, DocumentOrderFollowsTheTreeAndNotTheOrderOfDeclaring) {
    const tc::State both = chart.state("both").parallel();
    const tc::State left = both.state("left");
    both.state("right").state("r");
    left.state("l");
    EXPECT_EQ(begin(chart), "+both +left +l +right +r");
    std::string shown;
    rt.for_each_state(
        actor, [&](const tc::ActiveState& s) { shown += std::string(s.name) + std::to_string(s.depth); });
    EXPECT_EQ(shown, "both0left1l2right1r2");
    EXPECT_EQ(rt.state_of(actor), "l");
}

// p { left { l1 l2 } right { r1 r2 } }, out, far
struct Regions : support::MachineTest {
    tc::State p = chart.state("p").parallel();
    tc::State left = p.state("left");
    tc::State l1 = left.state("l1");
    tc::State l2 = left.state("l2");
    tc::State right = p.state("right");
    tc::State r1 = right.state("r1");
    tc::State r2 = right.state("r2");
    tc::State out = chart.state("out");
    tc::State far = chart.state("far");
    tc::Signal go = signal("go");

    std::string outcome() {
        begin(chart);
        return story_of("go");
    }
};

TEST_F(Regions, AllExitsComeBeforeAllEffectsAndThoseBeforeAllEntries) {
    l1.on(go).to("l2").run(say("L"));
    r1.on(go).to("r2").run(say("R"));
    EXPECT_EQ(outcome(), "-r1 -l1 L R +l2 +r2");
}

TEST_F(Regions, AnEarlierRegionThatLeavesPreemptsALaterOne) {
    l1.on(go).to("out");
    r1.on(go).to("r2").run(say("lost"));
    EXPECT_EQ(outcome(), "-r1 -right -l1 -left -p +out");
}

TEST_F(Regions, AnEarlierRegionThatStaysPreemptsALaterOneThatLeaves) {
    l1.on(go).to("l2");
    r1.on(go).to("out").run(say("lost"));
    EXPECT_EQ(outcome(), "-l1 +l2");
}

TEST_F(Regions, OfTwoThatLeaveTheFirstWins) {
    l1.on(go).to("out");
    r1.on(go).to("far");
    EXPECT_EQ(outcome(), "-r1 -right -l1 -left -p +out");
}

TEST_F(Regions, ADescendantDisplacesTheAncestorThatAnEarlierRegionSelected) {
    p.on(go).to("out").run(say("lost"));
    r1.on(go).to("r2");
    EXPECT_EQ(outcome(), "-r1 +r2");
}

TEST_F(Regions, AnAncestorThatALaterRegionSelectsIsPreempted) {
    p.on(go).to("out").run(say("lost"));
    l1.on(go).to("l2");
    EXPECT_EQ(outcome(), "-l1 +l2");
}

TEST_F(Regions, APreemptedTransitionDoesNotFallBackOnTheNext) {
    l1.on(go).to("l2");
    r1.on(go).to("out").on(go).to("r2");
    EXPECT_EQ(outcome(), "-l1 +l2");
}

TEST_F(Regions, OneWithoutATargetConflictsWithNothing) {
    l1.on(go).to("out").run(say("L"));
    r1.on(go).run(say("R"));
    EXPECT_EQ(outcome(), "-r1 -right -l1 -left -p L R +out");
}

TEST_F(Regions, AnAncestorIsAskedOnceForAllItsRegions) {
    p.on(go, [](tc::Context& ctx) { return ctx.mark("declined"), false; });
    chart.root().on(go).run(say("once"));
    EXPECT_EQ(outcome(), "declined once");
}

TEST_F(Regions, CrossingToAnotherRegionLeavesTheParallelState) {
    l1.on(go).to("r2");
    EXPECT_EQ(outcome(), "-r1 -right -l1 -left -p +p +left +l1 +right +r2");
}

TEST_F(Regions, SeveralTargetsAndSeveralInitialStatesPickTheirRegions) {
    chart.root().initial("r2").initial("l2");
    p.on(go).to("r1").to("l2");
    EXPECT_EQ(begin(chart), "+p +left +l2 +right +r2");
    EXPECT_EQ(story_of("go"), "-r2 -right -l2 -left -p +p +left +l2 +right +r1");
}

TEST_F(Regions, ATimeoutConcernsItsOwnStateAlone) {
    l1.after(1s).to("l2");
    r1.after(1s).to("r2");
    begin(chart);
    EXPECT_EQ(story_after(1s), "-l1 +l2 -r1 +r2");
}

TEST_F(Regions, ItIsCompleteWhenEveryRegionIsFinal) {
    l2.final();
    r2.final();
    l1.on(go).to("l2");
    r1.on(signal("more")).to("r2");
    left.on_final().run(say("left done"));
    p.on_final().to("out");
    EXPECT_EQ(outcome(), "-l1 +l2 left done");
    EXPECT_EQ(story_of("more"), "-r1 +r2 -r2 -right -l2 -left -p +out");
}

TEST_F(Regions, DeepHistoryBringsBackEveryRegionAndShallowOnlyTheChildren) {
    p.state("deep").history(tc::History::deep);
    p.state("shallow").history();
    l1.on(go).to("l2");
    r1.on(go).to("r2");
    p.on(signal("leave")).to("out");
    out.on(signal("deep")).to("deep").on(signal("shallow")).to("shallow");
    outcome();
    story_of("leave");
    EXPECT_EQ(story_of("deep"), "-out +p +left +l2 +right +r2");
    story_of("leave");
    EXPECT_EQ(story_of("shallow"), "-out +p +left +l1 +right +r1");
}

TEST_F(Regions, GoingBackAndPoppingConcernTheCallersRegion) {
    l1.on(go).to("l2").on(signal("push left")).push("l2");
    l2.on(signal("back")).back().on(signal("pop left")).pop();
    r1.on(signal("right")).push("r2");
    r2.on(signal("pop right")).pop();
    outcome();
    story_of("right");
    EXPECT_EQ(story_of("back"), "-l2 +l1");
    EXPECT_EQ(story_of("push left"), "-l1 +l2");
    EXPECT_EQ(story_of("pop right"), "-r2 +r1");
    EXPECT_EQ(story_of("pop left"), "-l2 +l1");
}

TEST_F(Statechart, AHistoryLeadsToItsDefaultUntilItsParentHasBeenLeft) {
    chart.state("out").on(signal("named")).to("named").on(signal("plain")).to("plain");
    const tc::State in = chart.state("in").initial("b").on(signal("leave")).to("out");
    in.state("named").history().initial("c");
    in.state("plain").history();
    in.state("a");
    in.state("b");
    in.state("c").on(signal("next")).to("a");
    const tc::Machine defined = rt.define(chart);
    machine = rt.start(defined, actor);
    story();
    EXPECT_EQ(story_of("plain"), "-out +in +b");
    rt.cancel(machine);
    rt.start(defined, actor);
    story();
    EXPECT_EQ(story_of("named"), "-out +in +c");
    story_of("next");
    story_of("leave");
    EXPECT_EQ(story_of("named"), "-out +in +a");
}

TEST_F(Statechart, AHistoryCanBeItsParentsInitialState) {
    const tc::State in = chart.state("in").initial("last").on(signal("again")).to("in");
    in.state("last").history();
    in.state("a").on(signal("next")).to("b");
    in.state("b");
    EXPECT_EQ(begin(chart), "+in +a");
    story_of("next");
    EXPECT_EQ(story_of("again"), "-b -in +in +b");
}

TEST_F(Statechart, AFinalChildOfTheRootEndsTheMachineInSuccess) {
    chart.root().exit(say("root"));
    chart.state("a").on(signal("go")).to("end");
    chart.state("end").final();
    begin(chart);
    rt.on_end(machine, say("told"));
    EXPECT_EQ(story_of("go"), "-a +end -end root told");
    EXPECT_EQ(rt.status(machine), tc::Status::succeeded);
    EXPECT_FALSE(rt.machine_of(actor));
}

// ---- Random charts against the reference interpreter

class Maker {
public:
    explicit Maker(unsigned seed) : random_(seed) {}

    int below(int limit) { return static_cast<int>(random_() % static_cast<unsigned>(limit)); }

    // A classic chart has no regions and no history.
    reference::Chart make(int room, bool classic) {
        room_ = room;
        classic_ = classic;
        if (sometimes(5)) chart_.states[0].type = reference::Type::parallel;
        add_children(0, 0);
        for (int state = 0; state < chart_.size(); ++state) add_initial(state);
        for (int state = 0; state < chart_.size(); ++state) {
            for (int i = chart_.is_history(state) ? 0 : below(4); i > 0; --i) add_transition(state);
        }
        return chart_;
    }

private:
    using Type = reference::Type;

    bool sometimes(int one_in) { return !classic_ && below(one_in) == 0; }

    int add(int parent, Type type) {
        chart_.states.push_back({.parent = parent, .type = type});
        --room_;
        return chart_.size() - 1;
    }

    void add_children(int parent, int depth) {
        if (sometimes(3)) add(parent, below(2) == 0 ? Type::deep : Type::shallow);
        for (int i = 1 + below(3) + (depth == 0 ? 1 : 0); i > 0; --i) {
            if (room_ > 0 && depth < 5 && below(5) < 3) {
                add_children(add(parent, sometimes(2) ? Type::parallel : Type::normal), depth + 1);
            } else {
                const bool ends = !chart_.is_parallel(parent) && below(parent == 0 ? 30 : 4) == 0;
                add(parent, ends ? Type::final : Type::normal);
            }
        }
        if (sometimes(6)) add(parent, Type::deep);
    }

    [[nodiscard]] bool apart(int a, int b) const {
        a = chart_.is_history(a) ? chart_.at(a).parent : a;
        b = chart_.is_history(b) ? chart_.at(b).parent : b;
        if (a == b || chart_.is_descendant(a, b) || chart_.is_descendant(b, a)) return false;
        while (!chart_.is_descendant(b, a)) a = chart_.at(a).parent;
        return chart_.is_parallel(a);
    }

    // One or more states below `top` that can be entered together.
    std::vector<int> targets(int top, bool own_histories) {
        std::vector<int> found;
        for (int tries = below(3) == 0 ? 8 : 1; tries > 0 || found.empty(); --tries) {
            const int state = below(chart_.size());
            if (!chart_.is_descendant(state, top)) continue;
            if (!own_histories && chart_.is_history(state) && chart_.at(state).parent == top) continue;
            if (std::ranges::all_of(found, [&](int other) { return apart(state, other); }))
                found.push_back(state);
        }
        return found;
    }

    void add_initial(int state) {
        std::vector<int>& initial = chart_.states[static_cast<std::size_t>(state)].initial;
        if (chart_.is_history(state)) initial = targets(chart_.at(state).parent, false);
        if (chart_.is_compound(state) && below(3) == 0) initial = targets(state, true);
    }

    void add_transition(int source) {
        reference::Transition added{
            .source = source, .event = below(4), .local = below(5) == 0, .guard = below(8) - 4};
        if (below(12) == 0) added.event = reference::eventless;
        if (below(5) == 0 && !chart_.is_atomic(source)) added.event = reference::completion;
        added.bare = added.event >= 0 && below(classic_ ? 2 : 8) == 0;
        int top = source;
        while (top != 0 && (chart_.is_atomic(top) || below(2) == 0)) top = chart_.at(top).parent;
        if (below(8) != 0) added.targets = targets(top, true);
        chart_.transitions.push_back(added);
    }

    std::mt19937 random_;
    reference::Chart chart_;
    int room_ = 0;
    bool classic_ = false;
};

tc::Signal event_signal(tc::Runtime& rt, int event) {
    return rt.signal("e" + std::to_string(event));
}

tc::Machine define(tc::Runtime& rt, const reference::Chart& spec, reference::World& world) {
    using reference::name_of;
    using reference::Type;
    const tc::Chart chart = rt.chart("random");
    std::vector<tc::State> states;
    for (int id = 0; id < spec.size(); ++id) {
        const reference::State& wanted = spec.at(id);
        const tc::State state =
            id == 0 ? chart.root() : states[static_cast<std::size_t>(wanted.parent)].state(name_of(id));
        states.push_back(state);
        for (const int initial : wanted.initial) state.initial(name_of(initial));
        if (wanted.type == Type::parallel) state.parallel();
        if (wanted.type == Type::final) state.final();
        if (spec.is_history(id)) {
            state.history(wanted.type == Type::deep ? tc::History::deep : tc::History::shallow);
            continue;
        }
        state.enter([&world, id] { world.log.push_back("+" + name_of(id)); });
        state.exit([&world, id] { world.log.push_back("-" + name_of(id)); });
    }
    int index = 0;
    for (const reference::Transition& wanted : spec.transitions) {
        const tc::State source = states[static_cast<std::size_t>(wanted.source)];
        const tc::Transition added = wanted.event == reference::eventless ? source.always()
                                     : wanted.event == reference::completion
                                         ? source.on_final()
                                         : source.on(event_signal(rt, wanted.event));
        const int at = index++;
        if (!wanted.bare)
            added.only_if([&] { return world.allows(wanted); }).run([&, at] { world.take(wanted, at); });
        for (const int target : wanted.targets) added.to(name_of(target));
        if (wanted.local) added.local();
    }
    return rt.define(chart);
}

TEST(RandomStatecharts, MatchTheReferenceInterpreter) {
    int preempted = 0;
    int displaced = 0;
    int remembered = 0;
    int large = 0;
    for (unsigned seed = 0; seed < 500; ++seed) {
        SCOPED_TRACE(seed);
        Maker maker(seed);
        const reference::Chart spec = maker.make(seed % 20 == 0 ? 140 : 16, seed % 4 == 1);
        reference::World expected{.fuel = 3};
        reference::World actual{.fuel = 3};
        support::Harness game;
        const tc::Entity entity = game.rt.create();
        const tc::Handle machine = game.rt.start(define(game.rt, spec, actual), entity);
        reference::Interpreter interpreter(spec, expected);
        interpreter.start();
        for (int step = 0; step < 40; ++step) {
            game.rt.update(0s);
            ASSERT_EQ(actual.log, expected.log) << "step " << step;
            ASSERT_EQ(game.rt.alive(machine), interpreter.running());
            for (int id = 1; id < spec.size(); ++id) {
                ASSERT_EQ(game.rt.is_in(entity, reference::name_of(id)),
                          interpreter.configuration().contains(id));
            }
            actual = expected = {.flags = static_cast<unsigned>(maker.below(16)), .fuel = maker.below(4)};
            const int event = maker.below(4);
            game.rt.send(entity, event_signal(game.rt, event));
            interpreter.send(event);
        }
        preempted += interpreter.preempted;
        displaced += interpreter.displaced;
        remembered += interpreter.remembered;
        large += spec.size() > 64 ? 1 : 0;
    }
    // The charts must reach the cases that matter.
    EXPECT_GT(preempted, 500);
    EXPECT_GT(displaced, 100);
    EXPECT_GT(remembered, 200);
    EXPECT_GT(large, 2);
}

}  // namespace
