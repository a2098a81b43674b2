#include "action/actions.hpp"

#include "core/control.hpp"
#include "core/owners.hpp"

namespace tactus::detail {
namespace {

// Gives a new play its program and its parameters, if the step that is played is a defined action. Of any
// other step it hears only the top.
struct Binder final : Emitter {
    Binder(const Actions& all, Strand& play) noexcept : actions(all), root(play) {}

    void tween(const TweenSpec& /*spec*/) noexcept override {}
    void leaf(const StepSpec& /*spec*/) noexcept override {}
    bool open(const StepSpec& /*spec*/) noexcept override { return false; }
    void close() noexcept override {}
    void action(std::uint32_t number) noexcept override {
        const Ref ref(number);
        if (entity.given()) return;
        if (actions.compiler_scratch.defined.find(ref) == 0) return void(fault = unknown_action);
        Core& core = playback.core;
        const Script script = playback.set_program(root, ref);
        for (const Slot& slot : script.slots()) {
            if (slot.maker != 0) continue;
            const auto name = [&] { return core.names.text(slot.name); };
            const Binding* binding = find_binding(bindings, slot.key, name);
            const Fault* wrong = nullptr;
            if (binding == nullptr) {
                wrong = &unbound;
            } else if (slot.use != Slot::Use::message) {
                wrong = convert_argument(playback.properties, slot, *binding, script.local(slot.operand));
            } else if (binding->type && same_type(binding->type, core.names.type(slot.message_type()).type)) {
                const Ref contents = core.keep({binding->type, const_cast<void*>(binding->data)});
                std::memcpy(script.local(slot.operand), &contents, sizeof contents);
            } else {
                wrong = &misfit;
            }
            if (wrong != nullptr) return void(fault = {wrong->code, wrong->text, name()});
        }
    }

