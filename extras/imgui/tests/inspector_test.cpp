#include "screen.hpp"
#include "support/fixture.hpp"

#include <tactus/imgui.hpp>
#include <tactus/snapshot.hpp>
#include <tactus/task.hpp>
#include <tactus/tree.hpp>

namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

struct Ping {};
struct Fuse {
    void on_update(tc::Context&, tc::Duration) {}
};

class Inspector : public support::RuntimeTest {
protected:
    void click(std::string_view words, std::string_view beside = {}, float shift = 3) {
        ASSERT_TRUE(screen.click(words, beside, shift)) << words << testing::PrintToString(screen.lines());
    }
    void open(std::string_view tab) { click(tab, "Memory"); }
    void filter(const char* text) {
        click("filter by name");
        screen.type(text);
    }
    std::string line(std::string_view part) {
        screen.frames(3);
        return screen.line(part);
    }
    // The table's rows.
    std::vector<std::string> rows(std::string_view heading = "Started at") {
        screen.frames(3);
        std::vector<std::string> lines = screen.lines();
        const auto head = std::find(lines.begin(), lines.end(), screen.line(heading));
        return {head == lines.end() ? head : head + 1, lines.end()};
    }
    tc::Machine guard_machine() {
        tc::Chart chart = rt.chart("guard");
        chart.state("calm").state("patrol").after(1s).to("chase");
        chart.state("angry").state("chase").after(1s).to("sleep");
        chart.state("sleep");
        return rt.define(chart);
    }

    tc::Entity hero = rt.create({.name = "hero"});
    tc::Inspector inspector{rt, 64};
    support::Screen screen{[this] { inspector.draw(); }};
};

TEST_F(Inspector, ShowsWorkUnderItsOwnerWithProgressAndLine) {
    rt.play(rt.define("jump", tc::wait(4s)), hero, {.tag = "move"}, {"src/game/hero.cpp", 12});
    rt.after(3s, [] {}, hero, {}, {"bomb.cpp", 7});
    rt.update(1s);
    EXPECT_THAT(rows(), ElementsAre("hero | entity", "jump #move | action | running | 25% | hero.cpp:12",
                                    "timer | timer | running | 2.000 s | bomb.cpp:7"));
    click("hero", "entity", -7);
    EXPECT_THAT(rows(), ElementsAre("hero | entity"));
    click("Unfold");
    EXPECT_EQ(rows().size(), 3U);
}

TEST_F(Inspector, CancelsWhatIsClicked) {
    const tc::Handle fuse = rt.attach(Fuse{}, hero);
    const tc::Handle other = rt.after(1s, [] {}, hero);
    rt.update(0s);
    click("Cancel");
    EXPECT_EQ(rt.count(), 2U);
    click("Fuse");
    click("Cancel");
    EXPECT_EQ(rt.outcome(fuse), (tc::Outcome{tc::Status::cancelled, tc::Reason::requested}));
    EXPECT_EQ(rt.status(other), tc::Status::running);
    EXPECT_EQ(line("Fuse"), "");

    click("hero");
    click("Cancel");
    EXPECT_EQ(rt.status(other), tc::Status::cancelled);
    EXPECT_TRUE(rt.alive(hero));
}

TEST_F(Inspector, PausesResumesAndFinishes) {
    float alpha = 0;
    const tc::Handle fade =
        rt.play(rt.define("fade", tc::sequence(tc::wait(9s), tc::call([&] { alpha = 1; }))), hero);
    const tc::Handle machine = rt.start(guard_machine(), hero);
    rt.update(0s);
    click("fade");
    click("Pause");
    EXPECT_EQ(rt.status(fade), tc::Status::paused);
    EXPECT_EQ(rt.status(machine), tc::Status::running);
    EXPECT_THAT(line("action"), HasSubstr("paused"));
    click("Resume");
    EXPECT_EQ(rt.status(fade), tc::Status::running);
    click("Finish");
    rt.update(0s);
    EXPECT_EQ(rt.status(fade), tc::Status::succeeded);
    EXPECT_EQ(alpha, 1);

    click("hero");
    click("Pause");
    EXPECT_EQ(rt.status(machine), tc::Status::paused);
    click("Finish");  // there is no action, and that is no error
}

TEST_F(Inspector, ShowsADurableTasksJournalAndWaitsAndSkipsIt) {
    const auto quest = [](tc::Durable ctx) -> tc::DurableTask {
        co_await 9s;
        co_await tc::any(ctx.receive(ctx.find_signal("choice")), tc::labelled("ambush", 2s));
    };
    rt.signal("choice");
    rt.spawn(rt.function("quest", quest), hero);
    rt.update(0s);
    click("quest");
    EXPECT_THAT(line("task"), HasSubstr("[0 entries; 9"));
    click("Skip");
    rt.update(0s);
    click("quest");
    EXPECT_THAT(line("task"), testing::AllOf(HasSubstr("[3 entries; choice, 2"), HasSubstr("(ambush)]")));
}

