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

bool fits(std::uint64_t size, const std::byte* at, const std::byte* end) noexcept {
    return size <= static_cast<std::uint64_t>(end - at);
}

// It may lie past `end`, and does if the number is malformed. The checksum follows all fields, so four bytes
// can be read.
TACTUS_INLINE std::uint64_t varint_size(const std::byte* at, const std::byte* end) noexcept {
    const auto last_bytes = [](const std::byte* four) {
        return ~load_little<std::uint32_t>(four) & 0x8080'8080U;
    };
    const auto size_by = [](std::uint32_t last) {
        return static_cast<unsigned>(std::countr_zero(last) / 8) + 1;
    };
    if (const std::uint32_t last = last_bytes(at)) return size_by(last);
    if (const std::uint32_t last = end - at >= 4 ? last_bytes(at + 4) : 0) return 4 + size_by(last);
    const std::byte* const begin = at;
    std::uint64_t unused = 0;
    return take_checked(at, end, unused) ? static_cast<std::uint64_t>(at - begin) : UINT64_MAX;
}

}  // namespace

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

void reseal(std::span<std::byte> file) noexcept {
    if (file.size() < wire_envelope_size + wire_checksum_size) return;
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

WirePreamble::WirePreamble(std::span<const std::byte> start, std::uint64_t file_size) noexcept {
    const auto refuse = [this](WireFault found, const char* why) {
        fault = found;
        message = why;
    };
    const auto word = [&](std::size_t offset) { return load_little<std::uint32_t>(start.data() + offset); };
    if (start.empty()) {
        refuse(WireFault::truncated, "the save is empty");
    } else if (std::memcmp(start.data(), wire_magic.data(), std::min(start.size(), wire_magic.size())) != 0) {
        refuse(WireFault::not_a_save, "this is not a Tactus save");
    } else if (file_size < wire_envelope_size + wire_checksum_size) {
        refuse(WireFault::truncated, "the save is cut short");
    } else if (const auto length = load_little<std::uint64_t>(start.data() + wire_length_offset);
               length > file_size) {
        refuse(WireFault::truncated, "the save is cut short: it has fewer bytes than it says");
    } else if (length < file_size) {
        refuse(WireFault::corrupt, "the save is damaged: it has more bytes than it says");
    } else if (format = word(wire_version_offset); format > wire_version) {
        refuse(WireFault::newer_version, "the save was written by a newer version of Tactus");
    } else if (format == 0) {
        refuse(WireFault::malformed, "the save's format version is 0");
    }
    if (fault != WireFault::none || format == 1) return;
    constexpr std::size_t least = wire_preamble_size + wire_checksum_size;
    if (file_size < least || word(wire_header_size_offset) > file_size - least) {
        refuse(WireFault::malformed, "the save's header runs past its end");
        return;
    }
    game_version = word(wire_game_version_offset);
    header_begin = wire_preamble_size;
    header_end = header_begin + word(wire_header_size_offset);
}

WireFile::WireFile(std::pmr::memory_resource* memory, std::span<const std::byte> bytes)
    : names_(memory), ends_(memory), sorted_(memory), preamble_(bytes, bytes.size()) {
    if (fault() == WireFault::not_a_save || fault() == WireFault::truncated || fault() == WireFault::corrupt)
        return;
    // This overrules the other faults, so that damage is never taken for a newer version.
    const std::size_t covered = bytes.size() - wire_checksum_size;
    if (crc32(bytes.first(covered)) != load_little<std::uint32_t>(bytes.data() + covered))
        refuse(WireFault::corrupt, "the save is damaged: its checksum is wrong");
    if (fault() != WireFault::none) return;
    const std::byte* at = bytes.data() + preamble_.header_end;
    const std::byte* const end = bytes.data() + covered;
    if (read_names(at, end) && check_fields(at, end, false, 0)) root_ = {.begin = at, .end = end};
}

std::optional<std::size_t> WireFile::find_name(std::string_view name) const noexcept {
    const auto found = std::ranges::lower_bound(sorted_, name, {}, [&](std::size_t i) { return names_[i]; });
    if (found == sorted_.end() || names_[*found] != name) return std::nullopt;
    return *found;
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
    ends_.reserve(names_.size());
    for (const std::string_view name : names_) ends_.emplace_back(name);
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
    const std::uint64_t head_limit = std::uint64_t{in_list ? 1 : names_.size()} << wire_kind_bits;
    while (at != end) {
        std::uint64_t head = 0;
        if (!take_checked(at, end, head)) return refuse(WireFault::malformed, overrun);
        if (head >= head_limit)
            return refuse(WireFault::malformed, "a field of the save has an invalid name");
        const auto kind = static_cast<WireKind>(head & ((1U << wire_kind_bits) - 1));
        std::uint64_t size = 0;
        if (kind == WireKind::integer) {
            size = varint_size(at, end);
        } else if (kind >= WireKind::text) {
            if (!take_checked(at, end, size)) return refuse(WireFault::malformed, overrun);
        } else {
            size = kind == WireKind::f32 ? 4 : kind == WireKind::f64 ? 8 : 0;
        }
        if (!fits(size, at, end)) return refuse(WireFault::malformed, overrun);
        if (kind >= WireKind::record && !check_fields(at, at + size, kind == WireKind::list, depth + 1))
            return false;
        at += size;
    }
    return true;
}

void WireFile::replace_root(std::span<const std::byte> fields) noexcept {
    preamble_.fault = WireFault::none;
    preamble_.message = "";
    const std::byte* const end = fields.data() + fields.size();
    root_ = check_fields(fields.data(), end, false, 0) ? WireField{.begin = fields.data(), .end = end}
                                                       : WireField{};
}

bool WireFile::refuse(WireFault fault, const char* message) noexcept {
    preamble_.fault = fault;
    preamble_.message = message;
    return false;
}

}  // namespace tactus::detail
