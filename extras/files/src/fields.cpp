#include "fields.hpp"

#include "limits.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace tactus::files::detail {
namespace {

// The least number that rounds to an infinite float.
constexpr double float_overflow = 0x1.ffffffp127;

const char* describe(Json::Type type) noexcept {
    constexpr std::array words{"null", "true or false", "a number", "text in quotes", "a list", "an object"};
    return words[static_cast<std::size_t>(type)];
}

float to_float(double number) noexcept {
    constexpr double most = std::numeric_limits<float>::max();
    return static_cast<float>(std::clamp(number, -most, most));
}

std::string either(std::span<const std::string_view> words) {
    std::string text;
    for (std::size_t i = 0; i < words.size(); ++i) {
        text += (i == 0 ? "" : i + 1 == words.size() ? " or " : ", ") + in_quotes(words[i]);
    }
    return text;
}

}  // namespace

std::string describe_size(int size) {
    if (size == entity_size) return "an entity";
    if (size == unknown_size) return "a value";
    return size == 1 ? "one number" : std::to_string(size) + " numbers";
}

std::string misfit(const Operand& operand, Role role) {
    const bool is_name = operand.form == Operand::Form::entity;
    if (role == Role::entity) return is_name ? "" : "expected the name of an entity, not a number";
    if (is_name && operand.name.empty()) return "expected a number, not null";
    if (is_name) return "expected a number, not the text " + in_quotes(operand.name);
    if (role == Role::value) return "";

    const std::string what = role == Role::time ? "a time" : "a speed";
    if (operand.size != 1) return what + " is one number, not " + describe_size(operand.size);
    if (role == Role::speed) return operand.exact > 0 ? "" : "a speed must be above zero";
    if (operand.exact < 0) return "a time cannot be negative";
    return Duration(operand.exact).valid() ? "" : "this time is beyond the limit of 103 years";
}

bool Values::is(const Json* json, Json::Type type) const {
    if (json != nullptr && json->type != type) {
        report_.error(json->at, std::string("expected ") + describe(type) + ", not " + describe(json->type));
    }
    return json != nullptr && json->type == type;
}

std::span<const Json> Values::list(const Json* json) const {
    return is(json, Json::Type::array) ? json->items : std::span<const Json>();
}

std::vector<const Json*> Values::named(const Json* json) const {
    std::vector<const Json*> members;
    if (!is(json, Json::Type::object)) return members;
    for (const Json& member : json->items) {
        if (good_name(member.key, member.key_at)) members.push_back(&member);
    }
    return members;
}

bool Values::flag(const Json* json) const {
    return is(json, Json::Type::boolean) && json->number != 0;
}

bool Values::good_name(std::string_view text, Offset at) const {
    if (text.empty()) report_.error(at, "a name cannot be empty");
    if (text.size() <= max_name_bytes) return !text.empty();
    report_.error(at, "this name is longer than the limit of " + std::to_string(max_name_bytes) + " bytes");
    return false;
}

Name Values::name(const Json* json) const {
    return is(json, Json::Type::string) && good_name(json->text, json->at) ? Name{json->text, json->at}
                                                                           : Name{};
}

std::vector<Name> Values::names(const Json* json) const {
    std::vector<Name> result;
    if (json == nullptr) return result;
    for (const Json& item : json->type == Json::Type::array ? json->items : std::span(json, 1)) {
        if (const Name one = name(&item)) result.push_back(one);
    }
    return result;
}

std::optional<double> Values::number(const Json* json, double least, double most) const {
    if (!is(json, Json::Type::number)) return std::nullopt;
    if (json->number >= least && json->number <= most) return json->number;
    report_.error(json->at, "expected a number from " + json_number(least) + " to " + json_number(most) +
                                ", not " + json_number(json->number));
    return std::nullopt;
}

std::optional<double> Values::positive(const Json* json, double most) const {
    if (!is(json, Json::Type::number)) return std::nullopt;
    if (json->number > 0 && json->number <= most) return json->number;
    report_.error(json->at, "expected a number above 0, up to " + json_number(most) + ", not " +
                                json_number(json->number));
    return std::nullopt;
}

std::optional<std::int64_t> Values::whole(const Json* json, std::int64_t least, std::int64_t most) const {
    if (!is(json, Json::Type::number)) return std::nullopt;
    const double given = json->number;
    if (given >= static_cast<double>(least) && given <= static_cast<double>(most) &&
        given == std::floor(given)) {
        return static_cast<std::int64_t>(given);
    }
    report_.error(json->at, "expected a whole number from " + std::to_string(least) + " to " +
                                std::to_string(most) + ", not " + json_number(given));
    return std::nullopt;
}

std::vector<float> Values::floats(const Json* json, std::size_t least, std::size_t most) const {
    if (!is(json, Json::Type::array)) return {};
    if (json->items.size() < least || json->items.size() > most) {
        const std::string range = least == most      ? ""
                                  : most == SIZE_MAX ? " or more"
                                                     : " to " + std::to_string(most);
        report_.error(json->at, "expected a list of " + std::to_string(least) + range + " numbers, not of " +
                                    std::to_string(json->items.size()));
        return {};
    }
    std::vector<float> result;
    for (const Json& item : json->items) {
        if (is(&item, Json::Type::number) && std::abs(item.number) >= float_overflow) {
            report_.error(item.at, "this number is too large for a 32-bit float");
        }
        result.push_back(to_float(item.number));
    }
    return result;
}

