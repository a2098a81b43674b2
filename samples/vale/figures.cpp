// The hero and the creatures. Each is drawn on its origin, facing right.

#include "vale/picture.hpp"

#include "window/shapes.hpp"

#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cmath>

namespace vale {
namespace {

constexpr Colour ink = 0x2A2230;
constexpr Colour thorn = 0x4A2C55;

// How one actor looks just now.
struct Pose {
    float time = 0;  // on its own clock, so that haste and stun show
    float stride = 0;
    float windup = 0;
    float flash = 0;
    bool is_down = false;

    [[nodiscard]] Colour tint(Colour colour) const { return mix(colour, 0xFFFFFF, flash); }
};

glm::vec2 heading(float degrees) {
    return {std::cos(glm::radians(degrees)), std::sin(glm::radians(degrees))};
}

void draw_hero(const Canvas& body, const Pose& pose, bool is_poisoned) {
    const float flutter = (4 * std::sin(pose.time * 9)) - (8 * std::abs(pose.stride));
    body.polygon({{-4, -56}, {-8, -12}, {-30 + flutter, -10}, {-16, -52}}, pose.tint(0xD9443A));
    const Mood mood = pose.is_down ? Mood::asleep : pose.flash > 0 ? Mood::scared : Mood::calm;
    draw_person(body, pose.tint(0x3F6CB8), pose.tint(is_poisoned ? 0xB4DB8A : 0xF2C9A0), mood, pose.stride);
    body.line({{-18, -24}, {18, -24}}, 5, pose.tint(0x6B4630));
    body.circle({5, -24}, 3.5F, 0xFFD98A);
    body.line({{-12, -54}, {13, -53}}, 6, pose.tint(0xD9443A));
    body.polygon({{-20, -68}, {-18, -84}, {-5, -93}, {11, -90}, {18, -80}, {-4, -78}}, pose.tint(0x7A4720));
}

void draw_sword(const Canvas& hand, float angle, float swing, bool is_cutting) {
    for (int i = 0; is_cutting && i < 8; ++i) {
        const float behind = angle - (std::copysign(9.0F, swing) * static_cast<float>(i));
        const float further = behind - std::copysign(9.5F, swing);
        hand.polygon({heading(behind) * 42.0F, heading(behind) * sword_reach, heading(further) * sword_reach,
                      heading(further) * 46.0F},
                     {0xFFFFFF, 0.55F - (0.065F * static_cast<float>(i))});
    }
    const Canvas sword = hand.at({}, {1, 1}, angle);
    const float tip = is_cutting ? 78 : 58;
    sword.line({{10, 0}, {22, 0}}, 4, 0x6B4630);
    sword.polygon({{22, -3.5F}, {tip - 8, -3.5F}, {tip, 0}, {tip - 8, 3.5F}, {22, 3.5F}}, 0xEAF1F8);
    sword.line({{22, -8}, {22, 8}}, 3.5F, 0xE0B04A);
    sword.circle({15, 0}, 4.5F, 0xF2C9A0);
}

void draw_elder(const Canvas& body, float time) {
    draw_person(body, 0x8E6BB0, 0xEBC29C, Mood::glad);
    body.circle({-12, -88}, 9, 0xF1F1F4);
    body.polygon({{-20, -66}, {-18, -84}, {-4, -91}, {12, -88}, {18, -79}, {-5, -79}}, 0xF1F1F4);
    body.polygon({{-14, -56}, {15, -56}, {2, -30}}, 0xF4D98A);
    body.line({{28, 0}, {28, -84}}, 4, 0x7A5638);
    body.circle({28, -90}, 13 + (2 * std::sin(time * 3)), {0xFFD98A, 0.35F});
    body.circle({28, -90}, 6, 0xFFE9A8);
}

void draw_wolf(const Canvas& ground, const Pose& pose) {
    const Colour fur = pose.tint(0x7C8397);
    const Colour dark = pose.tint(0x585E73);
    const Canvas body = ground.at({-10 * pose.windup, 0}, {1, 1 - (0.22F * pose.windup)});
    for (const float x : {-20.0F, 13.0F}) body.line({{x + 5, -20}, {x + 5 - (7 * pose.stride), 0}}, 5, dark);
    body.at({-26, -30}, {1, 1}, 25 + (14 * std::sin(pose.time * 7))).ellipse({-13, 0}, {17, 6}, dark);
    body.ellipse({-2, -27}, {29, 14}, fur);
    body.ellipse({2, -20}, {19, 6}, pose.tint(0xC5C9D6));
    for (const float x : {-20.0F, 13.0F}) body.line({{x, -20}, {x + (7 * pose.stride), 0}}, 5.5F, fur);
    for (const float x : {-14.0F, -4.0F, 6.0F})
        body.polygon({{x - 4, -38}, {x - 3, -49}, {x + 4, -39}}, thorn);
    const Canvas head = body.at({25, -36}, {1, 1}, 16 * pose.windup);
    head.polygon({{-10, -7}, {-9, -23}, {0, -10}}, dark);
    head.circle({0, 0}, 13, fur);
    head.polygon({{-2, -10}, {3, -24}, {9, -8}}, fur);
    head.polygon({{6, -5}, {25, 1}, {24, 7}, {4, 11}}, pose.tint(0xC5C9D6));
    head.circle({24, 2}, 3, ink);
    head.ellipse({5, -3}, {3.5F, pose.is_down ? 0.8F : 2.4F}, mix(0xFFE066, 0xFF3B30, pose.windup));
}

void draw_toadstool(const Canvas& ground, const Pose& pose) {
    const float swell = (0.22F * pose.windup) + (0.03F * std::sin(pose.time * 4));
    const Canvas body = ground.at({}, {1 + swell, 1 - swell});
    body.polygon({{-12, -40}, {12, -40}, {17, -6}, {10, 0}, {-10, 0}, {-17, -6}}, pose.tint(0xF3E7CF));
    for (const float x : {-3.0F, 9.0F}) body.ellipse({x, -22}, {2.2F, pose.is_down ? 0.8F : 3.6F}, ink);
    body.ellipse({3, -11}, {2.5F + (3 * pose.windup), 1.2F + (3.5F * pose.windup)}, ink);
    body.ellipse({0, -36}, {34, 7}, pose.tint(0x6B3A7D));
    body.polygon({{-37, -38}, {-31, -54}, {-16, -66}, {0, -69}, {16, -66}, {31, -54}, {37, -38}},
                 pose.tint(0xB05CC7));
    for (const glm::vec2 spot : {glm::vec2(-20, -48), {-2, -59}, {6, -45}, {22, -50}})
        body.ellipse(spot, {5.5F, 4}, mix(0xF6E3FA, 0xB6F25C, pose.windup));
}

// `blight` is how much of him the thorn has, from 0 to 1.
void draw_stag(const Canvas& ground, const Pose& pose, float blight, bool is_lying) {
    const Colour hide = pose.tint(mix(0xC08A52, 0x4F4160, blight));
    const Colour dark = mix(hide, ink, 0.35F);
    const Colour antler = pose.tint(mix(0xF6EAD0, 0xC9A4E0, blight));
    const float drop = is_lying ? 38 : 0;
    const Canvas body = ground.at({0, drop + (1.5F * std::sin(pose.time * 2))}, {1, 1}, -11 * pose.windup);
    for (const float x : {-38.0F, -26.0F, 24.0F, 36.0F}) {
        const float step = (x == -38 || x == 36 ? 9.0F : -9.0F) * pose.stride;
        body.line({{x, -58}, {x + 3 + (step / 2), -28 - (drop / 2)}, {x + step + (drop / 2), -drop}}, 8,
                  x == -26 || x == 36 ? dark : hide);
    }
    body.ellipse({-56, -84}, {9, 6}, pose.tint(0xF6EAD0));
    body.ellipse({0, -72}, {56, 27}, hide);
    body.polygon({{18, -88}, {44, -128}, {66, -120}, {54, -62}}, hide);
    body.polygon({{44, -100}, {63, -110}, {56, -66}, {40, -56}}, pose.tint(mix(0xF6EAD0, 0x8D7CA3, blight)));
    for (int i = 0; i < 6 && blight > 0; ++i) {
        const float x = -42 + (13.0F * static_cast<float>(i));
        body.polygon({{x - 6, -90}, {x - 5, -96 - (26 * blight * (0.5F + noise(i, 30)))}, {x + 6, -92}},
                     0x2D1B38);
    }
    const Canvas head = body.at({58, -126}, {1, 1}, is_lying ? 18 : 30 * pose.windup);
    for (const float side : {-1.0F, 0.55F}) {
        const Canvas branch = head.at({-3, -11}, {side, 1});
        branch.line({{0, 0}, {14, -22}, {36, -36}, {46, -62}}, 5, antler);
        branch.line({{14, -22}, {7, -50}}, 4, antler);
        branch.line({{28, -31}, {25, -60}}, 4, antler);
        branch.line({{36, -36}, {58, -38}}, 4, antler);
    }
    head.polygon({{-10, -6}, {-31, -13}, {-14, 3}}, dark);
    head.ellipse({0, 0}, {17, 14}, hide);
    head.polygon({{6, -10}, {33, 3}, {31, 12}, {3, 13}}, hide);
    head.circle({32, 6}, 4, ink);
    if (blight > 0 && !is_lying) head.circle({6, -3}, 9, {0xFF5CD6, 0.35F});
    head.ellipse({6, -3}, {4, is_lying ? 1 : 3.2F}, blight > 0 && !is_lying ? Colour(0xFFB8F0) : ink);
}

void draw_herb(const Canvas& plant, float time) {
    plant.ellipse({0, -14}, glm::vec2(24 + (3 * std::sin(time * 4))), {0xFFFFE0, 0.28F});
    for (const float lean : {-55.0F, 55.0F}) plant.at({}, {1, 1}, lean).ellipse({0, -10}, {4, 10}, 0x3C9A57);
    plant.line({{0, 0}, {0, -22}}, 2.5F, 0x3C9A57);
    for (float petal = 0; petal < 360; petal += 72)
        plant.circle(glm::vec2(0, -24) + (heading(petal + (time * 30)) * 6.5F), 4.6F, 0xFFFFFF);
    plant.circle({0, -24}, 3.5F, 0xFFD04A);
}

void draw_bramble(const Canvas& bush, int seed) {
    bush.ellipse({0, -14}, {36, 22}, 0x35203F);
    for (int i = 0; i < 5; ++i) {
        const Canvas vine =
            bush.at({(noise(seed, i) - 0.5F) * 44, 0}, glm::vec2(0.8F + (0.5F * noise(seed, i + 9))),
                    (noise(seed, i + 5) - 0.5F) * 110);
        const Colour colour = i % 2 == 0 ? thorn : Colour(0x6A3F78);
        vine.line({{0, 0}, {-5, -18}, {2, -36}, {13, -46}}, 5, colour);
        vine.polygon({{-5, -12}, {-16, -22}, {-4, -22}}, colour);
        vine.polygon({{-1, -26}, {12, -28}, {2, -36}}, colour);
        vine.circle({13, -46}, 3, 0xE05C9A);
    }
}

void draw_marks(const Canvas& above, const Game& game, tc::Entity actor) {
    const tc::Runtime& runtime = game.runtime;
    const auto time = static_cast<float>(runtime.now(game.world.clock).seconds());
    for (int i = 0; i < 3 && runtime.stacks(actor, "stun") != 0; ++i) {
        const Canvas star =
            above.at(heading((time * 320) + (120.0F * static_cast<float>(i))) * glm::vec2(20, 6));
        star.polygon({{0, -7}, {3, 0}, {0, 7}, {-3, 0}}, 0xFFE066);
        star.polygon({{-7, 0}, {0, -3}, {7, 0}, {0, 3}}, 0xFFE066);
    }
    const float health = runtime.value(actor, game.hp) / runtime.value(actor, game.max_hp);
    const Kind kind = game.kind_of(actor);
    if (health <= 0 || health >= 1 || kind == Kind::hero || kind == Kind::stag) return;
    above.rect({-22, -16}, {22, -9}, {ink.rgb, 0.7F}, 3);
    above.rect({-20.5F, -14.5F}, {-20.5F + (41 * health), -10.5F}, 0xF2625A, 2);
}

void draw_hero_with_sword(const Canvas& ground, const Canvas& body, const Game& game, const Pose& pose) {
    const tc::Runtime& runtime = game.runtime;
    const tc::Entity hero = game.world.hero;
    const glm::vec2 facing = runtime.value(hero, game.facing);
    const bool is_dashing = runtime.is_in(hero, "dashing");
    for (float i = 1; i <= 3 && (is_dashing || runtime.stacks(hero, "haste") != 0); ++i) {
        const glm::vec2 trail =
            glm::vec2(0, -12 * i) - (facing * (16 + (6 * std::sin((pose.time * 14) + i))));
        ground.line({trail, trail - (facing * (is_dashing ? 70.0F : 24.0F))}, 3,
                    {is_dashing ? 0xFFFFFFU : 0x9FF0FFU, 0.7F});
    }
    if (pose.is_down) return draw_hero(body.at({20, -12}, {1, 1}, -90), pose, false);

    const std::string_view hands = runtime.machine_named(hero, "hands").state();
    const float swing = runtime.value(hero, game.swing);
    const float side = facing.x < 0 ? -1 : 1;
    const bool is_lowered = hands == "ready" || hands == "off balance";
    const float angle = hands == "casting" ? -90 + (side * 20)
                        : is_lowered       ? -90 + (side * 38) + (swing * side)
                                           : glm::degrees(std::atan2(facing.y, facing.x)) + (swing * side);
    const bool is_cutting = hands.ends_with("cut") && (hands == "second cut" ? swing < 60 : swing > -55);
    const Canvas hand = ground.at({4 * side, -22}, {1, is_lowered ? 1 : 0.85F});
    draw_hero(body.at({}, {1, 1}, is_dashing ? 18 : 0), pose, runtime.stacks(hero, "poison") != 0);
    draw_sword(hand, angle, (hands == "second cut" ? -1.0F : 1.0F) * side, is_cutting);
    if (pose.windup == 0) return;
    hand.circle(heading(angle) * 62.0F, 20 * pose.windup, {0xFF9F1C, 0.45F});
    hand.circle(heading(angle) * 62.0F, 10 * pose.windup, 0xFFE9A8);
}

void draw_actor(const Canvas& vale, const Game& game, tc::Entity actor) {
    const tc::Runtime& runtime = game.runtime;
    const Kind kind = game.kind_of(actor);
    const glm::vec2 place = game.place_of(actor);
    const float size = runtime.value(actor, game.size);
    const Pose pose{.time = static_cast<float>(runtime.now(runtime.clock_of(actor)).seconds()),
                    .stride = std::sin((place.x + (1.3F * place.y)) / 9),
                    .windup = runtime.value(actor, game.windup),
                    .flash = runtime.value(actor, game.flash),
                    .is_down = runtime.value(actor, game.hp) <= 0};
    if (size < 0.02F) return;
    const float girth = kind == Kind::stag ? 70 : kind == Kind::wolf ? 32 : kind == Kind::spore ? 9 : 19;
    vale.ellipse(place, glm::vec2(girth, girth * 0.3F) * size, {0x102018, 0.26F});

    const glm::vec2 look =
        kind == Kind::elder ? game.place_of(game.world.hero) - place : runtime.value(actor, game.facing);
    const Canvas ground = vale.at(place - glm::vec2(0, runtime.value(actor, game.height)));
    const Canvas body = ground.at({}, glm::vec2(look.x < 0 ? -size : size, size));
    const Canvas person = body.at({}, {0.74F, 0.74F});
    switch (kind) {
        case Kind::hero: draw_hero_with_sword(ground, person, game, pose); break;
        case Kind::elder: draw_elder(person, static_cast<float>(runtime.now().seconds())); break;
        case Kind::wolf: draw_wolf(body, pose); break;
        case Kind::toadstool: draw_toadstool(body, pose); break;
        case Kind::herb: draw_herb(body, pose.time); break;
        case Kind::stag: {
            const std::string_view state = runtime.state_of(actor);
            const float blight = state == "healed" ? 0 : state == "furious" ? 1 : 0.8F;
            draw_stag(body, pose, blight, state == "asleep" || state == "beaten");
            break;
        }
        default: ground.circle({0, -30}, 15, {0xB6F25C, 0.35F}); ground.circle({0, -30}, 8, 0xB6F25C);
    }
    draw_marks(ground.at({0, kind == Kind::stag ? -170 : kind == Kind::wolf ? -58 : -76}), game, actor);
}

}  // namespace

void add_actor(const Canvas& vale, const Game& game, tc::Entity actor, std::vector<Standing>& all) {
    const glm::vec2 place = game.place_of(actor);
    // The stag would hide a hero who stands just behind him.
    const float depth = game.kind_of(actor) == Kind::stag ? place.y - 110 : place.y;
    if (game.kind_of(actor) != Kind::bramble)
        return all.push_back(
            {std::max(depth, north_west.y - 1), [vale, &game, actor] { draw_actor(vale, game, actor); }});
    const float size = game.runtime.value(actor, game.size);
    for (int i = 0; i < 16 && size > 0.02F; ++i) {
        const glm::vec2 root(place.x + ((noise(i, 31) - 0.5F) * 26), 200 + (29.0F * static_cast<float>(i)));
        all.push_back({root.y, [bush = vale.at(root, glm::vec2(size)), i] { draw_bramble(bush, i); }});
    }
}

}  // namespace vale
