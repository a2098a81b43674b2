// A run's value at any moment.
//
// A run that was retargeted goes from its `from` to its waypoint, and from there to its `to`. Along an easing
// that rises steadily, the rest of the easing is stretched over the rest of the way. With one that overshoots
// or has all but arrived, that would divide by nearly nothing. Then the run goes as if it had always had its
// new goal, plus the gap to its waypoint, which fades out.

#include "action/tweening.hpp"

#include "action/springs.hpp"
#include "motion/lines.hpp"

namespace tactus::detail {
namespace {

using namespace maths;

// A share of an easing that is too small to stretch, since a float holds it with few digits.
constexpr double least_stretched = 0x1p-10;

Point unit(const Point& point) noexcept {
    const double length = maths::length(point);
    return length > 0 ? point * (1 / length) : Point{};
}

bool is_uneased(const TweenStep& shape) noexcept {
    return shape.step.ease == Ease::linear && shape.script.curve(shape.step) == Curve::named;
}

bool is_flipbook(const TweenStep& shape) noexcept {
    return shape.step.details != 0 && shape.step.motion == Motion::line && shape.details().count != 0;
}

// Whether a waypoint is to it what a start is.
bool begins_anew(const TweenStep& shape) noexcept {
    return shape.step.motion == Motion::spring ||
           (shape.step.motion == Motion::line && is_uneased(shape) && !is_flipbook(shape));
}

class Course {
public:
    Course(const TweenStep& shape, const TweenRun& run, Thrown& thrown) noexcept
        : shape_(shape), run_(run), thrown_(thrown) {}

    // Without a jump's arcs, or a shift.
    void value(Flicks phase, void* out) const noexcept;
    // The same as numbers that are not rounded, for a motion that is smooth.
    [[nodiscard]] Point point(Flicks phase) const noexcept;
    // The offset by which its arcs lift a jump.
    [[nodiscard]] Point arc(Flicks phase) const noexcept;

    // Of the easing's time.
    [[nodiscard]] double share(Flicks phase) const noexcept {
        if (!run_.retargeted) return ratio(phase, run_.length);
        const Waypoint& waypoint = run_.waypoint;
        if (phase < waypoint.phase) return waypoint.share * ratio(phase, waypoint.phase);
        return waypoint.share + ((1 - waypoint.share) * past_waypoint(phase));
    }
    // Without an easing, progress keeps a double's precision, which large counters need.
    [[nodiscard]] double progress(Flicks phase) const noexcept {
        if (run_.retargeted) return progress_by_share(share(phase));
        return is_uneased(shape_) ? share(phase) : eased(phase);
    }

private:
    static double ratio(Flicks part, Flicks whole) noexcept {
        return whole != 0 ? static_cast<double>(part) / static_cast<double>(whole) : 1;
    }
    [[nodiscard]] double past_waypoint(Flicks phase) const noexcept {
        return ratio(phase - run_.waypoint.phase, run_.length - run_.waypoint.phase);
    }
    [[nodiscard]] float along_easing(double done) const noexcept {
        const float t = ease(Inner::of(shape_.script.easing(step_)), nearest_float(done), thrown_);
        return run_.mirrored ? 1.0F - t : t;
    }
    [[nodiscard]] float eased(Flicks phase) const noexcept {
        const Flicks done = run_.mirrored ? run_.length - phase : phase;
        return along_easing(static_cast<double>(done) * rate_of(run_.length));
    }
    [[nodiscard]] double progress_by_share(double done) const noexcept {
        const double t = is_uneased(shape_) ? done : along_easing(run_.mirrored ? 1 - done : done);
        return is_flipbook(shape_) ? page(t * shape_.details().count) / last_page() : t;
    }
    // How many of its blinks or pages it has been through. Multiplying first puts each change on its very
    // flick.
    [[nodiscard]] double counted(Flicks phase) const noexcept {
        const double count = shape_.details().count;
        return is_uneased(shape_) ? static_cast<double>(phase) * count / static_cast<double>(run_.length)
                                  : eased(phase) * count;
    }
    [[nodiscard]] double last_page() const noexcept { return shape_.details().count - 1; }
    [[nodiscard]] double page(double turned) const noexcept {
        return std::clamp(std::floor(turned), 0.0, last_page());
    }
    [[nodiscard]] bool is_on_last_leg(Flicks phase) const noexcept {
        return run_.retargeted && phase >= run_.waypoint.phase && begins_anew(shape_);
    }
    [[nodiscard]] Point numbers(const Value& end) const noexcept { return decode(format_, end.data()); }

