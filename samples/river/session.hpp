#pragma once

// What surrounds a river game: its input, its recording, saving, and watching the scene file.

#include "river/game.hpp"

#include <tactus/files.hpp>
#include <tactus/recorder.hpp>

#include <filesystem>
#include <optional>
#include <string>

namespace river {

/// What the player asks for in one frame.
struct Input {
    std::optional<std::size_t> click{};
    bool restart = false;
    std::optional<bool> solve{};
    std::optional<bool> pause{};  ///< Of the game's clock, as is the next.
    std::optional<bool> slow{};

    void visit(tc::Visitor& v) {
        v("click", click)("restart", restart)("solve", solve)("pause", pause)("slow", slow);
    }
};

/// A game and its last ten minutes. What it does is told in the game's story, as lines of "session".
class Session {
public:
    Session(Listener story, const std::filesystem::path& scene);

    /// Takes up a changed scene file, and runs a frame with `input`. Returns false if a click was refused.
    bool update(tc::Duration frame);

    /// After a rewind, resuming plays on from there and forgets the later frames.
    void pause(bool on);
    /// Rewinding and loading leave the speed as the player set it.
    void slow_down(bool on);
    [[nodiscard]] bool paused() const {
        return recorder.replaying() || game.runtime.paused(game.world.clock);
    }
    [[nodiscard]] bool slow() const { return is_slow_; }

    void rewind(std::int64_t frame);
    void save(const std::string& file);
    void load(const std::string& file);

    /// What was wrong with the scene file when it last changed. The old actions are in use meanwhile.
    [[nodiscard]] const std::string& scene_errors() const { return scene_errors_; }

    Game game;
    Input input;  ///< For the next frame.
    tc::Recorder<Input> recorder{game.runtime, game.world,
                                 [this](const Input& given, tc::Duration time) { run_frame(given, time); }};

private:
    void tell(std::string text) const { game.listener({game.time(), "session", std::move(text)}); }
    void run_frame(const Input& given, tc::Duration time);
    void play_on();

    std::filesystem::path scene_;
    tc::SceneFile watched_{scene_};
    std::string scene_errors_;
    bool is_slow_ = false;
    bool was_click_taken_ = false;
};

}  // namespace river
