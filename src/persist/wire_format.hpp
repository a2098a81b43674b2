#pragma once

// The bytes of a save, as docs/save-format.md describes them. A WireFile checks a whole file once, so that
// the code that walks it afterwards needs no bounds checks.

#include "core/report.hpp"
#include "core/varint.hpp"

#include <optional>
#include <vector>

namespace tactus::detail {

enum class WireFault : std::uint8_t {
    none,
    not_a_save,
    truncated,
    corrupt,
    newer_version,
    malformed,
    mismatch
};

inline constexpr std::uint32_t wire_version = 2;
// How many records and lists may be open inside the root.
inline constexpr std::size_t wire_max_depth = 128;

constexpr ErrorCode code_of(WireFault fault) noexcept {
    if (fault == WireFault::newer_version) return ErrorCode::newer_save;
    return fault == WireFault::mismatch ? ErrorCode::save_mismatch : ErrorCode::bad_save;
}

inline constexpr std::array<unsigned char, 8> wire_magic{0x89, 'T', 'A', 'C', 'T', '\r', '\n', 0x1A};
inline constexpr std::size_t wire_version_offset = 8;
inline constexpr std::size_t wire_length_offset = 12;
// Every version begins with this many bytes. From version 2 on, the rest of the preamble follows.
inline constexpr std::size_t wire_envelope_size = 20;
inline constexpr std::size_t wire_game_version_offset = 20;
inline constexpr std::size_t wire_header_size_offset = 24;
inline constexpr std::size_t wire_preamble_size = 28;
inline constexpr std::size_t wire_checksum_size = 4;

enum class WireKind : std::uint8_t { integer_zero, integer, real_zero, f32, f64, text, record, list };
inline constexpr unsigned wire_kind_bits = 3;

// As zlib computes it.
std::uint32_t crc32(std::span<const std::byte> bytes) noexcept;
// Rewrites a file's length and checksum. Does nothing to one too short to hold them.
void reseal(std::span<std::byte> file) noexcept;

// ---- Numbers

template <class Word>
Word load_little(const void* bytes) noexcept {
    Word word = 0;
    if constexpr (std::endian::native == std::endian::little) {
        std::memcpy(&word, bytes, sizeof word);
    } else {
        for (std::size_t i = 0; i < sizeof word; ++i)
            word |= static_cast<Word>(Word{static_cast<const unsigned char*>(bytes)[i]} << (8 * i));
    }
    return word;
}

template <class Word>
std::byte* store_little(std::byte* out, Word word) noexcept {
    if constexpr (std::endian::native == std::endian::little) {
        std::memcpy(out, &word, sizeof word);
    } else {
        for (std::size_t i = 0; i < sizeof word; ++i) out[i] = static_cast<std::byte>(word >> (8 * i));
    }
    return out + sizeof word;
}

// One step of a hash. For a given state no two words give the same result, and the other way round.
constexpr std::uint64_t hash_step(std::uint64_t state, std::uint64_t word) noexcept {
    const std::uint64_t product = (state ^ word) * 0x9E37'79B9'7F4A'7C15U;
    return product ^ (product >> 29);
}

inline std::uint64_t hash_text(std::string_view text) noexcept {
    const char* const at = text.data();
    const std::size_t size = text.size();
    std::uint64_t state = hash_step(0, size);
    if (size >= 8) {
        for (std::size_t i = 0; i + 8 < size; i += 8)
            state = hash_step(state, load_little<std::uint64_t>(at + i));
        return hash_step(state, load_little<std::uint64_t>(at + size - 8));
    }
    std::uint64_t word = 0;
    if (size >= 4) {
        word = load_little<std::uint32_t>(at);
        word = word << 32 | load_little<std::uint32_t>(at + size - 4);
    } else {
        for (const char letter : text) word = word << 8 | static_cast<unsigned char>(letter);
    }
    return hash_step(state, word);
}

// The first and the last few bytes of a name, which are all of one that is not `is_long`. Names are short, so
// this is quicker than a call.
struct NameEnds {
    static constexpr std::size_t longest = 16;
    TACTUS_INLINE explicit NameEnds(std::string_view name) noexcept : size(name.size()) {
        const auto take = [&]<class Word>(Word /*width*/) {
            head = load_little<Word>(name.data());
            tail = load_little<Word>(name.data() + size - sizeof(Word));
        };
        if (size >= 8) {
            take(std::uint64_t{});
        } else if (size >= 4) {
            take(std::uint32_t{});
        } else if (size >= 2) {
            take(std::uint16_t{});
        } else if (size == 1) {
            take(std::uint8_t{});
        }
    }

    [[nodiscard]] bool is_long() const noexcept { return size > longest; }
    friend bool operator==(const NameEnds&, const NameEnds&) noexcept = default;

    std::size_t size;
    std::uint64_t head = 0;
    std::uint64_t tail = 0;
};

TACTUS_INLINE bool same_name(std::string_view a, std::string_view b) noexcept {
    return a.size() == b.size() && (a.size() > NameEnds::longest ? a == b : NameEnds(a) == NameEnds(b));
}

// ---- Fields

struct WireField {
    std::size_t name = 0;  // an index into the name table
    WireKind kind = WireKind::record;
    std::uint64_t bits = 0;            // of a number
    const std::byte* begin = nullptr;  // of a text's bytes, or a record's or list's fields
    const std::byte* end = nullptr;    // where the next field starts

