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
    : Archive(Mode::reads, 0), file_(memory, bytes), index_(*memory), message_(file_.message(), memory) {
    set_version(file_.preamble().game_version);
    rewind();
}

void WireReader::fail(const char* why) {
    if (stopped()) return;
    fault_ = WireFault::malformed;
    for (Level& level : std::span(levels_).first(depth_ + 1)) level.quick_end = level.field.begin;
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
    read_.clear();
    former_names_.clear();
    depth_ = 0;
    level_ = levels_.data();
    const WireField& root = file_.root();
    levels_[0] = {.field = root, .next = root.begin, .quick_end = stopped() ? root.begin : root.end};
}

void WireReader::replace_root(std::span<const std::byte> fields) {
    file_.replace_root(fields);
    fault_ = file_.fault();
    message_ = file_.message();
    rewind();
}

void WireReader::formerly(std::string_view name) {
    level_->quick_end = level_->field.begin;
    if (const std::optional<std::size_t> known = file_.find_name(name)) former_names_.push_back(*known);
}

// Returns `use(field, name)`, or false if there is no such field.
template <class Use>
TACTUS_INLINE bool WireReader::read(std::string_view name, Use use) {
    Level& level = *level_;
    const std::byte* at = level.next;
    if (at >= level.quick_end || name.size() > NameEnds::longest) return read_slowly(name, use);
    const std::uint64_t head = take_varint(at);
    if (!file_.is_named(head, name)) return read_slowly(name, use);
    const WireField field = field_after(head, at);
    level.next = field.end;
    ++level.taken;
    return use(field, name);
}

template <class Use>
TACTUS_NOINLINE bool WireReader::read_slowly(std::string_view name, Use use) {
    Level& level = *level_;
    if (stopped()) return false;
    const std::byte* const at = level.field.kind == WireKind::list ? level.next : find_out_of_order(name);
    if (at == nullptr || at == level.field.end) return false;
    const WireField field = field_at(at);
    level.next = field.end;
    ++level.taken;
    return use(field, name);
}

const std::byte* WireReader::find_out_of_order(std::string_view name) {
    Level& level = *level_;
    const std::byte* found = comes_next(name) ? level.next : nullptr;
    if (const auto wanted = found == nullptr ? file_.find_name(name) : std::nullopt)
        found = search(level, *wanted);
    for (std::size_t i = 0; found == nullptr && i < former_names_.size(); ++i)
        found = search(level, former_names_[i]);
    former_names_.clear();
    if (found == nullptr && is_noted()) note(Adjustment::Kind::field_defaulted, name);
    if (found != nullptr && found != level.next && level.left_order_at == nullptr)
        level.left_order_at = level.next;
    if (found != nullptr && level.left_order_at != nullptr && is_noted()) read_.push_back(found);
    level.quick_end = level.left_order_at != nullptr ? level.field.begin : level.field.end;
    return found;
}

const std::byte* WireReader::search(Level& level, std::size_t name) {
    if (level.field.begin == level.field.end) return nullptr;
    if (level.searched >= searched_before_indexing) return search_index(level, name);

    const auto wrap = [&](const std::byte* at) { return at == level.field.end ? level.field.begin : at; };
    const std::byte* const start = wrap(level.next);
    for (const std::byte* at = start;;) {
        const WireField field = field_at(at);
        if (field.name == name) return at;
        ++level.searched;
        at = wrap(field.end);
        if (at == start) return nullptr;
    }
}

const std::byte* WireReader::search_index(const Level& level, std::size_t name) {
    const bool unbuilt = index_.size() == level.index_begin;
    for (const std::byte* at = level.field.begin; unbuilt && at != level.field.end;) {
        const WireField field = field_at(at);
        index_.push_back({field.name, at});
        at = field.end;
    }
    const std::span index(index_.begin() + level.index_begin, index_.end());
    if (unbuilt) std::sort(index.begin(), index.end());

    for (const std::byte* const from : {level.next, level.field.begin}) {
        const auto found = std::lower_bound(index.begin(), index.end(), IndexEntry{name, from});
        if (found != index.end() && found->name == name) return found->field;
    }
    return nullptr;
}

bool WireReader::on_integer(std::string_view name, std::int64_t& value) {
    return read(name, [this, &value](const WireField& field, std::string_view own) {
        if (!field.is_integer()) return take_whole_real(field.kind, field.bits, own, value);
        value = field.integer();
        return true;
    });
}

TACTUS_RARE bool WireReader::take_whole_real(WireKind kind, std::uint64_t bits, std::string_view name,
                                             std::int64_t& value) {
    const WireField field{.kind = kind, .bits = bits};
    const double number = field.real();
    if (!field.is_real() || !(number >= -0x1p63 && number < 0x1p63) || std::floor(number) != number)
        return wrong_kind(name, kind, WireKind::integer);
    value = static_cast<std::int64_t>(number);
    return true;
}

