// Long backlogs, large charts and many charts. Each row should cost about the same for an item at any size.

#include "../harness.hpp"

namespace bench {
namespace {

struct Order {};
struct Letter {};

// A machine that counts the orders that it takes.
struct Worker {
    void start() { machine = rt.start(rt.define(chart), entity); }
    auto counting() {
        return [this] { ++done; };
    }
    void finish(std::size_t count) {
        rt.update(count * 2ms);
        require("growth", done == count, "a machine did not do all its items");
    }

    tc::Runtime rt;
    tc::Chart chart = rt.chart("worker");
    tc::Entity entity = rt.create();
    tc::Handle machine;
    std::size_t done = 0;
};

// Two orders come for each that is worked off.
void deferred(std::size_t count) {
    Worker w;
    w.chart.state("idle").on<Order>().to("busy").run(w.counting());
    w.chart.state("busy").defer<Order>().after(1ms).to("idle");
    w.start();
    for (std::size_t i = 0; i < count; ++i) w.rt.send(w.entity, Order{}, {.after = i * 500us});
    w.finish(count);
}

// Letters lie between the orders, and are freed and deferred again in another region all the while.
void deferred_mixed(std::size_t count) {
    Worker w;
    const tc::State hands = w.chart.root().parallel().state("hands");
    hands.state("idle").on<Order>().to("busy").run(w.counting());
    hands.state("busy").defer_all().after(1ms).to("idle");
    w.chart.state("ears").state("deaf").defer<Letter>().after(700us).to("deaf");
    w.start();
    for (std::size_t i = 0; i < count; ++i) {
        w.rt.send(w.entity, Letter{});
        w.rt.send(w.entity, Order{});
    }
    w.finish(count);
}

// The orders stay deferred while inner states change.
void deferred_aside(std::size_t count) {
    Worker w;
    w.chart.state("outer").defer<Order>().state("inner").after(2ms).to("inner").run(w.counting());
    w.start();
    for (std::size_t i = 0; i < count; ++i) w.rt.send(w.entity, Order{});
    w.finish(count);
}

// The machine is paused after each order.
void deferred_paused(std::size_t count) {
    Worker w;
    w.chart.state("busy").defer<Order>().after(1ms).to("idle");
    w.chart.state("idle").on<Order>().run(w.counting()).run([&w] {
        w.rt.pause(w.machine);
        w.rt.after(1ms, [&w] { w.rt.resume(w.machine); });
    });
    w.start();
    for (std::size_t i = 0; i < count; ++i) w.rt.send(w.entity, Order{});
    w.finish(count);
}

// One state has a transition for each of many signals, which were all deferred.
void transitions(std::size_t count) {
    Worker w;
    w.chart.state("busy").defer_all().after(1ms).to("idle");
    const tc::State idle = w.chart.state("idle");
    for (std::size_t i = 0; i < count / 2; ++i) {
        const tc::Signal signal = w.rt.signal(std::to_string(i));
        idle.on(signal).run(w.counting());
        for (int copy = 0; copy < 2; ++copy) w.rt.send(w.entity, signal, {.after = 1us});
    }
    w.start();
    w.finish(count);
}

// A ring of states, twice round.
void states(std::size_t count) {
    Worker w;
    const std::size_t size = count / 2;
    for (std::size_t i = 0; i < size; ++i)
        w.chart.state(std::to_string(i)).after(2ms).to(std::to_string((i + 1) % size)).run(w.counting());
    w.start();
    w.finish(count);
}

// Each chart has a machine, and is defined again.
void charts(std::size_t count) {
    tc::Runtime rt;
    for (const bool again : {false, true}) {
        for (std::size_t i = 0; i < count; ++i) {
            const tc::Chart chart = rt.chart(std::to_string(i));
            chart.state("only");
            const tc::Machine defined = rt.define(chart);
            if (!again) rt.start(defined, rt.create());
        }
        rt.update(0s);
    }
}

const bool added = add_row("growth.machines", [] {
    report_growth("growth.deferred", deferred);
    report_growth("growth.deferred_mixed", deferred_mixed);
    report_growth("growth.deferred_aside", deferred_aside);
    report_growth("growth.deferred_paused", deferred_paused);
    report_growth("growth.transitions", transitions);
    report_growth("growth.states", states);
    report_growth("growth.charts", charts);
});

}  // namespace
}  // namespace bench
