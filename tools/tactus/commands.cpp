#include "commands.hpp"

#include "driver.hpp"
#include "plot.hpp"
#include "read.hpp"
#include "solo.hpp"
#include "text.hpp"

#include <tactus/chrome_trace.hpp>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <ostream>
#include <thread>

namespace tactus::tool {
namespace {

// A scene file, read, checked and defined. It has a stage unless it, the manifest or the call has faults,
// which are told.
struct Opened {
    Opened(const std::string& path, const Call& call, std::ostream& errors, std::ostream& warnings) {
        std::vector<SceneError> faults;
        if (!call.game.empty()) manifest = read_manifest(path_of(call.game), faults);
        if (faults.empty()) faults = open(path, call.play, warnings);
        for (const SceneError& fault : faults) errors << to_string(fault) + '\n';
        if (!faults.empty()) stage.reset();
    }

    [[nodiscard]] const Catalog* game() const noexcept { return manifest ? &*manifest : nullptr; }

    std::optional<Catalog> manifest;
    Report report;
    std::unique_ptr<Scene> scene;
    std::unique_ptr<Stage> stage;

private:
    std::vector<SceneError> open(const std::string& path, const std::string& solo, std::ostream& warnings) {
        scene = read_scene_file(path_of(path), report, game());
        if (manifest) check_against_manifest(*scene, *manifest, report);
        if (manifest) add_game_entities(*scene, *manifest);
        if (!solo.empty()) {
            if (report.clean() && !scene->actions.contains(solo))
                report.refuse("unknown action " + in_quotes(solo) + report.hint(solo, scene->actions));
            if (report.clean()) check_size(*scene, scene->actions.at(solo), report);
            if (report.clean()) play_solo(*scene, solo, game());
        }
        stage = std::make_unique<Stage>(*scene, report, game());
        if (!report.clean()) return report.diagnostics(scene->file, scene->text);
        for (const SceneError& warning : find_warnings(*scene, game())) warnings << to_string(warning) + '\n';
        return {};
    }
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
        return std::max(opened.scene->samples.back(), opened.stage->runtime().now());
    if (!exact) return std::nullopt;
    Stage first(*opened.scene, opened.report, opened.game());
    Stage second(*opened.scene, opened.report, opened.game());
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
                                        {call.save, call.game},
                                        {call.trace, call.game},
                                        {call.output, call.game},
                                        {call.trace, call.load},
                                        {call.trace, call.save},
                                        {call.record, scene},
                                        {call.record, call.game},
                                        {call.record, call.load},
                                        {call.record, call.save},
                                        {call.record, call.trace}}) {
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

// Ten equal steps, for a run whose file gives no samples.
std::vector<Duration> tenths(Duration end) {
    std::vector<Duration> times;
    for (std::int64_t i = 0; i <= 10; ++i)
        times.push_back(Duration::from_flicks((end.flicks() / 10 * i) + (end.flicks() % 10 * i / 10)));
    times.erase(std::unique(times.begin(), times.end()), times.end());
    return times;
}

template <class Names>
std::string listed(const Names& names) {
    std::string text;
    for (const auto& [name, model] : names) text += (text.empty() ? "" : ", ") + in_quotes(name);
    return text;
}

// The machine or the action that the call asks for. False if it is told that there is none.
bool draw(Opened& opened, const Call& call, std::string& text, std::ostream& errors) {
    const Scene& scene = *opened.scene;
    Stage& stage = *opened.stage;
    const bool wants_action = !call.action.empty() || scene.machines.empty() ||
                              (!scene.machines.contains(call.drawn) && scene.actions.contains(call.drawn));
    const auto draw_one = [&](const auto& names, const std::string& name, const std::string& kind,
                              auto define) {
        if (name.empty() && names.size() != 1)
            return refuse(errors, scene.file,
                          names.empty() ? "the file has no machines and no actions"
                                        : "name one of its " + kind + "s: " + listed(names)),
                   false;
        const auto found = name.empty() ? names.begin() : names.find(name);
        if (found == names.end()) return unknown(opened, errors, kind.c_str(), name, names), false;
        return stage.runtime().write_graph((stage.*define)(found->first), call.format, text);
    };
    stage.play_to({.errors = &errors});
    return wants_action ? draw_one(scene.actions, call.action.empty() ? call.drawn : call.action, "action",
                                   &Stage::action)
                        : draw_one(scene.machines, call.drawn, "machine", &Stage::machine);
}

}  // namespace

std::filesystem::path path_of(const std::string& utf8) {
    return std::u8string(utf8.begin(), utf8.end());
}

int refuse(std::ostream& errors, std::string_view file, const std::string& cause) {
    errors << printable(file) << ": error: " << cause << '\n';
    return exit_bad_input;
}

int run_command(const Call& call, std::ostream& out, std::ostream& errors) {
    Opened opened(call.scenes.front(), call, errors, errors);
    if (!opened.stage || !outputs_are_apart(call, errors)) return exit_bad_input;
    Stage& stage = *opened.stage;
    if (const std::string cause = begin(stage, call.load); !cause.empty())
        return refuse(errors, call.load, cause);

    JsonLog json(out);
    TableLog table(out, stage.cast());
    Log& log = call.json ? static_cast<Log&>(json) : table;
    const auto write_heading = [&] { call.json ? void() : table.write_heading(); };
    if (!call.replay.empty()) return replay(stage, call.replay, call.from, log, write_heading, errors);

    const Duration start = stage.runtime().now();
    const std::optional<Duration> end =
        end_of(opened, call, !call.save.empty() || !call.trace.empty() || !call.play.empty());
    if (end && *end < start) {
        return refuse(errors, call.load,
                      "the save is at " + json_number(start.seconds()) + " s, which is after --until");
    }
    // A run that was saved has logged its last instant.
    std::vector<Duration> samples = end && !call.play.empty() ? tenths(*end) : opened.scene->samples;
    if (!call.load.empty()) std::erase_if(samples, [&](Duration time) { return time <= start; });

    std::ofstream trace_file;
    std::optional<ChromeTrace> trace;
    if (!call.trace.empty()) {
        trace_file.open(path_of(call.trace), std::ios::binary);
        if (!trace_file) return cannot_write(errors, call.trace);
        trace.emplace(stage.runtime(), trace_file);
        for (const Actor& actor : stage.cast().actors()) trace->introduce(actor.entity, actor.name);
    }

    RecordedStage recorded(stage, !call.load.empty());
    Recorder<Beat> recorder(stage.runtime(), recorded,
                            [&](const Beat& beat, Duration time) { run_beat(stage, beat, time); });
    const bool records = !call.record.empty();
    if (const Result result =
            records ? recorder.record({.file = call.record, .keep_last = {}, .hash_every = {}}) : Result();
        !result)
        return refuse(errors, call.record, printable(result.message));

    write_heading();
    stage.play_to({&log, &errors});
    Driver(stage,
           {call.fps, call.jitter, call.verify, trace ? &*trace : nullptr, records ? &recorder : nullptr})
        .run(samples, end);
    // The error hook has told the cause.
    const bool is_record_lost =
        records && !(recorder.info().mode == RecorderMode::recording && recorder.stop());
    stage.play_to({});
    trace.reset();

    int status = is_record_lost ? exit_bad_input : stage.had_error() ? exit_run_error : 0;
    if (!trace_file) status = cannot_write(errors, call.trace);
    if (call.save.empty()) return status;
    StageState state = stage.state();
    const Result saved = stage.runtime().save_file(call.save, state);
    return saved ? status : refuse(errors, call.save, printable(saved.message));
}

int check_command(const Call& call, std::ostream& out, std::ostream& errors) {
    int status = 0;
    for (const std::string& path : call.scenes) {
        if (const Opened opened(path, call, errors, out); opened.stage) {
            out << path << ": ok\n";
        } else {
            status = exit_bad_input;
        }
    }
    return status;
}

int plot_command(const Call& call, std::ostream& out, std::ostream& errors) {
    Opened opened(call.scenes.front(), call, errors, errors);
    if (!opened.stage || !outputs_are_apart(call, errors)) return exit_bad_input;
    for (const std::string& name : call.entities) {
        if (!opened.scene->entities.contains(name))
            return unknown(opened, errors, "entity", name, opened.scene->entities);
    }

    Stage& stage = *opened.stage;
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
    Opened opened(call.scenes.front(), call, errors, errors);
    if (!opened.stage || !outputs_are_apart(call, errors)) return exit_bad_input;
    std::string text;
    return draw(opened, call, text, errors) ? deliver(text, call, out, errors) : exit_bad_input;
}

int watch(decltype(run_command) command, const Call& call, std::ostream& out, std::ostream& errors) {
    SceneFile scene(path_of(call.scenes.front()));
    SceneFile game(path_of(call.game));
    for (;; std::this_thread::sleep_for(std::chrono::milliseconds(100))) {
        const bool has_new_game = game.changed();
        if (!scene.changed() && !has_new_game) continue;
        command(call, out, errors);
        if (!out.flush()) return exit_bad_input;
        errors << "tactus: waiting for a change; Ctrl+C ends it\n" << std::flush;
    }
}

}  // namespace tactus::tool
