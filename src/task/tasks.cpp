// A task's life: beginning, waking, the loop that resumes its coroutines, and their destruction.

#include "task/tasks.hpp"

namespace tactus::detail {
namespace {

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
        if ((kind == KindId::task || kind == KindId::branch) && has_begun(at)) return true;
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
    fiber.own_state.order = core.timeline().next_seq++;
    return fiber;
}

bool Tasks::check_made(Fiber& fiber, bool made) {
    // A function that threw has failed already.
    if (!made && !core.node(fiber.node).ended())
        fail(core, fiber.node, ErrorCode::wrong_state,
             {"its function returned a Task that had been moved from"});
    return made;
}

void Tasks::begin(Index task) {
    const Ref function(core.node(task).data);
    if (core.type_of(function)->durable) {
        DurableFiber& fiber = durables.begin(task);
        begin_work(core, core.at(task));
        if (check_made(fiber, durables.call_function(*fiber.frame, function))) wake(fiber, core.at(task));
        return;
    }
    Fiber& fiber = add_fiber(task, nullptr);
    fiber.function = function;
    fiber.context = core.context(task);
    begin_work(core, core.at(task));

    void* made = nullptr;
    void* const result = static_cast<void*>(&made);
    if (!core.type_of(function)->invoke(core.object(function), fiber.context, nullptr, result)) return;
    if (!check_made(fiber, made != nullptr)) return;
    fiber.top = static_cast<Coroutine*>(made);
    fiber.top->fiber = &fiber;
    if (fiber.top->borrowed != nullptr && fiber.top->borrowed != &fiber.context)
        return fail(
            core, task, ErrorCode::wrong_type,
            {"its coroutine refers to a copy of the context, which is gone; take the context by value"});
    wake(fiber, core.at(task));
}

void Tasks::wake(Fiber& fiber, NodeRef node) {
    core.unschedule(*node.node);
    // The messages that a waiter holds have destructors, which may end the task.
    if (fiber.state->helper != 0) end(core, std::exchange(fiber.state->helper, {}));
    for (std::size_t ready = drive(fiber, *node.node); ready != 0; --ready) {
        const NodeRef next = core.state.nodes.find(core.id_scratch.pop_back());
        if (next == 0) continue;
        const Pin pin(core, next);
        ready += drive(fiber.durable ? *durables.find(*next.node) : plain_fiber(next), *next.node);
    }
}

// Rebuild::drive follows this loop.
std::size_t Tasks::drive(Fiber& fiber, const Node& node) {
    TACTUS_ASSERT(node.has(Node::pinned));
    if (fiber.durable) durables.note_wake(fiber);
    fiber.state->wait = {};
    while (!node.ended()) {
        if (node.has(Node::frozen)) [[unlikely]] {
            halt(fiber);
            break;
        }
        const std::coroutine_handle<> handle = resume_top(fiber);
        if (fiber.step != Fiber::Step::resume) {
            if (fiber.step == Fiber::Step::call || node.ended()) continue;
            if (fiber.step == Fiber::Step::fork) return start_branches(fiber);
            if (!durables.checkpoint(fiber)) break;
        } else if (!handle.done() || node.ended()) {
            break;
        } else if (fiber.top->caller != nullptr) {
            fiber.step = Fiber::Step::returned;
        } else if (fiber.parent != nullptr) {
            return finish_branch(fiber);
        } else {
            end(core, fiber.node, succeeded);
        }
    }
    return 0;
}

TACTUS_RARE void Tasks::halt(Fiber& fiber) {
    fiber.state->wait = {Sort::resume};
    if (fiber.durable) durables.note_pause(fiber);
    core.schedule_urgently(fiber.node);
}

std::size_t Tasks::start_branches(Fiber& parent) {
    Fork& fork = *parent.fork;
    for (Branch& branch : fork.branches) {
        Fiber& fiber = parent.durable ? durables.add_branch(parent, branch)
                                      : add_fiber(core.add_part(KindId::branch, parent.node), parent.task);
        take_branch(fiber, parent, branch);
        branch.node = core.id<Owner>(fiber.node);
    }
    for (std::size_t i = fork.running; i-- > 0;) core.id_scratch.push_back(fork.branches[i].node.integer());
    return fork.running;
}

std::size_t Tasks::finish_branch(Fiber& branch) {
    Fiber& parent = *branch.parent;
    const Fork& fork = *parent.fork;
    const bool decides = hand_back(branch);
    bequeath(core, branch.node);
    if (!decides) return end(core, branch.node), 0;

    Scratch<Index> all(core.scratch);
    for (const Branch& each : fork.branches) all.push_back(core.find(each.node));
    end_all(core, all, cancelled(Reason::owner_ended));
    // A loser that is on the call stack may refer to the parent's temporaries, so the parent waits for it.
    if (fork.running != 0) {
        parent.step = Fiber::Step::join;
        return 0;
    }
    core.id_scratch.push_back(core.state.nodes.id(parent.node));
    return 1;
}

void Tasks::rejoin(Fiber& parent) {
    if (parent.fork->running == 0 && parent.step == Fiber::Step::join && !core.node(parent.node).ended())
        core.schedule_urgently(parent.node);
}

template <bool Durable>
TACTUS_INLINE Fiber* Tasks::FiberKind<Durable>::fiber_of(Index node) const {
    if constexpr (Durable) return tasks_.durables.fiber_of(node);
    return &tasks_.plain_fiber(node);
}

template <bool Durable>
Index Tasks::FiberKind<Durable>::owner_for(NodeRef node, std::uint32_t /*part*/) {
    if (!tasks_.has_begun(node)) return node;
    const Fiber* const task = Durable ? tasks_.durables.find(node) : &tasks_.plain_fiber(node);
    return task != nullptr && task->running != nullptr ? task->running->node : node;
}

template <bool Durable>
std::string_view Tasks::FiberKind<Durable>::name(Index node) const {
    return core().object_name(tasks_.function_of(core().work_of(node)));
}

// Coroutines are large, so each is fetched while an earlier one runs. Its header is just before its promise.
template <bool Durable>
void Tasks::FiberKind<Durable>::fetch_next() const noexcept {
    if (!upcoming_.all().empty())
        prefetch_lines(reinterpret_cast<void*>(reinterpret_cast<std::uintptr_t>(upcoming_.pop()) - 16), 4);
}

template <bool Durable>
void Tasks::FiberKind<Durable>::prefetch(Fetched<const Node*> nodes) const noexcept {
    Gathered<const Fiber*> fibers;
    for (const Node* node : nodes) {
        if (!node->has(Node::begun)) continue;
        const auto* const fiber = Durable ? tasks_.durables.find(*node)
                                          : static_cast<const Fiber*>(tasks_.storage.get(Ref(node->data)));
        if (fiber == nullptr) continue;
        fibers.add(fiber);
        prefetch_lines(&fiber->own_state.wait, 2);
    }
    for (upcoming_.clear(); !fibers.all().empty();) upcoming_.add(fibers.pop()->top);
    for (int i = 0; i < 3; ++i) fetch_next();
}

template <bool Durable>
void Tasks::FiberKind<Durable>::fire(NodeRef node) {
    fetch_next();
    if (!node->has(Node::begun)) return tasks_.begin(node);
    if (Fiber* fiber = fiber_of(node)) tasks_.wake(*fiber, node);
}

template <bool Durable>
void Tasks::FiberKind<Durable>::release(NodeRef node) {
    if constexpr (Durable) return tasks_.durables.release(node);
    if (!node->has(Node::begun)) return core().discard(Ref(node->data));
    Fiber& fiber = tasks_.plain_fiber(node);
    if (destroy_coroutines(fiber) && fiber.parent != nullptr) tasks_.rejoin(*fiber.parent);
    core().discard(fiber.function);
    tasks_.storage.free(Ref(node->data));
    --tasks_.fiber_count_;
}

template <bool Durable>
void Tasks::FiberKind<Durable>::tick(Index node, std::uint32_t /*cookie*/, Flicks /*dt*/) {
    FiberState& state = Durable ? tasks_.durables.record_of(node).state : tasks_.plain_fiber(node).own_state;
    const bool counts = state.wait.sort == Sort::frames;
    if (counts && (state.asked_in == core().state.frames.number || --state.frames_left != 0)) return;
    Fiber* const fiber = fiber_of(node);
    if (fiber == nullptr || (!counts && !probe_accepts(*fiber, nullptr))) return;
    state.met = !counts;
    if (!core().node(node).ended()) tasks_.wake(*fiber, core().at(node));
}

template <bool Durable>
void Tasks::FiberKind<Durable>::notify(NodeRef node, std::uint32_t cookie, Outcome outcome) {
    Fiber* const fiber = fiber_of(node);
    if (fiber == nullptr) return;
    if (cookie == work_cookie) {
        *fiber->outcome = outcome;
    } else {
        fiber->probe->missed = outcome.reason;
    }
    fiber->state->helper = 0;
    tasks_.wake(*fiber, node);
}

template <bool Durable>
bool Tasks::FiberKind<Durable>::wants(Index node, const Delivery& delivery) {
    // A filter that delivers a message is not asked about that one too.
    Fiber* const fiber = fiber_of(node);
    if (fiber == nullptr || std::exchange(fiber->filtering, true)) return false;
    const bool wanted = probe_accepts(*fiber, delivery.contents);
    fiber->filtering = false;
    return wanted;
}

template <bool Durable>
bool Tasks::FiberKind<Durable>::hear(NodeRef node, const Delivery& delivery) {
    Fiber* const fiber = fiber_of(node);
    if (fiber == nullptr) return false;
    fiber->state->helper = 0;
    Probe& probe = *fiber->probe;
    if (!probe.keep(probe, fiber->task->context, delivery.contents, tasks_.messages.current_envelope()))
        return false;
    probe.missed = Reason::none;
    tasks_.wake(*fiber, node);
    return true;
}

template <bool Durable>
bool Tasks::FiberKind<Durable>::excuses_exception(Index node) const {
    const TaskFrame* const frame =
        Durable ? tasks_.durables.frame_of(core().template id<Owner>(node)) : nullptr;
    return frame != nullptr && (frame->rebuild != nullptr || frame->broken);
}

template <bool Durable>
void Tasks::FiberKind<Durable>::rewound() {
    if (this == static_cast<NodeKind*>(&tasks_.durable_tasks_)) tasks_.durables.rewound();
}

template class Tasks::FiberKind<false>;
template class Tasks::FiberKind<true>;

}  // namespace tactus::detail
