// The story. Its tasks are durable, so the game can be saved in the middle of any line.

#include "vale/game.hpp"

#include <tactus/task.hpp>
#include <tactus/tree.hpp>

#include <glm/geometric.hpp>

namespace vale {
namespace {

// A durable task reaches the game only inside `once`, which a load does not run again.
template <class F>
auto with_game(tc::Durable ctx, F function) {
    return ctx.once([&](tc::Context& c) { return function(c.game<Game>()); });
}

// ---- Dialogues

tc::Task<> type_out(tc::Durable ctx, const char* speaker, std::string_view line) {
    with_game(ctx, [&](Game& game) {
        game.world.speaker = speaker;
        game.world.speech = line;
        game.world.answers.clear();
        game.tell(speaker, game.world.speech);
    });
    const auto letters = ctx.find_property<float>("letters");
    const auto all = static_cast<float>(line.size());
    co_await tc::sequence(tc::race(tc::to(letters, all).from(0).at_speed(45), tc::wait_for<Next>()),
                          tc::set(letters, all));
}

tc::Task<> say(tc::Durable ctx, const char* speaker, std::string_view line) {
    co_await type_out(ctx, speaker, line);
    co_await ctx.receive<Next>(3s);
}

// Whether the answer is the first. A skip stops here, since the wait has no timeout.
tc::Task<bool> ask(tc::Durable ctx, const char* speaker, std::string_view question, const char* first,
                   const char* second) {
    co_await type_out(ctx, speaker, question);
    with_game(ctx, [&](Game& game) { game.world.answers = {first, second}; });
    const auto choice = co_await ctx.receive<Choice>();
    co_return choice->number == 1;
}

tc::DurableTask greeting(tc::Durable ctx) {
    co_await say(ctx, "Maren", "You came. The brambles grew overnight, and the wolves walk by day.");
    co_await say(ctx, "Maren", "It is the old stag. Something has taken root in him, and it is spreading.");
    const bool wants_boots = co_await ask(ctx, "Maren", "I can spare you one thing. Which will you have?",
                                          "The hare's boots: a third dash", "The ember: a second spell");
    with_game(ctx, [&](Game& game) {
        game.runtime.set_charges(game.world.hero, wants_boots ? "dash" : "spell", wants_boots ? 3 : 2);
    });
    co_await say(ctx, "Maren",
                 wants_boots ? "Then be where their teeth are not."
                             : "Then keep your distance. It takes a moment to catch.");
    co_await say(ctx, "Maren", "Go east. And eat the white herb, if anything spits at you.");
}

tc::DurableTask challenge(tc::Durable ctx) {
    co_await say(ctx, "The stag", "Another small thing with a sharp stick.");
    co_await say(ctx, "The stag", "The thorn was here before your village. It will be here after.");
}

tc::DurableTask verdict(tc::Durable ctx) {
    const bool spares =
        co_await ask(ctx, "The stag", "It is so quiet... I remember grass. Finish it, if you must.",
                     "Pull the thorn out", "Send him away for good");
    co_await say(ctx, "The stag",
                 spares ? "Ah. That is better. I will keep your wolves in the hills."
                        : "That is fair. Look after it, then. It is yours now.");
    with_game(ctx, [&](Game& game) {
        game.runtime.send(game.world.foes, game.runtime.signal(spares ? "Spared" : "Banished"));
        game.world.ending = spares ? "The vale has its keeper back." : "The vale has a new keeper.";
    });
}

struct Dialogue {
    enum class Scene : std::uint8_t { greeting, challenge, verdict };

    Scene scene = Scene::greeting;

