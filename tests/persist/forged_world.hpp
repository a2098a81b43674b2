#pragma once

// What must hold for any forged save of the random world.

#include "persist/forgery.hpp"
#include "persist/world.hpp"

namespace world {

// Gives `bytes` a right checksum, loads them over live work, and runs what loads. Returns what went wrong, or
// nothing. `loaded` counts the saves that are accepted.
std::string try_forgery(Bytes bytes, std::size_t& loaded);

}  // namespace world
