// Opens forged recordings, whose checksums are put right, and plays what opens.

#include "persist/recording.hpp"
#include "recording/arena.hpp"

#include <tactus/detail/stored.hpp>

#include <cstdio>
#include <cstdlib>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::span<const std::byte> bytes = std::as_bytes(std::span(data, size));
    auto ignore = [](const tactus::detail::StoredField& /*field*/) {};
    (void)read_stored(bytes, tactus::detail::Each<tactus::detail::StoredField>(ignore));
    const std::string fault = arena::try_recording(bytes);
    if (fault.empty()) return 0;
    std::fprintf(stderr, "%s\n", fault.c_str());
    std::abort();
}

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

// A change of length would spoil all that follows, so most changes are to a few bytes in place. What is no
// recording at all is replaced by one, so the fuzzer needs no corpus.
// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
    constexpr std::size_t window = 12;
    const auto bytes = [&] { return std::as_writable_bytes(std::span(data, size)); };
    if (size <= window || !tactus::detail::looks_like_recording(bytes()) || seed % 256 == 0) {
        const arena::Bytes fresh = arena::varied_recording(seed / 256);
        size = std::min(fresh.size(), max_size);
        std::memcpy(data, fresh.data(), size);
    } else if (seed % 8 == 1) {
        size = LLVMFuzzerMutate(data, size, max_size);
    } else {
        LLVMFuzzerMutate(data + (seed / 8 % (size - window)), window, window);
    }
    if (seed % 64 != 2) tactus::detail::reseal_recording(bytes());
    return size;
}
