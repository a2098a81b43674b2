#include "river/session.hpp"

#include <utility>

namespace river {
namespace {

constexpr double slow_motion = 0.25;

}  // namespace

// The frames that a seek runs are not told again.
Session::Session(Listener story, const std::filesystem::path& scene) : game(story), scene_(scene) {
    game.listener = [this, story = std::move(story)](const Line& line) {
        if (recorder.info().mode != tc::RecorderMode::seeking) story(line);
    };
    if (watched_.changed()) scene_errors_ = game.load_scene(scene_);
    if (!recorder.record({.keep_last = 10min})) tell("There is no rewinding.");
}

bool Session::update(tc::Duration frame) {
    if (watched_.changed()) {
        scene_errors_ = game.load_scene(scene_);
        tell(scene_errors_.empty() ? "Scene file reloaded." : "The scene file has errors.");
    }
    was_click_taken_ = false;
    recorder.frame(input, frame);
    return !std::exchange(input, {}).click || was_click_taken_;
}

void Session::run_frame(const Input& given, tc::Duration time) {
    const tc::Clock clock = game.world.clock;
    if (given.pause) *given.pause ? game.runtime.pause(clock) : game.runtime.resume(clock);
    if (given.slow) game.runtime.set_scale(clock, *given.slow ? slow_motion : 1);
    if (given.restart) game.restart();
    if (given.solve) game.solve(*given.solve);
    if (given.click && !game.runtime.paused(clock)) was_click_taken_ = game.click(*given.click);
    game.runtime.update(time);
}

void Session::play_on() {
    recorder.take_over();
    input.slow = is_slow_;
}

void Session::pause(bool on) {
    if (on == paused()) return;
    if (!on) play_on();
    input.pause = on;
    tell(on ? "Paused." : "Resumed.");
}

void Session::slow_down(bool on) {
    input.slow = is_slow_ = on;
    tell(on ? "Slow motion." : "Full speed.");
}

void Session::rewind(std::int64_t frame) {
    if (recorder.seek(frame)) tell("Rewound.");
}

void Session::save(const std::string& file) {
    const tc::Result result = game.runtime.save_file(file, game.world);
    tell(result ? "Saved." : "Not saved: " + std::string(result.message));
}

// The recording goes on across a load, so that can be rewound too.
void Session::load(const std::string& file) {
    const tc::Result result = game.runtime.load_file(file, game.world);
    if (result) play_on();
    tell(result ? "Loaded." : "Not loaded: " + std::string(result.message));
}

}  // namespace river
