// The public calls on effects.

#include "runtime/engine.hpp"

namespace tactus {

using namespace detail;

namespace {

// Calls `visit` for each effect that an entity was under, and still is at its turn.
void each_effect(Core& core, Entity entity, auto visit) {
    Scratch<std::uint64_t> effects(core.id_scratch);
    for (Index at = core.find(entity)->first_child; at != 0; at = core.node(at).siblings.next) {
        if (is_effect(core.node(at).kind)) effects.push_back(core.state.nodes.id(at));
    }
    const Calling calling(core);
    for (std::size_t i = 0; i < effects.size(); ++i) {
        if (const NodeRef effect = core.state.nodes.find(effects[i]); effect != 0) visit(effect);
    }
}

// Zero if the entity is not under it, or the call is refused.
NodeRef find_effect(Engine& engine, Entity entity, std::string_view name, Where where) {
    const EffectDefinition* const definition = engine.effects().need(name, where);
    const Index node = engine.core.find(entity);
    return definition != nullptr && node != 0 ? engine.effects().find_on(node, *definition)
                                              : engine.core.at(0);
}

// An effect that a patch has given a hold may be on an entity that shares its clock, which must not be held.
void hold_entity(Context& context, double scale, std::string_view tag, Where where) {
    const Core& core = Internals::core(context);
    if (const Index clock = own_clock_of(core, core.find(context.entity())))
        context.hold(core.id<Clock>(clock), scale, forever, {.tag = tag}, where);
}

}  // namespace

EffectBuilder Runtime::effect(std::string_view name, const EffectOptions& options, Where where) {
    Engine& engine = Internals::engine(*this);
    return {engine, engine.effects().define(name, options, where)};
}

EffectBuilder EffectBuilder::add_hook(EffectHook kind, const Source& hook, Where where) const {
    if (*this) engine_->effects().add_hook(*definition_, kind, hook, where);
    return *this;
}

EffectBuilder EffectBuilder::add_play(StepRef step, Where where) const {
    const auto action = Inner::make<Action>(*this ? engine_->actions().define({}, step, where).number : 0U);
    auto start = [action, where](Context& context) { context.play(action, PlayOptions(), where); };
    return action ? add(EffectHook::work, start, where) : *this;
}

EffectBuilder EffectBuilder::hold(double scale, Where where) const {
    if (!*this || !check_scale(engine_->core, scale, where)) return *this;
    definition_->holds = true;
    auto start = [scale, where](Context& context) { hold_entity(context, scale, {}, where); };
    return add(EffectHook::work, start, where);
}

EffectBuilder EffectBuilder::hold_by_strength(Where where) const {
    if (!*this) return *this;
    definition_->holds = definition_->strength_is_scale = true;
    auto start = [where](Context& context, const EffectInfo& effect) {
        constexpr std::string_view tag = "hold_by_strength";
        context.cancel_all(owned_by(effect.work).tagged(tag));
        if (context.alive(effect.work)) hold_entity(context, effect.strength, tag, where);
    };
    auto again = start;
    return add(EffectHook::work, start, where).add(EffectHook::again, again, where);
}

EffectBuilder EffectBuilder::pause() const {
    if (*this) definition_->pauses = true;
    return *this;
}

EffectBuilder EffectBuilder::tag(std::string_view name, Where where) const {
    if (*this && check_name(engine_->core, name, where))
        definition_->tags.push_back(engine_->core.names.intern(name));
    return *this;
}

Handle Controller::apply_effect(Entity entity, std::string_view name, const ApplyOptions& options,
                                Where where) {
    Engine& engine = Internals::engine(*this);
    const EffectDefinition* const definition = engine.effects().need(name, where);
    if (definition == nullptr) return {};
    if (!entity)
        return refuse(engine.core, ErrorCode::needs_entity, where, {"an effect needs an entity"}), Handle();
    const Index node = engine.core.find(entity);
    if (node == 0) return born_cancelled(engine.core, KindId::effect);
    ApplyOptions given = options;
    if (!given.from) given.from = subject_of(engine.core, Internals::origin(*this));
    return engine.effects().apply(node, *definition, given, where);
}

bool Controller::remove_effect(Entity entity, std::string_view name, Where where) {
    Engine& engine = Internals::engine(*this);
    const NodeRef effect = find_effect(engine, entity, name, where);
    return effect != 0 && engine.effects().remove(effect, where);
}

std::size_t Controller::remove_effects(Entity entity, std::string_view tag, Where where) {
    Engine& engine = Internals::engine(*this);
    if (!check_name(engine.core, tag, where)) return 0;
    const TextId wanted = engine.core.names.find_text(tag);
    const auto has_tag = [wanted](const EffectDefinition* definition) {
        return std::ranges::find(definition->tags, wanted) != definition->tags.end();
    };
    if (std::ranges::none_of(engine.effects().definitions(), has_tag))
        return refuse(engine.core, ErrorCode::unknown_name, where, {"no effect has the tag \"", tag, "\""}),
               0;
    std::size_t count = 0;
    each_effect(engine.core, entity, [&](NodeRef effect) {
        if (has_tag(engine.effects().record(effect).definition) && engine.effects().remove(effect, where))
            ++count;
    });
    return count;
}

EffectInfo Controller::effect_of(Entity entity, std::string_view name, Where where) const {
    Engine& engine = Internals::engine(*this);
    const NodeRef effect = find_effect(engine, entity, name, where);
    return effect != 0 ? engine.effects().info(effect) : EffectInfo();
}

void Controller::list_effects(Entity entity, Each<EffectInfo> function) const {
    Engine& engine = Internals::engine(*this);
    engine.core.note_read({.thing = entity.integer(), .what = Subject::What::effect});
    each_effect(engine.core, entity, [&](NodeRef effect) { function(engine.effects().info(effect)); });
}

}  // namespace tactus
