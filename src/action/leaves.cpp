// The interpreter's steps without children.

#include "action/interpreter.hpp"
#include "core/report.hpp"
#include "core/watchers.hpp"

namespace tactus::detail {
namespace {

const Progress entity_gone{Progress::failure, Reason::owner_ended};

}  // namespace

void interrupt_plays(Core& core, Scratch<std::uint64_t>& plays) {
    for (std::size_t i = 0; i < plays.size(); ++i)
        end(core, core.state.nodes.find(plays[i]), cancelled(Reason::interrupted));
}

Context Interpreter::context(const Instruction& step) const noexcept {
    return core_.context(play_, step.entity != 0 ? script_.get<Entity>(step.entity) : Entity());
}

bool Interpreter::ask(const Instruction& step) {
    return core_.call(step.object, context(step));
}

bool Interpreter::conclude_call(Outcome outcome) noexcept {
    if (call_outcome_ != nullptr) *call_outcome_ = outcome;
    return call_outcome_ != nullptr;
}

Progress Interpreter::begin_leaf(Index node, const Instruction& step) {
    if (step.op == Op::call || step.op == Op::send || step.op == Op::mark) {
        record(playback_, node, LogEvent::What::effect);
        return perform(step);
    }
    Index target = 0;
    if (!playback_.find_target(play_, script_, step, target)) return entity_gone;
    const bool is_timed = step.op == Op::wait || (step.op == Op::tween && step.motion != Motion::follow);
    if (node == play_ && (!is_timed || target != play_node_.entity)) {
        // Such a step has nodes under it, which must not mix with those that the play owns.
        root_.doing = Doing::grouping;
        const Progress result = run(spawn(node, root_.pc, step.end));
        return result.ended() ? leave(node, result) : result;
    }
    strand(node).target = target;
    const Progress result = step.op == Op::tween ? begin_tween(node) : begin_waiting(node, step);
    return result.ended() ? leave(node, result) : result;
}

// Makes the play end with the entity of a strand's step.
void Interpreter::tie(Index node) {
    const Index target = strand(node).target;
    if (target != play_node_.entity) watch(core_, node, target, Role::tie_work);
}

Progress Interpreter::perform(const Instruction& step) {
    Index target = 0;
    if (!playback_.find_target(play_, script_, step, target) && step.op != Op::send) return entity_gone;
    if (mode_ == Mode::silent) return Progress::done;
    if (step.op == Op::send) {
        const auto own = core_.id<Entity>(play_node_.entity);
        const Ref contents = step.value != 0 ? script_.get<Ref>(step.value) : step.object;
        const Letter letter{message_topic(core_, step), contents != 0 ? core_.object(contents) : nullptr};
        const SendOptions options{.after = step.time != 0 ? script_.get<Duration>(step.time) : Duration()};
        const Entity receiver = step.entity != 0 ? script_.get<Entity>(step.entity) : own;
        const MessageId sent =
            playback_.messages.store.send({receiver}, letter, own, options, site_of(core_, play_));
        return checked(sent ? Progress::done : Progress(Progress::failure, Reason::error));
    }
    Outcome outcome = succeeded;
    call_outcome_ = &outcome;
    if (step.op == Op::call) {
        ask(step);
    } else {
        announce_mark(core_, context(step), core_.names.text(step.subject));
    }
    call_outcome_ = nullptr;
    return checked(outcome ? Progress::done : Progress(Progress::failure, outcome.reason));
}

Progress Interpreter::begin_waiting(Index node, const Instruction& step) {
    if (step.op == Op::wait) {
        const Flicks time = script_.get<Duration>(step.time).flicks();
        if (time == 0) return Progress::done;
        tie(node);
        return sleep(node, Doing::timing, time);
    }
    if (mode_ != Mode::live) return Progress::done;
    Strand& own = strand(node);
    own.doing = Doing::waiting;
    tie(node);
    if (step.op == Op::wait_for) {
        playback_.messages.add_waiter(node, own.target, step.subject,
                                      step.object != 0 ? Awaits::filtered : Awaits::any);
        return Progress::waiting;
    }
    if (step.op == Op::wait_until) {
        add_poll(core_, node);
        return checked(ask(step) ? Progress::done : Progress::waiting);
    }

    const Ref copy = core_.keep({.type = core_.type_of(step.object), .object = core_.object(step.object)});
    if (interrupted()) return core_.discard(copy), Progress::gone;
    const Index process = add_placed(core_, KindId::process, {node, own.target, play_node_.clock});
    core_.node(process).label = core_.names.label(site_of(core_, play_), 0);
    core_.node(process).data = core_.state.frames.tickers.add({.process = copy});
    watch(core_, node, process, Role::resume);
    const auto handle = core_.id<Handle>(process);
    {
        const Pin pin(core_, process);
        core_.kind(KindId::process).fire(process);
    }
    if (core_.find(handle) != 0) return checked(Progress::waiting);
    const Outcome outcome = outcome_of(core_, handle);
    return checked(outcome ? Progress::done : Progress(Progress::failure, outcome.reason));
}

Progress Interpreter::missing(const Instruction& step) {
    complain(core_, play_, ErrorCode::missing_target,
             {"the accessor of \"", playback_.properties.name(step.subject), "\" found nothing"});
    return checked({Progress::failure, Reason::error});
}

Progress Interpreter::begin_tween(Index node) {
    const TweenView view(playback_, node);
    const Instruction& step = view.step;
    const std::size_t size = view.field.format.size;
    Value current;
    if (!tweens_.base(view.field, current)) return missing(step);
    if (step.first != 0 && script_.first_read(step) == 0) {
        script_.first_read(step) = ++script_.reads();
        copy_value(script_.first_value(step), current.data(), size);
    }

    TweenRun run;
    run.start = playback_.elapsed(play_);
    run.velocity = step.motion == Motion::spring ? tweens_.velocity(view.field) : Point{};
    if (!plan(view.shape(), current.data(), run)) {
        complain(core_, play_, ErrorCode::bad_value,
                 {"\"", playback_.properties.name(step.subject),
                  "\" is NaN, or too far from its goal to get there"});
        return checked({Progress::failure, Reason::error});
    }
    if (step.motion == Motion::shake) {
        // Drawn from no stream, so that a seek makes the same noise, and shifts nobody's numbers.
        const std::uint64_t own = mix(core_.state.nodes.id(play_) +
                                      mix(view.strand.pc + mix(static_cast<std::uint64_t>(run.start))));
        run.seed =
            view.shape().details().seed != 0 ? view.shape().details().seed : own ^ mix(core_.state.seed);
    }
    const bool leaps = step.from != 0 || step.is_path();

    const bool follows = step.motion == Motion::follow;
    const bool instant = run.length == 0 || (follows && step.at_speed && mode_ != Mode::live);
    tie(node);
    if (!instant) {
        if (follows) add_poll(core_, node);
        if (run.length < max_flicks || !follows) {
            sleep(node, Doing::timing, run.length);
        } else {
            strand(node).doing = Doing::waiting;
        }
    }
    const Progress started = start_run(node, view, run, leaps);
    return started == Progress::waiting && instant ? end_timed(node) : started;
}

// Takes the field, and gives the strand its run. Returns `waiting` if all is well.
Progress Interpreter::start_run(Index node, const TweenView& view, const TweenRun& run, bool may_leap) {
    Scratch<std::uint64_t> losers(core_.id_scratch);
    if (view.step.additive()) {
        TweenRun on_base = run;
        if (!tweens_.base(view.field, on_base.from)) return missing(view.step);
        on_base.order = core_.timeline().next_seq++;
        tweens_.start(node, view, on_base);
    } else {
        tweens_.take(view.field, play_, losers);
        // Backward, the leap must be undone before the tween that lost the field has it again.
        if (may_leap && is_recorded(playback_, node)) note_leap(node, view, run);
        tweens_.start(node, view, run);
    }
    record(playback_, node, LogEvent::What::begin, &run);
    if (may_leap) tweens_.show(node);
    if (losers.empty()) return Progress::waiting;
    interrupt_plays(core_, losers);
    return checked(Progress::waiting);
}

// A wait or a tween has had its time, or what a strand waited for counts as met.
Progress Interpreter::end_timed(Index node) {
    Strand& own = strand(node);
    const Instruction& step = script_[own.pc];
    if (step.op == Op::wait && node == play_) {
        own.target = 0;
        return Progress::done;
    }
    if (own.run != 0 && step.motion == Motion::follow) {
        Value goal;
        const Progress found = read_goal(node, goal);
        if (found != Progress::done) return found == Progress::gone ? found : leave(node, found);
        if (own.run != 0) {
            TweenRun& run = core_.object<TweenRun>(own.run);
            run.from = run.to = goal;
        }
    }
    if (tweens_.stop(node, true)) return leave(node, Progress::done);
    const Progress result = missing(step);
    return result == Progress::gone ? result : leave(node, result);
}

Progress Interpreter::read_goal(Index node, Value& goal) {
    const TweenView view(playback_, node);
    if (view.step.object != 0) {
        core_.call(view.step.object, context(view.step), nullptr, goal.data());
        if (interrupted()) return Progress::gone;
    } else {
        const Index leader = core_.find(script_.get<Entity>(view.shape().details().leader));
        if (leader == 0) return entity_gone;
        if (!tweens_.value(playback_.field(script_, view.step, leader), goal)) return missing(view.step);
    }
    if (is_finite(view.field.format, goal.data())) return Progress::done;
    complain(core_, play_, ErrorCode::bad_value, {"the goal that it follows is NaN or infinite"});
    return checked({Progress::failure, Reason::error});
}

Progress Interpreter::follow(Index node, Flicks dt) {
    Value goal;
    const Progress found = strand(node).run != 0 ? read_goal(node, goal) : Progress::done;
    if (found != Progress::done) return found;
    const TweenView view(playback_, node);
    // One that has lost its field has nothing left to catch up with.
    if (view.strand.run == 0) return view.step.at_speed ? Progress::done : Progress::waiting;
    TweenRun& run = core_.object<TweenRun>(view.strand.run);
    run.to = goal;
    bool arrived = false;
    if (view.step.at_speed) {
        const Format& format = view.field.format;
        const double distance =
            blend_distance(view.step.blend, decode(format, run.from.data()), decode(format, goal.data()));
        double& owed = run.velocity[0];
        const double reach =
            owed + (script_.get<double>(view.step.time) * (static_cast<double>(dt) / flicks_per_second));
        arrived = distance == 0 || !(reach < distance);
        if (!arrived)
            blend_values(format, view.step.blend, run.from.data(), run.to.data(),
                         std::max(reach, 0.0) / distance, goal.data());
        if (format.scalar > Scalar::f64)
            owed = reach - blend_distance(view.step.blend, decode(format, run.from.data()),
                                          decode(format, goal.data()));
        run.from = goal;
    }
    if (!tweens_.show(node)) return missing(view.step);
    return arrived ? Progress::done : Progress::waiting;
}

void Interpreter::poll(Index node, Flicks dt) {
    const Instruction& step = script_[strand(node).pc];
    const Progress result =
        step.op == Op::tween ? follow(node, dt) : checked(ask(step) ? Progress::done : Progress::waiting);
    if (result.ended()) conclude_step(node, result);
}

void Interpreter::lose_target(Index node) {
    const Progress result = missing(script_[strand(node).pc]);
    if (result != Progress::gone) conclude_step(node, result);
}

}  // namespace tactus::detail
