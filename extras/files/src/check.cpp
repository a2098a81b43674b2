// First every step is measured, once, which finds cycles and what is too large without expanding anything.
// Then each use of a step is walked in full, with its entity and arguments, and paid for from one budget. The
// builder makes the same walks, so the limits bound its time and memory too.

#include "check.hpp"

#include "build.hpp"
#include "fields.hpp"
#include "limits.hpp"
#include "terms.hpp"

#include <algorithm>
#include <set>

namespace tactus::files::detail {
namespace {

using Type = StepModel::Type;
using Form = Operand::Form;

struct Extent {
    enum class State : std::uint8_t { unseen, open, measured, too_large };

    State state = State::unseen;
    bool timeline = true;
    std::uint32_t depth = 1;
    std::uint64_t steps = 1;
};

bool fits_timeline(const StepModel& step) noexcept {
    if (step.move) return step.move->shape != Move::Shape::follow && step.move->shape != Move::Shape::shift;
    return step.type != Type::wait_for && step.type != Type::timeout && step.type != Type::race &&
           step.type != Type::fallback && (step.type != Type::tree || step.changes_effect()) && !step.data;
}

class Measurer {
public:
    Measurer(Scene& scene, Report& report) : scene_(scene), report_(report), extents_(scene.steps.size()) {}

    const Extent& measure(StepIndex index, std::uint32_t depth = 1) {
        Extent& extent = extents_[index];
        StepModel& step = scene_.steps[index];
        if (extent.state != Extent::State::unseen) return extent;
        if (depth > max_step_depth) return refuse(step, extent, true);

        extent.state = Extent::State::open;
        if (step.type == Type::reference && extents_[step.children.front()].state == Extent::State::open) {
            report_.error(step.at, "the action " + in_quotes(step.name) + " contains itself");
            step.type = Type::faulty;
            step.children.clear();
        }
        if (step.move) extent.steps += step.move->points.size() + step.move->samples.size();
        if (step.arguments) extent.steps += step.arguments->size();
        if (step.data) extent.steps += step.data->size();
        if (step.expression != nullptr) extent.steps += step.expression->tokens.size();
        bool inner_too_large = false;
        for (const StepIndex child : step.children) {
            const Extent& inner = measure(child, depth + 1);
            inner_too_large = inner_too_large || inner.state == Extent::State::too_large;
            extent.timeline = extent.timeline && inner.timeline;
            extent.depth = std::max(extent.depth, inner.depth + 1);
            extent.steps += inner.steps;
        }
        if (step.type == Type::repeat && step.mode != RepeatMode::restart && !extent.timeline) {
            report_.error(
                step.at,
                "only a timeline can go back and forth: it cannot hold wait_for, timeout, race, "
                "fallback, follow, shift, an expression, data, an apply with options, or a step of a tree");
        }
        extent.timeline = extent.timeline && fits_timeline(step);
        extent.state = inner_too_large ? Extent::State::too_large : Extent::State::measured;
        const bool too_deep = extent.depth > max_step_depth;
        return !inner_too_large && (too_deep || extent.steps > max_action_steps)
                   ? refuse(step, extent, too_deep)
                   : extent;
    }

private:
    const Extent& refuse(const StepModel& step, Extent& extent, bool too_deep) {
        report_.error(step.at, too_deep ? "steps and references nest deeper than the limit of " +
                                              std::to_string(max_step_depth)
                                        : "this expands to more than the limit of " +
                                              std::to_string(max_action_steps) + " steps");
        extent.state = Extent::State::too_large;
        return extent;
    }

    Scene& scene_;
    Report& report_;
    std::vector<Extent> extents_;
};

class Checker {
public:
    Checker(Scene& scene, const World& world, Use use, Report& report)
        : scene_(scene),
          world_(world),
          use_(use),
          report_(report),
          measurer_(scene, report),
          translator_(world, report) {
        translator_.on_parameter = [this](const Operand& parameter, const Scope& scope) {
            any_operand(parameter, scope);
        };
        std::vector<Name> awaited;
        for (const StepModel& step : scene.steps) {
            if (step.type == Type::wait_for) awaited.push_back({step.name});
        }
        translator_.message_fields = action_fields_ = fields_heard(awaited);
    }

