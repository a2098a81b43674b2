#pragma once

// The pure arithmetic of motion. Everything here gives the same bits on every platform: it uses only
// + - * / and square roots, and no result depends on whether the processor flushes denormals.

#include "motion/lanes.hpp"

#include <tactus/easing.hpp>
#include <tactus/value.hpp>

#include <algorithm>

namespace tactus::detail {

// Up to four components; unused ones are zero.
using Point = std::array<double, 4>;

// The nearest finite float, but zero in place of a denormal, which some processors would flush.
inline float narrow_to_float(double value) noexcept {
    constexpr double largest = std::numeric_limits<float>::max();
    const double normal = std::abs(value) < std::numeric_limits<float>::min() ? 0 : value;
    const double capped = largest < normal ? largest : normal;
    return static_cast<float>(capped < -largest ? -largest : capped);
}

// ---- Easing

class Thrown {
public:
    explicit operator bool() const noexcept { return caught_; }
    [[nodiscard]] std::string_view what() const noexcept { return {text_.data(), size_}; }

private:
    friend void keep_thrown(Thrown& thrown, const char* what) noexcept;

    bool caught_ = false;
    std::uint8_t size_ = 0;
    std::array<char, 255> text_;  // the start of a longer one
};

// As Easing::operator().
float ease(const EasingData& easing, float progress, Thrown& thrown) noexcept;
// Whether it is known to rise from 0 to 1 without overshooting, turning back, or nearly ending in a leap.
bool rises_steadily(const EasingData& easing) noexcept;

// What is wrong with an easing's parameters, or null.
const char* easing_fault(const EasingData& easing) noexcept;

// ---- Blends

enum class BlendSort : std::uint8_t { plain, colour, angle, rotation };

struct BlendTraits {
    BlendSort sort = BlendSort::plain;
    bool in_radians = false;
    int direction = 0;  // of an angle; zero for the shortest way
};

// One row for each Blend.
inline constexpr std::array<BlendTraits, 13> blend_traits{{
    // clang-format off
    {}, {}, {BlendSort::colour}, {BlendSort::colour},
    {BlendSort::angle, false}, {BlendSort::angle, false, 1}, {BlendSort::angle, false, -1},
    {BlendSort::angle, true},  {BlendSort::angle, true, 1},  {BlendSort::angle, true, -1},
    {BlendSort::rotation}, {BlendSort::rotation},
    {BlendSort::colour},
    // clang-format on
}};

// An unknown blend counts as plain.
constexpr BlendTraits traits_of(Blend blend) noexcept {
    const auto row = static_cast<std::size_t>(blend);
    return blend_traits[row < blend_traits.size() ? row : 0];
}
constexpr bool is_angle(Blend blend) noexcept {
    return traits_of(blend).sort == BlendSort::angle;
}
constexpr bool is_colour(Blend blend) noexcept {
    return traits_of(blend).sort == BlendSort::colour;
}
constexpr bool is_rotation(Blend blend) noexcept {
    return traits_of(blend).sort == BlendSort::rotation;
}

// What keeps `blend` from applying to a value of `count` components, or null.
const char* blend_fault(Blend blend, int count) noexcept;

// A quaternion and its negative are one rotation. The way to it is the shorter one, or the one that its sign
// says.
enum class Turn : std::uint8_t { shortest, as_given };

// The value `t` of the way; `t` may overshoot. Colour components are in [0, 1]. Exact at 0 and 1.
// An angle that crosses the seam of [0, 360] or [-180, 180] is wrapped, if both ends are in that range.
Point blend_points(Blend blend, const Point& from, const Point& to, double t, Turn turn = {}) noexcept;

// Where a blend goes straight, and so where curves and springs are worked out. There a colour is light, an
// angle runs on past its seam, and a quaternion is a vector that may have any length.
class BlendSpace {
public:
    BlendSpace() = default;
    // Moves some values into the space, each next to the one before. `scale` is a colour's full intensity.
    BlendSpace(Blend blend, std::span<Point> values, double scale = 1) noexcept;

    [[nodiscard]] Blend blend() const noexcept { return blend_; }
    // Of a colour.
    [[nodiscard]] Point enter(const Point& value) const noexcept;
    [[nodiscard]] Point leave(const Point& point) const noexcept;
    // Holds a colour within the gamut, and wraps an angle if the values crossed its seam.
    [[nodiscard]] Point limit(Point value) const noexcept;

private:
    void unwrap(std::span<Point> angles) noexcept;

