#pragma once

// How the steps that need the player change a skip. Finishing meets each wait at once, and ends each endless
// repeat after its pass. A skip does that too, but not where it would cut off such a step.

#include "action/playback.hpp"

namespace tactus::detail {

inline constexpr std::uint32_t max_spared_passes = 5000;

// Whether a play is in a step that is unskippable.
[[nodiscard]] bool needs_player(const Playback& playback, Index play) noexcept;
// Whether a skip leaves the strand's wait or endless repeat to go on as it does live.
[[nodiscard]] bool is_spared(const Playback& playback, Index strand) noexcept;
// Whether the strand is in an endless repeat that will never need the player.
[[nodiscard]] bool idles(const Playback& playback, Index strand) noexcept;

}  // namespace tactus::detail
