#pragma once

// The steps that wait, tell the game, or arrange other steps.

#include <tactus/detail/push_macros.hpp>

#include <tactus/action.hpp>

#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

namespace tactus {

/// How a repeat makes its later passes.
enum class RepeatMode : std::uint8_t {
    restart,  ///< Each pass begins the step anew.
    yoyo,     ///< Every second pass retraces the first, backward in time, and fires nothing.
    flip,     ///< Like `yoyo`, but each tween goes from its end to its start along its own easing.
};

/// What a step does while it waits for its turn in `at` or `stagger`.
enum class Meanwhile : std::uint8_t {
    nothing,
    show_start,  ///< The tweens with which it begins take their fields, and show the `from` values they have.
};

namespace detail {

inline constexpr std::int64_t endless = INT64_MAX;

struct Nothing {};

template <class T>
Source held(const T& object) noexcept {
    if constexpr (std::same_as<T, Nothing>) {
        return {};
    } else {
        return copied(object);
    }
}

/// A step without children, such as `wait_for` returns.
template <class Object = Nothing>
class [[nodiscard]] Leaf : public StepBase<Leaf<Object>> {
public:
    explicit Leaf(Op op, Object object = {}, Arg<Duration> time = {}, Topic topic = {},
                  std::string_view name = {})
        : op_(op), object_(std::move(object)), time_(time), topic_(topic), name_(name) {}

    /// For `wait_for`: it waits for a published message, instead of one that is sent to the entity.
    Leaf published() const {
        Leaf copy = *this;
        copy.flags_ = static_cast<std::uint8_t>(StepFlag::published);
        return copy;
    }

    void emit(Emitter& out) const {
        out.leaf({.op = op_,
                  .mode = flags_,
                  .time = time_.input(),
                  .object = held(object_),
                  .message = {topic_},
                  .name = name_});
    }

private:
    Op op_;
    std::uint8_t flags_ = 0;
    Object object_;
    Arg<Duration> time_;
    Topic topic_;
    std::string_view name_;
};

/// What `send` and `publish` return.
template <class M>
class [[nodiscard]] Send : public StepBase<Send<M>> {
public:
    Send(Arg<Entity> to, M message, StepFlag flag = {})
        : to_(to), message_(std::move(message)), flag_(flag) {}

    /// Delays the message, on its receiver's clock. It is not taken back if the action ends.
    Send after(const Arg<Duration>& delay) const {
        Send copy = *this;
        copy.delay_ = delay;
        return copy;
    }

    void emit(Emitter& out) const {
        StepSpec spec{.op = Op::send, .mode = static_cast<std::uint8_t>(flag_), .time = delay_.input()};
        describe(message_, spec);
        const Input outer = out.entity;
        if (to_.input().given()) out.entity = to_.input();
        out.leaf(spec);
        out.entity = outer;
    }

private:
    template <class T>
    static void describe(const Param<T>& parameter, StepSpec& spec) {
        spec.message.topic = topic_of<T>();
        spec.name = parameter.name;
    }
    template <class T>
    static void describe(const T& message, StepSpec& spec) {
        static_assert(std::is_copy_constructible_v<T>,
                      "tactus: an action sends copies, so the message must be copyable");
        spec.message = letter(const_cast<T&>(message), false);
    }

    Arg<Entity> to_;
    M message_;
    Arg<Duration> delay_;
    StepFlag flag_;
};

template <class Condition, class... S>
class [[nodiscard]] Conditional : public StepBase<Conditional<Condition, S...>> {
public:
    Conditional(Condition condition, Group<S...> group)
        : condition_(std::move(condition)), group_(std::move(group)) {
        static_assert(PredicateFor<Condition>,
                      "tactus: a condition takes (tactus::Context&) or nothing, and returns bool");
    }

