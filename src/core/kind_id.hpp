#pragma once

// The kinds of node, and what the core must know of each. Their order means nothing.

#include "core/assert.hpp"

#include <tactus/options.hpp>

#include <array>

namespace tactus::detail {

enum class KindId : std::uint8_t {
    scope,
    entity,
    clock,
    play,
    process,
    task,
    durable_task,  // what a task that keeps a journal becomes when it begins
    timer,
    hold,
    request,
    machine,
    handler,
    observer,
    effect,
    pausing_effect,  // one that keeps its entity paused, and so is not frozen by that
    lost,            // stands in for work that a load drops
    watcher,
    poll,
    vigil,
    vigil_timer,
    cooldown,
    stack,
    waiter,
    held,
    member,
    strand,
    finish_request,
    activation,
    state_timer,
    deferral,
    deferral_timer,
    change,
    branch,
    durable_branch,
    skip_request,
    count,
};
inline constexpr auto kind_count = static_cast<std::size_t>(KindId::count);

struct KindTraits {
    enum class Sort : std::uint8_t {
        owner,  // it has a life of its own: pausing what owns it does not freeze it
        work,   // users hold handles to it
        part,   // it is hidden inside work, with the same entity and clock
    };

    KindId id;
    std::string_view name;  // in saves
    Sort sort = Sort::part;
    WorkKind shown_as{};       // of work
    bool can_follow = false;   // it can be a successor
    bool bare = false;         // it has nothing but its node, so its kind is not asked to stop or release it
    bool leaf = false;         // no node is ever under it
    bool owns_work = false;    // a part that users get as an `Owner`
    bool picks_clock = false;  // a part that may have another clock, which its kind retains
};

inline constexpr std::array<KindTraits, kind_count> kind_traits{{
    {KindId::scope, "scope", KindTraits::Sort::owner},
    {KindId::entity, "entity", KindTraits::Sort::owner},
    {KindId::clock, "clock", KindTraits::Sort::owner},
    {KindId::play, "play", KindTraits::Sort::work, WorkKind::action, true},
    {KindId::process, "process", KindTraits::Sort::work, WorkKind::process, true},
    {KindId::task, "task", KindTraits::Sort::work, WorkKind::task, true},
    {KindId::durable_task, "durable_task", KindTraits::Sort::work, WorkKind::task, true},
    {KindId::timer, "timer", KindTraits::Sort::work, WorkKind::timer, true},
    {KindId::hold, "hold", KindTraits::Sort::work, WorkKind::hold, true},
    {KindId::request, "request", KindTraits::Sort::work, WorkKind::request},
    {KindId::machine, "machine", KindTraits::Sort::work, WorkKind::machine, true},
    {KindId::handler, "handler", KindTraits::Sort::work, WorkKind::listener},
    {KindId::observer, "observer", KindTraits::Sort::work, WorkKind::listener},
    {KindId::effect, "effect", KindTraits::Sort::work, WorkKind::effect},
    {KindId::pausing_effect, "pausing_effect", KindTraits::Sort::work, WorkKind::effect},
    {KindId::lost, "lost", KindTraits::Sort::work, WorkKind::listener},
    {.id = KindId::watcher, .name = "watcher", .bare = true, .leaf = true},
    {.id = KindId::poll, .name = "poll", .leaf = true},
    {KindId::vigil, "vigil"},
    {.id = KindId::vigil_timer, .name = "vigil_timer", .bare = true, .leaf = true},
    {.id = KindId::cooldown, .name = "cooldown", .leaf = true, .picks_clock = true},
    {.id = KindId::stack, .name = "stack", .bare = true, .leaf = true},
    {KindId::waiter, "waiter"},
    {.id = KindId::held, .name = "held", .leaf = true},
    {KindId::member, "member"},
    {KindId::strand, "strand"},
    {.id = KindId::finish_request, .name = "nudge", .bare = true, .leaf = true},
    {.id = KindId::activation, .name = "activation", .bare = true, .owns_work = true},
    {.id = KindId::state_timer, .name = "state_timer", .bare = true, .leaf = true},
    {KindId::deferral, "deferral"},
    {.id = KindId::deferral_timer, .name = "deferral_timer", .leaf = true},
    {.id = KindId::change, .name = "change", .bare = true, .leaf = true},
    {.id = KindId::branch, .name = "branch", .owns_work = true},
    {.id = KindId::durable_branch, .name = "durable_branch", .owns_work = true},
    {KindId::skip_request, "skip"},
}};

constexpr const KindTraits& traits_of(KindId kind) noexcept {
    return kind_traits[static_cast<std::size_t>(kind)];
}

// The kinds that pass a test, as bits, so that asking reads no table.
class KindSet {
public:
    constexpr KindSet(KindId kind) noexcept : bits_(std::uint64_t{1} << static_cast<unsigned>(kind)) {}
    template <class Test>
    consteval explicit KindSet(Test test) noexcept {
        for (std::size_t i = 0; i < kind_count; ++i) bits_ |= std::uint64_t{test(kind_traits[i])} << i;
    }
    constexpr bool operator()(KindId kind) const noexcept {
        return (bits_ >> static_cast<unsigned>(kind) & 1U) != 0;
    }
    [[nodiscard]] constexpr bool empty() const noexcept { return bits_ == 0; }

private:
    std::uint64_t bits_ = 0;
};
static_assert(KindSet([](const KindTraits& row) { return &traits_of(row.id) != &row; }).empty(),
              "each kind needs a row, in the order of KindId");

inline constexpr KindSet has_own_life([](const KindTraits& row) {
    return row.sort == KindTraits::Sort::owner;
});
inline constexpr KindSet is_work([](const KindTraits& row) { return row.sort == KindTraits::Sort::work; });
inline constexpr KindSet is_part([](const KindTraits& row) { return row.sort == KindTraits::Sort::part; });
inline constexpr KindSet can_own([](const KindTraits& row) { return !is_part(row.id) || row.owns_work; });
inline constexpr KindSet is_effect([](const KindTraits& row) { return row.shown_as == WorkKind::effect; });
inline constexpr KindSet is_bare([](const KindTraits& row) { return row.bare; });
inline constexpr KindSet is_activity([](const KindTraits& row) {
    return (row.shown_as | WorkKind::activity) == WorkKind::activity && row.sort == KindTraits::Sort::work;
});

inline WorkKind public_kind(KindId kind) noexcept {
    TACTUS_ASSERT(is_work(kind));
    return traits_of(kind).shown_as;
}

}  // namespace tactus::detail
