#pragma once

#include "action/playback.hpp"

namespace tactus::detail {

// Tweens are written in the order of their rows, which is layout. So two that reach one field by different
// entities or properties leave a value that a load may change. This describes such a pair; empty if there is
// none.
std::pmr::string describe_shared_field(const Playback& playback);

}  // namespace tactus::detail
