#pragma once

// From the model to the library's builders. The scene must have passed `check` with the same world.

#include "scope.hpp"
#include "world.hpp"

#include <tactus/any_step.hpp>

#include <functional>
#include <set>

namespace tactus::files::detail {

// A step of an "enter", "exit" or "do" list. It holds nothing of the scene.
using Effect = std::function<void(Context&)>;

// What it returns is valid for as long as it lives. `entity` is the one played on, or one of the same layout;
// it may be empty.
class Builder {
public:
    Builder(Runtime& runtime, const Scene& scene, World& world) noexcept
        : runtime_(runtime), scene_(scene), world_(world) {}

    [[nodiscard]] Runtime& runtime() const noexcept { return runtime_; }
    AnyStep step(StepIndex index, std::string_view entity) { return build(index, {.entity = entity}); }
    Effect effect(StepIndex index, std::string_view entity) { return effect(index, {.entity = entity}, {}); }

    // What the effects that were built so far name outside their own text.
    std::set<std::string_view> used_actions;
    std::set<std::string_view> used_entities;

private:
    AnyStep build(StepIndex index, const Scope& outer);
    AnyStep build_body(const StepModel& step, const Scope& scope);
    Effect effect(StepIndex index, const Scope& outer, Entity subject);
    [[nodiscard]] Arg<Entity> entity(const Operand& operand) const;

    // Calls `function` with the `Property` that `move` acts on.
    template <class F>
    auto with_property(const Move& move, const Scope& scope, F function);
    template <class T>
    AnyStep build_move(Property<T> property, const StepModel& step, const Scope& scope);
    template <class T>
    std::span<const T> keep(std::vector<T> items);

    Runtime& runtime_;
    const Scene& scene_;
    World& world_;
    // Steps borrow their lists, so that wrapping one does not copy the tree below it.
    std::vector<std::shared_ptr<const void>> lists_;
};

// A chart of `machine`, ready to be defined.
Chart build_chart(Builder& builder, std::string_view name, const MachineModel& machine,
                  std::string_view entity, Where where = Where::here());

// Reports what the library finds wrong with the states and transitions of `machine`, which may have faults.
// `scratch` is a runtime that is used for nothing else.
void check_structure(Runtime& scratch, std::string_view name, const MachineModel& machine, Report& report);

}  // namespace tactus::files::detail
