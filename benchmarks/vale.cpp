// Ten minutes of Vale at 60 frames a second: the size of their recording, and the longest seeks in it.

#include "harness.hpp"
#include "vale/bot.hpp"

namespace bench {
namespace {

constexpr std::size_t between_saves = tc::RecordOptions().frames_between_saves;
constexpr std::size_t save_count = 36'000 / between_saves;
constexpr std::size_t peer_frames = 600;

void seek(const std::string& name) {
    const auto silence = [](const Line& /*line*/) {};
    vale::Game game(silence, VALE_SCENE);
    vale::Game peer(silence, VALE_SCENE);
    stop_on_error(game.runtime);
    stop_on_error(peer.runtime);
    const auto must = [&](const tc::Result& result) {
        require(name, static_cast<bool>(result), "a call failed");
    };

    // A game that is won begins again, so that the whole time is play.
    std::vector<std::vector<std::byte>> saves(save_count);
    std::vector<vale::Input> inputs;
    must(game.recorder.record());
    for (std::vector<std::byte>& save : saves) {
        if (game.world.won_at != tc::Duration()) must(game.runtime.load(saves.front(), game.world));
        must(game.runtime.save(save, game.world));
        for (std::size_t i = 0; i < between_saves; ++i)
            game.recorder.frame(inputs.emplace_back(vale::autoplay(game, frame)), frame);
    }
    std::vector<std::byte> file;
    must(game.recorder.save(file));
    report("vale_recording_bytes", static_cast<double>(file.size()));

    inputs.resize(inputs.size() + peer_frames);

    // Each goes back to the frame before a save.
    Both<std::size_t> turns;
    const auto next = [](std::size_t& turn) { return save_count - 1 - (turn++ % save_count); };
    const auto our_seek = [&] {
        must(game.recorder.seek(static_cast<std::int64_t>(((next(turns.ours) + 1) * between_saves) - 1)));
    };
    const auto load_and_run = [&] {
        const std::size_t save = next(turns.peer);
        must(peer.runtime.load(saves[save], peer.world));
        for (std::size_t i = 0; i < peer_frames; ++i) peer.frame(inputs[(save * between_saves) + i], frame);
    };
    compare(name, {.calls = save_count, .rounds = 9, .warm_up = 1}, Meter(), our_seek, load_and_run);
    must(game.recorder.seek(peer_frames));
    require(name, game.runtime.hash(game.world) == peer.runtime.hash(peer.world), "the two sides differ");
}

const std::array rows{add_row("vale_seek", seek)};

}  // namespace
}  // namespace bench
