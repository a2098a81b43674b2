#pragma once

#include <tactus/tactus.hpp>

#define EXPORTED __attribute__((visibility("default")))

struct EXPORTED Game {
    int damage = 0;
};
struct EXPORTED Hit {
    int points = 0;
};
struct EXPORTED Guard {
    int alarms = 0;
};
struct EXPORTED Level {
    float height = 0;
};

template <>
struct tactus::ValueTraits<Level> {
    static Level blend(const Level& from, const Level& to, float t) {
        return {from.height + ((to.height - from.height) * t)};
    }
};

extern "C" EXPORTED void run_module(tactus::Runtime& rt, tactus::Entity guard);
