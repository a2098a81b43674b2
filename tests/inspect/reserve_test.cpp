#include "core/runtime_memory.hpp"
#include "support/fixture.hpp"
#include "support/seeds.hpp"

#include <tactus/inspect.hpp>
#include <tactus/task.hpp>

#include <functional>

namespace {

// As large as the reserve allows for.
struct Load {
    std::array<char, 64> bytes{};
};
struct Busy : Load {
    void on_update(tc::Context&, tc::Duration) {}
};

constexpr std::size_t count = 20'000;

// Runs `start` for each of many entities, in a runtime that has reserved `each` for every one of them.
class Reserved : public support::Harness {
public:
    explicit Reserved(tc::Reserve each)
        : Harness({.reserve = {count, each.work * count, each.messages * count, each.bytes * count}}),
          allocations_(memory.allocations) {}

    void fill(const std::function<void(tc::Entity, tc::Duration)>& start) {
        const std::string name(64, 'n');
        const tc::Clock clock = rt.create_clock();
        // The second round meets free lists, stale agenda entries, and another clock's agenda.
        for (const tc::Clock paced_by : {rt.root_clock(), clock}) {
            std::vector<tc::Entity> entities;
            for (std::size_t i = 0; i < count; ++i) {
                entities.push_back(rt.create({.name = name, .key = i, .clock = paced_by}));
                start(entities.back(), std::chrono::milliseconds(i % 2 == 0 ? 1000 : 1 + (i * 3)));
            }
            run(2s, 700ms);
            for (const tc::Entity entity : entities) {
                rt.cancel_pending(entity);
                rt.destroy(entity);
            }
        }
        EXPECT_EQ(memory.allocations, allocations_);
        // The fixed part of the reserve must not hide an allowance that is too small for a larger count.
        EXPECT_LT(tc::usage(rt).bytes.peak + (3U << 20), memory.bytes);
    }

private:
    std::size_t allocations_;
};

TEST(Reserve, CoversEntities) {
    Reserved({}).fill([](tc::Entity, tc::Duration) {});
}

TEST(Reserve, CoversMessages) {
    Reserved test({.messages = 1});
    test.fill([&](tc::Entity entity, tc::Duration time) {
        test.rt.send(entity, Load{}, {.after = time, .merge = tc::Merge::update});
    });
}

TEST(Reserve, CoversTimersProcessesAndListeners) {
    Reserved timers({.work = 1});
    timers.fill([&](tc::Entity entity, tc::Duration time) {
        timers.rt.after(time, [load = Load{}] { static_cast<void>(load); }, entity,
                        {.owner = timers.rt.root_owner()});
    });
    Reserved processes({.work = 1});
    processes.fill([&](tc::Entity entity, tc::Duration) { processes.rt.attach(Busy{}, entity); });
    Reserved requests({.work = 1, .messages = 1});
    requests.fill([&](tc::Entity entity, tc::Duration time) {
        requests.rt.request(entity, Load{}, [](const Load&) {}, {.timeout = time, .from = entity});
    });
}

TEST(Reserve, CoversTasks) {
    Reserved test({.work = 1});
    test.fill([&](tc::Entity entity, tc::Duration time) {
        test.rt.spawn([time](tc::Context ctx) -> tc::Task<> { co_await ctx.receive<Load>(time); }, entity);
    });
}

TEST(Reserve, CoversActions) {
    std::vector<std::array<float, 4>> fields(count);
    Reserved test({.work = 1});
    const auto field =
        test.rt.property<std::array<float, 4>>("field", [&](tc::Key key) { return &fields[key]; });
    test.fill([&](tc::Entity entity, tc::Duration time) {
        test.rt.play(tc::sequence(tc::to(field, {1, 2, 3, 4}).over(time), tc::wait(1s)), entity);
    });
}

TEST(Reserve, CoversMachines) {
    Reserved test({.work = 1});
    tc::Chart chart = test.rt.chart<Load>("chart");
    chart.state("outer").state("inner").update([] {}).after(1s).to("other");
    chart.state("other").after(1s).to("inner");
    const tc::Machine machine = test.rt.define(chart);
    test.fill([&](tc::Entity entity, tc::Duration) { test.rt.start(machine, entity); });
}

TEST(Reserve, BytesCoverLargerThings) {
    Reserved test({.messages = 1, .bytes = 1200});
    test.fill([&](tc::Entity entity, tc::Duration time) {
        test.rt.send(entity, std::array<char, 1000>{}, {.after = time});
    });
}

TEST(Reserve, IsNoLimit) {
    support::Harness test({.reserve = {.entities = 1}});
    const std::size_t allocations = test.memory.allocations;
    for (int i = 0; i < 100'000; ++i) test.rt.create();
    EXPECT_EQ(tc::usage(test.rt).entities.now, 100'000U);
    EXPECT_GT(test.memory.allocations, allocations);
}

TEST(Reserve, BlocksNeverOverlapAndAllRoomComesBack) {
    support::for_seeds([](std::uint64_t seed) {
        std::mt19937_64 dice(seed);
        support::CountingMemory memory;
        tc::detail::RuntimeMemory supply({.memory = &memory, .reserve = {.bytes = 1}},
                                         &tc::detail::allocate_or_terminate);
        const std::size_t room = memory.bytes;
        std::vector<std::span<char>> blocks;
        for (std::uint64_t left = dice() % 100; left != 0; --left) {
            // Sizes of every magnitude, up to 65,535.
            const std::uint64_t bits = dice();
            const std::size_t choice = (bits >> 48U) >> (bits % 16);
            if (choice % 3 == 0 && !blocks.empty()) {
                std::swap(blocks[choice % blocks.size()], blocks.back());
                supply.deallocate(blocks.back().data(), blocks.back().size());
                blocks.pop_back();
                continue;
            }
            const std::span block(static_cast<char*>(supply.allocate(choice * 9)), choice * 9);
            for (const std::span other : blocks) {
                EXPECT_TRUE(std::less_equal()(block.end(), other.begin()) ||
                            std::less_equal()(other.end(), block.begin()));
            }
            blocks.push_back(block);
        }
        for (const std::span block : blocks) supply.deallocate(block.data(), block.size());
        const std::size_t allocations = memory.allocations;
        supply.deallocate(supply.allocate(room), room);
        EXPECT_EQ(memory.allocations, allocations);
        EXPECT_EQ(supply.bytes(), 0U);
    });
}

}  // namespace
