// Steps. Those that the library composes from others (offsets, staggers, keyframes) are composed here too, so
// that checking and building know fewer kinds, and every entity of a stagger is checked by itself.

#include "limits.hpp"
#include "read.hpp"

#include <algorithm>

namespace tactus::files::detail {
namespace {

using Type = StepModel::Type;

constexpr auto verbs = std::to_array<std::string_view>(
    {"tween",    "set",      "wait",     "wait_for",   "send",    "mark",      "sequence", "parallel",
     "race",     "fallback", "repeat",   "play",       "stagger", "keyframes", "flipbook", "blink",
     "additive", "shake",    "punch",    "spring",     "follow",  "bezier",    "spline",   "shift",
     "publish",  "call",     "apply",    "remove",     "check",   "if",        "invert",   "try",
     "retry",    "random",   "cooldown", "wait_until", "while",   "priority",  "best",     "loop"});
constexpr std::size_t tree_verbs = 12;  // at the end

// Up to here, a double holds every whole number.
constexpr std::int64_t max_passes = std::int64_t{1} << 53;

Operand seconds(Duration time, Offset at) {
    return {.form = Operand::Form::numbers, .size = 1, .at = at, .exact = time.seconds()};
}

class StepReader {
public:
    StepReader(const Values& values, Scene& scene) noexcept : values_(values), scene_(scene) {}

    StepIndex read(const Json& json) {
        if (json.type == Json::Type::string) {
            const Name name = values_.name(&json);
            return add({.type = name ? Type::reference : Type::faulty, .at = json.at, .name = name.text});
        }
        Fields fields(values_, json, kind_of(json));
        const Json* verb = fields.verb(verbs);
        const std::size_t first = values_.pending.size();
        const Operand entity = values_.operand(fields.optional("entity"), Role::entity);
        if (verb == nullptr) return with_lets(add({.at = json.at}), first);

        StepModel step{.at = json.at};
        const std::string_view key = verb->key;
        if (key == "send" || key == "publish" || key == "mark" || key == "call")
            step.data = read_arguments(fields.optional("data"));
        if (key == "apply") step.data = read_application(fields);
        const std::size_t outer = values_.pending.size();
        read_body(fields, *verb, step);
        if (const Json* skippable =
                key == "wait_for" || key == "wait_until" ? fields.optional("skippable") : nullptr) {
            if (!values_.flag(skippable))
                step = {.type = Type::unskippable, .at = json.at, .children = {add(std::move(step))}};
        }
        if (const Operand limit = values_.operand(fields.optional("timeout"), Role::time)) {
            step = {.type = Type::timeout, .at = json.at, .time = limit, .children = {add(std::move(step))}};
        }
        if (key == "play") step.arguments = read_arguments(fields.optional("with"));
        // The entity and the data are worked out on the enclosing entity, and the rest on the step's own. But
        // an entity that is one of the step's arguments needs those first.
        const bool is_argument = entity.form == Operand::Form::parameter && step.arguments &&
                                 step.arguments->contains(entity.name);
        if (values_.pending.size() > outer && entity && !is_argument)
            step = {
                .type = Type::wrapper, .at = json.at, .children = {with_lets(add(std::move(step)), outer)}};
        step.entity = entity;
        return with_lets(add(std::move(step)), first);
    }

    StepIndex with(StepIndex step, const Json& arguments) {
        const std::size_t first = values_.pending.size();
        return with_lets(add({.type = Type::wrapper,
                              .at = scene_.steps[step].at,
                              .children = {step},
                              .arguments = read_arguments(&arguments)}),
                         first);
    }

    StepIndex send(const Name& message, const Operand& delay, const Json& data) {
        const std::size_t first = values_.pending.size();
        return with_lets(add({.type = Type::send,
                              .at = message.at,
                              .name = message.text,
                              .time = delay,
                              .data = read_arguments(&data)}),
                         first);
    }

private:
    static std::string kind_of(const Json& json) {
        const auto given = [&](std::string_view verb) { return json.find(verb) != nullptr; };
        if (std::count_if(verbs.begin(), verbs.end(), given) != 1) return "a step";
        return "this " + in_quotes(*std::find_if(verbs.begin(), verbs.end(), given)) + " step";
    }