    void visit(tc::Visitor& v) { v("scene", scene); }
    tc::DurableTask operator()(tc::Durable ctx) const {
        return scene == Scene::greeting    ? greeting(ctx)
               : scene == Scene::challenge ? challenge(ctx)
                                           : verdict(ctx);
    }
};

// ---- The quest

struct Quest {
    void visit(tc::Visitor& /*v*/) {}
    tc::DurableTask operator()(tc::Durable ctx) const;
};

// A dialogue is a task of its own, so that a skip ends with it. The vale stands still meanwhile.
tc::Task<> talk(tc::Durable ctx, Dialogue dialogue) {
    co_await ctx.once([dialogue](tc::Context& c) {
        World& world = c.game<Game>().world;
        const tc::Started task = c.spawn(dialogue);
        c.hold(world.clock, 0, tc::forever, {.owner = task});
        world.dialogue = task;
        return task;
    });
}

void set_objective(tc::Durable ctx, const char* text, glm::vec2 destination) {
    with_game(ctx, [&](Game& game) {
        game.world.objective = text;
        game.world.destination = destination;
        game.tell("quest", text);
    });
}

tc::Task<> go_to(tc::Durable ctx, const char* objective, glm::vec2 destination) {
    set_objective(ctx, objective, destination);
    co_await ctx.find_action("await the hero");
}

struct Spawn {
    Kind kind;
    glm::vec2 place;
};

tc::Task<> fight(tc::Durable ctx, const char* objective, std::span<const Spawn> wave) {
    set_objective(ctx, objective, wave.front().place);
    for (const Spawn& foe : wave) with_game(ctx, [&](Game& game) { game.spawn(foe.kind, foe.place); });
    while (with_game(ctx, [](Game& game) { return !game.foes().empty(); }))
        co_await ctx.receive<Slain>().published();
    co_await 600ms;
}

void open_the_way(tc::Durable ctx) {
    with_game(ctx, [](Game& game) {
        game.runtime.publish(Opened{game.world.east_end});
        game.world.east_end += place_width;
    });
}

constexpr std::array<Spawn, 3> strays{
    {{Kind::wolf, {1600, 300}}, {Kind::wolf, {1720, 420}}, {Kind::wolf, {1640, 540}}}};
constexpr std::array<Spawn, 5> pack{{{Kind::wolf, {1900, 260}},
                                     {Kind::wolf, {1920, 400}},
                                     {Kind::wolf, {1900, 560}},
                                     {Kind::wolf, {1150, 240}},
                                     {Kind::wolf, {1150, 570}}}};
constexpr std::array<Spawn, 3> ring{
    {{Kind::toadstool, {2520, 270}}, {Kind::toadstool, {2760, 400}}, {Kind::toadstool, {2560, 550}}}};
constexpr std::array<Spawn, 6> ambush{{{Kind::toadstool, {2200, 260}},
                                       {Kind::toadstool, {2860, 560}},
                                       {Kind::toadstool, {2880, 250}},
                                       {Kind::wolf, {2150, 540}},
                                       {Kind::wolf, {2100, 400}},
                                       {Kind::wolf, {2900, 400}}}};

tc::DurableTask Quest::operator()(tc::Durable ctx) const {
    co_await go_to(ctx, "Talk to Maren", elder_place);
    co_await talk(ctx, {Dialogue::Scene::greeting});

    open_the_way(ctx);
    co_await fight(ctx, "Drive the wolves from the meadow", strays);
    co_await fight(ctx, "Here comes the pack", pack);

    open_the_way(ctx);
    co_await fight(ctx, "Cut down the toadstools in the grove", ring);
    co_await fight(ctx, "An ambush!", ambush);

    open_the_way(ctx);
    const tc::Entity stag = with_game(ctx, [](Game& game) { return game.spawn(Kind::stag, {3680, 390}); });
    co_await go_to(ctx, "Find the stag in the hollow", {3420, 400});
    co_await talk(ctx, {Dialogue::Scene::challenge});
    set_objective(ctx, "Bring the stag to his knees", {3680, 390});
    ctx.send(stag, ctx.find_signal("Wake"));
    co_await ctx.receive<Beaten>().published();
    co_await 1500ms;
    co_await talk(ctx, {Dialogue::Scene::verdict});

    co_await 1500ms;
    with_game(ctx, [](Game& game) {
        game.world.won_at = game.runtime.now();
        game.tell("quest", game.world.ending);
    });
}

}  // namespace

void begin_quest(Game& game) {
    tc::Runtime& runtime = game.runtime;
    runtime.register_type<Next>("Next");
    runtime.register_type<Choice>("Choice");
    runtime.register_type<Quest>("quest");
    runtime.register_type<Dialogue>("dialogue");
    // Walking past counts too.
    const auto has_arrived = runtime.function("has arrived", [&game] {
        const glm::vec2 gap = game.place_of(game.world.hero) - game.world.destination;
        return glm::length(gap) < 95 || gap.x > 60;
    });
    runtime.define("await the hero", tc::watch_until(has_arrived).every(50ms));

    game.spawn(Kind::elder, elder_place);
    for (const float place : {1.0F, 2.0F, 3.0F})
        game.spawn(Kind::bramble, {place * place_width, south_east.y});
    game.world.narrator = runtime.create({.name = "narrator"});
    runtime.spawn(Quest{}, game.world.narrator);
}

}  // namespace vale
