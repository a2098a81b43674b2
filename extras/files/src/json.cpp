// nlohmann/json checks the grammar and decodes the values, but it tells no positions and takes no trailing
// commas. So a first pass overwrites all that strict JSON lacks with spaces, which moves nothing; and during
// the parse a cursor passes one token for each event, which gives that event's position.

#include "json.hpp"

#include "limits.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace tactus::files::detail {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view spaces = " \t\r\n";
constexpr std::string_view punctuation = "{}[],:";
constexpr std::string_view word_ends = " \t\r\n{}[],:\"/";
// What word processors, web pages and old editors leave between tokens: no-break, ideographic and zero-width
// spaces, a byte order mark, a form feed, and the DOS end of file.
constexpr std::array odd_spaces{"\xC2\xA0"sv,     "\xE3\x80\x80"sv, "\xE2\x80\x8B"sv,
                                "\xEF\xBB\xBF"sv, "\f"sv,           "\x1A"sv};

bool is_one_of(char letter, std::string_view set) noexcept {
    return set.find(letter) != std::string_view::npos;
}

// A string that is not closed ends with its line.
std::size_t string_end(std::string_view text, std::size_t start) noexcept {
    std::size_t at = start + 1;
    while (at < text.size() && text[at] != '"' && text[at] != '\n') at += text[at] == '\\' ? 2U : 1U;
    return std::min(at + 1, text.size());
}

std::size_t token_end(std::string_view text, std::size_t start) noexcept {
    if (text[start] == '"') return string_end(text, start);
    if (is_one_of(text[start], punctuation)) return start + 1;
    return std::min(text.find_first_of(word_ends, start + 1), text.size());
}

// The length of the comment or odd space that `rest` begins with; npos if the comment is not closed.
std::size_t filler_length(std::string_view rest) noexcept {
    if (rest.starts_with("//")) return std::min(rest.find_first_of("\r\n"), rest.size());
    if (rest.starts_with("/*")) {
        const std::size_t close = rest.find("*/", 2);
        return close == std::string_view::npos ? close : close + 2;
    }
    for (const std::string_view space : odd_spaces) {
        if (rest.front() == space.front() && rest.starts_with(space)) return space.size();
    }
    return 0;
}

bool make_strict(std::string& text, Report& report) {
    std::size_t trailing = std::string::npos;  // a comma after a value, with nothing behind it so far
    char last = '[';
    for (std::size_t at = 0; at < text.size();) {
        const char letter = text[at];
        if (is_one_of(letter, spaces)) {
            ++at;
            continue;
        }
        const std::size_t filler = filler_length(std::string_view(text).substr(at));
        if (filler == std::string::npos || letter == '\0') {
            report.error(static_cast<Offset>(at), letter == '\0' ? "a zero byte: this is not a text file"
                                                                 : "this comment is never closed");
            return false;
        }
        if (filler > 0) {
            std::fill_n(&text[at], filler, ' ');
            at += filler;
            continue;
        }
        if (trailing != std::string::npos && is_one_of(letter, "]}")) text[trailing] = ' ';
        trailing = letter == ',' && !is_one_of(last, "[{,:") ? at : std::string::npos;
        last = letter;
        at = letter == '"' ? string_end(text, at) : at + 1;
    }
    return true;
}

class TreeBuilder final : public nlohmann::json_sax<nlohmann::json> {
public:
    TreeBuilder(std::string_view text, Report& report) : text_(text), report_(report), open_(1) {}

    Json take() { return std::move(open_.front().items.front()); }

    bool null() override { return add({}); }
    bool boolean(bool value) override {
        return add({.type = Json::Type::boolean, .number = value ? 1.0 : 0.0});
    }
    bool number_integer(number_integer_t value) override { return add_number(static_cast<double>(value)); }
    bool number_unsigned(number_unsigned_t value) override { return add_number(static_cast<double>(value)); }
    bool number_float(number_float_t value, const string_t& /*digits*/) override { return add_number(value); }
    bool string(string_t& value) override { return add({.type = Json::Type::string, .text = value}); }
    bool binary(binary_t& /*value*/) override { return false; }
    bool start_array(std::size_t /*size*/) override { return open(Json::Type::array); }
    bool start_object(std::size_t /*size*/) override { return open(Json::Type::object); }
    bool end_array() override { return close(); }

