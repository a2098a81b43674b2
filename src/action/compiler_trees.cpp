// Compiling the steps of trees, and formulas.

#include "action/compiler.hpp"
#include "action/formula.hpp"

#include <cmath>

namespace tactus::detail {
namespace {

bool is_choice(Op op) noexcept {
    return op == Op::random || op == Op::priority || op == Op::best;
}

bool takes_name(TermOp op) noexcept {
    return op == TermOp::field || op == TermOp::is_in || op == TermOp::ready || op == TermOp::query ||
           op == TermOp::store || op == TermOp::stacks;
}

}  // namespace

// A parameter that is bound already becomes a constant.
void Compiler::add_parameter_term(std::string_view name, Term& term) noexcept {
    const Slot slot{.use = Slot::Use::quantity, .format = quantity_format};
    if (const std::uint32_t maker = find_maker(name)) return void(term.operand = add_computed(slot, maker));
    const Binding* const bound = find_binding(bindings, name);
    if (bound == nullptr) return void(term.operand = add_parameter(slot, name));
    Quantity value;
    if (const Fault* fault = convert_argument(properties_, slot, *bound, &value))
        reject(fault->code, fault->text, name);
    term.op = TermOp::constant;
    term.operand = add_constant(&value, sizeof value);
}

void Compiler::add_value_term(const TermSpec& spec, Term& term) noexcept {
    const PropertyId property = properties_.find(spec.name);
    if (property == 0)
        return reject(ErrorCode::unknown_name, "an expression reads a property that is not there", spec.name);
    const ValueType& type = *properties_[property].access.type;
    const bool is_numeric = type.scalar != Scalar::custom;
    if (is_numeric ? spec.count > type.count : spec.count != 0 || !same_type(&type, &value_type<Entity>))
        reject(ErrorCode::wrong_type, "an expression cannot read the property like this", spec.name);
    term.subject = property;
}

Operand Compiler::add_formula(const FormulaSpec& spec) noexcept {
    if (spec.size > max_terms) reject(ErrorCode::limit_reached, "an expression has at most 100,000 terms");
    const Operand formula = fault_ ? 0 : reserve(sizeof(FormulaHead) + (spec.size * sizeof(Term)));
    if (formula == 0) return 0;
    traits_ |= Program::has_details;
    ::new (constant(formula))
        FormulaHead{core_.names.intern(spec.text), static_cast<std::uint32_t>(spec.size)};
    for (std::size_t i = 0; i < spec.size && !fault_; ++i) {
        const TermSpec given = spec.term(spec.source, i);
        Term term{.op = given.op, .count = given.count};
        if (takes_name(given.op)) term.subject = core_.names.intern(given.name);
        if (given.op == TermOp::constant) term.operand = add_constant(&given.constant, sizeof given.constant);
        if (given.op == TermOp::parameter) add_parameter_term(given.name, term);
        if (given.op == TermOp::value || given.op == TermOp::value_of) add_value_term(given, term);
        if (given.op == TermOp::field) {
            traits_ |= Program::keeps_fields;
            term.operand = add_own_slot({.name = TextId(term.subject),
                                         .use = Slot::Use::quantity,
                                         .format = quantity_format,
                                         .maker = Slot::from_message},
                                        0);
        }
        if (given.op == TermOp::query &&
            (core_.names.query(TextId(term.subject)).function == 0 || given.count > max_query_arguments))
            reject(ErrorCode::unknown_name, "an expression asks a query that is not there", given.name);
        // Adding constants may have moved them all.
        reinterpret_cast<Term*>(static_cast<FormulaHead*>(constant(formula)) + 1)[i] = term;
    }
    return formula;
}

// The number of the innermost `let` that gives this parameter, unless a binding inside it does; else zero.
TACTUS_NOINLINE std::uint32_t Compiler::find_maker(std::string_view name) noexcept {
    const Binding* const bound = find_binding(bindings, name);
    for (std::size_t i = lets_.size(); i-- > 0;) {
        if (lets_[i].name != name) continue;
        const bool is_outside = bound == nullptr || find_binding(lets_[i].bindings, name) == bound;
        return is_outside ? static_cast<std::uint32_t>(i + 1) : 0;
    }
    return 0;
}

// A slot that the play fills by itself. An equal one may be there already, from `first` on.
Operand Compiler::add_own_slot(Slot slot, std::size_t first) noexcept {
    for (std::size_t i = first; i < slots_.size(); ++i) {
        const Slot& known = slots_[i];
        if (known.maker == slot.maker && known.name == slot.name && known.use == slot.use &&
            known.subject == slot.subject && known.format.offset == slot.format.offset &&
            known.format.size == slot.format.size)
            return known.operand;
    }
    if (parameters_size_ > max_locals_bytes)
        reject(ErrorCode::limit_reached, "an action's expressions keep at most 16 MiB");
    if (parameters_size_ < arguments_.size())
        std::ranges::fill(std::span(arguments_).subspan(parameters_size_), std::byte());
    ++own_slots_;
    return add_slot(slot);
}

// Its name is that of its `let`, which only has to differ from those of the ones around it.
TACTUS_NOINLINE Operand Compiler::add_computed(Slot slot, std::uint32_t maker) noexcept {
    const Instruction& let = steps_[lets_[maker - 1].pc];
    slot.name = TextId(let.subject);
    slot.maker = lets_[maker - 1].pc + 1;
    return add_own_slot(slot, let.value);
}

void Compiler::add_let(const StepSpec& spec, Instruction& step) noexcept {
    const bool is_numeric = !step.has(StepFlag::gives_time) && !step.has(StepFlag::gives_entity);
    if (step.object != 0) {
        if (is_numeric && (spec.gives >= Scalar::custom || spec.count < 1 || spec.count > 4))
            return reject(ErrorCode::wrong_type, "a let gives a time, an entity, or 1 to 4 numbers");
        if (is_numeric) {
            const auto count = static_cast<std::uint8_t>(spec.count);
            step.format = Format({.scalar = spec.gives,
                                  .count = count,
                                  .size = static_cast<std::uint8_t>(count * size_of(spec.gives))});
        }
        if (core_.type_of(step.object)->result_size != (is_numeric ? step.format.size : sizeof(Flicks)))
            reject(ErrorCode::wrong_type, "the function of a let returns another type");
    }
    step.subject = core_.names.intern(join(core_.memory, {"=", lets_.size()}));
    step.value = static_cast<Operand>(slots_.size());
    lets_.push_back({spec.name, bindings, static_cast<std::uint32_t>(steps_.size())});
}

// What a step of a tree has besides its children. Its condition or formula is in place.
void Compiler::add_tree_step(const StepSpec& spec, Instruction& step) noexcept {
    const OpTraits& traits = traits_of(spec.op);
    const Op parent = open_ != 0 ? steps_[open_ - 1].op : Op::sequence;
    step.mode = static_cast<RepeatMode>(spec.mode);
    if (traits.watches || spec.op == Op::cooldown) step.time = time(spec.time);
    if (traits.named) step.subject = core_.names.intern(spec.name);
    if (spec.op == Op::retry || spec.op == Op::need)
        step.value = add_constant(&spec.count, sizeof spec.count);
    if (spec.op == Op::best || (spec.op == Op::option && parent == Op::random)) {
        if (!(spec.number >= 0 && spec.number <= max_weight))
            reject(ErrorCode::bad_value, "a weight or a margin is negative, or too large");
        step.value = add_constant(&spec.number, sizeof spec.number);
    }
    if (spec.op == Op::let) add_let(spec, step);
    if (spec.op == Op::retry && spec.count < 0) reject(ErrorCode::bad_value, "a retry's count is negative");
    if (traits.watches && spec.time.data != nullptr && load_value<Duration>(spec.time.data) == Duration())
        reject(ErrorCode::bad_time, "a step's `every` is zero");
    if (spec.op == Op::cooldown && (spec.name.empty() || !spec.time.given()))
        reject(ErrorCode::bad_value, "a cooldown needs a name and a time");
    if (traits.changes_effect && spec.name.empty()) reject(ErrorCode::bad_value, "an effect's name is empty");
    if ((spec.op == Op::cooldown || traits.changes_effect) && !entity.given())
        traits_ |= Program::uses_own_entity;
    if (spec.op != Op::option) return;
    if (!is_choice(parent))
        reject(ErrorCode::bad_definition, "a branch belongs in a priority, a best or a random");
    if (parent == Op::best && !step.is_asked())
        reject(ErrorCode::bad_definition, "each branch of a best needs a score");
    if (step.object != 0 &&
        core_.type_of(step.object)->result_size != (parent == Op::priority ? sizeof(bool) : sizeof(double)))
        reject(ErrorCode::wrong_type, "a priority's branches have conditions, and the others' have numbers");
}

void Compiler::close_tree_step(Instruction& step, std::uint32_t pc) noexcept {
    if (step.op == Op::let) {
        step.from = static_cast<Operand>(slots_.size());
        lets_.pop_back();
    }
    if (traits_of(step.op).children != OpTraits::any || fault_) return;
    for (std::uint32_t child = pc + 1; child < step.end; child = steps_[child].end, ++step.subject) {
        if (is_choice(step.op) && steps_[child].op != Op::option)
            reject(ErrorCode::bad_definition, "the steps of a priority, a best or a random must be branches");
    }
    if (step.subject == 0) reject(ErrorCode::bad_definition, "a choice needs at least one branch");
    if (step.op != Op::need) return;
    if (const auto need = load_value<std::int64_t>(constant(step.value)); need < 1 || need > step.subject)
        reject(ErrorCode::bad_value, "a parallel needs from 1 of its steps to all of them");
}

}  // namespace tactus::detail
