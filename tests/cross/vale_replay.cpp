// vale_replay SCENE record FILE      records the scripted player's win, rewinding and taking over on the way
// vale_replay SCENE verify FILE...   verifies each, and that it ends with the game won

#include "vale/bot.hpp"

#include <memory>

namespace {

bool is_won(const vale::Game& game) {
    return game.world.won_at != tc::Duration();
}

bool record(vale::Game& game, const char* path) {
    constexpr tc::Duration frame = tc::Duration::frame(30);
    const auto play_until = [&](tc::Duration end) {
        while (!is_won(game) && game.runtime.now() < end)
            game.recorder.frame(vale::autoplay(game, frame), frame);
    };
    if (!game.recorder.record({.file = path})) return false;
    play_until(30s);
    if (!game.recorder.seek(game.recorder.frame_at(25s)) || !game.recorder.take_over()) return false;
    play_until(10min);
    return game.recorder.stop() && is_won(game);
}

bool verify(vale::Game& game, const char* path) {
    return game.recorder.load_file(path) && !game.recorder.info().cut_short && game.recorder.verify_all() &&
           is_won(game);
}

}  // namespace

int main(int argc, char** argv) {
    const std::string_view mode = argc >= 4 ? argv[2] : "";
    if (mode != "record" && mode != "verify") {
        std::fputs("usage: vale_replay SCENE record FILE | SCENE verify FILE...\n", stderr);
        return 2;
    }
    for (int i = 3; i < argc; ++i) {
        const auto game = std::make_unique<vale::Game>([](const Line& /*line*/) {}, argv[1]);
        if (game->scene_errors.empty() && (mode == "record" ? record : verify)(*game, argv[i])) continue;
        std::fprintf(stderr, "%scannot %s %s\n", game->scene_errors.c_str(), argv[2], argv[i]);
        return 1;
    }
}
