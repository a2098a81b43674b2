// The base operations. A plain one runs on the root clock, and has one receiver if it has any.

#include "../game/tactus_game.hpp"
#include "cases.hpp"

#include <tactus/task.hpp>

namespace bench {
namespace {

// A frame does this many items, so that its own cost is a small part of theirs.
constexpr std::uint32_t batch = 250;
// Whatever waits does so for this many frames.
constexpr std::uint32_t period_frames = 4;
constexpr std::uint32_t waiters = batch * period_frames;

struct Ping {
    int power = 1;
};

// The pace stays that of the game's clock, so that the work in a frame stays the same.
void hold_at_same_pace(tc::Runtime& rt, tc::Clock clock) {
    rt.set_scale(clock, 2 * game_scale);
    rt.hold(clock, 0.5, 1h);
}

struct Scene {
    Scene(const Case& chosen, std::uint32_t count) : which(chosen), values(count) {
        stop_on_error(rt);
        tc::Clock clock;
        if (has(Change::game_clock) || has(Change::held_clock)) {
            clock = rt.create_clock({.scale = game_scale});
            tick = flicks(game_frame);
        }
        if (has(Change::held_clock)) hold_at_same_pace(rt, clock);
        level = rt.create({.clock = clock});
        for (tc::Key key = 0; key < count; ++key) agents.push_back(rt.create({.key = key, .owner = level}));
        if (which.bystander != nullptr) which.bystander->add(rt, agents);
        if (has(Change::group)) {
            for (const tc::Entity agent : agents) rt.join(level, agent);
        }
        value = rt.property<float>(
            "value", [this](tc::Key key) { return &values[key]; },
            has(Change::angle) ? tc::Blend::degrees : tc::Blend::standard);
    }

    [[nodiscard]] bool has(Change change) const { return which.change == change; }
    [[nodiscard]] tc::Duration period() const { return tick * period_frames; }
    tc::Entity next_agent() { return agents[turn++ % agents.size()]; }

    // Spreads the starts over a period, since a game's timers are seldom due together.
    void stagger(const std::function<void(tc::Entity)>& start) {
        for (const tc::Entity agent : agents) {
            start(agent);
            rt.update(flicks(frame.flicks() / batch));
        }
    }

    // Each of a batch of pings reaches one receiver, or a single ping reaches a group of that many.
    void send_batch(tc::Duration delay = {}) {
        if (has(Change::group)) {
            rt.send(level, Ping{}, {.after = delay});
            return;
        }
        const std::int64_t gap = delay == tc::Duration() ? 0 : tick.flicks() / batch;
        for (std::uint32_t i = 0; i < batch; ++i)
            rt.send(next_agent(), Ping{}, {.after = delay - flicks(gap * i)});
    }

    // Counts frames that follow a warm-up. Each must add `per_frame` to `done`.
    void measure(const std::function<void()>& step, std::int64_t per_frame = batch) {
        constexpr int frames = 2 * period_frames;
        const auto run = [&] {
            for (int i = 0; i < frames; ++i) step();
        };
        run();
        done = 0;
        count_instructions(which, per_frame * frames, run);
        if (done == per_frame * frames) return;
        std::fprintf(stderr, "%s: did %s items, not %s\n", which.name.c_str(), std::to_string(done).c_str(),
                     std::to_string(per_frame * frames).c_str());
        std::abort();
    }
    void measure_updates() {
        measure([this] { rt.update(frame); });
    }
    void measure_sends(tc::Duration delay = {}) {
        measure([this, delay] {
            send_batch(delay);
            rt.update(frame);
        });
    }