std::optional<std::size_t> Values::choice(const Json* json, std::string_view kind,
                                          std::initializer_list<std::string_view> words) const {
    if (!is(json, Json::Type::string)) return std::nullopt;
    const auto* found = std::find(words.begin(), words.end(), json->text);
    if (found != words.end()) return static_cast<std::size_t>(found - words.begin());
    const std::string hint = report_.hint(json->text, words);
    report_.error(json->at,
                  "unknown " + std::string(kind) + " " + in_quotes(json->text) +
                      (hint.empty() ? "; expected " + either({words.begin(), words.size()}) : hint));
    return std::nullopt;
}

const Expression* Values::expression(const Json* json) const {
    if (json == nullptr) return nullptr;
    Expression result{.at = json->at};
    if (json->type == Json::Type::number || json->type == Json::Type::boolean) {
        result.tokens = {{.at = json->at, .constant = Quantity::of(json->number)}};
    } else if (is(json, Json::Type::string)) {
        result = parse_expression(json->text, scene_->text, json->at, report_);
    }
    // No file can give a parameter this name, as names are UTF-8.
    result.parameter = '\xFF' + std::to_string(scene_->expressions.size());
    return &scene_->expressions.emplace_back(std::move(result));
}

Operand Values::operand(const Json* json) const {
    if (json == nullptr) return {};
    if (json->type == Json::Type::null) return {.form = Operand::Form::entity, .at = json->at};
    if (json->type == Json::Type::string && json->text.starts_with('=') && !entities_.contains(json->text)) {
        const Expression* const computed = pending.emplace_back(expression(json));
        return {.form = Operand::Form::expression,
                .at = json->at,
                .name = computed->parameter,
                .expression = computed};
    }
    Operand result{.form = Operand::Form::numbers, .size = 1, .at = json->at};
    if (json->type == Json::Type::string) {
        const bool is_parameter = json->text.size() > 1 && json->text.front() == '$';
        result.form = is_parameter ? Operand::Form::parameter : Operand::Form::entity;
        result.name = std::string_view(json->text).substr(is_parameter ? 1 : 0);
        return name(json) ? result : Operand{};
    }
    if (json->type == Json::Type::array) {
        const std::vector<float> numbers = floats(json, 2, 4);
        std::copy(numbers.begin(), numbers.end(), result.numbers.begin());
        result.size = static_cast<std::uint8_t>(numbers.size());
        return numbers.empty() ? Operand{} : result;
    }
    if (json->type != Json::Type::boolean && !is(json, Json::Type::number)) return {};
    if (std::abs(json->number) >= float_overflow) {
        report_.error(json->at, "this number is too large for a 32-bit float");
        return {};
    }
    result.exact = json->number;
    result.numbers[0] = to_float(json->number);
    return result;
}

Operand Values::operand(const Json* json, Role role) const {
    if (role == Role::entity && !is(json, Json::Type::string)) return {};
    const Operand result = operand(json);
    if (!result.is_given()) return result;
    if (role != Role::value && json->type == Json::Type::boolean)
        return is(json, Json::Type::number), Operand();
    const std::string fault = misfit(result, role);
    if (fault.empty()) return result;
    report_.error(result.at, fault);
    return {};
}

Operand Values::constant(const Json* json, Role role) const {
    const Operand result = operand(json, role);
    if (!result || result.is_given()) return result;
    report_.error(result.at, result.expression != nullptr ? "this cannot be an expression"
                                                          : "only a step can have a parameter");
    return {};
}

Fields::Fields(const Values& values, const Json& object, std::string kind)
    : report_(values.report()), object_(object), kind_(std::move(kind)) {
    if (object.type != Json::Type::object) {
        report_.error(object.at, "expected " + kind_ + ", which is an object, not " + describe(object.type));
    }
    optional("about");
}

Fields::~Fields() {
    if (object_.type != Json::Type::object) return;
    // A misspelt key is one fault, not an unknown key and a missing one.
    bool misspelt = false;
    for (const Json& member : object_.items) {
        if (report_.full()) return;
        if (std::find(known_.begin(), known_.end(), member.key) != known_.end()) continue;
        const std::string hint = report_.hint(member.key, known_);
        if (undecided_ && hint.empty()) continue;
        misspelt = misspelt || !hint.empty();
        report_.error(member.key_at, "unknown key " + in_quotes(member.key) + " in " + kind_ + hint);
    }
    if (misspelt) return;
    for (const std::string& keys : missing_) report_.error(object_.at, kind_ + " needs " + keys);
}

const Json* Fields::optional(std::string_view key) {
    known_.push_back(key);
    return object_.find(key);
}

const Json* Fields::required(std::string_view key) {
    return one_of({key});
}

const Json* Fields::one_of(std::span<const std::string_view> keys) {
    const Json* first = nullptr;
    for (const std::string_view key : keys) {
        const Json* other = optional(key);
        if (other == nullptr) continue;
        if (first == nullptr || other->key_at < first->key_at) std::swap(first, other);
        if (other == nullptr) continue;
        report_.error(other->key_at,
                      kind_ + " cannot have both " + in_quotes(first->key) + " and " + in_quotes(other->key));
    }
    if (first == nullptr) missing_.push_back(either(keys));
    return first;
}

const Json* Fields::verb(std::span<const std::string_view> keys) {
    const Json* found = one_of(keys);
    undecided_ = found == nullptr;
    // The others are no longer worth suggesting.
    if (found != nullptr) {
        std::erase_if(known_,
                      [&](std::string_view key) { return key != "about" && object_.find(key) == nullptr; });
    }
    return found;
}

}  // namespace tactus::files::detail
