// The top level of a file, and what only a preview uses: clocks, entities, the script and the samples.

#include "limits.hpp"
#include "read.hpp"
#include "text.hpp"

#include <algorithm>

namespace tactus::files::detail {
namespace {

using Verb = Command::Verb;

// The names that begin with "=", and so would be taken for expressions.
std::set<std::string_view> odd_entities(const Json& json, const Catalog* game) {
    std::set<std::string_view> names;
    if (const Json* own = json.find("entities")) {
        for (const Json& entity : own->items) {
            if (entity.key.starts_with('=')) names.insert(entity.key);
        }
    }
    if (game == nullptr) return names;
    for (const auto& [name, entity] : game->entities) {
        if (name.starts_with('=')) names.insert(name);
    }
    return names;
}

class SceneReader {
public:
    SceneReader(Scene& scene, Report& report, const Catalog* game)
        : scene_(scene),
          report_(report),
          values_(report, &scene, odd_entities(scene.json, game)),
          game_(game) {}

    void read() {
        // Another version's keys would only give a flood of errors.
        const Json* version = scene_.json.find("tactus");
        if (values_.is(version, Json::Type::number) && version->number != 1) {
            report_.error(version->at, "this is version " + json_number(version->number) +
                                           " of the format; only version 1 is known");
            return;
        }
        Fields fields(values_, scene_.json, "a scene");
        fields.optional("tactus");
        fields.optional("$schema");
        read_variables(fields.optional("variables"));
        read_messages(fields.optional("messages"));
        for (const Json* action : values_.named(fields.optional("actions"))) {
            scene_.actions[action->key] = read_step(values_, *action, scene_);
        }
        for (const Json* machine : values_.named(fields.optional("machines"))) {
            scene_.machines[machine->key] = read_machine(values_, *machine, scene_);
        }
        read_clocks(fields.optional("clocks"));
        for (const Json* effect : values_.named(fields.optional("effects"))) {
            scene_.effects[effect->key] = read_effect(values_, *effect, scene_);
            among(scene_.effects[effect->key].clock, "clock", scene_.clocks);
        }
        for (const Json* entity : values_.named(fields.optional("entities"))) read_entity(*entity);
        for (const auto& [name, entity] : scene_.entities) {
            for (const auto& [variable, value] : entity.variables)
                among({value.name, value.at}, "entity", scene_.entities);
        }
        for (const Json& command : values_.list(fields.optional("script"))) read_command(command);
        for (const Command& command : scene_.script) {
            const bool controls =
                (command.verb >= Verb::cancel && command.verb <= Verb::seek) || command.verb == Verb::skip;
            if (controls) among(command.name, "label", scene_.labels);
        }

        std::vector<Duration>& samples = scene_.samples;
        for (const Json& time : values_.list(fields.optional("samples")))
            samples.push_back(values_.time(&time));
        std::sort(samples.begin(), samples.end());
        samples.erase(std::unique(samples.begin(), samples.end()), samples.end());
        link_references();
    }

private:
    // The name if `names` has it, else none.
    template <class Names>
    Name among(const Name& name, std::string_view kind, const Names& names) {
        if (!name || names.contains(name.text)) return name;
        report_.unknown(name.at, kind, name.text, names);
        return {};
    }

    void link_references() {
        for (StepModel& step : scene_.steps) {
            if (step.type != StepModel::Type::reference) continue;
            if (among({step.name, step.at}, "action", scene_.actions)) {
                step.children = {scene_.actions[step.name]};
            } else {
                step.type = StepModel::Type::faulty;
            }
        }
    }

    void read_variables(const Json* json) {
        for (const Json* variable : values_.named(json)) {
            constexpr auto words = std::to_array<std::string_view>(
                {"self", "message", "true", "false", "null", "and", "or", "not"});
            if (std::ranges::find(words, variable->key) != words.end())
                report_.error(variable->key_at,
                              in_quotes(variable->key) + " has a meaning of its own in expressions");
            const bool holds_entity = variable->type == Json::Type::null;
            const Operand value =
                holds_entity ? values_.operand(variable) : values_.constant(variable, Role::value);
            // After a fault it is a number, so that its uses are no faults too.
            scene_.variables[variable->key] = {value ? value : zero_of(1), variable->key_at};
        }
        if (game_ == nullptr) return;
        for (const auto& [name, size] : game_->variables)
            scene_.variables.emplace(name, Argument{zero_of(size)});
        for (const auto& [name, size] : game_->properties) {
            if (size == entity_size) scene_.variables.emplace(name, Argument{zero_of(size)});
        }
    }

    void read_messages(const Json* json) {
        for (const Json* message : values_.named(json)) {
            Arguments& fields = scene_.messages[message->key];
            for (const Json* field : values_.named(message)) {
                const Operand value = values_.constant(field, Role::value);
                if (value.size > 1) report_.error(value.at, "a message's field is one number");
                if (field->key == "sender")
                    report_.error(field->key_at, R"(every message has a "sender" already)");
                fields[field->key] = {value, field->key_at};
            }
        }
    }

    // An entity's first value for a variable.
    Operand read_variable(const Json& json, int size) {
        const Operand value = size == entity_size && json.type == Json::Type::null
                                  ? values_.operand(&json)
                                  : values_.constant(&json, size == entity_size ? Role::entity : Role::value);
        if (value && value.shape() != size)
            report_.error(value.at, "sizes differ: the variable " + in_quotes(json.key) + " has " +
                                        describe_size(size) + ", not " + describe_size(value.shape()));
        return value;
    }

