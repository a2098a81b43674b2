#pragma once

// The animated fields of one entity: one for each sort of value and each way to reach it.

#include <tactus/tactus.hpp>

#include <array>
#include <cstdint>
#include <string_view>
#include <tuple>

namespace release {

namespace tc = tactus;

template <class Number>
struct Pair {
    Number x = 0, y = 0;
};
using Point = Pair<float>;

template <class Number>
struct Colour {
    Number r = 0, g = 0, b = 0, a = 0;
};

struct Zoom {
    float factor = 1;
    void visit(tc::Visitor& v) { v("factor", factor); }
};

}  // namespace release

template <>
struct tactus::ValueTraits<release::Zoom> {
    static release::Zoom blend(const release::Zoom& from, const release::Zoom& to, float t) {
        return {from.factor + ((to.factor - from.factor) * t * t)};
    }
};

namespace release {

using Triple = std::array<float, 3>;
using Rotation = std::array<float, 4>;

struct Body {
    float x = 0;
    float alpha = 1;
    Point position;
    Triple size{1, 1, 1};
    float angle = 0;
    float fragile = 0;
    Point wrapped;
    Colour<float> tint;
    Colour<std::uint8_t> paint;
    Rotation rotation{0, 0, 0, 1};
    double bearing = 0;
    Pair<double> far;
    Pair<std::int16_t> cell;
    std::int32_t score = 0;
    std::int64_t wealth = 0;
    bool shown = false;
    Zoom zoom;
    float loose = 0;
    Point loose_point;

    bool missing = false;  // the accessor of `fragile` finds nothing

    void visit(tc::Visitor& v);
};

enum class Access : std::uint8_t { pointer, reference, getter_and_setter, sometimes_null, no_property };

template <class T>
struct Field {
    using Value = T;

    std::string_view name;
    T Body::* member = nullptr;
    Access access = Access::pointer;
    tc::Blend blend = tc::Blend::standard;
};

// The first `common_fields` are what most games move.
inline constexpr int common_fields = 5;
inline constexpr std::tuple fields{
    Field<float>{"x", &Body::x},
    Field<float>{"alpha", &Body::alpha, Access::reference},
    Field<Point>{"position", &Body::position},
    Field<Triple>{"size", &Body::size, Access::reference},
    Field<float>{"angle", &Body::angle, Access::pointer, tc::Blend::degrees},
    Field<float>{"fragile", &Body::fragile, Access::sometimes_null},
    Field<Point>{"wrapped", &Body::wrapped, Access::getter_and_setter},
    Field<Colour<float>>{"tint", &Body::tint},
    Field<Colour<std::uint8_t>>{"paint", &Body::paint, Access::pointer, tc::Blend::oklab},
    Field<Rotation>{"rotation", &Body::rotation, Access::pointer, tc::Blend::quaternion},
    Field<double>{"bearing", &Body::bearing, Access::getter_and_setter, tc::Blend::radians},
    Field<Pair<double>>{"far", &Body::far},
    Field<Pair<std::int16_t>>{"cell", &Body::cell},
    Field<std::int32_t>{"score", &Body::score},
    Field<std::int64_t>{"wealth", &Body::wealth},
    Field<bool>{"shown", &Body::shown},
    Field<Zoom>{"zoom", &Body::zoom},
    Field<float>{"loose", &Body::loose, Access::no_property},
    Field<Point>{"loose_point", &Body::loose_point, Access::no_property},
};
inline constexpr int property_fields = std::tuple_size_v<decltype(fields)> - 2;

template <class F>
void for_each_field(F function) {
    std::apply([&](const auto&... field) { (function(field), ...); }, fields);
}

template <class F>
void with_field(int index, F function) {
    for_each_field([&](const auto& field) {
        if (index-- == 0) function(field);
    });
}

inline void Body::visit(tc::Visitor& v) {
    for_each_field([&](const auto& field) { v(field.name, this->*field.member); });
    v("missing", missing);
}

}  // namespace release
