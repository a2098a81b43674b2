#pragma once

// The fields of messages and other data, by name, for scene files. Those of a C++ type are the ones that it
// visits. A signal carries its own in a block, and the rest have the defaults that were declared for it.

#include "core/core.hpp"

#include <tactus/detail/formula.hpp>

namespace tactus::detail {

struct NamedQuantity {
    TextId name;
    Quantity value;
};

// It is followed by its items.
struct alignas(double) FieldBlock {
    struct Item {
        TextId name;
        double value;
    };

    std::size_t size;

    [[nodiscard]] std::span<Item> items() noexcept { return {reinterpret_cast<Item*>(this + 1), size}; }
};

// A block in `store`, whose items are blank.
Ref make_field_block(Store& store, std::size_t size);

// Absent if the message has no such field. `contents` are those of a message of the type.
Quantity read_field(const Core& core, TypeId type, const void* contents, std::string_view name);
// Returns the first field that the object lacks, or that does not fit; zero if there is none.
TextId write_fields(const Core& core, const Type& type, void* object, std::span<const NamedQuantity> fields);
// Calls `visit` with the name and the default value of each field of a default object.
void list_fields(Core& core, const Type& type, Each<NamedQuantity> visit);

// Calls `callback`. If it takes an object, that is `given`, or else a default one with `fields`. Returns what
// the callback does. If the data does not fit, the context's work fails.
bool call_with_data(Core& core, Ref callback, Context&& context, Ref given,
                    std::span<const NamedQuantity> fields);

}  // namespace tactus::detail
