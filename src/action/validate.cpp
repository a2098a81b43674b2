// Checks the claims, the rows and the strands against each other.

#include "action/retargets.hpp"

namespace tactus::detail {
namespace {

bool is_live_strand(const Core& core, Index node) noexcept {
    if (node >= core.state.nodes.slots.size()) return false;
    const Node& own = core.node(node);
    return (own.kind == KindId::play || own.kind == KindId::strand) && !own.ended();
}

// Counts the offsets of a pile into `claims`.
const char* pile_fault(const Playback& playback, Index oldest, std::size_t& claims) {
    const auto run_of = [&](Index node) -> const TweenRun& {
        const Strand& strand = playback.strand(node);
        return playback.rows.kept_run(playback.rows.block(strand.block), strand.lane);
    };
    const Ref ref = run_of(oldest).in_pile.pile;
    const auto& pile = playback.core.object<Pile>(ref);
    Pile found{};
    std::uint64_t last_order = 0;
    for (Index at = oldest; at != 0; at = run_of(at).in_pile.links.next) {
        if (++found.count > pile.count || !is_live_strand(playback.core, at) ||
            !playback.strand(at).writes() || !TweenView::of(playback, at).step.additive() ||
            run_of(at).in_pile.pile != ref)
            return "a pile has something that is no offset of its own";
        if (run_of(at).order < std::exchange(last_order, run_of(at).order)) return "offsets are out of order";
        const Format format = TweenView::of(playback, at).field.format;
        for (std::size_t i = 0; i < format.size; ++i) ++found.covers.at(format.offset + i);
    }
    claims += found.count;
    const bool agrees = pile.first == oldest && pile.count == found.count && pile.covers == found.covers;
    return agrees ? nullptr : "a pile has miscounted its offsets";
}

// Counts the claims of a list, and the offsets that they stand for, into `claims`.
const char* claims_fault(const Playback& playback, Index first, std::size_t& claims) {
    const Core& core = playback.core;
    for (Index at = first; at != 0; at = playback.strand(at).next_claim) {
        if (claims > core.state.nodes.slots.size()) return "a list of claims goes round in a circle";
        if (!is_live_strand(core, at) || !playback.strand(at).writes())
            return "a claim is of no running tween";
        const TweenView view = TweenView::of(playback, at);
        if (first != Claims(playback).first(view.field))
            return "a claim is in the list of another entity or address";
        if (!view.step.additive()) {
            ++claims;
        } else if (const char* fault = pile_fault(playback, at, claims)) {
            return fault;
        }
    }
    return nullptr;
}

// Counts what a play remembers, and its list, into `entries`.
const char* retargets_fault(const Playback& playback, Index play, std::size_t& entries) {
    Ref at = first_retarget(playback, play);
    if ((at != 0) != playback.strand(play).has(Strand::retargeted))
        return "a play does not know of its retargets";
    for (entries += at != 0 ? 1U : 0U; at != 0; ++entries) at = playback.core.object<Retarget>(at).links.next;
    return nullptr;
}

// Counts the rows of a batch into `rows`, and its blocks that are written into `listed`.
const char* batch_fault(const Playback& playback, std::size_t position, std::size_t& rows,
                        std::size_t& listed) {
    const RowState& state = playback.state.rows;
    const Ref last = state.batches[position].last;
    for (Ref ref = last; ref != 0; ref = playback.rows.block(ref).earlier) {
        const Block& block = playback.rows.block(ref);
        if (block.batch != position) return "a block is in another batch than it says";
        if (block.count == 0 || block.count > block_rows || (ref != last && block.count != block_rows))
            return "a batch has a gap";
        if (block.kernel != Kernel::still) {
            if (block.position >= state.blocks.size() || state.blocks[block.position] != ref)
                return "a block is not where it says in the list of blocks";
            ++listed;
        }
        for (std::size_t lane = 0; lane < block.count; ++lane) {
            const Index node = block.node[lane];
            if (!is_live_strand(playback.core, node) || playback.strand(node).block != ref ||
                playback.strand(node).lane != lane)
                return "a row is not its strand's";
        }
        rows += block.count;
    }
    return nullptr;
}

const char* tween_fault(const Playback& playback, Index node) {
    const TweenView view = TweenView::of(playback, node);
    const Block& block = playback.rows.block(view.strand.block);
    if (view.strand.lane >= block.count || block.node[view.strand.lane] != node)
        return "a strand's row is another's";
    if (block.property != view.field.property || block.key[view.strand.lane] != view.field.key ||
        block.format.offset != view.field.format.offset || block.format.size != view.field.format.size)
        return "a row writes another field than its step";
    if ((block.kernel == Kernel::offset) != view.step.additive()) return "a row has the wrong kernel";
    if (!view.step.additive() && (block.kernel == Kernel::still) != view.root.has(Strand::stilled))
        return "a row moves while its play stands still, or stands while that moves";
    const bool by_clock = block.kernel != Kernel::still && block.kernel != Kernel::offset;
    if (by_clock && playback.rows.clock_of(block, view.strand.lane) != view.clock)
        return "a row goes by another clock";
    return nullptr;
}

const char* strand_fault(const Playback& playback, Index node) {
    const Core& core = playback.core;
    const Node& own = core.node(node);
    const Strand& strand = playback.strand(node);
    const Index play = playback.play_of(node);
    if (!is_live_strand(core, play) || core.node(play).kind != KindId::play) return "a strand is of no play";
    if (play != node && (!is_live_strand(core, own.parent) || playback.play_of(own.parent) != play))
        return "a strand is not below its play";
    Strand& root = playback.strand(play);
    if (root.has(Strand::busy) || root.has(Strand::travelling)) return "a play is still being interpreted";
    const bool still = core.node(play).has(Node::frozen) || !core.node(play).has(Node::begun) ||
                       root.doing == Doing::resting;
    if (still != root.has(Strand::stilled)) return "a play's count does not go with its pause";
    const Script script = playback.script(root);
    if (strand.pc > script.program().step_count) return "a strand is beyond its program";
    if (strand.target != 0 &&
        (core.node(strand.target).kind != KindId::entity || core.node(strand.target).ended()))
        return "a step has outlived its entity";
    if (!strand.writes())
        return strand.log != 0 && !root.has(Strand::logged) ? "a play does not know of a log" : nullptr;
    if (strand.pc == script.program().step_count || script[strand.pc].op != Op::tween)
        return "a step that is no tween has a row";
    return tween_fault(playback, node);
}

}  // namespace

const char* find_fault(const Playback& playback) {
    const Core& core = playback.core;
    std::size_t rows = 0;
    std::size_t listed = 0;
    for (std::size_t position = 0; position < playback.state.rows.batches.size(); ++position) {
        if (const char* fault = batch_fault(playback, position, rows, listed)) return fault;
    }
    if (listed != playback.state.rows.blocks.size()) return "the list of blocks has one that is in no batch";

    std::size_t writers = 0;
    std::size_t retargets = 0;
    for (Index node{1U}; node < core.state.nodes.slots.size(); ++node) {
        if (!is_live_strand(core, node)) continue;
        if (const char* fault = strand_fault(playback, node)) return fault;
        if (const char* fault = retargets_fault(playback, node, retargets)) return fault;
        if (playback.strand(node).writes()) ++writers;
    }
    if (retargets != playback.state.retargets.size()) return "a retarget is remembered for no play";

    std::size_t claims = 0;
    std::size_t lists_apart = 0;
    for (Index node{1U}; node < core.state.nodes.slots.size(); ++node) {
        Index first = 0;
        if (core.node(node).kind == KindId::entity && !core.node(node).ended()) {
            if (!Claims::is_crowded(core.entity(node))) first = core.entity(node).first_claim;
        } else if (is_live_strand(core, node) && playback.strand(node).writes()) {
            const Field field = TweenView::of(playback, node).field;
            if (Claims::is_apart(field) && Claims(playback).first(field) == node) {
                first = node;
                ++lists_apart;
            }
        }
        if (const char* fault = claims_fault(playback, first, claims)) return fault;
    }
    if (lists_apart != playback.state.pointer_claims.size() + playback.state.crowded_claims.size())
        return "a list of claims begins with no running tween";
    return rows == writers && claims == writers ? nullptr
                                                : "the rows, claims and running tweens differ in number";
}

}  // namespace tactus::detail
