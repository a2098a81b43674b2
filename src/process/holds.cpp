#include "process/holds.hpp"

#include "core/ending.hpp"
#include "core/owners.hpp"
#include "core/report.hpp"
#include "core/watchers.hpp"

namespace tactus::detail {
namespace {

// The bounds keep a product clear of infinity and of denormals.
double times(double product, double scale) noexcept {
    const double result = std::min(product * scale, 1e100);
    return result < 1e-100 ? 0 : result;
}

}  // namespace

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

double Holds::product_of(RecordIndex first) const noexcept {
    return first != 0 ? state[state[first].links.previous].product : 1;
}

void Holds::apply(ClockIndex clock) {
    ClockRecord& record = core().timeline().clocks[clock];
    record.hold_factor = product_of(record.first_hold);
    core().timeline().changed(clock);
}

void Holds::enlist(Index node) {
    const RecordIndex hold = core().node(node).data;
    RecordIndex& first = core().timeline().clocks[state[hold].clock].first_hold;
    state[hold].product = times(product_of(first), state[hold].scale);
    link_last(first, hold, [&](RecordIndex i) -> auto& { return state[i].links; });
}

void Holds::fire(NodeRef node) {
    if (node->has(Node::begun)) return end(core(), node, succeeded);
    begin_work(core(), node);
    Hold& hold = state[node->data];
    hold.order = core().timeline().next_seq++;
    enlist(node);
    apply(hold.clock);
    set_time_left(node, hold.time + std::exchange(hold.extra, 0));
}

Flicks Holds::time_left(NodeRef node) const noexcept {
    if (!node->has(Node::begun))
        return std::min(state[node->data].time + state[node->data].extra, max_flicks);
    return node->seq != 0 ? core().time_left(*node.node) : max_flicks;
}

void Holds::set_time_left(NodeRef node, Flicks time) {
    Hold& hold = state[node->data];
    if (!node->has(Node::begun)) return void(hold.extra = std::min(time, max_flicks) - hold.time);
    time < max_flicks ? core().schedule(node, time) : core().unschedule(*node.node);
}

void Holds::stop(NodeRef node) {
    const RecordIndex hold = node->data;
    if (state[hold].links.previous == 0) return;
    RecordIndex& first = core().timeline().clocks[state[hold].clock].first_hold;
    // Rounding depends on the order, so the later products are made again, until one comes out as it was.
    double product = hold == first ? 1 : state[state[hold].links.previous].product;
    for (RecordIndex at = state[hold].links.next; at != 0; at = state[at].links.next) {
        product = times(product, state[at].scale);
        if (std::exchange(state[at].product, product) == product) break;
    }
    unlink(first, hold, [&](RecordIndex i) -> auto& { return state[i].links; });
    apply(state[hold].clock);
}

void Holds::release(NodeRef node) {
    core().timeline().release(state[node->data].clock);
    state.remove(node->data);
}

}  // namespace tactus::detail
