// The second half of a load: checks the nodes against each other, and rebuilds what follows from them.

#include "core/control.hpp"
#include "persist/state_walk.hpp"

namespace tactus::detail {
namespace {

// What a load drops may have been the pausing effect of an entity, which the loader then thaws.
bool may_have_lost_its_pause(const Core& core, const Node& node) noexcept {
    if (node.kind != KindId::entity || !node.has(Node::frozen)) return false;
    Index at = node.first_child;
    while (at != 0 && core.node(at).kind != KindId::lost) at = core.node(at).siblings.next;
    return at != 0;
}

}  // namespace

void StateWalk::link_all() {
    for (const Owner asker : askers_) {
        current_ = core_.find(asker, KindId::request);
        if (current_ != 0) mismatch("its question or its answer is dropped", Remedy::drop_work);
        current_ = core_.find(asker, KindId::waiter);
        if (current_ != 0) mismatch("its question or its answer is dropped", Remedy::restart_work);
    }
    current_ = 0;
    if (plan_->changed) return;

    const auto for_nodes = [&](auto link) {
        for (std::size_t i = 0; i < links_.size() && ok() && !plan_->changed; ++i)
            link(current_ = links_[i].node);
        current_ = 0;
    };
    link_watchers();
    for_nodes([&](Index node) { link_common(node); });
    if (ok()) check_chains();
    if (ok()) check_releasable();
    // Those without an order are most, and stay as they are.
    Vec<Link> ordered(core_.memory);
    links_.erase_if([&](const Link& link) { return link.order != 0 && (ordered.push_back(link), true); });
    std::ranges::sort(ordered, {}, [](const Link& link) { return std::pair(link.order, link.position); });
    links_.append(ordered);
    for_nodes([&](Index node) { savers_[core_.node(node).kind].link(node, *this); });
    if (plan_->changed) return;
    for_kinds([&](KindSaver& kind) { kind.link_tables(*this); });
    for (ClockIndex clock(core_.timeline().clocks.size() - 1); clock != 0 && ok(); --clock)
        core_.timeline().release(clock);
}

void StateWalk::link_watchers() {
    for (const auto [target, index] : watching_) {
        Node& watcher = core_.node(index);
        if (watcher.kind == KindId::lost) continue;
        if (!expect(index, KindId::watcher)) return;
        const bool unused = watcher.data == 0 && watcher.seq == 0;
        if (!require(unused, "a watcher has two targets, or has been told already")) return;
        if (!require(!is_part(core_.node(target).kind), "a part is watched")) return;
        watcher.data = target;
        enter_watcher(core_, index);
        const Role role = label_of(watcher).role;
        Node& parent = core_.node(watcher.parent);
        if (role == Role::successor) {
            require(!parent.has(Node::chained), "work has two predecessors");
            parent.set(Node::chained);
        } else if (is_tie(watcher)) {
            ties_.set({role == Role::tie ? watcher.parent : core_.work_of(index), target}, 1);
        }
    }
}

void StateWalk::link_common(Index index) {
    Node& node = core_.node(index);
    const Node& parent = core_.node(node.parent);
    require(!traits_of(parent.kind).leaf, "a node is under a part that has none");
    if (has_own_life(node.kind)) {
        require(node.entity == (node.kind == KindId::entity ? index : 0),
                "a node has an entity that it cannot have");
    } else if (node.entity != parent.entity && expect(node.entity, KindId::entity)) {
        require(node.kind == KindId::lost || (is_work(node.kind) && ties_.find({index, node.entity}) != 0),
                "a node can outlive its entity");
        node.set(Node::tied);
        ++core_.entity(node.entity).users;
    }
    require(node.kind == KindId::lost || node.has(Node::frozen) == must_be_frozen(core_, index) ||
                may_have_lost_its_pause(core_, node),
            "a node is not as frozen as its pauses make it");
    if (!is_part(node.kind)) return;
    require((node.clock == parent.clock || traits_of(node.kind).picks_clock) && !node.has(Node::paused),
            "a part does not keep time with its owner");
    const bool adopted =
        node.status == Status::running && (is_tie(node) || savers_[parent.kind].adopts(node.parent, index));
    require(adopted, "a node has a part that it cannot have");
}

// Each successor has one predecessor, so following those either ends, or goes round.
void StateWalk::check_chains() {
    FlatMap<std::uint64_t, Index> predecessors(core_.memory);
    for (const auto [target, index] : watching_) {
        const Node& watcher = core_.node(index);
        if (watcher.kind == KindId::watcher && label_of(watcher).role == Role::successor)
            predecessors.set(watcher.parent, target);
    }
    if (predecessors.size() == 0) return;
    FlatMap<std::uint64_t, Index> reached_from(core_.memory);
    for (const Link& start : links_) {
        Index at = start.node;
        for (; predecessors.find(at) != 0 && reached_from.find(at) == 0; at = predecessors.find(at))
            reached_from.set(at, start.node);
        if (!require(reached_from.find(at) != start.node, "successors wait for each other")) return;
    }
}

// A node keeps its owner, and the entity that it is tied to, from being released. Those are older than it is,
// so only in a forgery do nodes keep each other.
void StateWalk::check_releasable() {
    const auto each_kept_by = [&](Index index, auto visit) {
        const Node& node = core_.node(index);
        visit(node.parent);
        if (node.has(Node::tied)) visit(node.entity);
    };
    Vec<std::uint32_t> keepers(core_.memory);
    keepers.resize(core_.state.nodes.slots.size(), 0);
    for (const Link& link : links_) each_kept_by(link.node, [&](Index kept) { ++keepers[kept]; });
    Vec<Index> unkept(core_.memory);
    for (const Link& link : links_) {
        if (keepers[link.node] == 0) unkept.push_back(link.node);
    }
    std::size_t released = 0;
    for (; !unkept.empty(); ++released) {
        each_kept_by(unkept.pop_back(), [&](Index kept) {
            if (--keepers[kept] == 0 && kept >= Nodes::fixed) unkept.push_back(kept);
        });
    }
    require(released == links_.size(), "an entity is owned by work that it must outlast");
}

bool StateWalk::ends_with(Index node, Index other) const {
    for (Index at = node;; at = core_.node(at).parent) {
        if (core_.node(at).entity == other || ties_.find({at, other}) != 0) return true;
        if (!is_part(core_.node(at).kind)) return false;
    }
}

}  // namespace tactus::detail
