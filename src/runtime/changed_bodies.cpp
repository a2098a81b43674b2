// Runtime::restart_changed_bodies, which needs to know both machines and actions.

#include "runtime/engine.hpp"

namespace tactus {

using namespace detail;

namespace {

bool is_same_object(const Core& core, Ref one, Ref other) {
    if (one == other || one == 0 || other == 0) return one == other;
    const Type* const type = core.type_of(one);
    if (!same_type(type, core.type_of(other)) || type->visit == nullptr) return false;
    const auto digest = [&](Ref object) {
        WireHasher hasher(core.config.game_version);
        Visitor visitor(hasher);
        type->visit(core.object(object), visitor);
        return hasher.value();
    };
    return digest(one) == digest(other);
}

// Whether `body` plays something else than the state would now. A starter of the game's own is taken to play
// the newest action of the same name.
bool has_changed(Engine& engine, const StateDef& state, Index body) {
    Core& core = engine.core;
    if (!state.body || core.node(body).kind != KindId::play) return false;
    const Actions& actions = engine.actions();
    const Ref running = actions.playback.strand(body).program;
    const TextId name = state.plays_name != 0 ? state.plays_name : core.object<Program>(running).name;
    const Ref wanted = state.plays != 0 ? state.plays : actions.find(core.names.text(name));
    if (wanted == 0 || wanted == running) return false;
    // A loaded action has its own copies of the game's objects.
    const auto& one = core.object<Program>(wanted);
    const auto& other = core.object<Program>(running);
    const auto same_object = [&](Ref a, Ref b) { return is_same_object(core, a, b); };
    return !equal_but_for_objects(one, other) ||
           !std::ranges::equal(one.all_steps(), other.all_steps(), same_object, &Instruction::object,
                               &Instruction::object);
}

}  // namespace

std::size_t Runtime::restart_changed_bodies(Machine machine) {
    Engine& engine = Internals::engine(*this);
    Core& core = engine.core;
    Machines& machines = engine.machines();
    const Nodes& nodes = core.state.nodes;
    const Calling calling(core);
    std::size_t count = 0;
    for (Index at = Nodes::root; at != 0; at = nodes.walk(Nodes::root, at)) {
        if (nodes[at].ended() || !is_body_watcher(nodes[at]) || target_of(nodes[at]) == 0) continue;
        if (label_of(nodes[at]).cookie == interrupter_cookie) continue;
        const Node& owner = nodes[nodes[at].parent];
        if (owner.kind != KindId::activation && owner.kind != KindId::machine) continue;
        const Index running = core.work_of(at);
        const Definition& chart = *machines.instance(running).chart;
        const Definition& newest = machines.newest(chart);
        if (machine && machines.newest(machine) != &newest) continue;
        const TextId name = chart[owner.kind == KindId::activation ? activated_state(owner) : 0].name;
        const StateId id = newest.counterpart_of(core.names.text(name));
        if ((id == 0 && name != 0) || !has_changed(engine, newest[id], target_of(nodes[at]))) continue;
        machines.ask_through_agenda(running, {.change = Change::restart_body, .target = name});
        ++count;
    }
    return count;
}

}  // namespace tactus
