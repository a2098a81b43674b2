// Random runs that use every kind of work, rewound or saved at random moments.

#include "persist/world.hpp"
#include "support/fixture.hpp"
#include "support/seeds.hpp"

#include <cstdlib>
#include <memory>

namespace {

using Bytes = std::vector<std::byte>;
using world::World;

// TACTUS_RUNS asks for a longer search.
std::uint64_t run_count() {
    return support::asked("TACTUS_RUNS", 8);
}

Bytes dump(World& world) {
    Bytes bytes;
    EXPECT_TRUE(world.rt.dump(bytes, world.data));
    return bytes;
}

// Each runs without durable tasks, and with them.
using RandomRuns = testing::TestWithParam<world::Sagas>;
INSTANTIATE_TEST_SUITE_P(All, RandomRuns, testing::Values(world::Sagas::none, world::Sagas::durable));

TEST_P(RandomRuns, GoOnBitForBitWhenLoadedIntoFreshRuntimes) {
    for (std::uint64_t seed = 1; seed <= run_count(); ++seed) {
        const bool patches = seed % 2 == 0;
        const World::Options options{.seed = seed, .patches = patches, .sagas = GetParam()};
        World original(options);
        auto loaded = std::make_unique<World>(options);
        for (std::uint64_t step = 0; step < 300; ++step) {
            original.step();
            loaded->step();
            if ((step * step + seed) % 7 > 1) continue;
            SCOPED_TRACE("seed " + std::to_string(seed) + ", step " + std::to_string(step));
            ASSERT_STREQ(tc::first_difference(dump(original), dump(*loaded)).c_str(), "")
                << "before the save";
            Bytes bytes;
            ASSERT_STREQ(loaded->rt.save(bytes, loaded->data).message.c_str(), "");
            loaded = std::make_unique<World>(World::Options{
                .seed = step, .reversed = step % 2 == 0, .patches = patches, .sagas = GetParam()});
            loaded->define_machine(original.edition);
            const tc::LoadReport report = loaded->rt.load(bytes, loaded->data);
            ASSERT_STREQ(report.message.c_str(), "");
            ASSERT_THAT(report.losses, testing::IsEmpty());
            Bytes again;
            ASSERT_TRUE(loaded->rt.save(again, loaded->data));
            // Old charts with one outline become one, which changes their numbers in a save.
            if (!patches) {
                ASSERT_STREQ(tc::first_difference(bytes, again).c_str(), "") << "after the load";
            }
            ASSERT_EQ(original.hash(), loaded->hash());
        }
        EXPECT_GT(original.data.events, 50U);
    }
}

TEST_P(RandomRuns, GoOnBitForBitAfterRollbacks) {
    for (std::uint64_t seed = 1; seed <= run_count(); ++seed) {
        World straight({.seed = seed, .sagas = GetParam()});
        World rewound({.seed = seed, .sagas = GetParam()});
        tc::SnapshotRing<world::Data> ring(rewound.rt, 8);
        for (std::int64_t frame = 0; frame < 200; ++frame) {
            ASSERT_STREQ(ring.store(frame, rewound.data).message.c_str(), "");
            // A wrong prediction, which the rollback must leave no trace of.
            rewound.act(rewound.rt);
            rewound.step();
            const std::int64_t back = std::max<std::int64_t>(frame - (frame * frame % 8), 0);
            ASSERT_TRUE(ring.restore(back, rewound.data));
            for (std::int64_t again = back; again <= frame; ++again) rewound.step();
            straight.step();
            if (straight.hash() != rewound.hash())
                FAIL() << "seed " << seed << ", frame " << frame << ": "
                       << tc::first_difference(dump(straight), dump(rewound));
        }
    }
}

TEST_P(RandomRuns, LoadOverLiveWorkAndKeepOlderSnapshotsGood) {
    for (std::uint64_t seed = 1; seed <= run_count(); ++seed) {
        World saved({.seed = seed, .tasks = true, .sagas = GetParam()});
        World live({.seed = seed + 1000, .sagas = GetParam()});
        for (int step = 0; step < 80; ++step) {
            saved.step();
            live.step();
        }
        tc::SnapshotRing<world::Data> ring(live.rt, 1);
        ASSERT_TRUE(ring.store(0, live.data));
        const std::uint64_t before = live.hash();

        Bytes bytes;
        ASSERT_STREQ(saved.rt.save(bytes, saved.data).message.c_str(), "") << seed;
        World fresh({.sagas = GetParam()});
        ASSERT_STREQ(fresh.rt.load(bytes, fresh.data).message.c_str(), "") << seed;
        ASSERT_STREQ(live.rt.load(bytes, live.data).message.c_str(), "") << seed;
        for (int step = 0; step < 40; ++step) {
            fresh.step();
            live.step();
        }
        ASSERT_STREQ(tc::first_difference(dump(fresh), dump(live)).c_str(), "") << seed;
        ASSERT_TRUE(ring.restore(0, live.data));
        ASSERT_EQ(live.hash(), before) << seed;
    }
}

TEST(RandomSagas, DoWhatTheSameCodeDoesInAPlainTask) {
    for (std::uint64_t seed = 1; seed <= run_count(); ++seed) {
        World durable({.seed = seed, .sagas = world::Sagas::durable});
        World plain({.seed = seed, .sagas = world::Sagas::plain});
        for (int step = 0; step < 300; ++step) {
            durable.step();
            plain.step();
            ASSERT_EQ(durable.data.digest, plain.data.digest) << "seed " << seed << ", step " << step;
        }
    }
}

TEST(RandomSagas, PassCheckSync) {
    for (std::uint64_t seed = 1; seed <= run_count(); ++seed) {
        World game({.seed = seed, .sagas = world::Sagas::durable});
        for (int step = 0; step < 60; ++step)
            ASSERT_STREQ(tc::check_sync(game.rt, game.data, [&] { game.step(); }).message.c_str(), "")
                << seed;
    }
}

}  // namespace
