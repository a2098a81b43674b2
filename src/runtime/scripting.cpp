// What loaders of scene files ask a runtime about the game's names, and tell it.

#include "runtime/engine.hpp"

#include <tactus/detail/scripting.hpp>

namespace tactus::detail {
namespace {

bool can_be_called(const Type& type) noexcept {
    return type.invoke != nullptr && !type.makes_task &&
           (type.takes == Takes::nothing ||
            (type.takes == Takes::object && type.argument->construct != nullptr));
}

bool can_be_run(const Type* type) noexcept {
    return type != nullptr && type->hooks != nullptr && type->construct != nullptr && type->copy != nullptr;
}

}  // namespace

void list_names(const Runtime& runtime, Each<GameName> function) {
    Engine& engine = Internals::engine(runtime);
    const Registry& names = engine.core.names;
    const Properties& properties = engine.actions().playback.properties;
    for (PropertyId id{1U}; id < properties.size(); ++id) {
        if (properties[id].name == 0) continue;
        const ValueType& type = *properties[id].access.type;
        function({properties[id].is_variable ? GameName::Kind::variable : GameName::Kind::property,
                  properties.name(id), type.scalar != Scalar::custom ? type.count : 0,
                  same_type(&type, &value_type<Entity>)});
    }
    for (TypeId id{1U}; id < names.type_count(); ++id) {
        const TypeInfo& info = names.type(id);
        const GameName::Kind kind = can_be_run(info.type)  ? GameName::Kind::process
                                    : info.type != nullptr ? GameName::Kind::type
                                                           : GameName::Kind::signal;
        if (info.name != 0) function({kind, names.text(info.name)});
    }
    for (const TextId name : names.function_list()) {
        if (can_be_called(*engine.core.type_of(names.find_function(names.text(name)))))
            function({GameName::Kind::function, names.text(name)});
    }
    for (const EffectDefinition* effect : engine.effects().definitions())
        function({GameName::Kind::effect, names.text(effect->name)});
    for (const TextId name : engine.core.handled_marks) function({GameName::Kind::mark, names.text(name)});
    for (const QueryInfo& query : names.queries())
        function({.kind = GameName::Kind::query, .name = names.text(query.name), .shape = query.shape});
}

void list_fields(Runtime& runtime, const GameName& holder, Each<NamedValue> function) {
    Core& core = Internals::core(runtime);
    const TypeInfo info = holder.kind == GameName::Kind::function
                              ? TypeInfo{core.type_of(core.names.find_function(holder.name))->argument}
                              : core.names.type(core.names.find_type(holder.name));
    auto visit = [&](const NamedQuantity& field) { function({core.names.text(field.name), field.value}); };
    if (info.type != nullptr) list_fields(core, *info.type, Each<NamedQuantity>(visit));
    if (info.defaults == 0) return;
    for (const FieldBlock::Item& item : core.object<FieldBlock>(info.defaults).items())
        visit({item.name, Quantity::of(item.value)});
}

void declare_fields(Runtime& runtime, Signal signal, std::span<const NamedValue> defaults) {
    Registry& names = Internals::core(runtime).names;
    const TypeId id = names.type_id(signal);
    TACTUS_ASSERT(id != 0 && names.type(id).type == nullptr);
    if (const Ref old = names.type(id).defaults) names.library.free(in_store(old));
    const Ref block = make_field_block(names.library, defaults.size());
    std::ranges::transform(defaults, static_cast<FieldBlock*>(names.library.get(block))->items().begin(),
                           [&](const NamedValue& field) {
                               return FieldBlock::Item{names.intern(field.name), field.value.numbers[0]};
                           });
    names.set_defaults(id, as_permanent(block));
}

void stand_in_for_query(Runtime& runtime, std::string_view name, const Quantity& answer) {
    Core& core = Internals::core(runtime);
    auto query = [answer](Context& /*context*/, const QueryCall& call) { *call.result = answer; };
    core.names.add_query({core.names.intern(name), core.keep_for_good(moved(query))});
}

StepSpec call_by_name(const Runtime& runtime, std::string_view name) {
    const Core& core = Internals::core(runtime);
    if (const Ref function = core.names.find_function(name);
        function != 0 && can_be_called(*core.type_of(function))) {
        // Data makes the argument, so a function that takes one gets some, though it is empty.
        static constexpr FormulaSpec no_data;
        const bool takes_data = core.type_of(function)->argument != nullptr;
        return {.op = Op::call, .object = {.kept = function}, .formula = takes_data ? &no_data : nullptr};
    }
    const Type* const type = core.names.type(core.names.find_type(name)).type;
    return {.op = Op::process, .object = {.type = can_be_run(type) ? type : nullptr}};
}

}  // namespace tactus::detail
