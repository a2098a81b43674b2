#pragma once

// How a state machine is described:
//
//     tactus::Chart chart = rt.chart<Miner>("miner");
//     chart.state("dig").play(swing).on<Hit>().only_if(hurts).to("hurt").after(2s).to("rest");
//     chart.state("hurt").enter(cry).after(1s).back();
//     chart.state("rest").when(rested).to("dig");
//     rt.start(rt.define(chart), entity, Miner{.gold = 3});
//
// States go by name, so a transition may name one that is declared later. Mistakes are collected, and told
// when the chart is checked or defined. Names are copied. Callbacks are shared by all instances, and are
// neither rewound nor saved: keep what changes in the machine's data.

#include <tactus/detail/push_macros.hpp>

#include <tactus/context.hpp>
#include <tactus/machine.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

namespace tactus {

class Transition;

/// How much a history state remembers.
enum class History : std::uint8_t {
    shallow,  ///< Which child of its parent was active.
    deep,     ///< All the states that were active below its parent.
};

/// How a state defers.
struct DeferOptions {
    /// The states around it are not offered the message, as in UML. Its own transitions, those inside it and
    /// those of other regions still come first.
    bool outranks_ancestors = false;
    /// If not zero, it keeps only this many, and drops the oldest: 1 makes a buffer for a key press. For
    /// `defer_all`, all types count together. It is at most `max_newest`.
    int newest = 0;
    /// It drops a message this long after it first kept it, on the machine's clock.
    Duration time = forever;

    /// The most that `newest` can be.
    static constexpr int max_newest = 1024;
};

namespace detail {

struct Draft;

enum class StateHook : std::uint8_t { enter, exit, update, body };
enum class Trigger : std::uint8_t {
    message,
    handler,
    timeout,
    condition,
    always,
    success,
    failure,
    end,
    final,
    watch
};

}  // namespace detail

/// One state of a `Chart`, for as long as that lives. Each call adds to it, and returns it unless it says
/// otherwise. Several hooks of one kind run in the order given, and transitions are tried in that order.
class State {
public:
    // ---- Structure

    /// Declares a state inside this one, and returns the new one. Its name is unique in the chart.
    State state(std::string_view name, Where where = Where::here()) const;
    /// Names the descendant that is entered by default, instead of the first child that is no history; for
    /// a history, where it leads while it remembers nothing. Call it again for each other region.
    State initial(std::string_view name, Where where = Where::here()) const;
    /// Makes its children regions, which are all active together.
    State parallel() const;
    /// Makes it a final state, whose entry completes its parent. A machine succeeds when its root is
    /// complete and takes no `on_final` transition.
    State final() const;
    /// Makes it a history of its parent: never active, it leads to what was when the parent was last left.
    State history(History depth = History::shallow) const;
    /// Adds a name that it used to have, for saves and for machines that run an older chart.
    State formerly(std::string_view name, Where where = Where::here()) const;

    // ---- Hooks. What they start belongs to the state, and is cancelled before its exit hooks run.

    /// Calls `hook` when it is entered.
    template <class F>
    State enter(F hook, Where where = Where::here()) const {
        detail::need_callback<F>();
        return add_hook(detail::StateHook::enter, detail::moved(hook), where);
    }
    /// Calls `hook` when it is left, also because the machine ends. What that starts belongs to the machine.
    template <class F>
    State exit(F hook, Where where = Where::here()) const {
        detail::need_callback<F>();
        return add_hook(detail::StateHook::exit, detail::moved(hook), where);
    }
    /// Calls `hook`, which may take a `Duration`, in each frame, outer states first.
    template <class F>
    State update(F hook, Where where = Where::here()) const {
        detail::need_callback<F, Duration>();
        return add_hook(detail::StateHook::update, detail::moved(hook), where);
    }
    /// Calls `handler` for each message of the type that it takes. It ranks with the transitions, and takes
    /// the message unless it returns false.
    template <class F>
        requires(!std::same_as<F, Where>)
    State on(F handler, Where where = Where::here()) const;
    /// The same, for `signal`.
    template <class F>
    State on(Signal signal, F handler, Where where = Where::here()) const;

    /// Keeps each message of type `M` that no state takes, and offers it again once this state is left.
    template <class M>
    State defer(Where where = Where::here()) const {
        return defer<M>(DeferOptions(), where);
    }
    /// The same, with options.
    template <class M>
    State defer(const DeferOptions& options, Where where = Where::here()) const {
        const detail::Topic topic = detail::topic_of<M>();
        return add_deferral(&topic, options, where);
    }
    /// The same, for `signal`.
    State defer(Signal signal, Where where = Where::here()) const {
        return defer(signal, DeferOptions(), where);
    }
    /// The same, for `signal`, with options.
    State defer(Signal signal, const DeferOptions& options, Where where = Where::here()) const {
        const detail::Topic topic = signal;
        return add_deferral(&topic, options, where);
    }
    /// As `defer`, for messages of every type.
    State defer_all() const;
    /// The same, with options.
    State defer_all(const DeferOptions& options) const;

    // ---- The body: one piece of work that starts after the enter hooks, and whose end can be reacted to

