#include "motion/maths.hpp"

namespace tactus::detail {
namespace {

using namespace maths;

// ---- Colours

using Matrix = std::array<Point, 3>;

// Oklab is a linear map of the cube roots of these cone responses, so it is enough to blend the roots.
constexpr Matrix light_to_cones{{{0.4122214708, 0.5363325363, 0.0514459929, 0},
                                 {0.2119034982, 0.6806995451, 0.1073969566, 0},
                                 {0.0883024619, 0.2817188376, 0.6299787005, 0}}};
constexpr Matrix cones_to_light{{{4.0767416621, -3.3077115913, 0.2309699292, 0},
                                 {-1.2684380046, 2.6097574011, -0.3413193965, 0},
                                 {-0.0041960863, -0.7034186147, 1.7076147010, 0}}};

Point transform(const Matrix& matrix, const Point& colour) noexcept {
    return {dot(matrix[0], colour), dot(matrix[1], colour), dot(matrix[2], colour), colour[3]};
}

template <class Function>
Point map_rgb(const Point& colour, Function function) noexcept {
    return {function(colour[0]), function(colour[1]), function(colour[2]), colour[3]};
}

double decode_srgb(double c) noexcept {
    return c <= 0.04045 ? c / 12.92 : maths::pow((c + 0.055) / 1.055, 2.4);
}

double encode_srgb(double light) noexcept {
    return light <= 0.0031308 ? light * 12.92 : 1.055 * maths::pow(light, 1 / 2.4) - 0.055;
}

Point into_colour_space(Blend blend, const Point& colour) noexcept {
    const Point light = map_rgb(colour, decode_srgb);
    return blend == Blend::oklab ? map_rgb(transform(light_to_cones, light), maths::cbrt) : light;
}

Point out_of_colour_space(Blend blend, const Point& mixed) noexcept {
    const auto cube = [](double root) { return root * root * root; };
    return map_rgb(blend == Blend::oklab ? transform(cones_to_light, map_rgb(flush(mixed), cube)) : mixed,
                   encode_srgb);
}

// ---- Angles

double full_turn(Blend blend) noexcept {
    return traits_of(blend).in_radians ? 2 * pi : 360;
}

double wrap(double angle, double least, double turn) noexcept {
    return angle - turn * std::floor((angle - least) / turn);
}

// The signed angle to travel. A difference that already goes the right way, a whole turn included, is kept.
double arc(Blend blend, double from, double to) noexcept {
    const double turn = full_turn(blend);
    const double most = turn * (1 + 1e-6);  // a float's pi is a little more than pi
    const double difference = to - from;
    const double sign = traits_of(blend).direction;
    if (sign == 0) return std::abs(difference) <= most / 2 ? difference : wrap(difference, -turn / 2, turn);
    const double forward = sign * difference;
    return sign * (forward >= 0 && forward <= most ? forward : wrap(forward, 0, turn));
}

// ---- Rotations

Point unit_rotation(Blend blend, const Point& q) noexcept {
    const double size = length(q);
    if (size > negligible) return flush(q * (1 / size));
    return blend == Blend::quaternion ? Point{0, 0, 0, 1} : Point{1, 0, 0, 0};
}

struct Arc {
    Point from;
    Point to;
    double angle;  // between the two as vectors, which is half the rotation
};

Arc shortest_arc(Blend blend, const Point& from, const Point& to) noexcept {
    const Point a = unit_rotation(blend, from);
    Point b = unit_rotation(blend, to);
    if (dot(a, b) < 0) b = b * -1;
    return {a, b, 2 * maths::atan2(length(a - b), length(a + b))};
}

// Hamilton's product, in the order x, y, z, w.
Point product(const Point& a, const Point& b) noexcept {
    return {a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
            a[3] * b[1] - a[0] * b[2] + a[1] * b[3] + a[2] * b[0],
            a[3] * b[2] + a[0] * b[1] - a[1] * b[0] + a[2] * b[3],
            a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2]};
}

}  // namespace

