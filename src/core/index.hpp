#pragma once

// Numbers that name things, each with a type of its own, so that one cannot be passed for another.

#include "core/hints.hpp"

#include <compare>
#include <concepts>

namespace tactus::detail {

template <class T>
concept WideUnsigned = std::unsigned_integral<T> && sizeof(T) >= sizeof(std::uint32_t);

// It goes wherever an unsigned number does, but only a cast, or the constant 0, makes one.
template <class Tag>
struct TypedIndex {
    TypedIndex() = default;
    consteval TypedIndex(std::same_as<int> auto zero) noexcept : number(0) {
        if (zero != 0) only_zero_needs_no_cast();
    }
    TACTUS_INLINE constexpr explicit TypedIndex(std::unsigned_integral auto from) noexcept
        : number(static_cast<std::uint32_t>(from)) {}

    template <WideUnsigned T>
    TACTUS_INLINE constexpr operator T() const noexcept {
        return number;
    }
    TACTUS_INLINE constexpr explicit operator bool() const noexcept { return number != 0; }
    TACTUS_INLINE constexpr bool operator==(const TypedIndex& other) const noexcept {
        return number == other.number;
    }
    TACTUS_INLINE constexpr auto operator<=>(const TypedIndex& other) const noexcept {
        return number <=> other.number;
    }
    // Without this, Clang finds the built-in comparisons as good a match for `== 0`.
    TACTUS_INLINE constexpr bool operator==(std::same_as<int> auto zero) const noexcept {
        return number == static_cast<std::uint32_t>(zero);
    }
    // For checking it against a size.
    TACTUS_INLINE constexpr bool operator<(WideUnsigned auto size) const noexcept { return number < size; }
    TACTUS_INLINE constexpr bool operator>=(WideUnsigned auto size) const noexcept { return number >= size; }
    TACTUS_INLINE constexpr TypedIndex operator++() noexcept { return TypedIndex(++number); }
    TACTUS_INLINE constexpr TypedIndex operator--() noexcept { return TypedIndex(--number); }

    std::uint32_t number;

private:
    static void only_zero_needs_no_cast() noexcept {}
};

// Zero is none, unless it says otherwise.
using Index = TypedIndex<struct NodeTag>;        // the slot of a node
using ClockIndex = TypedIndex<struct ClockTag>;  // zero is the root
using Ref = TypedIndex<struct ObjectTag>;        // an object in a Store
using MessageIndex = TypedIndex<struct MessageTag>;
// The slot of a record in a Pool.
using RecordIndex = std::uint32_t;
using TextId = TypedIndex<struct TextTag>;  // zero is the empty text
using TypeId = TypedIndex<struct TypeTag>;  // a user's type, or a signal
using PropertyId = TypedIndex<struct PropertyTag>;

}  // namespace tactus::detail
