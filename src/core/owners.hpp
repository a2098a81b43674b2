#pragma once

// The nodes that are not work: entities, clocks and scopes.

#include "core/starting.hpp"

namespace tactus::detail {

// On an owner or clock that has ended, these give an id that has too.
Entity create_entity(Core& core, const Origin& origin, const EntityOptions& options, Where where);
Clock create_clock(Core& core, const Origin& origin, const ClockOptions& options, Where where);

// Whether a scale is from 0 to `max_scale`; else this refuses the call.
bool check_scale(Core& core, double scale, Where where);
// Whether a clock can have a child; else this refuses the call.
bool check_clock_depth(Core& core, ClockIndex parent, Where where);
// The record of a clock that is alive and not the root, or zero. For the root, this refuses the call.
ClockIndex adjustable_clock(Core& core, Clock clock, Where where);
// The nearest clock that users can name.
Clock visible_clock(const Core& core, ClockIndex clock) noexcept;

// Zero unless the entity goes by a clock that was made with it.
Index own_clock_of(const Core& core, Index entity) noexcept;

// Has `callback`, which this takes over, called when `entity` is released. That is after all its work has
// been, so its machines have left their states. The entity has ended.
void add_farewell(Core& core, Index entity, Ref callback, bool comes_last);

struct EntityKind final : NodeKind {
    explicit EntityKind(Core& core) noexcept : NodeKind(core, KindId::entity) {}

    void prefetch(Fetched<const Node*> nodes) const noexcept override;
    void release(NodeRef node) override;
    [[nodiscard]] std::string_view name(Index node) const override {
        return core().text(core().entity(node).name);
    }
};

// Its `clock` is its own record, so that what it owns goes by it.
struct ClockKind final : NodeKind {
    explicit ClockKind(Core& core) noexcept : NodeKind(core, KindId::clock) {}

    void stop(NodeRef node) override;
    void release(NodeRef node) override;
    [[nodiscard]] std::string_view name(Index node) const override;
};

struct ScopeLabel {
    ScopeLabel(TextId text, bool left_out) noexcept : name(text), transient(left_out) {}
    explicit ScopeLabel(std::uint32_t bits) noexcept : name(bits >> 1), transient((bits & 1U) != 0) {}
    explicit operator std::uint32_t() const noexcept { return name.number << 1 | (transient ? 1U : 0U); }

    TextId name;
    bool transient;
};
inline constexpr NodeLabel<ScopeLabel> scope_label{KindId::scope};

// Whether a save leaves it out by its own wish.
inline bool is_transient(const Core& core, const Node& node) noexcept {
    if (node.kind == KindId::scope) return scope_label(node).transient;
    return is_work(node.kind) && core.names.label(site_and_tag(node)).transient;
}

// Whether a save leaves it out, with whatever owns it.
inline bool is_left_out(const Core& core, Index node) noexcept {
    while (node != 0 && !is_transient(core, core.node(node))) node = core.node(node).parent;
    return node != 0;
}

// Whether a scope without a name has had `child` since it was loaded.
inline bool is_loaded_child(const Node& scope, const Node& child) noexcept {
    return child.serial - scope.serial <= scope.scope.loaded;
}
// Gives the runtime what a scope without a name owned when it was loaded.
void give_up_loaded(Core& core, Index scope) noexcept;

// Its `data` is the ticket of its Scope object, or zero if it has none.
struct ScopeKind final : NodeKind {
    explicit ScopeKind(Core& core) noexcept : NodeKind(core, KindId::scope) {}

    Index owner_for(NodeRef node, std::uint32_t /*part*/) override { return node; }
    [[nodiscard]] std::string_view name(Index node) const override {
        return core().names.text(scope_label(core().node(node)).name);
    }
};

// It has no data, and lasts only until the end of a load.
struct LostKind final : NodeKind {
    explicit LostKind(Core& core) noexcept : NodeKind(core, KindId::lost) {}
};

}  // namespace tactus::detail
