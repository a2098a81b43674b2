// Bringing a machine up to date with its chart: when it begins, when the chart is defined again, and after a
// load into a changed game.
//
// States that carry over keep their work and their timeouts, and run no hooks. The others are left, with the
// old chart's hooks. Then whatever the new chart needs besides is entered.

#include "machine/counterparts.hpp"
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
    if (!sets_.active().has(0)) enter(0);
    space().targets.clear();
    sets_.active().each(1, chart().size(), [&](StateId id) { space().targets.push_back(id); });
    for (const StateId id : list_entries(0, space().targets)) {
        if (!sets_.active().has(id)) enter(id);
    }
}

void Macrostep::migrate(const Definition& next) {
    const Definition& old = chart();
    Vec<StateId>& olds = space().targets;
    Vec<StateId>& counterparts = space().spare;
    olds.clear();
    counterparts.clear();
    sets_.active().each(1, old.size(), [&](StateId id) {
        olds.push_back(id);
        counterparts.push_back(next.counterpart_of(core_.names.text(old[id].name)));
    });
    keep_compatible(next, counterparts, space().marks);

    for (std::size_t i = olds.size(); i-- > 0 && !ended();) {
        if (counterparts[i] == 0) leave(olds[i]);
    }
    if (ended()) return;
    switch_chart(next, counterparts);
    if (sets_.active().has(0)) refit(old, 0, 0);
    for (std::size_t i = 0; i < olds.size() && !ended(); ++i) {
        if (counterparts[i] != 0) refit(old, olds[i], counterparts[i]);
    }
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
}

// Timeouts are matched by their place in the list: armed ones keep their time, and new ones start now.
void Macrostep::refit(const Definition& old, StateId was, StateId id) {
    const std::size_t timeouts = chart().transitions_of(id, Occasion::timeout).size();
    if (const Index owner = id != 0 ? sets_.activation(id) : machine_) {
        if (id != 0 && chart()[id].update.empty()) core_.node(owner).due = 0;
        each_child(owner, KindId::state_timer, [&](Index timer) {
            if (timeout_number(core_.node(timer)) >= timeouts) end(core_, timer);
        });
    }
    if (!old[was].body) start_body(id);
    arm_timeouts(id, old.transitions_of(was, Occasion::timeout).size());
    if (chart()[id].form == Form::final && old[was].form != Form::final) note_completions(id);
}

}  // namespace tactus::detail
