#pragma once

// A watcher is a part of whoever wants to know, and is listed on its target. So it goes when either does.
// Its `data` is the target, until that ends; its `label` is its role and its parent's cookie.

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

// The `label` of a watcher.
struct WatcherLabel {
    Role role = Role::tie;
    Outcome seen{};  // of the target, once it is known
    std::uint32_t cookie = 0;
};
WatcherLabel label_of(const Node& watcher) noexcept;
void set_label(Node& watcher, WatcherLabel label) noexcept;
// Whether it is a watcher that binds its owner to another node, and so is no wait of its owner's kind.
inline bool is_tie(const Node& node) noexcept {
    return node.kind == KindId::watcher && label_of(node).role <= Role::successor;
}

// Precondition: neither has ended. Returns the watcher, which can be ended to stop watching.
Index watch(Core& core, Index parent, Index target, Role role, std::uint32_t cookie = 0);
// For `wake`, `resume` and `start`. Work that has ended or expired is told of through the agenda all the
// same.
Index watch_work(Core& core, Index parent, Handle work, Role role = Role::wake, std::uint32_t cookie = 0);
// Lists a watcher on the target in its `data`.
void enter_watcher(Core& core, Index watcher) noexcept;

// Marks work as begun. Its kind calls this when it first fires.
void begin_work(Core& core, Index work);

// How work stands, as its handle shows it.
Outcome outcome_of(const Core& core, Handle work) noexcept;

// What must be cancelled because a watcher has tripped.
struct Consequence {
    Index node = 0;
    Reason reason = Reason::none;
};
// Precondition: `target` has just ended, and has a watcher.
Consequence trip_first_watcher(Core& core, Index target);

class WatcherKind final : public NodeKind {
public:
    explicit WatcherKind(Core& core) noexcept : NodeKind(core, KindId::watcher) {}

    void stop(Index node) override;
    void fire(Index node) override;
    void visit(Index node, Codec& codec) override;
    void link(Index node, Codec& codec) override;
};

// The callbacks of `on_start` and `on_end`. Its one watcher's cookie is 1 for the latter.
class ObserverKind final : public NodeKind {
public:
    explicit ObserverKind(Core& core) noexcept : NodeKind(core, KindId::observer) {}

    void launch(Index node) override { core().node(node).status = Status::running; }
    void notify(Index node, std::uint32_t cookie, Outcome outcome) override;
    void release(Index node) override;
    [[nodiscard]] std::string_view name(Index node) const override;
    void visit(Index node, Codec& codec) override;
    [[nodiscard]] bool adopts(Index node, Index part) const override;
};

}  // namespace tactus::detail
