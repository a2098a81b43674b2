// Vale in the window: keys and the mouse, the pause menu, and saving.

#include "window/view.hpp"

#include "vale/bot.hpp"
#include "vale/picture.hpp"
#include "window/window.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace {

class ValeView final : public View {
public:
    ValeView(const Settings& settings, const Window& window)
        : settings_(settings),
          window_(window),
          game_([this](const Line& line) { hear(line); },
                settings.scene_file.empty() ? VALE_SCENE : settings.scene_file) {
        if (!game_.scene_errors.empty()) throw std::runtime_error(game_.scene_errors);
        const auto require = [](const tc::Result& result) {
            if (!result) throw std::runtime_error(result.message.c_str());
        };
        require(game_.runtime.save(beginning_, game_.world));
        if (settings.load) require(game_.runtime.load_file(save_file_, game_.world));
        require(settings.replay_file.empty()
                    ? recorder_.record({.file = settings.record_file, .keep_last = 10min})
                    : recorder_.load_file(settings.replay_file));
        if (recorder_.replaying()) recorder_.play();
        follow_hero(1);
    }

    tc::Runtime& runtime() override { return game_.runtime; }

    void update(tc::Duration frame) override {
        if (const auto report = game_.reload())
            game_.tell("session", *report ? "Scene file reloaded." : to_string(report->errors.front()));
        if (window_.pressed(SDLK_F5)) save();
        if (window_.pressed(SDLK_F9)) load();
        if (window_.pressed(SDLK_F8)) report_bug();
        if (const bool replaying = recorder_.replaying();
            std::exchange(was_replaying_, replaying) != replaying)
            game_.tell("session",
                       replaying ? "This is a replay. Take over in the inspector (F1)." : "Taken over.");
        if (window_.pressed(SDLK_ESCAPE)) pause(!overlay_.is_menu_open);

        if (overlay_.is_menu_open) {
            steer_menu();
        } else {
            recorder_.frame(settings_.solve ? vale::autoplay(game_, frame) : read_input(), frame);
        }
        game_.runtime.take_cues([&](const tc::Cue& cue) {
            if (const auto* spark = cue.as<vale::Spark>(); spark != nullptr && !cue.retracted)
                overlay_.show(*spark);
        });
        follow_hero(1 - std::exp(-5 * static_cast<float>(frame.seconds())));
        overlay_.open_dialogue(game_.talking());
        overlay_.update(frame);
    }

    void draw(const Canvas& stage) override {
        stage_ = stage;
        vale::draw_vale(stage, game_, overlay_);
        vale::draw_hud(stage, game_, overlay_);
    }

    void controls() override {
        ImGui::TextUnformatted(
            "Walk: WASD or arrows     Sword: left click or J     Spell: right click or K     "
            "Dash: Space     Menu: Esc     Save, load: F5, F9     Report a bug: F8");
    }

private:
    void hear(const Line& line) {
        if (settings_.print_story) print(line);
        if (line.who == "session") overlay_.notify(line.text);
    }

    void follow_hero(float share) {
        const float centred = game_.place_of(game_.world.hero).x - (Canvas::width / 2) + 80;
        const float last = std::min(game_.world.east_end + 280, 4 * vale::place_width + 140) - Canvas::width;
        const float wanted = std::clamp(centred, 0.0F, last);
        overlay_.camera = std::lerp(overlay_.camera, wanted, share);
    }

    static float axis(SDL_Scancode less, SDL_Scancode more, SDL_Scancode arrow_less,
                      SDL_Scancode arrow_more) {
        const bool is_less = Window::held(less) || Window::held(arrow_less);
        return (Window::held(more) || Window::held(arrow_more) ? 1.0F : 0.0F) - (is_less ? 1.0F : 0.0F);
    }

    // With the keys, the hero aims at the nearest foe that a spell could reach, or else ahead.
    [[nodiscard]] glm::vec2 aim_of_keys() const {
        const glm::vec2 here = game_.place_of(game_.world.hero);
        glm::vec2 aim = here + (game_.runtime.value(game_.world.hero, game_.facing) * vale::spell_range);
        for (const tc::Entity foe : game_.foes()) {
            if (glm::distance(here, game_.place_of(foe)) < glm::distance(here, aim))
                aim = game_.place_of(foe);
        }
        return aim;
    }

