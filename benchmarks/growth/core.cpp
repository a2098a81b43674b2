// Jobs on clocks, endings and saves that must take the same time for each item, however many there are.

#include "../harness.hpp"

#include <tactus/any_step.hpp>
#include <tactus/inspect.hpp>
#include <tactus/snapshot.hpp>

#include <deque>

namespace bench {
namespace {

struct Thud {};

void nothing() {}

// Plays that each have a speed, and wait for longer than any job here runs.
void add_speeds(tc::Runtime& rt, tc::Clock clock, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) rt.set_speed(rt.play(tc::wait(24h), {.clock = clock}), 1.5);
    rt.update(0s);
}

// Their clock is scaled, paused and held in each frame, while a tween runs.
void clock_changes(std::size_t count) {
    tc::Runtime rt;
    const tc::Clock game = rt.create_clock();
    float x = 0;
    rt.play(tc::to(rt.property<float>("x", [&x](tc::Key /*key*/) { return &x; }), 1).over(24h), rt.create());
    add_speeds(rt, game, count);
    for (std::size_t i = 0; i < count; ++i) {
        rt.set_scale(game, i % 2 == 0 ? 0.5 : 1);
        if (!rt.resume(game)) rt.pause(game);
        rt.hold(game, 0.5, 1ms);
        rt.update(frame);
    }
}

// One of them comes due in each frame.
void clock_changes_while_due(std::size_t count) {
    tc::Runtime rt;
    const tc::Clock game = rt.create_clock();
    for (const std::size_t i : shuffled(count))
        rt.set_speed(rt.play(tc::wait(static_cast<double>(i + 1) / 60), {.clock = game}), 2);
    for (std::size_t i = 0; i < count; ++i) {
        rt.set_scale(game, i % 2 == 0 ? 0.25 : 0.75);
        rt.update(frame);
    }
}

// Each clock replaces its parent, and leaves a timer behind on it.
void clock_generations(std::size_t count) {
    tc::Runtime rt;
    tc::Clock clock = rt.create_clock();
    for (std::size_t i = 0; i < count; ++i) {
        rt.after(24h, nothing, {.clock = clock});
        rt.destroy(std::exchange(clock, rt.create_clock({.parent = clock})));
        rt.update(frame);
    }
    require("clock_generations", rt.alive(clock), "a clock was refused");
}

void holds(std::size_t count) {
    tc::Runtime rt;
    const tc::Clock game = rt.create_clock();
    for (const std::size_t i : shuffled(count))
        rt.hold(game, i % 2 == 0 ? 0.5 : 0.25, static_cast<double>(i + 1) / 1000);
    rt.update(1h);
}

struct Domino {
    tc::Entity next;

