#pragma once

// The game's fields, and how to reach them. Pointer targets count as one unnamed property for each type,
// whose keys are addresses. None of this is rewound.

#include "action/values.hpp"
#include "core/core.hpp"

namespace tactus::detail {

struct PropertyRecord {
    Access access{};  // of a pointer, this takes the key as the address
    void* accessor = nullptr;
    TextId name = 0;  // zero for pointers
    Blend blend = Blend::linear;
    bool is_variable = false;  // its key is the node of the entity
};

// What one tween moves.
struct Field {
    PropertyId property = 0;
    Format format{};
    EntityRecord* entity = nullptr;  // null for a pointer
    Key key = 0;
};

class Properties {
public:
    explicit Properties(Core& core);

    PropertyId add(std::string_view name, const Access& access, const Source& accessor, Blend blend,
                   Where where, bool is_variable = false);
    [[nodiscard]] PropertyId find(std::string_view name) const noexcept {
        return by_name_.find(core_.names.find_text(name));
    }
    // Zero unless the target is sound, and its values convert to the property's.
    PropertyId resolve(const Target& target);
    // The node to read `property` from, or zero. An entity that has ended keeps its variables for its last
    // hooks, but the game's object may be gone.
    [[nodiscard]] Index holder_of(PropertyId property, Entity entity) const noexcept {
        const NodeRef node = core_.state.nodes.recall(entity.integer());
        if (node->kind != KindId::entity || node->has(Node::released)) return {};
        return !node->ended() || (property != 0 && records_[property].is_variable) ? node : Index();
    }

    [[nodiscard]] Core& core() const noexcept { return core_; }
    // One more than the last id.
    [[nodiscard]] std::size_t size() const noexcept { return records_.size(); }
    const PropertyRecord& operator[](PropertyId id) const noexcept { return records_[id]; }
    [[nodiscard]] Format format(PropertyId id, std::uint8_t component) const noexcept {
        return Format(*records_[id].access.type, component);
    }
    [[nodiscard]] std::string_view name(PropertyId id) const noexcept {
        return records_[id].name != 0 ? core_.names.text(records_[id].name) : "pointer";
    }

    // These read and write the field alone. False if the accessor finds nothing.
    template <std::size_t Floats = 0>
    TACTUS_INLINE bool load(const Field& field, void* value) const noexcept {
        const PropertyRecord& record = records_[field.property];
        if (record.access.find == nullptr) return get(field, value);
        const auto* whole = static_cast<const std::byte*>(record.access.find(record.accessor, field.key));
        if (whole != nullptr) copy_value<Floats>(value, whole + field.format.offset, field.format.size);
        return whole != nullptr;
    }
    template <std::size_t Floats = 0>
    TACTUS_INLINE bool store(const Field& field, const void* value) const noexcept {
        const PropertyRecord& record = records_[field.property];
        if (record.access.find == nullptr) return set(field, value);
        auto* whole = static_cast<std::byte*>(record.access.find(record.accessor, field.key));
        if (whole != nullptr) copy_value<Floats>(whole + field.format.offset, value, field.format.size);
        return whole != nullptr;
    }

private:
    PropertyId add_pointee(const ValueType& type);

    // The same, through a getter and a setter.
    bool get(const Field& field, void* value) const noexcept;
    bool set(const Field& field, const void* value) const noexcept;

    Core& core_;
    Vec<PropertyRecord> records_{core_.memory};
    FlatMap<std::uint64_t, PropertyId> by_name_{core_.memory};
    FlatMap<std::uint64_t, PropertyId> by_pointee_{core_.memory};
};

// What conditions that read the field watch.
inline Subject subject_of(const Core& core, const Field& field, Index entity) noexcept {
    const bool has_parts = field.format.numeric();
    const unsigned parts =
        has_parts ? ((1U << field.format.count) - 1) << first_component(field.format) : Subject::all_parts;
    return {core.state.nodes.id(entity), field.property, Subject::What::value,
            static_cast<std::uint8_t>(parts)};
}

inline Key key_of(const void* pointer) noexcept {
    return reinterpret_cast<std::uintptr_t>(pointer);
}
inline void* pointer_of(Key key) noexcept {
    return reinterpret_cast<void*>(static_cast<std::uintptr_t>(key));
}

}  // namespace tactus::detail
