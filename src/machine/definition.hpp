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
enum class Occasion : std::uint8_t { message, any_time, timeout, body_end, final, watch, count };

// Set in the topic of a transition that hears published messages.
inline constexpr std::uint32_t published_topic = 1U << 16;
static_assert(max_types < published_topic);

// This and StateDef are aligned so that their sizes are powers of two, which makes indexing a shift.
struct alignas(64) TransitionDef {
    TypeId topic = 0;
    StateId source = 0;
    // The first transitions for each of a state's topics are a search tree, whose loose ends lead to its
    // parent's. This is where to look for a lower topic, and for a higher one.
    std::array<const TransitionDef*, 2> others{};
    // Where to look for the next to try for its own topic. Those for any time all have the topic zero.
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
    TextId name = 0;  // of a timeout
    Duration time{};
    const Call* chooser = nullptr;  // of the time

    [[nodiscard]] TypeId message_type() const noexcept { return TypeId(topic.number & ~published_topic); }
    [[nodiscard]] bool hears_published() const noexcept { return topic.number >= published_topic; }
};
static_assert(sizeof(TransitionDef) <= 128);

// Moves `at` on until it is a transition for `topic`. False if there is none.
TACTUS_INLINE bool seek(const TransitionDef*& at, TypeId topic) noexcept {
    for (; at != nullptr; at = at->others[topic > at->topic ? 1 : 0]) {
        if (at->topic == topic) return true;
    }
    return false;
}

// Types of message that a state defers.
struct Deferrals {
    std::span<const std::uint32_t> numbers{};  // ascending; zero stands for all

    [[nodiscard]] bool empty() const noexcept { return numbers.empty(); }
    [[nodiscard]] bool has(TypeId type) const noexcept {
        return !empty() && (numbers.front() == 0 || std::ranges::binary_search(numbers, type.number));
    }
};

// What bounds the messages of one type that a state keeps; with the topic zero, those of all other types.
struct DeferLimit {
    StateId state = 0;
    TypeId topic = 0;
    std::uint32_t newest = 0;  // zero for any number
    Flicks time = max_flicks;
};

enum class Form : std::uint8_t { leaf, final, compound, parallel, shallow_history, deep_history };

// The ends that a state has transitions for, as bits. These numbers are in saves.
enum AwaitedEnd : std::uint8_t { body_success = 1, body_failure = 2, completion = 4 };

struct alignas(64) StateDef {
    StateId parent = no_state;
    StateId end = 0;           // of its subtree
    StateId region = 0;        // the nearest child of a parallel state, from itself upward; else the root
    std::uint32_t memory = 0;  // if it has a history, where an instance's words for that begin
    // Its place among an instance's activations, which no state that can be active with it shares.
    std::uint32_t activation = 0;
    Form form = Form::leaf;
    bool follows_region = false;  // its parent is parallel, and it is not the first child
    bool plain = false;           // entering it runs its hooks, and no more
    std::uint8_t awaited = 0;
    StateRange below{};         // its descendants
    StateRange below_region{};  // those of its `region`
    // Where to look for the first to try while it is an active leaf.
    const TransitionDef* on_message = nullptr;
    const TransitionDef* at_any_time = nullptr;
    std::array<std::uint32_t, static_cast<std::size_t>(Occasion::count) + 1> transitions{};
    Calls enter{};
    Calls exit{};
    Calls update{};
    Call body{};
    Ref plays = 0;          // the program of its body, if that is a step
    TextId plays_name = 0;  // the action of its body, if that goes by name
    StateList initial{};    // empty for a leaf
    Deferrals deferred{};
    Deferrals outranking{};  // those of them that its ancestors may not take
    TextId name = 0;
    std::uint32_t depth = 0;
    bool restarts_body = false;  // after an interruption

    [[nodiscard]] bool is_leaf() const noexcept { return form == Form::leaf || form == Form::final; }
    [[nodiscard]] bool is_history() const noexcept {
        return form == Form::shallow_history || form == Form::deep_history;
    }
};
static_assert(sizeof(StateDef) <= 256);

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
    [[nodiscard]] std::span<const DeferLimit> limits_of(StateId id) const noexcept {
        return std::ranges::equal_range(limits, id, {}, &DeferLimit::state);
    }
    // Null if the state has none at all.
    [[nodiscard]] const DeferLimit* limit_for(StateId id, TypeId type) const noexcept {
        const DeferLimit* found = nullptr;
        for (const DeferLimit& limit : limits_of(id)) {
            if (limit.topic == type) return &limit;
            if (limit.topic == 0 && found == nullptr) found = &limit;
        }
        return found;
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
    Vec<TypeId> published{states.memory()};       // what it hears of that, in the order of declaring
    Vec<DeferLimit> limits{states.memory()};  // by state: one for each deferral, if any of those has limits
    FlatMap<std::string_view, StateId> names{states.memory()};
    FlatMap<std::string_view, StateId> former_names{states.memory()};

    TextId name = 0;
    const Type* data = nullptr;
    std::uint32_t set_words = 0;      // in a set of all states
    std::uint32_t all_set_words = 0;  // in the active set, the previous set, and the histories
    std::uint32_t activations = 0;    // the most states below the root that can be active at once
    bool has_conflicts = false;       // it has regions, or a deferral that outranks
    bool has_deferrals = false;
    bool has_outranking = false;
    bool has_eventless = false;
    bool has_conditions = false;
    bool has_frames = false;  // an update hook or a condition

    // A hash of all that a save can tell it from another chart by. It is in saves.
    std::uint64_t shape = 0;
    std::uint32_t number = 0;  // among the charts of its runtime, from one
    bool replaced = false;     // a newer chart has its name
    bool patched = false;      // it is an outline from a save of the game before a change: see chart_save.hpp
};

std::uint64_t shape_of(const Definition& chart, const Registry& names) noexcept;

// Gives `append` a drawing of the chart, a line at a time.
void draw(const Core& core, const Definition& chart, GraphFormat format, Each<std::string_view> append);

}  // namespace tactus::detail
