#include "terms.hpp"

#include "fields.hpp"

namespace tactus::files::detail {
namespace {

using Form = Operand::Form;

bool differ(int a, int b) noexcept {
    return a != unknown_size && b != unknown_size && a != b;
}

}  // namespace

std::optional<std::uint32_t> component_named(std::string_view name) noexcept {
    const std::size_t place =
        name.size() == 1 ? std::string_view("xyzwrgba").find(name.front()) : std::string_view::npos;
    return place != std::string_view::npos ? std::optional(static_cast<std::uint32_t>(place % 4))
                                           : std::nullopt;
}

Quantity quantity_of(const Operand& operand, const World& world) {
    if (operand.form == Form::entity) {
        const auto found = world.entities().find(operand.name);
        return Quantity::of(found != world.entities().end() ? found->second : Entity());
    }
    if (operand.size == 1) return Quantity::of(operand.exact);
    Quantity vector{Quantity::Kind::singles, operand.size};
    std::copy_n(operand.numbers.begin(), operand.size, vector.numbers.begin());
    return vector;
}

int Translator::size_of(const Operand& operand) const {
    const auto found = results_.find(operand.expression);
    return found != results_.end() ? found->second : operand.shape();
}

int Translator::pop() {
    const int size = stack_.back();
    stack_.pop_back();
    return size;
}

int Translator::fault(const Token& token, const std::string& text) {
    if (!report_.has_fault_at(token.at)) report_.error(token.at, text);
    return unknown_size;
}

int Translator::numbers(const Token& token, int size) {
    return size != entity_size ? size : fault(token, "this needs a number, not an entity");
}

// Notes that the term reads a property.
int Translator::property(int size) {
    return sizes.back() = size;
}

int Translator::name(const Token& token, const Scope& scope, TermSpec& term) {
    const std::optional<int> own = world_.size_of(scope.entity, token.name);
    if (const int size = own.value_or(world_.usual_size(token.name)); size != 0) return property(size);
    if (const auto entity = world_.entities().find(token.name); entity != world_.entities().end()) {
        term = {.constant = Quantity::of(entity->second)};
        named_ = token.name;
        return entity_size;
    }
    if (!own || report_.has_fault_at(token.at)) return unknown_size;
    std::vector<std::string_view> names = world_.properties(scope.entity);
    names.insert(names.end(), {"self", "true", "false", "message"});
    return fault(
        token, "there is no property or variable " + in_quotes(token.name) + report_.hint(token.name, names));
}

int Translator::member(const Token& token, const Scope& scope, TermSpec& term) {
    const int holder = pop();
    const int size = world_.size_of(holder_, token.name).value_or(world_.usual_size(token.name));
    const std::optional<std::uint32_t> component = component_named(token.name);
    if (holder == entity_size || (holder == unknown_size && (size != 0 || !component))) {
        // A preview that has no entity for this step cannot tell.
        if (size != 0 || !world_.size_of(scope.entity, token.name) || report_.has_fault_at(token.at))
            return property(size);
        return fault(token, "there is no property or variable " + in_quotes(token.name) +
                                report_.hint(token.name, world_.properties(holder_)));
    }
    if (!component || (holder != unknown_size && static_cast<int>(*component) >= holder))
        return fault(token,
                     "this is " + describe_size(holder) + ", and has no part " + in_quotes(token.name));
    term = {.op = TermOp::component, .count = *component};
    return 1;
}

int Translator::parameter(const Token& token, const Scope& scope, TermSpec& term) {
    const Operand given{.form = Form::parameter, .at = token.at, .name = token.name};
    if (on_parameter) on_parameter(given, scope);
    const Operand& known = scope.resolve(given);
    if (known.is_given()) {
        term = {.constant = quantity_of(known, world_)};
        named_ = known.name;
    } else {
        term.name = known.name;
    }
    return size_of(known);
}

int Translator::field(const Token& token) {
    if (token.name == "sender") return entity_size;
    if (!message_fields) return unknown_size;
    if (const auto found = message_fields->find(token.name); found != message_fields->end())
        return found->second;
    if (report_.has_fault_at(token.at)) return unknown_size;
    Sizes names = *message_fields;
    names.emplace("sender", entity_size);
    return fault(token, "no message that is heard here has a field " + in_quotes(token.name) +
                            report_.hint(token.name, names));
}

int Translator::query(const Token& token) {
    const std::vector<int> given(stack_.end() - token.count, stack_.end());
    stack_.resize(stack_.size() - token.count);
    const Catalog* const game = world_.game();
    if (game == nullptr || !game->queries.contains(token.name)) {
        if (report_.has_fault_at(token.at)) return unknown_size;
        std::vector<std::string_view> names = built_in_functions();
        if (game != nullptr) {
            for (const auto& [name, model] : game->queries) names.emplace_back(name);
        }
        std::string hint = report_.hint(token.name, names);
        if (hint.empty() && game == nullptr)
            hint = "; if it is a query of the game, give its manifest with --game";
        return fault(token, "unknown function " + in_quotes(token.name) + hint);
    }
    const QueryModel& model = game->queries.find(token.name)->second;
    const std::string name = std::string(token.name) + "() takes ";
    if (given.size() != model.takes.size())
        return fault(token, name + std::to_string(model.takes.size()) + ", not " +
                                std::to_string(given.size()) + " values");
    for (std::size_t i = 0; i < given.size(); ++i) {
        if (differ(given[i], model.takes[i]))
            return fault(token, name + describe_size(model.takes[i]) + " as its value " +
                                    std::to_string(i + 1) + ", not " + describe_size(given[i]));
    }
    return model.gives;
}

int Translator::binary(const Token& token) {
    const int b = pop();
    const int a = pop();
    const auto misfit = [&] {
        return fault(token, describe_size(a) + " and " + describe_size(b) + " do not go together here");
    };
    if (token.op == TermOp::equal || token.op == TermOp::unequal) return differ(a, b) ? misfit() : 1;
    if (a == entity_size || b == entity_size)
        return token.op == TermOp::distance
                   ? fault(token, "distance() needs two values, such as pos and target.pos, not entities")
                   : numbers(token, entity_size);
    if (token.op == TermOp::distance) return differ(a, b) ? misfit() : 1;
    if ((token.op >= TermOp::less && token.op <= TermOp::at_least) || token.op == TermOp::random)
        return a > 1 || b > 1
                   ? fault(token, "this needs single numbers, not " + describe_size(std::max(a, b)))
                   : 1;
    if (a > 1 && b > 1 && a != b) return misfit();
    return std::max(a, b) > 1 ? std::max(a, b) : std::min(a, b);
}

int Translator::translate(const Token& token, const Scope& scope, TermSpec& term) {
    switch (token.op) {
        case TermOp::constant: return token.constant.size == 1 ? 1 : entity_size;
        case TermOp::self: return named_ = scope.self, entity_size;
        case TermOp::parameter: return parameter(token, scope, term);
        case TermOp::field: return field(token);
        case TermOp::value: return name(token, scope, term);
        case TermOp::value_of: return member(token, scope, term);
        case TermOp::is_in:
        case TermOp::stacks:
        case TermOp::ready: return 1;
        case TermOp::negate:
        case TermOp::abs: return numbers(token, pop());
        case TermOp::deny:
        case TermOp::truth: return pop(), 1;
        case TermOp::alive: return pop() > 0 ? fault(token, "alive() needs an entity") : 1;
        case TermOp::query: return query(token);
        case TermOp::clamp: return stack_.push_back(binary(token)), binary(token);
        default: return binary(token);
    }
}

int Translator::translate(const Expression& expression, const Scope& scope) {
    terms.clear();
    sizes.clear();
    stack_.clear();
    for (const Token& token : expression.tokens) {
        TermSpec& term = terms.emplace_back(TermSpec{token.op, token.count, token.name, token.constant});
        sizes.push_back(0);
        holder_ = std::exchange(named_, {});
        const bool decides = token.op == TermOp::both || token.op == TermOp::either;
        decides ? void(pop()) : stack_.push_back(translate(token, scope, term));
    }
    return results_[&expression] = stack_.empty() ? unknown_size : stack_.back();
}

}  // namespace tactus::files::detail
