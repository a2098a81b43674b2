// Checking, redefining and drawing charts.

#include "machine/support.hpp"

#include <memory>

namespace {

using support::Chore;
using support::going_to;
using support::Job;
using support::Purse;
using tc::ErrorCode;
using testing::ElementsAre;
using testing::HasSubstr;

using Charts = support::MachineTest;

struct BadChart {
    ErrorCode code;
    const char* text;
    void (*spoil)(tc::State root, tc::State a, tc::State b);
};

using S = tc::State;
constexpr ErrorCode contradictory = ErrorCode::bad_definition;

constexpr BadChart bad_charts[] = {
    {ErrorCode::unknown_name, "state \"a\": no state is called \"x\"",
     [](S, S a, S) { a.on<Job>().to("x"); }},
    {ErrorCode::unknown_name, "no state is called \"x\"", [](S root, S, S) { root.initial("x"); }},
    {ErrorCode::unknown_name, "no state is called \"\"", [](S, S a, S) { a.on<Job>().push(""); }},
    {ErrorCode::unknown_name, "signal is null", [](S, S a, S) { a.on(tc::Signal()); }},
    {ErrorCode::unknown_name, "signal is null",
     [](S, S a, S) { a.defer(tc::detail::Inner::make<tc::Signal>(999U)); }},
    {ErrorCode::duplicate_name, "another state has that name", [](S, S a, S) { a.state("b"); }},
    {ErrorCode::duplicate_name, "belongs to the state \"b\"", [](S, S a, S) { a.formerly("b"); }},
    {ErrorCode::duplicate_name, "belongs to the state \"a\"",
     [](S, S a, S b) { a.formerly("x"), b.formerly("x"); }},
    {ErrorCode::bad_value, "needs a name", [](S, S a, S) { a.state(""); }},
    {ErrorCode::bad_value, "function is null", [](S, S a, S) { a.enter(static_cast<void (*)()>(nullptr)); }},
    {ErrorCode::duplicate_name, "two of its timeouts",
     [](S, S a, S) { a.after(1s).named("t").after(2s).named("t"); }},
    {ErrorCode::bad_value, "timeout's name is empty", [](S, S a, S) { a.after(1s).named(""); }},
    {contradictory, "only a timeout", [](S, S a, S) { a.on<Job>().named("t"); }},
    {ErrorCode::bad_time, "negative", [](S, S a, S) { a.after(-1s); }},
    {ErrorCode::wrong_type, "a guard takes",
     [](S, S a, S) { a.on<Job>().only_if([](const Purse&) { return true; }); }},
    {ErrorCode::wrong_type, "a `run` callback takes", [](S, S a, S) { a.after(1s).run([](const Job&) {}); }},
    {contradictory, "not in different regions", [](S, S a, S) { a.on<Job>().to("a").to("b"); }},
    {contradictory, "not in different regions", [](S, S a, S) { a.on<Job>().to("a").to("a"); }},
    {contradictory, "not in different regions",
     [](S, S a, S) { a.parallel().on<Job>().to("a").to("x").state("x"); }},
    {contradictory, "not in different regions",
     [](S, S a, S b) { a.parallel().state("h").history(), a.state("x"), b.on<Job>().to("h").to("x"); }},
    {contradictory, "is not inside it", [](S, S a, S) { a.initial("b").state("x"); }},
    {contradictory, "is not inside its parent",
     [](S, S a, S) { a.state("x"), a.state("h").history().initial("b"); }},
    {contradictory, "history of the same parent", [](S, S a, S) { a.history().initial("a"); }},
    {contradictory, "needs a sibling", [](S, S a, S) { a.state("h").history(); }},
    {contradictory, "can have no hooks", [](S, S a, S) { a.history().enter([] {}); }},
    {contradictory, "can have no transitions", [](S, S a, S) { a.history().on<Job>().to("b"); }},
    {contradictory, "no states inside", [](S, S a, S) { a.history().state("x"); }},
    {contradictory, "no states inside", [](S, S a, S) { a.final().state("x"); }},
    {contradictory, "only one of parallel", [](S, S a, S) { a.final().parallel(); }},
    {contradictory, "the root can be neither", [](S root, S, S) { root.history(); }},
    {contradictory, "a region cannot be final", [](S root, S a, S) { root.parallel(), a.final(); }},
    {contradictory, "has a body already", [](S, S a, S) { a.attach(Chore{}).attach(Chore{}); }},
    {contradictory, "waits for its body", [](S, S a, S) { a.on_success().to("b"); }},
    {contradictory, "waits for a final state", [](S, S a, S) { a.on_final().to("b"); }},
    {contradictory, "only one of to, push", [](S, S a, S) { a.on<Job>().to("b").back(); }},
};

TEST_F(Charts, AContextFindsDefinitionsByName) {
    float x = 0;
    rt.property<float>("x", [&](tc::Key) { return &x; });
    rt.define("wave", tc::mark("waved"));
    chart.state("a").on(signal("go")).to("b");
    chart.state("b");
    rt.define(chart);
    const auto captures_nothing = [](tc::Context& ctx) {
        ctx.start(ctx.find_machine("test"), ctx.entity());
        ctx.play(ctx.find_action("wave"));
        ctx.send(ctx.entity(), ctx.find_signal("go"));
        ctx.set(ctx.entity(), ctx.find_property<float>("x"), 3);
    };
    rt.after(0s, captures_nothing, actor);
    EXPECT_EQ(story(), "+a waved -a +b");
    EXPECT_EQ(x, 3);
}

TEST_F(Charts, EachMistakeIsRefusedWithItsCauseAndLine) {
    for (const BadChart& bad : bad_charts) {
        SCOPED_TRACE(bad.text);
        chart = rt.chart("bad");
        const tc::State a = chart.state("a");
        bad.spoil(chart.root(), a, chart.state("b"));
        EXPECT_FALSE(rt.define(chart));
        EXPECT_THAT(take_errors(), ElementsAre(bad.code));
        EXPECT_THAT(last_message, HasSubstr(bad.text));
        EXPECT_THAT(last_error.where.file, HasSubstr("definition_test.cpp"));
        EXPECT_FALSE(rt.find_machine("bad"));
    }
}

TEST_F(Charts, CheckTellsEveryMistakeAndDefinesNothing) {
    chart.state("a").on<Job>().to("x", {"file", 1}).after(-1s, {"file", 2});
    chart.state("a", {"file", 3});
    std::vector<std::uint32_t> lines;
    const auto collect = [&](const tc::Error& error) { lines.push_back(error.where.line); };
    EXPECT_FALSE(rt.check(chart, collect));
    EXPECT_THAT(lines, testing::UnorderedElementsAre(1, 2, 3));
    chart = rt.chart("good");
    EXPECT_TRUE(rt.check(chart, collect));
    EXPECT_FALSE(rt.find_machine("good"));
    EXPECT_EQ(begin(chart), "");
    EXPECT_TRUE(rt.alive(machine));
}

TEST_F(Charts, AChartIsDefinedOnceInItsOwnRuntimeUnderAName) {
    support::Harness other;
    EXPECT_FALSE(other.rt.define(chart));
    EXPECT_THAT(other.take_errors(), ElementsAre(ErrorCode::bad_value));
    EXPECT_TRUE(rt.define(chart));
    EXPECT_FALSE(rt.define(chart));
    EXPECT_FALSE(rt.define(rt.chart("")));
    EXPECT_FALSE(rt.define(rt.chart<Purse>("test")));
    EXPECT_THAT(take_errors(),
                ElementsAre(ErrorCode::wrong_state, ErrorCode::bad_value, ErrorCode::wrong_type));
}

TEST_F(Charts, OnlyADefinedChartKeepsItsCallbacks) {
    const auto token = std::make_shared<int>();
    chart.state("a").enter([token] {});
    chart = rt.chart("other");
    EXPECT_EQ(token.use_count(), 1);
    chart.state("a").enter([token] {});
    rt.define(chart);
    chart = rt.chart("third");
    EXPECT_EQ(token.use_count(), 2);
}

TEST_F(Charts, TheDeepestChartRunsAndADeeperOneIsRefused) {
    for (const std::uint32_t depth : {tc::Chart::max_depth, tc::Chart::max_depth + 1}) {
        chart = rt.chart("deep");
        tc::State state = chart.root();
        for (std::uint32_t i = 1; i <= depth; ++i) state = state.state(std::to_string(i));
        begin(chart);
    }
    EXPECT_EQ(leaves(), std::to_string(tc::Chart::max_depth));
    EXPECT_THAT(take_errors(), ElementsAre(ErrorCode::limit_reached, ErrorCode::unknown_name));
}

TEST_F(Charts, TheLargestChartRunsInAllItsRegionsAndALargerOneIsRefused) {
    chart.root().parallel();
    for (std::uint32_t i = 0; i < tc::Chart::max_states / 3; ++i) {
        const std::string name = std::to_string(i);
        const tc::State region = chart.state(name);
        region.state(name + "a").on<Job>().to(name + "b").after(1s);
        region.state(name + "b").final();
    }
    begin(chart);
    EXPECT_TRUE(rt.deliver(actor, Job{}));
    EXPECT_EQ(rt.status(machine), tc::Status::succeeded);

    chart = rt.chart("larger");
    for (std::uint32_t i = 0; i <= tc::Chart::max_states; ++i) chart.state("same");
    EXPECT_FALSE(rt.define(chart));
    EXPECT_THAT(take_errors(), ElementsAre(ErrorCode::limit_reached));
}

// ---- Redefining

struct Redefining : support::MachineTest {
    tc::Chart next = rt.chart("test");

