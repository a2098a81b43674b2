#pragma once

// The optional arguments of a runtime's calls.

#include <tactus/detail/push_macros.hpp>

#include <tactus/detail/inner.hpp>
#include <tactus/ids.hpp>
#include <tactus/time.hpp>

#include <concepts>
#include <cstdint>
#include <optional>
#include <string_view>

namespace tactus {

/// How to make an entity.
struct EntityOptions {
    std::string_view name{};  ///< For errors, traces and the inspector. It is copied.
    Key key = 0;              ///< What accessors get.
    Owner owner{};            ///< By default the caller: a scope, a context's work, or the runtime.
    Clock clock{};            ///< By default the owner's.
    bool own_clock = false;   ///< It gets a new clock below that one, which ends with it. See `clock_of`.
};

/// How to make a clock.
struct ClockOptions {
    std::string_view name{};  ///< For the inspector. It is copied.
    Clock parent{};           ///< By default the owner's clock.
    Owner owner{};            ///< By default the caller: a scope, a context's work, or the runtime.
    double scale = 1;         ///< From 0 to a million. At 0, it moves only by `advance`.
};

/// How to start work.
struct Options {
    Owner owner{};  ///< By default the scope or context that starts it; else its entity; else the runtime.
    Clock clock{};  ///< By default the owner's; but on another entity that has its own clock, that one.
    std::string_view tag{};  ///< For `Select::tagged`. Each different tag is kept for the runtime's life.
    bool transient = false;  ///< A save leaves it out, with all that it owns.
};

/// How to play an action.
struct PlayOptions {
    Owner owner{};           ///< As in `Options`.
    Clock clock{};           ///< As in `Options`.
    std::string_view tag{};  ///< As in `Options`.
    double speed = 1;        ///< As for `Controller::set_speed`.
    bool carry_on = false;   ///< If a newer tween takes a property, only that step stops writing.
    bool keep = false;  ///< A timeline rests at its ends, to be sought or reversed, until it is cancelled.
    bool transient = false;  ///< As in `Options`.
    bool fail_step = false;  ///< If a newer tween takes a property, only that step fails. It is for trees.
};

/// How to ask for an answer.
struct RequestOptions {
    Duration timeout = forever;  ///< After this the request fails, with the reason `timed_out`.
    Entity from{};               ///< By default the context's entity. The request ends with it.
    Owner owner{};               ///< As in `Options`.
    Clock clock{};               ///< As in `Options`.
    std::string_view tag{};      ///< As in `Options`.
    bool transient = false;      ///< As in `Options`.
};

/// How to apply an effect.
struct ApplyOptions {
    std::optional<Duration> time{};  ///< Instead of the effect's own.
    double strength = 1;             ///< Any finite number. What it means is up to the effect's hooks.
    Entity from{};                   ///< Who applies it; by default the context's entity.
    Clock clock{};                   ///< Instead of the effect's own. Only a first application chooses it.
};

/// Which messages `Controller::cancel_pending` takes back.
struct PendingOptions {
    bool deferred = false;  ///< Also those that the receiver's machines have deferred.
};

/// When a repeating timer fires.
class Interval {
public:
    /// Every `period`, which is positive, starting one period from now.
    template <std::convertible_to<Duration> Time>
    constexpr Interval(Time period) noexcept : period_(period) {}
    template <std::integral Count>
    Interval(Count) = delete;  // tactus: a time needs a unit, as in 2s, 2ms, or 2.0 for seconds

    /// Succeeds after `count` calls, which is positive.
    [[nodiscard]] constexpr Interval times(std::int64_t count) const noexcept {
        Interval interval = *this;
        interval.count_ = count;
        return interval;
    }
    /// Fires at most once in an update, and skips the other periods in it.
    [[nodiscard]] constexpr Interval without_catching_up() const noexcept {
        Interval interval = *this;
        interval.catches_up_ = false;
        return interval;
    }

    /// The time between calls.
    [[nodiscard]] constexpr Duration period() const noexcept { return period_; }
    /// How many calls there are; `INT64_MAX` for no end.
    [[nodiscard]] constexpr std::int64_t count() const noexcept { return count_; }
    /// Whether it fires for every period of a long update.
    [[nodiscard]] constexpr bool catches_up() const noexcept { return catches_up_; }

private:
    Duration period_;
    std::int64_t count_ = INT64_MAX;
    bool catches_up_ = true;
};

/// The kinds of work, which `|` combines into sets.
enum class WorkKind : std::uint16_t {
    action = 1,
    process = 2,
    task = 4,
    timer = 8,
    hold = 16,
    request = 32,
    machine = 64,
    listener = 128,  ///< A handler, a subscription, or a callback for the start or end of other work.
    effect = 256,    ///< Without this or a tag, a selection passes over the work that effects own too.
    activity = 63,   ///< What is on its way to an end: all but machines, listeners and effects.
    any = 511,
};

/// The union of two sets.
constexpr WorkKind operator|(WorkKind a, WorkKind b) noexcept {
    return static_cast<WorkKind>(static_cast<unsigned>(a) | static_cast<unsigned>(b));
}

/// The name of a single kind.
const char* to_string(WorkKind kind) noexcept;

namespace detail {

struct SelectData {
    Entity entity{};
    Owner owner{};
    std::string_view tag{};
    WorkKind kinds = WorkKind::activity;
    bool by_entity = false;
    bool by_owner = false;
    bool by_tag = false;
};

}  // namespace detail

/// Which work a call is for. By default that is every `WorkKind::activity`; each function narrows it. A null
/// or stale entity or owner selects nothing.
class Select {
public:
    constexpr Select() noexcept = default;
    /// The work that acts on `entity`.
    constexpr Select(Entity entity) noexcept : data_{.entity = entity, .by_entity = true} {}

    /// Only what `owner` owns, directly or not.
    [[nodiscard]] constexpr Select owned_by(Owner owner) const noexcept {
        Select select = *this;
        select.data_.owner = owner;
        select.data_.by_owner = true;
        return select;
    }
    /// Only what has `tag`. Without an entity or an owner, this looks at all work.
    [[nodiscard]] constexpr Select tagged(std::string_view tag) const noexcept {
        Select select = *this;
        select.data_.tag = tag;
        select.data_.by_tag = true;
        return select;
    }
    /// Work of these kinds, instead of activities.
    [[nodiscard]] constexpr Select of(WorkKind kinds) const noexcept {
        Select select = *this;
        select.data_.kinds = kinds;
        return select;
    }

private:
    friend struct detail::Inner;

    [[nodiscard]] constexpr const detail::SelectData& inner() const noexcept { return data_; }

    detail::SelectData data_{};
};

/// Short for `Select().owned_by(owner)`.
constexpr Select owned_by(Owner owner) noexcept {
    return Select().owned_by(owner);
}
/// Short for `Select().tagged(tag)`.
constexpr Select tagged(std::string_view tag) noexcept {
    return Select().tagged(tag);
}

/// When a cancellation takes effect.
enum class When : std::uint8_t { now, next_update };

/// Which way a timeline runs.
enum class Direction : std::uint8_t { forward, backward };

/// What a tween keeps when it is given a new goal.
enum class Keep : std::uint8_t {
    end_time,
    speed,  ///< Only for a tween that has `at_speed`. It ends sooner or later, as the way is shorter or
            ///< longer.
};

}  // namespace tactus

#include <tactus/detail/pop_macros.hpp>
