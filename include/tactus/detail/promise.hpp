#pragma once

// The part of a promise that needs no <coroutine>: what can be awaited, and the result.

#include <tactus/detail/push_macros.hpp>

#include <tactus/detail/awaiters.hpp>
#include <tactus/durable.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <exception>
#include <new>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

namespace tactus {
template <class T = void>
class Task;
}

namespace tactus::detail {

template <class T>
class CallAwaiter;
template <bool FirstWins, class... Waits>
struct Several;
template <bool FirstWins, class... Results>
class ForkAwaiter;

template <class W>
concept Timespan = std::convertible_to<W, Duration>;

// A wait that the library awaits for the user, with the user's line.
template <class W>
struct Relayed {
    Relayed(W& what, Where line) noexcept : wait(what), where(line) {}
    W& wait;
    Where where;
};

// The worst match for any argument.
struct NotAWait {
    template <class T>
    NotAWait(const T& /*anything*/) noexcept {}
};

class PromiseBase : public Coroutine {
public:
    class Parked : public Suspends {
    public:
        template <class Coroutine>
        void await_suspend(Coroutine /*coroutine*/) const noexcept {}
        void await_resume() const noexcept {}
    };

    PromiseBase() noexcept {}
    PromiseBase(const PromiseBase&) = delete;
    PromiseBase& operator=(const PromiseBase&) = delete;

    [[nodiscard]] Parked initial_suspend() const noexcept { return {}; }
    [[nodiscard]] Parked final_suspend() const noexcept { return {}; }

#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    ~PromiseBase() {
        if (threw) thrown.~exception_ptr();
    }
    void unhandled_exception() noexcept {
        ::new (&thrown) std::exception_ptr(std::current_exception());
        threw = true;
        if (!is_outermost(*this)) return;
        guarded(context_of(*fiber), [this]() -> bool { std::rethrow_exception(thrown); });
    }
    void rethrow() const {
        if (threw) std::rethrow_exception(thrown);
    }
#else
    ~PromiseBase() {}
    void unhandled_exception() noexcept { std::terminate(); }
    void rethrow() const noexcept {
        if (threw) std::terminate();
    }
#endif

    template <Timespan W>
    SleepAwaiter await_transform(W time, const Where& where = Where::here()) const noexcept {
        return SleepAwaiter({time, where});
    }
    SleepAwaiter await_transform(const Sleep& wait) const noexcept { return SleepAwaiter(wait); }
    FramesAwaiter await_transform(const Frames& wait) const noexcept { return FramesAwaiter(wait); }
    template <class F>
    UntilAwaiter<F> await_transform(Until<F> wait) const {
        return UntilAwaiter<F>(std::move(wait));
    }
    template <class M, class F>
    ReceiveAwaiter<M, F> await_transform(Receive<M, F> wait) const {
        return ReceiveAwaiter<M, F>(std::move(wait));
    }
    template <class Answer, class Question>
    AskAwaiter<Answer, Question> await_transform(Ask<Answer, Question> wait) const {
        return AskAwaiter<Answer, Question>(std::move(wait));
    }
    WorkAwaiter await_transform(Handle work, Where where = Where::here()) const noexcept {
        return {work, where};
    }
    template <Step S>
    WorkAwaiter await_transform(const S& step, Where where = Where::here()) const {
        return {play_awaited(*fiber, StepRef(step), where), where};
    }
    CheckpointAwaiter await_transform(Checkpoint wait) const noexcept {
        return CheckpointAwaiter(wait.where);
    }
    template <class W>
    auto await_transform(Marked<W>&& marked, Where where = Where::here()) const {
        if (!marked.label.empty()) label_wait(*fiber, marked.label);
        if (!marked.skippable) forbid_skipping(*fiber);
        return await_transform(Relayed<W>(marked.wait, where));
    }
    template <class T>
    CallAwaiter<T> await_transform(Task<T>&& task, Where where = Where::here()) const noexcept {
        return {static_cast<Coroutine*>(Inner::release(task)), where};
    }
    template <class T>
    Parked await_transform(const Task<T>& /*task*/) const noexcept {
        static_assert(sizeof(Task<T>) == 0,
                      "tactus: awaiting a task uses it up; write co_await std::move(task)");
        return {};
    }
    template <bool FirstWins, class... Waits>
    auto await_transform(Several<FirstWins, Waits...>&& several, Where where = Where::here()) const {
        return std::move(several).fork(context_of(*fiber), where);
    }
    template <class W>
    auto await_transform(Relayed<W> relayed) const {
        if constexpr (requires { await_transform(std::move(relayed.wait), relayed.where); }) {
            return await_transform(std::move(relayed.wait), relayed.where);
        } else {
            return await_transform(std::move(relayed.wait));
        }
    }
    template <bool Awaitable = false>
    Parked await_transform(NotAWait /*other*/) const noexcept {
        static_assert(Awaitable,
                      "tactus: a task awaits a duration such as 2s, a wait from its context, a handle, a "
                      "step, a Task, or a new any() or all() of those");
        return {};
    }

private:
    // Alive if `threw`. It takes its room with exceptions off too, so that both kinds of code agree on
    // layout.
    union {
        std::exception_ptr thrown;
    };
};

