#include "report.hpp"

#include "json.hpp"
#include "limits.hpp"

#include <algorithm>

namespace tactus {
namespace files::detail {
namespace {

constexpr std::size_t longest_shown = 80;

bool starts_character(char byte) noexcept {
    return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U;
}

// One number for each character, the same for both cases and both widths of an ASCII letter.
std::vector<std::uint32_t> letters(std::string_view name) {
    std::vector<std::uint32_t> result;
    for (const char byte : name) {
        if (result.empty() || starts_character(byte)) result.push_back(0);
        result.back() = result.back() << 8U | static_cast<unsigned char>(byte);
    }
    for (std::uint32_t& letter : result) {
        // U+FF01 to U+FF5E, which are these bytes in UTF-8, are ASCII's "!" to "~" at full width.
        if (letter >= 0xEFBC81 && letter <= 0xEFBD9E)
            letter = 0x20 + (letter & 0x3FU) + (letter >> 2U & 0x40U);
        if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
    }
    return result;
}

// How many letters must be added, dropped, changed, or swapped with a neighbour.
std::size_t edits(const std::vector<std::uint32_t>& a, const std::vector<std::uint32_t>& b) {
    const std::size_t width = b.size() + 1;
    std::vector<std::size_t> table((a.size() + 1) * width);
    for (std::size_t i = 0; i <= a.size(); ++i) {
        for (std::size_t j = 0; j <= b.size(); ++j) {
            std::size_t* cell = &table[i * width + j];
            *cell = std::max(i, j);
            if (i == 0 || j == 0) continue;
            const std::size_t change = *(cell - width - 1) + (a[i - 1] == b[j - 1] ? 0 : 1);
            *cell = std::min({*(cell - width) + 1, *(cell - 1) + 1, change});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                *cell = std::min(*cell, *(cell - 2 * width - 2) + 1);
            }
        }
    }
    return table.back();
}

}  // namespace

std::string in_quotes(std::string_view name) {
    if (name.size() <= longest_shown) return json_string(name);
    std::size_t size = longest_shown;
    while (size > 0 && !starts_character(name[size])) --size;
    return json_string(std::string(name.substr(0, size)) + "...");
}

bool ends_line(std::string_view text, std::size_t at) noexcept {
    return text[at] == '\n' || (text[at] == '\r' && !text.substr(at + 1).starts_with('\n'));
}

void Report::error(Offset at, std::string message) {
    if (!full()) faults_.emplace(at, std::move(message));
}

bool Report::has_fault_at(Offset at) const {
    const auto fault = faults_.lower_bound({at, {}});
    return fault != faults_.end() && fault->first == at;
}

bool Report::full() const noexcept {
    return faults_.size() >= max_errors;
}

void Report::consider(std::string_view name, Nearest& nearest) {
    effort_left_ -= 20;
    if (std::max(name.size(), nearest.wrong.size()) > longest_shown || name == nearest.wrong) return;
    effort_left_ -= static_cast<std::int64_t>(name.size() * nearest.wrong.size());
    const auto wrong = letters(nearest.wrong);
    const auto right = letters(name);
    const std::size_t distance = edits(wrong, right);
    const std::size_t longer = std::max(wrong.size(), right.size());
    if (distance < nearest.distance && distance < longer &&
        distance <= std::max<std::size_t>(longer / 3, 1)) {
        nearest.name = name;
        nearest.distance = distance;
    }
}

std::vector<SceneError> Report::diagnostics(std::string_view file, std::string_view text) const {
    std::vector<SceneError> result;
    SceneError next{.file = std::string(file), .line = 1, .column = 1, .message = {}};
    std::size_t read = 0;
    for (const auto& [at, message] : faults_) {
        for (; read < std::min<std::size_t>(at, text.size()); ++read) {
            if (ends_line(text, read)) {
                ++next.line;
                next.column = 1;
            } else if (starts_character(text[read])) {
                ++next.column;
            }
        }
        next.message = message;
        result.push_back(next);
    }
    if (full())
        result.push_back({next.file, 0, 0, "stopped after " + std::to_string(max_errors) + " errors"});
    if (!refusal_.empty()) result.push_back({next.file, 0, 0, refusal_});
    return result;
}

}  // namespace files::detail

std::string to_string(const SceneError& error) {
    std::string text = error.file;
    if (error.line != 0) {
        text += ':' + std::to_string(error.line) + ':' + std::to_string(error.column);
    }
    return text + (error.is_warning ? ": warning: " : ": error: ") + error.message;
}

std::string to_string(const SceneReport& report) {
    std::string text;
    for (const SceneError& error : report.errors) text += to_string(error) + '\n';
    return text;
}

}  // namespace tactus
