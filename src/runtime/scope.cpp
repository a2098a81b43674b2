#include "runtime/engine.hpp"

namespace tactus {

using namespace detail;

Origin Internals::scope_origin(Scope& scope) {
    Origin& origin = scope.origin_;
    if (origin.engine == nullptr || origin.engine->core.closing) return {};
    Core& core = origin.engine->core;
    // One with a name had its turn when it was made.
    if (core.find(origin.self) == 0 && (ScopeLabel(scope.label_).name != 0 || !claim_unclaimed(scope))) {
        const ClockIndex clock = core.node(core.find(scope.clock_)).clock;
        const NodeRef node = core.add_node(KindId::scope, Nodes::scopes, 0, clock);
        node->status = Status::running;
        node->data = scope.ticket_;
        node->scope = {};
        scope_label.set(*node.node, ScopeLabel(scope.label_));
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
    if (node == 0) return false;
    give_up_loaded(engine->core, node);
    end(engine->core, node);
    return true;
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

void Internals::abandon_scopes(Engine& engine) noexcept {
    for (Scope* scope = std::exchange(engine.first_scope, nullptr); scope != nullptr; scope = scope->next_)
        scope->origin_.engine = nullptr;
}

Scope::Scope(Controller& runtime, Clock clock) noexcept
    : Starter({.engine = &Internals::engine(runtime), .part = Internals::scope_part}), clock_(clock) {
    Internals::enter(*this);
}

void Scope::describe(const ScopeOptions& options) noexcept {
    const TextId name = Internals::core(*this).names.intern(options.name);
    label_ = static_cast<std::uint32_t>(ScopeLabel(name, options.transient));
    if (name != 0) Internals::claim_unclaimed(*this);
}

Scope::Scope(Scope&& other) noexcept : Starter({.part = Internals::scope_part}) {
    *this = std::move(other);
}

Scope& Scope::operator=(Scope&& other) noexcept {
    if (this == &other) return *this;
    Internals::leave(*this);
    Starter::operator=(other);
    clock_ = other.clock_;
    label_ = std::exchange(other.label_,
                           static_cast<std::uint32_t>(ScopeLabel(0, ScopeLabel(other.label_).transient)));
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
