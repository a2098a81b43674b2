// Loads forged saves, whose checksum is put right, and runs what loads.

#include "persist/forged_world.hpp"

#include <cstdio>
#include <cstdlib>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::span<const std::byte> bytes = std::as_bytes(std::span(data, size));
    std::size_t loaded = 0;
    const std::string fault = world::try_forgery({bytes.begin(), bytes.end()}, loaded);
    if (fault.empty()) return 0;
    std::fprintf(stderr, "%s\n", fault.c_str());
    std::abort();
}

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

// Changing bytes seldom leaves a well-formed tree, so most changes are to whole fields. What is no save at
// all is replaced by that of a random run, so the fuzzer needs a corpus only for saves of version 1.
// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
    const std::span<const std::byte> given = std::as_bytes(std::span(data, size));
    world::Bytes bytes(given.begin(), given.end());
    tactus::detail::reseal(bytes);
    world::Field root = world::parse(bytes);
    if (root.fields.empty() || seed % 64 == 0) {
        world::World fresh({.seed = seed, .tasks = true, .patches = true, .sagas = world::Sagas::durable});
        for (unsigned step = 0; step < 8 + (seed / 64 % 40); ++step) fresh.step();
        if (!fresh.rt.save(bytes, fresh.data)) bytes.clear();
    } else if (seed % 8 == 1) {
        return LLVMFuzzerMutate(data, size, max_size);
    } else {
        world::mutate(root, seed);
        bytes = serialise(root);
    }
    if (bytes.empty() || bytes.size() > max_size) return LLVMFuzzerMutate(data, size, max_size);
    std::memcpy(data, bytes.data(), bytes.size());
    return bytes.size();
}
