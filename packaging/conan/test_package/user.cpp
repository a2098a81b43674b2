#include <tactus/inbox.hpp>
#include <tactus/tactus.hpp>

#ifdef WITH_FILES
#include <tactus/files.hpp>
#endif

#include <cstdio>

int main() {
    using namespace std::chrono_literals;
    tactus::Runtime runtime;
    const auto height = runtime.variable<float>("height");
#ifdef WITH_FILES
    if (!load_scene_text(runtime, R"({"actions": {"rise": {"tween": "height", "to": 8, "time": 2}}})"))
        return 1;
    std::puts("read a scene file");
#else
    runtime.define("rise", tactus::to(height, 8).over(2s));
#endif
    const tactus::Entity balloon = runtime.create();
    tactus::Inbox inbox;
    const auto start = [balloon](tactus::Context& ctx) { ctx.play(ctx.find_action("rise"), balloon); };
    if (inbox.call(start) != tactus::Posted::accepted) return 1;
    inbox.drain(runtime);
    runtime.update(1s);
    std::puts("Tactus " TACTUS_VERSION_STRING);
    return runtime.value(balloon, height) == 4 ? 0 : 1;
}
