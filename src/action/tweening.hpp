#pragma once

// One run of a tween step, and its value as a pure function of time.
//
// Its times are those of its play's own count, `Playback::elapsed`, which stands still in a pause and jumps
// in a seek; so neither touches the tween.

#include "action/program.hpp"
#include "motion/maths.hpp"

namespace tactus::detail {

// Where a run was when it last got a new goal.
struct Waypoint {
    Flicks phase;
    double share;  // of its easing's time
    Value value;   // without a jump's arcs
};

// Where an additive one is among the others over its field. This is layout.
struct InPile {
    Ref pile;
    Links<Index> links;
};

struct TweenRun {
    Flicks start = 0;  // when it is, or was, at its `from`
    Flicks length = 0;
    bool backward = false;  // its phase falls
    bool mirrored = false;  // its easing is turned end for end
    bool plain = false;     // a straight line, whatever its step's motion: it undoes a leap to a start value
    bool retargeted = false;  // it has a `waypoint`
    bool shifted = false;     // it has a `shift`
    std::uint64_t seed = 0;   // of a shake
    std::uint64_t order = 0;  // of an additive one, a sequence number
    // These are left uninitialised, and only as many bytes as the format has are ever read.
    Value from;  // of an additive one outside its row, the base value
    Value to;
    // With which a spring leaves its `from` or its waypoint. Of a follower, the way that rounding has kept it
    // from.
    Point velocity;
    Point shift;  // the sum of the shifts that have ended over it
    union {
        Waypoint waypoint;
        InPile in_pile;
    };

    [[nodiscard]] Flicks phase(Flicks now) const noexcept {
        return std::clamp<Flicks>(backward ? start - now : now - start, 0, length);
    }
};

// A copy in the state's store.
inline Ref keep(Core& core, const TweenRun& run) {
    const Ref ref = core.state.objects.allocate(sizeof run);
    std::memcpy(core.state.objects.get(ref), &run, sizeof run);
    return ref;
}

// A tween step as one play has it.
struct TweenStep {
    Script script;
    const Instruction& step;

