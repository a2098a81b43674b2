#pragma once

#include <tactus/detail/push_macros.hpp>

#if defined(__GNUC__)
#define TACTUS_ALWAYS_INLINE [[gnu::always_inline]]
#define TACTUS_RARE_QUERY [[gnu::cold, gnu::pure]]
#else
#define TACTUS_ALWAYS_INLINE
#define TACTUS_RARE_QUERY
#endif

#include <tactus/detail/pop_macros.hpp>
