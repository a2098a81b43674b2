#pragma once

// How a builder tells the library what it describes: one call for each step, in document order.

#include <tactus/detail/push_macros.hpp>

#include <tactus/detail/formula.hpp>
#include <tactus/detail/type.hpp>
#include <tactus/easing.hpp>
#include <tactus/message.hpp>
#include <tactus/property.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace tactus::detail {

struct Core;

// These numbers are in saves: add to the end, with a row in src/action/traits.hpp.
enum class Op : std::uint8_t {
    tween,
    wait,
    wait_for,
    wait_until,
    call,
    send,
    mark,
    process,
    sequence,
    parallel,
    race,
    fallback,
    repeat,
    timeout,
    branch,
    unskippable,
    // Those of trees.
    check,
    watch_until,
    invert,
    attempt,
    retry,
    need,
    cooldown,
    let,
    while_true,
    loop,
    random,
    priority,
    best,
    option,  // a branch of one of the three before it
    apply,
    remove,
};

// Links the code of those from `check` on, and makes the runtime use it.
void use_trees(Core& core);

// The `mode` of a step that is no repeat. These numbers are in saves.
enum class StepFlag : std::uint8_t { published = 1, spread = 2, hold = 4, gives_time = 8, gives_entity = 16 };

// These numbers are in saves: add to the end, with a row in src/action/traits.hpp.
enum class Motion : std::uint8_t {
    line,
    jump,
    bezier,
    spline,
    spring,
    follow,
    blink,
    offset,
    shake,
    punch,
    shift
};

// What a tween's `to` means.
enum class Aim : std::uint8_t { absolute, relative, current };

// A constant, or a parameter's name, or neither.
struct Input {
    const void* data = nullptr;
    std::string_view parameter{};

    [[nodiscard]] constexpr bool given() const noexcept { return data != nullptr || !parameter.empty(); }
};

// The settings of a tween that do not depend on its type.
struct TweenShape {
    Target target{};
    Motion motion = Motion::line;
    Aim aim = Aim::absolute;
    Blend blend = Blend::standard;
    bool closed = false;
    bool constant_speed = false;
    bool centripetal = false;
    bool inherits_velocity = false;
    double count = 0;  // hops, blinks or swings; a spring's frequency; a line's pages, if it is a flipbook
    double damping = 0;
    std::uint64_t seed = 0;  // zero draws one
    EasingData easing{};
};

struct TweenSpec {
    const TweenShape* shape = nullptr;
    Input to{};
    Input from{};
    Input time{};      // a Duration
    Input speed{};     // a double
    Input height{};    // of a jump
    Input velocity{};  // with which a spring starts
    Input leader{};    // the Entity to follow
    Source goal{};     // or the callback to follow
    const void* points = nullptr;
    std::size_t point_count = 0;
};

// Any step but a tween.
struct StepSpec {
    Op op = Op::sequence;
    std::uint8_t mode = 0;   // a RepeatMode, or StepFlags
    std::int64_t count = 0;  // of passes
    Input time{};
    Source object{};  // a callback, condition, filter or process
    Letter message{};
    std::string_view name{};  // of a mark, or of the parameter that stands for the message
    // The rest is for trees and scene files.
    double number = 0;           // a weight or a margin
    Scalar gives = Scalar::f32;  // what the function of a `let` returns `count` of
    // A condition, a score or a value in place of `object`; or the data of a send, a mark, a call or a
    // process.
    const FormulaSpec* formula = nullptr;
    void (*prepare)(Core& core) = nullptr;  // if the step needs code that not every game carries
};

// Names up to this length are equal if their keys are.
inline constexpr std::size_t longest_exact_key = 7;

// A name's length and its last letters, so that parameters are found without comparing texts. For a constant
// name, the compiler works it out.
constexpr std::uint64_t name_key(std::string_view name) noexcept {
    std::uint64_t key = name.size() & 0xFFU;
    if (name.size() > longest_exact_key) name.remove_prefix(name.size() - longest_exact_key), key |= 8U;
    for (const char letter : name) key = key << 8U | static_cast<unsigned char>(letter);
    return key;
}

// The value given for a parameter. Bindings form a stack, and the innermost wins.
struct Binding {
    std::uint64_t key = 0;
    std::string_view name{};
    const void* data = nullptr;
    const Type* type = nullptr;
    const ValueType* value = nullptr;  // if it can be animated
    bool is_time = false;
    bool is_entity = false;
    const Binding* outer = nullptr;
};

struct StepRef;

class Emitter {
public:
    virtual void tween(const TweenSpec& spec) noexcept = 0;
    virtual void leaf(const StepSpec& spec) noexcept = 0;
    // If this returns true, the children follow, and then `close`.
    virtual bool open(const StepSpec& spec) noexcept = 0;
    virtual void close() noexcept = 0;
    virtual void action(std::uint32_t program) noexcept = 0;
    // Adds a tween for each start value with which `step` begins, which shows that for `time`.
    virtual void starts_of(const StepRef& /*step*/, const Input& /*time*/) noexcept {}

    Input entity{};  // what the steps now being emitted act on, if not the play's own
    const Binding* bindings = nullptr;

protected:
    ~Emitter() = default;
};

// A builder of any type, borrowed.
struct StepRef {
    template <class S>
    explicit StepRef(const S& builder) noexcept
        : step(&builder),
          emit([](const void* self, Emitter& out) { static_cast<const S*>(self)->emit(out); }) {}

    const void* step;
    void (*emit)(const void* step, Emitter& out);
};

}  // namespace tactus::detail

#include <tactus/detail/pop_macros.hpp>
