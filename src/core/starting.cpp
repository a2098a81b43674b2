#include "core/starting.hpp"

#include "core/ending.hpp"
#include "core/owners.hpp"
#include "core/watchers.hpp"

namespace tactus::detail {

NodeRef default_owner(Core& core, const Origin& origin) {
    if (!origin.self) return core.closing ? NodeRef{} : core.at(Nodes::root);
    const NodeRef self = core.self(origin);
    if (self == 0) return {};
    const NodeRef owner = core.at(core.kind(self->kind).owner_for(self, origin.part));
    return owner->ended() ? NodeRef{} : owner;
}

TACTUS_FLATTEN Place resolve(Core& core, const Launch& launch) {
    Place place{launch.owner ? core.find(launch.owner) : default_owner(core, launch.origin)};
    if (place.owner == 0 || core.closing) return {};
    if (launch.entity) {
        place.entity = core.find(launch.entity);
        if (place.entity == 0) return {};
    } else {
        // A callback that hears of its entity's end must still be able to start things.
        if (!launch.owner) place.entity = live_subject(core, launch.origin, core.self(launch.origin));
        if (place.entity == 0) place.entity = place.owner->entity;
    }
    if (place.owner == Nodes::root && !launch.owner && place.entity != 0) place.owner = core.at(place.entity);
    NodeRef paced_by = launch.clock ? core.find(launch.clock) : place.owner;
    if (paced_by == 0) return {};
    // A stun must reach all the work on its entity, whoever owns that.
    if (place.entity != place.owner->entity && !launch.clock && own_clock_of(core, place.entity) != 0)
        paced_by = core.at(place.entity);
    place.clock = paced_by->clock;
    return place;
}

TACTUS_NOINLINE void tie_to_entity(Core& core, Index index, Index entity) {
    core.node(index).set(Node::tied);
    if (core.node(entity).has(Node::frozen)) core.node(index).set(Node::frozen);
    ++core.entity(entity).users;
    watch(core, index, entity, Role::tie);
}

Handle launch_work(Core& core, NodeRef work) {
    const auto handle = core.id<Handle>(work);
    if (core.admit != nullptr) [[unlikely]] {
        const Pin pin(core, work);
        if (!core.admit(core, work)) {
            const UpdateReport tally = core.state.tally;
            end_quietly(core, work, Reason::error);
            core.state.tally = tally;
            return {};
        }
    }
    core.kind(work).launch(work);
    return handle;
}

TACTUS_RARE Handle born_cancelled(Core& core, KindId kind) {
    const NodeRef node = core.state.nodes.allocate(kind);
    node->status = Status::cancelled;
    node->reason = Reason::owner_ended;
    if (is_activity(kind)) ++core.state.tally.cancelled;
    core.state.nodes.free(node, *node.node);
    return core.id<Handle>(node);
}

}  // namespace tactus::detail
