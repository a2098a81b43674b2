#include "action/actions.hpp"

#include "core/control.hpp"
#include "core/owners.hpp"
#include "core/report.hpp"

namespace tactus::detail {

Actions::Actions(Core& core, Messages& messages)
    : playback(core, messages),
      compiler_scratch(core.memory),
      core_(core),
      by_name_(core.memory),
      survey_(core.memory) {}

void Actions::refuse_fault(const Fault& fault, std::string_view name, Where where) {
    const bool named = !name.empty();
    const bool about = !fault.subject.empty();
    refuse(core_, fault.code, where,
           {named ? "action \"" : "", name, named ? "\": " : "", about ? "\"" : "", fault.subject,
            about ? "\": " : "", fault.text});
}

Ref Actions::define(std::string_view name, StepRef step, Where where) {
    const Calling calling(core_);
    Compiler compiler(core_, playback.properties, compiler_scratch, Compiler::Goal::define);
    step.emit(step.step, compiler);
    if (compiler.fault()) return refuse_fault(compiler.fault(), name, where), 0;
    const TextId text = core_.names.intern(name);
    const Ref program = compiler.take_program(text);
    if (text != 0) by_name_.set(text, program);
    return program;
}

// Whether it may run there; else this refuses the call.
TACTUS_INLINE bool Actions::check_place(unsigned traits, const Place& place, const PlayOptions& options,
                                        Where where) {
    if ((traits & Program::uses_own_entity) != 0 && place.entity == 0) [[unlikely]] {
        return refuse(core_, ErrorCode::needs_entity, where,
                      {"the action uses a property or a message; play it on an entity"});
    }
    if ((traits & Program::uses_pointers) != 0 && place.owner == Nodes::root) [[unlikely]] {
        return refuse(core_, ErrorCode::needs_owner, where,
                      {"a pointer target needs an owner that ends before the value does: play it through a "
                       "Scope"});
    }
    return options.speed == 1 || check_clock_depth(core_, place.clock, where);
}

TACTUS_INLINE Handle Actions::add_play(const Launch& launch, const Place& place, const PlayOptions& options,
                                       Ref program, Ref frame) {
    const Index play = add_work(core_, KindId::play, place, launch);
    Node& node = core_.node(play);
    node.data = playback.state.strands.take();
    Strand& root = playback.state.strands[node.data] = Strand(play);
    root.flags = static_cast<std::uint16_t>(Strand::stilled | (options.carry_on ? Strand::carries_on : 0) |
                                            (options.keep ? Strand::kept : 0));
    root.program = program;
    root.frame = frame;
    if (options.speed != 1) set_speed(core_, play, options.speed, launch.where);
    if (core_.admit != nullptr || node.has(Node::frozen)) return launch_work(core_, play);
    core_.schedule_idle(play, node, 0);
    return Handle::from_integer(std::uint64_t{node.generation} << 32 | play);
}

Handle Actions::play(const Launch& launch, StepRef step, const PlayOptions& options) {
    // A defined action without parameters has nothing left to check or bind.
    if (step.program != last_ready_) {
        if (compiler_scratch.defined.find(step.program) == 0 ||
            core_.object<Program>(step.program).slot_count != 0)
            return compile_and_play(launch, step, options);
        last_ready_ = step.program;
    }
    if (options.speed != 1 || options.keep) return compile_and_play(launch, step, options);
    const auto& program = core_.object<Program>(step.program);
    const Place place = resolve(core_, launch);
    if (place.owner == 0) return born_cancelled(core_, KindId::play);
    if (!check_place(program.traits, place, options, launch.where)) return {};
    return add_play(launch, place, options, step.program, blank_frame(core_, program));
}

TACTUS_COLD Handle Actions::compile_and_play(const Launch& launch, StepRef step, const PlayOptions& options) {
    if (!check_speed(core_, options.speed, launch.where)) return {};
    const Calling calling(core_);
    Compiler compiler(core_, playback.properties, compiler_scratch, Compiler::Goal::play);
    step.emit(step.step, compiler);
    if (compiler.fault()) return refuse_fault(compiler.fault(), {}, launch.where), Handle();
    if (options.keep && !compiler.has(Program::timeline)) {
        return refuse(core_, ErrorCode::not_a_timeline, launch.where, {"only a timeline can be kept"}),
               Handle();
    }
    const Place place = resolve(core_, launch);
    if (place.owner == 0) return born_cancelled(core_, KindId::play);
    if (!check_place(compiler.traits(), place, options, launch.where)) return {};
    const Ref program = compiler.take_program(0);
    return add_play(launch, place, options, program, compiler.take_frame(core_.object<Program>(program)));
}

void Actions::write_frame() {
    Scratch<std::uint64_t> ids(core_.id_scratch);
    {
        Scratch<Index> missing(core_.scratch);
        interpreters.tweens.write_all(missing);
        // The order of rows is layout, and that of slots is not.
        std::sort(missing.begin(), missing.end());
        for (const Index node : missing) ids.push_back(core_.state.nodes.id(node));
    }
    for (std::size_t i = 0; i < ids.size(); ++i) {
        const Index node = core_.state.nodes.find(ids[i]);
        if (node == 0 || playback.strand(node).run == 0 || interpreters.tweens.show(node)) continue;
        Interpreter(interpreters, playback.strand(node).play).lose_target(node);
    }
}

Index Actions::find_play(Handle work, const char* verb, Where where) {
    const Index node = core_.find(work);
    if (node == 0 || core_.node(node).kind == KindId::play) return node;
    return refuse(core_, ErrorCode::wrong_kind, where,
                  {verb, " is for actions, and not for ", describe(core_, node)}),
           0;
}

Index Actions::find_timeline(Handle work, const char* verb, Where where) {
    const Index play = find_play(work, verb, where);
    if (play == 0 || playback.script(playback.strand(play)).program().has(Program::timeline)) return play;
    return refuse(core_, ErrorCode::not_a_timeline, where,
                  {verb,
                   " needs a timeline, of only tweens, sets, waits, calls, sends, sequences, parallels and "
                   "repeats; ",
                   describe(core_, play), " has other steps"}),
           0;
}

bool Actions::finish(Index play) {
    Strand& root = playback.strand(play);
    if (root.doing == Doing::resting) return false;
    resume(core_, play);
    if (root.has(Strand::finishing)) return false;
    root.set(Strand::finishing);
    if (!core_.node(play).has(Node::chained)) FinishRequestKind::add(core_, play);
    return true;
}

bool Actions::seek(Index play, Flicks position, Direction way, Where where) {
    Strand& root = playback.strand(play);
    if (position == max_flicks && length(play) == max_flicks) {
        return refuse(core_, ErrorCode::bad_time, where, {describe(core_, play), " has no end to seek to"});
    }
    if (!core_.node(play).has(Node::begun)) {
        root.set(Strand::seeks_first, root.has(Strand::seeks_first) || way == direction(play));
        root.set(Strand::backward, way == Direction::backward);
        root.origin = -position;
        // It may be paused before its turn comes, and a seek must show all the same.
        if (!core_.node(play).has(Node::chained) && root.has(Strand::seeks_first))
            Interpreter(interpreters, play).begin_play();
    } else if (Interpreter* busy = interpreters.find(play)) {
        busy->request_seek(position, way);
    } else {
        Interpreter(interpreters, play).request_seek(position, way);
    }
    return true;
}

Direction Actions::direction(Index play) const noexcept {
    const Interpreter* busy = interpreters.find(play);
    if (busy != nullptr && busy->seeks()) return busy->requested_direction();
    return playback.strand(play).has(Strand::backward) ? Direction::backward : Direction::forward;
}

Flicks Actions::position(Index play) const noexcept {
    const Interpreter* busy = interpreters.find(play);
    if (busy != nullptr && busy->seeks()) return busy->requested_position();
    const bool falls = playback.strand(play).has(Strand::backward) && core_.node(play).has(Node::begun);
    return std::clamp<Flicks>(falls ? -playback.elapsed(play) : playback.elapsed(play), 0, max_flicks);
}

std::optional<Flicks> Actions::length(Index play) {
    if (!playback.script(playback.strand(play)).program().has(Program::timeline)) return {};
    interpreters.tweens.restore_frame(playback.strand(play));
    return measure(playback, interpreters.tweens, survey_, play);
}

Point Actions::heading(Index play) const noexcept {
    std::optional<Point> found;
    playback.each_strand(play, [&](Index node) {
        if (found || playback.strand(node).run == 0) return;
        const TweenView view(playback, node);
        if (view.step.motion >= Motion::blink) return;
        TweenRun run;
        interpreters.tweens.read(view.strand, run);
        found = heading_at(view.shape(), run, playback.elapsed(play));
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

bool Actions::retarget(Index play, const Target& target, const void* goal, Where where) {
    const PropertyId property = playback.properties.resolve(target);
    if (property == 0) return refuse(core_, ErrorCode::unknown_name, where, {"the target is null"});
    const Format format = playback.properties.format(property, target.component);
    Value aim;
    if (!convert_given(target, goal, format, aim, where) || playback.strand(play).has(Strand::travelling))
        return false;
    const Flicks now = playback.elapsed(play);
    bool changed = false;
    playback.each_strand(play, [&](Index node) {
        if (playback.strand(node).run == 0 || playback.strand(node).doing != Doing::timing) return;
        const TweenView view(playback, node);
        const Motion motion = view.step.motion;
        if (view.field.property != property || view.field.format.offset != format.offset ||
            view.field.format.size != format.size ||
            (target.pointer != nullptr && view.field.key != key_of(target.pointer)) ||
            (motion > Motion::jump && motion != Motion::spring)) {
            return;
        }
        TweenRun old;
        interpreters.tweens.read(view.strand, old);
        TweenRun run{.start = now,
                     .length = old.length - old.phase(now),
                     .from = {},
                     .to = aim,
                     .velocity = velocity_at(view.shape(), old, now)};
        value_at(view.shape(), old, now, run.from.data());
        if (motion == Motion::spring) {
            if (!plan_spring(view.shape(), run)) return;
            core_.schedule(node, run.length);
        }
        interpreters.tweens.replace(node, run);
        changed = true;
    });
    return changed;
}

bool Actions::find_field(Entity entity, const Target& target, Field& field, Where where) {
    const PropertyId property = playback.properties.resolve(target);
    if (property == 0)
        return refuse(core_, ErrorCode::unknown_name, where,
                      {"the property is null, or has no such component"});
    const Index node = core_.find(entity);
    if (node != 0)
        field = {property, node, core_.node(node).key,
                 playback.properties.format(property, target.component)};
    return node != 0;
}

void Actions::read(Entity entity, const Target& target, void* value, Where where) {
    Field field;
    Value exact;
    if (find_field(entity, target, field, where) && interpreters.tweens.value(field, exact)) {
        convert(field.format, exact.data(), Format(*target.type), value);
    }
}

bool Actions::write(Entity entity, const Target& target, const void* value, Where where) {
    Field field;
    Value converted;
    if (!find_field(entity, target, field, where) ||
        !convert_given(target, value, field.format, converted, where))
        return false;
    if (Value whole; !playback.properties.load(field, whole)) {
        return refuse(core_, ErrorCode::missing_target, where,
                      {"the accessor of \"", playback.properties.name(field.property), "\" found nothing"});
    }
    Scratch<std::uint64_t> losers(core_.id_scratch);
    interpreters.tweens.take(field, 0, losers);
    interpreters.tweens.write(field, converted.data());
    interrupt_plays(core_, losers);
    return true;
}

}  // namespace tactus::detail
