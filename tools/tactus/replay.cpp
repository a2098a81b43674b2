#include "replay.hpp"

#include "commands.hpp"
#include "json.hpp"

#include <ostream>

namespace tactus::tool {
namespace {

constexpr std::size_t most_fields_shown = 20;

class LaterLines final : public Log {
public:
    LaterLines(Log& log, Duration from) noexcept : log_(log), from_(from) {}
    void write(const Line& line) override {
        if (line.time >= from_) log_.write(line);
    }

private:
    Log& log_;
    Duration from_;
};

int goes_differently(std::ostream& errors, const std::string& path, Duration time, std::string_view how) {
    errors << printable(path) << ": error: the scene now goes differently, at " << json_number(time.seconds())
           << " s" << how << '\n';
    return exit_run_error;
}

std::string list_fields(const Verification& verification, Duration time) {
    if (verification.fields.empty()) return "";
    std::string text = ". At " + json_number(time.seconds()) + " s, with the recording on the left:";
    for (const auto& field :
         std::span(verification.fields).first(std::min(verification.fields.size(), most_fields_shown)))
        text.append("\n  ").append(field);
    return verification.fields.size() > most_fields_shown ? text + "\n  and more" : text;
}

}  // namespace

void RecordedStage::visit(Visitor& visitor) {
    StageState state = visitor.loading() ? StageState() : stage_.state();
    state.visit(visitor);
    visitor("loaded", loaded)("hash_of_lines", stage_.hash_of_lines);
    if (!visitor.loading() || stage_.restore(state)) return;
    (state.plan.empty() ? is_of_a_game : is_of_another_script) = true;
    visitor.reject("plan");
}

void run_beat(Stage& stage, const Beat& beat, Duration time) {
    if (beat.sample) return stage.sample();
    stage.runtime().update(time);
}

int replay(Stage& stage, const std::string& path, Duration from, Log& log, const std::function<void()>& begin,
           std::ostream& errors) {
    Runtime& runtime = stage.runtime();
    RecordedStage state(stage, false);
    LaterLines lines(log, from);
    bool had_error = false;
    Recorder<Beat> recorder(runtime, state, [&](const Beat& beat, Duration time) {
        const RecordingInfo info = recorder.info();
        if (info.time >= from && !info.differs_at) stage.play_to({&lines, &errors});
        run_beat(stage, beat, time);
        stage.play_to({});
        had_error = stage.had_error();
    });

    const std::uint64_t start_of_scene = runtime.hash(state);
    if (const Result result = recorder.load_file(path); !result) {
        if (state.is_of_another_script)
            return goes_differently(errors, path, Duration(), ": its clocks, entities or script differ");
        return refuse(errors, path,
                      state.is_of_a_game ? "this is a recording of a game, and not of tactus run"
                                         : printable(result.message));
    }
    const RecordingInfo info = recorder.info();
    if (info.cut_short)
        errors << printable(path) << ": warning: the recording was cut short, at "
               << json_number(info.last_time.seconds()) << " s\n";
    // The recording's first save hides an edit to how the scene begins.
    if (!state.loaded && !info.other_release && !info.differs_at && runtime.hash(state) != start_of_scene)
        return goes_differently(errors, path, info.first_time, ": it begins in another state");

    begin();
    const Verification verification = recorder.verify_all();
    if (verification.code == ErrorCode::out_of_sync)
        return goes_differently(errors, path, verification.time,
                                list_fields(verification, recorder.time_at(verification.fields_frame)));
    if (verification.code == ErrorCode::other_release) {
        const std::string_view text = verification.message;
        errors << printable(path) << ": warning: " << text.substr(0, text.find('\n')) << '\n';
    } else if (!verification) {
        return refuse(errors, path, printable(verification.message));
    }
    return had_error ? exit_run_error : 0;
}

}  // namespace tactus::tool
