// Walks two files side by side. A path is put together only once a difference is found.

#include "persist/wire.hpp"

#include <cstdio>

namespace tactus::detail {
namespace {

using MaybeField = std::optional<WireField>;

MaybeField next_field(const std::byte* at, const WireField& parent) noexcept {
    return at == parent.end ? MaybeField{} : field_at(at);
}

MaybeField find_field(const WireFile& file, const WireField& parent, const std::byte* from,
                      std::string_view name) noexcept {
    MaybeField field = next_field(from, parent);
    while (field && file.name(field->name) != name) field = next_field(field->end, parent);
    return field;
}

bool same_value(const WireField& a, const WireField& b) noexcept {
    if (a.is_integer() && b.is_integer()) return a.bits == b.bits;
    if (a.kind == WireKind::f32 && b.kind == a.kind)
        return portable_bits(a.single()) == portable_bits(b.single());
    if (a.is_real() && b.is_real()) return portable_bits(a.real()) == portable_bits(b.real());
    return a.kind == WireKind::text && b.kind == a.kind && a.text() == b.text();
}

void append_value(std::pmr::string& out, const MaybeField& field) {
    if (!field) {
        out += "absent";
    } else if (field->is_integer()) {
        Piece(field->integer()).append_to(out);
    } else if (field->is_real()) {
        std::array<char, 32> digits{};
        const int precision = field->kind == WireKind::f32 ? 9 : 17;
        std::snprintf(digits.data(), digits.size(), "%.*g", precision, field->real());
        out += digits.data();
    } else if (field->kind == WireKind::text) {
        out += '"';
        append_text(out, field->text());
        out += '"';
    } else {
        out += describe(field->kind);
    }
}

// What a field is matched by: its name in a record, or its id in the list of nodes.
struct MatchKey {
    std::string_view name;
    std::uint64_t id = 0;

    auto operator<=>(const MatchKey&) const noexcept = default;
};

// The fields of a record or a list, from one of the files.
class Side {
public:
    Side(const WireFile& of, const WireField& parent, bool by_id, Memory* memory)
        : file(of), field(next_field(parent.begin, parent)), parent_(parent), by_id_(by_id), keys_(memory) {}

    void advance() noexcept {
        field = next_field(field->end, parent_);
        ++position;
    }
    [[nodiscard]] MatchKey key() const noexcept { return key_of(*field); }
    // Whether a field after this one has that key.
    bool has_later(const MatchKey& wanted) {
        if (keys_.empty()) {
            each_field(parent_, [&](const WireField& one) { keys_.emplace_back(key_of(one), keys_.size()); });
            std::ranges::sort(keys_);
        }
        const auto found = std::ranges::upper_bound(keys_, std::pair(wanted, position));
        return found != keys_.end() && found->first == wanted;
    }

    const WireFile& file;
    MaybeField field;
    std::size_t position = 0;

private:
    [[nodiscard]] MatchKey key_of(const WireField& one) const noexcept {
        const MaybeField id =
            by_id_ && one.kind == WireKind::record ? next_field(one.begin, one) : MaybeField();
        return {file.short_name(one.name), id ? id->bits : 0};
    }

    WireField parent_;
    bool by_id_;
    std::pmr::vector<std::pair<MatchKey, std::size_t>> keys_;  // sorted, once they are needed
};

class Comparison {
public:
    // With `knows_saves`, the root's `nodes` are matched by their ids, and named by their data.
    Comparison(const WireFile& a, const WireFile& b, std::size_t most, bool knows_saves,
               std::pmr::vector<std::pmr::string>& found)
        : a_(a), b_(b), most_(most), knows_saves_(knows_saves), found_(found) {}

    // Compares those fields of the roots whose names are `wanted`.
    void compare_roots(auto wanted) { compare(a_.root(), b_.root(), 0, wanted); }

    bool counts_lone_fields = true;  // of a record. Without it, their order does not count either.

private:
    struct Step {
        const WireFile* file = nullptr;
        WireField field;
        std::size_t index = 0;
        bool in_list = false;
        std::optional<MaybeField> label{};  // once it has been looked for
    };

    static bool any_name(std::string_view /*name*/) noexcept { return true; }

