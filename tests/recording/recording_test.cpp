#include "recording/fixture.hpp"

#include <tactus/task.hpp>

#include <stdexcept>

namespace arena {
namespace {

using Recording = Test;

TEST_F(Recording, ChangesNothingInTheGame) {
    Game unrecorded;
    play(20);
    ASSERT_TRUE(recorder.record({.hash_every = 0s, .frames_between_saves = 7}));
    play(100);
    unrecorded.play(120);
    EXPECT_EQ(hash(), unrecorded.hash());
    EXPECT_EQ(recorder.info().last_frame, 100);
    EXPECT_EQ(recorder.info().last_time, rt.now());
    expect_replay();
}

TEST_F(Recording, GoesOnAcrossLoadsRestoresAndWhatElseIsNoted) {
    ASSERT_TRUE(recorder.record({.hash_every = 0s}));
    Bytes save;
    tc::SnapshotRing<World> ring(rt, 1);
    play(10);
    ASSERT_TRUE(rt.save(save, world));
    ASSERT_TRUE(ring.store(0, world));
    const std::array<std::function<void()>, 4> changes{[&] { ASSERT_TRUE(ring.restore(0, world)); },
                                                       [&] { ASSERT_TRUE(rt.load(save, world)); },
                                                       [&] { rt.update(1s); },
                                                       [&] {
                                                           world.gold = 1000;
                                                           recorder.note_change();
                                                       }};
    for (const auto& change : changes) {
        play(10);
        change();
    }
    play(10);
    // The other game does not have this save.
    in_frame = [&] { ASSERT_TRUE(rt.load(save, world)); };
    play(1);
    in_frame = {};
    play(10);
    expect_replay();
}

TEST_F(Recording, AChangeThatIsNotNotedIsFoundByTheHashes) {
    ASSERT_TRUE(recorder.record({.hash_every = 0s}));
    play(10);
    world.chat = "unseen";
    play(1);
    EXPECT_EQ(recorder.verify_all().frame, 11);
    expect_error(ErrorCode::out_of_sync, "game.chat: \"unseen\" != \"");
}

TEST(RecordingMemory, TheLastMinuteIsBoundedAndPlays) {
    support::CountingMemory memory;
    Game game({.memory = &memory});
    ASSERT_TRUE(game.recorder.record({.keep_last = 5s, .frames_between_saves = 50}));
    game.play(1000);
    const std::size_t early = memory.bytes;
    game.play(5000);
    EXPECT_LT(memory.bytes, early + (early / 2));
    const tc::RecordingInfo info = game.recorder.info();
    EXPECT_GE(info.last_time - info.first_time, 5s);
    EXPECT_LT(info.last_time - info.first_time, 8s);

    Game other;
    ASSERT_TRUE(other.recorder.load(game.bytes()));
    EXPECT_EQ(other.recorder.info().frame, info.first_frame);
    EXPECT_TRUE(other.recorder.verify_all());
    EXPECT_EQ(other.hash(), game.hash());
}

TEST_F(Recording, OldFramesAreDroppedThoughItIsWrittenOutOften) {
    ASSERT_TRUE(recorder.record({.keep_last = 1s}));
    for (int i = 0; i < 30; ++i) {
        play(30);
        EXPECT_FALSE(bytes().empty());
    }
    EXPECT_GE(recorder.info().first_frame, 750);
}

TEST_F(Recording, FramesWithoutTimeAreDroppedToo) {
    ASSERT_TRUE(recorder.record({.keep_last = 100ms, .frames_between_saves = 50}));
    for (int i = 0; i < 1000; ++i) recorder.frame({}, 0s);
    EXPECT_GE(recorder.info().first_frame, 800);
}

TEST(RecordingMemory, FramesBetweenHashesAndSavesAllocateNothing) {
    support::CountingMemory memory;
    Game game({.memory = &memory});
    game.in_frame = [&] { game.rt.take_cues([](const tc::Cue& /*cue*/) {}); };
    game.play(500);
    ASSERT_TRUE(game.recorder.record({.hash_every = tc::forever}));
    for (int save = 0; save < 3; ++save) {
        const std::size_t before = memory.allocations;
        game.play(tc::RecordOptions().frames_between_saves - 1);
        EXPECT_EQ(memory.allocations, before);
        game.play(1);
    }
}

TEST_F(Recording, TheErrorHookSavesTheFrameThatFailed) {
    Bytes report;
    on_error = [&] { report = bytes(); };
    const auto fail_at = [](Game& game) {
        game.in_frame = [&game] {
            if (game.world.chat == "boom") game.rt.set_scale(game.world.clock, -1);
        };
    };
    fail_at(*this);
    ASSERT_TRUE(recorder.record({.keep_last = 1s, .frames_between_saves = 20}));
    play(200);
    recorder.frame({.chat = "boom"}, 16ms);
    expect_error(ErrorCode::bad_speed, "scale");

    Game other;
    fail_at(other);
    ASSERT_TRUE(other.recorder.load(report));
    ASSERT_TRUE(other.recorder.seek(200));
    EXPECT_THAT(other.errors, IsEmpty());
    EXPECT_TRUE(other.recorder.step());
    EXPECT_THAT(other.errors, ElementsAre(ErrorCode::bad_speed));
}

TEST_F(Recording, DoesNotBeginWithWhatASaveWouldLeaveOut) {
    const tc::Handle lambda = rt.after(1s, [] {});
    EXPECT_FALSE(recorder.record());
    expect_error(ErrorCode::cannot_capture, "has no name");
    rt.cancel(lambda);

    const tc::Handle transient = rt.after(1s, [] {}, {.transient = true});
    EXPECT_FALSE(recorder.record());
    expect_error(ErrorCode::cannot_capture, "transient");
    rt.cancel(transient);

    tc::Scope unnamed(rt);
    unnamed.after(1s, double_gold);
    EXPECT_FALSE(recorder.record());
    expect_error(ErrorCode::cannot_capture, "its Scope has no name");
    unnamed.cancel();

    rt.after_update([] {});
    EXPECT_FALSE(recorder.record());
    expect_error(ErrorCode::cannot_capture, "after_update is waiting");

    rt.spawn(rt.function("patrol", [](tc::Context ctx) -> tc::RestartingTask { co_await ctx.wait(1s); }));
    play(1);
    EXPECT_FALSE(recorder.record());
    expect_error(ErrorCode::cannot_capture, "would start again");
    EXPECT_EQ(recorder.info().mode, RecorderMode::off);
    EXPECT_EQ(frames_run, 1);
}

TEST_F(Recording, WaitsForWorkThatCannotBeSavedButNotForEver) {
    const auto sparkle = [](Game& game) {
        game.in_frame = [&game] {
            if (game.world.chat == "short") game.rt.after(100ms, [] {}, {.transient = true});
            if (game.world.chat == "long") game.rt.after(1h, [] {});
            game.world.chat.clear();
        };
    };
    sparkle(*this);
    ASSERT_TRUE(recorder.record({.frames_between_saves = 5}));
    recorder.frame({.chat = "short"}, 0s);
    for (int i = 0; i < 40; ++i) recorder.frame({}, 10ms);
    ASSERT_TRUE(recorder.seek(3));
    recorder.note_change();
    EXPECT_FALSE(recorder.take_over());
    expect_error(ErrorCode::cannot_capture, "transient");
    EXPECT_EQ(recorder.info().last_frame, 41);
    ASSERT_TRUE(recorder.step());
    ASSERT_TRUE(recorder.take_over());
    for (int i = 0; i < 40; ++i) recorder.frame({}, 10ms);
    Game other;
    sparkle(other);
    expect_replay(other);

    recorder.frame({.chat = "long"}, 0s);
    frames_run = 0;
    play(3700);
    expect_error(ErrorCode::cannot_capture, "the recording has stopped");
    EXPECT_EQ(recorder.info().mode, RecorderMode::off);
    EXPECT_EQ(frames_run, 3700);
}

TEST_F(Recording, SurvivesAFrameThatThrows) {
    ASSERT_TRUE(recorder.record({.hash_every = 0s}));
    play(5);
    in_frame = [] { throw std::runtime_error("oops"); };
    EXPECT_THROW(play(1), std::runtime_error);
    in_frame = {};
    play(5);
    expect_replay();
}

TEST_F(Recording, BadCallsAreRefusedWithACode) {
    EXPECT_FALSE(recorder.seek(0));
    expect_error(ErrorCode::wrong_state, "needs a recording");
    EXPECT_THAT(bytes(), IsEmpty());
    expect_error(ErrorCode::wrong_state, "no recording");
    EXPECT_FALSE(recorder.record({.keep_last = -1s}));
    expect_error(ErrorCode::bad_time, "negative");
    EXPECT_FALSE(recorder.record({.frames_between_saves = 0}));
    expect_error(ErrorCode::bad_value, "at least 1");
    ASSERT_TRUE(recorder.record());
    recorder.frame({}, -1s);
    expect_error(ErrorCode::bad_time, "negative");

    tc::Recorder<int> second(rt, world, [](int /*input*/, tc::Duration /*time*/) {});
    EXPECT_FALSE(second.record());
    expect_error(ErrorCode::wrong_state, "another recorder");
    EXPECT_EQ(tc::detail::recorder_of(rt), &recorder);

    in_frame = [&] { recorder.frame({.push = 9}, 1s); };
    recorder.frame({}, 1s);
    expect_error(ErrorCode::inside_callback, "inside a frame");
    in_frame = {};
    rt.after(0s, [&] { recorder.seek(0); });
    rt.update(0s);
    expect_error(ErrorCode::inside_callback, "from a callback");
    EXPECT_EQ(recorder.info().last_frame, 1);
}

}  // namespace
}  // namespace arena
