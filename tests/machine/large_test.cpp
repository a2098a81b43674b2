// Many transitions in a state, many charts, and charts that are defined again from one source.

#include "machine/support.hpp"

namespace {

using Large = support::MachineTest;

TEST_F(Large, EachOfManySignalsFindsItsTransitionsInOrderAndThenItsAncestors) {
    const auto decline = [](const char* text) {
        return [text](tc::Context& ctx) {
            ctx.mark(text);
            return false;
        };
    };
    for (int i = 0; i < 60; ++i) signal(std::to_string(i));
    const tc::State inner = chart.state("inner");
    for (int turn = 0; turn < 60; ++turn) {
        const int i = turn * 7 % 60;
        if (i % 2 == 0) inner.on(signal(std::to_string(i)), decline("a"));
        if (i % 5 == 0) chart.root().on(signal(std::to_string(i)), decline("c"));
    }
    for (int i = 57; i >= 0; i -= 3) inner.on(signal(std::to_string(i)), decline("b"));
    begin(chart);
    for (int i = 0; i < 60; ++i) {
        std::string asked =
            std::string(i % 2 == 0 ? " a" : "") + (i % 3 == 0 ? " b" : "") + (i % 5 == 0 ? " c" : "");
        EXPECT_EQ(story_of(std::to_string(i)), asked.erase(0, 1)) << i;
    }
}

TEST_F(Large, DefiningAgainMovesOnlyThatChartsMachinesInTheOrderOfTheirSlots) {
    const auto define = [&](const char* name, const char* state) {
        const tc::Chart version = rt.chart(name);
        version.state(state).enter([this](tc::Context& ctx) { log.emplace_back(ctx.name(ctx.entity())); });
        return rt.define(version);
    };
    const tc::Machine ours = define("ours", "old");
    const tc::Machine theirs = define("theirs", "old");
    rt.start(ours, rt.create({.name = "a"}));
    rt.start(theirs, rt.create({.name = "b"}));
    rt.cancel(rt.start(ours, rt.create({.name = "c"})));
    rt.start(ours, rt.create({.name = "d"}));
    std::vector<std::byte> save;
    rt.update(0s);
    ASSERT_TRUE(rt.save(save) && rt.load(save));
    log.clear();
    define("ours", "new");
    rt.update(0s);
    EXPECT_THAT(log, testing::ElementsAre("a", "d"));
}

struct Sources : support::MachineTest {
    tc::Machine define(const char* name, const char* state, tc::Duration time = 1s) {
        const tc::Chart version = rt.chart(name);
        version.made_from(state);
        version.state(state).enter([kept = token] {}).play(tc::wait(time)).on_success().run(say("done"));
        return rt.define(version);
    }

    std::shared_ptr<int> token = std::make_shared<int>();
};

TEST_F(Sources, AChartFromAKnownSourceIsNotKeptAgainAndMachinesMoveBackToIt) {
    rt.start(define("m", "a"), actor);
    EXPECT_EQ(story(), "+a");
    for (int i = 0; i < 3; ++i) {
        define("m", "a");
        EXPECT_EQ(story(), "");
        define("m", "b");
        EXPECT_EQ(story(), "-a +b");
        define("m", "a");
        EXPECT_EQ(story(), "-b +a");
        EXPECT_EQ(token.use_count(), 3);
    }
}

TEST_F(Sources, AnotherNameOrAnotherPlayMakesAnotherChart) {
    define("m", "a");
    rt.start(define("n", "a"), rt.create());
    rt.start(define("m", "a", 2s), actor);
    EXPECT_EQ(token.use_count(), 4);
    EXPECT_EQ(story_after(1s), "+a +a done");
    EXPECT_EQ(story_after(1s), "done");
}

}  // namespace
