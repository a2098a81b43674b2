#pragma once

// A small game to record, for the tests and the fuzzer. It has a machine, tweens, random numbers, cues and an
// inbox.

#include <tactus/inbox.hpp>
#include <tactus/recorder.hpp>
#include <tactus/tactus.hpp>

#include <random>
#include <string>
#include <vector>

namespace arena {

namespace tc = tactus;
using namespace std::chrono_literals;
using Bytes = std::vector<std::byte>;

struct Input {
    float push = 0;
    bool strike = false;
    std::string chat{};

    void visit(tc::Visitor& v) { v("push", push)("strike", strike)("chat", chat); }
};

struct World {
    tc::Clock clock;
    tc::Entity boss;
    float x = 0;
    std::uint32_t gold = 0;
    std::string chat;

    void visit(tc::Visitor& v) { v("clock", clock)("boss", boss)("x", x)("gold", gold)("chat", chat); }
};

struct Strike {};
struct Gift {
    std::uint32_t gold = 0;
    void visit(tc::Visitor& v) { v("gold", gold); }
};

struct Rules {
    std::uint32_t reward = 1;
    std::uint32_t game_version = 0;
    std::pmr::memory_resource* memory = nullptr;
};

struct Game {
    explicit Game(const Rules& rules = {})
        : rt({.memory = rules.memory, .game = this, .game_version = rules.game_version}) {
        rt.on_error([this](const tc::Error& error) {
            errors.push_back(error.code);
            last_error = error.message;
            if (on_error) on_error();
        });
        rt.register_type<Strike>("Strike");
        rt.register_type<Gift>("Gift");
        const auto rage = rt.variable<float>("rage");
        const tc::Chart chart = rt.chart("boss");
        chart.state("calm").on<Strike>().to("angry");
        const auto reward = [this, rules](tc::Context& ctx) {
            world.gold += rules.reward * static_cast<std::uint32_t>(ctx.random().uniform(1.0F, 9.0F));
            ctx.cue(Gift{world.gold});
        };
        chart.state("angry")
            .enter(reward)
            .play(tc::to(rage, 1.0F).from(0.0F).over(300ms))
            .on_success()
            .to("calm");
        const auto take_gift =
            rt.function("take gift", [this](const Gift& gift) { world.gold = (world.gold * 3) + gift.gold; });
        double_gold = rt.function("double", [this] { world.gold *= 2; });

        world.clock = rt.create_clock({.name = "arena", .scale = 0.75});
        world.boss = rt.create({.name = "boss", .clock = world.clock});
        rt.on(world.boss, take_gift);
        rt.subscribe(take_gift);
        rt.start(rt.define(chart), world.boss);
    }

    void frame(const Input& input, tc::Duration time) {
        ++frames_run;
        world.x += input.push;
        if (!input.chat.empty()) world.chat = input.chat;
        if (input.strike) rt.send(world.boss, Strike{});
        if (in_frame) in_frame();
        rt.update(time);
    }

    // Random input, for frames of 0 to 39 ms.
    void play(int frames) {
        for (int i = 0; i < frames; ++i) {
            const auto push = static_cast<float>(dice() % 7);
            const bool strike = dice() % 9 == 0;
            const Input input{push, strike, dice() % 50 == 0 ? "hello" : ""};
            recorder.frame(input, tc::Duration(1ms) * (dice() % 40));
        }
    }
    std::uint64_t hash() { return rt.hash(world); }
    Bytes bytes() {
        Bytes file;
        return recorder.save(file) ? file : Bytes();
    }

    std::mt19937 dice{
        std::mt19937::default_seed};  // NOLINT(cert-msc32-c,cert-msc51-cpp): every run is to be the same
    std::vector<tc::ErrorCode> errors;
    std::string last_error;
    std::function<void()> on_error;
    std::function<void()> in_frame;
    std::int64_t frames_run = 0;
    World world;
    tc::Function<> double_gold;
    tc::Inbox inbox;
    tc::Runtime rt;
    tc::Recorder<Input> recorder{rt, world,
                                 [this](const Input& input, tc::Duration time) { frame(input, time); }};
};

// A short recording with every kind of chunk. Empty if anything fails.
inline Bytes varied_recording(unsigned seed) {
    Game game;
    game.dice.seed(seed);
    game.in_frame = [&] { game.inbox.drain(game.rt); };
    if (!game.recorder.record({.hash_every = 100ms, .frames_between_saves = 12})) return {};
    game.play(3);
    (void)game.inbox.send(game.world.boss, Gift{seed}, {.after = 30ms, .merge = tc::Merge::update});
    (void)game.inbox.publish(game.rt.signal("bell"));
    game.play(3);
    (void)game.inbox.call(game.double_gold);
    game.inbox.drain(game.rt);
    using Verb = tc::detail::Intake::Verb;
    tc::detail::take_in(game.rt, {.verb = Verb::set_scale, .id = game.world.clock.integer(), .scale = 2});
    tc::detail::take_in(game.rt,
                        {.verb = static_cast<Verb>(4 + (seed % 14)), .id = game.world.boss.integer()});
    game.play(8);
    game.recorder.note_change();
    game.play(2);
    return game.bytes();
}

// Opens a file that may be forged, and uses it in every way. Returns the fault of the library, if there is
// one.
inline std::string try_recording(std::span<const std::byte> bytes) {
    Game game;
    game.in_frame = [&] { game.inbox.drain(game.rt); };
    const std::uint64_t before = game.hash();
    if (const tc::Result result = game.recorder.load(bytes); !result)
        return result.message.empty()  ? "a refusal has no cause"
               : game.hash() != before ? "a refusal changed the game"
                                       : "";
    const tc::RecordingInfo info = game.recorder.info();
    // A long one may honestly take long.
    if (info.last_time - info.first_time > 60s) return "";
    (void)game.recorder.verify_all();
    game.recorder.seek(info.last_frame);
    game.recorder.seek(game.recorder.frame_at(info.first_time + 100ms));
    game.recorder.step();
    game.recorder.take_over();
    game.play(2);
    const Bytes again = game.bytes();
    return Game().recorder.load(again) ? "" : "what was taken over does not open";
}

}  // namespace arena
