#pragma once

// Properties whose values the runtime holds. Their key is the node of the entity.
//
// An entity has one block with the variables that were written to it. They are in the order of their names'
// hashes, which does not depend on when each was first written.

#include "action/properties.hpp"

namespace tactus::detail {

struct VariableBlock {
    struct Item {
        PropertyId property;
        std::uint32_t size;  // of the value, which follows, padded to eight bytes

        void* value() noexcept { return this + 1; }
        [[nodiscard]] std::uint32_t room() const noexcept {
            return std::uint32_t{sizeof(Item)} + ((size + 7) / 8 * 8);
        }
    };

    std::uint32_t count;
    std::uint32_t used;  // bytes of items

    Item& at(std::uint32_t offset) noexcept {
        return *reinterpret_cast<Item*>(reinterpret_cast<std::byte*>(this + 1) + offset);
    }
};

// Zero if it is refused. Declaring one again gives it another initial value.
PropertyId add_variable(Properties& properties, std::string_view name, const ValueType& type,
                        const void* initial, Blend blend, Where where);
// The entity's own value. If it has none, it gets one that is not initialised.
void* place_variable(const Properties& properties, Index entity, PropertyId variable);

}  // namespace tactus::detail
