#pragma once

#include "window/view.hpp"

#include <array>
#include <optional>
#include <string>

/// A sample that the program can show.
struct Sample {
    const char* name;
    std::unique_ptr<View> (*open)(const Settings& settings, Window& window);
};

inline constexpr std::array<Sample, 6> samples{{{"river", view_river},
                                                {"frontier", view_frontier},
                                                {"skirmish", view_skirmish},
                                                {"easings", view_easings},
                                                {"swarm", view_swarm},
                                                {"vale", view_vale}}};

/// What the command line says about the run.
struct Run {
    const Sample* sample = samples.data();
    std::optional<int> frames;
    std::optional<tc::Duration> step;  ///< The length of every frame, in place of real time.
    std::string screenshot;
    bool inspector = false;
};

/// Opens the window, and returns when it is closed or the frames are over. Throws on failure.
void show_samples(Run run, Settings settings);
