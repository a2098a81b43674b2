#pragma once

// Which states a transition leaves and enters, after the algorithm of W3C SCXML. Nothing here runs user code.
//
// A transition leaves every active state below its domain. It enters the paths from there to its targets, and
// the defaults that those lack, in document order.

#include "machine/definition.hpp"

namespace tactus::detail {

// The sets and activations of one instance, laid out as its chart says.
class Configuration {
public:
    Configuration(const Definition& chart, StateSet::Word* words) noexcept : chart_(&chart), words_(words) {}

    [[nodiscard]] const Definition& chart() const noexcept { return *chart_; }
    [[nodiscard]] StateSet active() const noexcept { return StateSet(words_); }
    // For each region, what was active in it before its last transition.
    [[nodiscard]] StateSet previous() const noexcept { return StateSet(words_ + chart_->set_words); }
    // What was active below `state` when it was last left.
    [[nodiscard]] StateSet memory(StateId state) const noexcept {
        TACTUS_ASSERT((*chart_)[state].memory != 0);
        return StateSet(words_ + (*chart_)[state].memory, StateSet::word_of(state));
    }

    // The node of an active state below the root, or zero while it has none.
    [[nodiscard]] Index activation(StateId id) const noexcept { return load_value<Index>(place_of(id)); }
    void set_activation(StateId id, Index node) const noexcept {
        std::memcpy(place_of(id), &node, sizeof node);
    }

    // Adds `targets` to `out`, with each history replaced by the states that it leads to.
    void resolve(StateList targets, Vec<StateId>& out) const;
    // Adds the states below `domain` that entering `targets` makes active to `out`. `spare` is overwritten.
    void list_entries(StateId domain, StateList targets, Vec<StateId>& out, Vec<StateId>& spare) const;
    // The innermost active state that can be the domain for `targets`, which hold no history.
    [[nodiscard]] StateId nearest_domain(StateList targets) const noexcept;
    // Whether it is in a final child; for a parallel state, whether all its regions are.
    [[nodiscard]] bool complete(StateId state) const noexcept;

private:
    [[nodiscard]] std::byte* place_of(StateId state) const noexcept {
        TACTUS_ASSERT(state != 0);
        return reinterpret_cast<std::byte*>(words_ + chart_->all_set_words) +
               ((*chart_)[state].activation * sizeof(Index));
    }
    void list_below(StateId id, std::size_t from, std::size_t to, Vec<StateId>& out,
                    Vec<StateId>& targets) const;

    const Definition* chart_;
    StateSet::Word* words_;
};

// Works out ahead of time, for a chart without mistakes, which transitions each state tries, their routes,
// and where an instance keeps each state's activation.
void compile_routes(Definition& chart);

StateId domain_of(const Definition& chart, const TransitionDef& transition, StateList targets) noexcept;

// Adds the innermost members of `set` below `top` to `out`, and returns whether there were any. Whatever the
// set holds, they can all be active at once.
bool innermost(const Definition& chart, StateSet set, StateId top, Vec<StateId>& out);

// Marks `state` and its ancestors below `top`.
void mark_path(const Definition& chart, StateId state, StateId top, StateSet marks) noexcept;

}  // namespace tactus::detail
