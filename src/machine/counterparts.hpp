#pragma once

// Carrying a machine's sets over to a chart that may have changed, as redefining and loading both do. A
// counterpart is the state of the new chart that has, or formerly had, an old state's name; else zero.

#include "machine/routes.hpp"

namespace tactus::detail {

// `counterparts` are those of the active states but the root, in the old order. Each that cannot be active
// together with those after it becomes zero, so inner states come before outer ones. `spare` is overwritten.
void keep_compatible(const Definition& chart, std::span<StateId> counterparts, Vec<StateSet::Word>& spare);

// Adds a counterpart to the set of what was active below `top`, with any new ancestors.
void inherit(const Definition& chart, StateId counterpart, StateId top, StateSet set) noexcept;
// The same, for the set of previous states.
void inherit_previous(const Configuration& sets, StateId counterpart) noexcept;

}  // namespace tactus::detail
