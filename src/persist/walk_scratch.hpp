#pragma once

#include "core/codec.hpp"

namespace tactus::detail {

// What passes keep between them, for its memory.
struct WalkScratch : CodecRoom {
    // A node whose children are being visited.
    struct Level {
        Index node;
        std::uint32_t part_depth;
        bool doomed;  // what it owns will not outlast the load
    };

    explicit WalkScratch(Memory& memory) noexcept : CodecRoom(memory), path(memory), clocks(memory) {}

    Vec<Level> path;
    Vec<ClockIndex> clocks;  // oldest first
};

}  // namespace tactus::detail
