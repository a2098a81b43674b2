#pragma once

// Floats in a vector register, where the compiler has vector extensions. Code that is a template over `float`
// and a vector does the same operations in both, and so gives the same bits.
//
// What takes or returns such a vector must be TACTUS_INLINE: AVX changes how they are passed.

#include "core/hints.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <cstddef>

namespace tactus::detail {

// Running tweens are evaluated in blocks, which hold each of their numbers in a column.
inline constexpr std::size_t block_rows = 64;
template <class T>
using Column = std::array<T, block_rows>;
// Loops of this fixed length are what compilers vectorise without a scalar tail.
inline constexpr std::size_t stride = 16;

// Calls `row(i)` for `count` rows, and for the rest of the last stride.
template <class Row>
TACTUS_INLINE void in_strides(std::size_t count, Row row) noexcept {
    for (std::size_t base = 0; base < count; base += stride) {
        TACTUS_ONE_COPY
        for (std::size_t i = 0; i < stride; ++i) row(base + i);
    }
}

// Exact below 2^51, and unlike a cast it has vector instructions on every target.
inline double to_double(std::uint64_t difference) noexcept {
    constexpr double magic = 0x1.8p52;
    return std::bit_cast<double>(difference + std::bit_cast<std::uint64_t>(magic)) - magic;
}

}  // namespace tactus::detail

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

#ifdef TACTUS_WIDE_LANES
template <class Loop>
[[gnu::target("avx2")]] TACTUS_FLATTEN void run_wide(Loop loop) noexcept {
    loop();
}
#endif

// Runs a loop that the compiler vectorises, with the widest instructions that this processor has.
template <class Loop>
TACTUS_FLATTEN void vectorised(Loop loop) noexcept {
#ifdef TACTUS_WIDE_LANES
    if (__builtin_cpu_supports("avx2")) return run_wide(loop);
#endif
    loop();
}

template <class V>
TACTUS_INLINE V larger(V a, V b) noexcept {
    return a > b ? a : b;
}

template <class V>
TACTUS_INLINE V smaller(V a, V b) noexcept {
    return a < b ? a : b;
}

}  // namespace tactus::detail::lanes
