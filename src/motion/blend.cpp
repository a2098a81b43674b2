#include "motion/maths.hpp"
#include "motion/shapes.hpp"

#include <algorithm>

namespace tactus::detail {
namespace {

using namespace maths;

bool is_colour(Blend blend) noexcept {
    return blend == Blend::linear_light || blend == Blend::oklab;
}
bool is_angle(Blend blend) noexcept {
    return blend >= Blend::degrees && blend <= Blend::radians_decreasing;
}
bool is_rotation(Blend blend) noexcept {
    return blend == Blend::quaternion || blend == Blend::quaternion_w_first;
}

// ---- Colours

using Matrix = std::array<Point, 3>;

// Oklab is a linear map of the cube roots of these cone responses, so blending the roots is blending in
// Oklab.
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

Point blend_colours(Blend blend, const Point& from, const Point& to, double t) noexcept {
    const Point a = map_rgb(from, decode_srgb);
    const Point b = map_rgb(to, decode_srgb);
    Point light = lerp(a, b, t);
    if (blend == Blend::oklab) {
        const auto roots = [](const Point& p) { return map_rgb(transform(light_to_cones, p), maths::cbrt); };
        const Point mixed = flush(lerp(roots(a), roots(b), t));
        light = transform(cones_to_light, map_rgb(mixed, [](double root) { return root * root * root; }));
    }
    // Overshoot, and Oklab's straight lines, can leave the gamut. Ends that lie outside it widen it.
    Point colour = map_rgb(light, encode_srgb);
    for (std::size_t i = 0; i < 3; ++i) {
        colour[i] =
            std::min(std::max(colour[i], std::min({0.0, from[i], to[i]})), std::max({1.0, from[i], to[i]}));
    }
    return colour;
}

// ---- Angles

double full_turn(Blend blend) noexcept {
    return blend >= Blend::radians ? 2 * pi : 360;
}

double wrap(double angle, double least, double turn) noexcept {
    return angle - turn * std::floor((angle - least) / turn);
}

// The signed angle to travel. A difference that already goes the right way, a whole turn included, is kept.
double arc(Blend blend, double from, double to) noexcept {
    const double turn = full_turn(blend);
    const double most = turn * (1 + 1e-6);  // a float's pi is a little more than pi
    const double difference = to - from;
    if (blend == Blend::degrees || blend == Blend::radians) {
        return std::abs(difference) <= most / 2 ? difference : wrap(difference, -turn / 2, turn);
    }
    const double sign = blend == Blend::degrees_increasing || blend == Blend::radians_increasing ? 1 : -1;
    const double forward = sign * difference;
    return sign * (forward >= 0 && forward <= most ? forward : wrap(forward, 0, turn));
}

double blend_angles(Blend blend, double from, double to, double t) noexcept {
    const double travel = arc(blend, from, to);
    const double angle = from + travel * t;
    if (travel == to - from) return angle;
    // The way crosses the seam of the range that the ends are in.
    const double turn = full_turn(blend);
    for (const double least : {0.0, -turn / 2}) {
        if (std::min(from, to) >= least && std::max(from, to) <= least + turn)
            return wrap(angle, least, turn);
    }
    return angle;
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

Point slerp(const Arc& arc, double t) noexcept {
    if (arc.angle < 1e-8) return lerp(arc.from, arc.to, t);
    const double turns = arc.angle / (2 * pi);
    return (arc.from * sin_turns((1 - t) * turns) + arc.to * sin_turns(t * turns)) * (1 / sin_turns(turns));
}

// Hamilton's product, in the order x, y, z, w.
Point product(const Point& a, const Point& b) noexcept {
    return {a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
            a[3] * b[1] - a[0] * b[2] + a[1] * b[3] + a[2] * b[0],
            a[3] * b[2] + a[0] * b[1] - a[1] * b[0] + a[2] * b[3],
            a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2]};
}

}  // namespace

float narrow_to_float(double value) noexcept {
    constexpr double largest = std::numeric_limits<float>::max();
    if (std::abs(value) < std::numeric_limits<float>::min()) return 0;
    return static_cast<float>(std::clamp(value, -largest, largest));
}

const char* blend_fault(Blend blend, int count) noexcept {
    if (blend > Blend::quaternion_w_first) return "the blend is unknown";
    if (is_colour(blend) && count != 3 && count != 4)
        return "a colour blend needs a value of 3 or 4 components";
    if (is_rotation(blend) && count != 4) return "a quaternion blend needs a value of 4 components";
    return nullptr;
}

Point blend_points(Blend blend, const Point& from, const Point& to, double t) noexcept {
    t = flush(t);
    if (t == 0) return from;
    if (t == 1) return to;
    Point a = flush(from);
    const Point b = flush(to);
    if (is_colour(blend)) return blend_colours(blend, a, b, t);
    if (is_rotation(blend)) return slerp(shortest_arc(blend, a, b), t);
    if (!is_angle(blend)) return lerp(a, b, t);
    for (std::size_t i = 0; i < a.size(); ++i) a[i] = blend_angles(blend, a[i], b[i], t);
    return a;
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
