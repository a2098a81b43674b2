// The promises, over random trees of steps. TACTUS_SEEDS=5000 tries more of them.

#include "action/random_world.hpp"
#include "support/seeds.hpp"

#include <tactus/snapshot.hpp>

namespace action_test {
namespace {

using support::for_seeds;

// Plays that fight over the same fields and meddle with each other, and with which the game meddles too.
struct Brawl : World {
    static constexpr int rounds = 12;

    // The game's own part, which differs only with the seed and the round.
    void command(std::uint64_t seed, int round, bool frames) {
        Dice dice(seed + static_cast<unsigned>(round));
        if (round < 2 || dice.below(3) == 0) {
            const bool waits = dice.below(2) == 0;
            const tc::AnyStep step = action(dice, {.waits = waits, .meddling = true, .frames = frames});
            const tc::PlayOptions options{.carry_on = dice.below(4) != 0,
                                          .keep = !waits && dice.below(2) == 0};
            game.plays.push_back(rt.play(step, dice.pick(entities), options));
        }
        if (dice.below(2) == 0) meddle(rt);
    }

    // Returns the fields after each round.
    std::vector<Numbers> play_rounds(std::uint64_t seed, int first, int last) {
        std::vector<Numbers> seen;
        for (int round = first; round < last; ++round) {
            command(seed, round, true);
            run(250ms, 70ms);
            seen.push_back(numbers());
        }
        return seen;
    }
};

TEST(RandomActions, CuttingTimeDifferentlyChangesNoBit) {
    for_seeds([](std::uint64_t seed) {
        Brawl coarse;
        Brawl fine;
        Dice cuts(seed);
        for (int round = 0; round < Brawl::rounds; ++round) {
            coarse.command(seed, round, false);
            fine.command(seed, round, false);
            coarse.rt.update(250ms);
            fine.rt.update(0s);
            fine.run(250ms, cuts.below(2) == 0 ? 50ms : tc::Duration::frame(11 + cuts.below(50)));
            ASSERT_EQ(coarse.log, fine.log);
            ASSERT_EQ(coarse.numbers(), fine.numbers());
        }
        for (const tc::Handle play : coarse.game.plays)
            EXPECT_EQ(coarse.rt.outcome(play), fine.rt.outcome(play));
    });
}

TEST(RandomActions, ARestoredSnapshotAndALoadedSaveGoOnIdentically) {
    for_seeds([](std::uint64_t seed) {
        Brawl original;
        const int middle = Dice(seed).below(Brawl::rounds - 2);
        original.play_rounds(seed, 0, middle);
        // What this asks for is still to be done when the state is captured.
        original.command(seed, middle, true);
        tc::SnapshotRing<Game> ring(original.rt, 1);
        std::string save;
        ASSERT_TRUE(ring.store(0, original.game));
        ASSERT_TRUE(original.rt.save(save, original.game));

        const auto rest = [&](Brawl& world) {
            world.log.clear();
            const std::uint64_t before = world.rt.hash(world.game);
            const std::vector<Numbers> seen = world.play_rounds(seed, middle + 1, Brawl::rounds);
            return std::tuple(before, world.log, seen, world.rt.hash(world.game));
        };
        const auto expected = rest(original);
        ASSERT_TRUE(ring.restore(0, original.game));
        EXPECT_EQ(rest(original), expected) << "restored";
        Brawl fresh;
        ASSERT_TRUE(fresh.rt.load(std::as_bytes(std::span(save)), fresh.game)) << fresh.last_message;
        EXPECT_EQ(rest(fresh), expected) << "loaded";
    });
}

// One finite timeline, alone in its world.
struct Solo : World {
    explicit Solo(std::uint64_t seed, const Allowed& allowed = {}, bool keep = true) {
        Dice dice(seed);
        play = rt.play(action(dice, allowed), entities[0], {.keep = keep});
    }

    // A position up to a little past the end, which half the time is one where steps may meet.
    tc::Duration somewhere(Dice& dice) const {
        const tc::Duration anywhere = (rt.length(play).value_or(0s) * dice.below(1100)) / 1000;
        return dice.below(2) == 0 ? anywhere : 100ms * (anywhere.flicks() / tc::Duration(100ms).flicks());
    }

