#include "action/strand_kind.hpp"

namespace tactus::detail {

void StrandKind::launch(NodeRef node) {
    core().schedule(node, 0);
    if (playback_.strand(node).has(Strand::finishing)) FinishRequestKind::add(core(), node);
}

void StrandKind::prefetch(Fetched<const Node*> nodes) const noexcept {
    for (const Node* node : nodes) TACTUS_PREFETCH(&playback_.state.strands[node->data]);
}

void StrandKind::write_frame() {
    Scratch<std::uint64_t> ids(core().id_scratch);
    {
        Scratch<Index> missing(core().scratch);
        interpreters_.tweens.write_all(missing);
        // The order of rows is layout, and that of slots is not.
        std::sort(missing.begin(), missing.end());
        for (const Index node : missing) ids.push_back(core().state.nodes.id(node));
    }
    for (std::size_t i = 0; i < ids.size(); ++i) {
        const Index node = core().state.nodes.find(ids[i]);
        if (node == 0 || !playback_.strand(node).writes() || interpreters_.tweens.show(node)) continue;
        interpreters_.interpret(playback_.play_of(node), [&](Interpreter& it) { it.lose_target(node); });
    }
}

void FinishRequestKind::fire(NodeRef node) {
    const Index play = core().node(node).parent;
    end(core(), node);
    if (core().node(play).has(Node::begun) && interpreters_.playback.strand(play).has(Strand::finishing)) {
        interpreters_.interpret(play, [](Interpreter& it) { it.finish(); });
    }
}

bool StrandKind::may_write_on_stop(const TweenView& view) const noexcept {
    const Strand& strand = view.strand;
    if (core().quiet || core().closing || (strand.target != 0 && core().node(strand.target).ended()))
        return false;
    if (view.step.pointer == 0) return true;
    Index node = view.node;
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

void StrandKind::stop(NodeRef node) {
    if (!playback_.strand(node).writes()) return;
    const TweenView view = TweenView::of(playback_, node);
    interpreters_.tweens.stop(view, may_write_on_stop(view));
}

void StrandKind::release(NodeRef node) {
    const RecordIndex record = node->data;
    Strand& strand = playback_.state.strands[record];
    TACTUS_ASSERT(!strand.writes() && !strand.has(Strand::busy));
    if (strand.log != 0) discard_log(core(), strand.log);
    if (id_ == KindId::play) playback_.drop_program(strand);
    playback_.state.strands.remove(record);
}

void StrandKind::suspend(Index node) {
    if (id_ == KindId::play) interpreters_.tweens.update_stillness(node);
    if (playback_.strand(node).writes()) interpreters_.tweens.show(node);
}

void StrandKind::resume(Index node) {
    if (id_ == KindId::play) interpreters_.tweens.update_stillness(node);
}

void StrandKind::tick(Index node, std::uint32_t /*cookie*/, Flicks dt) {
    interpreters_.interpret(playback_.play_of(node), [&](Interpreter& it) { it.poll(node, dt); });
}

// The process of its step has ended.
void StrandKind::notify(NodeRef node, std::uint32_t /*cookie*/, Outcome outcome) {
    interpreters_.interpret(playback_.play_of(node),
                            [&](Interpreter& it) { it.conclude_step(node, Progress::of(outcome)); });
}

bool StrandKind::wants(Index node, const Delivery& delivery) {
    const Strand& strand = playback_.strand(node);
    const Index play = playback_.play_of(node);
    const Pin pin(core(), play);
    const Ref filter = playback_.script(playback_.root_of(node))[strand.pc].object;
    return core().call(filter, core().context(play, core().id<Entity>(strand.target)), delivery.contents);
}

bool StrandKind::hear(NodeRef node, const Delivery& /*delivery*/) {
    Strand& strand = playback_.strand(node);
    const Strand& root = playback_.root_of(node);
    if (!root.has(Strand::busy)) {
        notify(node, 0, succeeded);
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
    const Program& program = playback_.script(playback_.root_of(node)).program();
    if (program.name != 0) return core().names.text(program.name);
    for (const Instruction& step : std::span(program.steps(), std::min(program.step_count, 16U))) {
        if (step.op == Op::tween) return playback_.properties.name(step.property());
    }
    return {};
}

}  // namespace tactus::detail
