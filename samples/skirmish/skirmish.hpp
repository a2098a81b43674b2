#pragma once

// Skirmish: a durable cutscene, a wizard written as a task, a squad of statecharts, and a hit-stop.

#include "story.hpp"

#include <tactus/runtime.hpp>

#include <glm/vec2.hpp>

#include <array>
#include <cstddef>

namespace skirmish {

/// The actors are numbered: first the soldiers, then these.
inline constexpr std::size_t squad_size = 4;
inline constexpr std::size_t wizard = 4;
inline constexpr std::size_t fireball = 5;
inline constexpr std::size_t camera = 6;

/// What actions move.
struct Actor {
    tc::Entity entity{};
    glm::vec2 position{};
    /// From 0 to 1: how far a soldier's shield or the wizard's staff is raised, the fireball has grown, or
    /// the cutscene's black bars have closed in.
    float level = 0;
};

/// The fight, from its cutscene to the wizard's escape.
struct Battle {
    explicit Battle(Listener story);

    /// Runs the rest of the cutscene at once, if it has not ended.
    void skip_cutscene();
    [[nodiscard]] bool in_cutscene() const { return runtime.alive(cutscene); }
    [[nodiscard]] bool over() const { return !runtime.alive(actors[wizard].entity); }

    Listener listener;
    std::array<Actor, camera + 1> actors{};
    tc::Entity squad;  ///< A group of all the soldiers.
    tc::Clock clock;   ///< What a hit-stop holds. The camera does not go by it.
    tc::Handle cutscene;
    tc::Property<glm::vec2> position;
    tc::Property<float> level;
    tc::Runtime runtime;  ///< Last, so that it ends before what its work uses.
};

}  // namespace skirmish
