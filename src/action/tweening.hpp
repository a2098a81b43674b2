#pragma once

// One run of a tween step, and its value as a pure function of time.
//
// Its times are those of its play's own count, `Playback::elapsed`, which stands still in a pause and jumps
// in a seek; so neither touches the tween.

#include "action/program.hpp"
#include "motion/maths.hpp"

namespace tactus::detail {

struct TweenRun {
    Flicks start = 0;  // when it is, or was, at its `from`
    Flicks length = 0;
    bool backward = false;   // its phase falls
    bool mirrored = false;   // its easing is turned end for end
    bool plain = false;      // a straight line, whatever its step's motion: it undoes a leap to a start value
    std::uint64_t seed = 0;  // of a shake
    std::uint64_t order = 0;  // of an additive one, a sequence number
    // These are left uninitialised, and only as many bytes as the format has are ever read.
    Value from;  // of an additive one, the base value
    Value to;
    Point velocity;  // with which a spring starts; of a follower, the way that rounding has kept it from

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
// Sets only the length, of a spring.
bool plan_spring(const TweenStep& shape, TweenRun& run) noexcept;
// Sets only the ends, of a path.
void plan_path(const TweenStep& shape, const void* current, TweenRun& run) noexcept;
Path path_of(const TweenStep& shape) noexcept;

// Sets the ends and length of a run that begins with the value `current` and with `run.velocity`.
template <std::size_t Floats = 0>
TACTUS_INLINE bool plan(const TweenStep& shape, const void* current, TweenRun& run) noexcept {
    const auto& [script, step] = shape;
    const Format format = known<Floats>(step.format);
    copy_value<Floats>(run.from.data(), step.from != 0 ? script.at(step.from) : current, format.size);
    if (step.is_path) {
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
    const double distance = step.is_path                  ? path_of(shape).arc.back()
                            : step.blend == Blend::linear ? maths::length(maths::operator-(to, from))
                                                          : blend_distance(step.blend, from, to);
    return is_finite(format, run.from.data()) && set_length(run, distance / script.get<double>(step.time));
}

// ---- Evaluating one by one

// Of a run that has not come to the end of its way.
void value_on_way(const TweenStep& shape, const TweenRun& run, Flicks phase, void* value) noexcept;

// For an additive one, see `offset_at`.
template <std::size_t Floats = 0>
TACTUS_INLINE void value_at(const TweenStep& shape, const TweenRun& run, Flicks now, void* value) noexcept {
    const Flicks phase = run.phase(now);
    if (phase != (run.backward ? 0 : run.length)) return value_on_way(shape, run, phase, value);
    const bool on_goal = !run.backward && (shape.step.motion != Motion::blink || run.plain);
    copy_value<Floats>(value, on_goal ? run.to.data() : run.from.data(), shape.step.format.size);
}
Point offset_at(const TweenStep& shape, const TweenRun& run, Flicks now) noexcept;
// Of a spring; zero for other motions.
Point velocity_at(const TweenStep& shape, const TweenRun& run, Flicks now) noexcept;
Point heading_at(const TweenStep& shape, const TweenRun& run, Flicks now) noexcept;

// ---- What the kernels share with `value_at`, so that both give the same bits

// What a relative path's points are counted from.
Point path_origin(const TweenStep& shape, const TweenRun& run, const Path& path) noexcept;
// From the goal to the start, the way that its blend goes.
Point way_back(const TweenStep& shape, const TweenRun& run) noexcept;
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