    [[nodiscard]] const Details& details() const noexcept { return script.details(step); }
};

// ---- Planning. Each returns false if the run has no length: its ends are NaN, or it would take too long.

inline bool set_length(TweenRun& run, double seconds) noexcept {
    run.length = nearest_whole(seconds * flicks_per_second);
    return run.length >= 0;
}
// Adds its step's velocity to a spring's own, and sets its length.
bool plan_spring(const TweenStep& shape, TweenRun& run) noexcept;
// Sets only the length, of a spring.
bool settle_spring(const TweenStep& shape, TweenRun& run) noexcept;
// Sets only the ends, of a path.
void plan_path(const TweenStep& shape, const void* current, TweenRun& run) noexcept;
// Without its table of lengths.
Path path_of(const Instruction& step, const Details& details, const Point* points) noexcept;

// Sets the ends and length of a run that begins with the value `current` and with `run.velocity`.
template <std::size_t Floats = 0>
TACTUS_INLINE bool plan(const TweenStep& shape, const void* current, TweenRun& run) noexcept {
    const auto& [script, step] = shape;
    const Format format = known<Floats>(step.format);
    copy_value<Floats>(run.from.data(), step.from != 0 ? script.at(step.from) : current, format.size);
    if (step.is_path()) {
        plan_path(shape, current, run);
    } else if (step.aim == Aim::relative) {
        add_values(step.format, step.blend, run.from.data(), script.at(step.value), run.to.data());
    } else {
        copy_value<Floats>(run.to.data(), step.value != 0 ? script.at(step.value) : current, format.size);
    }

    if (step.motion == Motion::spring) return plan_spring(shape, run);
    if (!step.at_speed || step.follows) {
        run.length = step.at_speed ? max_flicks : script.get<Duration>(step.time).flicks();
        return true;
    }
    const Point from = decode_floats<Floats>(step.format, run.from.data());
    const Point to = decode_floats<Floats>(step.format, run.to.data());
    const double distance = step.is_path()                ? shape.details().distance
                            : step.blend == Blend::linear ? maths::length(maths::operator-(to, from))
                                                          : blend_distance(step.blend, from, to, step.turn());
    return is_finite(format, run.from.data()) && set_length(run, distance / script.get<double>(step.time));
}

// ---- Evaluating one by one. If an easing or a blend throws, the result means nothing.

void value_on_way(const TweenStep& shape, const TweenRun& run, Flicks phase, void* value,
                  Thrown& thrown) noexcept;

// For an additive one, see `offset_at`.
template <std::size_t Floats = 0>
TACTUS_INLINE void value_at(const TweenStep& shape, const TweenRun& run, Flicks now, void* value,
                            Thrown& thrown) noexcept {
    const Flicks phase = run.phase(now);
    if (phase != (run.backward ? 0 : run.length) || run.shifted)
        return value_on_way(shape, run, phase, value, thrown);
    const bool on_goal = !run.backward && (shape.step.motion != Motion::blink || run.plain);
    copy_value<Floats>(value, on_goal ? run.to.data() : run.from.data(), shape.step.format.size);
}
// The moment whose value it leaves behind if it is stopped now. A blink leaves what it found.
TACTUS_INLINE Flicks lasting_moment(const Instruction& step, const TweenRun& run, Flicks now) noexcept {
    return step.motion == Motion::blink && !run.plain ? run.start : now;
}
Point offset_at(const TweenStep& shape, const TweenRun& run, Flicks now, Thrown& thrown) noexcept;
// Where a run that can be retargeted is now.
Waypoint waypoint_at(const TweenStep& shape, const TweenRun& run, Flicks now, Thrown& thrown) noexcept;
// What is left of a run from its waypoint on, as a run of its own.
TweenRun last_leg(const TweenStep& shape, const TweenRun& run) noexcept;
// How fast an owner's numbers change, in a second of its own clock. Zero for one that moves in leaps.
Point velocity_at(const TweenStep& shape, const TweenRun& run, Flicks now) noexcept;
Point heading_at(const TweenStep& shape, const TweenRun& run, Flicks now) noexcept;

// ---- What the kernels share with `value_at`, so that both give the same bits

// A run along a path, with all looked up.
struct PathRun {
    PathRun(const TweenStep& shape, const TweenRun& run) noexcept;

    [[nodiscard]] Point at(double t) const noexcept {
        if (space == nullptr) return maths::operator+(origin, path_point(path, t));
        return blend_offset(space->blend(), origin, space->leave(path_point(path, t)));
    }

    // These two point into the program, which never moves, and outlives the run.
    Path path;
    const BlendSpace* space;
    Point origin;  // what its points are counted from
};

// From the goal to the start, the way that its blend goes.
Point way_back(const TweenStep& shape, const TweenRun& run) noexcept;
// Whether a spring's value is other than its goal plus its offset. An angle may leave the range of its ends,
// unless its type has no negative numbers.
inline bool springs_in_space(const Instruction& step) noexcept {
    const Scalar scalar = step.format.scalar;
    if (!is_angle(step.blend)) return step.blend != Blend::linear;
    return scalar == Scalar::u8 || scalar == Scalar::u16 || scalar == Scalar::u32;
}
inline SpringShape spring_of(const TweenStep& shape) noexcept {
    return {shape.details().count, shape.details().damping};
}

// Whether each float is zero, or from 2^-99 to 2^120, where a difference neither overflows nor is a denormal.
TACTUS_INLINE bool has_ordinary_ends(Format format, const TweenRun& run) noexcept {
    for (std::size_t i = 0; i < format.count; ++i) {
        for (const Value* end : {&run.from, &run.to}) {
            const std::uint32_t bits = component<std::uint32_t>(end->data(), i) << 1U;
            if (bits - (28U << 24) >= (219U << 24) && bits != 0) return false;
        }
    }
    return true;
}

inline double rate_of(Flicks length) noexcept {
    return 1.0 / static_cast<double>(length);
}

}  // namespace tactus::detail
