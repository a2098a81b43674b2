#pragma once

// Tasks: work that is written from top to bottom, as a coroutine.

#include <tactus/detail/push_macros.hpp>

#include <tactus/context.hpp>
#include <tactus/detail/always_inline.hpp>
#include <tactus/detail/promise.hpp>
#include <tactus/durable.hpp>
#include <tactus/received.hpp>

#include <array>
#include <concepts>
#include <coroutine>
#include <cstddef>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

namespace tactus {
namespace detail {

template <class Result, bool BorrowsContext>
class Promise : public Result::promise_type {
public:
    static constexpr bool is_of_durable_task = requires { Result::keeps_a_journal; };

    template <class... Parameters>
    explicit Promise([[maybe_unused]] const Parameters&... parameters) noexcept {
        if constexpr (BorrowsContext) this->borrowed = context_among(parameters...);
    }

    // Inlined, or g++ takes a template operator new for a mismatch with its delete.
    template <class... Parameters>
    TACTUS_ALWAYS_INLINE static void* operator new(std::size_t size, const Parameters&... parameters) {
        return allocate_coroutine(*context_among(parameters...), size);
    }
    static void operator delete(void* memory) noexcept { free_coroutine(memory); }

    Result get_return_object() noexcept {
        this->address = std::coroutine_handle<Promise>::from_promise(*this).address();
        return Result(this);
    }
};

template <class Result, class... Parameters>
struct TraitsOf {
    static constexpr bool is_durable = requires { Result::keeps_a_journal; };
    static_assert(is_durable || ((ContextParameter<Parameters> || DurableParameter<Parameters>) || ...),
                  "tactus: a task needs a tactus::Context among its parameters, for its memory");
    static_assert(!is_durable ||
                      ((std::same_as<Parameters, Durable> || ...) && !(ContextParameter<Parameters> || ...)),
                  "tactus: a DurableTask takes a tactus::Durable by value, and no Context");
    using promise_type =
        Promise<Result, ((ContextParameter<Parameters> && std::is_reference_v<Parameters>) || ...)>;
};

}  // namespace detail

/// What a coroutine returns. The coroutine has a `Context` or a `Durable` among its parameters, and does
/// nothing until it is spawned or awaited. It must not outlive that context's runtime. It can await:
///
/// - a duration, and the context's `wait`, `frames`, `wait_until`, `receive` and `request`;
/// - a `Handle`, or a step, which it plays: these give an `Outcome`;
/// - another `Task<T>`, which runs as a part of it and gives its `T`, or throws what it threw;
/// - `any` or `all` of those.
///
/// A task that has been ended stops at its next `co_await`, and its locals are destroyed, innermost first.
template <class T>
class [[nodiscard]] Task {
    static_assert(!std::is_reference_v<T>, "tactus: a task returns a value; use a pointer for a reference");

public:
    /// Not API.
    using promise_type = detail::Returning<T>;
    /// Not API.
    explicit Task(detail::Coroutine* coroutine) noexcept : coroutine_(coroutine) {}

private:
    friend struct detail::Inner;

    detail::OwnedCoroutine coroutine_;
};

/// A `Task<>` that can be saved while it runs: loading calls its function afresh. The function is a
/// registered type, which is saved through its `visit`, or comes from `Runtime::function`.
class [[nodiscard]] RestartingTask : public Task<> {
public:
    using Task::Task;
    /// Not API.
    static constexpr bool restarts_on_load = true;
};

/// A `Task<>` that goes into snapshots, saves and hashes at any wait, and goes on exactly. Its function takes
/// a `Durable`, and is copyable; to be saved, it is a registered type or comes from `Runtime::function`.
class [[nodiscard]] DurableTask : public Task<> {
public:
    using Task::Task;
    /// Not API.
    static constexpr bool keeps_a_journal = true;
};

namespace detail {

// Work that was started in the argument of an `any` or an `all`, and so ends with its branch. A durable
// task may end while it has no coroutines, so there the branch's node sees to that as well.
class Adopted {
public:
    explicit Adopted(const Started& work) noexcept : work_(work), context_(Inner::of(work)) {}
    explicit Adopted(const Played& work) noexcept : work_(work), context_(Inner::of(work)) {}
    Adopted(Adopted&& other) noexcept : work_(std::exchange(other.work_, {})), context_(other.context_) {}
    Adopted& operator=(Adopted&&) = delete;
    ~Adopted() {
        if (work_) cancel_adopted(context_, work_);
    }

