#pragma once

// Any game's save or recording as a tree of fields, for `tactus show`.

#include <tactus/detail/push_macros.hpp>

#include <tactus/controller.hpp>
#include <tactus/save.hpp>

#include <cstdint>
#include <span>
#include <string_view>

namespace tactus::detail {

struct StoredField {
    // `end` closes the latest record or list.
    enum class Kind : std::uint8_t { flag, integer, single, real, text, record, list, end };

    Kind kind = Kind::end;
    std::string_view name{};
    std::int64_t integer = 0;  // also of a flag
    double real = 0;           // also of a single
    std::string_view text{};   // any bytes
};

// Tells `visit` of one record, or of nothing if it fails.
[[nodiscard]] Result read_stored(std::span<const std::byte> bytes, Each<StoredField> visit);

}  // namespace tactus::detail

#include <tactus/detail/pop_macros.hpp>
