#pragma once

// Drawing Vale. Nothing here changes the game.

#include "vale/game.hpp"
#include "vale/overlay.hpp"
#include "window/canvas.hpp"

#include <functional>

namespace vale {

/// Something that stands on the ground, and hides what is further north.
struct Standing {
    float y = 0;
    std::function<void()> draw;
};

/// A steady number from 0 to 1 for each `index` and `use`, for scattering things.
float noise(int index, int use);
/// `share` of the way from one colour to another.
Colour mix(Colour from, Colour to, float share);

// landscape.cpp. `left` is the first x that can be seen.
void draw_ground(const Canvas& vale, float left, float time);
void add_scenery(const Canvas& vale, float left, float time, std::vector<Standing>& all);
void draw_foreground(const Canvas& vale, float left, float time);

// figures.cpp
void add_actor(const Canvas& vale, const Game& game, tc::Entity actor, std::vector<Standing>& all);

// picture.cpp
/// The canvas in which the vale's own places lie.
Canvas through_camera(const Canvas& stage, const Overlay& overlay);
void draw_vale(const Canvas& stage, const Game& game, const Overlay& overlay);

// hud.cpp
void draw_hud(const Canvas& stage, const Game& game, const Overlay& overlay);
/// The answer of a dialogue, counted from 1, or the item of the pause menu that lies at a point of the stage.
std::optional<int> answer_at(glm::vec2 point);
std::optional<std::size_t> menu_item_at(glm::vec2 point);

}  // namespace vale
