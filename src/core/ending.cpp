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
            if (paces == at) paces = {};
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

TACTUS_INLINE bool too_deep(const Core& core) noexcept {
    return core.clean_ups >= max_clean_up_depth;
}

// What each clean-up postpones comes before the rest, and in its own order, as it would have on the stack.
TACTUS_RARE void work_off_postponed(Core& core) {
    if (too_deep(core)) return;
    Vec<Postponed>& postponed = core.postponed;
    for (std::size_t older = 0; !postponed.empty();) {
        std::reverse(postponed.begin() + older, postponed.end());
        const Postponed next = postponed.pop_back();
        older = postponed.size();
        if (next.node != 0) {
            release_or_linger(core, core.at(next.node));
        } else {
            destroy_object(core, next.object);
        }
    }
}

TACTUS_INLINE void catch_up(Core& core) {
    if (!core.postponed.empty()) work_off_postponed(core);
}

// The node does not linger meanwhile, so nothing else releases it.
TACTUS_RARE void postpone(Core& core, NodeRef node) {
    node->set(Node::lingering, false);
    core.postponed.push_back({.node = node});
}

// Stops the last `count` that were marked, and then releases them, the last first.
TACTUS_INLINE void finish_ending(Core& core, std::size_t count) {
    for (const NodeRef one : std::span(core.ending.end() - count, count)) {
        if (!is_bare(one->kind)) core.kind(one).stop(one);
        if (one->kind == KindId::watcher && one->data != 0) withdraw_watcher(core, one);
    }
    if (too_deep(core) && count != 0 && !is_part(core.ending[core.ending.size() - count]->kind)) {
        for (; count != 0; --count) postpone(core, core.ending.pop_back());
    }
    for (; count != 0; --count) {
        release_or_linger(core, core.ending.pop_back());
        catch_up(core);
    }
}

}  // namespace

TACTUS_NOINLINE void clean_up(Core& core, NodeRef node) {
    if (too_deep(core) && !is_part(node->kind)) return postpone(core, node);
    release_or_linger(core, node);
    catch_up(core);
}

TACTUS_NOINLINE void clean_up_object(Core& core, Ref object) {
    if (too_deep(core)) return core.postponed.push_back({.object = object});
    destroy_object(core, object);
    catch_up(core);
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