    template <class T, class Mix>
    T by_waypoint(Flicks phase, const T& from, const T& waypoint, const T& to, Mix mix) const noexcept;
    [[nodiscard]] Point point_by_waypoint(Flicks phase) const noexcept;
    void custom_value(Flicks phase, void* out) const noexcept;

    const TweenStep& shape_;
    const Instruction& step_ = shape_.step;
    const Format& format_ = step_.format;
    const TweenRun& run_;
    Thrown& thrown_;
};

// `mix(blend, a, b, t)` blends two values.
template <class T, class Mix>
T Course::by_waypoint(Flicks phase, const T& from, const T& waypoint, const T& to, Mix mix) const noexcept {
    const bool steady =
        step_.motion != Motion::spring && rises_steadily(Inner::of(shape_.script.easing(step_)));
    const double now = progress(phase);
    const double then = progress_by_share(run_.waypoint.share);
    const Blend nearest = nearest_way(step_.blend);
    if (phase < run_.waypoint.phase) {
        if (steady && then >= least_stretched) return mix(step_.blend, from, waypoint, now / then);
        return mix(nearest, from, waypoint, ratio(phase, run_.waypoint.phase));
    }
    if (steady && 1 - then >= least_stretched)
        return mix(step_.blend, waypoint, to, (now - then) / (1 - then));
    // The gap is added by completing a parallelogram, which takes nothing but blends.
    const double left = 1 - past_waypoint(phase);
    const T corner = mix(step_.blend, from, to, then);
    const T gap = mix(nearest, corner, waypoint, left * left);
    return mix(nearest, corner, mix(nearest, mix(step_.blend, from, to, now), gap, 0.5), 2);
}

Point Course::point_by_waypoint(Flicks phase) const noexcept {
    std::array ends{numbers(run_.from), numbers(run_.waypoint.value), numbers(run_.to)};
    Point found = by_waypoint(
        phase, ends[0], ends[1], ends[2],
        [this](Blend blend, auto a, auto b, double t) { return blend_decoded(format_, blend, a, b, t); });
    for (double& number : found) number = is_flipbook(shape_) ? std::floor(number + 0.5) : number;
    return BlendSpace(step_.blend, ends, full_scale(format_, step_.blend)).limit(found);
}

void Course::custom_value(Flicks phase, void* out) const noexcept {
    const auto mix = [this](Blend /*blend*/, const Value& a, const Value& b, double t) {
        Value mixed{};
        shape_.details().blend(a.data(), b.data(), static_cast<float>(t), mixed.data(), thrown_);
        return mixed;
    };
    const Value found = run_.retargeted ? by_waypoint(phase, run_.from, run_.waypoint.value, run_.to, mix)
                                        : mix(step_.blend, run_.from, run_.to, progress(phase));
    copy_value(out, found.data(), format_.size);
}

Point Course::point(Flicks phase) const noexcept {
    if (is_on_last_leg(phase))
        return Course(shape_, last_leg(shape_, run_), thrown_).point(phase - run_.waypoint.phase);
    if (run_.retargeted) return point_by_waypoint(phase);
    if (step_.motion == Motion::spring) return spring_point(shape_, run_, phase);
    if (step_.is_path()) return PathRun(shape_, run_).at(progress(phase));
    const Point from = numbers(run_.from);
    const Point to = numbers(run_.to);
    if (is_flipbook(shape_)) return from + ((to - from) / last_page() * page(counted(phase)));
    return blend_decoded(format_, step_.blend, from, to, progress(phase), step_.turn());
}

void Course::value(Flicks phase, void* out) const noexcept {
    if (is_on_last_leg(phase))
        return Course(shape_, last_leg(shape_, run_), thrown_).value(phase - run_.waypoint.phase, out);
    const bool is_line = traits_of(step_.motion).direct && !run_.retargeted && !is_flipbook(shape_);
    const bool at_end = phase == run_.length;
    // A row of floats holds a run from its first instant, and writes no negative zero.
    if (is_line && format_.scalar == Scalar::f32 && step_.motion == Motion::line &&
        step_.blend == Blend::linear && !run_.plain && run_.length != 0 && has_ordinary_ends(format_, run_)) {
        const float t = eased(phase);
        for (std::size_t i = 0; i < format_.count; ++i) {
            const float number =
                blend_float(component<float>(run_.from.data(), i), component<float>(run_.to.data(), i), t);
            std::memcpy(static_cast<std::byte*>(out) + (i * sizeof number), &number, sizeof number);
        }
    } else if (at_end || phase == 0 || run_.plain || (step_.follows && step_.at_speed)) {
        // What follows at a speed is moved by its frames, and stands at its `from`.
        const bool on_goal = at_end && (step_.motion != Motion::blink || run_.plain);
        copy_value(out, on_goal ? run_.to.data() : run_.from.data(), format_.size);
    } else if (run_.retargeted && phase == run_.waypoint.phase) {
        copy_value(out, run_.waypoint.value.data(), format_.size);
    } else if (step_.motion == Motion::blink) {
        const double blinks = counted(phase);
        copy_value(out, blinks - std::floor(blinks) < 0.5 ? run_.to.data() : run_.from.data(), format_.size);
    } else if (!format_.numeric()) {
        custom_value(phase, out);
    } else if (is_line || step_.follows) {
        blend_values(format_, step_.blend, run_.from.data(), run_.to.data(), progress(phase), out,
                     step_.turn());
    } else {
        encode(format_, point(phase), out);
    }
}

Point Course::arc(Flicks phase) const noexcept {
    const double t = progress(phase);
    if (t <= 0 || t >= 1) return no_offset(step_.blend);
    const double hops = t * shape_.details().count;
    const double part = hops - std::floor(hops);
    return scale_offset(step_.blend, decode(format_, shape_.script.at(shape_.details().height)),
                        4 * part * (1 - part));
}

void add_offset(const Instruction& step, const Point& offset, void* value) noexcept {
    if (offset != no_offset(step.blend))
        encode(step.format, blend_offset(step.blend, decode(step.format, value), offset), value);
}

// From one point to another that is close by, in a second.
Point velocity_between(Blend blend, const Point& here, const Point& there, double seconds) noexcept {
    const bool opposed = is_rotation(blend) && dot(here, there) < 0;
    return blend_way(nearest_way(blend), here, there * (opposed ? -1 : 1)) / seconds;
}

Point follower_velocity(const TweenStep& shape, const TweenRun& run) noexcept {
    constexpr double part = 0x1p-10;
    const auto& [script, step] = shape;
    const Point from = decode(step.format, run.from.data());
    const Point to = decode(step.format, run.to.data());
    const double seconds = part * blend_distance(step.blend, from, to) / script.get<double>(step.time);
    if (!(seconds > negligible)) return {};
    return velocity_between(step.blend, from, blend_decoded(step.format, step.blend, from, to, part),
                            seconds);
}

}  // namespace

Path path_of(const Instruction& step, const Details& details, const Point* points) noexcept {
    const PathKind spline = details.centripetal ? PathKind::centripetal : PathKind::catmull_rom;
    return {.kind = step.motion == Motion::bezier ? PathKind::bezier : spline,
            .closed = details.closed,
            .points = {points, details.point_count},
            .laps = details.space != 0 ? points + details.point_count : nullptr,
            .rotations = is_rotation(step.blend)};
}

PathRun::PathRun(const TweenStep& shape, const TweenRun& run) noexcept : origin(no_offset(shape.step.blend)) {
    const auto& [script, step] = shape;
    const Details& details = shape.details();
    path = path_of(step, details, static_cast<const Point*>(script.at(details.points)));
    path.arc = script.list<double>(details.arc, details.arc_size);
    space = details.space != 0 ? static_cast<const BlendSpace*>(script.at(details.space)) : nullptr;
    if (step.aim != Aim::relative) return;
    origin = blend_offset(step.blend, decode(step.format, run.from.data()),
                          opposite_offset(step.blend, path.points[0]));
}

Point way_back(const TweenStep& shape, const TweenRun& run) noexcept {
    const Blend blend = shape.step.blend;
    const Point to = decode(shape.step.format, run.to.data());
    Point from = decode(shape.step.format, run.from.data());
    if (is_rotation(blend) && shape.step.turn() == Turn::shortest && dot(from, to) < 0) from = from * -1;
    return Point{} - blend_way(blend, from, to);
}

void plan_path(const TweenStep& shape, const void* current, TweenRun& run) noexcept {
    const Instruction& step = shape.step;
    const Details& details = shape.details();
    const auto* given = static_cast<const std::byte*>(shape.script.at(details.given_points));
    const auto place = [&](std::size_t index, Value& end) {
        const Point point = decode(step.format, given + (index * step.format.size));
        const bool relative = step.aim == Aim::relative;
        encode(step.format, relative ? blend_offset(step.blend, decode(step.format, current), point) : point,
               end.data());
    };
    place(0, run.from);
    place(details.closed ? 0 : details.point_count - 1, run.to);
}

TACTUS_NOINLINE void value_on_way(const TweenStep& shape, const TweenRun& run, Flicks phase, void* value,
                                  Thrown& thrown) noexcept {
    const Course course(shape, run, thrown);
    course.value(phase, value);
    if (shape.step.motion == Motion::jump && !run.plain) add_offset(shape.step, course.arc(phase), value);
    if (run.shifted) add_offset(shape.step, run.shift, value);
}

Point offset_at(const TweenStep& shape, const TweenRun& run, Flicks now, Thrown& thrown) noexcept {
    const auto& [script, step] = shape;
    if (run.length == 0 && step.motion != Motion::shift) return no_offset(step.blend);
    const double t = run.length != 0 ? Course(shape, run, thrown).progress(run.phase(now)) : 1;
    const Point size = decode(step.format, script.at(step.value));
    const double within = std::clamp(t, 0.0, 1.0);
    if (step.motion == Motion::shake)
        return scale_offset(step.blend, size, shake_at(run.seed, shape.details().count, within));
    return scale_offset(step.blend, size,
                        step.motion == Motion::punch ? punch_at(shape.details().count, within) : t);
}

Waypoint waypoint_at(const TweenStep& shape, const TweenRun& run, Flicks now, Thrown& thrown) noexcept {
    const Course course(shape, run, thrown);
    Waypoint waypoint{.phase = run.phase(now), .share = course.share(run.phase(now)), .value = {}};
    course.value(waypoint.phase, waypoint.value.data());
    if (run.shifted) add_offset(shape.step, run.shift, waypoint.value.data());
    return waypoint;
}

TweenRun last_leg(const TweenStep& shape, const TweenRun& run) noexcept {
    TweenRun leg = run;
    if (!std::exchange(leg.retargeted, false)) return leg;
    leg.start += run.backward ? -run.waypoint.phase : run.waypoint.phase;
    leg.length -= run.waypoint.phase;
    leg.from = run.waypoint.value;
    if (!is_rotation(shape.step.blend) || shape.step.turn() == Turn::shortest) return leg;
    // A new goal is no offset, so it is reached the shortest way.
    const Format& format = shape.step.format;
    const Point from = decode(format, leg.from.data());
    if (dot(from, decode(format, leg.to.data())) < 0) encode(format, from * -1, leg.from.data());
    return leg;
}

Point velocity_at(const TweenStep& shape, const TweenRun& run, Flicks now) noexcept {
    const Instruction& step = shape.step;
    const bool leaps =
        step.motion == Motion::blink || is_flipbook(shape) || shape.script.curve(step) == Curve::steps;
    if (leaps || run.plain || !step.format.numeric()) return {};
    if (step.follows && step.at_speed) return follower_velocity(shape, run);
    const double sign = run.backward ? -1 : 1;
    const Flicks phase = run.phase(now);
    const Flicks first = run.retargeted && phase >= run.waypoint.phase ? run.waypoint.phase : 0;
    if (step.motion == Motion::spring && (!run.retargeted || phase >= run.waypoint.phase))
        return spring_velocity(shape, last_leg(shape, run), phase - first) * sign;

    // Long enough that an easing's few digits do not show.
    const Flicks reach = std::max<Flicks>(run.length / 4096, 1);
    const Flicks before = std::max(phase - reach, first);
    const Flicks after = std::min(phase + reach, run.length);
    if (before == after) return {};
    Thrown thrown;
    const Course course(shape, run, thrown);
    const auto place = [&](Flicks at) {
        const Point point = course.point(at);
        return step.motion == Motion::jump ? blend_offset(step.blend, point, course.arc(at)) : point;
    };
    const Point velocity = velocity_between(step.blend, place(before), place(after),
                                            static_cast<double>(after - before) / flicks_per_second);
    return thrown ? Point{} : velocity * sign;
}

Point heading_at(const TweenStep& shape, const TweenRun& run, Flicks now) noexcept {
    const Instruction& step = shape.step;
    if (!step.format.numeric()) return {};
    if (step.motion == Motion::spring) return unit(velocity_at(shape, run, now));
    if (step.additive())
        return unit(decode(step.format, shape.script.at(step.value)) - no_offset(step.blend));
    Thrown ignored;
    const Point way =
        step.is_path() && run.length != 0
            ? path_heading(PathRun(shape, run).path, Course(shape, run, ignored).progress(run.phase(now)))
            : unit(way_back(shape, last_leg(shape, run)) * -1);
    return way * (run.backward ? -1 : 1);
}

}  // namespace tactus::detail