    const Case& which;
    std::vector<float> values;
    std::int64_t done = 0;
    tc::Runtime rt;
    tc::Duration tick = frame;  // what a frame adds to the agents' clock
    tc::Entity level;
    std::vector<tc::Entity> agents;
    std::size_t turn = 0;
    tc::Property<float> value;
};

std::uint32_t receivers(const Case& which) {
    return which.change == Change::many_receivers || which.change == Change::group ? batch : 1;
}

// ---- Machines

// Adds the states that a variant asks for, and returns the state that is to hold the ring.
tc::State add_other_states(const Scene& scene, tc::State root) {
    if (scene.has(Change::regions) || scene.has(Change::in_region)) {
        const tc::State both = root.state("both").parallel();
        both.state("left").state("resting");
        const tc::State right = both.state("right");
        if (scene.has(Change::in_region)) return right;
        right.state("working");
    }
    if (scene.has(Change::history)) {
        const tc::State menu = root.state("menu");
        menu.state("page");
        menu.state("last_page").history();
    }
    for (int i = 0; scene.has(Change::many_states) && i < 64; ++i) root.state("spare" + std::to_string(i));
    return root;
}

// A ring of eight states with exit and enter hooks, which moves on by a ping or by a timeout.
tc::Machine define_ring(Scene& scene, bool timed) {
    tc::Chart chart = scene.rt.chart("ring");
    const tc::State parent = add_other_states(scene, chart.root());
    for (int i = 0; i < 8; ++i) {
        const tc::State state = parent.state(std::to_string(i)).enter([] {}).exit([&scene] { ++scene.done; });
        const tc::Transition next = timed ? state.after(scene.period()) : state.on<Ping>();
        next.to(std::to_string((i + 1) % 8));
        if (!scene.has(Change::guard)) continue;
        if (timed) {
            next.only_if([] { return true; });
        } else {
            next.only_if([](const Ping& ping) { return ping.power > 0; });
        }
    }
    parent.initial("0");
    return scene.rt.define(chart);
}

void start_rings(Scene& scene) {
    const tc::Machine ring = define_ring(scene, false);
    for (const tc::Entity agent : scene.agents) scene.rt.start(ring, agent);
    scene.rt.update(0s);
}

void deliver(const Case& which) {
    Scene scene(which, receivers(which));
    start_rings(scene);
    scene.measure([&] {
        for (std::uint32_t i = 0; i < batch; ++i) scene.rt.deliver(scene.next_agent(), Ping{});
    });
}

void sent_event(const Case& which) {
    Scene scene(which, receivers(which));
    start_rings(scene);
    scene.measure_sends();
}

void timeout(const Case& which) {
    Scene scene(which, waiters);
    const tc::Machine ring = define_ring(scene, true);
    scene.stagger([&](tc::Entity agent) { scene.rt.start(ring, agent); });
    scene.measure_updates();
}

// ---- Messages, timers and tasks

template <bool Delayed>
void message(const Case& which) {
    Scene scene(which, receivers(which));
    for (const tc::Entity agent : scene.agents)
        scene.rt.on(agent, [&scene](const Ping& ping) { scene.done += ping.power; });
    scene.measure_sends(Delayed ? scene.period() : tc::Duration());
}

void timer(const Case& which) {
    Scene scene(which, waiters);
    scene.stagger([&](tc::Entity agent) { scene.rt.every(scene.period(), [&] { ++scene.done; }, agent); });
    scene.measure_updates();
}

tc::Task<> sleep_forever(tc::Context ctx, Scene* scene) {
    for (;; ++scene->done) co_await ctx.wait(scene->period());
}

void task_sleep(const Case& which) {
    Scene scene(which, waiters);
    const auto task = [&scene](tc::Context& ctx) { return sleep_forever(ctx, &scene); };
    scene.stagger([&](tc::Entity agent) { scene.rt.spawn(task, agent); });
    scene.measure_updates();
}

tc::Task<> receive_forever(tc::Context ctx, Scene* scene) {
    for (;; ++scene->done) co_await ctx.receive<Ping>();
}

void task_receive(const Case& which) {
    Scene scene(which, receivers(which));
    for (const tc::Entity agent : scene.agents)
        scene.rt.spawn([&scene](tc::Context& ctx) { return receive_forever(ctx, &scene); }, agent);
    scene.measure_sends();
}

// ---- Actions and entities

// Returns a function that plays what `make_steps` gives. Inline steps are made anew for each play.
template <class MakeSteps>
auto player(Scene& scene, MakeSteps make_steps) {
    return [&scene, make_steps, action = scene.rt.define("action", make_steps())](tc::Entity entity) {
        if (scene.has(Change::inline_steps)) {
            scene.rt.play(make_steps(), entity);
        } else {
            scene.rt.play(action, entity);
        }
    };
}

auto three_step_player(Scene& scene) {
    return player(scene, [&scene] {
        return tc::sequence(tc::to(scene.value, 90).over(scene.tick), tc::wait(scene.tick),
                            tc::to(scene.value, 10).over(scene.tick));
    });
}

void play(const Case& which) {
    Scene scene(which, waiters);
    const auto play_on = three_step_player(scene);
    scene.measure([&] {
        for (std::uint32_t i = 0; i < batch; ++i) play_on(scene.next_agent());
        scene.done += static_cast<std::int64_t>(scene.rt.update(frame).succeeded);
    });
}

// An item is a frame of one motion, so a tween with a shake on top is two.
void tween(const Case& which) {
    // A frame of a tween is so cheap that it takes more of them to outweigh the update.
    constexpr std::uint32_t count = 4000;
    Scene scene(which, count);
    const auto play_on =
        player(scene, [&] { return tc::to(scene.value, 90).over(9s).ease(tc::Ease::quad_out); });
    const bool shakes = scene.has(Change::own_shake);
    for (const tc::Entity agent : scene.agents) {
        play_on(agent);
        if (shakes) scene.rt.play(tc::shake(scene.value, 1).over(9s), agent);
    }
    const std::int64_t motions = shakes ? 2 * count : count;
    scene.measure(
        [&] {
            const float before = scene.values.back();
            const tc::UpdateReport ended = scene.rt.update(frame);
            if (scene.values.back() != before && ended.failed + ended.cancelled == 0) scene.done += motions;
        },
        motions);
}

// An item is an entity that has a machine, a play and a timer, and lives for one frame.
void short_life(const Case& which) {
    Scene scene(which, 1);
    const tc::Machine ring = define_ring(scene, false);
    const auto play_on = three_step_player(scene);
    scene.values.resize(batch);
    std::vector<tc::Entity> entities(batch);
    scene.measure([&] {
        for (std::uint32_t key = 0; key < batch; ++key) {
            const tc::Entity entity = entities[key] = scene.rt.create({.key = key, .owner = scene.agents[0]});
            scene.rt.start(ring, entity);
            play_on(entity);
            scene.rt.after(1s, [] {}, entity);
        }
        scene.rt.update(frame);
        for (const tc::Entity entity : entities) scene.rt.destroy(entity);
    });
}

// An item is a frame of 1,000 agents. The game always has its scaled clock.
void game(const Case& which) {
    TactusGame played(1000);
    if (which.change == Change::held_clock) hold_at_same_pace(played.rt, played.world.clock);
    if (which.bystander != nullptr) which.bystander->add(played.rt, played.state.agents);
    const auto run = [&](int frames) {
        for (int i = 0; i < frames; ++i) played.step();
    };
    // By then the agents are in all their states.
    run(300);
    constexpr int frames = 60;
    count_instructions(which, frames, [&] { run(frames); });
}

}  // namespace

std::span<const Base> bases() {
    using enum Change;
    static const Base table[]{
        {"game", game, {held_clock}},
        {"deliver",
         deliver,
         {guard, many_receivers, game_clock, held_clock, regions, in_region, history, many_states}},
        {"sent_event",
         sent_event,
         {guard, many_receivers, group, game_clock, held_clock, regions, in_region, history, many_states}},
        {"timeout", timeout, {guard, game_clock, held_clock, regions, in_region, history, many_states}},
        {"delayed", message<true>, {many_receivers, group, game_clock, held_clock}},
        {"immediate", message<false>, {many_receivers, group, game_clock, held_clock}},
        {"timer", timer, {game_clock, held_clock}},
        {"task_sleep", task_sleep, {game_clock, held_clock}},
        {"task_receive", task_receive, {many_receivers, group, game_clock, held_clock}},
        {"play", play, {game_clock, held_clock, inline_steps, angle}},
        {"tween", tween, {game_clock, held_clock, inline_steps, angle, own_shake}},
        {"short_life", short_life, {game_clock, held_clock, inline_steps, regions, history, many_states}},
    };
    return table;
}

}  // namespace bench
