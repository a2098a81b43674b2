// The order across many clocks that change, and clocks that outlive their ancestors.

#include "core/timeline.hpp"

#include "support/probes.hpp"

#include <tactus/inspect.hpp>
#include <tactus/snapshot.hpp>

#include <map>
#include <random>
#include <set>

namespace support {
namespace {

using tc::detail::ClockIndex;
using tc::detail::Entry;
using tc::detail::Flicks;
using tc::detail::never;
using tc::detail::Timeline;
using testing::ElementsAre;

constexpr std::array scales{0.0, 0.001, 1.0 / 3, 0.5, 1.0, 1.0, 1.37, 2.0, 7.0};

// Drives a timeline at random, and finds each next entry by looking at every clock.
class RandomTimeline final : public tc::detail::Liveness {
public:
    explicit RandomTimeline(unsigned seed) : random_(seed) {}

    [[nodiscard]] bool live(const Entry& entry) const noexcept override {
        return waiting_.at(entry.index).contains({entry.due, entry.seq});
    }
    static void begin_instant() noexcept {}
    static void expect(std::span<const Entry> /*coming*/) noexcept {}

    void run_frame() {
        for (auto count = random_() % 8; count != 0; --count) act();
        if (random_() % 16 == 0) rewind_in_place();
        if (random_() % 4 == 0) {
            ASSERT_EQ(timeline_.next_due(*this), std::get<0>(first()));
        }
        const Flicks limit = timeline_.clocks.root_time() + some_time();
        for (Entry entry{};;) {
            const auto [time, seq] = first();
            ASSERT_EQ(timeline_.pop(limit, *this, entry), time <= limit);
            if (time > limit) break;
            ASSERT_EQ(entry.seq, seq);
            ASSERT_EQ(timeline_.clocks.root_time(), time);
            waiting_[entry.index].erase({entry.due, entry.seq});
            if (random_() % 2 == 0) act();
        }
        timeline_.settle(limit);
    }

private:
    // Short times make ties, and long ones fill the heaps.
    Flicks some_time() { return static_cast<Flicks>(random_() % (random_() % 4 == 0 ? 2000 : 6)); }

    [[nodiscard]] std::pair<Flicks, std::uint64_t> first() const {
        std::pair<Flicks, std::uint64_t> best{never, 0};
        for (const auto& [clock, entries] : waiting_) {
            if (entries.empty()) continue;
            const auto [due, seq] = *entries.begin();
            best = std::min(best, {timeline_.clocks.root_time_of(ClockIndex(clock), due), seq});
        }
        return best;
    }

    void rewind_in_place() {
        Timeline copy(*std::pmr::new_delete_resource());
        copy = timeline_;
        timeline_.changed(timeline_.add_clock({}, 0));
        timeline_ = copy;
    }

