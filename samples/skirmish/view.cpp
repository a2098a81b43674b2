#include "window/view.hpp"

#include "skirmish/skirmish.hpp"
#include "window/shapes.hpp"
#include "window/window.hpp"

#include <algorithm>
#include <cmath>

namespace {

using skirmish::Actor;

void draw_field(const Canvas& field) {
    field.gradient({-30, -30}, {1310, 310}, 0x232450, 0xC9737A);
    field.circle({980, 120}, 44, 0xFFF3D1);
    for (float i = 0; i < 50; ++i) {
        field.circle({std::fmod(i * 263, 1280.0F), std::fmod(i * i * 37, 173.0F)}, 1.2F, {0xFFFFFF, 0.7F});
    }
    field.ellipse({300, 330}, {520, 110}, 0x4A3F6B);
    field.ellipse({1080, 330}, {460, 80}, 0x4A3F6B);
    field.gradient({-30, 300}, {1310, 670}, 0x35594A, 0x4E7D52);
    for (float i = 0; i < 17; ++i) {
        const float size = 0.85F + 0.25F * std::sin(i * 2.3F);
        draw_tree(field.at({i * 80 + 20 * std::sin(i * 5), 312}, {size, size}), 0x22403C);
    }
    field.polygon({{90, 400}, {170, 290}, {250, 400}}, 0xC9B48A);
    field.polygon({{145, 400}, {170, 330}, {195, 400}}, 0x4A3B2E);
    for (float i = 0; i < 60; ++i) {
        const Canvas herb = field.at({std::fmod(i * 331, 1280.0F), 350 + std::fmod(i * i * 29, 280.0F)});
        herb.line({{-5, -8}, {0, 0}, {0, -11}, {1, 0}, {6, -7}}, 1.5F, 0x78A860);
    }
}

void draw_soldier(const Canvas& feet, const Actor& soldier, std::string_view state) {
    const bool down = state == "calling" || state == "tended";
    const Mood mood = down                  ? Mood::scared
                      : state == "dozing"   ? Mood::asleep
                      : state == "cheering" ? Mood::glad
                                            : Mood::calm;
    const Canvas body =
        down ? feet.at({45, -14}, {1, 1}, -82) : feet.at({}, {1, 1}, state == "dozing" ? -10 : 0);
    body.line({{-20, 0}, {-20, -104}}, 3, 0x8A6242);
    body.polygon({{-25, -102}, {-20, -120}, {-15, -102}}, 0xD5DCE4);
    draw_person(body, down ? 0x55505A : 0x4C7FC0, 0xF2C9A0, mood, std::sin(soldier.position.x / 11));
    body.polygon({{-20, -77}, {-15, -89}, {0, -95}, {15, -89}, {20, -77}}, 0xAAB4C0);
    const glm::vec2 shield = glm::vec2(12, -28) + soldier.level * glm::vec2(14, -26);
    body.ellipse(shield, glm::vec2(13, 17) * (1 + soldier.level * 0.6F), 0xE3B23C);
    body.ellipse(shield, glm::vec2(9, 13) * (1 + soldier.level * 0.6F), 0xB5423A);
}

void draw_wizard(const Canvas& feet, const Actor& wizard) {
    const Canvas body = feet.at({}, {-1.15F, 1.15F});
    draw_person(body, 0x7A4BC2, 0xF2C9A0, Mood::calm);
    body.polygon({{-9, -62}, {16, -62}, {5, -28}}, 0xF1F1F6);
    body.polygon({{-17, -82}, {-8, -132}, {17, -82}}, 0x5D36A0);
    body.ellipse({0, -82}, {29, 5}, 0x4C2B86);
    const Canvas staff = body.at({26, -38 - 18 * wizard.level}, {1, 1}, 16 * wizard.level);
    staff.line({{0, 38}, {0, -44}}, 4, 0x8A6242);
    staff.circle({0, -48}, 7, 0xFFB347);
}

void draw_fireball(const Canvas& centre) {
    centre.circle({0, 0}, 34, {0xFF7A2F, 0.25F});
    centre.polygon({{0, -17}, {56, -6}, {0, 17}}, {0xFF7A2F, 0.8F});
    centre.circle({0, 0}, 18, 0xFF7A2F);
    centre.circle({-3, 0}, 11, 0xFFE27A);
}

class SkirmishView final : public View {
public:
    SkirmishView(const Settings& settings, const Window& window)
        : window_(window), transcript_(settings), battle_(transcript_.listener()) {}

    tc::Runtime& runtime() override { return battle_.runtime; }

    void draw(const Canvas& stage) override {
        const Actor& camera = battle_.actors[skirmish::camera];
        const Canvas field = stage.at(camera.position);
        draw_field(field);

        std::vector<Actor> people(battle_.actors.begin(), battle_.actors.begin() + skirmish::wizard + 1);
        std::erase_if(people, [&](const Actor& actor) { return !runtime().alive(actor.entity); });
        std::ranges::sort(people, {}, [](const Actor& actor) { return actor.position.y; });
        for (const Actor& actor : people) {
            const Canvas feet = field.at(actor.position);
            const std::string_view state = runtime().state_of(actor.entity);
            feet.ellipse({0, 0}, {28, 7}, {0x000000, 0.2F});
            if (runtime().key(actor.entity) == skirmish::wizard) {
                draw_wizard(feet, actor);
            } else {
                draw_soldier(feet, actor, state);
                feet.text({0, 18}, std::string(runtime().name(actor.entity)) + ": " + std::string(state), 15,
                          0xF1F6E8);
            }
        }
        if (const Actor& ball = battle_.actors[skirmish::fireball]; ball.level > 0) {
            draw_fireball(field.at(ball.position - glm::vec2(0, 50), glm::vec2(ball.level)));
        }
        for (const Actor& actor : people) {
            field.bubble(actor.position - glm::vec2(0, 125),
                         transcript_.speech(runtime().name(actor.entity), runtime().now()));
        }

        if (runtime().count(tc::Select().of(tc::WorkKind::hold)) > 0) {
            stage.rect({0, 0}, {Canvas::width, Canvas::height}, {0xFFB347, 0.3F});
        }
        stage.rect({0, 0}, {Canvas::width, 50 * camera.level}, 0x000000);
        stage.rect({0, Canvas::height - 50 * camera.level}, {Canvas::width, Canvas::height}, 0x000000);
        if (battle_.over()) stage.label({640, 90}, "The camp is saved", 48, 0xFFF3D1, {0x10141F, 0.8F});
        if (stage.click() || window_.pressed(SDLK_SPACE)) battle_.skip_cutscene();
    }

    void controls() override {
        ImGui::TextUnformatted(battle_.in_cutscene() ? "Click, or press Space, to skip the cutscene."
                                                     : "Choose skirmish above to see it again.");
    }

private:
    const Window& window_;
    Transcript transcript_;
    skirmish::Battle battle_;
};

}  // namespace

std::unique_ptr<View> view_skirmish(const Settings& settings, Window& window) {
    return std::make_unique<SkirmishView>(settings, window);
}