    void check() {
        if (use_ == Use::game) check_declarations(scene_, *world_.game(), report_);
        check_effect_names(scene_, world_.game(), report_);
        for (const auto& [name, step] : scene_.actions) use(step, {}, true);
        for (const auto& [name, effect] : scene_.effects) use(effect, {});
        Runtime scratch;
        for (const auto& [name, machine] : scene_.machines) {
            use(machine, {});
            if (spent_ <= max_file_steps) check_structure(scratch, name, machine, report_);
        }
        if (use_ == Use::game) return;

        std::set<std::pair<std::string_view, std::size_t>> machines;
        for (const auto& [name, entity] : scene_.entities) {
            if (entity.machine && machines.emplace(entity.machine.text, entity.layout).second) {
                use(scene_.machines.at(entity.machine.text), name);
            }
        }
        std::set<PlayKey> plays;
        for (const Command& command : scene_.script) {
            if (command.has_data) use(command.step, command.entity.text, false);
            if (command.verb != Command::Verb::play) continue;
            if (!command.entity || plays.insert(key_of(scene_, command)).second)
                use(command.step, command.entity.text, false);
        }
        // Each may add more.
        while (!applications_.empty()) {
            const auto [effect, entity] = applications_.back();
            applications_.pop_back();
            use(*effect, entity);
        }
    }

private:
    // A parameter that is left to the game.
    struct Open {
        Role role;
        int size;
    };

    bool spend(std::uint64_t steps, Offset at) {
        if (spent_ > max_file_steps || report_.full()) return false;
        spent_ += steps;
        if (spent_ <= max_file_steps) return true;
        report_.error(
            at, "here the file's actions, machines and plays together expand to more than the limit of " +
                    std::to_string(max_file_steps) + " steps");
        return false;
    }

    bool use(StepIndex step, std::string_view entity, bool may_stay_open) {
        const Extent& extent = measurer_.measure(step);
        root_at_ = scene_.steps[step].at;
        if (extent.state == Extent::State::too_large || !spend(extent.steps, root_at_)) return false;
        may_stay_open_ = may_stay_open;
        open_.clear();
        walk(step, {.entity = entity});
        return true;
    }

    void use(const MachineModel& machine, std::string_view entity) {
        for (const StateModel& state : machine.states) {
            if (!spend(1 + state.deferred.size() + state.initial.size() + state.formerly.size(),
                       state.name.at))
                return;
            use_list(state.enter, entity);
            use_list(state.exit, entity);
            if (state.play) use(*state.play, entity, false);
            for (const TransitionModel& transition : state.transitions) {
                spend((1 + transition.messages.size()) * (1 + transition.targets.size()), transition.at);
                if (transition.trigger == TransitionModel::Trigger::message)
                    translator_.message_fields = fields_heard(transition.messages);
                if (transition.condition) use(*transition.condition, entity, false);
                if (transition.guard) use(*transition.guard, entity, false);
                use_list(transition.list, entity);
                translator_.message_fields = action_fields_;
            }
        }
    }

    void use(const EffectModel& effect, std::string_view entity) {
        for (const std::vector<StepIndex>* list : {&effect.enter, &effect.tick, &effect.exit})
            use_list(*list, entity);
        if (effect.play) use(*effect.play, entity, false);
    }

    // An effect must fit each entity of a preview that it is known to be applied to.
    void note_application(std::string_view name, std::string_view entity) {
        const auto effect = scene_.effects.find(name);
        const auto model = scene_.entities.find(entity);
        if (effect != scene_.effects.end() && model != scene_.entities.end() &&
            applied_.emplace(name, model->second.layout).second)
            applications_.emplace_back(&effect->second, entity);
    }

