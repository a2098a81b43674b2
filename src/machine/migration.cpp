// Bringing a machine up to date with its chart: when it begins, and when that has a successor. A load
// into a changed game puts it in an outline of its old chart, so that is the same case.
//
// States that carry over keep their work and the timeouts that they still have, and run no hooks. The others
// are left, with the old chart's hooks. Then whatever the new chart needs besides is entered.

#include "machine/macrostep.hpp"

namespace tactus::detail {

TACTUS_NOINLINE bool Macrostep::make_up() {
    if (node_.has(Node::chained) && !node_.has(Node::begun)) return false;
    core_.unschedule(node_);
    instance_.behind = false;
    if (!node_.has(Node::begun)) begin_work(core_, core_.at(machine_));
    while (chart().replaced && !ended()) migrate(machines_.newest(chart()));
    if (ended()) return false;
    enter_missing();
    recalling_ = instance_.may_defer;
    finish();
    return !ended();
}

void Macrostep::enter_missing() {
    if (chart().has_frames && instance_.poll == 0) instance_.poll = add_poll(core_, machine_);
    if (!chart().has_frames) end(core_, std::exchange(instance_.poll, {}));
    listen_to_published();
    if (ended()) return;
    if (!sets_.active().has(0)) enter(0);
    space().targets.clear();
    sets_.active().each(1, chart().size(), [&](StateId id) { space().targets.push_back(id); });
    for (const StateId id : list_entries(0, space().targets)) {
        if (!sets_.active().has(id)) enter(id);
    }
}

// The machine has one waiter for each type. Those that it keeps keep their places among the subscribers.
void Macrostep::listen_to_published() {
    Messages& messages = machines_.messages;
    Scratch<Index> unwanted(core_.scratch);
    Scratch<std::uint32_t> heard(core_.number_scratch);
    each_child(machine_, KindId::waiter, [&](Index waiter) {
        const TypeId type = messages.listener(waiter).type;
        std::ranges::find(chart().published, type) != chart().published.end() ? heard.push_back(type)
                                                                              : unwanted.push_back(waiter);
    });
    for (const TypeId type : chart().published) {
        if (std::ranges::find(heard, type.number) == heard.end())
            messages.add_waiter(machine_, 0, type, Awaits::all);
    }
    if (!unwanted.empty()) end_all(core_, unwanted, cancelled(Reason::owner_ended));
}

void Macrostep::migrate(const Definition& next) {
    const Definition& old = chart();
    Vec<StateId>& olds = space().targets;
    Vec<StateId>& counterparts = space().spare;
    list_counterparts(core_.names, sets_, next, olds, counterparts, space().marks);
    for (std::size_t i = olds.size(); i-- > 0 && !ended();) {
        if (counterparts[i] == 0) leave(olds[i]);
    }
    if (ended()) return;
    switch_chart(next, counterparts);
    if (sets_.active().has(0)) refit({old, 0, next, 0});
    for (std::size_t i = 0; i < olds.size() && !ended(); ++i) {
        if (counterparts[i] != 0) refit({old, olds[i], next, counterparts[i]});
    }
    note_missed_completions(old, olds, counterparts);
}

// Runs no user code.
void Macrostep::switch_chart(const Definition& next, StateList counterparts) {
    Instance before = instance_;
    const Configuration was = machines_.configuration(before);
    const Definition& old = was.chart();
    const auto renumber = [&](StateId id) { return next.counterpart_of(core_.names.text(old[id].name)); };
    machines_.lay_out(instance_, next);
    sets_ = machines_.configuration(instance_);

    if (was.active().has(0)) sets_.active().add(0);
    for (const StateId counterpart : counterparts) sets_.active().add(counterpart);
    was.previous().each(1, old.size(), [&](StateId id) { inherit_previous(sets_, renumber(id)); });
    for (StateId parent = 1; parent < old.size(); ++parent) {
        const StateId top = old[parent].memory != 0 ? renumber(parent) : 0;
        if (top == 0 || next[top].memory == 0) continue;
        const auto keep = [&](StateId id) { inherit(next, renumber(id), top, sets_.memory(top)); };
        was.memory(parent).each(parent + 1, old[parent].end, keep);
    }
    Ref newest = 0;
    Ref* link = &newest;
    for (Ref at = machines_.state.pushes.find(machine_); at != 0; at = core_.object<Pushed>(at).older) {
        auto& copy = core_.object<Pushed>(*link = machines_.make_pushed(next));
        core_.object<Pushed>(at).states().each(
            1, old.size(), [&](StateId id) { inherit(next, renumber(id), 0, copy.states()); });
        link = &copy.older;
    }
    machines_.forget_pushes(machine_);
    machines_.state.pushes.set(machine_, newest);
    core_.discard(before.block);

    each_child(machine_, KindId::activation, [&](Index node) {
        const StateId id = renumber(activated_state(core_.node(node)));
        activated_state.set(core_.node(node), id);
        sets_.set_activation(id, node);
    });
    backlog().renumber(renumber);
    // Exit hooks may have asked for changes, and some of those may lead nowhere now.
    for (Request& request : space().requests) {
        request.from = renumber(request.from);
        request.target = renumber(request.target);
    }
    space().requests.erase_if([](const Request& one) { return has_target(one.change) && one.target == 0; });
    // A hook may have defined the chart again while it was moving to the last one.
    for (StateId& id : space().completed) id = renumber(id);
}

// chart_save.cpp foretells this for a load's report.
void Macrostep::refit(const StatePair& state) {
    const StateId id = state.id;
    const StateDef& before = state.old[state.was];
    TimeoutMatch& match = space().timeouts;
    match.find(core_.names, state);
    if (const Index owner = owner_of(id)) {
        if (id != 0 && chart()[id].update.empty()) core_.node(owner).due = 0;
        each_child(owner, KindId::state_timer, [&](Index timer) {
            const std::uint32_t place = match.place_of(timeout_number(core_.node(timer)));
            place != TimeoutMatch::none ? timeout_number.set(core_.node(timer), place) : end(core_, timer);
        });
    }
    if (const Index owner = owner_of(id)) end(core_, find_vigil(core_, owner));
    if (needs_body(core_, state, owner_of(id))) start_body(id);
    start_watching(id);
    const std::span<const TransitionDef> timeouts = chart().transitions_of(id, Occasion::timeout);
    for (std::uint32_t place = 0; place < timeouts.size(); ++place) {
        if (match.is_gained(place)) arm_timeout(id, timeouts[place], place);
    }

    if (chart()[id].form == Form::final && before.form != Form::final) note_completions(id);
}

// A state that was complete already would never take the `on_final` that it has gained.
void Macrostep::note_missed_completions(const Definition& old, StateList olds, StateList counterparts) {
    Vec<StateSet::Word>& marks = space().marks;
    marks.clear();
    marks.resize(chart().set_words, 0);
    const StateSet noted(marks.data());
    for (const StateId id : space().completed) noted.add(id);
    const auto note = [&](StateId was, StateId id) {
        const bool differs = ((chart()[id].awaited ^ old[was].awaited) & completion) != 0;
        if (differs && !noted.has(id) && sets_.complete(id)) space().completed.push_back(id);
    };
    for (std::size_t i = olds.size(); i-- > 0;) {
        if (counterparts[i] != 0) note(olds[i], counterparts[i]);
    }
    note(0, 0);
}

}  // namespace tactus::detail
