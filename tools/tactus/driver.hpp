#pragma once

// Moves a stage through time.

#include "replay.hpp"

#include <random>

namespace tactus::tool {

// A run that nothing else ends stops when nothing more is due, or here.
inline constexpr Duration longest_open_run = std::chrono::seconds(60);

struct Stepping {
    double fps = 60;
    std::optional<std::uint64_t> jitter{};
    bool verify = false;
    Tracer* tracer = nullptr;  // of the stage's runtime, to be spared what verifying repeats
    Recorder<Beat>* recorder = nullptr;
};

class Driver {
public:
    Driver(Stage& stage, const Stepping& stepping);

    // Runs to `end`, and samples at those of the ascending `samples` that it passes. Without an end it is an
    // open run, which may stop up to a step after the last thing that was due.
    void run(std::span<const Duration> samples, std::optional<Duration> end);
    // When the last step of an open run began.
    [[nodiscard]] Duration last_step_start() const noexcept { return last_step_start_; }

private:
    void run_to(Duration stop);
    void step(Duration stop);
    void beat(const Beat& beat, Duration time);
    void verified_update(Duration time);

    Stage& stage_;
    Runtime& runtime_;
    Stepping stepping_;
    Duration frame_;
    std::mt19937_64 random_;
    Duration last_step_start_;
};

// The time of the last agenda entry of an open run. `first` and `second` are alike and ready to run, and are
// used up: one finds the step, and the other the instant in it.
Duration find_open_end(Stage& first, Stage& second);

}  // namespace tactus::tool
