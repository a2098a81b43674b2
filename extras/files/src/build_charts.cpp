#include "build.hpp"

#include <algorithm>

namespace tactus::files::detail {
namespace {

using Trigger = TransitionModel::Trigger;

// Without a builder it writes only the skeleton, with each part's offset where its line would be.
class ChartWriter {
public:
    ChartWriter(Runtime& runtime, Builder* builder, std::string_view entity, Where where) noexcept
        : runtime_(runtime), builder_(builder), entity_(entity), where_(where) {}

    Chart write(std::string_view name, const MachineModel& machine) {
        Chart chart = runtime_.chart(name, place(machine.states.front().name.at));
        std::vector<State> states;
        for (const StateModel& model : machine.states) {
            states.push_back(states.empty()
                                 ? chart.root()
                                 : states[model.parent].state(model.name.text, place(model.name.at)));
            write(states.back(), model);
        }
        return chart;
    }

private:
    [[nodiscard]] Where place(Offset at) const noexcept {
        return builder_ != nullptr ? where_ : Where{"", at};
    }

    Signal signal(const Name& name) { return runtime_.signal(builder_ != nullptr ? name.text : "any"); }

    SpotList list(const std::vector<StepIndex>& steps, bool has_message = false) {
        return builder_ != nullptr ? builder_->list(steps, entity_, has_message) : SpotList();
    }

    SpotStep condition(StepIndex check, bool has_message) {
        return builder_ != nullptr ? builder_->on_the_spot(check, entity_, has_message) : SpotStep();
    }

    void write(State state, const StateModel& model) {
        const Where where = place(model.name.at);
        if (model.parallel) state.parallel();
        if (model.final) state.final();
        if (model.restart_if_interrupted) state.restart_if_interrupted();
        if (model.history) state.history(*model.history);
        if (model.defers_all) state.defer_all(*model.defers_all);
        for (const Name& name : model.initial) state.initial(name.text, place(name.at));
        for (const Name& name : model.formerly) state.formerly(name.text, place(name.at));
        for (const auto& [name, options] : model.deferred) state.defer(signal(name), options, place(name.at));
        if (!model.enter.empty()) state.enter(list(model.enter), where);
        if (!model.exit.empty()) state.exit(list(model.exit), where);
        if (model.play)
            state.play(builder_ != nullptr ? builder_->step(*model.play, entity_) : AnyStep(),
                       {.carry_on = model.carry_on, .fail_step = model.fail_step}, where);
        for (const TransitionModel& transition : model.transitions) {
            // A file may wait for a play that it does not have yet; a chart may not.
            const bool needs_play =
                transition.trigger == Trigger::done || transition.trigger == Trigger::failed;
            if (model.play || !needs_play) write(state, transition);
        }
    }

    void write(State state, const TransitionModel& model) {
        const Where where = place(model.at);
        const bool has_message = model.trigger == Trigger::message;
        const SpotList steps = list(model.list, has_message);
        const SpotStep guard = model.guard ? condition(*model.guard, has_message) : SpotStep();
        const auto complete = [&](const Transition& transition) {
            for (const Name& name : model.targets) transition.to(name.text, place(name.at));
            if (model.published && has_message) transition.published();
            if (model.guard) transition.only_if(guard, where);
            if (!model.list.empty()) transition.run(steps, where);
            if (model.push) transition.push(model.push.text, place(model.push.at));
            if (model.pop) transition.pop(where);
            if (model.back) transition.back(where);
            if (model.local) transition.local();
            if (model.name) transition.named(model.name.text, place(model.name.at));
        };
        switch (model.trigger) {
            case Trigger::message:
                for (const Name& name : model.messages) {
                    complete(state.on(signal(name), where));
                    // The others would only have the same faults.
                    if (builder_ == nullptr) break;
                }
                break;
            case Trigger::after: complete(state.after(model.after, where)); break;
            case Trigger::done: complete(state.on_success(where)); break;
            case Trigger::failed: complete(state.on_fail(where)); break;
            case Trigger::complete: complete(state.on_final(where)); break;
            case Trigger::always: complete(state.always(where)); break;
            case Trigger::when:
                complete(state.watch(condition(model.condition.value_or(0), false), where));
                break;
        }
    }

    Runtime& runtime_;
    Builder* builder_;
    std::string_view entity_;
    Where where_;
};

}  // namespace

Chart build_chart(Builder& builder, std::string_view name, const MachineModel& machine,
                  std::string_view entity, Where where) {
    return ChartWriter(builder.runtime(), &builder, entity, where).write(name, machine);
}

void check_structure(Runtime& scratch, std::string_view name, const MachineModel& machine, Report& report) {
    const auto named = [](const StateModel& state) { return static_cast<bool>(state.name); };
    if (!std::all_of(machine.states.begin() + 1, machine.states.end(), named)) return;
    scratch.check(ChartWriter(scratch, nullptr, {}, {}).write(name, machine), [&](const Error& error) {
        const bool placed = *error.where.file == '\0';
        report.error(placed ? error.where.line : machine.states.front().name.at, std::string(error.message));
    });
}

}  // namespace tactus::files::detail
