#pragma once

// New goals for running tweens.
//
// Turning a play round replays it from its start, which must lead to the values that it shows. So a timeline
// remembers each run that was retargeted, and begins with that whenever it comes to the same step at the same
// position. A run has only its last waypoint, so aiming it in every frame takes no more memory.

#include "action/tweens.hpp"

namespace tactus::detail {

// Beyond one for each of its steps. With more, a play forgets them all, and cannot be turned round.
inline constexpr std::uint32_t most_spare_retargets = 256;

struct Retarget {
    Links<Ref> links;
    std::uint32_t number;  // in its play's list, from one
    std::uint32_t pc;
    TweenRun run;
};

// Why a tween has not taken a goal.
struct Refusal {
    ErrorCode code = ErrorCode::none;
    const char* why = nullptr;
};

// `goal` is in the format of the strand's field.
Refusal retarget(Playback& playback, Tweens& tweens, const TweenView& view, const Value& goal, Keep keep);

void remember_retarget(Playback& playback, Index play, std::uint32_t pc, const TweenRun& run);
// Replaces `run` by the one that is remembered for its step and its start. False if there is none.
bool recall_retarget(const Playback& playback, Index play, std::uint32_t pc, TweenRun& run) noexcept;
// The oldest, or zero.
Ref first_retarget(const Playback& playback, Index play) noexcept;
void forget_retargets(Playback& playback, Index play) noexcept;

}  // namespace tactus::detail
