#pragma once

// From an expression to the runtime's terms: this finds what each name stands for, and whether the sizes fit.
// The checks and the builder both do it, at each use of a step.

#include "scope.hpp"
#include "world.hpp"

#include <functional>

namespace tactus::files::detail {

using tactus::detail::TermSpec;

// Which number of a list a name such as `x` or `g` stands for.
std::optional<std::uint32_t> component_named(std::string_view name) noexcept;
// The value of an operand that is neither a parameter nor an expression.
Quantity quantity_of(const Operand& operand, const World& world);

class Translator {
public:
    Translator(const World& world, Report& report) noexcept : world_(world), report_(report) {}

    // Returns the size of its value. A property's term has the file's name for it; its size is in `sizes`.
    int translate(const Expression& expression, const Scope& scope);
    // Of an expression that was translated last time round, as that of a `let` is before the step inside it.
    [[nodiscard]] int size_of(const Operand& operand) const;

    std::vector<TermSpec> terms;
    std::vector<int> sizes;  // by term
    // The fields that `message` may have; nothing if they cannot be told.
    std::optional<Sizes> message_fields;
    // Is told of each parameter.
    std::function<void(const Operand& parameter, const Scope& scope)> on_parameter;

private:
    int translate(const Token& token, const Scope& scope, TermSpec& term);
    int name(const Token& token, const Scope& scope, TermSpec& term);
    int member(const Token& token, const Scope& scope, TermSpec& term);
    int parameter(const Token& token, const Scope& scope, TermSpec& term);
    int field(const Token& token);
    int query(const Token& token);
    int binary(const Token& token);
    int property(int size);
    int numbers(const Token& token, int size);
    int fault(const Token& token, const std::string& text);
    int pop();

    const World& world_;
    Report& report_;
    std::vector<int> stack_;
    std::string_view named_;   // the entity that the last token stood for, if that is known
    std::string_view holder_;  // the same for the one before
    std::map<const Expression*, int> results_;
};

}  // namespace tactus::files::detail
