#include "tactus_game.hpp"

#include <algorithm>

namespace bench {
namespace {

struct Hit {
    int damage = 0;

    void visit(tc::Visitor& v) { v("damage", damage); }
};

struct Alarm {
    std::uint32_t foe = 0;

    void visit(tc::Visitor& v) { v("foe", foe); }
};

constexpr tc::Param<Vec2> goal{"goal"};
constexpr tc::Param<float> speed{"speed"};
constexpr tc::Param<tc::Duration> pause{"pause"};
constexpr tc::Param<tc::Duration> delay{"delay"};
constexpr tc::Param<tc::Entity> target{"target"};
constexpr tc::Param<Hit> hit{"hit"};
constexpr tc::Param<Alarm> alarm{"alarm"};

template <class Message>
auto errand_steps(tc::Property<Vec2> place, tc::Param<Message> message) {
    return tc::sequence(tc::to(place, goal).at_speed(speed), tc::wait(pause),
                        tc::send(target, message).after(delay));
}

auto with_errand(tc::Action action, const Errand& errand, const GameState& state) {
    return action.with(goal, errand.goal)
        .with(speed, errand.speed)
        .with(pause, flicks(errand.pause))
        .with(delay, flicks(errand.delay))
        .with(target, state.agents[errand.target]);
}

Brain& brain(tc::Context& ctx) {
    return ctx.data<Brain>();
}

Errand next_errand(tc::Context& ctx, const GameState& state, bool chasing) {
    return plan_errand(brain(ctx), static_cast<std::uint32_t>(ctx.key()),
                       static_cast<std::uint32_t>(state.agents.size()), chasing);
}

}  // namespace

TactusGame::TactusGame(std::uint32_t agents, std::pmr::memory_resource* memory)
    : world(0, {.memory = memory, .game = &state}) {
    state.places.resize(agents);
    state.agents.resize(agents);
    rt.register_type<Hit>("hit");
    rt.register_type<Alarm>("alarm");
    rt.register_type<Brain>("brain");
    agent_ = define_agent();
    heal_ = rt.function("heal", [this](tc::Context& ctx) {
        int& hp = brain(ctx).hp;
        hp = std::min(hp + 2, 100);
        ++state.tally.heals;
    });
    for (std::uint32_t key = 0; key < agents; ++key) spawn(key);
}

void TactusGame::step() {
    state.spawner.step(static_cast<std::uint32_t>(state.agents.size()), [this](std::uint32_t key) {
        rt.destroy(state.agents[key]);
        spawn(key);
    });
    rt.update(frame);
}

tc::Machine TactusGame::define_agent() {
    const auto place = rt.property<Vec2>("place", [this](tc::Key key) { return &state.places[key]; });
    const tc::Action walk = rt.define("walk", errand_steps(place, alarm));
    const tc::Action strike = rt.define("strike", errand_steps(place, hit));
    const auto start_patrol = [this, walk](tc::Context& ctx) -> tc::Handle {
        const Errand errand = next_errand(ctx, state, false);
        ++state.tally.patrols;
        const Alarm message{static_cast<std::uint32_t>(errand.payload)};
        return ctx.play(with_errand(walk, errand, state).with(alarm, message));
    };
    const auto start_chase = [this, strike](tc::Context& ctx) -> tc::Handle {
        const Errand errand = next_errand(ctx, state, true);
        ++state.tally.chases;
        return ctx.play(with_errand(strike, errand, state).with(hit, Hit{errand.payload}));
    };
    const auto wound = [this](tc::Context& ctx, const Hit& blow) {
        brain(ctx).hp -= blow.damage;
        ++state.tally.wounds;
    };
    const auto note_foe = [this](tc::Context& ctx, const Alarm& message) {
        brain(ctx).foe = message.foe;
        ++state.tally.alarms;
    };
    const auto arrive = [this] { ++state.tally.arrivals; };
    const auto revive = [](tc::Context& ctx) { brain(ctx).hp = 100; };
    const auto lethal = [](tc::Context& ctx, const Hit& blow) { return blow.damage >= brain(ctx).hp; };
    const auto heavy = [](const Hit& blow) { return blow.damage > 30; };
    const auto fit = [](tc::Context& ctx) { return brain(ctx).hp > 30; };
    const auto one_in_three = [](tc::Context& ctx) { return brain(ctx).dice.below(3) == 0; };
    const auto a_while = [](tc::Context& ctx) { return flicks(brain(ctx).dice.time(300, 1500)); };

    tc::Chart chart = rt.chart<Brain>("agent");
    const tc::State alive = chart.state("alive");
    alive.on<Hit>().only_if(lethal).to("dead");
    alive.on<Hit>().only_if(heavy).run(wound).to("hurt");
    alive.on<Hit>().run(wound);
    const tc::State calm = alive.state("calm");
    calm.on<Alarm>().only_if(fit).run(note_foe).to("chase");
    calm.state("idle").after(a_while).to("patrol");
    calm.state("patrol").body(start_patrol).on_success().run(arrive).to("idle").after(2s).to("idle");
    const tc::State combat = alive.state("combat");
    combat.after(3s).to("calm");
    combat.state("chase").body(start_chase).on_success().run(arrive).to("recover");
    combat.state("recover").after(500ms).only_if(one_in_three).to("chase").after(700ms).to("calm");
    alive.state("hurt").enter([this] { ++state.tally.hurts; }).after(400ms).to("combat");
    chart.state("dead").enter([this] { ++state.tally.deaths; }).after(2s).run(revive).to("alive");
    return rt.define(chart);
}

void TactusGame::spawn(std::uint32_t key) {
    Brain fresh{.dice = dice_for(static_cast<std::uint64_t>(state.tally.spawns++)), .foe = key};
    const std::int64_t period = fresh.dice.time(900, 1100);
    state.places[key] = home(key);
    const tc::Entity agent = state.agents[key] = rt.create({.key = key, .owner = world.level});
    rt.start(agent_, agent, fresh);
    rt.every(flicks(period), heal_, agent);
}

}  // namespace bench
