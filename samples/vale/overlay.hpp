#pragma once

// What moves on the screen without being part of the game: the camera, sparks and the pause menu. It has a
// runtime of its own, which is never paused or saved.

#include "vale/world.hpp"

#include <deque>
#include <utility>

namespace vale {

inline constexpr std::array menu_items{"Resume", "Save", "Load", "Start again"};

class Overlay {
public:
    struct Burst {
        Spark spark;
        float age = 0;  ///< From 0 to 1.
    };

    Overlay() {
        const auto swell = tc::to(&pulse, 1).over(550ms).ease(tc::Ease::sine_in_out);
        scope_.play(tc::repeat_forever(swell, tc::RepeatMode::yoyo));
    }

    void update(tc::Duration frame) {
        runtime_.update(frame);
        while (!bursts.empty() && bursts.front().age == 1) bursts.pop_front();
    }

    void show(const Spark& spark) {
        scope_.play(tc::to(&bursts.emplace_back(Burst{spark}).age, 1).over(650ms));
        if (spark.look == Spark::Look::wound) shake(spark.amount * 1.5F);
        if (spark.look != Spark::Look::wound && spark.amount > 70) shake(spark.amount / 14);
    }

    /// The items slide in one after another, and leave together.
    void open_menu(bool open) {
        if (std::exchange(is_menu_open, open) == open) return;
        scope_.play(tc::to(&dusk, open ? 1.0F : 0.0F).over(200ms));
        for (std::size_t i = 0; i < menu_items.size(); ++i) {
            runtime_.cancel(slides_[i]);
            const auto slide = tc::spring(&item_shown[i], open ? 1.0F : 0.0F,
                                          {.frequency = 3.2, .damping = open ? 0.55 : 1});
            slides_[i] = scope_.play(tc::at(open ? 55ms * static_cast<int>(i) : 0ms, slide));
        }
        if (open) select(0);
    }
    void select(std::size_t item) {
        selected = item;
        scope_.play(tc::spring(&marker, static_cast<float>(item), {.frequency = 5}));
    }

    /// Slides the dialogue's box in or out.
    void open_dialogue(bool open) {
        if (std::exchange(is_dialogue_open_, open) != open)
            scope_.play(tc::spring(&dialogue_shown, open ? 1.0F : 0.0F, {.frequency = 4}));
    }
    void notify(std::string text) {
        notice = std::move(text);
        scope_.play(tc::keyframes(&notice_opacity, {{0.1, 1}, {2.5, 1}, {3.0, 0}}));
    }

    float camera = 0;  ///< The x in the vale of the stage's left edge.
    glm::vec2 jolt{};
    float pulse = 0;  ///< Swings between 0 and 1.
    std::deque<Burst> bursts;

    bool is_menu_open = false;
    std::size_t selected = 0;
    float marker = 0;  ///< On its way to `selected`.
    float dusk = 0;
    std::array<float, menu_items.size()> item_shown{};

    float dialogue_shown = 0;
    std::string notice;
    float notice_opacity = 0;

private:
    void shake(float size) { scope_.play(tc::shake(&jolt, glm::vec2(size)).over(220ms)); }

    bool is_dialogue_open_ = false;
    std::array<tc::Handle, menu_items.size()> slides_{};
    tc::Runtime runtime_;
    tc::Scope scope_{runtime_};
};

}  // namespace vale
