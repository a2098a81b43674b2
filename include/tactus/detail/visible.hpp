#pragma once

#include <tactus/detail/push_macros.hpp>

// TACTUS_VISIBLE marks a variable whose address stands for a type. Where they can, a program and its shared
// libraries have one copy of it between them, even if they hide their symbols by default. Of a variable that
// is TACTUS_HIDDEN, each has its own.
#if defined(__GNUC__) && !defined(_WIN32)
#define TACTUS_VISIBLE __attribute__((visibility("default")))
#define TACTUS_HIDDEN __attribute__((visibility("hidden")))
#else
#define TACTUS_VISIBLE
#define TACTUS_HIDDEN
#endif

#include <tactus/detail/pop_macros.hpp>
