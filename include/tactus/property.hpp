#pragma once

#include <tactus/detail/push_macros.hpp>

#include <tactus/detail/inner.hpp>
#include <tactus/ids.hpp>
#include <tactus/value.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

namespace tactus {

namespace detail {

inline constexpr std::uint8_t whole_value = 0xFF;

// What a tween moves: a named property, or else an address.
struct Target {
    std::uint32_t property = 0;
    std::uint8_t component = whole_value;
    const ValueType* type = nullptr;  // of the values that come with it
    void* pointer = nullptr;
};

}  // namespace detail

/// A named field of the game's entities, from `Runtime::property`. Two properties must not share a field.
template <Animatable T>
class Property {
public:
    /// The type of the field.
    using value_type = T;

    constexpr Property() noexcept = default;

    /// False for the default one, which a refused call returns.
    constexpr explicit operator bool() const noexcept { return id_ != 0; }

    /// One number of a vector or colour, counted from 0. Tweens of different components run side by side.
    [[nodiscard]] constexpr auto component(int index) const noexcept
        requires Numeric<T>
    {
        const int valid = index >= 0 && index < ValueTraits<T>::count ? index : 4;
        const bool is_component = component_ != detail::whole_value && index == 0;
        return detail::Inner::make<Property<typename ValueTraits<T>::component_type>>(
            id_, is_component ? component_ : static_cast<std::uint8_t>(valid));
    }

private:
    friend struct detail::Inner;

    constexpr explicit Property(std::uint32_t id, std::uint8_t component = detail::whole_value) noexcept
        : id_(id), component_(component) {}
    [[nodiscard]] constexpr detail::Target inner() const noexcept {
        return {.property = id_, .component = component_, .type = &detail::value_type<T>};
    }

    std::uint32_t id_ = 0;
    std::uint8_t component_ = detail::whole_value;
};

/// The shape of a property's values.
struct PropertyInfo {
    Scalar scalar = Scalar::f32;  ///< The type of each component.
    int count = 1;                ///< How many components there are.
};

namespace detail {

template <Animatable T>
constexpr Target target_of(Property<T> property) noexcept {
    return Inner::of(property);
}
template <Animatable T>
    requires(!std::is_const_v<T>)
constexpr Target target_of(T* pointer) noexcept {
    return {.type = &value_type<T>, .pointer = pointer};
}

template <class P>
struct TargetValue {
    static_assert(
        sizeof(P) == 0,
        "tactus: a tween's first argument is a Property, or a pointer to a value that is not const");
};
template <class T>
struct TargetValue<Property<T>> {
    using Type = T;
};
template <class T>
    requires(!std::is_const_v<T>)
struct TargetValue<T*> {
    static_assert(Animatable<T>, "tactus: specialise tactus::ValueTraits to say how this type is animated");
    using Type = T;
};
template <class P>
using ValueOf = typename TargetValue<P>::Type;

// Either `find` and `locate`, or `get` and `set`. An accessor that throws counts as having found nothing.
struct Access {
    const ValueType* type = nullptr;
    void* (*find)(void* accessor, Key key) noexcept = nullptr;
    void (*locate)(void* accessor, const Key* keys, std::size_t count, std::byte** fields) noexcept = nullptr;
    bool (*get)(void* accessor, Key key, void* value) noexcept = nullptr;
    bool (*set)(void* accessor, Key key, const void* value) noexcept = nullptr;
    const char* advice = "";  // follows the error for finding nothing
};

template <class F>
consteval const char* advice_of() {
    if constexpr (requires { F::tactus_advice; }) return F::tactus_advice;
    return "";
}

// Wrapped, so that the runtime does not take it for a callback.
template <class T, class F>
struct Accessor {
    F accessor;

    static void* find(void* self, Key key) noexcept {
        void* field = nullptr;
        completes([&] {
            F& accessor = static_cast<Accessor*>(self)->accessor;
            if constexpr (std::is_reference_v<decltype(accessor(key))>) {
                field = &accessor(key);
            } else {
                field = accessor(key);
            }
        });
        return field;
    }

    // Unlike stores to a `void*`, these cannot change what the accessor has captured, so they are vectorised.
    static void locate(void* self, const Key* keys, std::size_t count, std::byte** fields) noexcept {
        F& accessor = static_cast<Accessor*>(self)->accessor;
        const auto all = [&accessor, keys, count, fields] {
            for (std::size_t i = 0; i < count; ++i) {
                if constexpr (std::is_reference_v<decltype(accessor(Key{}))>) {
                    fields[i] = reinterpret_cast<std::byte*>(&accessor(keys[i]));
                } else {
                    fields[i] = reinterpret_cast<std::byte*>(accessor(keys[i]));
                }
            }
        };
        if (completes(all)) return;
        for (std::size_t i = 0; i < count; ++i) fields[i] = static_cast<std::byte*>(find(self, keys[i]));
    }

    static constexpr Access access{
        .type = &value_type<T>, .find = find, .locate = locate, .advice = advice_of<F>()};
};

template <class T, class Get, class Set>
struct GetterSetter {
    Get getter;
    Set setter;

    static bool get(void* self, Key key, void* bytes) noexcept {
        return completes([&] {
            const T value = static_cast<GetterSetter*>(self)->getter(key);
            std::memcpy(bytes, &value, sizeof(T));
        });
    }
    static bool set(void* self, Key key, const void* bytes) noexcept {
        return completes([&] { static_cast<GetterSetter*>(self)->setter(key, load_value<T>(bytes)); });
    }
    static constexpr Access access{.type = &value_type<T>, .get = get, .set = set};
};

}  // namespace detail
}  // namespace tactus

#include <tactus/detail/pop_macros.hpp>
