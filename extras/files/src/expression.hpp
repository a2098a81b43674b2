#pragma once

// Expressions as they were typed. Parsing finds the faults that need no knowledge of names.

#include "report.hpp"

#include <tactus/detail/formula.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tactus::files::detail {

using tactus::detail::Quantity;
using tactus::detail::TermOp;

// Each becomes one term. A `value` is any bare name, a `value_of` any name after a dot, and a `query` any
// function that is not built in.
struct Token {
    TermOp op = TermOp::constant;
    std::uint32_t count = 0;
    Offset at = 0;  // in the file
    std::string_view name{};
    Quantity constant{};
};

struct Expression {
    std::string_view text{};
    Offset at = 0;
    std::vector<Token> tokens{};  // operands before their operators; none after a fault
    std::string parameter{};      // the name by which a step gets its value

    // Its value, if it is just a number.
    [[nodiscard]] std::optional<double> constant() const noexcept {
        const bool is_number =
            tokens.size() == 1 && tokens[0].op == TermOp::constant && tokens[0].constant.size == 1;
        return is_number ? std::optional(tokens[0].constant.numbers[0]) : std::nullopt;
    }
};

// `text` is what the JSON string at `at` in `file` says. One leading "=" is left out.
Expression parse_expression(std::string_view text, std::string_view file, Offset at, Report& report);

// For hints.
std::vector<std::string_view> built_in_functions();

}  // namespace tactus::files::detail