    [[nodiscard]] bool is_integer() const noexcept { return kind <= WireKind::integer; }
    [[nodiscard]] bool is_real() const noexcept { return !is_integer() && kind <= WireKind::f64; }
    [[nodiscard]] std::int64_t integer() const noexcept { return unzigzag(bits); }
    [[nodiscard]] float single() const noexcept {
        return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    }
    [[nodiscard]] double real() const noexcept {
        return kind == WireKind::f32 ? static_cast<double>(single()) : std::bit_cast<double>(bits);
    }
    [[nodiscard]] std::string_view text() const noexcept {
        return {reinterpret_cast<const char*>(begin), static_cast<std::size_t>(end - begin)};
    }
};

// The field of a checked file that has `head`, and the rest at `at`.
TACTUS_INLINE WireField field_after(std::uint64_t head, const std::byte* at) noexcept {
    WireField field{.name = static_cast<std::size_t>(head >> wire_kind_bits),
                    .kind = static_cast<WireKind>(head & ((1U << wire_kind_bits) - 1))};
    std::size_t size = 0;
    if (field.kind == WireKind::integer) {
        field.bits = take_varint(at);
    } else if (field.kind == WireKind::f32) {
        field.bits = load_little<std::uint32_t>(at);
        size = 4;
    } else if (field.kind == WireKind::f64) {
        field.bits = load_little<std::uint64_t>(at);
        size = 8;
    } else if (field.kind >= WireKind::text) {
        size = static_cast<std::size_t>(take_varint(at));
    }
    field.begin = at;
    field.end = at + size;
    return field;
}

inline WireField field_at(const std::byte* at) noexcept {
    const std::uint64_t head = take_varint(at);
    return field_after(head, at);
}

// Calls `visit` with each field of a record or a list.
template <class Visit>
void each_field(const WireField& parent, Visit visit) {
    for (const std::byte* at = parent.begin; at != parent.end;) {
        const WireField field = field_at(at);
        at = field.end;
        visit(field);
    }
}

// "an integer", "a list".
const char* describe(WireKind kind) noexcept;

// Parts of messages. Text from a file is cut short, and its control characters are replaced.
void append_text(std::pmr::string& out, std::string_view text);
void append_path_name(std::pmr::string& path, std::string_view name);
void append_path_index(std::pmr::string& path, std::size_t index);

// What the first bytes of a file say. No checksum has been looked at.
struct WirePreamble {
    // `start` is at least `wire_preamble_size` bytes of a file of `file_size`, or all of it.
    WirePreamble(std::span<const std::byte> start, std::uint64_t file_size) noexcept;

    WireFault fault = WireFault::none;
    const char* message = "";
    std::uint32_t format = 0;
    std::uint32_t game_version = 0;
    // The game's header is a file of its own, which the name table follows.
    std::size_t header_begin = wire_envelope_size;
    std::size_t header_end = wire_envelope_size;
};

// A file whose preamble, checksum, names and tree have been checked. It points into `bytes`.
class WireFile {
public:
    WireFile(std::pmr::memory_resource* memory, std::span<const std::byte> bytes);

    [[nodiscard]] WireFault fault() const noexcept { return preamble_.fault; }
    [[nodiscard]] const char* message() const noexcept { return preamble_.message; }
    [[nodiscard]] const WirePreamble& preamble() const noexcept { return preamble_; }

    // Empty after a fault.
    [[nodiscard]] const WireField& root() const noexcept { return root_; }
    [[nodiscard]] std::string_view name(std::size_t index) const noexcept { return names_[index]; }
    // For work that is done for each field, which a forged name must not make long.
    [[nodiscard]] std::string_view short_name(std::size_t index) const noexcept {
        return names_[index].substr(0, 1000);
    }
    [[nodiscard]] std::optional<std::size_t> find_name(std::string_view name) const noexcept;
    // Whether a field with this head has that name.
    [[nodiscard]] TACTUS_INLINE bool is_named(std::uint64_t head, std::string_view name) const noexcept {
        const auto index = static_cast<std::size_t>(head >> wire_kind_bits);
        const NameEnds asked(name);
        return asked == ends_[index] && (!asked.is_long() || names_[index] == name);
    }

    // Checks other fields that use the same names, and makes them the root's. Four more bytes must follow
    // them.
    void replace_root(std::span<const std::byte> fields) noexcept;

private:
    bool read_names(const std::byte*& at, const std::byte* end);
    bool check_fields(const std::byte* at, const std::byte* end, bool in_list, unsigned depth) noexcept;
    bool refuse(WireFault fault, const char* message) noexcept;

    std::pmr::vector<std::string_view> names_;
    std::pmr::vector<NameEnds> ends_;       // of those
    std::pmr::vector<std::size_t> sorted_;  // not a hash table, which chosen names could make slow
    WireField root_;
    WirePreamble preamble_;
};

}  // namespace tactus::detail
