#pragma once

// Durable tasks.
//
// What is rewound of one is its function as it began, its journal, and what each of its fibers waits for. Its
// coroutines are a cache, called its frame. The frame is good while its stamp is that of the journal; when it
// is needed and is not there, a `Rebuild` makes it by running the function against the journal.

#include "core/report.hpp"
#include "task/journal.hpp"

namespace tactus::detail {

class Rebuild;
struct TaskFrame;

inline constexpr std::uint32_t max_journal_length = 1'000'000;

struct DurableFiber : Fiber {
    TaskFrame* frame = nullptr;
    Links<DurableFiber*> by_age{};  // in its frame; `previous` is null for the task's own
    Ref block = 0;
    RecordIndex record = 0;  // zero while it has no node
    std::uint32_t number = 0;
    // For a rebuild, which has no nodes to tell:
    bool ended = false;
    bool on_stack = false;
    bool decided = false;  // its fork's wait is over
};

inline DurableFiber& as_durable(Fiber& fiber) noexcept {
    TACTUS_ASSERT(fiber.durable);
    return static_cast<DurableFiber&>(fiber);
}

struct TaskFrame : Fixed {
    DurableFiber task;
    Owner id;
    DurableFiber* newest = &task;
    Ref function = 0;  // the copy that the coroutines work on
    std::uint64_t stamp = 0;
    std::uint32_t fiber_count = 1;  // since the journal began
    std::uint32_t checkpoints = 0;  // since the last wait
    Rebuild* rebuild = nullptr;
    // Its code has no true values to go on with: it has strayed or failed. This counts its calls since.
    bool broken = false;
    std::uint32_t vain_calls = 0;
};

class Durables : Fixed {
public:
    Durables(Tasks& layer, Core& shared, TaskState& rewound) noexcept
        : tasks(layer), core(shared), state(rewound) {}

    [[nodiscard]] DurableRecord& record_of(Index node) const noexcept {
        TACTUS_ASSERT(is_durable_kind(core.node(node).kind));
        return state.records[core.node(node).data];
    }
    // Null if its frame is not there.
    [[nodiscard]] DurableFiber* find(const Node& node) const noexcept {
        return node.data < fibers_.size() ? fibers_[node.data] : nullptr;
    }
    [[nodiscard]] DurableFiber* find(Index node) const noexcept { return find(core.node(node)); }
    // Rebuilds the frame if need be. Null if that strayed, and the task has failed.
    DurableFiber* fiber_of(Index node);

    // ---- For the loop that drives a task

    // Makes a task durable, and returns its fiber, which has yet to call the function.
    DurableFiber& begin(Index task);
    Fiber& add_branch(Fiber& parent, Branch& branch);
    // These write to the journal. The first may fail the task.
    void note_wake(Fiber& woken);
    void note_pause(Fiber& fiber) { append(as_durable(fiber), {.what = {Sort::pause}}); }
    // False if the task has failed.
    bool checkpoint(Fiber& fiber);
    void release(Index node);
    // Drops each frame whose journal a restore or a load has changed.
    void rewound();

    // ---- For the task's code, in journal_calls.cpp

    Verdict call(Owner task, Context& context, const DurableCall& call) noexcept;
    bool patched(Owner task, std::string_view name) noexcept;
    // Null unless that is a durable task whose code may be running.
    [[nodiscard]] TaskFrame* frame_of(Owner task) const noexcept;

    // ---- For a rebuild

    TaskFrame& make_frame(Index task);
    // Calls a new copy of `function`. False if that gave no coroutine.
    bool call_function(TaskFrame& frame, Ref function);
    DurableFiber& add_fiber(TaskFrame& frame);
    void attach(DurableFiber& fiber, Index node);
    void remove_branch(DurableFiber& fiber) noexcept;
    void drop(TaskFrame& frame) noexcept;
    std::uint64_t new_stamp() noexcept { return ++last_stamp; }

    Tasks& tasks;
    Core& core;
    TaskState& state;
    std::uint64_t last_stamp = 0;
    // The frame that is being rebuilt or dropped, which its node does not lead to.
    TaskFrame* detached = nullptr;
    Vec<const JournalEntry*> entry_scratch{core.memory};
    Vec<DurableFiber*> fiber_scratch{core.memory};

private:
    void set_up(DurableFiber& fiber, TaskFrame& frame, Ref block) const noexcept;
    // Returns the journal, for the fiber's next entry.
    Journal& journal_to_change(DurableFiber& fiber) noexcept;
    void append(DurableFiber& fiber, JournalEntry entry, std::span<const std::byte> bytes = {});
    // Whether the journal has room; else the task fails.
    bool check_room(DurableFiber& fiber);
    // Fails the task, whose code is still running.
    void break_off(TaskFrame& frame, ErrorCode code, Pieces text);
    bool record_call(DurableFiber& fiber, Context& context, const DurableCall& call);

    Vec<DurableFiber*> fibers_{core.memory};  // by record
    Vec<std::byte> result_scratch_{core.memory};
};

}  // namespace tactus::detail
