// What is still to come: the messages on their way, and the clocks.

#include "filter.hpp"
#include "panels.hpp"
#include "widgets.hpp"

#include <cfloat>

namespace tactus::inspector {

void draw_messages(View& view) {
    ImGui::AlignTextToFramePadding();
    view.mail.advance(view.filter);
    text(view.mail.size() <= slice ? "Soonest first" : "Too many to sort: use the filter", Tint::dim);
    draw_count(view.mail.size(), view.mail.complete());

    MessageId unwanted;
    const Table table("messages",
                      {{"Message", 3}, {"From", 2.5F}, {"To", 2.5F}, {"Due in", 2}, {"##verb", 1.5F}});
    table.fetched_rows(
        view.mail.size(),
        [&](std::size_t first, std::size_t count) { return view.mail.visible(first, count); },
        [&](MessageId id) {
            const Pending message = inspect(view.runtime, id).value_or(Pending());
            const Envelope& envelope = message.envelope;
            cell(message.name);
            cell(view.entity_name(envelope.from), Tint::blue);
            cell(envelope.to ? view.entity_name(envelope.to) : "subscribers",
                 envelope.to ? Tint::blue : Tint::dim);
            cell(seconds(message.left));
            ImGui::TableNextColumn();
            // Rows move, and a click must not end on another message than it began on.
            ImGui::PushID(std::to_string(id.integer()).c_str());
            if (ImGui::SmallButton("Cancel")) unwanted = id;
            ImGui::PopID();
        });
    if (unwanted) detail::take_in(view.runtime, {.verb = Verb::cancel_message, .id = unwanted.integer()});
}

void ClocksPanel::finish_step(Runtime& runtime) {
    if (!root_stepped_at_ || runtime.now() == *root_stepped_at_) return;
    root_stepped_at_.reset();
    control(runtime, Verb::pause_clock, runtime.root_clock());
}

// Clocks are listed all at once, so the more there are, the less often.
void ClocksPanel::gather(const View& view) {
    if (frames_to_wait_-- != 0) return;
    std::size_t count = 0;
    clocks_.clear();
    for_each_clock(view.runtime, [&](ClockInfo clock) {
        ++count;
        if (!view.filter.empty()) clock.depth = 0;
        if (view.filter.empty() || matches(view.filter, {view.runtime.name(clock.id)}))
            clocks_.push_back(clock);
    });
    frames_to_wait_ = count / slice;
}

void ClocksPanel::draw_row(Runtime& runtime, const ClockInfo& clock) {
    if (!runtime.alive(clock.id)) return cell("(gone)", Tint::dim);
    const bool root = clock.id == runtime.root_clock();
    const std::string_view name = runtime.name(clock.id);
    cell(std::string(2 * std::size_t{clock.depth}, ' ').append(name.empty() ? "clock" : name), Tint::blue);
    cell(seconds(runtime.now(clock.id)));
    ImGui::TableNextColumn();
    ImGui::TextColored(colour(clock.pace == 0 ? Tint::yellow : Tint::plain), "x%.3g", clock.pace);

    ImGui::TableNextColumn();
    bool changed = false;
    if (double scale = runtime.scale(clock.id); !root) {
        // A number that is typed in may lie beyond the slider's ends.
        const std::array<double, 2> range{0, 4};
        ImGui::SetNextItemWidth(-FLT_MIN);
        changed =
            ImGui::SliderScalar("##scale", ImGuiDataType_Double, &scale, &range[0], &range[1], "%.2f") &&
            detail::take_in(
                runtime,
                {.verb = Verb::set_scale, .id = clock.id.integer(), .scale = std::clamp(scale, 0.0, 1e6)});
    }

    ImGui::TableNextColumn();
    const bool paused = runtime.paused(clock.id);
    if (ImGui::SmallButton(paused ? "Resume###pause" : "Pause ###pause")) {
        changed = control(runtime, paused ? Verb::resume_clock : Verb::pause_clock, clock.id);
        if (root) root_stepped_at_.reset();
    }
    ImGui::SameLine();
    if (ImGui::SmallButton("Step")) {
        if (root) {
            // Only `update` moves the root, so it is let go for one frame of the game's.
            control(runtime, Verb::resume_clock, clock.id);
            root_stepped_at_ = runtime.now();
        } else {
            control(runtime, Verb::pause_clock, clock.id);
            changed = detail::take_in(runtime, {.verb = Verb::advance,
                                                .id = clock.id.integer(),
                                                .time = Duration::frame(steps_per_second_)});
        }
    }
    if (changed) restart();
}

void ClocksPanel::draw(View& view) {
    ImGui::SetNextItemWidth(ImGui::GetFontSize() * 11);
    ImGui::DragInt("##step", &steps_per_second_, 0.25F, 1, 1000, "A step is 1/%d s",
                   ImGuiSliderFlags_AlwaysClamp);
    gather(view);
    draw_count(clocks_.size(), true);
    const Table table("clocks",
                      {{"Clock", 3}, {"Reading", 2}, {"Pace", 1.3F}, {"Scale", 3}, {"##verbs", 2.7F}});
    table.rows(clocks_.size(), [&](std::size_t row) { draw_row(view.runtime, clocks_[row]); });
}

}  // namespace tactus::inspector
