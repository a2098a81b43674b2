// A record's length precedes it, but is known only at its end. One byte is kept for it, and the rare record
// that needs more is moved up when it closes, so a byte moves at most once for each level above it.

#include "persist/wire.hpp"

namespace tactus::detail {

std::pmr::vector<std::byte> WireWriter::finish() {
    std::pmr::vector<std::byte> file(tree_.get_allocator());
    if (too_deep_) return file;
    while (depth_ > 0) close();

    std::array<std::byte, wire_header_size + max_varint_size> header{};
    std::memcpy(header.data(), wire_magic.data(), wire_magic.size());
    store_little(header.data() + wire_version_offset, wire_version);
    const std::byte* const header_end = store_varint(header.data() + wire_header_size, name_count_);
    const auto header_size = static_cast<std::size_t>(header_end - header.data());

    file.resize(header_size + names_.size() + used_ + wire_checksum_size);
    std::byte* out = std::copy_n(header.data(), header_size, file.data());
    out = std::copy_n(names_.data(), names_.size(), out);
    std::copy_n(tree_.data(), used_, out);
    reseal(file);
    return file;
}

inline std::size_t WireWriter::intern(std::string_view name) {
    const std::uint64_t hash = hash_text(name);
    for (auto at = static_cast<std::size_t>(hash >> 32);; ++at) {
        Name& slot = slots_[at & (slots_.size() - 1)];
        if (slot.index == 0) return add_name(slot, hash, name);
        // Texts of one length, up to a word, never share a hash.
        if (slot.hash == hash && slot.size == name.size() &&
            (name.size() <= 8 || std::memcmp(&names_[slot.offset], name.data(), name.size()) == 0)) {
            return slot.index;
        }
    }
}

std::size_t WireWriter::add_name(Name& slot, std::uint64_t hash, std::string_view name) {
    const std::size_t start = names_.size();
    names_.resize(start + max_varint_size + name.size());
    const auto offset = static_cast<std::size_t>(store_varint(&names_[start], name.size()) - names_.data());
    std::memcpy(&names_[offset], name.data(), name.size());
    names_.resize(offset + name.size());
    slot = {.hash = hash, .index = ++name_count_, .offset = offset, .size = name.size()};

    if (name_count_ * 2 > slots_.size()) {
        std::pmr::vector<Name> larger(slots_.size() * 2, slots_.get_allocator());
        const std::size_t mask = larger.size() - 1;
        for (const Name& known : slots_) {
            if (known.index == 0) continue;
            auto at = static_cast<std::size_t>(known.hash >> 32);
            while (larger[at & mask].index != 0) ++at;
            larger[at & mask] = known;
        }
        slots_.swap(larger);
    }
    return name_count_;
}

inline std::byte* WireWriter::room(std::size_t size) {
    if (tree_.size() - used_ < size) {
        // A pmr vector would move its bytes one at a time.
        std::pmr::vector<std::byte> larger(std::max(2 * tree_.size(), used_ + size + 1024),
                                           tree_.get_allocator());
        std::copy_n(tree_.data(), used_, larger.data());
        tree_.swap(larger);
    }
    return tree_.data() + used_;
}

// Leaves room for one number and `extra` bytes.
inline std::byte* WireWriter::begin_field(std::string_view name, WireKind kind, std::size_t extra) {
    const std::uint64_t index = name.empty() || levels_[depth_].is_list ? 0 : intern(name);
    return store_varint(room(2 * max_varint_size + extra),
                        index << wire_kind_bits | static_cast<std::uint64_t>(kind));
}

inline bool WireWriter::end_field(const std::byte* end) noexcept {
    used_ = static_cast<std::size_t>(end - tree_.data());
    return true;
}

bool WireWriter::integer(std::string_view name, std::int64_t& value) {
    if (value == 0) return end_field(begin_field(name, WireKind::integer_zero));
    const auto zigzag = static_cast<std::uint64_t>(value) << 1 ^ static_cast<std::uint64_t>(value >> 63);
    return end_field(store_varint(begin_field(name, WireKind::integer), zigzag));
}

bool WireWriter::real(std::string_view name, float& value) {
    const std::uint32_t bits = portable_bits(value);
    if (bits == 0) return end_field(begin_field(name, WireKind::real_zero));
    return end_field(store_little(begin_field(name, WireKind::f32), bits));
}

bool WireWriter::real(std::string_view name, double& value) {
    const std::uint64_t bits = portable_bits(value);
    if (bits == 0) return end_field(begin_field(name, WireKind::real_zero));
    return end_field(store_little(begin_field(name, WireKind::f64), bits));
}

bool WireWriter::text(std::string_view name, std::string_view& value) {
    std::byte* const out = store_varint(begin_field(name, WireKind::text, value.size()), value.size());
    return end_field(std::copy_n(reinterpret_cast<const std::byte*>(value.data()), value.size(), out));
}

bool WireWriter::open(std::string_view name, WireKind kind) {
    if (depth_ == wire_max_depth) {
        too_deep_ = true;
        return false;
    }
    end_field(begin_field(name, kind) + 1);
    levels_[++depth_] = {.begin = used_, .is_list = kind == WireKind::list};
    return true;
}

void WireWriter::close() {
    if (depth_ == 0) return;
    const std::size_t begin = levels_[depth_--].begin;
    const std::size_t size = used_ - begin;
    if (size >= 0x80) {
        const std::size_t extra = (static_cast<std::size_t>(std::bit_width(size)) - 1) / 7;
        room(extra);
        std::memmove(&tree_[begin + extra], &tree_[begin], size);
        used_ += extra;
    }
    store_varint(&tree_[begin - 1], size);
}

}  // namespace tactus::detail
