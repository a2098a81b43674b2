#pragma once

// The worlds' own generator, so that their choices do not depend on the library under test. Draw each number
// in a statement of its own, or in braces: the order of a call's arguments is not fixed.

#include <cstddef>
#include <cstdint>
#include <initializer_list>

namespace release {

// SplitMix64.
struct Dice {
    std::uint64_t state = 0;

    std::uint64_t bits() {
        std::uint64_t z = state += 0x9E37'79B9'7F4A'7C15U;
        z = (z ^ (z >> 30U)) * 0xBF58'476D'1CE4'E5B9U;
        z = (z ^ (z >> 27U)) * 0x94D0'49BB'1331'11EBU;
        return z ^ (z >> 31U);
    }
    std::size_t index(std::size_t count) { return bits() % count; }
    int below(int count) { return static_cast<int>(index(static_cast<std::size_t>(count))); }
    int between(int low, int high) { return low + below(high - low + 1); }
    bool one_in(int count) { return below(count) == 0; }

    template <class T>
    T among(std::initializer_list<T> items) {
        return items.begin()[index(items.size())];
    }
    template <class Items>
    auto& any(Items& items) {
        return items[index(items.size())];
    }
};

}  // namespace release
