#pragma once

// What an expression of a scene file compiles to: terms for a stack machine, in the order of their running.

#include <tactus/detail/push_macros.hpp>

#include <tactus/detail/inner.hpp>
#include <tactus/ids.hpp>
#include <tactus/time.hpp>
#include <tactus/value.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace tactus {
class Context;
}

namespace tactus::detail {

// A value of an expression: a number, a vector or an entity.
struct Quantity {
    // These numbers are in saves.
    enum class Kind : std::uint32_t {
        absent,
        numbers,
        singles,  // numbers straight from 32-bit floats, which are compared as such
        entity,
    };

    Kind kind = Kind::absent;
    std::uint32_t size = 0;  // of `numbers`
    std::array<double, 4> numbers{};
    Entity entity{};

    static constexpr Quantity of(double number) noexcept { return {Kind::numbers, 1, {number}}; }
    static constexpr Quantity of(Entity id) noexcept { return {.kind = Kind::entity, .entity = id}; }
};

// These numbers are in saves: add to the end.
enum class TermOp : std::uint8_t {
    // These push a value.
    constant,
    self,
    parameter,
    field,  // of the message
    value,  // a property of the step's entity; `count` is its component plus one, or zero
    is_in,
    ready,
    // These replace the top.
    value_of,   // as `value`, for the entity on top
    component,  // `count` is which
    negate,
    deny,
    truth,
    abs,
    alive,
    // These take two, or `clamp` three.
    add,
    subtract,
    multiply,
    divide,
    less,
    at_most,
    greater,
    at_least,
    equal,
    unequal,
    min,
    max,
    distance,
    random,
    clamp,
    // The rest.
    both,    // if the top is false, it becomes 0 and `count` terms are left out; else it is dropped
    either,  // the same, if it is true
    query,   // takes `count` arguments
    store,   // drops the top into a field of a step's data
    stacks,  // pushes those of an effect
};

struct TermSpec {
    TermOp op = TermOp::constant;
    std::uint32_t count = 0;
    std::string_view name{};
    Quantity constant{};
};

// A list of terms, borrowed.
struct FormulaSpec {
    std::string_view text{};  // for errors and the inspector
    std::size_t size = 0;
    const void* source = nullptr;
    TermSpec (*term)(const void* source, std::size_t position) noexcept = nullptr;

    static FormulaSpec of(std::string_view written, std::span<const TermSpec> terms) noexcept {
        return {written, terms.size(), terms.data(), [](const void* all, std::size_t position) noexcept {
                    return static_cast<const TermSpec*>(all)[position];
                }};
    }
};

// What a query is called with.
struct QueryCall {
    std::span<const Quantity> arguments;
    Quantity* result;  // it is left absent if the arguments do not fit
};

template <class T>
concept Quantifiable = Numeric<T> || std::same_as<T, Entity> || std::same_as<T, Duration>;

template <Quantifiable T>
Quantity quantity_of(const T& value) noexcept {
    if constexpr (std::same_as<T, Entity>) {
        return Quantity::of(value);
    } else if constexpr (std::same_as<T, Duration>) {
        return Quantity::of(value.seconds());
    } else {
        using Number = typename ValueTraits<T>::component_type;
        const auto parts = load_value<std::array<Number, ValueTraits<T>::count>>(&value);
        Quantity result{std::same_as<Number, float> ? Quantity::Kind::singles : Quantity::Kind::numbers,
                        ValueTraits<T>::count};
        for (std::size_t i = 0; i < parts.size(); ++i) result.numbers[i] = static_cast<double>(parts[i]);
        return result;
    }
}

// Writes it to `out`, which is of the type. False if it has another shape, or is not finite.
bool convert_quantity(const Quantity& quantity, const ValueType& type, void* out) noexcept;

}  // namespace tactus::detail

#include <tactus/detail/pop_macros.hpp>
