// A durable task's life: its frame, and the entries that the library writes by itself.

#include "task/rebuild.hpp"
#include "task/tasks.hpp"

namespace tactus::detail {

void Durables::set_up(DurableFiber& fiber, TaskFrame& frame, Ref block) const noexcept {
    fiber.durable = true;
    fiber.tasks = &tasks;
    fiber.task = &frame.task;
    fiber.frame = &frame;
    fiber.block = block;
}

TaskFrame& Durables::make_frame(Index task) {
    const Ref block = tasks.storage.allocate(sizeof(TaskFrame));
    TaskFrame& frame = *::new (tasks.storage.get(block)) TaskFrame();
    set_up(frame.task, frame, block);
    frame.task.context = core.context(task);
    frame.id = core.id<Owner>(task);
    frame.stamp = record_of(task).stamp;
    return frame;
}

DurableFiber& Durables::add_fiber(TaskFrame& frame) {
    const Ref block = tasks.storage.allocate(sizeof(DurableFiber));
    DurableFiber& fiber = *::new (tasks.storage.get(block)) DurableFiber();
    set_up(fiber, frame, block);
    fiber.number = frame.fiber_count++;
    fiber.by_age.previous = std::exchange(frame.newest, &fiber);
    fiber.by_age.previous->by_age.next = &fiber;
    return fiber;
}

void Durables::attach(DurableFiber& fiber, Index node) {
    fiber.node = node;
    fiber.record = core.node(node).data;
    fiber.state = &record_of(node).state;
    if (fiber.record >= fibers_.size()) fibers_.resize(fiber.record + 1, nullptr);
    fibers_[fiber.record] = &fiber;
    if (fiber.parent != nullptr) fiber.parent->fork->branches[fiber.position].node = core.id<Owner>(node);
}

void Durables::remove_branch(DurableFiber& fiber) noexcept {
    TACTUS_ASSERT(fiber.top == nullptr && fiber.parent != nullptr);
    const auto [next, previous] = fiber.by_age;
    previous->by_age.next = next;
    (next != nullptr ? next->by_age.previous : fiber.frame->newest) = previous;
    if (fiber.record != 0) fibers_[fiber.record] = nullptr;
    tasks.storage.free(fiber.block);
}

// It touches no node and no record, which may be another task's by now. A branch is newer than its parent.
void Durables::drop(TaskFrame& frame) noexcept {
    for (DurableFiber* at = frame.newest; at != nullptr; at = at->by_age.previous) {
        if (at->record != 0) fibers_[std::exchange(at->record, 0)] = nullptr;
    }
    TaskFrame* const outer = std::exchange(detached, &frame);
    while (frame.newest != &frame.task) {
        destroy_coroutines(*frame.newest);
        remove_branch(*frame.newest);
    }
    destroy_coroutines(frame.task);
    if (frame.function != 0) {
        const RunningAside running(frame.task, CallMode::ignored);
        tasks.storage.free(frame.function);
    }
    detached = outer;
    tasks.storage.free(frame.task.block);
}

bool Durables::call_function(TaskFrame& frame, Ref function) {
    const Type& type = *core.type_of(function);
    TACTUS_ASSERT(type.durable && frame.function == 0);
    frame.function = tasks.storage.make({.type = &type, .object = core.object(function)});
    DurableFiber& fiber = frame.task;
    fiber.step = Fiber::Step::resume;
    void* made = nullptr;
    const Running running(fiber);
    type.invoke(tasks.storage.get(frame.function), fiber.context, nullptr, static_cast<void*>(&made));
    fiber.top = static_cast<Coroutine*>(made);
    if (fiber.top != nullptr) fiber.top->fiber = &fiber;
    return fiber.top != nullptr;
}

DurableFiber& Durables::begin(Index task) {
    Node& node = core.node(task);
    node.kind = KindId::durable_task;
    node.data = state.records.add(
        {.state = {.order = core.timeline().next_seq++}, .function = Ref(node.data), .stamp = new_stamp()});
    DurableFiber& fiber = make_frame(task).task;
    attach(fiber, task);
    return fiber;
}

Fiber& Durables::add_branch(Fiber& parent, Branch& branch) {
    DurableFiber& fiber = add_fiber(*as_durable(parent).frame);
    const NodeRef node = core.add_part(KindId::durable_branch, parent.node);
    node->set(Node::begun);
    node->data = state.records.add(
        {.state = {.order = core.timeline().next_seq++}, .number = fiber.number, .adopted = branch.adopted});
    attach(fiber, node);
    return fiber;
}

DurableFiber* Durables::fiber_of(Index node) {
    if (DurableFiber* fiber = find(node)) return fiber;
    const Index task = core.work_of(node);
    std::pmr::string fault(&core.memory);
    {
        Rebuild rebuild(*this, task);
        rebuild.run() ? rebuild.keep() : void(fault = rebuild.fault());
    }
    if (fault.empty()) return find(node);
    fail(core, task, ErrorCode::out_of_sync, {fault});
    return nullptr;
}

Journal& Durables::journal_to_change(DurableFiber& fiber) noexcept {
    DurableRecord& record = state.records[fiber.frame->task.record];
    fiber.frame->stamp = record.stamp = new_stamp();
    return record.journal;
}

void Durables::append(DurableFiber& fiber, JournalEntry entry, std::span<const std::byte> bytes) {
    entry.fiber = fiber.number;
    journal_to_change(fiber).append(tasks.storage, entry, bytes);
}

void Durables::break_off(TaskFrame& frame, ErrorCode code, Pieces text) {
    frame.broken = true;
    fail(core, frame.task.node, code, text);
}

bool Durables::check_room(DurableFiber& fiber) {
    if (state.records[fiber.frame->task.record].journal.length() < max_journal_length) return true;
    break_off(*fiber.frame, ErrorCode::limit_reached,
              {"its journal is full, at ", max_journal_length,
               " entries; add a checkpoint, with co_await ctx.checkpoint()"});
    return false;
}

void Durables::note_wake(Fiber& woken) {
    DurableFiber& fiber = as_durable(woken);
    const FiberState& own = *fiber.state;
    const Sort sort = own.wait.sort;
    if (sort == Sort::none || core.node(fiber.node).ended() || !check_room(fiber)) return;
    if (sort != Sort::start && !traits_of(sort).is_fork) fiber.frame->checkpoints = 0;

    JournalEntry entry{.what = own.wait, .fiber = fiber.number};
    entry.what.needs_player = false;
    if (sort == Sort::work) entry.outcome = *fiber.outcome;
    if (sort == Sort::condition) entry.outcome = own.met ? succeeded : failed(Reason::timed_out);
    if (!traits_of(sort).has_message) return append(fiber, entry);
    entry.outcome = fiber.probe->missed == Reason::none ? succeeded : failed(fiber.probe->missed);
    if (!entry.outcome) return append(fiber, entry);

    const Type* const type = core.names.type(own.wait.type()).type;
    void* const contents = const_cast<void*>(tasks.messages.current->contents);
    const bool has_contents = type != nullptr && type->copy != nullptr;
    const Caught caught{tasks.messages.current_envelope(),
                        has_contents ? tasks.storage.make({type, contents}) : 0};
    journal_to_change(fiber).append(tasks.storage, entry, caught);
}

bool Durables::checkpoint(Fiber& fiber) {
    TaskFrame& frame = *as_durable(fiber).frame;
    if (++frame.checkpoints > core.config.max_chain_depth) {
        fail(core, fiber.node, ErrorCode::runaway,
             {"it made ", frame.checkpoints, " checkpoints without waiting"});
        return false;
    }
    DurableRecord& record = record_of(fiber.node);
    destroy_coroutines(fiber);
    {
        const RunningAside running(fiber, CallMode::ignored);
        // A named function's captures are not state.
        if (record.function < permanent_bit) {
            const Source latest{tasks.storage.type(frame.function), tasks.storage.get(frame.function), true};
            core.discard(std::exchange(record.function, core.keep(latest)));
        }
        tasks.storage.free(std::exchange(frame.function, {}));
        journal_to_change(frame.task).release();
    }
    frame.fiber_count = 1;
    record.state.wait = {};
    return !core.node(fiber.node).ended() && tasks.check_made(fiber, call_function(frame, record.function));
}

void Durables::release(Index node) {
    DurableRecord& record = record_of(node);
    if (const Index adopted = core.find(record.adopted)) end(core, adopted);
    // A restore ends everything first if there are destructors to run, and may still have a use for the
    // frame.
    DurableFiber* const fiber = core.quiet && core.closing ? nullptr : find(node);
    if (fiber != nullptr && fiber->parent == nullptr) {
        drop(*fiber->frame);
    } else if (fiber != nullptr) {
        if (destroy_coroutines(*fiber)) {
            append(*fiber, {.what = {Sort::drop}});
            tasks.rejoin(*fiber->parent);
        }
        remove_branch(*fiber);
    }
    DurableRecord old = std::exchange(record, {});
    state.records.remove(core.node(node).data);
    old.journal.release();
    core.discard(old.function);
}

void Durables::rewound() {
    // A destructor may reach another task, so no stale frame is left to be found while one runs.
    Scratch<DurableFiber*> stale(fiber_scratch);
    for (DurableFiber*& fiber : fibers_) {
        if (fiber == nullptr) continue;
        const TaskFrame& frame = *fiber->frame;
        if (frame.task.record < state.records.size() && frame.task.record != 0 &&
            state.records[frame.task.record].stamp == frame.stamp)
            continue;
        if (fiber == &frame.task) stale.push_back(fiber);
        std::exchange(fiber, nullptr)->record = 0;
    }
    while (!stale.empty()) drop(*stale.pop_back()->frame);
}

}  // namespace tactus::detail
