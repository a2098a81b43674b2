#include "machine/counterparts.hpp"

namespace tactus::detail {
namespace {

// Whether `state` can be active together with all of `paths`, which holds its members' ancestors.
bool fits(const Definition& chart, StateId state, StateSet paths) noexcept {
    if (paths.has(state)) return true;
    while (state != 0 && !paths.has(state)) state = chart[state].parent;
    return chart[state].form == Form::parallel || !paths.any(state + 1, chart[state].end);
}

}  // namespace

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

}  // namespace tactus::detail
