#pragma once

// Ending has two phases. First a subtree, and all that is tied or chained to it, is marked and stopped, with
// no user code run. Then it is released, children first and newest first. A node that is pinned, that still
// has children, or that is the entity of some unreleased work lingers, and is released when that changes.
//
// A release runs user code, which may end more. Beyond `max_clean_up_depth` the second phase is postponed,
// and the deepest level works it off in a loop. The ending of a part is never postponed, since its kind goes
// on at once. Only `deliver` nests those with user code between, and it has a limit of its own.

#include "core/core.hpp"

namespace tactus::detail {

inline constexpr std::uint32_t max_clean_up_depth = 128;

inline constexpr Outcome succeeded{Status::succeeded, Reason::none};

constexpr Outcome failed(Reason reason) noexcept {
    return {Status::failed, reason};
}
constexpr Outcome cancelled(Reason reason) noexcept {
    return {Status::cancelled, reason};
}

// Runs user code. It does nothing to a node that has ended; below that, the reason is `owner_ended`.
void end(Core& core, NodeRef node, Outcome outcome = cancelled(Reason::requested));
inline void end(Core& core, Index index, Outcome outcome = cancelled(Reason::requested)) {
    end(core, core.at(index), outcome);
}
// Ends a part whose entry is running, and which has no children and needs no `stop`.
inline void end_fired(NodeRef part) noexcept {
    TACTUS_ASSERT(is_part(part->kind) && part->has(Node::pinned) && part->first_child == 0 && part->seq == 0);
    if (part->ended()) return;
    part->status = Status::cancelled;
    part->reason = Reason::requested;
    part->set(Node::lingering);
}
// Ends them all at once.
void end_all(Core& core, Scratch<Index>& nodes, Outcome outcome);
// Ends all children of `parent` at once.
void end_children(Core& core, Index parent, Outcome outcome = cancelled(Reason::owner_ended));
// Ends it as cancelled, running destructors but no hooks, and writing no property.
void end_quietly(Core& core, Index node, Reason reason);

// Releases a node that has ended, or leaves it lingering.
void clean_up(Core& core, NodeRef node);
// Destroys an object that no node holds, such as a message's contents. Zero is ignored.
void clean_up_object(Core& core, Ref object);

// Keeps a node, its ancestors and their data in place while user code runs, though they may end.
class Pin : Fixed {
public:
    Pin(Core& core, Index index) noexcept : Pin(core, core.at(index)) {}
    TACTUS_INLINE Pin(Core& core, NodeRef node) noexcept
        : core_(core), node_(node), kept_flags_(static_cast<std::uint8_t>(node->flags | ~Node::pinned)) {
        node->set(Node::pinned);
        ++core.callers;
    }
    TACTUS_INLINE ~Pin() {
        --core_.callers;
        node_->flags = static_cast<Node::Flag>(node_->flags & kept_flags_);
        if (node_->has(Node::lingering)) clean_up(core_, node_);
    }

private:
    Core& core_;
    NodeRef node_;
    std::uint8_t kept_flags_;  // with `pinned` if an outer Pin has it
};

}  // namespace tactus::detail
