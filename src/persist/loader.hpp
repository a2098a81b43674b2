#pragma once

// A load in three steps, of which only the first can fail, and only the others change anything.

#include "persist/state_walk.hpp"

namespace tactus::detail {

class Loader {
public:
    // The caller marks that user code may run.
    Loader(Parts& parts, WalkScratch& room, std::span<const std::byte> bytes, GameData game)
        : parts_(parts), room_(room), game_(Inner::of(game)), plan_(core_.memory, bytes) {}

    // Loads into scratch states until nothing more has to be dropped, and tries the game's data.
    [[nodiscard]] Result rehearse(OnMismatch policy);
    // Replaces the live states. It fails, leaving them blank, only if a user's `visit` changes its mind.
    [[nodiscard]] Result replace();
    // Loads the game's data, ends what is dropped, and restarts what is to be.
    void finish();

    [[nodiscard]] std::pmr::vector<Loss> take_losses() noexcept { return std::move(plan_.losses); }

private:
    Result walk_once();
    Result try_states(OnMismatch policy);
    Result try_game();
    [[nodiscard]] Result fault() const;
    [[nodiscard]] Result list_mismatches() const;
    void clear_states();

    Parts& parts_;
    Core& core_ = parts_.core;
    WalkScratch& room_;
    GameRef game_;
    LoadPlan plan_;
};

}  // namespace tactus::detail
