#pragma once

// An effect is a named thing that an entity is under for a while, such as a buff. docs/effects.md has the
// rules.
//
//     rt.effect("poison", {.time = 5s, .period = 1s, .stacks = 3}).tick(hurt);
//     rt.effect("stun", {.time = 1s}).hold(0);
//     rt.apply_effect(wolf, "poison");

#include <tactus/detail/push_macros.hpp>

#include <tactus/context.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace tactus {

/// What another application does to the time of an effect. Each also adds a stack, if there is room.
enum class Reapply : std::uint8_t {
    refresh,   ///< Makes it whole again, but never shorter than it is.
    extend,    ///< Adds a whole time.
    keep,      ///< Leaves it.
    separate,  ///< Each stack has a time of its own. The oldest gives way when there are too many.
};

/// How an effect goes.
struct EffectOptions {
    /// The most that `stacks` can be.
    static constexpr int max_stacks = 1'000'000;

    Duration time = forever;           ///< How long it lasts.
    Duration period{};                 ///< The time between its ticks; zero for none.
    int stacks = 1;                    ///< The most applications that it counts.
    Reapply again = Reapply::refresh;  ///< What another application does to its time.
    std::string_view clock{};          ///< The name of the clock that it goes by, instead of its entity's.
};

/// How a step applies an effect. These are as in `ApplyOptions`, and each may be a parameter.
struct ApplyStepOptions {
    Arg<Duration> time{};    ///< Instead of the effect's own.
    Arg<double> strength{};  ///< Instead of 1.
};

namespace detail {

struct EffectDefinition;

enum class EffectHook : std::uint8_t { enter, work, again, tick, exit };

class [[nodiscard]] EffectStep : public StepBase<EffectStep> {
public:
    EffectStep(Op op, std::string_view name, const ApplyStepOptions& options = {}) noexcept
        : op_(op), name_(name), options_(options) {}

    // The options become the step's data, as those of a scene file do.
    void emit(Emitter& out) const {
        std::array<TermSpec, 4> terms{};
        std::size_t count = 0;
        const auto add = [&]<class T>(std::string_view option, const Arg<T>& argument) {
            const Input input = argument.input();
            if (!input.given()) return;
            terms[count++] = input.data != nullptr
                                 ? TermSpec{.constant = quantity_of(*static_cast<const T*>(input.data))}
                                 : TermSpec{.op = TermOp::parameter, .name = input.parameter};
            terms[count++] = {.op = TermOp::store, .name = option};
        };
        add("strength", options_.strength);
        add("time", options_.time);
        const FormulaSpec data = FormulaSpec::of({}, {terms.data(), count});
        out.leaf({.op = op_, .name = name_, .formula = count != 0 ? &data : nullptr, .prepare = use_trees});
    }

private:
    Op op_;
    std::string_view name_;
    ApplyStepOptions options_;
};

}  // namespace detail

/// Adds to the effect that `Runtime::effect` has defined. Each call returns it again.
///
/// A hook takes `(Context&, const EffectInfo&)` or fewer. It is shared by all entities, and is neither
/// rewound nor saved. What it starts belongs to the effect; what an exit hook starts, to the entity.
class EffectBuilder {
public:
    /// Calls `hook` inside the first application.
    template <class F>
    EffectBuilder enter(F hook, Where where = Where::here()) const {
        return add(detail::EffectHook::enter, hook, where);
    }
    /// Calls `hook` inside each further application.
    template <class F>
    EffectBuilder again(F hook, Where where = Where::here()) const {
        return add(detail::EffectHook::again, hook, where);
    }
    /// Calls `hook` every period, from one period after the first application.
    template <class F>
    EffectBuilder tick(F hook, Where where = Where::here()) const {
        return add(detail::EffectHook::tick, hook, where);
    }
    /// Calls `hook` when the effect has ended in any way, and its work has been cancelled.
    template <class F>
    EffectBuilder exit(F hook, Where where = Where::here()) const {
        return add(detail::EffectHook::exit, hook, where);
    }

    /// Plays `step` after the enter hooks. The effect does not end when that does.
    template <Step S>
    EffectBuilder play(const S& step, Where where = Where::here()) const {
        return add_play(detail::StepRef(step), where);
    }
    /// Multiplies the pace of the entity, which needs `own_clock`, by `scale`: 2 is haste, and 0 a stun.
    /// Unless it names a clock, the effect itself goes by the one above the entity's.
    EffectBuilder hold(double scale, Where where = Where::here()) const;
    /// The same, with the strength of the latest application for the scale.
    EffectBuilder hold_by_strength(Where where = Where::here()) const;
    /// Freezes all of the entity as `Controller::pause` does, but for the effects that do this.
    EffectBuilder pause() const;

    /// Adds a tag, for `Controller::remove_effects`.
    EffectBuilder tag(std::string_view name, Where where = Where::here()) const;

    /// False if the definition was refused. Its calls then do nothing.
    explicit operator bool() const noexcept { return definition_ != nullptr; }

private:
    friend class Runtime;
    EffectBuilder(detail::Engine& engine, detail::EffectDefinition* definition) noexcept
        : engine_(&engine), definition_(definition) {}

    template <class F>
    EffectBuilder add(detail::EffectHook kind, F& hook, Where where) const {
        detail::need_callback<F, EffectInfo>();
        return add_hook(kind, detail::moved(hook), where);
    }
    EffectBuilder add_hook(detail::EffectHook kind, const detail::Source& hook, Where where) const;
    EffectBuilder add_play(detail::StepRef step, Where where) const;

    detail::Engine* engine_;
    detail::EffectDefinition* definition_;
};

/// The step that applies the effect called `name` to the entity. It comes from the entity that is played on.
inline auto apply_effect(std::string_view name, const ApplyStepOptions& options = {}) {
    return detail::EffectStep(detail::Op::apply, name, options);
}

/// The step that removes it. It succeeds even if the entity is not under it.
inline auto remove_effect(std::string_view name) {
    return detail::EffectStep(detail::Op::remove, name);
}

}  // namespace tactus

#include <tactus/detail/pop_macros.hpp>
