// The changes of state that code asks for. They have no source state, so each leaves as little as it can.

#include "machine/macrostep.hpp"

namespace tactus::detail {
namespace {

// Whether a push left only regions beside one that `from` is in.
bool concerns_other_region(const Definition& chart, StateSet left, StateId from) noexcept {
    for (StateId region = chart[from].region; region != 0; region = chart[chart[region].parent].region) {
        const StateId parent = chart[region].parent;
        if ((parent == 0 || left.has(parent)) && !left.has(region)) return true;
    }
    return false;
}

}  // namespace

TACTUS_NOINLINE void Macrostep::change(const NamedRequest& request) {
    if (request.change == Change::restart_body) return restart_body(request.target);
    const std::string_view name = core_.names.text(request.target);
    const StateId target = chart().counterpart_of(name);
    if (target == 0 && has_target(request.change))
        return complain(core_, machine_, ErrorCode::unknown_name,
                        {"it was to go to \"", name, "\", which its chart no longer has"});
    const StateId from = chart().counterpart_of(core_.names.text(request.from));
    space().requests.push_back({request.change, target, from});
    finish();
}

void Macrostep::apply(Request request) {
    Vec<StateId>& targets = space().targets;
    targets.clear();
    switch (request.change) {
        case Change::go:
        case Change::push: sets_.resolve({&request.target, 1}, targets); break;
        case Change::back:
            for (StateId region = chart()[request.from].region;
                 !innermost(chart(), sets_.previous(), region, targets) && region != 0;) {
                region = chart()[chart()[region].parent].region;
            }
            break;
        case Change::pop: pop(request.from); break;
        case Change::forget: machines_.forget_pushes(machine_); break;
        case Change::restart_body: break;
    }
    if (targets.empty()) return;
    const StateId top = sets_.nearest_domain(targets);
    if (request.change == Change::push) push(top);
    remember(top);
    leave_below(top);
    // Leaving may have changed what a history remembers.
    const StateList wanted = has_target(request.change) ? StateList(&request.target, 1) : StateList(targets);
    for (const StateId id : list_entries(top, wanted)) enter(id);
}

// The state does not hear of the old body's end.
void Macrostep::restart_body(TextId state_name) {
    const StateId id = chart().counterpart_of(core_.names.text(state_name));
    const bool active = (id != 0 || state_name == 0) && sets_.active().has(id);
    const Index watcher = active && chart()[id].body ? body_watcher(core_, owner_of(id)) : 0;
    const Index body = watcher != 0 ? target_of(core_.node(watcher)) : 0;
    if (body == 0 || label_of(core_.node(watcher)).cookie == interrupter_cookie) return;
    end(core_, watcher);
    end(core_, body);
    start_body(id);
    if (has_requests()) finish();
}

TACTUS_NOINLINE void Macrostep::interrupter_ended(StateId id) {
    start_body(id);
    if (has_requests()) finish();
}

void Macrostep::push(StateId domain) {
    if (machines_.count_pushes(machine_) >= Chart::max_pushes)
        return fail(core_, machine_, ErrorCode::limit_reached,
                    {"it has made ", Chart::max_pushes, " pushes that were neither popped nor forgotten"});
    const Ref block = machines_.make_pushed(chart());
    auto& pushed = core_.object<Pushed>(block);
    pushed.older = machines_.state.pushes.find(machine_);
    machines_.state.pushes.set(machine_, block);
    pushed.states().assign(sets_.active(), chart()[domain].below);
    mark_path(chart(), domain, 0, pushed.states());
}

// Leaves the states to return to in the workspace's targets.
void Macrostep::pop(StateId from) {
    Ref newest = machines_.state.pushes.find(machine_);
    for (Ref* link = &newest; *link != 0; link = &core_.object<Pushed>(*link).older) {
        auto& pushed = core_.object<Pushed>(*link);
        if (pushed.states().any(1, chart().size()) && concerns_other_region(chart(), pushed.states(), from))
            continue;
        innermost(chart(), pushed.states(), 0, space().targets);
        core_.discard(std::exchange(*link, pushed.older));
        return machines_.state.pushes.set(machine_, newest);
    }
}

}  // namespace tactus::detail
