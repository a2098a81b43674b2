#pragma once

// A checked chart, as flat tables. It never changes, and lasts for the runtime's life, since a snapshot may
// hold machines that run it.

#include "core/core.hpp"
#include "machine/state_set.hpp"

namespace tactus::detail {

// A callback in the runtime's library, looked up ahead of time.
struct Call {
    decltype(Type::invoke) invoke = nullptr;
    void* object = nullptr;

    explicit operator bool() const noexcept { return invoke != nullptr; }
    bool operator()(Context& context, const void* argument = nullptr, void* result = nullptr) const noexcept {
        return invoke(object, context, argument, result);
    }
};

using Calls = std::span<const Call>;
using StateList = std::span<const StateId>;

// Transitions that are tried on the same occasion.
enum class Occasion : std::uint8_t { message, any_time, timeout, body_end, final, count };

struct TransitionDef {
    TypeId topic = 0;
    StateId source = 0;
    StateId domain =
        no_state;  // the innermost state that it does not leave, unless that depends on a history
    Trigger trigger = Trigger::message;
    Change change = Change::go;  // any other is asked for after the effects, with `pushed`
    bool local = false;
    bool direct = false;  // its one target is a leaf and a child of its domain, so that is all that it enters
    StateList targets{};
    Calls guards{};  // a handler or a condition is the first
    Calls effects{};
    StateId pushed = 0;
    Duration time{};
    Call chooser{};  // of the time
};

// The commonest transition of all, ready to be taken without a Macrostep: on a message, from a leaf to a
// plain sibling, with no guard or effect, and at most one hook on each side.
struct Hop {
    TypeId topic = UINT32_MAX;  // no message has this one
    std::uint16_t from = 0;
    std::uint16_t to = 0;
    const Hop* other = nullptr;  // from the same state
    Call exit{};
    Call enter{};
    StateSet::Word flips = 0;  // in the active set
    bool settles = false;      // its chart has transitions without an event
};

enum class Form : std::uint8_t { leaf, final, compound, parallel, shallow_history, deep_history };

struct StateDef {
    StateId parent = no_state;
    StateId end = 0;           // of its subtree
    StateId region = 0;        // the nearest child of a parallel state, from itself upward; else the root
    std::uint32_t memory = 0;  // if it has a history, where an instance's words for that begin
    Form form = Form::leaf;
    bool defers_all = false;
    bool plain = false;  // entering it runs its hooks, and no more
    std::array<std::uint32_t, static_cast<std::size_t>(Occasion::count) + 1> transitions{};
    Calls enter{};
    Calls exit{};
    Calls update{};
    Call body{};
    StateList initial{};  // empty for a leaf
    std::span<const TypeId> deferred{};
    TextId name = 0;
    std::uint32_t depth = 0;

    [[nodiscard]] bool is_leaf() const noexcept { return form <= Form::final; }
    [[nodiscard]] bool is_history() const noexcept { return form >= Form::shallow_history; }
};

struct Definition {
    explicit Definition(Memory& memory) noexcept
        : states(memory),
          transitions(memory),
          hops(memory),
          calls(memory),
          numbers(memory),
          names(memory),
          former_names(memory) {}

    [[nodiscard]] StateId size() const noexcept { return states[0].end; }
    [[nodiscard]] bool has_histories() const noexcept { return instance_words > 2 * set_words; }
    const StateDef& operator[](StateId state) const noexcept { return states[state]; }
    // Whether `inner` is a proper descendant of `outer`.
    [[nodiscard]] bool holds(StateId outer, StateId inner) const noexcept {
        return outer < inner && inner < states[outer].end;
    }
    [[nodiscard]] std::span<const TransitionDef> transitions_of(StateId state,
                                                                Occasion occasion) const noexcept {
        const auto* bounds = &states[state].transitions[static_cast<std::size_t>(occasion)];
        return {transitions.data() + bounds[0], transitions.data() + bounds[1]};
    }
    // The state that is or was called `state_name`; zero if there is none.
    [[nodiscard]] StateId counterpart_of(std::string_view state_name) const noexcept {
        const StateId state = names.find(state_name);
        return state != 0 ? state : former_names.find(state_name);
    }

    Vec<StateDef> states;  // in document order, from the root
    Vec<TransitionDef> transitions;
    // Each state's first, and then the others. There are none unless its sets are one word each, it has one
    // leaf at a time, and it is the newest of its name.
    Vec<Hop> hops;
    Vec<Call> calls;             // what the spans above point into
    Vec<std::uint32_t> numbers;  // likewise
    FlatMap<std::string_view> names;
    FlatMap<std::string_view> former_names;

    TextId name = 0;
    const Type* data = nullptr;
    std::uint32_t set_words = 0;       // in a set of all states
    std::uint32_t instance_words = 0;  // the active set, the previous set, and the histories
    bool has_regions = false;
    bool has_eventless = false;
    bool has_conditions = false;
    bool has_frames = false;  // an update hook or a condition

    bool replaced = false;  // a newer chart has its name
};

}  // namespace tactus::detail
