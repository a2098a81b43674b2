#pragma once

// What the windowed program asks of each sample.

#include "story.hpp"
#include "window/canvas.hpp"

#include <tactus/runtime.hpp>

#include <deque>
#include <memory>
#include <string>

class Window;

/// What the command line says about the samples.
struct Settings {
    std::uint64_t seed = 1;
    std::size_t agents = 100'000;
    std::string scene_file;  ///< If it is empty, each sample has its own. So for the next.
    std::string save_file;
    std::string record_file;
    std::string replay_file;
    bool load = false;
    bool solve = false;
    bool print_story = false;
};

/// A sample's picture and controls, around its logic.
class View {
public:
    virtual ~View() = default;

    /// The runtime of the logic, for the inspector.
    virtual tc::Runtime& runtime() = 0;
    virtual void update(tc::Duration frame) { runtime().update(frame); }
    /// Draws the stage, and takes clicks on it.
    virtual void draw(const Canvas& stage) = 0;
    /// Puts widgets into the bar below the stage.
    virtual void controls() = 0;
};

/// The latest lines of a story.
class Transcript {
public:
    explicit Transcript(const Settings& settings) : print_(settings.print_story) {}

    /// Adds to this transcript, which must outlive it.
    [[nodiscard]] Listener listener() {
        return [this](const Line& line) {
            if (print_) print(line);
            if (lines_.size() == 8) lines_.pop_back();
            lines_.push_front(line);
        };
    }
    /// Newest first.
    [[nodiscard]] const std::deque<Line>& lines() const { return lines_; }
    /// What `who` has said just before `now`, if anything.
    [[nodiscard]] std::string_view speech(std::string_view who, tc::Duration now) const {
        for (const Line& line : lines_) {
            if (line.who == who && now - line.time < 2s) return line.text;
        }
        return {};
    }

private:
    bool print_;
    std::deque<Line> lines_;
};

// Each is in the view.cpp of its sample.
std::unique_ptr<View> view_river(const Settings& settings, Window& window);
std::unique_ptr<View> view_frontier(const Settings& settings, Window& window);
std::unique_ptr<View> view_skirmish(const Settings& settings, Window& window);
std::unique_ptr<View> view_easings(const Settings& settings, Window& window);
std::unique_ptr<View> view_swarm(const Settings& settings, Window& window);
std::unique_ptr<View> view_vale(const Settings& settings, Window& window);
