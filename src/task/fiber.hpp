#pragma once

// A fiber is one line of control in a task, with its coroutines. Like them, it is outside the rewound state.
// It waits for one thing: its node's own agenda entry is its sleep or timeout, and a poll, waiter or watcher
// under it stands for the rest.

#include "core/node.hpp"
#include "task/sorts.hpp"

#include <tactus/detail/coroutine.hpp>

#include <coroutine>

namespace tactus::detail {

class Tasks;

// Tells the end of awaited work from a question that was dropped.
inline constexpr std::uint32_t work_cookie = 1;

inline constexpr KindSet is_task([](const KindTraits& row) {
    return row.id == KindId::task || row.id == KindId::durable_task;
});
inline constexpr KindSet is_branch([](const KindTraits& row) {
    return row.id == KindId::branch || row.id == KindId::durable_branch;
});
inline constexpr KindSet is_durable_kind([](const KindTraits& row) {
    return row.id == KindId::durable_task || row.id == KindId::durable_branch;
});

// What a fiber waits for. It is blank while the fiber runs.
struct Wait {
    Sort sort = Sort::none;
    bool needs_player = false;
    std::uint16_t type_number = 0;  // of its message
    TextId label = 0;

    [[nodiscard]] TypeId type() const noexcept { return TypeId(type_number); }
};

// The part of a fiber that is logical state. That of a durable task is rewound.
struct FiberState {
    std::uint64_t order = 0;     // among per-frame work
    std::uint64_t asked_in = 0;  // the number of the update in which a wait for frames began
    std::int64_t frames_left = 0;
    Wait wait{};
    Index helper = 0;  // the poll, waiter or watcher of its wait
    bool met = false;  // its condition held, and its code has yet to be told
};

// What a call of a `Durable` does while a fiber's code runs.
enum class CallMode : std::uint8_t {
    journalled,
    direct,  // inside another such call, a condition or a filter
    ignored  // its coroutines are being destroyed
};

struct Fiber {
    enum class Step : std::uint8_t {
        resume,      // the coroutine on top goes on, at once or when its wait is over
        call,        // it has just put another on top
        returned,    // the one on top is done, and its caller goes on
        fork,        // it waits for its branches
        join,        // it waits only for its cancelled branches to leave the call stack
        checkpoint,  // its function is to be called again
    };

    Context context{Origin()};   // of a task; a `Context&` parameter refers to it
    Ref function = 0;            // of a plain task
    std::uint32_t position = 0;  // of a branch, in its fork
    Fiber* parent = nullptr;     // of a branch
    union {
        Probe* probe = nullptr;
        Outcome* outcome;
        Fork* fork;
    };
    FiberState own_state;  // unused once a durable fiber has a node

    // A wake from sleep needs only the rest, and the end of the state.
    Index node = 0;  // zero during a rebuild
    Step step = Step::resume;
    bool filtering = false;
    bool durable = false;
    CallMode calls = CallMode::journalled;
    FiberState* state = &own_state;
    Coroutine* top = nullptr;  // null for a branch that has handed its coroutine back
    Tasks* tasks = nullptr;
    Fiber* task = nullptr;     // the outermost fiber of its task
    Fiber* running = nullptr;  // of a task: the fiber whose code is running, if any
};

// While this lives, what is started through the task's context belongs to `fiber`.
class Running : Fixed {
public:
    explicit Running(Fiber& fiber) noexcept
        : task_(*fiber.task), outer_(std::exchange(task_.running, &fiber)) {}
    ~Running() { task_.running = outer_; }

private:
    Fiber& task_;
    Fiber* outer_;
};

// The same, for code that is no part of the journal.
class RunningAside : Running {
public:
    RunningAside(Fiber& fiber, CallMode calls) noexcept
        : Running(fiber), fiber_(fiber), outer_(std::exchange(fiber.calls, calls)) {}
    ~RunningAside() { fiber_.calls = outer_; }

private:
    Fiber& fiber_;
    CallMode outer_;
};

inline std::coroutine_handle<> handle_of(const Coroutine& coroutine) noexcept {
    return std::coroutine_handle<>::from_address(coroutine.address);
}

// Runs the fiber up to its next co_await or co_return. Returns the coroutine that ran.
TACTUS_INLINE std::coroutine_handle<> resume_top(Fiber& fiber) {
    // Until here a coroutine that has returned stays on top, so that a cancellation finds it.
    if (fiber.step == Fiber::Step::returned) fiber.top = fiber.top->caller;
    fiber.step = Fiber::Step::resume;
    const std::coroutine_handle<> handle = handle_of(*fiber.top);
    const Running running(fiber);
    handle.resume();
    return handle;
}

// Gives a new fiber the next branch of its parent's fork.
inline void take_branch(Fiber& fiber, Fiber& parent, Branch& branch) noexcept {
    fiber.parent = &parent;
    fiber.position = static_cast<std::uint32_t>(parent.fork->running++);
    fiber.state->wait.sort = Sort::start;
    fiber.top = branch.coroutine.release();
    fiber.top->fiber = &fiber;
}

// Gives the fork the coroutine of a branch that has returned. True if that ends the fork's wait.
inline bool hand_back(Fiber& branch) noexcept {
    Fork& fork = *branch.parent->fork;
    const bool decides = --fork.running == 0 || fork.first_wins || branch.top->threw;
    fork.branches[branch.position].coroutine = OwnedCoroutine(std::exchange(branch.top, nullptr));
    if (decides) fork.last = branch.position;
    return decides;
}

// Destroys the fiber's coroutines, innermost first. False if it had none.
inline bool destroy_coroutines(Fiber& fiber) noexcept {
    if (fiber.top == nullptr) return false;
    const RunningAside running(fiber, CallMode::ignored);
    while (fiber.top != nullptr) destroy_coroutine(*std::exchange(fiber.top, fiber.top->caller));
    if (fiber.parent != nullptr) --fiber.parent->fork->running;
    return true;
}

// Runs the condition or filter of the fiber's wait.
inline bool probe_accepts(Fiber& fiber, const void* contents) noexcept {
    if (fiber.probe->accepts == nullptr) return true;
    const RunningAside running(fiber, CallMode::direct);
    return fiber.probe->accepts(*fiber.probe, fiber.task->context, contents);
}

}  // namespace tactus::detail
