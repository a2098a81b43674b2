// Machines. Names are checked here; whether the states fit together is left to the library's own check.

#include "read.hpp"

#include <algorithm>
#include <set>

namespace tactus::files::detail {
namespace {

class MachineReader {
public:
    MachineReader(const Values& values, Scene& scene) noexcept : values_(values), scene_(scene) {}

    MachineModel read(const Json& json) {
        read_state(json, 0);
        for (StateModel& state : machine_.states) {
            keep_known(state.initial);
            for (TransitionModel& transition : state.transitions) {
                keep_known(transition.targets);
                if (transition.push && !known(transition.push)) transition.push = {};
            }
        }
        return std::move(machine_);
    }

private:
    bool known(const Name& name) {
        if (names_.contains(name.text)) return true;
        values_.report().unknown(name.at, "state", name.text, names_);
        return false;
    }

    void keep_known(std::vector<Name>& names) {
        std::erase_if(names, [&](const Name& name) { return !known(name); });
    }

    std::vector<Name> some_names(const Json* json) {
        if (json != nullptr && json->type == Json::Type::array && json->items.empty()) {
            values_.report().error(json->at, "this list needs at least one name");
        }
        return values_.names(json);
    }

    void read_state(const Json& json, std::size_t parent) {
        const std::size_t index = machine_.states.size();
        if (index > Chart::max_states) {
            values_.report().error(
                machine_.states.front().name.at,
                "this machine has more than the limit of " + std::to_string(Chart::max_states) + " states");
            return;
        }
        Fields fields(values_, json, index == 0 ? "a machine" : "a state");
        StateModel state{.name = {.at = json.at}, .parent = parent};
        if (index > 0) read_identity(fields, state);
        state.initial = some_names(fields.optional("initial"));
        state.parallel = values_.flag(fields.optional("parallel"));
        state.enter = read_list(values_, fields.optional("enter"), scene_);
        state.exit = read_list(values_, fields.optional("exit"), scene_);
        if (const Json* play = fields.optional("play")) state.play = read_step(values_, *play, scene_);
        state.carry_on = values_.flag(fields.optional("carry_on"));
        const Json* const fail_step = fields.optional("fail_step");
        state.fail_step = values_.flag(fail_step);
        if (state.carry_on && state.fail_step)
            values_.report().error(fail_step->key_at,
                                   R"(a play cannot have both "carry_on" and "fail_step")");
        state.restart_if_interrupted = values_.flag(fields.optional("restart_if_interrupted"));
        read_deferrals(fields.optional("defer"), state);
        state.defers_all = read_defer_all(fields.optional("defer_all"));
        for (const Json& item : values_.list(fields.optional("transitions"))) read_transition(item, state);
        machine_.states.push_back(std::move(state));
        for (const Json& child : values_.list(fields.optional("states"))) read_state(child, index);
    }

    DeferOptions read_defer_options(Fields& fields) {
        DeferOptions options{.outranks_ancestors = values_.flag(fields.optional("outranks_ancestors"))};
        options.newest = static_cast<int>(
            values_.whole(fields.optional("newest"), 1, DeferOptions::max_newest).value_or(0));
        if (const Json* time = fields.optional("time")) options.time = values_.time(time);
        return options;
    }

    // One or a list, each a name or an object.
    void read_deferrals(const Json* json, StateModel& state) {
        if (json == nullptr) return;
        for (const Json& item : json->type == Json::Type::array ? json->items : std::span(json, 1)) {
            if (item.type != Json::Type::object) {
                if (const Name name = values_.name(&item)) state.deferred.push_back({name});
                continue;
            }
            Fields fields(values_, item, "a deferral");
            const DeferOptions options = read_defer_options(fields);
            for (const Name& name : some_names(fields.required("on")))
                state.deferred.push_back({name, options});
        }
    }

    std::optional<DeferOptions> read_defer_all(const Json* json) {
        if (json == nullptr || json->type != Json::Type::object)
            return values_.flag(json) ? std::optional(DeferOptions()) : std::nullopt;
        Fields fields(values_, *json, "a deferral");
        return read_defer_options(fields);
    }

    void read_identity(Fields& fields, StateModel& state) {
        if (const Name name = values_.name(fields.required("name"))) {
            if (names_.insert(name.text).second) {
                state.name = name;
            } else {
                values_.report().error(name.at,
                                       "the machine already has a state called " + in_quotes(name.text));
            }
        }
        if (const auto depth = values_.choice(fields.optional("history"), "history", {"shallow", "deep"})) {
            state.history = static_cast<History>(*depth);
        }
        state.final = values_.flag(fields.optional("final"));
        state.formerly = values_.names(fields.optional("formerly"));
    }

    std::optional<StepIndex> read_condition(const Json* json) {
        if (json == nullptr) return std::nullopt;
        return scene_.add({.type = StepModel::Type::tree,
                           .at = json->at,
                           .op = Op::check,
                           .expression = values_.expression(json)});
    }

    void read_transition(const Json& json, StateModel& state) {
        Fields fields(values_, json, "a transition");
        // In the order of Trigger.
        constexpr std::array<std::string_view, 7> triggers{"on",       "after",  "done", "failed",
                                                           "complete", "always", "when"};
        const Json* trigger = fields.one_of(triggers);
        TransitionModel transition{.at = json.at};
        transition.targets = some_names(fields.optional("to"));
        transition.list = read_list(values_, fields.optional("do"), scene_);
        transition.name = values_.name(fields.optional("name"));
        transition.push = values_.name(fields.optional("push"));
        transition.pop = values_.flag(fields.optional("pop"));
        transition.back = values_.flag(fields.optional("back"));
        transition.local = values_.flag(fields.optional("local"));
        transition.guard = read_condition(fields.optional("if"));
        const Json* const published = fields.optional("published");
        transition.published = values_.flag(published);
        if (trigger != nullptr) {
            if (transition.published && trigger->key != "on")
                values_.report().error(published->key_at,
                                       R"(only an "on" transition can hear what is published)");
            const auto index = std::find(triggers.begin(), triggers.end(), trigger->key) - triggers.begin();
            transition.trigger = static_cast<TransitionModel::Trigger>(index);
            if (trigger->key == "on") {
                transition.messages = some_names(trigger);
            } else if (trigger->key == "when") {
                transition.condition = read_condition(trigger);
            } else if (trigger->key == "after") {
                transition.after = values_.time(trigger);
            } else if (trigger->type != Json::Type::boolean || trigger->number == 0) {
                values_.report().error(trigger->at, in_quotes(trigger->key) + " can only be true");
            }
        }
        if (json.type == Json::Type::object) state.transitions.push_back(std::move(transition));
    }

    const Values& values_;
    Scene& scene_;
    MachineModel machine_;
    std::set<std::string_view> names_;
};

}  // namespace

MachineModel read_machine(const Values& values, const Json& json, Scene& scene) {
    return MachineReader(values, scene).read(json);
}

}  // namespace tactus::files::detail
