#pragma once

// What `tactus::files` needs of a runtime beyond its API: names, and steps that run on the spot.

#include <tactus/detail/push_macros.hpp>

#include <tactus/runtime.hpp>

#include <span>
#include <string_view>

namespace tactus::detail {

struct NamedValue {
    std::string_view name;
    Quantity value;
};

// Something that a game has named.
struct GameName {
    enum class Kind : std::uint8_t {
        property,
        variable,
        signal,
        type,
        process,
        function,
        query,
        effect,
        mark
    };

    Kind kind;
    std::string_view name;
    int size = 0;            // of a property or a variable: its numbers, or zero
    bool is_entity = false;  // what that holds instead
    QueryShape shape{};      // of a query
};

// Functions that a `call` step cannot run are left out.
void list_names(const Runtime& runtime, Each<GameName> function);
// The fields of a signal, a type, a process, or a function's argument, with their defaults. It may make an
// object.
void list_fields(Runtime& runtime, const GameName& holder, Each<NamedValue> function);
// Gives a signal numeric fields, in place of those that it had.
void declare_fields(Runtime& runtime, Signal signal, std::span<const NamedValue> defaults);

// For a preview: a query that takes anything, and always gives `answer`.
void stand_in_for_query(Runtime& runtime, std::string_view name, const Quantity& answer);

// The step that runs the function or the process of that name. It has no object if there is none.
StepSpec call_by_name(const Runtime& runtime, std::string_view name);

// As `Runtime::define`, but no name finds it.
Action define_unnamed(Runtime& runtime, StepRef step);

struct SpotOptions {
    bool has_message = false;  // expressions may read the message that is being delivered
    Entity entity{};           // in place of the context's; it is not the sender of anything
    Clock clock{};             // of what is sent
};

// Runs an action that is one check, set, send, mark, call, apply or remove, perhaps inside some `let`, with
// no play. False if the check fails, or the step is skipped: after a fault, which is reported, or because its
// entity is gone.
bool run_on_the_spot(Context& context, Action action, const SpotOptions& options);

}  // namespace tactus::detail

#include <tactus/detail/pop_macros.hpp>