    operator Handle() const noexcept { return work_; }

private:
    Handle work_;
    Context context_;
};

template <class W>
Handle adopted_by(const W& wait) noexcept {
    if constexpr (std::same_as<W, Adopted>) return wait;
    return {};
}
template <class W>
Handle adopted_by(const Marked<W>& marked) noexcept {
    return adopted_by(marked.wait);
}

// How an argument of `any` or `all` is kept.
template <class W>
using Kept =
    std::conditional_t<std::same_as<W, Started> || std::same_as<W, Played>, Adopted, std::decay_t<W>>;

template <class W>
Marked<Kept<W>> mark_wait(W&& wait, std::string_view label, bool skippable) {
    static_assert(
        !requires { typename std::remove_cvref_t<W>::promise_type; },
        "tactus: a Task is no wait of its own; mark those inside it, or wrap it in all()");
    return {std::forward<W>(wait), label, skippable};
}

template <class W>
using Awaited = decltype(std::declval<PromiseBase&>().await_transform(std::declval<W>()).await_resume());

template <class W>
Task<Awaited<W>> run_branch(const Context& /*context*/, W wait, Where where) {
    co_return co_await Relayed<W>(wait, where);
}

template <class W>
Task<Awaited<W>> branch(const Context& context, W wait, Where where) {
    if constexpr (std::derived_from<W, Task<Awaited<W>>>) {
        return wait;
    } else {
        return run_branch(context, std::move(wait), where);
    }
}

template <bool FirstWins, class... Waits>
struct [[nodiscard]] Several {
    static_assert(sizeof...(Waits) > 0, "tactus: any() and all() need something to wait for");

    template <class... Given>
    explicit Several(std::in_place_t /*tag*/, Given&&... given) : waits(std::forward<Given>(given)...) {
        static_assert((std::constructible_from<Waits, Given> && ...),
                      "tactus: any() and all() use a task up; pass std::move(task)");
    }

    ForkAwaiter<FirstWins, Awaited<Waits>...> fork(const Context& context, Where where) && {
        const auto make = [&](Waits&... each) {
            const std::array<Handle, sizeof...(Waits)> adopted{adopted_by(each)...};
            return ForkAwaiter<FirstWins, Awaited<Waits>...>(where, adopted,
                                                             branch(context, std::move(each), where)...);
        };
        return std::apply(make, waits);
    }

    std::tuple<Waits...> waits;
};

}  // namespace detail

/// Awaits several things at once, until the first of them ends. They begin in the order given. It gives a
/// `std::variant` of their results, with `std::monostate` for none, whose `index()` is the winner's.
///
/// The others are cancelled, with all that they started. So is work that was started right in the argument,
/// as by `any(ctx.play(walk), 2s)`; a handle that you have kept is only watched.
template <class... Waits>
detail::Several<true, detail::Kept<Waits>...> any(Waits&&... waits) {
    return detail::Several<true, detail::Kept<Waits>...>(std::in_place, std::forward<Waits>(waits)...);
}

/// Awaits several things at once, until all have ended in any way. It gives a `std::tuple` of their results.
template <class... Waits>
detail::Several<false, detail::Kept<Waits>...> all(Waits&&... waits) {
    return detail::Several<false, detail::Kept<Waits>...>(std::in_place, std::forward<Waits>(waits)...);
}

/// Gives any wait a label, which a durable task's journal must have at that place too, unless it has none. So
/// a patch that moves the wait is noticed.
template <class W>
auto labelled(std::string_view label, W&& wait) {
    return detail::mark_wait(std::forward<W>(wait), label, true);
}

/// Marks any wait as needing the player, so that `Controller::skip` stops there.
template <class W>
    requires(!Step<std::remove_cvref_t<W>>)
auto unskippable(W&& wait) {
    return detail::mark_wait(std::forward<W>(wait), {}, false);
}

}  // namespace tactus

template <class T, class... Parameters>
struct std::coroutine_traits<tactus::Task<T>, Parameters...>
    : tactus::detail::TraitsOf<tactus::Task<T>, Parameters...> {};

template <class... Parameters>
struct std::coroutine_traits<tactus::RestartingTask, Parameters...>
    : tactus::detail::TraitsOf<tactus::RestartingTask, Parameters...> {};

template <class... Parameters>
struct std::coroutine_traits<tactus::DurableTask, Parameters...>
    : tactus::detail::TraitsOf<tactus::DurableTask, Parameters...> {};

#include <tactus/detail/pop_macros.hpp>
