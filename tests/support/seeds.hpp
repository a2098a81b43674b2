#pragma once

// How property tests get their seeds and their counts.

#include <gtest/gtest.h>

#include <cstdint>
#include <cstdlib>
#include <random>
#include <string>

namespace support {

// The number in an environment variable, with which a test can be run for longer or from another seed.
inline std::uint64_t asked(const char* variable, std::uint64_t usual) {
    const char* const text = std::getenv(variable);
    return text != nullptr ? std::stoull(text) : usual;
}

// Calls `property` with 100 seeds, or TACTUS_SEEDS of them, up to the first failure.
template <class Property>
void for_seeds(Property property) {
    std::mt19937_64 seeds(asked("TACTUS_TEST_SEED", 1));
    for (std::uint64_t left = asked("TACTUS_SEEDS", 100); left != 0 && !testing::Test::HasFailure(); --left) {
        const std::uint64_t seed = seeds();
        SCOPED_TRACE("seed " + std::to_string(seed));
        property(seed);
    }
}

}  // namespace support
