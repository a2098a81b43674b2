#pragma once

// Who owns a new thing, which entity and clock it gets, and what happens if one of those has ended.

#include "core/core.hpp"

namespace tactus::detail {

// A call that starts something. Null ids ask for the defaults.
struct Launch {
    Origin origin;
    Entity entity{};
    Owner owner{};
    Clock clock{};
    std::string_view tag{};
    Where where{};
    bool transient = false;
    bool refuses_pointers = false;  // for a play that may outlive its starter's locals
};

struct Place {
    NodeRef owner{};  // zero if it, the entity or the clock has ended
    Index entity = 0;
    ClockIndex clock = 0;
};

// What owns the things that `origin` starts; zero if that has ended.
NodeRef default_owner(Core& core, const Origin& origin);
// The entity of `origin`, which may have ended.
inline Entity subject_of(Core& core, const Origin& origin) noexcept {
    if (origin.subject || !origin.self) return origin.subject;
    return core.id<Entity>(core.self(origin)->entity);
}
// The node of that entity, or zero if it has ended. `self` is the node of `origin`.
TACTUS_INLINE NodeRef live_subject(Core& core, const Origin& origin, NodeRef self) noexcept {
    const NodeRef entity = core.at(origin.subject ? core.find(origin.subject) : self->entity);
    return entity->ended() ? NodeRef{} : entity;
}
Place resolve(Core& core, const Launch& launch);

void tie_to_entity(Core& core, Index index, Index entity);
// Adds work that has not started, and ends with its owner and with its entity. Give it its data, and then
// call `launch_work`.
TACTUS_INLINE NodeRef add_work(Core& core, KindId kind, const Place& place, const Launch& launch) {
    TACTUS_ASSERT(place.owner != 0);
    const NodeRef work = core.add_node(kind, place.owner, place.entity, place.clock);
    const TextId tag = launch.tag.empty() ? 0 : core.names.intern(launch.tag);
    site_and_tag.set(*work.node, core.names.number_of({launch.where, tag, launch.transient}));
    if (place.entity != 0 && place.entity != place.owner->entity) tie_to_entity(core, work, place.entity);
    return work;
}
// Null if the config refuses such work, which is then gone.
Handle launch_work(Core& core, NodeRef work);
// The handle of work that has ended before it could be added.
Handle born_cancelled(Core& core, KindId kind);

// All the above in order. `fill(node)` gives the work its data.
template <class Fill>
Handle start_work(Core& core, KindId kind, const Launch& launch, Fill fill) {
    const Place place = resolve(core, launch);
    if (place.owner == 0) return born_cancelled(core, kind);
    const NodeRef work = add_work(core, kind, place, launch);
    fill(work);
    return launch_work(core, work);
}

}  // namespace tactus::detail
