// Scene files in a game. What the format means is tested through the tool, in tests/scenes.

#include <tactus/chrome_trace.hpp>
#include <tactus/files.hpp>
#include <tactus/inspect.hpp>
#include <tactus/tactus.hpp>

#include <gmock/gmock.h>
#include <glm/vec3.hpp>

#include <fstream>
#include <sstream>

namespace {

namespace tc = tactus;
using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct Knock {
    int force = 3;

    void visit(tc::Visitor& visitor) { visitor("force", force); }
};

struct Files : testing::Test {
    struct Body {
        glm::vec3 position{};
        double angle = 0;
        int frame = 0;
    };

    Files() {
        rt.property<glm::vec3>("position", [this](tc::Key key) { return &bodies[key].position; });
        rt.property<double>("angle", [this](tc::Key key) { return &bodies[key].angle; });
        rt.property<int>("frame", [this](tc::Key key) { return &bodies[key].frame; });
        rt.on_mark([this](tc::Context& ctx, std::string_view name) {
            marks.push_back(std::string(ctx.name(ctx.entity())).append(":").append(name));
        });
        rt.on_error([](const tc::Error& error) { ADD_FAILURE() << error.message; });
    }

    // The errors.
    std::string load(std::string_view text) {
        return to_string(tc::load_scene_text(rt, text, "f.json", {.entities = {{"boat", boat}}}));
    }
    std::string load_door(std::string_view goal, std::string_view states) {
        return load(R"({"actions": {"swing": {"tween": "angle", "time": 1, "to": )" + std::string(goal) +
                    R"(}}, "machines": {"door": {"states": [)" + std::string(states) + "]}}}");
    }

    std::array<Body, 2> bodies{};
    std::vector<std::string> marks;
    tc::Runtime rt;
    tc::Entity hero = rt.create({.name = "hero", .key = 0});
    tc::Entity boat = rt.create({.name = "boat", .key = 1});
};

TEST_F(Files, StepsMoveTheGamesOwnTypes) {
    const auto result = tc::load_scene_text(rt, R"({"machines": {"m": {}}, "actions": {"go": {"parallel": [
        {"tween": "position", "to": [2, 4, 6], "time": 1}, {"tween": "angle", "by": 90, "time": 1},
        {"set": "frame", "to": 7}]}, "again": "go"}})");
    ASSERT_TRUE(result) << to_string(result);
    EXPECT_THAT(result.actions, ElementsAre("again", "go"));
    EXPECT_THAT(result.machines, ElementsAre("m"));

    rt.play(rt.find_action("again"), hero);
    rt.update(500ms);
    EXPECT_EQ(bodies[0].position, glm::vec3(1, 2, 3));
    EXPECT_EQ(bodies[0].angle, 45);
    EXPECT_EQ(bodies[0].frame, 7);
}

TEST_F(Files, TheGameBindsOpenParameters) {
    ASSERT_EQ(load(R"({"actions": {"go": {"entity": "$who", "sequence": [
        {"wait": "$pause"}, {"tween": "position", "to": "$seat", "speed": "$pace"}, {"mark": "seated"}]}}})"),
              "");
    rt.play(rt.find_action("go")
                .with(tc::Param<tc::Entity>{"who"}, boat)
                .with(tc::Param<tc::Duration>{"pause"}, 1s)
                .with(tc::Param<glm::vec3>{"seat"}, {3, 4, 0})
                .with(tc::Param<double>{"pace"}, 5),
            hero);
    rt.update(1500ms);
    EXPECT_EQ(bodies[1].position, glm::vec3(1.5, 2, 0));
    rt.update(500ms);
    EXPECT_THAT(marks, ElementsAre("boat:seated"));
}

TEST_F(Files, MessagesAreTheGamesOwnTypes) {
    rt.register_type<Knock>("knock");
    ASSERT_EQ(load(R"({"machines": {"m": {"transitions": [
        {"on": "knock", "do": [{"mark": "heard"}, {"mark": "too", "entity": "boat"}, {"send": "knock", "entity": "boat"}]}]}}})"),
              "");
    int force = 0;
    rt.on(boat, [&](const Knock& knock) { force = knock.force; });
    rt.start(rt.find_machine("m"), hero);
    rt.send(hero, Knock{9});
    rt.update(0s);
    EXPECT_THAT(marks, ElementsAre("hero:heard", "boat:too"));
    EXPECT_EQ(force, Knock{}.force);
}

