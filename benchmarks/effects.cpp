// Effects that tick, beside as many plain repeating timers.

#include "harness.hpp"

namespace bench {
namespace {

constexpr std::size_t agent_count = 10'000;

struct Ailment {
    const char* name;
    tc::Duration period;
};
constexpr std::array<Ailment, 3> ailments{{{"poison", 250ms}, {"burn", 100ms}, {"regeneration", 500ms}}};

// The agents fall ill at different times, as they would in a game.
struct Sufferers : Metered {
    Sufferers() : Metered(tc::Config()) {}

    template <class Afflict>
    void populate(Afflict afflict) {
        for (std::size_t i = 0; i < agent_count; ++i) {
            const tc::Entity agent = rt.create({.key = i});
            for (const Ailment& ailment : ailments) afflict(agent, ailment);
            rt.update(50us);
        }
    }
    auto hurt() {
        return [this](tc::Context& ctx) {
            health[ctx.key()] -= 1;
            ++ticks;
        };
    }

    std::vector<float> health = std::vector<float>(agent_count, 1e6F);
    std::uint64_t ticks = 0;
};

void tick(const std::string& name) {
    Both<Sufferers> side;
    for (const Ailment& ailment : ailments)
        side.ours.rt.effect(ailment.name, {.time = 1000h, .period = ailment.period}).tick(side.ours.hurt());
    side.ours.populate(
        [&](tc::Entity agent, const Ailment& ailment) { side.ours.rt.apply_effect(agent, ailment.name); });
    side.peer.populate([&](tc::Entity agent, const Ailment& ailment) {
        side.peer.rt.every(ailment.period, side.peer.hurt(), agent);
    });

    constexpr double ticks_per_second = agent_count * (4 + 10 + 2);
    compare(
        name, {.items_per_call = ticks_per_second / 60, .calls = 60}, side.ours.meter,
        [&] { side.ours.rt.update(frame); }, [&] { side.peer.rt.update(frame); });
    require_close(name, static_cast<double>(side.ours.ticks), static_cast<double>(side.peer.ticks));
}

const std::array rows{add_row("effect_tick", tick)};

}  // namespace
}  // namespace bench
