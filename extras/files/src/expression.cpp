// A recursive descent, with one function for each level of the operators. The first fault ends it.

#include "expression.hpp"

#include "json.hpp"
#include "limits.hpp"

#include <algorithm>
#include <array>

namespace tactus::files::detail {
namespace {

struct BuiltIn {
    std::string_view name;
    TermOp op;
    std::uint32_t count;  // of its arguments; zero for a name in quotes
};
constexpr auto built_ins = std::to_array<BuiltIn>({{"min", TermOp::min, 2},
                                                   {"max", TermOp::max, 2},
                                                   {"abs", TermOp::abs, 1},
                                                   {"clamp", TermOp::clamp, 3},
                                                   {"distance", TermOp::distance, 2},
                                                   {"random", TermOp::random, 2},
                                                   {"alive", TermOp::alive, 1},
                                                   {"in", TermOp::is_in, 0},
                                                   {"ready", TermOp::ready, 0},
                                                   {"stacks", TermOp::stacks, 0}});

struct Operator {
    std::string_view sign;
    TermOp op;
};
constexpr auto comparisons = std::to_array<Operator>({{"<", TermOp::less},
                                                      {"<=", TermOp::at_most},
                                                      {">", TermOp::greater},
                                                      {">=", TermOp::at_least},
                                                      {"==", TermOp::equal},
                                                      {"!=", TermOp::unequal}});
constexpr auto sums = std::to_array<Operator>({{"+", TermOp::add}, {"-", TermOp::subtract}});
constexpr auto products = std::to_array<Operator>({{"*", TermOp::multiply}, {"/", TermOp::divide}});
constexpr auto double_signs = std::to_array<std::string_view>({"<=", ">=", "==", "!=", "&&", "||"});
constexpr std::string_view no_break_space = "\xC2\xA0";

bool is_digit(char letter) noexcept {
    return letter >= '0' && letter <= '9';
}

// Any script's letters count, but not the quotes, dashes and signs that word processors put in.
bool starts_with_letter(std::string_view rest) noexcept {
    if (rest.empty() || rest.starts_with('\xE2') || rest.starts_with(no_break_space)) return false;
    const auto byte = static_cast<unsigned char>(rest.front());
    return byte >= 0x80 || byte == '_' || ((byte | 0x20U) >= 'a' && (byte | 0x20U) <= 'z');
}

class Parser {
public:
    Parser(std::string_view text, std::string_view file, Offset at, Report& report) noexcept
        : text_(text), file_(file), place_(at + 1), report_(report) {}

    std::vector<Token> parse() {
        end_ = text_.starts_with('=') ? 1 : 0;
        next();
        if (word_.empty()) return fail("this expression is empty"), std::vector<Token>();
        either();
        if (!word_.empty()) unexpected("an operator");
        if (failed_) tokens_.clear();
        return std::move(tokens_);
    }

private:
    // Moves `place_` to where the byte `start` of the text stands in the file, past its escapes.
    void find_place(std::size_t start) noexcept {
        while (placed_ < start && place_ + 1 < file_.size()) {
            const bool is_escape = file_[place_] == '\\';
            if (!is_escape || file_[place_ + 1] != 'u') {
                place_ += is_escape ? 2 : 1, ++placed_;
                continue;
            }
            const auto first = static_cast<unsigned char>(text_[placed_]);
            place_ += first >= 0xF0 ? 12 : 6;
            placed_ += first >= 0xF0 ? 4 : first >= 0xE0 ? 3 : first >= 0x80 ? 2 : 1;
        }
    }

