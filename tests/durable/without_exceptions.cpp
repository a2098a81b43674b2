// With exceptions off, code that strays gets default values until its next wait. Given an argument, it loops
// on them instead, which ends the program with a message.

#include <tactus/tactus.hpp>
#include <tactus/task.hpp>

#include <csignal>
#include <cstdlib>
#include <vector>

namespace tc = tactus;
using namespace std::chrono_literals;

int main(int argc, char** /*argv*/) {
    // CTest takes any signal for a failure.
    std::signal(SIGABRT, [](int) { std::_Exit(1); });
    tc::Runtime rt;
    rt.on_error([] {});
    rt.spawn(rt.function("quest", [](tc::Durable /*ctx*/) -> tc::DurableTask { co_await 2s; }));
    rt.update(1s);
    std::vector<std::byte> bytes;
    if (!rt.save(bytes)) return 1;

    int given = -1;
    rt.function("quest", [&given, loops = argc > 1](tc::Durable ctx) -> tc::DurableTask {
        for (bool first = true; first || (loops && given == 0); first = false)
            given = ctx.once([] { return 7; });
        co_await 2s;
    });
    return rt.load(bytes).code == tc::ErrorCode::save_mismatch && given == 0 ? 0 : 1;
}
