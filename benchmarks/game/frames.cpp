// An item is a frame of the game.

#include "../tweeny_peer.hpp"
#include "both_games.hpp"

#include <array>

#if defined(BENCH_HAS_ENTT) && defined(BENCH_HAS_TWEENY)
#include "glue.hpp"
#endif

namespace bench {
namespace {

template <class Glue, std::uint32_t Agents>
void game(const std::string& name) {
    BothGames<Glue> games(Agents);
    const auto our_frame = [&] { games.ours.step(); };
    compare(name, {.calls = 30, .warm_up = 20}, games.meter, our_frame, [&] { games.peer.step(); });
    games.require_same_tally(name);
    require_close(name + ".places", distance_from_home(games.ours.state.places),
                  distance_from_home(games.peer.places), 0.03);
    if (name == "game") report_frames(name, our_frame);
}

const std::array rows{
#if defined(BENCH_HAS_ENTT) && defined(BENCH_HAS_TWEENY)
    add_row("game_glue", game<SchedulerGlue, crowd>),
#else
    add_missing_rows({"game_glue"}, "EnTT or Tweeny"),
#endif
    add_row("game", game<NoGlue, crowd>),
    add_row("game_1k", game<NoGlue, 1000>),
};

}  // namespace
}  // namespace bench
