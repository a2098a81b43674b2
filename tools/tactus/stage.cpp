#include "stage.hpp"

#include "build.hpp"
#include "check.hpp"

#include <algorithm>
#include <ostream>

namespace tactus::tool {

namespace {

using Verb = Command::Verb;

static_assert(static_cast<int>(Verb::clock) == 9, "saves of 0.1.0 have these numbers in their plans");

// FNV-1a.
void add_to_hash(std::uint64_t& hash, std::string_view text) noexcept {
    for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100'0000'01B3;
}

// A fingerprint that edits to actions, machines, samples and first values leave alone.
std::string plan_of(const Scene& scene) {
    std::uint64_t hash = 0xCBF2'9CE4'8422'2325;
    const auto add = [&](std::initializer_list<std::string_view> parts) {
        for (const std::string_view part : parts) add_to_hash(hash, json_string(part));
    };
    for (const auto& [name, clock] : scene.clocks) add({"clock", name, clock.parent.text});
    if (scene.has_holding_effects()) add({"own clocks"});
    for (const auto& [name, entity] : scene.entities) {
        add({"entity", name, entity.clock.text, entity.machine.text});
        for (const auto& [property, value] : entity.values) add({property, std::to_string(value.size)});
    }
    for (const Command& command : scene.script) {
        add({std::to_string(static_cast<int>(command.verb)), std::to_string(command.time.flicks()),
             command.entity.text, command.name.text});
    }
    return std::to_string(hash);
}

}  // namespace

struct Stage::RunCommand {
    std::size_t command = 0;

    void operator()(Context& ctx) const { ctx.game<Stage>().run(ctx, command); }
    void visit(Visitor& visitor) { visitor("command", command); }
};

struct Stage::LogEnd {
    std::size_t command = 0;

