#include "machine/routes.hpp"

namespace tactus::detail {
namespace {

// The first state from `from` upward that is no parallel one, holds all targets, and is `usable`.
template <class Usable>
StateId enclosing(const Definition& chart, StateId from, StateList targets, Usable usable) noexcept {
    TACTUS_ASSERT(!targets.empty());
    const auto [low, high] = std::ranges::minmax(targets);
    for (StateId state = from; state != 0 && state != no_state; state = chart[state].parent) {
        const bool encloses = chart.holds(state, low) && chart.holds(state, high);
        if (encloses && chart[state].form == Form::compound && usable(state)) return state;
    }
    return 0;
}

// Keeping no longer routes than this keeps a chart's memory in proportion to its size.
constexpr std::uint32_t longest_kept_route = 64;

// `sorted` is by topic, and then in the order of trying. Returns the top of their tree.
const TransitionDef* plant(std::span<TransitionDef* const> sorted, const TransitionDef* outer) noexcept {
    if (sorted.empty()) return outer;
    const TypeId topic = sorted[(sorted.size() - 1) / 2]->topic;
    const std::span<TransitionDef* const> middle =
        std::ranges::equal_range(sorted, topic, {}, &TransitionDef::topic);
    const TransitionDef* next = outer;
    for (std::size_t i = middle.size(); i-- > 0;) middle[i]->next = std::exchange(next, middle[i]);
    middle.front()->others = {plant({sorted.data(), middle.data()}, outer),
                              plant({middle.data() + middle.size(), sorted.data() + sorted.size()}, outer)};
    return middle.front();
}

void link_transitions(Definition& chart, StateId id, Occasion occasion, FirstToTry first,
                      Vec<TransitionDef*>& sorted) {
    StateDef& state = chart.states[id];
    const auto* bounds = &state.transitions[static_cast<std::size_t>(occasion)];
    sorted.clear();
    for (std::uint32_t i = bounds[0]; i < bounds[1]; ++i) sorted.push_back(&chart.transitions[i]);
    std::ranges::sort(sorted, {}, [](const TransitionDef* one) { return std::pair(one->topic, one); });
    state.*first = plant(sorted, id != 0 ? chart[state.parent].*first : nullptr);
}

// What lies below a state.
struct Extent {
    std::uint32_t width = 0;  // the most states that can be active at once
    bool has_history = false;
};

}  // namespace

void compile_routes(Definition& chart) {
    Memory& memory = chart.states.memory();
    Vec<Extent> below(memory);
    below.resize(chart.size(), {});
    for (StateId id = chart.size() - 1; id != 0; --id) {
        Extent& outer = below[chart[id].parent];
        outer.has_history = outer.has_history || below[id].has_history || chart[id].is_history();
        // For now, this counts from its parent's first.
        const std::uint32_t first = chart[chart[id].parent].form == Form::parallel ? outer.width : 0;
        chart.states[id].activation = first;
        outer.width = std::max(outer.width, first + below[id].width + 1);
    }
    chart.activations = below[0].width;
    Vec<TransitionDef*> sorted(memory);
    for (StateId id = 0; id < chart.size(); ++id) {
        StateDef& state = chart.states[id];
        if (state.depth > 1) state.activation += chart[state.parent].activation + 1;
        state.follows_region = id != 0 && state.region == id && id != state.parent + 1;
        state.below = {id + 1, state.end};
        state.below_region = chart[state.region].below;
        link_transitions(chart, id, Occasion::message, &StateDef::on_message, sorted);
        link_transitions(chart, id, Occasion::any_time, &StateDef::at_any_time, sorted);
    }

    Vec<StateId> spare(memory);
    Vec<std::size_t> ends(memory);
    const auto is_history = [&](StateId id) { return chart[id].is_history(); };
    for (TransitionDef& transition : chart.transitions) {
        if (!transition.targets.empty() && std::ranges::none_of(transition.targets, is_history)) {
            const StateId domain = transition.domain = domain_of(chart, transition, transition.targets);
            StateId top = chart[domain].form == Form::parallel ? domain : transition.targets.front();
            while (top != domain && chart[top].parent != domain) top = chart[top].parent;
            if (!below[top].has_history && below[top].width < longest_kept_route)
                Configuration(chart, nullptr).list_entries(domain, transition.targets, chart.entries, spare);
        }
        ends.push_back(chart.entries.size());
    }
    for (std::size_t i = 0, start = 0; i < ends.size(); start = ends[i++])
        chart.transitions[i].entries = StateList(chart.entries).subspan(start, ends[i] - start);
}

void Configuration::resolve(StateList targets, Vec<StateId>& out) const {
    for (const StateId target : targets) {
        const StateDef& state = chart()[target];
        if (!state.is_history()) {
            out.push_back(target);
            continue;
        }
        const std::size_t start = out.size();
        if (!innermost(chart(), memory(state.parent), state.parent, out)) {
            resolve(state.initial, out);
        } else if (state.form == Form::shallow_history) {
            for (StateId& found : std::span(out.begin() + start, out.end())) {
                while (chart()[found].parent != state.parent) found = chart()[found].parent;
            }
        }
    }
}

TACTUS_NOINLINE void Configuration::list_entries(StateId domain, StateList targets, Vec<StateId>& out,
                                                 Vec<StateId>& spare) const {
    spare.clear();
    resolve(targets, spare);
    list_below(domain, 0, spare.size(), out, spare);
}

// What is wanted is in `targets`, from `from` to `to`, in document order. Defaults go behind it.
void Configuration::list_below(StateId id, std::size_t from, std::size_t to, Vec<StateId>& out,
                               Vec<StateId>& targets) const {
    const StateDef& state = chart()[id];
    if (state.is_leaf()) return;
    while (from < to && targets[from] <= id) ++from;
    if (from == to || targets[from] >= state.end) {
        from = targets.size();
        resolve(state.initial, targets);
        to = targets.size();
    }
    if (state.form == Form::compound) {
        StateId child = targets[from];
        while (chart()[child].parent != id) child = chart()[child].parent;
        out.push_back(child);
        return list_below(child, from, to, out, targets);
    }
    for (StateId child = id + 1; child < state.end; child = chart()[child].end) {
        if (chart()[child].is_history()) continue;
        while (from < to && targets[from] < child) ++from;
        out.push_back(child);
        list_below(child, from, to, out, targets);
    }
}

StateId Configuration::nearest_domain(StateList targets) const noexcept {
    return enclosing(chart(), targets.front(), targets, [this](StateId id) { return active().has(id); });
}

bool Configuration::complete(StateId state) const noexcept {
    const Definition& states = chart();
    const StateId end = states[state].end;
    if (states[state].form != Form::parallel) {
        const StateId child = active().first(state + 1, end);
        return child != no_state && states[child].form == Form::final;
    }
    for (StateId child = state + 1; child < end; child = states[child].end) {
        if (!states[child].is_history() && !complete(child)) return false;
    }
    return true;
}

StateId domain_of(const Definition& chart, const TransitionDef& transition, StateList targets) noexcept {
    const StateId from = transition.local ? transition.source : chart[transition.source].parent;
    return enclosing(chart, from, targets, [](StateId /*state*/) { return true; });
}

bool innermost(const Definition& chart, StateSet set, StateId top, Vec<StateId>& out) {
    const StateId end = chart[top].end;
    bool found = false;
    for (StateId id = set.first(top + 1, end); id != no_state; id = set.first(chart[id].end, end)) {
        if (chart[id].parent != top) continue;
        found = true;
        if (!innermost(chart, set, id, out)) out.push_back(id);
        if (chart[top].form != Form::parallel) break;
    }
    return found;
}

void mark_path(const Definition& chart, StateId state, StateId top, StateSet marks) noexcept {
    for (; chart.holds(top, state) && !marks.has(state); state = chart[state].parent) marks.add(state);
}

}  // namespace tactus::detail
