#pragma once

// Checks what builders describe, and makes a program of it. Saved programs come in the same way, so nothing
// runs that has not passed these checks.

#include "action/program.hpp"

namespace tactus::detail {

// The first thing that was wrong.
struct Fault {
    ErrorCode code = ErrorCode::none;
    const char* text = "";
    std::string_view subject{};  // a property or parameter

    explicit operator bool() const noexcept { return code != ErrorCode::none; }
};

// Checks a parameter's value, or a constant, for a use that is no message, and writes it to `out`.
Fault convert_argument(const Properties& properties, const Slot& slot, const Binding& binding,
                       void* out) noexcept;
std::uint32_t size_of(const Properties& properties, const Slot& slot) noexcept;

struct CompilerScratch {
    explicit CompilerScratch(Memory& memory) noexcept
        : steps(memory),
          constants(memory),
          slots(memory),
          defined(memory),
          points(memory),
          samples(memory),
          solos(memory) {}

    Vec<Instruction> steps;
    Vec<std::uint64_t> constants;
    Vec<Slot> slots;
    FlatMap<std::uint64_t> defined;  // the permanent programs, which are all that an Action may name
    Vec<std::byte> points;           // of the step that is being saved or loaded
    Vec<float> samples;
    FlatMap<std::uint64_t> solos;  // programs, by property and easing
};

class Compiler final : public Emitter {
public:
    enum class Goal : std::uint8_t {
        play,    // in the state's store, with every parameter bound
        define,  // permanent
        load,    // in the state's store, with parameters left open
    };

    Compiler(Core& core, Properties& properties, CompilerScratch& scratch, Goal goal) noexcept;
    Compiler(const Compiler&) = delete;
    Compiler& operator=(const Compiler&) = delete;
    // Discards whatever was not taken.
    ~Compiler();

    void tween(const TweenSpec& spec) noexcept override;
    void leaf(const StepSpec& spec) noexcept override;
    bool open(const StepSpec& spec) noexcept override;
    void close() noexcept override;
    void action(Ref ref) noexcept override;

    [[nodiscard]] const Fault& fault() const noexcept { return fault_; }
    [[nodiscard]] unsigned traits() const noexcept { return traits_; }
    [[nodiscard]] bool has(Program::Trait trait) const noexcept { return (traits_ & trait) != 0; }

    // Precondition: there is no fault, and every step is closed. The program has one user.
    Ref take_program(TextId name);
    // The frame for one play of it; zero if it needs none.
    Ref take_frame(const Program& program);

private:
    void reject(ErrorCode code, const char* text, std::string_view subject = {}) noexcept {
        if (!fault_) fault_ = {code, text, subject};
    }
    // The step that was added last is not fit for one.
    void note_no_timeline() noexcept {
        last_no_timeline_ = static_cast<std::uint32_t>(steps_.size());
        traits_ &= static_cast<std::uint8_t>(~Program::timeline);
    }
    bool has_room() noexcept;
    Operand reserve(std::size_t size) noexcept;
    void* constant(Operand operand) noexcept { return &constants_[(operand - in_constants) / 8]; }
    Operand add_constant(const void* data, std::size_t size) noexcept;
    Operand add_slot(Slot slot, std::string_view name) noexcept;
    Operand argument(const Input& input, const Slot& slot, const ValueType* type = nullptr) noexcept;
    Operand time(const Input& input) noexcept { return argument(input, {.use = Slot::Use::time}); }
    [[nodiscard]] const Binding* find_binding(std::string_view name) const noexcept;
    const Binding* message_binding(std::string_view name, TypeId type) noexcept;
    Ref keep(const Source& source) noexcept;
    void add_leaf(Instruction step, bool needs_entity) noexcept;
    void add_message(const StepSpec& spec, Instruction& step) noexcept;
    void share_if_solo();
    void bind_frame(const Program& program) noexcept;
    void check_group(Instruction& step, std::uint32_t pc) noexcept;

    void check_motion(const TweenSpec& spec, const Format& format, Instruction& step) noexcept;
    void add_details(const TweenSpec& spec, const Format& format, Instruction& step) noexcept;
    void add_path(const TweenSpec& spec, const Format& format, Details& details) noexcept;

    Core& core_;
    Properties& properties_;
    CompilerScratch& scratch_;
    Scratch<Instruction> steps_;
    Scratch<std::uint64_t> constants_;
    Scratch<Slot> slots_;
    FlatMap<std::uint64_t>& defined_;
    Goal goal_;
    Fault fault_;
    std::uint8_t traits_ = Program::timeline;
    std::uint32_t depth_ = 0;
    std::uint32_t open_ =
        0;  // the innermost open step, plus one; while open, a step's `end` links to the next
    std::uint32_t last_no_timeline_ = 0;  // the last step that is not fit for a timeline, plus one
    std::uint32_t last_endless_ = 0;
    std::uint32_t frame_size_ = 0;
    TextId sole_name_ = 0;  // of a defined action that is the whole of this one
    Ref shared_ = 0;        // the defined action that is played as it is
    Ref frame_ = 0;
    bool taken_ = false;
};

}  // namespace tactus::detail
