#pragma once

// What is behind a `Chart`: a record of the builder's calls, which is not checked until it is compiled.

#include "machine/definition.hpp"

namespace tactus::detail {

struct DraftState {
    TextId name = 0;
    std::uint32_t parent = 0;
    Where where{};
    bool parallel = false;
    bool final = false;
    bool shallow = false;
    bool deep = false;
    bool restarts_body = false;
    bool body_is_no_play = false;
    Ref plays = 0;
    TextId plays_name = 0;

    [[nodiscard]] bool is_history() const noexcept { return shallow || deep; }
};

struct DraftTransition {
    std::uint32_t source = 0;
    Trigger trigger = Trigger::message;
    TypeId topic = 0;
    Duration time{};
    bool local = false;
    bool published = false;
    Where where{};
};

struct DraftDeferral {
    TypeId topic = 0;
    bool all = false;
    DeferOptions options{};
};

// Something that was said of a state or a transition.
struct Clause {
    enum class Kind : std::uint8_t {
        // Of a state. The first four are those of `StateHook`.
        enter,
        exit,
        update,
        body,
        initial,
        formerly,
        defer,
        // Of a transition.
        guard,
        effect,
        chooser,
        target,
        push,
        pop,
        back,
        name,
    };

    Kind kind = Kind::enter;
    std::uint32_t subject = 0;
    std::uint32_t value = 0;  // a callback or a name, zero if it was null; or a place among the deferrals
    Where where{};
};

struct Draft : Fixed {
    Draft(Core& owner, std::string_view chart_name, const Type* data_type, Where made_at);
    ~Draft();

    void add_callback(Clause::Kind kind, std::uint32_t subject, const Source& callback, Where at);
    void add_name(Clause::Kind kind, std::uint32_t subject, std::string_view text, Where at);

    Core& core;
    TextId name;
    const Type* data;
    Where where;
    Vec<DraftState> states{core.memory};  // in the order of declaring, from the root
    Vec<DraftTransition> transitions{core.memory};
    Vec<DraftDeferral> deferrals{core.memory};
    Vec<Clause> clauses{core.memory};
    Vec<Ref> callbacks{core.memory};  // that it owns, until it is defined
    Vec<Ref> plays{core.memory};      // the programs of its states
    std::pmr::string source{&core.memory};
    bool defined = false;
};

// Fills `definition`, which is of use only if `report` is told of no mistake.
void compile(const Draft& draft, Definition& definition, Each<Error> report);

}  // namespace tactus::detail
