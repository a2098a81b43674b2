#include "action/interpreter.hpp"

namespace tactus::detail {
namespace {

bool may_write_on_stop(const Core& core, const TweenView& view) noexcept {
    const Index target = view.strand.target;
    if (core.quiet || core.closing || (target != 0 && core.node(target).ended())) return false;
    if (view.step.pointer == 0) return true;
    Index node = view.node;
    // An owner that ends may be going with the very memory that the pointer is into, unless it is a state.
    while (core.node(core.node(node).parent).ended()) {
        node = core.node(node).parent;
        if (node == Nodes::root) return false;
    }
    const KindId top = core.node(node).kind;
    const Index entity = core.node(node).entity;
    const bool keeps_memory =
        top == KindId::strand || top == KindId::play || top == KindId::activation || top == KindId::machine;
    return keeps_memory && (entity == 0 || !core.node(entity).ended());
}

}  // namespace

void Plays::launch(NodeRef node) {
    core().schedule(node, 0);
    if (playback.strand(node).has(Strand::finishing)) request_finish(node);
}

void Plays::prefetch(Fetched<const Node*> nodes) const noexcept {
    Gathered<const Strand*> strands;
    for (const Node* node : nodes) strands.fetch(&playback.state.strands[node->data]);
    for (const Strand* own : strands.all())
        if (own->has(Strand::locals_are_apart))
            prefetch_lines(core().state.objects.get(own->locals_apart()), 2);
}

void Plays::write_frame() {
    unwritten.clear();
    tweens.write_all(unwritten);
    // The order of rows is layout, and that of slots is not.
    std::ranges::sort(unwritten, {}, &Unwritten::node);
    Scratch<std::uint64_t> ids(core().id_scratch);
    for (const Unwritten& one : unwritten) ids.push_back(core().state.nodes.id(one.node));
    for (std::size_t i = 0; i < ids.size(); ++i) {
        const Index node = core().state.nodes.find(ids[i]);
        const Ref thrown = unwritten[i].thrown;
        if (node != 0 && playback.strand(node).writes() && (thrown != 0 || !tweens.show(node)))
            interpret(playback.play_of(node),
                      [&](Interpreter& it) { it.fail_to_write(node, core().text(thrown)); });
        core().discard(thrown);
    }
}

void Plays::FinishRequestKind::fire(NodeRef node) {
    const NodeRef play = core().at(node->parent);
    end_fired(node);
    if (play->has(Node::begun) && plays.skipping(play)) plays.interpret(play, [](auto& it) { it.finish(); });
}

void Plays::stop(NodeRef node) {
    if (!playback.strand(node).writes()) return;
    const TweenView view = TweenView::of(playback, node);
    tweens.stop(view, may_write_on_stop(core(), view));
}

void Playback::drop_program(Strand& root) const noexcept {
    if (root.program == 0) return;
    const auto& program = core.object<Program>(root.program);
    const Script bound = script(root);
    for (std::uint32_t at = program.last_message; at != 0; at = bound.slots()[at - 1].earlier_message)
        core.discard(load_value<Ref>(bound.local(bound.slots()[at - 1].operand)));
    if (program.locals_at == Program::locals_apart) core.discard(root.locals_apart());
    release_program(core, root.program);
}

void Plays::release(NodeRef node) {
    Strand& strand = playback.strand(node);
    TACTUS_ASSERT(!strand.writes() && !strand.has(Strand::busy));
    if (strand.log != 0) discard_log(core(), strand.log);
    if (strand.has(Strand::retargeted)) forget_retargets(playback, node);
    if (node->kind == KindId::play) playback.drop_program(strand);
    playback.state.strands.remove(node->data);
}

void Plays::suspend(Index node) {
    if (core().node(node).kind == KindId::play) tweens.update_stillness(node);
    if (playback.strand(node).writes()) tweens.show(node);
}

void Plays::resume(Index node) {
    if (core().node(node).kind == KindId::play) tweens.update_stillness(node);
}

void Plays::tick(Index node, std::uint32_t /*cookie*/, Flicks dt) {
    interpret(playback.play_of(node), [&](Interpreter& it) { it.poll(node, dt); });
}

// The process of its step has ended, or its tween has lost its property.
void Plays::notify(NodeRef node, std::uint32_t cookie, Outcome outcome) {
    if (cookie == lost_cookie) outcome = failed(Reason::interrupted);
    interpret(playback.play_of(node), [&](auto& it) { it.conclude_step(node, Progress::of(outcome)); });
}

bool Plays::wants(Index node, const Delivery& delivery) {
    const Strand& strand = playback.strand(node);
    const Index play = playback.play_of(node);
    const Pin pin(core(), play);
    const Ref filter = playback.script(playback.root_of(node))[strand.pc].object;
    return core().call(filter, core().context(play, core().id<Entity>(strand.target)), delivery.contents);
}

bool Plays::hear(NodeRef node, const Delivery& delivery) {
    if (const Script script = playback.script(playback.root_of(node));
        script.program().has(Program::keeps_fields))
        trees->keep_fields(script, delivery);
    Interpreter* const busy = find(playback.play_of(node));
    busy != nullptr ? busy->meet(node) : notify(node, 0, succeeded);
    return true;
}

void Plays::conclude(Index node, Outcome outcome) {
    Interpreter* busy = find(node);
    if (busy == nullptr || !busy->conclude_call(outcome)) end(core(), node, outcome);
}

std::string_view Plays::name(Index node) const {
    const Program& program = playback.script(playback.root_of(node)).program();
    if (program.name != 0) return core().names.text(program.name);
    for (const Instruction& step : std::span(program.steps(), std::min(program.step_count, 16U))) {
        if (step.op == Op::tween) return playback.properties.name(step.property());
    }
    return {};
}

}  // namespace tactus::detail
