#include "core/control.hpp"

#include "core/ending.hpp"
#include "core/owners.hpp"
#include "core/report.hpp"
#include "core/watchers.hpp"

namespace tactus::detail {
namespace {

bool goes_with_owner(const Node& node) noexcept {
    return !has_own_life(node.kind) && !node.ended();
}

// Adds the nodes at and below `top` that are `wanted`, without looking below those that are not.
template <class Wanted>
void gather(const Core& core, Index top, Scratch<Index>& found, Wanted wanted) {
    for (Index at = top; at != 0;) {
        const bool taken = goes_with_owner(core.node(at)) && wanted(core.node(at));
        if (taken) found.push_back(at);
        at = core.state.nodes.walk(top, at, taken);
    }
}

// The same, for freezing and thawing: the first of a bundle of held nodes stands for all, and deferrals are
// left out.
template <class Wanted>
void gather_running(Core& core, Index top, Scratch<Index>& found, Wanted wanted) {
    for (Index at = top; at != 0;) {
        const Node& node = core.node(at);
        const bool taken = goes_with_owner(node) && node.kind != KindId::deferral && wanted(node);
        if (taken) found.push_back(at);
        at = core.state.nodes.walk(top, is_bundled(node.kind) ? end_of_bundle(core, at) : at, taken);
    }
}

void freeze(Core& core, Scratch<Index>& nodes) {
    for (const Index index : nodes) {
        Node& node = core.node(index);
        node.set(Node::frozen);
        if (node.seq != 0) core.schedule(core.at(index), core.time_left(node), node.seq);
        core.kind(index).suspend(index);
    }
}

void thaw(Core& core, Scratch<Index>& nodes) {
    for (const Index index : nodes) {
        core.node(index).set(Node::frozen, false);
        core.kind(index).resume(index);
    }
    unpark(core, nodes);
}

void freeze_below(Core& core, Index top) {
    Scratch<Index> nodes(core.scratch);
    gather_running(core, top, nodes, [](const Node& node) { return !node.has(Node::frozen); });
    freeze(core, nodes);
}

// Whether it is frozen whatever its owner does.
bool is_frozen_itself(const Core& core, const Node& node) noexcept {
    return node.has(Node::paused) || (node.has(Node::tied) && core.node(node.entity).has(Node::frozen));
}

// Adds what thaws with `top`, which no longer must be frozen.
void gather_thawing(Core& core, Index top, Scratch<Index>& found) {
    gather_running(core, top, found, [&](const Node& node) { return !is_frozen_itself(core, node); });
}

// Calls `visit` with each child of an entity, and with the work that is tied to it.
template <class Visit>
void each_on_entity(const Core& core, Index entity, Visit visit) {
    for (Index at = core.node(entity).first_child; at != 0; at = core.node(at).siblings.next) visit(at);
    for (Index at = core.node(entity).first_watcher; at != 0; at = core.node(at).watchers.next) {
        const NodeRef work = core.at(core.node(at).parent);
        if (label_of(core.node(at)).role == Role::tie && work->has(Node::tied)) visit(Index(work));
    }
}

// Adds what `work` owns that has a speed of its own, given by a clock that hangs on the clock of `work`.
void gather_speeds(const Core& core, Index work, Scratch<Index>& found) {
    const ClockIndex clock = core.node(work).clock;
    for (Index at = work; at != 0;) {
        const Node& node = core.node(at);
        const ClockRecord& record = core.timeline().clocks[node.clock];
        if (node.clock != clock && record.paces == at && record.parent == clock) found.push_back(at);
        at = core.state.nodes.walk(work, at, goes_with_owner(node) && node.clock == clock);
    }
}

// Moves `work`, and what it owns on the same clock, to a new clock under that one; zero if that is refused.
TACTUS_RARE ClockIndex give_own_clock(Core& core, Index work, Where where) {
    Timeline& timeline = core.timeline();
    const ClockIndex old = core.node(work).clock;
    Scratch<Index> speeds(core.scratch);
    gather_speeds(core, work, speeds);
    if (!check_clock_depth(core, old, where)) return 0;
    for (const Index paced : speeds) {
        const ClockIndex top = core.node(paced).clock;
        for (ClockIndex at = top; at != 0; at = timeline.clocks.walk(top, at)) {
            if (!check_clock_depth(core, at, where)) return 0;
        }
    }
    const ClockIndex clock = timeline.add_clock(old, timeline.now(old));
    timeline.clocks[clock].paces = work;
    for (const Index paced : speeds) timeline.move_clock(core.node(paced).clock, clock);
    Scratch<Index> running(core.scratch);
    gather_running(core, work, running,
                   [&](const Node& at) { return at.clock == old && !at.has(Node::frozen); });
    freeze(core, running);
    {
        Scratch<Index> moved(core.scratch);
        gather(core, work, moved, [&](const Node& node) { return node.clock == old; });
        for (const Index index : moved) {
            core.node(index).clock = clock;
            if (is_part(core.node(index).kind)) continue;
            timeline.retain(clock);
            timeline.release(old);
        }
    }
    thaw(core, running);
    return clock;
}

Index successor_watcher(const Core& core, Index at) noexcept {
    while (at != 0 && label_of(core.node(at)).role != Role::successor) at = core.node(at).watchers.next;
    return at;
}

// It steps back from `to` once for each thing that follows `from`, so the shorter of the two sets the cost.
bool leads_to(Core& core, Index from, Index to) {
    if (!core.node(to).has(Node::chained)) return from == to;
    Scratch<Index> open(core.scratch);
    for (open.push_back(from); core.node(to).has(Node::chained); to = predecessor_of(core, to)) {
        if (open.empty()) return false;
        for (Index at = core.node(open.pop_back()).first_watcher; (at = successor_watcher(core, at)) != 0;
             at = core.node(at).watchers.next) {
            open.push_back(core.node(at).parent);
        }
    }
    return to == from;
}

bool descends_from(const Core& core, Index node, Index ancestor) noexcept {
    while (node != 0 && node != ancestor) node = core.node(node).parent;
    return node != 0;
}

// Adds the topmost entities below `top`.
TACTUS_RARE void gather_entities(const Core& core, Index top, Scratch<std::uint64_t>& found) {
    for (Index at = top; at != 0;) {
        const bool is_entity = core.node(at).kind == KindId::entity;
        if (is_entity) found.push_back(core.state.nodes.id(at));
        at = core.state.nodes.walk(top, at, !is_entity);
    }
}

}  // namespace

bool pause(Core& core, Index work) {
    if (core.node(work).has(Node::paused)) return false;
    core.node(work).set(Node::paused);
    freeze_below(core, work);
    return true;
}

bool resume(Core& core, Index work) {
    if (!core.node(work).has(Node::paused)) return false;
    core.node(work).set(Node::paused, false);
    if (must_be_frozen(core, work)) return true;
    Scratch<Index> nodes(core.scratch);
    gather_thawing(core, work, nodes);
    thaw(core, nodes);
    return true;
}

bool must_be_frozen(const Core& core, Index node) noexcept {
    const Node& own = core.node(node);
    if (!has_own_life(own.kind)) {
        const Node::Flag inherited = own.kind == KindId::pausing_effect ? Node::paused : Node::frozen;
        return is_frozen_itself(core, own) || core.node(own.parent).has(inherited);
    }
    if (own.kind != KindId::entity || own.has(Node::paused)) return own.has(Node::paused);
    return core.live_child(node, KindId::pausing_effect) != 0;
}

void freeze_entity(Core& core, Index entity) {
    core.node(entity).set(Node::frozen);
    each_on_entity(core, entity, [&](Index top) {
        if (goes_with_owner(core.node(top)) && must_be_frozen(core, top)) freeze_below(core, top);
    });
}

// All of it thaws together, so that its entries keep their order.
void thaw_entity(Core& core, Index entity) {
    core.node(entity).set(Node::frozen, must_be_frozen(core, entity));
    Scratch<Index> nodes(core.scratch);
    each_on_entity(core, entity, [&](Index top) {
        const Node& node = core.node(top);
        if (node.has(Node::frozen) && goes_with_owner(node) && !must_be_frozen(core, top))
            gather_thawing(core, top, nodes);
    });
    thaw(core, nodes);
}

bool check_speed(Core& core, double speed, Where where) {
    return (speed > 0 && speed <= max_scale) ||
           refuse(core, ErrorCode::bad_speed, where, {"a speed must be above 0, and at most a million"});
}

bool set_speed(Core& core, Index work, double speed, Where where) {
    TACTUS_ASSERT(speed > 0 && speed <= max_scale);
    ClockIndex clock = core.node(work).clock;
    if (core.timeline().clocks[clock].paces != work) {
        if (speed == 1) return true;
        clock = give_own_clock(core, work, where);
        if (clock == 0) return false;
    }
    core.timeline().clocks[clock].scale = speed;
    core.timeline().changed(clock);
    return true;
}

bool chain(Core& core, Handle work, Index successor, Where where) {
    Node& next = core.node(successor);
    if (next.has(Node::begun) || next.has(Node::chained) || !traits_of(next.kind).can_follow)
        return refuse(core, ErrorCode::wrong_state, where,
                      {describe(core, successor), " has begun, or is a successor already"});
    const Index first = core.find(work);
    if (first != 0 && leads_to(core, successor, first))
        return refuse(core, ErrorCode::wrong_state, where,
                      {describe(core, successor), " would wait for itself"});
    if (first != 0) {
        core.unschedule(next);
        next.status = Status::not_started;
        next.set(Node::chained);
        watch(core, successor, first, Role::successor);
    } else if (!outcome_of(core, work)) {
        end(core, successor, cancelled(Reason::predecessor));
        return true;
    }
    resume(core, successor);
    return true;
}

Index first_successor(const Core& core, Index work) noexcept {
    return core.node(successor_watcher(core, core.node(work).first_watcher)).parent;
}

Index predecessor_of(const Core& core, Index work) noexcept {
    const Index watcher = core.live_child(work, [](const Node& part) {
        return part.kind == KindId::watcher && label_of(part).role == Role::successor;
    });
    return watcher != 0 ? target_of(core.node(watcher)) : Index();
}

Index detach_successor(Core& core, Index work) {
    const Index watcher = successor_watcher(core, core.node(work).first_watcher);
    if (watcher == 0) return 0;
    const Index successor = core.node(watcher).parent;
    end(core, watcher);
    core.node(successor).set(Node::chained, false);
    pause(core, successor);
    core.kind(successor).launch(core.at(successor));
    return successor;
}

void select(Core& core, const Select& selection, Scratch<Index>& found) {
    const SelectData& wanted = Inner::of(selection);
    const Index entity = core.find(wanted.entity);
    const Index owner = wanted.by_owner ? core.find(wanted.owner) : Nodes::root;
    const TextId tag = core.names.find_text(wanted.tag);
    if (owner == 0 || (wanted.by_entity && entity == 0) || (wanted.by_tag && tag == 0)) return;

    // An effect must not lose its work to a call that is meant for what its entity is doing.
    const bool enters_effects = wanted.by_tag || (wanted.kinds | WorkKind::effect) == wanted.kinds;
    Scratch<std::uint64_t> tops(core.id_scratch);
    const auto search = [&](Index top) {
        for (Index at = top; at != 0;) {
            const Node& node = core.node(at);
            const bool passed_over = is_effect(node.kind) && !enters_effects && at != owner;
            if (passed_over && !wanted.by_entity) gather_entities(core, at, tops);
            // Below a node of another entity, work on this one is tied to it, and is found through that tie.
            const bool open = !node.ended() && (!wanted.by_entity || node.entity == entity) && !passed_over;
            if (open && at != owner && is_work(node.kind) &&
                (static_cast<unsigned>(public_kind(node.kind)) & static_cast<unsigned>(wanted.kinds)) != 0 &&
                (!wanted.by_tag || core.names.label(site_and_tag(node)).tag == tag) &&
                (!wanted.by_entity || !wanted.by_owner || descends_from(core, at, owner))) {
                found.push_back(at);
            }
            at = core.state.nodes.walk(top, at, open);
        }
    };
    search(wanted.by_entity ? entity : owner);
    for (std::size_t i = 0; i < tops.size(); ++i) search(core.state.nodes.recall(tops[i]));
    for (Index at = core.node(entity).first_watcher; at != 0; at = core.node(at).watchers.next) {
        if (label_of(core.node(at)).role == Role::tie) search(core.node(at).parent);
    }
}

}  // namespace tactus::detail
