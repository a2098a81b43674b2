#pragma once

// A Dear ImGui window that shows and controls what a runtime is doing. It needs no particular back end.

#include <tactus/detail/push_macros.hpp>

#include <tactus/runtime.hpp>

#include <cstddef>
#include <memory>

namespace tactus {

/// Shows a runtime's work, messages, machines, clocks, recent events, errors and memory, and the timeline of
/// its `Recorder`. It changes the runtime only when one of its controls is used.
class Inspector {
public:
    /// Starts to record the latest `history` events of `runtime`, which must outlive it.
    explicit Inspector(Runtime& runtime, std::size_t history = 4096);
    ~Inspector();
    Inspector(const Inspector&) = delete;
    Inspector& operator=(const Inspector&) = delete;

    /// Draws it as a window; call it between `ImGui::NewFrame` and `ImGui::Render`. With `open`, the window
    /// has a close button, and is hidden while `*open` is false. `ImGui::SetNextWindowPos` and
    /// `SetNextWindowSize` apply to it.
    void draw(const char* title = "Tactus", bool* open = nullptr);
    /// Draws it inside the current window, in place of `draw`.
    void draw_contents();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace tactus

#include <tactus/detail/pop_macros.hpp>
