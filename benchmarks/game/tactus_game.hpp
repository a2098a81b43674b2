#pragma once

#include "rules.hpp"

#include <memory_resource>

namespace bench {

// What the game keeps outside the runtime.
struct GameState {
    std::vector<Vec2> places;
    std::vector<tc::Entity> agents;
    Spawner spawner;
    GameTally tally;

    void visit(tc::Visitor& v) {
        v("places", places)("agents", agents)("dice", spawner.dice.state)("owed", spawner.owed);
    }
};

// The game of rules.hpp, written with Tactus.
class TactusGame {
public:
    explicit TactusGame(std::uint32_t agents, std::pmr::memory_resource* memory = nullptr);

    void step();

    GameState state;
    World world;
    tc::Runtime& rt = world.rt;

private:
    tc::Machine define_agent();
    void spawn(std::uint32_t key);

    tc::Machine agent_;
    tc::Function<void, void> heal_;
};

}  // namespace bench
