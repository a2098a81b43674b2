#include "process/timers.hpp"

#include "core/ending.hpp"
#include "core/report.hpp"
#include "core/watchers.hpp"

namespace tactus::detail {

Handle Timers::start(const Launch& launch, Interval interval, bool once, const Source& callback) {
    if (!check_given(core(), callback, launch.where)) return {};
    if (!check_time(core(), interval.period(), "a timer's time", launch.where)) return {};
    if (!once && interval.period() == Duration()) {
        refuse(core(), ErrorCode::bad_time, launch.where, {"a repeating timer's period is zero"});
        return {};
    }
    if (interval.count() <= 0) {
        refuse(core(), ErrorCode::bad_value, launch.where, {"a timer must fire at least once"});
        return {};
    }
    return start_work(core(), KindId::timer, launch, [&](NodeRef node) {
        node->data = state.add({.period = interval.period().flicks(),
                                .calls_left = once ? 1 : interval.count(),
                                .callback = core().keep(callback),
                                .catches_up = interval.catches_up()});
    });
}

// Only in its last call has it no entry.
Flicks Timers::time_left(NodeRef node) const noexcept {
    return node->seq != 0 ? core().time_left(*node.node) : 0;
}

void Timers::set_time_left(NodeRef node, Flicks time) {
    Timer& timer = state[node->data];
    timer.calls_left = std::max<std::int64_t>(timer.calls_left, 1);
    core().schedule(node, std::min(time, max_flicks));
}

void Timers::launch(NodeRef node) {
    node->status = Status::running;
    core().schedule(node, state[node->data].period);
}

void Timers::prefetch(Fetched<const Node*> nodes) const noexcept {
    for (const Node* node : nodes) prefetch_lines(&state[node->data]);
}

void Timers::fire(NodeRef node) {
    Timer& timer = state[node->data];
    if (!node->has(Node::begun)) begin_work(core(), node);
    if (timer.calls_left != INT64_MAX) --timer.calls_left;
    if (timer.calls_left > 0) {
        Flicks delay = timer.period;
        if (!timer.catches_up) {
            const Flicks until = core().timeline().clocks.reading_at(node->clock, core().update_ends_at);
            delay += (until - core().now(node->clock)) / timer.period * timer.period;
        }
        core().schedule(node, std::min(delay, max_flicks));
    }
    core().call(timer.callback, core().context(node));
    if (timer.calls_left == 0) end(core(), node, succeeded);
}

void Timers::release(NodeRef node) {
    core().discard(state[node->data].callback);
    state.remove(node->data);
}

std::string_view Timers::name(Index node) const {
    return core().object_name(state[core().node(node).data].callback);
}

}  // namespace tactus::detail
