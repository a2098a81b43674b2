// The tree of nodes, parents first, with the fields that every kind has.

#include "persist/state_walk.hpp"

namespace tactus::detail {
namespace {

// The bits of a node's flags in a save.
constexpr unsigned running_flag = 1;
constexpr unsigned begun_flag = 2;
constexpr unsigned paused_flag = 4;
constexpr unsigned paces_flag = 8;  // its clock is its own speed
// Whether it is frozen is not what `seems_frozen` says. The cause is an entity, which may come later.
constexpr unsigned exception_flag = 16;

bool seems_frozen(const Node& node, const Node& owner) noexcept {
    return node.has(Node::paused) || (!has_own_life(node.kind) && owner.has(Node::frozen));
}

// Finding a part's work climbs this far at most.
constexpr std::uint32_t max_part_depth = 2048;

constexpr auto kind_hashes = [] {
    std::array<std::uint64_t, kind_count> hashes{};
    for (std::size_t i = 0; i < kind_count; ++i) hashes[i] = hash_of(kind_traits[i].name);
    return hashes;
}();

}  // namespace

void StateWalk::visit_nodes() {
    const Nodes& nodes = core_.state.nodes;
    own_.path.clear();
    own_.path.push_back({Nodes::root, 0, false});
    own_.path.push_back({Nodes::scopes, 0, false});
    NodeRef at = core_.at(Nodes::scopes);
    records("nodes", nodes.live, [&](std::size_t /*position*/) {
        if (loading()) {
            visit_node<true>({});
            check_fields();
        } else {
            at = core_.at(nodes.walk(Nodes::root, at));
            visit_node<false>(at);
        }
    });
    current_ = 0;
}

void StateWalk::visit_work(Index work) {
    TACTUS_ASSERT(checking());
    own_.path.clear();
    own_.path.push_back({core_.node(work).parent, 0, false});
    for (Index at = work; at != 0; at = core_.state.nodes.walk(work, at)) visit_node<false>(core_.at(at));
}

// These are compiled once for each direction, since a game has many nodes.
template <bool Loading>
void StateWalk::visit_node(NodeRef at) {
    std::uint64_t id = Loading ? 0 : at.id();
    (*this)("id", id);
    if constexpr (Loading) {
        if (!claim(id)) return;
        at = core_.at(static_cast<Index>(id));
        at->parent = own_.path.back().node;
    }
    current_ = Index(at);
    if (has("owner", at->parent != own_.path.back().node)) node("owner", at->parent);
    while (!own_.path.empty() && own_.path.back().node != at->parent) own_.path.pop_back();
    if (!require(!own_.path.empty(), "a node does not follow its owner")) return;
    KindId kind = at->kind;
    if (!visit_kind<Loading>(at, kind)) return;
    const WalkScratch::Level owner = own_.path.back();
    const std::uint32_t part_depth = is_part(kind) ? owner.part_depth + 1 : 0;
    own_.path.push_back({Index(at), part_depth, owner.doomed || kind == KindId::lost});

    if constexpr (Loading) {
        if (!require(part_depth <= max_part_depth, "parts nest too deep")) return;
        at->kind = kind;
        at->flags = {};
        at->status = Status::not_started;
    } else if (part_depth > max_part_depth && for_save()) {
        obstacle("its branches nest too deep");
    }
    visit_common<Loading>(at);
    if (Loading && (!ok() || !place(at))) return;
    if (has("watchers", at->first_watcher != 0)) visit_watchers(at);
    visit_data(at, kind);
    if (Loading && ok() &&
        (own_.path.back().doomed || changed_node_ != 0 || plan_->fates[Index(at)] != Fate::kept))
        settle_fate(at);
}

void StateWalk::visit_data(NodeRef at, KindId kind) {
    restarts_ = false;
    if (kind == KindId::scope && format() == 1) {
        at->scope.rank = ScopeNumbers::never_claimed;
    } else if (kind != KindId::lost) {
        require(record("data", [&] { savers_[kind].visit(at, *this); }), "a node has no data");
    }
    if (needs_whole_) check_whole(at, kind);
    const bool left_out =
        kind == KindId::scope && (for_save() || loading()) && scope_label(*at.node).transient;
    if (restarts_ || left_out) own_.path.back().doomed = true;
}

TACTUS_RARE void StateWalk::check_whole(NodeRef at, KindId kind) {
    const Node& owner = core_.node(at->parent);
    if (kind == KindId::lost && is_left_out(core_, at)) {
        obstacle_at(at, "it is transient, so a save leaves it out");
    } else if (restarts_) {
        obstacle_at(at, "it would start again; make it a DurableTask");
    } else if (owner.kind == KindId::scope && scope_label(owner).name == 0 &&
               !is_loaded_child(owner, *at.node)) {
        obstacle_at(at, "its Scope has no name, and would not own it after a load");
    }
}

// What will not outlast the load is `lost`, in a save as in a load.
template <bool Loading>
bool StateWalk::visit_kind(NodeRef at, KindId& kind) {
    if constexpr (Loading) {
        std::string_view name;
        text("kind", name);
        const auto row = std::ranges::find_if(
            kind_traits, [&](const KindTraits& one) { return same_name(name, one.name); });
        if (!require(row != kind_traits.end(), "a node is of no known kind")) return false;
        kind = row->id;
    }
    if (const WalkScratch::Level& owner = own_.path.back(); owner.doomed && !has_own_life(kind)) {
        const bool owner_stays =
            !own_.path[own_.path.size() - 2].doomed && core_.node(owner.node).kind != KindId::lost;
        const bool may_be_tie = Loading ? kind == KindId::watcher : is_tie(*at.node);
        if (!owner_stays || !may_be_tie) kind = KindId::lost;
    }
    if (Loading ? plan_->fates[Index(at)] == Fate::dropped
                : for_save() && is_work(kind) && is_transient(core_, *at.node))
        kind = KindId::lost;
    if constexpr (!Loading) {
        known_text("kind", traits_of(kind).name, kind_hashes[static_cast<std::size_t>(kind)]);
        if (names_nodes_) write_name(at, kind);
    }
    return true;
}

TACTUS_RARE void StateWalk::write_name(Index index, KindId kind) {
    std::string_view name = core_.kind(index).name(index);
    // Compilers spell lambdas differently.
    if (name.find_first_of("<(") != std::string_view::npos || name.empty()) name = traits_of(kind).name;
    text("name", name);
}

template <bool Loading>
void StateWalk::visit_common(NodeRef at) {
    Node& visited = *at.node;
    const Node& owner = core_.node(visited.parent);
    const Index usual_entity = visited.kind == KindId::entity ? Index(at) : owner.entity;
    unsigned flags = running_flag;
    std::uint64_t entry = 0;
    Flicks due = 0;
    if constexpr (Loading) {
        visited.entity = usual_entity;
        visited.clock = owner.clock;
    } else {
        if (visited.ended()) obstacle("it has ended, and cannot be cleaned up");
        const bool paces = is_work(visited.kind) && core_.timeline().clocks[visited.clock].paces == at;
        flags = (visited.status == Status::running ? running_flag : 0U) |
                (visited.has(Node::begun) ? begun_flag : 0U) |
                (visited.has(Node::paused) ? paused_flag : 0U) | (paces ? paces_flag : 0U);
        if (!is_part(visited.kind) && visited.has(Node::frozen) != seems_frozen(visited, owner))
            flags |= exception_flag;
        const bool follows = is_follower(visited);
        entry = last_entry_ =
            follows ? last_entry_ + static_cast<std::uint64_t>(visited.due) : visited.seq & ~parked_seq;
        due = last_due_ = follows ? last_due_ : entry != 0 ? visited.due : 0;
    }
    if (has("entity", visited.entity != usual_entity)) node("entity", visited.entity);
    if (has("clock", visited.clock != owner.clock)) clock("clock", visited.clock);
    if (has("flags", flags != running_flag))
        number("flags", flags, 0, running_flag | begun_flag | paused_flag | paces_flag | exception_flag);
    if (has("seq", entry != 0)) seq("seq", entry);
    if (entry != 0) time("due", due, 0, 2 * max_flicks);
    if (is_work(visited.kind)) {
        TextId tag = Loading ? 0 : core_.names.label(site_and_tag(visited)).tag;
        if (Loading || tag != 0) interned("tag", tag);
        if (Loading) site_and_tag.set(visited, tag != 0 ? core_.names.number_of({.tag = tag}) : 0);
    }
    if constexpr (Loading) load_common(at, flags, entry, due);
}

void StateWalk::load_common(NodeRef at, unsigned flags, std::uint64_t entry, Flicks due) {
    Node& loaded = *at.node;
    const unsigned allowed = loaded.kind == KindId::entity ? paused_flag | exception_flag : 0;
    require(!has_own_life(loaded.kind) || ((flags & ~allowed) == running_flag && entry == 0),
            "an entity, clock or scope has the state of work");
    if ((flags & running_flag) != 0) loaded.status = Status::running;
    loaded.set(Node::begun, (flags & begun_flag) != 0);
    loaded.set(Node::paused, (flags & paused_flag) != 0);
    loaded.set(Node::frozen,
               seems_frozen(loaded, core_.node(loaded.parent)) != ((flags & exception_flag) != 0));
    if ((flags & paces_flag) != 0) {
        ClockRecord& own = core_.timeline().clocks[loaded.clock];
        require(is_work(loaded.kind) && own.node == 0 && std::exchange(own.paces, Index(at)) == 0,
                "two nodes are one clock");
    }
    if (entry == 0 || loaded.kind == KindId::lost) return;
    require(!loaded.has(Node::frozen) || due <= max_flicks, "a wait is too long");
    loaded.due = due;
    loaded.seq = loaded.has(Node::frozen) ? entry | parked_seq : entry;
}

// Enters a loaded node in the tree and on the agenda.
bool StateWalk::place(NodeRef at) {
    Node& placed = *at.node;
    const Index index = at;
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

TACTUS_NOINLINE void StateWalk::visit_watchers(Index index) {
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
void StateWalk::settle_fate(NodeRef at) {
    Node& node = *at.node;
    const Index index = at;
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
    plan_->has_doomed |= own_.path.back().doomed;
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
