#pragma once

// A cooldown is a part of its entity, for as long as it has a charge to get back, more than one, or another
// clock. Its agenda entry is the return of the next charge, and its label is its name.

#include "core/core.hpp"

namespace tactus::detail {

inline constexpr NodeLabel<TextId> cooldown_name{KindId::cooldown};
inline constexpr std::uint32_t max_charges = 1'000'000;

class Cooldowns final : public NodeKind {
public:
    explicit Cooldowns(Core& core) noexcept : NodeKind(core, KindId::cooldown) {}

    // A charge is back at exactly its time, even before its entry has run. This notes the read.
    [[nodiscard]] CooldownInfo read(Index entity, TextId name) const;
    // False if there is no charge to spend.
    bool spend(Index entity, TextId name, Flicks time);
    void set_charges(Index entity, TextId name, std::uint32_t charges);
    void set_clock(Index entity, TextId name, ClockIndex clock);
    // False if it has nothing to get back.
    bool shorten(Index entity, TextId name, Flicks time);

    void fire(NodeRef node) override;
    void stop(NodeRef node) override;
    void release(NodeRef node) override;

private:
    // Zero if there is none.
    [[nodiscard]] NodeRef find(Index entity, TextId name) const noexcept;
    NodeRef find_or_add(Index entity, TextId name);
    void pass_time(NodeRef node, Flicks left, Flicks time);
    void conclude_change(NodeRef node);
};

}  // namespace tactus::detail
