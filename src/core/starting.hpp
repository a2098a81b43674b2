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
Place resolve(Core& core, const Launch& launch);

void tie_to_entity(Core& core, Index index, Index entity);
// Adds work that has not started, and ends with its owner and with its entity. Give it its data, and then
// call `launch_work`.
TACTUS_INLINE Index add_work(Core& core, KindId kind, const Place& place, const Launch& launch) {
    TACTUS_ASSERT(place.owner != 0);
    const auto [index, node] = core.add_node(kind, place.owner, place.entity, place.clock);
    site_and_tag.set(*node,
                     core.names.label(launch.where, launch.tag.empty() ? 0 : core.names.intern(launch.tag)));
    if (place.entity != 0 && place.entity != core.node(place.owner).entity)
        tie_to_entity(core, index, place.entity);
    return index;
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
