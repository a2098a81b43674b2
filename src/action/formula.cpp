#include "action/formula.hpp"

#include "core/report.hpp"

#include <cmath>

namespace tactus::detail {
namespace {

using Kind = Quantity::Kind;

bool is_numeric(const Quantity& quantity) noexcept {
    return quantity.kind == Kind::numbers || quantity.kind == Kind::singles;
}

bool is_number(const Quantity& quantity) noexcept {
    return is_numeric(quantity) && quantity.size == 1;
}

bool is_finite(const Quantity& quantity) noexcept {
    return std::ranges::all_of(quantity.numbers, [](double number) { return std::isfinite(number); });
}

Quantity truth(bool holds) noexcept {
    return Quantity::of(holds ? 1.0 : 0.0);
}

// One that a float cannot hold stays as it is.
double as_single(double number) noexcept {
    return std::abs(number) <= std::numeric_limits<float>::max() ? static_cast<float>(number) : number;
}

double combine(TermOp op, double a, double b) noexcept {
    switch (op) {
        case TermOp::add: return a + b;
        case TermOp::subtract: return a - b;
        case TermOp::multiply: return a * b;
        case TermOp::divide:
            return b != 0 ? a / b : a * std::copysign(std::numeric_limits<double>::infinity(), b);
        case TermOp::min: return b < a ? b : a;
        default: return b > a ? b : a;
    }
}

bool compare(TermOp op, double a, double b) noexcept {
    switch (op) {
        case TermOp::less: return a < b;
        case TermOp::at_most: return a <= b;
        case TermOp::greater: return a > b;
        case TermOp::at_least: return a >= b;
        default: return a == b;
    }
}

}  // namespace

class Formulas::Run {
public:
    Run(Formulas& all, FormulaScope& scope) noexcept : all_(all), scope_(scope) {}

    std::pmr::string run(Operand formula, Quantity& result);

private:
    // Each returns false after a fault.
    bool fault(Pieces text) { return fault_ = join(core_.memory, text), false; }
    bool push(const Quantity& value) { return stack_.push_back(value), true; }
    Quantity pop() noexcept { return stack_.empty() ? Quantity() : stack_.pop_back(); }
    [[nodiscard]] std::string_view name(const Term& term) const noexcept {
        return core_.names.text(TextId(term.subject));
    }

    bool step(const Term& term);
    bool read_field(const Term& term);
    bool read_value(const Term& term, const Quantity& holder);
    bool ask_entity(const Term& term);
    bool unary(const Term& term, Quantity value);
    bool arithmetic(TermOp op, const Quantity& a, const Quantity& b);
    bool comparison(TermOp op, const Quantity& a, const Quantity& b);
    bool binary(TermOp op);
    bool query(const Term& term);

