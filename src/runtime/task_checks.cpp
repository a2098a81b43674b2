// What check_sync asks of durable tasks. Plain C++ between waits runs again in a rebuild, so this rebuilds
// them and looks for traces of that.

#include "runtime/engine.hpp"
#include "task/rebuild.hpp"

#include <tactus/snapshot.hpp>

namespace tactus::detail {
namespace {

std::uint64_t hash_fields(const Core& core, void (*visit)(void* object, Visitor& visitor), void* object) {
    WireHasher hasher(core.config.game_version);
    Visitor visitor(hasher);
    if (visit != nullptr) visit(object, visitor);
    return hasher.value();
}

std::uint64_t hash_function(const Tasks& tasks, const TaskFrame& frame) {
    return hash_fields(tasks.core, tasks.storage.type(frame.function)->visit,
                       tasks.storage.get(frame.function));
}

// What is wrong with the task; empty if nothing is.
std::pmr::string find_fault(Tasks& tasks, const DurableFiber& task) {
    Rebuild rebuild(tasks.durables, task.node);
    if (!rebuild.run()) return {rebuild.fault(), &tasks.core.memory};
    if (hash_function(tasks, rebuild.frame()) == hash_function(tasks, *task.frame))
        return join(tasks.core.memory, {});
    return join(tasks.core.memory,
                {"a rebuild gives its function object other fields; a once(), a condition or a "
                 "filter must write to no member"});
}

}  // namespace

std::uint64_t last_journal_change(Runtime& runtime) noexcept {
    return Internals::engine(runtime).tasks().durables.last_stamp;
}

Result check_rebuilds(Runtime& runtime, std::uint64_t since, GameData game, Each<bool> put_back,
                      Where where) {
    Engine& engine = Internals::engine(runtime);
    Core& core = engine.core;
    const Calling calling(core);
    Tasks& tasks = engine.tasks();
    Scratch<std::uint64_t> changed(core.id_scratch);
    for (Index at = Nodes::root; at != 0; at = core.state.nodes.walk(Nodes::root, at)) {
        if (core.node(at).kind == KindId::durable_task && tasks.durables.record_of(at).stamp > since)
            changed.push_back(core.state.nodes.id(at));
    }
    const auto hash_game = [&] { return hash_fields(core, Inner::of(game).visit, Inner::of(game).object); };
    const std::uint64_t before = hash_game();
    // Hashing the game after each task is slow, so that is done only once some task is known to change it.
    for (const bool one_by_one : {false, true}) {
        for (std::size_t i = 0; i < changed.size(); ++i) {
            const Index node = core.state.nodes.find(changed[i]);
            const DurableFiber* const task = node != 0 ? tasks.durables.find(node) : nullptr;
            if (task == nullptr) continue;
            const std::pmr::string name = describe(core, node);
            std::pmr::string fault = find_fault(tasks, *task);
            if (fault.empty() && one_by_one && hash_game() != before)
                fault = "a rebuild changes the game's data; do that inside once()";
            if (fault.empty()) continue;
            put_back(true);
            return announce(core, {ErrorCode::out_of_sync, join(core.memory, {name, ": ", fault})}, where);
        }
        if (hash_game() == before) break;
        put_back(true);
    }
    return {};
}

}  // namespace tactus::detail
