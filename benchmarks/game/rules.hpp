#pragma once

// An ordinary game. Every way of writing it shares these rules:
//
//   alive      Hit [lethal] -> dead;  Hit [heavy] / wound -> hurt;  Hit / wound
//     calm       Alarm [hp > 30] / note the foe -> chase
//       idle       after 0.3 to 1.5 s -> patrol
//       patrol     moves at a speed, waits, sends a delayed Alarm to another.  Done, or after 2 s -> idle
//     combat     after 3 s -> calm
//       chase      moves at a speed, waits, sends a delayed Hit to the foe.  Done -> recover
//       recover    after 0.5 s [one in three] -> chase;  after 0.7 s -> calm
//     hurt       after 0.4 s -> combat
//   dead       after 2 s / heal -> alive
//
// Each agent has a timer that heals it about once a second. In each second, 1% are destroyed and made again.

#include "../world.hpp"

#include <tactus/visitor.hpp>

namespace bench {

struct Brain {
    Dice dice;
    int hp = 100;
    std::uint32_t foe = 0;

    void visit(tc::Visitor& v) { v("dice", dice.state)("hp", hp)("foe", foe); }
};

// What one patrol or chase does.
struct Errand {
    Vec2 goal;
    float speed = 0;
    std::int64_t pause = 0;
    std::int64_t delay = 0;
    std::uint32_t target = 0;
    int payload = 0;  // a hit's damage, or an alarm's foe
};

inline Errand plan_errand(Brain& brain, std::uint32_t key, std::uint32_t agents, bool chasing) {
    Dice& dice = brain.dice;
    return {.goal = {home(key).x + dice.between(-2, 2), home(key).y + dice.between(-2, 2)},
            .speed = chasing ? dice.between(4, 8) : dice.between(1.5F, 4),
            .pause = dice.time(100, 400),
            .delay = dice.time(50, 500),
            .target = chasing ? brain.foe : dice.below(agents),
            .payload = static_cast<int>(chasing ? 1 + dice.below(60) : dice.below(agents))};
}

// What has happened, to show that two games did the same work.
struct GameTally {
    std::int64_t patrols = 0, chases = 0, arrivals = 0, wounds = 0, hurts = 0, deaths = 0, alarms = 0,
                 heals = 0, spawns = 0;
};

// Chooses the agents that are replaced in a frame.
struct Spawner {
    static constexpr std::uint32_t frames_per_life = 6000;

    template <class Replace>
    void step(std::uint32_t agents, Replace replace) {
        for (owed += agents; owed >= frames_per_life; owed -= frames_per_life) replace(dice.below(agents));
    }

    Dice dice;
    std::uint32_t owed = 0;
};

}  // namespace bench
