// Random runs that use every kind of work, rewound or saved at random moments.

#include "persist/world.hpp"
#include "support/fixture.hpp"

#include <cstdlib>
#include <memory>

namespace {

using Bytes = std::vector<std::byte>;
using world::World;

// TACTUS_RUNS asks for a longer search.
std::uint64_t run_count() {
    const char* asked = std::getenv("TACTUS_RUNS");  // NOLINT(concurrency-mt-unsafe): there is one thread
    return asked != nullptr ? std::strtoull(asked, nullptr, 10) : 8;
}

Bytes dump(World& world) {
    Bytes bytes;
    EXPECT_TRUE(world.rt.dump(bytes, world.data));
    return bytes;
}

TEST(RandomRuns, GoOnBitForBitWhenLoadedIntoFreshRuntimes) {
    for (std::uint64_t seed = 1; seed <= run_count(); ++seed) {
        const bool patches = seed % 2 == 0;
        World original({.seed = seed, .patches = patches});
        auto loaded = std::make_unique<World>(World::Options{.seed = seed, .patches = patches});
        for (std::uint64_t step = 0; step < 300; ++step) {
            original.step();
            loaded->step();
            if ((step * step + seed) % 7 > 1) continue;
            SCOPED_TRACE("seed " + std::to_string(seed) + ", step " + std::to_string(step));
            ASSERT_STREQ(tc::first_difference(dump(original), dump(*loaded)).c_str(), "")
                << "before the save";
            Bytes bytes;
            ASSERT_STREQ(loaded->rt.save(bytes, loaded->data).message.c_str(), "");
            loaded = std::make_unique<World>(
                World::Options{.seed = step, .reversed = step % 2 == 0, .patches = patches});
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

TEST(RandomRuns, GoOnBitForBitAfterRollbacks) {
    for (std::uint64_t seed = 1; seed <= run_count(); ++seed) {
        World straight({.seed = seed});
        World rewound({.seed = seed});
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

TEST(RandomRuns, LoadOverLiveWorkAndKeepOlderSnapshotsGood) {
    for (std::uint64_t seed = 1; seed <= run_count(); ++seed) {
        World saved({.seed = seed, .tasks = true});
        World live({.seed = seed + 1000});
        for (int step = 0; step < 80; ++step) {
            saved.step();
            live.step();
        }
        tc::SnapshotRing<world::Data> ring(live.rt, 1);
        ASSERT_TRUE(ring.store(0, live.data));
        const std::uint64_t before = live.hash();

        Bytes bytes;
        ASSERT_STREQ(saved.rt.save(bytes, saved.data).message.c_str(), "") << seed;
        World fresh({});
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

}  // namespace
