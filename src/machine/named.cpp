// Which machines an entity has.

#include "machine/machines.hpp"

namespace tactus::detail {
namespace {

// The link to the first named machine of an entity that `fits`; else the one after the last.
template <class Fits>
RecordIndex& link_to(Core& core, Index entity, Fits fits) noexcept {
    Pool<NamedMachine>& all = core.state.named_machines;
    RecordIndex* link = &core.entity(entity).first_named_machine;
    while (*link != 0 && !fits(all[*link])) link = &all[*link].next;
    return *link;
}

}  // namespace

Index Machines::named(Index entity, TextId own_name) const noexcept {
    if (own_name == 0) return core().entity(entity).machine;
    const RecordIndex found = link_to(core(), entity, [&](auto& one) { return one.name == own_name; });
    return found != 0 ? core().state.named_machines[found].node : 0;
}

bool Machines::has_room_for_named(Index entity) const noexcept {
    std::uint32_t count = 0;
    return link_to(core(), entity, [&](auto& /*one*/) { return ++count == max_named_machines; }) == 0;
}

NamedMachine Machines::naming_of(Index machine) const noexcept {
    const RecordIndex found =
        link_to(core(), core().node(machine).entity, [&](auto& one) { return one.node == machine; });
    return found != 0 ? core().state.named_machines[found] : NamedMachine{.node = machine};
}

void Machines::add_to_entity(const NamedMachine& machine) {
    const Index entity = core().node(machine.node).entity;
    TACTUS_ASSERT(named(entity, machine.name) == 0 && machine.next == 0);
    if (machine.name == 0) return void(core().entity(entity).machine = machine.node);
    RecordIndex& link = link_to(core(), entity, [&](auto& one) { return one.order > machine.order; });
    const RecordIndex added = core().state.named_machines.add(machine);
    core().state.named_machines[added].next = std::exchange(link, added);
}

void Machines::stop(NodeRef node) {
    Index& unnamed = core().entity(node->entity).machine;
    if (unnamed == node) return void(unnamed = 0);
    RecordIndex& link = link_to(core(), node->entity, [&](auto& one) { return node == one.node; });
    Pool<NamedMachine>& all = core().state.named_machines;
    all.remove(std::exchange(link, all[link].next));
}

NodeRef Machines::with_state(Index entity, std::string_view state_name, NodeRef own) const noexcept {
    if (entity == 0 || core().entity(entity).first_named_machine == 0)
        return own != 0 || entity == 0 ? own : core().at(core().entity(entity).machine);
    const auto has_state = [&](NodeRef machine) {
        const Definition& chart = *instance(machine).chart;
        return chart.names.find(state_name) != 0 || newest(chart).names.find(state_name) != 0;
    };
    if (own != 0 && has_state(own)) return own;
    const NodeRef found = find_machine_on(core(), entity, has_state);
    if (found != 0 || own != 0) return found != 0 ? found : own;
    return find_machine_on(core(), entity, [](NodeRef /*any*/) { return true; });
}

}  // namespace tactus::detail
