#pragma once

// Hints to the compiler. An ordinary game runs more code in a frame than the processor's first cache holds,
// so it pays to move what leads to a TACTUS_RARE function out of the way.

#if defined(_MSC_VER) && !defined(__clang__)
#define TACTUS_NOINLINE __declspec(noinline)
#define TACTUS_RARE
#define TACTUS_INLINE __forceinline
#define TACTUS_FLATTEN
#define TACTUS_PREFETCH(address) static_cast<void>(address)
#else
#define TACTUS_NOINLINE [[gnu::noinline]]
#define TACTUS_RARE [[gnu::cold, gnu::noinline]]
#define TACTUS_INLINE [[gnu::always_inline]] inline
#define TACTUS_FLATTEN [[gnu::flatten]]
#define TACTUS_PREFETCH(address) ::tactus::detail::prefetch(address)

namespace tactus::detail {
// Without the asm, g++ finds that a function which only prefetches has no effect, and drops the calls to it.
TACTUS_INLINE void prefetch(const void* address) noexcept {
    __builtin_prefetch(address, 1);
    __asm__ __volatile__("");
}
}  // namespace tactus::detail
#endif

// Before a short loop, which g++ would unroll first, and then fail to vectorise.
#if defined(__GNUC__) && !defined(__clang__)
#define TACTUS_KEEP_LOOP _Pragma("GCC unroll 4")
#else
#define TACTUS_KEEP_LOOP
#endif
