#pragma once

// Questions about a whole runtime, for debuggers, consoles and overlays. None of them changes it, and they
// take a runtime or any context of one. A machine's states are in `Controller::for_each_state`.

#include <tactus/detail/push_macros.hpp>

#include <tactus/machine_view.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace tactus {

/// What the tree of ownership is made of. An active state is in it from when it first starts work or a
/// timeout, directly under its machine.
enum class ItemKind : std::uint8_t { entity, clock, scope, state, work };

/// The enumerator's name.
const char* to_string(ItemKind kind) noexcept;

/// Something in the tree of ownership, whose top is `Controller::root_owner`. Its texts are valid until it
/// ends, or the runtime is restored or loaded.
struct Item {
    ItemKind kind = ItemKind::entity;  ///< What it is.
    WorkKind work_kind{};              ///< The empty set for what is not work.
    std::string_view name{};           ///< As `Controller::name` gives it.
    std::string_view tag{};            ///< Of work; else empty.
    Status status = Status::running;   ///< Work is `paused` also if its owner or its entity is.
    Owner owner{};                     ///< Null for the top.
    Entity entity{};                   ///< The one that it acts on; an entity's own id.
    Handle work{};                     ///< The handle of work; a state's machine.
    Where where{};                     ///< The call that started that work.
    std::optional<float> progress{};   ///< From 0 to 1: of a timeline, a timed hold, or a timer's period.
    std::optional<Duration> left{};    ///< Until a timer fires, a hold or an effect ends, or a sleeper wakes.
    std::optional<std::size_t> journal{};  ///< How many entries a durable task has, once it has begun.
    int stacks = 0;                        ///< Of an effect.
    Handle
        interrupter{};  ///< Of a state or a machine: the play whose end its body waits for, to begin again.
};

/// Describes an entity, a clock, a scope, an active state or some work; nothing once it has ended.
[[nodiscard]] std::optional<Item> inspect(const Controller& runtime, Owner id);
/// Describes a message; nothing unless it is on its way. Valid until the runtime is next changed.
[[nodiscard]] std::optional<Pending> inspect(const Controller& runtime, MessageId id) noexcept;

/// The first of the things that `owner` owns directly, or null. They come oldest first, except that the top's
/// scopes come before its other things.
[[nodiscard]] Owner first_owned(const Controller& runtime, Owner owner);
/// The one after `id` among those of its owner; null after the last, or if `id` has ended.
[[nodiscard]] Owner next_owned(const Controller& runtime, Owner id);

/// What a task, or one of its branches, waits for.
struct WaitInfo {
    std::string_view what{};         ///< Such as: a wait for the message
    std::string_view name{};         ///< Of the message, or of the work.
    std::string_view label{};        ///< From `labelled`.
    Handle work{};                   ///< What it awaits, if that is work that has not ended.
    std::optional<Duration> left{};  ///< Of its time or its timeout, on the task's clock.
    bool skippable = true;           ///< False if `Controller::skip` would stop here.
};

/// A step of a running action.
struct StepInfo {
    std::uint32_t depth = 0;  ///< How many steps are around it.
    std::string_view what{};  ///< As in scene files, such as: priority. Each choice holds `branch` steps.
    std::string_view name{};  ///< Of its property, message, mark, cooldown, branch or named function.
    std::string_view condition{};  ///< Its condition or score, if that is from a scene file.
    bool active = false;           ///< Whether it is running.
    /// The last answer of a condition that is being watched, or whether a score was above 0. A choice has
    /// them for its first 16 branches.
    std::optional<bool> answer{};
};

/// One of an entity's variables. It has neither numbers nor an entity if it is of another type.
struct VariableInfo {
    std::string_view name{};            ///< From `Runtime::variable`.
    std::span<const double> numbers{};  ///< Valid during the call.
    std::optional<Entity> entity{};     ///< Which may be null.
};