    StepIndex add(StepModel step) { return scene_.add(std::move(step)); }

    // Puts a `let` around `step` for each pending expression from `first` on, the first outermost.
    StepIndex with_lets(StepIndex step, std::size_t first) {
        for (std::vector<const Expression*>& all = values_.pending; all.size() > first; all.pop_back()) {
            step = add({.type = Type::tree,
                        .at = scene_.steps[step].at,
                        .name = all.back()->parameter,
                        .children = {step},
                        .op = Op::let,
                        .expression = all.back()});
        }
        return step;
    }

    void read_need(Fields& fields, StepModel& step) {
        step.passes =
            values_.whole(fields.optional("need"), 1, static_cast<std::int64_t>(step.children.size()));
        if (step.passes) step.type = Type::tree, step.op = Op::need;
    }

    void read_body(Fields& fields, const Json& verb, StepModel& step) {
        const std::string_view key = verb.key;
        if (key == "wait") {
            step.type = Type::wait;
            step.time = values_.operand(&verb, Role::time);
        } else if (key == "wait_for" || key == "mark" || key == "call") {
            step.type = key == "wait_for" ? Type::wait_for : key == "mark" ? Type::mark : Type::call;
            step.name = values_.name(&verb).text;
            if (key == "wait_for" && values_.flag(fields.optional("published")))
                step.set(StepFlag::published);
        } else if (key == "apply" || key == "remove") {
            step.type = Type::tree;
            step.op = key == "apply" ? Op::apply : Op::remove;
            step.name = values_.name(&verb).text;
        } else if (key == "send" || key == "publish") {
            step.type = Type::send;
            step.name = values_.name(&verb).text;
            step.time = values_.operand(fields.optional("after"), Role::time);
            if (key == "publish") step.set(StepFlag::published);
        } else if (std::find(verbs.end() - tree_verbs, verbs.end(), key) != verbs.end()) {
            read_tree_step(values_, fields, verb, scene_, step);
        } else if (key == "sequence" || key == "parallel" || key == "race" || key == "fallback") {
            step.type = key == "sequence"   ? Type::sequence
                        : key == "parallel" ? Type::parallel
                        : key == "race"     ? Type::race
                                            : Type::fallback;
            for (const Json& child : values_.list(&verb)) step.children.push_back(read(child));
            if (key == "race" && verb.type == Json::Type::array && verb.items.empty()) {
                values_.report().error(verb.at, "a race cannot be empty");
            }
            if (key == "parallel") read_need(fields, step);
        } else if (key == "repeat") {
            read_repeat(fields, verb, step);
        } else if (key == "play") {
            step.type = Type::wrapper;
            const bool shows_start = values_.flag(fields.optional("show_start"));
            step.children = {
                delayed(read(verb), values_.operand(fields.optional("at"), Role::time), shows_start)};
        } else if (key == "stagger") {
            read_stagger(fields, verb, step);
        } else if (key == "keyframes") {
            read_keyframes(fields, verb, step);
        } else {
            step.type = Type::move;
            step.move = read_move(values_, fields, verb, step.time);
        }
    }

    void read_repeat(Fields& fields, const Json& verb, StepModel& step) {
        step.type = Type::repeat;
        step.children = {read(verb)};
        step.passes = read_times(values_, fields);
        const auto mode = values_.choice(fields.optional("mode"), "mode", {"restart", "yoyo", "flip"});
        step.mode = static_cast<RepeatMode>(mode.value_or(0));
    }

    StepIndex delayed(StepIndex step, const Operand& offset, bool shows_start) {
        if (!offset) return step;
        if (shows_start)
            return add({.type = Type::later, .at = offset.at, .time = offset, .children = {step}});
        const StepIndex wait = add({.type = Type::wait, .at = offset.at, .time = offset});
        return add({.type = Type::sequence, .at = offset.at, .children = {wait, step}});
    }

