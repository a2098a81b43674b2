#pragma once

#include <tactus/detail/push_macros.hpp>

#include <tactus/error.hpp>
#include <tactus/ids.hpp>
#include <tactus/time.hpp>

#include <cstdint>
#include <string_view>

namespace tactus {

/// What a tracer can be told.
enum class EventKind : std::uint8_t {
    work_started,  ///< A timer begins at its first call.
    work_ended,    ///< It may not have begun.
    message,       ///< It has reached its receiver, and has had no effect yet.
    unhandled,     ///< The message before this was taken by nobody.
    dropped,       ///< A message was due, and its receiver was gone.
    entered,       ///< A state, before its hooks run.
    exited,        ///< A state, before its hooks run.
    mark,          ///< A `mark` step, or `Context::mark`.
    error,         ///< Just before the error hook.
    restored,      ///< A snapshot or a save has replaced the state. `time` is the new present.
    branch,        ///< A tree's choice begins a branch. Without a name, that goes by its number, from 1.
};

/// The enumerator's name.
const char* to_string(EventKind kind) noexcept;

/// Something that happened in a runtime.
struct Event {
    EventKind kind = EventKind::mark;  ///< What happened.
    std::string_view
        name{};  ///< Of the work, message, state, mark or branch; an error's text. Valid during the call.
    Entity entity{};    ///< Whom it happened to; a message's receiver.
    Entity from{};      ///< A message's sender.
    Handle work{};      ///< The work concerned; a state's machine.
    Outcome outcome{};  ///< For `work_ended`.
    Where where{};      ///< Where the work was started, or the error made.
    Duration time{};    ///< On the root clock.
};

/// Sees all that happens in the runtimes that it is added to.
class Tracer {
public:
    /// Called in the middle of the runtime's work, so it may use only the runtime's `const` functions.
    virtual void trace(const Event& event) noexcept = 0;

protected:
    ~Tracer() = default;
};

}  // namespace tactus

#include <tactus/detail/pop_macros.hpp>