bool WireReader::on_real(std::string_view name, float& value) {
    return read(name, [this, &value](const WireField& field, std::string_view own) {
        if (field.kind == WireKind::f32) {
            value = field.single();
        } else if (field.is_integer()) {
            value = static_cast<float>(field.integer());
        } else if (!field.is_real()) {
            return wrong_kind(own, field.kind, WireKind::f32);
        } else if (std::isfinite(field.real()) &&
                   std::abs(field.real()) > std::numeric_limits<float>::max()) {
            mismatch(own);
            return false;
        } else {
            value = static_cast<float>(field.real());
        }
        return true;
    });
}

bool WireReader::on_real(std::string_view name, double& value) {
    return read(name, [this, &value](const WireField& field, std::string_view own) {
        if (!field.is_real() && !field.is_integer()) return wrong_kind(own, field.kind, WireKind::f64);
        value = field.is_real() ? field.real() : static_cast<double>(field.integer());
        return true;
    });
}

bool WireReader::on_text(std::string_view name, std::string_view& value) {
    return read(name, [this, &value](const WireField& field, std::string_view own) {
        if (field.kind != WireKind::text) return wrong_kind(own, field.kind, WireKind::text);
        value = field.text();
        return true;
    });
}

// The file's depth has been checked, so levels_ cannot overflow.
bool WireReader::open(std::string_view name, WireKind kind) {
    return read(name, [this, kind](const WireField& field, std::string_view own) {
        if (field.kind != kind) return wrong_kind(own, field.kind, kind);
        ++depth_;
        *++level_ = {.field = field,
                     .next = field.begin,
                     .quick_end = field.end,
                     .index_begin = index_.size(),
                     .read_begin = read_.size()};
        return true;
    });
}

// A file states no counts, so it cannot claim more elements than it has.
bool WireReader::on_list(std::string_view name, std::size_t& size) {
    if (!open(name, WireKind::list)) return false;
    const WireField& list = level_->field;
    size = 0;
    for (const std::byte* at = list.begin; at != list.end; at = field_at(at).end) ++size;
    return true;
}

void WireReader::on_close() {
    if (depth_ == 0) return;
    const Level& level = *level_;
    if ((level.next != level.field.end || level.left_order_at != nullptr) && is_noted()) note_unread();
    index_.truncate(level.index_begin);
    read_.truncate(level.read_begin);
    former_names_.clear();
    --depth_;
    --level_;
}

void WireReader::mismatch(std::string_view name) {
    if (begin_mismatch(name)) message_ += "the saved value does not fit the field's type";
}

TACTUS_RARE bool WireReader::wrong_kind(std::string_view name, WireKind found, WireKind wanted) {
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

void WireReader::take_notes(FieldNotes* notes, std::string_view subject) noexcept {
    notes_ = notes;
    subject_ = subject;
    notes_depth_ = depth_;
}

TACTUS_NOINLINE void WireReader::note_unread() {
    const Level& level = *level_;
    if (level.field.kind == WireKind::list) return;
    const std::span read(read_.begin() + level.read_begin, read_.end());
    std::ranges::sort(read);
    for (const std::byte* at = level.left_order_at != nullptr ? level.left_order_at : level.next;
         at != level.field.end;) {
        const WireField field = field_at(at);
        if (!std::ranges::binary_search(read, at))
            note(Adjustment::Kind::field_unread, file_.name(field.name));
        at = field.end;
    }
}

// The elements of a list share one path.
void WireReader::note(Adjustment::Kind kind, std::string_view name) {
    if (notes_->listed.size() > FieldNotes::most) return;
    constexpr std::size_t longest_key = 256;
    const std::span inner(&levels_[notes_depth_ + 1] + 1, depth_ - notes_depth_ - 1);
    std::uint64_t key = hash_step(hash_text(subject_),
                                  hash_text(name.substr(0, longest_key)) + static_cast<std::uint64_t>(kind));
    for (const Level& level : inner) key = hash_step(key, level.field.name);
    if (notes_->listed.find(key) != 0) return;
    notes_->listed.set(key, 1);

    std::pmr::string text(subject_, notes_->adjustments.get_allocator());
    for (const Level& level : inner) {
        if (level.field.name == 0) text += "[]";
        if (level.field.name != 0) append_path_name(text, file_.name(level.field.name));
    }
    append_path_name(text, name);
    text += kind == Adjustment::Kind::field_unread ? " is in the save, and nothing reads it"
                                                   : " is not in the save, and gets its default";
    if (notes_->listed.size() > FieldNotes::most) text += "; further fields are not listed";
    notes_->adjustments.push_back({.kind = kind, .text = std::move(text)});
}

}  // namespace tactus::detail
