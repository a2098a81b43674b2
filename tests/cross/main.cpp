// scenarios print           prints each scenario's hash; that is how hashes.txt is made
// scenarios check HASHES    compares them with that file's
// scenarios save PREFIX     saves each one half-way, to PREFIX and its name
// scenarios load PREFIX HASHES   goes on from those saves, and compares

#include "scenarios.hpp"

#include <cinttypes>
#include <cstdio>
#include <memory>
#include <string>

namespace {

using namespace std::chrono_literals;

// Without its carriage returns.
std::string read_text(const char* path) {
    std::string text;
    if (std::FILE* file = std::fopen(path, "rb")) {
        for (int c = 0; (c = std::fgetc(file)) != EOF;) text.append(c != '\r' ? 1 : 0, static_cast<char>(c));
        std::fclose(file);
    }
    return text;
}

}  // namespace

int main(int argc, char** argv) {
    const std::string mode = argc > 1 ? argv[1] : "";
    if (argc != (mode == "print" ? 2 : mode == "load" ? 4 : mode == "check" || mode == "save" ? 3 : -1)) {
        std::fputs("usage: scenarios print | check HASHES | save PREFIX | load PREFIX HASHES\n", stderr);
        return 2;
    }
    int faults = 0;
    for (const cross::Scenario& scenario : cross::scenarios()) {
        if (!scenario.can_be_saved && (mode == "save" || mode == "load")) continue;
        const auto stage = std::make_unique<cross::Stage>();
        if (mode == "load") {
            if (!stage->rt.load_file(argv[2] + std::string(scenario.name), stage->world)) return 1;
        } else {
            scenario.start(*stage);
            stage->run_to(1300ms);
        }
        if (mode == "save" && !stage->rt.save_file(argv[2] + std::string(scenario.name), stage->world))
            return 1;
        stage->run_to(3s);
        faults += stage->errors;

        std::array<char, 64> line{};
        std::snprintf(line.data(), line.size(), "%s %016" PRIx64 "\n", scenario.name, stage->world.digest);
        if (mode == "print") {
            std::fputs(line.data(), stdout);
        } else if (mode != "save" && read_text(argv[argc - 1]).find(line.data()) == std::string::npos) {
            std::fprintf(stderr, "%s does not have: %s", argv[argc - 1], line.data());
            ++faults;
        }
    }
    return faults == 0 ? 0 : 1;
}