    void use_list(const std::vector<StepIndex>& steps, std::string_view entity) {
        for (const StepIndex index : steps) {
            if (!use(index, entity, false)) continue;
            const StepModel* step = &scene_.steps[index];
            while (step->type == Type::reference || step->only_wraps())
                step = &scene_.steps[step->children.front()];
            const bool is_set = step->move && step->move->shape == Move::Shape::set;
            const Catalog* const game = world_.game();
            const bool is_call =
                step->type == Type::call && (game == nullptr || game->functions.contains(step->name) ||
                                             !game->processes.contains(step->name));
            if (is_set || is_call || step->changes_effect() || step->type == Type::mark ||
                step->type == Type::send || step->type == Type::faulty)
                continue;
            report_.error(
                root_at_,
                R"(only "mark", "send", "publish", "set", "apply", "remove" and the "call" of a function can run on the spot; other steps go in a "play")");
        }
    }

    void walk(StepIndex index, const Scope& outer) {
        const StepModel& step = scene_.steps[index];
        const std::size_t faulty_before = faulty_;
        if (step.type == Type::faulty) ++faulty_;
        if (step.arguments) {
            for (const auto& [name, argument] : *step.arguments) used_.erase(&argument);
        }
        const Scope scope = outer.inside(step);
        operand(step.entity, Role::entity, scope);
        operand(step.time, Role::time, scope);
        if (step.move) walk(*step.move, scope);
        if (step.op == Op::apply) note_application(step.name, scope.entity);
        if (step.expression != nullptr) check_expression(step, scope);
        if (step.data || step.type == Type::call) check_data(step, scope);
        for (const StepIndex child : step.children) walk(child, scope);

        // A step that could not be read may be the one that uses an argument.
        if (!step.arguments || faulty_ != faulty_before) return;
        for (const auto& [name, argument] : *step.arguments) {
            if (!used_.contains(&argument)) report_.unknown(argument.name_at, "parameter", name, open_);
        }
    }

    // All the fields of these messages; nothing if some cannot be told.
    std::optional<Sizes> fields_heard(const std::vector<Name>& messages) const {
        if (scene_.expressions.empty()) return std::nullopt;
        Sizes all;
        std::set<std::string_view> seen;
        for (const Name& message : messages) {
            if (!seen.insert(message.text).second) continue;
            const std::optional<Sizes> fields = fields_of(message.text, scene_, world_);
            if (!fields) return std::nullopt;
            for (const auto& [name, size] : *fields) {
                if (int& known = all.emplace(name, size).first->second; known != size) known = unknown_size;
            }
        }
        return all;
    }

    void check_expression(const StepModel& step, const Scope& scope) {
        const int size = translator_.translate(*step.expression, scope);
        if (step.op != Op::let && (size > 1 || (size == entity_size && step.is_scored)))
            report_.error(step.expression->at, "this must come to one number, not " + describe_size(size));
    }

    // The fields that the data of `step` may have; nothing if they cannot be told.
    std::optional<Sizes> fields_for(const StepModel& step) {
        const Catalog* const game = world_.game();
        if (step.type == Type::send) return fields_of(step.name, scene_, world_);
        if (step.op == Op::apply) return Sizes{{"strength", 1}, {"time", 1}};
        if (step.type != Type::call || game == nullptr || step.name.empty()) return std::nullopt;
        std::vector<std::string_view> names;
        for (const ByName<Sizes>* callable : {&game->functions, &game->processes}) {
            if (const auto found = callable->find(step.name); found != callable->end()) return found->second;
        }
        if (report_.has_fault_at(step.at)) return std::nullopt;
        for (const ByName<Sizes>* callable : {&game->functions, &game->processes}) {
            for (const auto& [name, fields] : *callable) names.emplace_back(name);
        }
        report_.unknown(step.at, "function", step.name, names);
        return std::nullopt;
    }

