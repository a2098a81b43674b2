// The tree that users see is the tree of nodes without the inner parts of work. What such a part owns is
// shown under the nearest node above it that is not hidden.

#include "runtime/engine.hpp"

#include <tactus/inspect.hpp>

namespace tactus {

using namespace detail;

namespace {

bool hidden(const Core& core, Index index) noexcept {
    const KindId kind = core.node(index).kind;
    return (is_part(kind) && kind != KindId::activation) || index == Nodes::scopes;
}

Index find_shown(const Core& core, Owner id) {
    const Index index = core.find(id);
    return index != 0 && !hidden(core, index) ? index : 0;
}

Index shown_owner(const Core& core, Index index) {
    do {
        index = core.node(index).parent;
    } while (hidden(core, index));
    return index;
}

// The first node that is shown, from `at` on in a walk of what `owner` owns.
Owner first_shown(const Core& core, Index owner, Index at) {
    while (at != 0 && (core.node(at).ended() || hidden(core, at)))
        at = core.state.nodes.walk(owner, at, !core.node(at).ended());
    return core.id<Owner>(at);
}

ItemKind item_kind(KindId kind) noexcept {
    switch (kind) {
        case KindId::scope: return ItemKind::scope;
        case KindId::entity: return ItemKind::entity;
        case KindId::clock: return ItemKind::clock;
        case KindId::activation: return ItemKind::state;
        default: return ItemKind::work;
    }
}

float share_done(Flicks left, Flicks length) noexcept {
    return static_cast<float>(static_cast<double>(length - std::min(left, length)) /
                              static_cast<double>(length));
}

void add_effect(const Controller& runtime, const Node& node, Item& item) {
    const AppliedEffect& effect = Internals::engine(runtime).effect_state.records[node.data];
    item.stacks = static_cast<int>(effect.stacks);
    const Duration left = runtime.time_left(item.work).value_or(forever);
    if (left == forever) return;
    item.left = left;
    if (effect.time > 0) item.progress = share_done(left.flicks(), effect.time);
}

// Of an activation or a machine.
Index interrupter_of(const Core& core, Index state) noexcept {
    const Node& watcher = core.node(body_watcher(core, state));
    return is_body_watcher(watcher) && label_of(watcher).cookie == interrupter_cookie ? target_of(watcher)
                                                                                      : 0;
}

// The length of the wait that the node's appointment ends, or zero if that is unknown.
Flicks length_of_wait(const Engine& engine, const Node& node) noexcept {
    if (node.kind == KindId::timer) return engine.timer_state[node.data].period;
    return node.kind == KindId::hold ? engine.hold_state[node.data].time : 0;
}

void add_timing(const Controller& runtime, const Node& node, Item& item) {
    const Engine& engine = Internals::engine(runtime);
    if (node.kind == KindId::play) {
        item.progress = runtime.progress(item.work);
        return;
    }
    if (is_effect(node.kind)) return add_effect(runtime, node, item);
    if (node.seq == 0 || node.status != Status::running) return;
    const Flicks left = engine.core.time_left(node);
    item.left = Duration::from_flicks(left);
    if (const Flicks length = length_of_wait(engine, node); length > 0)
        item.progress = share_done(left, length);
}

double pace_of(const Clocks& clocks, ClockIndex clock) noexcept {
    double pace = clocks[0].paused ? 0 : 1;
    for (; clock != 0 && pace != 0; clock = clocks[clock].parent) {
        if (clocks[clock].rate == 0) return 0;
        pace *= static_cast<double>(clocks[clock].rate) / static_cast<double>(flicks_per_second);
    }
    return pace;
}

Gauge gauge(std::size_t now, std::size_t peak) noexcept {
    return {.now = now, .peak = std::max(now, peak)};
}

}  // namespace

const char* to_string(ItemKind kind) noexcept {
    static constexpr std::array names{"entity", "clock", "scope", "state", "work"};
    const auto index = static_cast<std::size_t>(kind);
    return index < names.size() ? names[index] : "?";
}

std::optional<Item> inspect(const Controller& runtime, Owner id) {
    const Core& core = Internals::core(runtime);
    const Index index = find_shown(core, id);
    if (index == 0) return {};
    const Node& node = core.node(index);
    Item item{.kind = item_kind(node.kind),
              .name = core.kind(index).name(index),
              .owner = core.id<Owner>(shown_owner(core, index)),
              .entity = core.id<Entity>(node.entity)};
    if (node.kind == KindId::clock && core.timeline().clocks[node.clock].paused) item.status = Status::paused;
    if (node.kind == KindId::entity && node.has(Node::frozen)) item.status = Status::paused;
    if (node.kind == KindId::activation || node.kind == KindId::machine)
        item.interrupter = core.id<Handle>(interrupter_of(core, index));
    const Index work = core.work_of(index);
    if (!is_work(core.node(work).kind)) return item;

    const Label& label = core.names.label(site_and_tag(core.node(work)));
    item.work = core.id<Handle>(work);
    item.where = label.where;
    item.status = node.has(Node::frozen) ? Status::paused : node.status;
    if (work == index) {
        item.work_kind = public_kind(node.kind);
        item.tag = core.names.text(label.tag);
        add_timing(runtime, node, item);
        if (node.kind == KindId::durable_task)
            item.journal = Internals::engine(runtime).task_state.records[node.data].journal.length();
    }
    return item;
}

std::optional<Pending> inspect(const Controller& runtime, MessageId id) noexcept {
    const MessageStore& store = Internals::engine(runtime).messages.store;
    const auto slot = store.find(id);
    if (slot == 0) return {};
    return store.describe(slot);
}

Owner first_owned(const Controller& runtime, Owner owner) {
    const Core& core = Internals::core(runtime);
    const Index index = find_shown(core, owner);
    return first_shown(core, index, core.node(index).first_child);
}

Owner next_owned(const Controller& runtime, Owner id) {
    const Core& core = Internals::core(runtime);
    const Index index = find_shown(core, id);
    if (index == 0 || index == Nodes::root) return {};
    const Index owner = shown_owner(core, index);
    return first_shown(core, owner, core.state.nodes.walk(owner, index, false));
}

Usage usage(const Controller& runtime) noexcept {
    const Core& core = Internals::core(runtime);
    const MessageStore& store = Internals::engine(runtime).messages.store;
    return {.entities = gauge(core.state.nodes.census.entities, core.peak.entities),
            .work = gauge(core.state.nodes.census.work, core.peak.work),
            .messages = gauge(store.state.pending, store.peak),
            .bytes = gauge(core.memory.bytes(), core.memory.peak())};
}

void detail::list_waits(const Controller& runtime, Handle task, Each<WaitInfo> function) {
    Engine& engine = Internals::engine(runtime);
    const Core& core = engine.core;
    const NodeRef top = core.find(task, is_task);
    if (!top->has(Node::begun)) return;
    each_line(core, top, [&](Index fiber) {
        const Node& node = core.node(fiber);
        const FiberState& state = engine.tasks().state_of(fiber);
        const Wait& wait = state.wait;
        const SortTraits& sort = traits_of(wait.sort);
        if (!sort.is_wait || (sort.is_fork && !wait.needs_player)) return;
        WaitInfo info{
            .what = sort.name, .label = core.names.text(wait.label), .skippable = !needs_player(wait, node)};
        if (sort.has_message) info.name = core.names.type_name(wait.type());
        if (const Index work = awaited_work(core, state)) {
            info.work = core.id<Handle>(work);
            info.name = core.kind(work).name(work);
        }
        if (node.seq != 0) info.left = Duration::from_flicks(core.time_left(node));
        function(info);
    });
}

void detail::list_clocks(const Controller& runtime, Each<ClockInfo> function) {
    const Core& core = Internals::core(runtime);
    const Clocks& clocks = core.timeline().clocks;
    // Records without a node, such as the speeds of work, are passed through and add no depth.
    std::uint32_t depth = 0;
    for (ClockIndex at = 0;;) {
        if (clocks[at].node != 0)
            function({.id = core.id<Clock>(clocks[at].node), .depth = depth++, .pace = pace_of(clocks, at)});
        if (clocks[at].first_child != 0) {
            at = clocks[at].first_child;
            continue;
        }
        for (;; at = clocks[at].parent) {
            if (at == 0) return;
            if (clocks[at].node != 0) --depth;
            if (clocks[at].siblings.next != 0) break;
        }
        at = clocks[at].siblings.next;
    }
}

std::size_t detail::scan_messages(const Controller& runtime, Each<Pending> function, std::size_t from,
                                  std::size_t count) {
    const MessageStore& store = Internals::engine(runtime).messages.store;
    const std::size_t size = store.state.slots.size();
    if (store.state.pending == 0 || from >= size) return 0;
    const std::size_t end = from + std::min(std::max<std::size_t>(count, 1), size - from);
    for (MessageIndex slot(from); slot < end; ++slot) {
        if (store.state.slots[slot].has(Message::pending)) function(store.describe(slot));
    }
    return end < size ? end : 0;
}

}  // namespace tactus
