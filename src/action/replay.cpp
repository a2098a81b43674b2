// The interpreter's playing of logs.

#include "action/interpreter.hpp"

namespace tactus::detail {

Progress Interpreter::seal(Index node) {
    Log& log = core_.object<Log>(strand(node).log);
    log.length = playback_.elapsed(play_) - log.start;
    if (seal_log(playback_, node)) return Progress::done;
    fail(core_, play_, ErrorCode::limit_reached,
         {"running backward retraces at most ", max_log_events / 2, " steps"});
    return Progress::gone;
}

void Interpreter::begin_replay(Index node, bool backward) {
    Log& log = core_.object<Log>(strand(node).log);
    log.start = playback_.elapsed(play_);
    log.replayed = 0;
    log.backward = backward;
    strand(node).doing = Doing::replaying;
}

// Goes on with the pass until it must wait, or is over.
TACTUS_NOINLINE Progress Interpreter::replay(Index node) {
    Strand& own = strand(node);
    for (Log& log = core_.object<Log>(own.log);;) {
        if (must_pause()) return sleep(node, Doing::replaying, 0);
        LogEvent* event = nullptr;
        Flicks due = log.length;
        if (log.replayed < log.size) {
            event = &log.events()[log.backward ? log.size - 1 - log.replayed : log.replayed];
            due = log.backward ? log.length - event->at : event->at;
        }
        const Flicks left = due - (playback_.elapsed(play_) - log.start);
        if (left > 0) return sleep(node, Doing::replaying, std::min(left, max_flicks));
        if (event == nullptr) return Progress::done;
        ++log.replayed;

        Progress result = Progress::done;
        if (event->what != LogEvent::What::effect) {
            LogEvent& begin = log.events()[event->partner];
            result = (event->what == LogEvent::What::begin) != log.backward ? replay_begin(node, log, begin)
                                                                            : replay_end(begin);
        } else if (!log.backward) {
            // The logs above know a step by the place of its strand.
            const std::uint32_t pc = std::exchange(own.pc, event->pc);
            record(playback_, node, LogEvent::What::effect);
            own.pc = pc;
            result = perform(script_[event->pc]);
        }
        if (result != Progress::done) return result;
    }
}

Progress Interpreter::replay_begin(Index node, Log& log, LogEvent& begin) {
    Index target = 0;
    if (!playback_.find_target(play_node_, script_, script_[begin.pc], target)) return entity_gone;
    TweenRun run;
    std::memcpy(&run, core_.object(begin.run), sizeof run);
    if (log.backward) {
        run.start = log.length - run.start;
        run.backward = !run.backward;
        const bool whole_play = node == play_ && root_.has(Strand::backward);
        if (!whole_play && script_[strand(node).pc].mode == RepeatMode::flip) run.mirrored = !run.mirrored;
    }
    run.start += log.start;

    const Index child = begin.strand = spawn(node, begin.pc, begin.pc + 1);
    Strand& own = strand(child);
    own.doing = Doing::replayed;
    own.target = target;
    tie(child, own);
    const Progress result = restart_run(view_of(child, own, script_[begin.pc]), run);
    return result == Progress::waiting ? Progress::done : result;
}

// Records a leap if a run begins elsewhere than its field is, as a replayed one too may.
TACTUS_NOINLINE void Interpreter::note_leap(const TweenView& view, TweenRun run) {
    const Flicks now = playback_.elapsed(play_);
    // Turned round, it shows the value that it would be undone to.
    run.start = now + (now - run.start);
    run.backward = !run.backward;
    Value start;
    Thrown thrown;
    value_at(view, run, now, start.data(), thrown);
    Value current;
    if (!thrown && tweens_.start_value(view.field, current) &&
        std::memcmp(current.data(), start.data(), view.field.format.size) != 0)
        record_leap(playback_, view.node, current, start);
}

Progress Interpreter::replay_end(LogEvent& begin) {
    const Index child = std::exchange(begin.strand, {});
    if (child == 0) return Progress::done;
    const bool found = tweens_.stop(child, true);
    end(core_, child);
    return found ? Progress::done : missing(script_[begin.pc]);
}

}  // namespace tactus::detail