    void operator()(Context& ctx, Outcome outcome) const {
        Stage& stage = ctx.game<Stage>();
        const Command& play = stage.scene_.script.at(command);
        stage.write({.event = Line::Event::end,
                     .actor = &stage.cast_.actor(play.entity.text),
                     .name = play.name.text,
                     .outcome = outcome.status});
    }
    void visit(Visitor& visitor) { visitor("command", command); }
};

Stage::Stage(Scene& scene, Report& report, const Catalog* game)
    : scene_(scene), cast_(scene, game), line_starts_{0}, runtime_({.game = this}) {
    runtime_.add_tracer(*this);
    check(scene, cast_, Use::preview, report);
    if (!report.clean()) return;
    for (std::size_t at = 0; at < scene.text.size(); ++at) {
        if (ends_line(scene.text, at)) line_starts_.push_back(static_cast<Offset>(at + 1));
    }
    plays_.resize(scene.script.size());
    plan_ = plan_of(scene);
    define_all(report);
    // Types share their names with the scene's messages, which all exist by now.
    const auto unused = [&](std::string name) {
        while (runtime_.find_signal(name)) name += '\'';
        return name;
    };
    runtime_.register_type<RunCommand>(unused("script command"));
    runtime_.register_type<LogEnd>(unused("end line"));

    runtime_.on_error([this](const Error& error) {
        had_error_ = true;
        if (audience_.errors == nullptr) return;
        std::string text = scene_.file;
        if (error.where.file == scene_.file && error.where.line != 0)
            text += ':' + std::to_string(error.where.line);
        *audience_.errors << text + ": error at " + json_number(runtime_.now().seconds()) +
                                 " s: " + printable(error.message) + '\n';
    });
}

Stage::~Stage() {
    runtime_.remove_tracer(*this);
    audience_ = {};
}

Where Stage::where(Offset at) const {
    const auto line = std::upper_bound(line_starts_.begin(), line_starts_.end(), at) - line_starts_.begin();
    return {scene_.file.c_str(), static_cast<std::uint32_t>(line)};
}

// A function prints its line, a query gives zero or null, an effect runs out at once, and a type's numbers
// are zero.
void Stage::stand_in_for_game() {
    for (const auto& [name, fields] : scene_.messages) declare_message(runtime_, name, fields);
    std::set<std::string_view> functions;
    for (const StepModel& step : scene_.steps) {
        if (step.type != StepModel::Type::call || !functions.insert(step.name).second) continue;
        runtime_.function(step.name, [this, name = step.name](Context& ctx) {
            write({.event = Line::Event::call, .actor = cast_.find(ctx.entity()), .name = name});
        });
    }
    if (cast_.game() == nullptr) return;
    for (const std::string& name : cast_.game()->effects) runtime_.effect(name, {.time = Duration()});
    for (const auto& [name, query] : cast_.game()->queries) {
        const Quantity zero{Quantity::Kind::numbers, static_cast<std::uint32_t>(std::max(query.gives, 0))};
        tactus::detail::stand_in_for_query(runtime_, name,
                                           query.gives == entity_size ? Quantity::of(Entity()) : zero);
    }
    for (const ByName<Sizes>* messages : {&cast_.game()->signals, &cast_.game()->types}) {
        for (const auto& [name, sizes] : *messages) {
            Arguments fields;
            for (const auto& [field, size] : sizes) {
                if (size == 1) fields[field] = {};
            }
            if (!scene_.messages.contains(name)) declare_message(runtime_, name, fields);
        }
    }
}

void Stage::define_all(Report& report) {
    Offset& at = defining_at_;
    runtime_.on_error(
        [this, &report](const Error& error) { report.error(defining_at_, std::string(error.message)); });
    cast_.populate(runtime_);
    stand_in_for_game();
    for (const auto& [name, effect] : scene_.effects) {
        at = effect.at;
        Builder builder(runtime_, scene_, cast_);
        BuiltEffect(builder, name, effect).define(runtime_, where(at));
    }
    for (const Actor& actor : cast_.actors()) {
        const Name& name = actor.model->machine;
        if (!name) continue;
        at = name.at;
        const auto [entry, is_new] = machines_.try_emplace({name.text, actor.model->layout});
        if (is_new) entry->second = define_machine(name.text, &actor);
    }

    std::map<PlayKey, Action> defined;
    for (const Command& command : scene_.script) {
        Action& action = actions_.emplace_back();
        at = command.verb == Verb::play ? scene_.steps[command.step].at : command.at;
        if (command.verb == Verb::send) runtime_.signal(command.name.text);
        if (command.has_data)
            action =
                Builder(runtime_, scene_, cast_).on_the_spot(command.step, command.entity.text, false).action;
        if (command.verb != Verb::play) continue;
        const auto [entry, is_new] = defined.try_emplace(key_of(scene_, command));
        if (is_new) {
            // What errors and traces call it.
            const StepModel* step = &scene_.steps[command.step];
            while (step->only_wraps()) step = &scene_.steps[step->children.front()];
            const std::string_view unnamed = command.name ? command.name.text : "play";
            Builder builder(runtime_, scene_, cast_);
            entry->second = runtime_.define(step->type == StepModel::Type::reference ? step->name : unnamed,
                                            builder.step(command.step, command.entity.text), where(at));
        }
        action = entry->second;
    }
}

// Entities of different layouts need charts of their own; the first keeps the machine's name.
Machine Stage::define_machine(std::string_view name, const Actor* actor) {
    std::string unique(name);
    if (actor != nullptr && runtime_.find_machine(name)) {
        unique.append(" of ").append(actor->name);
        while (scene_.machines.contains(unique) || runtime_.find_machine(unique)) unique += '\'';
    }
    const MachineModel& model = scene_.machines.at(name);
    const Where line = where(model.states.front().name.at);
    Builder builder(runtime_, scene_, cast_);
    return runtime_.define(build_chart(builder, unique, model, actor != nullptr ? actor->name : "", line),
                           line);
}

Machine Stage::machine(std::string_view name) {
    const Machine defined = runtime_.find_machine(name);
    return defined ? defined : define_machine(name, nullptr);
}

Action Stage::action(std::string_view name) {
    const StepIndex step = scene_.actions.at(name);
    return runtime_.define(name, Builder(runtime_, scene_, cast_).step(step, {}),
                           where(scene_.steps[step].at));
}

void Stage::start() {
    for (const Actor& actor : cast_.actors()) {
        const Name& name = actor.model->machine;
        if (name)
            runtime_.start(machines_.at({name.text, actor.model->layout}), actor.entity, {}, where(name.at));
    }
    for (std::size_t index = 0; index < scene_.script.size(); ++index) {
        const Command& command = scene_.script[index];
        runtime_.after(command.time, RunCommand{index}, {}, where(command.at));
    }
}

void Stage::play(std::size_t index) {
    const Command& command = scene_.script[index];
    const Actor& actor = cast_.actor(command.entity.text);
    const PlayOptions options{.speed = command.rate,
                              .carry_on = command.carry_on,
                              .keep = command.keep,
                              .fail_step = command.fail_step};
    const Handle handle = runtime_.play(actions_[index], actor.entity, options, where(command.at));
    if (!command.name) return;
    plays_[index] = handle;
    runtime_.on_end(handle, LogEnd{index}, {}, where(command.at));
}

// Its states and its effects are left while it is still there, so that their lists can act on it.
void Stage::destroy(Entity entity) {
    runtime_.cancel(runtime_.machine_of(entity));
    std::vector<Handle> effects;
    runtime_.for_each_effect(entity, [&](const EffectInfo& effect) { effects.push_back(effect.work); });
    for (; !effects.empty(); effects.pop_back()) runtime_.cancel(effects.back());
    runtime_.destroy(entity);
}

void Stage::run(Context& ctx, std::size_t index) {
    const Command& command = scene_.script.at(index);
    const Where line = where(command.at);
    const Actor* actor = command.entity ? &cast_.actor(command.entity.text) : nullptr;
    const auto label = scene_.labels.find(command.name.text);
    const Handle handle = label != scene_.labels.end() ? plays_[label->second] : Handle();

    switch (command.verb) {
        case Verb::play: play(index); break;
        case Verb::send:
            if (command.has_data) {
                tactus::detail::run_on_the_spot(ctx, actions_[index],
                                                {.entity = actor->entity, .clock = actor->clock});
                break;
            }
            runtime_.send(actor->entity, runtime_.signal(command.name.text),
                          {.after = command.span, .clock = actor->clock}, line);
            break;
        case Verb::cancel: runtime_.cancel(handle); break;
        case Verb::finish: runtime_.finish(handle, line); break;
        case Verb::skip: runtime_.skip(handle, line); break;
        case Verb::pause: runtime_.pause(handle); break;
        case Verb::resume: runtime_.resume(handle); break;
        case Verb::reverse: runtime_.reverse(handle, line); break;
        case Verb::seek: runtime_.seek(handle, command.span, line); break;
        case Verb::destroy: destroy(actor->entity); break;
        case Verb::clock: runtime_.set_scale(cast_.clock(command.name.text), command.rate, line); break;
    }
}

void Stage::sample() {
    for (const Actor& actor : cast_.actors()) {
        if (!runtime_.alive(actor.entity)) continue;
        Line line{.event = Line::Event::sample, .actor = &actor, .values = cast_.values_of(actor)};
        runtime_.for_each_state(actor.entity, [&](const ActiveState& state) {
            if (state.leaf) line.states.push_back(state.name);
        });
        write(std::move(line));
    }
}

void Stage::write(Line line) {
    line.time = runtime_.now();
    if (line.actor == nullptr) return;
    if (audience_.log != nullptr) audience_.log->write(line);
    if (line.event == Line::Event::branch) return;
    hash_of_lines +=
        static_cast<std::uint64_t>(line.time.flicks()) + static_cast<std::uint64_t>(line.outcome);
    for (const std::string_view part : {std::string_view(to_string(line.event)), line.actor->name, line.name})
        add_to_hash(hash_of_lines, part);
}

void Stage::trace(const Event& event) noexcept {
    const auto log = [&](Line::Event kind) {
        write({.event = kind, .actor = cast_.find(event.entity), .name = event.name});
    };
    switch (event.kind) {
        case EventKind::mark: log(Line::Event::mark); break;
        case EventKind::message: log(Line::Event::message); break;
        case EventKind::dropped: log(Line::Event::dropped); break;
        case EventKind::entered: log(Line::Event::enter); break;
        case EventKind::exited: log(Line::Event::exit); break;
        case EventKind::branch: log(Line::Event::branch); break;
        default: break;
    }
}

bool Stage::restore(const StageState& state) {
    const bool fits = state.plan == plan_ && state.plays.size() == plays_.size() &&
                      state.values.size() == cast_.all_numbers().size();
    if (!fits) return false;
    cast_.set_all_numbers(state.values);
    plays_ = state.plays;
    return true;
}

}  // namespace tactus::tool
