// The interpreter's steps that work something out: formulas, `let`, and the data of messages, marks and
// calls.

#include "action/trees.hpp"

#include <cmath>

namespace tactus::detail {

// A fault fails the whole play, whatever steps are around this one.
Quantity Trees::evaluate(Interpreter& it, const Instruction& step) {
    const auto self = it.core_.id<Entity>(it.play_node_.entity);
    FormulaScope scope{it.script_, it.context(step),
                       step.entity != 0 ? it.script_.get<Entity>(step.entity) : self, self};
    Quantity result;
    const std::pmr::string fault = formulas.evaluate(scope, step.details, result);
    if (fault.empty()) return result;
    if (!it.play_node_.ended()) fail(it.core_, it.play_, ErrorCode::bad_value, {fault});
    return {};
}

bool Trees::holds(Interpreter& it, const Instruction& step) {
    return is_true(evaluate(it, step));
}

double Trees::score(Interpreter& it, const Instruction& step) {
    const Noting noting(it.core_, it.readings_ != 0);
    Quantity result = Quantity::of(0.0);
    step.object != 0 ? void(it.core_.call(step.object, it.context(step), nullptr, result.numbers.data()))
                     : void(result = evaluate(it, step));
    if (result.size == 1 && std::isfinite(result.numbers[0])) return result.numbers[0];
    if (!it.interrupted())
        fail(it.core_, it.play_, ErrorCode::bad_value, {"a score or a weight is no finite number"});
    return 0;
}

bool Trees::compute(Interpreter& it, const Instruction& step, std::uint32_t pc) {
    Quantity result;
    {
        const Noting noting(it.core_, it.readings_ != 0);
        Value given{};
        step.object != 0 ? void(it.core_.call(step.object, it.context(step), nullptr, given.data()))
                         : void(result = evaluate(it, step));
        if (step.object != 0) {
            const Binding binding{.data = given.data(),
                                  .is_time = step.has(StepFlag::gives_time),
                                  .is_entity = step.has(StepFlag::gives_entity)};
            result = quantity_from(binding, step.format);
        }
    }
    if (it.interrupted()) return false;
    const std::pmr::string fault = fill_slots(it.playback_.properties, it.script_, pc, result);
    if (!fault.empty()) fail(it.core_, it.play_, ErrorCode::bad_value, {fault});
    return !it.interrupted();
}

void Trees::keep_fields(const Script& script, const Delivery& delivery) {
    const Core& core = playback_.core;
    for (const Slot& slot : script.slots()) {
        if (slot.maker != Slot::from_message) continue;
        const Quantity value = field_of(core, delivery, core.names.text(slot.name));
        std::memcpy(script.local(slot.operand), &value, sizeof value);
    }
}

MessageId Trees::send_fields(const Address& address, TypeId type, std::span<const NamedQuantity> fields,
                             Entity from, const SendOptions& options, Where where) {
    Core& core = playback_.core;
    MessageStore& store = playback_.messages.store;
    Letter letter{Inner::make<Signal>(type)};
    const Type* const own = core.names.type(type).type;
    const auto turn_down = [&](TextId name) {
        return refuse(core, ErrorCode::wrong_type, where,
                      {"message ", core.names.type_name(type), " has no field \"", core.names.text(name),
                       "\" that takes its value"}),
               MessageId();
    };
    if (own != nullptr) {
        if (own->construct == nullptr) return turn_down(fields.front().name);
        const Ref made = core.keep({.type = own});
        const TextId missed = write_fields(core, *own, letter.object = core.object(made), fields);
        letter.movable = true;
        const MessageId sent =
            missed != 0 ? turn_down(missed) : store.send(address, letter, from, options, where);
        core.discard(made);
        return sent;
    }
    for (const NamedQuantity& field : fields) {
        if (field.value.size != 1) return turn_down(field.name);
    }
    const MessageId sent = store.send(address, letter, from, options, where);
    if (!sent) return sent;
    const Ref block = store.state.slots[store.find(sent)].box.contents =
        make_field_block(core.state.objects, fields.size());
    std::ranges::transform(
        fields, core.object<FieldBlock>(block).items().begin(),
        [](const NamedQuantity& field) { return FieldBlock::Item{field.name, field.value.numbers[0]}; });
    return sent;
}

bool Trees::change_effect(const Instruction& step, Index entity, Entity from,
                          std::span<const NamedQuantity> data, Where where) {
    Core& core = playback_.core;
    const EffectDefinition* const definition = effects.need(core.names.text(TextId(step.subject)), where);
    if (definition == nullptr) return false;
    if (step.op == Op::remove) {
        const NodeRef effect = effects.find_on(entity, *definition);
        return effect == 0 || effects.remove(effect, where);
    }
    ApplyOptions options{.from = from};
    for (const auto& [name, value] : data) {
        const std::string_view option = core.names.text(name);
        if (value.kind == Quantity::Kind::entity || value.size != 1 ||
            (option != "time" && option != "strength"))
            return refuse(core, ErrorCode::wrong_type, where,
                          {"an apply takes one number each for its time and its strength"});
        if (option == "time") {
            options.time = value.numbers[0] == forever.seconds() ? forever : Duration(value.numbers[0]);
        } else {
            options.strength = value.numbers[0];
        }
    }
    return static_cast<bool>(effects.apply(entity, *definition, options, where));
}

// A step that has data, or is about an effect.
Progress Trees::perform(Interpreter& it, const Instruction& step) {
    Core& core = it.core_;
    Scratch<NamedQuantity> fields(playback_.stored);
    if (step.details != 0) evaluate(it, step);
    if (it.interrupted()) return Progress::gone;
    const std::span<const NamedQuantity> data(fields.begin(), fields.size());
    if (traits_of(step.op).changes_effect) {
        // Working out the data may have destroyed it.
        Index target = 0;
        if (!playback_.find_target(it.play_node_, it.script_, step, target)) return entity_gone;
        const bool accepted =
            change_effect(step, target, core.id<Entity>(it.play_node_.entity), data, site_of(core, it.play_));
        return it.checked(accepted ? Progress::done : Progress(Progress::failure, Reason::error));
    }
    if (step.op == Op::send) {
        const auto own = core.id<Entity>(it.play_node_.entity);
        const MessageId sent = data.empty() ? MessageId()
                                            : send_fields(it.address(step), step.message_type(), data, own,
                                                          it.send_options(step), site_of(core, it.play_));
        return it.checked(sent ? Progress::done : Progress(Progress::failure, Reason::error));
    }
    if (step.op == Op::mark) {
        announce_mark(core, it.context(step), core.names.text(TextId(step.subject)), {step.object, &data});
    } else {
        call_with_data(core, step.object, it.context(step), 0, data);
    }
    return it.checked(Progress::done);
}

bool Trees::fill_process(Interpreter& it, const Instruction& step, Ref process) {
    Core& core = it.core_;
    Scratch<NamedQuantity> fields(playback_.stored);
    evaluate(it, step);
    if (it.interrupted()) return false;
    const Type& type = *core.type_of(process);
    if (const TextId missed = write_fields(core, type, core.object(process), {fields.begin(), fields.size()}))
        fail(core, it.play_, ErrorCode::wrong_type,
             {core.names.type_name(type), " has no field \"", core.names.text(missed),
              "\" that takes its value"});
    return !it.interrupted();
}

}  // namespace tactus::detail
