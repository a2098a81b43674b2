#pragma once

// The short way through the commonest steps: waits, and timed straight lines through floats on an entity that
// has no other tween. These steps run no user code but accessors, so they need no interpreter. The short way
// gives the very state and bits that the long way would.

#include "action/tweens.hpp"

namespace tactus::detail {

class ShortWay {
public:
    ShortWay(Playback& playback, Batches& batches) noexcept
        : playback_(playback), core_(playback.core), batches_(batches) {}

    // A play's own entry is due. If this returns false, it has gone as far as it could, and left the rest to
    // an interpreter.
    bool wake(Index play, Node& node, Strand& root);

    // For an interpreter that goes by the clock. Each changes nothing, and returns false, where the long way
    // must be taken.
    bool begin_tween(Index index, Strand& root, const Script& script);
    bool end_tween(Index index, const Script& script);

private:
    // A strand at a simple step.
    struct Runner {
        Index index;
        Node& node;
        Strand& strand;
        const Instruction& step;
    };

    bool begin(const Runner& runner, Strand& root, const Script& script);
    bool end(const Runner& runner);
    template <std::size_t Width>
    bool begin(const Runner& runner, Strand& root, const Script& script, const PropertyRecord& property);
    template <std::size_t Width>
    bool end(const Runner& runner, const PropertyRecord& property);

    Playback& playback_;
    Core& core_;
    Batches& batches_;
};

}  // namespace tactus::detail
