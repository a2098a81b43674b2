// Plays seeded random worlds, and prints all that can be observed. Two builds of the library must print the
// same.

#include "world.hpp"

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <fstream>
#include <iterator>

namespace release {
namespace {

constexpr const char* help = R"(Usage: worlds MODE FIRST LAST [FOLDER] [--without FEATURE]...
       worlds features

Modes, for each seed from FIRST to LAST:
  world  plays a world
  write  plays a world that can be saved, and writes its saves into FOLDER
  load   loads each of those saves, and plays on
)";

constexpr int saves_per_seed = 2;

struct Call {
    std::string_view mode;
    std::uint64_t first = 0;
    std::uint64_t last = 0;
    std::string folder;
    Features without;
};

void run(World& world, int steps) {
    for (; steps > 0; --steps) {
        world.step();
        // After a crash, the output shows how far the world got.
        std::fflush(stdout);
    }
}

std::string path_of(const Call& call, std::uint64_t seed, int number) {
    return call.folder + "/" + std::to_string(seed) + "-" + std::to_string(number) + ".save";
}

bool play(const Call& call, std::uint64_t seed) {
    World world(seed, call.without);
    world.populate();
    run(world, 80);
    return true;
}

bool write(const Call& call, std::uint64_t seed) {
    World world(seed, call.without);
    world.populate();
    for (int number = 0; number < saves_per_seed; ++number) {
        run(world, world.dice.between(1, 40));
        // These leave things that have not begun yet.
        for (int count = world.dice.below(6); count > 0; --count) world.act(world.rt);
        std::string bytes;
        // A world may be past the limits of a save. Its file is then empty, and loading that is refused.
        print("save", world.rt.save(bytes, world.data).code);
        if (!(std::ofstream(path_of(call, seed, number), std::ios::binary) << bytes << std::flush))
            return false;
    }
    return true;
}

bool load(const Call& call, std::uint64_t seed) {
    for (int number = 0; number < saves_per_seed; ++number) {
        std::ifstream file(path_of(call, seed, number), std::ios::binary);
        if (!file) return false;
        const std::string bytes(std::istreambuf_iterator<char>(file), {});
        World world(seed, call.without);
        world.load(std::as_bytes(std::span(bytes)));
        run(world, 30);
    }
    return true;
}

bool parse_seed(std::string_view word, std::uint64_t& seed) {
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), seed);
    return error == std::errc() && end == word.data() + word.size();
}

bool parse(std::span<char*> words, Call& call) {
    if (words.size() < 3 || !parse_seed(words[1], call.first) || !parse_seed(words[2], call.last))
        return false;
    call.mode = words[0];
    words = words.subspan(3);
    if (call.mode != "world") {
        if ((call.mode != "write" && call.mode != "load") || words.empty()) return false;
        call.folder = words[0];
        words = words.subspan(1);
        call.without.set(bit(lambdas)).set(bit(pointers)).set(bit(tasks));
    }
    for (; words.size() >= 2 && words[0] == std::string_view("--without"); words = words.subspan(2)) {
        const auto row = std::ranges::find(feature_rows, std::string_view(words[1]), &FeatureRow::name);
        if (row == feature_rows.end()) {
            std::fprintf(stderr, "worlds: there is no feature \"%s\"\n", words[1]);
            return false;
        }
        call.without.set(static_cast<std::size_t>(row - feature_rows.begin()));
    }
    return words.empty() && call.first <= call.last;
}

}  // namespace
}  // namespace release

int main(int count, char** words) {
    using namespace release;
    if (count == 2 && words[1] == std::string_view("features")) {
        for (const FeatureRow& row : feature_rows) print(row.name);
        return 0;
    }
    Call call;
    if (!parse(std::span(words + 1, words + count), call)) {
        std::fputs(help, stderr);
        return 2;
    }
    const auto mode = call.mode == "world" ? play : call.mode == "write" ? write : load;
    for (std::uint64_t seed = call.first; seed <= call.last; ++seed) {
        print("seed", seed);
        std::fflush(stdout);
        if (mode(call, seed)) continue;
        std::fprintf(stderr, "worlds: cannot %s a save in %s\n", words[1], call.folder.c_str());
        return 1;
    }
}
