#pragma once

// A checked action: one block that holds a header, the steps in document order, and their constants. It has
// no pointer into itself, so it can be copied as bytes.
//
// What differs from play to play is in the play's locals: the values of parameters, and then the first value
// that each tween step read, from which a seek replays.

#include "action/properties.hpp"
#include "action/traits.hpp"

#include <tactus/steps.hpp>

namespace tactus::detail {

inline constexpr std::uint32_t max_steps = 1'000'000;
inline constexpr std::uint32_t max_nesting = 256;
inline constexpr std::uint32_t max_parameters = 1024;
inline constexpr std::uint32_t max_locals_bytes = 16U << 20;
inline constexpr double max_weight = 1e300 / max_steps;
inline constexpr std::uint32_t max_constant_bytes = 256U << 20;

// An offset into the constants or the locals, with the bit that says which; zero if there is none.
using Operand = std::uint32_t;
inline constexpr Operand in_constants = 1U << 30;
inline constexpr Operand in_locals = 1U << 31;

struct Instruction {
    Op op = Op::sequence;
    Motion motion = Motion::line;
    RepeatMode mode = RepeatMode::restart;
    Aim aim = Aim::absolute;
    Blend blend = Blend::linear;
    Ease ease = Ease::linear;  // unless the details have another
    std::uint8_t component = whole_value;
    bool at_speed = false;
    Format format{};  // of a tween's values
    Kernel kernel = Kernel::one_by_one;
    bool leaps = false;    // it may start elsewhere than its field is
    bool follows = false;  // it is a tween with the motion `follow`
    bool is_variable = false;
    std::uint32_t end = 0;      // the step after this one and its children
    std::uint32_t subject = 0;  // a property, a message's type, a name, or how many branches it has
    Ref object = 0;             // a callback, condition, filter, goal, process or message
    Operand entity = 0;
    Operand time = 0;   // a Duration, or a speed
    Operand value = 0;  // a tween's `to`, a repeat's count, or the Ref of a message parameter
    Operand from = 0;   // a `let` fills some of the slots from `value` up to this
    Operand pointer = 0;
    Operand details = 0;  // of a step that is no tween, its formula
    Operand first = 0;    // the first value that it read

    [[nodiscard]] TACTUS_INLINE PropertyId property() const noexcept { return PropertyId(subject); }
    [[nodiscard]] TypeId message_type() const noexcept { return TypeId(subject); }
    [[nodiscard]] bool is_path() const noexcept { return traits_of(motion).path; }
    // Of a step that is no repeat.
    [[nodiscard]] bool has(StepFlag flag) const noexcept {
        return (static_cast<unsigned>(mode) & static_cast<unsigned>(flag)) != 0;
    }
    // Of a step that is no tween: whether it has a function or a formula.
    [[nodiscard]] bool is_asked() const noexcept { return object != 0 || details != 0; }
    [[nodiscard]] bool additive() const noexcept { return kernel == Kernel::offset; }
    // A rotation by an offset goes the way, and as far, as that says.
    [[nodiscard]] Turn turn() const noexcept {
        return aim == Aim::relative ? Turn::as_given : Turn::shortest;
    }
};
static_assert(std::has_unique_object_representations_v<Instruction>, "programs are compared as bytes");

// What only some tweens need.
struct Details {
    EasingData easing{};  // without its samples
    Operand samples = 0;
    std::uint32_t sample_count = 0;
    Operand height = 0;
    Operand velocity = 0;
    Operand leader = 0;
    Operand given_points = 0;  // in the property's format
    Operand points = 0;        // in the space of its blend, and followed by Path::laps
    Operand space = 0;         // unless that blend is linear
    Operand arc = 0;           // at constant speed
    std::uint32_t point_count = 0;
    std::uint32_t arc_size = 0;
    bool closed = false;
    bool constant_speed = false;
    bool centripetal = false;
    bool inherits_velocity = false;
    double distance = 0;  // along a path, at constant speed
    double count = 0;
    double damping = 0;
    std::uint64_t seed = 0;
    decltype(ValueType::blend) blend = nullptr;  // of a value that is not made of numbers
};

struct Term {
    TermOp op = TermOp::constant;
    std::array<std::uint8_t, 3> padding{};
    std::uint32_t count = 0;
    std::uint32_t subject = 0;  // a property or a name
    Operand operand = 0;        // a Quantity
};

// It is followed by its terms.
struct FormulaHead {
    TextId text;
    std::uint32_t size;

    [[nodiscard]] std::span<const Term> terms() const noexcept {
        return {reinterpret_cast<const Term*>(this + 1), size};
    }
};

inline constexpr Format quantity_format{ValueType{.size = sizeof(Quantity)}};

// One use of a parameter. The arguments of a step that is played without being defined are parameters with no
// name, so that plays which differ only in those can share a program.
struct Slot {
    enum class Use : std::uint8_t { value, time, speed, entity, message, quantity };
    static constexpr std::uint32_t from_message = UINT32_MAX;

    std::uint64_t key = 0;  // of its name
    TextId name = 0;
    Use use = Use::value;

    Format format{value_type<double>};
    std::uint32_t subject = 0;  // a property, or a message's type
    Operand operand = 0;
    std::uint32_t earlier_message = 0;  // see Program::last_message
    // If the play fills it by itself: the `let` that does, plus one; or it is a field of the latest message.
    std::uint32_t maker = 0;

