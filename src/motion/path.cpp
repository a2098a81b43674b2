// Every path is a chain of cubics, each taking an equal share of t. For constant speed, a table holds the
// length up to each sixteenth of each cubic; within a sixteenth, the length is integrated and inverted anew.

#include "motion/maths.hpp"

namespace tactus::detail {
namespace {

using namespace maths;

constexpr std::size_t slices = 16;
constexpr double slice_width = 1.0 / slices;

// start + a u + b u^2 + c u^3, for u in [0, 1]
struct Cubic {
    Point start, a, b, c;

    [[nodiscard]] Point at(double u) const noexcept { return start + (a + (b + c * u) * u) * u; }
    [[nodiscard]] Point velocity(double u) const noexcept { return a + (b * 2 + c * (3 * u)) * u; }

    // A quaternion turns twice as fast as its direction does.
    [[nodiscard]] double speed(double u, bool rotations) const noexcept {
        if (!rotations) return length(velocity(u));
        const Point q = at(u);
        const double square = std::max(dot(q, q), negligible);
        return 2 * length(velocity(u) - q * (dot(velocity(u), q) / square)) / maths::sqrt(square);
    }

    // By three-point Gauss-Legendre quadrature.
    [[nodiscard]] double length_over(double from, double width, bool rotations) const noexcept {
        const double middle = from + width / 2;
        const double reach = width * 0.3872983346207417;
        const double sides = speed(middle - reach, rotations) + speed(middle + reach, rotations);
        return width * (8 * speed(middle, rotations) + 5 * sides) / 18;
    }

