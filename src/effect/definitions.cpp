// Defining effects.

#include "effect/effects.hpp"

namespace tactus::detail {

EffectDefinition* Effects::define(std::string_view effect_name, const EffectOptions& options, Where where) {
    const auto check = [&](bool sound, Pieces why) {
        return sound || refuse(core(), ErrorCode::bad_value, where, why);
    };
    if (!check_name(core(), effect_name, where) ||
        !check_time(core(), options.time, "an effect's time", where) ||
        !check_time(core(), options.period, "an effect's period", where) ||
        !check(options.stacks >= 1 && options.stacks <= EffectOptions::max_stacks,
               {"an effect has from 1 to ", EffectOptions::max_stacks, " stacks"}) ||
        !check(options.again <= Reapply::separate, {"an effect's `again` is unknown"}))
        return nullptr;

    const TextId text = core().names.intern(effect_name);
    const bool is_new = numbers_.find(text) == 0;
    if (is_new) {
        all_.push_back(&definitions_.emplace_front(core().memory, text));
        numbers_.set(text, static_cast<std::uint32_t>(all_.size()));
    }
    EffectDefinition& definition = *all_[numbers_.find(text) - 1];
    for (const EffectDefinition::Hook& hook : definition.hooks) {
        if (hook.owned) retired_hooks_.push_back(hook.callback);
    }
    definition.hooks.clear();
    definition.tags.clear();
    definition.holds = definition.strength_is_scale = definition.pauses = false;
    definition.time = options.time.flicks();
    definition.stacks = static_cast<std::uint32_t>(options.stacks);
    definition.again = options.again;
    definition.clock = core().names.intern(options.clock);
    const Flicks period = options.period != forever ? options.period.flicks() : 0;
    const bool gains_ticks = std::exchange(definition.period, period) == 0 && period != 0 && !is_new;
    const Nodes& nodes = core().state.nodes;
    for (Index at = Nodes::root; gains_ticks && at != 0; at = nodes.walk(Nodes::root, at)) {
        if (is_effect(nodes[at].kind) && !nodes[at].ended() && record(at).definition == &definition)
            start_ticking(nodes.at(at));
    }

    const bool may_free = !core().in_callback();
    const Calling calling(core());
    while (may_free && !retired_hooks_.empty())
        core().names.library.free(in_store(retired_hooks_.pop_back()));
    return &definition;
}

void Effects::add_hook(EffectDefinition& definition, EffectHook kind, const Source& hook, Where where) {
    if (!check_given(core(), hook, where)) return;
    if (kind == EffectHook::tick && definition.period == 0)
        return void(refuse(core(), ErrorCode::bad_definition, where,
                           {"effect \"", core().names.text(definition.name), "\" needs a period to tick"}));
    const Ref callback = core().keep_for_good(hook);
    definition.hooks.push_back({kind, hook.type != nullptr, callback});
}

const EffectDefinition* Effects::find(std::string_view effect_name) const noexcept {
    const std::uint32_t number = numbers_.find(core().names.find_text(effect_name));
    return number != 0 ? all_[number - 1] : nullptr;
}

const EffectDefinition* Effects::need(std::string_view effect_name, Where where) const {
    const EffectDefinition* const found = find(effect_name);
    if (found == nullptr)
        refuse(core(), ErrorCode::unknown_name, where, {"no effect is called \"", effect_name, "\""});
    return found;
}

}  // namespace tactus::detail
