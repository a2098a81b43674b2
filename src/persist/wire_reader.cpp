// Fields are mostly asked for in the order they were written, so the next one is tried first. Otherwise the
// record is searched from there, round to its start. A record that is searched much gets a sorted index,
// which keeps any order of asking, and any number of absent fields, from being quadratic.

#include "persist/wire.hpp"

#include <cmath>

namespace tactus::detail {
namespace {

constexpr std::size_t searched_before_indexing = 256;

}  // namespace

WireReader::WireReader(std::pmr::memory_resource* memory, std::span<const std::byte> bytes)
    : Archive(true), file_(memory, bytes), index_(memory), message_(file_.message(), memory) {
    rewind();
}

void WireReader::fail(const char* why) {
    if (stopped()) return;
    fault_ = WireFault::malformed;
    std::pmr::string cause(why, message_.get_allocator());  // `why` may be message()
    write_path({});
    if (!message_.empty()) message_ += ": ";
    message_ += cause;
}

bool WireReader::take_mismatch() noexcept {
    if (fault_ != WireFault::mismatch) return false;
    fault_ = WireFault::none;
    return true;
}

void WireReader::rewind() noexcept {
    take_mismatch();
    index_.clear();
    depth_ = 0;
    levels_[0] = {.field = file_.root(), .next = file_.root().begin};
}

inline bool WireReader::find(std::string_view name, WireField& field) {
    if (stopped()) return false;
    Level& level = levels_[depth_];
    const bool in_list = level.field.kind == WireKind::list;
    const bool more = level.next != level.field.end;
    if (more) field = field_at(level.next);
    if (in_list) {
        if (!more) return false;
        ++level.taken;
    } else if (!more || file_.name(field.name) != name) {
        const std::byte* const found = search(level, name);
        if (found == nullptr) return false;
        field = field_at(found);
    }
    level.next = field.end;
    return true;
}

const std::byte* WireReader::search(Level& level, std::string_view name) {
    const std::optional<std::size_t> wanted = file_.find_name(name);
    if (!wanted || level.field.begin == level.field.end) return nullptr;
    if (level.searched >= searched_before_indexing) return search_index(level, *wanted);

    const auto wrap = [&](const std::byte* at) { return at == level.field.end ? level.field.begin : at; };
    const std::byte* const start = wrap(level.next);
    for (const std::byte* at = start;;) {
        const WireField field = field_at(at);
        if (field.name == *wanted) return at;
        ++level.searched;
        at = wrap(field.end);
        if (at == start) return nullptr;
    }
}

const std::byte* WireReader::search_index(const Level& level, std::size_t name) {
    const bool unbuilt = index_.size() == level.index_begin;
    for (const std::byte* at = level.field.begin; unbuilt && at != level.field.end;) {
        const WireField field = field_at(at);
        index_.emplace_back(field.name, at);
        at = field.end;
    }
    const std::span<IndexEntry> index = std::span(index_).subspan(level.index_begin);
    if (unbuilt) std::sort(index.begin(), index.end());

    for (const std::byte* const from : {level.next, level.field.begin}) {
        const auto found = std::lower_bound(index.begin(), index.end(), IndexEntry{name, from});
        if (found != index.end() && found->first == name) return found->second;
    }
    return nullptr;
}

bool WireReader::integer(std::string_view name, std::int64_t& value) {
    WireField field;
    if (!find(name, field)) return false;
    if (field.is_integer()) {
        value = field.integer();
        return true;
    }
    const double number = field.real();
    if (!field.is_real() || !(number >= -0x1p63 && number < 0x1p63) || std::floor(number) != number)
        return wrong_kind(name, field.kind, WireKind::integer);
    value = static_cast<std::int64_t>(number);
    return true;
}

bool WireReader::real(std::string_view name, float& value) {
    WireField field;
    if (!find(name, field)) return false;
    if (field.kind == WireKind::f32) {
        value = field.single();
    } else if (field.is_integer()) {
        value = static_cast<float>(field.integer());
    } else if (!field.is_real()) {
        return wrong_kind(name, field.kind, WireKind::f32);
    } else if (std::isfinite(field.real()) && std::abs(field.real()) > std::numeric_limits<float>::max()) {
        mismatch(name);
        return false;
    } else {
        value = static_cast<float>(field.real());
    }
    return true;
}

bool WireReader::real(std::string_view name, double& value) {
    WireField field;
    if (!find(name, field)) return false;
    if (!field.is_real() && !field.is_integer()) return wrong_kind(name, field.kind, WireKind::f64);
    value = field.is_real() ? field.real() : static_cast<double>(field.integer());
    return true;
}

bool WireReader::text(std::string_view name, std::string_view& value) {
    WireField field;
    if (!find(name, field)) return false;
    if (field.kind != WireKind::text) return wrong_kind(name, field.kind, WireKind::text);
    value = field.text();
    return true;
}

// The file's depth has been checked, so levels_ cannot overflow.
bool WireReader::open(std::string_view name, WireKind kind) {
    WireField field;
    if (!find(name, field)) return false;
    if (field.kind != kind) return wrong_kind(name, field.kind, kind);
    levels_[++depth_] = {.field = field, .next = field.begin, .index_begin = index_.size()};
    return true;
}

// A file states no counts, so it cannot claim more elements than it has.
bool WireReader::open_list(std::string_view name, std::size_t& size) {
    if (!open(name, WireKind::list)) return false;
    const WireField& list = levels_[depth_].field;
    size = 0;
    for (const std::byte* at = list.begin; at != list.end; at = field_at(at).end) ++size;
    return true;
}

void WireReader::close() {
    if (depth_ > 0) index_.resize(levels_[depth_--].index_begin);
}

void WireReader::mismatch(std::string_view name) {
    if (begin_mismatch(name)) message_ += "the saved value does not fit the field's type";
}

bool WireReader::wrong_kind(std::string_view name, WireKind found, WireKind wanted) {
    if (begin_mismatch(name)) {
        message_.append("the save holds ").append(describe(found));
        message_.append(" where ").append(describe(wanted)).append(" is expected");
    }
    return false;
}

bool WireReader::begin_mismatch(std::string_view name) {
    if (fault_ != WireFault::none) return false;
    fault_ = WireFault::mismatch;
    write_path(name);
    message_ += ": ";
    return true;
}

// Sets the message to the path of the open record's field `name`, or of the open list's latest element.
void WireReader::write_path(std::string_view name) {
    message_.clear();
    for (std::size_t depth = 0; depth <= depth_; ++depth) {
        const Level& level = levels_[depth];
        const std::string_view child = depth < depth_ ? file_.name(levels_[depth + 1].field.name) : name;
        if (level.field.kind == WireKind::list) {
            if (level.taken > 0) append_path_index(message_, level.taken - 1);
        } else if (!child.empty()) {
            append_path_name(message_, child);
        }
    }
}

}  // namespace tactus::detail
