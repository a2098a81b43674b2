// How often a play's repeats can go round, as far as the times in its action tell.

#include "action/program_save.hpp"

namespace tactus::detail {
namespace {

struct StepTimes {
    Flicks certain = 0;         // it takes at least this long, unless it fails
    Flicks least = max_flicks;  // the shortest time in it that is not zero
};

// `runs` is how often the step at `pc` can begin. `busiest` becomes the repeat with the shortest passes, of
// those that make too many.
StepTimes survey_times(const Script& script, std::uint32_t pc, std::int64_t runs, Repetition& busiest) {
    const Instruction& step = script[pc];
    const Flicks own = step.time != 0 && !step.at_speed ? script.get<Duration>(step.time).flicks() : 0;
    StepTimes times{.least = own > 0 ? own : max_flicks};
    if (step.op == Op::wait || step.op == Op::tween) times.certain = own;
    if (!has_children(step.op)) return times;

    const std::int64_t passes = step.op == Op::repeat ? script.get<std::int64_t>(step.value) : 1;
    if (passes == 0) return times;
    runs = passes > INT64_MAX / runs ? INT64_MAX : runs * passes;
    for (std::uint32_t child = pc + 1; child < step.end; child = script[child].end) {
        const StepTimes inner = survey_times(script, child, runs, busiest);
        times.certain = std::max(times.certain, inner.certain);
        times.least = std::min(times.least, inner.least);
    }
    if (step.op == Op::repeat && runs > Repetition::most) {
        const Flicks period = std::max(times.certain, times.least);
        if (busiest.count == 0 || period < busiest.period) busiest = {period, runs};
    }
    if (!traits_of(step.op).runs_all || step.time != 0) times.certain = 0;
    return times;
}

// The shortest time in a play's action that is not zero. Its steps are read once for all its plays.
Flicks least_time(const Script& script, Ref program, RepetitionMemo& memo) {
    Flicks least = memo.find(program);
    const auto note = [&](Operand time) {
        if (const Flicks own = script.get<Duration>(time).flicks(); own > 0) least = std::min(least, own);
    };
    if (least == 0) {
        least = max_flicks;
        for (const Instruction& step : script.program().all_steps()) {
            if (step.time != 0 && step.time < in_locals && !step.at_speed) note(step.time);
        }
        memo.set(program, least);
    }
    for (const Slot& slot : script.slots()) {
        if (slot.use == Slot::Use::time) note(slot.operand);
    }
    return least;
}

}  // namespace

bool play_repeats_too_often(const Playback& playback, Strand& root, double seconds, RepetitionMemo& memo) {
    const Script script = playback.script(root);
    // No pass is shorter than this, which clears nearly every play without a look at its steps.
    if (!Repetition{least_time(script, root.program, memo), INT64_MAX}.too_often(seconds)) return false;
    Repetition busiest;
    survey_times(script, 0, 1, busiest);
    return busiest.too_often(seconds);
}

}  // namespace tactus::detail
