// What a user can write after another engine's macros. macros_test.py puts those before this file.

#include <tactus/inspect.hpp>
#include <tactus/tactus.hpp>
#include <tactus/task.hpp>

namespace tc = tactus;

static_assert(tc::for_ever > tc::Duration());
static_assert(tc::Outcome().status == tc::WorkStatus::expired);

tc::Task<> wait_for_a_number(tc::Context ctx) {
    co_await ctx.receive<int>(tc::for_ever);
}

bool use_the_runtime(tc::Runtime& rt, tc::Property<float> height) {
    tc::Chart chart = rt.chart("door");
    chart.state("open").play(tc::sequence(tc::to(height, 1.0F).over(1.0), tc::AnyStep(tc::wait(1.0))));
    const tc::Handle held = rt.hold(tc::Clock(), 0.5, tc::for_ever);
    return rt.check_chart(chart, [](const tc::Error&) {}) && rt.status(held) == tc::WorkStatus::running;
}
