#pragma once

// Types that no module exports, so each has its own tables for them, as every DLL does.

#include <tactus/tactus.hpp>

#ifdef _WIN32
#define ENTRY_POINT extern "C" __declspec(dllexport)
#else
#define ENTRY_POINT extern "C" __attribute__((visibility("default")))
#endif

struct Hit {
    int points = 0;
    void visit(tactus::Visitor& visit) { visit("points", points); }
};
// Never registered.
template <class T, int Count = 2>
struct ZoneOf {};
struct Reply {
    int points = 0;
};
struct Guard {
    int alarms = 0;
    void visit(tactus::Visitor& visit) { visit("alarms", alarms); }
};
struct Level {
    float height = 0;
    void visit(tactus::Visitor& visit) { visit("height", height); }
};

template <>
struct tactus::ValueTraits<Level> {
    static Level blend(const Level& from, const Level& to, float t) {
        return {from.height + ((to.height - from.height) * t)};
    }
};

struct World {
    int heard = 0;
    Level level;
    float loose = 0;
    tactus::Entity guard;
    tactus::Handle work;
    bool agrees = false;  // the plugin's own verdict
};

struct Burn {
    int left = 0;
    void on_update(tactus::Context& ctx) { ctx.game<World>().heard += left--; }
    void visit(tactus::Visitor& visit) { visit("left", left); }
};

// Each module has its own of these, under the same names.
namespace {
struct Secret {};
[[maybe_unused]] constexpr auto closure = [] {};
[[maybe_unused]] int counter = 0;
}  // namespace

template <int* Address>
struct At {};

[[maybe_unused]] static auto local_class() {
    struct Local {};
    return Local{};
}

[[maybe_unused]] static auto local_enum() {
    enum class Side { left };
    return Side::left;
}

template <class Use>
static void with_private_types(Use use) {
    use(Secret{});
    use(ZoneOf<Secret>{});
    use(closure);
    use(At<&counter>{});
    use(local_class());
    use(ZoneOf<decltype(local_enum()), 1>{});
}

// The plugin does what `errand` names.
ENTRY_POINT void run_errand(const char* errand, tactus::Runtime& rt, World& world);
