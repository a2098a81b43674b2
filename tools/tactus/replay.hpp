#pragma once

// Recording a run, and playing it again.

#include "stage.hpp"

#include <tactus/recorder.hpp>

namespace tactus::tool {

// The tool's input. A frame is a step, or else a sample, which takes no time.
struct Beat {
    bool sample = false;

    void visit(Visitor& visitor) { visitor("sample", sample); }
};

// A stage, as the game's data in a recording.
class RecordedStage {
public:
    RecordedStage(Stage& stage, bool was_loaded) noexcept : loaded(was_loaded), stage_(stage) {}
    RecordedStage(const RecordedStage&) = delete;
    RecordedStage& operator=(const RecordedStage&) = delete;

    void visit(Visitor& visitor);

    bool loaded;  // the run began with a save, and not with the scene
    // Why a recording did not fit.
    bool is_of_a_game = false;
    bool is_of_another_script = false;

private:
    Stage& stage_;
};

void run_beat(Stage& stage, const Beat& beat, Duration time);

// Tells `log` the lines of the recording at `path`, from the time `from` on, and returns the exit status.
// `begin` is called once the file is known to be good. Precondition: the stage has just been started.
int replay(Stage& stage, const std::string& path, Duration from, Log& log, const std::function<void()>& begin,
           std::ostream& errors);

}  // namespace tactus::tool
