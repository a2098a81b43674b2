#pragma once

// The steps of behaviour trees. A tree is an ordinary action. docs/behaviour.md has the rules.
//
// A condition takes `(Context&)` or nothing, and returns bool. A step that *watches* asks its condition again
// when something changes that this read through its context, and costs nothing until then.

#include <tactus/detail/push_macros.hpp>

#include <tactus/any_step.hpp>
#include <tactus/steps.hpp>

#include <concepts>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>

namespace tactus {
namespace detail {

// The settings of one such step.
struct TreeShape {
    Op op = Op::check;
    std::uint8_t flags = 0;
    std::int64_t count = 0;
    double number = 0;
    Arg<Duration> time{};
    std::string_view name{};

    [[nodiscard]] StepSpec spec(const Source& object) const noexcept {
        return {.op = op,
                .mode = flags,
                .count = count,
                .time = time.input(),
                .object = object,
                .name = name,
                .number = number,
                .prepare = use_trees};
    }
};

// Steps in a container.
template <class Steps>
struct Many {
    Steps steps;

    void emit(Emitter& out) const {
        for (const auto& step : steps) step.emit(out);
    }
};

/// A step of a tree, or a branch. Each call is for the steps that say that they have it.
template <Op Which, class Object, class... S>
class [[nodiscard]] Tree : public StepBase<Tree<Which, Object, S...>> {
    static constexpr bool watches = Which == Op::watch_until || Which == Op::while_true ||
                                    Which == Op::priority || Which == Op::best || Which == Op::loop;

public:
    Tree(const TreeShape& shape, Object object, S... steps)
        : shape_(shape), object_(std::move(object)), children_(std::move(steps)...) {
        static_assert((Step<S> && ...),
                      "tactus: only steps go in here; wrap a function in call() or check_that()");
        shape_.op = Which;
    }

    /// Also asks at each multiple of `period` from its beginning: for values in mid-tween, and for what is
    /// not read through the context.
    Tree every(const Arg<Duration>& period) const
        requires watches
    {
        return changed([&](TreeShape& shape) { shape.time = period; });
    }
    /// Makes `every` start at a seeded share of its period, so that a crowd does not think in one frame.
    Tree spread() const
        requires watches
    {
        return flagged(StepFlag::spread);
    }
    /// Keeps a running branch whatever its own condition says, so that only a higher one displaces it.
    Tree hold() const
        requires(Which == Op::priority)
    {
        return flagged(StepFlag::hold);
    }
    /// By how much a score must exceed that of the running branch to displace it.
    Tree margin(double lead) const
        requires(Which == Op::best)
    {
        return changed([lead](TreeShape& shape) { shape.number = lead; });
    }
    /// Names a branch, for traces and the inspector. The text must live until the action is defined or
    /// played.
    Tree named(std::string_view name) const
        requires(Which == Op::option)
    {
        return changed([name](TreeShape& shape) { shape.name = name; });
    }

    void emit(Emitter& out) const {
        const StepSpec spec = shape_.spec(held(object_));
        if constexpr (Which == Op::check || Which == Op::watch_until) {
            out.leaf(spec);
        } else if (out.open(spec)) {
            children_.emit_each(out);
            out.close();
        }
    }

private:
    template <class Change>
    Tree changed(Change change) const {
        Tree copy = *this;
        change(copy.shape_);
        return copy;
    }
    Tree flagged(StepFlag flag) const {
        return changed([flag](TreeShape& shape) { shape.flags |= static_cast<std::uint8_t>(flag); });
    }

    TreeShape shape_;
    Object object_;
    Children<std::index_sequence_for<S...>, S...> children_;
};

template <Op Which, class Object, class... S>
Tree<Which, Object, S...> tree(const TreeShape& shape, Object object, S... steps) {
    return {shape, std::move(object), std::move(steps)...};
}

template <class F>
F&& condition(F& function) noexcept {
    static_assert(PredicateFor<F>,
                  "tactus: a condition takes (tactus::Context&) or nothing, and returns bool");
    return std::move(function);
}

template <class F>
F&& number_giver(F& function) noexcept {
    static_assert(
        requires { requires CallbackFor<F> && std::same_as<ResultOf<F>, double>; },
        "tactus: a score or a weight takes (tactus::Context&) or nothing, and returns double; add `-> "
        "double`");
    return std::move(function);
}

// A bare step is a branch with no condition, and a weight of 1.
template <class S>
auto option(S step) {
    return tree<Op::option>({.number = 1}, Nothing(), std::move(step));
}
template <class Object, class S>
auto option(Tree<Op::option, Object, S> branch) {
    return branch;
}
template <class Steps>
auto option(Many<Steps> branches) {
    return branches;
}

template <class T, class F, class S>
class [[nodiscard]] Let : public StepBase<Let<T, F, S>> {
public:
    Let(std::string_view name, F function, S step)
        : name_(name), function_(std::move(function)), step_(std::move(step)) {}

