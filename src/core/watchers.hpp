#pragma once

// A watcher is a part of whoever wants to know, and is listed on its target. So it goes when either does.
// Its `data` is the target, until that ends; its label is its role and its parent's cookie.

#include "core/core.hpp"

namespace tactus::detail {

// These numbers are in saves.
enum class Role : std::uint8_t {
    tie,        // the parent ends with the target
    tie_work,   // the parent's work ends with the target
    successor,  // the parent starts if the target succeeds, and is cancelled if not
    wake,       // the parent is notified of the outcome, through the agenda
    resume,     // the same, urgently
    start,      // the parent is notified when the target begins, or ends without beginning
};

inline constexpr std::uint32_t max_cookie = (1U << 23) - 1;

struct WatcherLabel {
    WatcherLabel(Role own, std::uint32_t for_parent) noexcept : role(own), cookie(for_parent) {}
    explicit WatcherLabel(std::uint32_t bits) noexcept
        : role(static_cast<Role>(bits & 7U)),
          seen{static_cast<Status>(bits >> 3 & 7U), static_cast<Reason>(bits >> 6 & 7U)},
          cookie(bits >> 9) {}
    explicit operator std::uint32_t() const noexcept {
        return static_cast<std::uint32_t>(role) | static_cast<std::uint32_t>(seen.status) << 3 |
               static_cast<std::uint32_t>(seen.reason) << 6 | cookie << 9;
    }

    Role role;
    Outcome seen{};  // of the target, once it is known
    std::uint32_t cookie;
};
inline constexpr NodeLabel<WatcherLabel> label_of{KindId::watcher};

// Zero once that has ended.
inline Index target_of(const Node& watcher) noexcept {
    return Index(watcher.data);
}

// Whether it is a watcher that binds its owner to another node, and so is no wait of its owner's kind.
inline bool is_tie(const Node& node) noexcept {
    if (node.kind != KindId::watcher) return false;
    const Role role = label_of(node).role;
    return role == Role::tie || role == Role::tie_work || role == Role::successor;
}

// Returns the watcher, which can be ended to stop watching.
Index watch(Core& core, NodeRef parent, NodeRef target, Role role, std::uint32_t cookie = 0);
inline Index watch(Core& core, Index parent, Index target, Role role, std::uint32_t cookie = 0) {
    return watch(core, core.at(parent), core.at(target), role, cookie);
}
// For `wake`, `resume` and `start`. Even work that has ended or expired is told of through the agenda.
Index watch_work(Core& core, NodeRef parent, Handle work, Role role = Role::wake, std::uint32_t cookie = 0);
// Has `parent` notified of an interruption, urgently.
void tell_at_once(Core& core, NodeRef parent, std::uint32_t cookie);
// Lists a watcher on the target in its `data`.
void enter_watcher(Core& core, Index watcher) noexcept;

// Takes it off that list again.
void withdraw_watcher(Core& core, NodeRef watcher) noexcept;
// The same, and its parent is told of `seen` as if the target had ended so.
void tell_early(Core& core, NodeRef watcher, Outcome seen);

// Marks work as begun. Its kind calls this when it first fires.
void begin_work(Core& core, NodeRef work);

// Tells the observers of a kept play that it has come to rest.
void announce_rest(Core& core, Index play, Direction direction);

// How work stands, as its handle shows it.
Outcome outcome_of(const Core& core, Handle work) noexcept;

// What must be cancelled because a watcher has tripped.
struct Consequence {
    Index node = 0;
    Reason reason = Reason::none;
};
Consequence trip_first_watcher(Core& core, Node& target);

struct WatcherKind final : NodeKind {
    explicit WatcherKind(Core& core) noexcept : NodeKind(core, KindId::watcher) {}

    void fire(NodeRef node) override;
};

// The callbacks of `on_start`, `on_end`, `on_rest` and `on_destroy`. Its watcher's cookie is what it
// `Observes`; each rest is told through a further watcher, whose cookie is the Direction.
struct ObserverKind final : NodeKind {
    explicit ObserverKind(Core& core) noexcept : NodeKind(core, KindId::observer) {}

    void launch(NodeRef node) override { core().node(node).status = Status::running; }
    void notify(NodeRef node, std::uint32_t cookie, Outcome outcome) override;
    void release(NodeRef node) override;
    [[nodiscard]] std::string_view name(Index node) const override;
};

}  // namespace tactus::detail
