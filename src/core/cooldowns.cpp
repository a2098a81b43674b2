#include "core/cooldowns.hpp"

#include "core/ending.hpp"

namespace tactus::detail {
namespace {

Subject readiness(const Core& core, Index entity, TextId name) noexcept {
    return {core.state.nodes.id(entity), name, Subject::What::cooldown};
}

}  // namespace

bool is_ready(Core& core, Index entity, TextId name) {
    core.note_read(readiness(core, entity, name));
    const Node& running = core.node(core.state.cooldowns.find(cooldown_key(entity, name)));
    return running.seq == 0 || core.time_left(running) == 0;
}

void start_cooldown(Core& core, Index entity, TextId name, Flicks time) {
    if (time == 0) return;
    Index node = core.state.cooldowns.find(cooldown_key(entity, name));
    if (node == 0) {
        node = core.add_part(KindId::cooldown, entity);
        cooldown_name.set(core.node(node), name);
        core.state.cooldowns.set(cooldown_key(entity, name), node);
    }
    core.schedule(node, time);
    core.changed(readiness(core, entity, name));
}

void CooldownKind::fire(NodeRef node) {
    end(core(), node, succeeded);
}

void CooldownKind::stop(NodeRef node) {
    const TextId name = cooldown_name(*node.node);
    core().state.cooldowns.erase(cooldown_key(node->parent, name));
    core().changed(readiness(core(), node->parent, name));
}

}  // namespace tactus::detail
