#include "core/ending.hpp"

#include "core/report.hpp"
#include "core/watchers.hpp"

namespace tactus::detail {
namespace {

TACTUS_INLINE void mark_one(Core& core, Index index, Node& node, Outcome outcome) {
    node.status = outcome.status;
    node.reason = outcome.reason;
    core.unschedule(node);
    if (!is_work(node.kind)) return;
    if (is_activity(node.kind)) {
        UpdateReport& tally = core.state.tally;
        ++(outcome ? tally.succeeded : outcome.status == Status::failed ? tally.failed : tally.cancelled);
    }
    if (core.tracing()) trace_work(core, EventKind::work_ended, index);
}

void mark_below(Core& core, Index top, Scratch<Index>& marked) {
    for (Index at = core.node(top).first_child; at != 0;) {
        const bool fresh = !core.node(at).ended();
        if (fresh) {
            mark_one(core, at, core.node(at), cancelled(Reason::owner_ended));
            marked.push_back(at);
        }
        at = core.state.nodes.walk(top, at, fresh);
    }
}

void mark(Core& core, Index top, Outcome outcome, Scratch<Index>& marked) {
    if (core.node(top).ended()) return;
    mark_one(core, top, core.node(top), outcome);
    marked.push_back(top);
    mark_below(core, top, marked);
}

void finish_ending(Core& core, Scratch<Index>& marked) {
    for (std::size_t i = 0; i < marked.size(); ++i) {
        const Index target = marked[i];
        while (core.node(target).first_watcher != 0) {
            const Consequence next = trip_first_watcher(core, target);
            if (next.node != 0) mark(core, next.node, cancelled(next.reason), marked);
        }
    }
    for (const Index index : marked) core.kind(index).stop(index);
    while (!marked.empty()) clean_up(core, marked.pop_back());
}

TACTUS_INLINE bool kept(const Core& core, Index index, const Node& node) noexcept {
    return node.first_child != 0 || node.has(Node::pinned) || index == core.ticking ||
           (node.kind == KindId::entity && core.entity(index).users != 0);
}

// Returns its parent.
TACTUS_INLINE const Node& release(Core& core, Index index, Node& node) {
    node.flags = static_cast<std::uint8_t>((node.flags & ~Node::lingering) | Node::pinned);
    const Calling calling(core);
    core.kind(node.kind).release(index);
    if (node.has(Node::tied)) --core.entity(node.entity).users;
    if (node.clock != 0) {
        Index& paces = core.timeline().clocks[node.clock].paces;
        if (paces == index) paces = 0;
        core.timeline().release(node.clock);
    }
    Node& parent = core.node(node.parent);
    unlink(parent.first_child, index, [&](Index at) -> Links& { return core.node(at).siblings; });
    core.state.nodes.free(index, node);
    return parent;
}

// Goes on from a node to the ancestors and the entities that only it kept.
TACTUS_COLD void clean_up_all(Core& core, Index index) {
    Scratch<std::uint64_t> freed_entities(core.id_scratch);
    while (index != 0) {
        Node& node = core.node(index);
        Index next = 0;
        if (kept(core, index, node)) {
            node.set(Node::lingering);
        } else {
            const bool tied = node.has(Node::tied);
            if (release(core, index, node).has(Node::lingering)) next = node.parent;
            if (tied && core.node(node.entity).has(Node::lingering))
                freed_entities.push_back(core.state.nodes.id(node.entity));
        }
        while (next == 0 && !freed_entities.empty()) {
            next = core.state.nodes.recall(freed_entities.pop_back());
            if (!core.node(next).has(Node::lingering)) next = 0;
        }
        index = next;
    }
}

TACTUS_COLD void end_subtree(Core& core, Index index, Outcome outcome) {
    Scratch<Index> marked(core.scratch);
    mark(core, index, outcome, marked);
    finish_ending(core, marked);
}

}  // namespace

void clean_up(Core& core, Index index) {
    Node& node = core.node(index);
    if (kept(core, index, node)) return node.set(Node::lingering);
    if (node.has(Node::tied)) return clean_up_all(core, index);
    if (release(core, index, node).has(Node::lingering)) clean_up_all(core, node.parent);
}

void end(Core& core, Index index, Outcome outcome) {
    Node& node = core.node(index);
    if (node.ended()) return;
    if (node.first_child != 0 || node.first_watcher != 0) return end_subtree(core, index, outcome);
    mark_one(core, index, node, outcome);
    core.kind(node.kind).stop(index);
    if (node.has(Node::pinned)) return node.set(Node::lingering);
    clean_up(core, index);
}

void end_all(Core& core, Scratch<Index>& nodes, Outcome outcome) {
    const std::size_t count = nodes.size();
    Scratch<Index> marked(core.scratch);
    for (std::size_t i = 0; i < count; ++i) mark(core, nodes[i], outcome, marked);
    finish_ending(core, marked);
}

void end_children(Core& core, Index parent, Outcome outcome) {
    Scratch<Index> marked(core.scratch);
    for (Index at = core.node(parent).first_child; at != 0; at = core.node(at).siblings.next)
        mark(core, at, outcome, marked);
    finish_ending(core, marked);
}

void end_quietly(Core& core, Index node, Reason reason) {
    const bool was_quiet = std::exchange(core.quiet, true);
    end(core, node, cancelled(reason));
    core.quiet = was_quiet;
}

}  // namespace tactus::detail
