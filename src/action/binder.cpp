#include "action/binder.hpp"

namespace tactus::detail {
namespace {

constexpr Fault invalid_time{ErrorCode::bad_time, "a time is NaN or too long"};
constexpr Fault negative_time{ErrorCode::bad_time, "a time is negative"};
constexpr Fault invalid_speed{ErrorCode::bad_speed, "a speed must be positive and finite"};
constexpr Fault invalid_value{ErrorCode::bad_value, "a value is NaN or infinite"};

TACTUS_INLINE const Fault* convert_to_slot(const Properties& properties, const Slot& slot,
                                           const Binding& binding, void* out) noexcept {
    if (slot.use == Slot::Use::time || slot.use == Slot::Use::entity) {
        if (!(slot.use == Slot::Use::time ? binding.is_time : binding.is_entity)) return &misfit;
        std::memcpy(out, binding.data, 8);
        if (slot.use == Slot::Use::entity) return nullptr;
        const auto time = load_value<Duration>(binding.data);
        return !time.valid() ? &invalid_time : time.flicks() < 0 ? &negative_time : nullptr;
    }
    if (binding.value == nullptr ||
        !converts(*binding.value, slot.format, properties[slot.subject].access.type))
        return &misfit;
    const Format given(*binding.value);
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

}  // namespace

TACTUS_COLD const Fault* convert_argument(const Properties& properties, const Slot& slot,
                                          const Binding& binding, void* out) noexcept {
    return convert_to_slot(properties, slot, binding, out);
}

void Binder::action(Ref ref) noexcept {
    if (entity.given()) return;
    if (defined_.find(ref) == 0) return void(fault = unknown_action);
    Core& core = playback_.core;
    const Script script = playback_.set_program(root_, ref);
    for (const Slot& slot : script.slots()) {
        const Binding* binding = find_binding(bindings, slot.key, core.names.text(slot.name));
        const Fault* wrong = nullptr;
        if (binding == nullptr) {
            wrong = &unbound;
        } else if (slot.use != Slot::Use::message) {
            wrong = convert_to_slot(playback_.properties, slot, *binding, script.local(slot.operand));
        } else if (binding->type != nullptr && binding->type == core.names.type(slot.subject).type) {
            const Ref contents =
                core.keep({.type = binding->type, .object = const_cast<void*>(binding->data)});
            std::memcpy(script.local(slot.operand), &contents, sizeof contents);
        } else {
            wrong = &misfit;
        }
        if (wrong != nullptr) return void(fault = {wrong->code, wrong->text, core.names.text(slot.name)});
    }
}

}  // namespace tactus::detail