TEST_F(Inspector, ShowsATreeWithItsAnswersAndItsEntitysVariables) {
    const auto hp = rt.variable<float>("hp", 7.5F);
    rt.variable<tc::Entity>("foe", hero);
    const auto is_hurt = [hp](tc::Context& ctx) { return ctx.value(hp) < 5; };
    const auto tree = tc::priority(tc::when(is_hurt, tc::wait(9s)).named("flee"),
                                   tc::otherwise(tc::wait(9s)).named("rest"));
    rt.play(rt.define("brain", tree), hero);
    rt.update(0s);
    click("brain");
    EXPECT_EQ(line("hp = "), "hp = 7.5 | foe = hero");
    EXPECT_THAT(line("flee"), AllOf(HasSubstr("false"), Not(HasSubstr(">"))));
    EXPECT_THAT(line("rest"), HasSubstr("> branch"));
    rt.set(hero, hp, 1);
    rt.update(0s);
    EXPECT_THAT(line("flee"), AllOf(HasSubstr("true"), HasSubstr("> branch")));
}

TEST_F(Inspector, ShowsEffectsCooldownsAndNamedMachines) {
    rt.effect("poison", {.time = 4s, .stacks = 3});
    rt.apply_effect(hero, "poison");
    rt.apply_effect(hero, "poison", {.strength = 2.5, .from = hero});
    rt.set_charges(hero, "dash", 2);
    rt.use_cooldown(hero, "dash", 3s);
    const tc::Chart chart = rt.chart("sword");
    chart.state("swing").defer(rt.signal("press"), {.time = 2s});
    rt.start("weapon", rt.define(chart), hero);
    rt.send(hero, rt.signal("press"));
    rt.update(1s);
    click("poison");
    EXPECT_THAT(line("poison x2"), AllOf(HasSubstr("effect"), HasSubstr("3")));
    EXPECT_EQ(line("strength"), "strength 2.5 | from hero");
    EXPECT_THAT(line("cooldowns"), HasSubstr("dash 1/2, 2"));
    click("sword");
    EXPECT_THAT(line("as weapon"), HasSubstr("[swing]"));
    EXPECT_THAT(line("deferred"), HasSubstr("press, 1"));
}

TEST_F(Inspector, AFilterKeepsMatchesWithTheirOwnersAndTheirWork) {
    const tc::Entity level = rt.create({.name = "level"});
    rt.attach(Fuse{}, rt.create({.name = "Big Bomb", .owner = level}));
    rt.create({.name = "tree", .owner = level});
    rt.after(1s, [] {}, hero, {.tag = "bombard"});
    rt.attach(Fuse{}, hero);
    filter("BOMB");
    EXPECT_THAT(rows(), ElementsAre(StartsWith("hero"), StartsWith("timer #bombard"), StartsWith("level"),
                                    StartsWith("Big Bomb"), StartsWith("Fuse")));
    screen.type("x");
    EXPECT_THAT(rows(), ElementsAre());
}

TEST_F(Inspector, NamesStayText) {
    rt.create({.name = "100%s##id\nsecond"});
    EXPECT_THAT(rows(), ElementsAre("hero | entity", "100%s##id | entity"));
}

TEST_F(Inspector, ListsMessagesSoonestFirstAndTakesOneBack) {
    const tc::MessageId late = rt.send(hero, Ping{}, {.after = 3s});
    const tc::MessageId soon = rt.publish(rt.signal("dawn"), {.from = hero, .after = 2s});
    open("Messages");
    EXPECT_THAT(rows("Due in"), ElementsAre("dawn | hero | subscribers | 2.000 s | Cancel",
                                            "Ping | hero | 3.000 s | Cancel"));
    click("Cancel", "Ping");
    EXPECT_FALSE(rt.pending(late));
    EXPECT_TRUE(rt.pending(soon));
}

TEST_F(Inspector, ShowsMachinesStatesAndLatestTransitions) {
    rt.start(guard_machine(), hero);
    rt.update(1500ms);
    open("Machines");
    EXPECT_THAT(rows("Latest"), ElementsAre("hero | guard | running | angry/chase | chase < patrol"));
    filter("angry");
    EXPECT_EQ(rows("Latest").size(), 1U);
    rt.update(1s);
    EXPECT_THAT(rows("Latest"), ElementsAre());
}

TEST_F(Inspector, PausesScalesAndStepsAClock) {
    const tc::Clock game = rt.create_clock({.name = "game"});
    open("Clocks");
    click("Pause", "game");
    EXPECT_TRUE(rt.paused(game));
    click("Step", "game");
    click("Step", "game");
    rt.update(1s);
    EXPECT_EQ(rt.now(game), tc::Duration::frame(30));
    EXPECT_THAT(line("game"), HasSubstr("0.033 s | x0 |"));
    click("Resume", "game");
    click("1.00", "game", 14);  // the middle of the slider
    EXPECT_FALSE(rt.paused(game));
    EXPECT_NEAR(rt.scale(game), 2, 0.1);

    open("Work");
    click("game");
    click("Pause");
    EXPECT_TRUE(rt.paused(game));
    EXPECT_NE(line("game | clock | paused"), "");
}

