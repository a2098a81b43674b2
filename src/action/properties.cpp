#include "action/properties.hpp"

#include "core/report.hpp"

namespace tactus::detail {

Properties::Properties(Core& core)
    : core_(core), records_(core.memory), by_name_(core.memory), by_pointee_(core.memory) {
    records_.push_back({});
}

PropertyId Properties::add(std::string_view name, const Access& access, const Source& accessor, Blend blend,
                           Where where) {
    if (!check_name(core_, name, where)) return 0;
    if (blend == Blend::standard) blend = access.type->standard_blend;
    const char* fault = Format(*access.type).numeric() || blend == Blend::linear
                            ? blend_fault(blend, access.type->count)
                            : "its type has a blend of its own";
    if (fault != nullptr)
        return refuse(core_, ErrorCode::bad_value, where, {"property \"", name, "\": ", fault}), 0;
    PropertyId id = find(name);
    if (id != 0 && records_[id].type != access.type) {
        return refuse(core_, ErrorCode::duplicate_name, where,
                      {"there is a property \"", name, "\" of another type"}),
               0;
    }
    const PropertyRecord record{access.type, &access, core_.object(core_.keep_for_good(accessor)),
                                core_.names.intern(name), blend};
    if (id == 0) {
        id = static_cast<PropertyId>(records_.size());
        records_.push_back({});
        by_name_.set(record.name, id);
    } else if ((records_[id].access->locate == nullptr) != (access.locate == nullptr)) {
        return refuse(core_, ErrorCode::duplicate_name, where,
                      {"property \"", name, "\" cannot change between an accessor, and a getter and setter"}),
               0;
    }
    records_[id] = record;
    return id;
}

PropertyId Properties::resolve(const Target& target) {
    if (target.pointer != nullptr) {
        if (const PropertyId known = by_pointee_.find(key_of(target.type))) return known;
        const auto id = static_cast<PropertyId>(records_.size());
        records_.push_back({.type = target.type, .blend = target.type->standard_blend});
        by_pointee_.set(key_of(target.type), id);
        return id;
    }
    if (target.property >= records_.size() || records_[target.property].access == nullptr) return 0;
    const ValueType& type = *records_[target.property].type;
    if (target.component != whole_value && (target.component >= type.count || type.scalar == Scalar::custom))
        return 0;
    return Format(type, target.component).takes(Format(*target.type)) ? target.property : 0;
}

std::byte* Properties::locate(const Field& field) const noexcept {
    const PropertyRecord& record = records_[field.property];
    return static_cast<std::byte*>(record.access != nullptr ? record.access->find(record.accessor, field.key)
                                                            : pointer_of(field.key));
}

bool Properties::load(const Field& field, Value& whole) const noexcept {
    const PropertyRecord& record = records_[field.property];
    if (record.access != nullptr && record.access->locate == nullptr)
        return record.access->get(record.accessor, field.key, whole.data());
    const std::byte* address = locate(field);
    if (address != nullptr) copy_value(whole.data(), address, record.type->size);
    return address != nullptr;
}

bool Properties::store(const Field& field, const void* value) const noexcept {
    const PropertyRecord& record = records_[field.property];
    if (record.access != nullptr && record.access->locate == nullptr) {
        Value whole{};
        if (field.format.size != record.type->size && !load(field, whole)) return false;
        copy_value(&whole.bytes[field.format.offset], value, field.format.size);
        return record.access->set(record.accessor, field.key, whole.data());
    }
    std::byte* address = locate(field);
    if (address != nullptr) copy_value(address + field.format.offset, value, field.format.size);
    return address != nullptr;
}

}  // namespace tactus::detail
