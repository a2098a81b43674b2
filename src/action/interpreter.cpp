#include "action/interpreter.hpp"

namespace tactus::detail {
namespace {

// Finishing and seeking are spared the usual limit, but must still end.
constexpr std::uint32_t max_passes_at_once = 20'000'000;

}  // namespace

Interpreter* Plays::find(Index play) const noexcept {
    if (!playback.strand(play).has(Strand::busy)) return nullptr;
    Interpreter* interpreter = innermost;
    while (interpreter->play_ != play) interpreter = interpreter->outer_;
    return interpreter;
}

void Interpreter::begin_play() {
    begin_work(core_, {play_, &play_node_});
    if (root_.has(Strand::seeks_first) || root_.has(Strand::backward)) {
        root_.set(Strand::seeks_first, false);
        request_seek(-root_.origin, root_.has(Strand::backward) ? Direction::backward : Direction::forward);
        return;
    }
    tweens_.update_stillness(play_, play_node_, root_);
    if (const Progress result = run(play_, root_); result.ended()) end_play(result);
}

Index Interpreter::spawn(Index parent, std::uint32_t pc, std::uint32_t stop) {
    const NodeRef child = core_.add_part(KindId::strand, parent);
    Strand& own = playback_.state.strands[child->data = playback_.state.strands.add()];
    own.play = play_;
    own.pc = pc;
    stop_step.set(*child.node, stop);
    return child;
}

TACTUS_NOINLINE TACTUS_FLATTEN Progress Interpreter::run(Index node, Strand& own) {
    for (const std::uint32_t stop = stop_of(node);;) {
        if (must_pause()) return sleep(node, Doing::ready, 0);
        while (own.pc < stop && script_[own.pc].op == Op::sequence) ++own.pc;
        if (own.pc >= stop) return Progress::done;
        const Instruction& step = script_[own.pc];
        const Progress result = has_children(step.op) ? begin_group(node, step) : begin_leaf(node, own, step);
        if (result != Progress::done) return result;
        own.pc = step.end;
    }
}

// The strand's whole range has gone as `result` says.
TACTUS_NOINLINE void Interpreter::climb(Index node, Progress result) {
    while (result.ended()) {
        if (node == play_) return end_play(result);
        const Index child = std::exchange(node, core_.node(node).parent);
        if (node == play_ && root_.has(Strand::recording) && root_.has(Strand::backward)) {
            // A seek has recorded the whole play, and goes on from here.
            if (result == Progress::failure) end_play(result);
            return;
        }
        result = child_ended(node, child, result);
        if (result != Progress::done) continue;
        strand(node).pc = script_[strand(node).pc].end;
        result = run(node);
    }
}

void Interpreter::end_play(Progress result) {
    if (result == Progress::failure) return end(core_, play_, failed(result.reason));
    if (!root_.has(Strand::kept)) return end(core_, {play_, &play_node_}, succeeded);
    root_.doing = Doing::resting;
    root_.set(Strand::finishing, false);
    root_.set(Strand::skips, false);
    tweens_.update_stillness(play_);
    announce_rest(core_, play_, root_.has(Strand::backward) ? Direction::backward : Direction::forward);
}

// Ends all that the strand's step has under way, and returns `result`.
TACTUS_NOINLINE Progress Interpreter::leave(Index node, Progress result) {
    Strand& own = strand(node);
    core_.unschedule(core_.node(node));
    if (mode_ != Mode::live) core_.node(node).due = -1;
    tweens_.stop(node, true);
    own.set(Strand::recording, false);
    discard_log(core_, std::exchange(own.log, {}));
    own.target = 0;
    return core_.node(node).first_child != 0 ? end_children(node, result) : result;
}

TACTUS_NOINLINE Progress Interpreter::end_children(Index node, Progress result) {
    // A play's other children are not its steps'.
    Scratch<Index> children(core_.scratch);
    for (Index at = core_.node(node).first_child; at != 0; at = core_.node(at).siblings.next) {
        const Node& child = core_.node(at);
        const bool is_steps = child.kind == KindId::strand || child.kind == KindId::vigil ||
                              (child.kind == KindId::watcher && !is_tie(child));
        if (node != play_ || is_steps) children.push_back(at);
    }
    end_all(core_, children, cancelled(Reason::owner_ended));
    return checked(result);
}

void Interpreter::wake(Index node, Strand& own) {
    Progress result = Progress::done;
    if (own.doing == Doing::grouping) {
        result = leave(node, {Progress::failure, Reason::timed_out});
    } else if (own.doing == Doing::dormant) {
        result = leave(node, Progress::done);
    } else if (own.doing == Doing::replaying) {
        result = replay(node);
        if (node == play_ && root_.has(Strand::backward))
            return climb(node, result.ended() ? leave(node, result) : result);
        result = repeat(node, 0, result);
    } else if (own.doing != Doing::ready) {
        result = end_timed(node, own, script_[own.pc]);
    }
    if (result == Progress::done) {
        if (own.doing != Doing::ready) own.pc = script_[own.pc].end;
        result = run(node, own);
    }
    if (result.ended()) climb(node, result);
}

TACTUS_NOINLINE TACTUS_FLATTEN void Plays::fire(NodeRef node) {
    Strand& own = playback.strand(node);
    const bool is_play = node->kind == KindId::play;
    interpret(is_play ? node : playback.core.at(own.play), [&](Interpreter& interpreter) {
        is_play && !node->has(Node::begun) ? interpreter.begin_play() : interpreter.wake(node, own);
    });
}

void Interpreter::conclude_step(Index node, Progress result) {
    result = leave(node, result);
    if (result == Progress::done) {
        strand(node).pc = script_[strand(node).pc].end;
        result = run(node);
    }
    climb(node, result);
}

TACTUS_NOINLINE Progress Interpreter::begin_group(Index node, const Instruction& step) {
    Strand& own = strand(node);
    own.doing = Doing::grouping;
    if (traits_of(step.op).counts) own.count() = 0;
    if (traits_of(step.op).of_trees) return shared_.trees->begin(*this, node);
    if (step.op == Op::parallel || step.op == Op::race) return begin_together(node, step);
    std::uint32_t first = own.pc + 1;
    if (first == step.end) return {Progress::failure, Reason::requested};  // a fallback of nothing
    if (step.op == Op::repeat) {
        if (script_.get<std::int64_t>(step.value) == 0) return Progress::done;
        if (step.mode != RepeatMode::restart) start_log(playback_, node);
    } else if (step.op == Op::branch) {
        if (!ask(step)) first = script_[first].end;
        if (interrupted()) return Progress::gone;
    } else if (step.op == Op::unskippable) {
        stop_skipping();
    }
    const Index child = spawn(node, first, script_[first].end);
    const Progress result = run(child);
    if (result.ended()) return child_ended(node, child, result);
    if (result == Progress::gone || step.op != Op::timeout) return result;
    const auto limit = script_.get<Duration>(step.time);
    return limit != forever ? sleep(node, Doing::grouping, limit.flicks()) : result;
}

// It may also be running live, with the skip still on the agenda.
void Interpreter::stop_skipping() noexcept {
    if (has_stopped_ && mode_ != Mode::live) return;
    if (root_.has(Strand::finishing) ? !root_.has(Strand::skips) : !stops_for_player_) return;
    if (mode_ == Mode::skipping) mode_ = Mode::stopping;
    has_stopped_ = true;
    root_.set(Strand::finishing, false);
    root_.set(Strand::skips, false);
}

Progress Interpreter::begin_together(Index node, const Instruction& step) {
    Strand& own = strand(node);
    for (std::uint32_t pc = own.pc + 1; pc < step.end; pc = script_[pc].end) {
        const std::uint32_t passes = instant_passes_;
        const Index child = spawn(node, pc, script_[pc].end);
        const Progress result = run(child);
        if (result == Progress::gone) return result;
        if (result == Progress::waiting) {
            ++own.count();
            instant_passes_ = passes;
        } else if (result == Progress::failure || step.op == Op::race) {
            return leave(node, result);
        } else {
            end(core_, child);
        }
    }
    return own.count() == 0 ? Progress::done : Progress::waiting;
}

// Returns how the step of `node` has gone.
TACTUS_NOINLINE Progress Interpreter::child_ended(Index node, Index child, Progress result) {
    Strand& own = strand(node);
    if (own.doing == Doing::replaying) return leave(node, result);
    const Op op = script_[own.pc].op;
    if (traits_of(op).of_trees) return shared_.trees->child_ended(*this, node, child, result);
    if (op == Op::repeat) return repeat(node, child, result);
    if (op == Op::fallback) return try_next(node, child, result);
    if (op != Op::parallel || result == Progress::failure || --own.count() == 0) return leave(node, result);
    end(core_, child);
    return Progress::waiting;
}

Progress Interpreter::try_next(Index node, Index child, Progress result) {
    Strand& attempt = strand(child);
    Node& part = core_.node(child);
    while (result == Progress::failure && stop_step(part) != script_[strand(node).pc].end) {
        attempt.pc = stop_step(part);
        stop_step.set(part, script_[attempt.pc].end);
        result = run(child);
    }
    return result.ended() ? leave(node, result) : result;
}

// A pass has gone as `result` says. `child` is zero if it was replayed.
TACTUS_NOINLINE Progress Interpreter::repeat(Index node, Index child, Progress result) {
    Strand& own = strand(node);
    const Instruction& step = script_[own.pc];
    const auto passes = script_.get<std::int64_t>(step.value);
    while (result == Progress::done) {
        if (++own.count() >= passes || (passes == endless && mode_ == Mode::skipping && cuts_short(node)))
            break;
        const bool enough = step.object != 0 && ask(step);
        if (interrupted()) return Progress::gone;
        if (enough) break;
        if (!count_pass(passes == endless, step.end - own.pc)) return Progress::gone;
        if (step.mode == RepeatMode::restart) {
            strand(child).pc = own.pc + 1;
            result = run(child);
            continue;
        }
        if (child != 0) {
            end(core_, std::exchange(child, {}));
            if (seal(node) == Progress::gone) return Progress::gone;
        }
        begin_replay(node, own.count() % 2 == 1);
        result = replay(node);
    }
    return result.ended() ? leave(node, result) : result;
}

// False if the play has been cut.
TACTUS_NOINLINE bool Interpreter::count_pass(bool endless_repeat, std::uint32_t steps) {
    const bool limited = (!meets_waits() && !root_.has(Strand::finishing)) || endless_repeat;
    if (++instant_passes_ >= core_.config.max_chain_depth && limited) {
        fail(core_, play_, ErrorCode::runaway, {"it made ", instant_passes_, " passes without waiting"});
        return false;
    }
    if (core_.chain.depth != 0 && !core_.budget.spend(steps) &&
        !core_.budget.overdraw(play_, steps, core_.now(0))) {
        fail(core_, play_, ErrorCode::runaway, {WorkBudget::excuse});
        return false;
    }
    if (++all_passes_ < max_passes_at_once) return true;
    fail(core_, play_, ErrorCode::limit_reached,
         {"finishing or seeking makes at most ", max_passes_at_once, " passes"});
    return false;
}

}  // namespace tactus::detail
