#pragma once

// A load in three steps, of which only the first can fail, and only the others change anything.

#include "persist/state_walk.hpp"

namespace tactus::detail {

class Loader {
public:
    // The caller marks that user code may run.
    Loader(Parts& parts, WalkScratch& room, std::span<const std::byte> bytes, GameData game)
        : parts_(parts), room_(room), game_(Inner::of(game)), plan_(core_.memory, bytes) {}

    // Loads into states of its own until nothing more has to be dropped, and tries the game's data.
    [[nodiscard]] Result rehearse(OnMismatch policy);
    // Swaps those with the live states, and returns the store that was live.
    Store& replace();
    // Loads the game's data, ends what is dropped, and restarts what is to be.
    [[nodiscard]] LoadReport finish();

private:
    Result walk_once();
    Result try_states(OnMismatch policy);
    [[nodiscard]] Result list_mismatches() const;
    void end_and_restart();

    Parts& parts_;
    Core& core_ = parts_.core;
    WalkScratch& room_;
    GameRef game_;
    LoadPlan plan_;
    std::optional<States> aside_;  // the loaded states, and after `replace` the old ones
};

// The reader's fault, if it has one.
Result result_of(const WireReader& reader, Memory& memory);
// Finds out whether `game` can be read from the root record. Unless it fails, `game` may hold what was read.
Result try_game(WireReader& reader, const GameRef& game, std::uint32_t game_version, Memory& memory);
// Reads it, once that is known to work.
void read_game(WireReader& reader, const GameRef& game);

}  // namespace tactus::detail
