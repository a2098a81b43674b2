// A crowd of guards, each with a tree of ten steps: flee, chase or patrol.

#include "harness.hpp"

#include <tactus/inspect.hpp>
#include <tactus/tree.hpp>

#include <array>

namespace bench {
namespace {

constexpr std::size_t guard_count = 10'000;

struct Alarm {};
struct Calm {};

// Each branch makes a call, and then waits for longer than the benchmark runs.
struct Guards : Metered {
    Guards() : Metered(tc::Config()) {}

    auto duty() {
        return tc::sequence(tc::call([this] { ++begun; }), tc::wait(1000h));
    }

    void add_trees(std::size_t count) {
        const auto is_hurt = [this](tc::Context& ctx) { return ctx.value(hp) < 20; };
        const auto is_alarmed = [this](tc::Context& ctx) { return ctx.value(alert) > 0; };
        const tc::Action tree =
            rt.define("guard", tc::priority(tc::when(is_hurt, duty()), tc::when(is_alarmed, duty()), duty()));
        for (std::size_t i = 0; i < count; ++i) {
            all.push_back(rt.create());
            rt.set(all.back(), hp, 100);
            rt.set(all.back(), alert, 0);
            rt.play(tree, all.back());
        }
        rt.update(frame);
    }

    void add_charts() {
        tc::Chart chart = rt.chart("guard");
        chart.state("patrol").play(duty()).on<Alarm>().to("chase");
        chart.state("chase").play(duty()).on<Calm>().to("patrol");
        const tc::Machine machine = rt.define(chart);
        for (std::size_t i = 0; i < guard_count; ++i) rt.start(machine, all.emplace_back(rt.create()));
        rt.update(frame);
    }

    tc::Property<float> hp = rt.variable<float>("hp");
    tc::Property<float> alert = rt.variable<float>("alert");
    std::vector<tc::Entity> all;
    std::uint64_t begun = 0;
    bool is_alarmed_now = false;
};

void bytes(const std::string& name) {
    Guards guards;
    guards.add_trees(guard_count);
    require(name, guards.begun == guard_count, "the trees have not begun");
    report(name + ".bytes", static_cast<double>(tc::usage(guards.rt).bytes.now) / guard_count);
}

// A whole frame in which nothing changes. The peer has one guard.
void idle(const std::string& name) {
    Both<Guards> side;
    side.ours.add_trees(guard_count);
    side.peer.add_trees(1);
    compare(
        name, {.calls = 1000}, side.ours.meter, [&] { side.ours.rt.update(frame); },
        [&] { side.peer.rt.update(frame); });
    require(name, side.ours.begun == guard_count, "a tree has changed its branch");
}

// Every guard changes between patrol and chase in each frame. The peer's are charts, which are told by a
// message.
void change(const std::string& name) {
    Both<Guards> side;
    side.ours.add_trees(guard_count);
    side.peer.add_charts();
    const auto turn = [](Guards& guards, auto tell) {
        guards.is_alarmed_now = !guards.is_alarmed_now;
        for (const tc::Entity guard : guards.all) tell(guards.rt, guard, guards.is_alarmed_now);
        guards.rt.update(frame);
    };
    const auto set = [&](tc::Runtime& rt, tc::Entity guard, bool alarmed) {
        rt.set(guard, side.ours.alert, alarmed ? 1.0F : 0.0F);
    };
    const auto send = [](tc::Runtime& rt, tc::Entity guard, bool alarmed) {
        alarmed ? rt.send(guard, Alarm{}) : rt.send(guard, Calm{});
    };
    compare(
        name, {.items_per_call = guard_count, .calls = 2}, side.ours.meter, [&] { turn(side.ours, set); },
        [&] { turn(side.peer, send); });
    require_close(name, static_cast<double>(side.ours.begun), static_cast<double>(side.peer.begun));
}

const std::array rows{
    add_row("tree_bytes", bytes),
    add_row("tree_idle", idle),
    add_row("tree_change", change),
};

}  // namespace
}  // namespace bench
