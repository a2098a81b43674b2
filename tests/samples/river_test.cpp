#include "river/menus.hpp"
#include "river/session.hpp"
#include "samples/story_log.hpp"

#include <cmath>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>

namespace {

using river::boat;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::size_t priest = 0;
constexpr std::size_t devil = 3;

struct Table {
    Table() {
        forbid_errors(game.runtime);
        EXPECT_EQ(game.load_scene(RIVER_SCENE), "");
    }

    [[nodiscard]] bool in(const char* state) const { return game.runtime.is_in(game.world.referee, state); }
    // Clicks each piece, and waits for it to come to rest.
    void play(std::initializer_list<std::size_t> pieces) {
        for (const std::size_t piece : pieces) {
            EXPECT_TRUE(game.click(piece)) << piece;
            game.runtime.update(5s);
        }
    }

    StoryLog story;
    river::Game game{story.listener()};
    river::World& world = game.world;
};

struct River : testing::Test, Table {};

TEST(RiverRules, TheShortestSolutionHasElevenCrossings) {
    EXPECT_EQ(river::solve({}).value().size(), 11U);
    EXPECT_THAT(river::solve({{3, 1}, false}).value(), ElementsAre(river::Party{0, 2}));
    EXPECT_FALSE(river::solve({{1, 2}, true}));
}

TEST(RiverRules, DevilsAloneOnABankDoNoHarm) {
    EXPECT_FALSE((river::Position{{0, 3}, true}.lost()));
    EXPECT_FALSE((river::Position{{2, 2}, true}.lost()));
    EXPECT_TRUE((river::Position{{1, 0}, true}.lost()));
    EXPECT_TRUE((river::Position{{2, 3}, true}.lost()));
}

TEST(RiverSolver, GivesTheSameTimesAndBitsAtAnyFrameRate) {
    Table once;
    once.game.solve();
    once.game.runtime.update(120s);
    ASSERT_TRUE(once.in("won"));
    EXPECT_EQ(once.world.crossings, 11);

    for (const int hertz : {7, 60, 144, 0}) {
        Table table;
        table.game.solve();
        run_for(table.game.runtime, 120s, hertz);
        EXPECT_EQ(table.story.lines, once.story.lines) << hertz;
        // The six are in mid-cheer, so this covers the bits of running tweens.
        EXPECT_EQ(table.game.runtime.hash(table.world), once.game.runtime.hash(once.world)) << hertz;
    }
}

// Walks all that clicks can reach, with every crew that can be in the boat.
TEST(RiverSolver, WinsByAShortestWayFromAnyPosition) {
    Table table;
    std::set<std::pair<river::Position, river::Party>> seen;
    tc::SnapshotRing<river::World> found(table.game.runtime, 200);
    std::int64_t count = 0;
    const auto note = [&] {
        if (!seen.emplace(table.world.position(), table.world.crew()).second) return;
        ASSERT_TRUE(found.store(count++, table.world));
    };
    note();
    for (std::int64_t next = 0; next < count; ++next) {
        for (std::size_t piece = 0; piece <= boat; ++piece) {
            ASSERT_TRUE(found.restore(next, table.world));
            if (!table.game.click(piece)) continue;
            table.game.runtime.update(5s);
            note();
        }
        ASSERT_TRUE(found.restore(next, table.world));
        const auto left = table.world.ended ? 0 : river::solve(table.world.position()).value().size();
        const int expected = table.world.ended ? 11 : table.world.crossings + static_cast<int>(left);
        table.game.solve();
        table.game.runtime.update(120s);
        EXPECT_TRUE(table.in("won"));
        EXPECT_EQ(table.world.crossings, expected);
    }
    EXPECT_GT(count, 60);
}

TEST_F(River, BoardingGoesUpAcrossAndDownAtSpeedFour) {
    for (std::size_t figure = 0; figure < river::figure_count; ++figure) {
        const glm::vec2 start = world.location(figure);
        ASSERT_TRUE(game.click(figure));
        game.runtime.update(250ms);
        EXPECT_EQ(world.location(figure), start + glm::vec2(0, 1));

        const glm::vec2 seat(-3.25F, -0.5F);
        game.runtime.update(std::hypot(seat.x - start.x, seat.y - start.y) / 4 + 0.125);
        EXPECT_NEAR(world.location(figure).x, seat.x, 1e-4);
        EXPECT_NEAR(world.location(figure).y, seat.y + 0.5F, 1e-4);
        game.runtime.update(1s);
        EXPECT_EQ(world.location(figure), seat);

        play({figure});
        EXPECT_EQ(world.location(figure), start);
    }
}

TEST_F(River, PassengersMoveWithTheBoat) {
    play({priest, devil});
    ASSERT_TRUE(game.click(boat));
    game.runtime.update(900ms);
    EXPECT_NEAR(world.location(boat).x, 0, 1e-4);
    EXPECT_NEAR(world.location(priest).x, -0.5, 1e-4);
    EXPECT_NEAR(world.location(devil).x, 0.5, 1e-4);
}

TEST_F(River, RefusesInputWhileAnythingMoves) {
    for (const std::size_t first : {devil, boat}) {
        ASSERT_TRUE(game.click(first));
        game.runtime.update(500ms);
        for (std::size_t piece = 0; piece <= boat; ++piece) EXPECT_FALSE(game.click(piece));
        game.runtime.update(5s);
    }
    EXPECT_EQ(world.crossings, 1);
}

TEST_F(River, TheBoatHoldsTwoAndNeedsOne) {
    EXPECT_FALSE(game.click(boat));
    EXPECT_FALSE(game.click(99));
    play({priest, devil});
    EXPECT_FALSE(game.click(devil + 1));
    play({boat, devil});
    EXPECT_FALSE(game.click(devil + 1)) << "the boat is at the other bank";
}

TEST_F(River, IsLostCountingTheDockedBoat) {
    play({devil, devil + 1, boat, devil, boat, priest, boat});
    EXPECT_EQ(world.crew(), (river::Party{1, 1}));
    EXPECT_TRUE(in("lost"));
    EXPECT_FALSE(game.click(priest));
    EXPECT_FALSE(world.hint());
}

TEST_F(River, TheTimerStopsAtTheEndAndRestartBeginsAnew) {
    const glm::vec2 start = world.location(priest);
    play({priest, boat});
    EXPECT_EQ(game.time(), 6800ms);

    game.restart();
    game.runtime.update(1s);
    EXPECT_TRUE(in("waiting"));
    EXPECT_EQ(game.time(), 1s);
    EXPECT_EQ(world.crossings, 0);
    EXPECT_EQ(world.location(priest), start);
    EXPECT_EQ(world.pieces[priest].squash, 0);
    EXPECT_EQ(game.runtime.count(), 0U);
}

TEST_F(River, RestartsInMidJump) {
    const glm::vec2 start = world.location(devil);
    game.click(devil);
    game.runtime.update(600ms);
    game.restart();
    game.runtime.update(5s);
    EXPECT_EQ(world.location(devil), start);
    EXPECT_EQ(world.crew(), river::Party{});
}

TEST_F(River, GoesOnWhenAnActionIsCancelledFromOutside) {
    game.click(devil);
    game.runtime.update(600ms);
    EXPECT_GT(game.runtime.cancel_all(), 0U);
    game.runtime.update(0s);
    play({boat});
    EXPECT_EQ(world.location(devil), glm::vec2(2.25F, -0.5F));
}

TEST_F(River, FollowingTheHintsWins) {
    play({priest, priest + 1});
    for (int clicks = 0; clicks < 100 && world.hint(); ++clicks) play({*world.hint()});
    EXPECT_TRUE(in("won"));
    EXPECT_EQ(world.crossings, 11);
}

TEST_F(River, SolvingCanBeginInMidJumpAndBeStopped) {
    game.click(priest);
    game.runtime.update(300ms);
    game.solve();
    game.runtime.update(20s);
    game.solve(false);
    game.runtime.update(3s);
    const int crossings = world.crossings;
    EXPECT_GT(crossings, 1);
    game.runtime.update(20s);
    EXPECT_EQ(world.crossings, crossings);
}

struct RiverSession : testing::Test {
    ~RiverSession() override { std::filesystem::remove_all(folder); }

