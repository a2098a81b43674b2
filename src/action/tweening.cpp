#include "action/tweening.hpp"

#include "motion/lines.hpp"

namespace tactus::detail {
namespace {

using namespace maths;

Point unit(const Point& point) noexcept {
    const double length = maths::length(point);
    return length > 0 ? point * (1 / length) : Point{};
}

SpringState spring_state(const TweenStep& shape, const TweenRun& run, Flicks phase) noexcept {
    return spring_at(spring_of(shape), {way_back(shape, run), run.velocity},
                     static_cast<double>(phase) / flicks_per_second);
}

bool is_uneased(const TweenStep& shape) noexcept {
    return shape.step.ease == Ease::linear && shape.script.curve(shape.step) == Curve::named;
}

float eased(const TweenStep& shape, const TweenRun& run, Flicks phase) noexcept {
    const Flicks done = run.mirrored ? run.length - phase : phase;
    const float t =
        shape.script.easing(shape.step)(static_cast<float>(static_cast<double>(done) * rate_of(run.length)));
    return run.mirrored ? 1.0F - t : t;
}

// Without an easing, progress keeps a double's precision, which large counters need.
double eased_exactly(const TweenStep& shape, const TweenRun& run, Flicks phase) noexcept {
    return is_uneased(shape) ? static_cast<double>(phase) / static_cast<double>(run.length)
                             : eased(shape, run, phase);
}

// How many of its blinks or pages it has been through. Multiplying first puts each change on its very flick.
double counted(const TweenStep& shape, const TweenRun& run, Flicks phase) noexcept {
    const double count = shape.details().count;
    return is_uneased(shape) ? static_cast<double>(phase) * count / static_cast<double>(run.length)
                             : eased(shape, run, phase) * count;
}

bool is_flipbook(const TweenStep& shape) noexcept {
    return shape.step.details != 0 && shape.step.motion == Motion::line && shape.details().count != 0;
}

Point page_at(const TweenStep& shape, const TweenRun& run, Flicks phase) noexcept {
    const double last = shape.details().count - 1;
    const double page = std::clamp(std::floor(counted(shape, run, phase)), 0.0, last);
    Point point = decode(shape.step.format, run.from.data());
    const Point goal = decode(shape.step.format, run.to.data());
    for (std::size_t i = 0; i < point.size(); ++i) point[i] += (goal[i] - point[i]) / last * page;
    return point;
}

}  // namespace

Path path_of(const TweenStep& shape) noexcept {
    const Details& details = shape.details();
    return {shape.step.motion == Motion::bezier ? PathKind::bezier : PathKind::catmull_rom, details.closed,
            shape.script.list<Point>(details.points, details.point_count),
            shape.script.list<double>(details.arc, details.arc_size)};
}

Point path_origin(const TweenStep& shape, const TweenRun& run, const Path& path) noexcept {
    return shape.step.aim == Aim::relative
               ? decode(shape.step.format, run.from.data()) + (path.points[0] * -1)
               : Point{};
}

Point way_back(const TweenStep& shape, const TweenRun& run) noexcept {
    const Blend blend = shape.step.blend;
    const Point to = decode(shape.step.format, run.to.data());
    Point from = decode(shape.step.format, run.from.data());
    if (is_rotation(blend) && dot(from, to) < 0) from = from * -1;
    return Point{} - blend_way(blend, from, to);
}

void plan_path(const TweenStep& shape, const void* current, TweenRun& run) noexcept {
    const Path path = path_of(shape);
    const Point origin = shape.step.aim == Aim::relative ? decode(shape.step.format, current) : Point{};
    encode(shape.step.format, origin + path.points[0], run.from.data());
    encode(shape.step.format, origin + path_point(path, 1), run.to.data());
}

bool plan_spring(const TweenStep& shape, TweenRun& run) noexcept {
    if (!is_finite(shape.step.format, run.from.data())) return false;
    const double seconds = spring_settling_time(spring_of(shape), {way_back(shape, run), run.velocity});
    return set_length(run, std::min(seconds, forever.seconds() / 2));
}

TACTUS_NOINLINE void value_on_way(const TweenStep& shape, const TweenRun& run, Flicks phase,
                                  void* value) noexcept {
    const auto& [script, step] = shape;
    const Format& format = step.format;
    // A row of floats holds a run from its first instant, and writes no negative zero.
    if (format.scalar == Scalar::f32 && step.motion == Motion::line && step.blend == Blend::linear &&
        !run.plain && !is_flipbook(shape) && has_ordinary_ends(format, run)) {
        const float t = eased(shape, run, phase);
        for (std::size_t i = 0; i < format.count; ++i) {
            const float number =
                blend_float(component<float>(run.from.data(), i), component<float>(run.to.data(), i), t);
            std::memcpy(static_cast<std::byte*>(value) + (i * sizeof number), &number, sizeof number);
        }
        return;
    }
    const bool at_end = phase == run.length;
    // What follows at a speed is moved by its frames, and stands at its `from`.
    if (at_end || phase == 0 || run.plain || (step.follows && step.at_speed)) {
        const bool on_goal = at_end && (step.motion != Motion::blink || run.plain);
        return copy_value(value, on_goal ? run.to.data() : run.from.data(), format.size);
    }
    if (step.motion == Motion::spring) {
        const Point point = decode(format, run.to.data()) + spring_state(shape, run, phase).offset;
        return encode(format, is_rotation(step.blend) ? unit(point) : point, value);
    }
    if (is_flipbook(shape)) return encode(format, page_at(shape, run, phase), value);
    if (step.motion == Motion::blink) {
        const double blinks = counted(shape, run, phase);
        return copy_value(value, blinks - std::floor(blinks) < 0.5 ? run.to.data() : run.from.data(),
                          format.size);
    }
    const double t = eased_exactly(shape, run, phase);
    if (step.is_path) {
        const Path path = path_of(shape);
        return encode(format, path_origin(shape, run, path) + path_point(path, t), value);
    }
    if (!format.numeric())
        return shape.details().blend(run.from.data(), run.to.data(), static_cast<float>(t), value);
    blend_values(format, step.blend, run.from.data(), run.to.data(), t, value);
    if (step.motion != Motion::jump || t <= 0 || t >= 1) return;
    const double hops = t * shape.details().count;
    const double part = hops - std::floor(hops);
    const Point height = decode(format, script.at(shape.details().height));
    encode(format, decode(format, value) + (height * (4 * part * (1 - part))), value);
}

Point offset_at(const TweenStep& shape, const TweenRun& run, Flicks now) noexcept {
    if (run.length == 0) return {};
    const double t = eased_exactly(shape, run, run.phase(now));
    Point size = decode(shape.step.format, run.to.data());
    if (shape.step.motion == Motion::offset) return size * t;
    const double within = std::clamp(t, 0.0, 1.0);
    if (shape.step.motion == Motion::punch) return size * punch_at(shape.details().count, within);
    const Point noise = shake_at(run.seed, shape.details().count, within);
    for (std::size_t i = 0; i < size.size(); ++i) size[i] *= noise[i];
    return size;
}

Point velocity_at(const TweenStep& shape, const TweenRun& run, Flicks now) noexcept {
    if (shape.step.motion != Motion::spring || run.plain) return {};
    return spring_state(shape, run, run.phase(now)).velocity * (run.backward ? -1 : 1);
}

Point heading_at(const TweenStep& shape, const TweenRun& run, Flicks now) noexcept {
    if (!shape.step.format.numeric()) return {};
    if (shape.step.motion == Motion::spring) return unit(velocity_at(shape, run, now));
    const Point way = shape.step.is_path && run.length != 0
                          ? path_heading(path_of(shape), eased_exactly(shape, run, run.phase(now)))
                          : unit(way_back(shape, run) * -1);
    return way * (run.backward ? -1 : 1);
}

}  // namespace tactus::detail