    void check_data(const StepModel& step, const Scope& scope) {
        const std::optional<Sizes> fields = fields_for(step);
        if (!step.data) return;
        for (const auto& [name, given] : *step.data) {
            if (step.op == Op::apply && name == "time") {
                operand(given.value, Role::time, scope);
                continue;
            }
            const int size = any_operand(given.value, scope);
            if (!fields) continue;
            const auto field = fields->find(name);
            if (field == fields->end() && !report_.has_fault_at(given.name_at))
                report_.error(given.name_at, in_quotes(step.name) + " has no field " + in_quotes(name) +
                                                 report_.hint(name, *fields));
            if (field != fields->end() && size != unknown_size && size != field->second)
                report_.error(given.value.at, "sizes differ: the field " + in_quotes(name) + " has " +
                                                  describe_size(field->second) + ", not " +
                                                  describe_size(size));
        }
    }

    // For a use that takes numbers and entities alike. Returns its size.
    int any_operand(const Operand& given, const Scope& scope) {
        const Operand& known =
            scope.resolve(given, [&](const Argument& argument) { used_.insert(&argument); });
        if (known.form == Form::parameter) leave_open(known, std::nullopt);
        if (known.form == Form::entity) operand(known, Role::entity, {});
        return translator_.size_of(known);
    }

    void walk(const Move& move, const Scope& scope) {
        operand(move.speed, Role::speed, scope);
        const std::optional<int> whole = property(move.property, scope.entity);
        if (whole == entity_size) {
            if (move.shape != Move::Shape::set || move.component)
                report_.error(move.property.at, describe(move.property.text, scope.entity) +
                                                    R"( holds an entity, so it can only be "set")");
            return void(operand(move.to, Role::entity, scope));
        }
        if (const Operand* leader = operand(move.leader, Role::entity, scope)) {
            const std::optional<int> led = property(move.property, leader->name);
            if (whole && led && *whole != *led)
                differ(leader->at, move.property.text, leader->name, *led, *whole);
        }
        if (whole && move.component && *move.component >= *whole) {
            report_.error(move.property.at, describe(move.property.text, scope.entity) + " has " +
                                                describe_size(*whole) + ", so it has no component " +
                                                std::to_string(*move.component));
        }

        std::optional<int> size = move.component ? 1 : whole;
        const auto value = [&](const Operand& given) {
            const Operand* known = operand(given, Role::value, scope, size.value_or(0));
            const int own = known != nullptr ? translator_.size_of(*known) : unknown_size;
            if (own == unknown_size) return;
            if (!size) size = own;
            if (own == *size) return;
            if (whole && !move.component)
                return differ(known->at, move.property.text, scope.entity, *whole, own);
            report_.error(known->at,
                          "sizes differ: expected " + describe_size(*size) + ", not " + describe_size(own));
        };
        for (const Operand* given : {&move.to, &move.from, &move.jump, &move.velocity}) value(*given);
        for (const Operand& point : move.points) value(point);
        if (size) check_blend(move, *size);
    }

    void check_blend(const Move& move, int size) {
        const bool colour = move.blend == Blend::linear_light || move.blend == Blend::oklab;
        const bool rotation = move.blend == Blend::quaternion || move.blend == Blend::quaternion_w_first;
        const bool weighted = move.blend == Blend::premultiplied;
        if (size >= (rotation || weighted ? 4 : colour ? 3 : 1)) return;
        report_.error(move.property.at, std::string(colour     ? "a colour blend needs 3 or 4"
                                                    : weighted ? "a blend weighted by alpha needs 4"
                                                               : "a quaternion blend needs 4") +
                                            " numbers, not " + describe_size(size));
    }

    [[nodiscard]] std::string describe(std::string_view property, std::string_view entity) const {
        const bool whose = use_ == Use::preview && !entity.empty();
        return "the property " + in_quotes(property) + (whose ? " of " + in_quotes(entity) : "");
    }

    void differ(Offset at, std::string_view property, std::string_view entity, int has, int given) {
        if (report_.has_fault_at(at)) return;
        report_.error(at, "sizes differ: " + describe(property, entity) + " has " + describe_size(has) +
                              ", not " + describe_size(given));
    }

