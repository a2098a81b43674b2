// How each wait begins. These run inside await_suspend, so none resumes anything. A task may have ended since
// it was last resumed, and then gets no wait. In a rebuild each only says what it is, and begins nothing.

#include "core/owners.hpp"
#include "task/tasks.hpp"

namespace tactus::detail {
namespace {

Core& core_of(const Fiber& fiber) noexcept {
    return fiber.tasks->core;
}

bool ended(const Fiber& fiber) noexcept {
    return core_of(fiber).node(fiber.node).ended();
}

bool is_rebuilt(const Fiber& fiber) noexcept {
    return fiber.node == 0;
}

// Notes what the fiber waits for. False in a rebuild.
bool begins(Fiber& fiber, Sort sort) noexcept {
    fiber.state->wait.sort = sort;
    return !is_rebuilt(fiber);
}

bool begins(Fiber& fiber, Sort sort, Probe& probe, TypeId type = 0) noexcept {
    fiber.probe = &probe;
    fiber.state->wait.type_number = static_cast<std::uint16_t>(type.number);
    return begins(fiber, sort);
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

void end_skips(const Fiber& fiber) {
    if (!fiber.tasks->durables.state.skips.empty())
        core_of(fiber).kind(KindId::skip_request).conclude(fiber.node, {});
}

void poll(Fiber& fiber) {
    fiber.state->helper = add_poll(core_of(fiber), fiber.node, 0, fiber.state->order);
}

// Whether a journal may hold messages of this type; else this refuses the wait.
bool check_fit_for_saves(const Fiber& fiber, TypeId type, Where where) {
    Core& core = core_of(fiber);
    const bool required =
        core.config.require == Capture::saves || core.config.require == Capture::snapshots_and_saves;
    if (!fiber.durable || !required || core.names.type(type).name != 0) return true;
    return is_left_out(core, fiber.node) || fiber.tasks->owns(fiber.node) ||
           refuse(core, ErrorCode::cannot_capture, where,
                  {"Config::require refuses what cannot go into a save: a durable task awaits the message ",
                   core.names.type_name(type), ", which needs register_type"});
}

// Whether the fiber now has a waiter.
bool listen(Fiber& fiber, Index source, Topic topic, Awaits awaits, const Patience& patience) {
    Messages& messages = fiber.tasks->messages;
    const TypeId type = fiber.state->wait.type();
    // Asking the store reports why there is no such type.
    const bool known = type != 0 || messages.store.type_id(topic, patience.where) != 0;
    if (!admitted(fiber, known && check_patience(core_of(fiber), patience) &&
                             check_fit_for_saves(fiber, type, patience.where)))
        return false;
    fiber.state->helper = messages.add_waiter(fiber.node, source, type, awaits);
    return true;
}

}  // namespace

Context& context_of(Fiber& fiber) noexcept {
    return fiber.task->context;
}

bool is_outermost(const Coroutine& coroutine) noexcept {
    return coroutine.caller == nullptr && coroutine.fiber->task == coroutine.fiber;
}

bool take_met(Fiber& fiber) noexcept {
    return std::exchange(fiber.state->met, false);
}

void label_wait(Fiber& fiber, std::string_view label) noexcept {
    fiber.state->wait.label = core_of(fiber).names.intern(label);
}

void forbid_skipping(Fiber& fiber) noexcept {
    fiber.state->wait.needs_player = true;
    if (!is_rebuilt(fiber) && !ended(fiber)) end_skips(fiber);
}

void await_time(Fiber& fiber, Duration time, Where where) noexcept {
    if (!begins(fiber, Sort::time)) return;
    Core& core = core_of(fiber);
    const NodeRef node = core.at(fiber.node);
    if (!check_time(core, time, "a wait", where)) return void(admitted(fiber, false));
    if (!node->ended() && time != forever) core.schedule(node, time.flicks());
}

void await_frames(Fiber& fiber, std::int64_t count, Where where) noexcept {
    if (!begins(fiber, Sort::frames)) return;
    Core& core = core_of(fiber);
    if (count <= 0) refuse(core, ErrorCode::bad_value, where, {"a task waits at least 1 frame, not ", count});
    if (!admitted(fiber, count > 0)) return;
    fiber.state->frames_left = count;
    fiber.state->asked_in = core.state.frames.number;
    poll(fiber);
}

void await_condition(Fiber& fiber, Probe& probe, const Patience& patience) noexcept {
    if (!begins(fiber, Sort::condition, probe)) return;
    if (!admitted(fiber, check_patience(core_of(fiber), patience))) return;
    fiber.state->met = probe_accepts(fiber, nullptr);
    if (ended(fiber)) return;
    // Through the agenda, which cuts a loop around a condition that stays true.
    if (fiber.state->met) return core_of(fiber).schedule_urgently(fiber.node);
    poll(fiber);
    wake_after(fiber, patience.timeout);
}

void await_message(Fiber& fiber, Topic topic, bool published, Probe& probe,
                   const Patience& patience) noexcept {
    Core& core = core_of(fiber);
    if (!begins(fiber, published ? Sort::published : Sort::message, probe, core.names.type_id(topic))) return;
    const Index source = published ? 0 : core.node(fiber.node).entity;
    const bool reachable = published || source != 0;
    if (!reachable)
        refuse(core, ErrorCode::needs_entity, patience.where,
               {"a task needs an entity to receive on; for published messages, add .published()"});
    const Awaits awaits = probe.accepts != nullptr ? Awaits::filtered : Awaits::any;
    if (!admitted(fiber, reachable) || !listen(fiber, source, topic, awaits, patience)) return;
    patience.timeout == forever ? end_skips(fiber) : wake_after(fiber, patience.timeout);
}

void await_answer(Fiber& fiber, Entity receiver, const Letter& question, Topic answer, Probe& probe,
                  const Patience& patience) noexcept {
    Core& core = core_of(fiber);
    if (!begins(fiber, Sort::answer, probe, core.names.type_id(answer))) return;
    if (!listen(fiber, 0, answer, Awaits::answer, patience)) return;
    const Address address{.to = receiver, .asks = core.id<Owner>(fiber.state->helper)};
    const auto from = core.id<Entity>(core.node(fiber.node).entity);
    const MessageId sent = fiber.tasks->messages.store.send(address, question, from, {}, patience.where);
    if (admitted(fiber, static_cast<bool>(sent))) wake_after(fiber, patience.timeout);
}

void await_work(Fiber& fiber, Handle work, Outcome& outcome, Where where) noexcept {
    fiber.outcome = &outcome;
    if (!begins(fiber, Sort::work)) return;
    Core& core = core_of(fiber);
    const bool other = core.find(work) != fiber.task->node ||
                       refuse(core, ErrorCode::bad_value, where, {"a task cannot await itself"});
    if (!admitted(fiber, other)) return;
    fiber.state->helper = watch_work(core, core.at(fiber.node), work, Role::wake, work_cookie);
}

void await_call(Fiber& fiber, Coroutine* callee, Where where) noexcept {
    if (callee != nullptr) {
        callee->fiber = &fiber;
        callee->caller = std::exchange(fiber.top, callee);
        fiber.step = Fiber::Step::call;
    }
    if (!is_rebuilt(fiber)) admitted(fiber, check_task(core_of(fiber), callee, where));
}

void await_fork(Fiber& fiber, Fork& fork, Where where) noexcept {
    for (const Branch& branch : fork.branches) {
        Coroutine* const coroutine = branch.coroutine.get();
        if (is_rebuilt(fiber) ? coroutine == nullptr
                              : !admitted(fiber, check_task(core_of(fiber), coroutine, where)))
            return;
    }
    begins(fiber, fork.first_wins ? Sort::any : Sort::all);
    fiber.fork = &fork;
    fiber.step = Fiber::Step::fork;
}

void await_checkpoint(Fiber& fiber, Where where) noexcept {
    if (!begins(fiber, Sort::checkpoint)) return;
    const bool is_own =
        (fiber.durable && fiber.task == &fiber && fiber.top->caller == nullptr) ||
        refuse(core_of(fiber), ErrorCode::wrong_state, where,
               {"only a DurableTask that was spawned can await a checkpoint, not one that is awaited"});
    if (admitted(fiber, is_own)) fiber.step = Fiber::Step::checkpoint;
}

}  // namespace tactus::detail
