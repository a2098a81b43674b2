// What a recorder adds to a frame between its hashes and saves, against a frame of the game with 1,000
// agents.

#include "../harness.hpp"
#include "tactus_game.hpp"

#include <tactus/recorder.hpp>

#include <array>
#include <filesystem>
#include <random>

namespace bench {
namespace {

struct Pad {
    Vec2 move;
    Vec2 aim;
    std::uint32_t buttons = 0;

    void visit(tc::Visitor& v) { v("move", move)("aim", aim)("buttons", buttons); }
};

// The recorder's frames are empty, since so small a share would be lost in the noise of a whole one.
template <bool Streams>
void record(const std::string& name) {
    Meter meter;
    TactusGame recorded(1000, &meter);
    TactusGame running(1000);
    for (int i = 0; i < 600; ++i) running.step();
    std::int64_t frames = 0;
    tc::Recorder<Pad> recorder(recorded.rt, recorded.state,
                               [&](const Pad& /*pad*/, tc::Duration /*time*/) { ++frames; });
    const std::filesystem::path path =
        std::filesystem::temp_directory_path() / ("tactus-bench-" + std::to_string(std::random_device()()));
    const tc::Result began = recorder.record(
        {.file = Streams ? path.string() : "", .hash_every = tc::forever, .frames_between_saves = 20'000});
    require(name, static_cast<bool>(began), "the recording failed");
    const auto our_frame = [&] {
        const auto turn = static_cast<float>(frames);
        recorder.frame({{0.6F, 0.8F}, {turn, turn + 1}, static_cast<std::uint32_t>(frames % 16)}, frame);
    };
    compare(name, {.calls = 300}, meter, our_frame, [&] { running.step(); });
    require(name, recorder.info().last_frame == frames && recorder.stop(), "frames were lost");
    std::filesystem::remove(path);
}

const std::array rows{add_row("record", record<false>), add_row("record_file", record<true>)};

}  // namespace
}  // namespace bench