    vale::Input read_input() {
        const bool left_click = stage_.click().has_value();
        const bool right_click = stage_.mouse() && ImGui::IsMouseClicked(ImGuiMouseButton_Right);
        if (left_click || right_click) aims_with_mouse_ = true;
        if (window_.pressed(SDLK_j) || window_.pressed(SDLK_k)) aims_with_mouse_ = false;
        const auto mouse = aims_with_mouse_ ? vale::through_camera(stage_, overlay_).mouse() : std::nullopt;
        const glm::vec2 move(axis(SDL_SCANCODE_A, SDL_SCANCODE_D, SDL_SCANCODE_LEFT, SDL_SCANCODE_RIGHT),
                             axis(SDL_SCANCODE_W, SDL_SCANCODE_S, SDL_SCANCODE_UP, SDL_SCANCODE_DOWN));
        const int clicked_answer = vale::answer_at(stage_.click().value_or(glm::vec2())).value_or(0);
        return {.move = move == glm::vec2() ? move : glm::normalize(move),
                .aim = mouse ? *mouse : aim_of_keys(),
                .attack = left_click || window_.pressed(SDLK_j),
                .cast = right_click || window_.pressed(SDLK_k),
                .dash = window_.pressed(SDLK_SPACE),
                .next = left_click || window_.pressed(SDLK_e) || window_.pressed(SDLK_RETURN) ||
                        window_.pressed(SDLK_SPACE),
                .skip = window_.pressed(SDLK_TAB),
                .choice = window_.pressed(SDLK_1)   ? 1
                          : window_.pressed(SDLK_2) ? 2
                                                    : clicked_answer};
    }

    void pause(bool on) {
        overlay_.open_menu(on);
        if (settings_.print_story) print({runtime().now(), "menu", on ? "Paused." : "Resumed."});
    }

    void steer_menu() {
        constexpr std::size_t count = vale::menu_items.size();
        const auto pointed_at = vale::menu_item_at(stage_.mouse().value_or(glm::vec2()));
        const bool mouse_moved = ImGui::GetIO().MouseDelta.x != 0 || ImGui::GetIO().MouseDelta.y != 0;
        if (pointed_at && (mouse_moved || stage_.click())) overlay_.select(*pointed_at);
        if (window_.pressed(SDLK_DOWN) || window_.pressed(SDLK_s))
            overlay_.select((overlay_.selected + 1) % count);
        if (window_.pressed(SDLK_UP) || window_.pressed(SDLK_w))
            overlay_.select((overlay_.selected + count - 1) % count);
        if (!window_.pressed(SDLK_RETURN) && !(pointed_at && stage_.click())) return;

        const std::string_view item = vale::menu_items[overlay_.selected];
        if (item == "Save") return save();
        if (item == "Load") load();
        if (item == "Start again")
            after_load(game_.runtime.load(beginning_, game_.world), "From the beginning.");
        pause(false);
    }

    void save() {
        const tc::Result result = game_.runtime.save_file(save_file_, game_.world);
        game_.tell("session", result ? "Saved." : "Not saved: " + std::string(result.message));
    }
    void report_bug() {
        const tc::Result result = recorder_.save_file("bug.recording");
        game_.tell("session",
                   result ? "Written to bug.recording." : "Not written: " + std::string(result.message));
    }
    void load() { after_load(game_.runtime.load_file(save_file_, game_.world), "Loaded."); }
    void after_load(const tc::Result& result, const char* news) {
        if (result) {
            game_.runtime.restart_changed_bodies();
            recorder_.take_over();
        }
        follow_hero(1);
        game_.tell("session", result ? news : "Not loaded: " + std::string(result.message));
    }

    const Settings& settings_;
    const Window& window_;
    std::string save_file_ = settings_.save_file.empty() ? "vale.save" : settings_.save_file;
    vale::Overlay overlay_;
    vale::Game game_;
    tc::Recorder<vale::Input>& recorder_ = game_.recorder;
    bool was_replaying_ = false;
    std::vector<std::byte> beginning_;
    Canvas stage_;  // of the last frame, for finding the mouse
    bool aims_with_mouse_ = false;
};

}  // namespace

std::unique_ptr<View> view_vale(const Settings& settings, Window& window) {
    return std::make_unique<ValeView>(settings, window);
}
