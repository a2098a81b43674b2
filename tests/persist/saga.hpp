#pragma once

// Random durable tasks for the world: nested, with branches, plays, messages and draws. Each result goes into
// the dice that choose the next step, so a rebuild that gets anything wrong takes another road.

#include "persist/world.hpp"

namespace world {

void register_sagas(tc::Runtime& rt);
// A `plain` one runs the same code without a journal, and so without checkpoints.
tc::Handle spawn_saga(tc::Starter& caller, std::uint64_t seed, bool plain, tc::Entity entity,
                      const tc::Options& options);

}  // namespace world
