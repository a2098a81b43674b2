#include "core/gaps.hpp"

#include "core/flat_map.hpp"

#include <new>

namespace tactus::detail {

struct Gaps::Gap {
    std::size_t size;
    std::size_t largest = size;  // of it and those under it
    Gap* lower = nullptr;
    Gap* higher = nullptr;

    [[nodiscard]] std::uintptr_t address() const noexcept { return reinterpret_cast<std::uintptr_t>(this); }
    static std::size_t largest_in(const Gap* tree) noexcept { return tree != nullptr ? tree->largest : 0; }

    Gap* refreshed() noexcept {
        largest = std::max({size, largest_in(lower), largest_in(higher)});
        return this;
    }
    // All of `low` lies before all of `high`. A hash of the address is the priority.
    TACTUS_NOINLINE static Gap* join(Gap* low, Gap* high) noexcept {
        if (low == nullptr || high == nullptr) return low != nullptr ? low : high;
        if (mix(low->address()) > mix(high->address())) {
            low->higher = join(low->higher, high);
            return low->refreshed();
        }
        high->lower = join(low, high->lower);
        return high->refreshed();
    }
    // Leaves in `tree` the gaps that start before `at`, and returns the others.
    TACTUS_NOINLINE static Gap* split(Gap*& tree, std::uintptr_t at) noexcept {
        Gap* const gap = tree;
        if (gap == nullptr) return nullptr;
        if (gap->address() < at) {
            Gap* const high = split(gap->higher, at);
            gap->refreshed();
            return high;
        }
        tree = gap->lower;
        gap->lower = split(tree, at);
        return gap->refreshed();
    }
};

void* Gaps::take(std::size_t size) noexcept {
    TACTUS_ASSERT(size != 0 && size % grain == 0);
    if (Gap::largest_in(top_) < size) return nullptr;
    Gap* gap = top_;
    while (Gap::largest_in(gap->lower) >= size || gap->size < size)
        gap = Gap::largest_in(gap->lower) >= size ? gap->lower : gap->higher;

    Gap* high = Gap::split(top_, gap->address() + 1);
    Gap::split(top_, gap->address());
    if (gap->size != size)
        high = Gap::join(::new (reinterpret_cast<std::byte*>(gap) + size) Gap{gap->size - size}, high);
    top_ = Gap::join(top_, high);
    return gap;
}

void Gaps::give(void* piece, std::size_t size) noexcept {
    static_assert(sizeof(Gap) <= grain);
    const auto start = reinterpret_cast<std::uintptr_t>(piece);
    Gap* const high = Gap::split(top_, start + size + 1);
    if (const Gap* after = Gap::split(top_, start)) size += after->size;

    Gap* before = top_;
    while (before != nullptr && before->higher != nullptr) before = before->higher;
    if (before != nullptr && before->address() + before->size == start) {
        Gap::split(top_, before->address());
        size += before->size;
        piece = before;
    }
    top_ = Gap::join(Gap::join(top_, ::new (piece) Gap{size}), high);
}

}  // namespace tactus::detail
