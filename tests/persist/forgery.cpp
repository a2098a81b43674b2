#include "persist/forgery.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <random>

namespace world {
namespace {

using namespace std::chrono_literals;
using tc::detail::WireKind;

Field parse_field(const tc::detail::WireFile& file, const tc::detail::WireField& wire) {
    Field field{.name = std::string(file.name(wire.name)), .kind = wire.kind};
    if (wire.is_integer()) {
        field.kind = WireKind::integer;
        field.integer = wire.integer();
    } else if (wire.is_real()) {
        field.real = wire.real();
    } else if (wire.kind == WireKind::text) {
        field.text = wire.text();
    } else {
        for (const std::byte* at = wire.begin; at != wire.end; at = tc::detail::field_at(at).end)
            field.fields.push_back(parse_field(file, tc::detail::field_at(at)));
    }
    return field;
}

void write_field(tc::detail::WireWriter& writer, Field& field) {
    std::string_view text = field.text;
    std::size_t size = field.fields.size();
    if (field.kind == WireKind::integer) {
        writer.integer(field.name, field.integer);
    } else if (field.kind == WireKind::f32 && std::abs(field.real) <= std::numeric_limits<float>::max()) {
        auto single = static_cast<float>(field.real);
        writer.real(field.name, single);
    } else if (field.kind < WireKind::text) {
        writer.real(field.name, field.real);
    } else if (field.kind == WireKind::text) {
        writer.text(field.name, text);
    } else if (field.kind == WireKind::list ? writer.open_list(field.name, size)
                                            : writer.open_record(field.name)) {
        for (Field& child : field.fields) write_field(writer, child);
        writer.close();
    }
}

struct Place {
    Field* parent;
    Field* field;
    std::string_view name;  // for an element, its list's
};

void list_places(Field& parent, std::vector<Place>& places) {
    for (Field& field : parent.fields) {
        places.push_back({&parent, &field, field.name.empty() ? parent.name : field.name});
        list_places(field, places);
    }
}

void change_number(Field& field, std::mt19937_64& random) {
    constexpr std::int64_t most = tc::forever.flicks();
    constexpr std::array<std::int64_t, 9> edges{0,        1,         -1,        most,      most - 1,
                                                most / 2, -most / 2, INT64_MAX, UINT32_MAX};
    constexpr std::array reals{0.0,
                               -1.0,
                               1e-30,
                               1e6,
                               3e38,
                               1e300,
                               std::numeric_limits<double>::infinity(),
                               std::numeric_limits<double>::quiet_NaN()};
    const auto bits = static_cast<std::uint64_t>(field.integer);
    const std::array<std::uint64_t, 5> choices{bits + 1, bits - 1,
                                               bits ^ (std::uint64_t{1} << (random() % 5)), random() % 16,
                                               static_cast<std::uint64_t>(edges.at(random() % edges.size()))};
    field.integer = static_cast<std::int64_t>(choices.at(random() % choices.size()));
    field.real = reals.at(random() % reals.size());
}

}  // namespace

Field& Field::operator[](std::string_view path) {
    const std::size_t dot = path.find('.');
    const std::string step(path.substr(0, dot));
    auto index = static_cast<std::size_t>(std::ranges::find(fields, step, &Field::name) - fields.begin());
    if (kind == WireKind::list) index = std::stoul(step);
    return dot == std::string_view::npos ? fields.at(index) : fields.at(index)[path.substr(dot + 1)];
}

Field& Field::add_to_node(std::string_view field_name) {
    constexpr std::array<std::string_view, 11> order{"id",  "owner", "kind", "entity",   "clock", "flags",
                                                     "seq", "due",   "tag",  "watchers", "data"};
    const auto place = std::ranges::find_if(fields, [&](const Field& field) {
        return std::ranges::find(order, field.name) >= std::ranges::find(order, field_name);
    });
    if (place != fields.end() && place->name == field_name) return *place;
    return *fields.insert(place, {.name = std::string(field_name), .kind = WireKind::integer});
}

Field parse(const Bytes& bytes) {
    const tc::detail::WireFile file(std::pmr::new_delete_resource(), bytes);
    if (file.fault() != tc::detail::WireFault::none) return {};
    Field root = parse_field(file, file.root());
    root.integer = file.preamble().format;
    return root;
}

Bytes serialise(Field& root) {
    tc::detail::WireWriter writer(std::pmr::new_delete_resource());
    for (Field& field : root.fields) write_field(writer, field);
    const std::pmr::vector<std::byte> written = writer.finish();
    Bytes bytes(written.begin(), written.end());
    if (root.integer != 1 || bytes.empty()) return bytes;
    bytes.erase(bytes.begin() + tc::detail::wire_envelope_size,
                bytes.begin() + tc::detail::wire_preamble_size);
    bytes[tc::detail::wire_version_offset] = std::byte{1};
    tc::detail::reseal(bytes);
    return bytes;
}

void mutate(Field& root, std::uint64_t seed) {
    std::mt19937_64 random(seed);
    std::vector<Place> places;
    list_places(root, places);
    if (places.empty()) return;
    // A name is picked first, so that rare fields get their turn.
    std::vector<std::string_view> names;
    names.reserve(places.size());
    for (const Place& place : places) names.push_back(place.name);
    std::ranges::sort(names);
    names.erase(std::unique(names.begin(), names.end()), names.end());
    const std::string_view name =
        random() % 2 == 0 ? names[random() % names.size()] : places[random() % places.size()].name;
    std::erase_if(places, [&](const Place& place) { return place.name != name; });

    const Place chosen = places[random() % places.size()];
    Field other = *places[random() % places.size()].field;
    std::vector<Field>& siblings = chosen.parent->fields;
    const auto position = siblings.begin() + (chosen.field - siblings.data());
    const std::uint64_t how = random() % 12;
    if (how == 0) {
        siblings.erase(position);
    } else if (how == 1) {
        siblings.insert(position, std::move(other));
    } else if (how == 2) {
        std::iter_swap(position, siblings.begin() + static_cast<std::ptrdiff_t>(random() % siblings.size()));
    } else if (how == 3) {
        // A record gains a field that it had left out.
        std::vector<Place> all;
        list_places(root, all);
        std::erase_if(all, [&](const Place& place) { return place.parent->name != chosen.parent->name; });
        std::vector<Field>& gainer = all[random() % all.size()].parent->fields;
        gainer.insert(gainer.begin() + static_cast<std::ptrdiff_t>(random() % gainer.size()),
                      std::move(other));
    } else if (how < 6 || chosen.field->kind >= WireKind::text) {
        *chosen.field = std::move(other);
    } else {
        change_number(*chosen.field, random);
    }
}

}  // namespace world
