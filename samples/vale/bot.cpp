#include "vale/bot.hpp"

#include <glm/geometric.hpp>

namespace vale {
namespace {

// Whether a multiple of `period` falls in the coming frame.
bool is_time_to_press(const Game& game, tc::Duration frame, tc::Duration period) {
    return game.runtime.now().flicks() % period.flicks() < frame.flicks();
}

Input converse(const Game& game, tc::Duration frame) {
    const World& world = game.world;
    if (!is_time_to_press(game, frame, 2s)) return {};
    if (!world.answers.empty()) return {.choice = 1};
    return {.next = true, .skip = world.speech.starts_with("Another")};
}

}  // namespace

Input autoplay(const Game& game, tc::Duration frame) {
    if (game.talking()) return converse(game, frame);
    const tc::Runtime& runtime = game.runtime;
    const glm::vec2 here = game.place_of(game.world.hero);
    std::optional<glm::vec2> danger;
    std::optional<glm::vec2> herb;
    runtime.for_each_member(game.world.actors, [&](tc::Entity actor) {
        const Kind kind = game.kind_of(actor);
        if (kind == Kind::herb && glm::distance(here, game.place_of(actor)) < 300)
            herb = game.place_of(actor);
        if (kind == Kind::hero || runtime.value(actor, game.windup) < 0.7F) return;
        const glm::vec2 aim = runtime.value(actor, game.aim);
        if (glm::distance(here, aim) < runtime.value(actor, game.reach)) danger = aim;
    });
    if (danger && runtime.ready(game.world.hero, "dash")) {
        const glm::vec2 toward_the_middle(0, here.y < 400 ? 30 : -30);
        return {.move = direction(*danger, here + toward_the_middle), .dash = true};
    }
    if (herb) return {.move = direction(here, *herb)};

    std::optional<glm::vec2> prey;
    for (const tc::Entity foe : game.foes()) {
        const glm::vec2 place = game.place_of(foe);
        if (!prey || glm::distance(here, place) < glm::distance(here, *prey)) prey = place;
    }
    if (!prey || game.world.objective.starts_with("Find"))
        return {.move = glm::distance(here, game.world.destination) > 40
                            ? direction(here, game.world.destination)
                            : glm::vec2()};
    const float distance = glm::distance(here, *prey);
    const bool presses = is_time_to_press(game, frame, 250ms);
    return {.move = distance > sword_reach * 0.7F ? direction(here, *prey) : glm::vec2(),
            .aim = *prey,
            .attack = presses && distance < sword_reach,
            .cast = presses && distance > 2 * sword_reach && distance < spell_range};
}

}  // namespace vale