    void read_clocks(const Json* json) {
        for (const Json* clock : values_.named(json)) {
            Fields fields(values_, *clock, "a clock");
            scene_.clocks[clock->key] = {values_.name(fields.optional("parent")),
                                         values_.number(fields.optional("scale"), 0, max_rate).value_or(1)};
        }
        for (auto& [name, clock] : scene_.clocks) clock.parent = among(clock.parent, "clock", scene_.clocks);

        // Each clock is passed once; a climb that meets its own trail has gone round.
        std::map<std::string_view, std::string_view> climbed_from;
        for (const auto& [start, unused] : scene_.clocks) {
            std::string_view name = start;
            while (!name.empty() && climbed_from.emplace(name, start).second)
                name = scene_.clocks[name].parent.text;
            if (!name.empty() && climbed_from[name] == start) {
                report_.error(scene_.clocks[name].parent.at,
                              "the clock " + in_quotes(name) + " is its own ancestor");
            }
        }
    }

    void read_entity(const Json& json) {
        Fields fields(values_, json, "an entity");
        EntityModel& entity = scene_.entities[json.key];
        std::vector<std::pair<std::string_view, int>> layout;
        for (const Json* value : values_.named(fields.optional("values"))) {
            if (const auto variable = scene_.variables.find(value->key); variable != scene_.variables.end()) {
                entity.variables[value->key] = read_variable(*value, variable->second.value.shape());
                continue;
            }
            entity.values[value->key] = values_.constant(value, Role::value);
            layout.emplace_back(value->key, entity.values[value->key].size);
        }
        entity.layout = layouts_.emplace(std::move(layout), layouts_.size()).first->second;
        entity.clock = among(values_.name(fields.optional("clock")), "clock", scene_.clocks);
        entity.machine = among(values_.name(fields.optional("machine")), "machine", scene_.machines);
    }

    void read_command(const Json& json) {
        // In the order of Verb.
        constexpr std::array<std::string_view, 11> verbs{"play",    "send",   "cancel",  "finish",
                                                         "pause",   "resume", "reverse", "seek",
                                                         "destroy", "clock",  "skip"};
        Fields fields(values_, json, "a command");
        const Json* verb = fields.verb(verbs);
        Command command{.at = json.at, .time = values_.time(fields.required("at"))};
        if (verb == nullptr) {
            // Its label is still meant, so the commands that use it have no fault.
            if (const Json* label = json.find("as")) scene_.labels.emplace(label->text, scene_.script.size());
            return;
        }
        command.verb = static_cast<Verb>(std::find(verbs.begin(), verbs.end(), verb->key) - verbs.begin());

        if (command.verb == Verb::play || command.verb == Verb::send) {
            command.entity = values_.name(fields.required("entity"));
        }
        if (command.verb == Verb::play) {
            read_play(fields, *verb, command);
        } else {
            (command.verb == Verb::destroy ? command.entity : command.name) = values_.name(verb);
        }
        if (command.verb == Verb::send) {
            const Operand delay = values_.constant(fields.optional("after"), Role::time);
            const Json* const data = fields.optional("data");
            command.span = delay.exact;
            command.has_data = data != nullptr;
            if (data != nullptr) command.step = read_send(values_, command.name, delay, *data, scene_);
        }
        if (command.verb == Verb::seek) command.span = values_.time(fields.required("to"));
        if (command.verb == Verb::clock) {
            command.name = among(command.name, "clock", scene_.clocks);
            command.rate = values_.number(fields.required("scale"), 0, max_rate).value_or(1);
        }
        command.entity = among(command.entity, "entity", scene_.entities);
        scene_.script.push_back(command);
    }

    void read_play(Fields& fields, const Json& step, Command& command) {
        command.step = read_step(values_, step, scene_, fields.optional("with"));
        command.name = values_.name(fields.optional("as"));
        if (command.name && !scene_.labels.emplace(command.name.text, scene_.script.size()).second) {
            report_.error(command.name.at, "the label " + in_quotes(command.name.text) + " is used twice");
        }
        command.carry_on = values_.flag(fields.optional("carry_on"));
        const Json* const fail_step = fields.optional("fail_step");
        command.fail_step = values_.flag(fail_step);
        if (command.carry_on && command.fail_step)
            report_.error(fail_step->key_at, R"(a play cannot have both "carry_on" and "fail_step")");
        command.keep = values_.flag(fields.optional("keep"));
        command.rate = values_.positive(fields.optional("speed"), max_rate).value_or(1);
    }

    Scene& scene_;
    Report& report_;
    Values values_;
    const Catalog* game_;
    std::map<std::vector<std::pair<std::string_view, int>>, std::size_t> layouts_;
};

}  // namespace

std::unique_ptr<Scene> read_scene(std::string_view bytes, std::string_view name, Report& report,
                                  const Catalog* game) {
    auto scene = std::make_unique<Scene>();
    scene->file = name;
    scene->text = decode(bytes, report);
    if (!report.clean()) return scene;
    if (std::optional<Json> json = parse_json(scene->text, report)) {
        scene->json = std::move(*json);
        SceneReader(*scene, report, game).read();
    }
    return scene;
}

std::unique_ptr<Scene> read_scene_file(const std::filesystem::path& path, Report& report,
                                       const Catalog* game) {
    const std::optional<std::string> bytes = read_bytes(path, report);
    return read_scene(bytes ? *bytes : std::string_view(), display_name(path), report, game);
}

}  // namespace tactus::files::detail
