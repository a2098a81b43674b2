#pragma once

// A small game that starts every kind of work at random, all of it fit for snapshots and saves. Its choices
// come from the runtime's own stream, so a rewound or loaded world makes the same ones again. It needs no
// test framework, so that the fuzzer can load saves into it. The test of version1.save
// runs it too, so its names and its choices must stay as they are.

#include <tactus/tactus.hpp>

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace world {

namespace tc = tactus;

struct Point {
    float x = 0;
    float y = 0;
};

// All of the game's own state.
struct Data {
    static constexpr std::size_t bodies = 6;

    std::array<Point, bodies> positions{};
    std::array<float, bodies> glows{};
    std::array<tc::Entity, bodies> entities{};
    std::array<tc::Handle, 12> work{};
    std::array<tc::Clock, 3> clocks{};
    tc::MessageId message{};
    std::uint64_t events = 0;
    std::uint64_t digest = 0;  // of every event so far, with its time

    void visit(tc::Visitor& v) {
        v("positions", positions)("glows", glows)("entities", entities)("work", work)("clocks", clocks);
        v("message", message)("events", events)("digest", digest);
    }
};

struct Ping {
    int value = 0;
    void visit(tc::Visitor& v) { v("value", value); }
};

// Too large to lie inside its message, and needs its copy constructor.
struct Letter {
    std::string text;
    std::vector<int> numbers;
    void visit(tc::Visitor& v) { v("text", text)("numbers", numbers); }
};

struct Answer {
    double value = 0;
    void visit(tc::Visitor& v) { v("value", value); }
};

// Whether a world runs random tasks, and skips some of its work.
enum class Sagas : std::uint8_t { none, durable, plain };

class World {
public:
    struct Options {
        std::uint64_t seed = 0;
        bool tasks = false;     // restarting ones, which no snapshot takes and no load continues exactly
        bool reversed = false;  // registers its names in another order
        bool patches = false;   // it also uses scopes, and defines its chart again
        Sagas sagas = Sagas::none;
    };

    explicit World(const Options& options);

    // Does a few things at random, and then updates by a random time.
    void step();
    // Does one thing at random.
    void act(tc::Controller& caller);
    void note(tc::Context& ctx, std::uint64_t what);
    // The editions differ in their timeouts, bodies and states.
    void define_machine(int number);
    [[nodiscard]] std::uint64_t hash() { return rt.hash(data); }

    Data data;
    int edition = 0;
    std::string last_error;
    std::function<void(const tc::Context&, std::uint64_t what)> on_note;
    tc::Runtime rt;

private:
    void define_names(bool reversed);
    void define_actions();
    void patch();
    tc::Starter& starter(tc::Controller& caller);
    tc::Handle start(tc::Starter& caller, tc::Entity entity, const tc::Options& options);
    tc::Handle play(tc::Starter& caller, tc::Entity entity, const tc::Options& options);
    void send(tc::Controller& caller, tc::Entity entity);
    void control(tc::Controller& caller, tc::Handle work);
    void rearrange(tc::Controller& caller, std::size_t body);

    int pick(int count) { return rt.random().between(0, count - 1); }
    template <class Items>
    auto& any(Items& items) {
        return items[static_cast<std::size_t>(pick(static_cast<int>(items.size())))];
    }
    tc::Duration some_time() { return std::chrono::milliseconds(10 * pick(40)); }

    bool tasks_;
    bool patches_;
    Sagas sagas_;
    std::array<tc::Scope, 2> scopes_{tc::Scope(rt, {.name = "level"}), tc::Scope(rt)};
    tc::Property<Point> position_;
    tc::Property<float> glow_;
    tc::Signal bell_;
    tc::Function<> tick_;
    tc::Function<void, bool> coin_;
    tc::Function<Ping> on_ping_;
    tc::Function<Ping, bool> is_even_;
    tc::Function<Answer> on_answer_;
    tc::Function<tc::Outcome> on_end_;
    tc::Function<void, Point> goal_;
    tc::Easing wobbly_;
    tc::Machine machine_;
    std::vector<tc::Action> actions_;
};

}  // namespace world
