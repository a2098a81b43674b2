// A task that has not begun is only its function, and is captured like any other work. A coroutine cannot be,
// so of a task that restarts, a save holds the function alone.

#include "core/saver.hpp"
#include "task/tasks.hpp"

namespace tactus::detail {
namespace {

// Whether the config requires all work to be fit for what the codec checks.
bool required(Capture require, const Codec& codec) noexcept {
    return require == Capture::snapshots_and_saves ||
           require == (codec.for_save() ? Capture::saves : Capture::snapshots);
}

void visit_task(Tasks& tasks, Index task, Codec& codec) {
    Core& core = tasks.core;
    Node& node = core.node(task);
    const bool begun = node.has(Node::begun);
    if (codec.loading()) node.set(Node::begun, false);
    Ref function = tasks.function_of(task);

    const bool runs = begun || required(core.config.require, codec);
    if (runs && codec.purpose() == Purpose::check_snapshot) return codec.obstacle("it is a coroutine");
    if (runs && codec.for_save() && !core.type_of(function)->restarts)
        return codec.obstacle("it is a coroutine, and not a RestartingTask");
    const bool known = codec.object("function", function, Use::task());
    if (codec.loading()) node.data = function;
    if (!known || !begun) return;
    if (core.type_of(function)->restarts) return codec.restart();
    if (codec.loading())
        codec.mismatch("a task that had begun is no longer a RestartingTask", Remedy::drop_work);
}

struct FiberSaver final : KindSaver {
    explicit FiberSaver(Tasks& layer) noexcept : KindSaver(layer.core), tasks(layer) {}

    void visit(Index node, Codec& codec) override {
        if (codec.require(core().node(node).kind == KindId::task, "it holds a branch of a coroutine"))
            visit_task(tasks, node, codec);
        if (codec.hashing() && tasks.has_fiber(node)) codec("frames_left", tasks.fiber_of(node).frames_left);
    }

    Tasks& tasks;
};

}  // namespace

void add_savers(Savers& savers, Tasks& tasks) {
    for (const KindId kind : {KindId::task, KindId::branch}) savers.add<FiberSaver>(kind, tasks);
}

}  // namespace tactus::detail
