#pragma once

// The verbs that all work has. Each takes work that has not ended.

#include "core/core.hpp"

namespace tactus::detail {

bool pause(Core& core, Index work);
bool resume(Core& core, Index work);

// An entity is frozen while it is paused, or has a pausing effect. That freezes the work that it owns and the
// work that is tied to it; but only a pause freezes those effects.
[[nodiscard]] bool must_be_frozen(const Core& core, Index node) noexcept;
// Call these when an entity has gained a reason to be frozen, or has lost one.
void freeze_entity(Core& core, Index entity);
void thaw_entity(Core& core, Index entity);

// Whether a speed is above 0 and at most `max_scale`; else this refuses the call.
bool check_speed(Core& core, double speed, Where where);
bool set_speed(Core& core, Index work, double speed, Where where);

bool chain(Core& core, Handle work, Index successor, Where where);
// These give zero if there is none.
Index first_successor(const Core& core, Index work) noexcept;
Index predecessor_of(const Core& core, Index work) noexcept;
Index detach_successor(Core& core, Index work);

// Adds the selected work to `found`, owners before what they own.
void select(Core& core, const Select& selection, Scratch<Index>& found);

}  // namespace tactus::detail
