#pragma once

// The game of the files in 0.2.0/. The recording is of `begin` and then all frames; the save was made after
// the first `frames_before_save` of them.

#include <tactus/files.hpp>
#include <tactus/recorder.hpp>
#include <tactus/tactus.hpp>
#include <tactus/task.hpp>

#include <string>
#include <vector>

namespace camp {

namespace tc = tactus;
using namespace std::chrono_literals;

inline constexpr int frames_before_save = 19;
inline constexpr int all_frames = 56;
inline constexpr tc::Duration frame_time = 125ms;

struct Input {
    bool ends_round = false;
    int answer = 0;
    void visit(tc::Visitor& v) { v("ends_round", ends_round)("answer", answer); }
};

inline Input input_of(int frame) {
    return {.ends_round = frame % 8 == 7, .answer = frame == 10 || frame == 30 ? frame : 0};
}

struct World {
    tc::Entity hero;
    tc::Entity wolf;
    tc::Clock rounds;
    int gold = 0;
    void visit(tc::Visitor& v) { v("hero", hero)("wolf", wolf)("rounds", rounds)("gold", gold); }
};

struct Slot {
    std::string title;
    void visit(tc::Visitor& v) { v("title", title); }
};

struct Answer {
    int number = 0;
    void visit(tc::Visitor& v) { v("number", number); }
};

struct Quest {
    int total = 0;
    void visit(tc::Visitor& v) { v("total", total); }

    tc::DurableTask operator()(tc::Durable ctx) {
        total += (co_await tc::labelled("first", ctx.receive<Answer>()))->number;
        total += ctx.random().between(1, 100);
        const auto second = co_await tc::any(ctx.receive<Answer>(), 9s);
        total += std::get<0>(second)->number;
        ctx.once("reward", [&](tc::Context& full) { full.game<World>().gold += total; });
        co_await tc::mark("is rewarded");
    }
};

struct Game {
    // `prefix` goes before each name that `Runtime::renamed` can change. `scene` has it already.
    explicit Game(std::string_view scene, const std::string& prefix = {}) {
        const auto note = [this](tc::Context& ctx, std::string_view what) {
            const std::int64_t time = rt.now().flicks() / (tc::flicks_per_second / 1000);
            events.push_back(std::to_string(time) + " " + std::string(ctx.name(ctx.entity())) + " " +
                             std::string(what));
        };
        rt.on_mark(note);
        rt.on_error([this](const tc::Error& error) { events.emplace_back(error.message); });
        rt.register_type<Answer>("Answer");
        rt.register_type<Quest>("Quest");
        rt.function(prefix + "snarl", [note](tc::Context& ctx) { note(ctx, "snarls"); });
        rt.query(prefix + "is_night", [](tc::Context& ctx) { return ctx.now(ctx.root_clock()) < 9s; });
        const tc::SceneReport report = tc::load_scene_text(rt, scene);
        for (const tc::SceneError& fault : report ? report.warnings : report.errors)
            events.push_back(to_string(fault));
    }

    void begin() {
        world.rounds = rt.create_clock({.name = "rounds", .scale = 0});
        world.hero = rt.create({.name = "hero", .own_clock = true});
        world.wolf = rt.create({.name = "wolf"});
        rt.set(world.wolf, rt.find_property<tc::Entity>("foe"), world.hero);
        rt.start(rt.find_machine("beast"), world.wolf);
        rt.start("flesh", rt.find_machine("body"), world.hero);
        rt.send(world.wolf, rt.signal("whistle"), {.after = 1s});
        rt.set_cooldown_clock(world.hero, "jaws", world.rounds);
        rt.use_cooldown(world.hero, "jaws", 9s);
        rt.play(tc::sequence(tc::wait(2250ms), tc::apply_effect("frost")), world.wolf);
        rt.spawn(Quest{}, world.hero);
    }

    void frame(const Input& input, tc::Duration time) {
        if (input.ends_round) rt.advance(world.rounds, 1s);
        if (input.answer != 0) rt.send(world.hero, Answer{input.answer});
        rt.update(time);
    }
    void run(int from, int to) {
        for (int number = from; number < to; ++number) recorder.frame(input_of(number), frame_time);
    }

    World world;
    std::vector<std::string> events;
    tc::Runtime rt{{.game = &world, .seed = 5, .game_version = 3}};
    tc::Recorder<Input> recorder{rt, world,
                                 [this](const Input& input, tc::Duration time) { frame(input, time); }};
};

}  // namespace camp
