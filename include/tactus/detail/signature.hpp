#pragma once

// A callback takes an optional context and then an optional argument. Its type alone tells which, so a save
// that names the type is enough to call it again.

#include <tactus/detail/push_macros.hpp>

#include <tactus/function.hpp>

#include <concepts>
#include <type_traits>

namespace tactus {
class Context;
class Durable;
}  // namespace tactus

namespace tactus::detail {

template <class T>
concept ContextParameter = std::same_as<std::remove_cvref_t<T>, Context>;

template <class T>
concept DurableParameter = std::same_as<std::remove_cvref_t<T>, Durable>;

template <class R, bool TakesContext, class A>
struct SignatureOf {
    using Result = R;
    using Argument = std::remove_cvref_t<A>;
    static constexpr bool takes_context = TakesContext;
    static constexpr bool takes_durable = false;
};

template <class R, class... Parameters>
struct Parameterised {};
template <class R>
struct Parameterised<R> : SignatureOf<R, false, void> {};
template <class R, ContextParameter C>
struct Parameterised<R, C> : SignatureOf<R, true, void> {};
template <class R, DurableParameter D>
struct Parameterised<R, D> : SignatureOf<R, true, void> {
    static_assert(!std::is_reference_v<D>, "tactus: a task's function takes its tactus::Durable by value");
    static constexpr bool takes_durable = true;
};
template <class R, class A>
    requires(!ContextParameter<A> && !DurableParameter<A> &&
             std::is_convertible_v<const std::remove_cvref_t<A>&, A>)
struct Parameterised<R, A> : SignatureOf<R, false, A> {};
template <class R, ContextParameter C, class A>
    requires std::is_convertible_v<const std::remove_cvref_t<A>&, A>
struct Parameterised<R, C, A> : SignatureOf<R, true, A> {};

template <class R, class... P>
Parameterised<R, P...> parameters_of(R (*)(P...));
template <class R, class F, class... P>
Parameterised<R, P...> parameters_of(R (F::*)(P...));
template <class R, class F, class... P>
Parameterised<R, P...> parameters_of(R (F::*)(P...) const);

template <class F>
concept PlainCall = requires { parameters_of(&F::operator()); };
template <class F>
concept GenericCall = !PlainCall<F> && requires { parameters_of(&F::template operator()<Context>); };

template <class F>
struct Signature {};
template <class F>
    requires std::is_function_v<F>
struct Signature<F*> : decltype(parameters_of(static_cast<F*>(nullptr))){};
template <PlainCall F>
struct Signature<F> : decltype(parameters_of(&F::operator())){};
template <GenericCall F>
struct Signature<F> : decltype(parameters_of(&F::template operator()<Context>)) {};
template <class A, class R>
struct Signature<Function<A, R>> : SignatureOf<R, true, A> {};

template <class F>
concept Callback = requires { typename Signature<F>::Result; };
template <class F>
using ArgumentOf = typename Signature<F>::Argument;
template <class F>
using ResultOf = typename Signature<F>::Result;

// A callback that makes a coroutine.
template <class F>
concept TaskFunction = Callback<F> && requires { typename ResultOf<F>::promise_type; };

// A callback that can be given an `A`, and is free to take nothing.
template <class F, class A = void>
concept CallbackFor =
    Callback<F> && !TaskFunction<F> && (std::is_void_v<ArgumentOf<F>> || std::same_as<ArgumentOf<F>, A>);

template <class F, class A = void>
concept PredicateFor = CallbackFor<F, A> && std::same_as<ResultOf<F>, bool>;

// A callback whose argument says which messages it is for.
template <class F>
concept Handler = Callback<F> && !TaskFunction<F> && !std::is_void_v<ArgumentOf<F>>;

}  // namespace tactus::detail

#include <tactus/detail/pop_macros.hpp>
