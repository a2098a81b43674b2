#pragma once

// A scene file as it was read. Names point into the scene's own JSON. The parts of a file that has faults may
// be incomplete; only the checks ever see those.

#include "catalog.hpp"
#include "expression.hpp"
#include "json.hpp"

#include <tactus/runtime.hpp>
#include <tactus/steps.hpp>
#include <tactus/tween.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tactus::files::detail {

using tactus::detail::Op;
using tactus::detail::StepFlag;

struct Name {
    std::string_view text{};  // empty if none was given
    Offset at = 0;

    explicit operator bool() const noexcept { return !text.empty(); }
};

// What stands for a value, a time, a speed or an entity.
struct Operand {
    enum class Form : std::uint8_t { absent, numbers, entity, parameter, expression };

    Form form = Form::absent;
    std::uint8_t size = 0;  // of `numbers`
    Offset at = 0;
    std::array<float, 4> numbers{};
    double exact = 0;         // a single number, for a time or a speed
    std::string_view name{};  // of an entity, and empty for null; or of the parameter that has the value
    const Expression* expression = nullptr;

    explicit operator bool() const noexcept { return form != Form::absent; }
    // Whether its value stands in the file.
    [[nodiscard]] bool is_given() const noexcept { return form == Form::numbers || form == Form::entity; }
    // Its size, as a catalog has them.
    [[nodiscard]] int shape() const noexcept {
        return form == Form::entity ? entity_size : is_given() ? size : unknown_size;
    }
};

// Zeros, or a null entity.
inline Operand zero_of(int size) noexcept {
    if (size == entity_size) return {.form = Operand::Form::entity};
    return {.form = Operand::Form::numbers, .size = static_cast<std::uint8_t>(size)};
}

// By parameter; a value's `at` is not its name's.
struct Argument {
    Operand value;
    Offset name_at = 0;
};
using Arguments = std::map<std::string_view, Argument>;

// What a step that moves a property needs.
struct Move {
    enum class Shape : std::uint8_t {
        to,
        by,
        back,
        set,
        flipbook,
        blink,
        additive,
        shake,
        punch,
        spring,
        follow,
        bezier,
        spline,
        shift
    };

    Shape shape = Shape::to;
    Name property{};
    std::optional<int> component{};
    Operand to{};  // or an offset
    Operand from{};
    Operand jump{};
    Operand velocity{};
    Operand speed{};
    Operand leader{};
    std::vector<Operand> points{};
    Easing easing{};
    std::vector<float> samples{};  // of a sampled easing, which then replaces `easing`
    Blend blend = Blend::standard;
    std::optional<int> count{};  // of hops, blinks or swings
    std::uint64_t seed = 0;
    SpringOptions spring{};
    bool closed = false;
    bool constant_speed = false;
    bool relative = false;
    bool centripetal = false;
    bool inherit_velocity = false;
};

using StepIndex = std::uint32_t;

struct StepModel {
    // A `wrapper` has one child, and only gives it an entity or arguments. A `reference` is one to an action.
    // `later` is `at` with Meanwhile::show_start. A `tree` is any step of a tree, or a `let`: each operand
    // that is an expression has one of those around its step.
    enum class Type : std::uint8_t {
        faulty,
        move,
        wait,
        wait_for,
        send,
        mark,
        wrapper,
        reference,
        later,
        timeout,
        unskippable,
        sequence,
        parallel,
        race,
        fallback,
        repeat,
        call,
        tree
    };

    Type type = Type::faulty;
    RepeatMode mode = RepeatMode::restart;
    Offset at = 0;
    std::string_view
        name{};  // of a message, a mark, an action, a function, a cooldown, an effect or a branch
    Operand time{};
    Operand entity{};
    std::optional<std::int64_t> passes{};  // none is forever; or how many a parallel needs
    std::vector<StepIndex> children{};
    std::unique_ptr<Move> move{};
    std::unique_ptr<Arguments> arguments{};
    std::unique_ptr<Arguments> data{};
    Op op = Op::sequence;                    // of a `tree`
    std::uint8_t flags = 0;                  // StepFlags
    double number = 0;                       // a weight or a margin
    const Expression* expression = nullptr;  // a condition, a score, a weight, or the value of a `let`

    bool is_scored = false;  // its expression is a score or a weight