    /// Plays `step`, which is checked and kept as by `Runtime::define`.
    template <Step S>
    State play(const S& step, Where where = Where::here()) const {
        return add_play(detail::StepRef(step), {}, where);
    }
    /// The same with options, such as `fail_step` for a tree.
    template <Step S>
    State play(const S& step, const PlayOptions& options, Where where = Where::here()) const {
        return add_play(detail::StepRef(step), options, where);
    }
    /// Plays the action that is called `name` at the time of each entry.
    State play(std::string_view name, Where where = Where::here()) const;
    /// Runs a copy of `process`.
    template <class P>
    State attach(P process, Where where = Where::here()) const {
        return mark_body_as_no_play().body(
            [process = std::move(process), where](Context& ctx) { return ctx.attach(process, {}, where); },
            where);
    }
    /// Runs the task that a copy of `function` makes.
    template <class F>
    State spawn(F function, Where where = Where::here()) const {
        return mark_body_as_no_play().body(
            [function = std::move(function), where](Context& ctx) { return ctx.spawn(function, {}, where); },
            where);
    }
    /// Calls `starter` with a `Context&`, and takes the work that it returns for the body: the way to give
    /// an action its parameters or options. A null handle counts as a failure.
    template <class F>
    State body(F starter, Where where = Where::here()) const {
        static_assert(
            std::is_invocable_r_v<Handle, F&, Context&>,
            "tactus: body() needs a function of (tactus::Context&) that returns the work it started. "
            "For a step use play(), and for a task spawn()");
        auto start = [starter = std::move(starter)](Context& ctx) mutable -> Handle { return starter(ctx); };
        return add_hook(detail::StateHook::body, detail::moved(start), where);
    }

    /// If the body, which must be a play, loses a property to a newer play, it begins again when that has
    /// ended. The state's `on_fail` and `on_end` do not hear of it. After a `Controller::set`, it begins
    /// again at once.
    State restart_if_interrupted() const;

    // ---- Transitions. Each call begins one, and returns it.

    /// When a message of type `M` arrives, and no state further in takes it.
    template <class M>
    Transition on(Where where = Where::here()) const;
    /// The same, for `signal`.
    Transition on(Signal signal, Where where = Where::here()) const;
    /// Once, `time` after the state was entered.
    Transition after(Duration time, Where where = Where::here()) const;
    /// The same, with a time that `chooser` returns at each entry.
    template <class F>
        requires detail::Callback<F>
    Transition after(F chooser, Where where = Where::here()) const;
    /// When `condition` returns true. It is asked after every transition, and in each frame.
    template <class F>
    Transition when(F condition, Where where = Where::here()) const;
    /// When `condition` returns true. It is asked through the agenda after the state is entered, and then
    /// only when something changes that it read through its context.
    template <class F>
    Transition watch(F condition, Where where = Where::here()) const;
    /// As soon as its guards allow. They are asked after every transition, but not in each frame.
    Transition always(Where where = Where::here()) const;
    /// When the body has succeeded.
    Transition on_success(Where where = Where::here()) const;
    /// When the body has failed, or was interrupted or cancelled while the state was active.
    Transition on_fail(Where where = Where::here()) const;
    /// When the body has ended in any way.
    Transition on_end(Where where = Where::here()) const;
    /// When a final child is entered; in a parallel state, when every region is in one.
    Transition on_final(Where where = Where::here()) const;

    // ---- Not API. These take a bare `{}`, which would suit a `Where` and the options alike.

    template <class M>
    State defer(std::nullptr_t /*braces*/) const {
        return defer<M>(Where{});
    }
    State defer(Signal signal, std::nullptr_t /*braces*/) const { return defer(signal, Where{}); }
    template <Step S>
    State play(const S& step, std::nullptr_t /*braces*/) const {
        return play(step, Where{});
    }

private:
    friend class Chart;
    friend class Transition;

    State(detail::Draft* draft, std::uint32_t state) noexcept : draft_(draft), state_(state) {}

    State add_hook(detail::StateHook kind, const detail::Source& hook, Where where) const;
    // With a null `topic`, for every type.
    State add_deferral(const detail::Topic* topic, const DeferOptions& options, Where where) const;
    State mark_body_as_no_play() const;
    State add_play(detail::StepRef step, PlayOptions options, Where where) const;
    Transition add_transition(detail::Trigger trigger, detail::Topic topic, const detail::Source* callback,
                              Where where) const;

    detail::Draft* draft_;
    std::uint32_t state_;
};

/// A transition that is being described. It is also its state, so that a chain of calls can go on with the
/// next one. Without `to`, `push`, `pop` or `back`, it leaves and enters nothing.
class Transition : public State {
public:
    /// Adds a guard, which returns bool and may take the message, or the body's `Outcome`.
    template <class F>
    Transition only_if(F guard, Where where = Where::here()) const {
        static_assert(
            requires { requires std::same_as<detail::ResultOf<F>, bool>; },
            "tactus: a guard takes (tactus::Context&, const YourMessage&) or fewer, and returns bool");
        return add_callback(true, detail::moved(guard), where);
    }
    /// Adds a callback, which may take what a guard may. It runs between the exits and the entries, and what
    /// it starts belongs to the innermost state that is not left.
    template <class F>
    Transition run(F callback, Where where = Where::here()) const {
        static_assert(detail::Callback<F> && !detail::TaskFunction<F>,
                      "tactus: run() needs a function of (tactus::Context&, const YourMessage&) or fewer");
        return add_callback(false, detail::moved(callback), where);
    }

