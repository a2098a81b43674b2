#pragma once

#include <tactus/detail/push_macros.hpp>

// Marks a variable whose address stands for a type. A program and its shared libraries must have one copy of
// it between them, even if they hide their symbols by default.
#if defined(__GNUC__) && !defined(_WIN32)
#define TACTUS_VISIBLE __attribute__((visibility("default")))
#else
#define TACTUS_VISIBLE
#endif

#include <tactus/detail/pop_macros.hpp>