template <class T>
class Returning : public PromiseBase {
public:
    template <std::convertible_to<T> U = T>
    void return_value(U&& value) {
        value_.emplace(std::forward<U>(value));
    }
    T take() {
        rethrow();
        return std::move(*value_);
    }

private:
    std::optional<T> value_;
};

template <>
class Returning<void> : public PromiseBase {
public:
    void return_void() const noexcept {}
    void take() const { rethrow(); }
};

template <class First, class... Rest>
const Context* context_among(const First& first, [[maybe_unused]] const Rest&... rest) noexcept {
    if constexpr (std::same_as<First, Context>) {
        return &first;
    } else if constexpr (std::same_as<First, Durable>) {
        return &Inner::of(first);
    } else {
        return context_among(rest...);
    }
}

template <class T>
class CallAwaiter : public Awaiter<CallAwaiter<T>> {
public:
    CallAwaiter(Coroutine* callee, Where where) noexcept : callee_(callee), where_(where) {}
    void begin(Fiber& fiber) const noexcept { await_call(fiber, callee_, where_); }
    T await_resume() const {
        const OwnedCoroutine returned(callee_);
        return static_cast<Returning<T>*>(callee_)->take();
    }

private:
    Coroutine* callee_;
    Where where_;
};

// What a branch gives in a variant or a tuple.
template <class T>
using Filled = std::conditional_t<std::is_void_v<T>, std::monostate, T>;

template <class T>
Filled<T> take_from(const Branch& branch) {
    auto& promise = *static_cast<Returning<T>*>(branch.coroutine.get());
    if constexpr (std::is_void_v<T>) {
        promise.take();
        return {};
    } else {
        return promise.take();
    }
}

template <bool FirstWins, class... Results>
class ForkAwaiter : public Awaiter<ForkAwaiter<FirstWins, Results...>> {
public:
    ForkAwaiter(Where where, const std::array<Handle, sizeof...(Results)>& adopted,
                Task<Results>... tasks) noexcept
        : where_(where) {
        auto branch = branches_.begin();
        ((branch++->coroutine = OwnedCoroutine(static_cast<Coroutine*>(Inner::release(tasks)))), ...);
        for (std::size_t i = 0; i < adopted.size(); ++i) branches_[i].adopted = adopted[i];
    }

    void begin(Fiber& fiber) noexcept {
        fork_ = {.branches = branches_, .first_wins = FirstWins};
        await_fork(fiber, fork_, where_);
    }
    auto await_resume() {
        const Branches branches = std::move(branches_);
        static_cast<PromiseBase*>(branches[fork_.last].coroutine.get())->rethrow();
        return collect(branches, std::index_sequence_for<Results...>());
    }

private:
    using Branches = std::array<Branch, sizeof...(Results)>;

    template <std::size_t... Index>
    auto collect(const Branches& branches, std::index_sequence<Index...> /*all*/) const {
        if constexpr (FirstWins) {
            using Winner = std::variant<Filled<Results>...>;
            constexpr std::array<Winner (*)(const Branch&), sizeof...(Results)> takers{
                take_winner<Winner, Index, Results>...};
            return takers[fork_.last](branches[fork_.last]);
        } else {
            return std::tuple<Filled<Results>...>{take_from<Results>(branches[Index])...};
        }
    }
    template <class Winner, std::size_t Index, class T>
    static Winner take_winner(const Branch& branch) {
        return Winner(std::in_place_index<Index>, take_from<T>(branch));
    }

    Branches branches_;
    Fork fork_;
    Where where_;
};

}  // namespace tactus::detail

#include <tactus/detail/pop_macros.hpp>