    Formulas& all_;
    FormulaScope& scope_;
    Core& core_ = all_.playback_.core;
    Scratch<Quantity> stack_{all_.stack_};
    std::pmr::string fault_{&core_.memory};
};

bool Formulas::Run::read_field(const Term& term) {
    const Quantity value = scope_.message != nullptr ? field_of(core_, *scope_.message, name(term))
                                                     : scope_.script.get<Quantity>(term.operand);
    return value.kind != Kind::absent ? push(value)
                                      : fault({"there is no message with a field \"", name(term), "\""});
}

bool Formulas::Run::read_value(const Term& term, const Quantity& holder) {
    const Properties& properties = all_.playback_.properties;
    const PropertyId property(term.subject);
    const Index entity = holder.entity == scope_.self ? properties.holder_of(property, holder.entity)
                                                      : Index(core_.find(holder.entity));
    if (entity == 0)
        return fault({"\"", properties.name(property), "\" is read from ",
                      holder.kind != Kind::entity ? "what is no entity"
                      : holder.entity             ? "an entity that is gone"
                                                  : "a null entity"});
    const Field field = all_.playback_.field(
        property, term.count != 0 ? static_cast<std::uint8_t>(term.count - 1) : whole_value, entity);
    core_.note_read(subject_of(core_, field, entity));
    Value value;
    if (!all_.tweens_.value(field, value))
        return fault({"the accessor of \"", properties.name(property), "\" found nothing"});
    if (!field.format.numeric()) return push(Quantity::of(load_value<Entity>(value.data())));
    Quantity read{field.format.scalar == Scalar::f32 ? Kind::singles : Kind::numbers, field.format.count};
    std::copy_n(decode(field.format, value.data()).begin(), read.size, read.numbers.begin());
    return push(read);
}

bool Formulas::Run::ask_entity(const Term& term) {
    const Entity subject = scope_.subject;
    const Index entity = core_.find(subject);
    if (entity == 0) return fault({"\"", name(term), "\" is asked of no entity"});
    if (term.op == TermOp::ready)
        return push(truth(all_.cooldowns_.read(entity, TextId(term.subject)).charges != 0));
    if (term.op == TermOp::stacks) {
        const EffectDefinition* const definition = all_.effects_.find(name(term));
        if (definition == nullptr) return fault({"no effect is called \"", name(term), "\""});
        const NodeRef effect = all_.effects_.find_on(entity, *definition);
        return push(Quantity::of(effect != 0 ? static_cast<double>(all_.effects_.record(effect).stacks) : 0));
    }
    core_.note_read({subject.integer(), term.subject, Subject::What::state});
    const NodeKind* const machines = core_.kinds[static_cast<std::size_t>(KindId::machine)];
    return push(truth(machines != nullptr && machines->is_in(entity, name(term))));
}

bool Formulas::Run::unary(const Term& term, Quantity value) {
    if (term.op == TermOp::alive) {
        if (value.kind != Kind::entity) return fault({"alive() needs an entity"});
        if (value.entity) core_.note_read({.thing = value.entity.integer(), .what = Subject::What::life});
        return push(truth(core_.find(value.entity) != 0));
    }
    if (term.op == TermOp::deny || term.op == TermOp::truth)
        return push(truth(is_true(value) == (term.op == TermOp::truth)));
    if (!is_numeric(value)) return fault({"an entity is used as a number"});
    if (term.op == TermOp::component)
        return term.count < value.size ? push({value.kind, 1, {value.numbers[term.count]}})
                                       : fault({"a value has too few numbers"});
    for (double& number : std::span(value.numbers).first(value.size))
        number = term.op == TermOp::abs ? std::abs(number) : -number;
    value.kind = Kind::numbers;
    return push(value);
}

// A number goes with each part of a vector.
bool Formulas::Run::arithmetic(TermOp op, const Quantity& a, const Quantity& b) {
    if (!is_numeric(a) || !is_numeric(b)) return fault({"an entity is used as a number"});
    if (a.size != b.size && a.size != 1 && b.size != 1) return fault({"two vectors differ in size"});
    Quantity result{Kind::numbers, std::max(a.size, b.size)};
    for (std::size_t i = 0; i < result.size; ++i)
        result.numbers[i] = combine(op, a.numbers[a.size == 1 ? 0 : i], b.numbers[b.size == 1 ? 0 : i]);
    return push(result);
}

bool Formulas::Run::comparison(TermOp op, const Quantity& a, const Quantity& b) {
    const bool orders = op != TermOp::equal && op != TermOp::unequal;
    if (orders ? !is_number(a) || !is_number(b) : is_numeric(a) != is_numeric(b) || a.size != b.size)
        return fault({"two values cannot be compared"});
    const bool in_singles = a.kind == Kind::singles || b.kind == Kind::singles;
    bool holds = a.entity == b.entity;
    for (std::size_t i = 0; i < a.size; ++i)
        holds = holds && (in_singles ? compare(op, as_single(a.numbers[i]), as_single(b.numbers[i]))
                                     : compare(op, a.numbers[i], b.numbers[i]));
    return push(truth(holds != (op == TermOp::unequal)));
}

bool Formulas::Run::binary(TermOp op) {
    const Quantity b = pop();
    const Quantity a = pop();
    switch (op) {
        case TermOp::add:
        case TermOp::subtract:
        case TermOp::multiply:
        case TermOp::divide:
        case TermOp::min:
        case TermOp::max: return arithmetic(op, a, b);
        case TermOp::clamp: return arithmetic(TermOp::max, pop(), a) && arithmetic(TermOp::min, pop(), b);
        case TermOp::distance: {
            if (a.size != b.size) return fault({"distance() needs two values of one size"});
            if (!arithmetic(TermOp::subtract, a, b)) return false;
            double sum = 0;
            for (const double part : pop().numbers) sum += part * part;
            return push(Quantity::of(std::sqrt(sum)));
        }
        case TermOp::random: {
            if (!is_number(a) || !is_number(b)) return fault({"random() needs two numbers"});
            const double share = share_of_random(scope_.context.random().bits());
            return push(Quantity::of(a.numbers[0] + ((b.numbers[0] - a.numbers[0]) * share)));
        }
        default: return comparison(op, a, b);
    }
}

bool Formulas::Run::query(const Term& term) {
    std::array<Quantity, max_query_arguments> arguments;
    for (std::size_t i = term.count; i-- > 0;) arguments[i] = pop();
    Quantity result;
    const QueryCall call{std::span(arguments).first(term.count), &result};
    core_.call(core_.names.query(TextId(term.subject)).function, Context(scope_.context), &call);
    return result.kind != Kind::absent
               ? push(result)
               : fault({"the query \"", name(term), "\" gave no answer to these arguments"});
}

bool Formulas::Run::step(const Term& term) {
    switch (term.op) {
        case TermOp::parameter:
        case TermOp::constant: return push(scope_.script.get<Quantity>(term.operand));
        case TermOp::self: return push(Quantity::of(scope_.self));
        case TermOp::field: return read_field(term);
        case TermOp::value: return read_value(term, Quantity::of(scope_.subject));
        case TermOp::value_of: return read_value(term, pop());
        case TermOp::is_in:
        case TermOp::stacks:
        case TermOp::ready: return ask_entity(term);
        case TermOp::component:
        case TermOp::negate:
        case TermOp::deny:
        case TermOp::truth:
        case TermOp::abs:
        case TermOp::alive: return unary(term, pop());
        case TermOp::query: return query(term);
        case TermOp::store: {
            const Quantity value = pop();
            if (!is_finite(value)) return fault({"the field \"", name(term), "\" is not finite"});
            return all_.playback_.stored.push_back({TextId(term.subject), value}), true;
        }
        default: return binary(term.op);
    }
}

std::pmr::string Formulas::Run::run(Operand formula, Quantity& result) {
    const auto& head = *static_cast<const FormulaHead*>(scope_.script.at(formula));
    const std::span<const Term> terms = head.terms();
    for (std::size_t i = 0; i < terms.size(); ++i) {
        const Term& term = terms[i];
        if (term.op == TermOp::both || term.op == TermOp::either) {
            const bool holds = is_true(pop());
            if (holds != (term.op == TermOp::either)) continue;
            push(truth(holds));
            i += std::min<std::size_t>(term.count, terms.size());
        } else if (!step(term)) {
            break;
        }
    }
    result = pop();
    if (fault_.empty() && !is_finite(result)) fault({"the result is not finite"});
    if (fault_.empty() || head.text == 0) return std::move(fault_);
    return join(core_.memory, {"in ", quoted(core_.memory, core_.names.text(head.text)), ", ", fault_});
}

std::pmr::string Formulas::evaluate(FormulaScope& scope, Operand formula, Quantity& result) {
    return Run(*this, scope).run(formula, result);
}

Quantity field_of(const Core& core, const Delivery& delivery, std::string_view name) {
    return name == "sender" ? Quantity::of(delivery.message->from)
                            : read_field(core, delivery.type, delivery.contents, name);
}

bool is_true(const Quantity& quantity) noexcept {
    return quantity.entity ||
           std::ranges::any_of(quantity.numbers, [](double number) { return number != 0; });
}

bool convert_quantity(const Quantity& quantity, const ValueType& type, void* out) noexcept {
    if (same_type(&type, &value_type<Entity>)) {
        std::memcpy(out, &quantity.entity, sizeof quantity.entity);
        return quantity.kind == Kind::entity;
    }
    return convert_numbers(quantity, Format(type), out);
}

bool convert_numbers(const Quantity& quantity, const Format& format, void* out) noexcept {
    if (!is_numeric(quantity) || !format.numeric() || quantity.size != format.count || !is_finite(quantity))
        return false;
    Point point{};
    std::copy_n(quantity.numbers.begin(), quantity.size, point.begin());
    encode(format, point, out);
    return is_finite(format, out);
}

namespace {

// Returns what is wrong with it, or null.
const char* give_quantity(const Properties& properties, const Slot& slot, const Quantity& quantity,
                          void* out) noexcept {
    const double number = quantity.numbers[0];
    switch (slot.use) {
        case Slot::Use::quantity: return std::memcpy(out, &quantity, sizeof quantity), nullptr;
        case Slot::Use::entity:
            return convert_quantity(quantity, value_type<Entity>, out) ? nullptr : "an entity is needed";
        case Slot::Use::time: {
            const Duration time(number);
            if (!is_number(quantity) || !time.valid() || number < 0)
                return "a time is negative, too long, or no number";
            return std::memcpy(out, &time, sizeof time), nullptr;
        }
        case Slot::Use::speed:
            if (!is_number(quantity) || !(number > 0) || !std::isfinite(number))
                return "a speed is not above 0";
            return std::memcpy(out, &number, sizeof number), nullptr;
        case Slot::Use::value: {
            Value value;
            const bool fits =
                slot.format.numeric()
                    ? convert_numbers(quantity, slot.format, value.data())
                    : convert_quantity(quantity, *properties[slot.property()].access.type, value.data());
            if (!fits) return "a value does not fit its property";
            return copy_value(out, value.data(), slot.format.size), nullptr;
        }
        case Slot::Use::message: break;
    }
    return "a message is needed";
}

}  // namespace

std::pmr::string fill_slots(const Properties& properties, const Script& script, std::uint32_t pc,
                            const Quantity& quantity) {
    Core& core = properties.core();
    const Instruction& step = script[pc];
    for (const Slot& slot : script.slots().subspan(step.value, step.from - step.value)) {
        const char* const fault = slot.maker == pc + 1
                                      ? give_quantity(properties, slot, quantity, script.local(slot.operand))
                                      : nullptr;
        if (fault == nullptr) continue;
        const std::string_view text = step.details != 0 ? core.names.text(script.formula(step).text) : "let";
        return join(core.memory, {"in ", quoted(core.memory, text), ", ", fault});
    }
    return std::pmr::string(&core.memory);
}

}  // namespace tactus::detail
