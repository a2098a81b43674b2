#include "module.hpp"

#include <dlfcn.h>

#include <cstdio>
#include <stdexcept>

namespace tc = tactus;
using namespace std::chrono_literals;

namespace {

// With RTTI, deriving needs the base's type information, which a library built without RTTI cannot give.
struct Counter final : tc::Tracer {
    int events = 0;
    void trace(const tc::Event& /*event*/) noexcept override { ++events; }
};

decltype(&run_module) find_module() {
#ifdef PLUGIN
    void* library = dlopen(PLUGIN, RTLD_NOW);
    return library != nullptr ? reinterpret_cast<decltype(&run_module)>(dlsym(library, "run_module"))
                              : nullptr;
#else
    return run_module;
#endif
}

}  // namespace

int main() {
    int failures = 0;
    const auto expect = [&failures](bool holds, const char* claim) {
        if (!holds) std::printf("failure %d: not true that %s\n", ++failures, claim);
    };
    const auto run = find_module();
    if (run == nullptr) return 1;

    Game game;
    Level level;
    Counter counter;
    tc::Runtime rt({.game = &game});
    rt.add_tracer(counter);
    rt.property<Level>("level", [&level](tc::Key) { return &level; });
    const tc::Entity guard = rt.create();
    rt.on(guard, [&game](const Hit& hit) { game.damage += hit.points; });
    tc::Chart chart = rt.chart<Guard>("guard");
    chart.state("idle");
    rt.start(rt.define(chart), guard);
    rt.update(0s);

    run(rt, guard);
    rt.update(500ms);
    expect(game.damage == 3, "the module's message reaches the program's handler");
    expect(level.height == 4, "the module animates the program's property");
    expect(rt.data<Guard>(guard)->alarms == 1, "the module finds the machine's data");
    expect(counter.events > 0, "the tracer is told");
    std::fflush(stdout);
    rt.update(500ms);
    expect(game.damage == 13, "the module finds the game");

#ifdef __cpp_exceptions
    const tc::Handle thrower = rt.after(0s, [] { throw std::runtime_error("on purpose"); });
    rt.update(0s);
    expect(rt.status(thrower) == tc::Status::failed, "an exception fails its work, however Tactus was built");
#endif
    return failures;
}
