#include "text.hpp"

#include "limits.hpp"

#include <array>

namespace tactus::files::detail {
namespace {

using namespace std::string_view_literals;

struct Encoding {
    std::string_view mark;
    std::size_t width;
    bool big_endian;
};

// UTF-32 comes first, because its little-endian mark begins with that of UTF-16.
constexpr std::array<Encoding, 4> wide_encodings{{{"\xFF\xFE\0\0"sv, 4, false},
                                                  {"\0\0\xFE\xFF"sv, 4, true},
                                                  {"\xFF\xFE"sv, 2, false},
                                                  {"\xFE\xFF"sv, 2, true}}};

std::uint32_t unit_at(std::string_view bytes, std::size_t at, const Encoding& encoding) {
    std::uint32_t unit = 0;
    for (std::size_t i = 0; i < encoding.width; ++i) {
        const char byte = bytes[at + (encoding.big_endian ? i : encoding.width - 1 - i)];
        unit = unit << 8U | static_cast<unsigned char>(byte);
    }
    return unit;
}

void append_utf8(std::string& text, std::uint32_t code) {
    const unsigned following = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    constexpr std::array<std::uint32_t, 4> leads{0, 0xC0, 0xE0, 0xF0};
    text += static_cast<char>(leads[following] | code >> (6 * following));
    for (unsigned i = following; i-- > 0;) text += static_cast<char>(0x80U | (code >> (6 * i) & 0x3FU));
}

std::string narrow(std::string_view bytes, const Encoding& encoding, Report& report) {
    std::string text;
    std::size_t at = 0;
    for (; at + encoding.width <= bytes.size(); at += encoding.width) {
        std::uint32_t code = unit_at(bytes, at, encoding);
        if (encoding.width == 2 && code >> 10U == 0x36 && at + 4 <= bytes.size()) {
            const std::uint32_t low = unit_at(bytes, at + 2, encoding);
            if (low >> 10U != 0x37) break;
            code = 0x10000 + ((code & 0x3FFU) << 10U | (low & 0x3FFU));
            at += 2;
        }
        if (code > 0x10FFFF || code >> 11U == 0x1B) break;
        append_utf8(text, code);
    }
    if (at < bytes.size()) {
        report.error(static_cast<Offset>(text.size()),
                     "the file's UTF-" + std::to_string(8 * encoding.width) + " is damaged here");
    }
    return text;
}

}  // namespace

std::string display_name(const std::filesystem::path& path) {
    const std::u8string name = path.u8string();
    return {name.begin(), name.end()};
}

std::string decode(std::string_view bytes, Report& report) {
    if (bytes.size() > max_file_bytes) {
        report.error(
            0, "the file is larger than the limit of " + std::to_string(max_file_bytes >> 20U) + " MiB");
        return {};
    }
    for (const Encoding& encoding : wide_encodings) {
        if (bytes.starts_with(encoding.mark)) return narrow(bytes.substr(encoding.width), encoding, report);
    }
    // Without a mark, the zero bytes of the first character tell, since that is ASCII.
    for (const Encoding& encoding : wide_encodings) {
        const std::uint32_t first = bytes.size() < encoding.width ? 0 : unit_at(bytes, 0, encoding);
        if (first > 0 && first < 0x80) return narrow(bytes, encoding, report);
    }
    return std::string(bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0));
}

}  // namespace tactus::files::detail
