// A task that has not begun is only its function, and is captured like any other work. A coroutine cannot be,
// so of a task that restarts, a save holds the function alone. Durable tasks are in durable_save.cpp.

#include "core/saver.hpp"
#include "task/skips.hpp"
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

    const bool runs = !codec.loading() && (begun || required(core.config.require, codec)) &&
                      !core.type_of(function)->durable;
    if (runs && codec.purpose() == Purpose::check_snapshot) return codec.obstacle("it is a coroutine");
    if (runs && codec.for_save() && !core.type_of(function)->restarts)
        return codec.obstacle("it is a coroutine, and not a RestartingTask");
    const bool known = codec.object("function", function, Use::task());
    if (codec.loading()) node.data = function;
    if (!known || !begun) return;
    if (core.type_of(function)->restarts) return codec.restart();
    // It used to restart, and so it does once more.
    if (core.type_of(function)->durable) return codec.restart();
    if (codec.loading())
        codec.mismatch("a task that had begun is no longer a RestartingTask", Remedy::drop_work);
}

struct FiberSaver final : KindSaver {
    explicit FiberSaver(Tasks& layer) noexcept : KindSaver(layer.core), tasks(layer) {}

    void visit(Index node, Codec& codec) override {
        if (codec.require(core().node(node).kind == KindId::task, "it holds a branch of a coroutine"))
            visit_task(tasks, node, codec);
        if (codec.hashing() && tasks.has_begun(node)) codec("frames_left", tasks.state_of(node).frames_left);
    }
    [[nodiscard]] bool adopts(Index /*node*/, Index part) const override {
        return core().node(part).kind == KindId::skip_request;
    }

    Tasks& tasks;
};

struct SkipSaver final : KindSaver {
    SkipSaver(Core& core, Skips& layer) noexcept : KindSaver(core), skips(layer) {}

    void link(Index node, Codec& /*codec*/) override { skips.enlist(node); }
    [[nodiscard]] bool adopts(Index /*node*/, Index part) const override {
        return core().node(part).kind == KindId::watcher;
    }

    Skips& skips;
};

}  // namespace

void add_savers(Savers& savers, Tasks& tasks, Skips& skips) {
    add_durable_savers(savers, tasks);
    savers.add<SkipSaver>(KindId::skip_request, tasks.core, skips);
    for (const KindId kind : {KindId::task, KindId::branch}) savers.add<FiberSaver>(kind, tasks);
}

}  // namespace tactus::detail