    bool key(string_t& name) override {
        key_at_ = pass_token();
        key_ = name;
        has_key_ = true;
        return true;
    }

    bool end_object() override {
        std::vector<Json>& members = open_.back().items;
        std::sort(members.begin(), members.end(), [](const Json& a, const Json& b) {
            const int order = a.key.compare(b.key);
            return order != 0 ? order < 0 : a.key_at < b.key_at;
        });
        const auto repeated = [&](const Json& first, const Json& again) {
            if (first.key != again.key) return false;
            report_.error(std::max(first.key_at, again.key_at),
                          "the key " + in_quotes(again.key) + " is given twice");
            return true;
        };
        members.erase(std::unique(members.begin(), members.end(), repeated), members.end());
        return close();
    }

    bool parse_error(std::size_t bytes_read, const std::string& /*token*/,
                     const nlohmann::json::exception& error) override {
        // The token at fault is the last that was begun, or else a stray end of the one just passed.
        std::size_t start = cursor_ != 0 ? last_start_ : text_.size();
        std::size_t next = text_.find_first_not_of(spaces, cursor_);
        char before = '\0';  // the comma or colon that stands before it
        for (; next < std::min(bytes_read, text_.size());
             next = text_.find_first_not_of(spaces, token_end(text_, next))) {
            if (start >= cursor_ && start < text_.size()) before = text_[start];
            start = next;
        }
        const std::string_view token =
            text_.substr(start, start < text_.size() ? token_end(text_, start) - start : 0);
        constexpr int number_overflow = 406;  // the ids are documented, unlike the texts
        if (error.id == number_overflow) return fail(start, "this number is too large");
        const bool is_fresh = start >= cursor_ && start < text_.size();
        if (const char* fault = is_fresh && token.starts_with('"') ? text_fault(token) : nullptr)
            return fail(start, fault);
        const bool has_ended = bytes_read > text_.size() && (!is_fresh || token == "," || token == ":");
        if (!has_ended) return fail(start, explain(token, before));
        if (open_.size() == 1) return fail(0, "the file is empty; a scene is an object, {...}");
        return fail(text_.find_last_not_of(spaces) + 1, "the file ends before every bracket is closed");
    }

private:
    // What is wrong with a token that begins with a quote, or null.
    static const char* text_fault(std::string_view token) {
        if (nlohmann::json::accept(token)) return nullptr;
        std::string ascii;
        bool is_closed = false;
        for (std::size_t at = 1; at < token.size(); ++at) {
            const auto byte = static_cast<unsigned char>(token[at]);
            if (byte == '\r' || byte == '\n') break;
            if (byte < ' ') return "this text holds a raw control character, such as a tab";
            is_closed = byte == '"';
            ascii += byte < 0x80 ? token[at] : 'x';
            if (byte == '\\' && at + 1 < token.size()) ascii += token[++at];
        }
        if (!is_closed) return "this text has no closing quote on its line";
        return nlohmann::json::accept('"' + ascii) ? "this text is not Unicode; save the file as UTF-8"
                                                   : "this text has a bad escape; write a backslash as \\\\";
    }

