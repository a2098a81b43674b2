// Saving, loading and hashing plays and strands.

#include "action/actions.hpp"
#include "action/program_save.hpp"

namespace tactus::detail {
namespace {

constexpr std::uint16_t play_flags = Strand::carries_on | Strand::kept | Strand::backward |
                                     Strand::finishing | Strand::skips | Strand::seeks_first |
                                     Strand::fails_step | Strand::forgot_retargets;
// A play's count, and sums of a few such, must not overflow.
constexpr Flicks most_elapsed = max_flicks / 2;

void visit_run(Codec& codec, const Properties& properties, const Instruction& step, TweenRun& run) {
    codec.time("start", run.start, -most_elapsed, most_elapsed);
    codec.time("length", run.length);
    codec.flag("backward", run.backward).flag("mirrored", run.mirrored).flag("plain", run.plain);
    if (step.pointer != 0) return;
    const auto value = [&](std::string_view name, Value& own) {
        visit_value(codec, name, *properties[step.property()].access.type, step.format, own.data());
    };
    value("from", run.from);
    value("to", run.to);
    if (step.motion == Motion::shake) codec("seed", run.seed);
    if (step.motion == Motion::spring || step.follows) codec("velocity", run.velocity);
    if (traits_of(step.motion).retargets && codec.has("waypoint", run.retargeted)) {
        codec.record("waypoint", [&] {
            run.retargeted = true;
            codec.time("phase", run.waypoint.phase, 0, run.length);
            codec.real("share", run.waypoint.share, 0, 1);
            value("value", run.waypoint.value);
        });
    }
    if (step.format.numeric() && !step.additive() && codec.has("shift", run.shifted)) {
        codec.record("shift", [&] {
            run.shifted = true;
            codec("by", run.shift);
        });
    }
}

// For what the codec remembers: a loaded run until it is linked, and which strands a log has claimed.
std::uint64_t replayer_key(Index node) noexcept {
    return std::uint64_t{1} << 32 | node.number;
}

class StrandSaver final : public KindSaver {
public:
    StrandSaver(Actions& actions, KindId id) noexcept
        : KindSaver(actions.playback.core), actions_(actions), id_(id) {}

    void visit(Index index, Codec& codec) override;
    void link(Index node, Codec& codec) override;
    [[nodiscard]] bool adopts(Index node, Index index) const override;
    void visit_tables(Codec& codec) override;
    void link_tables(Codec& codec) override;
    void visit_shared(Ref& program, Codec& codec) override;

private:
    bool visit_play(Index node, Codec& codec);
    void visit_retargets(Index play, Codec& codec);
    void visit_log(Index node, Codec& codec);
    void link_log(Index node, Codec& codec);
    [[nodiscard]] bool is_sound(Index index) const noexcept;
    [[nodiscard]] bool fits_parent(Index index) const noexcept;