    static std::size_t word_length(std::string_view rest) noexcept {
        const auto continues = [&](std::size_t at) {
            return at < rest.size() && (is_digit(rest[at]) || starts_with_letter(rest.substr(at)));
        };
        std::size_t size = 1;
        if (is_digit(rest[0]) || (rest[0] == '.' && rest.size() > 1 && is_digit(rest[1]))) {
            const auto is_sign = [&] {
                return (rest[size] == '-' || rest[size] == '+') && (rest[size - 1] | 0x20) == 'e';
            };
            while (continues(size) || (size < rest.size() && (rest[size] == '.' || is_sign()))) ++size;
        } else if (rest[0] == '$' || starts_with_letter(rest)) {
            while (continues(size)) ++size;
        } else if (rest[0] == '\'' || rest[0] == '"') {
            size = std::min(rest.find(rest[0], 1), rest.size() - 1) + 1;
        } else if (rest[0] == '\xE2') {
            size = 3;
        } else if (std::ranges::find(double_signs, rest.substr(0, 2)) != double_signs.end()) {
            size = 2;
        }
        return size;
    }

    void next() {
        if (failed_) return;
        for (;; end_ += no_break_space.size()) {
            end_ = std::min(text_.find_first_not_of(" \t\r\n", end_), text_.size());
            if (!text_.substr(end_).starts_with(no_break_space)) break;
        }
        find_place(end_);
        const std::string_view rest = text_.substr(end_);
        word_ = rest.empty() ? rest : rest.substr(0, word_length(rest));
        end_ += word_.size();
    }

    bool take(std::string_view word) { return word_ == word && (next(), true); }
    void expect(std::string_view word) {
        if (!take(word)) unexpected(in_quotes(word));
    }

    void fail(std::string message, Offset at) {
        if (!std::exchange(failed_, true)) report_.error(at, std::move(message));
        word_ = {};
    }
    void fail(std::string message) { fail(std::move(message), place_); }
    void unexpected(const std::string& wanted) {
        if (const std::string_view rest = text_.substr(end_);
            word_ == "=" && (rest.starts_with('>') || rest.starts_with('<')))
            return fail("write " + in_quotes(std::string(rest.substr(0, 1)) + '='));
        if (word_ == "=")
            return fail(R"(write "==" to compare; an expression cannot assign, but a "set" step can)");
        if (word_ == "&" || word_ == "|")
            return fail(word_ == "&" ? R"(write "and" or "&&")" : R"(write "or" or "||")");
        if (word_.starts_with('\xE2'))
            return fail(in_quotes(word_) + " is not known; use plain quotes and signs");
        fail("expected " + wanted +
             (word_.empty() ? ", but the expression ends" : ", not " + in_quotes(word_)));
    }

    void add(TermOp op, Offset at, std::string_view name = {}, std::uint32_t count = 0) {
        tokens_.push_back({op, count, at, name});
    }

    void nested(void (Parser::*level)()) {
        if (++depth_ > max_expression_depth)
            return fail("this expression nests deeper than the limit of " +
                        std::to_string(max_expression_depth));
        (this->*level)();
        --depth_;
    }

    // The second operand is left out if the first decides.
    void logic(TermOp op, std::string_view word, std::string_view sign, void (Parser::*level)()) {
        (this->*level)();
        for (Offset at = place_; take(word) || take(sign); at = place_) {
            const std::size_t jump = tokens_.size();
            add(op, at);
            (this->*level)();
            add(TermOp::truth, at);
            tokens_[jump].count = static_cast<std::uint32_t>(tokens_.size() - jump - 1);
        }
    }
    void either() { logic(TermOp::either, "or", "||", &Parser::both); }
    void both() { logic(TermOp::both, "and", "&&", &Parser::denial); }

    void denial() {
        const Offset at = place_;
        if (!take("not") && !take("!")) return comparison();
        nested(&Parser::denial);
        add(TermOp::deny, at);
    }

    // Takes one of `operators` with its second operand. False if none comes.
    bool binary(std::span<const Operator> operators, void (Parser::*level)()) {
        const Offset at = place_;
        const auto found = std::ranges::find(operators, word_, &Operator::sign);
        if (found == operators.end()) return false;
        next();
        (this->*level)();
        return add(found->op, at), true;
    }
    void comparison() {
        sum();
        if (binary(comparisons, &Parser::sum) &&
            std::ranges::find(comparisons, word_, &Operator::sign) != comparisons.end())
            fail(R"(comparisons do not chain; write "a < b and b < c")");
    }
    void sum() {
        for (product(); binary(sums, &Parser::product);) {
        }
    }
    void product() {
        for (negation(); binary(products, &Parser::negation);) {
        }
    }

