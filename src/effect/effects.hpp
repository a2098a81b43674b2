#pragma once

// Effects, and their definitions.
//
// An effect is work under its entity, whose agenda entry is its next tick. Its parts are stack nodes, oldest
// first: each stands for some stacks that end together, at its entry. Only `separate` makes more than one.
//
// Its exit hooks run as soon as they can: in the call that removes it or applies it anew, or else when it is
// released. If its entity has ended, they wait for that to be released.

#include "core/report.hpp"

#include <forward_list>

namespace tactus::detail {

class Savers;

inline constexpr NodeLabel<std::uint32_t> stack_count{KindId::stack};

// It changes when the effect is defined again, so those that are running follow the newest.
struct EffectDefinition {
    struct Hook {
        EffectHook kind;
        bool owned;  // it is no named function
        Ref callback;
    };

    EffectDefinition(Memory& memory, TextId called) noexcept : name(called), hooks(memory), tags(memory) {}

    TextId name;
    Vec<Hook> hooks;
    Vec<TextId> tags;
    Flicks time = 0;
    Flicks period = 0;  // zero if it does not tick
    std::uint32_t stacks = 1;
    Reapply again = Reapply::refresh;
    TextId clock = 0;
    bool holds = false;
    bool strength_is_scale = false;  // of its hold
    bool pauses = false;
};

// The `data` of an effect.
struct AppliedEffect {
    const EffectDefinition* definition = nullptr;
    double strength = 1;
    Entity from{};
    Flicks time = 0;  // of the latest application
    std::uint32_t stacks = 0;
    bool exited = false;
};

struct EffectState {
    explicit EffectState(Memory& memory) noexcept : records(memory), nodes(memory), clocks(memory) {}

    Pool<AppliedEffect> records;
    FlatMap<std::uint64_t, Index> nodes;    // by `name_on_entity`, until it has exited
    FlatMap<TextId, std::uint64_t> clocks;  // the oldest of each name, as last searched for
};

class Effects final : public NodeKind {
public:
    static constexpr std::uint32_t max_nesting = 64;

    Effects(Core& core, EffectState& effect_state) noexcept;

    // ---- definitions.cpp

    // Null if it is refused.
    EffectDefinition* define(std::string_view effect_name, const EffectOptions& options, Where where);
    void add_hook(EffectDefinition& definition, EffectHook kind, const Source& hook, Where where);
    // Null if there is none.
    [[nodiscard]] const EffectDefinition* find(std::string_view effect_name) const noexcept;
    // The same, and then this refuses the call.
    [[nodiscard]] const EffectDefinition* need(std::string_view effect_name, Where where) const;
    [[nodiscard]] std::span<const EffectDefinition* const> definitions() const noexcept { return all_; }

    // ---- Those that run. An entity is a node that has not ended.

    // Null if it is refused. `options.from` is as it will be kept.
    Handle apply(Index entity, const EffectDefinition& definition, const ApplyOptions& options, Where where);
    // Whether the call was accepted.
    bool remove(NodeRef effect, Where where);
    // Zero if the entity is not under it. This notes the read.
    [[nodiscard]] NodeRef find_on(Index entity, const EffectDefinition& definition) const;
    [[nodiscard]] AppliedEffect& record(auto effect) const noexcept {
        TACTUS_ASSERT(is_effect(core().node(effect).kind));
        return state.records[core().node(effect).data];
    }
    [[nodiscard]] EffectInfo info(NodeRef effect) const noexcept;

    // Of its last stack.
    [[nodiscard]] Flicks time_left(Index effect) const noexcept;
    void restart(Index effect, Flicks time);
    void extend(Index effect, Flicks time);
    // Gives it its next tick, if its definition has a period and it has none.
    void start_ticking(NodeRef effect);

    void launch(NodeRef node) override;
    void prefetch(Fetched<const Node*> nodes) const noexcept override;
    Index owner_for(NodeRef node, std::uint32_t part) override;
    void fire(NodeRef node) override;
    void stop(NodeRef node) override;
    void release(NodeRef node) override;
    [[nodiscard]] std::string_view name(Index node) const override;

    EffectState& state;

private:
    class Nesting;
    struct StackKind final : NodeKind {
        explicit StackKind(Effects& layer) noexcept : NodeKind(layer.core(), KindId::stack), effects(layer) {}
        void fire(NodeRef node) override { effects.run_out(node); }

        Effects& effects;
    };

    void note_change(NodeRef effect) const;
    [[nodiscard]] NodeRef choose_clock(Index entity, const EffectDefinition& definition, Where where) const;
    Handle begin(Index entity, const EffectDefinition& definition, const ApplyOptions& options, Where where);
    void add_stack(NodeRef effect, const ApplyOptions& options);
    void drop_oldest_stacks(NodeRef effect, std::uint32_t count);
    void run_out(NodeRef stack);
    void run_hooks(const EffectDefinition& definition, EffectHook kind, NodeRef self, const EffectInfo& info);
    void exit(NodeRef effect);

    std::pmr::forward_list<EffectDefinition> definitions_{&core().memory};
    Vec<EffectDefinition*> all_{core().memory};
    FlatMap<std::uint64_t, std::uint32_t> numbers_{core().memory};  // places there plus one, by name
    Vec<Ref> retired_hooks_{core().memory};                         // that may be on the stack
    std::uint32_t depth_ = 0;
    bool too_deep_ = false;  // until the outermost call returns, since the nesting may branch
    StackKind stacks_{*this};
};

void add_savers(Savers& savers, Core& core, Effects& effects);

}  // namespace tactus::detail
