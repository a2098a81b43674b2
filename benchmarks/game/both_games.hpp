#pragma once

#include "../harness.hpp"
#include "hand_game.hpp"
#include "tactus_game.hpp"

namespace bench {

// The two sides of a row about the game.
template <class Glue = NoGlue>
struct BothGames {
    explicit BothGames(std::uint32_t agents) : ours(agents, &meter), peer(agents) {}

    void step(int frames = 1) {
        for (int i = 0; i < frames; ++i) {
            ours.step();
            peer.step();
        }
    }

    void require_same_tally(const std::string& name) const {
        // Float rounding can swap two close events, and the glue rounds each step up to a frame.
        constexpr double share = HandGame<Glue>::glued ? 0.06 : 0.005;
        const auto check = [&](const char* what, std::int64_t GameTally::* count) {
            require_close(name + what, static_cast<double>(ours.state.tally.*count),
                          static_cast<double>(peer.tally.*count), share);
        };
        check(".patrols", &GameTally::patrols);
        check(".chases", &GameTally::chases);
        check(".arrivals", &GameTally::arrivals);
        check(".wounds", &GameTally::wounds);
        check(".hurts", &GameTally::hurts);
        check(".deaths", &GameTally::deaths);
        check(".alarms", &GameTally::alarms);
        check(".heals", &GameTally::heals);
        check(".spawns", &GameTally::spawns);
    }

    Meter meter;
    TactusGame ours;
    HandGame<Glue> peer;
};

}  // namespace bench
