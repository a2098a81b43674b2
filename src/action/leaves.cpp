// The interpreter's steps without children.

#include "action/interpreter.hpp"

namespace tactus::detail {

void interrupt_plays(Core& core, std::size_t count, Index winner) {
    const std::size_t first = core.id_scratch.size() - count;
    for (std::size_t i = first; i < first + count; ++i) {
        const NodeRef loser = core.state.nodes.find(core.id_scratch[i]);
        for (Index at = loser->first_watcher; at != 0;) {
            const NodeRef watcher = core.at(at);
            at = watcher->watchers.next;
            core.kind(watcher->parent).note_interruption(watcher, winner);
        }
        end(core, loser, cancelled(Reason::interrupted));
    }
    core.id_scratch.resize(first);
}

Context Interpreter::context(const Instruction& step) const noexcept {
    return core_.context(play_, step.entity != 0 ? script_.get<Entity>(step.entity) : Entity());
}

TACTUS_NOINLINE bool Interpreter::ask(const Instruction& step) {
    const Noting noting(core_, readings_ != 0);
    return step.object != 0 ? core_.call(step.object, context(step)) : shared_.trees->holds(*this, step);
}

Address Interpreter::address(const Instruction& step) const noexcept {
    if (step.has(StepFlag::published)) return {.published = true};
    return {step.entity != 0 ? script_.get<Entity>(step.entity) : core_.id<Entity>(play_node_.entity)};
}

SendOptions Interpreter::send_options(const Instruction& step) const noexcept {
    return {.after = step.time != 0 ? script_.get<Duration>(step.time) : Duration()};
}

bool Interpreter::conclude_call(Outcome outcome) noexcept {
    if (call_outcome_ != nullptr) *call_outcome_ = outcome;
    return call_outcome_ != nullptr;
}

Progress Interpreter::begin_leaf(Index node, Strand& own, const Instruction& step) {
    if (traits_of(step.op).instant) {
        if (root_.has(Strand::logged)) record(playback_, node, LogEvent::What::effect);
        return perform(step);
    }
    Index target = 0;
    if (!playback_.find_target(play_node_, script_, step, target)) return entity_gone;
    const bool is_timed = step.op == Op::wait || (step.op == Op::tween && !step.follows);
    if (node == play_ && (!is_timed || target != play_node_.entity)) return begin_below(step);
    own.target = target;
    Progress result = Progress::done;
    if (step.op == Op::tween) {
        result = with_floats(step.format, [&](auto floats) { return begin_tween<floats>(node, own, step); });
    } else if (step.op != Op::wait) {
        result = begin_waiting(node, step);
    } else if (const Flicks time = script_.get<Duration>(step.time).flicks(); time != 0) {
        tie(node, own);
        result = sleep(node, own, Doing::timing, time);
    }
    return result.ended() ? leave(node, result) : result;
}

// The play's step will have nodes under it, which must not mix with those that the play owns.
TACTUS_NOINLINE Progress Interpreter::begin_below(const Instruction& step) {
    root_.doing = Doing::grouping;
    const Progress result = run(spawn(play_, root_.pc, step.end));
    return result.ended() ? leave(play_, result) : result;
}

TACTUS_NOINLINE Progress Interpreter::perform(const Instruction& step) {
    Index target = 0;
    if (step.op != Op::send && !playback_.find_target(play_node_, script_, step, target)) return entity_gone;
    if (mode_ == Mode::silent) return Progress::done;
    if (step.op == Op::send) {
        if (step.details != 0) return shared_.trees->perform(*this, step);
        const auto own = core_.id<Entity>(play_node_.entity);
        const Ref contents = step.value != 0 ? script_.get<Ref>(step.value) : step.object;
        const Letter letter{message_topic(core_, step), contents != 0 ? core_.object(contents) : nullptr};
        const MessageId sent = playback_.messages.store.send(address(step), letter, own, send_options(step),
                                                             site_of(core_, play_));
        return checked(sent ? Progress::done : Progress(Progress::failure, Reason::error));
    }
    if (traits_of(step.op).changes_effect) return shared_.trees->perform(*this, step);
    Outcome outcome = succeeded;
    call_outcome_ = &outcome;
    if (step.details != 0) {
        shared_.trees->perform(*this, step);
    } else if (step.op == Op::call) {
        core_.call(step.object, context(step));
    } else {
        announce_mark(core_, context(step), core_.names.text(TextId(step.subject)), {step.object});
    }
    call_outcome_ = nullptr;
    return checked(Progress::of(outcome));
}

TACTUS_NOINLINE Progress Interpreter::begin_waiting(Index node, const Instruction& step) {
    if (traits_of(step.op).of_trees) return shared_.trees->begin(*this, node);
    if (cuts_short(node)) return Progress::done;
    Strand& own = strand(node);
    own.doing = Doing::waiting;
    tie(node, own);
    if (step.op == Op::wait_for) {
        playback_.messages.add_waiter(node, step.has(StepFlag::published) ? 0 : own.target,
                                      step.message_type(), step.object != 0 ? Awaits::filtered : Awaits::any);
        return Progress::waiting;
    }
    if (step.op == Op::wait_until) {
        add_poll(core_, node);
        return checked(ask(step) ? Progress::done : Progress::waiting);
    }

    TACTUS_ASSERT(step.op == Op::process);
    const Ref copy = core_.keep({.type = core_.type_of(step.object), .object = core_.object(step.object)});
    if (interrupted() || (step.details != 0 && !shared_.trees->fill_process(*this, step, copy)))
        return core_.discard(copy), Progress::gone;
    const Handle process = playback_.processes.run_step(node, own.target, copy, site_of(core_, play_));
    return checked(core_.find(process) != 0 ? Progress::waiting : Progress::of(outcome_of(core_, process)));
}

TACTUS_RARE Progress Interpreter::missing(const Instruction& step) {
    complain(core_, play_, ErrorCode::missing_target,
             {"the accessor of \"", playback_.properties.name(step.property()), "\" found nothing",
              playback_.properties[step.property()].access.advice});
    return checked({Progress::failure, Reason::error});
}

TACTUS_RARE Progress Interpreter::threw(std::string_view what) {
    complain(core_, play_, ErrorCode::exception, {"an easing or a blend threw: ", what});
    return checked({Progress::failure, Reason::error});
}

TACTUS_RARE Progress Interpreter::bad_value(Pieces text) {
    complain(core_, play_, ErrorCode::bad_value, text);
    return checked({Progress::failure, Reason::error});
}

template <std::size_t Floats>
Progress Interpreter::begin_tween(Index node, Strand& own, const Instruction& step) {
    const TweenView view = view_of(node, own, step);
    const bool claimed = tweens_.is_claimed(view.field);
    Value current;
    if (!(claimed ? tweens_.start_value(view.field, current)
                  : playback_.properties.load<Floats>(view.field, current.data())))
        return missing(step);
    if (step.first != 0 && first_read(root_, script_, step) == 0) {
        set_first_read(root_, script_, step);
        copy_value<Floats>(script_.local(step.first), current.data(), step.format.size);
    }

    TweenRun run;
    run.start = playback_.elapsed(root_, view.clock);
    run.velocity = claimed && step.motion == Motion::spring ? tweens_.velocity_for(view) : Point{};
    if (!plan<Floats>(view, current.data(), run))
        return bad_value({"\"", playback_.properties.name(step.property()),
                          "\" is NaN, or too far from its goal to get there"});
    if (step.motion == Motion::shake) run.seed = shake_seed(view, run.start);
    const bool recalled = root_.has(Strand::retargeted) && recall_retarget(playback_, play_, own.pc, run);
    // A seek could not find that velocity again.
    if (claimed && !recalled && step.motion == Motion::spring && view.details().inherits_velocity)
        remember_retarget(playback_, play_, own.pc, run);

    const bool instant = run.length == 0 || (step.follows && step.at_speed && cuts_short(node));
    tie(node, own);
    if (!instant) {
        if (step.follows) add_poll(core_, node);
        own.doing = Doing::waiting;
        if (!step.follows || run.length < max_flicks) sleep(node, own, Doing::timing, run.length);
    }
    const Progress started = start_run<Floats>(view, run, claimed, step.leaps || recalled);
    return started == Progress::waiting && instant ? end_timed(node, own, step) : started;
}

// Drawn from no stream, so that a seek makes the same noise, and shifts nobody's numbers.
TACTUS_NOINLINE std::uint64_t Interpreter::shake_seed(const TweenView& view, Flicks start) const noexcept {
    if (view.details().seed != 0) return view.details().seed;
    return mix(core_.state.nodes.id(play_) + mix(view.strand.pc + mix(static_cast<std::uint64_t>(start)))) ^
           mix(core_.state.seed);
}

// Takes the field, and gives the strand its run. Returns `waiting` if all is well.
template <std::size_t Floats>
TACTUS_INLINE Progress Interpreter::start_run(const TweenView& view, const TweenRun& run, bool claimed,
                                              bool may_leap) {
    std::size_t losers = 0;
    if (view.step.additive()) {
        if (!tweens_.start_offset(view, run)) return missing(view.step);
    } else {
        if (claimed) losers = tweens_.take(view.field, play_);
        // Backward, the leap must be undone before the tween that lost the field has it again.
        if (may_leap && is_recorded(playback_, view.node)) note_leap(view, run);
        tweens_.start<Floats>(view, run);
    }
    if (root_.has(Strand::logged)) record(playback_, view.node, LogEvent::What::begin, &run);
    if (may_leap) tweens_.show(view);
    if (losers == 0) return Progress::waiting;
    interrupt_plays(core_, losers, play_);
    return checked(Progress::waiting);
}

// The same, for a run out of a log.
TACTUS_RARE Progress Interpreter::restart_run(const TweenView& view, const TweenRun& run) {
    return start_run<0>(view, run, tweens_.is_claimed(view.field), true);
}

// A wait or a tween has had its time, or what a strand waited for counts as met. It has no entry left.
TACTUS_NOINLINE Progress Interpreter::end_timed(Index node, Strand& own, const Instruction& step) {
    if (own.writes() && step.follows) {
        Value goal;
        const Progress found = read_goal(node, goal);
        if (found != Progress::done) return found == Progress::gone ? found : leave(node, found);
        if (own.writes()) tweens_.kept_run(own).from = tweens_.kept_run(own).to = goal;
    }
    if (!own.writes()) {
        if (root_.has(Strand::carries_on)) record_late_end(playback_, node);
    } else if (!tweens_.stop(view_of(node, own, step), true)) {
        const Progress result = missing(step);
        return result == Progress::gone ? result : leave(node, result);
    }
    own.target = 0;
    // A play's own steps have no nodes under them.
    return node != play_ && core_.node(node).first_child != 0 ? end_children(node, Progress::done)
                                                              : Progress::done;
}

TACTUS_NOINLINE Progress Interpreter::read_goal(Index node, Value& goal) {
    const TweenView view = TweenView::of(playback_, node);
    if (view.step.object != 0) {
        core_.call(view.step.object, context(view.step), nullptr, goal.data());
        if (interrupted()) return Progress::gone;
    } else {
        const Index leader = core_.find(script_.get<Entity>(view.details().leader));
        if (leader == 0) return entity_gone;
        if (!tweens_.value(playback_.field(script_, view.step, leader), goal)) return missing(view.step);
    }
    if (is_finite(view.field.format, goal.data())) return Progress::done;
    return bad_value({"the goal that it follows is NaN or infinite"});
}

Progress Interpreter::follow(Index node, Flicks dt) {
    Value goal;
    const Progress found = strand(node).writes() ? read_goal(node, goal) : Progress::done;
    if (found != Progress::done) return found;
    const TweenView view = TweenView::of(playback_, node);
    // One that has lost its field has nothing left to catch up with.
    if (!view.strand.writes()) return view.step.at_speed ? Progress::done : Progress::waiting;
    TweenRun& run = tweens_.kept_run(view.strand);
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
        if (format.scalar != Scalar::f32 && format.scalar != Scalar::f64)
            owed = reach - blend_distance(view.step.blend, decode(format, run.from.data()),
                                          decode(format, goal.data()));
        run.from = goal;
    }
    Thrown thrown;
    if (!tweens_.show(view, thrown)) return missing(view.step);
    if (thrown) return threw(thrown.what());
    return arrived ? Progress::done : Progress::waiting;
}

void Interpreter::poll(Index node, Flicks dt) {
    const Instruction& step = script_[strand(node).pc];
    const Progress result =
        step.op == Op::tween ? follow(node, dt) : checked(ask(step) ? Progress::done : Progress::waiting);
    if (result.ended()) conclude_step(node, result);
}

void Interpreter::fail_to_write(Index node, std::string_view thrown) {
    const Progress result = thrown.empty() ? missing(script_[strand(node).pc]) : threw(thrown);
    if (result != Progress::gone) conclude_step(node, result);
}

}  // namespace tactus::detail