    void read_stagger(Fields& fields, const Json& verb, StepModel& step) {
        step.type = Type::parallel;
        const StepIndex shared = read(verb);
        const Duration gap = values_.time(fields.required("gap"));
        const bool shows_start = values_.flag(fields.optional("show_start"));
        for (const Json& item : values_.list(fields.required("entities"))) {
            const Duration offset = gap * step.children.size();
            if (!offset.valid() || scene_.steps.size() > max_file_steps) {
                values_.report().error(item.at,
                                       "this stagger is beyond the limit of its time or of its steps");
                return;
            }
            const StepIndex one = add({.type = Type::wrapper,
                                       .at = item.at,
                                       .entity = values_.operand(&item, Role::entity),
                                       .children = {shared}});
            step.children.push_back(
                offset == Duration() ? one : delayed(one, seconds(offset, item.at), shows_start));
        }
    }

    void read_keyframes(Fields& fields, const Json& verb, StepModel& step) {
        step.type = Type::sequence;
        const Name property = values_.name(&verb);
        const auto component = read_component(values_, fields.optional("component"));
        Duration last;
        for (const Json& item : values_.list(fields.required("keys"))) {
            Fields key(values_, item, "a keyframe");
            const Operand time = values_.constant(key.required("at"), Role::time);
            if (time && Duration(time.exact) < last) {
                values_.report().error(time.at, "this keyframe is earlier than the one before");
            }
            auto move = std::make_unique<Move>(Move{.property = property, .component = component});
            move->to = values_.operand(key.required("to"), Role::value);
            read_easing(values_, key.optional("ease"), *move);
            if (!time || !move->to) continue;
            const Duration next = std::max(last, Duration(time.exact));
            step.children.push_back(add({.type = Type::move,
                                         .at = item.at,
                                         .time = seconds(next - last, time.at),
                                         .move = std::move(move)}));
            last = next;
        }
    }

    // The options of an "apply" are its data.
    std::unique_ptr<Arguments> read_application(Fields& fields) {
        auto options = std::make_unique<Arguments>();
        for (const auto& [key, role] : {std::pair("time", Role::time), std::pair("strength", Role::value)}) {
            if (const Json* given = fields.optional(key))
                (*options)[given->key] = {values_.operand(given, role), given->key_at};
        }
        return options->empty() ? nullptr : std::move(options);
    }

    std::unique_ptr<Arguments> read_arguments(const Json* json) {
        if (json == nullptr) return nullptr;
        auto arguments = std::make_unique<Arguments>();
        for (const Json* member : values_.named(json)) {
            (*arguments)[member->key] = {values_.operand(member), member->key_at};
        }
        return arguments;
    }

    const Values& values_;
    Scene& scene_;
};

}  // namespace

std::optional<std::int64_t> read_times(const Values& values, Fields& fields) {
    const Json* times = fields.required("times");
    if (times == nullptr || times->type != Json::Type::string)
        return values.whole(times, 0, max_passes).value_or(1);
    if (times->text.starts_with('$') || times->text.starts_with('=')) {
        values.report().error(times->at, R"("times" cannot be a parameter or an expression)");
    } else {
        values.choice(times, "number of times", {"forever"});
    }
    return std::nullopt;
}

std::vector<StepIndex> read_list(const Values& values, const Json* json, Scene& scene) {
    std::vector<StepIndex> steps;
    for (const Json& item : values.list(json)) steps.push_back(read_step(values, item, scene));
    return steps;
}

StepIndex read_send(const Values& values, const Name& message, const Operand& delay, const Json& data,
                    Scene& scene) {
    return StepReader(values, scene).send(message, delay, data);
}

StepIndex read_step(const Values& values, const Json& json, Scene& scene, const Json* arguments) {
    StepReader reader(values, scene);
    const StepIndex step = reader.read(json);
    return arguments != nullptr ? reader.with(step, *arguments) : step;
}

}  // namespace tactus::files::detail
