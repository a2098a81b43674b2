#include "action/variables.hpp"

#include "core/report.hpp"

namespace tactus::detail {
namespace {

// Null if the entity has no value of its own.
void* find_variable(const Core& core, Index entity, PropertyId variable) noexcept {
    const Ref ref = core.entity(entity).variables;
    if (ref == 0) return nullptr;
    auto& block = core.object<VariableBlock>(ref);
    for (std::uint32_t offset = 0; offset < block.used; offset += block.at(offset).room()) {
        if (block.at(offset).property == variable) return block.at(offset).value();
    }
    return nullptr;
}

struct VariableAccessor {
    const Properties* properties;
    PropertyId id;
    Value initial;

    static bool get(void* self, Key key, void* value) noexcept {
        const auto& own = *static_cast<const VariableAccessor*>(self);
        const void* const found = find_variable(own.properties->core(), Index(key), own.id);
        copy_value(value, found != nullptr ? found : own.initial.data(),
                   (*own.properties)[own.id].access.type->size);
        return true;
    }
    static bool set(void* self, Key key, const void* value) noexcept {
        const auto& own = *static_cast<const VariableAccessor*>(self);
        copy_value(place_variable(*own.properties, Index(key), own.id), value,
                   (*own.properties)[own.id].access.type->size);
        return true;
    }
};

}  // namespace

PropertyId add_variable(Properties& properties, std::string_view name, const ValueType& type,
                        const void* initial, Blend blend, Where where) {
    Core& core = properties.core();
    if (!is_finite(Format(type), initial))
        return refuse(core, ErrorCode::bad_value, where,
                      {"variable \"", name, "\": the value is NaN or infinite"}),
               PropertyId{};
    const PropertyId known = properties.find(name);
    VariableAccessor accessor{&properties, known != 0 ? known : PropertyId(properties.size()), {}};
    copy_value(accessor.initial.data(), initial, type.size);
    const Access access{.type = &type, .get = VariableAccessor::get, .set = VariableAccessor::set};
    return properties.add(name, access, moved(accessor), blend, where, true);
}

void* place_variable(const Properties& properties, Index entity, PropertyId variable) {
    Core& core = properties.core();
    if (void* found = find_variable(core, entity, variable)) return found;
    Ref& ref = core.entity(entity).variables;
    VariableBlock empty{};
    VariableBlock& old = ref != 0 ? core.object<VariableBlock>(ref) : empty;
    const auto rank = [&](PropertyId id) { return core.names.hash(properties[id].name); };
    std::uint32_t place = 0;
    while (place < old.used && rank(old.at(place).property) < rank(variable)) place += old.at(place).room();

    const VariableBlock::Item item{variable, properties[variable].access.type->size};
    const Ref grown = core.state.objects.allocate(sizeof old + old.used + item.room());
    VariableBlock& block = core.object<VariableBlock>(grown) = {old.count + 1, old.used + item.room()};
    if (place != 0) std::memcpy(&block.at(0), &old.at(0), place);
    if (place != old.used) std::memcpy(&block.at(place + item.room()), &old.at(place), old.used - place);
    core.discard(std::exchange(ref, grown));
    return (block.at(place) = item).value();
}

}  // namespace tactus::detail
