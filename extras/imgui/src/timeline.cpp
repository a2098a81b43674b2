#include "timeline.hpp"

#include "filter.hpp"
#include "panels.hpp"
#include "widgets.hpp"

#include <cmath>

namespace tactus::inspector {
namespace {

constexpr std::array<Tint, Landmarks::lane_count> lane_tints{Tint::violet, Tint::yellow, Tint::red};
// A lane's further labels all become one.
constexpr std::size_t most_labels = 1000;
constexpr std::size_t longest_label = 200;
constexpr std::size_t most_labels_in_tooltip = 12;

// Frames lie evenly along the strip, which is the last item drawn.
struct Scale {
    explicit Scale(const RecordingInfo& recording)
        : first(recording.first_frame),
          last(recording.last_frame),
          pixels_per_frame(static_cast<double>(bottom.x - top.x - 2) /
                           static_cast<double>(std::max<std::int64_t>(last - first, 1))) {}

    [[nodiscard]] float x_of(std::int64_t frame) const {
        return top.x + static_cast<float>(std::floor(static_cast<double>(frame - first) * pixels_per_frame));
    }
    [[nodiscard]] std::int64_t frame_at(float x) const {
        const auto along = static_cast<double>(std::clamp(x, top.x, bottom.x) - top.x);
        return std::min<std::int64_t>(first + std::llround(along / pixels_per_frame), last);
    }

