#pragma once

// Whole files. Each function returns null, or the cause of its failure as a string that needs no freeing.

#include "core/vec.hpp"

#include <vector>

namespace tactus::detail {

// Larger files are neither written nor read.
inline constexpr std::uint64_t max_file_size = 0xFFFF'FFFF;

// Replaces the file, or leaves it whole. Only a kill can leave a `tactus-<number>.tmp` beside it.
[[nodiscard]] const char* write_file_atomically(const char* utf8_path,
                                                std::span<const std::byte> bytes) noexcept;

// Leaves `bytes` alone if it fails.
[[nodiscard]] const char* read_file(const char* utf8_path, std::pmr::vector<std::byte>& bytes);

}  // namespace tactus::detail