    static std::filesystem::path make_folder() {
        auto path =
            std::filesystem::temp_directory_path() / ("river-" + std::to_string(std::random_device()()));
        std::filesystem::create_directory(path);
        std::filesystem::copy_file(RIVER_SCENE, path / "river.json");
        return path;
    }
    // Moves the file's time on by hand, since a file system's clock may be coarse.
    void edit_scene(const std::string& old_text, const std::string& new_text) const {
        std::string text = (std::ostringstream() << std::ifstream(scene).rdbuf()).str();
        const auto time = std::filesystem::last_write_time(scene);
        std::ofstream(scene) << text.replace(text.find(old_text), old_text.size(), new_text);
        std::filesystem::last_write_time(scene, time + 2s);
    }
    void run(int frames) {
        for (int i = 0; i < frames; ++i) session.update(50ms);
    }

    std::filesystem::path folder = make_folder();
    std::filesystem::path scene = folder / "river.json";
    std::string save = (folder / "river.save").string();
    StoryLog story;
    river::Session session{story.listener(), scene};
    river::Game& game = session.game;
    river::World& world = game.world;
};

TEST_F(RiverSession, PausesAndSlowsDown) {
    game.click(devil);
    run(2);
    session.pause(true);
    run(20);
    EXPECT_EQ(game.time(), 100ms);
    EXPECT_FLOAT_EQ(world.location(devil).y, 0.4F);

    session.pause(false);
    session.slow_down(true);
    run(8);
    EXPECT_EQ(game.time(), 200ms);
    EXPECT_FLOAT_EQ(world.location(devil).y, 0.8F);
}

TEST_F(RiverSession, ASaveInMidJumpGoesOnInAnotherGame) {
    game.solve();
    run(14);
    ASSERT_TRUE(game.runtime.is_in(world.referee, "jumping"));
    session.save(save);
    const glm::vec2 in_air = world.location(world.moving);

    StoryLog other_story;
    river::Session other(other_story.listener(), scene);
    other.load(save);
    EXPECT_EQ(other_story.lines.back().text, "Loaded.");
    EXPECT_EQ(other.game.world.location(world.moving), in_air);

    story.lines.clear();
    other_story.lines.clear();
    game.runtime.update(120s);
    other.game.runtime.update(120s);
    EXPECT_EQ(other.game.world.crossings, 11);
    EXPECT_EQ(other_story.lines, story.lines);
    EXPECT_EQ(other.game.runtime.hash(other.game.world), game.runtime.hash(world));
}

TEST_F(RiverSession, ABadSaveIsReportedAndChangesNothing) {
    game.runtime.on_error([](const tc::Error&) {});
    game.click(devil);
    run(5);
    const std::uint64_t before = game.runtime.hash(world);
    for (const std::string& file : {save, scene.string()}) {
        session.load(file);
        EXPECT_THAT(story.lines.back().text, HasSubstr("Not loaded: "));
    }
    session.save((folder / "missing" / "river.save").string());
    EXPECT_THAT(story.lines.back().text, HasSubstr("Not saved: "));
    EXPECT_EQ(game.runtime.hash(world), before);
}

TEST_F(RiverSession, RewindsOutOfALostGameAndForwardAgain) {
    session.input.click = priest;
    run(10);
    const std::int64_t frame = session.recorder.info().frame;
    const glm::vec2 in_air = world.location(priest);
    run(30);
    session.input.click = boat;
    run(50);
    ASSERT_TRUE(world.ended);

    session.rewind(frame);
    run(5);
    EXPECT_TRUE(session.paused());
    EXPECT_FALSE(world.ended);
    EXPECT_EQ(world.location(priest), in_air);
    EXPECT_EQ(game.time(), 500ms);

    session.rewind(session.recorder.info().last_frame);
    EXPECT_TRUE(world.ended);
    EXPECT_EQ(story.times("Crossing").size(), 1U) << "a seek tells nothing again";

    session.rewind(frame);
    session.pause(false);
    run(1);
    EXPECT_EQ(session.recorder.info().last_frame, frame + 1) << "playing on forgets the old future";
    run(30);
    session.input.click = devil;
    EXPECT_TRUE(session.update(50ms));
    session.input.click = devil + 1;
    EXPECT_FALSE(session.update(50ms));
}

TEST_F(RiverSession, AGameWithPausesAndALoadPlaysAgain) {
    session.input.solve = true;
    run(30);
    session.save(save);
    session.slow_down(true);
    run(30);
    session.pause(true);
    run(30);
    session.load(save);
    run(90);
    EXPECT_EQ(game.runtime.scale(world.clock), 0.25);
    const std::uint64_t end = game.runtime.hash(world);
    EXPECT_TRUE(session.recorder.verify_all());
    EXPECT_EQ(game.runtime.hash(world), end);
}

TEST_F(RiverSession, TakesUpAChangedSceneFileAndSurvivesABadOne) {
    const auto crossing_time = [&] {
        const tc::Duration start = game.time();
        EXPECT_TRUE(game.click(boat));
        run(40);
        return story.times("Crossing").back() - start;
    };
    game.click(devil);
    run(60);
    EXPECT_EQ(crossing_time(), 1800ms);

    edit_scene("\"time\": 1.8", "\"time\": 1.9");
    run(1);
    EXPECT_EQ(crossing_time(), 1900ms);

    edit_scene("\"$dock\"", "oops");
    run(1);
    EXPECT_THAT(session.scene_errors(), HasSubstr("river.json:16:"));
    EXPECT_EQ(crossing_time(), 1900ms);

    edit_scene("oops", "\"$dock\"");
    run(1);
    EXPECT_EQ(session.scene_errors(), "");
}

TEST(RiverMenus, TheBannerSpringsUpAndGoesAway) {
    river::Menus menus;
    menus.set_banner("Paused");
    menus.update(200ms);
    EXPECT_GT(menus.banner_size, 1);
    menus.update(5s);
    EXPECT_EQ(menus.banner_size, 1);
    menus.set_banner("");
    menus.update(5s);
    EXPECT_EQ(menus.banner_size, 0);
}

}  // namespace
