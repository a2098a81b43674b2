// Saving, loading and hashing vigils, cooldowns and variables.

#include "action/program_save.hpp"
#include "action/trees.hpp"
#include "action/variables.hpp"
#include "core/saver.hpp"

namespace tactus::detail {
namespace {

std::optional<NameKind> named_by(Subject::What what) noexcept {
    switch (what) {
        case Subject::What::value: return NameKind::property;
        case Subject::What::effect: return NameKind::effect;
        case Subject::What::cooldown: return NameKind::cooldown;
        default: return std::nullopt;
    }
}

struct PlaybackSaver : KindSaver {
    explicit PlaybackSaver(Playback& layer) noexcept : KindSaver(layer.core), playback(layer) {}

    Playback& playback;
};

struct EntitySaver final : PlaybackSaver {
    using PlaybackSaver::PlaybackSaver;

    void visit(Index node, Codec& codec) override {
        if (codec.loading()) core().node(node).data = core().state.entities.add();
        EntityRecord& record = core().entity(node);
        codec.kept_text("name", record.name);
        codec("key", core().node(node).key)("random", record.random);
        if (codec.has("variables", record.variables != 0)) visit_variables(node, codec);
    }
    [[nodiscard]] bool adopts(Index /*node*/, Index part) const override {
        return core().node(part).kind == KindId::member || core().node(part).kind == KindId::cooldown;
    }

private:
    void visit_variables(Index entity, Codec& codec) const {
        const Properties& properties = playback.properties;
        if (codec.loading())
            return void(codec.records("variables", 0, [&](auto) { load_variable(entity, codec); }));
        auto& block = core().object<VariableBlock>(core().entity(entity).variables);
        std::uint32_t offset = 0;
        codec.records("variables", block.count, [&](std::size_t /*position*/) {
            VariableBlock::Item& item = block.at(offset);
            const PropertyRecord& property = properties[item.property];
            codec.known_text("name", property.name);
            visit_value(codec, "value", *property.access.type, Format(*property.access.type), item.value());
            offset += item.room();
        });
    }
    // A variable that the game no longer has is like a field that nothing reads.
    void load_variable(Index entity, Codec& codec) const {
        const Properties& properties = playback.properties;
        std::string_view name;
        codec.name_of(NameKind::property, "name", name);
        const PropertyId id = properties.find(name);
        if (!properties[id].is_variable) return codec.lost_field("the variable", name);
        const ValueType& type = *properties[id].access.type;
        Value value{};
        if (visit_value(codec, "value", type, Format(type), value.data(), Remedy::leave_to_kind))
            copy_value(place_variable(properties, entity, id), value.data(), type.size);
    }
};

struct CooldownSaver final : KindSaver {
    using KindSaver::KindSaver;

    void visit(Index node, Codec& codec) override {
        TextId name = cooldown_name(core().node(node));
        codec.interned("name", name, NameKind::cooldown);
        cooldown_name.set(core().node(node), name);
        if (codec.loading()) core().node(node).data = core().state.cooldowns.add();
        Cooldown& own = core().state.cooldowns[core().node(node).data];
        codec.number("charges", own.charges, 1, max_charges);
        codec.number("spent", own.spent, 0, own.charges);
        if (own.spent != 0) codec.time("time", own.time, 1);
    }
    void link(Index index, Codec& codec) override {
        const Node& node = core().node(index);
        const std::uint64_t key = name_on_entity(node.parent, cooldown_name(node));
        const bool runs = core().state.cooldowns[node.data].spent != 0;
        codec.require((node.seq != 0) == runs && core().state.cooldown_nodes.find(key) == 0,
                      "a cooldown has no end, or is there twice");
        core().state.cooldown_nodes.set(key, index);
        core().timeline().retain(node.clock);
    }
};

struct VigilSaver final : PlaybackSaver {
    using PlaybackSaver::PlaybackSaver;

    void visit(Index node, Codec& codec) override {
        VigilState& state = core().state.watched;
        if (codec.loading()) core().node(node).data = state.vigils.add();
        Vigil& vigil = core().vigil(node);
        codec("order", vigil.order)("asked", vigil.asked)("held", vigil.held);
        if (codec.has("every", vigil.every != 0)) codec.time("every", vigil.every, 1);
        Scratch<Read> reads(core().reads);
        for (RecordIndex at = vigil.first_read; at != 0; at = state.reads[at].next)
            reads.push_back(state.reads[at].read);
        // Their order means nothing, and compilers differ in which of two arguments they read first.
        const auto key = [this](const Read& read) {
            const Subject& subject = read.subject;
            return std::tuple(read.branch, read.changed, subject.what, subject.thing,
                              core().names.hash(name_of(subject)), subject.parts);
        };
        std::ranges::sort(reads, {}, key);
        const auto distinct =
            static_cast<std::size_t>(std::ranges::unique(reads, {}, key).begin() - reads.begin());
        codec.records("reads", distinct, [&](std::size_t i) {
            if (codec.loading()) reads.push_back({});
            visit_read(reads[i], codec);
        });
        if (codec.loading()) set_reads(core(), node, {reads.begin(), reads.size()});
    }
    [[nodiscard]] bool adopts(Index node, Index part) const override {
        return core().node(part).kind == KindId::vigil_timer && core().vigil(node).every != 0;
    }

private:
    [[nodiscard]] TextId name_of(const Subject& subject) const noexcept {
        const bool is_value = subject.what == Subject::What::value;
        return is_value ? playback.properties[PropertyId(subject.number)].name : TextId(subject.number);
    }
    void visit_read(Read& read, Codec& codec) const {
        Subject& subject = read.subject;
        codec.choice("what", subject.what, Subject::What::effect);
        codec("of", subject.thing);
        const bool is_value = subject.what == Subject::What::value;
        const Properties& properties = playback.properties;
        TextId name = name_of(subject);
        codec.interned("name", name, named_by(subject.what));
        // A property that is gone leaves a read that nothing wakes.
        if (codec.loading())
            subject.number = is_value ? properties.find(core().names.text(name)).number : name.number;
        if (codec.has("parts", subject.parts != Subject::all_parts)) codec("parts", subject.parts);
        if (codec.has("branch", read.branch != 0)) codec("branch", read.branch)("changed", read.changed);
    }
};

}  // namespace

void add_tree_savers(Savers& savers, Playback& playback) {
    savers.add<EntitySaver>(KindId::entity, playback);
    savers.add<CooldownSaver>(KindId::cooldown, playback.core);
    savers.add<VigilSaver>(KindId::vigil, playback);
    savers.add<KindSaver>(KindId::vigil_timer, playback.core);
}

}  // namespace tactus::detail
