#pragma once

#include "core/validator.hpp"
#include "runtime/engine.hpp"

namespace tactus::detail {

// The first thing that is wrong with a runtime whose update has just ended.
Finding validate(Engine& engine);

}  // namespace tactus::detail
