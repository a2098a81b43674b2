#pragma once

// Files. Each function returns null, or the cause of its failure as a string that needs no freeing.

#include "core/vec.hpp"

#include <cstdint>

namespace tactus::detail {

// Larger files are neither written nor read.
inline constexpr std::uint64_t max_file_size = 0xFFFF'FFFF;

// Replaces the file, or leaves it whole. A read-only one is not replaced. Only a kill can leave a
// `tactus-<number>.tmp` beside it.
[[nodiscard]] const char* write_file_atomically(const char* utf8_path,
                                                std::span<const std::byte> bytes) noexcept;

// Reads at most `most` bytes from its start. Leaves `bytes` alone if it fails.
[[nodiscard]] const char* read_file(const char* utf8_path, Vec<std::byte>& bytes, std::size_t most = SIZE_MAX,
                                    std::uint64_t* file_size = nullptr);

// A file that is added to. What `append` has written outlasts a crash of the program, but not of the machine.
class GrowingFile : Fixed {
public:
    GrowingFile() = default;
    ~GrowingFile() { (void)close(); }

    [[nodiscard]] bool is_open() const noexcept { return file_ >= 0; }
    // Replaces the file with `start`, as `write_file_atomically` does, and keeps it open.
    [[nodiscard]] const char* begin(const char* utf8_path, std::span<const std::byte> start) noexcept;
    [[nodiscard]] const char* append(std::span<const std::byte> bytes) noexcept;
    // Takes that many bytes off its end.
    [[nodiscard]] const char* shorten(std::uint64_t count) noexcept;
    [[nodiscard]] const char* close() noexcept;

private:
    int file_ = -1;
    std::uint64_t size_ = 0;
};

}  // namespace tactus::detail
