#pragma once

// How to forge saves, for the fuzzer and for the tests.

#include "persist/wire.hpp"

#include <string>
#include <vector>

namespace world {

namespace tc = tactus;

using Bytes = std::vector<std::byte>;

// A field of a save, to be changed at will.
struct Field {
    std::string name{};
    tc::detail::WireKind kind = tc::detail::WireKind::record;
    std::int64_t integer = 0;
    double real = 0;
    std::string text{};
    std::vector<Field> fields{};

    // The field at a path such as "nodes.2.owner". Precondition: there is one.
    Field& operator[](std::string_view path);
    // Gives a node's record one of the fields that it may leave out.
    Field& add_to_node(std::string_view field_name);
};

// The root record, whose `integer` is the format's version; without fields if `bytes` are no save.
Field parse(const Bytes& bytes);
Bytes serialise(Field& root);
// Changes, removes, doubles or moves a field, mostly to something that another field of its name holds.
void mutate(Field& root, std::uint64_t seed);

}  // namespace world
