#pragma once

// The inspector's tabs. Each draws into the current window, and only the open one costs anything.

#include "history.hpp"
#include "outline.hpp"

#include <tactus/detail/intake.hpp>

#include <array>

namespace tactus::inspector {

using Verb = detail::Intake::Verb;

// Every control goes through the runtime's intake, so that a recording has it.
inline bool control(Runtime& runtime, Verb verb, Owner id) {
    return detail::take_in(runtime, {.verb = verb, .id = id.integer()});
}

// What the tabs share.
struct View {
    View(Runtime& inspected, std::size_t capacity) : runtime(inspected), history(inspected, capacity) {}

    [[nodiscard]] std::string entity_name(Entity entity) const {
        std::string name;
        name_entity(runtime, entity, name);
        return name;
    }

    Runtime& runtime;
    History history;
    std::string filter;
    Watch<Owner> selected{};
    Outline tree{runtime, Outline::Shows::tree};
    Outline machines{runtime, Outline::Shows::machines};
    Mail mail{runtime};
};

void draw_work(View& view);
// The variables of the selected thing's entity, and its steps if it is a tree.
void draw_selected(const View& view);
void draw_machines(View& view);
void draw_messages(View& view);
void draw_errors(View& view);

class ClocksPanel {
public:
    void draw(View& view);
    // Call in every frame: it pauses the root clock again once it has had its step.
    void finish_step(Runtime& runtime);
    // Call when the filter has changed.
    void restart() noexcept { frames_to_wait_ = 0; }

private:
    void gather(const View& view);
    void draw_row(Runtime& runtime, const ClockInfo& clock);

    std::vector<ClockInfo> clocks_;
    std::size_t frames_to_wait_ = 0;
    int steps_per_second_ = 60;
    std::optional<Duration> root_stepped_at_;
};

class EventsPanel {
public:
    static constexpr std::size_t lane_count = 5;

    void draw(View& view);

private:
    void draw_lanes() const;

    std::array<bool, lane_count> lanes_{true, true, true, true, true};
    float span_ = 10;  // seconds
    Duration until_{};
    std::vector<const Record*> shown_;  // newest first; valid for one frame
};

}  // namespace tactus::inspector
