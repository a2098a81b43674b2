// How each wait begins. These run inside await_suspend, so none resumes anything. A task may have ended since
// it was last resumed, and then gets no wait.

#include "task/tasks.hpp"

namespace tactus::detail {
namespace {

Core& core_of(const Fiber& fiber) noexcept {
    return fiber.tasks->core;
}

bool ended(const Fiber& fiber) noexcept {
    return core_of(fiber).node(fiber.node).ended();
}

// Whether the wait can begin. One that was refused, and so reported, would never be over: its task fails.
bool admitted(const Fiber& fiber, bool accepted) {
    if (!accepted) end(core_of(fiber), fiber.task->node, failed(Reason::error));
    return !ended(fiber);
}

bool check_patience(Core& core, const Patience& patience) {
    return check_time(core, patience.timeout, "a timeout", patience.where);
}

bool check_task(Core& core, const Coroutine* coroutine, Where where) {
    return coroutine != nullptr ||
           refuse(core, ErrorCode::wrong_state, where, {"the task has been awaited already, or moved from"});
}

void wake_after(const Fiber& fiber, Duration time) {
    if (time != forever) core_of(fiber).schedule(fiber.node, time.flicks());
}

void poll(Fiber& fiber) {
    fiber.helper = add_poll(core_of(fiber), fiber.node, 0, fiber.order);
}

// Whether the fiber now has a waiter.
bool listen(Fiber& fiber, Index source, Topic topic, Awaits awaits, Probe& probe, const Patience& patience) {
    Messages& messages = fiber.tasks->messages;
    const TypeId type = messages.store.type_id(topic, patience.where);
    if (!admitted(fiber, type != 0 && check_patience(core_of(fiber), patience))) return false;
    fiber.probe = &probe;
    fiber.helper = messages.add_waiter(fiber.node, source, type, awaits);
    return true;
}

}  // namespace

Context& context_of(Fiber& fiber) noexcept {
    return fiber.task->context;
}

bool is_outermost(const Coroutine& coroutine) noexcept {
    return coroutine.caller == nullptr && coroutine.fiber->task == coroutine.fiber;
}

void await_time(Fiber& fiber, Duration time, Where where) noexcept {
    if (admitted(fiber, check_time(core_of(fiber), time, "a wait", where))) wake_after(fiber, time);
}

void await_frames(Fiber& fiber, std::int64_t count, Where where) noexcept {
    Core& core = core_of(fiber);
    if (count <= 0) refuse(core, ErrorCode::bad_value, where, {"a task waits at least 1 frame, not ", count});
    if (!admitted(fiber, count > 0)) return;
    fiber.probe = nullptr;
    fiber.frames_left = count;
    fiber.asked_in = core.state.frames.number;
    poll(fiber);
}

void await_condition(Fiber& fiber, Probe& probe, const Patience& patience) noexcept {
    if (!admitted(fiber, check_patience(core_of(fiber), patience))) return;
    fiber.probe = &probe;
    const bool met = probe_accepts(fiber, nullptr);
    if (ended(fiber)) return;
    // Through the agenda, which cuts a loop around a condition that stays true.
    if (met) return core_of(fiber).schedule_urgently(fiber.node);
    poll(fiber);
    wake_after(fiber, patience.timeout);
}

void await_message(Fiber& fiber, Topic topic, bool published, Probe& probe,
                   const Patience& patience) noexcept {
    Core& core = core_of(fiber);
    const Index source = published ? 0 : core.node(fiber.node).entity;
    const bool reachable = published || source != 0;
    if (!reachable)
        refuse(core, ErrorCode::needs_entity, patience.where,
               {"a task needs an entity to receive on; for published messages, add .published()"});
    const Awaits awaits = probe.filters ? Awaits::filtered : Awaits::any;
    if (admitted(fiber, reachable) && listen(fiber, source, topic, awaits, probe, patience))
        wake_after(fiber, patience.timeout);
}

void await_answer(Fiber& fiber, Entity receiver, const Letter& question, Topic answer, Probe& probe,
                  const Patience& patience) noexcept {
    if (!listen(fiber, 0, answer, Awaits::answer, probe, patience)) return;
    Core& core = core_of(fiber);
    const Address address{.to = receiver, .asks = core.id<Owner>(fiber.helper)};
    const auto from = core.id<Entity>(core.node(fiber.node).entity);
    const MessageId sent = fiber.tasks->messages.store.send(address, question, from, {}, patience.where);
    if (admitted(fiber, static_cast<bool>(sent))) wake_after(fiber, patience.timeout);
}

void await_work(Fiber& fiber, Handle work, Outcome& outcome, Where where) noexcept {
    Core& core = core_of(fiber);
    const bool other = core.find(work) != fiber.task->node ||
                       refuse(core, ErrorCode::bad_value, where, {"a task cannot await itself"});
    if (!admitted(fiber, other)) return;
    fiber.outcome = &outcome;
    fiber.helper = watch_work(core, core.at(fiber.node), work, Role::wake, work_cookie);
}

void await_call(Fiber& fiber, Coroutine* callee, Where where) noexcept {
    if (callee != nullptr) {
        callee->fiber = &fiber;
        callee->caller = std::exchange(fiber.top, callee);
        fiber.step = Fiber::Step::call;
    }
    admitted(fiber, check_task(core_of(fiber), callee, where));
}

void await_fork(Fiber& fiber, Fork& fork, Where where) noexcept {
    for (const Branch& branch : fork.branches) {
        if (!admitted(fiber, check_task(core_of(fiber), branch.coroutine.get(), where))) return;
    }
    fiber.fork = &fork;
    fiber.step = Fiber::Step::fork;
}

}  // namespace tactus::detail
