#include "support/fixture.hpp"
#include "vale/bot.hpp"

#include <filesystem>
#include <fstream>
#include <random>
#include <set>
#include <sstream>

namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using vale::Input;
using vale::Kind;

constexpr tc::Duration frame = 50ms;

struct Vale : testing::Test {
    explicit Vale(const std::filesystem::path& scene = VALE_SCENE)
        : game([this](const Line& line) { (line.who == "hero" ? deeds : story).push_back(line.text); },
               scene) {
        rt.on_error([](const tc::Error& error) { ADD_FAILURE() << error.message; });
        game.frame({}, frame);
    }

    // The input is that of the first frame.
    void play(const Input& input, tc::Duration time = frame) {
        game.frame(input, frame);
        for (time -= frame; time > 0s; time -= frame) game.frame({}, frame);
    }
    template <class Player, class Done>
    void play_until(Player player, Done done) {
        while (!done() && rt.now() < 20min) game.frame(player(), frame);
        ASSERT_TRUE(done());
    }
    auto bot() {
        return [this] { return vale::autoplay(game, frame); };
    }
    auto won() {
        return [this] { return world.won_at != tc::Duration(); };
    }

    std::vector<std::string> deeds;
    std::vector<std::string> story;
    vale::Game game;
    tc::Runtime& rt = game.runtime;
    vale::World& world = game.world;
};

TEST_F(Vale, ItsSceneFileHasNoWarnings) {
    const tc::SceneReport report = tc::load_scene_file(rt, VALE_SCENE, {.entities = {{"hero", world.hero}}});
    EXPECT_TRUE(report);
    for (const tc::SceneError& warning : report.warnings) ADD_FAILURE() << to_string(warning);
}

TEST_F(Vale, ManyPressesInOneSwingGiveOneMoreAndThreeMakeTheCombo) {
    for (int i = 0; i < 4; ++i) play({.attack = true});
    play({}, 2s);
    EXPECT_THAT(deeds, ElementsAre("cuts", "cuts back"));
    deeds.clear();
    for (int i = 0; i < 3; ++i) play({.attack = true}, 300ms);
    play({}, 2s);
    EXPECT_THAT(deeds, ElementsAre("cuts", "cuts back", "smites"));
}

TEST_F(Vale, AHitInterruptsTheCastAndCostsNoSpell) {
    play({.cast = true}, 400ms);
    rt.send(world.hero, vale::Hit{.push = 30});
    play({}, 2s);
    EXPECT_THAT(deeds, ElementsAre("begins a spell"));
    play({.cast = true}, 1s);
    EXPECT_THAT(deeds, Contains("casts"));
    EXPECT_FALSE(rt.ready(world.hero, "spell"));
}

TEST_F(Vale, TheDashHasTwoCharges) {
    for (int i = 0; i < 4; ++i) play({.move = {0, 1}, .dash = true}, 300ms);
    EXPECT_THAT(deeds, ElementsAre("dashes", "dashes"));
}

TEST_F(Vale, AWolfThatIsKnockedBackAndStunnedHuntsAgain) {
    const glm::vec2 place = game.place_of(world.hero) + glm::vec2(0, -220);
    const tc::Entity wolf = game.spawn(Kind::wolf, place);
    play({}, 200ms);
    rt.apply_effect(wolf, "stun", {.time = 3s});
    rt.send(wolf, vale::Hit{.push = 10}, {.from = world.hero});
    play({}, 2900ms);
    EXPECT_EQ(rt.value(world.hero, game.hp), vale::full_health);
    play({}, 4s);
    EXPECT_LT(rt.value(world.hero, game.hp), vale::full_health);
}

TEST_F(Vale, ASkipStopsAtTheChoice) {
    play_until(bot(), [&] { return game.talking(); });
    play({.skip = true});
    EXPECT_EQ(world.answers.size(), 2U);
    play({.choice = 2});
    play({.skip = true}, 100ms);
    EXPECT_FALSE(game.talking());
    EXPECT_EQ(rt.cooldown_of(world.hero, "spell").max_charges, 2);
    EXPECT_EQ(rt.cooldown_of(world.hero, "dash").max_charges, 2);
}

TEST_F(Vale, APlayerWhoNeverDodgesFallsAndStillReachesTheOtherEnding) {
    std::set<std::string> suffered;
    const auto reckless = [&] {
        rt.for_each_effect(world.hero, [&](const tc::EffectInfo& effect) { suffered.emplace(effect.name); });
        rt.use_cooldown(world.hero, "dash", tc::forever);
        Input input = vale::autoplay(game, frame);
        if (input.choice != 0) input.choice = 2;
        return input;
    };
    play_until(reckless, won());
    EXPECT_GT(world.falls, 0);
    EXPECT_THAT(suffered, ElementsAre("haste", "poison", "stun"));
    EXPECT_EQ(world.ending, "The vale has a new keeper.");
}

struct SceneCopy {
    SceneCopy() { write("", ""); }
    SceneCopy(const SceneCopy&) = delete;
    SceneCopy& operator=(const SceneCopy&) = delete;
    ~SceneCopy() { std::filesystem::remove(path); }

    void write(const std::string& old, const std::string& edit) const {
        std::ostringstream original;
        original << std::ifstream(VALE_SCENE).rdbuf();
        std::string text = original.str();
        std::ofstream(path) << text.replace(text.find(old), old.size(), edit);
    }

    std::filesystem::path path = std::filesystem::path(testing::TempDir()) /
                                 ("vale" + std::to_string(std::random_device()()) + ".json");
};

struct EditedVale : SceneCopy, Vale {
    EditedVale() : Vale(path) {}
};

TEST_F(EditedVale, AWolfThatIsHuntingTakesUpAnEdit) {
    game.spawn(Kind::wolf, game.place_of(world.hero) + glm::vec2(0, -220));
    play({});
    write("hero_within(175)", "hero_withn(175)");
    EXPECT_FALSE(game.reload().value_or(tc::SceneReport()));
    write("hero_within(175)", "false");
    EXPECT_THAT(game.reload().value_or(tc::SceneReport()).machines, Contains("wolf"));
    play({}, 10s);
    EXPECT_EQ(rt.value(world.hero, game.hp), vale::full_health);
    EXPECT_THAT(deeds, IsEmpty());
}

TEST_F(EditedVale, ARecordingNamesTheTimeAtWhichAnEditTells) {
    ASSERT_TRUE(game.recorder.record({.frames_between_saves = 200}));
    while (rt.now() < 40s) game.recorder.frame(vale::autoplay(game, frame), frame);
    std::vector<std::byte> bytes;
    ASSERT_TRUE(game.recorder.save(bytes));

    write("hero_within(175)", "false");
    vale::Game edited([](const Line& /*line*/) {}, path);
    edited.runtime.on_error([] {});
    ASSERT_TRUE(edited.recorder.load(bytes));
    const tc::Verification found = edited.recorder.verify_all();
    EXPECT_EQ(found.code, tc::ErrorCode::out_of_sync);
    EXPECT_GT(found.time, 2s) << "there are no wolves at first";
    EXPECT_THAT(std::vector<std::string>(found.fields.begin(), found.fields.end()),
                Contains(testing::HasSubstr("(\"wolf\")")));
}

}  // namespace
