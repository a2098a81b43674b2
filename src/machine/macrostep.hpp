#pragma once

// One machine's response to one occasion, run to completion.
//
// After the transitions that the occasion selects, it takes in this order, until nothing is left: changes
// that hooks asked for, transitions without an event, and completions. Then it offers deferred messages
// again. Any hook may end the machine. The step then finishes with the state at hand and stops, and the
// machine's release leaves the states that are still active.

#include "machine/machines.hpp"

namespace tactus::detail {

class Macrostep : Fixed {
public:
    Macrostep(Machines& machines, NodeRef machine);
    ~Macrostep();

    // Begins the machine, or moves it to its newest chart, or whatever else must come first. Returns whether
    // it can go on. The other calls need this to have returned true.
    bool catch_up() { return (!instance_.behind && !chart().replaced) || make_up(); }

    bool hear(const Delivery& delivery);
    bool hear_published(const Delivery& delivery);
    void ask(StateId state, Index vigil);
    void time_out(StateId state, std::uint32_t timeout);
    void body_ended(StateId state, Outcome outcome);
    void interrupter_ended(StateId id);
    void frame(Flicks dt);
    void change(const NamedRequest& request);
    // Hands a change to the macrostep of `machine`, which is this one or is further out.
    void request(Index machine, Request change);

private:
    using Chosen = Workspace::Chosen;

    [[nodiscard]] const Definition& chart() const noexcept { return sets_.chart(); }
    [[nodiscard]] bool ended() const noexcept { return node_.ended(); }
    [[nodiscard]] Context context(StateId owner, StateId speaker) const noexcept {
        return Context({.engine = core_.engine, .self = self_, .part = part_for(owner, speaker)});
    }
    [[nodiscard]] bool has_requests() const noexcept {
        return space_ != nullptr && !space_->requests.empty();
    }
    Workspace& space() { return space_ != nullptr ? *space_ : borrow_space(); }
    Backlog backlog() noexcept { return machines_.backlog(instance_); }
    Workspace& borrow_space();
    void return_space() noexcept;
    NodeRef activation(StateId id) { return machines_.activation({machine_, &node_}, sets_, id); }
    // The same, but zero if the state owns nothing yet.
    [[nodiscard]] Index owner_of(StateId id) const noexcept {
        return id != 0 ? sets_.activation(id) : machine_;
    }

    // macrostep.cpp
    bool allows(const TransitionDef& transition, const void* argument);
    template <class Wanted>
    bool react(StateId state, Occasion occasion, const void* argument, Wanted wanted);
    template <class Wanted>
    bool step(FirstToTry first, TypeId topic, const void* argument, Wanted wanted);
    template <class Wanted>
    bool choose(FirstToTry first, TypeId topic, const void* argument, Wanted wanted);
    StateId domain(const TransitionDef& transition);
    void take(const TransitionDef& transition, const void* argument);
    void take_chosen(const void* argument);
    void remember(StateId domain);
    void remember_histories(StateId domain);
    void leave_below(StateId domain);
    void leave(StateId id);
    void run_effects(const TransitionDef& transition, const void* argument);
    StateList list_entries(StateId domain, StateList targets);
    void enter_route(StateId domain, const TransitionDef& transition);
    void start_work(const StateDef& state, StateId id);
    void enter(StateId id);
    void start_watching(StateId id);
    void start_body(StateId id);
    void arm_timeout(StateId id, const TransitionDef& timeout, std::uint32_t place);
    void note_completions(StateId final_state);
    void settle();
    void finish();
    bool offer(const Delivery& delivery);
    bool offer_again(const Delivery& delivery);
    template <class F>
    void each_child(Index parent, KindId kind, F function);

    // deferring.cpp
    bool defer(const Delivery& delivery);
    [[nodiscard]] StateId last_deferring(StateId top, TypeId type,
                                         Deferrals StateDef::* which) const noexcept;
    [[nodiscard]] StateId keeper_of(TypeId type) const noexcept;
    [[nodiscard]] bool outranked(const TransitionDef& transition) const noexcept;
    [[nodiscard]] bool might_take(TypeId type) const noexcept;
    void free_deferred(StateId id);
    void recall_deferred();
    void recall_freed();
    void recall(Backlog::Turn turn);
    bool has_deferral_after(Index deferral);

    // defer_limits.cpp
    void start_expiry(Index deferral, const DeferLimit& limit);
    void drop_beyond(const DeferLimit& limit);
    void enforce_limits();

    // changes.cpp
    void apply(Request request);
    void restart_body(TextId state_name);
    void push(StateId domain);
    void pop(StateId from);

    // migration.cpp
    bool make_up();
    void migrate(const Definition& next);
    void switch_chart(const Definition& next, StateList counterparts);
    void refit(const StatePair& state);
    void note_missed_completions(const Definition& old, StateList olds, StateList counterparts);
    void enter_missing();
    void listen_to_published();

    Machines& machines_;
    Core& core_;
    Index machine_;
    Node& node_;
    Owner self_;
    Instance& instance_;
    Configuration sets_;
    Macrostep* outer_;
    Workspace* space_ = nullptr;
    bool recalling_ = false;  // some deferred message is to be offered again
};

// `function` gets the index of each such child that has not ended, and must run no user code. Waiting
// messages are passed in one stride, so their number costs nothing.
template <class F>
void Macrostep::each_child(Index parent, KindId kind, F function) {
    TACTUS_ASSERT(!is_bundled(kind));
    for (Index at = core_.node(parent).first_child; at != 0;) {
        const Index last = is_bundled(core_.node(at).kind) ? end_of_bundle(core_, at) : at;
        const Index child = std::exchange(at, core_.node(last).siblings.next);
        if (core_.node(child).kind == kind && !core_.node(child).ended()) function(child);
    }
}

}  // namespace tactus::detail