    std::string redefine() {
        EXPECT_EQ(rt.define(next), rt.find_machine("test"));
        return story();
    }
};

TEST_F(Redefining, AStateThatStaysKeepsItsWorkAndTimeAndTakesTheNewTransitions) {
    chart.state("a")
        .attach(Chore{})
        .exit(say("old"))
        .after(1s)
        .named("t")
        .to("a")
        .after(1100ms)
        .run(say("dropped"));
    begin(chart);
    run(500ms);
    next.state("b").enter(noting("b"));
    next.state("renamed").formerly("a").attach(Chore{}).exit(say("new")).after(9s).named("t").to("b");
    EXPECT_EQ(redefine(), "");
    EXPECT_EQ(leaves(), "renamed");
    EXPECT_EQ(story_after(2s), "aborted -renamed new +b");
    EXPECT_THAT(log, ElementsAre("b@1000"));
}

TEST_F(Redefining, NewTimeoutsBodiesAndUpdateHooksStartAtOnce) {
    chart.state("a");
    begin(chart);
    run(500ms);
    next.state("a").attach(Chore{}).update(say("frame")).after(1s).to("b");
    next.state("b").enter(noting("b"));
    EXPECT_EQ(redefine(), "frame");
    rt.update(2s);
    EXPECT_EQ(story(), "aborted -a +b");
    EXPECT_THAT(log, ElementsAre("b@1500"));
}

TEST_F(Redefining, AStateThatIsGoneIsLeftAndTheDefaultEntered) {
    chart.state("outer").state("gone").attach(Chore{}).exit(say("old")).exit(going_to("gone")).defer<Job>();
    begin(chart);
    rt.send(actor, Job{});
    story();
    next.state("first");
    next.state("outer").state("fresh").on<Job>().run(say("job"));
    EXPECT_EQ(redefine(), "aborted -gone old +fresh job");
}

TEST_F(Redefining, AStateCanMoveUnderOtherParentsAndGainRegions) {
    chart.state("old").state("a").attach(Chore{});
    begin(chart);
    next.state("old");
    const tc::State both = next.state("both").parallel();
    both.state("left");
    const tc::State right = both.state("right");
    right.state("b");
    right.state("a").attach(Chore{}).state("inside");
    EXPECT_EQ(redefine(), "-old +both +left +right +inside");
    rt.change_to(actor, "b");
    EXPECT_EQ(story(), "-inside aborted -a +b");
}

TEST_F(Redefining, RegionsThatBecomeAlternativesKeepOnlyOne) {
    chart.root().parallel().state("a");
    chart.state("b");
    begin(chart);
    next.state("a");
    next.state("b");
    EXPECT_EQ(redefine(), "-a");
    EXPECT_EQ(leaves(), "b");
}

TEST_F(Redefining, HistoryPushesThePreviousStateAndDeferredMessagesCarryOver) {
    for (const tc::Chart* version : {&chart, &next}) {
        for (int i = 0; version == &next && i < 70; ++i) version->state("filler" + std::to_string(i));
        const tc::State day = version->state("day");
        day.state("last").history();
        day.state("a");
        day.state("b").on<Job>().run(say("job"));
        version->state("c");
        version->state("d");
        version->state("e").defer<Job>();
    }
    begin(chart);
    rt.change_to(actor, "b");
    rt.change_to(actor, "c");
    rt.push_state(actor, "d");
    rt.change_to(actor, "e");
    rt.send(actor, Job{});
    story();
    EXPECT_EQ(redefine(), "");
    rt.change_to(actor, "last");
    EXPECT_EQ(story(), "-e +day +b job");
    rt.pop_state(actor);
    EXPECT_EQ(story(), "-b -day +c");
    next = rt.chart("test");
    next.state("c");
    next.state("wrapper").state("day").state("b");
    redefine();
    rt.go_back(actor);
    EXPECT_EQ(story(), "-c +wrapper +day +b");
}

TEST_F(Redefining, WhatWasOnTheAgendaAlreadyMeetsTheNewChart) {
    chart.state("a");
    chart.state("b");
    begin(chart);
    rt.send(actor, Job{});
    rt.change_to(actor, "b");
    next.state("a").on<Job>().run(say("job"));
    EXPECT_EQ(redefine(), "job");
    EXPECT_THAT(take_errors(), ElementsAre(ErrorCode::unknown_name));
}

TEST_F(Redefining, ABadChartLeavesTheOldOneAndAnOldNameStartsTheNewest) {
    chart.state("a");
    const tc::Machine defined = rt.define(chart);
    rt.start(defined, actor);
    next.state("b").on<Job>().to("nowhere");
    EXPECT_FALSE(rt.define(next));
    EXPECT_THAT(take_errors(), ElementsAre(ErrorCode::unknown_name));
    EXPECT_EQ(story(), "+a");
    rt.start(defined, rt.create());
    next.state("nowhere");
    EXPECT_EQ(redefine(), "+b -a +b");
}

// ---- Drawing

struct Drawing : support::MachineTest {
    std::string drawn(tc::GraphFormat format) {
        std::string text;
        const tc::Machine known = rt.find_machine("test");
        EXPECT_TRUE(rt.write_graph(known ? known : rt.define(chart), format, text));
        return text;
    }
};

TEST_F(Drawing, ShowsStatesAndTransitionsInBothLanguages) {
    chart.root().on(signal("reset")).to("idle");
    chart.state("idle").on<Job>().only_if([] { return true; }).to("last");
    const tc::State busy = chart.state("busy").after(1500ms).back();
    busy.state("last").history();
    busy.state("done").final();
    EXPECT_EQ(drawn(tc::GraphFormat::graphviz), R"dot(digraph chart {
  compound=true; labelloc=t; label="test";
  node [shape=box, style=rounded];
  s0 [label="any state", shape=plaintext];
  start0 [shape=point];
  s1 [label="idle"];
  subgraph cluster2 {
    label="busy"; style=rounded;
    s2 [shape=point];
    s3 [label="last (H)", shape=ellipse];
    s4 [label="done", peripheries=2];
    s2 -> s4;
  }
  start0 -> s1;
  s3 -> s4 [label="default"];
  s0 -> s1 [label="reset"];
  s1 -> s3 [label="support::Job [if]"];
  s2 -> s2 [label="after 1.5 s / back"];
}
)dot");
    EXPECT_EQ(drawn(tc::GraphFormat::mermaid), R"(stateDiagram-v2
  state "any state" as s0
  state "idle" as s1
  state "busy" as s2 {
    state "last #40;H#41;" as s3
    state "done" as s4
    s4 --> [*]
    [*] --> s4
  }
  [*] --> s1
  s3 --> s4 : default
  s0 --> s1 : reset
  s1 --> s3 : support#58;#58;Job #91;if#93;
  s2 --> s2 : after 1.5 s #47; back
)");
}

