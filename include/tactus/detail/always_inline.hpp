#pragma once

#include <tactus/detail/push_macros.hpp>

#if defined(__GNUC__)
#define TACTUS_ALWAYS_INLINE [[gnu::always_inline]]
#else
#define TACTUS_ALWAYS_INLINE
#endif

#include <tactus/detail/pop_macros.hpp>
