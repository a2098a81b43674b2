#pragma once

// Ending has two phases. First a subtree, and all that is tied or chained to it, is marked and stopped, with
// no user code run. Then it is released, children first and newest first. A node that is pinned, that still
// has children, or that is the entity of some unreleased work lingers, and is released when that changes.

#include "core/core.hpp"

namespace tactus::detail {

inline constexpr Outcome succeeded{Status::succeeded, Reason::none};

constexpr Outcome failed(Reason reason) noexcept {
    return {Status::failed, reason};
}
constexpr Outcome cancelled(Reason reason) noexcept {
    return {Status::cancelled, reason};
}

// Runs user code. It does nothing to a node that has ended; below that, the reason is `owner_ended`.
void end(Core& core, Index index, Outcome outcome = cancelled(Reason::requested));
// Ends them all at once.
void end_all(Core& core, Scratch<Index>& nodes, Outcome outcome);
// Ends all children of `parent` at once.
void end_children(Core& core, Index parent, Outcome outcome = cancelled(Reason::owner_ended));
// Ends it as cancelled, running destructors but no hooks, and writing no property.
void end_quietly(Core& core, Index node, Reason reason);

// Releases a node that has ended, or leaves it lingering.
void clean_up(Core& core, Index index);

// Keeps a node, its ancestors and their data in place while user code runs, though they may end.
class Pin {
public:
    Pin(Core& core, Index index) noexcept : Pin(core, index, core.node(index)) {}
    Pin(Core& core, NodeRef node) noexcept : Pin(core, node.index, *node.node) {}
    TACTUS_INLINE Pin(Core& core, Index index, Node& node) noexcept
        : core_(core), node_(node), index_(index), outermost_(!node_.has(Node::pinned)) {
        node_.set(Node::pinned);
        ++core.callers;
    }
    Pin(const Pin&) = delete;
    Pin& operator=(const Pin&) = delete;
    TACTUS_INLINE ~Pin() {
        --core_.callers;
        if (!outermost_) return;
        node_.set(Node::pinned, false);
        if (node_.has(Node::lingering)) clean_up(core_, index_);
    }

private:
    Core& core_;
    Node& node_;
    Index index_;
    bool outermost_;
};

}  // namespace tactus::detail
