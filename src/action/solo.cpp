// Plays of one simple tween, which most are, share a permanent program for each property and easing, whose
// parameters are the goal and the time. While such a tween runs, it knows all that its frame does, so the
// play goes without one.

#include "action/compiler.hpp"
#include "action/tweens.hpp"

namespace tactus::detail {

void Compiler::share_if_solo() {
    if (goal_ != Goal::play || steps_.size() != 1) return;
    const Instruction step = steps_[0];
    if (!step.simple || step.aim != Aim::absolute) return;
    const std::uint64_t key = std::uint64_t{step.subject} << 8 | static_cast<std::uint8_t>(step.ease);
    const ValueType* type = properties_[step.subject].type;
    shared_ = scratch_.solos.find(key);
    if (shared_ == 0) {
        const TweenShape shape{.target = {step.subject, whole_value, type},
                               .blend = Blend::linear,
                               .easing = Inner::of(Easing(step.ease))};
        Compiler general(core_, properties_, scratch_, Goal::define);
        general.tween({.shape = &shape, .to = {nullptr, "to"}, .time = {nullptr, "time"}});
        general.traits_ |= Program::solo;
        scratch_.solos.set(key, shared_ = general.take_program(0));
    }
    const auto& program = core_.object<Program>(shared_);
    frame_ = blank_frame(core_, program);
    const Script script(program, core_.object(frame_));
    copy_value(script.variable(script[0].value), constant(step.value), type->size);
    copy_value(script.variable(script[0].time), constant(step.time), sizeof(Duration));
}

bool Tweens::restore_frame(Strand& root) {
    if (root.frame != 0 || !core_.object<Program>(root.program).has(Program::solo)) return false;
    TweenRun run;
    read(root, run);
    root.frame = blank_frame(core_, core_.object<Program>(root.program));
    const Script script = playback_.script(root);
    const std::size_t size = playback_.properties[script[0].subject].type->size;
    copy_value(script.variable(script[0].value), run.to.data(), size);
    copy_value(script.variable(script[0].time), &run.length, sizeof run.length);
    copy_value(script.first_value(script[0]), run.from.data(), size);
    script.first_read(script[0]) = script.reads() = 1;
    return true;
}

}  // namespace tactus::detail
