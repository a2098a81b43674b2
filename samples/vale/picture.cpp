// The vale as the camera sees it, from the ground up.

#include "vale/picture.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

namespace vale {
namespace {

glm::vec2 around(float turns) {
    const float radians = turns * 2 * std::numbers::pi_v<float>;
    return {std::cos(radians), std::sin(radians)};
}

void draw_ring(const Canvas& vale, glm::vec2 centre, float radius, float thickness, Colour colour) {
    std::array<glm::vec2, 41> points{};
    for (std::size_t i = 0; i < points.size(); ++i)
        points[i] = centre + (around(static_cast<float>(i) / 40) * radius);
    vale.line(points, thickness, colour);
}

// Where an attack will land. It fills up as its time runs out.
void draw_warning(const Canvas& vale, const Game& game, tc::Entity actor) {
    const Kind kind = game.kind_of(actor);
    const float windup = game.runtime.value(actor, game.windup);
    const float reach = kind == Kind::hero ? spell_radius : game.runtime.value(actor, game.reach);
    if (windup <= 0 || reach <= 0) return;
    const std::uint32_t colour = kind == Kind::hero ? 0xFFC14A : kind == Kind::spore ? 0xC6FF5C : 0xFF4538;
    const glm::vec2 aim = game.runtime.value(actor, game.aim);
    vale.circle(aim, reach, {colour, 0.14F});
    vale.circle(aim, std::max(reach * windup, 1.0F), {colour, 0.26F});
    draw_ring(vale, aim, reach, 2.5F, {colour, 0.85F});
}

void draw_burst(const Canvas& vale, const Overlay::Burst& burst) {
    using Look = Spark::Look;
    const Spark& spark = burst.spark;
    const float fade = 1 - burst.age;
    const float spread = 1 - (fade * fade * fade);
    const bool has_number = spark.look == Look::wound || spark.look == Look::venom;
    constexpr std::array<std::uint32_t, 5> colours{0xFFF2B5, 0xB6F25C, 0xFF8A2A, 0xEDE3CC, 0xD6FFF0};
    const std::uint32_t colour = colours[static_cast<std::size_t>(spark.look)];
    const float radius = has_number || spark.look == Look::cure ? 42 : spark.amount;
    const glm::vec2 centre = spark.at - glm::vec2(0, has_number ? 30 : 0);

    if (spark.look == Look::fire)
        vale.circle(centre, radius * (0.4F + (0.6F * spread)), {0xFFD98A, 0.7F * fade * fade});
    if (!has_number) draw_ring(vale, centre, radius * spread, 1 + (5 * fade), {colour, 0.7F * fade});
    const int count = has_number ? 7 : 18;
    for (int i = 0; i < count; ++i) {
        const int seed = i + static_cast<int>(spark.at.x);
        const glm::vec2 way = around(noise(seed, 40)) * radius * (0.35F + (0.65F * noise(seed, 41)));
        const float rise = spark.look == Look::wound ? 0 : 50 * burst.age * noise(seed, 42);
        vale.circle(centre + (way * spread) - glm::vec2(0, rise),
                    0.5F + ((has_number ? 4 : 4 + (radius / 12)) * fade), {colour, fade});
    }
    if (!has_number) return;
    const std::string number = std::to_string(std::lround(spark.amount));
    const glm::vec2 place = centre - glm::vec2(0, 45 + (35 * spread));
    vale.text(place + glm::vec2(1.5F), number, 24, {0x2A2230, 2 * fade});
    vale.text(place, number, 24, {spark.look == Look::wound ? 0xFFFFFFU : colour, 2 * fade});
}

}  // namespace

Canvas through_camera(const Canvas& stage, const Overlay& overlay) {
    return stage.at(overlay.jolt - glm::vec2(overlay.camera, 0));
}

void draw_vale(const Canvas& stage, const Game& game, const Overlay& overlay) {
    const Canvas vale = through_camera(stage, overlay);
    const auto time = static_cast<float>(game.runtime.now().seconds());
    draw_ground(vale, overlay.camera, time);

    std::vector<Standing> all;
    add_scenery(vale, overlay.camera, time, all);
    game.runtime.for_each_member(game.world.actors, [&](tc::Entity actor) {
        if (std::abs(game.place_of(actor).x - overlay.camera - (Canvas::width / 2)) > Canvas::width) return;
        draw_warning(vale, game, actor);
        add_actor(vale, game, actor, all);
    });
    // Things that are level keep their order, or they would flicker.
    std::multimap<float, const Standing*> back_to_front;
    for (const Standing& thing : all) back_to_front.emplace(thing.y, &thing);
    for (const auto& [y, thing] : back_to_front) thing->draw();

    for (const Overlay::Burst& burst : overlay.bursts) draw_burst(vale, burst);
    draw_foreground(vale, overlay.camera, time);
}

}  // namespace vale
