#include "task/results.hpp"

#include "core/flat_map.hpp"
#include "core/varint.hpp"

namespace tactus::detail {
namespace {

constexpr std::size_t max_result_depth = 128;
constexpr unsigned tag_bits = 3;

// Enough of a name to tell it from the others of one record.
std::uint64_t digest_of(std::string_view name) noexcept {
    return name.empty() ? 0 : hash_of(name) >> 46;
}

}  // namespace

ResultWriter::ResultWriter(Vec<std::byte>& out, std::uint32_t game_version)
    : Archive(Mode::writes, game_version), out_(out) {
    out.end_at(store_varint(out.room_for(max_varint_size), game_version));
}

bool ResultWriter::put(std::string_view name, ResultTag tag, std::uint64_t number) {
    const std::uint64_t head = digest_of(name) << tag_bits | static_cast<std::uint64_t>(tag);
    out_.end_at(store_varint(store_varint(out_.room_for(2 * max_varint_size), head), number));
    return true;
}

bool ResultWriter::on_integer(std::string_view name, std::int64_t& value) {
    return put(name, ResultTag::integer, zigzag(value));
}

bool ResultWriter::on_real(std::string_view name, float& value) {
    return put(name, ResultTag::f32, portable_bits(value));
}

bool ResultWriter::on_real(std::string_view name, double& value) {
    return put(name, ResultTag::f64, portable_bits(value));
}

bool ResultWriter::on_text(std::string_view name, std::string_view& value) {
    put(name, ResultTag::text, value.size());
    out_.append(std::as_bytes(std::span(value)));
    return true;
}

bool ResultWriter::open(std::string_view name, ResultTag tag, std::size_t size) {
    too_deep_ |= depth_ == max_result_depth;
    if (too_deep_) return false;
    ++depth_;
    return put(name, tag, size);
}

void ResultWriter::on_close() {
    --depth_;
    put({}, ResultTag::end, 0);
}

ResultReader::ResultReader(std::span<const std::byte> bytes) noexcept
    : Archive(Mode::reads, 0), at_(bytes.data()), end_(at_ + bytes.size()) {
    std::uint64_t version = 0;
    fits_ = take_checked(at_, end_, version) && version <= UINT32_MAX;
    set_version(static_cast<std::uint32_t>(version));
}

void ResultReader::formerly(std::string_view name) {
    const std::byte* at = at_;
    std::uint64_t head = 0;
    renamed_ |= take_checked(at, end_, head) && head >> tag_bits == digest_of(name);
}

TACTUS_INLINE bool ResultReader::take(std::string_view name, ResultTag tag, std::uint64_t& number) noexcept {
    std::uint64_t head = 0;
    fits_ = fits_ && take_checked(at_, end_, head) && take_checked(at_, end_, number) &&
            (head & ((1U << tag_bits) - 1)) == static_cast<std::uint64_t>(tag) &&
            (std::exchange(renamed_, false) || head >> tag_bits == digest_of(name));
    return fits_;
}

bool ResultReader::take_size(std::string_view name, ResultTag tag, std::size_t& size) noexcept {
    std::uint64_t number = 0;
    fits_ = take(name, tag, number) && number <= static_cast<std::uint64_t>(end_ - at_);
    if (fits_) size = static_cast<std::size_t>(number);
    return fits_;
}

bool ResultReader::on_integer(std::string_view name, std::int64_t& value) {
    std::uint64_t number = 0;
    if (take(name, ResultTag::integer, number)) value = unzigzag(number);
    return fits_;
}

bool ResultReader::on_real(std::string_view name, float& value) {
    std::uint64_t bits = 0;
    if (take(name, ResultTag::f32, bits)) value = std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    return fits_;
}

bool ResultReader::on_real(std::string_view name, double& value) {
    std::uint64_t bits = 0;
    if (take(name, ResultTag::f64, bits)) value = std::bit_cast<double>(bits);
    return fits_;
}

bool ResultReader::on_text(std::string_view name, std::string_view& value) {
    std::size_t size = 0;
    if (!take_size(name, ResultTag::text, size)) return false;
    value = {reinterpret_cast<const char*>(std::exchange(at_, at_ + size)), size};
    return true;
}

bool ResultReader::open(std::string_view name, ResultTag tag, std::size_t& size) {
    fits_ = depth_ < max_result_depth && take_size(name, tag, size);
    if (fits_) ++depth_;
    return fits_;
}

bool ResultReader::on_record(std::string_view name) {
    std::size_t unused = 0;
    return open(name, ResultTag::record, unused);
}

bool ResultReader::on_list(std::string_view name, std::size_t& size) {
    return open(name, ResultTag::list, size);
}

void ResultReader::on_close() {
    --depth_;
    std::uint64_t unused = 0;
    take({}, ResultTag::end, unused);
}

}  // namespace tactus::detail