    // For colours, the gamut. For angles, the start and width of the range to wrap into, or zeros.
    Point low_{};
    Point high_{};
    double scale_ = 1;
    Blend blend_ = Blend::linear;
};

// A blend with all worked out that does not depend on `t`.
class Blending {
public:
    Blending(Blend blend, const Point& from, const Point& to, Turn turn = {}) noexcept;
    // As `blend_points`, for a `t` that is neither 0 nor 1.
    [[nodiscard]] Point at(double t) const noexcept;

private:
    std::array<Point, 2> ends_;  // in the space; for angles, the second is the way to it
    BlendSpace space_;
    double turns_ = 0;  // between two rotations
    double over_sine_ = 0;
};

// What takes `from` to `to`: the signed arc for angles, and otherwise the difference.
Point blend_way(Blend blend, const Point& from, const Point& to) noexcept;

// What a speed is measured along: Euclidean, but the arc for angles, and radians for quaternions.
double blend_distance(Blend blend, const Point& from, const Point& to, Turn turn = {}) noexcept;

// The same blend, but for angles the shortest way round, and for colours each component by itself.
Blend nearest_way(Blend blend) noexcept;

// ---- Offsets, which are added to values. For quaternions they are further rotations.

// `from` moved by `offset`.
Point blend_offset(Blend blend, const Point& from, const Point& offset) noexcept;
Point no_offset(Blend blend) noexcept;
Point opposite_offset(Blend blend, const Point& offset) noexcept;
// Each component times its factor; for a rotation, its angle about each axis.
Point scale_offset(Blend blend, const Point& offset, const Point& factors) noexcept;
inline Point scale_offset(Blend blend, const Point& offset, double factor) noexcept {
    return scale_offset(blend, offset, {factor, factor, factor, factor});
}

// ---- Paths: all but path_fault need a path that has no fault

enum class PathKind : std::uint8_t { bezier, catmull_rom, centripetal };

// A Bezier path has 2 or 3 points (a line, a quadratic), or 3n + 1 (cubics); a closed one has 3n.
// The others pass through their 2 or more points.
struct Path {
    PathKind kind = PathKind::bezier;
    bool closed = false;
    std::span<const Point> points{};  // with no number that is negligible, unless it is zero
    std::span<const double> arc{};    // from measure_path; when not empty, the path runs at constant speed
    // If a lap of a closed one can change its points: the first two a lap later, and the last a lap earlier.
    const Point* laps = nullptr;
    bool rotations = false;  // its lengths are the radians that its points turn through
};

// What is wrong with the number of points, or null.
const char* path_fault(const Path& path) noexcept;
// How many doubles measure_path fills.
std::size_t arc_table_size(const Path& path) noexcept;
// Fills `arc` with running lengths; the last is the whole length.
void measure_path(const Path& path, std::span<double> arc) noexcept;
// Exact at 0 and 1. Beyond them an open path goes on along its tangent, and a closed one goes round.
Point path_point(const Path& path, double t) noexcept;
// The direction of travel, of length 1; zero if the path has no extent.
Point path_heading(const Path& path, double t) noexcept;

// ---- Springs

struct SpringShape {
    double frequency = 2;  // undamped, in hertz; positive
    double damping = 1;    // 1 is critical; positive
};

struct SpringState {
    Point offset{};    // from the goal
    Point velocity{};  // per second
};

// A spring on its way, with all worked out that does not depend on the time.
struct Swing {
    Swing(const SpringShape& shape, const SpringState& start, const Point& end = {}) noexcept;

    double damping;
    double natural;  // in radians a second
    double spread;   // the damped frequency below critical damping; half the gap between the decays above
    double rate;
    Point from;
    Point push;
    Point goal;
};

// The goal plus the offset of `spring_at`, for each spring after its own time, which is at least a flick.
void swing_points(std::span<const Swing> all, const Column<double>& seconds, Column<Point>& out) noexcept;

SpringState spring_at(const SpringShape& shape, const SpringState& start, double seconds) noexcept;

// The seconds after which the offset stays below a ten-thousandth of the motion's size; 0 at rest.
double spring_settling_time(const SpringShape& shape, const SpringState& start) noexcept;

// ---- Wobbles: factors in [-1, 1] that are exactly 0 at t = 0 and t = 1

// Smooth seeded noise with `swings` turning points, different in each component, fading out.
Point shake_at(std::uint64_t seed, double swings, double t) noexcept;
// A sine of `swings` half-waves that starts positive and fades out.
double punch_at(double swings, double t) noexcept;

}  // namespace tactus::detail
