#include "action/properties.hpp"

#include "core/report.hpp"

namespace tactus::detail {
namespace {

void* find_pointee(void* /*accessor*/, Key key) noexcept {
    return pointer_of(key);
}

void locate_pointees(void* /*accessor*/, const Key* keys, std::size_t count, std::byte** fields) noexcept {
    for (std::size_t i = 0; i < count; ++i) fields[i] = static_cast<std::byte*>(pointer_of(keys[i]));
}

}  // namespace

Properties::Properties(Core& core) : core_(core) {
    records_.push_back({});
}

TACTUS_RARE PropertyId Properties::add(std::string_view name, const Access& access, const Source& accessor,
                                       Blend blend, Where where, bool is_variable) {
    if (!check_name(core_, name, where)) return 0;
    if (blend == Blend::standard) blend = access.type->standard_blend;
    const char* fault = Format(*access.type).numeric() || blend == Blend::linear
                            ? blend_fault(blend, access.type->count)
                            : "its type has a blend of its own";
    if (fault != nullptr)
        return refuse(core_, ErrorCode::bad_value, where, {"property \"", name, "\": ", fault}), PropertyId{};
    PropertyId id = find(name);
    if (id != 0 && !same_type(records_[id].access.type, access.type))
        return refuse(core_, ErrorCode::duplicate_name, where,
                      {"there is a property \"", name, "\" of another type"}),
               PropertyId{};
    if (id != 0 && records_[id].is_variable != is_variable)
        return refuse(core_, ErrorCode::duplicate_name, where,
                      {"\"", name, "\" cannot be both a variable and a field of the game"}),
               PropertyId{};
    const PropertyRecord record{access, core_.object(core_.keep_for_good(accessor)), core_.names.intern(name),
                                blend, is_variable};
    if (id == 0) {
        id = static_cast<PropertyId>(records_.size());
        records_.push_back({});
        by_name_.set(record.name, id);
    } else if ((records_[id].access.locate == nullptr) != (access.locate == nullptr)) {
        return refuse(core_, ErrorCode::duplicate_name, where,
                      {"property \"", name, "\" cannot change between an accessor, and a getter and setter"}),
               PropertyId{};
    }
    records_[id] = record;
    return id;
}

// Modules that each have a table for the type share one record, so that their tweens meet.
TACTUS_RARE PropertyId Properties::add_pointee(const ValueType& type) {
    std::size_t at = 1;
    while (at < records_.size() && (records_[at].name != 0 || !same_type(records_[at].access.type, &type)))
        ++at;
    if (at == records_.size())
        records_.push_back({.access = {&type, find_pointee, locate_pointees}, .blend = type.standard_blend});
    by_pointee_.set(key_of(&type), static_cast<PropertyId>(at));
    return static_cast<PropertyId>(at);
}

PropertyId Properties::resolve(const Target& target) {
    if (target.pointer != nullptr) {
        if (const PropertyId known = by_pointee_.find(key_of(target.type))) return known;
        return add_pointee(*target.type);
    }
    if (target.property >= records_.size() || records_[target.property].name == 0) return 0;
    const ValueType& type = *records_[target.property].access.type;
    if (target.component != whole_value && (target.component >= type.count || type.scalar == Scalar::custom))
        return 0;
    return converts(*target.type, Format(type, target.component), &type) ? PropertyId(target.property) : 0;
}

TACTUS_NOINLINE bool Properties::get(const Field& field, void* value) const noexcept {
    const PropertyRecord& record = records_[field.property];
    Value whole;
    if (!record.access.get(record.accessor, field.key, whole.data())) return false;
    copy_value(value, &whole.bytes[field.format.offset], field.format.size);
    return true;
}

TACTUS_NOINLINE bool Properties::set(const Field& field, const void* value) const noexcept {
    const PropertyRecord& record = records_[field.property];
    Value whole;
    const bool is_component = field.format.size != record.access.type->size;
    if (is_component && !record.access.get(record.accessor, field.key, whole.data())) return false;
    copy_value(&whole.bytes[field.format.offset], value, field.format.size);
    return record.access.set(record.accessor, field.key, whole.data());
}

}  // namespace tactus::detail