    // Its size, unless that is unknown or it is missing.
    std::optional<int> property(const Name& name, std::string_view entity) {
        const std::optional<int> size = name ? world_.size_of(entity, name.text) : std::nullopt;
        if (size != 0) return size;
        if (report_.has_fault_at(name.at) || report_.full()) return std::nullopt;
        const std::string holder = use_ == Use::game ? "the game" : "the entity " + in_quotes(entity);
        report_.error(name.at, holder + " has no property " + in_quotes(name.text) +
                                   report_.hint(name.text, world_.properties(entity)));
        return std::nullopt;
    }

    // What `given` comes to, if that is known and fit for its role.
    const Operand* operand(const Operand& given, Role role, const Scope& scope, int size = 0) {
        const Operand& known =
            scope.resolve(given, [&](const Argument& argument) { used_.insert(&argument); });
        if (!known) return nullptr;
        if (known.form == Form::parameter) {
            leave_open(known, role == Role::speed ? Open{Role::value, 1} : Open{role, size});
            return nullptr;
        }
        if (known.form == Form::expression) return computed(known, role);
        if (const std::string fault = misfit(known, role); !fault.empty()) {
            report_.error(known.at, given.is_given()
                                        ? fault
                                        : "for " + in_quotes("$" + std::string(given.name)) + ", " + fault);
            return nullptr;
        }
        if (known.name.empty() && role == Role::entity) return nullptr;
        if (role != Role::entity || world_.entities().contains(known.name)) return &known;
        report_.unknown(known.at, "entity", known.name, world_.entities());
        return nullptr;
    }

    // Only a value is of further use to the checks.
    const Operand* computed(const Operand& known, Role role) {
        const int size = translator_.size_of(known);
        const bool fits = role == Role::value
                              ? size != entity_size
                              : size == unknown_size || size == (role == Role::entity ? entity_size : 1);
        if (!fits)
            report_.error(known.at, std::string("this must come to ") +
                                        (role == Role::entity  ? "an entity"
                                         : role == Role::value ? "numbers"
                                                               : "one number") +
                                        ", not " + describe_size(size));
        return fits && role == Role::value ? &known : nullptr;
    }

    // An expression, which has no `use`, takes any kind of thing.
    void leave_open(const Operand& parameter, std::optional<Open> use) {
        const auto [first, is_new] = open_.emplace(parameter.name, use);
        const std::optional<Open> before = std::exchange(first->second, first->second ? first->second : use);
        const bool conflicts =
            use_ == Use::game && use && before && (before->role != use->role || before->size != use->size);
        if (may_stay_open_ ? !conflicts : !is_new) return;
        const std::string name = "the parameter " + in_quotes("$" + std::string(parameter.name));
        if (may_stay_open_)
            return report_.error(parameter.at,
                                 name + " stands for two kinds of thing, so no game can bind it");
        report_.error(root_at_, name + R"( has no value; give it one in "with")");
    }

    const Scene& scene_;
    const World& world_;
    Use use_;
    Report& report_;
    Measurer measurer_;
    Translator translator_;
    std::optional<Sizes> action_fields_;  // of all that the file's steps wait for
    std::uint64_t spent_ = 0;
    std::size_t faulty_ = 0;
    std::set<const Argument*> used_;
    std::set<std::pair<std::string_view, std::size_t>> applied_;  // effects, each with a layout
    std::vector<std::pair<const EffectModel*, std::string_view>> applications_;  // yet to be checked

    // Of the walk under way.
    Offset root_at_ = 0;
    bool may_stay_open_ = false;
    std::map<std::string_view, std::optional<Open>> open_;
};

}  // namespace

void check(Scene& scene, const World& world, Use use, Report& report) {
    Checker(scene, world, use, report).check();
}

void check_size(Scene& scene, StepIndex step, Report& report) {
    Measurer(scene, report).measure(step);
}

PlayKey key_of(const Scene& scene, const Command& play) {
    const StepModel& step = scene.steps[play.step];
    return {step.type == Type::reference ? step.children.front() : play.step,
            scene.entities.at(play.entity.text).layout};
}

}  // namespace tactus::files::detail
