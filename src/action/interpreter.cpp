#include "action/interpreter.hpp"

#include "core/report.hpp"
#include "core/watchers.hpp"

namespace tactus::detail {
namespace {

// Finishing and seeking are spared the usual limit, but must still end.
constexpr std::uint32_t max_passes_at_once = 20'000'000;
// Enough that the next play to be cut is most likely a busy one too.
constexpr std::int64_t passes_after_cut = 1000;

}  // namespace

Interpreter* Interpreters::find(Index play) const noexcept {
    if (!playback.strand(play).has(Strand::busy)) return nullptr;
    Interpreter* interpreter = innermost;
    while (interpreter->play_ != play) interpreter = interpreter->outer_;
    return interpreter;
}

Interpreter::Interpreter(Interpreters& shared, Index play) noexcept
    : shared_(shared),
      playback_(shared.playback),
      core_(playback_.core),
      tweens_(shared.tweens),
      play_(play),
      pin_(core_, play),
      play_node_(core_.node(play)),
      root_(playback_.state.strands[play_node_.data]),
      script_(playback_.script(root_)),
      outer_(std::exchange(shared.innermost, this)),
      first_appointment_(shared.appointments.size()) {
    root_.set(Strand::busy);
}

Interpreter::~Interpreter() {
    // A seek can interrupt a play whose clean-up asks for another; that has to stop somewhere.
    for (int round = 0; seeks() && !play_node_.ended(); ++round) {
        if (round == 100) {
            fail(core_, play_, ErrorCode::runaway, {"it keeps being sought while it seeks"});
        } else {
            seek();
        }
    }
    shared_.appointments.resize(first_appointment_);
    root_.set(Strand::busy, false);
    shared_.innermost = outer_;
}

void Interpreter::begin_play() {
    begin_work(core_, play_);
    if (root_.has(Strand::seeks_first) || root_.has(Strand::backward)) {
        root_.set(Strand::seeks_first, false);
        request_seek(-root_.origin, root_.has(Strand::backward) ? Direction::backward : Direction::forward);
        return;
    }
    tweens_.update_stillness(play_);
    climb(play_, run(play_));
}

Index Interpreter::spawn(Index parent, std::uint32_t pc, std::uint32_t stop) {
    const Index child = core_.add_part(KindId::strand, parent);
    core_.node(child).data = playback_.state.strands.add({play_, pc});
    core_.node(child).label = stop;
    return child;
}

Progress Interpreter::sleep(Index node, Doing doing, Flicks time) {
    strand(node).doing = doing;
    if (mode_ == Mode::live) {
        core_.schedule(node, time);
    } else {
        book(node, std::min(playback_.elapsed(play_) + time, max_flicks), next_order_++);
    }
    return Progress::waiting;
}

void Interpreter::unsleep(Index node) {
    Node& sleeper = core_.node(node);
    core_.unschedule(sleeper);
    if (mode_ != Mode::live) sleeper.due = -1;
}

Progress Interpreter::run(Index node) {
    for (Strand& own = strand(node);;) {
        if (must_pause()) return sleep(node, Doing::ready, 0);
        if (own.pc >= stop_of(node)) return Progress::done;
        const Instruction& step = script_[own.pc];
        if (step.op == Op::sequence) {
            ++own.pc;
            continue;
        }
        if (step.simple && takes_short_way() && shared_.short_way.begin_tween(node, root_, script_))
            return Progress::waiting;
        const Progress result = step.op < Op::sequence ? begin_leaf(node, step) : begin_group(node, step);
        if (result != Progress::done) return result;
        own.pc = step.end;
    }
}

// The strand's step has gone as `result` says.
void Interpreter::drive(Index node, Progress result) {
    if (result == Progress::done) {
        strand(node).pc = script_[strand(node).pc].end;
        result = run(node);
    }
    climb(node, result);
}

// The strand's whole range has gone as `result` says.
void Interpreter::climb(Index node, Progress result) {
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
    if (!root_.has(Strand::kept)) return end(core_, play_, succeeded);
    root_.doing = Doing::resting;
    root_.set(Strand::finishing, false);
    tweens_.update_stillness(play_);
}

// Ends all that the strand's step has under way, and returns `result`.
Progress Interpreter::leave(Index node, Progress result) {
    Strand& own = strand(node);
    unsleep(node);
    tweens_.stop(node, true);
    own.set(Strand::recording, false);
    discard_log(core_, std::exchange(own.log, 0));
    own.target = 0;
    own.count = 0;
    if (core_.node(node).first_child == 0) return result;
    // A play's other children are not its steps'.
    Scratch<Index> children(core_.scratch);
    for (Index at = core_.node(node).first_child; at != 0; at = core_.node(at).siblings.next) {
        if (node != play_ || core_.node(at).kind == KindId::strand) children.push_back(at);
    }
    end_all(core_, children, cancelled(Reason::owner_ended));
    return checked(result);
}

void Interpreter::wake(Index node) {
    switch (strand(node).doing) {
        case Doing::ready: return climb(node, run(node));
        case Doing::grouping: return drive(node, leave(node, {Progress::failure, Reason::timed_out}));
        case Doing::replaying: {
            const Progress result = replay(node);
            if (node == play_ && root_.has(Strand::backward))
                return climb(node, result.ended() ? leave(node, result) : result);
            return drive(node, repeat(node, 0, result));
        }
        default: {
            const bool ended = takes_short_way() && shared_.short_way.end_tween(node, script_);
            return drive(node, ended ? Progress::done : end_timed(node));
        }
    }
}

void Interpreter::conclude_step(Index node, Progress result) {
    drive(node, leave(node, result));
}

Progress Interpreter::begin_group(Index node, const Instruction& step) {
    Strand& own = strand(node);
    own.doing = Doing::grouping;
    if (step.op == Op::parallel || step.op == Op::race) return begin_together(node, step);
    std::uint32_t first = own.pc + 1;
    if (first == step.end) return {Progress::failure, Reason::requested};  // a fallback of nothing
    if (step.op == Op::repeat) {
        if (script_.get<std::int64_t>(step.value) == 0) return Progress::done;
        if (step.mode != RepeatMode::restart) start_log(playback_, node);
    } else if (step.op == Op::branch) {
        if (!ask(step)) first = script_[first].end;
        if (interrupted()) return Progress::gone;
    }
    const Index child = spawn(node, first, script_[first].end);
    const Progress result = run(child);
    if (result.ended()) return child_ended(node, child, result);
    if (result == Progress::gone || step.op != Op::timeout) return result;
    const auto limit = script_.get<Duration>(step.time);
    return limit != forever ? sleep(node, Doing::grouping, limit.flicks()) : result;
}

Progress Interpreter::begin_together(Index node, const Instruction& step) {
    Strand& own = strand(node);
    own.count = 0;
    for (std::uint32_t pc = own.pc + 1; pc < step.end; pc = script_[pc].end) {
        const std::uint32_t passes = instant_passes_;
        const Index child = spawn(node, pc, script_[pc].end);
        const Progress result = run(child);
        if (result == Progress::gone) return result;
        if (result == Progress::waiting) {
            ++own.count;
            instant_passes_ = passes;
        } else if (result == Progress::failure || step.op == Op::race) {
            return leave(node, result);
        } else {
            end(core_, child);
        }
    }
    return own.count == 0 ? Progress::done : Progress::waiting;
}

// Returns how the step of `node` has gone.
Progress Interpreter::child_ended(Index node, Index child, Progress result) {
    Strand& own = strand(node);
    if (own.doing == Doing::replaying) return leave(node, result);
    const Op op = script_[own.pc].op;
    if (op == Op::repeat) return repeat(node, child, result);
    if (op == Op::fallback) return try_next(node, child, result);
    if (op != Op::parallel || result == Progress::failure || --own.count == 0) return leave(node, result);
    end(core_, child);
    return Progress::waiting;
}

Progress Interpreter::try_next(Index node, Index child, Progress result) {
    Strand& attempt = strand(child);
    std::uint32_t& stop = core_.node(child).label;
    while (result == Progress::failure && stop != script_[strand(node).pc].end) {
        attempt.pc = stop;
        stop = script_[attempt.pc].end;
        result = run(child);
    }
    return result.ended() ? leave(node, result) : result;
}

// A pass has gone as `result` says. `child` is zero if it was replayed.
Progress Interpreter::repeat(Index node, Index child, Progress result) {
    Strand& own = strand(node);
    const Instruction& step = script_[own.pc];
    const auto passes = script_.get<std::int64_t>(step.value);
    while (result == Progress::done) {
        if (++own.count >= passes || (passes == endless && mode_ == Mode::skipping)) break;
        const bool enough = step.object != 0 && ask(step);
        if (interrupted()) return Progress::gone;
        if (enough) break;
        if (!count_pass(passes == endless)) return Progress::gone;
        if (step.mode == RepeatMode::restart) {
            strand(child).pc = own.pc + 1;
            result = run(child);
            continue;
        }
        if (child != 0) {
            end(core_, std::exchange(child, 0));
            if (seal(node) == Progress::gone) return Progress::gone;
        }
        begin_replay(node, own.count % 2 == 1);
        result = replay(node);
    }
    return result.ended() ? leave(node, result) : result;
}

// False if the play has been cut.
bool Interpreter::count_pass(bool endless_repeat) {
    const bool limited = (mode_ == Mode::live && !root_.has(Strand::finishing)) || endless_repeat;
    if (++instant_passes_ >= core_.config.max_chain_depth && limited) {
        fail(core_, play_, ErrorCode::runaway, {"it made ", instant_passes_, " passes without waiting"});
        return false;
    }
    if (root_.has(Strand::loaded) && core_.chain.depth != 0 && --core_.loaded_passes_left < 0) {
        core_.loaded_passes_left = passes_after_cut;
        fail(core_, play_, ErrorCode::runaway,
             {"it came from a save, and makes too many passes in one update"});
        return false;
    }
    if (++all_passes_ < max_passes_at_once) return true;
    fail(core_, play_, ErrorCode::limit_reached,
         {"finishing or seeking makes at most ", max_passes_at_once, " passes"});
    return false;
}

}  // namespace tactus::detail
