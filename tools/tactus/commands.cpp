#include "commands.hpp"

#include "driver.hpp"
#include "plot.hpp"
#include "read.hpp"
#include "text.hpp"

#include <tactus/chrome_trace.hpp>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <ostream>

namespace tactus::tool {
namespace {

std::filesystem::path path_of(const std::string& utf8) {
    return std::u8string(utf8.begin(), utf8.end());
}

int refuse(std::ostream& errors, std::string_view file, const std::string& cause) {
    errors << printable(file) << ": error: " << cause << '\n';
    return exit_bad_input;
}

// A scene file, read, checked and defined.
struct Opened {
    Opened(const std::string& path, std::ostream& errors)
        : scene(read_scene_file(path_of(path), report)), stage(*scene, report) {
        for (const SceneError& error : report.diagnostics(scene->file, scene->text))
            errors << to_string(error) + '\n';
    }

    Report report;
    std::unique_ptr<Scene> scene;
    Stage stage;
};

// Starts the stage, or loads it. Returns the cause if that fails.
std::string begin(Stage& stage, const std::string& save) {
    if (save.empty()) {
        stage.start();
        return "";
    }
    StageState state;
    if (const LoadReport report = stage.runtime().load_file(save, state); !report)
        return printable(report.message);
    return stage.restore(state) ? ""
                                : "this is a save of another scene: its clocks, entities or script differ";
}

// Nothing for an open run, unless `exact`.
std::optional<Duration> end_of(Opened& opened, const Call& call, bool exact) {
    if (call.until) return *call.until;
    if (!opened.scene->samples.empty())
        return std::max(opened.scene->samples.back(), opened.stage.runtime().now());
    if (!exact) return std::nullopt;
    Stage first(*opened.scene, opened.report);
    Stage second(*opened.scene, opened.report);
    begin(first, call.load);
    begin(second, call.load);
    return find_open_end(first, second);
}

bool same_file(const std::string& a, const std::string& b) {
    std::error_code missing;
    return !a.empty() && (a == b || std::filesystem::equivalent(path_of(a), path_of(b), missing));
}

// Whether the outputs would replace nothing that the call needs. A save may replace the one that was loaded.
bool outputs_are_apart(const Call& call, std::ostream& errors) {
    const std::string& scene = call.scenes.front();
    for (const auto& [output, other] : {std::pair(call.save, scene),
                                        {call.trace, scene},
                                        {call.output, scene},
                                        {call.trace, call.load},
                                        {call.trace, call.save}}) {
        if (!same_file(output, other)) continue;
        refuse(errors, output, "this file is already used by the same call; give the output another name");
        return false;
    }
    return true;
}

int cannot_write(std::ostream& errors, const std::string& path) {
    return refuse(errors, path,
                  "cannot write the file: " + std::generic_category().message(errno != 0 ? errno : EIO));
}

int deliver(const std::string& text, const Call& call, std::ostream& out, std::ostream& errors) {
    if (call.output.empty()) {
        out << text;
        return 0;
    }
    std::ofstream file(path_of(call.output), std::ios::binary);
    return file << text << std::flush ? 0 : cannot_write(errors, call.output);
}

template <class Names>
int unknown(Opened& opened, std::ostream& errors, const char* kind, const std::string& name,
            const Names& names) {
    return refuse(errors, opened.scene->file,
                  std::string("unknown ") + kind + ' ' + in_quotes(name) + opened.report.hint(name, names));
}

// Any message may come from the game, so one that the file never sends is no error. But it is likely a slip
// if the file sends a near name.
void warn_of_near_messages(const Scene& scene, std::ostream& out) {
    std::set<std::string_view> sent;
    std::vector<Name> awaited;
    for (const Command& command : scene.script) {
        if (command.verb == Command::Verb::send) sent.insert(command.name.text);
    }
    for (const StepModel& step : scene.steps) {
        if (step.type == StepModel::Type::send) sent.insert(step.name);
        if (step.type == StepModel::Type::wait_for) awaited.push_back({step.name, step.at});
    }
    for (const auto& [name, machine] : scene.machines) {
        for (const StateModel& state : machine.states) {
            for (const auto& deferral : state.deferred) awaited.push_back(deferral.message);
            for (const TransitionModel& transition : state.transitions) {
                awaited.insert(awaited.end(), transition.messages.begin(), transition.messages.end());
            }
        }
    }

    Report report;
    for (const Name& name : awaited) {
        const std::string hint = sent.contains(name.text) ? "" : report.hint(name.text, sent);
        if (!hint.empty()) report.error(name.at, "the file never sends " + in_quotes(name.text) + hint);
    }
    for (const SceneError& slip : report.diagnostics(scene.file, scene.text)) {
        out << slip.file << ':' << slip.line << ':' << slip.column << ": warning: " << slip.message << '\n';
    }
}

}  // namespace

int run_command(const Call& call, std::ostream& out, std::ostream& errors) {
    Opened opened(call.scenes.front(), errors);
    if (!opened.report.clean() || !outputs_are_apart(call, errors)) return exit_bad_input;
    Stage& stage = opened.stage;
    if (const std::string cause = begin(stage, call.load); !cause.empty())
        return refuse(errors, call.load, cause);

    const Duration start = stage.runtime().now();
    const std::optional<Duration> end = end_of(opened, call, !call.save.empty() || !call.trace.empty());
    if (end && *end < start) {
        return refuse(errors, call.load,
                      "the save is at " + json_number(start.seconds()) + " s, which is after --until");
    }
    // A run that was saved has logged its last instant.
    std::vector<Duration> samples = opened.scene->samples;
    if (!call.load.empty()) std::erase_if(samples, [&](Duration time) { return time <= start; });

    std::ofstream trace_file;
    std::optional<ChromeTrace> trace;
    if (!call.trace.empty()) {
        trace_file.open(path_of(call.trace), std::ios::binary);
        if (!trace_file) return cannot_write(errors, call.trace);
        trace.emplace(stage.runtime(), trace_file);
        for (const Actor& actor : stage.cast().actors()) trace->introduce(actor.entity, actor.name);
    }

    JsonLog json(out);
    TableLog table(out, stage.cast());
    if (!call.json) table.write_heading();
    stage.play_to({call.json ? static_cast<Log*>(&json) : &table, &errors});
    Driver(stage, {call.fps, call.jitter, call.verify, trace ? &*trace : nullptr}).run(samples, end);
    stage.play_to({});
    trace.reset();

    int status = stage.had_error() ? exit_run_error : 0;
    if (!trace_file) status = cannot_write(errors, call.trace);
    if (call.save.empty()) return status;
    StageState state = stage.state();
    const Result saved = stage.runtime().save_file(call.save, state);
    return saved ? status : refuse(errors, call.save, printable(saved.message));
}

int check_command(const Call& call, std::ostream& out, std::ostream& errors) {
    int status = 0;
    for (const std::string& path : call.scenes) {
        if (const Opened opened(path, errors); opened.report.clean()) {
            warn_of_near_messages(*opened.scene, out);
            out << path << ": ok\n";
        } else {
            status = exit_bad_input;
        }
    }
    return status;
}

int plot_command(const Call& call, std::ostream& out, std::ostream& errors) {
    Opened opened(call.scenes.front(), errors);
    if (!opened.report.clean() || !outputs_are_apart(call, errors)) return exit_bad_input;
    for (const std::string& name : call.entities) {
        if (!opened.scene->entities.contains(name))
            return unknown(opened, errors, "entity", name, opened.scene->entities);
    }

    Stage& stage = opened.stage;
    const Duration end = *end_of(opened, call, true);
    Plot plot(stage.scene(), {call.entities.begin(), call.entities.end()}, end);
    stage.start();
    stage.play_to({&plot, &errors});
    Driver(stage, {}).run(plot.sample_times(), end);
    stage.play_to({});
    // By way of JSON, which mends a name that is not UTF-8.
    const std::string name = json_string(display_name(path_of(call.scenes.front()).filename()));
    const int status = deliver(plot.svg(name.substr(1, name.size() - 2)), call, out, errors);
    return std::max(status, stage.had_error() ? exit_run_error : 0);
}

int graph_command(const Call& call, std::ostream& out, std::ostream& errors) {
    Opened opened(call.scenes.front(), errors);
    if (!opened.report.clean() || !outputs_are_apart(call, errors)) return exit_bad_input;
    const auto& machines = opened.scene->machines;
    if (machines.empty()) return refuse(errors, opened.scene->file, "the file has no machines");
    if (call.machine.empty() && machines.size() > 1) {
        std::string names;
        for (const auto& [name, model] : machines) names += (names.empty() ? "" : ", ") + in_quotes(name);
        return refuse(errors, opened.scene->file, "name one of its machines: " + names);
    }
    const auto machine = call.machine.empty() ? machines.begin() : machines.find(call.machine);
    if (machine == machines.end()) return unknown(opened, errors, "machine", call.machine, machines);

    std::string text;
    opened.stage.play_to({.errors = &errors});
    if (!opened.stage.runtime().write_graph(opened.stage.machine(machine->first), call.format, text))
        return exit_bad_input;
    return deliver(text, call, out, errors);
}

}  // namespace tactus::tool
