#pragma once

// Catches exceptions in the user's own translation unit, so that the library can be built without them.

#include <tactus/detail/push_macros.hpp>

#include <exception>

namespace tactus::detail {

// Whether `body` returns. If it throws, `report` gets the exception's text.
template <class Body, class Report>
bool completes(Body body, [[maybe_unused]] Report report) noexcept {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    try {
        body();
        return true;
    } catch (const std::exception& exception) {
        report(exception.what());
    } catch (...) {
        report("not a std::exception");
    }
    return false;
#else
    body();
    return true;
#endif
}

template <class Body>
bool completes(Body body) noexcept {
    return completes(body, [](const char* /*what*/) {});
}

// What an easing or a blend threw.
class Thrown;
void keep_thrown(Thrown& thrown, const char* what) noexcept;

}  // namespace tactus::detail

#include <tactus/detail/pop_macros.hpp>
