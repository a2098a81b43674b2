#include "motion/maths.hpp"

#include <utility>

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

// With no weight at all, two transparent colours would have no blend.
double weight(double alpha) noexcept {
    return std::max(alpha, 0.0) + 1e-9;
}

Point into_colour_space(Blend blend, const Point& colour) noexcept {
    if (blend == Blend::premultiplied)
        return map_rgb(colour, [&](double c) { return c * weight(colour[3]); });
    const Point light = map_rgb(colour, decode_srgb);
    return blend == Blend::oklab ? map_rgb(transform(light_to_cones, light), maths::cbrt) : light;
}

Point out_of_colour_space(Blend blend, const Point& mixed) noexcept {
    if (blend == Blend::premultiplied) return map_rgb(mixed, [&](double c) { return c / weight(mixed[3]); });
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
    return size > negligible ? flush(q * (1 / size)) : no_offset(blend);
}

// A full turn has lost its axis, and counts as none.
bool is_full_turn(double cosine) noexcept {
    return cosine < -1 + 1e-10;
}

struct Arc {
    Point from;
    Point to;
    double angle;  // between the two as vectors, which is half the rotation
};

Arc arc_between(Blend blend, const Point& from, const Point& to, Turn turn) noexcept {
    const Point a = unit_rotation(blend, from);
    Point b = unit_rotation(blend, to);
    if (turn == Turn::shortest ? dot(a, b) < 0 : is_full_turn(dot(a, b))) b = b * -1;
    return {a, b, 2 * maths::atan2(length(a - b), length(a + b))};
}

// The arithmetic of rotations is in the order x, y, z, w.
Point w_last(Blend blend, const Point& q) noexcept {
    return blend == Blend::quaternion ? q : Point{q[1], q[2], q[3], q[0]};
}

Point in_own_order(Blend blend, const Point& q) noexcept {
    return blend == Blend::quaternion ? q : Point{q[3], q[0], q[1], q[2]};
}

// Hamilton's product.
Point product(const Point& a, const Point& b) noexcept {
    return {a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
            a[3] * b[1] - a[0] * b[2] + a[1] * b[3] + a[2] * b[0],
            a[3] * b[2] + a[0] * b[1] - a[1] * b[0] + a[2] * b[3],
            a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2]};
}

}  // namespace

const char* blend_fault(Blend blend, int count) noexcept {
    if (static_cast<std::size_t>(blend) >= blend_traits.size()) return "the blend is unknown";
    if (blend == Blend::premultiplied && count != 4)
        return "a blend weighted by alpha needs a value of 4 components";
    if (is_colour(blend) && count != 3 && count != 4)
        return "a colour blend needs a value of 3 or 4 components";
    if (is_rotation(blend) && count != 4) return "a quaternion blend needs a value of 4 components";
    return nullptr;
}

BlendSpace::BlendSpace(Blend blend, std::span<Point> values, double scale) noexcept
    : scale_(scale), blend_(blend) {
    if (is_angle(blend)) {
        unwrap(values);
    } else if (is_colour(blend)) {
        // Overshoot, and Oklab's straight lines, can leave the gamut. Values that lie outside it widen it.
        high_.fill(scale);
        for (Point& value : values) {
            for (std::size_t c = 0; c < 3; ++c) {
                low_[c] = std::min(low_[c], value[c]);
                high_[c] = std::max(high_[c], value[c]);
            }
            value = enter(value);
        }
    }
    for (std::size_t i = 0; is_rotation(blend) && i < values.size(); ++i) {
        values[i] = unit_rotation(blend, values[i]);
        if (i != 0 && dot(values[i - 1], values[i]) < 0) values[i] = values[i] * -1;
    }
}

void BlendSpace::unwrap(std::span<Point> angles) noexcept {
    const double turn = full_turn(blend_);
    for (std::size_t c = 0; c < low_.size(); ++c) {
        double last = angles[0][c];
        double least = last;
        double most = last;
        double laps = 0;
        bool crosses = false;
        for (Point& angle : angles.subspan(1)) {
            const double travel = arc(blend_, last, angle[c]);
            crosses = crosses || travel != angle[c] - last;
            laps += travel - (angle[c] - last);
            last = std::exchange(angle[c], angle[c] + laps);
            least = std::min(least, last);
            most = std::max(most, last);
        }
        low_[c] = least >= 0 && most <= turn ? 0 : -turn / 2;
        // Only a way that crosses the seam of the range that the values are in is wrapped.
        if (crosses && least >= low_[c] && most <= low_[c] + turn) high_[c] = turn;
    }
}

