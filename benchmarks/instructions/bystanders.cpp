// Things elsewhere in a runtime, which should not change what an operation costs.

#include "cases.hpp"

#include <utility>

namespace bench {
namespace {

using Agents = std::span<const tc::Entity>;

template <int Number>
struct Other {};

template <int Number>
void ignore(const Other<Number>& /*message*/) {}

template <int... Number>
void listen(tc::Runtime& rt, tc::Entity entity, std::integer_sequence<int, Number...> /*types*/) {
    (rt.on(entity, &ignore<Number>), ...);
}

// There are more types than a word has bits, in case a set of them is kept as a mask.
void many_types(tc::Runtime& rt, Agents /*agents*/) {
    const tc::Entity entity = rt.create();
    listen(rt, entity, std::make_integer_sequence<int, 70>());
    rt.send(entity, Other<69>{});
}

void other_listeners(tc::Runtime& rt, Agents agents) {
    for (const tc::Entity agent : agents) listen(rt, agent, std::make_integer_sequence<int, 4>());
}

template <int Count>
void idle_clocks(tc::Runtime& rt, Agents /*agents*/) {
    for (int i = 0; i < Count; ++i) rt.create_clock();
}

void distant_timer(tc::Runtime& rt, Agents /*agents*/) {
    rt.after(1h, [] {}, {.clock = rt.create_clock({.scale = 0.5})});
}

void cancel_pending(tc::Runtime& rt, Agents /*agents*/) {
    const tc::Entity entity = rt.create();
    rt.send(entity, Other<0>{}, {.after = 1s});
    rt.cancel_pending(entity);
}

void other_hold(tc::Runtime& rt, Agents /*agents*/) {
    rt.hold(rt.create_clock(), 0.5, 1h);
}

void paused_machine(tc::Runtime& rt, Agents /*agents*/) {
    tc::Chart chart = rt.chart("bystander");
    chart.state("waiting").after(1s).to("waiting").on<Other<0>>().to("waiting");
    const tc::Handle machine = rt.start(rt.define(chart), rt.create());
    rt.update(0s);
    rt.pause(machine);
}

void other_group(tc::Runtime& rt, Agents /*agents*/) {
    const tc::Entity group = rt.create();
    for (int i = 0; i < 3; ++i) rt.join(group, rt.create());
}

tc::Property<float> other_value(tc::Runtime& rt) {
    static float value = 0;
    value = 0;
    return rt.property<float>("other", [](tc::Key /*key*/) { return &value; });
}

void other_shake(tc::Runtime& rt, Agents /*agents*/) {
    rt.play(tc::shake(other_value(rt), 1).over(60s), rt.create());
}

// It has so little damping that it outlasts every case.
void other_spring(tc::Runtime& rt, Agents /*agents*/) {
    rt.play(tc::spring(other_value(rt), 1, {.frequency = 1, .damping = 0.01}), rt.create());
}

void other_speed(tc::Runtime& rt, Agents /*agents*/) {
    rt.play(tc::to(other_value(rt), 1).over(60s), rt.create(), {.speed = 2});
}

}  // namespace

std::span<const Bystander> bystanders() {
    static constexpr Bystander table[]{
        {"idle_clock", idle_clocks<1>},       {"100_idle_clocks", idle_clocks<100>},
        {"distant_timer", distant_timer},     {"cancel_pending", cancel_pending},
        {"other_hold", other_hold},           {"paused_machine", paused_machine},
        {"other_group", other_group},         {"many_types", many_types},
        {"other_listeners", other_listeners}, {"other_shake", other_shake},
        {"other_spring", other_spring},       {"other_speed", other_speed},
    };
    return table;
}

}  // namespace bench
