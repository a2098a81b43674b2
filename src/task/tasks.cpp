// A task's life: beginning, waking, the loop that resumes its coroutines, and their destruction.

#include "task/tasks.hpp"

#include <coroutine>

namespace tactus::detail {
namespace {

std::coroutine_handle<> handle_of(const Coroutine& coroutine) noexcept {
    return std::coroutine_handle<>::from_address(coroutine.address);
}

// Gives what `from` owns to its parent, which has the same entity and clock, and is as frozen as it is.
void bequeath(Core& core, Index from) noexcept {
    Node& giver = core.node(from);
    for (Index at = giver.first_child; at != 0;) {
        const Index child = std::exchange(at, core.node(at).siblings.next);
        if (is_part(core.node(child).kind)) continue;
        unlink(giver.first_child, child, core.state.nodes.siblings());
        link_last(core.node(giver.parent).first_child, child, core.state.nodes.siblings());
        core.node(child).parent = giver.parent;
    }
}

}  // namespace

void destroy_coroutine(Coroutine& coroutine) noexcept {
    handle_of(coroutine).destroy();
}

Handle Tasks::spawn(const Launch& launch, const Source& function) {
    if (!check_given(core, function, launch.where)) return {};
    return start_work(core, KindId::task, launch, [&](NodeRef node) { node->data = core.keep(function); });
}

bool Tasks::owns(Index node) const noexcept {
    if (fiber_count_ == 0) return false;
    for (Index at = core.node(node).parent; at != 0; at = core.node(at).parent) {
        const KindId kind = core.node(at).kind;
        if ((kind == KindId::task || kind == KindId::branch) && has_fiber(at)) return true;
    }
    return false;
}

Fiber& Tasks::add_fiber(Index node, Fiber* task) {
    core.node(node).set(Node::begun);
    core.node(node).data = storage.allocate(sizeof(Fiber));
    ++fiber_count_;
    Fiber& fiber = *::new (storage.get(Ref(core.node(node).data))) Fiber();
    fiber.node = node;
    fiber.tasks = this;
    fiber.task = task != nullptr ? task : &fiber;
    fiber.order = core.timeline().next_seq++;
    return fiber;
}

void Tasks::begin(Index task) {
    const Ref function(core.node(task).data);
    Fiber& fiber = add_fiber(task, nullptr);
    fiber.function = function;
    fiber.context = core.context(task);
    begin_work(core, core.at(task));

    void* made = nullptr;
    void* const result = static_cast<void*>(&made);
    if (!core.type_of(function)->invoke(core.object(function), fiber.context, nullptr, result)) return;
    fiber.top = static_cast<Coroutine*>(made);
    if (fiber.top == nullptr)
        return fail(core, task, ErrorCode::wrong_state,
                    {"its function returned a Task that had been moved from"});
    fiber.top->fiber = &fiber;
    if (fiber.top->borrowed != nullptr && fiber.top->borrowed != &fiber.context)
        return fail(
            core, task, ErrorCode::wrong_type,
            {"its coroutine refers to a copy of the context, which is gone; take the context by value"});
    wake(fiber);
}

void Tasks::wake(Fiber& fiber) {
    core.unschedule(core.node(fiber.node));
    // The messages that a waiter holds have destructors, which may end the task.
    if (fiber.helper != 0) end(core, std::exchange(fiber.helper, {}));
    Ready ready(core.id_scratch);
    drive(fiber, ready);
    while (!ready.empty()) {
        const Index next = core.state.nodes.find(ready.pop_back());
        if (next == 0) continue;
        const Pin pin(core, next);
        drive(fiber_of(next), ready);
    }
}

void Tasks::drive(Fiber& fiber, Ready& ready) {
    const Node& node = core.node(fiber.node);
    TACTUS_ASSERT(node.has(Node::pinned));
    while (!node.ended()) {
        if (node.has(Node::frozen)) [[unlikely]]
            return core.schedule_urgently(fiber.node);
        // Until here a coroutine that has returned stays on top, so that a cancellation finds it.
        if (fiber.step == Fiber::Step::returned) fiber.top = fiber.top->caller;
        fiber.step = Fiber::Step::resume;
        const std::coroutine_handle<> handle = handle_of(*fiber.top);
        {
            const Running running(fiber);
            handle.resume();
        }
        if (fiber.step == Fiber::Step::call) continue;
        if (node.ended()) return;
        if (fiber.step == Fiber::Step::fork) return start_branches(fiber, ready);
        if (!handle.done()) return;
        if (fiber.top->caller == nullptr)
            return fiber.task == &fiber ? end(core, fiber.node, succeeded) : finish_branch(fiber, ready);
        fiber.step = Fiber::Step::returned;
    }
}

void Tasks::start_branches(Fiber& parent, Ready& ready) {
    Fork& fork = *parent.fork;
    for (Branch& branch : fork.branches) {
        Fiber& fiber = add_fiber(core.add_part(KindId::branch, parent.node), parent.task);
        fiber.position = static_cast<std::uint32_t>(fork.running++);
        fiber.top = branch.coroutine.release();
        fiber.top->fiber = &fiber;
        branch.node = core.id<Owner>(fiber.node);
    }
    for (std::size_t i = fork.running; i-- > 0;) ready.push_back(fork.branches[i].node.integer());
}

void Tasks::finish_branch(Fiber& branch, Ready& ready) {
    Fiber& parent = fiber_of(core.node(branch.node).parent);
    Fork& fork = *parent.fork;
    const bool decides = --fork.running == 0 || fork.first_wins || branch.top->threw;
    fork.branches[branch.position].coroutine = OwnedCoroutine(std::exchange(branch.top, nullptr));
    bequeath(core, branch.node);
    if (!decides) return end(core, branch.node);

    fork.last = branch.position;
    Scratch<Index> all(core.scratch);
    for (const Branch& each : fork.branches) all.push_back(core.find(each.node));
    end_all(core, all, cancelled(Reason::owner_ended));
    // A loser that is on the call stack may refer to the parent's temporaries, so the parent waits for it.
    if (fork.running == 0) {
        ready.push_back(core.state.nodes.id(parent.node));
    } else {
        parent.step = Fiber::Step::join;
    }
}

void Tasks::destroy_coroutines(Fiber& fiber) {
    if (fiber.top == nullptr) return;
    const Running running(fiber);
    while (fiber.top != nullptr) destroy_coroutine(*std::exchange(fiber.top, fiber.top->caller));
    if (fiber.task == &fiber) return;
    Fiber& parent = fiber_of(core.node(fiber.node).parent);
    if (--parent.fork->running == 0 && parent.step == Fiber::Step::join && !core.node(parent.node).ended())
        core.schedule_urgently(parent.node);
}

Index Tasks::FiberKind::owner_for(NodeRef node, std::uint32_t /*part*/) {
    const Fiber* running = tasks_.has_fiber(node) ? tasks_.fiber_of(node).running : nullptr;
    return running != nullptr ? running->node : node;
}

std::string_view Tasks::FiberKind::name(Index node) const {
    return core().object_name(tasks_.function_of(core().work_of(node)));
}

// Coroutines are large, so each is fetched while an earlier one runs. Its header is just before its promise.
void Tasks::FiberKind::fetch_next() const noexcept {
    if (!upcoming_.all().empty())
        prefetch_lines(reinterpret_cast<void*>(reinterpret_cast<std::uintptr_t>(upcoming_.pop()) - 16), 4);
}

void Tasks::FiberKind::prefetch(Fetched<const Node*> nodes) const noexcept {
    Gathered<const Fiber*> fibers;
    for (const Node* node : nodes) {
        if (!node->has(Node::begun)) continue;
        fibers.add(static_cast<const Fiber*>(tasks_.storage.get(Ref(node->data))));
        prefetch_lines(&fibers.all().back()->node, 2);
    }
    for (upcoming_.clear(); !fibers.all().empty();) upcoming_.add(fibers.pop()->top);
    for (int i = 0; i < 3; ++i) fetch_next();
}

void Tasks::FiberKind::fire(NodeRef node) {
    fetch_next();
    if (!tasks_.has_fiber(node)) return tasks_.begin(node);
    tasks_.wake(tasks_.fiber_of(node));
}

void Tasks::FiberKind::release(NodeRef node) {
    if (!tasks_.has_fiber(node)) return core().discard(Ref(node->data));
    Fiber& fiber = tasks_.fiber_of(node);
    tasks_.destroy_coroutines(fiber);
    core().discard(fiber.function);
    tasks_.storage.free(Ref(node->data));
    --tasks_.fiber_count_;
}

void Tasks::FiberKind::tick(Index node, std::uint32_t /*cookie*/, Flicks /*dt*/) {
    Fiber& fiber = tasks_.fiber_of(node);
    const bool over = fiber.probe != nullptr
                          ? probe_accepts(fiber, nullptr)
                          : fiber.asked_in != core().state.frames.number && --fiber.frames_left == 0;
    if (over && !core().node(node).ended()) tasks_.wake(fiber);
}

void Tasks::FiberKind::notify(NodeRef node, std::uint32_t cookie, Outcome outcome) {
    Fiber& fiber = tasks_.fiber_of(node);
    if (cookie == work_cookie) {
        *fiber.outcome = outcome;
    } else {
        fiber.probe->missed = outcome.reason;
    }
    fiber.helper = 0;
    tasks_.wake(fiber);
}

bool Tasks::FiberKind::wants(Index node, const Delivery& delivery) {
    // A filter that delivers a message is not asked about that one too.
    Fiber& fiber = tasks_.fiber_of(node);
    if (std::exchange(fiber.filtering, true)) return false;
    const bool wanted = probe_accepts(fiber, delivery.contents);
    fiber.filtering = false;
    return wanted;
}

bool Tasks::FiberKind::hear(NodeRef node, const Delivery& delivery) {
    Fiber& fiber = tasks_.fiber_of(node);
    fiber.helper = 0;
    if (!fiber.probe->filters && !probe_accepts(fiber, delivery.contents)) return false;
    tasks_.wake(fiber);
    return true;
}

}  // namespace tactus::detail
