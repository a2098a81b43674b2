#include "recording/fixture.hpp"

namespace arena {
namespace {

using Playing = Test;

std::vector<std::string> plain(const std::pmr::vector<std::pmr::string>& texts) {
    return {texts.begin(), texts.end()};
}

std::size_t count_cues(Game& game) {
    std::size_t count = 0;
    game.rt.take_cues([&](const tc::Cue& /*cue*/) { ++count; });
    return count;
}

// The model is the hash of each frame, as it was when that was live.
TEST(PlayingAtRandom, EveryFrameIsAsItWasHoweverItIsReached) {
    for (unsigned seed = 0; seed < 12; ++seed) {
        Game game;
        game.dice.seed(seed);
        const int between_saves = 3 + static_cast<int>(seed * 2);
        ASSERT_TRUE(game.recorder.record({.keep_last = seed % 3 == 0 ? tc::Duration(1s) : tc::forever,
                                          .hash_every = tc::Duration(50ms) * (seed % 2),
                                          .frames_between_saves = between_saves}));
        std::vector<std::uint64_t> hashes{game.hash()};
        const auto present = [&] { return static_cast<std::size_t>(game.recorder.info().frame); };
        for (int turn = 0; turn < 120; ++turn) {
            const tc::RecordingInfo info = game.recorder.info();
            switch (game.dice() % 6) {
                case 0:
                    ASSERT_TRUE(game.recorder.take_over());
                    hashes.resize(present() + 1);
                    for (auto frames = 1 + (game.dice() % 30); frames != 0; --frames) {
                        if (game.dice() % 8 == 0) (void)game.inbox.send(game.world.boss, Gift{seed});
                        game.inbox.drain(game.rt);
                        if (game.dice() % 20 == 0) game.rt.update(5ms);
                        game.play(1);
                        hashes.push_back(game.hash());
                    }
                    break;
                case 1: EXPECT_EQ(game.recorder.step(), info.frame != info.last_frame); break;
                case 2: ASSERT_TRUE(game.recorder.seek(info.frame - 1)); break;
                case 3:
                    ASSERT_TRUE(game.recorder.play());
                    game.play(3);
                    break;
                default:
                    game.frames_run = 0;
                    ASSERT_TRUE(game.recorder.seek(static_cast<std::int64_t>(game.dice() % hashes.size())));
                    EXPECT_LE(game.frames_run, between_saves);
            }
            // What is left of a dropped frame may be the jump that followed it.
            if (present() != 0 && game.recorder.info().frame == game.recorder.info().first_frame) continue;
            ASSERT_EQ(game.hash(), hashes[present()]) << "seed " << seed << ", turn " << turn;
        }
        EXPECT_FALSE(game.recorder.info().differs_at);
        Game other;
        ASSERT_TRUE(other.recorder.load(game.bytes()));
        EXPECT_TRUE(other.recorder.verify_all()) << other.last_error;
        EXPECT_EQ(other.hash(), hashes.back());
        EXPECT_THAT(game.errors, IsEmpty()) << game.last_error;
    }
}

TEST_F(Playing, ASeekReportsNoCuesAndAStepDoes) {
    ASSERT_TRUE(recorder.record({.frames_between_saves = 4}));
    for (int i = 0; i < 10; ++i) recorder.frame({.strike = true}, 1s);
    std::size_t in_frames = 0;
    in_frame = [&] { in_frames += count_cues(*this); };
    for (const int frame : {3, 9, 10, 6}) ASSERT_TRUE(recorder.seek(frame));
    EXPECT_EQ(count_cues(*this) + in_frames, 0U);
    EXPECT_TRUE(recorder.step());
    EXPECT_EQ(count_cues(*this), 1U);
    EXPECT_TRUE(recorder.verify_all());
    EXPECT_EQ(count_cues(*this) + in_frames, 0U);
}

TEST_F(Playing, GoesAtTheRecordedPaceWhateverTheFrameRateAndIgnoresInput) {
    ASSERT_TRUE(recorder.record());
    for (int i = 0; i < 100; ++i) recorder.frame({.push = 1}, 20ms);
    for (const int hertz : {7, 144}) {
        ASSERT_TRUE(recorder.seek(0));
        recorder.frame({.push = 5}, 1s);
        EXPECT_EQ(world.x, 0);
        ASSERT_TRUE(recorder.play());
        for (int i = 0; i < hertz; ++i) recorder.frame({.push = 5}, tc::Duration::frame(hertz));
        EXPECT_EQ(world.x, 50);
        recorder.frame({}, 1h);
        EXPECT_EQ(world.x, 100);
        EXPECT_EQ(recorder.info().mode, RecorderMode::paused);
    }
}

TEST_F(Playing, FindsFramesByTimeAndTimesByFrame) {
    rt.update(5s);
    ASSERT_TRUE(recorder.record({.frames_between_saves = 7}));
    for (int i = 0; i < 30; ++i) recorder.frame({}, 100ms);
    for (int frame = 0; frame <= 30; ++frame) {
        EXPECT_EQ(recorder.time_at(frame), 5s + (frame * 100ms));
        EXPECT_EQ(recorder.frame_at(5s + (frame * 100ms)), frame);
        EXPECT_EQ(recorder.frame_at(4950ms + (frame * 100ms)), frame);
    }
    EXPECT_EQ(recorder.frame_at(1h), 30);
    EXPECT_EQ(recorder.time_at(-1), 5s);
}

TEST_F(Playing, AChangeDuringAReplayLastsOnlyIfItIsTakenOver) {
    ASSERT_TRUE(recorder.record({.hash_every = 0s}));
    for (int i = 0; i < 10; ++i) recorder.frame({.push = 1}, 20ms);
    const auto meddle = [&] {
        world.x = 100;
        recorder.note_change();
    };
    ASSERT_TRUE(recorder.seek(4));
    meddle();
    ASSERT_TRUE(recorder.step());
    EXPECT_EQ(world.x, 5);
    meddle();
    ASSERT_TRUE(recorder.take_over());
    recorder.frame({.push = 1}, 20ms);
    EXPECT_EQ(world.x, 101);
    EXPECT_EQ(recorder.info().last_frame, 6);
    expect_replay();
}

TEST_F(Playing, EditedCodeIsNamedByItsFirstHashAndByTheFieldsAtTheNextSave) {
    ASSERT_TRUE(recorder.record({.frames_between_saves = 50}));
    for (int i = 1; i <= 200; ++i) recorder.frame({.strike = i == 63}, 100ms);
    Game edited({.reward = 0});
    ASSERT_TRUE(edited.recorder.load(bytes()));
    const tc::Verification found = edited.recorder.verify_all();
    EXPECT_EQ(found.code, ErrorCode::out_of_sync);
    EXPECT_EQ(found.frame, 70);
    EXPECT_EQ(found.time, 7s);
    const std::string field = "game.gold: " + std::to_string(world.gold) + " != 0";
    EXPECT_THAT(plain(found.fields), ElementsAre(field));
    EXPECT_EQ(std::string(found.message),
              "the replay differs from the recording at 7.000 s, frame 70. At 10.000 s, with the recording "
              "on the left:\n  " +
                  field);
    EXPECT_EQ(edited.recorder.info().frame, 100);
    EXPECT_THAT(edited.errors, ElementsAre(ErrorCode::out_of_sync));

    ASSERT_TRUE(edited.recorder.load(bytes()));
    while (edited.recorder.step()) continue;
    EXPECT_EQ(edited.recorder.info().differs_at, 70);
    EXPECT_EQ(edited.recorder.info().frame, 200);
}

TEST_F(Playing, ATakeOverAfterADifferenceCanBeSoughtAgain) {
    ASSERT_TRUE(recorder.record({.frames_between_saves = 10}));
    for (int i = 1; i <= 30; ++i) recorder.frame({.strike = i == 3}, 100ms);
    Game edited({.reward = 0});
    ASSERT_TRUE(edited.recorder.load(bytes()));
    for (int i = 0; i < 15; ++i) ASSERT_TRUE(edited.recorder.step());
    ASSERT_TRUE(edited.recorder.take_over());
    edited.recorder.frame({}, 0s);
    ASSERT_TRUE(edited.recorder.seek(15));
    EXPECT_EQ(edited.world.gold, world.gold);
    ASSERT_TRUE(edited.recorder.seek(16));
    EXPECT_EQ(edited.world.gold, 0U);
}

TEST_F(Playing, ADifferenceInTheLastFramesHasItsFieldsToo) {
    ASSERT_TRUE(recorder.record());
    recorder.frame({.strike = true}, 10ms);
    Game edited({.reward = 0});
    ASSERT_TRUE(edited.recorder.load(bytes()));
    EXPECT_THAT(plain(edited.recorder.verify_all().fields), ElementsAre(HasSubstr("game.gold")));
}

TEST_F(Playing, InputThatGainsOrLosesAFieldStillPlaysAndOneThatChangesIsNamed) {
    ASSERT_TRUE(recorder.record());
    recorder.frame({.push = 3, .chat = "hi"}, 10ms);
    const Bytes file = bytes();

    struct Later {
        double shove = 0;
        int added = 7;
        void visit(tc::Visitor& v) { v.formerly("push")("shove", shove)("added", added); }
    };
    tc::Runtime runtime;
    std::string error;
    runtime.on_error([&](const tc::Error& told) { error = told.message; });
    {
        Later seen{.added = 0};
        tc::Recorder<Later> later(runtime, {},
                                  [&](const Later& input, tc::Duration /*time*/) { seen = input; });
        ASSERT_TRUE(later.load(file));
        EXPECT_TRUE(later.step());
        EXPECT_EQ(seen.shove, 3);
        EXPECT_EQ(seen.added, 7);
    }
    tc::Recorder<int> changed(runtime, {}, [](int /*input*/, tc::Duration /*time*/) { FAIL(); });
    ASSERT_TRUE(changed.load(file));
    EXPECT_FALSE(changed.step());
    EXPECT_THAT(error, HasSubstr("cannot be played on from frame 0: input"));
}

TEST_F(Playing, ANewVersionNumberAloneIsNoDifference) {
    ASSERT_TRUE(recorder.record({.frames_between_saves = 10}));
    play(20);
    recorder.note_change();
    play(20);
    Game patched({.game_version = 2});
    expect_replay(patched);
}

TEST_F(Playing, APatchThatChangesEveryHashStillShowsWhenTheGamesDataDiffers) {
    ASSERT_TRUE(recorder.record({.frames_between_saves = 10}));
    for (int i = 1; i <= 50; ++i) {
        if (i == 15) recorder.note_change();
        recorder.frame({.strike = i == 13 || i == 33}, 100ms);
    }
    struct Larger {
        World& old;
        int gems = 0;
        void visit(tc::Visitor& v) {
            v("gems", gems)("chat", old.chat)("clock", old.clock)("boss", old.boss)("x", old.x)("gold",
                                                                                                old.gold);
        }
    };
    const auto verify = [&](std::uint32_t reward) {
        Game patched({.reward = reward});
        Larger data{patched.world};
        std::destroy_at(&patched.recorder);
        std::construct_at(&patched.recorder, patched.rt, data,
                          [&](const Input& input, tc::Duration time) { patched.frame(input, time); });
        EXPECT_TRUE(patched.recorder.load(bytes()));
        const tc::Verification found = patched.recorder.verify_all();
        EXPECT_EQ(found.frame, 0);
        EXPECT_EQ(found.fields_frame, 10);
        EXPECT_THAT(plain(found.fields), testing::Contains("game.gems: absent != 0"));
        return std::pair(found.data_frame, std::string(found.message));
    };
    EXPECT_THAT(verify(1), testing::Pair(std::nullopt, HasSubstr("the same at each save, up to 5.000 s")));
    EXPECT_THAT(verify(0),
                testing::Pair(34, testing::AllOf(HasSubstr("at the save at 3.400 s:\n  game.gold: "),
                                                 HasSubstr("change at 1.400 s put the game back"))));
}

TEST_F(Playing, ANewVersionOfTheGameTakesOverWithARecordingOfItsOwn) {
    ASSERT_TRUE(recorder.record());
    play(20);
    Game patched({.game_version = 2});
    ASSERT_TRUE(patched.recorder.load(bytes()));
    ASSERT_TRUE(patched.recorder.seek(10));
    ASSERT_TRUE(patched.recorder.take_over());
    patched.play(5);
    EXPECT_EQ(patched.recorder.info().last_frame, 5);
    EXPECT_TRUE(patched.recorder.verify_all());
}

TEST_F(Playing, DifferencesMatchNodesByTheirIds) {
    const auto hp = rt.variable<float>("hp");
    const tc::Entity wolf = rt.create({.name = "wolf"});
    const tc::Entity stag = rt.create({.name = "stag"});
    rt.set(stag, hp, 5);
    Bytes before;
    Bytes after;
    ASSERT_TRUE(rt.save(before, world));
    rt.destroy(wolf);
    rt.set(stag, hp, 4);
    world.gold = 3;
    ASSERT_TRUE(rt.save(after, world));
    const auto fields = plain(tc::differences(before, after));
    ASSERT_GE(fields.size(), 3U);
    EXPECT_EQ(fields[0], "game.gold: 0 != 3");
    EXPECT_THAT(fields[1], testing::EndsWith("(\"wolf\"): a record != absent"));
    EXPECT_THAT(fields[2],
                testing::AllOf(HasSubstr("(\"stag\").data.variables[0](\"hp\")"), HasSubstr(": 5 != 4")));
    EXPECT_EQ(tc::differences(before, after, 2).size(), 2U);
    EXPECT_THAT(tc::differences(before, before), IsEmpty());
    EXPECT_THAT(plain(tc::differences(before, {})), ElementsAre(HasSubstr("the second file cannot be read")));
}

}  // namespace
}  // namespace arena
