#pragma once

// A record of one pass through a timeline, which can be played again in either direction. That is how yoyo,
// flip and reverse run backward in time, with the very values and lengths that the pass had.

#include "action/playback.hpp"

namespace tactus::detail {

inline constexpr std::uint32_t max_log_events = 2'000'000;

struct LogEvent {
    // These numbers are in saves.
    enum class What : std::uint8_t { begin, end, effect };

    Flicks at = 0;  // from the start of the pass
    What what = What::effect;
    std::uint32_t pc = 0;
    Ref run = 0;                // its `start` too is counted from the start of the pass
    std::uint32_t partner = 0;  // once sealed, the begin of an end
    Index strand = 0;           // while recording, whose event it is; then, of a begin, who is replaying it
};

struct alignas(8) Log {
    Flicks start = 0;   // of the pass that is being recorded or replayed, in the play's count
    Flicks length = 0;  // once sealed
    std::uint32_t size = 0;
    std::uint32_t capacity = 0;
    std::uint32_t replayed = 0;  // events, in this pass
    bool backward = false;
    bool overflowed = false;

    std::span<LogEvent> events() noexcept { return {reinterpret_cast<LogEvent*>(this + 1), size}; }
};

// Gives a strand an empty log, and starts recording into it.
void start_log(Playback& playback, Index node);
// The log may move. A copy of `run` is kept.
void append_event(Core& core, Ref& ref, LogEvent event, const TweenRun* run);
// Stops recording, and pairs each begin with its first end, whose run it takes if that has one. False if they
// do not pair up.
bool seal_log(Playback& playback, Index node);
void discard_log(Core& core, Ref log) noexcept;

// Whether a strand above this one is recording.
bool is_recorded(Playback& playback, Index node);
// Adds an event of a strand's step to the logs of the strands above it. `run` is given for a begin, and for
// the end of a run that has changed since.
void record(Playback& playback, Index node, LogEvent::What what, const TweenRun* run = nullptr);
// Records the end of a strand's tween that has lost its field, in case another play took that.
void record_late_end(Playback& playback, Index node);
// Records that a tween leaps from `before` to its start value, except in logs whose pass starts with that.
void record_leap(Playback& playback, Index node, const Value& before, const Value& start);

}  // namespace tactus::detail
