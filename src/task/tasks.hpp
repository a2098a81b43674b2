#pragma once

// Running coroutines.
//
// A task is a node, and each branch of an `any` or an `all` is a part under it. Once begun, each of these has
// a fiber: see fiber.hpp.
//
// One loop resumes every coroutine, and follows calls, returns, forks and joins without the agenda. So the
// stack stays flat, and a task that a message wakes is waiting again before that delivery is over.

#include "message/messages.hpp"
#include "task/durables.hpp"

namespace tactus::detail {

class Savers;

// The `data` of a plain task is its function until it begins, and then its fiber; that of a branch is its
// fiber. That of a durable one is a DurableRecord.
class Tasks {
public:
    Tasks(Core& shared, Messages& store, TaskState& state) noexcept
        : core(shared), messages(store), storage(shared.memory), durables(*this, shared, state) {}

    Handle spawn(const Launch& launch, const Source& function);
    // Whether a plain task that has begun owns `node`, directly or not.
    [[nodiscard]] bool owns(Index node) const noexcept;

    [[nodiscard]] bool has_begun(Index node) const noexcept { return core.node(node).has(Node::begun); }
    // Of a task or a branch that has begun.
    FiberState& state_of(Index node) noexcept {
        return is_durable_kind(core.node(node).kind) ? durables.record_of(node).state
                                                     : plain_fiber(node).own_state;
    }
    Ref function_of(Index task) noexcept {
        if (core.node(task).kind == KindId::durable_task) return durables.record_of(task).function;
        return has_begun(task) ? plain_fiber(task).function : Ref(core.node(task).data);
    }

    // Returns `made`: whether the task's function gave a coroutine. If not, the task fails.
    bool check_made(Fiber& fiber, bool made);
    // A branch of `parent` has been destroyed.
    void rejoin(Fiber& parent);

    Core& core;
    Messages& messages;
    // Of coroutines and fibers, so that a fiber tends to lie just before its first coroutine; and of
    // journals.
    Store storage;
    Durables durables;

private:
    // The two sorts of task differ only in how a node leads to its fiber.
    template <bool Durable>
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
        [[nodiscard]] bool excuses_exception(Index node) const override;
        void rewound() override;
        [[nodiscard]] bool owns_outside_state() const override {
            return !Durable && tasks_.fiber_count_ != 0;
        }

    private:
        // Null if a durable task could not be rebuilt, and has failed.
        Fiber* fiber_of(Index node) const;
        void fetch_next() const noexcept;

        mutable Gathered<const void*> upcoming_;  // a hint: these are never read
        Tasks& tasks_;
    };

    Fiber& plain_fiber(Index node) noexcept {
        return *static_cast<Fiber*>(storage.get(Ref(core.node(node).data)));
    }
    Fiber& add_fiber(Index node, Fiber* task);
    void begin(Index task);
    void wake(Fiber& fiber, NodeRef node);
    void halt(Fiber& fiber);
    // These push the ids of the nodes whose fibers can go on next on `core.id_scratch`, the first of them on
    // top, and return how many those are.
    std::size_t drive(Fiber& fiber, const Node& node);
    std::size_t start_branches(Fiber& parent);
    std::size_t finish_branch(Fiber& branch);

    std::size_t fiber_count_ = 0;  // of plain tasks
    FiberKind<false> tasks_{*this, KindId::task};
    FiberKind<false> branches_{*this, KindId::branch};
    FiberKind<true> durable_tasks_{*this, KindId::durable_task};
    FiberKind<true> durable_branches_{*this, KindId::durable_branch};
};

// Calls `visit` with the work and each of its strands or branches.
template <class Visit>
void each_line(const Core& core, Index work, Visit visit) {
    for (Index at = work; at != 0;) {
        const Node& node = core.node(at);
        const bool is_line =
            !node.ended() && (at == work || node.kind == KindId::strand || is_branch(node.kind));
        if (is_line) visit(at);
        at = core.state.nodes.walk(work, at, is_line);
    }
}

// Zero unless the fiber awaits work that has not ended.
inline Index awaited_work(const Core& core, const FiberState& state) noexcept {
    return state.wait.sort == Sort::work && state.helper != 0 ? target_of(core.node(state.helper)) : 0;
}

// Whether a skip stops at the wait of this fiber's node. No message can be made up.
inline bool needs_player(const Wait& wait, const Node& node) noexcept {
    return wait.needs_player || (traits_of(wait.sort).has_message && node.seq == 0);
}

void add_durable_savers(Savers& savers, Tasks& tasks);

}  // namespace tactus::detail
