// An action game on EnTT: an enemy's statechart, a homing shot, knock-back, a menu that moves while the game
// is paused, and a level that is unloaded by one call.

#include "expect.hpp"

#include <tactus/entt.hpp>
#include <tactus/tactus.hpp>
#include <tactus/task.hpp>

namespace tc = tactus;
using namespace std::chrono_literals;

namespace {

struct Place {
    float x = 0, y = 0;
};
struct Enemy {
    int health = 2;
    int swings = 0;
};
struct Hit {};

struct Game {
    entt::registry registry;
    tc::Runtime rt{{.game = this}};
    tc::EnttBridge bridge{rt, registry};
    tc::Property<Place> place = bridge.property<Place>("place");
    tc::Clock clock = rt.create_clock({.name = "game"});
    tc::Entity level = rt.create({.name = "level", .clock = clock});

    tc::Entity add(Place where) {
        const entt::entity id = registry.create();
        registry.emplace<Place>(id, where);
        return bridge.entity(id, {.owner = level});
    }
};

void vanish(tc::Context& ctx) {
    ctx.game<Game>().bridge.destroy(tc::EnttBridge::id(ctx.key()));
}

tc::Task<> attack(tc::Context ctx) {
    for (int swing = 0; swing < 3; ++swing) {
        co_await 400ms;
        ++ctx.data<Enemy>().swings;
    }
}

tc::Machine define_enemy(Game& game, tc::Entity hero) {
    tc::Chart chart = game.rt.chart<Enemy>("enemy");
    const tc::State alive = chart.state("alive");
    alive.on<Hit>().only_if([](tc::Context& ctx) { return ctx.data<Enemy>().health == 1; }).to("dead");
    alive.on<Hit>().run([](tc::Context& ctx) { --ctx.data<Enemy>().health; }).to("reeling");
    alive.state("chase").play(tc::follow(game.place, hero).at_speed(4)).on_success().to("attack");
    alive.state("attack").spawn(attack).on_success().to("chase");
    alive.state("reeling")
        .play(tc::by(game.place, {3, 0}).over(200ms).ease(tc::Ease::cubic_out))
        .after(1s)
        .to("chase");
    chart.state("dead").after(500ms).run(vanish);
    return game.rt.define(chart);
}

// If the target dies first, the flight fails. The shot vanishes either way.
void shoot(Game& game, Place from, tc::Entity target) {
    game.rt
        .play(tc::sequence(tc::follow(game.place, target).over(500ms), tc::send(target, Hit{})),
              game.add(from))
        .on_end(vanish);
}

struct PauseMenu {
    explicit PauseMenu(Game& game) : scope(game.rt) {
        scope.hold(game.clock, 0);
        scope.play(tc::to(&alpha, 1).over(300ms));
    }

    float alpha = 0;
    tc::Scope scope;
};

}  // namespace

int main() {
    Game game;
    tc::Runtime& rt = game.rt;
    const auto run = [&rt](int frames) {
        for (; frames > 0; --frames) rt.update(10ms);
    };
    const tc::Entity hero = game.add({0, 0});
    const tc::Entity ogre = game.add({4, 0});
    const tc::Machine enemy = define_enemy(game, hero);
    rt.start(enemy, ogre);

    run(150);
    expect(rt.is_in(ogre, "attack") && rt.data<Enemy>(ogre)->swings == 1, "The ogre arrives and swings.");

    shoot(game, {0, 5}, ogre);
    run(100);
    expect(rt.value(ogre, game.place).x == 3, "A shot knocks it back.");
    expect(rt.data<Enemy>(ogre)->swings == 2, "Its third swing never lands.");

    {
        const PauseMenu menu(game);
        run(200);
        expect(menu.alpha == 1 && rt.is_in(ogre, "reeling"),
               "The menu fades in while the game stands still.");
    }

    shoot(game, {0, 5}, ogre);
    run(90);
    shoot(game, {0, 5}, ogre);
    run(20);
    expect(!rt.alive(ogre) && game.registry.view<Place>().size() == 1, "The ogre dies, and no shot is left.");

    rt.start(enemy, game.add({9, 0}));
    run(10);
    rt.destroy(game.level);
    expect(rt.count(tc::Select().of(tc::WorkKind::any)) == 0, "Unloading the level ends all its work.");
    game.registry.clear();
}
