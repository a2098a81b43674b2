// Checks the tree, and what hangs on its nodes.

#include "core/validator.hpp"

#include "core/control.hpp"
#include "core/watchers.hpp"

namespace tactus::detail {

Validator::Validator(const Core& checked) : core(checked) {
    clock_users_ = counts(core.timeline().clocks.size());
}

Vec<std::uint32_t> Validator::counts(std::size_t size) {
    Vec<std::uint32_t> zeros(memory);
    zeros.resize(size, 0);
    return zeros;
}

bool Validator::in_use(Index node) const noexcept {
    return node < core.state.nodes.slots.size() && !core.node(node).has(Node::released);
}

void Validator::check_tree() {
    const Nodes& all = core.state.nodes;
    Vec<std::uint32_t> claims = counts(all.slots.size());
    claims[Nodes::root] = 1;
    nodes_.push_back(Nodes::root);
    Census census;
    for (std::size_t i = 0; i < nodes_.size() && ok(); ++i) {
        const Index parent = nodes_[i];
        const auto siblings = [&](Index at) { return all[at].siblings; };
        each_in_list(all[parent].first_child, all.slots.size(), siblings, [&](Index child) {
            claim(claims, child, "a node is in the tree twice");
            require(in_use(child), "a released node is in the tree", child);
            require(all[child].parent == parent, "a node is not under its parent", child);
            check_node(child);
            census.add(all[child].kind);
            nodes_.push_back(child);
        });
    }
    count_use(0, Nodes::root);
    check_free_nodes(claims);
    // The root and the folder of scopes are not counted.
    require(nodes_.size() == std::size_t{all.live} + 2, "the count of nodes is wrong");
    require(census.entities == all.census.entities && census.work == all.census.work, "the census is wrong");
    require(core.ticking == 0 && core.scratch.empty() && core.ending.empty() && core.postponed.empty() &&
                core.id_scratch.empty() && core.number_scratch.empty() && core.reads.empty() && !core.noting,
            "a call has not cleaned up after itself");
}

void Validator::check_node(Index index) {
    const Node& node = core.node(index);
    if (!ok() || !require(node.kind < KindId::count, "a node is of no kind", index)) return;
    const Node& parent = core.node(node.parent);
    require(!node.ended() && !node.has(Node::lingering), "a node has ended, and is not released", index);
    require(!node.has(Node::pinned), "a node is still pinned", index);
    require(!traits_of(parent.kind).leaf, "a node is under a part that has none", index);
    if (!require(node.entity == 0 || in_use(node.entity, KindId::entity), "a node has outlived its entity",
                 index))
        return;
    // An entity's children are not checked yet.
    const bool frozen = node.kind == KindId::entity ? node.has(Node::frozen) : must_be_frozen(core, index);
    require(node.has(Node::frozen) == frozen || (is_bundled(node.kind) && node.seq == 0),
            "a node is not as frozen as its pauses make it", index);
    require(node.seq == 0 || (node.seq >= parked_seq) == frozen,
            "an entry is parked while its node runs, or runs while that is frozen", index);
    require(node.has(Node::tied) == (is_work(node.kind) && node.entity != parent.entity),
            "a node is not tied to its entity, or is tied to its owner's", index);
    if (has_own_life(node.kind)) {
        require(node.entity == (node.kind == KindId::entity ? index : 0) && node.seq == 0,
                "an entity, clock or scope has the state of work", index);
    }
    if (is_part(node.kind)) {
        const bool picks_clock = traits_of(node.kind).picks_clock;
        require(node.entity == parent.entity && (node.clock == parent.clock || picks_clock) &&
                    !node.has(Node::paused),
                "a part does not share its owner's entity and time", index);
        if (picks_clock) count_use(node.clock, index);
    } else if (index != Nodes::scopes) {
        count_use(node.clock, index);
    }
}

void Validator::check_free_nodes(Vec<std::uint32_t>& claims) {
    const Nodes& all = core.state.nodes;
    Index last = 0;
    const auto count_list = [&](Index first) {
        std::uint32_t count = 0;
        for (Index at = first; at != 0 && claim(claims, at, "a free slot is in use, or is free twice");
             at = all[last = at].siblings.next) {
            require(!in_use(at) && all[at].ended(), "a free slot is not released", at);
            ++count;
        }
        return count;
    };
    count_list(all.first_spare);
    const std::uint32_t waiting = count_list(all.first_waiting);
    require(waiting == all.waiting_count && (waiting == 0 || last == all.last_waiting),
            "the queue of ended slots has the wrong length or end");
    for (Index slot{1U}; slot < claims.size(); ++slot) {
        if (claims[slot] != 0) continue;
        require(!in_use(slot) && all[slot].generation == UINT32_MAX,
                "a slot is neither in the tree, nor free, nor retired", slot);
    }
}

void Validator::check_entities() {
    check_pool(core.state.entities, {KindId::entity});
    check_pool(core.state.cooldowns, {KindId::cooldown});
    if (!ok()) return;
    Vec<std::uint32_t> users = counts(core.state.nodes.slots.size());
    for (const Index node : nodes_) {
        if (core.node(node).has(Node::tied)) ++users[core.node(node).entity];
    }
    for (const Index node : nodes_) {
        if (core.node(node).kind != KindId::entity) continue;
        require(core.entity(node).users == users[node], "an entity's count of users is wrong", node);
        require(core.node(node).has(Node::frozen) == must_be_frozen(core, node),
                "an entity is not as frozen as its pauses make it", node);
        for (RecordIndex at = core.entity(node).first_named_machine; at != 0 && ok();) {
            const NamedMachine& named = core.state.named_machines[at];
            require(in_use(named.node, KindId::machine) && core.node(named.node).entity == node,
                    "an entity lists what is no machine of its own", node);
            at = named.next;
        }
    }
}

void Validator::check_watchers() {
    check_pool(core.state.observers, {KindId::observer});
    const std::size_t size = core.state.nodes.slots.size();
    Vec<std::uint32_t> listed = counts(size);
    Vec<std::uint32_t> entity_ties = counts(size);
    Vec<std::uint32_t> predecessors = counts(size);
    const auto links = [&](Index at) { return core.node(at).watchers; };
    for (const Index target : nodes_) {
        each_in_list(core.node(target).first_watcher, size, links, [&](Index at) {
            const Node& watcher = core.node(at);
            if (!require(in_use(at, KindId::watcher) && Index(watcher.data) == target && watcher.seq == 0,
                         "a node lists what does not watch it", target))
                return;
            ++listed[at];
            const Role role = label_of(watcher).role;
            if (role == Role::successor) ++predecessors[watcher.parent];
            if (role == Role::tie && target == watcher.entity) ++entity_ties[watcher.parent];
            if (role == Role::tie_work && target == watcher.entity) ++entity_ties[Index(core.work_of(at))];
        });
    }
    for (const Index index : nodes_) {
        const Node& node = core.node(index);
        require(node.kind != KindId::watcher || listed[index] == (node.data != 0 ? 1U : 0U),
                "a watcher is not listed on its target", index);
        require(!node.has(Node::tied) || entity_ties[index] != 0, "tied work does not watch its entity",
                index);
        require(predecessors[index] == (node.has(Node::chained) ? 1U : 0U),
                "a successor does not watch one predecessor", index);
    }
}

void Validator::check_per_frame_work() {
    const FrameState& frames = core.state.frames;
    const std::initializer_list<KindId> kinds{KindId::process, KindId::poll};
    check_pool(frames.tickers, kinds);
    if (!ok()) return;
    const auto ticks = [&](Index node) {
        return in_use(node, KindId::process) || in_use(node, KindId::poll);
    };
    Vec<std::uint32_t> listed = counts(core.state.nodes.slots.size());
    std::size_t gaps = 0;
    std::uint64_t order = 0;
    for (const FrameEntry& entry : frames.entries) {
        require(std::exchange(order, entry.order) <= entry.order, "per-frame work is out of order",
                entry.node);
        if (entry.node == 0) {
            ++gaps;
        } else if (require(ticks(entry.node), "what has ended is among per-frame work", entry.node)) {
            const Node& node = core.node(entry.node);
            const Ticker& ticker = frames.tickers[node.data];
            require(entry.generation == node.generation && entry.clock == node.clock &&
                        entry.order == ticker.order && entry.process == ticker.process,
                    "an entry of per-frame work differs from its node", entry.node);
            ++listed[entry.node];
        }
    }
    require(gaps == frames.gaps, "the count of gaps in per-frame work is wrong");
    for (const Index node : nodes_) {
        if (!ticks(node)) continue;
        const Ticker::Place place = frames.tickers[core.node(node).data].place;
        require(listed[node] == (place == Ticker::Place::listed ? 1U : 0U),
                "per-frame work is not listed as it says", node);
        require(place == Ticker::Place::out || !core.node(node).has(Node::frozen), "frozen work gets frames",
                node);
    }
}

// Only a block's holder knows that it is in use, so this cannot find one that is leaked.
void Validator::check_objects() {
    const Store& store = core.state.objects;
    FlatMap<std::uint64_t, std::uint32_t> seen(memory);
    const auto is_new_block = [&](Ref ref) {
        const std::uint32_t slab = (ref.number - 1) >> Store::offset_bits;
        if (slab >= store.books_.slabs_used ||
            (ref.number - 1) % Store::slab_units >= store.slabs_[slab].used || seen.find(ref) != 0)
            return false;
        seen.set(ref, 1);
        return true;
    };
    std::uint32_t size_class = 0;
    for (const Ref first : store.books_.free) {
        for (Ref at = first; at != 0 && require(is_new_block(at), "a block is free twice", at);
             at = Ref(store.header(at).link)) {
            require(store.header(at).size_class == size_class, "a free block is listed by another size", at);
        }
        ++size_class;
    }
    std::uint32_t uncopyable = 0;
    for (std::uint32_t position = 0; position < store.managed_.size(); ++position) {
        const Ref ref = store.managed_[position];
        if (!require(is_new_block(ref) && store.header(ref).link == position && store.type(ref) != nullptr,
                     "an object with a destructor is free, or is listed out of place", ref))
            return;
        if (store.type(ref)->copy == nullptr) ++uncopyable;
    }
    require(uncopyable == store.books_.uncopyable, "the count of objects that cannot be copied is wrong");
}

}  // namespace tactus::detail
