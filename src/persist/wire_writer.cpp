// A record's length precedes it, but is known only at its end. One byte is kept for it, and the rare record
// that needs more is moved up when it closes, so a byte moves at most once for each level above it.

#include "persist/wire.hpp"

namespace tactus::detail {

std::size_t WireWriter::file_size(std::span<const std::byte> header) const noexcept {
    std::array<std::byte, max_varint_size> count{};
    const auto count_size = static_cast<std::size_t>(store_varint(count.data(), name_count_) - count.data());
    return wire_preamble_size + header.size() + count_size + names_.size() + tree_.size() +
           wire_checksum_size;
}

void WireWriter::write_file(std::span<const std::byte> header, std::byte* out) const noexcept {
    TACTUS_ASSERT(depth_ == 0 && !too_deep_);
    std::memcpy(out, wire_magic.data(), wire_magic.size());
    store_little(out + wire_version_offset, wire_version);
    store_little(out + wire_game_version_offset, version());
    store_little(out + wire_header_size_offset, static_cast<std::uint32_t>(header.size()));
    std::byte* at = store_varint(std::ranges::copy(header, out + wire_preamble_size).out, name_count_);
    std::ranges::copy(tree_, std::ranges::copy(names_, at).out);
    reseal({out, file_size(header)});
}

std::pmr::vector<std::byte> WireWriter::finish(std::span<const std::byte> header) const {
    std::pmr::vector<std::byte> file(too_deep_ ? 0 : file_size(header), names_.get_allocator());
    if (!too_deep_) write_file(header, file.data());
    return file;
}

TACTUS_INLINE std::size_t WireWriter::home_of(std::string_view name, const NameEnds& ends) const noexcept {
    const std::uint64_t hash =
        ends.is_long() ? hash_text(name) : hash_of((ends.head * 31) + ends.tail + ends.size);
    return static_cast<std::size_t>(hash >> 38) & mask_;
}

TACTUS_INLINE std::size_t WireWriter::intern(std::string_view name) {
    const NameEnds ends(name);
    if (ends.is_long()) return intern_slowly(name);
    const Name& slot = slots_[home_of(name, ends)];
    return slot.ends == ends ? slot.index : intern_slowly(name);
}

TACTUS_NOINLINE std::size_t WireWriter::intern_slowly(std::string_view name) {
    const NameEnds ends(name);
    std::size_t at = home_of(name, ends);
    for (; slots_[at].index != 0; at = (at + 1) & mask_) {
        const Name& slot = slots_[at];
        if (slot.ends == ends &&
            (!ends.is_long() || std::memcmp(&names_[slot.offset], name.data(), name.size()) == 0))
            return slot.index;
    }
    const std::size_t start = names_.size();
    names_.resize(start + max_varint_size + name.size());
    const auto offset = static_cast<std::size_t>(store_varint(&names_[start], name.size()) - names_.data());
    std::memcpy(&names_[offset], name.data(), name.size());
    names_.resize(offset + name.size());
    slots_[at] = {ends, static_cast<std::uint32_t>(++name_count_), static_cast<std::uint32_t>(offset)};
    if (name_count_ * 4 > slots_.size()) grow_slots();
    return name_count_;
}

void WireWriter::grow_slots() {
    std::pmr::vector<Name> old(slots_.size() * 2, slots_.get_allocator());
    old.swap(slots_);
    mask_ = slots_.size() - 1;
    for (const Name& known : old) {
        if (known.index == 0) continue;
        std::size_t at =
            home_of({reinterpret_cast<const char*>(&names_[known.offset]), known.ends.size}, known.ends);
        while (slots_[at].index != 0) at = (at + 1) & mask_;
        slots_[at] = known;
    }
}

// Leaves room for one number and `extra` bytes.
TACTUS_INLINE std::byte* WireWriter::begin_field(std::string_view name, WireKind kind, std::size_t extra) {
    const std::uint64_t index = name.empty() || in_list_ ? 0 : intern(name);
    return store_varint(room(2 * max_varint_size + extra),
                        index << wire_kind_bits | static_cast<std::uint64_t>(kind));
}

inline bool WireWriter::end_field(std::byte* end) noexcept {
    tree_.end_at(end);
    return true;
}

bool WireWriter::on_integer(std::string_view name, std::int64_t& value) {
    if (value == 0) return end_field(begin_field(name, WireKind::integer_zero));
    return end_field(store_varint(begin_field(name, WireKind::integer), zigzag(value)));
}

bool WireWriter::on_real(std::string_view name, float& value) {
    const std::uint32_t bits = portable_bits(value);
    if (bits == 0) return end_field(begin_field(name, WireKind::real_zero));
    return end_field(store_little(begin_field(name, WireKind::f32), bits));
}

bool WireWriter::on_real(std::string_view name, double& value) {
    const std::uint64_t bits = portable_bits(value);
    if (bits == 0) return end_field(begin_field(name, WireKind::real_zero));
    return end_field(store_little(begin_field(name, WireKind::f64), bits));
}

bool WireWriter::on_text(std::string_view name, std::string_view& value) {
    std::byte* const out = store_varint(begin_field(name, WireKind::text, value.size()), value.size());
    return end_field(std::copy_n(reinterpret_cast<const std::byte*>(value.data()), value.size(), out));
}

bool WireWriter::open(std::string_view name, WireKind kind) {
    if (depth_ == wire_max_depth) {
        too_deep_ = true;
        return false;
    }
    end_field(begin_field(name, kind) + 1);
    levels_[++depth_] = {.begin = tree_.size(), .is_list = kind == WireKind::list};
    in_list_ = kind == WireKind::list;
    return true;
}

void WireWriter::on_close() {
    if (depth_ == 0) return;
    const std::size_t begin = levels_[depth_--].begin;
    in_list_ = levels_[depth_].is_list;
    const std::size_t size = tree_.size() - begin;
    if (size >= 0x80) {
        const std::size_t extra = (static_cast<std::size_t>(std::bit_width(size)) - 1) / 7;
        tree_.resize(tree_.size() + extra);
        std::memmove(&tree_[begin + extra], &tree_[begin], size);
    }
    store_varint(&tree_[begin - 1], size);
}

}  // namespace tactus::detail
