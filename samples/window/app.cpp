#include "window/app.hpp"

#include "window/window.hpp"

#include <tactus/imgui.hpp>

#include <algorithm>
#include <chrono>
#include <stdexcept>
#include <utility>

namespace {

constexpr float bar_height = 40;

// A strip across the window, for one row of widgets.
template <class F>
void bar(const char* name, float top, F widgets) {
    ImGui::SetNextWindowPos({0, top});
    ImGui::SetNextWindowSize({ImGui::GetIO().DisplaySize.x, bar_height});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {8, (24 - ImGui::GetFontSize()) / 2});
    ImGui::Begin(name, nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::AlignTextToFramePadding();
    widgets();
    ImGui::End();
    ImGui::PopStyleVar(2);
}

// Returns the sample that has just been chosen, if any.
const Sample* draw_menu(Run& run) {
    const Sample* chosen = nullptr;
    bar("menu", 0, [&] {
        for (const Sample& sample : samples) {
            ImGui::PushStyleColor(ImGuiCol_Button, Colour(&sample == run.sample ? 0x3273C4 : 0x232B3D));
            if (ImGui::Button(sample.name, {90, 0})) chosen = &sample;
            ImGui::PopStyleColor();
            ImGui::SameLine();
        }
        ImGui::SameLine(ImGui::GetWindowWidth() - 150);
        ImGui::Checkbox("Inspector (F1)", &run.inspector);
    });
    return chosen;
}

// The stage is as large as fits between the bars.
void draw_view(View& view) {
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    const float zoom = std::min(window.x / Canvas::width, (window.y - 2 * bar_height) / Canvas::height);
    if (zoom <= 0) return;
    const glm::vec2 size(Canvas::width, Canvas::height);
    const Canvas stage = Canvas().at((glm::vec2(window.x, window.y) - size * zoom) / 2.0F, glm::vec2(zoom));
    ImGui::GetBackgroundDrawList()->PushClipRect(stage.pixel({0, 0}), stage.pixel(size));
    view.draw(stage);
    ImGui::GetBackgroundDrawList()->PopClipRect();
    bar("controls", window.y - bar_height, [&] { view.controls(); });
}

// A sample and its inspector, which must be the first to go.
struct Showing {
    explicit Showing(std::unique_ptr<View> opened) : view(std::move(opened)), inspector(view->runtime()) {}

    std::unique_ptr<View> view;
    tc::Inspector inspector;
};

}  // namespace

void show_samples(Run run, Settings settings) {
    Window window("Tactus samples", 1280, 720, !run.frames);
    if (!run.frames && !Window::visible()) {
        throw std::runtime_error("there is no display; give --frames or --screenshot to run without one");
    }
    auto showing = std::make_unique<Showing>(run.sample->open(settings, window));

    auto before = std::chrono::steady_clock::now();
    while (run.frames != 0 && window.begin_frame()) {
        if (window.pressed(SDLK_F1)) run.inspector = !run.inspector;
        if (const Sample* chosen = draw_menu(run)) {
            // The files on the command line were meant for the first sample.
            if (chosen != run.sample) settings.scene_file = settings.save_file = "";
            settings.record_file = settings.replay_file = "";
            run.sample = chosen;
            showing = std::make_unique<Showing>(chosen->open(settings, window));
        }

        // After a stall the game goes on where it was, rather than leaping ahead.
        const auto now = std::chrono::steady_clock::now();
        const tc::Duration passed = now - std::exchange(before, now);
        showing->view->update(run.step.value_or(std::min<tc::Duration>(passed, 100ms)));
        draw_view(*showing->view);

        ImGui::SetNextWindowPos({560, 50}, ImGuiCond_Once);
        ImGui::SetNextWindowSize({710, 380}, ImGuiCond_Once);
        showing->inspector.draw("Inspector", &run.inspector);

        if (run.frames) --*run.frames;
        window.end_frame(run.frames == 0 ? run.screenshot : "");
    }
}
