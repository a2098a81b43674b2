// The steps that have expressions or data. The library's own builders take functions, so these are written
// out.

#include "build.hpp"

#include <tactus/tree.hpp>

namespace tactus::files::detail {
namespace {

using Type = StepModel::Type;
using tactus::detail::FormulaSpec;
using tactus::detail::StepSpec;

// It borrows its terms and its children.
struct Spelled : StepBase<Spelled> {
    StepSpec spec{};
    Arg<Duration> time{};
    std::optional<FormulaSpec> formula{};
    std::span<const AnyStep> children{};

    void emit(tactus::detail::Emitter& out) const {
        StepSpec whole = spec;
        whole.time = time.input();
        whole.prepare = tactus::detail::use_trees;
        if (formula) whole.formula = &*formula;
        if (children.empty()) return out.leaf(whole);
        if (!out.open(whole)) return;
        for (const AnyStep& child : children) child.emit(out);
        out.close();
    }
};

template <class T>
void declare(Runtime& runtime, std::string_view name, const Operand& value) {
    T initial{};
    std::copy_n(value.numbers.begin(), initial.size(), initial.begin());
    runtime.variable<T>(name, initial);
}

}  // namespace

void declare_variable(Runtime& runtime, std::string_view name, const Operand& value) {
    switch (value.shape()) {
        case entity_size: runtime.variable<Entity>(name); break;
        case 2: declare<std::array<float, 2>>(runtime, name, value); break;
        case 3: declare<std::array<float, 3>>(runtime, name, value); break;
        case 4: declare<std::array<float, 4>>(runtime, name, value); break;
        default: runtime.variable<float>(name, value.numbers[0]);
    }
}

void declare_message(Runtime& runtime, std::string_view name, const Arguments& fields) {
    std::vector<tactus::detail::NamedValue> defaults;
    for (const auto& [field, given] : fields) defaults.push_back({field, Quantity::of(given.value.exact)});
    if (const Signal signal = runtime.signal(name)) tactus::detail::declare_fields(runtime, signal, defaults);
}

FormulaSpec Builder::formula(const Expression& expression, const Scope& scope) {
    translator_.translate(expression, scope);
    std::vector<TermSpec>& terms = translator_.terms;
    for (std::size_t i = 0; i < terms.size(); ++i) {
        if (terms[i].op != TermOp::value && terms[i].op != TermOp::value_of) continue;
        const int size = translator_.sizes[i];
        terms[i].name =
            names_.emplace_back(world_.runtime_name(terms[i].name, size != unknown_size ? size : 1));
    }
    for (const Token& token : expression.tokens) {
        if (is_in_list_ && token.op == TermOp::value && world_.entities().contains(token.name))
            used_entities.insert(token.name);
    }
    return FormulaSpec::of(expression.text, keep(std::move(terms)));
}

FormulaSpec Builder::data(const Arguments& fields, const Scope& scope) {
    std::vector<TermSpec> terms;
    for (const auto& [name, field] : fields) {
        const Operand& value = scope.resolve(field.value);
        terms.push_back(value.is_given() ? TermSpec{.constant = quantity_of(value, world_)}
                                         : TermSpec{.op = TermOp::parameter, .name = value.name});
        terms.push_back({.op = TermOp::store, .name = name});
    }
    return FormulaSpec::of({}, keep(std::move(terms)));
}

AnyStep Builder::build_spelled(const StepModel& step, const Scope& scope, const Arg<Duration>& time) {
    Spelled result;
    result.time = time;
    if (step.expression != nullptr) result.formula = formula(*step.expression, scope);
    if (step.data && !step.data->empty()) result.formula = data(*step.data, scope);
    std::vector<AnyStep> children;
    children.reserve(step.children.size());
    for (const StepIndex child : step.children) children.push_back(build(child, scope));
    result.children = keep(std::move(children));

    if (step.type == Type::call) {
        result.spec = tactus::detail::call_by_name(runtime_, step.name);
    } else if (step.type == Type::send || step.type == Type::wait_for) {
        result.spec = {.op = step.type == Type::send ? Op::send : Op::wait_for,
                       .message = {runtime_.signal(step.name)}};
    } else {
        result.spec = {.op = step.type == Type::mark ? Op::mark : step.op,
                       .count = step.passes.value_or(tactus::detail::endless),
                       .name = step.name,
                       .number = step.number};
    }
    result.spec.mode = step.flags;
    return result;
}

SpotList Builder::list(const std::vector<StepIndex>& steps, std::string_view entity, bool has_message) {
    SpotList list;
    for (const StepIndex step : steps) list.steps->push_back(on_the_spot(step, entity, has_message));
    return list;
}

SpotStep Builder::on_the_spot(StepIndex index, std::string_view entity, bool has_message) {
    is_in_list_ = true;
    const AnyStep step = build(index, {.entity = entity});
    is_in_list_ = false;
    return {tactus::detail::define_unnamed(runtime_, tactus::detail::StepRef(step)), has_message};
}

}  // namespace tactus::files::detail
