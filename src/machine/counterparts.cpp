#include "machine/counterparts.hpp"

#include "core/watchers.hpp"

namespace tactus::detail {
namespace {

// Whether `state` can be active together with all of `paths`, which holds its members' ancestors.
bool fits(const Definition& chart, StateId state, StateSet paths) noexcept {
    if (paths.has(state)) return true;
    while (state != 0 && !paths.has(state)) state = chart[state].parent;
    return chart[state].form == Form::parallel || !paths.any(state + 1, chart[state].end);
}

// A hash of a transition's time and where it leads, by the numbers that `renumber` gives.
template <class Renumber>
std::uint64_t course_of(const TransitionDef& transition, Renumber renumber) noexcept {
    std::uint64_t targets = transition.change == Change::push ? mix(renumber(transition.pushed) + 1U) : 0;
    for (const StateId target : transition.targets) targets += mix(renumber(target) + 1U);
    const Flicks time = transition.chooser != nullptr ? -1 : transition.time.flicks();
    return mix(mix(targets + static_cast<std::uint64_t>(transition.change)) +
               static_cast<std::uint64_t>(time));
}

}  // namespace

std::uint64_t shape_of(const Definition& chart, const Registry& names) noexcept {
    std::uint64_t shape = 0;
    const auto add = [&shape](auto... parts) {
        ((shape = mix(shape + static_cast<std::uint64_t>(parts) + 1)), ...);
    };
    for (const StateDef& state : chart.states)
        add(names.hash(state.name), state.parent, state.form, static_cast<bool>(state.body),
            state.update.empty());
    for (const TransitionDef& transition : chart.transitions)
        add(transition.source, transition.trigger, transition.guards.size(), names.hash(transition.name),
            course_of(transition, std::identity()));
    for (const TypeId type : chart.published) add(names.hash(names.type(type).name));
    return shape;
}

void keep_compatible(const Definition& chart, std::span<StateId> counterparts, Vec<StateSet::Word>& spare) {
    spare.clear();
    spare.resize(std::size_t{2} * chart.set_words, 0);
    const StateSet kept(spare.data());
    const StateSet paths(spare.data() + chart.set_words);
    for (std::size_t i = counterparts.size(); i-- > 0;) {
        StateId& counterpart = counterparts[i];
        if (chart[counterpart].is_history() || kept.has(counterpart) || !fits(chart, counterpart, paths))
            counterpart = 0;
        kept.add(counterpart);
        mark_path(chart, counterpart, 0, paths);
    }
}

void inherit(const Definition& chart, StateId counterpart, StateId top, StateSet set) noexcept {
    if (!chart[counterpart].is_history()) mark_path(chart, counterpart, top, set);
}

void inherit_previous(const Configuration& sets, StateId counterpart) noexcept {
    const StateId region = sets.chart()[counterpart].region;
    if (counterpart != 0 && counterpart == region) sets.previous().add(counterpart);
    inherit(sets.chart(), counterpart, region, sets.previous());
}

void list_counterparts(const Registry& names, const Configuration& sets, const Definition& next,
                       Vec<StateId>& olds, Vec<StateId>& counterparts, Vec<StateSet::Word>& spare) {
    olds.clear();
    counterparts.clear();
    sets.active().each(1, sets.chart().size(), [&](StateId id) {
        olds.push_back(id);
        counterparts.push_back(next.counterpart_of(names.text(sets.chart()[id].name)));
    });
    keep_compatible(next, counterparts, spare);
}

void TimeoutMatch::find(const Registry& names, const StatePair& state) {
    const std::span<const TransitionDef> olds = state.old.transitions_of(state.was, Occasion::timeout);
    const std::span<const TransitionDef> news = state.next.transitions_of(state.id, Occasion::timeout);
    olds_ = static_cast<std::uint32_t>(olds.size());
    places_.clear();
    places_.resize(olds.size() + news.size(), none);
    const auto renumber = [&](StateId id) {
        return state.next.counterpart_of(names.text(state.old[id].name));
    };
    for (const auto& [old_named, new_named] :
         {std::pair(true, true), {false, false}, {false, true}, {true, false}}) {
        keys_.clear();
        for (std::uint32_t i = 0; i < places_.size(); ++i) {
            const TransitionDef& timeout = i < olds_ ? olds[i] : news[i - olds_];
            if (places_[i] != none || (timeout.name != 0) != (i < olds_ ? old_named : new_named)) continue;
            const std::uint64_t course =
                i < olds_ ? course_of(timeout, renumber) : course_of(timeout, std::identity());
            // One that never ends has no time to keep.
            const std::uint64_t name = std::uint64_t{timeout.name} << 1 | (timeout.time == forever ? 1U : 0U);
            keys_.push_back({old_named && new_named ? name : course, i});
        }
        pair_equal_keys();
    }
}

void TimeoutMatch::pair_equal_keys() {
    std::sort(keys_.begin(), keys_.end());
    const Keyed* const end = keys_.end();
    for (const Keyed* first = keys_.begin(); first != end;) {
        const Keyed* const last =
            std::find_if(first, end, [&](const Keyed& one) { return one.key != first->key; });
        const Keyed* const news =
            std::find_if(first, last, [&](const Keyed& one) { return one.position >= olds_; });
        for (const Keyed* other = news; first != news && other != last; ++first, ++other) {
            places_[first->position] = other->position - olds_;
            places_[other->position] = first->position;
        }
        first = last;
    }
}

bool is_body_watcher(const Node& part) noexcept {
    return part.kind == KindId::watcher && label_of(part).role == Role::wake &&
           label_of(part).cookie <= interrupter_cookie;
}

Index body_watcher(const Core& core, Index owner) noexcept {
    return core.live_child(owner, is_body_watcher);
}

bool needs_body(const Core& core, const StatePair& state, Index owner) noexcept {
    const StateDef& before = state.old[state.was];
    const StateDef& after = state.next[state.id];
    const bool waits_anew = (after.awaited & ~before.awaited & (body_success | body_failure)) != 0;
    return after.body && (!before.body || (waits_anew && body_watcher(core, owner) == 0));
}

}  // namespace tactus::detail