    void emit(Emitter& out) const { group_.emit(out, copied(condition_)); }

private:
    Condition condition_;
    Group<S...> group_;
};

template <class S>
bool emit_later(Emitter& out, const Input& delay, const S& step, Meanwhile meanwhile) {
    if (!out.open({.op = Op::sequence})) return false;
    const bool shows = delay.given() && meanwhile == Meanwhile::show_start && out.open({.op = Op::parallel});
    if (delay.given()) out.leaf({.op = Op::wait, .time = delay});
    if (shows) {
        out.starts_of(StepRef(step), delay);
        out.close();
    }
    step.emit(out);
    out.close();
    return true;
}

template <class S>
class [[nodiscard]] Later : public StepBase<Later<S>> {
public:
    Later(const Arg<Duration>& delay, S step, Meanwhile meanwhile)
        : delay_(delay), step_(std::move(step)), meanwhile_(meanwhile) {}

    void emit(Emitter& out) const { emit_later(out, delay_.input(), step_, meanwhile_); }

private:
    Arg<Duration> delay_;
    S step_;
    Meanwhile meanwhile_;
};

template <class S>
class [[nodiscard]] Stagger : public StepBase<Stagger<S>> {
public:
    Stagger(std::span<const Entity> entities, Duration gap, S step, Meanwhile meanwhile)
        : entities_(entities), gap_(gap), step_(std::move(step)), meanwhile_(meanwhile) {}

