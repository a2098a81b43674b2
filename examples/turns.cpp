// A turn-based game. The rules go by a clock that is advanced by hand, one second to a turn; what the player
// sees goes by real time. A snapshot before each turn gives undo.

#include "expect.hpp"

#include <tactus/tactus.hpp>

namespace tc = tactus;
using namespace std::chrono_literals;

namespace {

constexpr tc::Duration turn = 1s;

struct Game {
    int health = 20;
    float bar = 20;  // the health that is shown
};
struct Damage {
    int points = 0;
};

}  // namespace

int main() {
    Game game;
    tc::Runtime rt;
    const auto bar = rt.property<float>("bar", [&game](tc::Key) { return &game.bar; });
    const tc::Clock turns = rt.create_clock({.name = "turns", .scale = 0});
    const tc::Entity troll = rt.create({.name = "troll", .clock = turns});

    rt.on(troll, [&game, bar](tc::Context& ctx, const Damage& damage) {
        game.health -= damage.points;
        ctx.play(tc::to(bar, game.health).over(250ms), {.clock = ctx.root_clock()});
    });
    tc::Chart chart = rt.chart("troll");
    chart.state("awake")
        .on<Damage>()
        .only_if([](const Damage& damage) { return damage.points >= 5; })
        .to("stunned");
    chart.state("stunned").after(2 * turn).to("awake");
    rt.start(rt.define(chart), troll);

    // Poison for three turns, and a bomb that goes off in the second.
    rt.play(tc::repeat(tc::sequence(tc::wait(turn), tc::send(Damage{1})), 3), troll);
    rt.send(troll, Damage{6}, {.after = 2 * turn});

    tc::SnapshotRing<Game> history(rt, 16);
    int number = 0;
    const auto end_turn = [&] {
        history.store(number++, game);
        rt.advance(turns, turn);
        rt.update(0s);
    };

    rt.update(1h);
    expect(game.health == 20, "Nothing happens while the player thinks.");

    end_turn();
    expect(game.health == 19 && game.bar == 20, "The poison works at once.");
    rt.update(250ms);
    expect(game.bar == 19, "The health bar follows in real time.");

    end_turn();
    expect(game.health == 12 && rt.is_in(troll, "stunned"), "The bomb stuns the troll.");

    history.restore(--number, game);
    expect(game.health == 19 && rt.is_in(troll, "awake"), "Undo takes that turn back.");

    while (number < 4) end_turn();
    expect(game.health == 11 && rt.is_in(troll, "awake"), "After four turns, poison and stun have worn off.");
}