TEST_F(Files, LoadingAgainChangesNewPlaysOnly) {
    ASSERT_EQ(load_door("10", ""), "");
    rt.play(rt.find_action("swing"), hero);
    rt.update(500ms);
    ASSERT_EQ(load_door("-20", ""), "");
    rt.play(rt.find_action("swing"), boat);
    rt.update(1s);
    EXPECT_EQ(bodies[0].angle, 10);
    EXPECT_EQ(bodies[1].angle, -20);
}

TEST_F(Files, LoadingAgainKeepsMachinesInTheirStates) {
    ASSERT_EQ(
        load_door(
            "10",
            R"({"name": "shut", "transitions": [{"after": 1, "to": "open"}]}, {"name": "open", "play": "swing"})"),
        "");
    rt.start(rt.find_machine("door"), hero);
    rt.update(1500ms);
    ASSERT_EQ(
        load_door("99", R"({"name": "locked"}, {"name": "open", "play": "swing", "enter": [{"mark": "again"}],
                                  "transitions": [{"on": "lock", "to": "locked"}]})"),
        "");
    rt.update(1s);
    EXPECT_EQ(rt.state_of(hero), "open");
    EXPECT_EQ(bodies[0].angle, 10);
    EXPECT_THAT(marks, IsEmpty());
    rt.send(hero, rt.signal("lock"));
    rt.update(0s);
    EXPECT_EQ(rt.state_of(hero), "locked");
}

// Has every sort of definition. Only the action "edited" depends on `goal`.
std::string busy_scene(int goal) {
    return R"({"actions": {"edited": {"set": "angle", "to": )" + std::to_string(goal) + R"(},
        "shout": {"sequence": [{"send": "knock"}, {"wait_for": "knock"}, {"mark": "m", "entity": "boat"}]},
        "bounce": {"tween": "angle", "to": "$goal", "time": 1, "ease": {"steps": 3}},
        "walk": {"spline": "position", "points": [[0, 0, 0], [1, 2, 3], [4, 4, 4]], "speed": 2},
        "quake": {"shake": "angle", "by": 2, "time": 1}, "tell": {"mark": "told"}},
      "machines": {"m": {"states": [
        {"name": "a", "play": "walk", "enter": ["tell"], "defer": "knock", "transitions": [{"done": true, "to": "b"}]},
        {"name": "b", "play": {"spring": "angle", "to": 3}, "exit": [{"set": "frame", "to": 1, "entity": "boat"}],
         "transitions": [{"on": "knock", "to": "a", "do": [{"send": "knock", "after": 1}]}]}]}}})";
}

TEST_F(Files, LoadingWhatWasLoadedBeforeKeepsNothingMore) {
    rt.register_type<Knock>("knock");
    const auto load_all = [&](int times) {
        for (int i = 0; i < times; ++i) {
            EXPECT_EQ(load(busy_scene(i % 2)), "");
            EXPECT_EQ(load_door("10", i % 2 == 0 ? R"({"name": "shut"})" : R"({"name": "open"})"), "");
        }
        return tc::usage(rt).bytes.now;
    };
    const std::size_t early = load_all(4);
    EXPECT_EQ(load_all(300), early);
}

TEST_F(Files, AnEditKeepsOnlyTheDefinitionThatChanged) {
    ASSERT_EQ(load(busy_scene(0)), "");
    const std::size_t before = tc::usage(rt).bytes.now;
    constexpr int edits = 400;
    for (int goal = 1; goal <= edits; ++goal) ASSERT_EQ(load(busy_scene(goal)), "");
    // Two programs of one step, and their share of the tables.
    EXPECT_LT(tc::usage(rt).bytes.now - before, edits * 800U);
}

TEST_F(Files, AMachineWhoseTextIsUnchangedFollowsWhatItNames) {
    const auto run = [&](const std::string& mark, const std::string& goal, tc::Entity whom) {
        const std::string text = R"({"actions": {"tell": {"mark": ")" + mark + R"("}, "via": "tell",
            "turn": {"tween": "angle", "to": )" +
                                 goal + R"(, "time": 2}}, "machines": {"m": {"play": "turn",
            "enter": [{"play": "via", "entity": "whom"}]}}})";
        EXPECT_EQ(to_string(tc::load_scene_text(rt, text, "f.json", {.entities = {{"whom", whom}}})), "");
        bodies[0].angle = 0;
        const tc::Handle machine = rt.start(rt.find_machine("m"), hero);
        rt.update(1s);
        rt.cancel(machine);
        return bodies[0].angle;
    };
    EXPECT_EQ(run("one", "10", boat), 5);
    EXPECT_EQ(run("two", "10", boat), 5);
    EXPECT_EQ(run("two", "10", hero), 5);
    EXPECT_EQ(run("two", "350", hero), 175);
    EXPECT_THAT(marks, ElementsAre("boat:one", "boat:two", "hero:two", "hero:two"));
    rt.property<double>("angle", [this](tc::Key key) { return &bodies[key].angle; }, tc::Blend::degrees);
    EXPECT_NE(run("two", "350", hero), 175);
}

