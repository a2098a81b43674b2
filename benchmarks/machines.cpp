// Agents in random states of a ring of eight, each of whose transitions runs an exit and an enter hook.

#include "harness.hpp"

#include <tactus/chart.hpp>

#ifdef BENCH_HAS_MSM
#include "msm_peer.hpp"

namespace bench {
namespace {

constexpr std::size_t agents = 10'000;

void machine() {
    Metered ours;
    Tally tally;
    tc::Chart chart = ours.rt.chart("ring");
    for (int state = 0; state < states; ++state) {
        chart.state(std::to_string(state))
            .enter([&tally, state] { tally.enter(state); })
            .exit([&tally, state] { tally.exit(state); })
            .on<Next>()
            .to(std::to_string((state + 1) % states));
    }
    const tc::Machine ring = ours.rt.define(chart);

    std::vector<tc::Entity> entities;
    Tally peer_tally;
    MsmAgents peers(agents, peer_tally);
    Dice dice;
    for (std::size_t agent = 0; agent < agents; ++agent) {
        entities.push_back(ours.rt.create());
        ours.rt.start(ring, entities.back());
        ours.rt.update(0s);
        peers.start(agent);
        for (std::uint64_t steps = dice.below(states); steps > 0; --steps) {
            ours.rt.deliver(entities.back(), Next{});
            peers.send(agent);
        }
    }
    compare(
        "machine", {.items_per_call = agents, .calls = 16}, ours.meter,
        [&] {
            for (const tc::Entity entity : entities) ours.rt.deliver(entity, Next{});
        },
        [&] { peers.send_to_all(); });
    require_same("machine", tally.digest, peer_tally.digest);
}

const bool row = add_row("machine", machine);

}  // namespace
}  // namespace bench
#else
namespace {

const bool row = bench::add_missing_rows({"machine"}, "Boost.MSM");

}  // namespace
#endif