TEST_F(Inspector, AStepOfTheRootLetsOneUpdateThrough) {
    open("Clocks");
    click("Pause", "root");
    rt.update(1s);
    click("Step", "root");
    for (int i = 0; i < 3; ++i) {
        rt.update(20ms);
        screen.frames();
    }
    EXPECT_EQ(rt.now(), tc::Duration(20ms));
}

TEST_F(Inspector, KeepsTheLatestEventsNewestFirst) {
    for (int i = 1; i <= 100; ++i) rt.send(hero, rt.signal("call " + std::to_string(i)), {.after = 10ms * i});
    rt.on(hero, rt.signal("call 100"), [](tc::Context& ctx) { ctx.mark("heard"); });
    rt.update(1s);
    open("Events");
    EXPECT_THAT(rows("Source").at(0), StartsWith("1.000 s | mark | heard | hero"));
    EXPECT_THAT(rows("Source").at(1), StartsWith("1.000 s | message | call 100 | hero"));
    click("marks");
    EXPECT_EQ(line("heard"), "");
    click("Freeze");
    rt.deliver(hero, rt.signal("call 6000"));
    filter("call 6");
    EXPECT_THAT(rows("Source"),
                ElementsAre(HasSubstr("unhandled | call 69"), HasSubstr("message | call 69")));
}

TEST_F(Inspector, CountsRepeatedErrorsAndShowsPeaks) {
    for (int i = 0; i < 3; ++i) rt.after(-1s, [] {}, {}, {"bad.cpp", 4});
    EXPECT_EQ(take_errors().size(), 3U);
    open("Errors (3)");
    EXPECT_THAT(rows("Source"), ElementsAre("0.000 s | 3 | " + last_message + " | bad.cpp:4"));
    click("Clear");
    EXPECT_THAT(rows("Source"), ElementsAre());

    rt.destroy(rt.create());
    open("Memory");
    EXPECT_THAT(rows("Peak").at(0), StartsWith("entities | 1 | 2"));
}

TEST_F(Inspector, ARollbackDropsTheUndoneHistoryAndSelection) {
    rt.start(guard_machine(), hero);
    rt.update(1500ms);
    tc::Snapshot snapshot;
    ASSERT_TRUE(rt.snapshot(snapshot));
    const tc::Handle undone = rt.attach(Fuse{}, hero);
    rt.update(1s);
    click("Fuse");

    ASSERT_TRUE(rt.restore(snapshot));
    const tc::Handle namesake = rt.attach(Fuse{}, hero);
    ASSERT_EQ(namesake, undone);
    click("Cancel");
    EXPECT_TRUE(rt.alive(namesake));
    open("Machines");
    EXPECT_THAT(line("guard"), HasSubstr("angry/chase | chase < patrol"));
    open("Events");
    EXPECT_THAT(rows("Source"), AllOf(Contains("1.500 s | restored"), Not(Contains(HasSubstr("sleep")))));
}

TEST_F(Inspector, ShowsWhatWasLoaded) {
    rt.play(rt.define("jump", tc::wait(4s)), hero);
    rt.update(1s);
    std::vector<std::byte> bytes;
    ASSERT_TRUE(rt.save(bytes));
    rt.destroy(hero);
    rt.create({.name = "ghost"});
    click("ghost");
    ASSERT_TRUE(rt.load(bytes));
    EXPECT_THAT(rows(), ElementsAre("hero | entity", StartsWith("jump | action | running | 25%")));
    EXPECT_NE(line("nothing is selected"), "");
    EXPECT_NE(line("entities 1 | work 1"), "");
}

TEST_F(Inspector, ScrollsAndSearchesAHundredThousand) {
    for (int i = 1; i < 100'000; ++i) rt.create({.name = "agent " + std::to_string(i)});
    EXPECT_THAT(rows().at(1), StartsWith("agent 1 "));
    EXPECT_NE(line("searching"), "");
    screen.frames(50);
    EXPECT_NE(line("100,000 rows"), "");
    screen.scroll(-1e6F);
    EXPECT_THAT(rows().back(), StartsWith("agent 99999 "));
    EXPECT_LT(ImGui::GetDrawData()->TotalVtxCount, 10'000);
    filter("agent 7777");
    screen.frames(50);
    EXPECT_EQ(rows().size(), 11U);
}

TEST_F(Inspector, ASearchGetsPastWorkThatEndsAndGrowsFasterThanItLooks) {
    const tc::Entity busy = rt.create({.name = "busy"});
    rt.create({.name = "needle"});
    const auto churn = [&] {
        for (int i = 0; i < 2500; ++i) rt.after(2s, [] {}, busy);
        rt.update(1s);
    };
    churn();
    churn();
    filter("needle");
    bool found = false;
    rt.create({.name = "needle too"});
    for (int frame = 0; frame < 80 && !found; ++frame) {
        churn();
        screen.frames();
        found = !screen.line("needle too").empty();
    }
    EXPECT_TRUE(found);
}

}  // namespace