TEST_F(Files, ActionsThatDifferOnlyInAParametersNameStayApart) {
    ASSERT_EQ(load(R"({"actions": {"turn": {"set": "angle", "to": "$old"}}})"), "");
    ASSERT_EQ(load(R"({"actions": {"turn": {"set": "angle", "to": "$new"}}})"), "");
    rt.play(rt.find_action("turn").with(tc::Param<double>{"new"}, 7), hero);
    rt.update(0s);
    EXPECT_EQ(bodies[0].angle, 7);
}

TEST_F(Files, ABadFileChangesNothing) {
    ASSERT_EQ(load_door("10", R"({"name": "old"})"), "");
    EXPECT_THAT(load_door("20", R"({"name": "new", "transitions": [{"on": "fresh", "to": "none"}]})"),
                HasSubstr("none"));
    EXPECT_THAT(load_door("[1, 2]", R"({"name": "new"})"), HasSubstr("sizes differ"));
    EXPECT_FALSE(rt.find_signal("fresh"));
    rt.play(rt.find_action("swing"), hero);
    rt.start(rt.find_machine("door"), hero);
    rt.update(1s);
    EXPECT_EQ(bodies[0].angle, 10);
    EXPECT_EQ(rt.state_of(hero), "old");
}

TEST_F(Files, WhatOnlyTheRuntimeRefusesChangesNothingEither) {
    rt.define(rt.chart<Knock>("door"));
    EXPECT_THAT(load_door("10", ""), HasSubstr("f.json:1:"));
    EXPECT_FALSE(rt.find_action("swing"));
}

TEST_F(Files, ErrorsNameWhatTheGameLacks) {
    EXPECT_EQ(load("{\"actions\": {\n\"a\": {\"set\": \"angel\", \"to\": 1, \"entity\": \"baot\"}}}"),
              "f.json:2:14: error: the game has no property \"angel\"; did you mean \"angle\"?\n"
              "f.json:2:42: error: unknown entity \"baot\"; did you mean \"boat\"?\n");
    EXPECT_THAT(load(R"({"actions": {"a": {"tween": "angle", "to": "$n", "time": "$n"}}})"),
                HasSubstr("two kinds"));
}

TEST_F(Files, APreviewIsNotRun) {
    EXPECT_EQ(load(R"({"entities": {"e": {"values": {"own": 0}}},
                       "script": [{"at": 0, "play": {"set": "own", "to": 1}, "entity": "e"}]})"),
              "");
    EXPECT_FALSE(rt.next_due());
}

TEST_F(Files, AFileIsReadFromItsPath) {
    const std::filesystem::path path = std::filesystem::path(testing::TempDir()) / u8"tactus-d\u00F6r.json";
    std::ofstream(path) << R"({"actions": {"a": {"wait": 1}}})";
    EXPECT_THAT(tc::load_scene_file(rt, path).actions, ElementsAre("a"));
    std::filesystem::remove(path);
    EXPECT_THAT(to_string(tc::load_scene_file(rt, path)), HasSubstr("r.json: error: cannot read the file: "));
}

TEST_F(Files, AGameCanWriteATrace) {
    std::ostringstream out;
    {
        const tc::ChromeTrace trace(rt, out);
        rt.play(rt.define("nap", tc::sequence(tc::wait(2ms), tc::mark("\xFF"), tc::wait(1s))), hero);
        rt.update(5ms);
    }
    rt.update(1s);
    EXPECT_THAT(out.str(), HasSubstr(R"("args":{"name":"hero"})"));
    EXPECT_THAT(out.str(), HasSubstr(R"({"ph":"b","ts":0,"name":"nap")"));
    EXPECT_THAT(out.str(), HasSubstr("{\"ph\":\"i\",\"ts\":2000,\"name\":\"\xEF\xBF\xBD\""));
    EXPECT_THAT(out.str(), HasSubstr(R"({"ph":"e","ts":5000,"name":"nap")"));
    EXPECT_THAT(out.str(), testing::EndsWith("\"args\":{\"unfinished\":true}}\n]}\n"));
}

}  // namespace
