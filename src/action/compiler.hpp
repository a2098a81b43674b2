#pragma once

// Checks what builders describe, and makes a program of it. Saved programs come in the same way, so nothing
// runs that has not passed these checks.

#include "action/arguments.hpp"

namespace tactus::detail {

// A `let` whose step is being compiled.
struct OpenLet {
    std::string_view name;
    const Binding* bindings;  // those around it
    std::uint32_t pc;
};

class Compiler;

// The compiler reaches its code for trees and formulas through these, so that other games do not carry it.
struct TreeCompiling {
    void (Compiler::*add_step)(const StepSpec& spec, Instruction& step) noexcept = nullptr;
    void (Compiler::*close_step)(Instruction& step, std::uint32_t pc) noexcept = nullptr;
    Operand (Compiler::*add_formula)(const FormulaSpec& spec) noexcept = nullptr;
};

struct CompilerScratch {
    explicit CompilerScratch(Memory& memory) noexcept
        : steps(memory), constants(memory), slots(memory), defined(memory), points(memory), samples(memory) {}

    Vec<Instruction> steps;
    Vec<std::uint64_t> constants;
    Vec<Slot> slots;
    FlatMap<std::uint64_t, std::uint32_t>
        defined;            // the permanent programs, which are all that an Action may name
    Vec<std::byte> points;  // of the step that is being saved or loaded
    Vec<float> samples;
    Vec<TermSpec> terms{steps.memory()};
    Vec<OpenLet> lets{steps.memory()};
    TreeCompiling trees;
};

class Compiler final : public Emitter, Fixed {
public:
    enum class Goal : std::uint8_t {
        play,    // in the state's store, with every parameter bound, and its first arguments in the locals
        define,  // permanent
        load,    // in the state's store, with parameters left open
    };

    Compiler(Properties& properties, CompilerScratch& scratch, Goal goal) noexcept
        : core_(properties.core()), properties_(properties), scratch_(scratch), goal_(goal) {}
    // Discards whatever was not taken.
    ~Compiler();

    void tween(const TweenSpec& spec) noexcept override;
    void leaf(const StepSpec& spec) noexcept override;
    bool open(const StepSpec& spec) noexcept override;
    void close() noexcept override;
    void action(std::uint32_t number) noexcept override;
    void starts_of(const StepRef& step, const Input& time) noexcept override;

    static TreeCompiling for_trees() noexcept {
        return {&Compiler::add_tree_step, &Compiler::close_tree_step, &Compiler::add_formula};
    }

    [[nodiscard]] const Fault& fault() const noexcept { return fault_; }

    // The caller is a user of the program. With `shared`, that may be an equal one from there.
    Ref take_program(TextId name, SharedPrograms* shared = nullptr);
    // What the locals of a play start with.
    [[nodiscard]] std::span<const std::byte> arguments() const noexcept {
        return {arguments_.data(), std::min<std::size_t>(parameters_size_, arguments_.size())};
    }

private:
    class Starts;