    void on_abort(tc::Context& ctx) const { ctx.destroy(next); }
};

void dominoes(std::size_t count) {
    tc::Runtime rt;
    tc::Entity top = rt.create();
    for (std::size_t i = 0; i < count; ++i) {
        const Domino domino{std::exchange(top, rt.create())};
        rt.attach(domino, top);
    }
    rt.update(0s);
    rt.destroy(top);
}

void watchers(std::size_t count) {
    tc::Runtime rt;
    const tc::Handle target = rt.after(1s, nothing);
    for (std::size_t i = 0; i < count; ++i) {
        rt.on_end(target, nothing);
        rt.chain(target, rt.after(1s, nothing));
    }
    rt.update(1h);
}

// A line of successors grows at its front, by two at a time.
void chains(std::size_t count) {
    tc::Runtime rt;
    tc::Handle first = rt.after(1ms, nothing);
    for (std::size_t i = 0; i < count; i += 2) {
        const tc::Started earlier = rt.after(1ms, nothing);
        rt.chain(earlier.then(nothing), std::exchange(first, earlier));
    }
    rt.update(1h);
}

void scopes(std::size_t count) {
    tc::Runtime rt;
    std::deque<tc::Scope> all;
    for (std::size_t i = 0; i < count; ++i) all.emplace_back(rt).after(1s, nothing);
    tc::Snapshot snapshot;
    require("scopes", rt.snapshot(snapshot) && rt.restore(snapshot), "a rewind failed");
}

void named_easings(std::size_t count) {
    tc::Runtime rt;
    const auto x = rt.property<float>("x", [](tc::Key /*key*/) -> float* { return nullptr; });
    for (std::size_t i = 0; i < count; ++i) {
        const std::string name = std::to_string(i);
        const tc::Easing easing = rt.register_easing(name, [](float t) { return t; });
        rt.play(rt.define(name, tc::to(x, 1).over(1s).ease(easing)), rt.create());
    }
    std::vector<std::byte> bytes;
    require("named_easings", rt.save(bytes) && rt.load(bytes), "a save failed");
}

// Each frame makes a cue, and is rolled back once. All cues are remembered.
void cues(std::size_t count) {
    tc::Runtime rt({.cue_memory = 24h});
    tc::Snapshot snapshot;
    const auto step = [&] {
        rt.cue(Thud{});
        rt.update(frame);
        rt.take_cues([](const tc::Cue& /*cue*/) {});
    };
    for (std::size_t i = 0; i < count; ++i) {
        (void)rt.snapshot(snapshot);
        step();
        (void)rt.restore(snapshot);
        step();
    }
}

// The agendas of many clocks grow and go, and leave gaps in the reserve.
void reserve_gaps(std::size_t count) {
    tc::Runtime rt({.reserve = {.work = count, .bytes = count * 1024}});
    std::vector<tc::Clock> clocks(count / 10);
    for (tc::Clock& clock : clocks) {
        clock = rt.create_clock();
        rt.after(1s, nothing, {.clock = clock});
    }
    for (std::size_t i = 0; i < clocks.size(); i += 2) {
        for (int k = 0; k < 17; ++k) rt.after(1s, nothing, {.clock = clocks[i]});
    }
}

void listing(std::size_t count) {
    tc::Runtime rt;
    add_speeds(rt, rt.create_clock(), count);
    std::size_t listed = 0;
    for (tc::Owner at = tc::first_owned(rt, rt.root_owner()); at; at = tc::next_owned(rt, at))
        listed += tc::inspect(rt, at) ? 1U : 0U;
    tc::for_each_clock(rt, [&listed](const tc::ClockInfo& /*clock*/) { ++listed; });
    require_same("listing", static_cast<double>(listed), static_cast<double>(count + 3));
}

// As many plays as the action has steps. It repeats, has a parameter, and ends with a tween.
template <tc::Capture required>
void long_action(std::size_t count) {
    tc::Runtime rt({.require = required});
    float x = 0;
    const auto property = rt.property<float>("x", [&x](tc::Key /*key*/) { return &x; });
    const tc::Param<tc::Duration> time{"time"};
    std::vector<tc::AnyStep> steps(count, tc::wait(1s));
    steps.emplace_back(tc::to(property, 1).over(time));
    const tc::Action action = rt.define("long", tc::repeat_forever(tc::sequence_of(steps)));
    const tc::Entity entity = rt.create();
    for (std::size_t i = 0; i < count; ++i) rt.play(action.with(time, 1s), entity);
    rt.update(0s);
    std::vector<std::byte> bytes;
    tc::Snapshot snapshot;
    const std::uint64_t hash = rt.hash();
    require("long_action",
            rt.save(bytes) && rt.load(bytes) && rt.snapshot(snapshot) && rt.restore(snapshot) &&
                rt.hash() == hash,
            "a save or a rewind failed");
}

const bool added = add_row("growth.core", [] {
    report_growth("growth.clock_changes", clock_changes);
    report_growth("growth.clock_changes_while_due", clock_changes_while_due);
    report_growth("growth.clock_generations", clock_generations);
    report_growth("growth.holds", holds);
    report_growth("growth.dominoes", dominoes);
    report_growth("growth.watchers", watchers);
    report_growth("growth.chains", chains);
    report_growth("growth.scopes", scopes);
    report_growth("growth.named_easings", named_easings);
    report_growth("growth.cues", cues);
    report_growth("growth.reserve_gaps", reserve_gaps);
    report_growth("growth.listing", listing);
    report_growth("growth.long_action", long_action<tc::Capture::nothing>);
    report_growth("growth.long_action_required", long_action<tc::Capture::snapshots_and_saves>);
});

}  // namespace
}  // namespace bench