    tc::Handle play;
};

constexpr tc::Duration ages = 3600s;

TEST(RandomActions, SeekingToAPositionEqualsRunningToIt) {
    for_seeds([](std::uint64_t seed) {
        Solo runner(seed);
        Solo seeker(seed);
        Dice dice(~seed);
        const tc::Duration position = runner.somewhere(dice);
        runner.rt.update(position);
        for (int i = dice.below(4); i > 0; --i) {
            seeker.rt.update(seeker.somewhere(dice));
            if (dice.below(3) == 0) seeker.rt.reverse(seeker.play);
        }
        seeker.rt.set_direction(seeker.play, tc::Direction::forward);
        runner.marks.clear();
        seeker.marks.clear();
        seeker.rt.seek(seeker.play, position);
        for (const tc::Duration step : {tc::Duration(), tc::Duration(130ms), ages}) {
            runner.rt.update(step);
            seeker.rt.update(step);
            ASSERT_EQ(seeker.numbers(), runner.numbers());
            ASSERT_EQ(seeker.rt.position(seeker.play), runner.rt.position(runner.play));
        }
        EXPECT_EQ(seeker.marks, runner.marks);
    });
}

TEST(RandomActions, FinishingEqualsRunningOut) {
    for_seeds([](std::uint64_t seed) {
        Solo runner(seed, {}, false);
        Solo skipper(seed, {}, false);
        Dice dice(~seed);
        const tc::UpdateReport ran = runner.rt.update(ages);
        std::size_t sent = dice.below(4) != 0 ? skipper.rt.update(skipper.somewhere(dice)).unhandled : 0;
        skipper.rt.finish(skipper.play);
        sent += skipper.rt.update(0s).unhandled;
        EXPECT_EQ(skipper.rt.status(skipper.play), Status::succeeded);
        EXPECT_EQ(skipper.numbers(), runner.numbers());
        EXPECT_EQ(skipper.marks, runner.marks);
        EXPECT_EQ(sent + skipper.rt.update(ages).unhandled, ran.unhandled);
    });
}

TEST(RandomActions, TheLengthIsTheTimeTaken) {
    for_seeds([](std::uint64_t seed) {
        Solo solo(seed, {.overlap = false});
        Dice dice(~seed);
        const std::optional<tc::Duration> foretold = solo.rt.length(solo.play);
        solo.rt.update(solo.somewhere(dice));
        EXPECT_EQ(solo.rt.length(solo.play), foretold);
        solo.rt.update(ages);
        EXPECT_TRUE(solo.rt.at_rest(solo.play));
        EXPECT_EQ(solo.rt.position(solo.play), foretold);
    });
}

TEST(RandomActions, ReversingRetraces) {
    for_seeds([](std::uint64_t seed) {
        const bool overlap = seed % 2 == 0;
        Solo solo(seed, {.overlap = overlap});
        // Off the grid, since at the instant of a leap the two directions show its two sides.
        const tc::Duration step =
            (solo.rt.length(solo.play).value_or(0s) / 10) + tc::Duration::from_flicks(1237);
        std::vector<Numbers> way;
        for (int i = Dice(seed).below(10); i >= 0; --i) {
            solo.rt.update(step);
            if (!solo.rt.at_rest(solo.play)) way.push_back(solo.numbers());
        }
        const tc::Duration beyond = solo.rt.position(solo.play) - (step * way.size());
        solo.marks.clear();
        solo.rt.reverse(solo.play);
        solo.rt.update(beyond);
        for (; !way.empty(); way.pop_back()) {
            // Offsets that overlap are summed in the order in which they begin, which is then another.
            ASSERT_THAT(solo.numbers(),
                        testing::Pointwise(testing::DoubleNear(overlap ? 1e-3 : 0), way.back()));
            solo.rt.update(step);
        }
        EXPECT_TRUE(solo.rt.at_rest(solo.play));
        EXPECT_THAT(solo.marks, IsEmpty());
    });
}

TEST(RandomActions, NoValueJumpsAtARetargetOrAtALaterTurn) {
    for_seeds([](std::uint64_t seed) {
        Solo solo(seed, {.overlap = false});
        Dice dice(~seed);
        const auto expect_no_jump = [&](const auto& call) {
            const Numbers before = solo.numbers();
            call();
            solo.rt.update(0s);
            EXPECT_THAT(solo.numbers(), testing::Pointwise(testing::DoubleNear(1e-4), before));
        };
        // Off the grid, since at the instant of a leap the two directions show its two sides.
        const tc::Duration step =
            (solo.rt.length(solo.play).value_or(0s) / 12) + tc::Duration::from_flicks(1237);
        for (int round = 0; round < 16; ++round) {
            solo.rt.update(step + tc::Duration::from_flicks(dice.below(1000)));
            if (solo.rt.at_rest(solo.play)) return;
            expect_no_jump([&] { solo.retarget(solo.rt, solo.play); });
            if (dice.below(5) == 0) expect_no_jump([&] { solo.rt.reverse(solo.play); });
        }
    });
}

}  // namespace
}  // namespace action_test
