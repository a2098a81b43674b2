// The hero has two machines, so that he can walk while he swings: one for his legs, and one for his hands.

#include "vale/game.hpp"

#include <glm/geometric.hpp>

namespace vale {
namespace {

constexpr float walking_speed = 215;
constexpr float dash_length = 190;

Game& game_of(const tc::Context& ctx) {
    return ctx.game<Game>();
}

auto tells(const char* text) {
    return [text](tc::Context& ctx) { game_of(ctx).tell("hero", text); };
}

// ---- Legs

void walk(tc::Context& ctx, tc::Duration time) {
    const Game& game = game_of(ctx);
    const glm::vec2 move = game.world.input.move;
    if (move == glm::vec2()) return;
    const bool is_free = ctx.is_in("ready");
    const float distance = walking_speed * (is_free ? 1 : 0.3F) * static_cast<float>(time.seconds());
    ctx.set(ctx.entity(), game.pos, game.within_bounds(ctx.value(game.pos) + (move * distance)));
    if (is_free) ctx.set(ctx.entity(), game.facing, glm::normalize(move));
}

tc::Handle dash(tc::Context& ctx) {
    const Game& game = game_of(ctx);
    const glm::vec2 from = ctx.value(game.pos);
    const glm::vec2 move = game.world.input.move;
    const glm::vec2 way = move != glm::vec2() ? glm::normalize(move) : ctx.value(game.facing);
    ctx.set(ctx.entity(), game.facing, way);
    ctx.cue(Spark{Spark::Look::dust, from, 25});
    return ctx.play(tc::to(game.pos, game.within_bounds(from + (way * dash_length)))
                        .over(240ms)
                        .ease(tc::Ease::quad_out));
}

void get_up(tc::Context& ctx) {
    Game& game = game_of(ctx);
    ++game.world.falls;
    ctx.set(ctx.entity(), game.pos, game.within_bounds({game.world.east_end - place_width - 250, 400}));
    ctx.set(ctx.entity(), game.hp, full_health);
    ctx.apply_effect(ctx.entity(), "haste");
}

tc::Machine define_legs(Game& game) {
    const tc::Chart chart = game.runtime.chart("legs");
    const auto has_a_dash = [](tc::Context& ctx) { return ctx.use_cooldown(ctx.entity(), "dash", 1600ms); };
    const auto is_down = [&game](tc::Context& ctx) { return ctx.value(game.hp) <= 0; };

    // Only on foot can he be hit.
    const tc::State on_foot = chart.state("on foot").watch(is_down).to("fallen");
    on_foot.on<Hit>().only_if([](const Hit& hit) { return hit.push > 0; }).to("reeling");
    on_foot.state("walking").update(walk).on<Dash>().only_if(has_a_dash).to("dashing");
    on_foot.state("reeling").defer<Dash>({.newest = 1}).after(200ms).to("walking");
    chart.state("dashing")
        .enter(tells("dashes"))
        .body(dash)
        .defer<Dash>({.newest = 1})
        .on_end()
        .to("walking");
    chart.state("fallen").enter(tells("falls")).after(2s).run(get_up).to("walking");
    return game.runtime.define(chart);
}

// ---- Hands

void take_aim(tc::Context& ctx) {
    const Game& game = game_of(ctx);
    const glm::vec2 from = ctx.value(game.pos);
    const glm::vec2 way = direction(from, game.world.input.aim);
    ctx.set(ctx.entity(), game.facing, way);
    ctx.set(ctx.entity(), game.aim,
            from + (way * std::min(glm::distance(from, game.world.input.aim), spell_range)));
}

// Hits the foes that stand within `radius` of `centre`. A stun lasts for `stun`, if that is not zero.
void strike(tc::Context& ctx, glm::vec2 centre, float radius, Hit hit, tc::Duration stun) {
    const Game& game = game_of(ctx);
    for (const tc::Entity foe : game.foes()) {
        const float girth = game.kind_of(foe) == Kind::stag ? 45 : 15;
        if (glm::distance(game.place_of(foe), centre) > radius + girth) continue;
        if (stun != tc::Duration())
            ctx.apply_effect(foe, "stun", {.time = stun * (1 / ctx.value(foe, game.weight))});
        ctx.send(foe, hit);
    }
}

// One swing of the combo, from one angle to another.
auto cut(Game& game, const char* name, float from, float to, tc::Duration windup, Hit hit,
         tc::Duration stun = {}) {
    const auto land = game.runtime.function(name, [&game, name, hit, stun](tc::Context& ctx) {
        game.tell("hero", name);
        const glm::vec2 centre = ctx.value(game.pos) + (ctx.value(game.facing) * (sword_reach * 0.42F));
        strike(ctx, centre, sword_reach * 0.58F, hit, stun);
    });
    return tc::sequence(tc::to(game.swing, from).over(windup).ease(tc::Ease::quad_out),
                        tc::parallel(tc::to(game.swing, to).over(100ms), tc::at(40ms, tc::call(land))),
                        tc::wait(windup + 40ms));
}

void release_spell(tc::Context& ctx) {
    const Game& game = game_of(ctx);
    ctx.use_cooldown("spell", 6s);
    ctx.cue(Spark{Spark::Look::fire, ctx.value(game.aim), spell_radius});
    game.tell("hero", "casts");
    strike(ctx, ctx.value(game.aim), spell_radius, {.damage = 5, .push = 30}, 1800ms);
}

tc::Machine define_hands(Game& game) {
    const tc::Chart chart = game.runtime.chart("hands");
    // A press that comes a little too early still counts, but only one.
    const tc::DeferOptions buffer{.outranks_ancestors = true, .newest = 1, .time = 300ms};

    const tc::State steady = chart.state("steady");
    steady.watch([](tc::Context& ctx) { return !ctx.is_in("walking"); }).to("off balance");
    steady.on<Attack>().to("first cut");
    steady.on<Cast>().only_if([](tc::Context& ctx) { return ctx.ready("spell"); }).to("casting");
    steady.state("ready").play(tc::to(game.swing, 0).over(150ms));

    const auto add_cut = [&](const char* name, const tc::AnyStep& step, const char* next) {
        steady.state(name).enter(take_aim).play(step).defer<Attack>(buffer).defer<Cast>(buffer).on_end().to(
            next);
    };
    add_cut("first cut", cut(game, "cuts", -80, 70, 60ms, {.damage = 2, .push = 16}), "after one");
    steady.state("after one").on<Attack>().to("second cut").after(350ms).to("ready");
    add_cut("second cut", cut(game, "cuts back", 85, -70, 60ms, {.damage = 2, .push = 16}), "after two");
    steady.state("after two").on<Attack>().to("third cut").after(350ms).to("ready");
    add_cut("third cut", cut(game, "smites", -130, 110, 170ms, {.damage = 4, .push = 85}, 600ms), "ready");

    // A hit or a dash takes him off balance, which ends the cast and costs nothing.
    steady.state("casting")
        .enter(tells("begins a spell"))
        .enter(take_aim)
        .update(take_aim)
        .play(tc::to(game.windup, 1).from(0).over(700ms))
        .exit([&game](tc::Context& ctx) { ctx.set(ctx.entity(), game.windup, 0); })
        .defer<Attack>(buffer)
        .defer<Cast>(buffer)
        .on_success()
        .run(release_spell)
        .to("ready");

    chart.state("off balance")
        .defer<Attack>(buffer)
        .watch([](tc::Context& ctx) { return ctx.is_in("walking"); })
        .to("ready");
    return game.runtime.define(chart);
}

}  // namespace

void begin_hero(Game& game) {
    tc::Runtime& runtime = game.runtime;
    const tc::Entity hero = game.world.hero;
    runtime.register_type<Attack>("Attack");
    runtime.register_type<Cast>("Cast");
    runtime.register_type<Dash>("Dash");
    runtime.set(hero, game.hp, full_health);
    runtime.set(hero, game.max_hp, full_health);
    runtime.set_charges(hero, "dash", 2);
    runtime.start("legs", define_legs(game), hero);
    runtime.start("hands", define_hands(game), hero);
}

}  // namespace vale
