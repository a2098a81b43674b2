// Effects in saves and hashes. They go by name, and follow the game's present definition.

#include "core/saver.hpp"
#include "effect/effects.hpp"

namespace tactus::detail {
namespace {

struct EffectSaver final : KindSaver {
    EffectSaver(Core& core, Effects& layer) noexcept : KindSaver(core), effects(layer) {}

    void visit(Index node, Codec& codec) override {
        if (codec.loading()) core().node(node).data = effects.state.records.add();
        AppliedEffect& own = effects.record(node);
        if (codec.loading()) {
            std::string_view name;
            codec.name_of(NameKind::effect, "effect", name);
            own.definition = effects.find(name);
            if (own.definition == nullptr) return codec.unknown("effect", name);
        } else {
            codec.known_text("effect", own.definition->name);
        }
        codec.time("time", own.time);
        if (codec.has("strength", own.strength != 1)) codec.real("strength", own.strength);
        if (codec.has("from", static_cast<bool>(own.from))) codec("from", own.from);
    }
    [[nodiscard]] bool adopts(Index /*node*/, Index part) const override {
        return core().node(part).kind == KindId::stack;
    }
    void link(Index index, Codec& codec) override {
        const Node& node = core().node(index);
        AppliedEffect& own = effects.record(index);
        const std::uint64_t key = name_on_entity(node.parent, own.definition->name);
        std::uint64_t stacks = 0;
        for (Index at = node.first_child; at != 0; at = core().node(at).siblings.next) {
            if (core().node(at).kind == KindId::stack) stacks += stack_count(core().node(at));
        }
        if (!codec.require(node.parent == node.entity && node.status == Status::running &&
                               effects.state.nodes.find(key) == 0,
                           "an effect is not running on its entity, or is there twice") ||
            !codec.require(stacks >= 1 && stacks <= EffectOptions::max_stacks,
                           "an effect has no stacks, or too many"))
            return;
        own.stacks = static_cast<std::uint32_t>(stacks);
        effects.state.nodes.set(key, index);
        effects.start_ticking(core().at(index));
    }

    Effects& effects;
};

struct StackSaver final : KindSaver {
    using KindSaver::KindSaver;

    void visit(Index node, Codec& codec) override {
        codec.label("count", core().node(node), stack_count, EffectOptions::max_stacks, 1);
    }
};

}  // namespace

void add_savers(Savers& savers, Core& core, Effects& effects) {
    for (const KindId kind : {KindId::effect, KindId::pausing_effect})
        savers.add<EffectSaver>(kind, core, effects);
    savers.add<StackSaver>(KindId::stack, core);
}

}  // namespace tactus::detail
