#pragma once

#include <tactus/detail/push_macros.hpp>

#include <tactus/detail/inner.hpp>

#include <cstdint>

namespace tactus {

/// A callback with a name, from `Runtime::function`. It goes wherever a lambda does, and can be saved.
/// `Argument` is what it takes after the context, if anything.
template <class Argument = void, class Result = void>
class Function {
public:
    constexpr Function() noexcept = default;

    /// False for the default one, which a refused call returns.
    constexpr explicit operator bool() const noexcept { return object_ != 0; }

private:
    friend struct detail::Inner;

    constexpr explicit Function(std::uint32_t object) noexcept : object_(object) {}
    [[nodiscard]] constexpr std::uint32_t inner() const noexcept { return object_; }

    std::uint32_t object_ = 0;
};

}  // namespace tactus

#include <tactus/detail/pop_macros.hpp>
