#include "machine/macrostep.hpp"

namespace tactus::detail {
namespace {

constexpr auto any_transition = [](const TransitionDef& /*transition*/) { return true; };

TACTUS_RARE void trace_state(const Core& core, EventKind kind, Index machine, const StateDef& state) {
    if (state.parent == no_state) return;
    trace(core, {.kind = kind,
                 .name = core.names.text(state.name),
                 .entity = core.id<Entity>(core.node(machine).entity),
                 .work = core.id<Handle>(machine)});
}

// Of an activation, or of a machine, which stands for the root.
StateId state_of(const Node& owner) noexcept {
    return owner.kind == KindId::activation ? activated_state(owner) : 0;
}

TACTUS_NOINLINE void wake_state_readers(Core& core, const Node& machine, const StateDef& state) {
    const std::uint64_t entity = core.state.nodes.id(machine.entity);
    wake_readers(core, {entity, state.name, Subject::What::state});
    if (state.name != 0) wake_readers(core, {entity, 0, Subject::What::state});
}

// `kind` is `entered` or `exited`. Each hook runs, even if one ends the machine, so that they stay paired.
TACTUS_INLINE void run_hooks(const Core& core, Owner self, const StateDef& state, EventKind kind,
                             std::uint32_t part) {
    if (core.tracing()) trace_state(core, kind, static_cast<Index>(self.integer()), state);
    for (const Call& hook : kind == EventKind::entered ? state.enter : state.exit) {
        Context context({.engine = core.engine, .self = self, .part = part});
        hook(context);
    }
}

}  // namespace

TACTUS_INLINE Macrostep::Macrostep(Machines& machines, NodeRef machine)
    : machines_(machines),
      core_(machines.core()),
      machine_(Index(machine)),
      node_(*machine.node),
      self_(core_.id<Owner>(machine)),
      instance_(machines.state.instances[node_.data]),
      sets_(machines.configuration(instance_)),
      outer_(std::exchange(machines.innermost_, this)) {
    TACTUS_ASSERT(node_.has(Node::pinned) && !node_.ended() && !instance_.busy);
    instance_.busy = true;
}

TACTUS_INLINE Macrostep::~Macrostep() {
    if (space_ != nullptr) return_space();
    machines_.innermost_ = outer_;
    instance_.busy = false;
}

TACTUS_NOINLINE Workspace& Macrostep::borrow_space() {
    Workspace*& first = machines_.free_workspace_;
    if (first == nullptr) first = &machines_.workspaces_.emplace_front(core_.memory);
    space_ = std::exchange(first, first->next_free);
    return *space_;
}

void Macrostep::return_space() noexcept {
    space_->requests.clear();
    space_->completed.clear();
    space_->next_free = std::exchange(machines_.free_workspace_, space_);
}

void Macrostep::request(Index machine, Request change) {
    Macrostep* step = this;
    while (step->machine_ != machine) step = step->outer_;
    step->space().requests.push_back(change);
}

// ---- Selecting

inline bool Macrostep::allows(const TransitionDef& transition, const void* argument) {
    for (const Call& guard : transition.guards) {
        Context asked = context(transition.source, transition.source);
        if (ended() || !guard(asked, argument)) return false;
    }
    return true;
}

// For an occasion that concerns one state alone. Returns whether a transition was taken.
template <class Wanted>
bool Macrostep::react(StateId state, Occasion occasion, const void* argument, Wanted wanted) {
    for (const TransitionDef& transition : chart().transitions_of(state, occasion)) {
        if (!wanted(transition) || !allows(transition, argument)) continue;
        take(transition, argument);
        return true;
    }
    return false;
}

// Takes what the active leaves and their ancestors select, and returns whether that was anything.
template <class Wanted>
TACTUS_INLINE bool Macrostep::step(FirstToTry first, TypeId topic, const void* argument, Wanted wanted) {
    if (chart().has_conflicts) {
        if (!choose(first, topic, argument, wanted)) return false;
        take_chosen(argument);
        return true;
    }
    const StateDef& leaf = chart()[sets_.active().highest(chart()[0].below)];
    for (const auto* transition = leaf.*first; seek(transition, topic); transition = transition->next) {
        if (!wanted(*transition) || !allows(*transition, argument)) continue;
        take(*transition, argument);
        return true;
    }
    return false;
}

// Two transitions conflict if one's domain holds the other's. The domains chosen so far lie apart, in
// document order, so a new one can conflict only with the last few; and it can start inside only one of them,
// so a conflict with two settles that it loses.
template <class Wanted>
TACTUS_NOINLINE bool Macrostep::choose(FirstToTry first, TypeId topic, const void* argument, Wanted wanted) {
    Vec<Chosen>& chosen = space().chosen;
    chosen.clear();
    std::size_t last = SIZE_MAX;  // of those with a domain
    StateId domain_before_last = no_state;
    const auto add = [&](const TransitionDef& transition) {
        const StateId top = domain(transition);
        if (top == no_state) return chosen.push_back({&transition, top});
        const auto conflicts = [&](StateId other) {
            return other != no_state &&
                   (other == top || chart().holds(other, top) || chart().holds(top, other));
        };
        if (last != SIZE_MAX && conflicts(chosen[last].domain)) {
            if (conflicts(domain_before_last)) return;
            if (!chart().holds(chosen[last].transition->source, transition.source)) return;
            chosen[last].transition = nullptr;
        } else if (last != SIZE_MAX) {
            domain_before_last = chosen[last].domain;
        }
        last = chosen.size();
        chosen.push_back({&transition, top});
    };

    // A state is asked once, however many leaves it has. `asked` keeps the leaf's ancestors that were.
    Vec<StateId>& asked = space().entries;
    asked.clear();
    sets_.active().each(0, chart().size(), [&](StateId leaf) {
        if (!chart()[leaf].is_leaf()) return;
        while (!asked.empty() && !chart().holds(asked.back(), leaf)) asked.pop_back();
        const std::size_t shared = asked.size();
        for (const auto* tried = chart()[leaf].*first; seek(tried, topic); tried = tried->next) {
            if (shared != 0 && tried->source <= asked[shared - 1]) break;
            if (!wanted(*tried) || (chart().has_outranking && topic != 0 && outranked(*tried))) continue;
            asked.push_back(tried->source);
            if (!allows(*tried, argument)) continue;
            add(*tried);
            break;
        }
        std::reverse(asked.begin() + shared, asked.end());
    });
    chosen.erase_if([](const Chosen& one) { return one.transition == nullptr; });
    return !chosen.empty();
}

inline StateId Macrostep::domain(const TransitionDef& transition) {
    if (transition.domain != no_state || transition.targets.empty()) [[likely]]
        return transition.domain;
    space().spare.clear();
    sets_.resolve(transition.targets, space().spare);
    return domain_of(chart(), transition, space().spare);
}

// ---- Taking transitions

TACTUS_NOINLINE TACTUS_FLATTEN void Macrostep::take(const TransitionDef& transition, const void* argument) {
    const StateId top = domain(transition);
    if (top != no_state) {
        remember(top);
        leave_below(top);
    }
    run_effects(transition, argument);
    if (top != no_state) enter_route(top, transition);
}

TACTUS_NOINLINE void Macrostep::take_chosen(const void* argument) {
    const std::span<const Chosen> chosen = space().chosen;
    for (const Chosen& one : chosen) {
        if (one.domain != no_state) remember(one.domain);
    }
    for (std::size_t i = chosen.size(); i-- > 0;) {
        if (chosen[i].domain != no_state) leave_below(chosen[i].domain);
    }
    for (const Chosen& one : chosen) run_effects(*one.transition, argument);
    for (const Chosen& one : chosen) {
        if (one.domain != no_state) enter_route(one.domain, *one.transition);
    }
}

// Before the states below `domain` are left.
void Macrostep::remember(StateId domain) {
    sets_.previous().assign(sets_.active(), chart()[domain].below_region);
    if (chart().has_histories()) remember_histories(domain);
}

TACTUS_NOINLINE void Macrostep::remember_histories(StateId domain) {
    const StateSet active = sets_.active();
    active.each(domain + 1, chart()[domain].end, [&](StateId id) {
        if (chart()[id].memory != 0) sets_.memory(id).assign(active, chart()[id].below);
    });
}

void Macrostep::leave_below(StateId domain) {
    // Only where a region has another before it does the next to leave have to be looked for.
    for (StateId id = sets_.active().highest(chart()[domain].below); id > domain && !ended();) {
        leave(id);
        id = chart()[id].follows_region ? sets_.active().last(domain, id) : chart()[id].parent;
    }
}

void Macrostep::leave(StateId id) {
    instance_.leaving = static_cast<std::uint16_t>(id);
    if (const Index owner = sets_.activation(id)) {
        sets_.set_activation(id, 0);
        end(core_, owner, cancelled(Reason::owner_ended));
    }
    machines_.finish_leaving({machine_, &node_}, sets_, id);
    instance_.leaving = 0;
    if (instance_.may_defer) free_deferred(id);
}

void Machines::finish_leaving(NodeRef machine, const Configuration& sets, StateId id) {
    const Owner self = core().id<Owner>(machine);
    run_hooks(core(), self, sets.chart()[id], EventKind::exited, part_for(0, id));
    sets.active().remove(id);
    if (core().is_anything_watched()) wake_state_readers(core(), *machine.node, sets.chart()[id]);
}

inline void Macrostep::run_effects(const TransitionDef& transition, const void* argument) {
    for (const Call& effect : transition.effects) {
        if (ended()) return;
        StateId owner = transition.source;
        while (!sets_.active().has(owner)) owner = chart()[owner].parent;
        Context running = context(owner, transition.source);
        effect(running, argument);
    }
    if (transition.change != Change::go)
        space().requests.push_back({transition.change, transition.pushed, transition.source});
}

StateList Macrostep::list_entries(StateId domain, StateList targets) {
    space().entries.clear();
    sets_.list_entries(domain, targets, space().entries, space().spare);
    return space().entries;
}

void Macrostep::enter_route(StateId domain, const TransitionDef& transition) {
    for (const StateId id :
         transition.entries.empty() ? list_entries(domain, transition.targets) : transition.entries)
        enter(id);
}

void Macrostep::enter(StateId id) {
    if (ended()) return;
    const StateDef& state = chart()[id];
    sets_.active().add(id);
    if (core_.is_anything_watched()) wake_state_readers(core_, node_, state);
    run_hooks(core_, self_, state, EventKind::entered, part_for(id, id));
    if (!state.plain) start_work(state, id);
}

TACTUS_NOINLINE TACTUS_FLATTEN void Macrostep::start_work(const StateDef& state, StateId id) {
    start_body(id);
    start_watching(id);
    std::uint32_t place = 0;
    for (const TransitionDef& timeout : chart().transitions_of(id, Occasion::timeout))
        arm_timeout(id, timeout, place++);
    if (ended()) return;
    if (state.form == Form::final) note_completions(id);
    const Flicks passed = state.update.empty() || id == 0 ? 0 : time_owed(core_, instance_.poll);
    if (passed != 0) activation(id)->due = passed;
}

void Macrostep::start_watching(StateId id) {
    if (chart().transitions_of(id, Occasion::watch).empty() || ended()) return;
    core_.schedule(add_vigil(core_, activation(id), next_order(core_)), 0);
}

void Macrostep::start_body(StateId id) {
    if (!chart()[id].body || ended()) return;
    Context starting = context(id, id);
    Handle body;
    chart()[id].body(starting, nullptr, &body);
    if (!ended()) watch_work(core_, activation(id), body);
}

void Macrostep::arm_timeout(StateId id, const TransitionDef& timeout, std::uint32_t place) {
    if (ended()) return;
    Duration time = timeout.time;
    if (timeout.chooser != nullptr) {
        Context choosing = context(id, id);
        (*timeout.chooser)(choosing, nullptr, &time);
        if (ended()) return;
        if (!time.valid() || time.flicks() < 0)
            return fail(core_, machine_, ErrorCode::bad_time,
                        {"the timeout chosen for \"", core_.names.text(chart()[id].name), "\" is ",
                         time.valid() ? "negative" : "NaN or too long"});
    }
    if (time == forever) return;
    const NodeRef timer = core_.add_part(KindId::state_timer, activation(id));
    timeout_number.set(*timer.node, place);
    timer->data = node_.data;
    core_.schedule(timer, time.flicks());
}

TACTUS_NOINLINE void Macrostep::note_completions(StateId final_state) {
    for (StateId id = chart()[final_state].parent;; id = chart()[id].parent) {
        space().completed.push_back(id);
        const StateId parent = chart()[id].parent;
        if (parent == no_state || chart()[parent].form != Form::parallel) return;
        // Asking the next region first keeps it linear when many complete in one step.
        const StateId next = chart()[id].end;
        if (chart().holds(parent, next) && !chart()[next].is_history() && !sets_.complete(next)) return;
        if (!sets_.complete(parent)) return;
    }
}

// ---- Running to completion

TACTUS_NOINLINE void Macrostep::settle() {
    std::size_t requests = 0;
    std::size_t completed = 0;
    for (std::uint32_t steps = 0; !ended(); ++steps) {
        if (steps > core_.config.max_chain_depth) {
            fail(core_, machine_, ErrorCode::runaway, {"it keeps taking transitions at one instant"});
        } else if (requests < space().requests.size()) {
            apply(space().requests[requests++]);
        } else if (!chart().has_eventless || !step(&StateDef::at_any_time, 0, nullptr, any_transition)) {
            bool reacted = false;
            while (!reacted && requests == space().requests.size() && completed < space().completed.size()) {
                const StateId id = space().completed[completed++];
                if (!sets_.active().has(id) || !sets_.complete(id)) continue;
                reacted = react(id, Occasion::final, nullptr, any_transition);
                if (!reacted && id == 0) end(core_, machine_, succeeded);
            }
            // A guard that said no may still have asked for a change.
            if (!reacted && requests == space().requests.size()) break;
        }
    }
    space().requests.clear();
    space().completed.clear();
}

void Macrostep::finish() {
    if (chart().has_eventless || has_requests() || (space_ != nullptr && !space_->completed.empty()))
        settle();
    if (recalling_) recall_deferred();
}

inline bool Macrostep::offer(const Delivery& delivery) {
    return step(&StateDef::on_message, delivery.type, delivery.contents, any_transition);
}

// Returns whether it was taken.
TACTUS_NOINLINE bool Macrostep::offer_again(const Delivery& delivery) {
    return offer(delivery);
}

// ---- Occasions

inline bool Macrostep::hear(const Delivery& delivery) {
    const bool taken = offer(delivery);
    const bool deferred = !taken && chart().has_deferrals && defer(delivery);
    if (taken || has_requests()) finish();
    return taken || deferred;
}

TACTUS_NOINLINE bool Macrostep::hear_published(const Delivery& delivery) {
    const TypeId topic(delivery.type.number | published_topic);
    const bool taken = step(&StateDef::on_message, topic, delivery.contents, any_transition);
    if (taken || has_requests()) finish();
    return taken;
}

// A transition's first guard is its condition. The others are not watched.
TACTUS_NOINLINE void Macrostep::ask(StateId state, Index vigil) {
    const TransitionDef* chosen = nullptr;
    {
        Scratch<Read> reads(core_.reads);
        std::uint32_t number = 0;
        for (const TransitionDef& transition : chart().transitions_of(state, Occasion::watch)) {
            const auto passes = [&](const Call& guard) {
                const Noting noting(core_, &guard == transition.guards.data());
                Context asked = context(state, state);
                return !ended() && guard(asked);
            };
            const bool holds = std::ranges::all_of(transition.guards, passes);
            core_.vigil(vigil).note_answer(number++, holds);
            if (holds) chosen = &transition;
            if (holds || ended()) break;
        }
        if (ended()) return;
        set_reads(core_, vigil, {reads.begin(), reads.size()});
    }
    if (chosen != nullptr) take(*chosen, nullptr);
    if (chosen != nullptr || has_requests()) finish();
}

void Macrostep::time_out(StateId state, std::uint32_t timeout) {
    const std::span<const TransitionDef> timeouts = chart().transitions_of(state, Occasion::timeout);
    const bool taken = timeout < timeouts.size() && allows(timeouts[timeout], nullptr);
    if (taken) take(timeouts[timeout], nullptr);
    if (taken || has_requests()) finish();
}

void Macrostep::body_ended(StateId state, Outcome outcome) {
    const Trigger other = outcome ? Trigger::failure : Trigger::success;
    const auto fits = [other](const TransitionDef& transition) { return transition.trigger != other; };
    if (react(state, Occasion::body_end, &outcome, fits) || has_requests()) finish();
}

void Macrostep::frame(Flicks dt) {
    sets_.active().each(0, chart().size(), [&](StateId id) {
        const Calls hooks = chart()[id].update;
        if (hooks.empty() || ended()) return;
        const Index owner = id != 0 ? sets_.activation(id) : 0;
        const Flicks passed = owner != 0 ? std::exchange(core_.node(owner).due, 0) : 0;
        const Duration own = Duration::from_flicks(std::max<Flicks>(dt - passed, 0));
        for (const Call& hook : hooks) {
            Context updating = context(id, id);
            if (!ended()) hook(updating, &own);
        }
    });
    const auto is_condition = [](const TransitionDef& one) { return one.trigger == Trigger::condition; };
    const bool asks = !has_requests() && chart().has_conditions;
    if ((asks && step(&StateDef::at_any_time, 0, nullptr, is_condition)) || has_requests()) finish();
}

// ---- The ways in from the core

TACTUS_NOINLINE TACTUS_FLATTEN bool Machines::hear(NodeRef node, const Delivery& delivery) {
    if (instance(node).busy) [[unlikely]]
        return false;
    Macrostep step(*this, node);
    if (!step.catch_up()) return false;
    return delivery.receiver ? step.hear(delivery) : step.hear_published(delivery);
}

// `node` is an activation, or the machine.
void Machines::ask(NodeRef node, Index vigil) {
    const NodeRef machine = core().work_of(node);
    const Pin pin(core(), machine);
    Macrostep step(*this, machine);
    if (step.catch_up() && !core().node(vigil).ended()) step.ask(state_of(*node.node), vigil);
}

void Machines::fire(NodeRef node) {
    Macrostep(*this, node).catch_up();
}

void Machines::tick(Index node, std::uint32_t /*cookie*/, Flicks dt) {
    Macrostep step(*this, core().at(node));
    if (step.catch_up()) step.frame(dt);
}

// `node` is an activation, or the machine.
TACTUS_NOINLINE TACTUS_FLATTEN void Machines::notify(NodeRef node, std::uint32_t cookie, Outcome outcome) {
    const NodeRef machine = core().work_of(node);
    const Pin pin(core(), machine);
    Macrostep step(*this, machine);
    if (!step.catch_up() || node->ended()) return;
    if (cookie == interrupter_cookie) return step.interrupter_ended(state_of(*node.node));
    step.body_ended(state_of(*node.node), outcome);
}

// The watcher's parent is an activation, or the machine.
void Machines::note_interruption(NodeRef watcher, Index winner) {
    const Definition& chart = *instance(core().work_of(watcher)).chart;
    if (!is_body_watcher(*watcher.node) || !chart[state_of(core().node(watcher->parent))].restarts_body)
        return;
    label_of.set(*watcher.node, {Role::wake, interrupter_cookie});
    if (core().node(winner).ended()) return;
    withdraw_watcher(core(), watcher);
    watcher->data = winner;
    enter_watcher(core(), watcher);
}

TACTUS_FLATTEN void Machines::OccasionKind::fire(NodeRef node) {
    const Node& part = *node.node;
    const NodeRef owner = core().at(part.parent);
    const NodeRef machine = core().work_of(owner);
    const Pin pin(core(), machine);
    Macrostep step(machines_, machine);
    const bool stands = step.catch_up() && !part.ended();
    end_fired(node);
    if (!stands) return;
    if (part.kind == KindId::change) return step.change(NamedRequest::of(part));
    step.time_out(state_of(*owner.node), timeout_number(part));
}

}  // namespace tactus::detail
