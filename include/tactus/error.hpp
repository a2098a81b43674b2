#pragma once

#include <tactus/detail/push_macros.hpp>

#include <tactus/ids.hpp>

#include <cstdint>
#include <string_view>

namespace tactus {

/// A line of the caller's source. Calls fill it in by themselves; pass one on from a wrapper of your own.
struct Where {
    const char* file = "";   ///< Must outlive the runtime.
    std::uint32_t line = 0;  ///< From 1; 0 if it is not known.

    /// As a default argument, the line of the call.
    static constexpr Where here(const char* file = __builtin_FILE(),
                                std::uint32_t line = __builtin_LINE()) noexcept {
        return {file, line};
    }
};

/// The kinds of error. A refused call changes nothing.
enum class ErrorCode : std::uint8_t {
    none,
    bad_value,          ///< NaN, infinity, or a number out of range.
    bad_time,           ///< A negative or invalid duration, or a tween that was given none.
    bad_speed,          ///< A speed that is not positive, or a scale out of range.
    bad_easing,         ///< An easing with impossible parameters.
    bad_path,           ///< A path with the wrong number of points.
    bad_definition,     ///< An action or chart that contradicts itself.
    unknown_name,       ///< No property, state, action or type has that name.
    duplicate_name,     ///< The name already means something else.
    unbound_parameter,  ///< An action was played without a value for a parameter.
    wrong_type,         ///< A value, message or function is not of the type that is needed.
    wrong_kind,         ///< The call does not apply to this kind of work, or to the root clock.
    wrong_state,        ///< The call does not apply just now.
    needs_entity,       ///< The work uses an entity, and has none.
    needs_owner,        ///< A pointer target was played without an owner.
    not_a_timeline,     ///< The action cannot be sought, reversed or yoyoed.
    missing_target,     ///< An accessor returned null.
    limit_reached,      ///< A stated limit was passed.
    runaway,            ///< Work kept making more work at one instant or in one update, and was cut.
    exception,          ///< A callback threw.
    inside_callback,    ///< A call that needs the runtime at rest, such as `save`, came from a callback.
    cannot_capture,     ///< Some work cannot go into a snapshot or a save.
    bad_snapshot,       ///< The snapshot is empty, or is another runtime's.
    bad_save,           ///< The bytes are no save, or a damaged one.
    newer_save,         ///< A later version of the library wrote the save.
    save_mismatch,      ///< The save holds something that the game no longer knows.
    out_of_sync,        ///< A rewound step or a replay went differently, or a durable task strayed.
    io,                 ///< A file could not be read or written.
    bad_recording,      ///< The bytes are no recording, or a damaged one.
    newer_recording,    ///< The recording is in a later format.
    other_release,      ///< Another release made the recording, so its hashes cannot be compared.
};

/// The enumerator's name.
const char* to_string(ErrorCode code) noexcept;

/// What the error hook is told.
struct Error {
    ErrorCode code = ErrorCode::none;  ///< What to test; the wording of `message` may change.
    std::string_view message{};        ///< Valid during the hook.
    Where where{};                     ///< The refused call, or the one that started the failed work.
    Handle work{};                     ///< The work that fails, if any.
    Entity entity{};                   ///< Its entity, if any.
};

}  // namespace tactus

#include <tactus/detail/pop_macros.hpp>
