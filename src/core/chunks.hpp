#pragma once

#include "core/pool.hpp"

#include <array>

namespace tactus::detail {

// An entry in a bucket of a wheel, which knows the rest of its due time. It is no part of a chain.
struct WheelEntry {
    std::uint64_t seq;
    std::uint32_t offset;
    std::uint32_t index;
};

// The storage of all wheels' buckets. The links lie apart, so that a whole bucket can be fetched at once.
class Chunks {
public:
    static constexpr std::uint32_t capacity = 16;
    using Chunk = std::array<WheelEntry, capacity>;

    explicit Chunks(Memory& memory) noexcept : chunks_(memory), links_(memory) {}

    Chunk& operator[](std::uint32_t chunk) noexcept { return chunks_[chunk]; }
    const Chunk& operator[](std::uint32_t chunk) const noexcept { return chunks_[chunk]; }
    [[nodiscard]] std::uint32_t before(std::uint32_t chunk) const noexcept { return links_[chunk]; }

    // It is not initialised.
    std::uint32_t add_after(std::uint32_t earlier) {
        if (free_ == 0) grow();
        const std::uint32_t chunk = free_;
        free_ = std::exchange(links_[chunk], earlier);
        return chunk;
    }
    // Returns the one before. Its entries stay as they are until the next is added.
    std::uint32_t remove(std::uint32_t chunk) noexcept {
        return std::exchange(links_[chunk], std::exchange(free_, chunk));
    }

private:
    friend class Validator;

    TACTUS_RARE void grow() {
        // Chunk zero stands for none.
        while (free_ == 0) {
            chunks_.push_back({});
            free_ = links_.push_back(0);
        }
    }

    Paged<Chunk> chunks_;
    Paged<std::uint32_t> links_;  // to the one before in its bucket, or to the next free one
    std::uint32_t free_ = 0;
};

}  // namespace tactus::detail
