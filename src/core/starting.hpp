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
};

struct Place {
    Index owner = 0;  // zero if it, the entity or the clock has ended
    Index entity = 0;
    ClockIndex clock = 0;
};

// What owns the things that `origin` starts; zero if that has ended.
Index default_owner(Core& core, const Origin& origin);
// The entity of `origin`, which may have ended.
Entity subject_of(const Core& core, const Origin& origin) noexcept;
Place resolve_any(Core& core, const Launch& launch);
TACTUS_INLINE Place resolve(Core& core, const Launch& launch) {
    // What the runtime starts on an entity, with no options, is that entity's.
    const bool usual = !launch.origin.self && !launch.owner && !launch.clock && !core.closing;
    const Node* entity = usual ? core.find_node(launch.entity) : nullptr;
    return entity != nullptr ? Place{entity->entity, entity->entity, entity->clock}
                             : resolve_any(core, launch);
}

void tie_to_entity(Core& core, Index index, Index entity);
// Adds a node that ends with its owner and with its entity. Precondition: the place has an owner.
TACTUS_INLINE Index add_placed(Core& core, KindId kind, const Place& place, std::uint32_t label = 0) {
    const Index index = core.add_node(kind, place.owner, place.entity, place.clock, label);
    if (place.entity != 0 && place.entity != place.owner && place.entity != core.node(place.owner).entity)
        tie_to_entity(core, index, place.entity);
    return index;
}
// The same for work, which has not started. Give it its data, and then call `launch_work`.
TACTUS_INLINE Index add_work(Core& core, KindId kind, const Place& place, const Launch& launch) {
    return add_placed(core, kind, place,
                      core.names.label(launch.where, launch.tag.empty() ? 0 : core.names.intern(launch.tag)));
}
// Null if the config refuses such work, which is then gone.
Handle launch_work(Core& core, Index work);
// The handle of work that has ended before it could be added.
Handle born_cancelled(Core& core, KindId kind);

// All the above in order. `fill(node)` gives the work its data.
template <class Fill>
Handle start_work(Core& core, KindId kind, const Launch& launch, Fill fill) {
    const Place place = resolve(core, launch);
    if (place.owner == 0) return born_cancelled(core, kind);
    const Index work = add_work(core, kind, place, launch);
    fill(work);
    return launch_work(core, work);
}

}  // namespace tactus::detail
