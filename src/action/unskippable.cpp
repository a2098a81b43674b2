#include "action/unskippable.hpp"

namespace tactus::detail {
namespace {

bool has_unskippable(const Script& script, std::uint32_t from, std::uint32_t to) noexcept {
    while (from < to && script[from].op != Op::unskippable) ++from;
    return from < to;
}

bool repeats_endlessly(const Script& script, const Strand& strand) noexcept {
    if (strand.doing != Doing::grouping && strand.doing != Doing::replaying && strand.doing != Doing::dormant)
        return false;
    const Instruction& step = script[strand.pc];
    return step.op == Op::loop || ((step.op == Op::repeat || step.op == Op::retry) &&
                                   script.get<std::int64_t>(step.value) == endless);
}

bool may_need_player(const Playback& playback, const Script& script, Index strand) noexcept {
    return has_unskippable(script, playback.strand(strand).pc, stop_step(playback.core.node(strand)));
}

// Of a parallel or a race: whether only branches other than `own` may need the player.
bool others_may_need_player(const Playback& playback, const Script& script, Index group, Index own) noexcept {
    if (may_need_player(playback, script, own)) return false;
    const Core& core = playback.core;
    std::int64_t branches = 0;
    for (Index at = core.node(group).first_child; at != 0; at = core.node(at).siblings.next) {
        if (core.node(at).kind != KindId::strand || core.node(at).ended()) continue;
        if (may_need_player(playback, script, at)) return true;
        ++branches;
    }
    // A branch is counted once it waits. Until then, those behind it have no strands.
    Strand& strand = playback.strand(group);
    const bool may_be_beginning = script[strand.pc].op != Op::need && branches > strand.count();
    return may_be_beginning && has_unskippable(script, stop_step(core.node(own)), script[strand.pc].end);
}

}  // namespace

bool needs_player(const Playback& playback, Index play) noexcept {
    const Script script = playback.script(playback.strand(play));
    bool needs = false;
    playback.each_strand(play, [&](Index node) {
        const Strand& strand = playback.strand(node);
        needs |= strand.doing == Doing::grouping && script[strand.pc].op == Op::unskippable;
    });
    return needs;
}

TACTUS_RARE bool is_spared(const Playback& playback, Index strand) noexcept {
    const Script script = playback.script(playback.root_of(strand));
    const Strand& own = playback.strand(strand);
    bool repeats = repeats_endlessly(script, own);
    if (repeats && has_unskippable(script, own.pc, script[own.pc].end)) return true;
    for (Index at = strand; playback.core.node(at).kind == KindId::strand;) {
        const Index branch = std::exchange(at, playback.core.node(at).parent);
        const Strand& group = playback.strand(at);
        const Op op = script[group.pc].op;
        const bool is_rival = group.doing == Doing::grouping &&
                              (op == Op::race || op == Op::need || (op == Op::parallel && repeats));
        if (is_rival && others_may_need_player(playback, script, at, branch)) return true;
        repeats = repeats || repeats_endlessly(script, group);
    }
    return false;
}

bool idles(const Playback& playback, Index strand) noexcept {
    const Script script = playback.script(playback.root_of(strand));
    for (Index at = strand;; at = playback.core.node(at).parent) {
        const Strand& own = playback.strand(at);
        if (repeats_endlessly(script, own)) return !has_unskippable(script, own.pc, script[own.pc].end);
        if (playback.core.node(at).kind == KindId::play) return false;
    }
}

}  // namespace tactus::detail
