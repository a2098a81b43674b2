#pragma once

// Lines of words on the standard output. Real numbers are printed as their bits.

#include <tactus/tactus.hpp>

#include <array>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>
#include <type_traits>

namespace release {

namespace tc = tactus;

void put_text(std::string_view text);
void put_integer(std::int64_t number);
void put_id(std::uint64_t id);
void put_real(float number);
void put_real(double number);
void end_line();

void put(tc::Duration time);
void put(tc::Outcome outcome);
void put(const tc::Envelope& envelope);

template <class T>
void put(const T& value) {
    if constexpr (std::convertible_to<T, std::string_view>) {
        put_text(value);
    } else if constexpr (std::is_floating_point_v<T>) {
        put_real(value);
    } else if constexpr (std::is_integral_v<T>) {
        put_integer(static_cast<std::int64_t>(value));
    } else if constexpr (std::is_enum_v<T>) {
        put_text(to_string(value));
    } else if constexpr (requires { value.integer(); }) {
        put_id(value.integer());
    } else if constexpr (requires { value.has_value(); }) {
        value ? put(*value) : put_text("none");
    } else if constexpr (tc::Numeric<T>) {
        std::array<typename tc::ValueTraits<T>::component_type, tc::ValueTraits<T>::count> numbers{};
        std::memcpy(numbers.data(), &value, sizeof value);
        for (const auto number : numbers) put(number);
    } else {
        put_real(value.factor);
    }
}

template <class... Words>
void print(const Words&... words) {
    (put(words), ...);
    end_line();
}

}  // namespace release
