#include "core/cooldowns.hpp"

#include "core/ending.hpp"

namespace tactus::detail {
namespace {

Subject readiness(const Core& core, Index entity, TextId name) noexcept {
    return {core.state.nodes.id(entity), name, Subject::What::cooldown};
}

}  // namespace

NodeRef Cooldowns::find(Index entity, TextId name) const noexcept {
    return core().at(core().state.cooldown_nodes.find(name_on_entity(entity, name)));
}

NodeRef Cooldowns::find_or_add(Index entity, TextId name) {
    if (const NodeRef known = find(entity, name); known != 0) return known;
    const NodeRef node = core().add_part(KindId::cooldown, entity);
    core().timeline().retain(node->clock);
    cooldown_name.set(*node.node, name);
    node->data = core().state.cooldowns.add();
    core().state.cooldown_nodes.set(name_on_entity(entity, name), node);
    return node;
}

CooldownInfo Cooldowns::read(Index entity, TextId name) const {
    core().note_read(readiness(core(), entity, name));
    const NodeRef node = find(entity, name);
    Cooldown own = node != 0 ? core().state.cooldowns[node->data] : Cooldown();
    Flicks left = node->seq != 0 ? core().time_left(*node.node) : 0;
    if (own.spent != 0 && left == 0 && --own.spent != 0) left = own.time;
    if (own.spent != 0 && own.time == max_flicks) left = max_flicks;
    return {.name = core().names.text(name),
            .charges = static_cast<int>(own.charges - own.spent),
            .max_charges = static_cast<int>(own.charges),
            .left = Duration::from_flicks(left),
            .time = Duration::from_flicks(own.spent != 0 ? std::max(own.time, left) : 0)};
}

// Gives back the charges that `time` covers, where the next needs `left`.
void Cooldowns::pass_time(NodeRef node, Flicks left, Flicks time) {
    Cooldown& own = core().state.cooldowns[node->data];
    TACTUS_ASSERT(own.spent != 0 && own.time > 0);
    if (time < left) return core().schedule(node, left - time);
    const Flicks beyond = time - left;
    const Flicks regained = time == max_flicks ? own.spent : 1 + (beyond / own.time);
    own.spent -= static_cast<std::uint32_t>(std::min<Flicks>(regained, own.spent));
    if (own.spent != 0) core().schedule(node, own.time - (beyond % own.time));
}

void Cooldowns::conclude_change(NodeRef node) {
    Cooldown& own = core().state.cooldowns[node->data];
    if (own.spent == 0 && own.charges == 1 && node->clock == core().node(node->parent).clock)
        return end(core(), node, succeeded);
    if (own.spent == 0) {
        own.time = 0;
        core().unschedule(*node.node);
    }
    core().changed(readiness(core(), node->parent, cooldown_name(*node.node)));
}

bool Cooldowns::spend(Index entity, TextId name, Flicks time) {
    if (read(entity, name).charges == 0) return false;
    if (time == 0) return true;
    const NodeRef node = find_or_add(entity, name);
    Cooldown& own = core().state.cooldowns[node->data];
    if (own.spent != 0 && core().time_left(*node.node) == 0) pass_time(node, 0, 0);
    own.time = time;
    if (own.spent++ == 0) core().schedule(node, time);
    conclude_change(node);
    return true;
}

void Cooldowns::set_charges(Index entity, TextId name, std::uint32_t charges) {
    TACTUS_ASSERT(charges >= 1 && charges <= max_charges);
    const NodeRef node = find_or_add(entity, name);
    Cooldown& own = core().state.cooldowns[node->data];
    if (own.spent != 0 && core().time_left(*node.node) == 0) pass_time(node, 0, 0);
    own.charges = charges;
    own.spent = std::min(own.spent, charges);
    conclude_change(node);
}

void Cooldowns::set_clock(Index entity, TextId name, ClockIndex clock) {
    const NodeRef node = find_or_add(entity, name);
    if (node->clock != clock) {
        const bool runs = node->seq != 0;
        const Flicks left = runs ? core().time_left(*node.node) : 0;
        core().unschedule(*node.node);
        core().timeline().retain(clock);
        core().timeline().release(std::exchange(node->clock, clock));
        if (runs) core().schedule(node, left);
    }
    conclude_change(node);
}

bool Cooldowns::shorten(Index entity, TextId name, Flicks time) {
    const NodeRef node = find(entity, name);
    if (node->seq == 0) return false;
    pass_time(node, core().time_left(*node.node), time);
    conclude_change(node);
    return true;
}

void Cooldowns::fire(NodeRef node) {
    pass_time(node, 0, 0);
    conclude_change(node);
}

void Cooldowns::release(NodeRef node) {
    core().state.cooldowns.remove(node->data);
    core().timeline().release(node->clock);
}

void Cooldowns::stop(NodeRef node) {
    const TextId name = cooldown_name(*node.node);
    core().state.cooldown_nodes.erase(name_on_entity(node->parent, name));
    core().changed(readiness(core(), node->parent, name));
}

}  // namespace tactus::detail
