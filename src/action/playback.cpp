#include "action/playback.hpp"

namespace tactus::detail {

void Playback::drop_program(Strand& root) const noexcept {
    if (root.program == 0) return;
    const auto& program = core.object<Program>(root.program);
    if (program.has(Program::binds_messages)) {
        const Script bound = script(root);
        for (const Slot& slot : bound.slots()) {
            if (slot.use == Slot::Use::message) core.discard(bound.get<Ref>(slot.operand));
        }
    }
    if (program.locals_at == Program::locals_apart) core.discard(root.locals_apart());
    release_program(core, root.program);
}

TACTUS_NOINLINE TweenView TweenView::of(const Playback& playback, Index node) noexcept {
    const Node& own = playback.core.node(node);
    Strand& strand = playback.strand(node);
    Strand& root = own.kind == KindId::play ? strand : playback.strand(strand.play);
    const Script script = playback.script(root);
    const Instruction& step = script[strand.pc];
    TACTUS_ASSERT(step.op == Op::tween);
    return {{script, step}, node, own.clock, strand, root, playback.field(script, step, strand.target)};
}

}  // namespace tactus::detail
