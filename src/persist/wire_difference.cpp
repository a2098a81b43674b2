// Walks two files side by side. The path is put together only once a difference is found.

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

class Comparison {
public:
    Comparison(const WireFile& a, const WireFile& b, std::pmr::string& out) : a_(a), b_(b), out_(out) {}

    // Compares the fields of two records or lists; true once a difference has been written.
    bool differ(const WireField& parent_a, const WireField& parent_b, std::size_t depth) {
        const bool in_list = parent_a.kind == WireKind::list;
        MaybeField a = next_field(parent_a.begin, parent_a);
        MaybeField b = next_field(parent_b.begin, parent_b);
        for (std::size_t index = 0; a || b; ++index) {
            if (a && b && a_.name(a->name) != b_.name(b->name)) {
                if (!find_field(b_, parent_b, b->end, a_.name(a->name))) {
                    b.reset();
                } else if (!find_field(a_, parent_a, a->end, b_.name(b->name))) {
                    a.reset();
                } else {
                    steps_[depth] = {.file = &a_, .field = *a};
                    write_path(depth);
                    out_ += "the fields are in a different order";
                    return true;
                }
            }
            steps_[depth] = {.file = a ? &a_ : &b_, .field = a ? *a : *b, .index = index, .in_list = in_list};
            if (a && b && a->kind == b->kind && a->kind >= WireKind::record) {
                if (differ(*a, *b, depth + 1)) return true;
            } else if (!a || !b || !same_value(*a, *b)) {
                write_path(depth);
                append_value(out_, a);
                out_ += " != ";
                append_value(out_, b);
                return true;
            }
            a = next_field(a->end, parent_a);
            b = next_field(b->end, parent_b);
        }
        return false;
    }

private:
    struct Step {
        const WireFile* file = nullptr;
        WireField field;
        std::size_t index = 0;
        bool in_list = false;
    };

    void write_path(std::size_t depth) {
        for (const Step& step : std::span(steps_).first(depth + 1)) {
            if (!step.in_list) {
                append_path_name(out_, step.file->name(step.field.name));
                continue;
            }
            append_path_index(out_, step.index);
            if (step.field.kind != WireKind::record) continue;
            const MaybeField name = find_field(*step.file, step.field, step.field.begin, "name");
            if (name && name->kind == WireKind::text && !name->text().empty()) {
                out_ += '(';
                append_value(out_, name);
                out_ += ')';
            }
        }
        out_ += ": ";
    }

    const WireFile& a_;
    const WireFile& b_;
    std::pmr::string& out_;
    std::array<Step, wire_max_depth + 1> steps_{};
};

}  // namespace

std::pmr::string first_difference(std::pmr::memory_resource* memory, std::span<const std::byte> a,
                                  std::span<const std::byte> b) {
    const WireFile first(memory, a);
    const WireFile second(memory, b);
    std::pmr::string out(memory);
    if (first.fault() != WireFault::none) {
        out.append("the first file cannot be read: ").append(first.message());
    } else if (second.fault() != WireFault::none) {
        out.append("the second file cannot be read: ").append(second.message());
    } else {
        Comparison(first, second, out).differ(first.root(), second.root(), 0);
    }
    return out;
}

}  // namespace tactus::detail
