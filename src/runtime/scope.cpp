#include "runtime/engine.hpp"

namespace tactus {

using namespace detail;

Origin Internals::scope_origin(Scope& scope) {
    Origin& origin = scope.origin_;
    if (origin.engine == nullptr || origin.engine->core.closing) return {};
    Core& core = origin.engine->core;
    if (core.find(origin.self) == 0) {
        const ClockIndex clock = core.node(core.find(scope.clock_)).clock;
        const NodeRef node = core.add_node(KindId::scope, Nodes::scopes, 0, clock);
        node->status = Status::running;
        node->data = scope.ticket_;
        origin.self = core.id<Owner>(node);
    }
    return {.engine = origin.engine, .self = origin.self};
}

void Internals::enter(Scope& scope) noexcept {
    Engine* engine = scope.origin_.engine;
    if (engine == nullptr) return;
    scope.ticket_ = ++engine->last_ticket;
    scope.previous_ = nullptr;
    scope.next_ = std::exchange(engine->first_scope, &scope);
    if (scope.next_ != nullptr) scope.next_->previous_ = &scope;
}

bool Internals::end_node(const Scope& scope) {
    Engine* engine = scope.origin_.engine;
    const Index node = engine != nullptr ? engine->core.find(scope.origin_.self) : Index();
    if (node != 0) end(engine->core, node);
    return node != 0;
}

void Internals::leave(Scope& scope) noexcept {
    // A clean-up hook may start more through this scope, which then has a new node.
    while (end_node(scope)) {
    }
    Engine* engine = scope.origin_.engine;
    if (engine == nullptr) return;
    (scope.previous_ != nullptr ? scope.previous_->next_ : engine->first_scope) = scope.next_;
    if (scope.next_ != nullptr) scope.next_->previous_ = scope.previous_;
}

void Internals::reunite_scopes(Engine& engine) {
    Core& core = engine.core;
    Scratch<Index> nodes(core.scratch);
    for (Index at = core.node(Nodes::scopes).first_child; at != 0; at = core.node(at).siblings.next) {
        if (core.node(at).data != 0) nodes.push_back(at);
    }
    const auto ticket = [&](Index node) { return core.node(node).data; };
    std::ranges::sort(nodes, {}, ticket);
    for (Scope* scope = engine.first_scope; scope != nullptr; scope = scope->next_) {
        const Index* found = std::ranges::lower_bound(nodes, scope->ticket_, {}, ticket);
        const Index node = found != nodes.end() && ticket(*found) == scope->ticket_ ? *found : 0;
        scope->origin_.self = core.id<Owner>(node);
        if (node != 0) core.node(node).set(Node::begun);
    }
    for (Index& node : nodes) {
        const bool claimed = core.node(node).has(Node::begun);
        core.node(node).set(Node::begun, false);
        if (claimed) node = 0;
    }
    const bool was_quiet = std::exchange(core.quiet, true);
    end_all(core, nodes, cancelled(Reason::owner_ended));
    core.quiet = was_quiet;
}

void Internals::abandon_scopes(Engine& engine) noexcept {
    for (Scope* scope = std::exchange(engine.first_scope, nullptr); scope != nullptr; scope = scope->next_)
        scope->origin_.engine = nullptr;
}

Scope::Scope(Controller& runtime, Clock clock) noexcept
    : Starter({.engine = &Internals::engine(runtime), .part = Internals::scope_part}), clock_(clock) {
    Internals::enter(*this);
}

Scope::Scope(Scope&& other) noexcept : Starter({.part = Internals::scope_part}) {
    *this = std::move(other);
}

Scope& Scope::operator=(Scope&& other) noexcept {
    if (this == &other) return *this;
    Internals::leave(*this);
    Starter::operator=(other);
    clock_ = other.clock_;
    Internals::enter(*this);
    std::swap(ticket_, other.ticket_);
    Internals::forget_node(other);
    return *this;
}

Scope::~Scope() {
    Internals::leave(*this);
}

void Scope::cancel() {
    Internals::end_node(*this);
}

}  // namespace tactus
