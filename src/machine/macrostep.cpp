#include "machine/macrostep.hpp"

#include "core/report.hpp"
#include "core/watchers.hpp"

namespace tactus::detail {
namespace {

constexpr auto any_transition = [](const TransitionDef& /*transition*/) { return true; };

TACTUS_COLD void trace_state(const Core& core, EventKind kind, Index machine, const StateDef& state) {
    if (state.parent == no_state) return;
    trace(core, {.kind = kind,
                 .name = core.names.text(state.name),
                 .entity = core.id<Entity>(core.node(machine).entity),
                 .work = core.id<Handle>(machine)});
}

// `kind` is `entered` or `exited`. Each hook runs, even if one ends the machine, so that they stay paired.
inline void run_hooks(const Core& core, Index machine, const StateDef& state, EventKind kind,
                      const Context& context) {
    if (core.tracing()) [[unlikely]]
        trace_state(core, kind, machine, state);
    for (const Call& hook : kind == EventKind::entered ? state.enter : state.exit) {
        Context own = context;
        hook(own);
    }
}

}  // namespace

inline Macrostep::Macrostep(Machines& machines, Index machine)
    : machines_(machines),
      core_(machines.core()),
      machine_(machine),
      node_(core_.node(machine)),
      self_(core_.id<Owner>(machine)),
      instance_(machines.instance(machine)),
      sets_(machines.configuration(instance_)),
      space_(machines.innermost_->inner) {
    if (space_ == nullptr) [[unlikely]] {
        space_ = machines.innermost_->inner = &machines.workspaces_.emplace_front(core_.memory);
        space_->outer = machines.innermost_;
    }
    machines.innermost_ = space_;
    space_->machine = machine;
    instance_.busy = true;
}

inline Macrostep::~Macrostep() {
    space_->requests.clear();
    space_->completed.clear();
    machines_.innermost_ = space_->outer;
    instance_.busy = false;
}

StateSet Macrostep::marks() {
    if (space_->marks.size() < chart().set_words) space_->marks.resize(chart().set_words, 0);
    return StateSet(space_->marks.data());
}

// ---- Selecting

inline bool Macrostep::allows(const TransitionDef& transition, const void* argument) {
    for (const Call& guard : transition.guards) {
        Context asked = context(transition.source, transition.source);
        if (ended() || !guard(asked, argument)) return false;
    }
    return true;
}

template <class Wanted>
const TransitionDef* Macrostep::first_enabled(StateId state, Occasion occasion, const void* argument,
                                              Wanted wanted) {
    for (const TransitionDef& transition : chart().transitions_of(state, occasion)) {
        if (wanted(transition) && allows(transition, argument)) return &transition;
    }
    return nullptr;
}

// Takes what the active leaves and their ancestors select, and returns whether that was anything.
template <class Wanted>
bool Macrostep::step(Occasion occasion, const void* argument, Wanted wanted) {
    if (chart().has_regions) {
        if (!choose_in_regions(occasion, argument, wanted)) return false;
        take_chosen(argument);
        return true;
    }
    for (StateId id = sets_.active().last(0, chart().size()); id != no_state; id = chart()[id].parent) {
        if (const TransitionDef* transition = first_enabled(id, occasion, argument, wanted)) {
            take(*transition, argument);
            return true;
        }
    }
    return false;
}

// Two transitions conflict if one's domain holds the other's. The domains chosen so far lie apart, in
// document order, so a new one can conflict only with the last few; and it can start inside only one of them,
// so a conflict with two settles that it loses.
template <class Wanted>
bool Macrostep::choose_in_regions(Occasion occasion, const void* argument, Wanted wanted) {
    Vec<Chosen>& chosen = space_->chosen;
    chosen.clear();
    std::size_t last = SIZE_MAX;  // of those with a domain
    StateId domain_before_last = no_state;
    const auto choose = [&](const TransitionDef& transition) {
        const StateId top = domain(transition);
        if (top == no_state) return chosen.push_back({&transition, top});
        const auto conflicts = [&](StateId other) {
            return other != no_state &&
                   (other == top || chart().holds(other, top) || chart().holds(top, other));
        };
        if (last != SIZE_MAX && conflicts(chosen[last].domain)) {
            if (conflicts(domain_before_last) ||
                !chart().holds(chosen[last].transition->source, transition.source))
                return;
            chosen[last].transition = nullptr;
        } else if (last != SIZE_MAX) {
            domain_before_last = chosen[last].domain;
        }
        last = chosen.size();
        chosen.push_back({&transition, top});
    };

    // A state is asked once, however many leaves it has.
    const StateSet asked = marks();
    sets_.active().each(0, chart().size(), [&](StateId leaf) {
        if (!chart()[leaf].is_leaf()) return;
        for (StateId id = leaf; id != no_state && !asked.has(id); id = chart()[id].parent) {
            asked.add(id);
            if (const TransitionDef* transition = first_enabled(id, occasion, argument, wanted))
                return choose(*transition);
        }
    });
    asked.clear(0, chart().size());
    chosen.erase_if([](const Chosen& one) { return one.transition == nullptr; });
    return !chosen.empty();
}

// For an occasion that concerns one state alone.
bool Macrostep::react(StateId state, Occasion occasion, const void* argument) {
    const TransitionDef* transition = first_enabled(state, occasion, argument, any_transition);
    if (transition != nullptr) take(*transition, argument);
    return transition != nullptr;
}

inline StateId Macrostep::domain(const TransitionDef& transition) {
    if (transition.domain != no_state || transition.targets.empty()) [[likely]]
        return transition.domain;
    space_->spare.clear();
    sets_.resolve(transition.targets, space_->spare);
    return domain_of(chart(), transition, space_->spare);
}

// ---- Taking transitions

void Macrostep::take(const TransitionDef& transition, const void* argument) {
    const StateId top = domain(transition);
    if (top == no_state) return run_effects(transition, argument);
    remember(top);
    leave_below(top);
    run_effects(transition, argument);
    if (transition.direct) {
        enter(transition.targets.front());
    } else {
        enter_below(top, transition.targets);
    }
}

void Macrostep::take_chosen(const void* argument) {
    const std::span<const Chosen> chosen = space_->chosen;
    for (const Chosen& one : chosen) {
        if (one.domain != no_state) remember(one.domain);
    }
    for (std::size_t i = chosen.size(); i-- > 0;) {
        if (chosen[i].domain != no_state) leave_below(chosen[i].domain);
    }
    for (const Chosen& one : chosen) run_effects(*one.transition, argument);
    for (const Chosen& one : chosen) {
        if (one.domain != no_state) enter_below(one.domain, one.transition->targets);
    }
}

// Before the states below `domain` are left.
void Macrostep::remember(StateId domain) {
    const StateSet active = sets_.active();
    const StateId region = chart()[domain].region;
    sets_.previous().assign(active, region + 1, chart()[region].end);
    if (!chart().has_histories()) return;
    active.each(domain + 1, chart()[domain].end, [&](StateId id) {
        if (chart()[id].memory != 0) sets_.memory(id).assign(active, id + 1, chart()[id].end);
    });
}

void Macrostep::leave_below(StateId domain) {
    StateId id = chart()[domain].end;
    while (!ended() && (id = sets_.active().last(domain + 1, id)) != no_state) leave(id);
}

void Macrostep::leave(StateId id) {
    instance_.leaving = static_cast<std::uint16_t>(id);
    if (instance_.activations != 0) {
        end(core_, machines_.find_activation({machine_, id}), cancelled(Reason::owner_ended));
    }
    machines_.finish_leaving(machine_, sets_, id);
    instance_.leaving = 0;
    if (!instance_.may_defer) return;
    instance_.may_defer = false;
    each_child(machine_, KindId::deferral, [&](Index deferral) {
        instance_.may_defer = true;
        if (core_.node(deferral).label != id) return;
        core_.node(deferral).label = no_state;
        recalling_ = true;
    });
}

void Machines::finish_leaving(Index machine, const Configuration& sets, StateId id) {
    run_hooks(core(), machine, sets.chart()[id], EventKind::exited,
              core().context(machine, {}, part_for(0, id)));
    sets.active().remove(id);
}

inline void Macrostep::run_effects(const TransitionDef& transition, const void* argument) {
    for (const Call& effect : transition.effects) {
        if (ended()) return;
        StateId owner = transition.source;
        while (!sets_.active().has(owner)) owner = chart()[owner].parent;
        Context running = context(owner, transition.source);
        effect(running, argument);
    }
    if (transition.change != Change::go) {
        space_->requests.push_back({transition.change, transition.pushed, transition.source});
    }
}

// It passes over what is marked and active already.
void Macrostep::enter_below(StateId domain, StateList targets) {
    const StateSet entering = marks();
    sets_.mark_entries(domain, targets, entering, space_->spare);
    entering.each(domain + 1, chart()[domain].end, [&](StateId id) {
        entering.remove(id);
        if (!sets_.active().has(id)) enter(id);
    });
}

void Macrostep::enter(StateId id) {
    if (ended()) return;
    const StateDef& state = chart()[id];
    sets_.active().add(id);
    run_hooks(core_, machine_, state, EventKind::entered, context(id, id));
    if (state.plain) [[likely]]
        return;
    start_body(id);
    arm_timeouts(id, 0);
    if (ended()) return;
    if (state.form == Form::final) note_completions(id);
    const Flicks passed = state.update.empty() || id == 0 ? 0 : time_owed(core_, instance_.poll);
    if (passed != 0) core_.node(machines_.activation({machine_, id})).due = passed;
}

void Macrostep::start_body(StateId id) {
    if (!chart()[id].body || ended()) return;
    Context starting = context(id, id);
    Handle body;
    chart()[id].body(starting, nullptr, &body);
    if (!ended()) watch_work(core_, machines_.activation({machine_, id}), body);
}

void Macrostep::arm_timeouts(StateId id, std::size_t first) {
    const std::span<const TransitionDef> timeouts = chart().transitions_of(id, Occasion::timeout);
    for (std::size_t i = first; i < timeouts.size() && !ended(); ++i) {
        Duration time = timeouts[i].time;
        if (timeouts[i].chooser) {
            Context choosing = context(id, id);
            timeouts[i].chooser(choosing, nullptr, &time);
            if (ended()) return;
            if (!time.valid() || time.flicks() < 0) {
                return fail(core_, machine_, ErrorCode::bad_time,
                            {"the timeout chosen for \"", core_.names.text(chart()[id].name), "\" is ",
                             time.valid() ? "negative" : "NaN or too long"});
            }
        }
        if (time == forever) continue;
        const Index timer = core_.add_part(KindId::state_timer, machines_.activation({machine_, id}));
        core_.node(timer).label = static_cast<std::uint32_t>(i);
        core_.schedule(timer, time.flicks());
    }
}

void Macrostep::note_completions(StateId final_state) {
    for (StateId id = chart()[final_state].parent;; id = chart()[id].parent) {
        space_->completed.push_back(id);
        const StateId parent = chart()[id].parent;
        if (parent == no_state || chart()[parent].form != Form::parallel) return;
        // Asking the next region first keeps it linear when many complete in one step.
        const StateId next = chart()[id].end;
        if (chart().holds(parent, next) && !chart()[next].is_history() && !sets_.complete(next)) return;
        if (!sets_.complete(parent)) return;
    }
}

// ---- Running to completion

void Macrostep::settle() {
    std::size_t requests = 0;
    std::size_t completions = 0;
    for (std::uint32_t steps = 0; !ended(); ++steps) {
        if (steps > core_.config.max_chain_depth) {
            fail(core_, machine_, ErrorCode::runaway, {"it keeps taking transitions at one instant"});
        } else if (requests < space_->requests.size()) {
            apply(space_->requests[requests++]);
        } else if (!chart().has_eventless || !step(Occasion::any_time, nullptr, any_transition)) {
            bool reacted = false;
            while (!reacted && requests == space_->requests.size() &&
                   completions < space_->completed.size()) {
                const StateId id = space_->completed[completions++];
                if (!sets_.active().has(id) || !sets_.complete(id)) continue;
                reacted = react(id, Occasion::final, nullptr);
                if (!reacted && id == 0) end(core_, machine_, succeeded);
            }
            // A guard that said no may still have asked for a change.
            if (!reacted && requests == space_->requests.size()) break;
        }
    }
    space_->requests.clear();
    space_->completed.clear();
}

void Macrostep::finish() {
    if (chart().has_eventless || !space_->requests.empty() || !space_->completed.empty()) settle();
    if (recalling_) recall_deferred();
}

inline bool Macrostep::offer(const Delivery& delivery) {
    const TypeId type = delivery.type;
    return step(Occasion::message, delivery.contents,
                [type](const TransitionDef& transition) { return transition.topic == type; });
}

// The last active state that defers it, which is an innermost one; or `no_state`.
StateId Macrostep::keeper_of(TypeId type) const noexcept {
    StateId id = ended() ? 0 : chart().size();
    while ((id = sets_.active().last(0, id)) != no_state) {
        const StateDef& state = chart()[id];
        if (state.defers_all || std::ranges::find(state.deferred, type) != state.deferred.end()) break;
    }
    return id;
}

// A message that is deferred again keeps its place, so the order holds however often that happens.
void Macrostep::recall_deferred() {
    Index at = 0;
    while (!ended() && (recalling_ || at != 0)) {
        if (node_.has(Node::frozen)) {
            instance_.behind = true;
            return core_.schedule_urgently(machine_);
        }
        if (std::exchange(recalling_, false)) at = node_.first_child;
        while (at != 0 && (core_.node(at).kind != KindId::deferral || core_.node(at).label != no_state)) {
            at = core_.node(at).siblings.next;
        }
        if (at == 0) return;
        // Its message's destructor may end any sibling but another deferral.
        const Pin pin(core_, at);
        recall(at);
        do {
            at = core_.node(at).siblings.next;
        } while (at != 0 && core_.node(at).kind != KindId::deferral);
    }
}

void Macrostep::recall(Index deferral) {
    Messages& messages = machines_.messages_;
    const Index held = core_.node(deferral).first_child;
    if (held == 0) return end(core_, deferral);  // a load has dropped its message
    const Pin pin(core_, held);
    const Delivery delivery = messages.held_delivery(held);
    const Delivery* const outer = std::exchange(messages.current, &delivery);
    const bool taken = offer(delivery);
    const StateId keeper = taken ? no_state : keeper_of(delivery.type);
    core_.node(deferral).label = keeper;
    if (keeper == no_state) end(core_, deferral);
    if (taken || !space_->requests.empty()) settle();
    messages.current = outer;
}

// ---- Occasions

void Macrostep::settle_hop() {
    instance_.has_asked = false;
    machines_.hop_requests_.erase_if([&](const Machines::HopRequest& asked) {
        if (asked.machine == machine_) space_->requests.push_back(asked.request);
        return asked.machine == machine_;
    });
    finish();
}

inline bool Macrostep::hear(const Delivery& delivery) {
    if (offer(delivery)) [[likely]] {
        finish();
        return true;
    }
    const StateId keeper = keeper_of(delivery.type);
    if (keeper != no_state) {
        const Index deferral = core_.add_part(KindId::deferral, machine_);
        core_.node(deferral).label = keeper;
        machines_.messages_.hold(deferral, delivery);
        instance_.may_defer = true;
    }
    if (!space_->requests.empty()) finish();
    return keeper != no_state;
}

void Macrostep::time_out(StateId state, std::uint32_t timeout) {
    const std::span<const TransitionDef> timeouts = chart().transitions_of(state, Occasion::timeout);
    const bool taken = timeout < timeouts.size() && allows(timeouts[timeout], nullptr);
    if (taken) take(timeouts[timeout], nullptr);
    if (taken || !space_->requests.empty()) finish();
}

void Macrostep::body_ended(StateId state, Outcome outcome) {
    const auto fits = [other = outcome ? Trigger::failure : Trigger::success](
                          const TransitionDef& transition) { return transition.trigger != other; };
    const TransitionDef* transition = first_enabled(state, Occasion::body_end, &outcome, fits);
    if (transition != nullptr) take(*transition, &outcome);
    if (transition != nullptr || !space_->requests.empty()) finish();
}

void Macrostep::frame(Flicks dt) {
    sets_.active().each(0, chart().size(), [&](StateId id) {
        const Calls hooks = chart()[id].update;
        if (hooks.empty()) return;
        const Index activation =
            id != 0 && instance_.activations != 0 ? machines_.find_activation({machine_, id}) : 0;
        const Flicks passed = activation != 0 ? std::exchange(core_.node(activation).due, 0) : 0;
        const Duration own = Duration::from_flicks(std::max<Flicks>(dt - passed, 0));
        for (const Call& hook : hooks) {
            Context updating = context(id, id);
            if (!ended()) hook(updating, &own);
        }
    });
    const auto is_condition = [](const TransitionDef& transition) {
        return transition.trigger == Trigger::condition;
    };
    const bool asks = space_->requests.empty() && chart().has_conditions;
    if ((asks && step(Occasion::any_time, nullptr, is_condition)) || !space_->requests.empty()) finish();
}

// ---- The ways in from the core

void Machines::trace_entry(Index machine, StateId id) {
    trace_state(core(), EventKind::entered, machine, (*instance(machine).chart)[id]);
}

TACTUS_COLD void Machines::settle_hop(Index machine) {
    Macrostep(*this, machine).settle_hop();
}

bool Machines::hear(Index node, const Delivery& delivery) {
    Instance& own = instance(node);
    if (own.busy) [[unlikely]]
        return false;
    if (const Hop* hop = own.find_hop(delivery.type); hop != nullptr && !core().tracing()) {
        take_hop(core(), node, core().node(node), own, *hop);
        return true;
    }
    Macrostep step(*this, node);
    return step.catch_up() && step.hear(delivery);
}

void Machines::fire(Index node) {
    Macrostep(*this, node).catch_up();
}

void Machines::tick(Index node, std::uint32_t /*cookie*/, Flicks dt) {
    Macrostep step(*this, node);
    if (step.catch_up()) step.frame(dt);
}

// `node` is an activation, or the machine.
void Machines::notify(Index node, std::uint32_t /*cookie*/, Outcome outcome) {
    const Index machine = core().work_of(node);
    const Pin pin(core(), machine);
    Macrostep step(*this, machine);
    if (!step.catch_up() || core().node(node).ended()) return;
    step.body_ended(node == machine ? 0 : core().node(node).label, outcome);
}

void Machines::PartKind::fire(Index node) {
    const Node& part = core().node(node);
    const Index machine = core().work_of(node);
    const Pin pin(core(), machine);
    Macrostep step(machines_, machine);
    const bool stands = step.catch_up() && !part.ended();
    end(core(), node);
    if (!stands) return;
    if (part.kind == KindId::change) {
        step.change(NamedRequest::of(part));
    } else {
        step.time_out(part.parent == machine ? 0 : core().node(part.parent).label, part.label);
    }
}

}  // namespace tactus::detail
