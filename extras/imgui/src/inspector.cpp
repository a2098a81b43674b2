#include "panels.hpp"
#include "timeline.hpp"
#include "widgets.hpp"

#include <tactus/imgui.hpp>

namespace tactus {

using namespace inspector;

namespace {

void draw_memory(const View& view) {
    const Usage now = usage(view.runtime);
    const auto kibibytes = [](std::size_t bytes) { return (bytes + 1023) / 1024; };
    const std::array<std::pair<const char*, Gauge>, 4> pools{
        {{"entities", now.entities},
         {"work", now.work},
         {"messages", now.messages},
         {"memory, KiB", {kibibytes(now.bytes.now), kibibytes(now.bytes.peak)}}}};
    const Table table("pools", {{"Pool", 2}, {"Now", 2}, {"Peak", 2}, {"Share of the peak", 5}});
    table.rows(pools.size(), [&](std::size_t row) {
        const auto& [name, level] = pools[row];
        cell(name);
        cell(number(level.now));
        cell(number(level.peak));
        bar_cell(static_cast<float>(level.now) / static_cast<float>(std::max<std::size_t>(level.peak, 1)));
    });
}

template <class Draw>
void tab(const char* label, Draw draw) {
    if (!ImGui::BeginTabItem(label)) return;
    draw();
    ImGui::EndTabItem();
}

}  // namespace

struct Inspector::State {
    State(Runtime& runtime, std::size_t history) : view(runtime, history), timeline(runtime) {}

    void draw_heading();

    View view;
    TimelinePanel timeline;
    ClocksPanel clocks;
    EventsPanel events;
    std::array<char, 128> filter{};
};

void Inspector::State::draw_heading() {
    ImGui::SetNextItemWidth(ImGui::GetFontSize() * 12);
    ImGui::InputTextWithHint("##filter", "filter by name", filter.data(), filter.size());
    if (view.filter != filter.data()) {
        view.filter = filter.data();
        view.tree.restart();
        view.machines.restart();
        view.mail.restart();
        clocks.restart();
    }
    const Runtime& runtime = view.runtime;
    const Usage now = usage(runtime);
    ImGui::SameLine();
    text(seconds(runtime.now()), runtime.paused(runtime.root_clock()) ? Tint::yellow : Tint::plain);
    more(" entities " + number(now.entities.now) + "  work " + number(now.work.now) + "  messages " +
             number(now.messages.now),
         Tint::dim);
}

Inspector::Inspector(Runtime& runtime, std::size_t history)
    : state_(std::make_unique<State>(runtime, history)) {}

Inspector::~Inspector() = default;

void Inspector::draw(const char* title, bool* open) {
    state_->clocks.finish_step(state_->view.runtime);
    if (open != nullptr && !*open) return;
    // A size that fits the contents would be a strip, as the tables take whatever room there is. This is
    // set inside the window, so that it does not replace what the game asked for.
    const bool expanded = ImGui::Begin(title, open);
    ImGui::SetWindowSize({ImGui::GetFontSize() * 52, ImGui::GetFontSize() * 32}, ImGuiCond_FirstUseEver);
    if (expanded) draw_contents();
    ImGui::End();
}

void Inspector::draw_contents() {
    View& view = state_->view;
    state_->clocks.finish_step(view.runtime);
    state_->draw_heading();
    state_->timeline.draw(view);
    if (!ImGui::BeginTabBar("panels", ImGuiTabBarFlags_FittingPolicyScroll)) return;
    const std::size_t errors = view.history.error_count;
    const std::string errors_label =
        (errors == 0 ? "Errors" : "Errors (" + number(errors) + ")") + "###errors";
    tab("Work", [&] { draw_work(view); });
    tab("Messages", [&] { draw_messages(view); });
    tab("Machines", [&] { draw_machines(view); });
    tab("Clocks", [&] { state_->clocks.draw(view); });
    tab("Events", [&] { state_->events.draw(view); });
    tab(errors_label.c_str(), [&] { draw_errors(view); });
    tab("Memory", [&] { draw_memory(view); });
    ImGui::EndTabBar();
}

}  // namespace tactus