const char* blend_fault(Blend blend, int count) noexcept {
    if (static_cast<std::size_t>(blend) >= blend_traits.size()) return "the blend is unknown";
    if (traits_of(blend).space == BlendSpace::colour && count != 3 && count != 4)
        return "a colour blend needs a value of 3 or 4 components";
    if (is_rotation(blend) && count != 4) return "a quaternion blend needs a value of 4 components";
    return nullptr;
}

Blending::Blending(Blend blend, const Point& from, const Point& to) noexcept
    : from_(flush(from)), to_(flush(to)), blend_(blend) {
    if (traits_of(blend).space == BlendSpace::colour) {
        // Overshoot, and Oklab's straight lines, can leave the gamut. Ends that lie outside it widen it.
        for (std::size_t i = 0; i < 3; ++i) {
            low_[i] = std::min({0.0, from_[i], to_[i]});
            high_[i] = std::max({1.0, from_[i], to_[i]});
        }
        for (Point* end : {&from_, &to_}) *end = into_colour_space(blend, *end);
    } else if (is_rotation(blend)) {
        const Arc way = shortest_arc(blend, from_, to_);
        from_ = way.from;
        to_ = way.to;
        if (way.angle < 1e-8) return;
        low_[0] = way.angle / (2 * pi);
        high_[0] = 1 / sin_turns(low_[0]);
    }
    for (std::size_t i = 0; is_angle(blend) && i < to_.size(); ++i) {
        const double turn = full_turn(blend);
        const double travel = arc(blend, from_[i], to_[i]);
        low_[i] = std::min(from_[i], to_[i]) >= 0 && std::max(from_[i], to_[i]) <= turn ? 0 : -turn / 2;
        // Only a way that crosses the seam of the range that the ends are in is wrapped.
        const bool in_range =
            std::min(from_[i], to_[i]) >= low_[i] && std::max(from_[i], to_[i]) <= low_[i] + turn;
        if (in_range && travel != to_[i] - from_[i]) high_[i] = turn;
        to_[i] = travel;
    }
}

Point Blending::at(double t) const noexcept {
    const BlendSpace space = traits_of(blend_).space;
    if (space == BlendSpace::rotation && low_[0] != 0)
        return (from_ * sin_turns((1 - t) * low_[0]) + to_ * sin_turns(t * low_[0])) * high_[0];
    Point point = space == BlendSpace::angle ? from_ + to_ * t : lerp(from_, to_, t);
    if (space == BlendSpace::colour) {
        point = out_of_colour_space(blend_, point);
        for (std::size_t i = 0; i < 3; ++i) point[i] = std::min(std::max(point[i], low_[i]), high_[i]);
    }
    for (std::size_t i = 0; space == BlendSpace::angle && i < point.size(); ++i) {
        if (high_[i] != 0) point[i] = wrap(point[i], low_[i], high_[i]);
    }
    return point;
}

Point blend_points(Blend blend, const Point& from, const Point& to, double t) noexcept {
    t = flush(t);
    return t == 0 ? from : t == 1 ? to : Blending(blend, from, to).at(t);
}

Point blend_way(Blend blend, const Point& from, const Point& to) noexcept {
    Point way = to - from;
    for (std::size_t i = 0; is_angle(blend) && i < way.size(); ++i) way[i] = arc(blend, from[i], to[i]);
    return way;
}

double blend_distance(Blend blend, const Point& from, const Point& to) noexcept {
    const Point a = flush(from);
    const Point b = flush(to);
    if (is_rotation(blend)) return 2 * shortest_arc(blend, a, b).angle;
    return length(blend_way(blend, a, b));
}

Point blend_offset(Blend blend, const Point& from, const Point& offset) noexcept {
    if (!is_rotation(blend)) return flush(from) + flush(offset);
    const Point a = unit_rotation(blend, flush(offset));
    const Point b = unit_rotation(blend, flush(from));
    if (blend == Blend::quaternion) return product(a, b);
    const Point q = product({a[1], a[2], a[3], a[0]}, {b[1], b[2], b[3], b[0]});
    return {q[3], q[0], q[1], q[2]};
}

}  // namespace tactus::detail
