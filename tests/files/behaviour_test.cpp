// What a game gives to scene files, and gets from them.

#include "persist/things.hpp"

#include <tactus/files.hpp>

#include <glm/vec2.hpp>

#include <fstream>

namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

struct Blow {
    int damage = 1;
    glm::vec2 push{};
    tc::Entity by{};
    tc::Duration stun{};

    void visit(tc::Visitor& v) { v("damage", damage)("push", push)("by", by)("stun", stun); }
};

struct Walk {
    double time = 1;

    void on_update(tc::Context& ctx) const {
        if (ctx.now().seconds() >= time) ctx.succeed();
    }
    void visit(tc::Visitor& v) { v("time", time); }
};

struct FileBehaviour : support::RuntimeTest {
    FileBehaviour() {
        rt.register_type<Blow>("blow");
        rt.register_type<Walk>("walk");
        rt.query("near", [this](tc::Context& /*ctx*/, tc::Entity whom, float range) {
            return whom == hero && range > 2;
        });
        rt.function("report", [this](const Blow& blow) { note("report " + std::to_string(blow.damage)); });
        rt.function("refuse", [](tc::Context& ctx) { ctx.fail(); });
    }

    tc::SceneReport load(std::string_view text) { return tc::load_scene_text(rt, text, "f.json", options); }
    void play(std::string_view step) {
        ASSERT_EQ(to_string(load(R"({"actions": {"act": )" + std::string(step) + "}}")), "");
        rt.play(rt.find_action("act"), hero);
    }

    tc::Entity hero = rt.create({.name = "hero"});
    tc::Property<int> hp = rt.variable<int>("hp", 9);
    tc::SceneOptions options{.entities = {{"hero", hero}}};
};

TEST_F(FileBehaviour, AMarkThatIsOnlyNearAHandledOneIsWarnedOf) {
    rt.on_mark("won", [] {});
    rt.on_mark("won", [] {});
    EXPECT_THAT(tc::write_manifest(rt), HasSubstr(R"("marks": ["won"])"));
    const tc::SceneReport report =
        load(R"({"actions": {"a": {"sequence": [{"mark": "won"}, {"mark": "wno"}, {"mark": "footstep"}]}}})");
    ASSERT_EQ(report.warnings.size(), 1U);
    EXPECT_EQ(report.warnings[0].message,
              R"(the game has no handler for the mark "wno"; did you mean "won"?)");
}

TEST_F(FileBehaviour, AWatchedQueryWithoutAnEveryIsWarnedOf) {
    const tc::SceneReport report = load(R"json({"actions": {
      "a": {"wait_until": "near(hero, 3)"},
      "b": {"priority": [{"when": "hp > 1 and near(hero, 3)", "do": {"wait": 1}}]},
      "fine": {"while": "near(hero, 3)", "every": 1, "do": {"check": "near(hero, 1)"}}},
      "machines": {"m": {"transitions": [{"when": "near(hero, 3)"}]}}})json");
    std::vector<std::string> lines;
    for (const tc::SceneError& warning : report.warnings) lines.push_back(to_string(warning));
    EXPECT_THAT(lines, ElementsAre(AllOf(HasSubstr("f.json:2:"), HasSubstr(R"(an "every")")),
                                   HasSubstr(R"(f.json:3:47: warning: "near" is not asked again)"),
                                   HasSubstr(R"(play a "wait_until")")));
}

TEST_F(FileBehaviour, ATypesFieldsAreWrittenAndRead) {
    Blow heard;
    rt.on(hero, [&](const Blow& blow) { heard = blow; });
    play(R"({"parallel": [
        {"sequence": [{"wait_for": "blow"}, {"set": "hp", "to": "=message.by.hp - message.push.y - message.stun"}]},
        {"send": "blow", "data": {"damage": "=hp + 1", "push": [1, 2], "by": "=self", "stun": 3}}]})");
    rt.update(0s);
    EXPECT_EQ(heard.damage, 10);
    EXPECT_EQ(heard.stun, 3s);
    EXPECT_EQ(rt.value(hero, hp), 4);
}

TEST_F(FileBehaviour, CallsQueriesAndMarksReachTheGameAlsoAfterALoad) {
    rt.on_mark("step", [this](const Blow& blow) { note("step " + std::to_string(blow.damage)); });
    play(
        R"json({"sequence": [{"call": "walk", "data": {"time": 3}}, {"check": "near(hero, 3) and not near(null, 3)"},
        {"invert": {"call": "refuse"}}, {"call": "report"}, {"call": "report", "data": {"damage": "=hp"}},
        {"mark": "step", "data": {"damage": 4}}]})json");
    for (int second = 0; second < 4; ++second) {
        std::vector<std::byte> bytes;
        ASSERT_TRUE(rt.save(bytes) && rt.load(bytes));
        rt.update(1s);
    }
    EXPECT_THAT(log, ElementsAre("report 1@3000", "report 9@3000", "step 4@3000"));
}