    void compare(const WireField& parent_a, const WireField& parent_b, std::size_t depth,
                 bool (*wanted)(std::string_view)) {
        const bool in_list = parent_a.kind == WireKind::list;
        const bool by_id = knows_saves_ && in_list && depth == 1 && a_.name(parent_a.name) == "nodes";
        Memory* const memory = found_.get_allocator().resource();
        Side a(a_, parent_a, by_id, memory);
        Side b(b_, parent_b, by_id, memory);
        while ((a.field || b.field) && found_.size() < most_) {
            MaybeField left = a.field;
            MaybeField right = b.field;
            bool has_moved = false;
            if (left && right && a.key() != b.key()) {
                const bool left_follows = b.has_later(a.key());
                has_moved = left_follows && a.has_later(b.key());
                (left_follows && !has_moved ? left : right).reset();
            }
            const Side& shown = left ? a : b;
            steps_[depth] = {
                .file = &shown.file, .field = *shown.field, .index = shown.position, .in_list = in_list};
            const bool takes_right = right.has_value();
            if (has_moved && !counts_lone_fields) {
                right = find_field(b_, parent_b, parent_b.begin, a_.name(a.field->name));
                has_moved = false;
            }
            const bool counts = counts_lone_fields || in_list || (left && right);
            if (counts && wanted(shown.file.name(shown.field->name)))
                compare_pair(left, right, has_moved, depth);
            if (left) a.advance();
            if (takes_right) b.advance();
        }
    }

    void compare_pair(const MaybeField& a, const MaybeField& b, bool has_moved, std::size_t depth) {
        if (a && b && a->kind == b->kind && a->kind >= WireKind::record)
            return compare(*a, *b, depth + 1, any_name);
        if (a && b && same_value(*a, *b)) return;
        std::pmr::string& out = found_.emplace_back();
        write_path(out, depth);
        if (has_moved) return void(out += "the fields are in a different order");
        append_value(out, a);
        out += " != ";
        append_value(out, b);
    }

    [[nodiscard]] MaybeField label_of(const Step& step) const noexcept {
        const auto inside = [&](const MaybeField& record, std::string_view name) {
            const bool has_fields = record && record->kind == WireKind::record;
            return has_fields ? find_field(*step.file, *record, record->begin, name) : MaybeField();
        };
        MaybeField name = inside(step.field, "name");
        if (!name && knows_saves_) name = inside(inside(step.field, "data"), "name");
        if (!name && knows_saves_) name = inside(step.field, "kind");
        return name && name->kind == WireKind::text && !name->text().empty() ? name : MaybeField();
    }

    void write_path(std::pmr::string& out, std::size_t depth) {
        for (Step& step : std::span(steps_).first(depth + 1)) {
            if (!step.in_list) {
                append_path_name(out, step.file->name(step.field.name));
                continue;
            }
            append_path_index(out, step.index);
            if (!step.label) step.label.emplace(label_of(step));
            if (!*step.label) continue;
            out += '(';
            append_value(out, *step.label);
            out += ')';
        }
        out += ": ";
    }

    const WireFile& a_;
    const WireFile& b_;
    std::size_t most_;
    bool knows_saves_;
    std::pmr::vector<std::pmr::string>& found_;
    std::array<Step, wire_max_depth + 1> steps_{};
};

// Whether both can be read; else this adds the cause to `found`.
bool are_sound(const WireFile& first, const WireFile& second, std::pmr::vector<std::pmr::string>& found) {
    if (first.fault() != WireFault::none) {
        found.emplace_back("the first file cannot be read: ").append(first.message());
    } else if (second.fault() != WireFault::none) {
        found.emplace_back("the second file cannot be read: ").append(second.message());
    }
    return found.empty();
}

}  // namespace

std::pmr::string first_difference(std::pmr::memory_resource* memory, std::span<const std::byte> a,
                                  std::span<const std::byte> b) {
    const WireFile first(memory, a);
    const WireFile second(memory, b);
    std::pmr::vector<std::pmr::string> found(memory);
    if (are_sound(first, second, found))
        Comparison(first, second, 1, false, found).compare_roots([](std::string_view) { return true; });
    return found.empty() ? std::pmr::string(memory) : std::move(found.front());
}

std::pmr::vector<std::pmr::string> differences(std::pmr::memory_resource* memory,
                                               std::span<const std::byte> a, std::span<const std::byte> b,
                                               std::size_t most) {
    const WireFile first(memory, a);
    const WireFile second(memory, b);
    std::pmr::vector<std::pmr::string> found(memory);
    if (!are_sound(first, second, found)) return found;
    Comparison comparison(first, second, most, true, found);
    comparison.compare_roots([](std::string_view name) { return name == "game"; });
    comparison.compare_roots([](std::string_view name) { return name != "game"; });
    const std::uint32_t left = first.preamble().game_version;
    const std::uint32_t right = second.preamble().game_version;
    if (left != right && found.size() < most)
        found.push_back(join(*memory, {"game_version: ", left, " != ", right}));
    return found;
}

std::pmr::vector<std::pmr::string> differences_in_data(std::pmr::memory_resource* memory,
                                                       std::span<const std::byte> a,
                                                       std::span<const std::byte> b, std::size_t most) {
    const WireFile first(memory, a);
    const WireFile second(memory, b);
    std::pmr::vector<std::pmr::string> found(memory);
    if (!are_sound(first, second, found)) return found;
    Comparison comparison(first, second, most, true, found);
    comparison.counts_lone_fields = false;
    comparison.compare_roots([](std::string_view name) { return name == "game"; });
    return found;
}

}  // namespace tactus::detail
