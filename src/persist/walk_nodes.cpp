// The tree of nodes, parents first, with the fields that every kind has.

#include "persist/state_walk.hpp"

namespace tactus::detail {
namespace {

// The bits of a node's flags in a save.
constexpr unsigned running_flag = 1;
constexpr unsigned begun_flag = 2;
constexpr unsigned paused_flag = 4;
constexpr unsigned paces_flag = 8;  // its clock is its own speed

// Finding a part's work climbs this far at most.
constexpr std::uint32_t max_part_depth = 2048;

}  // namespace

void StateWalk::visit_nodes() {
    const Nodes& nodes = core_.state.nodes;
    own_.path.clear();
    own_.path.push_back({Nodes::root, 0, false});
    own_.path.push_back({Nodes::scopes, 0, false});
    Index at = Nodes::scopes;
    records("nodes", nodes.live, [&](std::size_t) {
        if (!loading()) at = nodes.walk(Nodes::root, at);
        visit_node(loading() ? 0 : at);
        check_fields();
        current_ = 0;
    });
    require(claimed_ == nodes.slots.size(), "a slot is neither free nor in use");
}

void StateWalk::visit_work(Index work) {
    TACTUS_ASSERT(checking());
    own_.path.clear();
    own_.path.push_back({core_.node(work).parent, 0, false});
    for (Index at = work; at != 0; at = core_.state.nodes.walk(work, at)) visit_node(at);
}

void StateWalk::visit_node(Index index) {
    if (!visit_id("id", index)) return;
    current_ = index;
    Node& visited = core_.node(index);
    node("owner", visited.parent);
    while (!own_.path.empty() && own_.path.back().node != visited.parent) own_.path.pop_back();
    if (!require(!own_.path.empty(), "a node does not follow its owner")) return;
    KindId kind = visited.kind;
    if (!visit_kind(index, kind)) return;
    const WalkScratch::Level owner = own_.path.back();
    own_.path.push_back(
        {index, is_part(kind) ? owner.part_depth + 1 : 0, owner.doomed || kind == KindId::lost});
    if (!require(own_.path.back().part_depth <= max_part_depth, "parts nest too deep")) return;

    if (loading()) {
        visited.kind = kind;
        visited.flags = {};
        visited.status = Status::not_started;
    }
    visit_common(index);
    if (!ok() || (loading() && !place(index))) return;
    visit_watchers(index);
    restarts_ = false;
    if (kind != KindId::lost && kind != KindId::scope)
        require(record("data", [&] { savers_[kind].visit(index, *this); }), "a node has no data");
    if (restarts_) own_.path.back().doomed = true;
    if (loading() && ok()) settle_fate(index);
}

// What will not outlast the load is `lost`, in a save as in a load.
bool StateWalk::visit_kind(Index index, KindId& kind) {
    const WalkScratch::Level& owner = own_.path.back();
    const bool owner_stays = owner.doomed && !own_.path[own_.path.size() - 2].doomed &&
                             core_.node(owner.node).kind != KindId::lost;
    const auto lose = [&](bool may_be_tie) {
        if (owner.doomed && !has_own_life(kind) && !(owner_stays && may_be_tie)) kind = KindId::lost;
    };
    if (!loading()) lose(is_tie(core_.node(index)));
    std::string_view name = loading() ? "" : traits_of(kind).name;
    text("kind", name);
    if (names_nodes_) {
        // Compilers spell lambdas differently.
        name = core_.kind(index).name(index);
        if (name.find_first_of("<(") != std::string_view::npos || name.empty()) name = traits_of(kind).name;
        text("name", name);
    }
    if (!loading()) return true;

    const auto row = std::ranges::find(kind_traits, name, &KindTraits::name);
    if (!require(row != kind_traits.end(), "a node is of no known kind")) return false;
    kind = row->id;
    lose(kind == KindId::watcher);
    if (plan_->fates[index] == Fate::dropped) kind = KindId::lost;
    return true;
}

void StateWalk::visit_common(Index index) {
    Node& visited = core_.node(index);
    if (visited.ended()) obstacle("it has ended, and cannot be cleaned up");
    const ClockRecord& pace = core_.timeline().clocks[visited.clock];
    unsigned flags = (visited.status == Status::running ? running_flag : 0U) |
                     (visited.has(Node::begun) ? begun_flag : 0U) |
                     (visited.has(Node::paused) ? paused_flag : 0U) | (pace.paces == index ? paces_flag : 0U);
    node("entity", visited.entity);
    clock("clock", visited.clock);
    number("flags", flags, 0, running_flag | begun_flag | paused_flag | paces_flag);
    std::uint64_t entry = visited.seq & ~parked_seq;
    Flicks due = entry != 0 && !loading() ? visited.due : 0;
    if (is_follower(visited)) {
        entry = last_entry_ + static_cast<std::uint64_t>(visited.due);
        due = last_due_;
    }
    last_entry_ = entry;
    last_due_ = due;
    seq("seq", entry);
    if (entry != 0) time("due", due, 0, 2 * max_flicks);
    if (is_work(visited.kind)) {
        TextId tag = core_.names.label(site_and_tag(visited)).tag;
        interned("tag", tag);
        if (loading()) site_and_tag.set(visited, core_.names.label({}, tag));
    }
    if (!loading()) return;

    require(!has_own_life(visited.kind) || (flags == running_flag && entry == 0),
            "an entity, clock or scope has the state of work");
    if ((flags & running_flag) != 0) visited.status = Status::running;
    visited.set(Node::begun, (flags & begun_flag) != 0);
    visited.set(Node::paused, (flags & paused_flag) != 0);
    visited.set(Node::frozen, !has_own_life(visited.kind) && (visited.has(Node::paused) ||
                                                              core_.node(visited.parent).has(Node::frozen)));
    if ((flags & paces_flag) != 0) {
        ClockRecord& own = core_.timeline().clocks[visited.clock];
        require(own.node == 0 && std::exchange(own.paces, index) == 0, "two nodes are one clock");
    }
    if (entry == 0 || visited.kind == KindId::lost) return;
    require(!visited.has(Node::frozen) || due <= max_flicks, "a wait is too long");
    visited.due = due;
    visited.seq = visited.has(Node::frozen) ? entry | parked_seq : entry;
}

// Enters a loaded node in the tree and on the agenda.
bool StateWalk::place(Index index) {
    Node& placed = core_.node(index);
    const bool is_scope = placed.kind == KindId::scope;
    if (!require(is_scope == (placed.parent == Nodes::scopes), "a scope is out of place")) return false;
    placed.serial = ++core_.last_serial;
    ++core_.state.nodes.live;
    core_.state.nodes.census.add(placed.kind);
    if (!is_part(placed.kind)) core_.timeline().retain(placed.clock);
    link_last(core_.node(placed.parent).first_child, index, core_.state.nodes.siblings());
    if (placed.seq != 0 && placed.seq < parked_seq)
        core_.timeline().push(placed.clock, {placed.due, placed.seq, index, 0}, core_.now(placed.clock));
    links_.push_back({0, static_cast<std::uint32_t>(links_.size()), index});
    return true;
}

void StateWalk::visit_watchers(Index index) {
    Index at = core_.node(index).first_watcher;
    std::size_t count = 0;
    for (Index counted = at; counted != 0; counted = core_.node(counted).watchers.next) ++count;
    list("watchers", count, [&](std::size_t) {
        node({}, at);
        if (loading()) return watching_.push_back({index, at});
        at = core_.node(at).watchers.next;
    });
}

// Acts on what the node's visit has found out, about it or about the work that it is in.
void StateWalk::settle_fate(Index index) {
    Node& node = core_.node(index);
    const auto lose = [&](Node& lost) {
        if (is_part(lost.kind)) core_.timeline().retain(lost.clock);
        core_.state.nodes.census.remove(std::exchange(lost.kind, KindId::lost));
        core_.state.nodes.census.add(KindId::lost);
        site_and_tag.set(lost, 0);
        core_.unschedule(lost);
    };
    if (node.kind == KindId::watcher && own_.path.back().doomed && !is_tie(node)) lose(node);
    if (plan_->fates[index] == Fate::restarted && node.kind != KindId::lost) {
        own_.path.back().doomed = true;
        node.status = Status::not_started;
        node.set(Node::begun, false);
        core_.unschedule(node);
    }
    if (changed_node_ == 0) return;
    // The rest of this walk only looks for more mismatches, so it need not visit what is beneath this one.
    std::size_t top = own_.path.size() - 1;
    while (own_.path[top].node != changed_node_) --top;
    changed_node_ = 0;
    for (std::size_t i = top; i < own_.path.size(); ++i) {
        own_.path[i].doomed = true;
        if (Node& doomed = core_.node(own_.path[i].node); !has_own_life(doomed.kind)) lose(doomed);
    }
}

}  // namespace tactus::detail
