#include "core/ending.hpp"

#include "core/report.hpp"
#include "core/watchers.hpp"

namespace tactus::detail {
namespace {

using Marked = Scratch<NodeRef>;

TACTUS_INLINE void mark_one(Core& core, Index index, Node& node, Outcome outcome) {
    node.status = outcome.status;
    node.reason = outcome.reason;
    core.unschedule(node);
    if (!is_work(node.kind)) return;
    if (is_activity(node.kind)) {
        UpdateReport& tally = core.state.tally;
        ++(outcome ? tally.succeeded : outcome.status == Status::failed ? tally.failed : tally.cancelled);
    }
    if (core.tracing()) [[unlikely]]
        trace_work(core, EventKind::work_ended, index);
}

// Marks a subtree, parents first.
TACTUS_INLINE void mark(Core& core, Index top, Outcome outcome, Marked& marked) {
    for (Index at = top;; outcome = cancelled(Reason::owner_ended)) {
        Node* node = &core.node(at);
        if (!node->ended()) {
            mark_one(core, at, *node, outcome);
            marked.push_back({at, node});
            if (node->first_child != 0) {
                at = node->first_child;
                continue;
            }
        }
        while (at != top && node->siblings.next == 0) node = &core.node(at = node->parent);
        if (at == top) return;
        at = node->siblings.next;
    }
}

TACTUS_COLD void mark_more(Core& core, Index top, Outcome outcome, Marked& marked) {
    mark(core, top, outcome, marked);
}

TACTUS_INLINE bool kept(const Core& core, Index index, const Node& node) noexcept {
    return node.first_child != 0 || node.has(Node::pinned) || index == core.ticking ||
           (node.kind == KindId::entity && core.state.entities[node.data].users != 0);
}

// Returns its parent.
TACTUS_INLINE Node& release(Core& core, Index index, Node& node) {
    node.set(Node::lingering, false);
    node.set(Node::pinned);
    core.kind(node.kind).release(index);
    if (!is_part(node.kind)) {
        if (node.has(Node::tied)) --core.entity(node.entity).users;
        Index& paces = core.timeline().clocks[node.clock].paces;
        if (paces == index) paces = {};
        core.timeline().release(node.clock);
    }
    Node& parent = core.node(node.parent);
    unlink(parent.first_child, index, node.siblings, core.state.nodes.siblings());
    core.state.nodes.free(index, node);
    return parent;
}

// Releases a node and the ancestors that only it kept. It adds the entities that they kept to `freed`.
TACTUS_INLINE void release_upward(Core& core, Index index, Node* node, Scratch<std::uint64_t>& freed) {
    while (!kept(core, index, *node)) {
        const bool tied = node->has(Node::tied);
        Node& parent = release(core, index, *node);
        if (tied && core.node(node->entity).has(Node::lingering))
            freed.push_back(core.state.nodes.id(node->entity));
        if (!parent.has(Node::lingering)) return;
        index = node->parent;
        node = &parent;
    }
    node->set(Node::lingering);
}

// Releases each of `marked`, the last first.
TACTUS_INLINE void clean_up_all(Core& core, Marked& marked) {
    const Calling calling(core);
    Scratch<std::uint64_t> freed(core.id_scratch);
    while (!marked.empty()) {
        const NodeRef next = marked.pop_back();
        release_upward(core, next.index, next.node, freed);
        while (!freed.empty()) {
            const Index entity = core.state.nodes.recall(freed.pop_back());
            if (core.node(entity).has(Node::lingering)) clean_up(core, entity);
        }
    }
}

TACTUS_INLINE void finish_ending(Core& core, Marked& marked) {
    for (std::size_t i = 0; i < marked.size(); ++i) {
        for (Node& target = *marked[i].node; target.first_watcher != 0;) {
            const Consequence next = trip_first_watcher(core, target);
            if (next.node != 0) mark_more(core, next.node, cancelled(next.reason), marked);
        }
    }
    for (const NodeRef one : marked) core.kind(one.node->kind).stop(one.index);
    clean_up_all(core, marked);
}

TACTUS_COLD void end_subtree(Core& core, Index index, Outcome outcome) {
    Marked marked(core.ending);
    mark(core, index, outcome, marked);
    finish_ending(core, marked);
}

}  // namespace

TACTUS_COLD void clean_up(Core& core, Index index) {
    const Calling calling(core);
    Scratch<std::uint64_t> freed(core.id_scratch);
    while (index != 0) {
        release_upward(core, index, &core.node(index), freed);
        for (index = {}; index == 0 && !freed.empty();) {
            index = core.state.nodes.recall(freed.pop_back());
            if (!core.node(index).has(Node::lingering)) index = {};
        }
    }
}

TACTUS_COLD void end(Core& core, Index index, Outcome outcome) {
    Node& node = core.node(index);
    if (node.ended()) return;
    if (node.first_child != 0 || node.first_watcher != 0) return end_subtree(core, index, outcome);
    mark_one(core, index, node, outcome);
    core.kind(node.kind).stop(index);
    if (node.has(Node::pinned)) return node.set(Node::lingering);
    clean_up(core, index);
}

void end_all(Core& core, Scratch<Index>& nodes, Outcome outcome) {
    Marked marked(core.ending);
    for (std::size_t i = 0; i < nodes.size(); ++i) mark_more(core, nodes[i], outcome, marked);
    finish_ending(core, marked);
}

void end_children(Core& core, Index parent, Outcome outcome) {
    Scratch<Index> children(core.scratch);
    for (Index at = core.node(parent).first_child; at != 0; at = core.node(at).siblings.next)
        children.push_back(at);
    end_all(core, children, outcome);
}

void end_quietly(Core& core, Index node, Reason reason) {
    const bool was_quiet = std::exchange(core.quiet, true);
    end(core, node, cancelled(reason));
    core.quiet = was_quiet;
}

}  // namespace tactus::detail
