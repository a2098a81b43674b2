#pragma once

#include <tactus/detail/push_macros.hpp>

#include <tactus/detail/attempt.hpp>
#include <tactus/detail/identity.hpp>
#include <tactus/detail/visible.hpp>
#include <tactus/visitor.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

namespace tactus {

/// The way from one value to another.
enum class Blend : std::uint8_t {
    standard,      ///< The property's own blend, which is `linear` unless it or its type says otherwise.
    linear,        ///< Each component by itself. For colours that is a blend in sRGB.
    linear_light,  ///< An sRGB colour, blended as light adds up. Alpha is blended linearly.
    oklab,         ///< An sRGB colour, blended as the eye sees it. Alpha is blended linearly.
    degrees,       ///< An angle, the shortest way round.
    degrees_increasing,  ///< An angle, which only grows on its way.
    degrees_decreasing,  ///< An angle, which only shrinks on its way.
    radians,             ///< An angle, the shortest way round.
    radians_increasing,  ///< An angle, which only grows on its way.
    radians_decreasing,  ///< An angle, which only shrinks on its way.
    quaternion,          ///< Four numbers x, y, z, w: a rotation, at an even pace along the shortest arc.
    quaternion_w_first,  ///< The same for w, x, y, z.
    premultiplied,       ///< A colour with alpha, weighted by that: a transparent end lends no tint.
};

/// The type of a value's components. A value with a blend of its own is `custom`.
enum class Scalar : std::uint8_t { f32, f64, boolean, i8, u8, i16, u16, i32, u32, i64, custom };

/// A base for `ValueTraits`: the type is laid out as `Count` (1 to 4) numbers of type `Number`, and goes by
/// the blend `Standard` unless a property or a tween names another.
template <class Number, int Count, Blend Standard = Blend::linear>
struct Components {
    using component_type = Number;                     ///< The type of each number.
    static constexpr int count = Count;                ///< How many numbers there are.
    static constexpr Blend standard_blend = Standard;  ///< What `Blend::standard` means.
};

/// Tells how to animate a type. Numbers, `std::array`s, and structs with `x, y, z, w` or `r, g, b, a` are
/// known already. Components count in the order of memory, and the blends for colours take that to be red,
/// green, blue, alpha. Any other struct of numbers takes one line:
///
///     template <> struct tactus::ValueTraits<Size> : tactus::Components<float, 2> {};
///
/// For a blend of your own, give the specialisation `static T blend(const T& from, const T& to, float t)`.
/// The type must then be trivially copyable, and at most 64 bytes.
template <class T>
struct ValueTraits {};

namespace detail {

template <class T>
concept Vector = HasXy<T>;
template <class T>
concept Colour = HasRgb<T> && !HasXy<T>;

// glm's and Eigen-like quaternions look like vectors, but have a conjugate.
template <class T>
consteval Blend vector_blend() {
    if constexpr (requires(T q) { conjugate(q); } && requires(T q) { q.w; }) {
        return offsetof(T, w) == 0 ? Blend::quaternion_w_first : Blend::quaternion;
    } else {
        return Blend::linear;
    }
}

}  // namespace detail

template <class T>
    requires std::is_arithmetic_v<T>
struct ValueTraits<T> : Components<T, 1> {};

template <class T, std::size_t Count>
    requires(std::is_arithmetic_v<T> && Count >= 1 && Count <= 4)
struct ValueTraits<std::array<T, Count>> : Components<T, static_cast<int>(Count)> {};

template <detail::Vector T>
struct ValueTraits<T>
    : Components<decltype(T::x), static_cast<int>(sizeof(T) / sizeof(T::x)), detail::vector_blend<T>()> {};

template <detail::Colour T>
struct ValueTraits<T> : Components<decltype(T::r), static_cast<int>(sizeof(T) / sizeof(T::r))> {};

/// An entity stays what it was until its tween ends.
template <>
struct ValueTraits<Entity> {
    /// Gives `from`, until `t` reaches 1.
    static Entity blend(Entity from, Entity to, float t) noexcept { return t < 1 ? from : to; }
};

/// A value made of numbers, which can be added and measured.
template <class T>
concept Numeric = requires { typename ValueTraits<T>::component_type; };

/// A value that a tween can move.
template <class T>
concept Animatable = Numeric<T> || requires(const T& value) { ValueTraits<T>::blend(value, value, 0.0F); };

namespace detail {

inline constexpr std::size_t max_value_size = 64;

struct ValueType {
    Scalar scalar = Scalar::custom;
    std::uint8_t count = 1;
    std::uint8_t size = 0;
    Blend standard_blend = Blend::linear;
    // For custom values only, which may lie at any alignment.
    void (*blend)(const void* from, const void* to, float t, void* out, Thrown& thrown) = nullptr;
    void (*visit)(Visitor& visitor, std::string_view name, void* value) = nullptr;
    Identity identity{};
};

template <class Number>
consteval Scalar scalar_of() {
    static_assert(sizeof(Number) <= 8 && (sizeof(Number) < 8 || std::is_signed_v<Number>),
                  "tactus: long double and unsigned 64-bit integers cannot be animated");
    constexpr bool is_signed = std::is_signed_v<Number>;
    if (std::is_floating_point_v<Number>) return sizeof(Number) == 4 ? Scalar::f32 : Scalar::f64;
    if (std::is_same_v<Number, bool>) return Scalar::boolean;
    if (sizeof(Number) == 1) return is_signed ? Scalar::i8 : Scalar::u8;
    if (sizeof(Number) == 2) return is_signed ? Scalar::i16 : Scalar::u16;
    if (sizeof(Number) == 4) return is_signed ? Scalar::i32 : Scalar::u32;
    return Scalar::i64;
}

// Whether the members that a vector or a colour is known by are all of the type `Number`.
template <class T, class Number>
consteval bool is_made_of() {
    bool same = true;
    if constexpr (Vector<T>) {
        same = std::is_same_v<decltype(T::y), Number>;
        if constexpr (requires(T v) { v.z; }) same = same && std::is_same_v<decltype(T::z), Number>;
        if constexpr (requires(T v) { v.w; }) same = same && std::is_same_v<decltype(T::w), Number>;
    } else if constexpr (Colour<T>) {
        same = std::is_same_v<decltype(T::g), Number> && std::is_same_v<decltype(T::b), Number>;
        if constexpr (requires(T v) { v.a; }) same = same && std::is_same_v<decltype(T::a), Number>;
    }
    return same;
}

template <class T>
T load_value(const void* bytes) noexcept {
    T value{};
    std::memcpy(static_cast<void*>(&value), bytes, sizeof(T));
    return value;
}

template <class T>
consteval ValueType describe_value() {
    static_assert(std::is_trivially_copyable_v<T> && sizeof(T) <= max_value_size,
                  "tactus: an animated type must be trivially copyable, and at most 64 bytes");
    using Traits = ValueTraits<T>;
    ValueType type{.size = sizeof(T), .identity = identify<T>(sizeof(T))};
    if constexpr (Numeric<T>) {
        using Number = typename Traits::component_type;
        static_assert(Traits::count >= 1 && Traits::count <= 4 && sizeof(T) == sizeof(Number) * Traits::count,
                      "tactus: Components<Number, Count> needs a type that is exactly 1 to 4 such numbers");
        static_assert(
            is_made_of<T, Number>(),
            "tactus: the members of a vector or colour must be of one type; else give ValueTraits a blend");
        type.scalar = scalar_of<Number>();
        type.count = Traits::count;
        type.standard_blend = Traits::standard_blend;
    } else {
        type.blend = [](const void* from, const void* to, float t, void* out, Thrown& thrown) noexcept {
            const auto blend = [&] {
                const T value = Traits::blend(load_value<T>(from), load_value<T>(to), t);
                std::memcpy(out, &value, sizeof(T));
            };
            completes(blend, [&](const char* what) { keep_thrown(thrown, what); });
        };
        if constexpr (Visitable<T>) {
            type.visit = [](Visitor& visitor, std::string_view name, void* bytes) {
                T value = visitor.loading() ? T{} : load_value<T>(bytes);
                visitor(name, value);
                std::memcpy(bytes, &value, sizeof(T));
            };
        }
    }
    return type;
}

template <class T>
TACTUS_VISIBLE inline constexpr ValueType value_type = describe_value<T>();

}  // namespace detail
}  // namespace tactus

#include <tactus/detail/pop_macros.hpp>