    Actions& actions_;
    KindId id_;
    Playback& playback_ = actions_.playback;
    Vec<Ref> loaded_programs_{core().memory};  // of which a load is a user, until it has linked its plays
};

void StrandSaver::visit_tables(Codec& codec) {
    if (id_ != KindId::play) return;
    loaded_programs_.clear();
    codec.table("actions", KindId::play);
}

void StrandSaver::visit_shared(Ref& program, Codec& codec) {
    visit_program(codec, core(), playback_.properties, actions_.compiler_scratch, program);
    if (codec.loading()) loaded_programs_.push_back(program);
}

void StrandSaver::link_tables(Codec& /*codec*/) {
    while (!loaded_programs_.empty()) release_program(core(), loaded_programs_.pop_back());
}

// False if its action could not be loaded.
bool StrandSaver::visit_play(Index node, Codec& codec) {
    Strand& root = playback_.strand(node);
    Ref program = root.program;
    if (!codec.shared("action", program) || !codec.require(program != 0, "a play has no action"))
        return false;
    auto flags = static_cast<std::uint16_t>(root.flags & play_flags);
    Flicks elapsed = codec.loading() ? 0 : playback_.elapsed(node);
    codec("options", flags);
    codec.time("elapsed", elapsed, -most_elapsed, most_elapsed);
    if (codec.loading()) {
        root.flags = (flags & play_flags) | Strand::stilled;
        root.origin = -elapsed;
        ++core().object<Program>(program).users;
        playback_.set_program(root, program);
    }
    visit_locals(codec, playback_, root);
    if (codec.has("retargets", root.has(Strand::retargeted))) visit_retargets(node, codec);
    return true;
}

void StrandSaver::visit_retargets(Index play, Codec& codec) {
    const Script script = playback_.script(playback_.strand(play));
    Ref at = codec.loading() ? 0 : first_retarget(playback_, play);
    const std::size_t count =
        at != 0 ? core().object<Retarget>(core().object<Retarget>(at).links.previous).number : 0;
    codec.records("retargets", count, [&](std::size_t /*i*/) {
        Retarget one = at != 0 ? core().object<Retarget>(at) : Retarget{};
        at = one.links.next;
        codec.number("step", one.pc, 0, script.program().step_count - 1);
        const Instruction& step = script[one.pc];
        if (!codec.require(step.op == Op::tween && traits_of(step.motion).retargets,
                           "a step is retargeted that cannot be"))
            return;
        visit_run(codec, playback_.properties, step, one.run);
        if (codec.loading()) remember_retarget(playback_, play, one.pc, one.run);
    });
}

void StrandSaver::visit(Index index, Codec& codec) {
    Node& node = core().node(index);
    if (codec.loading()) {
        const KindId above = core().node(node.parent).kind;
        node.data = playback_.state.strands.add();
        if (id_ == KindId::strand) {
            if (above == KindId::lost) return;
            if (!codec.require(above == KindId::play || above == KindId::strand, "a strand is of no play"))
                return;
            playback_.strand(index).play = playback_.play_of(node.parent);
        }
    }
    Strand& strand = playback_.strand(index);
    // A strand whose play could not be loaded has none, or one without a program.
    const Index play = playback_.play_of(index);
    if (id_ == KindId::play ? !visit_play(index, codec) : play == 0 || playback_.strand(play).program == 0)
        return;
    const Script script = playback_.script(playback_.strand(play));
    if (id_ == KindId::strand) codec.label("stop", node, stop_step, script.program().step_count, 1);
    const std::uint32_t stop = id_ == KindId::strand ? stop_step(node) : script.program().step_count;
    codec.choice("doing", strand.doing, Doing::dormant);
    const bool may_be_done = strand.doing == Doing::ready || strand.doing == Doing::resting;
    codec.number("step", strand.pc, 0, may_be_done ? stop : stop - 1);
    if (strand.doing == Doing::grouping || strand.doing == Doing::replaying ||
        strand.doing == Doing::dormant) {
        const bool counts = traits_of(script[strand.pc].op).counts && !strand.has(Strand::backward);
        std::int64_t unused = 0;
        codec.number("count", counts ? strand.count() : unused, 0, max_flicks);
    }
    codec.node("target", strand.target);
    if (!codec.ok()) return;
    if (codec.has("log", !strand.writes() && strand.log != 0))
        codec.record("log", [&] { visit_log(index, codec); });
    if (!codec.has("run", strand.writes())) return;
    codec.record("run", [&] {
        if (!codec.require(!may_be_done && script[strand.pc].op == Op::tween,
                           "a step that is no tween has a run"))
            return;
        TweenRun run =
            codec.loading() ? TweenRun{} : actions_.plays.tweens.run_of(TweenView::of(playback_, index));
        visit_run(codec, playback_.properties, script[strand.pc], run);
        if (script[strand.pc].additive()) codec.order("order", run.order);
        if (codec.loading()) codec.remember(KindId::strand, index, keep(core(), run));
    });
}

void StrandSaver::visit_log(Index node, Codec& codec) {
    Strand& strand = playback_.strand(node);
    const Script script = playback_.script(playback_.root_of(node));
    const bool recording = strand.doing == Doing::grouping;
    if (codec.loading()) {
        start_log(playback_, node);
        strand.set(Strand::recording, recording);
    }
    const auto log = [&]() -> Log& { return core().object<Log>(strand.log); };
    codec.records("events", log().size, [&](std::size_t i) {
        if (codec.loading()) append_event(core(), strand.log, {}, nullptr);
        if (!codec.require(i < log().size, "a log is too long")) return;
        LogEvent& event = log().events()[i];
        codec.time("at", event.at, 0, most_elapsed);
        codec.choice("what", event.what, LogEvent::What::effect);
        codec.number("step", event.pc, 0, script.program().step_count - 1);
        const Instruction& step = script[event.pc];
        if (event.what == LogEvent::What::effect)
            return void(codec.require(traits_of(step.op).instant, "a log fires a step that cannot be"));
        codec.node("strand", event.strand);
        if (!recording) codec.number("begin", event.partner, 0, static_cast<std::uint32_t>(i));
        if (!codec.require(step.op == Op::tween && !step.follows, "a log runs a step that is no tween"))
            return;
        if (!recording)
            codec.require(log().events()[event.partner].what == LogEvent::What::begin,
                          "a log ends what never began");
        const auto run = [&] {
            if (codec.loading()) event.run = keep(core(), TweenRun{});
            visit_run(codec, playback_.properties, step, core().object<TweenRun>(event.run));
        };
        if (event.what == LogEvent::What::begin) return run();
        if (codec.has("changed", event.run != 0)) codec.record("changed", run);
    });
    codec.time("start", log().start, -most_elapsed, most_elapsed);
    codec.time("length", log().length, 0, most_elapsed);
    codec.number("replayed", log().replayed, 0, log().size);
    codec("backward", log().backward)("overflowed", log().overflowed);
}

// Whether what it is doing goes with its step, its log and its agenda entry.
bool StrandSaver::is_sound(Index index) const noexcept {
    const Strand& strand = playback_.strand(index);
    const Script script = playback_.script(playback_.root_of(index));
    const Node& node = core().node(index);
    const bool is_play = id_ == KindId::play;
    if (is_play) {
        const bool sought = (strand.flags & (Strand::kept | Strand::backward | Strand::seeks_first)) != 0;
        if (sought && !script.program().has(Program::timeline)) return false;
        if (script.program().has(Program::uses_own_entity) && node.entity == 0) return false;
        if (!node.has(Node::begun))
            return strand.doing == Doing::ready && strand.log == 0 && strand.origin <= 0;
        if (strand.has(Strand::backward) && strand.doing != Doing::resting)
            return strand.doing == Doing::replaying && strand.log != 0;
    }
    if (strand.doing == Doing::ready) return strand.log == 0;
    if (strand.doing == Doing::resting) return is_play && node.seq == 0 && strand.log == 0;
    const Instruction& step = script[strand.pc];
    const bool retraces = step.op == Op::repeat && step.mode != RepeatMode::restart;
    if (retraces != (strand.log != 0)) return false;
    if (step.op == Op::tween && strand.doing != Doing::grouping && strand.target == 0) return false;
    switch (strand.doing) {
        case Doing::timing: return step.op == Op::wait || step.op == Op::tween;
        case Doing::grouping: return true;
        case Doing::replaying: return retraces;
        case Doing::dormant: return step.op == Op::loop;
        case Doing::replayed: return !is_play && step.op == Op::tween && node.seq == 0;
        default: return !is_play && !has_children(step.op);
    }
}

bool StrandSaver::fits_parent(Index index) const noexcept {
    const Strand& strand = playback_.strand(index);
    const Index parent = core().node(index).parent;
    const Strand& above = playback_.strand(parent);
    const std::uint32_t stop = stop_step(core().node(index));
    if (strand.doing == Doing::replayed) return above.doing == Doing::replaying;
    if (above.doing != Doing::grouping) return false;
    const Instruction& step = playback_.script(playback_.root_of(index))[above.pc];
    if (!has_children(step.op)) return parent == strand.play && strand.pc >= above.pc && stop == step.end;
    return strand.pc > above.pc && stop > above.pc + 1 && stop <= step.end;
}

void StrandSaver::link_log(Index node, Codec& codec) {
    for (const LogEvent& event : core().object<Log>(playback_.strand(node).log).events()) {
        if (event.strand == 0 || !codec.expect(event.strand, KindId::strand)) continue;
        codec.require(core().node(event.strand).parent == node &&
                          codec.recall(KindId::strand, replayer_key(event.strand)) == 0,
                      "a log is replayed by a strand that is not its own");
        codec.remember(KindId::strand, replayer_key(event.strand), 1);
    }
}

void StrandSaver::link(Index node, Codec& codec) {
    const Strand& strand = playback_.strand(node);
    if (!codec.require(is_sound(node) && (id_ == KindId::play || fits_parent(node)),
                       "a strand contradicts its action"))
        return;
    if (strand.target != 0 && codec.expect(strand.target, KindId::entity))
        codec.require(codec.ends_with(node, strand.target), "a step can outlive its entity");
    if (id_ == KindId::play) actions_.plays.tweens.update_stillness(node);
    if (strand.doing == Doing::replaying) link_log(node, codec);
    const Ref run(codec.recall(KindId::strand, node));
    const bool writes =
        strand.doing != Doing::grouping && strand.doing != Doing::replaying && strand.target != 0;
    if (run == 0 || !codec.require(writes, "a tween has nothing to write to") || !codec.ok()) return;
    actions_.plays.tweens.start_loaded(TweenView::of(playback_, node), core().object<TweenRun>(run));
    core().discard(run);
}

bool StrandSaver::adopts(Index node, Index index) const {
    const Node& part = core().node(index);
    if (part.kind == KindId::strand) return true;
    if (part.kind == KindId::finish_request) return id_ == KindId::play;
    const Strand& strand = playback_.strand(node);
    if (strand.doing == Doing::ready || strand.doing == Doing::resting) return false;
    const Instruction& step = playback_.script(playback_.root_of(node))[strand.pc];
    if (part.kind == KindId::vigil)
        return traits_of(step.op).watches && (id_ == KindId::strand || has_children(step.op));
    if (part.kind == KindId::watcher && label_of(part).cookie == lost_cookie)
        return strand.doing != Doing::replayed;
    if (id_ == KindId::play || (strand.doing != Doing::waiting && strand.doing != Doing::timing))
        return false;
    if (part.kind == KindId::poll) return step.op == Op::wait_until || step.follows;
    if (part.kind == KindId::watcher) return step.op == Op::process && label_of(part).role == Role::resume;
    const Awaits awaits = step.object != 0 ? Awaits::filtered : Awaits::any;
    return part.kind == KindId::waiter && step.op == Op::wait_for && awaited(part) == awaits &&
           playback_.messages.listener(index).type == step.message_type();
}

}  // namespace

void add_savers(Savers& savers, Actions& actions) {
    for (const KindId kind : {KindId::play, KindId::strand}) savers.add<StrandSaver>(kind, actions, kind);
    savers.add<KindSaver>(KindId::finish_request, actions.playback.core);
}

}  // namespace tactus::detail
