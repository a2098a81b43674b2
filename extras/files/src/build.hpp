#pragma once

// From the model to the library's builders. The scene must have passed `check` with the same world.

#include "terms.hpp"

#include <tactus/any_step.hpp>
#include <tactus/detail/scripting.hpp>

#include <deque>
#include <set>

namespace tactus::files::detail {

// A step of an "enter", "exit" or "do" list, or a transition's condition. It holds nothing of the scene.
struct SpotStep {
    Action action;
    bool has_message = false;

    bool operator()(Context& ctx) const {
        return tactus::detail::run_on_the_spot(ctx, action, {.has_message = has_message});
    }
};

// Copies share the steps, as the transitions of one "on" do.
struct SpotList {
    std::shared_ptr<std::vector<SpotStep>> steps = std::make_shared<std::vector<SpotStep>>();

    void operator()(Context& ctx) const {
        for (const SpotStep& step : *steps) step(ctx);
    }
};

// A variable of that size, whose first value this is.
void declare_variable(Runtime& runtime, std::string_view name, const Operand& value);
// It must be no registered type.
void declare_message(Runtime& runtime, std::string_view name, const Arguments& fields);

// What it returns is valid for as long as it lives. `entity` is the one played on, or one of the same layout;
// it may be empty.
class Builder {
public:
    Builder(Runtime& runtime, const Scene& scene, World& world)
        : runtime_(runtime), scene_(scene), world_(world) {}

    [[nodiscard]] Runtime& runtime() const noexcept { return runtime_; }
    AnyStep step(StepIndex index, std::string_view entity) { return build(index, {.entity = entity}); }
    SpotStep on_the_spot(StepIndex index, std::string_view entity, bool has_message);

    SpotList list(const std::vector<StepIndex>& steps, std::string_view entity, bool has_message = false);

    // What the steps on the spot that were built so far name outside their own text.
    std::set<std::string_view> used_actions;
    std::set<std::string_view> used_entities;

private:
    AnyStep build(StepIndex index, const Scope& outer);
    AnyStep build_body(const StepModel& step, const Scope& scope);
    AnyStep build_spelled(const StepModel& step, const Scope& scope, const Arg<Duration>& time);
    tactus::detail::FormulaSpec formula(const Expression& expression, const Scope& scope);
    tactus::detail::FormulaSpec data(const Arguments& fields, const Scope& scope);
    [[nodiscard]] Arg<Entity> entity(const Operand& operand);

    // Calls `function` with the `Property` that `move` acts on.
    template <class F>
    auto with_property(const Move& move, const Scope& scope, F function);
    template <class T>
    AnyStep build_move(Property<T> property, const StepModel& step, const Scope& scope);
    template <class T>
    std::span<const T> keep(std::vector<T> items) {
        const auto kept = std::make_shared<const std::vector<T>>(std::move(items));
        lists_.push_back(kept);
        return *kept;
    }

    Runtime& runtime_;
    const Scene& scene_;
    World& world_;
    // Steps borrow their lists, so that wrapping one does not copy the tree below it.
    std::vector<std::shared_ptr<const void>> lists_;
    std::deque<std::string> names_;
    Report unused_;  // the checks have found every fault
    Translator translator_{world_, unused_};
    bool is_in_list_ = false;
};

// An effect that is ready to be defined, on entities of any layout.
class BuiltEffect {
public:
    BuiltEffect(Builder& builder, std::string_view name, const EffectModel& model);

    // False if the runtime refused one of its steps.
    explicit operator bool() const noexcept;
    void define(Runtime& runtime, Where where = Where::here()) const;

private:
    std::string_view name_;
    const EffectModel* model_;
    SpotList enter_;
    SpotList tick_;
    SpotList exit_;
    Action play_;
};

// A chart of `machine`, ready to be defined.
Chart build_chart(Builder& builder, std::string_view name, const MachineModel& machine,
                  std::string_view entity, Where where = Where::here());

// Reports what the library finds wrong with the states and transitions of `machine`, which may have faults.
// `scratch` is a runtime that is used for nothing else.
void check_structure(Runtime& scratch, std::string_view name, const MachineModel& machine, Report& report);

}  // namespace tactus::files::detail
