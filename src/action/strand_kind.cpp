#include "action/strand_kind.hpp"

namespace tactus::detail {

void StrandKind::launch(Index node) {
    core().schedule(node, 0);
    if (playback_.strand(node).has(Strand::finishing)) FinishRequestKind::add(core(), node);
}

void StrandKind::prefetch(const Node& node, unsigned link) const noexcept {
    const Strand& strand = playback_.state.strands[node.data];
    const Node& entity = core().node(node.entity);
    if (link == 0) {
        TACTUS_PREFETCH(&strand);
        TACTUS_PREFETCH(&entity);
    } else if (node.entity != 0) {
        TACTUS_PREFETCH(&core().state.entities[entity.data]);
        if (strand.frame != 0) TACTUS_PREFETCH(core().object(strand.frame));
    }
}

void StrandKind::fire(Index node) {
    Node& own = core().node(node);
    Strand& strand = playback_.state.strands[own.data];
    if (id_ != KindId::play || !interpreters_.short_way.wake(node, own, strand)) interpret(node, strand);
}

TACTUS_COLD void StrandKind::interpret(Index node, const Strand& strand) {
    Interpreter interpreter(interpreters_, strand.play);
    if (id_ == KindId::play && !core().node(node).has(Node::begun)) return interpreter.begin_play();
    interpreter.wake(node);
}

void FinishRequestKind::fire(Index node) {
    const Index play = core().node(node).parent;
    end(core(), node);
    if (core().node(play).has(Node::begun) && interpreters_.playback.strand(play).has(Strand::finishing)) {
        Interpreter(interpreters_, play).finish();
    }
}

bool StrandKind::may_write_on_stop(Index node) const noexcept {
    const Strand& strand = playback_.strand(node);
    if (core().quiet || core().closing || (strand.target != 0 && core().node(strand.target).ended()))
        return false;
    if (playback_.script(playback_.strand(strand.play))[strand.pc].pointer == 0) return true;
    // An owner that ends may be going with the very memory that the pointer is into, unless it is a state.
    while (core().node(core().node(node).parent).ended()) {
        node = core().node(node).parent;
        if (node == Nodes::root) return false;
    }
    const KindId top = core().node(node).kind;
    const Index entity = core().node(node).entity;
    const bool keeps_memory =
        top == KindId::strand || top == KindId::play || top == KindId::activation || top == KindId::machine;
    return keeps_memory && (entity == 0 || !core().node(entity).ended());
}

void StrandKind::stop(Index node) {
    if (playback_.strand(node).run != 0) interpreters_.tweens.stop(node, may_write_on_stop(node));
}

void StrandKind::release(Index node) {
    const Strand& strand = playback_.strand(node);
    discard_log(core(), strand.log);
    if (strand.program != 0) {
        release_frame(core(), core().object<Program>(strand.program), strand.frame);
        release_program(core(), strand.program);
    }
    playback_.state.strands.remove(core().node(node).data);
}

void StrandKind::suspend(Index node) {
    if (playback_.strand(node).play == node) interpreters_.tweens.update_stillness(node);
    if (playback_.strand(node).run != 0) interpreters_.tweens.show(node);
}

void StrandKind::resume(Index node) {
    if (playback_.strand(node).play == node) interpreters_.tweens.update_stillness(node);
}

void StrandKind::tick(Index node, std::uint32_t /*cookie*/, Flicks dt) {
    Interpreter(interpreters_, playback_.strand(node).play).poll(node, dt);
}

// The process of its step has ended.
void StrandKind::notify(Index node, std::uint32_t /*cookie*/, Outcome outcome) {
    Interpreter(interpreters_, playback_.strand(node).play)
        .conclude_step(node, outcome ? Progress::done : Progress(Progress::failure, outcome.reason));
}

bool StrandKind::wants(Index node, const Delivery& delivery) {
    const Strand& strand = playback_.strand(node);
    const Pin pin(core(), strand.play);
    const Ref filter = playback_.script(playback_.strand(strand.play))[strand.pc].object;
    return core().call(filter, core().context(strand.play, core().id<Entity>(strand.target)),
                       delivery.contents);
}

bool StrandKind::hear(Index node, const Delivery& /*delivery*/) {
    Strand& strand = playback_.strand(node);
    const Strand& root = playback_.strand(strand.play);
    if (!root.has(Strand::busy)) {
        Interpreter(interpreters_, strand.play).conclude_step(node, Progress::done);
    } else if (!root.has(Strand::travelling)) {
        // One of the play's own callbacks has delivered it, so this strand goes on right after that one.
        strand.doing = Doing::met;
        core().schedule_urgently(node);
    }
    return true;
}

void StrandKind::conclude(Index node, Outcome outcome) {
    Interpreter* busy = interpreters_.find(node);
    if (busy == nullptr || !busy->conclude_call(outcome)) end(core(), node, outcome);
}

std::string_view StrandKind::name(Index node) const {
    const Program& program = playback_.script(playback_.strand(playback_.strand(node).play)).program();
    if (program.name != 0) return core().names.text(program.name);
    for (const Instruction& step : std::span(program.steps(), std::min(program.step_count, 16U))) {
        if (step.op == Op::tween) return playback_.properties.name(step.subject);
    }
    return {};
}

}  // namespace tactus::detail
