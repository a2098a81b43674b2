#pragma once

// Animated values as bytes, and as numbers.

#include "core/assert.hpp"
#include "motion/shapes.hpp"

#include <tactus/property.hpp>

namespace tactus::detail {

struct Value {
    alignas(8) std::array<std::byte, max_value_size> bytes;

    void* data() noexcept { return bytes.data(); }
    [[nodiscard]] const void* data() const noexcept { return bytes.data(); }
};

// A property's whole value, or one component of it.
struct Format {
    Scalar scalar = Scalar::f32;
    std::uint8_t count = 0;
    std::uint8_t size = 0;
    std::uint8_t offset = 0;  // within the whole

    Format() = default;
    constexpr explicit Format(const ValueType& type, std::uint8_t component = whole_value) noexcept
        : scalar(type.scalar), count(type.count), size(type.size) {
        if (component == whole_value) return;
        size = static_cast<std::uint8_t>(size / count);
        offset = static_cast<std::uint8_t>(size * component);
        count = 1;
    }

    [[nodiscard]] bool numeric() const noexcept { return scalar != Scalar::custom; }
    [[nodiscard]] bool overlaps(const Format& other) const noexcept {
        return offset < other.offset + other.size && other.offset < offset + size;
    }
};

constexpr std::size_t size_of(Scalar scalar) noexcept {
    constexpr std::array<std::size_t, 10> sizes{4, 8, 1, 1, 1, 2, 2, 4, 4, 8};
    return sizes[static_cast<std::size_t>(scalar)];
}

// Where a numeric format begins among the components of the whole value.
inline std::ptrdiff_t first_component(const Format& format) noexcept {
    return format.offset / (format.size / format.count);
}

// The numbers of a part, out of those of the whole value.
inline Point part_of(const Point& whole, const Format& part) noexcept {
    Point numbers{};
    std::copy_n(whole.begin() + first_component(part), part.count, numbers.begin());
    return numbers;
}

// Whether values of the type `given` can be converted to `format`, which is of the type `whole`.
inline bool converts(const ValueType& given, const Format& format, const ValueType* whole) noexcept {
    return format.numeric() ? given.scalar != Scalar::custom && given.count == format.count
                            : same_type(&given, whole);
}

// What begins and ends tweens is compiled once for each number of `Floats`, with sizes and loops as
// constants, and once, with zero, for any format. This gives the format with all that is so known.
template <std::size_t Floats>
TACTUS_INLINE Format known(Format format) noexcept {
    if constexpr (Floats != 0) {
        TACTUS_ASSERT(format.scalar == Scalar::f32 && format.count == Floats);
        format.scalar = Scalar::f32;
        format.count = Floats;
        format.size = Floats * sizeof(float);
        if (Floats > 1) format.offset = 0;
    }
    return format;
}

// Calls `typed` with a format's number of `Floats` as a constant.
template <class Typed>
TACTUS_INLINE auto with_floats(Format format, Typed typed) {
    switch (format.scalar == Scalar::f32 ? format.count : 0) {
        case 1: return typed(std::integral_constant<std::size_t, 1>());
        case 2: return typed(std::integral_constant<std::size_t, 2>());
        case 3: return typed(std::integral_constant<std::size_t, 3>());
        case 4: return typed(std::integral_constant<std::size_t, 4>());
        default: return typed(std::integral_constant<std::size_t, 0>());
    }
}

// The sizes of vectors of floats are spelled out, since calling memcpy costs more than a tween's step.
template <std::size_t Floats = 0>
TACTUS_INLINE void copy_value(void* to, const void* from, std::size_t size) noexcept {
    switch (Floats != 0 ? Floats * sizeof(float) : size) {
        case 4: std::memcpy(to, from, 4); break;
        case 8: std::memcpy(to, from, 8); break;
        case 12: std::memcpy(to, from, 12); break;
        case 16: std::memcpy(to, from, 16); break;
        default: std::memcpy(to, from, size);
    }
}

template <class Number>
Number component(const void* value, std::size_t i) noexcept {
    return load_value<Number>(static_cast<const std::byte*>(value) + (i * sizeof(Number)));
}

// These take numeric formats. Integers are rounded to the nearest, and held within their range.
Point decode(const Format& format, const void* value) noexcept;
template <std::size_t Floats>
TACTUS_INLINE Point decode_floats(const Format& format, const void* value) noexcept {
    if (Floats == 0) return decode(format, value);
    Point point{};
    for (std::size_t i = 0; i != Floats; ++i) {
        // Some processors read a denormal as zero, so all must.
        const auto number = component<float>(value, i);
        point[i] = std::abs(number) < std::numeric_limits<float>::min() ? 0 : number;
    }
    return point;
}
void encode(const Format& format, const Point& point, void* value) noexcept;
// Encodes whole strides of points, each as four numbers.
void encode_column(Scalar scalar, const Column<Point>& points, std::size_t count, void* values) noexcept;
// What a colour's full intensity is.
double full_scale(const Format& format, Blend blend) noexcept;
Point decode_scaled(const Format& format, const void* value, double scale) noexcept;
// Exact for 64-bit integers too.
void add_values(const Format& format, Blend blend, const void* value, const void* offset, void* sum) noexcept;
void blend_values(const Format& format, Blend blend, const void* from, const void* to, double t, void* value,
                  Turn turn = {}) noexcept;
// The same for values that are decoded, but not scaled.
Point blend_decoded(const Format& format, Blend blend, const Point& from, const Point& to, double t,
                    Turn turn = {}) noexcept;

void convert(const Format& from, const void* value, const Format& to, void* converted) noexcept;

TACTUS_INLINE bool is_finite(Format format, const void* value) noexcept {
    for (std::size_t i = 0; i < format.count; ++i) {
        if (format.scalar == Scalar::f32 && !std::isfinite(component<float>(value, i))) return false;
        if (format.scalar == Scalar::f64 && !std::isfinite(component<double>(value, i))) return false;
    }
    return true;
}

}  // namespace tactus::detail
