#include "persist/recording.hpp"
#include "recording/fixture.hpp"

#include <csignal>
#include <filesystem>
#include <fstream>

#ifdef __unix__
#include <sys/resource.h>
#endif

namespace arena {
namespace {

using tc::detail::reseal_recording;

struct Files : Test {
    ~Files() override { std::filesystem::remove(path); }

    std::string path = testing::TempDir() + "arena" + std::to_string(std::random_device()()) + ".recording";
};

TEST_F(Files, AStreamHasEveryFrameThoughMemoryKeepsFewAndFollowsATakeOver) {
    ASSERT_TRUE(recorder.record({.file = path, .keep_last = 1s, .frames_between_saves = 20}));
    play(300);
    Game reader;
    ASSERT_TRUE(reader.recorder.load_file(path));
    EXPECT_TRUE(reader.recorder.info().cut_short);
    EXPECT_EQ(reader.recorder.info().last_frame, 300);

    // The first post brings new names, which are then cut off the file.
    for (int attempt = 0; attempt < 2; ++attempt) {
        ASSERT_TRUE(recorder.seek(290));
        ASSERT_TRUE(recorder.take_over());
        ASSERT_EQ(inbox.send(world.boss, Gift{3}), tc::Posted::accepted);
        play(2);
        ASSERT_EQ(inbox.send(world.boss, Gift{4}), tc::Posted::accepted);
        inbox.drain(rt);
        play(3);
    }
    EXPECT_FALSE(recorder.save_file(path));
    expect_error(ErrorCode::wrong_state, "is being recorded to");
    ASSERT_TRUE(recorder.stop());
    ASSERT_TRUE(reader.recorder.load_file(path)) << reader.last_error;
    const tc::RecordingInfo info = reader.recorder.info();
    EXPECT_FALSE(info.cut_short);
    EXPECT_EQ(info.first_frame, 0);
    EXPECT_EQ(info.last_frame, 295);
    EXPECT_TRUE(reader.recorder.verify_all());
    EXPECT_EQ(reader.hash(), hash());
}

TEST_F(Files, CanBeWrittenLessOftenAndAreClosedByTheDestructor) {
    {
        Game game;
        ASSERT_TRUE(game.recorder.record({.file = path, .write_every = 1s}));
        for (int i = 0; i < 25; ++i) game.recorder.frame({}, 100ms);
        ASSERT_TRUE(recorder.load_file(path));
        EXPECT_EQ(recorder.info().last_frame, 21);
    }
    ASSERT_TRUE(recorder.load_file(path));
    EXPECT_EQ(recorder.info().last_frame, 25);
    EXPECT_FALSE(recorder.info().cut_short);
}

TEST_F(Files, ThatCannotBeMadeOrReadAreNamed) {
    EXPECT_FALSE(recorder.record({.file = path + "/inside"}));
    expect_error(ErrorCode::io, "does not exist");
    EXPECT_EQ(recorder.info().mode, RecorderMode::off);
    EXPECT_FALSE(recorder.load_file(path));
    expect_error(ErrorCode::io, "cannot read");
}

#ifdef __unix__

TEST_F(Files, AProcessThatIsKilledLeavesTheFrameThatItDiedIn) {
    const auto die = [&] {
        (void)recorder.record({.file = path, .frames_between_saves = 50});
        play(130);
        in_frame = [] { std::raise(SIGKILL); };
        recorder.frame({.chat = "last words"}, 0s);
    };
    EXPECT_EXIT(die(), testing::KilledBySignal(SIGKILL), "");
    ASSERT_TRUE(recorder.load_file(path));
    EXPECT_TRUE(recorder.info().cut_short);
    EXPECT_TRUE(recorder.verify_all());
    EXPECT_EQ(recorder.info().frame, 131);
    EXPECT_EQ(world.chat, "last words");
}

TEST_F(Files, AFullDiskStopsTheRecordingAndNotTheGame) {
    const auto fill_disk = [&] {
        const rlimit limit{8000, 8000};
        setrlimit(RLIMIT_FSIZE, &limit);
        std::signal(SIGXFSZ, SIG_IGN);
        (void)recorder.record({.file = path});
        play(1000);
        const bool is_right = errors == std::vector{ErrorCode::io} &&
                              last_error.starts_with("the recording has stopped") && frames_run == 1000 &&
                              recorder.info().mode == RecorderMode::off && !bytes().empty();
        std::_Exit(is_right ? 3 : 0);
    };
    EXPECT_EXIT(fill_disk(), testing::ExitedWithCode(3), "");
    ASSERT_TRUE(recorder.load_file(path));
    EXPECT_TRUE(recorder.verify_all());
    EXPECT_GT(recorder.info().frame, 100);
}

#endif

using Damage = Test;

TEST_F(Damage, AFileThatIsCutAnywhereIsRefusedOrPlaysItsWholeFrames) {
    const Bytes whole = varied_recording(1);
    in_frame = [&] { inbox.drain(rt); };
    std::int64_t frames = -1;
    for (std::size_t size = 0; size < whole.size(); size += 3) {
        if (!recorder.load(std::span(whole).first(size))) {
            EXPECT_EQ(frames, -1) << size;
            expect_error(ErrorCode::bad_recording, size == 0 ? "empty" : "cut short");
            continue;
        }
        EXPECT_TRUE(recorder.info().cut_short);
        const std::int64_t before = std::exchange(frames, recorder.info().last_frame);
        EXPECT_GE(frames, before);
        EXPECT_TRUE(frames == before || recorder.verify_all()) << size;
    }
    EXPECT_EQ(frames, 16);

    for (std::size_t kept = whole.size() / 2; kept < whole.size() - 10; kept += 7) {
        Bytes with_zeros = whole;
        std::ranges::fill(std::span(with_zeros).subspan(kept), std::byte{});
        ASSERT_TRUE(recorder.load(with_zeros)) << kept;
        EXPECT_TRUE(recorder.info().cut_short);
    }
}

TEST_F(Damage, AnyChangedBitIsRefusedAndChangesNothing) {
    Bytes file = varied_recording(2);
    ASSERT_TRUE(recorder.record());
    play(5);
    const std::uint64_t before = hash();
    for (std::size_t at = 0; at < file.size(); ++at) {
        const auto bit = static_cast<std::byte>(1U << (at % 8));
        file[at] ^= bit;
        EXPECT_FALSE(recorder.load(file)) << at;
        expect_error(ErrorCode::bad_recording, at < 8 ? "not a" : "damaged");
        file[at] ^= bit;
    }
    EXPECT_EQ(hash(), before);
    play(5);
    expect_replay();
}

TEST_F(Damage, OtherFilesAreToldApart) {
    Bytes file;
    ASSERT_TRUE(rt.save(file, world));
    EXPECT_FALSE(recorder.load(file));
    expect_error(ErrorCode::bad_recording, "this is a save");

    file = varied_recording(3);
    file.push_back({});
    EXPECT_FALSE(recorder.load(file));
    expect_error(ErrorCode::bad_recording, "goes on after its end");

    file.pop_back();
    file[8] = std::byte{2};
    reseal_recording(file);
    EXPECT_FALSE(recorder.load(file));
    expect_error(ErrorCode::newer_recording, "format 2");
}

Bytes as_of_another_release(Bytes file) {
    tc::detail::store_little<std::uint32_t>(&file[12], 70'203);
    reseal_recording(file);
    return file;
}

TEST_F(Files, OfAnotherReleaseAreVerifiedUntilTheGamesDataDiffers) {
    ASSERT_TRUE(recorder.record({.frames_between_saves = 10}));
    for (int i = 1; i <= 50; ++i) recorder.frame({.strike = i == 13}, 100ms);
    const Bytes file = as_of_another_release(bytes());
    const auto verify = [&](std::uint32_t reward) {
        Game game({.reward = reward});
        EXPECT_TRUE(game.recorder.load(file));
        const tc::Verification found = game.recorder.verify_all();
        EXPECT_EQ(found.code, ErrorCode::other_release);
        return std::pair(found.data_frame, game.recorder.info().frame);
    };
    EXPECT_THAT(verify(1), testing::Pair(std::nullopt, 50));
    EXPECT_THAT(verify(0), testing::Pair(20, 20));
}

TEST_F(Damage, ARecordingOfAnotherReleasePlaysAndSaysSo) {
    Game game;
    ASSERT_TRUE(game.recorder.record());
    game.play(50);
    ASSERT_TRUE(recorder.load(as_of_another_release(game.bytes())));
    EXPECT_TRUE(recorder.info().other_release);
    EXPECT_FALSE(recorder.verify_all());
    expect_error(ErrorCode::other_release, "Tactus 7.2.3 made the recording");
    EXPECT_EQ(hash(), game.hash());
}

TEST(Forgeries, AreRefusedOrPlaySafely) {
    for (unsigned seed = 0; seed < 14; ++seed) {
        const Bytes honest = varied_recording(seed);
        ASSERT_THAT(honest, testing::Not(IsEmpty()));
        std::mt19937 dice(seed);
        for (int forgery = 0; forgery < 40; ++forgery) {
            Bytes file = honest;
            for (int change = 0; change < forgery % 4; ++change) {
                std::byte& byte = file[dice() % file.size()];
                byte = static_cast<std::byte>(dice());
            }
            reseal_recording(file);
            EXPECT_EQ(try_recording(file), "") << seed << ' ' << forgery;
        }
    }
}

}  // namespace
}  // namespace arena
