#pragma once

// Floats in a vector register, through the compiler's vector extensions or through SSE2 intrinsics. Code that
// is a template over `float` and a vector does the same operations in both, and so gives the same bits. It
// must choose with `select`, since a class cannot overload `?:`.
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

// A whole number that is added to this one's bits is added to its value.
inline constexpr double whole_carrier = 0x1.8p52;

// Exact below 2^51, and unlike a cast it has vector instructions on every target.
inline double to_double(std::uint64_t difference) noexcept {
    return std::bit_cast<double>(difference + std::bit_cast<std::uint64_t>(whole_carrier)) - whole_carrier;
}

// The nearest float to a progress, whichever way the processor rounds.
inline float nearest_float(double progress) noexcept {
    constexpr std::uint64_t dropped = (std::uint64_t{1} << 29) - 1;
    const auto bits = std::bit_cast<std::uint64_t>(progress);
    return static_cast<float>(std::bit_cast<double>((bits + (dropped / 2) + (bits >> 29 & 1U)) & ~dropped));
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

template <class Condition, class V>
TACTUS_INLINE V select(Condition condition, V yes, V no) noexcept {
    return condition ? yes : no;
}

#if defined(TACTUS_SSE2_INTRINSICS)

// What a comparison gives: all bits set in each lane where it holds.
struct Mask {
    __m128 bits;
};

struct Lanes {
    __m128 floats;

    Lanes() = default;
    TACTUS_INLINE Lanes(__m128 all) noexcept : floats(all) {}
    TACTUS_INLINE Lanes(float each) noexcept : floats(_mm_set1_ps(each)) {}
};

// clang-format off
TACTUS_INLINE Lanes operator+(Lanes a, Lanes b) noexcept { return _mm_add_ps(a.floats, b.floats); }
TACTUS_INLINE Lanes operator-(Lanes a, Lanes b) noexcept { return _mm_sub_ps(a.floats, b.floats); }
TACTUS_INLINE Lanes operator*(Lanes a, Lanes b) noexcept { return _mm_mul_ps(a.floats, b.floats); }
TACTUS_INLINE Lanes operator-(Lanes a) noexcept { return _mm_xor_ps(a.floats, _mm_set1_ps(-0.0F)); }
TACTUS_INLINE Mask operator==(Lanes a, Lanes b) noexcept { return {_mm_cmpeq_ps(a.floats, b.floats)}; }
TACTUS_INLINE Mask operator<(Lanes a, Lanes b) noexcept { return {_mm_cmplt_ps(a.floats, b.floats)}; }
TACTUS_INLINE Mask operator<=(Lanes a, Lanes b) noexcept { return {_mm_cmple_ps(a.floats, b.floats)}; }
TACTUS_INLINE Mask operator>(Lanes a, Lanes b) noexcept { return b < a; }
TACTUS_INLINE Mask operator>=(Lanes a, Lanes b) noexcept { return b <= a; }
// clang-format on

TACTUS_INLINE Lanes select(Mask mask, Lanes yes, Lanes no) noexcept {
    return _mm_or_ps(_mm_and_ps(mask.bits, yes.floats), _mm_andnot_ps(mask.bits, no.floats));
}

TACTUS_INLINE Lanes root(Lanes x) noexcept {
    return _mm_sqrt_ps(x.floats);
}

TACTUS_INLINE Lanes magnitude(Lanes x) noexcept {
    return _mm_andnot_ps(_mm_set1_ps(-0.0F), x.floats);
}

TACTUS_INLINE Lanes scale(Lanes x, Lanes carrier) noexcept {
    const __m128i exponent = _mm_slli_epi32(_mm_castps_si128(carrier.floats), 23);
    return _mm_castsi128_ps(_mm_add_epi32(_mm_castps_si128(x.floats), exponent));
}

// These two instructions give their second operand for equal zeros and for NaN, as the templates below do.
TACTUS_INLINE Lanes larger(Lanes a, Lanes b) noexcept {
    return _mm_max_ps(a.floats, b.floats);
}

TACTUS_INLINE Lanes smaller(Lanes a, Lanes b) noexcept {
    return _mm_min_ps(a.floats, b.floats);
}

#elif defined(__GNUC__) && (defined(__SSE2__) || defined(__aarch64__) || defined(__wasm_simd128__))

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

template <class Loop>
TACTUS_FLATTEN void run_plain(Loop loop) noexcept {
    loop();
}

// Runs a loop that the compiler vectorises, with the widest instructions that this processor has. It must not
// be flattened itself, since `run_wide` cannot be inlined.
template <class Loop>
void vectorised(Loop loop) noexcept {
#ifdef TACTUS_WIDE_LANES
    if (__builtin_cpu_supports("avx2")) return run_wide(loop);
#endif
    run_plain(loop);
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
