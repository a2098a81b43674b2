// Which Scope object has which node, after a restore or a load.
//
// A node that has a ticket goes by that. A loaded one goes by name, and then by rank: the place of a Scope
// among the living ones of its name, oldest first. Nodes that are left over wait for a Scope that needs one,
// so they do not pile up.
//
// A Scope without a name claims a node only so that ids go on as they would have. The rank may be another
// scope's, so what the node owned when it was loaded is the runtime's, and is given up before it could be
// ended.

#include "runtime/engine.hpp"

namespace tactus::detail {
namespace {

template <class Visit>
void each_scope_node(Core& core, Visit visit) {
    for (Index at = core.node(Nodes::scopes).first_child; at != 0; at = core.node(at).siblings.next)
        visit(at, core.node(at));
}

std::uint32_t label_bits(const Node& scope) noexcept {
    return static_cast<std::uint32_t>(scope_label(scope));
}

}  // namespace

// Calls `visit(scope, rank)` for each Scope that is not transient.
template <class Visit>
void Internals::each_ranked(Engine& engine, Visit visit) {
    Vec<Scope*>& scopes = engine.scope_scratch;
    scopes.clear();
    for (Scope* scope = engine.first_scope; scope != nullptr; scope = scope->next_) {
        if (!ScopeLabel(scope->label_).transient) scopes.push_back(scope);
    }
    std::ranges::sort(scopes, {},
                      [](const Scope* scope) { return std::pair(scope->label_, scope->ticket_); });
    std::uint32_t rank = 0;
    for (std::size_t i = 0; i < scopes.size(); ++i) {
        rank = i != 0 && scopes[i - 1]->label_ == scopes[i]->label_ ? rank + 1 : 1;
        visit(*scopes[i], rank);
    }
}

void Internals::rank_scopes(Engine& engine) {
    each_ranked(engine, [&](const Scope& scope, std::uint32_t rank) {
        if (const NodeRef node = engine.core.find(scope.origin_.self); node != 0) node->scope.rank = rank;
    });
}

void Internals::claim(Scope& scope, Index node) noexcept {
    Core& core = scope.origin_.engine->core;
    core.node(node).data = scope.ticket_;
    scope.origin_.self = core.id<Owner>(node);
    if (const NodeRef clock = core.find(scope.clock_); clock != 0) {
        core.timeline().retain(clock->clock);
        core.timeline().release(std::exchange(core.node(node).clock, clock->clock));
    }
}

bool Internals::claim_unclaimed(Scope& scope) noexcept {
    Engine& engine = *scope.origin_.engine;
    auto& [links, first] = engine.unclaimed_scopes;
    const std::uint32_t place = first.find(scope.label_);
    if (place == 0 || engine.core.closing) return false;
    if (links[place - 1].skips != 0) return --links[place - 1].skips, false;
    first.set(scope.label_, links[place - 1].next);
    const NodeRef node = engine.core.find(links[place - 1].node, KindId::scope);
    if (node != 0) claim(scope, node);
    return node != 0;
}

void Internals::mark_loaded_work(Core& core) noexcept {
    each_scope_node(core, [&](Index /*at*/, Node& node) {
        const Index last = core.node(node.first_child).siblings.previous;
        if (scope_label(node).name == 0 && node.first_child != 0)
            node.scope.loaded = core.node(last).serial - node.serial;
    });
}

// Goes through the nodes without a Scope and the living scopes side by side, and lists the nodes that are
// left.
void Internals::claim_by_rank(Engine& engine) {
    Core& core = engine.core;
    auto& [links, first] = engine.unclaimed_scopes;
    links.clear();
    first.clear();
    Scratch<Index> nodes(core.scratch);
    each_scope_node(core, [&](Index at, const Node& node) {
        if (node.data == 0 && node.scope.rank != ScopeNumbers::never_claimed && !scope_label(node).transient)
            nodes.push_back(at);
    });
    if (nodes.empty()) return;
    const auto place_of = [&](Index at) {
        return std::pair(label_bits(core.node(at)), core.node(at).scope.rank);
    };
    const auto sort_nodes = [&] {
        std::ranges::sort(nodes, {}, [&](Index at) { return std::pair(place_of(at), at.number); });
    };
    sort_nodes();
    each_ranked(engine, [&](Scope& scope, std::uint32_t rank) {
        first.set(scope.label_, rank);  // for now, how many are living
        const Index* const found =
            std::ranges::lower_bound(nodes, std::pair(scope.label_, rank), {}, place_of);
        if (!scope.origin_.self && found != nodes.end() && place_of(*found) == std::pair(scope.label_, rank))
            claim(scope, *found);
    });

    // Those without a name are all alike from here on, so their order is the same after any restore or load.
    for (const Index at : nodes) {
        if (scope_label(core.node(at)).name == 0) core.node(at).scope.rank = 0;
    }
    sort_nodes();
    for (const Index at : nodes) {
        const Node& node = core.node(at);
        if (node.data != 0) continue;
        const std::uint32_t before = first.find(label_bits(node));
        first.set(label_bits(node), std::max(before, node.scope.rank));
        links.push_back({core.id<Owner>(at), 0, node.scope.rank > before ? node.scope.rank - before - 1 : 0});
    }
    first.clear();
    for (auto place = static_cast<std::uint32_t>(links.size()); place != 0; --place) {
        first.change(label_bits(*core.find(links[place - 1].node).node),
                     [&](std::uint32_t& head) { links[place - 1].next = std::exchange(head, place); });
    }
}

void Internals::reunite_scopes(Engine& engine) {
    Core& core = engine.core;
    Scratch<Index> nodes(core.scratch);
    each_scope_node(core, [&](Index at, const Node& node) {
        if (node.data != 0) nodes.push_back(at);
    });
    const auto ticket = [&](Index node) { return core.node(node).data; };
    std::ranges::sort(nodes, {}, ticket);
    for (Scope* scope = engine.first_scope; scope != nullptr; scope = scope->next_) {
        const Index* found = std::ranges::lower_bound(nodes, scope->ticket_, {}, ticket);
        const Index node = found != nodes.end() && ticket(*found) == scope->ticket_ ? *found : 0;
        scope->origin_.self = core.id<Owner>(node);
        if (node != 0) core.node(node).set(Node::begun);
    }
    claim_by_rank(engine);
    for (Index& node : nodes) {
        const bool claimed = core.node(node).has(Node::begun);
        core.node(node).set(Node::begun, false);
        claimed ? void(node = 0) : give_up_loaded(core, node);
    }
    const bool was_quiet = std::exchange(core.quiet, true);
    end_all(core, nodes, cancelled(Reason::owner_ended));
    core.quiet = was_quiet;
}

}  // namespace tactus::detail
