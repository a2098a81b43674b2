#include "limits.hpp"
#include "read.hpp"

namespace tactus::files::detail {

EffectModel read_effect(const Values& values, const Json& json, Scene& scene) {
    Fields fields(values, json, "an effect");
    EffectModel effect{.at = json.at};
    EffectOptions& options = effect.options;
    if (const Json* time = fields.optional("time")) options.time = values.time(time);
    const Json* const period = fields.optional("period");
    const Operand given = values.constant(period, Role::time);
    options.period = given.exact;
    if (given && options.period == Duration()) values.report().error(given.at, "a period must be above 0");
    const Json* const tick = fields.optional("tick");
    if (tick != nullptr && period == nullptr)
        values.report().error(tick->key_at, R"(an effect with a "tick" needs a "period")");
    options.stacks =
        static_cast<int>(values.whole(fields.optional("stacks"), 1, EffectOptions::max_stacks).value_or(1));
    // In the order of Reapply.
    const auto again =
        values.choice(fields.optional("again"), "rule", {"refresh", "extend", "keep", "separate"});
    options.again = static_cast<Reapply>(again.value_or(0));
    effect.clock = values.name(fields.optional("clock"));
    options.clock = effect.clock.text;
    effect.tags = values.names(fields.optional("tags"));
    effect.enter = read_list(values, fields.optional("enter"), scene);
    effect.tick = read_list(values, tick, scene);
    effect.exit = read_list(values, fields.optional("exit"), scene);
    if (const Json* play = fields.optional("play")) effect.play = read_step(values, *play, scene);
    effect.hold = values.number(fields.optional("hold"), 0, max_rate);
    effect.holds_by_strength = values.flag(fields.optional("hold_by_strength"));
    effect.pauses = values.flag(fields.optional("pause"));
    return effect;
}

}  // namespace tactus::files::detail
