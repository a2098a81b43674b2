#include "action/binder.hpp"

namespace tactus::detail {

void Binder::action(std::uint32_t number) noexcept {
    const Ref ref(number);
    if (entity.given()) return;
    if (defined_.find(ref) == 0) return void(fault = unknown_action);
    Core& core = playback_.core;
    const Script script = playback_.set_program(root_, ref);
    for (const Slot& slot : script.slots()) {
        const Binding* binding = find_binding(bindings, slot.key, [&] { return core.names.text(slot.name); });
        const Fault* wrong = nullptr;
        if (binding == nullptr) {
            wrong = &unbound;
        } else if (slot.use != Slot::Use::message) {
            wrong = convert_argument(playback_.properties, slot, *binding, script.local(slot.operand));
        } else if (binding->type != nullptr && binding->type == core.names.type(slot.message_type()).type) {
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
