#pragma once

// Checks of what the library's own code takes for granted. A user's mistake gets an error instead.
// They are on without NDEBUG, and the build option TACTUS_ASSERTIONS turns them on everywhere.

#if !defined(NDEBUG) && !defined(TACTUS_ASSERTIONS)
#define TACTUS_ASSERTIONS
#endif

namespace tactus::detail {

// Prints the condition, and aborts.
[[noreturn]] void assertion_failed(const char* condition, const char* file, int line) noexcept;

}  // namespace tactus::detail

#ifdef TACTUS_ASSERTIONS
#define TACTUS_ASSERT(condition) \
    ((condition) ? void() : ::tactus::detail::assertion_failed(#condition, __FILE__, __LINE__))
#else
#define TACTUS_ASSERT(condition) static_cast<void>(sizeof(!(condition)))
#endif
