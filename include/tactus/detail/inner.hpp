#pragma once

#include <tactus/detail/push_macros.hpp>

namespace tactus::detail {

// The friend through which the library reaches what the public types keep private.
struct Inner {
    template <class T, class... Parts>
    static constexpr T make(Parts... parts) noexcept {
        return T(parts...);
    }
    template <class T>
    static constexpr decltype(auto) of(const T& value) noexcept {
        return value.inner();
    }
    template <class Task>
    static void* release(Task&& task) noexcept {
        return task.coroutine_.release();
    }
};

}  // namespace tactus::detail

#include <tactus/detail/pop_macros.hpp>
