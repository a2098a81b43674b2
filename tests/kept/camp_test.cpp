// The scene file, the save and the recording in 0.2.0/, which that release wrote and which are never written
// again. The events and values here are those that it gives.

#include "kept/camp.hpp"

#include <gmock/gmock.h>

#include <fstream>
#include <iterator>

namespace camp {
namespace {

using testing::ElementsAreArray;
using testing::IsEmpty;

constexpr auto all_events = std::to_array<std::string_view>({
    "500 wolf snarls",          "500 hero is wounded",      "875 hero bleeds",
    "1100 hero is quick again", "1750 wolf snarls",         "1750 hero is wounded",
    "1875 hero bleeds",         "2350 hero is quick again", "2875 hero bleeds",
    "3750 wolf snarls",         "3750 hero is wounded",     "3750 hero is weak",
    "3750 hero is rewarded",    "3875 hero bleeds",         "4350 hero is quick again",
    "4875 hero bleeds",         "5000 wolf snarls",         "5000 wolf gloats",
    "5600 hero is quick again", "5875 hero bleeds",         "6250 wolf hears the whistle",
    "6875 hero bleeds",
});
constexpr auto events_after_save = std::span(all_events).subspan(8);

constexpr const char* save_path = TACTUS_TEST_DATA "/0.2.0/camp.save";
constexpr const char* recording_path = TACTUS_TEST_DATA "/0.2.0/camp.recording";

std::string scene_text() {
    std::ifstream file(TACTUS_TEST_DATA "/0.2.0/camp.json");
    return {std::istreambuf_iterator<char>(file), {}};
}

void expect_the_end(Game& game, std::span<const std::string_view> events, const std::string& prefix = {}) {
    EXPECT_THAT(game.events, ElementsAreArray(events));
    EXPECT_EQ(game.world.gold, 113);
    EXPECT_EQ(game.rt.value(game.world.hero, game.rt.find_property<float>(prefix + "health")), 14);
    EXPECT_EQ(game.rt.cooldown_of(game.world.hero, prefix + "jaws").left, 2s);
}

TEST(Release020, ItsSceneFileRunsAsItDid) {
    Game game(scene_text());
    game.begin();
    game.run(0, all_frames);
    expect_the_end(game, all_events);
}

TEST(Release020, ItsSaveGoesOnAsItDid) {
    Slot slot;
    EXPECT_TRUE(tc::read_save_header_file(save_path, slot));
    EXPECT_EQ(slot.title, "By the fire");

    Game game(scene_text());
    const tc::LoadReport report = game.rt.load_file(save_path, game.world);
    ASSERT_STREQ(report.message.c_str(), "");
    EXPECT_THAT(report.adjustments, IsEmpty());
    game.run(frames_before_save, all_frames);
    expect_the_end(game, events_after_save);
}

TEST(Release020, ItsRecordingPlaysAsItDid) {
    Game game(scene_text());
    ASSERT_STREQ(game.recorder.load_file(recording_path).message.c_str(), "");
    while (game.recorder.step()) continue;
    expect_the_end(game, all_events);

    ASSERT_TRUE(game.recorder.seek(frames_before_save));
    game.events.clear();
    while (game.recorder.step()) continue;
    expect_the_end(game, events_after_save);
    EXPECT_EQ(game.recorder.verify_all().code,
              TACTUS_VERSION == 200 ? tc::ErrorCode::none : tc::ErrorCode::other_release);
}

// ---- Renaming

using Name = std::pair<tc::NameKind, const char*>;
constexpr auto renamed_things = std::to_array<Name>({
    {tc::NameKind::property, "health"},
    {tc::NameKind::property, "place"},
    {tc::NameKind::property, "foe"},
    {tc::NameKind::property, "venom"},
    {tc::NameKind::function, "snarl"},
    {tc::NameKind::query, "is_night"},
    {tc::NameKind::signal, "whistle"},
    {tc::NameKind::signal, "wound"},
    {tc::NameKind::machine, "beast"},
    {tc::NameKind::machine, "body"},
    {tc::NameKind::effect, "slowness"},
    {tc::NameKind::effect, "bleeding"},
    {tc::NameKind::effect, "frost"},
    {tc::NameKind::cooldown, "jaws"},
    {tc::NameKind::clock, "rounds"},
});

std::string renamed_scene() {
    std::string text = scene_text();
    for (const auto& [kind, name] : renamed_things) {
        for (std::size_t at = text.rfind(name); at != std::string::npos; at = text.rfind(name, at - 1)) {
            const std::string_view before(text.data(), at);
            if (!before.ends_with("\"is ") && !before.ends_with("hears the ")) text.insert(at, "new_");
        }
    }
    return text;
}

TEST(Renaming, LetsAnOldSaveGoOnUnderTheNewNames) {
    Game game(renamed_scene(), "new_");
    EXPECT_EQ(game.rt.load_file(save_path, game.world).code, tc::ErrorCode::save_mismatch);
    game.events.clear();

    // By way of a name in between, as after two patches.
    for (const auto& [kind, name] : renamed_things) {
        EXPECT_TRUE(game.rt.renamed(kind, name + std::string("2"), "new_" + std::string(name)));
        EXPECT_TRUE(game.rt.renamed(kind, name, name + std::string("2")));
    }
    ASSERT_STREQ(game.rt.load_file(save_path, game.world).message.c_str(), "");
    game.run(frames_before_save, all_frames);
    expect_the_end(game, events_after_save, "new_");
}

TEST(Renaming, IsForOneKindAndNeverGoesRound) {
    Game game(scene_text());
    EXPECT_TRUE(game.rt.renamed(tc::NameKind::effect, "jaws", "teeth"));
    EXPECT_FALSE(game.rt.renamed(tc::NameKind::effect, "teeth", "jaws"));
    EXPECT_FALSE(game.rt.renamed(tc::NameKind::effect, "", "jaws"));
    EXPECT_THAT(std::exchange(game.events, {}),
                testing::ElementsAre(testing::HasSubstr("lead back"), testing::HasSubstr("empty")));
    ASSERT_TRUE(game.rt.load_file(save_path, game.world));
    game.run(frames_before_save, all_frames);
    expect_the_end(game, events_after_save);
}

}  // namespace
}  // namespace camp