/// A clock, as `for_each_clock` shows it.
struct ClockInfo {
    Clock id{};               ///< The clock.
    std::uint32_t depth = 0;  ///< How many clocks are above it.
    double pace = 1;          ///< Against real time, with all scales, holds and pauses.
};

/// How much of something there is.
struct Gauge {
    std::size_t now = 0;   ///< At this moment.
    std::size_t peak = 0;  ///< The most at once in the runtime's life. No rollback lowers it.
};

/// What a runtime's pools hold. The first three peaks are what to put in `Config::reserve`.
struct Usage {
    Gauge entities{};  ///< That are alive.
    Gauge work{};      ///< Of every kind.
    Gauge messages{};  ///< On their way. The peak includes those that were being delivered or held.
    Gauge bytes{};     ///< What the pools and definitions take up. Reserved room counts once it is used.
};

/// The counts and the memory, in constant time.
[[nodiscard]] Usage usage(const Controller& runtime) noexcept;

namespace detail {

void list_waits(const Controller& runtime, Handle task, Each<WaitInfo> function);
void list_steps(const Controller& runtime, Handle play, Each<StepInfo> function);
void list_variables(const Controller& runtime, Entity entity, Each<VariableInfo> function);
void list_cooldowns(const Controller& runtime, Entity entity, Each<CooldownInfo> function);
void list_deferred(const Controller& runtime, Handle machine, Each<Pending> function);
void list_clocks(const Controller& runtime, Each<ClockInfo> function);
std::size_t scan_messages(const Controller& runtime, Each<Pending> function, std::size_t from,
                          std::size_t count);

}  // namespace detail

/// Calls `function` with a `const WaitInfo&` for what `task` waits for: within `any` and `all`, for each
/// branch. It must not change the runtime. Other work has no waits.
template <class F>
void for_each_wait(const Controller& runtime, Handle task, F function) {
    detail::list_waits(runtime, task, detail::Each<WaitInfo>(function));
}

/// Calls `function` with a `const StepInfo&` for each step of `play`, each before those inside it. It must
/// not change the runtime. Other work has no steps.
template <class F>
void for_each_step(const Controller& runtime, Handle play, F function) {
    detail::list_steps(runtime, play, detail::Each<StepInfo>(function));
}

/// Calls `function` with a `const VariableInfo&` for each variable, with the value that it has for `entity`.
/// It must not change the runtime.
template <class F>
void for_each_variable(const Controller& runtime, Entity entity, F function) {
    detail::list_variables(runtime, entity, detail::Each<VariableInfo>(function));
}

/// Calls `function` with a `const CooldownInfo&` for each cooldown of `entity` that is running, or has
/// several charges. It must not change the runtime.
template <class F>
void for_each_cooldown(const Controller& runtime, Entity entity, F function) {
    detail::list_cooldowns(runtime, entity, detail::Each<CooldownInfo>(function));
}

/// Calls `function` with a `const Pending&` for each message that `machine` has deferred, oldest first. Its
/// `left` is the time until it is dropped, which may be `forever`. It must not change the runtime.
template <class F>
void for_each_deferred(const Controller& runtime, Handle machine, F function) {
    detail::list_deferred(runtime, machine, detail::Each<Pending>(function));
}

/// Calls `function` with a `const ClockInfo&` for each clock, each before those below it. It must not change
/// the runtime.
template <class F>
void for_each_clock(const Controller& runtime, F function) {
    detail::list_clocks(runtime, detail::Each<ClockInfo>(function));
}

/// Calls `function` with a `const Pending&` for each message on its way to anybody, in no order. It must not
/// change the runtime.
///
/// To spread a long scan over frames, give the `count` of places to look at, and pass the result as the next
/// call's `from`. It is zero when the scan is complete.
template <class F>
std::size_t scan_pending(const Controller& runtime, F function, std::size_t from = 0,
                         std::size_t count = SIZE_MAX) {
    return detail::scan_messages(runtime, detail::Each<Pending>(function), from, count);
}

}  // namespace tactus

#include <tactus/detail/pop_macros.hpp>
