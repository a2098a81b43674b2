// The calls that read and change the time that a timer, a hold or an effect has left.

#include "runtime/engine.hpp"

namespace tactus {

using namespace detail;

namespace {

constexpr KindSet has_time_left([](const KindTraits& row) {
    return row.id == KindId::timer || row.id == KindId::hold || is_effect(row.id);
});

Flicks time_left_of(Engine& engine, NodeRef node) noexcept {
    if (is_effect(node->kind)) return engine.effects().time_left(node);
    if (node->kind == KindId::hold) return engine.holds().time_left(node);
    return node->has(Node::chained) ? engine.timer_state[node->data].period : engine.timers().time_left(node);
}

void set_time_left(Engine& engine, NodeRef node, Flicks time) {
    node->kind == KindId::hold ? engine.holds().set_time_left(node, time)
                               : engine.timers().set_time_left(node, time);
}

// Zero if it has ended, or the call is refused.
NodeRef find_changeable(Core& core, Handle work, const char* verb, Where where) {
    const NodeRef node = core.find(work);
    if (node == 0 || (has_time_left(node->kind) && !node->has(Node::chained))) return node;
    if (has_time_left(node->kind)) {
        refuse(core, ErrorCode::wrong_state, where, {describe(core, node), " waits for its predecessor"});
    } else {
        refuse(core, ErrorCode::wrong_kind, where,
               {verb, " is for timers, holds and effects, and not for ", describe(core, node)});
    }
    return core.at(0);
}

Flicks& whole_time(Engine& engine, NodeRef node) noexcept {
    return node->kind == KindId::hold ? engine.hold_state[node->data].time
                                      : engine.timer_state[node->data].period;
}

}  // namespace

std::optional<Duration> Controller::time_left(Handle work) const noexcept {
    const NodeRef node = Internals::core(*this).find(work, has_time_left);
    if (node == 0) return {};
    return Duration::from_flicks(time_left_of(Internals::engine(*this), node));
}

bool Controller::restart(Handle work, Where where) {
    Engine& engine = Internals::engine(*this);
    const NodeRef node = find_changeable(engine.core, work, "restart", where);
    if (node == 0) return false;
    if (is_effect(node->kind)) {
        engine.effects().restart(node, engine.effects().record(node).time);
    } else {
        set_time_left(engine, node, whole_time(engine, node));
    }
    return true;
}

bool Controller::restart(Handle work, Duration time, Where where) {
    Engine& engine = Internals::engine(*this);
    if (!check_time(engine.core, time, "the time to restart with", where)) return false;
    const NodeRef node = find_changeable(engine.core, work, "restart", where);
    if (node == 0) return false;
    if (node->kind == KindId::timer && engine.timer_state[node->data].calls_left > 1 && time == Duration())
        return refuse(engine.core, ErrorCode::bad_time, where, {"a repeating timer's period is zero"});
    (is_effect(node->kind) ? engine.effects().record(node).time : whole_time(engine, node)) = time.flicks();
    return restart(work, where);
}

bool Controller::extend(Handle work, Duration time, Where where) {
    Engine& engine = Internals::engine(*this);
    if (!check_time(engine.core, time, "the time to extend by", where)) return false;
    const NodeRef node = find_changeable(engine.core, work, "extend", where);
    if (node == 0) return false;
    if (is_effect(node->kind)) {
        engine.effects().extend(node, time.flicks());
    } else {
        set_time_left(engine, node, time_left_of(engine, node) + time.flicks());
    }
    return true;
}

}  // namespace tactus
