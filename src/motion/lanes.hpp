#pragma once

// Floats in a vector register, where the compiler has vector extensions. Code that is a template over `float`
// and a vector does the same operations in both, and so gives the same bits.
//
// Whatever takes or returns such a vector must be TACTUS_INLINE: code with and without AVX passes them
// differently.

#include "core/hints.hpp"

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>

namespace tactus::detail::lanes {

inline float root(float x) noexcept {
    return std::sqrt(x);
}

inline float magnitude(float x) noexcept {
    return std::abs(x);
}

// Multiplies by 2^n, where n is in the low bits of `carrier` and the result is a normal number.
inline float scale(float x, float carrier) noexcept {
    return std::bit_cast<float>(std::bit_cast<std::uint32_t>(x) +
                                (std::bit_cast<std::uint32_t>(carrier) << 23));
}

#if defined(__GNUC__) && (defined(__SSE2__) || defined(__aarch64__) || defined(__wasm_simd128__))

using Lanes [[gnu::vector_size(16)]] = float;

// GCC for Windows does not align its stack for these.
#if defined(__x86_64__) && !defined(_WIN32)
#define TACTUS_WIDE_LANES
using WideLanes [[gnu::vector_size(32)]] = float;
#endif

template <std::size_t Size>
struct BitsOf {
    using Type [[gnu::vector_size(Size)]] = std::uint32_t;
};

template <class V>
TACTUS_INLINE V root(V x) noexcept {
    if constexpr (sizeof x == 16) {
        return V{root(x[0]), root(x[1]), root(x[2]), root(x[3])};
    } else {
        return V{root(x[0]), root(x[1]), root(x[2]), root(x[3]),
                 root(x[4]), root(x[5]), root(x[6]), root(x[7])};
    }
}

template <class V, class Bits = typename BitsOf<sizeof(V)>::Type>
TACTUS_INLINE V magnitude(V x) noexcept {
    return __builtin_bit_cast(V, __builtin_bit_cast(Bits, x) & 0x7FFFFFFFU);
}

template <class V, class Bits = typename BitsOf<sizeof(V)>::Type>
TACTUS_INLINE V scale(V x, V carrier) noexcept {
    return __builtin_bit_cast(V, __builtin_bit_cast(Bits, x) + (__builtin_bit_cast(Bits, carrier) << 23));
}

#else

using Lanes = float;

#endif

template <class V>
TACTUS_INLINE V larger(V a, V b) noexcept {
    return a > b ? a : b;
}

template <class V>
TACTUS_INLINE V smaller(V a, V b) noexcept {
    return a < b ? a : b;
}

}  // namespace tactus::detail::lanes
