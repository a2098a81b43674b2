#include "core/starting.hpp"

#include "core/ending.hpp"
#include "core/watchers.hpp"

namespace tactus::detail {

Index default_owner(Core& core, const Origin& origin) {
    if (!origin.self) return core.closing ? 0 : Nodes::root;
    const Index self = core.state.nodes.recall(origin.self.integer());
    if (core.node(self).has(Node::released)) return 0;
    const Index owner = core.kind(self).owner_for(self, origin.part);
    return core.node(owner).ended() ? 0 : owner;
}

Entity subject_of(const Core& core, const Origin& origin) noexcept {
    if (origin.subject || !origin.self) return origin.subject;
    const Node& self = core.node(core.state.nodes.recall(origin.self.integer()));
    return self.has(Node::released) ? Entity() : core.id<Entity>(self.entity);
}

TACTUS_FLATTEN Place resolve(Core& core, const Launch& launch) {
    Place place{.owner = launch.owner ? core.find(launch.owner) : default_owner(core, launch.origin)};
    if (place.owner == 0 || core.closing) return {};
    if (launch.entity) {
        place.entity = core.find(launch.entity);
        if (place.entity == 0) return {};
    } else {
        // A callback that hears of its entity's end must still be able to start things.
        if (!launch.owner) place.entity = core.find(subject_of(core, launch.origin));
        if (place.entity == 0) place.entity = core.node(place.owner).entity;
    }
    if (place.owner == Nodes::root && !launch.owner && place.entity != 0) place.owner = place.entity;
    const Index paced_by = launch.clock ? core.find(launch.clock) : place.owner;
    if (paced_by == 0) return {};
    place.clock = core.node(paced_by).clock;
    return place;
}

TACTUS_COLD void tie_to_entity(Core& core, Index index, Index entity) {
    core.node(index).set(Node::tied);
    ++core.entity(entity).users;
    watch(core, index, entity, Role::tie);
}

Handle launch_work(Core& core, Index work) {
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

TACTUS_COLD Handle born_cancelled(Core& core, KindId kind) {
    const auto [slot, node] = core.state.nodes.allocate(kind);
    node->status = Status::cancelled;
    node->reason = Reason::owner_ended;
    if (is_activity(kind)) ++core.state.tally.cancelled;
    core.state.nodes.free(slot, *node);
    return core.id<Handle>(slot);
}

}  // namespace tactus::detail
