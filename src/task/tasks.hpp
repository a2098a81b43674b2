#pragma once

// Running coroutines.
//
// A task is a node, and each branch of an `any` or an `all` is a part under it. Once begun, each of these has
// a fiber, which is outside the rewound state, as its coroutines are. A fiber waits for one thing: its node's
// own agenda entry is its sleep or timeout, and a poll, waiter or watcher under it stands for the rest.
//
// One loop resumes every coroutine, and follows calls, returns, forks and joins without the agenda. So the
// stack stays flat, and a task that a message wakes is waiting again before that delivery is over.

#include "message/messages.hpp"

#include <tactus/detail/coroutine.hpp>

namespace tactus::detail {

class Savers;
class Tasks;

// Tells the end of awaited work from a question that was dropped.
inline constexpr std::uint32_t work_cookie = 1;

struct Fiber {
    enum class Step : std::uint8_t {
        resume,    // the coroutine on top goes on, at once or when its wait is over
        call,      // it has just put another on top
        returned,  // the one on top is done, and its caller goes on
        fork,      // it waits for its branches
        join,      // it waits only for its cancelled branches to leave the call stack
    };

    Context context{Origin()};   // of a task; a `Context&` parameter refers to it
    std::uint64_t order = 0;     // among per-frame work
    std::uint64_t asked_in = 0;  // the number of the update in which a wait for frames began
    std::int64_t frames_left = 0;
    Ref function = 0;            // of a task
    std::uint32_t position = 0;  // of a branch, in its fork
    union {
        Probe* probe = nullptr;  // null in a wait for frames
        Outcome* outcome;
        Fork* fork;
    };

    // A wake from sleep needs only the rest.
    Index node = 0;
    Index helper = 0;  // the poll, waiter or watcher of its wait
    Step step = Step::resume;
    bool filtering = false;
    Coroutine* top = nullptr;  // null for a branch that has handed its coroutine back
    Tasks* tasks = nullptr;
    Fiber* task = nullptr;     // the outermost fiber of its task
    Fiber* running = nullptr;  // of a task: the fiber whose code is running, if any
};

// The `data` of a task is its function until it begins, and then its fiber; that of a branch is its fiber.
class Tasks {
public:
    Tasks(Core& shared, Messages& store) noexcept : core(shared), messages(store), storage(shared.memory) {}

    Handle spawn(const Launch& launch, const Source& function);
    // Whether a task that has begun owns `node`, directly or not.
    [[nodiscard]] bool owns(Index node) const noexcept;

    [[nodiscard]] bool has_fiber(Index node) const noexcept { return core.node(node).has(Node::begun); }
    Fiber& fiber_of(Index node) noexcept {
        return *static_cast<Fiber*>(storage.get(Ref(core.node(node).data)));
    }
    Ref function_of(Index task) noexcept {
        return has_fiber(task) ? fiber_of(task).function : Ref(core.node(task).data);
    }

    Core& core;
    Messages& messages;
    Store storage;  // of coroutines and fibers, so that a fiber tends to lie just before its first coroutine

private:
    class FiberKind final : public NodeKind {
    public:
        FiberKind(Tasks& tasks, KindId id) noexcept : NodeKind(tasks.core, id), tasks_(tasks) {}

        Index owner_for(NodeRef node, std::uint32_t part) override;
        [[nodiscard]] std::string_view name(Index node) const override;
        void prefetch(Fetched<const Node*> nodes) const noexcept override;
        void fire(NodeRef node) override;
        void release(NodeRef node) override;
        void tick(Index node, std::uint32_t cookie, Flicks dt) override;
        void notify(NodeRef node, std::uint32_t cookie, Outcome outcome) override;
        bool wants(Index node, const Delivery& delivery) override;
        bool hear(NodeRef node, const Delivery& delivery) override;
        [[nodiscard]] bool owns_outside_state() const override { return tasks_.fiber_count_ != 0; }

    private:
        void fetch_next() const noexcept;

        mutable Gathered<const void*> upcoming_;  // a hint: these are never read
        Tasks& tasks_;
    };
    // The ids of nodes whose fibers can go on, the first of them on top.
    using Ready = Scratch<std::uint64_t>;

    Fiber& add_fiber(Index node, Fiber* task);
    void begin(Index task);
    void wake(Fiber& fiber);
    void drive(Fiber& fiber, Ready& ready);
    void start_branches(Fiber& parent, Ready& ready);
    void finish_branch(Fiber& branch, Ready& ready);
    void destroy_coroutines(Fiber& fiber);

    std::size_t fiber_count_ = 0;
    FiberKind tasks_{*this, KindId::task};
    FiberKind branches_{*this, KindId::branch};
};

void add_savers(Savers& savers, Tasks& tasks);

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

// Runs the condition or filter of the fiber's wait, and has it keep a message that it accepts.
inline bool probe_accepts(Fiber& fiber, const void* contents) noexcept {
    const Running running(fiber);
    return fiber.probe->accepts(*fiber.probe, fiber.task->context, contents);
}

}  // namespace tactus::detail
