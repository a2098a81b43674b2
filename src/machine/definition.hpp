#pragma once

// A checked chart, as flat tables. It never changes, and lasts for the runtime's life, since a snapshot may
// hold machines that run it.

#include "core/report.hpp"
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

// This and StateDef are aligned so that their sizes are powers of two, which makes indexing a shift.
struct alignas(64) TransitionDef {
    TypeId topic = 0;
    StateId source = 0;
    // The next to try on a message, or at any time: a later one of its source, or else of an ancestor.
    const TransitionDef* next = nullptr;
    Calls guards{};  // a handler or a condition is the first
    Calls effects{};
    // Its route. What depends on a history, or is very long, is left out, and found when it is taken.
    StateId domain = no_state;  // the innermost state that it does not leave
    Trigger trigger = Trigger::message;
    Change change = Change::go;  // any other is asked for after the effects, with `pushed`
    bool local = false;
    StateList entries{};  // all the states that it enters, in order
    StateList targets{};
    StateId pushed = 0;
    Duration time{};
    Call chooser{};  // of the time
};

enum class Form : std::uint8_t { leaf, final, compound, parallel, shallow_history, deep_history };

struct alignas(64) StateDef {
    StateId parent = no_state;
    StateId end = 0;           // of its subtree
    StateId region = 0;        // the nearest child of a parallel state, from itself upward; else the root
    std::uint32_t memory = 0;  // if it has a history, where an instance's words for that begin
    // Its place among an instance's activations, which no state that can be active with it shares.
    std::uint32_t activation = 0;
    Form form = Form::leaf;
    bool defers_all = false;
    bool follows_region = false;  // its parent is parallel, and it is not the first child
    bool plain = false;           // entering it runs its hooks, and no more
    StateRange below{};           // its descendants
    StateRange below_region{};    // those of its `region`
    // The first to try while it is an active leaf.
    const TransitionDef* on_message = nullptr;
    const TransitionDef* at_any_time = nullptr;
    std::array<std::uint32_t, static_cast<std::size_t>(Occasion::count) + 1> transitions{};
    Calls enter{};
    Calls exit{};
    Calls update{};
    Call body{};
    StateList initial{};                        // empty for a leaf
    std::span<const std::uint32_t> deferred{};  // the numbers of types
    TextId name = 0;
    std::uint32_t depth = 0;

    [[nodiscard]] bool is_leaf() const noexcept { return form == Form::leaf || form == Form::final; }
    [[nodiscard]] bool is_history() const noexcept {
        return form == Form::shallow_history || form == Form::deep_history;
    }
};

// `on_message` or `at_any_time`.
using FirstToTry = const TransitionDef* StateDef::*;

struct Definition {
    explicit Definition(Memory& memory) noexcept : states(memory) {}

    [[nodiscard]] StateId size() const noexcept { return states[0].end; }
    [[nodiscard]] bool has_histories() const noexcept { return all_set_words > 2 * set_words; }
    // An instance's sets, and then its activations, two to a word.
    [[nodiscard]] std::uint32_t instance_words() const noexcept {
        return all_set_words + ((activations + 1) / 2);
    }
    const StateDef& operator[](StateId state) const noexcept { return states[state]; }
    // Whether `inner` is a proper descendant of `outer`.
    [[nodiscard]] bool holds(StateId outer, StateId inner) const noexcept {
        return outer < inner && inner < states[outer].end;
    }
    [[nodiscard]] std::span<const TransitionDef> transitions_of(StateId id, Occasion when) const noexcept {
        const auto* bounds = &states[id].transitions[static_cast<std::size_t>(when)];
        return {transitions.data() + bounds[0], transitions.data() + bounds[1]};
    }
    // The state that is or was called `state_name`; zero if there is none.
    [[nodiscard]] StateId counterpart_of(std::string_view state_name) const noexcept {
        const StateId state = names.find(state_name);
        return state != 0 ? state : former_names.find(state_name);
    }

    Vec<StateDef> states;  // in document order, from the root
    Vec<TransitionDef> transitions{states.memory()};
    Vec<StateId> entries{states.memory()};        // what the spans above point into
    Vec<Call> calls{states.memory()};             // likewise
    Vec<std::uint32_t> numbers{states.memory()};  // likewise
    FlatMap<std::string_view, StateId> names{states.memory()};
    FlatMap<std::string_view, StateId> former_names{states.memory()};

    TextId name = 0;
    const Type* data = nullptr;
    std::uint32_t set_words = 0;      // in a set of all states
    std::uint32_t all_set_words = 0;  // in the active set, the previous set, and the histories
    std::uint32_t activations = 0;    // the most states below the root that can be active at once
    bool has_regions = false;
    bool has_deferrals = false;
    bool has_eventless = false;
    bool has_conditions = false;
    bool has_frames = false;  // an update hook or a condition

    bool replaced = false;  // a newer chart has its name
};

// Gives `append` a drawing of the chart, a line at a time.
void draw(const Core& core, const Definition& chart, GraphFormat format, Each<std::string_view> append);

}  // namespace tactus::detail
