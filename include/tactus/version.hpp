#pragma once

#include <tactus/detail/push_macros.hpp>

// The build and the packages read the version from these three macros.

/// The first number of the library's version.
#define TACTUS_VERSION_MAJOR 0
/// The second.
#define TACTUS_VERSION_MINOR 2
/// The third.
#define TACTUS_VERSION_PATCH 0

/// The version as one number for `#if`: 1.2.3 is 10203.
#define TACTUS_VERSION (TACTUS_VERSION_MAJOR * 10000 + TACTUS_VERSION_MINOR * 100 + TACTUS_VERSION_PATCH)

// Not API.
#define TACTUS_DETAIL_QUOTE(major, minor, patch) #major "." #minor "." #patch
#define TACTUS_DETAIL_DOTTED(major, minor, patch) TACTUS_DETAIL_QUOTE(major, minor, patch)

/// The version as a string literal, such as "1.2.3".
#define TACTUS_VERSION_STRING \
    TACTUS_DETAIL_DOTTED(TACTUS_VERSION_MAJOR, TACTUS_VERSION_MINOR, TACTUS_VERSION_PATCH)

#include <tactus/detail/pop_macros.hpp>
