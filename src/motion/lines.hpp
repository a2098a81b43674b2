#pragma once

// Many straight lines through floats at once: their progress, easing, blend and store, in vector
// instructions. Every set of instructions gives the bits that `blend_float` and Easing::operator() give one
// by one.

#include "motion/lanes.hpp"

#include <tactus/easing.hpp>

namespace tactus::detail {

// Smaller results count as zero. A denormal product then cannot show, flushed by the processor or not.
inline constexpr float least_float = 1e-30F;

template <class V>
TACTUS_INLINE V blend_float(V from, V to, V t) noexcept {
    const V line = from + ((to - from) * t);
    const V value = lanes::select(t == 1.0F, to, line);
    return lanes::select(lanes::magnitude(value) < least_float, V{}, value);
}

// The columns are read beyond `count`, and must be initialised there.
struct Lines {
    std::size_t count = 0;
    std::uint64_t now = 0;  // less than 2^51 from each start
    const Column<std::uint64_t>* start = nullptr;
    const Column<double>* rate = nullptr;
    const Column<float>* ends = nullptr;  // from and to, for each component
    Ease ease = Ease::linear;
    std::byte* const* fields = nullptr;  // a null one is passed over
    std::size_t offset = 0;              // of the first component in each field
};

// What to fetch into the cache meanwhile, if `fields` is given: a column of addresses, and the bytes of a
// block like this one. Neither those addresses nor those bytes need be valid.
struct Upcoming {
    std::byte* const* fields = nullptr;
    const void* rows = nullptr;
};

// For 1 to 4 components. Each returns whether no field was null.
using LineWriters = std::array<bool (*)(const Lines& lines, const Upcoming& upcoming) noexcept, 4>;

// With the instructions that the library is compiled for.
LineWriters portable_line_writers() noexcept;
// With AVX2, where this processor has it.
LineWriters fastest_line_writers() noexcept;

// Eases whole strides of progresses from 0 to 1.
void ease_column(Ease ease, Column<float>& progress, std::size_t count) noexcept;

}  // namespace tactus::detail