Point BlendSpace::enter(const Point& value) const noexcept {
    return into_colour_space(blend_, value / scale_) * scale_;
}

Point BlendSpace::leave(const Point& point) const noexcept {
    if (is_rotation(blend_)) return unit_rotation(blend_, point);
    return limit(is_colour(blend_) ? out_of_colour_space(blend_, point / scale_) * scale_ : point);
}

Point BlendSpace::limit(Point value) const noexcept {
    for (std::size_t c = 0; is_colour(blend_) && c < 3; ++c)
        value[c] = std::min(std::max(value[c], low_[c]), high_[c]);
    for (std::size_t c = 0; is_angle(blend_) && c < value.size(); ++c) {
        if (high_[c] != 0) value[c] = wrap(value[c], low_[c], high_[c]);
    }
    return value;
}

Blending::Blending(Blend blend, const Point& from, const Point& to, Turn turn) noexcept
    : ends_{flush(from), flush(to)}, space_(blend, ends_) {
    if (is_angle(blend)) ends_[1] = blend_way(blend, ends_[0], flush(to));
    if (!is_rotation(blend)) return;
    const Arc way = arc_between(blend, flush(from), flush(to), turn);
    ends_ = {way.from, way.to};
    if (way.angle < 1e-8) return;
    turns_ = way.angle / (2 * pi);
    over_sine_ = 1 / sin_turns(turns_);
}

Point Blending::at(double t) const noexcept {
    const auto& [from, to] = ends_;
    if (turns_ != 0) return (from * sin_turns((1 - t) * turns_) + to * sin_turns(t * turns_)) * over_sine_;
    if (is_angle(space_.blend())) return space_.limit(from + to * t);
    return is_colour(space_.blend()) ? space_.leave(lerp(from, to, t)) : lerp(from, to, t);
}

Point blend_points(Blend blend, const Point& from, const Point& to, double t, Turn turn) noexcept {
    t = flush(t);
    return t == 0 ? from : t == 1 ? to : Blending(blend, from, to, turn).at(t);
}

Point blend_way(Blend blend, const Point& from, const Point& to) noexcept {
    Point way = to - from;
    for (std::size_t i = 0; is_angle(blend) && i < way.size(); ++i) way[i] = arc(blend, from[i], to[i]);
    return way;
}

double blend_distance(Blend blend, const Point& from, const Point& to, Turn turn) noexcept {
    const Point a = flush(from);
    const Point b = flush(to);
    if (is_rotation(blend)) return 2 * arc_between(blend, a, b, turn).angle;
    return length(blend_way(blend, a, b));
}

Blend nearest_way(Blend blend) noexcept {
    if (is_angle(blend)) return traits_of(blend).in_radians ? Blend::radians : Blend::degrees;
    return is_rotation(blend) ? blend : Blend::linear;
}

Point blend_offset(Blend blend, const Point& from, const Point& offset) noexcept {
    if (!is_rotation(blend)) return flush(from) + flush(offset);
    const auto unit = [blend](const Point& q) { return w_last(blend, unit_rotation(blend, flush(q))); };
    return in_own_order(blend, product(unit(offset), unit(from)));
}

Point no_offset(Blend blend) noexcept {
    return is_rotation(blend) ? in_own_order(blend, {0, 0, 0, 1}) : Point{};
}

Point opposite_offset(Blend blend, const Point& offset) noexcept {
    if (!is_rotation(blend)) return offset * -1;
    const Point q = w_last(blend, offset);
    return in_own_order(blend, {-q[0], -q[1], -q[2], q[3]});
}

Point scale_offset(Blend blend, const Point& offset, const Point& factors) noexcept {
    const auto scaled = [&factors](const Point& p) {
        return Point{p[0] * factors[0], p[1] * factors[1], p[2] * factors[2], p[3] * factors[3]};
    };
    if (!is_rotation(blend)) return scaled(offset);
    const Arc whole = arc_between(blend, no_offset(blend), flush(offset), Turn::as_given);
    Point axis = w_last(blend, whole.to);
    axis[3] = 0;
    const Point part = flush(scaled(axis));
    if (!(length(part) > negligible)) return no_offset(blend);
    const double turns = whole.angle / (2 * pi) * (length(part) / length(axis));
    Point q = part * (sin_turns(turns) / length(part));
    q[3] = cos_turns(turns);
    return in_own_order(blend, q);
}

}  // namespace tactus::detail