TEST_F(Drawing, MermaidKeepsADeepInitialStateInItsParentAndMakesNoRegionOfAHistory) {
    const tc::State both = chart.state("outer").initial("second").state("both").parallel();
    both.state("last").history();
    const tc::State left = both.state("left");
    left.state("first");
    left.state("second");
    both.state("right");
    EXPECT_EQ(drawn(tc::GraphFormat::mermaid), R"(stateDiagram-v2
  state "outer" as s1 {
    [*] --> s6
    state "both" as s2 {
      state "last #40;H#41;" as s3
      state "left" as s4 {
        state "first" as s5
        state "second" as s6
        [*] --> s5
      }
      --
      state "right" as s7
    }
  }
  [*] --> s1
  s3 --> s4 : default
  s3 --> s7 : default
)");
}

// scripts/check-graphs gives these, and many more, to Mermaid itself.
TEST_F(Drawing, NamesAreNeitherMarkdownNorCommands) {
    const std::vector<std::pair<const char*, const char*>> labels{
        {"1. Intro", "1#46; Intro"},
        {"DIRECTION LR", "DIRECTION#32;LR"},
        {"direction\u3000TB", "direction#12288;TB"},
        {"www.a.org v1.5", "www#46;a#46;org v1.5"},
        {"  a b ", "#32;#32;a b#32;"},
        {"—_a_ b_c", "—#95;a_ b_c"},
        {"ﬂ°lt¶ß", "ﬂ#8288;#176;lt#182;#8288;ß"},
        {"\xFF\xC0\x80\xE2\x82", "\uFFFD\uFFFD\uFFFD\uFFFD\uFFFD"}};
    for (const auto& [name, label] : labels) chart.state(name);
    const std::string text = drawn(tc::GraphFormat::mermaid);
    for (const auto& [name, label] : labels)
        EXPECT_THAT(text, HasSubstr(std::string("\"") + label + "\" as"));
    EXPECT_THAT(drawn(tc::GraphFormat::graphviz), HasSubstr("\"\uFFFD\uFFFD\uFFFD\uFFFD\uFFFD\""));
}

TEST_F(Drawing, NamesStayText) {
    chart.state("a\"];\n\\N&<b>").on(signal("direction LR; _é_x")).to("a\"];\n\\N&<b>");
    EXPECT_THAT(drawn(tc::GraphFormat::graphviz), HasSubstr(R"(s1 [label="a\"]; \\N&amp;<b>"];)"));
    const std::string mermaid = drawn(tc::GraphFormat::mermaid);
    EXPECT_THAT(mermaid, HasSubstr(R"(state "a#34;#93;#59;#32;#92;N#38;#60;b#62;" as s1)"));
    EXPECT_THAT(mermaid, HasSubstr("s1 --> s1 : direction#32;LR#59; #95;é_x\n"));
    std::string none;
    EXPECT_FALSE(rt.write_graph({}, tc::GraphFormat::mermaid, none));
}

}  // namespace
