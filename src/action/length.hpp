#pragma once

#include "action/tweens.hpp"

namespace tactus::detail {

// Scratch for the values that a play would meet.
struct Survey {
    struct Whole {
        Value value{};
        std::uint64_t known = 0;  // a bit for each byte
    };
    struct Change {
        std::uint32_t position = 0;
        Format format;
        Flicks at = 0;
        Value before;
        Value start;  // another, if the tween leaps to it
    };

    explicit Survey(Memory& memory) noexcept : values(memory), positions(memory), undo(memory) {}

    Vec<Whole> values;
    FlatMap<KeyPair, std::uint32_t> positions;  // in `values`, plus one
    Vec<Change> undo;                           // for what a yoyo takes back
};

// The length of a play whose action is a timeline, or `max_flicks` if that is endless. Where it depends on
// values, this follows the steps in document order from the first values, and writes nothing.
Flicks measure(const Playback& playback, const Tweens& tweens, Survey& survey, Index play);

}  // namespace tactus::detail
