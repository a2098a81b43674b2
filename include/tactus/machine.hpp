#pragma once

// What names and shows a state machine. Its definition is written with <tactus/chart.hpp>.

#include <tactus/detail/push_macros.hpp>

#include <tactus/detail/inner.hpp>

#include <cstdint>
#include <string_view>

namespace tactus {

/// A checked and named chart, from `Runtime::define`. It can be started on any number of entities, in the
/// runtime that defined it, and always stands for the newest chart of its name.
class Machine {
public:
    constexpr Machine() noexcept = default;

    /// False for the default one, which a refused call returns.
    constexpr explicit operator bool() const noexcept { return family_ != 0; }
    friend constexpr bool operator==(Machine, Machine) noexcept = default;

private:
    friend struct detail::Inner;

    constexpr explicit Machine(std::uint32_t family) noexcept : family_(family) {}
    [[nodiscard]] constexpr std::uint32_t inner() const noexcept { return family_; }

    std::uint32_t family_ = 0;
};

/// A state that a machine is in, as `Controller::for_each_state` shows it.
struct ActiveState {
    std::string_view name{};  ///< Valid for the runtime's life.
    std::uint32_t depth = 0;  ///< 0 for a child of the root.
    bool leaf = false;        ///< Whether it has no states inside.
};

/// The languages in which a chart can be drawn.
enum class GraphFormat : std::uint8_t { graphviz, mermaid };

namespace detail {

// A change of state that is asked for in code. These numbers are in saves.
enum class Change : std::uint8_t { go, back, push, pop, forget, restart_body };

}  // namespace detail
}  // namespace tactus

#include <tactus/detail/pop_macros.hpp>
