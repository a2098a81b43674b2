#pragma once

#include "model.hpp"
#include "world.hpp"

namespace tactus::files::detail {

// Who the file is for. A preview also binds the script and the entities' machines.
enum class Use : std::uint8_t { game, preview };

// Finds the faults that reading cannot: cycles, sizes beyond the limits, steps that do not fit their entity
// or their arguments, and states that do not fit together. It cuts the cycles out of `scene`.
void check(Scene& scene, const World& world, Use use, Report& report);

// Only the cycles and the sizes, of one step.
void check_size(Scene& scene, StepIndex step, Report& report);
// `check` does this too: each effect that is named must be the file's or the game's. `game` may be null.
void check_effect_names(const Scene& scene, const Catalog* game, Report& report);
// And this, where it has a game.
void check_declarations(const Scene& scene, const Catalog& game, Report& report);
// Finds what that game's own load would, and also each message and each value of an entity that it does not
// know.
void check_against_manifest(Scene& scene, const Catalog& game, Report& report);

// For a scene without faults. `game` may be null.
std::vector<SceneError> find_warnings(const Scene& scene, const Catalog* game);

struct MessageUses {
    std::vector<Name> sent;
    std::vector<Name> awaited;
};
MessageUses message_uses(const Scene& scene);

// Plays with the same key are the same steps on entities of one layout: one check and one definition do for
// all.
using PlayKey = std::pair<StepIndex, std::size_t>;
PlayKey key_of(const Scene& scene, const Command& play);

}  // namespace tactus::files::detail
