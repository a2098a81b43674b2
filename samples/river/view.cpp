#include "window/view.hpp"

#include "river/menus.hpp"
#include "river/picture.hpp"
#include "river/session.hpp"
#include "window/window.hpp"

#include <algorithm>
#include <stdexcept>

namespace {

constexpr Colour ink = 0x1F3550;
constexpr Colour paper = 0xFFFDF5;

std::string minutes_and_seconds(tc::Duration time) {
    const auto seconds = static_cast<long>(time.seconds());
    return std::to_string(seconds / 60) + (seconds % 60 < 10 ? ":0" : ":") + std::to_string(seconds % 60);
}

class RiverView final : public View {
public:
    RiverView(const Settings& settings, const Window& window)
        : settings_(settings),
          window_(window),
          session_([this](const Line& line) { hear(line); },
                   settings.scene_file.empty() ? RIVER_SCENE : settings.scene_file) {
        if (!session_.scene_errors().empty()) throw std::runtime_error(session_.scene_errors());
        session_.input.solve = settings.solve;
    }

    tc::Runtime& runtime() override { return game_.runtime; }

    void update(tc::Duration frame) override {
        const bool has_clicked = session_.input.click.has_value();
        if (!session_.update(frame)) {
            menus_.refuse();
        } else if (has_clicked) {
            hinting_ = false;
        }
        const char* verdict = world_.position().won() ? "Everybody made it!" : "Outnumbered!";
        const bool is_still = session_.paused() && session_.recorder.info().mode != tc::RecorderMode::playing;
        menus_.set_banner(world_.ended ? verdict : is_still ? "Paused" : "");
        menus_.update(frame);
    }

    void draw(const Canvas& stage) override {
        river::draw(stage.at({menus_.jolt, 0}), world_, runtime().now(world_.clock));
        take_mouse(stage);
        if (const auto piece = hinting_ ? world_.hint() : std::nullopt) {
            const float rise = 110 + 12 * menus_.pulse;
            const Canvas arrow = stage.at(river::on_stage(world_, *piece) - glm::vec2(0, rise));
            arrow.polygon({{0, 0}, {-15, -22}, {15, -22}}, 0xFF9F1C);
            arrow.label({0, -34}, *piece == river::boat ? "Click the boat" : "Click", 18, ink, 0xFF9F1C);
        }
        draw_menus(stage);
    }

    void controls() override {
        if (button("Restart", SDLK_r)) {
            session_.input.restart = true;
            session_.pause(false);
        }
        if (button("Hint", SDLK_h)) give_hint();
        if (button(world_.solving ? "Stop###solve" : "Solve###solve", SDLK_a)) {
            session_.input.solve = !world_.solving;
            session_.pause(false);
        }
        if (button(session_.paused() ? "Resume###pause" : "Pause###pause", SDLK_SPACE)) {
            session_.pause(!session_.paused());
        }
        if (button(session_.slow() ? "Full speed###slow" : "Slow###slow", SDLK_s)) {
            session_.slow_down(!session_.slow());
        }
        if (button("Save", SDLK_F5)) session_.save(save_file_);
        if (button("Load", SDLK_F9)) session_.load(save_file_);

        tc::RecordingInfo past = session_.recorder.info();
        ImGui::SetNextItemWidth(-1);
        if (ImGui::SliderScalar("##rewind", ImGuiDataType_S64, &past.frame, &past.first_frame,
                                &past.last_frame, "Drag to rewind", ImGuiSliderFlags_NoInput)) {
            session_.rewind(past.frame);
        }
    }

private:
    void hear(const Line& line) {
        if (settings_.print_story) print(line);
        if (line.who == "session" || line.who == "boat") menus_.notify(line.text);
    }

    bool button(const char* label, SDL_Keycode key) const {
        const bool clicked = ImGui::Button(label, {90, 0});
        if (ImGui::IsItemHovered()) ImGui::SetTooltip("Key: %s", SDL_GetKeyName(key));
        ImGui::SameLine();
        return clicked || window_.pressed(key);
    }

    void give_hint() {
        const auto piece = world_.hint();
        hinting_ = piece.has_value();
        hear({game_.time(), "session",
              piece ? "Hint: " + std::string(runtime().name(world_.pieces[*piece].entity)) + "."
                    : "The game is over."});
    }

    void take_mouse(const Canvas& stage) {
        const auto mouse = stage.mouse();
        const auto piece = mouse ? river::piece_at(world_, *mouse) : std::nullopt;
        if (!piece) return;
        ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
        if (stage.click()) session_.input.click = piece;
    }

    void draw_menus(const Canvas& stage) const {
        stage.rect({16, 14}, {352, 128}, paper, 14);
        stage.text({32, 44}, minutes_and_seconds(game_.time()), 44, ink, 0);
        stage.text({336, 48}, "Crossings: " + std::to_string(world_.crossings), 22, ink, 1);
        stage.text({32, 86}, "Click the figures, then the boat. Get all six", 15, ink, 0);
        stage.text({32, 106}, "across, and never let devils outnumber priests.", 15, ink, 0);

        const float opacity = menus_.notice_opacity;
        stage.label({640, 608}, menus_.notice, 22, {paper.rgb, opacity}, {ink.rgb, 0.8F * opacity});
        if (!session_.scene_errors().empty()) {
            const std::string_view errors = session_.scene_errors();
            stage.label({640, 160}, errors.substr(0, errors.find('\n')), 15, paper, 0xB5423A);
        }

        if (menus_.banner_size < 0.05F) return;
        const Canvas banner = stage.at({640, 225 - 6 * menus_.pulse}, glm::vec2(menus_.banner_size));
        banner.rect({-250, -60}, {250, 60}, {ink.rgb, 0.92F}, 22);
        banner.text({0, -16}, menus_.banner, 48, paper);
        banner.text({0, 32}, advice(), 20, 0xFFD98A);
    }

    [[nodiscard]] std::string advice() const {
        if (!world_.ended) return "Space resumes";
        if (world_.position().lost()) return "Restart, or drag the slider back";
        return std::to_string(world_.crossings) + " crossings in " + minutes_and_seconds(game_.time());
    }

    const Settings& settings_;
    const Window& window_;
    std::string save_file_ = settings_.save_file.empty() ? "river.save" : settings_.save_file;
    river::Menus menus_;
    river::Session session_;
    river::Game& game_ = session_.game;
    const river::World& world_ = game_.world;
    bool hinting_ = false;
};

}  // namespace

std::unique_ptr<View> view_river(const Settings& settings, Window& window) {
    return std::make_unique<RiverView>(settings, window);
}
