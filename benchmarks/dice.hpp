#pragma once

#include <tactus/time.hpp>

#include <cstdint>

namespace bench {

inline constexpr std::int64_t second = tactus::flicks_per_second;
inline constexpr std::int64_t millisecond = second / 1000;

// The same numbers for both sides of a row.
struct Dice {
    std::uint32_t bits() {
        state = (state * 6364136223846793005U) + 1442695040888963407U;
        return static_cast<std::uint32_t>(state >> 32);
    }
    // The limit is at most 2^32.
    std::uint32_t below(std::uint64_t limit) { return static_cast<std::uint32_t>(bits() * limit >> 32); }
    float unit() { return static_cast<float>(bits() >> 8) * 0x1p-24F; }
    float between(float low, float high) { return low + ((high - low) * unit()); }
    // In flicks. The range is at most six seconds.
    std::int64_t time(std::int64_t low_ms, std::int64_t high_ms) {
        return (low_ms * millisecond) + below(static_cast<std::uint64_t>((high_ms - low_ms) * millisecond));
    }
    // In flicks. It draws fewer bits, so that a limit of many seconds does not overflow.
    std::int64_t time_below(std::int64_t limit) { return std::int64_t{bits() >> 8} * limit >> 24; }

    std::uint64_t state = 1;
};

// Neighbouring numbers give unrelated streams.
inline Dice dice_for(std::uint64_t number) {
    return {((number + 1) * 0x9E3779B97F4A7C15U) ^ (number * number << 17)};
}

}  // namespace bench
