// On Windows, a save must get past another program that has the file open for a moment, as a virus scanner
// does.

#include <tactus/tactus.hpp>

#include <cstdio>
#include <thread>

namespace {

bool expect(bool holds, const char* what) {
    if (!holds) std::fprintf(stderr, "locked_file: %s\n", what);
    return holds;
}

}  // namespace

int main(int argc, char** argv) {
    using namespace std::chrono_literals;
    if (argc != 2) return 2;
    const char* const path = argv[1];
    tactus::Runtime rt;
    rt.on_error([] {});
    int gold = 1;
    if (!expect(static_cast<bool>(rt.save_file(path, gold)), "the first save failed")) return 1;

    // A file that the C library has open cannot be replaced.
    std::FILE* const scanner = std::fopen(path, "rb");
    gold = 2;
    const bool refused = rt.save_file(path, gold).code == tactus::ErrorCode::io;
    const bool kept = rt.load_file(path, gold) && gold == 1;
    std::thread closer([scanner] {
        std::this_thread::sleep_for(300ms);
        std::fclose(scanner);
    });
    gold = 3;
    const bool saved = rt.save_file(path, gold) && rt.load_file(path, gold) && gold == 3;
    closer.join();
    return expect(refused && kept, "a file that stays open must be left whole") &&
                   expect(saved, "the save did not wait for the file")
               ? 0
               : 1;
}