    TACTUS_RARE void reject(ErrorCode code, const char* text, std::string_view subject = {}) noexcept {
        if (!fault_) fault_ = {code, text, subject};
    }
    // The step that was added last is not fit for one.
    void note_no_timeline() noexcept {
        last_no_timeline_ = static_cast<std::uint32_t>(steps_.size());
        traits_ &= static_cast<std::uint16_t>(~Program::timeline);
    }
    bool has_room() noexcept;
    Operand reserve(std::size_t size) noexcept;
    void* constant(Operand operand) noexcept { return &constants_[(operand - in_constants) / 8]; }
    Operand add_constant(const void* data, std::size_t size) noexcept;
    static constexpr std::uint32_t padded(std::size_t size, std::size_t unit) noexcept {
        return static_cast<std::uint32_t>((size + unit - 1) / unit * unit);
    }
    TACTUS_INLINE Operand add_slot(Slot slot) noexcept {
        slot.operand = in_locals + parameters_size_;
        parameters_size_ += padded(slot.format.size, 4);
        slots_.push_back(slot);
        return slot.operand;
    }
    Operand add_parameter(Slot slot, std::string_view name) noexcept;
    TACTUS_INLINE Operand argument(const Input& input, const Slot& slot,
                                   const ValueType* type = nullptr) noexcept {
        if (!input.given()) return 0;
        Binding binding{.data = input.data, .value = type, .is_time = true, .is_entity = true};
        if (input.data == nullptr) {
            if (const std::uint32_t maker = lets_.empty() ? 0 : find_maker(input.parameter))
                return add_computed(slot, maker);
            const Binding* bound = find_binding(bindings, input.parameter);
            if (bound == nullptr) return add_parameter(slot, input.parameter);
            binding = *bound;
        }
        const bool is_local = goal_ == Goal::play && slots_.size() < unnamed_parameters.size() &&
                              parameters_size_ + slot.format.size <= arguments_.size();
        const Operand operand = is_local ? add_slot(slot) : reserve(slot.format.size);
        if (operand == 0) return 0;
        void* out = is_local ? &arguments_[operand - in_locals] : constant(operand);
        if (const Fault* fault = convert_argument(properties_, slot, binding, out))
            reject(fault->code, fault->text, input.parameter);
        return operand;
    }
    // The same out of line, for those that most steps have not.
    Operand extra_argument(const Input& input, const Slot& slot, const ValueType* type = nullptr) noexcept;
    TACTUS_INLINE Operand time(const Input& input) noexcept {
        return argument(input, {.use = Slot::Use::time});
    }
    Operand add_entity() noexcept;
    Ref keep(const Source& source) noexcept;
    void add_leaf(Instruction& step, bool needs_entity) noexcept;
    void add_message(const StepSpec& spec, Instruction& step) noexcept;
    Program lay_out(TextId name) noexcept;
    [[nodiscard]] bool equals(const Program& header, const Program& program) noexcept;
    void check_group(Instruction& step, std::uint32_t pc) noexcept;

    void add_extras(const StepSpec& spec, Instruction& step) noexcept;

    // compiler_trees.cpp
    void add_tree_step(const StepSpec& spec, Instruction& step) noexcept;
    void close_tree_step(Instruction& step, std::uint32_t pc) noexcept;
    void add_let(const StepSpec& spec, Instruction& step) noexcept;
    std::uint32_t find_maker(std::string_view name) noexcept;
    Operand add_computed(Slot slot, std::uint32_t maker) noexcept;
    Operand add_own_slot(Slot slot, std::size_t first) noexcept;
    Operand add_formula(const FormulaSpec& spec) noexcept;
    void add_parameter_term(std::string_view name, Term& term) noexcept;
    void add_value_term(const TermSpec& spec, Term& term) noexcept;

    // compiler_tweens.cpp
    void check_motion(const TweenSpec& spec, Instruction& step) noexcept;
    void add_details(const TweenSpec& spec, Instruction& step) noexcept;
    void add_path(const TweenSpec& spec, const Instruction& step, Details& details) noexcept;
    void add_space(const Instruction& step, Details& details) noexcept;

    Core& core_;
    Properties& properties_;
    CompilerScratch& scratch_;
    Scratch<Instruction> steps_{scratch_.steps};
    Scratch<std::uint64_t> constants_{scratch_.constants};
    Scratch<Slot> slots_{scratch_.slots};
    Scratch<OpenLet> lets_{scratch_.lets};
    Goal goal_;
    Fault fault_;
    std::uint16_t traits_ = Program::timeline;
    std::uint32_t depth_ = 0;
    std::uint32_t open_ = 0;              // the innermost open step, plus one; its `end` links to the next
    std::uint32_t last_no_timeline_ = 0;  // the last step that is not fit for a timeline, plus one
    std::uint32_t last_endless_ = 0;
    std::uint32_t owning_tweens_ = 0;  // those that are not additive
    std::uint32_t parameters_size_ = 0;
    std::uint32_t own_slots_ = 0;  // that the play fills by itself
    std::uint32_t last_message_ = 0;
    TextId sole_name_ = 0;  // of a defined action that is the whole of this one
    bool taken_ = false;
    std::array<std::byte, 256> arguments_;
};

}  // namespace tactus::detail
