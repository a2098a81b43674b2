#include "action/tweening.hpp"

#include "motion/lines.hpp"
#include "motion/maths.hpp"

namespace tactus::detail {
namespace {

using maths::dot;
using maths::operator+;
using maths::operator-;
using maths::operator*;

Point unit(const Point& point) noexcept {
    const double length = maths::length(point);
    return length > 0 ? point * (1 / length) : Point{};
}

Path path_of(const TweenStep& shape) noexcept {
    const Details& details = shape.details();
    return {shape.step.motion == Motion::bezier ? PathKind::bezier : PathKind::catmull_rom, details.closed,
            shape.script.list<Point>(details.points, details.point_count),
            shape.script.list<double>(details.arc, details.arc_size)};
}

// What a relative path's points are counted from.
Point path_origin(const TweenStep& shape, const TweenRun& run, const Path& path) noexcept {
    return shape.step.aim == Aim::relative ? decode(shape.format, run.from.data()) + (path.points[0] * -1)
                                           : Point{};
}

bool set_length(TweenRun& run, double seconds) noexcept {
    run.length = nearest_whole(seconds * flicks_per_second);
    return run.length >= 0;
}

// From the goal to the start, the way that its blend goes.
Point way_back(const TweenStep& shape, const TweenRun& run) noexcept {
    const Blend blend = shape.step.blend;
    const Point to = decode(shape.format, run.to.data());
    Point from = decode(shape.format, run.from.data());
    if (blend >= Blend::quaternion && dot(from, to) < 0) from = from * -1;
    return Point{} - blend_way(blend, from, to);
}

SpringShape spring_of(const TweenStep& shape) noexcept {
    return {shape.details().count, shape.details().damping};
}

SpringState spring_state(const TweenStep& shape, const TweenRun& run, Flicks phase) noexcept {
    return spring_at(spring_of(shape), {way_back(shape, run), run.velocity},
                     static_cast<double>(phase) / flicks_per_second);
}

float eased(const TweenStep& shape, const TweenRun& run, Flicks phase) noexcept {
    const Flicks done = run.mirrored ? run.length - phase : phase;
    const float t =
        shape.script.easing(shape.step)(static_cast<float>(static_cast<double>(done) * rate_of(run.length)));
    return run.mirrored ? 1.0F - t : t;
}

bool is_uneased(const TweenStep& shape) noexcept {
    return shape.step.ease == Ease::linear && shape.script.curve(shape.step) == Curve::named;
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
    Point point = decode(shape.format, run.from.data());
    const Point goal = decode(shape.format, run.to.data());
    for (std::size_t i = 0; i < point.size(); ++i) point[i] += (goal[i] - point[i]) / last * page;
    return point;
}

void plan_path(const TweenStep& shape, const void* current, TweenRun& run) noexcept {
    const Path path = path_of(shape);
    const Point origin = shape.step.aim == Aim::relative ? decode(shape.format, current) : Point{};
    encode(shape.format, origin + path.points[0], run.from.data());
    encode(shape.format, origin + path_point(path, 1), run.to.data());
}

}  // namespace

bool plan_spring(const TweenStep& shape, TweenRun& run) noexcept {
    if (!is_finite(shape.format, run.from.data())) return false;
    const double seconds = spring_settling_time(spring_of(shape), {way_back(shape, run), run.velocity});
    return set_length(run, std::min(seconds, forever.seconds() / 2));
}

bool plan(const TweenStep& shape, const void* current, TweenRun& run) noexcept {
    const auto& [script, step, format] = shape;
    copy_value(run.from.data(), step.from != 0 ? script.at(step.from) : current, format.size);
    if (step.is_path()) {
        plan_path(shape, current, run);
    } else if (step.aim == Aim::relative) {
        add_values(format, step.blend, run.from.data(), script.at(step.value), run.to.data());
    } else {
        copy_value(run.to.data(), step.value != 0 ? script.at(step.value) : current, format.size);
    }

    if (step.motion == Motion::spring) return plan_spring(shape, run);
    if (!step.at_speed || step.motion == Motion::follow) {
        run.length = step.at_speed ? max_flicks : script.get<Duration>(step.time).flicks();
        return true;
    }
    const double distance = step.is_path() ? path_of(shape).arc.back()
                                           : blend_distance(step.blend, decode(format, run.from.data()),
                                                            decode(format, run.to.data()));
    return is_finite(format, run.from.data()) && set_length(run, distance / script.get<double>(step.time));
}

bool is_float_line(const TweenStep& shape, const TweenRun& run) noexcept {
    if (shape.format.scalar != Scalar::f32 || shape.step.motion != Motion::line ||
        shape.step.blend != Blend::linear || is_flipbook(shape))
        return false;
    for (std::size_t i = 0; i < shape.format.size; i += sizeof(float)) {
        if (!is_ordinary(load_value<float>(&run.from.bytes[i])) ||
            !is_ordinary(load_value<float>(&run.to.bytes[i])))
            return false;
    }
    return true;
}

void value_at(const TweenStep& shape, const TweenRun& run, Flicks now, void* value) noexcept {
    const auto& [script, step, format] = shape;
    const Flicks phase = run.phase(now);
    const bool at_end = run.length == 0 ? !run.backward : phase == run.length;
    // A batch holds a run from its first instant, and writes no negative zero.
    const bool is_over = run.backward ? phase == 0 : at_end;
    if (!is_over && !run.plain && is_float_line(shape, run)) {
        const float t = eased(shape, run, phase);
        for (std::size_t i = 0; i < format.size; i += sizeof(float)) {
            const float number =
                blend_float(load_value<float>(&run.from.bytes[i]), load_value<float>(&run.to.bytes[i]), t);
            std::memcpy(static_cast<std::byte*>(value) + i, &number, sizeof number);
        }
        return;
    }
    // What follows at a speed is moved by its frames, and stands at its `from`.
    if (at_end || phase == 0 || run.plain || (step.motion == Motion::follow && step.at_speed)) {
        const bool on_goal = at_end && (step.motion != Motion::blink || run.plain);
        return copy_value(value, on_goal ? run.to.data() : run.from.data(), format.size);
    }
    if (step.motion == Motion::spring) {
        const Point point = decode(format, run.to.data()) + spring_state(shape, run, phase).offset;
        return encode(format, step.blend >= Blend::quaternion ? unit(point) : point, value);
    }
    if (is_flipbook(shape)) return encode(format, page_at(shape, run, phase), value);
    if (step.motion == Motion::blink) {
        const double blinks = counted(shape, run, phase);
        return copy_value(value, blinks - std::floor(blinks) < 0.5 ? run.to.data() : run.from.data(),
                          format.size);
    }
    const double t = eased_exactly(shape, run, phase);
    if (step.is_path()) {
        const Path path = path_of(shape);
        return encode(format, path_origin(shape, run, path) + path_point(path, t), value);
    }
    if (!format.numeric())
        return format.whole->blend(run.from.data(), run.to.data(), static_cast<float>(t), value);
    blend_values(format, step.blend, run.from.data(), run.to.data(), t, value);
    if (step.motion != Motion::jump || t <= 0 || t >= 1) return;
    const double hops = t * shape.details().count;
    const double part = hops - std::floor(hops);
    encode(
        format,
        decode(format, value) + (decode(format, script.at(shape.details().height)) * (4 * part * (1 - part))),
        value);
}

Point offset_at(const TweenStep& shape, const TweenRun& run, Flicks now) noexcept {
    if (run.length == 0) return {};
    const double t = eased_exactly(shape, run, run.phase(now));
    Point size = decode(shape.format, run.to.data());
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
    if (!shape.format.numeric()) return {};
    if (shape.step.motion == Motion::spring) return unit(velocity_at(shape, run, now));
    const Point way = shape.step.is_path() && run.length != 0
                          ? path_heading(path_of(shape), eased_exactly(shape, run, run.phase(now)))
                          : unit(way_back(shape, run) * -1);
    return way * (run.backward ? -1 : 1);
}

}  // namespace tactus::detail