    [[nodiscard]] std::string explain(std::string_view token, char before) const {
        if (token.starts_with('\'') || token.starts_with("\xE2\x80"))
            return "text goes in straight double quotes";

        const Json& around = open_.back();
        const bool is_first = around.items.empty() && !has_key_;
        const bool wants_more = before == ',' || (is_first && before == '\0');
        const bool wants_key = around.type == Json::Type::object && !has_key_ && wants_more;
        if (token.front() != '"' && !is_one_of(token.front(), punctuation) &&
            (wants_key || !nlohmann::json::accept(token))) {
            const bool numeric = !wants_key && is_one_of(token.front(), "+-.0123456789");
            return in_quotes(token) + (numeric ? " is not a number as JSON writes them, such as 0.5 or -2"
                                               : " is not JSON; keys and text go in double quotes");
        }
        const std::string found = ", not " + (token.front() == '"' ? "text" : in_quotes(token));
        if (wants_key) return "expected a key in double quotes" + found;
        if (has_key_ && before != ':') return "expected \":\" after the key" + found;
        if (open_.size() == 1 && !is_first) return "the scene has ended, but the file goes on";
        if (has_key_ || wants_more) return "expected a value" + found;
        return (around.type == Json::Type::array ? R"(expected "," or "]")" : R"(expected "," or "}")") +
               found;
    }

    bool fail(std::size_t at, std::string message) {
        report_.error(static_cast<Offset>(at), std::move(message));
        return false;
    }

    Offset pass_token() {
        last_start_ = std::min(text_.find_first_not_of(" \t\r\n,:", cursor_), text_.size() - 1);
        cursor_ = token_end(text_, last_start_);
        return static_cast<Offset>(last_start_);
    }

    bool place(Json value, std::vector<Json>& list) {
        value.at = pass_token();
        const bool too_many_objects = value.type == Json::Type::object && ++objects_ > max_json_objects;
        if (++values_ > max_json_values || too_many_objects) {
            const std::string limit = too_many_objects ? std::to_string(max_json_objects) + " objects"
                                                       : std::to_string(max_json_values) + " values";
            return fail(value.at, "the file holds more than the limit of " + limit);
        }
        value.key = std::exchange(key_, {});
        has_key_ = false;
        value.key_at = key_at_;
        list.push_back(std::move(value));
        return true;
    }

    bool add(Json value) { return place(std::move(value), open_.back().items); }
    bool add_number(double number) { return add({.type = Json::Type::number, .number = number}); }

    bool open(Json::Type type) {
        if (open_.size() <= max_json_depth) return place({.type = type}, open_);
        return fail(pass_token(), "brackets nest deeper than the limit of " + std::to_string(max_json_depth));
    }

    bool close() {
        pass_token();
        open_[open_.size() - 2].items.push_back(std::move(open_.back()));
        open_.pop_back();
        return true;
    }

    std::string_view text_;
    Report& report_;
    std::vector<Json> open_;  // the first only holds the root
    std::string key_;
    bool has_key_ = false;  // its value has not begun
    Offset key_at_ = 0;
    std::size_t cursor_ = 0;
    std::size_t last_start_ = 0;
    std::size_t values_ = 0;
    std::size_t objects_ = 0;
};

template <class Real>
std::string shortest(Real value) {
    if (!std::isfinite(value)) return "null";
    // Many readers take "-0" for the integer.
    if (value == 0 && std::signbit(value)) return "-0.0";
    std::array<char, 32> digits{};
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

}  // namespace

const Json* Json::find(std::string_view name) const noexcept {
    const auto member =
        std::partition_point(items.begin(), items.end(), [&](const Json& item) { return item.key < name; });
    return type == Type::object && member != items.end() && member->key == name ? &*member : nullptr;
}

std::optional<Json> parse_json(std::string_view text, Report& report) {
    std::string strict(text);
    if (!make_strict(strict, report)) return std::nullopt;
    TreeBuilder builder(strict, report);
    if (!nlohmann::json::sax_parse(std::string_view(strict), &builder)) return std::nullopt;
    return builder.take();
}

std::string json_string(std::string_view text) {
    const auto plain = [](char letter) {
        return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
    };
    if (std::all_of(text.begin(), text.end(), plain)) return '"' + std::string(text) + '"';
    return nlohmann::json(std::string(text)).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

bool is_utf8(std::string_view text) {
    using Faults = nlohmann::json::error_handler_t;
    const nlohmann::json value = std::string(text);
    return value.dump(-1, ' ', false, Faults::replace) == value.dump(-1, ' ', false, Faults::ignore);
}

std::string json_number(double value) {
    return shortest(value);
}

std::string json_number(float value) {
    // Readers go by way of a double. This is the one float whose shortest digits then round to its neighbour.
    if (std::abs(value) == 7.038531e-26F) return shortest(static_cast<double>(value));
    return shortest(value);
}

}  // namespace tactus::files::detail
