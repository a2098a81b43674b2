#pragma once

// A checked action: one block that holds a header, the steps in document order, and their constants. It has
// no pointer into itself, so it can be copied as bytes.
//
// What differs from play to play is in the play's frame: the values of parameters, and then the first value
// that each tween step read, from which a seek replays.

#include "action/properties.hpp"

#include <tactus/steps.hpp>

namespace tactus::detail {

inline constexpr std::uint32_t max_steps = 1'000'000;
inline constexpr std::uint32_t max_nesting = 256;
inline constexpr std::uint32_t max_parameters = 1024;
inline constexpr std::uint32_t max_constant_bytes = 256U << 20;

// An offset into the constants or the frame, with the bit that says which; zero if there is none.
using Operand = std::uint32_t;
inline constexpr Operand in_constants = 1U << 30;
inline constexpr Operand in_frame = 1U << 31;

struct Instruction {
    Op op = Op::sequence;
    Motion motion = Motion::line;
    RepeatMode mode = RepeatMode::restart;
    Aim aim = Aim::absolute;
    Blend blend = Blend::linear;
    Ease ease = Ease::linear;  // unless the details have another
    std::uint8_t component = whole_value;
    bool at_speed : 1 = false;
    // A timed straight line through all of a float property of the play's own entity.
    bool simple : 1 = false;
    std::uint32_t end = 0;      // the step after this one and its children
    std::uint32_t subject = 0;  // a property, a message's type, or a mark's text
    Ref object = 0;             // a callback, condition, filter, goal, process or message
    Operand entity = 0;
    Operand time = 0;   // a Duration, or a speed
    Operand value = 0;  // a tween's `to`, a repeat's count, or the Ref of a message parameter
    Operand from = 0;
    Operand pointer = 0;
    Operand details = 0;
    Operand first = 0;  // a FirstRead, with the value behind it

    [[nodiscard]] bool additive() const noexcept { return motion >= Motion::offset; }
    [[nodiscard]] bool is_path() const noexcept {
        return motion == Motion::bezier || motion == Motion::spline;
    }
};

// What only some tweens need.
struct Details {
    EasingData easing{};  // without its samples
    Operand samples = 0;
    std::uint32_t sample_count = 0;
    Operand height = 0;
    Operand leader = 0;
    Operand given_points = 0;  // in the property's format
    Operand points = 0;
    Operand arc = 0;  // at constant speed
    std::uint32_t point_count = 0;
    std::uint32_t arc_size = 0;
    bool closed = false;
    bool constant_speed = false;
    double count = 0;
    double damping = 0;
    std::uint64_t seed = 0;
};

// Which read this was, counted from one; zero before it. The frame's last eight bytes count them.
using FirstRead = std::uint64_t;

// One use of a parameter.
struct Slot {
    enum class Use : std::uint8_t { value, time, speed, entity, message };

    TextId name = 0;
    Use use = Use::value;
    std::uint8_t component = whole_value;
    std::uint32_t subject = 0;  // a property, or a message's type
    Operand operand = 0;
};

struct alignas(8) Program {
    enum Trait : std::uint8_t {
        timeline = 1,
        uses_own_entity = 4,
        uses_pointers = 8,
        has_objects = 16,
        retraces = 32,            // it has a yoyo or a flip
        measured_by_values = 64,  // a length depends on where a tween starts
        solo = 128,               // see solo.cpp
    };

    std::uint32_t step_count = 0;
    std::uint32_t frame_size = 0;
    Operand slots = 0;
    std::uint32_t slot_count = 0;
    TextId name = 0;
    std::uint32_t users = 0;  // plays; not counted for a defined one
    std::uint8_t traits = 0;

    [[nodiscard]] bool has(Trait trait) const noexcept { return (traits & trait) != 0; }
    [[nodiscard]] const Instruction* steps() const noexcept {
        return reinterpret_cast<const Instruction*>(this + 1);
    }
    [[nodiscard]] const std::byte* constants() const noexcept {
        return reinterpret_cast<const std::byte*>(steps() + step_count);
    }
};
static_assert(sizeof(Instruction) % 8 == 0);

// A program together with a play's frame.
class Script {
public:
    Script(const Program& program, void* frame) noexcept
        : program_(&program), frame_(static_cast<std::byte*>(frame)) {}

    [[nodiscard]] const Program& program() const noexcept { return *program_; }
    const Instruction& operator[](std::uint32_t pc) const noexcept { return program_->steps()[pc]; }

    [[nodiscard]] const void* at(Operand operand) const noexcept {
        return operand >= in_frame ? variable(operand) : program_->constants() + (operand - in_constants);
    }
    template <class T>
    [[nodiscard]] const T& get(Operand operand) const noexcept {
        return *static_cast<const T*>(at(operand));
    }
    template <class T>
    [[nodiscard]] std::span<const T> list(Operand operand, std::size_t count) const noexcept {
        return {count != 0 ? &get<T>(operand) : nullptr, count};
    }
    [[nodiscard]] std::span<const Slot> slots() const noexcept {
        return list<Slot>(program_->slots, program_->slot_count);
    }

    [[nodiscard]] std::byte* variable(Operand operand) const noexcept {
        return frame_ + (operand - in_frame);
    }
    [[nodiscard]] FirstRead& first_read(const Instruction& step) const noexcept {
        return *reinterpret_cast<FirstRead*>(variable(step.first));
    }
    [[nodiscard]] std::byte* first_value(const Instruction& step) const noexcept {
        return variable(step.first) + sizeof(FirstRead);
    }
    [[nodiscard]] FirstRead& reads() const noexcept {
        return *reinterpret_cast<FirstRead*>(frame_ + program_->frame_size - sizeof(FirstRead));
    }

    [[nodiscard]] Easing easing(const Instruction& step) const noexcept {
        if (step.details == 0) return step.ease;
        const auto& details = get<Details>(step.details);
        EasingData easing = details.easing;
        easing.samples = list<float>(details.samples, details.sample_count);
        return Inner::make<Easing>(easing);
    }
    [[nodiscard]] Curve curve(const Instruction& step) const noexcept {
        return step.details == 0 ? Curve::named : get<Details>(step.details).easing.curve;
    }

private:
    const Program* program_;
    std::byte* frame_;
};

// One step as its builder once described it, with values in their property's own format.
class Spelling {
public:
    Spelling() noexcept { tween.shape = &shape; }
    Spelling(const Core& core, const Properties& properties, const Program& program,
             std::uint32_t pc) noexcept;
    Spelling(const Spelling&) = delete;
    Spelling& operator=(const Spelling&) = delete;
    ~Spelling() = default;

    void aim_at(const Properties& properties, PropertyId property, std::uint8_t component) noexcept;
    // True if the step has been opened for its children.
    bool emit(Emitter& out) const noexcept;

    Input entity;
    StepSpec step;  // of a tween, only the `op` counts
    TweenShape shape;
    TweenSpec tween;

private:
    ValueType component_type_;
};

// Tells `out` of all of a program's steps.
void restate(const Core& core, const Properties& properties, const Program& program, Emitter& out);

// Zero if the program needs none.
Ref blank_frame(Core& core, const Program& program);
// It has both the number and the type, since a number alone stands only for a type that has a name.
inline Topic message_topic(const Core& core, const Instruction& step) noexcept {
    Topic topic = Inner::make<Signal>(step.subject);
    topic.type = core.names.type(step.subject).type;
    return topic;
}

// These run users' destructors. Zero, and what is permanent, are ignored.
void release_frame(Core& core, const Program& program, Ref frame) noexcept;
void release_program(Core& core, Ref ref) noexcept;

}  // namespace tactus::detail
