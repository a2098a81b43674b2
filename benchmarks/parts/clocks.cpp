// An item is a call of one of 10,000 repeating timers, on clocks of various scales below the game's. The peer
// has a queue for each clock, and polls each in each frame, so it has no order across clocks.

#include "../harness.hpp"

#include <array>
#include <queue>

namespace bench {
namespace {

struct PeerClock {
    struct Timer {
        std::int64_t due;
        std::int64_t period;

        bool operator<(const Timer& other) const { return due > other.due; }
    };

    void update(const Work& callback) {
        // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is never negative, and llround is slower.
        now += static_cast<std::int64_t>((game_frame * scale) + 0.5);
        while (timers.top().due <= now) {
            const Timer timer = timers.top();
            timers.pop();
            timers.push({timer.due + timer.period, timer.period});
            callback();
        }
    }

    std::int64_t now = 0;
    double scale = 1;
    std::priority_queue<Timer> timers;
};

void timers(const std::string& name, std::uint32_t clock_count) {
    Both<std::uint64_t> calls;
    MeteredWorld ours(0);
    const tc::Entity level = ours.world.level;
    std::vector<tc::Clock> clocks;
    std::vector<PeerClock> peer_clocks(clock_count);
    Dice dice;
    for (PeerClock& clock : peer_clocks) {
        clock.scale = (5 + dice.below(11)) / 10.0;
        clocks.push_back(ours.rt.create_clock({.owner = level, .scale = clock.scale}));
    }
    for (std::uint32_t i = 0; i < crowd; ++i) {
        const std::int64_t period = dice.time(100, 500);
        const tc::Entity agent = ours.rt.create({.key = i, .owner = level, .clock = clocks[i % clock_count]});
        ours.rt.every(flicks(period), [&calls] { ++calls.ours; }, agent);
        peer_clocks[i % clock_count].timers.push({period, period});
    }
    const Work callback = [&calls] { ++calls.peer; };
    compare(
        name, {.calls = 30, .items_done = &calls}, ours.meter, [&] { ours.rt.update(frame); },
        [&] {
            for (PeerClock& clock : peer_clocks) clock.update(callback);
        });
    require_close(name, static_cast<double>(calls.ours), static_cast<double>(calls.peer));
}

const std::array rows{
    add_row("clocks_1", [] { timers("clocks_1", 1); }),
    add_row("clocks_100", [] { timers("clocks_100", 100); }),
    add_row("clocks_10000", [] { timers("clocks_10000", crowd); }),
};

}  // namespace
}  // namespace bench
