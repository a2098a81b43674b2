#pragma once

#include "persist/parts.hpp"

#include <utility>

namespace tactus::detail {

template <class References>
class StatesLike;

// A second set of all that `states_of` lists. It begins blank, without even the root nodes.
template <class... State>
class StatesLike<std::tuple<State&...>> {
public:
    explicit StatesLike(Memory& memory) : held_(State(memory)...) {}

    void copy_from(Parts& parts) { held_ = states_of(parts); }
    void copy_to(Parts& parts) const { states_of(parts) = held_; }
    void swap(Parts& parts) noexcept { swap(states_of(parts), std::index_sequence_for<State...>()); }
    [[nodiscard]] Store& objects() noexcept { return std::get<CoreState>(held_).objects; }

private:
    template <std::size_t... I>
    void swap(std::tuple<State&...> live, std::index_sequence<I...> /*all*/) noexcept {
        (std::swap(std::get<I>(held_), std::get<I>(live)), ...);
    }

    std::tuple<State...> held_;
};

using States = StatesLike<decltype(states_of(std::declval<Parts&>()))>;

// Whether any node owns something that copying the states would miss.
bool owns_outside_state(const Core& core);

// Ends everything, with no hook, write or trace, so that destructors run while the runtime is whole. The
// states must be overwritten next.
void abandon_all(Parts& parts);

}  // namespace tactus::detail
