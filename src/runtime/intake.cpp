// What the inbox and the inspector's controls do to a runtime.

#include "runtime/engine.hpp"

namespace tactus::detail {

bool Internals::carry_out(Controller& runtime, const Intake& intake, Where where) {
    using enum Intake::Verb;
    const auto work = Handle::from_integer(intake.id);
    const auto clock = Clock::from_integer(intake.id);
    const auto entity = Entity::from_integer(intake.id);
    const Select owned = owned_by(Owner::from_integer(intake.id));
    const Select pausable = owned.of(WorkKind::activity | WorkKind::machine);
    switch (intake.verb) {
        case send: return static_cast<bool>(runtime.post(&entity, intake.letter, intake.options, where));
        case publish: return static_cast<bool>(runtime.post(nullptr, intake.letter, intake.options, where));
        case reply: return static_cast<bool>(runtime.post_reply(work, intake.letter, where));
        case call:
            return static_cast<bool>(runtime.start_timer(Duration(), true, intake.callback, {}, {}, where));
        case pause_work: return runtime.pause(work);
        case pause_clock: return runtime.pause(clock);
        case pause_entity: return runtime.pause(entity);
        case pause_owned: return runtime.pause_all(pausable) != 0;
        case resume_work: return runtime.resume(work);
        case resume_clock: return runtime.resume(clock);
        case resume_entity: return runtime.resume(entity);
        case resume_owned: return runtime.resume_all(pausable) != 0;
        case cancel_work: return runtime.cancel(work);
        case cancel_owned: return runtime.cancel_all(owned) != 0;
        case cancel_message: return runtime.cancel(MessageId::from_integer(intake.id));
        case finish_work: return runtime.finish(work, where);
        case finish_owned: return runtime.finish_all(owned) != 0;
        case skip: return runtime.skip(work, where);
        case set_scale: return runtime.set_scale(clock, intake.scale, where);
        case advance: return runtime.advance(clock, intake.time, where);
    }
    return false;
}

bool take_in(Controller& runtime, const Intake& intake, Where where) {
    if (IntakeWatcher* recorder = Internals::engine(runtime).recorder) recorder->note(intake, where);
    return Internals::carry_out(runtime, intake, where);
}

bool begin_drain(Controller& runtime) {
    IntakeWatcher* const recorder = Internals::engine(runtime).recorder;
    return recorder == nullptr || recorder->begin_drain(runtime);
}

}  // namespace tactus::detail
