#include "process/holds.hpp"

#include "core/ending.hpp"
#include "core/owners.hpp"
#include "core/report.hpp"
#include "core/watchers.hpp"

namespace tactus::detail {

Handle Holds::start(const Launch& launch, Clock clock, double scale, Duration time) {
    if (!check_scale(core(), scale, launch.where) || !check_time(core(), time, "a hold's time", launch.where))
        return {};
    const Index target = core().find(clock);
    if (target == 0) return born_cancelled(core(), KindId::hold);
    const ClockIndex held = adjustable_clock(core(), clock, launch.where);
    if (held == 0) return {};
    Place place = resolve(core(), launch);
    if (place.owner == 0) return born_cancelled(core(), KindId::hold);
    if (!launch.clock) place.clock = core().timeline().clocks[held].parent;

    const NodeRef node = add_work(core(), KindId::hold, place, launch);
    node->data = state.add({.scale = scale, .time = time.flicks(), .clock = held});
    core().timeline().retain(held);
    watch(core(), node, target, Role::tie);
    return launch_work(core(), node);
}

void Holds::apply(ClockIndex clock) {
    ClockRecord& record = core().timeline().clocks[clock];
    record.hold_factor = 1;
    for (RecordIndex at = record.first_hold; at != 0; at = state[at].links.next) {
        // The bounds keep the product clear of infinity and of denormals.
        const double product = std::min(record.hold_factor * state[at].scale, 1e100);
        record.hold_factor = product < 1e-100 ? 0 : product;
    }
    core().timeline().changed(clock);
}

void Holds::enlist(Index node) {
    const RecordIndex hold = core().node(node).data;
    link_last(core().timeline().clocks[state[hold].clock].first_hold, hold,
              [&](RecordIndex i) -> auto& { return state[i].links; });
}

void Holds::fire(NodeRef node) {
    if (node->has(Node::begun)) return end(core(), node, succeeded);
    begin_work(core(), node);
    Hold& hold = state[node->data];
    hold.order = core().timeline().next_seq++;
    enlist(node);
    apply(hold.clock);
    if (hold.time < max_flicks) core().schedule(node, hold.time);
}

void Holds::stop(NodeRef node) {
    const RecordIndex hold = node->data;
    if (state[hold].links.previous == 0) return;
    unlink(core().timeline().clocks[state[hold].clock].first_hold, hold,
           [&](RecordIndex i) -> auto& { return state[i].links; });
    apply(state[hold].clock);
}

void Holds::release(NodeRef node) {
    core().timeline().release(state[node->data].clock);
    state.remove(node->data);
}

}  // namespace tactus::detail
