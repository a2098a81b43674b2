#pragma once

// One run of a tween step, and its value as a pure function of time.
//
// Its times are those of its play's own count, `Playback::elapsed`, which stands still in a pause and jumps
// in a seek; so neither touches the tween.

#include "action/program.hpp"

#include <cmath>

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

// A tween step as one play has it.
struct TweenStep {
    const Script& script;
    const Instruction& step;
    const Format& format;

    [[nodiscard]] const Details& details() const noexcept { return script.get<Details>(step.details); }
};

// Sets the ends and length of a run that begins with the value `current` and with `run.velocity`. False if
// those have no length: they are NaN, or it would take too long.
bool plan(const TweenStep& shape, const void* current, TweenRun& run) noexcept;
// Sets only the length, of a spring.
bool plan_spring(const TweenStep& shape, TweenRun& run) noexcept;

// For an additive one, see `offset_at`.
void value_at(const TweenStep& shape, const TweenRun& run, Flicks now, void* value) noexcept;
Point offset_at(const TweenStep& shape, const TweenRun& run, Flicks now) noexcept;
// Of a spring; zero for other motions.
Point velocity_at(const TweenStep& shape, const TweenRun& run, Flicks now) noexcept;
Point heading_at(const TweenStep& shape, const TweenRun& run, Flicks now) noexcept;

// ---- The arithmetic that batches share with `value_at`, so that both give the same bits

// Whether a run is a straight line through floats, which these cover.
bool is_float_line(const TweenStep& shape, const TweenRun& run) noexcept;

// Zero, or from 2^-99 to 2^120, where a difference neither overflows nor is a denormal.
inline bool is_ordinary(float number) noexcept {
    const std::uint32_t bits = load_value<std::uint32_t>(&number) & 0x7FFFFFFFU;
    return bits == 0 || bits - (28U << 23) < (219U << 23);
}

inline double rate_of(Flicks length) noexcept {
    return 1.0 / static_cast<double>(length);
}

}  // namespace tactus::detail
