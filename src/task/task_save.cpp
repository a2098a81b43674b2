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
    Ref function = tasks.has_fiber(task) ? tasks.fiber_of(task).function : Ref(node.data);

    const bool runs = begun || required(core.config.require, codec);
    if (runs && codec.purpose() == Purpose::check_snapshot) return codec.obstacle("it is a coroutine");
    if (runs && codec.for_save() && !core.type_of(function)->restarts) {
        return codec.obstacle("it is a coroutine, and not a RestartingTask");
    }
    const bool known = codec.object("function", function, Use::task());
    if (codec.loading()) node.data = function;
    if (!known || !begun) return;
    if (core.type_of(function)->restarts) return codec.restart();
    if (codec.loading())
        codec.mismatch("a task that had begun is no longer a RestartingTask", Remedy::drop_work);
}

class FiberSaver final : public KindSaver {
public:
    explicit FiberSaver(Tasks& tasks) noexcept : KindSaver(tasks.core), tasks_(tasks) {}

    void visit(Index node, Codec& codec) override {
        if (core().node(node).kind == KindId::task) {
            visit_task(tasks_, node, codec);
        } else {
            codec.corrupt("it holds a branch of a coroutine");
        }
        if (codec.hashing() && tasks_.has_fiber(node))
            codec("frames_left", tasks_.fiber_of(node).frames_left);
    }

private:
    Tasks& tasks_;
};

}  // namespace

void add_savers(Savers& savers, Tasks& tasks) {
    for (const KindId kind : {KindId::task, KindId::branch}) savers.add<FiberSaver>(kind, tasks);
}

}  // namespace tactus::detail