    // Where the curve stands still, the first derivative that is not zero gives the direction.
    [[nodiscard]] TACTUS_NOINLINE Point heading(double u) const noexcept {
        const double noise = 1e-10 * (length(a) + length(b) + length(c));
        for (const Point& way : {velocity(u), (b + c * (3 * u)) * (u < 1 ? 1 : -1), c}) {
            const double size = length(way);
            if (size > noise) return way * (1 / size);
        }
        return {};
    }
};

std::size_t cubic_count(const Path& path) noexcept {
    const std::size_t gaps = path.points.size() - (path.closed ? 0 : 1);
    return path.kind != PathKind::bezier ? gaps : std::max<std::size_t>(gaps / 3, 1);
}

// The velocity at one end of `chord`, where the chord `other` meets it. Each takes the root of its length in
// time.
Point centripetal_velocity(const Point& chord, const Point& other) noexcept {
    const double own = maths::sqrt(length(chord));
    const double beside = maths::sqrt(length(other));
    if (!(own > negligible && beside > negligible)) return chord;
    return chord + other * (own / beside) - (chord + other) * (own / (own + beside));
}

Cubic cubic_of(const Path& path, std::size_t index) noexcept {
    const std::size_t count = path.points.size();
    const auto point = [&](std::size_t i) -> const Point& {
        if (i < count) return path.points[i];
        return path.laps != nullptr ? path.laps[i - count] : path.points[i - count];
    };
    if (path.kind != PathKind::bezier) {
        const Point start = point(index);
        const Point end = point(index + 1);
        const Point chord = end - start;
        const bool even = path.kind == PathKind::catmull_rom;
        Point leave = chord;
        Point arrive = chord;
        if (path.closed || index > 0) {
            const Point& last = path.laps != nullptr ? path.laps[2] : path.points.back();
            const Point& before = index > 0 ? path.points[index - 1] : last;
            leave = even ? (end - before) * 0.5 : centripetal_velocity(chord, start - before);
        }
        if (path.closed || index + 2 < count) {
            const Point& after = point(index + 2);
            arrive = even ? (after - start) * 0.5 : centripetal_velocity(chord, after - end);
        }
        return {start, leave, chord * 3 - leave * 2 - arrive, leave + arrive - chord * 2};
    }
    const std::size_t first = 3 * index;
    const Point start = point(first);
    const Point leg0 = point(first + 1) - start;
    if (count == 2) return {start, leg0, {}, {}};
    const Point leg1 = point(first + 2) - point(first + 1);
    if (count == 3 && !path.closed) return {start, leg0 * 2, leg1 - leg0, {}};
    const Point leg2 = point(first + 3) - point(first + 2);
    return {start, leg0 * 3, (leg1 - leg0) * 3, leg0 + leg2 - leg1 * 2};
}

bool at_constant_speed(const Path& path) noexcept {
    return path.arc.size() == arc_table_size(path) && path.arc.back() > negligible;
}

struct PathPlace {
    std::size_t index;
    Cubic cubic;
    double u;
};

// For t in [0, 1].
PathPlace locate(const Path& path, double t) noexcept {
    const std::size_t count = cubic_count(path);
    if (t == 0 || t == 1 || !at_constant_speed(path)) {
        const double at = t * static_cast<double>(count);
        const std::size_t index = std::min(static_cast<std::size_t>(at), count - 1);
        return {index, cubic_of(path, index), at - static_cast<double>(index)};
    }
    const double goal = t * path.arc.back();
    const std::span<const double> inner = path.arc.subspan(1, path.arc.size() - 2);
    const auto slice = static_cast<std::size_t>(std::ranges::upper_bound(inner, goal) - inner.begin());
    const Cubic cubic = cubic_of(path, slice / slices);
    const double from = static_cast<double>(slice % slices) * slice_width;
    const double rest = goal - path.arc[slice];
    const double whole = path.arc[slice + 1] - path.arc[slice];
    const auto travelled = [&](double part) {
        const double width = part * slice_width;
        return Sample{cubic.length_over(from, width, path.rotations),
                      cubic.speed(from + width, path.rotations) * slice_width};
    };
    const double part = rest < whole ? solve_rising(travelled, rest, rest / whole) : 1;
    return {slice / slices, cubic, from + part * slice_width};
}

// Brings t into [0, 1]; NaN becomes 0.
double on_path(const Path& path, double t) noexcept {
    if (path.closed && (t < 0 || t > 1)) t -= std::floor(t);
    return t > 0 ? std::min(t, 1.0) : 0;
}

}  // namespace

const char* path_fault(const Path& path) noexcept {
    const std::size_t count = path.points.size();
    if (path.kind > PathKind::centripetal) return "the kind of path is unknown";
    if (count < 2) return "a path needs at least 2 points";
    if (path.kind != PathKind::bezier) return nullptr;
    if (path.closed) return count % 3 == 0 ? nullptr : "a closed Bezier path needs 3 points for each curve";
    return count <= 3 || count % 3 == 1 ? nullptr : "a Bezier path needs 2, 3 or 3n + 1 points";
}

std::size_t arc_table_size(const Path& path) noexcept {
    return cubic_count(path) * slices + 1;
}

void measure_path(const Path& path, std::span<double> arc) noexcept {
    arc[0] = 0;
    for (std::size_t index = 0; index < cubic_count(path); ++index) {
        const Cubic cubic = cubic_of(path, index);
        for (std::size_t slice = 0; slice < slices; ++slice) {
            const std::size_t at = index * slices + slice;
            arc[at + 1] = arc[at] + cubic.length_over(static_cast<double>(slice) * slice_width, slice_width,
                                                      path.rotations);
        }
    }
}

Point path_point(const Path& path, double t) noexcept {
    t = flush(t);
    const double within = on_path(path, t);
    const PathPlace place = locate(path, within);
    if (within > 0 && within < 1) return place.cubic.at(place.u);

    const Point& end = within == 0 || path.closed ? path.points.front() : path.points.back();
    if (path.closed || !(t < 0 || t > 1)) return end;
    const Point velocity = at_constant_speed(path)
                               ? path_heading(path, within) * (path.arc.back() / (path.rotations ? 2 : 1))
                               : place.cubic.velocity(place.u) * static_cast<double>(cubic_count(path));
    return end + velocity * (t - within);
}

Point path_heading(const Path& path, double t) noexcept {
    const PathPlace place = locate(path, on_path(path, flush(t)));
    Point heading = place.cubic.heading(place.u);
    // On a cubic of no extent, keep the heading before it, or else take the one after it.
    for (std::size_t i = place.index; heading == Point{} && i-- > 0;) heading = cubic_of(path, i).heading(1);
    for (std::size_t i = place.index + 1; heading == Point{} && i < cubic_count(path); ++i)
        heading = cubic_of(path, i).heading(0);
    return heading;
}

}  // namespace tactus::detail