    void emit(Emitter& out) const {
        StepSpec spec = TreeShape{.op = Op::let, .name = name_}.spec(copied(function_));
        if constexpr (std::same_as<T, Duration>) {
            spec.mode = static_cast<std::uint8_t>(StepFlag::gives_time);
        } else if constexpr (std::same_as<T, Entity>) {
            spec.mode = static_cast<std::uint8_t>(StepFlag::gives_entity);
        } else {
            spec.gives = value_type<T>.scalar;
            spec.count = value_type<T>.count;
        }
        if (!out.open(spec)) return;
        step_.emit(out);
        out.close();
    }

private:
    std::string_view name_;
    F function_;
    S step_;
};

}  // namespace detail

/// Succeeds at once if `condition` holds, and fails at once if not.
template <class F>
auto check_that(F condition) {
    return detail::tree<detail::Op::check>({}, detail::condition(condition));
}

/// Swaps the success and the failure of `step`.
template <class S>
auto invert(S step) {
    return detail::tree<detail::Op::invert>({}, detail::Nothing(), std::move(step));
}

/// Succeeds when `step` has succeeded or failed.
template <class S>
auto try_to(S step) {
    return detail::tree<detail::Op::attempt>({}, detail::Nothing(), std::move(step));
}

/// Runs `step` until it succeeds, at most `times` in all. With 0 it fails.
template <class S>
auto retry(S step, std::int64_t times) {
    return detail::tree<detail::Op::retry>({.count = times}, detail::Nothing(), std::move(step));
}

/// Runs `step` until it succeeds.
template <class S>
auto retry_forever(S step) {
    return retry(std::move(step), detail::endless);
}

/// Together, until `need` of them have succeeded, or no longer can. It cancels the others.
template <class... S>
auto parallel_need(std::int64_t need, S... steps) {
    return detail::tree<detail::Op::need>({.count = need}, detail::Nothing(), std::move(steps)...);
}

/// Fails at once while the entity's cooldown called `name` runs. Otherwise it starts that, and runs `step`.
/// The cooldown outlives the play.
template <class S>
auto cooldown(std::string_view name, const Arg<Duration>& time, S step) {
    return detail::tree<detail::Op::cooldown>({.time = time, .name = name}, detail::Nothing(),
                                              std::move(step));
}

/// Gives `parameter` what `function` returns each time that `step` begins: a time, an entity, a number or a
/// vector.
template <detail::Quantifiable T, class F, Step S>
auto let(const Param<T>& parameter, F function, S step) {
    static_assert(
        requires { requires detail::CallbackFor<F> && std::same_as<detail::ResultOf<F>, T>; },
        "tactus: let() needs a function of (tactus::Context&) that returns the parameter's own type");
    return detail::Let<T, F, S>(parameter.name, std::move(function), std::move(step));
}

// ---- Steps that watch. Each has `every` and `spread`.

/// Succeeds once `condition` holds.
template <class F>
auto watch_until(F condition) {
    return detail::tree<detail::Op::watch_until>({}, detail::condition(condition));
}

/// Fails at once unless `condition` holds. Otherwise it runs `step` and takes its outcome; but if the
/// condition is found false, it cancels the step and fails.
template <class F, class S>
auto while_true(F condition, S step) {
    return detail::tree<detail::Op::while_true>({}, detail::condition(condition), std::move(step));
}

/// Runs `step` again whenever it ends, in either way. After a pass that never waited, it first waits until
/// something that the pass read changes.
template <class S>
auto loop(S step) {
    return detail::tree<detail::Op::loop>({}, detail::Nothing(), std::move(step));
}

// ---- Choices. Their branches have `named`.

/// A branch of a `priority`, which is open while `condition` holds.
template <class F, class S>
auto when(F condition, S step) {
    return detail::tree<detail::Op::option>({}, detail::condition(condition), std::move(step));
}

/// The last branch of a `priority`, which has no condition. A bare step means the same, but has no name.
template <class S>
auto otherwise(S step) {
    return detail::option(std::move(step));
}

/// Keeps the first open branch running, and watches. It succeeds when that does, and fails when none is open.
/// A branch that has failed is passed over until its condition is found false. It has `hold`.
template <class... Branches>
auto priority(Branches... branches) {
    return detail::tree<detail::Op::priority>({}, detail::Nothing(), detail::option(std::move(branches))...);
}

/// A branch of a `best`. `score` returns a double.
template <class F, class S>
auto scored(F score, S step) {
    return detail::tree<detail::Op::option>({}, detail::number_giver(score), std::move(step));
}

/// Keeps the branch with the highest score above 0 running, and watches. It takes that one's outcome, and
/// fails if there is none. It has `margin`.
template <class... Branches>
auto best(Branches... branches) {
    return detail::tree<detail::Op::best>({}, detail::Nothing(), detail::option(std::move(branches))...);
}

/// A branch of a `random`. `weight` is a number, or a function that returns a double.
template <class W, class S>
auto weighted(W weight, S step) {
    if constexpr (std::is_arithmetic_v<W>) {
        return detail::tree<detail::Op::option>({.number = static_cast<double>(weight)}, detail::Nothing(),
                                                std::move(step));
    } else {
        return scored(std::move(weight), std::move(step));
    }
}

/// Runs one branch, drawn from the entity's stream. A bare step has the weight 1. It fails if all weights are
/// 0.
template <class First, class... Branches>
auto random(First first, Branches... branches) {
    return detail::tree<detail::Op::random>({}, detail::Nothing(), detail::option(std::move(first)),
                                            detail::option(std::move(branches))...);
}

/// Stands for all the steps or branches in a container, among those of a `priority`, a `best`, a `random` or
/// a `parallel_need`. For the first three, each must come from `when`, `otherwise`, `scored` or `weighted`.
template <class Steps>
detail::Many<Steps> each_of(Steps steps) {
    return {std::move(steps)};
}

}  // namespace tactus

#include <tactus/detail/pop_macros.hpp>