    /// For `on`: it hears the message when that is published, instead of when it is sent to the entity.
    Transition published() const;

    /// Adds a target. Several must lie in different regions.
    Transition to(std::string_view name, Where where = Where::here()) const;
    /// Does not leave its own state if that is no parallel one and all targets are inside it.
    Transition local() const;
    /// Does what `Context::push_state` does, after the `run` callbacks.
    Transition push(std::string_view name, Where where = Where::here()) const;
    /// Does what `Context::pop_state` does, after the `run` callbacks.
    Transition pop(Where where = Where::here()) const;
    /// Does what `Context::go_back` does, after the `run` callbacks.
    Transition back(Where where = Where::here()) const;
    /// Names a timeout, among those of its state. A running one then keeps its time when a patch changes its
    /// length or its target.
    Transition named(std::string_view name, Where where = Where::here()) const;

private:
    friend class State;

    Transition(const State& source, std::uint32_t transition) noexcept
        : State(source), transition_(transition) {}

    Transition add_callback(bool guard, const detail::Source& callback, Where where) const;

    std::uint32_t transition_;
};

/// A state machine's description, from `Runtime::chart`. It must not outlive that runtime.
class Chart {
public:
    /// The most states that a chart can have.
    static constexpr std::uint32_t max_states = 65'535;
    /// How deep its states can nest.
    static constexpr std::uint32_t max_depth = 256;
    /// How many pushes a machine can remember.
    static constexpr std::uint32_t max_pushes = 256;

    /// Leaves `other` fit only to be destroyed or assigned to.
    Chart(Chart&& other) noexcept : draft_(std::exchange(other.draft_, nullptr)) {}
    /// Swaps the two.
    Chart& operator=(Chart&& other) noexcept {
        std::swap(draft_, other.draft_);
        return *this;
    }
    ~Chart();

    /// The nameless state around all the others, active for as long as the machine runs: the global state.
    [[nodiscard]] State root() const noexcept { return {draft_, 0}; }
    /// Short for `root().state(name)`.
    State state(std::string_view name, Where where = Where::here()) const {
        return root().state(name, where);
    }
    /// For loaders: `source` is a text that settles all of the chart and its callbacks. If a chart with this
    /// name, source and played steps was defined before, defining this one brings that back, and keeps no
    /// second copy.
    void made_from(std::string_view source) const;

private:
    friend class Runtime;

    explicit Chart(detail::Draft* draft) noexcept : draft_(draft) {}

    detail::Draft* draft_;
};

template <class F>
    requires(!std::same_as<F, Where>)
State State::on(F handler, Where where) const {
    const detail::Source source = detail::moved(handler);
    return add_transition(detail::Trigger::handler, detail::handled_topic<F>(), &source, where);
}

template <class F>
State State::on(Signal signal, F handler, Where where) const {
    detail::need_callback<F>();
    const detail::Source source = detail::moved(handler);
    return add_transition(detail::Trigger::handler, signal, &source, where);
}

template <class M>
Transition State::on(Where where) const {
    return add_transition(detail::Trigger::message, detail::topic_of<M>(), nullptr, where);
}

template <class F>
    requires detail::Callback<F>
Transition State::after(F chooser, Where where) const {
    static_assert(detail::CallbackFor<F> && std::convertible_to<detail::ResultOf<F>, Duration>,
                  "tactus: after() needs a time, or a function of (tactus::Context&) that returns one");
    if constexpr (std::same_as<detail::ResultOf<F>, Duration>) {
        const detail::Source source = detail::moved(chooser);
        return add_transition(detail::Trigger::timeout, {}, &source, where);
    } else {
        static_assert(!std::same_as<F, Function<void, detail::ResultOf<F>>>,
                      "tactus: a named function for after() must return a tactus::Duration");
        return after(
            [chooser = std::move(chooser)](Context& ctx) mutable -> Duration {
                return detail::call_with(chooser, ctx, nullptr);
            },
            where);
    }
}

template <class F>
Transition State::when(F condition, Where where) const {
    static_assert(detail::PredicateFor<F>,
                  "tactus: a condition takes (tactus::Context&) or nothing, and returns bool. For a guard on "
                  "a message, use only_if()");
    const detail::Source source = detail::moved(condition);
    return add_transition(detail::Trigger::condition, {}, &source, where);
}

template <class F>
Transition State::watch(F condition, Where where) const {
    static_assert(detail::PredicateFor<F>,
                  "tactus: a condition takes (tactus::Context&) or nothing, and returns bool");
    const detail::Source source = detail::moved(condition);
    return add_transition(detail::Trigger::watch, {}, &source, where);
}

}  // namespace tactus

#include <tactus/detail/pop_macros.hpp>
