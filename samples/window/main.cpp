// The command line of the windowed samples.

#include "window/app.hpp"

#include <CLI/CLI.hpp>

#include <exception>
#include <vector>

int main(int argc, char** argv) try {
    Run run;
    Settings settings;
    std::vector<std::string> names;
    for (const Sample& sample : samples) names.emplace_back(sample.name);
    std::string name = names[0];
    std::optional<int> hertz;

    CLI::App app("The Tactus samples, in a window.", "tactus-samples");
    app.add_option("--sample", name, "The sample to open")->check(CLI::IsMember(names));
    app.add_option("--frames", run.frames, "Stop after this many frames")->check(CLI::Range(1, 100'000'000));
    app.add_option("--fps", hertz, "Make every frame last 1/fps s (default: real time; with --frames, 60)")
        ->check(CLI::Range(1, 1000));
    app.add_option("--screenshot", run.screenshot,
                   "Write the last frame to this PNG file (of 60 by default)");
    app.add_flag("--inspector", run.inspector, "Open the inspector");
    app.add_flag("--story", settings.print_story, "Print the sample's story");
    app.add_flag("--solve", settings.solve, "river, vale: let the game play itself");
    app.add_option("--scene", settings.scene_file, "river, vale: the scene file to load and watch");
    app.add_option("--save", settings.save_file,
                   "river, vale: the file for Save and Load (default: NAME.save)");
    app.add_flag("--load", settings.load, "vale: begin by loading that file");
    CLI::Option* record =
        app.add_option("--record", settings.record_file, "vale: also write the recording to this file");
    app.add_option("--replay", settings.replay_file, "vale: play this recording")->excludes(record);
    app.add_option("--seed", settings.seed, "frontier: the random seed")->check(CLI::NonNegativeNumber);
    app.add_option("--agents", settings.agents, "swarm: how many (default: 100000)")
        ->check(CLI::Range(1, 1'000'000));
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }

    for (const Sample& sample : samples) {
        if (sample.name == name) run.sample = &sample;
    }
    if (!run.screenshot.empty() && !run.frames) run.frames = 60;
    if (hertz || run.frames) run.step = tc::Duration::frame(hertz.value_or(60));
    show_samples(run, settings);
} catch (const std::exception& error) {
    std::fprintf(stderr, "tactus-samples: %s\n", error.what());
    return 1;
}
