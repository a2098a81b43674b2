#pragma once

// A cooldown that runs is a part of its entity, whose agenda entry is its end. Its label is its name.

#include "core/core.hpp"

namespace tactus::detail {

inline constexpr NodeLabel<TextId> cooldown_name{KindId::cooldown};

// A key of `CoreState::cooldowns`.
constexpr std::uint64_t cooldown_key(Index entity, TextId name) noexcept {
    return std::uint64_t{entity} << 32 | name.number;
}

// It is over at exactly its time, even before its entry has run. This notes the read.
bool is_ready(Core& core, Index entity, TextId name);
void start_cooldown(Core& core, Index entity, TextId name, Flicks time);

struct CooldownKind final : NodeKind {
    explicit CooldownKind(Core& core) noexcept : NodeKind(core, KindId::cooldown) {}

    void fire(NodeRef node) override;
    void stop(NodeRef node) override;
};

}  // namespace tactus::detail
