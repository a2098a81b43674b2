#pragma once

// Carrying a machine over to a chart that may have changed. A
// counterpart is the state of the new chart that has, or formerly had, an old state's name; else zero.

#include "machine/routes.hpp"

namespace tactus::detail {

// `counterparts` are those of the active states but the root, in the old order. Each that cannot be active
// together with those after it becomes zero, so inner states come before outer ones. `spare` is overwritten.
void keep_compatible(const Definition& chart, std::span<StateId> counterparts, Vec<StateSet::Word>& spare);

// Adds a counterpart to the set of what was active below `top`, with any new ancestors.
void inherit(const Definition& chart, StateId counterpart, StateId top, StateSet set) noexcept;
// The same, for the set of previous states.
void inherit_previous(const Configuration& sets, StateId counterpart) noexcept;

// Sets `olds` to the active states but the root, and `counterparts` to those that carry over, or zero.
void list_counterparts(const Registry& names, const Configuration& sets, const Definition& next,
                       Vec<StateId>& olds, Vec<StateId>& counterparts, Vec<StateSet::Word>& spare);

// A state that carries over.
struct StatePair {
    const Definition& old;
    StateId was;
    const Definition& next;
    StateId id;
};

// Tells which timeouts of such a state are the same before and after: those with one name; and then, unless
// both have names, those that lead to the same states after the same time. Twins are paired in order.
class TimeoutMatch {
public:
    static constexpr std::uint32_t none = UINT32_MAX;

    explicit TimeoutMatch(Memory& memory) noexcept : places_(memory), keys_(memory) {}

    void find(const Registry& names, const StatePair& state);
    // The new place of an old timeout, or `none`.
    [[nodiscard]] std::uint32_t place_of(std::uint32_t old) const noexcept {
        return old < olds_ ? places_[old] : none;
    }
    [[nodiscard]] bool is_gained(std::uint32_t place) const noexcept {
        return places_[olds_ + place] == none;
    }

private:
    struct Keyed {
        std::uint64_t key;
        std::uint32_t position;  // in `places_`

        auto operator<=>(const Keyed&) const noexcept = default;
    };

    void pair_equal_keys();

    Vec<std::uint32_t>
        places_;  // for the old timeouts and then the new: the place of the same one among the others
    Vec<Keyed> keys_;
    std::uint32_t olds_ = 0;
};

// The part of `owner`, an activation or a machine, that waits for its state's body; zero once that has been
// heard.
Index body_watcher(const Core& core, Index owner) noexcept;
bool is_body_watcher(const Node& part) noexcept;
// Of one that has moved on to the play that interrupted the body.
inline constexpr std::uint32_t interrupter_cookie = 1;
// Whether it has gained a body; or its body has ended, and it now waits for an end that it would have missed.
bool needs_body(const Core& core, const StatePair& state, Index owner) noexcept;

}  // namespace tactus::detail