TEST_F(FileBehaviour, AHandlerReadsTheFieldsOfAFilesMessage) {
    ASSERT_TRUE(load(R"({"messages": {"loot": {"gold": 2, "gems": 1}}})"));
    rt.on(hero, rt.signal("loot"), [this](tc::Context& ctx) {
        EXPECT_FALSE(ctx.field("other"));
        note(std::to_string(static_cast<int>(ctx.field("gold").value_or(0) + ctx.field("gems").value_or(0))));
    });
    play(R"({"send": "loot", "data": {"gold": 5}})");
    rt.update(0s);
    EXPECT_THAT(log, ElementsAre("6@0"));
}

TEST_F(FileBehaviour, AReloadKeepsValuesAndABadFileDeclaresNothing) {
    ASSERT_TRUE(load(R"({"variables": {"mood": 1, "hp": 3}})"));
    const auto mood = rt.find_property<float>("mood");
    rt.set(hero, mood, 5);
    ASSERT_TRUE(load(R"({"variables": {"mood": 2}})"));
    EXPECT_EQ(rt.value(hero, mood), 5);
    EXPECT_EQ(rt.value(rt.create(), mood), 2);
    EXPECT_THAT(to_string(load(R"({"variables": {"fresh": 0, "mood": [1, 2]}})")),
                HasSubstr("already holds one number"));
    EXPECT_FALSE(rt.property_info("fresh"));
    EXPECT_THAT(to_string(load(R"({"machines": {"m": {"enter": [{"call": "walk"}]}}})")),
                HasSubstr("on the spot"));
}

TEST_F(FileBehaviour, ANearNameOfTheGameIsWarnedOf) {
    const tc::SceneReport report = load(R"({"actions": {"a": {"wait_for": "Blow"}}})");
    ASSERT_TRUE(report && report.warnings.size() == 1);
    EXPECT_EQ(to_string(report.warnings[0]),
              R"(f.json:1:19: warning: the file never sends "Blow"; did you mean "blow"?)");
}

TEST_F(FileBehaviour, TheManifestHasEveryName) {
    EXPECT_THAT(tc::write_manifest(rt, options),
                AllOf(HasSubstr(R"("hp": 1)"),
                      HasSubstr(R"("blow": {"by": "entity", "damage": 1, "push": 2, "stun": 1})"),
                      HasSubstr(R"("walk": {"time": 1})"), HasSubstr(R"("refuse": {})"),
                      HasSubstr(R"("near": {"takes": ["entity", 1], "gives": 1})"),
                      HasSubstr(R"("entities": ["hero"])")));
}

TEST_F(FileBehaviour, AFileIsLoadedAgainOnlyWhenItHasChanged) {
    const std::string path = testing::TempDir() + "tactus_reloaded.json";
    std::ofstream(path) << R"({"actions": {"a": {"wait": 1}}})";
    tc::SceneFile file(path);
    EXPECT_TRUE(file.reload(rt));
    EXPECT_FALSE(file.reload(rt));
    std::filesystem::remove(path);
    EXPECT_FALSE(file.reload(rt));
    std::ofstream(path) << R"({"actions": {"second": {"wait": 1}}})";
    EXPECT_TRUE(file.reload(rt));
    EXPECT_TRUE(rt.find_action("second"));
    std::filesystem::remove(path);
}

TEST(EffectsOfAFile, AreTheGamesTooAndMayReadAnEntityThatIsDestroyed) {
    support::Harness game;
    tc::Runtime& rt = game.rt;
    rt.effect("stun", {.time = 1s});
    rt.on_mark("drop", [&](const things::Hit& loot) { game.note("drop " + std::to_string(loot.damage)); });
    const tc::SceneReport report = tc::load_scene_text(rt, R"({
      "variables": {"gold": 3},
      "effects": {"curse": {"tags": "harmful", "enter": [{"apply": "stun"}],
                            "exit": [{"set": "gold", "to": "=gold + 1"}, {"mark": "drop", "data": {"damage": "=gold"}}]}}
    })");
    EXPECT_THAT(report.effects, testing::ElementsAre("curse"));
    EXPECT_THAT(tc::write_manifest(rt), testing::HasSubstr(R"("effects": ["curse", "stun"])"));
    const tc::Entity thief = rt.create();
    rt.apply_effect(thief, "curse");
    EXPECT_EQ(rt.stacks(thief, "stun"), 1);
    EXPECT_EQ(rt.remove_effects(thief, "harmful"), 1U);
    rt.apply_effect(thief, "curse");
    rt.destroy(thief);
    EXPECT_THAT(game.log, testing::ElementsAre("drop 4@0", "drop 4@0"));
}

}  // namespace