    const Actions& actions;
    const Playback& playback = actions.playback;
    Strand& root;
    Fault fault;
};

}  // namespace

TACTUS_RARE void Actions::refuse_fault(const Fault& fault, std::string_view name, Where where) {
    const bool named = !name.empty();
    const bool about = !fault.subject.empty();
    refuse(core_, fault.code, where,
           {named ? "action \"" : "", name, named ? "\": " : "", about ? "\"" : "", fault.subject,
            about ? "\": " : "", fault.text});
}

Ref Actions::define(std::string_view name, StepRef step, Where where) {
    const Calling calling(core_);
    Compiler compiler(playback.properties, compiler_scratch, Compiler::Goal::define);
    step.emit(step.step, compiler);
    if (compiler.fault()) return refuse_fault(compiler.fault(), name, where), Ref{};
    const TextId text = core_.names.intern(name);
    const Ref program = keep_once(compiler.take_program(text));
    if (text != 0) by_name_.set(text, program);
    return program;
}

// A defined program is never freed, so defining the same again, as each reload does, must not add another.
Ref Actions::keep_once(Ref program) {
    const auto& added = core_.object<Program>(program);
    std::uint64_t hash = hash_of(added);
    for (; const Ref known = by_contents_.find(hash); ++hash) {
        if (core_.object<Program>(known) != added) continue;
        compiler_scratch.defined.erase(program);
        core_.names.library.free(in_store(program));
        return known;
    }
    by_contents_.set(hash, program);
    return program;
}

// Whether it may run there; else this refuses the call.
TACTUS_INLINE bool Actions::check_place(const Program& program, const Place& place,
                                        const PlayOptions& options, const Launch& launch) {
    const Where where = launch.where;
    if (program.has(Program::uses_own_entity) && place.entity == 0)
        return refuse(core_, ErrorCode::needs_entity, where,
                      {"the action uses a property or a message; play it on an entity"});
    if (program.has(Program::uses_pointers) && launch.refuses_pointers)
        return refuse(core_, ErrorCode::cannot_capture, where,
                      {"a durable task cannot play a pointer target; animate a property of an entity"});
    if (program.has(Program::uses_pointers) && place.owner == Nodes::root)
        return refuse(core_, ErrorCode::needs_owner, where,
                      {"a pointer target needs an owner that ends before the value does: play it through a "
                       "Scope"});
    return options.speed == 1 || check_clock_depth(core_, place.clock, where);
}

// Gives a new play the program and the arguments of a step that is not defined.
TACTUS_NOINLINE Fault Actions::compile(StepRef step, Strand& root) {
    Compiler compiler(playback.properties, compiler_scratch, Compiler::Goal::play);
    step.emit(step.step, compiler);
    if (compiler.fault()) return compiler.fault();
    const Script script = playback.set_program(root, compiler.take_program(0, &playback.state.programs));
    std::ranges::copy(compiler.arguments(), script.local(in_locals));
    return {};
}

Handle Actions::play(const Launch& launch, StepRef step, const PlayOptions& options) {
    if (options.speed != 1 && !check_speed(core_, options.speed, launch.where)) return {};
    const Calling calling(core_);
    const RecordIndex record = playback.state.strands.take();
    Strand& root = playback.state.strands[record] = {};
    const auto give_up = [&](Handle result) {
        playback.drop_program(root);
        playback.state.strands.remove(record);
        return result;
    };
    Binder binder(*this, root);
    step.emit(step.step, binder);
    if (root.program == 0 && !binder.fault) binder.fault = compile(step, root);
    if (binder.fault) return refuse_fault(binder.fault, {}, launch.where), give_up({});
    const auto& program = core_.object<Program>(root.program);
    if (options.keep && !program.has(Program::timeline))
        return refuse(core_, ErrorCode::not_a_timeline, launch.where, {"only a timeline can be kept"}),
               give_up({});
    const Place place = resolve(core_, launch);
    if (place.owner == 0) return give_up(born_cancelled(core_, KindId::play));
    if (!check_place(program, place, options, launch)) return give_up({});

    root.flags |=
        static_cast<std::uint16_t>(Strand::stilled | (options.carry_on ? Strand::carries_on : 0) |
                                   (options.fail_step ? Strand::carries_on | Strand::fails_step : 0) |
                                   (options.keep ? Strand::kept : 0));
    const NodeRef play = add_work(core_, KindId::play, place, launch);
    core_.node(play).data = record;
    if (options.speed != 1) set_speed(core_, play, options.speed, launch.where);
    return launch_work(core_, play);
}

Index Actions::find_play(Handle work, const char* verb, Where where) {
    const Index node = core_.find(work);
    if (node == 0 || core_.node(node).kind == KindId::play) return node;
    return refuse(core_, ErrorCode::wrong_kind, where,
                  {verb, " is for actions, and not for ", describe(core_, node)}),
           Index{};
}

Index Actions::find_timeline(Handle work, const char* verb, Where where) {
    const Index play = find_play(work, verb, where);
    if (play == 0 || playback.script(playback.strand(play)).program().has(Program::timeline)) return play;
    return refuse(core_, ErrorCode::not_a_timeline, where,
                  {verb,
                   " needs a timeline, of only tweens, sets, waits, calls, sends, sequences, parallels and "
                   "repeats; ",
                   describe(core_, play), " has other steps"}),
           Index{};
}

bool Actions::finish(Index play) {
    Strand& root = playback.strand(play);
    if (root.doing == Doing::resting) return false;
    resume(core_, play);
    const bool skipped = root.has(Strand::skips);
    root.set(Strand::skips, false);
    if (root.has(Strand::finishing)) return skipped;
    root.set(Strand::finishing);
    if (!core_.node(play).has(Node::chained)) plays.request_finish(play);
    return true;
}

bool Actions::skip(Index play) {
    Strand& root = playback.strand(play);
    if (root.doing == Doing::resting || needs_player(playback, play)) return false;
    resume(core_, play);
    if (root.has(Strand::finishing) || !finish(play)) return false;
    root.set(Strand::skips);
    return true;
}

void Actions::skip_for(Index play, Flicks most) {
    if (core_.node(play).has(Node::begun))
        plays.interpret(play, [&](Interpreter& it) { it.skip_ahead(most, true); });
}

bool Actions::move_count(Index play, Flicks time) {
    Strand& root = playback.strand(play);
    if (root.has(Strand::stilled) || playback.elapsed(play) > max_flicks / 4) return false;
    root.set(Strand::travelling);
    plays.tweens.update_stillness(play);
    root.origin -= time;
    root.set(Strand::travelling, false);
    plays.tweens.update_stillness(play);
    return true;
}

bool Actions::check_position(Index play, Flicks position, Where where) {
    return position != max_flicks || length(play) != max_flicks ||
           refuse(core_, ErrorCode::bad_time, where, {describe(core_, play), " has no end to seek to"});
}

bool Actions::seek(Index play, Flicks position, Where where) {
    if (!check_position(play, position, where)) return false;
    forget_retargets(playback, play);
    go_to(play, position, direction(play));
    return true;
}

bool Actions::turn(Index play, Direction way, Where where) {
    if (way == direction(play) || !check_position(play, position(play), where)) return false;
    if (playback.strand(play).has(Strand::forgot_retargets))
        return refuse(core_, ErrorCode::limit_reached, where,
                      {describe(core_, play), " has had too many of its tweens retargeted to retrace them"});
    go_to(play, position(play), way);
    return true;
}

void Actions::go_to(Index play, Flicks position, Direction way) {
    Strand& root = playback.strand(play);
    if (!core_.node(play).has(Node::begun)) {
        root.set(Strand::seeks_first, root.has(Strand::seeks_first) || way == direction(play));
        root.set(Strand::backward, way == Direction::backward);
        root.origin = -position;
        // It may be paused before its turn comes, and a seek must show all the same.
        if (!core_.node(play).has(Node::chained) && root.has(Strand::seeks_first))
            plays.interpret(play, [](Interpreter& it) { it.begin_play(); });
    } else if (Interpreter* busy = plays.find(play)) {
        busy->request_seek(position, way);
    } else {
        plays.interpret(play, [&](Interpreter& it) { it.request_seek(position, way); });
    }
}

Direction Actions::direction(Index play) const noexcept {
    const Interpreter* busy = plays.find(play);
    if (busy != nullptr && busy->seeks()) return busy->requested_direction();
    return playback.strand(play).has(Strand::backward) ? Direction::backward : Direction::forward;
}

Flicks Actions::position(Index play) const noexcept {
    const Interpreter* busy = plays.find(play);
    if (busy != nullptr && busy->seeks()) return busy->requested_position();
    const bool falls = playback.strand(play).has(Strand::backward) && core_.node(play).has(Node::begun);
    return std::clamp<Flicks>(falls ? -playback.elapsed(play) : playback.elapsed(play), 0, max_flicks);
}

std::optional<Flicks> Actions::length(Index play) {
    if (!playback.script(playback.strand(play)).program().has(Program::timeline)) return {};
    return measure(playback, plays.tweens, survey_, play);
}

Point Actions::heading(Index play) const noexcept {
    std::optional<Point> found;
    playback.each_strand(play, [&](Index node) {
        if (found || !playback.strand(node).writes()) return;
        const TweenView view = TweenView::of(playback, node);
        if (traits_of(view.step.motion).travels || view.step.motion == Motion::spring)
            found = heading_at(view, plays.tweens.run_of(view), playback.elapsed(play));
    });
    return found.value_or(Point{});
}

bool Actions::convert_given(const Target& target, const void* given, const Format& format, Value& value,
                            Where where) {
    if (!is_finite(Format(*target.type), given))
        return refuse(core_, ErrorCode::bad_value, where, {"the value is NaN or infinite"});
    convert(Format(*target.type), given, format, value.data());
    return true;
}

bool Actions::retarget(Index play, const Target& target, const void* goal, Keep keep, Where where) {
    const PropertyId property = playback.properties.resolve(target);
    if (property == 0) return refuse(core_, ErrorCode::unknown_name, where, {"the target is null"});
    const Format format = playback.properties.format(property, target.component);
    Value aim{};
    if (!convert_given(target, goal, format, aim, where)) return false;
    const bool travelling = playback.strand(play).has(Strand::travelling);
    Refusal refusal{ErrorCode::wrong_state, travelling ? "it is being finished or sought"
                                            : core_.node(play).has(Node::begun)
                                                ? "no tween of it moves just that now"
                                                : "it has not begun"};
    bool taken = false;
    playback.each_strand(play, [&](Index node) {
        if (travelling || !playback.strand(node).writes()) return;
        const TweenView view = TweenView::of(playback, node);
        const Field& field = view.field;
        if (field.property != property || field.format.offset != format.offset ||
            field.format.size != format.size ||
            (target.pointer != nullptr && field.key != key_of(target.pointer)))
            return;
        refusal = detail::retarget(playback, plays.tweens, view, aim, keep);
        taken = taken || refusal.code == ErrorCode::none;
    });
    return taken || refuse(core_, refusal.code, where,
                           {describe(core_, play), " cannot retarget \"", playback.properties.name(property),
                            "\": ", refusal.why});
}

bool Actions::find_field(Index entity, const Target& target, Field& field, Where where) {
    const PropertyId property = playback.properties.resolve(target);
    if (property == 0)
        return refuse(core_, ErrorCode::unknown_name, where,
                      {"the property is null, or has no such component"});
    if (entity != 0) field = playback.field(property, target.component, entity);
    return entity != 0;
}

void Actions::read(Entity entity, const Target& target, void* value, Where where) {
    Field field;
    Value exact;
    const Index node = playback.properties.holder_of(playback.properties.resolve(target), entity);
    if (!find_field(node, target, field, where)) return;
    if (core_.noting) core_.note_read(subject_of(core_, field, node));
    if (plays.tweens.value(field, exact)) convert(field.format, exact.data(), Format(*target.type), value);
}

void Actions::note_change(Entity entity, const Target& target, Where where) {
    if (Field field; find_field(core_.find(entity), target, field, where))
        core_.changed(subject_of(core_, field, core_.find(entity)));
}

bool Actions::write(Entity entity, const Target& target, const void* value, Where where) {
    Field field;
    Value converted;
    return find_field(core_.find(entity), target, field, where) &&
           convert_given(target, value, field.format, converted, where) &&
           write(field, core_.find(entity), converted.data(), where);
}

bool Actions::write(const Field& field, Index entity, const void* value, Where where) {
    if (Value old; !playback.properties.load(field, old.data()))
        return refuse(core_, ErrorCode::missing_target, where,
                      {"the accessor of \"", playback.properties.name(field.property), "\" found nothing",
                       playback.properties[field.property].access.advice});
    const std::size_t losers = plays.tweens.take(field, 0);
    plays.tweens.set(field, entity, value);
    interrupt_plays(core_, losers, 0);
    return true;
}

}  // namespace tactus::detail
