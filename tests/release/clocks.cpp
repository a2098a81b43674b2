// Clocks and holds.

#include "world.hpp"

namespace release {
namespace {

// Round scales keep the entries of different clocks at the same instants; odd ones need rounding.
double some_scale(World& w) {
    if (w.sometimes(odd_times, 2)) return w.dice.among({0.1, 1.0 / 3, 0.7, 0.999, 1.001, 1.37, 2.9, 1e-4});
    return w.dice.among({1.0, 1.0, 1.0, 1.0, 0.5, 0.5, 2.0, 2.0, 0.25, 3.0, 0.0});
}

}  // namespace

void make_clock(World& w, tc::Controller& caller, tc::Clock& clock) {
    tc::ClockOptions options{.scale = some_scale(w)};
    if (const tc::Clock parent = w.some_clock(); w.dice.one_in(2) && caller.alive(parent))
        options.parent = parent;
    if (w.sometimes(owners, 8)) options.owner = w.some_entity();
    clock = caller.create_clock(options);
    print("create_clock", clock, options.parent, options.scale);
}

void act_on_clocks(World& w, tc::Controller& caller) {
    tc::Clock& place = w.dice.any(w.data.clocks);
    const tc::Clock clock = place;
    if (!caller.alive(clock) || !clock) return make_clock(w, caller, place);
    if (w.sometimes(holds, 3)) {
        const double scale = some_scale(w);
        const tc::Duration time = w.dice.one_in(8) ? tc::forever : w.some_time();
        return w.started("hold", caller.hold(clock, scale, time, w.some_options()));
    }
    if (w.sometimes(advance, 4)) return print("advance", clock, caller.advance(clock, w.some_time()));
    if (!w.has(clock_changes)) return print("read_clock", clock, caller.now(clock), caller.scale(clock));
    if (caller.paused(caller.root_clock())) return print("resume_root", caller.resume(caller.root_clock()));
    if (caller.paused(clock)) return print("resume_clock", clock, caller.resume(clock));
    const bool may_pause_root = &caller == &w.rt || w.has(root_pauses_in_callbacks);
    if (may_pause_root && w.sometimes(pauses, 60))
        return print("pause_root", caller.pause(caller.root_clock()));
    if (w.sometimes(pauses, 4)) return print("pause_clock", clock, caller.pause(clock));
    if (w.sometimes(destruction, 6)) return print("destroy_clock", clock, caller.destroy(clock));
    print("set_scale", clock, caller.set_scale(clock, some_scale(w)));
}

}  // namespace release
