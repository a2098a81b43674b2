// An item is a delivered event, with exit and enter hooks, in a ring of eight states. The peer is a switch.

#include "../harness.hpp"

#include <array>

namespace bench {
namespace {

// When they are nested, each state is the only child of a parent, whose hooks run too.
enum class Shape : std::uint8_t { plain, guarded, nested };

constexpr int ring_size = 8;
// A hook notes its state's number, plus these.
constexpr int parent_mark = 10;
constexpr int exit_mark = 100;

struct Next {
    int power = 1;
};

// It depends on the order of the hooks.
struct Digest {
    void note(int hook) { sum = (sum * 31) + static_cast<std::uint64_t>(hook); }

    std::uint64_t sum = 0;
};

tc::Machine define_ring(tc::Runtime& rt, Shape shape, Digest& digest) {
    tc::Chart chart = rt.chart("ring");
    const auto hooked = [&digest](tc::State state, int number) {
        return state.enter([&digest, number] { digest.note(number); }).exit([&digest, number] {
            digest.note(number + exit_mark);
        });
    };
    for (int i = 0; i < ring_size; ++i) {
        const tc::State parent = shape == Shape::nested
                                     ? hooked(chart.state("p" + std::to_string(i)), i + parent_mark)
                                     : chart.root();
        const tc::Transition next =
            hooked(parent.state(std::to_string(i)), i).on<Next>().to(std::to_string((i + 1) % ring_size));
        if (shape == Shape::guarded) next.only_if([](const Next& event) { return event.power > 0; });
    }
    return rt.define(chart);
}

template <Shape How, int From>
void leave(int& state, const Next& event, Digest& digest) {
    constexpr int next = (From + 1) % ring_size;
    if (How == Shape::guarded && event.power <= 0) return;
    digest.note(From + exit_mark);
    if (How == Shape::nested) {
        digest.note(From + parent_mark + exit_mark);
        digest.note(next + parent_mark);
    }
    state = next;
    digest.note(next);
}

// A game's events come from many places, so its switch is not inlined into one loop.
template <Shape How>
[[gnu::noinline]] void by_hand(int& state, const Next& event, Digest& digest) {
    switch (state) {
        case 0: return leave<How, 0>(state, event, digest);
        case 1: return leave<How, 1>(state, event, digest);
        case 2: return leave<How, 2>(state, event, digest);
        case 3: return leave<How, 3>(state, event, digest);
        case 4: return leave<How, 4>(state, event, digest);
        case 5: return leave<How, 5>(state, event, digest);
        case 6: return leave<How, 6>(state, event, digest);
        case 7: return leave<How, 7>(state, event, digest);
    }
}

template <Shape How>
void transitions(const std::string& name) {
    Both<Digest> digests;
    MeteredWorld ours;
    const std::vector<tc::Entity>& agents = ours.world.agents;
    const tc::Machine ring = define_ring(ours.rt, How, digests.ours);
    for (const tc::Entity agent : agents) ours.rt.start(ring, agent);
    ours.rt.update(0s);
    std::vector<int> states(crowd);
    Dice dice;
    for (std::uint32_t i = 0; i < crowd; ++i) {
        for (std::uint32_t steps = dice.below(ring_size); steps > 0; --steps) {
            ours.rt.deliver(agents[i], Next{});
            by_hand<How>(states[i], Next{}, digests.peer);
        }
    }
    digests = {};
    // The compiler must not know what the guard will say.
    volatile int power = 1;
    compare(
        name, {.items_per_call = crowd, .calls = 4, .warm_up = 2}, ours.meter,
        [&] {
            for (const tc::Entity agent : agents) ours.rt.deliver(agent, Next{power});
        },
        [&] {
            for (int& state : states) by_hand<How>(state, Next{power}, digests.peer);
        });
    require(name, digests.ours.sum == digests.peer.sum, "the two sides ran different hooks");
}

const std::array rows{
    add_row("ref_transition", transitions<Shape::plain>),
    add_row("guard", transitions<Shape::guarded>),
    add_row("nested", transitions<Shape::nested>),
};

}  // namespace
}  // namespace bench
