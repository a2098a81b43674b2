#include "core/owners.hpp"

#include "core/report.hpp"

namespace tactus::detail {

namespace {

Index add_clock_node(Core& core, NodeRef owner, ClockIndex clock, std::string_view name) {
    const Index index = core.add_node(KindId::clock, owner, 0, clock);
    core.node(index).status = Status::running;
    ClockRecord& record = core.timeline().clocks[clock];
    record.node = index;
    record.name = core.keep_text(name);
    return index;
}

auto farewell_links(Core& core) noexcept {
    return [&core](RecordIndex at) -> auto& { return core.farewells[at].links; };
}

TACTUS_NOINLINE void say_farewells(Core& core, NodeRef entity) {
    RecordIndex& first = core.entity(entity).first_farewell;
    for (const bool last : {false, true}) {
        for (RecordIndex at = first; at != 0;) {
            const Farewell farewell = core.farewells[at];
            const RecordIndex own = std::exchange(at, farewell.links.next);
            if (farewell.comes_last != last) continue;
            unlink(first, own, farewell_links(core));
            core.farewells.remove(own);
            if (!core.quiet) core.call(farewell.callback, core.context(entity));
            core.discard(farewell.callback);
        }
    }
}

}  // namespace

Entity create_entity(Core& core, const Origin& origin, const EntityOptions& options, Where where) {
    const Place place = resolve(core, {.origin = origin, .owner = options.owner, .clock = options.clock});
    if (place.owner == 0) return Entity::from_integer(born_cancelled(core, KindId::entity).integer());
    if (options.own_clock && !check_clock_depth(core, place.clock, where)) return {};
    const ClockIndex clock = options.own_clock ? core.timeline().add_clock(place.clock, 0) : place.clock;
    const NodeRef node = core.add_node(KindId::entity, place.owner, 0, clock);
    node->status = Status::running;
    node->entity = node;
    node->key = options.key;
    const std::uint64_t random = mix(mix(core.state.seed) ^ mix(node.id()));
    node->data = core.state.entities.add({.random = random, .name = core.keep_text(options.name)});
    if (options.own_clock) {
        add_clock_node(core, node, clock, options.name);
        core.timeline().changed(clock);
    }
    return core.id<Entity>(node);
}

Clock create_clock(Core& core, const Origin& origin, const ClockOptions& options, Where where) {
    if (!check_scale(core, options.scale, where)) return {};
    const Place place = resolve(core, {.origin = origin, .owner = options.owner, .clock = options.parent});
    if (place.owner == 0) return Clock::from_integer(born_cancelled(core, KindId::clock).integer());
    if (!check_clock_depth(core, place.clock, where)) return {};
    const ClockIndex clock = core.timeline().add_clock(place.clock, 0);
    const Index index = add_clock_node(core, place.owner, clock, options.name);
    core.timeline().clocks[clock].scale = options.scale;
    core.timeline().changed(clock);
    return core.id<Clock>(index);
}

bool check_scale(Core& core, double scale, Where where) {
    return (scale >= 0 && scale <= max_scale) ||
           refuse(core, ErrorCode::bad_speed, where, {"a scale must be from 0 to a million"});
}

bool check_clock_depth(Core& core, ClockIndex parent, Where where) {
    return core.timeline().clocks.can_nest_under(parent) ||
           refuse(core, ErrorCode::limit_reached, where,
                  {"clocks and speeds nest at most ", max_clock_depth, " deep"});
}

ClockIndex adjustable_clock(Core& core, Clock clock, Where where) {
    const Index node = core.find(clock);
    if (node == Nodes::root) {
        refuse(core, ErrorCode::wrong_kind, where,
               {"the root clock can only be paused; make a clock for the game, and change that"});
        return 0;
    }
    return core.node(node).clock;
}

Clock visible_clock(const Core& core, ClockIndex clock) noexcept {
    const Clocks& clocks = core.timeline().clocks;
    while (clocks[clock].node == 0) clock = clocks[clock].parent;
    return core.id<Clock>(clocks[clock].node);
}

Index own_clock_of(const Core& core, Index entity) noexcept {
    const Index clock = core.timeline().clocks[core.node(entity).clock].node;
    return core.node(clock).parent == entity ? clock : 0;
}

void add_farewell(Core& core, Index entity, Ref callback, bool comes_last) {
    TACTUS_ASSERT(core.node(entity).ended());
    const RecordIndex added = core.farewells.add({.callback = callback, .comes_last = comes_last});
    link_last(core.entity(entity).first_farewell, added, farewell_links(core));
}

void give_up_loaded(Core& core, Index scope) noexcept {
    Nodes& nodes = core.state.nodes;
    Node& giver = nodes[scope];
    while (giver.first_child != 0 && is_loaded_child(giver, nodes[giver.first_child])) {
        const Index child = giver.first_child;
        unlink(giver.first_child, child, nodes.siblings());
        link_last(nodes[Nodes::root].first_child, child, nodes.siblings());
        nodes[child].parent = Nodes::root;
    }
    giver.scope.loaded = 0;
}

// What happens to an entity most often reaches its machine.
void EntityKind::prefetch(Fetched<const Node*> nodes) const noexcept {
    const NodeKind* machine_kind = core().kinds[static_cast<std::size_t>(KindId::machine)];
    Gathered<const EntityRecord*> records;
    for (const Node* node : nodes) records.fetch(&core().state.entities[node->data]);
    if (machine_kind == nullptr) return;
    Gathered<const Node*> machines;
    for (const EntityRecord* record : records.all()) {
        if (record->machine != 0) machines.fetch(&core().node(record->machine));
    }
    machine_kind->prefetch(machines.all());
}

void EntityKind::release(NodeRef node) {
    if (core().entity(node).first_farewell != 0) say_farewells(core(), node);
    core().discard(core().entity(node).name);
    core().discard(core().entity(node).variables);
    core().state.entities.remove(core().node(node).data);
}

void ClockKind::stop(NodeRef node) {
    ClockRecord& record = core().timeline().clocks[node->clock];
    record.node = 0;
    record.scale = 1;
    record.paused = false;
    core().timeline().changed(node->clock);
}

void ClockKind::release(NodeRef node) {
    core().discard(std::exchange(core().timeline().clocks[core().node(node).clock].name, {}));
    core().timeline().disown(node->clock);
}

std::string_view ClockKind::name(Index node) const {
    return node == Nodes::root ? "root" : core().text(core().timeline().clocks[core().node(node).clock].name);
}

}  // namespace tactus::detail