    void act() {
        // The first few clocks get most of the children and of the changes.
        const std::size_t place = random_() % clocks_.size();
        const ClockIndex clock = clocks_[place];
        const ClockIndex elder = clocks_[place % 5];
        auto& entries = waiting_[clock];
        switch (random_() % 12) {
            case 0:
                clocks_.push_back(timeline_.add_clock(random_() % 4 == 0 ? clock : elder, some_time()));
                timeline_.retain(clocks_.back());
                return change(clocks_.back());
            case 1: return change(clock);
            case 2:
            case 3: return change(elder);
            case 4:
                if (entries.empty()) return;
                entries.erase(entries.begin());
                return timeline_.cancelled(clock);
            case 5:
                if (place < 5) return;
                if (random_() % 2 == 0 || !entries.empty()) return timeline_.move_clock(clock, elder);
                clocks_.erase(clocks_.begin() + static_cast<std::ptrdiff_t>(place));
                return timeline_.release(clock);
            default:
                const Flicks now = timeline_.now(clock);
                const Entry entry{now + (some_time() * some_time() % 50'000), timeline_.next_seq++, clock, 0};
                entries.insert({entry.due, entry.seq});
                timeline_.push(clock, entry, now);
        }
    }

    void change(ClockIndex clock) {
        if (clock != 0) timeline_.clocks[clock].scale = scales.at(random_() % scales.size());
        timeline_.changed(clock, clock != 0 && random_() % 4 == 0 ? some_time() : 0);
    }

    std::mt19937 random_;
    Timeline timeline_{*std::pmr::new_delete_resource()};
    std::vector<ClockIndex> clocks_{ClockIndex{}};
    std::map<std::uint32_t, std::set<std::pair<Flicks, std::uint64_t>>> waiting_;
};

TEST(Timeline, AgreesWithALookAtEveryClock) {
    for (unsigned seed = 1; seed <= 12; ++seed) {
        RandomTimeline timeline(seed);
        for (int frame = 0; frame < 400; ++frame) ASSERT_NO_FATAL_FAILURE(timeline.run_frame()) << seed;
    }
}

using Sleepers = RuntimeTest;

TEST_F(Sleepers, WakeInOrderAndAllocateNothingOnceWarm) {
    const tc::Clock game = rt.create_clock();
    std::vector<std::size_t> calls;
    for (std::size_t i = 0; i < 300; ++i)
        rt.set_speed(rt.every(1s, [&calls, i] { calls.push_back(i); }, {.clock = game}), 2);
    const auto second = [&] {
        calls.clear();
        for (int frame = 0; frame < 20; ++frame) {
            rt.set_scale(game, frame % 2 == 0 ? 0.25 : 0.75);
            rt.update(50ms);
        }
        EXPECT_EQ(calls.size(), 300U);
        EXPECT_TRUE(std::ranges::is_sorted(calls));
    };
    for (int i = 0; i < 30; ++i) second();
    const std::size_t warm = memory.allocations;
    for (int i = 0; i < 10; ++i) second();
    EXPECT_EQ(memory.allocations, warm);
}

// Each clock is replaced by a child, and leaves timers behind.
struct Generations : Harness {
    Generations() {
        tick = rt.function("tick", [this](tc::Context& ctx) {
            log.push_back(std::to_string(ctx.now().flicks()) + " " + std::to_string(rt.now().flicks()));
        });
    }

    // A clock that is kept, with the scale 1, must pace all things just as one that is destroyed.
    void step(bool destroys) {
        const tc::Clock old = std::exchange(clock, rt.create_clock({.parent = clock, .scale = 1.37}));
        rt.after(tc::Duration::from_flicks(static_cast<Flicks>(random() % 900'000'000)), tick,
                 {.clock = clock});
        rt.cancel(std::exchange(hold, rt.hold(clock, 0.7, 9ms)));
        rt.after(7ms, tick, {.owner = hold});
        rt.advance(old, 3ms);
        rt.update(11ms);
        rt.set_scale(top, scales.at(random() % scales.size()));
        EXPECT_TRUE(destroys ? rt.destroy(old) : rt.set_scale(old, 1));
        rt.update(13ms);
        log.push_back(std::to_string(rt.now(clock).flicks()));
    }

    std::mt19937 random{1};
    tc::Function<> tick;
    tc::Handle hold;
    tc::Clock top = rt.create_clock();
    tc::Clock clock = rt.create_clock({.parent = top});
};

TEST(Ghosts, PaceWhatGoesByThemAsIfTheyWereKept) {
    Generations destroying;
    Generations keeping;
    for (int i = 0; i < 200; ++i) {
        destroying.step(true);
        keeping.step(false);
    }
    EXPECT_GT(keeping.log.size(), 500U);
    EXPECT_EQ(destroying.log, keeping.log);
}

TEST(Ghosts, AreTheSameAfterARestoreAndALoad) {
    Generations plain;
    Generations loading;
    tc::Snapshot snapshot;
    std::vector<std::byte> bytes;
    for (int i = 0; i < 300; ++i) {
        plain.step(true);
        loading.step(true);
        ASSERT_TRUE(i % 2 == 0 ? loading.rt.save(bytes) && loading.rt.load(bytes)
                               : loading.rt.snapshot(snapshot) && loading.rt.restore(snapshot));
        ASSERT_EQ(loading.rt.hash(), plain.rt.hash());
    }
    EXPECT_EQ(loading.log, plain.log);
}

TEST(Ghosts, TakeNoMoreMemoryAsTheGenerationsPass) {
    Harness h;
    tc::Clock clock = h.rt.create_clock();
    const auto pass = [&] {
        for (int i = 0; i < 3000; ++i)
            h.rt.destroy(std::exchange(clock, h.rt.create_clock({.parent = clock})));
        h.rt.update(1s);
    };
    pass();
    const std::size_t warm = h.memory.allocations;
    pass();
    EXPECT_EQ(h.memory.allocations, warm);
    EXPECT_EQ(h.rt.now(clock), 1s);
}

TEST(Ghosts, DoNotCountTowardTheLimitInWhicheverOrderTheyGo) {
    Harness h;
    std::mt19937 random(1);
    std::vector<tc::Clock> line{tc::Clock()};
    for (int round = 0; round < 12; ++round) {
        while (line.size() <= 256) {
            line.push_back(h.rt.create_clock({.parent = line.back()}));
            ASSERT_TRUE(line.back());
        }
        EXPECT_FALSE(h.rt.create_clock({.parent = line.back()}));
        EXPECT_FALSE(h.rt.set_speed(h.rt.attach(Idle{}, {.owner = line.back()}), 2));
        EXPECT_EQ(h.take_errors(), std::vector(2, tc::ErrorCode::limit_reached));
        for (int i = 0; i < 150; ++i) {
            const auto doomed = line.begin() + 1 + static_cast<std::ptrdiff_t>(random() % (line.size() - 2));
            h.rt.destroy(*doomed);
            line.erase(doomed);
        }
        h.rt.update(1s);
    }
}

TEST(Ghosts, IncludeTheSpeedOfEndedWorkOnlyIfItIsOne) {
    Harness h;
    tc::Clock clock;
    const auto pass = [&](double speed) {
        const tc::Handle work = h.rt.attach(Idle{}, {.clock = clock});
        h.rt.set_speed(work, 2);
        h.rt.set_speed(work, speed);
        const tc::Clock old =
            std::exchange(clock, h.rt.create_clock({.parent = h.rt.create_clock({.owner = work})}));
        h.rt.cancel(work);
        if (old) h.rt.destroy(old);
    };
    for (int i = 0; i < 1000; ++i) pass(1);
    for (int i = 0; i < 3; ++i) pass(2);
    h.rt.update(1s);
    EXPECT_EQ(h.rt.now(clock), 8s);
}

TEST(Holds, MultiplyInTheOrderOfTheirBeginningWhicheverEnds) {
    Harness h;
    std::mt19937 random(1);
    const tc::Clock clock = h.rt.create_clock();
    std::vector<std::pair<tc::Handle, double>> holds;
    for (int step = 0; step < 1000; ++step) {
        if (holds.size() > random() % 12) {
            const auto ended = holds.begin() + static_cast<std::ptrdiff_t>(random() % holds.size());
            h.rt.cancel(ended->first);
            holds.erase(ended);
        } else {
            const double scale = scales.at(random() % scales.size());
            holds.emplace_back(h.rt.hold(clock, scale), scale);
        }
        double product = 1;
        for (const auto& hold : holds) product *= hold.second;
        const tc::Duration before = h.rt.now(clock);
        h.rt.update(1s);
        ASSERT_EQ(h.rt.now(clock) - before, tc::Duration(product)) << step;
    }
}

TEST(Chains, RefuseACircleHoweverLongAndBranched) {
    Harness h;
    const auto timer = [&] { return h.rt.after(1s, [] {}); };
    const tc::Handle head = timer();
    tc::Handle tail = head;
    for (int i = 0; i < 50; ++i) {
        if (i % 3 == 0) h.rt.chain(tail, timer());
        const tc::Handle next = timer();
        h.rt.chain(std::exchange(tail, next), next);
        EXPECT_FALSE(h.rt.chain(tail, head));
        EXPECT_THAT(h.take_errors(), ElementsAre(tc::ErrorCode::wrong_state));
    }
    EXPECT_TRUE(h.rt.chain(timer().then([] {}).then([] {}), head));
}

}  // namespace
}  // namespace support
