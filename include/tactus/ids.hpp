#pragma once

#include <tactus/detail/push_macros.hpp>

#include <compare>
#include <cstddef>
#include <cstdint>
#include <string_view>  // the lightest header that declares std::hash

namespace tactus {

/// The game's own name for an entity: an ECS id, an index.
using Key = std::uint64_t;

namespace detail {

// A slot and its generation. Generations start at 1, so zero names nothing.
/// What all ids have. They can be compared, ordered and hashed.
template <class Self>
class Id {
public:
    /// The id whose `integer()` is `value`.
    static constexpr Self from_integer(std::uint64_t value) noexcept {
        Self id;
        static_cast<Id&>(id).bits_ = value;
        return id;
    }

    /// The id as a number, for scripts, maps and network packets.
    [[nodiscard]] constexpr std::uint64_t integer() const noexcept { return bits_; }

    /// False for the default id, which a refused call returns. True does not mean alive.
    constexpr explicit operator bool() const noexcept { return bits_ != 0; }

    friend constexpr bool operator==(const Self& a, const Self& b) noexcept {
        return a.integer() == b.integer();
    }
    friend constexpr std::strong_ordering operator<=>(const Self& a, const Self& b) noexcept {
        return a.integer() <=> b.integer();
    }

private:
    friend Self;
    constexpr Id() noexcept = default;

    std::uint64_t bits_ = 0;
};

struct IdHash {
    template <class Self>
    std::size_t operator()(const Id<Self>& id) const noexcept {
        return static_cast<std::size_t>(id.integer() ^ (id.integer() >> 32U));
    }
};

}  // namespace detail

/// Something that has properties, receives messages and owns work. All ids are safe to keep: a stale one
/// is ignored.
class Entity : public detail::Id<Entity> {
public:
    constexpr Entity() noexcept {}
};

/// A piece of work: a playing action, a process, a task, a timer, a hold, a request, a machine or a listener.
class Handle : public detail::Id<Handle> {
public:
    constexpr Handle() noexcept {}
};

/// A clock of the tree. As an option, the default one means "the owner's"; elsewhere, the root.
class Clock : public detail::Id<Clock> {
public:
    constexpr Clock() noexcept {}
};

/// A message on its way.
class MessageId : public detail::Id<MessageId> {
public:
    constexpr MessageId() noexcept {}
};

/// A listener that is part of the runtime's definitions, from `Runtime::add_listener`.
class StandingListener : public detail::Id<StandingListener> {
public:
    constexpr StandingListener() noexcept {}
};

/// Whatever can own things: an entity, work, a clock, or what `owner()` of a scope or context gives.
class Owner : public detail::Id<Owner> {
public:
    constexpr Owner() noexcept {}
    /// An entity as an owner.
    constexpr Owner(Entity entity) noexcept : Owner(from_integer(entity.integer())) {}
    /// Work as an owner.
    constexpr Owner(Handle work) noexcept : Owner(from_integer(work.integer())) {}
    /// A clock as an owner.
    constexpr Owner(Clock clock) noexcept : Owner(from_integer(clock.integer())) {}
};

/// An id to keep outside the rewound state. A rollback issues undone ids again; a watch tells the old
/// holder of an id from the new one.
template <class IdType>
struct Watch {
    IdType id{};               ///< What is watched.
    std::uint32_t serial = 0;  ///< Which holder of that id it is.
};

/// Where work stands. An outcome stays readable until at least 1,024 more things have ended, and reads as
/// `expired` once its slot is used again.
enum class Status : std::uint8_t { not_started, running, paused, succeeded, failed, cancelled, expired };
/// `Status`, for code in which that is a macro, as it is with Xlib.
using WorkStatus = Status;

/// Why work failed or was cancelled.
enum class Reason : std::uint8_t {
    none,
    requested,      ///< `cancel` or `fail` was called on it.
    owner_ended,    ///< Its owner, or an entity that it acted on, ended.
    interrupted,    ///< A newer tween took its property.
    predecessor,    ///< The work that it was chained to did not succeed.
    timed_out,      ///< Its timeout passed.
    error,          ///< The error hook was told why.
    save_mismatch,  ///< A save held it, but the game no longer knows it; or it was transient.
};

/// How work ended.
struct Outcome {
    Status status = Status::expired;  ///< Where the work stands.
    Reason reason = Reason::none;     ///< Why it failed or was cancelled.

    /// Whether it succeeded.
    constexpr explicit operator bool() const noexcept { return status == Status::succeeded; }
    friend constexpr bool operator==(Outcome, Outcome) noexcept = default;
};

/// The enumerator's name.
const char* to_string(Status status) noexcept;
/// The enumerator's name.
const char* to_string(Reason reason) noexcept;

}  // namespace tactus

// Ids can be the keys of unordered containers.
template <>
struct std::hash<tactus::Entity> : tactus::detail::IdHash {};
template <>
struct std::hash<tactus::Handle> : tactus::detail::IdHash {};
template <>
struct std::hash<tactus::Clock> : tactus::detail::IdHash {};
template <>
struct std::hash<tactus::MessageId> : tactus::detail::IdHash {};
template <>
struct std::hash<tactus::Owner> : tactus::detail::IdHash {};

#include <tactus/detail/pop_macros.hpp>
