#pragma once

#if defined(__GNUC__)
#define TACTUS_ALWAYS_INLINE [[gnu::always_inline]]
#else
#define TACTUS_ALWAYS_INLINE
#endif
