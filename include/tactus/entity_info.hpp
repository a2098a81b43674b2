#pragma once

// What a runtime tells of an entity's effects and cooldowns.

#include <tactus/detail/push_macros.hpp>

#include <tactus/ids.hpp>
#include <tactus/time.hpp>

#include <string_view>

namespace tactus {

/// An effect that an entity is under. `Controller::time_left` takes its `work`.
struct EffectInfo {
    std::string_view name{};  ///< Valid for the runtime's life.
    int stacks = 0;           ///< Zero if the entity is not under it, and in its exit hooks.
    Duration time{};          ///< The whole time of the latest application, for drawing a bar.
    double strength = 0;      ///< Of the latest application.
    Entity from{};            ///< Who made the latest application. It may be null, or gone.
    Handle work{};            ///< It succeeds when its time runs out, and is cancelled when it is removed.

    /// Whether the entity is under it.
    constexpr explicit operator bool() const noexcept { return stacks != 0; }
};

/// A cooldown of an entity.
struct CooldownInfo {
    std::string_view name{};  ///< Valid for the runtime's life. Empty if nothing has used that name yet.
    int charges = 0;          ///< How many times it can be used now.
    int max_charges = 0;      ///< From `Controller::set_charges`; by default 1.
    Duration left{};          ///< Until the next charge is back, on its clock; zero if all are.
    Duration time{};          ///< How long a charge takes to come back; zero if all are.
};

}  // namespace tactus

#include <tactus/detail/pop_macros.hpp>
