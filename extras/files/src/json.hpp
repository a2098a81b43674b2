#pragma once

// JSON that remembers where each key and value stands.

#include "report.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tactus::files::detail {

struct Json {
    enum class Type : std::uint8_t { null, boolean, number, string, array, object };

    Type type = Type::null;
    Offset at = 0;
    Offset key_at = 0;
    double number = 0;  // also a boolean's 0 or 1
    std::string key{};
    std::string text{};
    std::vector<Json> items{};  // an object's are in the byte order of their keys, which are unique

    // An object's member, or null.
    [[nodiscard]] const Json* find(std::string_view name) const noexcept;
};

// Takes comments and trailing commas. A key given twice is reported, and the parse goes on.
std::optional<Json> parse_json(std::string_view text, Report& report);

// `text` as a JSON string, with U+FFFD for bytes that are not UTF-8.
std::string json_string(std::string_view text);
// Whether `json_string` has nothing to mend.
bool is_utf8(std::string_view text);

// The fewest digits that read back as `value`, the same on every platform; `null` unless it is finite.
std::string json_number(double value);
std::string json_number(float value);

}  // namespace tactus::files::detail
