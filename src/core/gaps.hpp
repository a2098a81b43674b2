#pragma once

// The free room in a block of memory, from which pieces are cut at the lowest address that fits.
//
// Each gap holds its own record. They form a treap by address, in which each knows the largest under it.

#include <cstddef>

namespace tactus::detail {

class Gaps {
public:
    // Every piece is a multiple of this, and is aligned to it.
    static constexpr std::size_t grain = 64;

    // Null if no gap is that large.
    void* take(std::size_t size) noexcept;
    // The piece joins the gaps that it touches.
    void give(void* piece, std::size_t size) noexcept;

private:
    struct Gap;

    Gap* top_ = nullptr;
};

}  // namespace tactus::detail
