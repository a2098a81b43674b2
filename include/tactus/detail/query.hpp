#pragma once

// Fits a game's function to the expressions of scene files.

#include <tactus/detail/push_macros.hpp>

#include <tactus/context.hpp>
#include <tactus/detail/formula.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <type_traits>
#include <utility>

namespace tactus::detail {

inline constexpr std::size_t max_query_arguments = 4;

// How many numbers each value has; zero for an entity.
struct QueryShape {
    std::uint8_t result = 1;
    std::uint8_t count = 0;
    std::array<std::uint8_t, max_query_arguments> arguments{};
};

template <class T>
consteval std::uint8_t size_in_query() {
    static_assert(Quantifiable<T>, "tactus: a query takes and gives numbers, vectors, times and entities");
    if constexpr (Numeric<T>) return ValueTraits<T>::count;
    return std::same_as<T, Duration> ? 1 : 0;
}

template <class R, class... A>
struct QuerySignature {
    static_assert(sizeof...(A) <= max_query_arguments, "tactus: a query takes at most four values");
    using Arguments = std::tuple<std::remove_cvref_t<A>...>;
    static constexpr QueryShape shape{
        size_in_query<R>(), sizeof...(A), {size_in_query<std::remove_cvref_t<A>>()...}};
};

template <class R, ContextParameter C, class... A>
QuerySignature<R, A...> query_signature(R (*)(C, A...));
template <class R, class F, ContextParameter C, class... A>
QuerySignature<R, A...> query_signature(R (F::*)(C, A...));
template <class R, class F, ContextParameter C, class... A>
QuerySignature<R, A...> query_signature(R (F::*)(C, A...) const);
template <class F>
auto query_signature(const F&) -> decltype(query_signature(&F::operator()));

template <class T>
bool take_argument(const Quantity& given, T& value) noexcept {
    if constexpr (std::same_as<T, Duration>) {
        return value = given.numbers[0], given.size == 1 && value.valid();
    } else {
        return convert_quantity(given, value_type<T>, &value);
    }
}

template <class F>
struct Query {
    static_assert(
        requires(F given) { query_signature(given); },
        "tactus: a query takes (tactus::Context&) first, and no `auto`");
    using Signature = decltype(query_signature(std::declval<F>()));

    static constexpr QueryShape shape() noexcept { return Signature::shape; }
    void operator()(Context& context, const QueryCall& call) {
        if (call.arguments.size() != shape().count) return;
        const auto answer = [&](auto&... values) {
            [[maybe_unused]] std::size_t next = 0;
            if ((take_argument(call.arguments[next++], values) && ...))
                *call.result = quantity_of(function(context, values...));
        };
        typename Signature::Arguments arguments{};
        std::apply(answer, arguments);
    }

    F function;
};

}  // namespace tactus::detail

#include <tactus/detail/pop_macros.hpp>
