// The promises, on random brawls. TACTUS_BRAWLS sets how many, and TACTUS_FORGERIES how many saves are
// forged.

#include "gameplay/brawl.hpp"
#include "persist/forgery_trial.hpp"
#include "persist/things.hpp"

#include <memory>
#include <random>

namespace brawl {
namespace {

constexpr tc::Duration length = 6s;

using support::asked;

// Cuts time at random, and calls `between` after each piece.
template <class Between>
std::uint64_t hash_after(std::uint64_t seed, int longest_piece, Between between) {
    auto game = std::make_unique<Brawl>(seed);
    std::mt19937_64 dice(seed);
    while (game->rt.now() < length) {
        const tc::Duration piece = static_cast<int>(dice() % static_cast<std::uint64_t>(longest_piece)) * 1ms;
        game->rt.update(std::min(piece, length - game->rt.now()));
        between(game);
    }
    EXPECT_EQ(game->errors, 0);
    EXPECT_GT(game->world.events, 50U);
    EXPECT_EQ(game->world.open_effects, game->rt.count(tc::Select().of(tc::WorkKind::effect)));
    return game->rt.hash(game->world);
}

TEST(Brawls, EndAlikeHoweverTimeIsCutAndAcrossRestoresAndLoads) {
    const auto go_on = [](auto& /*game*/) {};
    const auto roll_back = [](auto& game) {
        const World before = game->world;
        tc::Snapshot snapshot;
        ASSERT_TRUE(game->rt.snapshot(snapshot));
        game->rt.update(300ms);
        ASSERT_TRUE(game->rt.restore(snapshot));
        game->world = before;
    };
    const auto reload = [](auto& game) {
        const things::Bytes bytes = things::saved(game->rt, game->world);
        const std::uint64_t hash = game->rt.hash(game->world);
        game = std::make_unique<Brawl>(0);
        ASSERT_STREQ(game->rt.load(bytes, game->world).message.c_str(), "");
        ASSERT_EQ(game->rt.hash(game->world), hash);
    };
    for (std::uint64_t seed = 0; seed < asked("TACTUS_BRAWLS", 12); ++seed) {
        SCOPED_TRACE(seed);
        const std::uint64_t expected = hash_after(seed, 100'000, go_on);
        ASSERT_EQ(hash_after(seed, 60, go_on), expected);
        ASSERT_EQ(hash_after(seed, 900, roll_back), expected);
        ASSERT_EQ(hash_after(seed, 700, reload), expected);
    }
}

TEST(Brawls, AllocateNothingOnceWarm) {
    support::CountingMemory memory;
    Brawl game(1, &memory);
    const World start = game.world;
    tc::Snapshot snapshot;
    ASSERT_TRUE(game.rt.snapshot(snapshot));
    std::size_t warm = 0;
    for (int pass = 0; pass < 3; ++pass) {
        ASSERT_TRUE(game.rt.restore(snapshot));
        game.world = start;
        warm = memory.allocations;
        game.rt.update(30s);
    }
    EXPECT_EQ(memory.allocations, warm);
}

TEST(Brawls, AForgedSaveIsRefusedOrRunsSoundlyAndCanBeSavedAgain) {
    Brawl honest(1);
    Brawl victim(1);
    const auto next_save = [&](std::uint64_t seed) {
        // The slots of what has ended would soon be most of a save.
        if (seed % 60 == 0) {
            Brawl fresh(seed);
            EXPECT_TRUE(honest.rt.load(things::saved(fresh.rt, fresh.world), honest.world));
        }
        honest.rt.update(70ms);
        return things::saved(honest.rt);
    };
    world::try_forgeries(victim.rt, 300, next_save, [&] {
        victim.world = honest.world;
        for (int frame = 0; frame < 3; ++frame) victim.rt.update(200ms);
    });
}

}  // namespace
}  // namespace brawl
