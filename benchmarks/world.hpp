#pragma once

// The setting of an ordinary game, which the timed rows and the instruction counts share.

#include "dice.hpp"

#include <tactus/tactus.hpp>

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace tc = tactus;
using namespace std::chrono_literals;

namespace bench {

inline constexpr tc::Duration frame = tc::Duration::frame(60);
inline constexpr double game_scale = 0.75;
// What a frame adds to the game's clock, in flicks.
inline constexpr std::int64_t game_frame = frame.flicks() * 3 / 4;
inline constexpr std::uint32_t crowd = 10'000;

constexpr tc::Duration flicks(std::int64_t count) {
    return tc::Duration::from_flicks(count);
}

struct Vec2 {
    float x = 0, y = 0;
};

inline Vec2 lerp(Vec2 from, Vec2 to, float t) {
    return {from.x + ((to.x - from.x) * t), from.y + ((to.y - from.y) * t)};
}

// Agents live on a grid.
inline Vec2 home(std::uint32_t key) {
    const std::uint32_t row = key / 100;
    return {static_cast<float>(key % 100), static_cast<float>(row)};
}

inline double distance_from_home(const std::vector<Vec2>& places) {
    double sum = 0;
    for (std::uint32_t key = 0; key < places.size(); ++key)
        sum += std::abs(places[key].x - home(key).x) + std::abs(places[key].y - home(key).y);
    return sum;
}

// A refused call does no work, so it would flatter a figure.
inline void stop_on_error(tc::Runtime& rt) {
    rt.on_error([](const tc::Error& error) {
        std::fprintf(stderr, "%.*s\n", static_cast<int>(error.message.size()), error.message.data());
        std::abort();
    });
}

// A runtime with a scaled game clock, a level on it, and agents that the level owns.
struct World {
    World(std::uint32_t count, const tc::Config& config) : rt(config) {
        stop_on_error(rt);
        clock = rt.create_clock({.name = "game", .scale = game_scale});
        level = rt.create({.name = "level", .clock = clock});
        for (tc::Key key = 0; key < count; ++key) agents.push_back(rt.create({.key = key, .owner = level}));
    }

    tc::Runtime rt;
    tc::Clock clock;
    tc::Entity level;
    std::vector<tc::Entity> agents;
};

}  // namespace bench
