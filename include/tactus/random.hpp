#pragma once

#include <tactus/detail/push_macros.hpp>

#include <tactus/ids.hpp>

#include <cstdint>

namespace tactus {

namespace detail {
struct Engine;
}

/// Draws from a seeded stream that is rewound and saved with the runtime, and is the same on every platform.
/// Each entity has its own, so one's draws never shift another's. Not for secrets.
class Random {
public:
    /// Not API: `random()` of a runtime or a context makes these.
    Random(detail::Engine& engine, Entity entity) noexcept : engine_(&engine), entity_(entity) {}

    /// 64 random bits.
    std::uint64_t bits() noexcept;
    /// A whole number from `low` to `high`, both included; `low` if that range is empty.
    int between(int low, int high) noexcept;
    /// A number from `low` up to `high`.
    float uniform(float low = 0.0F, float high = 1.0F) noexcept;
    /// True with the given probability.
    bool chance(double probability) noexcept;

private:
    detail::Engine* engine_;
    Entity entity_;
};

}  // namespace tactus

#include <tactus/detail/pop_macros.hpp>