    void emit(Emitter& out) const {
        if (!out.open({.op = Op::parallel})) return;
        Duration offset;
        for (const Entity& entity : entities_) {
            const Input delay{offset != Duration() ? &offset : nullptr};
            if (!emit_later(out, delay, OnEntity<const S&>(step_, entity), meanwhile_)) break;
            offset += gap_;
        }
        out.close();
    }

private:
    std::span<const Entity> entities_;
    Duration gap_;
    S step_;
    Meanwhile meanwhile_;
};

}  // namespace detail

/// Lets `time` pass.
inline auto wait(const Arg<Duration>& time) {
    return detail::Leaf<>(detail::Op::wait, {}, time);
}

/// Waits until a message of type `M` reaches the entity.
template <class M>
auto wait_for() {
    return detail::Leaf<>(detail::Op::wait_for, {}, {}, detail::topic_of<M>());
}

/// Waits until `signal` reaches the entity.
inline auto wait_for(Signal signal) {
    return detail::Leaf<>(detail::Op::wait_for, {}, {}, signal);
}

/// Waits until a message reaches the entity for which `filter`, taking `const M&`, returns true.
template <detail::Handler F>
auto wait_for(F filter) {
    using M = detail::ArgumentOf<F>;
    static_assert(detail::PredicateFor<F, M>, "tactus: a filter returns bool");
    return detail::Leaf<F>(detail::Op::wait_for, std::move(filter), {}, detail::topic_of<M>());
}

/// Waits until `condition` returns true. It is asked at once, and then in each frame.
template <class F>
auto wait_until(F condition) {
    static_assert(detail::PredicateFor<F>,
                  "tactus: a condition takes (tactus::Context&) or nothing, and returns bool");
    return detail::Leaf<F>(detail::Op::wait_until, std::move(condition));
}

/// Calls `callback`, which can fail the step with `Context::fail`. What it starts belongs to the play's
/// owner.
template <class F>
auto call(F callback) {
    static_assert(!detail::TaskFunction<F>, "tactus: a coroutine cannot be a step; chain it with then()");
    static_assert(detail::TaskFunction<F> || detail::CallbackFor<F>,
                  "tactus: call() needs a function of (tactus::Context&), or of nothing");
    return detail::Leaf<F>(detail::Op::call, std::move(callback));
}

/// Tells the hook set by `Runtime::on_mark` that this point was reached.
inline auto mark(std::string_view name) {
    return detail::Leaf<>(detail::Op::mark, {}, {}, {}, name);
}

/// The same, with `data` for the handler that `Runtime::on_mark` has for that name.
template <class Data>
auto mark(std::string_view name, Data data) {
    return detail::Leaf<Data>(detail::Op::mark, std::move(data), {}, {}, name);
}

/// Sends `message`, or a parameter that stands for one, to the entity. It has `after`.
template <class M>
auto send(M message) {
    static_assert(!std::same_as<M, Entity> && !std::same_as<M, Param<Entity>>,
                  "tactus: send() needs a message after its receiver");
    return detail::Send<M>({}, std::move(message));
}

/// Sends `message`, or a parameter that stands for one, to `receiver`. It has `after`.
template <class M>
auto send(const Arg<Entity>& receiver, M message) {
    return detail::Send<M>(receiver, std::move(message));
}

/// Publishes `message`, or a parameter that stands for one. It has `after`.
template <class M>
auto publish(M message) {
    return detail::Send<M>({}, std::move(message), detail::StepFlag::published);
}

/// Runs a copy of `prototype`, and ends as that does: the way to add steps of your own.
template <class P>
auto process(P prototype) {
    static_assert(detail::Process<P>,
                  "tactus: a process needs a public on_init, on_update, on_success, on_fail or on_abort");
    return detail::Leaf<P>(detail::Op::process, std::move(prototype));
}

/// One after another; fails with the first that fails.
template <class... S>
auto sequence(S... steps) {
    return detail::Group<S...>({.op = detail::Op::sequence}, std::move(steps)...);
}

/// Together, until all have ended. If one fails, the others are cancelled.
template <class... S>
auto parallel(S... steps) {
    return detail::Group<S...>({.op = detail::Op::parallel}, std::move(steps)...);
}

/// Together, until the first ends; takes its outcome, and cancels the others.
template <class First, class... S>
auto race(First first, S... steps) {
    return detail::Group<First, S...>({.op = detail::Op::race}, std::move(first), std::move(steps)...);
}

/// One after another, until one succeeds; fails if none does.
template <class... S>
auto fallback(S... steps) {
    return detail::Group<S...>({.op = detail::Op::fallback}, std::move(steps)...);
}

/// Makes `times` passes of `step`, 0 or more. Under `yoyo` and `flip` the step must be a timeline.
template <Step S>
auto repeat(S step, std::int64_t times, RepeatMode mode = RepeatMode::restart) {
    return detail::Group<S>(
        {.op = detail::Op::repeat, .mode = static_cast<std::uint8_t>(mode), .count = times}, std::move(step));
}

/// Makes passes of `step` until it is cancelled or finished.
template <Step S>
auto repeat_forever(S step, RepeatMode mode = RepeatMode::restart) {
    return repeat(std::move(step), detail::endless, mode);
}

/// Makes passes of `step` until `condition`, which is asked after each, returns true.
template <Step S, class F>
auto repeat_until(S step, F condition) {
    return detail::Conditional<F, S>(std::move(condition), repeat_forever(std::move(step)));
}

/// Runs `then` if `condition` returns true when this step begins, and `otherwise` if not.
template <class F, Step Then, Step Otherwise = detail::Group<>>
auto if_else(F condition, Then then, Otherwise otherwise = sequence()) {
    return detail::Conditional<F, Then, Otherwise>(
        std::move(condition),
        detail::Group<Then, Otherwise>({.op = detail::Op::branch}, std::move(then), std::move(otherwise)));
}

/// Marks `step` as needing the player, so that `Controller::skip` stops where it begins.
template <Step S>
auto unskippable(S step) {
    return detail::Group<S>({.op = detail::Op::unskippable}, std::move(step));
}

/// Begins `step` after `offset`: in a `parallel`, that places it on a timeline.
template <Step S>
auto at(const Arg<Duration>& offset, S step) {
    return sequence(wait(offset), std::move(step));
}

/// The same, with something to do until then.
template <Step S>
auto at(const Arg<Duration>& offset, S step, Meanwhile meanwhile) {
    return detail::Later<S>(offset, std::move(step), meanwhile);
}

/// Runs `step` on each of `entities`, each `gap` later than the one before. The list must live until the
/// action is defined or played.
template <Step S>
auto stagger(std::span<const Entity> entities, Duration gap, S step,
             Meanwhile meanwhile = Meanwhile::nothing) {
    return detail::Stagger<S>(entities, gap, std::move(step), meanwhile);
}

}  // namespace tactus

#include <tactus/detail/pop_macros.hpp>
