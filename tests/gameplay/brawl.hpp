#pragma once

// A seeded brawl that uses effects, cooldowns, buffers, pauses and named machines at random, also from inside
// their own hooks. All of it can be saved.

#include <tactus/tactus.hpp>

#include <array>

namespace brawl {

namespace tc = tactus;

struct Press {
    void visit(tc::Visitor& /*v*/) {}
};

struct World {
    std::array<tc::Entity, 4> fighters{};
    std::array<tc::Handle, 4> timed{};  // timers, holds and effects
    std::uint64_t story = 0;            // a hash of all that has happened
    std::uint64_t events = 0;
    std::int64_t open_effects = 0;  // that have entered and not exited

    void visit(tc::Visitor& v) {
        v("fighters", fighters)("timed", timed)("story", story)("events", events)("open", open_effects);
    }
};

class Brawl {
public:
    explicit Brawl(std::uint64_t seed, std::pmr::memory_resource* memory = nullptr);

    World world;
    int errors = 0;

private:
    void define_effects();
    void define_machines();
    void note(tc::Context& ctx, std::uint64_t what);
    // Notes it, and now and then acts.
    void react(tc::Context& ctx, std::uint64_t what);
    void act(tc::Context& ctx);
    void change_time(tc::Context& ctx, tc::Entity fighter, tc::Duration time);
    void respawn(tc::Context& ctx);

    tc::Property<float> x_;
    std::array<tc::Machine, 2> machines_;
    tc::Function<> ring_;
    tc::Function<> mourn_;

public:
    tc::Runtime rt;
};

}  // namespace brawl
