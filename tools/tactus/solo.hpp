#pragma once

// What a preview makes up, where a file does not have it.

#include "check.hpp"

namespace tactus::tool {

// Replaces the script and the samples of a scene without faults by one play of `action`, at once, on a new
// entity. That and the entities which the action names get each value that it uses. `game` may be null.
void play_solo(files::detail::Scene& scene, std::string_view action, const files::detail::Catalog* game);

// Gives a preview each entity of the game that the file lacks, with zero for every property.
void add_game_entities(files::detail::Scene& scene, const files::detail::Catalog& game);

}  // namespace tactus::tool
