#pragma once

// Users' text, written so that a drawing shows it and does not obey it. A control character becomes a space,
// and a byte that is not UTF-8 the replacement character.

#include "core/vec.hpp"

#include <string>
#include <string_view>

namespace tactus::detail {

// For a quoted string.
std::pmr::string graphviz_label(Memory& memory, std::string_view text);
// For a state's description, or what follows an arrow's colon.
std::pmr::string mermaid_label(Memory& memory, std::string_view text);

}  // namespace tactus::detail
