#include "core/ending.hpp"

#include "core/report.hpp"
#include "core/watchers.hpp"

namespace tactus::detail {
namespace {

// What is being ended is on the stack `core.ending`, from `first` on.

TACTUS_INLINE void mark_one(Core& core, NodeRef at, Outcome outcome) {
    at->status = outcome.status;
    at->reason = outcome.reason;
    core.unschedule(*at.node);
    if (is_part(at->kind)) return;
    core.changed({.thing = at.id(), .what = Subject::What::life});
    if (!is_work(at->kind)) return;
    if (is_activity(at->kind)) {
        UpdateReport& tally = core.state.tally;
        ++(outcome ? tally.succeeded : outcome.status == Status::failed ? tally.failed : tally.cancelled);
    }
    if (core.tracing()) trace_work(core, EventKind::work_ended, at);
}

// Marks a subtree, parents first, and returns whether any of it is watched.
TACTUS_INLINE bool mark(Core& core, NodeRef top, Outcome outcome) {
    std::uint32_t watchers = 0;
    for (NodeRef at = top;; outcome = cancelled(Reason::owner_ended)) {
        if (!at->ended()) {
            mark_one(core, at, outcome);
            core.ending.push_back(at);
            watchers |= at->first_watcher.number;
            if (at->first_child != 0) {
                at = core.at(at->first_child);
                continue;
            }
        }
        while (at != top && at->siblings.next == 0) at = at->parent == top ? top : core.at(at->parent);
        if (at == top) return watchers != 0;
        at = core.at(at->siblings.next);
    }
}

TACTUS_NOINLINE void mark_more(Core& core, Index top, Outcome outcome) {
    mark(core, core.at(top), outcome);
}

// Marks all that is tied or chained to what has been marked, and tells those who wait for any of it.
TACTUS_NOINLINE TACTUS_FLATTEN void trip_watchers(Core& core, std::size_t first) {
    for (std::size_t i = first; i < core.ending.size(); ++i) {
        for (Node& target = *core.ending[i].node; target.first_watcher != 0;) {
            const Consequence next = trip_first_watcher(core, target);
            if (next.node != 0) mark_more(core, next.node, cancelled(next.reason));
        }
    }
}

TACTUS_INLINE bool kept(const Core& core, NodeRef at) noexcept {
    return at->first_child != 0 || at->has(Node::pinned) || at == core.ticking ||
           (at->kind == KindId::entity && core.state.entities[at->data].users != 0);
}

// Releases a node that nothing keeps, and the ancestors that only it kept. It pushes the entities that those
// kept on `core.id_scratch`, and counts them.
TACTUS_NOINLINE std::size_t release_upward(Core& core, NodeRef at) {
    std::size_t freed = 0;
    do {
        if (!is_bare(at->kind)) {
            at->set(Node::lingering, false);
            at->set(Node::pinned);
            ++core.clean_ups;
            core.kind(at).release(at);
            --core.clean_ups;
        }
        if (!is_part(at->kind)) {
            if (at->has(Node::tied)) [[unlikely]] {
                --core.entity(at->entity).users;
                if (core.node(at->entity).has(Node::lingering)) {
                    core.id_scratch.push_back(core.state.nodes.id(at->entity));
                    ++freed;
                }
            }
            Index& paces = core.timeline().clocks[at->clock].paces;
            if (paces == at) [[unlikely]] {
                paces = {};
                core.timeline().disown(at->clock);
            }
            core.timeline().release(at->clock);
        }
        const NodeRef parent = core.at(at->parent);
        unlink(parent->first_child, at, core.state.nodes.siblings());
        core.state.nodes.free(at, *at.node);
        at = parent;
    } while (at->has(Node::lingering) && !kept(core, at));
    return freed;
}

TACTUS_NOINLINE void release_freed_entities(Core& core, std::size_t count) {
    for (; count != 0; --count) {
        const NodeRef entity = core.state.nodes.recall(core.id_scratch.pop_back());
        if (entity->has(Node::lingering) && !kept(core, entity)) count += release_upward(core, entity);
    }
}

TACTUS_INLINE void release_or_linger(Core& core, NodeRef node) {
    if (kept(core, node)) return node->set(Node::lingering);
    if (const std::size_t freed = release_upward(core, node)) release_freed_entities(core, freed);
}

TACTUS_INLINE void destroy_object(Core& core, Ref object) noexcept {
    ++core.clean_ups;
    core.discard(object);
    --core.clean_ups;
}

// Whether a release from here is the deepest that may be, or deeper.
TACTUS_INLINE bool at_limit(const Core& core) noexcept {
    return core.clean_ups >= max_clean_up_depth - 1;
}

void carry_out(Core& core, Postponed clean_up) {
    if (clean_up.node == 0) return destroy_object(core, clean_up.object);
    release_or_linger(core, core.at(clean_up.node));
}

// A postponed node does not linger, so nothing else releases it.
TACTUS_RARE void clean_up_at_limit(Core& core, Postponed first, bool may_wait) {
    Vec<Postponed>& postponed = core.postponed;
    if (core.clean_ups >= max_clean_up_depth) {
        if (!may_wait) return carry_out(core, first);
        core.node(first.node).set(Node::lingering, false);
        return postponed.push_back(first);
    }
    // What each postpones comes before the rest, and in its own order, as it would have on the stack.
    for (postponed.push_back(first); !postponed.empty();) {
        const Postponed next = postponed.pop_back();
        const std::size_t older = postponed.size();
        carry_out(core, next);
        std::reverse(postponed.begin() + older, postponed.end());
    }
}

TACTUS_RARE void release_at_limit(Core& core, std::size_t count) {
    const bool may_wait = count != 0 && !is_part(core.ending[core.ending.size() - count]->kind);
    for (; count != 0; --count) clean_up_at_limit(core, {.node = core.ending.pop_back()}, may_wait);
}

// Stops the last `count` that were marked, and then releases them, the last first.
TACTUS_INLINE void finish_ending(Core& core, std::size_t count) {
    for (const NodeRef one : std::span(core.ending.end() - count, count)) {
        if (!is_bare(one->kind)) core.kind(one).stop(one);
        if (one->kind == KindId::watcher && one->data != 0) withdraw_watcher(core, one);
    }
    if (at_limit(core)) return release_at_limit(core, count);
    for (; count != 0; --count) release_or_linger(core, core.ending.pop_back());
}

}  // namespace

TACTUS_NOINLINE void clean_up(Core& core, NodeRef node) {
    if (at_limit(core)) return clean_up_at_limit(core, {.node = node}, !is_part(node->kind));
    release_or_linger(core, node);
}

TACTUS_NOINLINE void clean_up_object(Core& core, Ref object) {
    if (at_limit(core)) return clean_up_at_limit(core, {.object = object}, true);
    destroy_object(core, object);
}

TACTUS_NOINLINE void end(Core& core, NodeRef node, Outcome outcome) {
    if (node->ended()) return;
    const std::size_t first = core.ending.size();
    if (mark(core, node, outcome)) trip_watchers(core, first);
    finish_ending(core, core.ending.size() - first);
}

void end_all(Core& core, Scratch<Index>& nodes, Outcome outcome) {
    const std::size_t first = core.ending.size();
    for (std::size_t i = 0; i < nodes.size(); ++i) mark_more(core, nodes[i], outcome);

    trip_watchers(core, first);
    finish_ending(core, core.ending.size() - first);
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
