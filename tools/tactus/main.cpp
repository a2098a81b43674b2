#include "commands.hpp"

#include <tactus/time.hpp>
#include <tactus/version.hpp>

#include <CLI/CLI.hpp>

#include <cstdio>
#include <iostream>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

namespace {

namespace tool = tactus::tool;

// Unlike CLI::Range, it refuses NaN.
template <class Test>
CLI::Validator number_that(std::string wanted, Test test) {
    return {[wanted = std::move(wanted), test](const std::string& text) {
                char* end = nullptr;
                const double number = std::strtod(text.c_str(), &end);
                return !text.empty() && *end == '\0' && test(number)
                           ? ""
                           : "expected " + wanted + ", not \"" + text + '"';
            },
            ""};
}

CLI::App* add_command(CLI::App& app, const char* name, const char* about, tool::Call& call) {
    CLI::App* command = app.add_subcommand(name, about);
    command
        ->add_option_function<std::string>(
            "scene", [&call](const std::string& path) { call.scenes = {path}; }, "The scene file")
        ->required()
        ->type_name("FILE");
    return command;
}

CLI::Validator a_time() {
    return number_that("a time from 0 up to 103 years",
                       [](double time) { return time >= 0 && tactus::Duration(time).valid(); });
}

void add_until(CLI::App& command, tool::Call& call) {
    command
        .add_option("--until", call.until,
                    "End at this time; by default at the last sample, or when nothing is due, within 60 s")
        ->type_name("SECONDS")
        ->check(a_time());
}

CLI::Option* add_file(CLI::App& command, const char* name, std::string& path, const char* about) {
    return command.add_option(name, path, about)->type_name("FILE")->check([](const std::string& text) {
        return std::string(text.empty() ? "the file's name is empty" : "");
    });
}

void add_game(CLI::App& command, tool::Call& call) {
    add_file(command, "--game", call.game, "Check every name against a game's manifest");
}

void add_preview(CLI::App& command, tool::Call& call) {
    add_game(command, call);
    command.add_option("--play", call.play, "Play only this action, on an entity that is made for it")
        ->type_name("ACTION");
    command.add_flag("--watch", call.watch, "Go again each time that the file changes");
}

CLI::App* add_run(CLI::App& app, tool::Call& call) {
    CLI::App* run = add_command(app, "run", "Play a scene's script, and print what happens", call);
    run->add_flag("--json", call.json, "Print one JSON object to a line, not a table");
    CLI::Option* fps = run->add_option("--fps", call.fps, "Steps a second; by default 60")
                           ->type_name("N")
                           ->check(number_that("a rate above 0, up to a million",
                                               [](double rate) { return rate > 0 && rate <= 1e6; }));
    run->add_option("--jitter", call.jitter, "Step by seeded random times of 0 to 100 ms")
        ->type_name("SEED")
        ->excludes(fps);
    add_until(*run, call);
    add_preview(*run, call);
    add_file(*run, "--save", call.save, "Write the state at the end");
    add_file(*run, "--load", call.load, "Go on from a saved state");
    add_file(*run, "--trace", call.trace, "Write Chrome's trace-event JSON, for Perfetto");
    run->add_flag("--verify", call.verify, "Rewind and repeat every step, and report any difference");
    add_file(*run, "--record", call.record, "Write a recording, with a hash for each step")
        ->excludes("--verify");
    CLI::Option* replay =
        add_file(*run, "--replay", call.replay,
                 "Play a recording again, and report where the scene now differs")
            ->excludes("--fps", "--jitter", "--until", "--save", "--load", "--trace", "--verify", "--record");
    run->add_option("--from", call.from, "Print a replay's lines from this time on")
        ->type_name("SECONDS")
        ->check(a_time())
        ->needs(replay);
    return run;
}

int dispatch(int argc, char** argv) {
    tool::Call call;
    CLI::App app("Previews and checks Tactus scene files.", "tactus");
    app.set_version_flag("--version", "tactus " TACTUS_VERSION_STRING);
    app.footer("Exit status: 0; 1 for an error of the runtime, or a difference; 2 for a bad file or call.");
    app.require_subcommand(0, 1);

    const CLI::App* run = add_run(app, call);
    CLI::App* check = app.add_subcommand("check", "Print every error and warning of scene files");
    add_game(*check, call);
    check->add_option("scene", call.scenes, "The scene files")->required()->type_name("FILE");

    CLI::App* plot = add_command(app, "plot", "Draw a run's values, states and events as SVG", call);
    add_file(*plot, "-o,--output", call.output, "Write here, not to the standard output");
    add_until(*plot, call);
    add_preview(*plot, call);
    plot->add_option("--entity", call.entities, "Draw only this entity; may be repeated")
        ->type_name("NAME")
        ->allow_extra_args(false);

    CLI::App* graph =
        add_command(app, "graph", "Draw a machine or an action in Graphviz's or Mermaid's language", call);
    graph->add_option("machine,--machine", call.drawn, "Which machine or action, if the file has several")
        ->type_name("NAME");
    graph->add_option("--action", call.action, "This action, even if a machine has its name")
        ->type_name("NAME");
    add_game(*graph, call);
    add_file(*graph, "-o,--output", call.output, "Write here, not to the standard output");
    std::string format = "graphviz";
    graph->add_option("--format", format, "By default graphviz")
        ->type_name("")
        ->check(CLI::IsMember({"graphviz", "dot", "mermaid"}));

    CLI::App* show = app.add_subcommand("show", "Print any game's save or recording as JSON");
    show->add_option("file", call.stored, "The save or recording")
        ->required()
        ->expected(1)
        ->type_name("FILE");
    CLI::App* diff = app.add_subcommand("diff", "Print the fields in which two saves differ");
    diff->add_option("saves", call.stored, "The two saves")->required()->expected(2)->type_name("FILE");

    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : tool::exit_bad_input;
    }
    if (format == "mermaid") call.format = tactus::GraphFormat::mermaid;

    if (call.watch)
        return tool::watch(run->parsed() ? tool::run_command : tool::plot_command, call, std::cout,
                           std::cerr);
    if (run->parsed()) return tool::run_command(call, std::cout, std::cerr);
    if (check->parsed()) return tool::check_command(call, std::cout, std::cerr);
    if (plot->parsed()) return tool::plot_command(call, std::cout, std::cerr);
    if (graph->parsed()) return tool::graph_command(call, std::cout, std::cerr);
    if (show->parsed()) return tool::show_command(call, std::cout, std::cerr);
    if (diff->parsed()) return tool::diff_command(call, std::cout, std::cerr);
    std::cerr << app.help();
    return tool::exit_bad_input;
}

}  // namespace

int main(int argc, char** argv) {
#ifdef _WIN32
    // Lines end in LF on every platform.
    _setmode(_fileno(stdout), _O_BINARY);
#endif
    std::ios::sync_with_stdio(false);
    const int status = dispatch(argc, argv);
    if (std::cout.flush()) return status;
    std::cerr << "tactus: error: cannot write the output\n";
    return tool::exit_bad_input;
}
