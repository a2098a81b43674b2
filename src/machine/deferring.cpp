// Keeping messages that no state takes, and offering them again, oldest first.

#include "machine/macrostep.hpp"

namespace tactus::detail {

// The last active state from `top` down that has the type among `which`; or `no_state`.
StateId Macrostep::last_deferring(StateId top, TypeId type, Deferrals StateDef::* which) const noexcept {
    StateId id = chart()[top].end;
    while ((id = sets_.active().last(top, id)) != no_state && !(chart()[id].*which).has(type)) {
    }
    return id;
}

// An innermost state that defers it, or `no_state`. It is at or in one that outranks, if any does, so that
// the message comes back when that is left.
StateId Macrostep::keeper_of(TypeId type) const noexcept {
    if (ended()) return no_state;
    const StateId outranking =
        chart().has_outranking ? last_deferring(0, type, &StateDef::outranking) : no_state;
    return last_deferring(outranking != no_state ? outranking : 0, type, &StateDef::deferred);
}

TACTUS_NOINLINE bool Macrostep::outranked(const TransitionDef& transition) const noexcept {
    if (transition.hears_published()) return false;
    const StateId id = last_deferring(transition.source, transition.topic, &StateDef::outranking);
    return id != no_state && id != transition.source;
}

// Whether offering such a message would ask a guard, or take a transition.
bool Macrostep::might_take(TypeId type) const noexcept {
    bool found = false;
    sets_.active().each(0, chart().size(), [&](StateId id) {
        if (found || !chart()[id].is_leaf()) return;
        // If the innermost is outranked, so are those around it.
        const TransitionDef* first = chart()[id].on_message;
        found = seek(first, type) && !(chart().has_outranking && outranked(*first));
    });
    return found;
}

TACTUS_NOINLINE bool Macrostep::defer(const Delivery& delivery) {
    const StateId keeper = keeper_of(delivery.type);
    if (keeper == no_state) return false;
    const Index deferral = core_.add_part(KindId::deferral, machine_);
    machines_.messages.hold(deferral, delivery);
    machines_.add_to_backlog(deferral, keeper);
    instance_.may_defer = true;
    if (const DeferLimit* limit = chart().limit_for(keeper, delivery.type)) {
        start_expiry(deferral, *limit);
        drop_beyond(*limit);
    }
    return true;
}

TACTUS_NOINLINE void Macrostep::free_deferred(StateId id) {
    instance_.may_defer = !backlog().empty();
    if (backlog().free(id)) recalling_ = true;
}

TACTUS_NOINLINE void Macrostep::recall_deferred() {
    for (bool more = true; more;) {
        recall_freed();
        if (chart().limits.empty()) return;
        enforce_limits();
        // The destructor of a message that was dropped may have asked for a change.
        more = has_requests() && !ended();
        if (more) settle();
    }
}

// Messages that nothing could take go to their new keepers unasked, since nobody can tell the difference.
void Macrostep::recall_freed() {
    // A message's destructor may have asked for a change, which follows the next offer.
    const auto unasked = [this](TypeId type) {
        return has_requests() || might_take(type) ? no_state : keeper_of(type);
    };
    for (bool more = true; more && !ended();) {
        if (node_.has(Node::frozen)) {
            instance_.behind = true;
            return core_.schedule_urgently(machine_);
        }
        recalling_ = false;
        const Backlog::Turn turn = backlog().next_turn(unasked);
        if (turn.deferral == 0) return;
        const Pin pin(core_, turn.deferral);
        recall(turn);
        more = recalling_ || !node_.has(Node::frozen) || has_deferral_after(turn.deferral);
    }
}

void Macrostep::recall(Backlog::Turn turn) {
    Messages& messages = machines_.messages;
    const Index held = core_.node(turn.deferral).first_child;
    const Pin pin(core_, held);
    const Delivery delivery = messages.held_delivery(held);
    const Delivery* const outer = std::exchange(messages.current, &delivery);
    const bool taken = offer_again(delivery);
    const StateId keeper = taken ? no_state : keeper_of(delivery.type);
    backlog().end_turn(turn, keeper);
    if (keeper == no_state) end(core_, turn.deferral);
    if (taken || has_requests()) settle();
    messages.current = outer;
}

bool Macrostep::has_deferral_after(Index deferral) {
    Index at = core_.node(deferral).siblings.next;
    while (at != 0 && core_.node(at).kind != KindId::deferral)
        at = core_.node(end_of_bundle(core_, at)).siblings.next;
    return at != 0;
}

}  // namespace tactus::detail
