#pragma once

#include "vale/game.hpp"

namespace vale {

/// What a fair player would do now. It remembers nothing, so it goes on from any save as it would have.
Input autoplay(const Game& game, tc::Duration frame);

}  // namespace vale
