#include "action/compiler.hpp"

namespace tactus::detail {
namespace {

constexpr std::size_t max_points = 1'000'000;
constexpr std::size_t lap_points = 3;

bool within(double number, double least, double most) noexcept {
    return number >= least && number <= most;
}

}  // namespace

TACTUS_FLATTEN void Compiler::tween(const TweenSpec& spec) noexcept {
    if (!has_room()) return;
    const TweenShape& shape = *spec.shape;
    const Target& target = shape.target;
    const PropertyId property = properties_.resolve(target);
    if (property == 0)
        return reject(
            ErrorCode::unknown_name,
            "a tween's target is a null pointer, a null property, or a component that is not there");
    const Format format = properties_.format(property, target.component);
    Instruction step{
        .op = Op::tween,
        .motion = shape.motion,
        .aim = shape.aim,
        .blend = shape.blend,
        .component = format.size == properties_[property].access.type->size ? whole_value : target.component,
        .at_speed = spec.speed.given(),
        .format = format,
        .leaps = spec.from.given() || traits_of(shape.motion).path,
        .follows = shape.motion == Motion::follow,
        .is_variable = properties_[property].is_variable,
        .subject = property};
    check_motion(spec, step);

    const Slot value{.format = format, .subject = property};
    step.time = step.at_speed ? extra_argument(spec.speed, {.use = Slot::Use::speed}, &value_type<double>)
                              : time(spec.time);
    step.value = argument(spec.to, value, target.type);
    step.from = spec.from.given() ? extra_argument(spec.from, value, target.type) : Operand(0);
    if (target.pointer != nullptr) {
        const Key address = key_of(target.pointer);
        step.pointer = add_constant(&address, sizeof address);
        traits_ |= Program::uses_pointers;
    }
    if (step.at_speed || step.motion == Motion::spring) traits_ |= Program::measured_by_values;
    const bool named = shape.easing.curve == Curve::named && shape.easing.variant < ease_count;
    if (named) step.ease = static_cast<Ease>(shape.easing.variant);
    if (!named || step.motion != Motion::line || shape.count != 0 || !format.numeric())
        add_details(spec, step);
    step.kernel = kernel_for(step, properties_[property].access.locate != nullptr, named, shape.count != 0);
    if (!step.additive()) ++owning_tweens_;
    if (fault_ && fault_.subject.empty()) fault_.subject = properties_.name(property);
    add_leaf(step, target.pointer == nullptr);
}

void Compiler::check_motion(const TweenSpec& spec, Instruction& step) noexcept {
    const Format& format = step.format;
    const MotionTraits& motion = traits_of(step.motion);
    if (step.blend == Blend::standard) {
        step.blend = properties_[step.property()].blend;
        // An offset says by itself which way round it goes, and how often. One component of a colour or a
        // rotation is only a number.
        if (is_angle(step.blend) ? step.aim == Aim::relative : step.component != whole_value)
            step.blend = Blend::linear;
    }
    if (step.blend != Blend::linear) {
        if (const char* fault = blend_fault(step.blend, format.count)) reject(ErrorCode::bad_value, fault);
        // The points of a relative path are offsets, and no colours.
        if (step.is_path() && step.aim == Aim::relative && is_colour(step.blend)) step.blend = Blend::linear;
    }
    if (!format.numeric() &&
        (!motion.only_blends || step.at_speed || step.aim == Aim::relative || step.blend != Blend::linear)) {
        reject(ErrorCode::wrong_type, "this motion needs a value that is made of numbers");
    }

    if (step.at_speed && (spec.time.given() || !motion.travels))
        reject(ErrorCode::bad_definition, "a tween has a time or a speed, not both");
    if (!step.at_speed && !spec.time.given() && step.motion != Motion::spring)
        reject(ErrorCode::bad_time, "a tween needs over(time) or at_speed(speed)");
    const bool needs_goal = step.aim != Aim::current && !step.is_path() && step.motion != Motion::follow;
    if (spec.to.given() != needs_goal || (spec.from.given() && !motion.direct) ||
        (step.aim != Aim::absolute && !motion.direct && !(motion.relative && step.aim == Aim::relative))) {
        reject(ErrorCode::bad_definition, "a tween's values do not fit its motion");
    }
}

TACTUS_NOINLINE void Compiler::add_details(const TweenSpec& spec, Instruction& step) noexcept {
    const Format& format = step.format;
    traits_ |= Program::has_details;
    const TweenShape& shape = *spec.shape;
    if (const char* fault = easing_fault(shape.easing)) return reject(ErrorCode::bad_easing, fault);
    // Programs are compared as bytes, so its padding is cleared, and it is filled one member at a time.
    Details details;
    std::memset(static_cast<void*>(&details), 0, sizeof details);
    details.easing.curve = shape.easing.curve;
    details.easing.variant = shape.easing.variant;
    details.easing.numbers = shape.easing.numbers;
    details.easing.function = shape.easing.function;
    details.easing.call = shape.easing.call;
    details.samples = add_constant(shape.easing.samples.data(), shape.easing.samples.size_bytes());
    details.sample_count = static_cast<std::uint32_t>(shape.easing.samples.size());
    details.closed = shape.closed;
    details.constant_speed = shape.constant_speed || step.at_speed;
    details.centripetal = shape.centripetal;
    details.inherits_velocity = shape.inherits_velocity;
    details.count = shape.count;
    details.damping = shape.damping;
    details.seed = shape.seed;
    details.blend = properties_[step.property()].access.type->blend;
    const Slot value{.format = format, .subject = step.subject};

    if (step.is_path()) {
        add_path(spec, step, details);
    } else if (step.motion == Motion::spring) {
        if (!within(shape.count, 1e-6, 1e6) || !within(shape.damping, 1e-6, 1e6))
            reject(ErrorCode::bad_value,
                   "a spring's frequency and damping must be from a millionth to a million");
        details.velocity = extra_argument(spec.velocity, value, shape.target.type);
    } else if (step.motion == Motion::follow) {
        if (spec.leader.given() == !spec.goal.empty() || (spec.leader.given() && step.pointer != 0))
            reject(ErrorCode::bad_value, "there is nothing to follow");
        details.leader = extra_argument(spec.leader, {.use = Slot::Use::entity});
        const Type* goal = spec.goal.kept != 0 ? core_.type_of(Ref(spec.goal.kept)) : spec.goal.type;
        if (goal != nullptr &&
            (goal->result_size != format.size || Format(*shape.target.type).scalar != format.scalar)) {
            reject(ErrorCode::wrong_type, "the goal must return the property's own type");
        }
        step.object = keep(spec.goal);
    } else if (step.motion == Motion::line) {
        if (shape.count != 0 && !(format.numeric() && within(shape.count, 2, 0x1p32)))
            reject(ErrorCode::bad_value, "a flipbook needs numbers, and at least two pages");
    } else if (step.motion != Motion::shift && !within(shape.count, 1, 1e6)) {
        reject(ErrorCode::bad_value, "the number of hops, blinks or swings must be from 1 to a million");
    }
    if (step.motion == Motion::jump) {
        if (!spec.height.given()) reject(ErrorCode::bad_definition, "a jump needs a height");
        details.height = extra_argument(spec.height, value, shape.target.type);
    }
    step.details = add_constant(&details, sizeof details);
}

TACTUS_RARE void Compiler::add_path(const TweenSpec& spec, const Instruction& step,
                                    Details& details) noexcept {
    const Format& format = step.format;
    if (details.centripetal && step.motion != Motion::spline)
        return reject(ErrorCode::bad_path, "only a spline can be centripetal");
    if (spec.point_count > max_points)
        return reject(ErrorCode::limit_reached, "a path has at most 1,000,000 points");
    if (spec.point_count < 2) return reject(ErrorCode::bad_path, "a path needs at least two points");
    details.point_count = static_cast<std::uint32_t>(spec.point_count);
    details.given_points = reserve(spec.point_count * format.size);
    details.points = reserve((spec.point_count + lap_points) * sizeof(Point));
    if (fault_) return;

    const Format given(*spec.shape->target.type);
    for (std::size_t i = 0; i < spec.point_count; ++i) {
        const void* point = static_cast<const std::byte*>(spec.points) + (i * given.size);
        if (!is_finite(given, point)) return reject(ErrorCode::bad_value, "a point is NaN or infinite");
        void* kept = static_cast<std::byte*>(constant(details.given_points)) + (i * format.size);
        convert(given, point, format, kept);
        static_cast<Point*>(constant(details.points))[i] = decode(format, kept);
    }
    const auto path = [&] { return path_of(step, details, static_cast<Point*>(constant(details.points))); };
    if (const char* fault = path_fault(path())) return reject(ErrorCode::bad_path, fault);
    const auto measure = [&] {
        const std::span arc(static_cast<double*>(constant(details.arc)), details.arc_size);
        measure_path(path(), arc);
        return arc.back();
    };
    if (details.constant_speed) {
        details.arc_size = static_cast<std::uint32_t>(arc_table_size(path()));
        details.arc = reserve(details.arc_size * sizeof(double));
    }
    // As on a line, a colour's speed is that of its own numbers.
    const bool by_numbers = is_colour(step.blend);
    if (details.arc != 0 && by_numbers) details.distance = measure();
    if (step.blend != Blend::linear) add_space(step, details);
    if (details.arc == 0) return;
    const double distance = measure();
    if (!by_numbers) details.distance = distance;
}

// Moves a path's points into the space of its blend.
void Compiler::add_space(const Instruction& step, Details& details) noexcept {
    using namespace maths;
    details.space = reserve(sizeof(BlendSpace));
    if (details.space == 0) return;
    const std::size_t count = details.point_count;
    const std::span points(static_cast<Point*>(constant(details.points)), count + lap_points);
    points[count] = points[0];
    points[count + 1] = points[1];
    ::new (constant(details.space)) BlendSpace(step.blend, points.first(details.closed ? count + 2 : count),
                                               full_scale(step.format, step.blend));
    points[count + 2] = is_rotation(step.blend) ? points[count - 1] * (points[count] == points[0] ? 1 : -1)
                                                : points[count - 1] - (points[count] - points[0]);
}

}  // namespace tactus::detail
