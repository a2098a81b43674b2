#pragma once

// Tweeny has no CMake package on Debian, so its header is looked for here.

// Tweeny uses these types without including them.
#include <cstdint>

#if __has_include(<tweeny/tweeny.h>)
#include <tweeny/tweeny.h>
#define BENCH_HAS_TWEENY
#endif
