#pragma once

// A scene file as it was read. Names point into the scene's own JSON. The parts of a file that has faults may
// be incomplete; only the checks ever see those.

#include "json.hpp"

#include <tactus/runtime.hpp>
#include <tactus/steps.hpp>
#include <tactus/tween.hpp>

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

struct Name {
    std::string_view text{};  // empty if none was given
    Offset at = 0;

    explicit operator bool() const noexcept { return !text.empty(); }
};

// What stands for a value, a time, a speed or an entity.
struct Operand {
    enum class Form : std::uint8_t { absent, numbers, entity, parameter };

    Form form = Form::absent;
    std::uint8_t size = 0;  // of `numbers`
    Offset at = 0;
    std::array<float, 4> numbers{};
    double exact = 0;  // a single number, for a time or a speed
    std::string_view name{};

    explicit operator bool() const noexcept { return form != Form::absent; }
};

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
    // `later` is `at` with Meanwhile::show_start.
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
        repeat
    };

    Type type = Type::faulty;
    RepeatMode mode = RepeatMode::restart;
    Offset at = 0;
    std::string_view name{};  // of a message, a mark or an action
    Operand time{};
    Operand entity{};
    std::optional<std::int64_t> passes{};  // none is forever
    std::vector<StepIndex> children{};
    std::unique_ptr<Move> move{};
    std::unique_ptr<Arguments> arguments{};
};

struct TransitionModel {
    enum class Trigger : std::uint8_t { message, after, done, failed, complete, always };

    Trigger trigger = Trigger::message;
    Offset at = 0;
    std::vector<Name> messages{};
    Duration after{};
    Name name{};
    std::vector<Name> targets{};
    std::vector<StepIndex> effects{};
    Name push{};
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
    bool parallel = false;
    bool final = false;
};

struct MachineModel {
    std::vector<StateModel> states;  // in document order, from the root
};

struct ClockModel {
    Name parent{};
    double scale = 1;
};

struct EntityModel {
    std::map<std::string_view, Operand> values{};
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
    bool keep = false;
};

struct Scene {
    std::string file;
    std::string text;
    Json json;

    std::deque<StepModel> steps;
    std::map<std::string_view, StepIndex> actions;
    std::map<std::string_view, MachineModel> machines;
    std::map<std::string_view, ClockModel> clocks;
    std::map<std::string_view, EntityModel> entities;
    std::vector<Command> script;
    std::map<std::string_view, std::size_t> labels;  // each with its place in the script
    std::vector<Duration> samples;                   // ascending, each once
};

}  // namespace tactus::files::detail