    ImVec2 top = ImGui::GetItemRectMin();
    ImVec2 bottom = ImGui::GetItemRectMax();
    std::int64_t first;
    std::int64_t last;
    double pixels_per_frame;
};

// A load ends every watch, but within one recording an id means one thing.
void keep_selection(View& view) {
    if (view.runtime.alive(view.selected.id)) view.selected = view.runtime.watch(view.selected.id);
}

const char* word_for(RecorderMode mode) noexcept {
    if (mode == RecorderMode::off) return "stopped";
    if (mode == RecorderMode::recording) return "recording";
    return mode == RecorderMode::playing ? "playing" : "paused";
}

}  // namespace

void Landmarks::trace(const Event& event) noexcept {
    const bool is_transition = event.kind == EventKind::entered || event.kind == EventKind::branch;
    if (!is_transition && event.kind != EventKind::mark && event.kind != EventKind::error) return;
    const AnyRecorder* const recorder = detail::recorder_of(runtime_);
    const RecordingInfo recording = recorder != nullptr ? recorder->info() : RecordingInfo();
    if (recording.mode == RecorderMode::off) return;
    follow(*recorder);

    Lane& lane = lanes[is_transition ? 0 : event.kind == EventKind::mark ? 1 : 2];
    label_ = event.entity ? runtime_.name(event.entity) : std::string_view();
    label_.append(label_.empty() ? "" : ": ").append(event.name.substr(0, longest_label));
    if (lane.size() >= most_labels && !lane.contains(label_)) label_ = "(others)";
    std::vector<std::int64_t>& frames = lane[label_];
    const auto place = std::ranges::lower_bound(frames, recording.frame);
    if (place == frames.end() || *place != recording.frame) frames.insert(place, recording.frame);
}

void Landmarks::follow(const AnyRecorder& recorder) {
    const RecordingInfo recording = recorder.info();
    const detail::RecordingBranch branch = detail::branch_of(recorder);
    const bool is_new = std::exchange(edition_, branch.edition) != branch.edition;
    if (std::exchange(first_frame_, recording.first_frame) == recording.first_frame && !is_new) return;
    for (Lane& lane : lanes) {
        for (auto& [label, frames] : lane) {
            std::erase_if(frames, [&](std::int64_t frame) {
                return frame <= recording.first_frame || (is_new && frame > branch.frame);
            });
        }
        std::erase_if(lane, [](const auto& entry) { return entry.second.empty(); });
    }
}

void TimelinePanel::tell(const Result& result, std::string success) {
    news_ = result ? std::move(success) : std::string(result.message);
    is_bad_news_ = !result;
}

// It ends where the game first differs, or else where it stood.
void TimelinePanel::verify_all(View& view, AnyRecorder& recorder) {
    const std::int64_t present = recorder.info().frame;
    const Verification verification = recorder.verify_all();
    tell(verification, "Every hash is as it was recorded.");
    recorder.seek(verification.code == ErrorCode::out_of_sync ? verification.frame : present);
    keep_selection(view);
}

void TimelinePanel::draw_buttons(View& view, AnyRecorder& recorder) {
    const RecordingInfo recording = recorder.info();
    const bool is_moving = recording.mode != RecorderMode::paused;
    ImGui::PushID("timeline");
    if (ImGui::Button("< Back")) {
        tell(recorder.seek(recording.frame - 1));
        keep_selection(view);
    }
    ImGui::SameLine();
    if (ImGui::Button(is_moving ? "Hold###play" : "Play###play"))
        tell(is_moving ? recorder.pause() : recorder.play());
    ImGui::SameLine();
    if (ImGui::Button("Next >") && recorder.step()) keep_selection(view);
    ImGui::SameLine();
    ImGui::BeginDisabled(recording.mode == RecorderMode::recording);
    if (ImGui::Button("Take over")) tell(recorder.take_over());
    ImGui::EndDisabled();
    ImGui::SameLine();
    if (ImGui::Button("Verify")) verify_all(view, recorder);
    tooltip("Runs the whole recording, which also puts all its events on the timeline");
    ImGui::SameLine();
    if (ImGui::Button("Write to"))
        tell(recorder.save_file(path_.data()), std::string("Written to ") + path_.data());
    ImGui::SameLine();
    ImGui::SetNextItemWidth(ImGui::GetFontSize() * 10);
    ImGui::InputText("##path", path_.data(), path_.size());
    ImGui::PopID();
}

// A label has at most one tick in each column of pixels.
void TimelinePanel::draw_landmarks(const View& view, const RecordingInfo& recording,
                                   const std::string& hovered_time) const {
    const Scale scale(recording);
    const float height = (scale.bottom.y - scale.top.y) / Landmarks::lane_count;
    const float mouse = ImGui::GetMousePos().x;
    std::vector<std::pair<const std::string*, Tint>> near_mouse;
    std::vector<bool> is_drawn;
    for (std::size_t lane = Landmarks::lane_count; lane-- > 0;) {
        const float y = scale.top.y + (height * static_cast<float>(lane));
        is_drawn.assign(static_cast<std::size_t>(scale.bottom.x - scale.top.x) + 1, false);
        for (const auto& [label, frames] : landmarks_.lanes[lane]) {
            if (!matches(view.filter, {label})) continue;
            bool is_near = false;
            for (auto at = std::ranges::lower_bound(frames, scale.first);
                 at != frames.end() && *at <= scale.last;) {
                const float x = scale.x_of(*at);
                is_near |= std::abs(x + 1 - mouse) <= 3;
                at = std::partition_point(at, frames.end(),
                                          [&](std::int64_t frame) { return scale.x_of(frame) <= x; });
                const auto column = static_cast<std::size_t>(x - scale.top.x);
                if (is_drawn[column]) continue;
                is_drawn[column] = true;
                ImGui::GetWindowDrawList()->AddRectFilled({x, y + 1}, {x + 2, y + height - 1},
                                                          ImGui::GetColorU32(colour(lane_tints[lane])));
            }
            if (is_near && near_mouse.size() < most_labels_in_tooltip)
                near_mouse.emplace_back(&label, lane_tints[lane]);
        }
    }
    if (hovered_time.empty()) return;
    ImGui::BeginTooltip();
    text(hovered_time, Tint::dim);
    for (const auto& [label, tint] : near_mouse) text(*label, tint);
    ImGui::EndTooltip();
}

void TimelinePanel::draw_strip(View& view, AnyRecorder& recorder) {
    const float line = ImGui::GetTextLineHeight();
    ImGui::InvisibleButton("##timeline", {std::max(ImGui::GetContentRegionAvail().x, line), 2 * line});
    const Scale scale(recorder.info());
    const std::int64_t pointed_at = scale.frame_at(ImGui::GetMousePos().x);
    if (ImGui::IsItemActivated() ||
        (ImGui::IsItemActive() && ImGui::GetIO().MouseDelta.x != 0 && pointed_at != recorder.info().frame)) {
        if (const Result result = recorder.seek(pointed_at); !result) tell(result);
        keep_selection(view);
    }

    const RecordingInfo recording = recorder.info();
    landmarks_.follow(recorder);
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    const float present = scale.x_of(recording.frame);
    canvas.AddRectFilled(scale.top, scale.bottom, ImGui::GetColorU32(ImGuiCol_FrameBg, 0.4F));
    canvas.AddRectFilled(scale.top, {present, scale.bottom.y}, ImGui::GetColorU32(ImGuiCol_FrameBg, 0.6F));
    if (recording.differs_at)
        canvas.AddRectFilled({scale.x_of(*recording.differs_at), scale.bottom.y - 2}, scale.bottom,
                             ImGui::GetColorU32(colour(Tint::red)));
    draw_landmarks(view, recording, ImGui::IsItemHovered() ? seconds(recorder.time_at(pointed_at)) : "");
    canvas.AddRectFilled({present, scale.top.y - 2}, {present + 2, scale.bottom.y + 2},
                         ImGui::GetColorU32(ImGuiCol_Text));
}

void TimelinePanel::draw(View& view) {
    AnyRecorder* const recorder = detail::recorder_of(view.runtime);
    if (recorder == nullptr || recorder->info().size == 0) return;
    draw_buttons(view, *recorder);
    draw_strip(view, *recorder);

    const RecordingInfo recording = recorder->info();
    text(word_for(recording.mode), recording.mode == RecorderMode::recording ? Tint::green : Tint::yellow);
    more(seconds(recording.time) + " of " + seconds(recording.last_time) + ", frame " +
             number(static_cast<std::size_t>(recording.frame)),
         Tint::dim);
    if (recording.cut_short) more("cut short", Tint::yellow);
    if (recording.other_release) more("from another release", Tint::yellow);
    if (recording.differs_at)
        more("differs from " + seconds(recorder->time_at(*recording.differs_at)), Tint::red);
    if (news_.empty()) return;
    text(news_, is_bad_news_ ? Tint::red : Tint::dim);
    tooltip(news_);
}

}  // namespace tactus::inspector
