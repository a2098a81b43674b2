#include "machine/graph_labels.hpp"

#include "core/report.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace tactus::detail {
namespace {

struct Glyph {
    std::uint32_t code = 0;  // zero beyond the ends of the text
    std::string_view bytes{};
};

Glyph take_glyph(std::string_view& text) noexcept {
    if (text.empty()) return {};
    const auto byte = [&text](std::size_t at) { return static_cast<unsigned char>(text[at]); };
    const auto ones = static_cast<std::size_t>(std::countl_one(byte(0)));
    const std::size_t size = std::max<std::size_t>(ones, 1);
    bool valid = ones != 1 && size <= 4 && size <= text.size();
    std::uint32_t code = byte(0) & (0x7FU >> ones);
    for (std::size_t at = 1; valid && at < size; ++at) {
        valid = (byte(at) & 0xC0U) == 0x80;
        code = code << 6 | (byte(at) & 0x3FU);
    }
    constexpr std::array<std::uint32_t, 5> least_for_size{0, 0, 0x80, 0x800, 0x10000};
    valid = valid && code >= least_for_size[size] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);

    const std::string_view bytes = text.substr(0, valid ? size : 1);
    text.remove_prefix(bytes.size());
    // Both end up in XML, which has no place for the last two.
    if (!valid || code == 0xFFFE || code == 0xFFFF) return {0xFFFD, "\xEF\xBF\xBD"};
    if (code < ' ' || (code >= 0x7F && code < 0xA0)) return {'\n', " "};
    return {code, bytes};
}

bool is_digit(std::uint32_t code) noexcept {
    return code >= '0' && code <= '9';
}

// The Latin letters and digits.
bool is_in_word(std::uint32_t code) noexcept {
    const bool accented = code >= 0xC0 && code < 0x250 && code != 0xD7 && code != 0xF7;
    return is_digit(code) || (code | 32U) - 'a' < 26U || accented;
}

// What JavaScript takes for white space, beyond Latin-1.
bool is_wide_space(std::uint32_t code) noexcept {
    constexpr std::array<std::uint32_t, 7> others{0x1680, 0x2028, 0x2029, 0x202F, 0x205F, 0x3000, 0xFEFF};
    return (code >= 0x2000 && code <= 0x200A) || std::ranges::find(others, code) != others.end();
}

bool ends_with_direction(std::string_view text) noexcept {
    constexpr std::string_view word = "direction";
    return text.size() >= word.size() && std::ranges::equal(text.substr(text.size() - word.size()), word, {},
                                                            [](char c) { return static_cast<char>(c | 32); });
}

// A label passes through Mermaid's lexer, Markdown and HTML.
bool stays_text(std::string_view written, Glyph before, Glyph own, Glyph after) noexcept {
    switch (own.code) {
        // Spaces at the ends are trimmed, and any line with "direction" and a space may be a command.
        case ' ': return before.code > ' ' && after.code > ' ' && !ends_with_direction(written);
        // Elsewhere it may make a list or a link.
        case '.': return is_digit(before.code) && is_digit(after.code);
        // Elsewhere it may begin emphasis.
        case '_': return is_in_word(before.code);
        default: return is_in_word(own.code) || (own.code >= 0xC0 && !is_wide_space(own.code));
    }
}

}  // namespace

std::pmr::string graphviz_label(Memory& memory, std::string_view text) {
    std::pmr::string out(&memory);
    while (!text.empty()) {
        const Glyph glyph = take_glyph(text);
        if (glyph.code == '"' || glyph.code == '\\') out += '\\';
        out += glyph.code == '&' ? "&amp;" : glyph.bytes;
    }
    return out;
}

std::pmr::string mermaid_label(Memory& memory, std::string_view text) {
    std::pmr::string out(&memory);
    Glyph before;
    for (Glyph own = take_glyph(text); own.code != 0;) {
        const Glyph after = take_glyph(text);
        if (stays_text(out, before, own, after)) {
            out += own.bytes;
        } else {
            out += join(memory, {"#", std::max<std::uint32_t>(own.code, ' '), ";"});
        }
        // Mermaid takes these pairs for the ends of its own escapes, so an invisible joiner parts them.
        if ((own.code == 0xFB02 && after.code == 0xB0) || (own.code == 0xB6 && after.code == 0xDF))
            out += "#8288;";
        before = own;
        own = after;
    }
    return out;
}

}  // namespace tactus::detail
