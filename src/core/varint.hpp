#pragma once

// Numbers of seven bits to a byte, lowest first.

#include "core/hints.hpp"

#include <cstddef>
#include <cstdint>

namespace tactus::detail {

inline constexpr std::size_t max_varint_size = 10;

inline std::byte* store_varint(std::byte* out, std::uint64_t number) noexcept {
    for (; number >= 0x80; number >>= 7) *out++ = static_cast<std::byte>(number | 0x80);
    *out++ = static_cast<std::byte>(number);
    return out;
}

// False if the number runs past `end` or 64 bits.
TACTUS_INLINE bool take_checked(const std::byte*& at, const std::byte* end, std::uint64_t& number) noexcept {
    if (at != end && (number = static_cast<std::uint64_t>(*at)) < 0x80) return ++at, true;
    number = 0;
    for (unsigned shift = 0; at != end; shift += 7) {
        const auto byte = static_cast<std::uint64_t>(*at++);
        if (shift == 63 && byte > 1) return false;
        number |= (byte & 0x7F) << shift;
        if (byte < 0x80) return true;
    }
    return false;
}

// Small numbers of either sign become small ones without.
constexpr std::uint64_t zigzag(std::int64_t number) noexcept {
    return static_cast<std::uint64_t>(number) << 1 ^ static_cast<std::uint64_t>(number >> 63);
}
constexpr std::int64_t unzigzag(std::uint64_t bits) noexcept {
    return static_cast<std::int64_t>((bits >> 1) ^ (0 - (bits & 1)));
}

// Only for checked input.
TACTUS_INLINE std::uint64_t take_varint(const std::byte*& at) noexcept {
    auto number = static_cast<std::uint64_t>(*at++);
    if (number < 0x80) return number;
    number &= 0x7F;
    for (unsigned shift = 7;; shift += 7) {
        const auto byte = static_cast<std::uint64_t>(*at++);
        number |= (byte & 0x7F) << shift;
        if (byte < 0x80) return number;
    }
}

}  // namespace tactus::detail
