#pragma once

// Gives parameters their values.

#include "action/playback.hpp"

namespace tactus::detail {

// The first thing that was wrong.
struct Fault {
    ErrorCode code = ErrorCode::none;
    const char* text = "";
    std::string_view subject{};  // a property or parameter

    explicit operator bool() const noexcept { return code != ErrorCode::none; }
};

inline constexpr Fault unbound{ErrorCode::unbound_parameter,
                               "a parameter has no value; give it one with with()"};
inline constexpr Fault unknown_action{ErrorCode::unknown_name, "an action is null, or is another runtime's"};
inline constexpr Fault misfit{ErrorCode::wrong_type, "the value's type does not fit its use"};
inline constexpr Fault invalid_time{ErrorCode::bad_time, "a time is NaN or too long"};
inline constexpr Fault negative_time{ErrorCode::bad_time, "a time is negative"};
inline constexpr Fault invalid_speed{ErrorCode::bad_speed, "a speed must be positive and finite"};
inline constexpr Fault invalid_value{ErrorCode::bad_value, "a value is NaN or infinite"};

// The innermost binding of a name, or null. `name()` gives the name, where its key is not enough.
template <class Name>
const Binding* find_binding(const Binding* binding, std::uint64_t key, Name name) noexcept {
    while (binding != nullptr &&
           (binding->key != key || (binding->name.size() > longest_exact_key && binding->name != name())))
        binding = binding->outer;
    return binding;
}
TACTUS_NOINLINE inline const Binding* find_binding(const Binding* binding, std::string_view name) noexcept {
    return find_binding(binding, name_key(name), [name] { return name; });
}

// A time, an entity, or numbers in `format`.
inline Quantity quantity_from(const Binding& binding, const Format& format) noexcept {
    if (binding.is_time) return quantity_of(load_value<Duration>(binding.data));
    if (binding.is_entity) return quantity_of(load_value<Entity>(binding.data));
    Quantity result{format.scalar == Scalar::f32 ? Quantity::Kind::singles : Quantity::Kind::numbers,
                    format.count};
    std::copy_n(decode(format, binding.data).begin(), format.count, result.numbers.begin());
    return result;
}

TACTUS_NOINLINE inline const Fault* convert_to_quantity(const Binding& binding, void* out) noexcept {
    const Format format = binding.value != nullptr ? Format(*binding.value) : Format();
    if (!binding.is_time && !binding.is_entity && (binding.value == nullptr || !format.numeric()))
        return &misfit;
    const Quantity value = quantity_from(binding, format);
    std::memcpy(out, &value, sizeof value);
    return nullptr;
}

// Checks a parameter's value, or a constant, for a use that is no message, and writes it to `out`. Returns
// what is wrong with it, or null.
TACTUS_INLINE const Fault* convert_argument(const Properties& properties, const Slot& slot,
                                            const Binding& binding, void* out) noexcept {
    if (slot.use == Slot::Use::time || slot.use == Slot::Use::entity) {
        if (!(slot.use == Slot::Use::time ? binding.is_time : binding.is_entity)) return &misfit;
        std::memcpy(out, binding.data, 8);
        const auto time = load_value<Duration>(binding.data);
        if (slot.use == Slot::Use::entity || (time.flicks() >= 0 && time.valid())) return nullptr;
        return time.valid() ? &negative_time : &invalid_time;
    }
    if (slot.use == Slot::Use::quantity) return convert_to_quantity(binding, out);
    if (binding.value == nullptr) return &misfit;
    const Format given(*binding.value);
    if (!converts(*binding.value, slot.format,
                  given.numeric() ? nullptr : properties[slot.property()].access.type))
        return &misfit;
    if (slot.use == Slot::Use::speed) {
        const double speed = given.scalar == Scalar::f64   ? load_value<double>(binding.data)
                             : given.scalar == Scalar::f32 ? decode_floats<1>(given, binding.data)[0]
                                                           : decode(given, binding.data)[0];
        std::memcpy(out, &speed, sizeof speed);
        return speed > 0 && std::isfinite(speed) ? nullptr : &invalid_speed;
    }
    if (given.scalar == slot.format.scalar) {
        copy_value(out, binding.data, given.size);
    } else {
        convert(given, binding.data, slot.format, out);
    }
    return is_finite(given, binding.data) ? nullptr : &invalid_value;
}

}  // namespace tactus::detail
