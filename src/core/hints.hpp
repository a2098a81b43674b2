#pragma once

// Hints to the compiler. An ordinary game runs more code in a frame than the processor's first cache holds,
// so it pays to move what leads to a TACTUS_RARE function out of the way.

#include <cstdint>

// MSVC has neither vector extensions nor __builtin_prefetch. The tests define this for GCC and Clang too.
#if !defined(TACTUS_SSE2_INTRINSICS) && !defined(__GNUC__) && !defined(_M_ARM64EC) && \
    (defined(_M_X64) || (defined(_M_IX86_FP) && _M_IX86_FP >= 2))
#define TACTUS_SSE2_INTRINSICS
#endif

#ifdef TACTUS_SSE2_INTRINSICS
#include <emmintrin.h>
#endif

#if defined(_MSC_VER) && !defined(__clang__)
#define TACTUS_NOINLINE __declspec(noinline)
#define TACTUS_RARE
#define TACTUS_INLINE __forceinline
#define TACTUS_FLATTEN
#else
#define TACTUS_NOINLINE [[gnu::noinline]]
#define TACTUS_RARE [[gnu::cold, gnu::noinline]]
#define TACTUS_INLINE [[gnu::always_inline]] inline
#define TACTUS_FLATTEN [[gnu::flatten]]
#endif

// Before a short loop, which g++ would unroll first, and then fail to vectorise; and before a vector loop, of
// which unrolling would only make more code.
#if defined(__GNUC__) && !defined(__clang__)
#define TACTUS_KEEP_LOOP _Pragma("GCC unroll 4")
#define TACTUS_ONE_COPY _Pragma("GCC unroll 1")
#else
#define TACTUS_KEEP_LOOP
#define TACTUS_ONE_COPY
#endif

namespace tactus::detail {

// Asks for some lines of memory to be brought into the cache. The address need not be valid.
TACTUS_INLINE void prefetch_lines(const void* address, unsigned count = 1) noexcept {
    for (std::uintptr_t past = 0; past < count * 64U; past += 64) {
        [[maybe_unused]] const std::uintptr_t line = reinterpret_cast<std::uintptr_t>(address) + past;
#if defined(TACTUS_SSE2_INTRINSICS)
        _mm_prefetch(reinterpret_cast<const char*>(line), _MM_HINT_T0);
#elif defined(__GNUC__)
        __builtin_prefetch(reinterpret_cast<void*>(line), 1);
#endif
#ifdef __GNUC__
        // Without this, g++ drops the calls to a function that only prefetches.
        __asm__ __volatile__("");
#endif
    }
}

}  // namespace tactus::detail
