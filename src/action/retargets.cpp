#include "action/retargets.hpp"

namespace tactus::detail {
namespace {

KeyPair retarget_key(Index play, std::uint32_t pc, Flicks start) noexcept {
    return {std::uint64_t{play.number} << 32 | pc, static_cast<std::uint64_t>(start)};
}

// For the first of a play's list.
KeyPair list_key(Index play) noexcept {
    return retarget_key(play, UINT32_MAX, 0);
}

// The seconds that are left of a tween that keeps its speed. A goal that hardly moves hardly changes them,
// whatever the easing.
double seconds_at_speed(const TweenView& view, const TweenRun& leg, const Value& old_goal) noexcept {
    const auto distance_to = [&](const Value& goal) {
        const Format& format = view.field.format;
        return blend_distance(view.step.blend, decode(format, leg.from.data()), decode(format, goal.data()));
    };
    const double seconds = static_cast<double>(leg.length) / flicks_per_second;
    const double before = distance_to(old_goal);
    const double after = distance_to(leg.to);
    return after < before ? seconds * (after / before)
                          : seconds + ((after - before) / view.script.get<double>(view.step.time));
}

}  // namespace

Refusal retarget(Playback& playback, Tweens& tweens, const TweenView& view, const Value& goal, Keep keep) {
    const bool springs = view.step.motion == Motion::spring;
    if (!traits_of(view.step.motion).retargets)
        return {ErrorCode::wrong_kind,
                "only to, by, from, keyframes, flipbook and spring can take a new goal"};
    if (view.strand.doing != Doing::timing)
        return {ErrorCode::wrong_state, "it is running backward, or is retracing a pass"};
    if (keep == Keep::speed && !view.step.at_speed && !springs)
        return {ErrorCode::wrong_kind, "only a tween with at_speed has a speed to keep"};
    const TweenRun old = tweens.run_of(view);
    if (!old.shifted && std::memcmp(old.to.data(), goal.data(), view.field.format.size) == 0) return {};

    const Flicks now = playback.elapsed(view.root, view.clock);
    Thrown thrown;
    TweenRun run = old;
    run.retargeted = true;
    run.shifted = false;
    run.to = goal;
    run.waypoint = waypoint_at(view, old, now, thrown);
    if (thrown) return {ErrorCode::exception, "its easing or its blend threw"};
    if (springs) run.velocity = velocity_at(view, old, now);
    if (springs || keep == Keep::speed) {
        TweenRun leg = last_leg(view, run);
        const bool ends =
            springs ? settle_spring(view, leg) : set_length(leg, seconds_at_speed(view, leg, old.to));
        if (!ends || leg.length > max_flicks - run.waypoint.phase)
            return {ErrorCode::bad_value, "it is NaN, or too far from that goal to get there"};
        run.length = run.waypoint.phase + leg.length;
        playback.core.schedule(view.node, leg.length);
    }
    tweens.move_row(view, run);

    remember_retarget(playback, playback.play_of(view.node), view.strand.pc, run);
    return {};
}

TACTUS_NOINLINE void remember_retarget(Playback& playback, Index play, std::uint32_t pc,
                                       const TweenRun& run) {
    Core& core = playback.core;
    Strand& root = playback.strand(play);
    const Program& program = playback.script(root).program();
    if (!program.has(Program::timeline) || root.has(Strand::forgot_retargets)) return;
    FlatMap<KeyPair, Ref>& all = playback.state.retargets;
    if (const Ref known = all.find(retarget_key(play, pc, run.start))) {
        core.object<Retarget>(known).run = run;
        return;
    }
    const auto links = [&core](Ref at) -> Links<Ref>& { return core.object<Retarget>(at).links; };
    Ref first = first_retarget(playback, play);
    const std::uint32_t count = first != 0 ? core.object<Retarget>(links(first).previous).number : 0;
    if (count == program.step_count + most_spare_retargets) {
        forget_retargets(playback, play);
        return root.set(Strand::forgot_retargets);
    }
    const Ref added = core.state.objects.allocate(sizeof(Retarget));
    ::new (core.object(added)) Retarget{.links = {}, .number = count + 1, .pc = pc, .run = run};
    link_last(first, added, links);
    all.set(list_key(play), first);
    all.set(retarget_key(play, pc, run.start), added);
    root.set(Strand::retargeted);
}

TACTUS_NOINLINE bool recall_retarget(const Playback& playback, Index play, std::uint32_t pc,
                                     TweenRun& run) noexcept {
    const Ref known = playback.state.retargets.find(retarget_key(play, pc, run.start));
    if (known != 0) run = playback.core.object<Retarget>(known).run;
    return known != 0;
}

Ref first_retarget(const Playback& playback, Index play) noexcept {
    return playback.state.retargets.find(list_key(play));
}

TACTUS_NOINLINE void forget_retargets(Playback& playback, Index play) noexcept {
    for (Ref at = first_retarget(playback, play); at != 0;) {
        const auto& remembered = playback.core.object<Retarget>(at);
        playback.state.retargets.erase(retarget_key(play, remembered.pc, remembered.run.start));
        playback.core.discard(std::exchange(at, remembered.links.next));
    }
    playback.state.retargets.erase(list_key(play));
    playback.strand(play).set(Strand::retargeted, false);
    playback.strand(play).set(Strand::forgot_retargets, false);
}

}  // namespace tactus::detail