    void set(StepFlag flag) noexcept { flags |= static_cast<std::uint8_t>(flag); }
    // Whether it only gives the one step inside it an entity or values.
    [[nodiscard]] bool only_wraps() const noexcept { return type == Type::wrapper || op == Op::let; }
    [[nodiscard]] bool changes_effect() const noexcept { return op == Op::apply || op == Op::remove; }
};

struct TransitionModel {
    enum class Trigger : std::uint8_t { message, after, done, failed, complete, always, when };

    Trigger trigger = Trigger::message;
    Offset at = 0;
    std::vector<Name> messages{};
    Duration after{};
    Name name{};
    std::vector<Name> targets{};
    std::vector<StepIndex> list{};         // its "do"
    std::optional<StepIndex> condition{};  // of a "when"; like the guard, a `check` step
    std::optional<StepIndex> guard{};
    Name push{};
    bool published = false;
    bool pop = false;
    bool back = false;
    bool local = false;
};

struct DeferralModel {
    Name message{};
    DeferOptions options{};
};

struct StateModel {
    Name name{};
    std::size_t parent = 0;
    std::vector<Name> initial{};
    std::vector<Name> formerly{};
    std::vector<DeferralModel> deferred{};
    std::optional<DeferOptions> defers_all{};
    std::vector<StepIndex> enter{};
    std::vector<StepIndex> exit{};
    std::optional<StepIndex> play{};
    std::vector<TransitionModel> transitions{};
    std::optional<History> history{};
    bool carry_on = false;  // of its play, as is the next
    bool fail_step = false;
    bool restart_if_interrupted = false;
    bool parallel = false;
    bool final = false;
};

struct MachineModel {
    std::vector<StateModel> states;  // in document order, from the root
};

struct EffectModel {
    Offset at = 0;
    EffectOptions options{};
    Name clock{};
    std::vector<Name> tags{};
    std::vector<StepIndex> enter{};
    std::vector<StepIndex> tick{};
    std::vector<StepIndex> exit{};
    std::optional<StepIndex> play{};
    std::optional<double> hold{};
    bool holds_by_strength = false;
    bool pauses = false;
};

struct ClockModel {
    Name parent{};
    double scale = 1;
};

struct EntityModel {
    std::map<std::string_view, Operand> values{};
    std::map<std::string_view, Operand> variables{};
    Name clock{};
    Name machine{};
    // Equal for entities whose values have the same names and sizes, on which the same steps fit alike.
    std::size_t layout = 0;
};

struct Command {
    // These numbers are in the tool's saves: add to the end.
    enum class Verb : std::uint8_t {
        play,
        send,
        cancel,
        finish,
        pause,
        resume,
        reverse,
        seek,
        destroy,
        clock,
        skip
    };

    Verb verb = Verb::play;
    Offset at = 0;
    Duration time{};
    Name entity{};
    Name name{};  // the label, message or clock
    StepIndex step = 0;
    Duration span{};  // a message's delay, or where to seek
    double rate = 1;  // a clock's scale, or a play's speed
    bool carry_on = false;
    bool fail_step = false;
    bool keep = false;
    bool has_data = false;  // a send then has a `step`
};

struct Scene {
    std::string file;
    std::string text;
    Json json;

    std::deque<StepModel> steps;
    std::deque<Expression> expressions;
    Arguments variables;                             // those of the game have no place
    std::map<std::string_view, Arguments> messages;  // with their fields
    std::map<std::string_view, StepIndex> actions;
    std::map<std::string_view, MachineModel> machines;
    std::map<std::string_view, EffectModel> effects;
    std::map<std::string_view, ClockModel> clocks;
    std::map<std::string_view, EntityModel> entities;
    std::vector<Command> script;
    std::map<std::string_view, std::size_t> labels;  // each with its place in the script
    std::vector<Duration> samples;                   // ascending, each once

    [[nodiscard]] bool has_holding_effects() const noexcept {
        return std::ranges::any_of(
            effects, [](const auto& named) { return named.second.hold || named.second.holds_by_strength; });
    }
    StepIndex add(StepModel step) {
        steps.push_back(std::move(step));
        return static_cast<StepIndex>(steps.size() - 1);
    }
};

}  // namespace tactus::files::detail