    void negation() {
        const Offset at = place_;
        if (take("-")) return nested(&Parser::negation), add(TermOp::negate, at);
        for (operand(); take(".");) add_name(TermOp::value_of);
    }

    void add_name(TermOp op) {
        if (!starts_with_letter(word_)) return unexpected("a name");
        add(op, place_, word_);
        next();
    }

    void constant(const Quantity& value) {
        tokens_.push_back({.at = place_, .constant = value});
        next();
    }

    void number() {
        Report unused;
        const std::optional<Json> json =
            parse_json((word_.front() == '.' ? "0" : "") + std::string(word_), unused);
        json ? constant(Quantity::of(json->number))
             : fail(in_quotes(word_) + " is not a number such as 0.5 or 2, or is too large");
    }

    void operand() {
        const Offset at = place_;
        const std::string_view word = word_;
        if (take("(")) return nested(&Parser::either), expect(")");
        if (word == "true" || word == "false") return constant(Quantity::of(word == "true" ? 1.0 : 0.0));
        if (word == "null") return constant(Quantity::of(Entity()));
        if (take("self")) return add(TermOp::self, at);
        if (take("message")) return expect("."), add_name(TermOp::field);
        if (word.size() > 1 && word.front() == '$') return add(TermOp::parameter, at, word.substr(1)), next();
        if (!word.empty() && word != "." && (is_digit(word.front()) || word.front() == '.')) return number();
        if (!starts_with_letter(word) || word == "and" || word == "or" || word == "not")
            return unexpected("a value");
        next();
        take("(") ? call(word, at) : add(TermOp::value, at, word);
    }

    void call(std::string_view name, Offset at) {
        const std::span<const BuiltIn> all(built_ins);
        const auto known = std::ranges::find(all, name, &BuiltIn::name);
        const bool is_built_in = known != all.end();
        if (is_built_in && known->count == 0) {
            const bool is_quoted = word_.size() > 2 && (word_.front() == '\'' || word_.front() == '"') &&
                                   word_.back() == word_.front();
            if (!is_quoted) return unexpected("a name in quotes, as in " + std::string(name) + "('name')");
            add(known->op, place_, word_.substr(1, word_.size() - 2));
            return next(), expect(")");
        }
        std::uint32_t count = 0;
        for (bool more = word_ != ")"; more; more = take(","), ++count) nested(&Parser::either);
        expect(")");
        if (!is_built_in) return add(TermOp::query, at, name, count);
        if (count != known->count)
            fail(std::string(name) + "() takes " + std::to_string(known->count) + ", not " +
                     std::to_string(count) + " values",
                 at);
        add(known->op, at, name);
    }

    std::string_view text_;
    std::string_view file_;
    Offset place_;            // of the word, in the file
    std::size_t placed_ = 0;  // the same, in the text
    Report& report_;
    std::string_view word_;  // empty at the end, and after a fault
    std::size_t end_ = 0;    // of the word
    std::uint32_t depth_ = 0;
    bool failed_ = false;
    std::vector<Token> tokens_;
};

}  // namespace

Expression parse_expression(std::string_view text, std::string_view file, Offset at, Report& report) {
    Expression result{.text = text.substr(text.starts_with('=') ? 1 : 0), .at = at};
    if (text.size() <= max_expression_bytes) {
        result.tokens = Parser(text, file, at, report).parse();
    } else {
        report.error(at, "this expression is longer than the limit of " +
                             std::to_string(max_expression_bytes) + " bytes");
    }
    return result;
}

std::vector<std::string_view> built_in_functions() {
    std::vector<std::string_view> names;
    for (const BuiltIn& known : built_ins) names.push_back(known.name);
    return names;
}

}  // namespace tactus::files::detail
