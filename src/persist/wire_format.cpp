#include "persist/wire_format.hpp"

#include <numeric>

namespace tactus::detail {
namespace {

// Row n holds what a byte adds to the CRC when n more bytes follow it, so eight are taken at once.
constexpr auto crc_tables = [] {
    std::array<std::array<std::uint32_t, 256>, 8> tables{};
    for (std::uint32_t byte = 0; byte < 256; ++byte) {
        std::uint32_t crc = byte;
        for (auto& row : tables) {
            for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ ((crc & 1U) * 0xEDB8'8320U);
            row[byte] = crc;
        }
    }
    return tables;
}();

std::uint32_t crc32(std::span<const std::byte> bytes) noexcept {
    std::uint32_t crc = 0xFFFF'FFFFU;
    for (; bytes.size() >= 8; bytes = bytes.subspan(8)) {
        const std::uint64_t word = load_little<std::uint64_t>(bytes.data()) ^ crc;
        const auto part = [word](unsigned i) { return crc_tables[7 - i][(word >> (8 * i)) & 0xFF]; };
        crc = part(7) ^ part(6) ^ part(5) ^ part(4) ^ part(3) ^ part(2) ^ part(1) ^ part(0);
    }
    for (const std::byte byte : bytes)
        crc = (crc >> 8) ^ crc_tables[0][(crc ^ static_cast<std::uint32_t>(byte)) & 0xFF];
    return ~crc;
}

// False if the number runs past `end` or 64 bits.
inline bool take_checked(const std::byte*& at, const std::byte* end, std::uint64_t& number) noexcept {
    number = 0;
    for (unsigned shift = 0; at != end; shift += 7) {
        const auto byte = static_cast<std::uint64_t>(*at++);
        if (shift == 63 && byte > 1) return false;
        number |= (byte & 0x7F) << shift;
        if (byte < 0x80) return true;
    }
    return false;
}

bool fits(std::uint64_t size, const std::byte* at, const std::byte* end) noexcept {
    return size <= static_cast<std::uint64_t>(end - at);
}

}  // namespace

void reseal(std::span<std::byte> file) noexcept {
    if (file.size() < wire_header_size + wire_checksum_size) return;
    store_little<std::uint64_t>(file.data() + wire_length_offset, file.size());
    const std::size_t covered = file.size() - wire_checksum_size;
    store_little(file.data() + covered, crc32(file.first(covered)));
}

const char* describe(WireKind kind) noexcept {
    switch (kind) {
        case WireKind::integer_zero:
        case WireKind::integer: return "an integer";
        case WireKind::text: return "text";
        case WireKind::record: return "a record";
        case WireKind::list: return "a list";
        default: return "a real number";
    }
}

void append_text(std::pmr::string& out, std::string_view text) {
    constexpr std::size_t most = 80;
    std::size_t size = std::min(text.size(), most);
    while (size > 0 && size < text.size() && (text[size] & 0xC0) == 0x80) --size;  // keep UTF-8 whole
    for (const char letter : text.substr(0, size))
        out += static_cast<unsigned char>(letter) < ' ' || letter == '\x7F' ? '?' : letter;
    if (size < text.size()) out += "...";
}

void append_path_name(std::pmr::string& path, std::string_view name) {
    if (!path.empty()) path += '.';
    append_text(path, name);
}

void append_path_index(std::pmr::string& path, std::size_t index) {
    path += '[';
    Piece(index).append_to(path);
    path += ']';
}

WireFile::WireFile(std::pmr::memory_resource* memory, std::span<const std::byte> bytes)
    : names_(memory), sorted_(memory) {
    if (!check_envelope(bytes)) return;
    const std::byte* at = bytes.data() + wire_header_size;
    const std::byte* const end = bytes.data() + bytes.size() - wire_checksum_size;
    if (read_names(at, end) && check_fields(at, end, false, 0)) root_ = {.begin = at, .end = end};
}

std::optional<std::size_t> WireFile::find_name(std::string_view name) const noexcept {
    const auto found = std::ranges::lower_bound(sorted_, name, {}, [&](std::size_t i) { return names_[i]; });
    if (found == sorted_.end() || names_[*found] != name) return std::nullopt;
    return *found;
}

bool WireFile::check_envelope(std::span<const std::byte> bytes) noexcept {
    if (bytes.empty()) return refuse(WireFault::truncated, "the save is empty");
    if (std::memcmp(bytes.data(), wire_magic.data(), std::min(bytes.size(), wire_magic.size())) != 0)
        return refuse(WireFault::not_a_save, "this is not a Tactus save");
    if (bytes.size() < wire_header_size + wire_checksum_size)
        return refuse(WireFault::truncated, "the save is cut short");
    const auto length = load_little<std::uint64_t>(bytes.data() + wire_length_offset);
    if (length > bytes.size())
        return refuse(WireFault::truncated, "the save is cut short: it has fewer bytes than its header says");
    if (length < bytes.size())
        return refuse(WireFault::corrupt, "the save is damaged: it has more bytes than its header says");
    const std::size_t covered = bytes.size() - wire_checksum_size;
    if (crc32(bytes.first(covered)) != load_little<std::uint32_t>(bytes.data() + covered))
        return refuse(WireFault::corrupt, "the save is damaged: its checksum is wrong");
    // After the checksum, so that damage is never taken for a newer version.
    const auto version = load_little<std::uint32_t>(bytes.data() + wire_version_offset);
    if (version > wire_version)
        return refuse(WireFault::newer_version, "the save was written by a newer version of Tactus");
    return version != 0 || refuse(WireFault::malformed, "the save's format version is 0");
}

bool WireFile::read_names(const std::byte*& at, const std::byte* end) {
    constexpr const char* broken = "the save's name table is malformed";
    std::uint64_t count = 0;
    if (!take_checked(at, end, count) || !fits(count, at, end)) return refuse(WireFault::malformed, broken);
    names_.emplace_back();
    for (; count > 0; --count) {
        std::uint64_t size = 0;
        if (!take_checked(at, end, size) || size == 0 || !fits(size, at, end))
            return refuse(WireFault::malformed, broken);
        names_.emplace_back(reinterpret_cast<const char*>(at), static_cast<std::size_t>(size));
        at += size;
    }
    sorted_.resize(names_.size());
    std::iota(sorted_.begin(), sorted_.end(), std::size_t{0});
    const auto text = [&](std::size_t index) { return names_[index]; };
    std::ranges::sort(sorted_, {}, text);
    return std::ranges::adjacent_find(sorted_, {}, text) == sorted_.end() ||
           refuse(WireFault::malformed, "the save's name table holds a name twice");
}

bool WireFile::check_fields(const std::byte* at, const std::byte* end, bool in_list,
                            unsigned depth) noexcept {
    constexpr const char* overrun = "a field of the save runs past the end of what holds it";
    if (depth > wire_max_depth) return refuse(WireFault::malformed, "the save nests more than 128 deep");
    const std::size_t name_count = in_list ? 1 : names_.size();
    while (at != end) {
        std::uint64_t head = 0;
        if (!take_checked(at, end, head)) return refuse(WireFault::malformed, overrun);
        if (head >> wire_kind_bits >= name_count)
            return refuse(WireFault::malformed, "a field of the save has an invalid name");
        const auto kind = static_cast<WireKind>(head & ((1U << wire_kind_bits) - 1));
        std::uint64_t size = kind == WireKind::f32 ? 4 : kind == WireKind::f64 ? 8 : 0;
        if (kind == WireKind::integer || kind >= WireKind::text) {
            if (!take_checked(at, end, size)) return refuse(WireFault::malformed, overrun);
            if (kind == WireKind::integer) continue;
        }
        if (!fits(size, at, end)) return refuse(WireFault::malformed, overrun);
        if (kind >= WireKind::record && !check_fields(at, at + size, kind == WireKind::list, depth + 1))
            return false;
        at += size;
    }
    return true;
}

bool WireFile::refuse(WireFault fault, const char* message) noexcept {
    fault_ = fault;
    message_ = message;
    return false;
}

}  // namespace tactus::detail
