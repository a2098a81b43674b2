// What lies over the picture: the hero's state, the quest, dialogues and the pause menu.

#include "vale/picture.hpp"

#include <algorithm>
#include <cmath>

namespace vale {
namespace {

constexpr Colour night = {0x161B2B, 0.86F};
constexpr Colour paper = 0xFFFDF5;
constexpr Colour gold = 0xFFD98A;
constexpr Colour faint = 0xAAB2C8;

constexpr glm::vec2 answer_half{215, 19};
constexpr glm::vec2 item_half{150, 26};

glm::vec2 answer_centre(int number) {
    return {640 + (number == 1 ? -228.0F : 228.0F), 590};
}

glm::vec2 item_centre(float item) {
    return {640, 265 + (64 * item)};
}

bool is_within(glm::vec2 point, glm::vec2 centre, glm::vec2 half) {
    return std::abs(point.x - centre.x) < half.x && std::abs(point.y - centre.y) < half.y;
}

void draw_bar(const Canvas& stage, glm::vec2 from, glm::vec2 size, float share, Colour colour) {
    stage.rect(from, from + size, {0x000000, 0.4F}, size.y / 2);
    if (share > 0) stage.rect(from, from + (size * glm::vec2(std::min(share, 1.0F), 1)), colour, size.y / 2);
}

float share_of(tc::Duration part, tc::Duration whole) {
    return whole > tc::Duration() ? static_cast<float>(part.seconds() / whole.seconds()) : 0;
}

// One bar for each charge.
void draw_charges(const Canvas& stage, glm::vec2 from, const char* title, const tc::CooldownInfo& cooldown,
                  Colour colour) {
    stage.text(from + glm::vec2(0, 5), title, 15, faint, 0);
    const float width = 90.0F / static_cast<float>(cooldown.max_charges);
    for (int i = 0; i < cooldown.max_charges; ++i) {
        const bool is_back = i < cooldown.charges;
        const float share = is_back                 ? 1
                            : i == cooldown.charges ? 1 - share_of(cooldown.left, cooldown.time)
                                                    : 0;
        draw_bar(stage, from + glm::vec2(42 + (width * static_cast<float>(i)), 0), {width - 4, 11}, share,
                 {colour.rgb, is_back ? 1 : 0.45F});
    }
}

void draw_hero_state(const Canvas& stage, const Game& game) {
    const tc::Runtime& runtime = game.runtime;
    const tc::Entity hero = game.world.hero;
    const float health = std::max(runtime.value(hero, game.hp), 0.0F);
    stage.rect({16, 14}, {324, 86}, night, 14);
    draw_bar(stage, {30, 27}, {280, 20}, health / full_health, 0xF2625A);
    stage.text({170, 37},
               std::to_string(std::lround(health)) + " / " + std::to_string(std::lround(full_health)), 15,
               paper);
    draw_charges(stage, {30, 60}, "Dash", runtime.cooldown_of(hero, "dash"), 0x8FD8FF);
    draw_charges(stage, {182, 60}, "Spell", runtime.cooldown_of(hero, "spell"), 0xFFA63D);

    glm::vec2 corner(16, 94);
    runtime.for_each_effect(hero, [&](const tc::EffectInfo& effect) {
        const Colour colour = effect.name == "poison"  ? 0xB6F25C
                              : effect.name == "haste" ? 0x9FF0FF
                                                       : 0xFFE066;
        stage.rect(corner, corner + glm::vec2(98, 36), night, 10);
        const std::string stacks = effect.stacks > 1 ? " x" + std::to_string(effect.stacks) : "";
        stage.text(corner + glm::vec2(49, 13), std::string(effect.name) + stacks, 15, colour);
        const tc::Duration left = runtime.time_left(effect.work).value_or(tc::Duration());
        draw_bar(stage, corner + glm::vec2(10, 25), {78, 5}, share_of(left, effect.time), colour);
        corner.x += 105;
    });
}

void draw_quest(const Canvas& stage, const Game& game, const Overlay& overlay) {
    const World& world = game.world;
    const std::vector<tc::Entity> foes = game.foes();
    const auto stag = std::ranges::find(foes, Kind::stag, [&](tc::Entity foe) { return game.kind_of(foe); });
    if (!world.ending.empty()) return;
    stage.rect({914, 14}, {1264, 74}, night, 14);
    const bool counts = stag == foes.end() && !foes.empty();
    stage.text({930, 32}, counts ? "QUEST  -  " + std::to_string(foes.size()) + " left" : "QUEST", 15, gold,
               0);
    stage.text({930, 55}, world.objective, 18, paper, 0);

    if (stag != foes.end() && !game.runtime.is_in(*stag, "asleep")) {
        stage.rect({400, 14}, {880, 74}, night, 14);
        stage.text({640, 32}, "The stag, " + std::string(game.runtime.state_of(*stag)), 18, paper);
        draw_bar(stage, {418, 49}, {444, 14},
                 game.runtime.value(*stag, game.hp) / game.runtime.value(*stag, game.max_hp), 0xC77DE8);
    }
    if (game.talking()) return;
    const float x = world.destination.x - overlay.camera;
    if (x > Canvas::width - 100 && game.place_of(world.hero).x < world.east_end - place_width + 100) {
        const Canvas arrow = stage.at({1228 + (12 * overlay.pulse), 400});
        arrow.polygon({{22, 0}, {-6, -22}, {-6, 22}}, gold);
        arrow.rect({-28, -8}, {-5, 8}, gold, 2);
    } else if (world.east_end == place_width) {
        stage.label({x, world.destination.y - 100 - (8 * overlay.pulse)}, "!", 24, 0x2A2230, gold);
    }
}

void draw_dialogue(const Canvas& stage, const Game& game, const Overlay& overlay) {
    if (overlay.dialogue_shown < 0.01F) return;
    const World& world = game.world;
    const Canvas box = stage.at({0, 170 * (1 - overlay.dialogue_shown)});
    box.rect({170, 496}, {1110, 624}, {night.rgb, 0.95F}, 16);
    box.label({260, 496}, world.speaker, 20, 0x2A2230, gold);
    const auto shown = static_cast<std::size_t>(game.runtime.value(world.narrator, game.letters));
    box.text({200, 540}, std::string_view(world.speech).substr(0, shown), 22, paper, 0);
    if (world.answers.empty()) box.text({1086, 600}, "Click or E: next      Tab: skip", 15, faint, 1);
    for (int number = 1; std::cmp_less_equal(number, world.answers.size()); ++number) {
        const glm::vec2 centre = answer_centre(number);
        const bool is_pointed_at = answer_at(stage.mouse().value_or(glm::vec2())) == number;
        box.rect(centre - answer_half, centre + answer_half, is_pointed_at ? 0x4A6CB0 : 0x2F3C60, 10);
        box.text(centre, std::to_string(number) + ".  " + world.answers[static_cast<std::size_t>(number - 1)],
                 20, paper);
    }
}

void draw_ending(const Canvas& stage, const Game& game) {
    const World& world = game.world;
    if (world.won_at == tc::Duration()) return;
    const float shown = std::min(share_of(game.runtime.now() - world.won_at, 600ms), 1.0F);
    const auto seconds = static_cast<int>(world.won_at.seconds());
    stage.rect({250, 40}, {1030, 170}, {night.rgb, 0.9F * shown}, 22);
    stage.text({640, 88}, world.ending, 44, {paper.rgb, shown});
    stage.text({640, 138},
               std::to_string(seconds / 60) + " min " + std::to_string(seconds % 60) +
                   " s      Falls: " + std::to_string(world.falls) + "      Esc for the menu",
               20, {gold.rgb, shown});
}

void draw_menu(const Canvas& stage, const Overlay& overlay) {
    if (overlay.dusk == 0) return;
    stage.rect({0, 0}, {Canvas::width, Canvas::height}, {0x0E111A, 0.68F * overlay.dusk});
    stage.text({640, 150 + (30 * overlay.dusk) - (6 * overlay.pulse)}, "Paused", 48,
               {paper.rgb, overlay.dusk});
    for (std::size_t i = 0; i < menu_items.size(); ++i) {
        const float shown = overlay.item_shown[i];
        const float lit = std::max(1 - std::abs(overlay.marker - static_cast<float>(i)), 0.0F);
        const Canvas item = stage.at(item_centre(static_cast<float>(i)) - glm::vec2(260 * (1 - shown), 0),
                                     glm::vec2(1 + (0.07F * lit)));
        item.rect(-item_half, item_half, {mix(0x2F3C60, gold, lit).rgb, shown * overlay.dusk}, 14);
        item.text({0, 0}, menu_items[i], 22, {mix(paper, 0x2A2230, lit).rgb, shown * overlay.dusk});
    }
}

}  // namespace

std::optional<int> answer_at(glm::vec2 point) {
    for (const int number : {1, 2}) {
        if (is_within(point, answer_centre(number), answer_half)) return number;
    }
    return std::nullopt;
}

std::optional<std::size_t> menu_item_at(glm::vec2 point) {
    for (std::size_t i = 0; i < menu_items.size(); ++i) {
        if (is_within(point, item_centre(static_cast<float>(i)), item_half)) return i;
    }
    return std::nullopt;
}

void draw_hud(const Canvas& stage, const Game& game, const Overlay& overlay) {
    if (game.world.won_at == tc::Duration()) draw_hero_state(stage, game);
    draw_quest(stage, game, overlay);
    draw_dialogue(stage, game, overlay);
    draw_ending(stage, game);
    draw_menu(stage, overlay);
    const float opacity = overlay.notice_opacity;
    stage.label({640, 110}, overlay.notice, overlay.notice.size() > 60 ? 15 : 22, {paper.rgb, opacity},
                {night.rgb, 0.85F * opacity});
}

}  // namespace vale
