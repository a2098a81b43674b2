#include "core/core.hpp"

#include "core/ending.hpp"

namespace tactus::detail {

void plant_roots(CoreState& state) {
    Node none;
    none.status = Status::cancelled;
    none.flags = Node::released;
    Node root;
    root.generation = 1;
    root.status = Status::running;
    Node scopes = root;
    root.kind = KindId::clock;
    root.first_child = Nodes::scopes;
    scopes.parent = Nodes::root;
    scopes.siblings = {0, Nodes::scopes};
    for (const Node& node : {none, root, scopes}) state.nodes.slots.push_back(node);
}

TACTUS_RARE Core::Core(const Config& settings, Allocate allocate, Engine& owner)
    : config(settings), memory(settings, allocate), engine(&owner) {
    config.max_chain_depth = std::clamp(config.max_chain_depth, 1U, 1U << 30);
    plant_roots(state);
    state.seed = config.seed;
    state.random = mix(config.seed);
}

TACTUS_INLINE void Core::book(NodeRef due, Flicks delay, std::uint64_t seq) {
    Node& own = *due.node;
    unschedule(own);
    if (own.has(Node::frozen)) [[unlikely]] {
        own.due = delay;
        own.seq = seq | parked_seq;
    } else {
        own.seq = seq;
        own.due = enter(own.clock, Index(due), delay, seq);
    }
}

TACTUS_NOINLINE void Core::schedule(NodeRef due, Flicks delay) {
    book(due, delay, timeline().next_seq++);
}

TACTUS_NOINLINE void Core::schedule_urgently(NodeRef due) {
    book(due, 0, timeline().next_urgent_seq++);
}

void Core::schedule(NodeRef due, Flicks delay, std::uint64_t seq) {
    book(due, delay, seq);
}

std::string_view Core::object_name(Ref ref) const noexcept {
    if (ref == 0) return {};
    const TextId name = names.function_name(ref);
    return name != 0 ? names.text(name) : names.type_name(*type_of(ref));
}

Ref Core::keep_text(std::string_view text) {
    if (text.empty()) return 0;
    const Ref ref = state.objects.allocate(sizeof(std::size_t) + text.size());
    std::size_t& size = object<std::size_t>(ref) = text.size();
    text.copy(reinterpret_cast<char*>(&size + 1), size);
    return ref;
}

std::string_view Core::text(Ref ref) const noexcept {
    if (ref == 0) return {};
    const std::size_t& size = object<std::size_t>(ref);
    return {reinterpret_cast<const char*>(&size + 1), size};
}

NodeKind::NodeKind(Core& core, KindId id) noexcept : core_(core) {
    core.kinds[static_cast<std::size_t>(id)] = this;
}

void NodeKind::launch(NodeRef node) {
    core_.schedule(node, 0);
}

Index NodeKind::owner_for(NodeRef node, std::uint32_t /*part*/) {
    return core_.work_of(node)->parent;
}

void NodeKind::conclude(Index node, Outcome outcome) {
    end(core_, core_.work_of(node), outcome);
}

std::int64_t round_to_flicks(double count, double flicks_per_count) noexcept {
    return nearest_whole(count * flicks_per_count);
}

}  // namespace tactus::detail