    [[nodiscard]] PropertyId property() const noexcept { return PropertyId(subject); }
    [[nodiscard]] TypeId message_type() const noexcept { return TypeId(subject); }
};
// In a save, each of those goes by one of these letters.
inline constexpr std::string_view unnamed_parameters = "abcdefghijklmnopqrstuvwxyz";

struct alignas(8) Program {
    enum Trait : std::uint16_t {
        timeline = 1,
        counts = 2,  // see OpTraits
        uses_own_entity = 4,
        uses_pointers = 8,
        has_objects = 16,
        has_details = 32,
        measured_by_values = 64,  // a length depends on where a tween starts
        keeps_fields = 128,       // of the message that its latest wait_for took
    };
    static constexpr std::uint8_t locals_apart = 0xFF;

    std::uint32_t step_count = 0;
    std::uint32_t locals_size = 0;
    Operand slots = 0;
    std::uint32_t slot_count = 0;
    std::uint32_t last_message = 0;  // the slots of messages are a list, in which they count from 1
    std::uint32_t first_values = 0;  // how many steps keep one
    TextId name = 0;
    std::uint32_t users = 0;  // not counted for a defined one
    std::uint16_t traits = 0;
    std::uint8_t locals_at = 0;  // where they start in a strand's room, unless they are apart

    [[nodiscard]] bool has(Trait trait) const noexcept { return (traits & trait) != 0; }
    [[nodiscard]] const Instruction* steps() const noexcept {
        return reinterpret_cast<const Instruction*>(this + 1);
    }
    std::span<const Instruction> all_steps() const noexcept { return {steps(), step_count}; }
    [[nodiscard]] const std::byte* constants() const noexcept {
        return reinterpret_cast<const std::byte*>(steps() + step_count);
    }
};
static_assert(sizeof(Instruction) % 8 == 0);

// By name and contents. A user's object equals only itself.
bool operator==(const Program& one, const Program& other) noexcept;
bool equal_but_for_objects(const Program& one, const Program& other) noexcept;
std::uint64_t hash_of(const Program& program) noexcept;

// A program together with a play's locals.
class Script {
public:
    Script(const Program& program, void* locals) noexcept
        : program_(&program), locals_(static_cast<std::byte*>(locals)) {}

    [[nodiscard]] const Program& program() const noexcept { return *program_; }
    const Instruction& operator[](std::uint32_t pc) const noexcept {
        TACTUS_ASSERT(pc < program_->step_count);
        return program_->steps()[pc];
    }

    [[nodiscard]] const void* at(Operand operand) const noexcept {
        return operand >= in_locals ? local(operand) : program_->constants() + (operand - in_constants);
    }
    template <class T>
    [[nodiscard]] T get(Operand operand) const noexcept {
        return load_value<T>(at(operand));
    }
    [[nodiscard]] const Details& details(const Instruction& step) const noexcept {
        return *static_cast<const Details*>(at(step.details));
    }
    [[nodiscard]] const FormulaHead& formula(const Instruction& step) const noexcept {
        return *static_cast<const FormulaHead*>(at(step.details));
    }
    template <class T>
    [[nodiscard]] std::span<const T> list(Operand operand, std::size_t count) const noexcept {
        return {count != 0 ? static_cast<const T*>(at(operand)) : nullptr, count};
    }
    [[nodiscard]] std::span<const Slot> slots() const noexcept {
        return list<Slot>(program_->slots, program_->slot_count);
    }

    [[nodiscard]] std::byte* local(Operand operand) const noexcept { return locals_ + (operand - in_locals); }

    [[nodiscard]] Easing easing(const Instruction& step) const noexcept {
        if (step.details == 0) return step.ease;
        EasingData easing = details(step).easing;
        easing.samples = list<float>(details(step).samples, details(step).sample_count);
        return Inner::make<Easing>(easing);
    }
    [[nodiscard]] Curve curve(const Instruction& step) const noexcept {
        return step.details == 0 ? Curve::named : details(step).easing.curve;
    }

private:
    const Program* program_;
    std::byte* locals_;
};

// One step as its builder once described it, with values in their property's own format.
class Spelling : Fixed {
public:
    Spelling() noexcept { tween.shape = &shape; }
    Spelling(const Properties& properties, const Program& program, std::uint32_t pc) noexcept;

    void aim_at(const Properties& properties, PropertyId property, std::uint8_t component) noexcept;
    // True if the step has been opened for its children.
    bool emit(Emitter& out) const noexcept;

    Input entity;
    StepSpec step;  // of a tween, only the `op` counts
    TweenShape shape;
    TweenSpec tween;
    FormulaSpec formula;

private:
    static TermSpec term_at(const void* self, std::size_t position) noexcept;

    const Properties* properties_ = nullptr;
    const Program* program_ = nullptr;
    const Term* terms_ = nullptr;
    ValueType component_type_;
};

// Tells `out` of a step and those within it; by default, of the whole program.
void restate(const Properties& properties, const Program& program, Emitter& out, std::uint32_t pc = 0);

// It has both the number and the type, since a number alone stands only for a type that has a name.
inline Topic message_topic(const Core& core, const Instruction& step) noexcept {
    Topic topic = Inner::make<Signal>(step.subject);
    topic.type = core.names.type(step.message_type()).type;
    return topic;
}

// This runs users' destructors. Zero, and what is permanent, are ignored.
void release_program(Core& core, Ref ref) noexcept;

// The programs of recent plays of steps that were not defined, by a hash of their contents. It is a user of
// each. Only memory depends on what is here.
struct SharedPrograms {
    explicit SharedPrograms(Memory& memory) noexcept : by_hash(memory), all(memory) {}

    FlatMap<std::uint64_t, Ref> by_hash;
    Vec<Ref> all;
};

}  // namespace tactus::detail
