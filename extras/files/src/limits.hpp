#pragma once

// What a scene file may hold. docs/errors.md states the same figures.

#include <cstddef>
#include <cstdint>

namespace tactus::files::detail {

inline constexpr std::size_t max_file_bytes = std::size_t{32} << 20;
inline constexpr std::size_t max_json_values = 2'000'000;
inline constexpr std::size_t max_json_objects = 500'000;  // each may become some hundred bytes of the model
inline constexpr std::size_t max_json_depth = 1'000;
inline constexpr std::size_t max_name_bytes = 1'000;
inline constexpr std::size_t max_expression_bytes = 10'000;
inline constexpr std::uint32_t max_expression_depth = 100;

// These count steps once references are expanded.
inline constexpr std::uint32_t max_step_depth = 200;
inline constexpr std::uint64_t max_action_steps = 250'000;
inline constexpr std::uint64_t max_file_steps = 2'000'000;

inline constexpr std::size_t max_errors = 1'000;
inline constexpr double max_rate = 1e6;  // of a scale, a speed or a hold

}  // namespace tactus::files::detail
