// Runs the checks of every layer. Each may take for granted what those before it have checked.

#include "runtime/validate.hpp"

#include "machine/validate.hpp"
#include "message/validate.hpp"

namespace tactus::detail {
namespace {

void check_holds(Validator& validator, const Pool<Hold>& holds) {
    const Core& core = validator.core;
    std::size_t begun = 0;
    for (const Index index : validator.nodes()) {
        const Node& node = core.node(index);
        if (node.kind != KindId::hold) continue;
        validator.count_use(holds[node.data].clock, index);
        if (node.has(Node::begun)) ++begun;
    }
    std::size_t listed = 0;
    const Clocks& clocks = core.timeline().clocks;
    const auto links = [&](RecordIndex at) { return holds[at].links; };
    for (ClockIndex clock = 0; clock < clocks.size(); ++clock) {
        validator.each_in_list(
            clocks[clock].first_hold, Validator::size_of(holds), links, [&](RecordIndex at) {
                validator.require(holds[at].clock == clock, "a clock lists another's hold", clock);
                ++listed;
            });
    }
    validator.require(listed == begun, "the clocks do not list just the holds that have begun");
}

void check_effects(Validator& validator, const EffectState& effects) {
    const Core& core = validator.core;
    std::size_t count = 0;
    for (const Index index : validator.nodes()) {
        const Node& node = core.node(index);
        if (!is_effect(node.kind)) continue;
        ++count;
        const AppliedEffect& own = effects.records[node.data];
        std::uint32_t stacks = 0;
        for (Index at = node.first_child; at != 0; at = core.node(at).siblings.next) {
            if (core.node(at).kind == KindId::stack) stacks += stack_count(core.node(at));
        }
        validator.require(stacks != 0 && stacks == own.stacks && !own.exited,
                          "an effect miscounts its stacks", index);
        validator.require(effects.nodes.find(name_on_entity(node.parent, own.definition->name)) == index,
                          "an effect is not listed under its entity", index);
    }
    validator.require(count == effects.nodes.size(), "an effect that has ended is listed");
}

// An entry whose slot is not there counts as stale.
struct CheckedLiveness final : Liveness {
    explicit CheckedLiveness(const Engine& checked) noexcept : engine(checked) {}

    [[nodiscard]] bool live(const Entry& entry) const noexcept override {
        const std::uint32_t slots = entry.is_message() ? engine.messages.store.state.slots.size()
                                                       : engine.core.state.nodes.slots.size();
        return (entry.index & ~Entry::message_bit) < slots && engine.live(entry);
    }

    const Engine& engine;
};

}  // namespace

Finding validate(Engine& engine) {
    Validator validator(engine.core);
    validator.check_tree();
    if (!validator.ok()) return validator.finding();

    validator.check_entities();
    validator.check_watchers();
    validator.check_per_frame_work();
    validator.check_objects();
    validator.check_pool(engine.action_state.strands, {KindId::play, KindId::strand});
    validator.check_pool(engine.machine_state.instances, {KindId::machine});
    validator.check_pool(engine.core.state.watched.vigils, {KindId::vigil});
    validator.check_pool(engine.timer_state, {KindId::timer});
    validator.check_pool(engine.hold_state, {KindId::hold});
    validator.check_pool(engine.effect_state.records, {KindId::effect, KindId::pausing_effect});
    validator.check_pool(engine.task_state.records, {KindId::durable_task, KindId::durable_branch});
    if (!validator.ok()) return validator.finding();

    const MessageState& messages = engine.messages.store.state;
    check_messages(validator, messages);
    check_listeners(validator, engine.messages.state);
    check_bundles(validator);
    check_machines(validator, engine.machine_state, messages);
    check_holds(validator, engine.hold_state);
    check_effects(validator, engine.effect_state);
    validator.check_clocks();
    if (!validator.ok()) return validator.finding();

    Vec<Entry> message_entries(validator.memory);
    validator.check_agenda(CheckedLiveness(engine), message_entries);
    check_message_entries(validator, messages, message_entries);
    // Asking for a layer that was never used would make it.
    const bool has_actions = engine.core.kinds[static_cast<std::size_t>(KindId::play)] != nullptr;
    if (!validator.ok() || !has_actions) return validator.finding();
    return {find_fault(engine.actions().playback)};
}

}  // namespace tactus::detail
