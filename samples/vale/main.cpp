// Lets the scripted player win Vale, and prints its story and its last hash.

#include "vale/bot.hpp"

#include <cinttypes>
#include <exception>

namespace {

constexpr tc::Duration frame = tc::Duration::frame(20);
constexpr const char* usage = R"(usage: vale                 plays from the start
       vale --save FOLDER   also saves there, as 1.save and so on, once in every 1.25 s
       vale --load FILE...  plays on from each save, and prints only how it ends
       vale --record FILE   plays from the start, and records that
       vale --verify FILE...  checks that each recording still plays as it did
)";

void require(const tc::Result& result) {
    if (!result) throw std::runtime_error(result.message.c_str());
}

void play_to_the_end(vale::Game& game, const std::string& save_folder = {}) {
    if (!game.scene_errors.empty()) throw std::runtime_error(game.scene_errors);
    for (int frames = 1; game.world.won_at == tc::Duration(); ++frames) {
        if (game.runtime.now() > 1h) throw std::runtime_error("the game is not won after an hour");
        game.recorder.frame(vale::autoplay(game, frame), frame);
        game.runtime.take_cues([](const tc::Cue& /*cue*/) {});
        if (!save_folder.empty() && frames % 25 == 0)
            require(game.runtime.save_file(save_folder + '/' + std::to_string(frames / 25) + ".save",
                                           game.world));
    }
    std::printf("Won after %.2f s and %d falls, with the hash %016" PRIx64 "\n", game.world.won_at.seconds(),
                game.world.falls, game.runtime.hash(game.world));
}

void verify(const std::string& file) {
    vale::Game game([](const Line& /*line*/) {}, VALE_SCENE);
    if (!game.scene_errors.empty()) throw std::runtime_error(game.scene_errors);
    game.runtime.on_error([] {});
    require(game.recorder.load_file(file));
    require(game.recorder.verify_all());
    const tc::RecordingInfo info = game.recorder.info();
    std::printf("%" PRId64 " frames%s play as recorded, to the hash %016" PRIx64 "\n",
                info.last_frame - info.first_frame, info.cut_short ? ", cut short," : "",
                game.runtime.hash(game.world));
}

}  // namespace

int main(int argc, char** argv) try {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    const std::string mode = arguments.empty() ? "" : arguments[0];
    if (arguments.size() >= 2 && mode == "--load") {
        for (const std::string& file : std::span(arguments).subspan(1)) {
            vale::Game game([](const Line& /*line*/) {}, VALE_SCENE);
            require(game.runtime.load_file(file, game.world));
            play_to_the_end(game);
        }
    } else if (arguments.size() >= 2 && mode == "--verify") {
        for (const std::string& file : std::span(arguments).subspan(1)) verify(file);
    } else if (arguments.empty() || (arguments.size() == 2 && (mode == "--save" || mode == "--record"))) {
        vale::Game game([](const Line& line) { line.who != "hero" ? print(line) : void(); }, VALE_SCENE);
        if (mode == "--record") require(game.recorder.record({.file = arguments[1]}));
        play_to_the_end(game, mode == "--save" ? arguments[1] : "");
        require(game.recorder.stop());
    } else {
        std::fputs(usage, stderr);
        return 2;
    }
} catch (const std::exception& error) {
    std::fprintf(stderr, "vale: %s\n", error.what());
    return 1;
}
