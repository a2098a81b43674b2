#include "build.hpp"

#include <algorithm>

namespace tactus::files::detail {

BuiltEffect::BuiltEffect(Builder& builder, std::string_view name, const EffectModel& model)
    : name_(name),
      model_(&model),
      enter_(builder.list(model.enter, {})),
      tick_(builder.list(model.tick, {})),
      exit_(builder.list(model.exit, {})) {
    if (!model.play) return;
    const AnyStep step = builder.step(*model.play, {});
    play_ = tactus::detail::define_unnamed(builder.runtime(), tactus::detail::StepRef(step));
}

BuiltEffect::operator bool() const noexcept {
    const auto is_sound = [](const SpotList& list) {
        return std::ranges::all_of(*list.steps,
                                   [](const SpotStep& step) { return static_cast<bool>(step.action); });
    };
    return is_sound(enter_) && is_sound(tick_) && is_sound(exit_) && (play_ || !model_->play);
}

void BuiltEffect::define(Runtime& runtime, Where where) const {
    const EffectBuilder effect = runtime.effect(name_, model_->options, where);
    if (!model_->enter.empty()) effect.enter(enter_, where);
    if (!model_->tick.empty() && model_->options.period != forever) effect.tick(tick_, where);
    if (!model_->exit.empty()) effect.exit(exit_, where);
    if (play_) effect.play(play_, where);
    if (model_->hold) effect.hold(*model_->hold, where);
    if (model_->holds_by_strength) effect.hold_by_strength(where);
    if (model_->pauses) effect.pause();
    for (const Name& tag : model_->tags) effect.tag(tag.text, where);
}

}  // namespace tactus::files::detail
