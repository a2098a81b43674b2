#include "action/tweens.hpp"

namespace tactus::detail {

TACTUS_NOINLINE TweenView TweenView::of(const Playback& playback, Index node) noexcept {
    const Node& own = playback.core.node(node);
    Strand& strand = playback.strand(node);
    Strand& root = own.kind == KindId::play ? strand : playback.strand(strand.play);
    const Script script = playback.script(root);
    const Instruction& step = script[strand.pc];
    TACTUS_ASSERT(step.op == Op::tween);
    return {{script, step}, node, own.clock, strand, root, playback.field(script, step, strand.target)};
}

Index Tweens::next_overlap(Index at, const Field& field) const noexcept {
    while (at != 0) {
        const Strand& strand = playback_.strand(at);
        const Block& rows = rows_.block(strand.block);
        // Pointers are told apart by address alone.
        if ((rows.property == field.property || field.entity == nullptr) &&
            rows.format.overlaps(field.format))
            break;
        at = strand.next_claim;
    }
    return at;
}

// Calls `visit(node, strand, block)` for each claim that overlaps the field. It may stop that one.
template <class Visit>
void Tweens::each_claim(const Field& field, Visit visit) const {
    for (Index at = first_claim(field); (at = next_overlap(at, field)) != 0;) {
        const Strand& strand = playback_.strand(at);
        visit(std::exchange(at, strand.next_claim), strand, rows_.block(strand.block));
    }
}

TACTUS_NOINLINE TACTUS_FLATTEN bool Tweens::value(const Field& field, Value& value,
                                                  bool with_offsets) const noexcept {
    Field all = field;
    all.format = playback_.properties.format(field.property, whole_value);
    Value whole{};
    if (!playback_.properties.load(all, whole.data())) return false;
    each_claim(field, [&](Index, const Strand& strand, const Block& rows) {
        if (rows.kernel == Kernel::offset)
            copy_value(&whole.bytes[rows.format.offset], kept_run(strand).from.data(), rows.format.size);
    });
    each_claim(field, [&](Index node, const Strand& strand, const Block& rows) {
        if (rows.kernel == Kernel::offset && !with_offsets) return;
        const TweenView view = TweenView::of(playback_, node);
        TweenRun room;
        const TweenRun& run = rows_.run(rows, strand.lane, view.root.origin, room);
        const Flicks now = playback_.elapsed(view.root, view.clock);
        void* part = &whole.bytes[rows.format.offset];
        if (rows.kernel != Kernel::offset) return value_at(view, run, now, part);
        const Point offset = maths::flush(offset_at(view, run, now));
        encode(rows.format, maths::operator+(decode(rows.format, part), offset), part);
    });
    copy_value(value.data(), &whole.bytes[field.format.offset], field.format.size);
    return true;
}

// Tells the additive tweens over a field of its base; and with `shows`, writes the sum if there are any.
TACTUS_NOINLINE bool Tweens::rebase(const Field& field, const void* value, bool shows) noexcept {
    bool has_offsets = false;
    each_claim(field, [&](Index, const Strand& strand, const Block& rows) {
        if (rows.kernel != Kernel::offset) return;
        has_offsets = true;
        const Format& own = rows.format;
        const std::size_t begin = std::max(own.offset, field.format.offset);
        const auto end = static_cast<std::size_t>(
            std::min(own.offset + own.size, field.format.offset + field.format.size));
        std::memcpy(&kept_run(strand).from.bytes[begin - own.offset],
                    static_cast<const std::byte*>(value) + (begin - field.format.offset), end - begin);
    });
    Value sum;
    return !has_offsets || !shows ||
           (this->value(field, sum) && playback_.properties.store(field, sum.data()));
}

TACTUS_NOINLINE std::size_t Tweens::take(const Field& field, Index by) {
    std::size_t losers = 0;
    each_claim(field, [&](Index node, const Strand&, const Block& rows) {
        if (rows.kernel == Kernel::offset) return;
        const TweenView view = TweenView::of(playback_, node);
        const Index play = playback_.play_of(node);
        if (play != by && !view.root.has(Strand::carries_on)) {
            core_.id_scratch.push_back(core_.state.nodes.id(play));
            ++losers;
        }
        // What another play does is no part of this one's pass, so its logs keep the whole tween.
        play == by ? stop(view, true) : release(view, true);
    });
    return losers;
}

TACTUS_NOINLINE Point Tweens::velocity(const Field& field) const noexcept {
    Point velocity{};
    each_claim(field, [&](Index node, const Strand& strand, const Block& rows) {
        const TweenView view = TweenView::of(playback_, node);
        if (view.step.motion == Motion::spring && rows.format.size == field.format.size)
            velocity = velocity_at(view, kept_run(strand), playback_.elapsed(view.root, view.clock));
    });
    return velocity;
}

TACTUS_NOINLINE bool Tweens::start_offset(const TweenView& view, TweenRun run) {
    if (!base(view.field, run.from)) return false;
    run.order = core_.timeline().next_seq++;
    start_loaded(view, run);
    return true;
}

TACTUS_NOINLINE void Tweens::start_loaded(const TweenView& view, const TweenRun& run) {
    place<0>(view, run);
    Strand* before = nullptr;
    Index after = first_claim(view.field);
    while (view.step.additive() && after != 0) {
        Strand& other = playback_.strand(after);
        if (rows_.block(other.block).kernel == Kernel::offset && kept_run(other).order > run.order) break;
        before = &other;
        after = other.next_claim;
    }
    view.strand.next_claim = after;
    if (before == nullptr) return set_first_claim(view.field, view.node);
    before->next_claim = view.node;
}

// Takes its row away, and leaves its claim.
template <std::size_t Floats>
TACTUS_INLINE void Tweens::displace(Strand& strand, Block& rows) noexcept {
    if (const Index moved = rows_.remove<Floats>(rows, strand.lane)) {
        Strand& other = playback_.strand(moved);
        other.block = strand.block;
        other.lane = strand.lane;
    }
    strand.block = 0;
}

TACTUS_NOINLINE TweenRun Tweens::run_of(const TweenView& view) const noexcept {
    TACTUS_ASSERT(view.strand.writes());
    TweenRun room{};
    return rows_.run(rows_.block(view.strand.block), view.strand.lane, view.root.origin, room);
}

TACTUS_NOINLINE bool Tweens::show(const TweenView& view) noexcept {
    Value now;
    if (view.step.additive())
        return value(view.field, now) && playback_.properties.store(view.field, now.data());
    TweenRun room;
    const TweenRun& run = rows_.run(rows_.block(view.strand.block), view.strand.lane, view.root.origin, room);
    value_at(view, run, playback_.elapsed(view.root, view.clock), now.data());
    return write(view.field, now.data());
}

TACTUS_NOINLINE bool Tweens::stop(Index node, bool leave_value) {
    if (playback_.strand(node).writes()) return stop(TweenView::of(playback_, node), leave_value);
    if (playback_.root_of(node).has(Strand::carries_on)) record_late_end(playback_, node);
    return true;
}

template <std::size_t Floats>
TACTUS_NOINLINE bool Tweens::release_as(const TweenView& view, bool leave_value) {
    Strand& strand = view.strand;
    TACTUS_ASSERT(strand.writes());
    Block& rows = rows_.block(strand.block);
    const Index next = strand.next_claim;
    Value left;
    bool found = true;
    if (view.step.additive()) {
        found = !leave_value || base(view.field, left);
    } else if (leave_value || next != 0) {
        TweenRun room;
        const TweenRun& run = rows_.run<Floats>(rows, strand.lane, view.root.origin, room);
        value_at<Floats>(view, run, playback_.elapsed(view.root, view.clock), left.data());
    }
    displace<Floats>(strand, rows);
    strand.log = 0;
    if (Index before = first_claim(view.field); before == view.node) {
        set_first_claim(view.field, next);
    } else {
        while (playback_.strand(before).next_claim != view.node) before = playback_.strand(before).next_claim;
        playback_.strand(before).next_claim = next;
    }
    if (leave_value) return found && write<Floats>(view.field, left.data());
    // Even if the field may not be written, the offsets over it must not fall back to an older base.
    return view.step.additive() || next == 0 || rebase(view.field, left.data(), false);
}

TACTUS_NOINLINE bool Tweens::release(const TweenView& view, bool leave_value) {
    return with_floats(view.field.format, [&](auto floats) { return release_as<floats>(view, leave_value); });
}

TACTUS_NOINLINE void Tweens::move_row(const TweenView& view, const TweenRun& run) {
    displace<0>(view.strand, rows_.block(view.strand.block));
    place<0>(view, run);
}

TACTUS_NOINLINE void Tweens::move_rows(Index play) {
    playback_.each_strand(play, [&](Index node) {
        if (!playback_.strand(node).writes()) return;
        const TweenView view = TweenView::of(playback_, node);
        move_row(view, run_of(view));
    });
}

void Tweens::replace(const TweenView& view, const TweenRun& run) {
    record(playback_, view.node, LogEvent::What::end);
    move_row(view, run);
    record(playback_, view.node, LogEvent::What::begin, &run);
}

// One offset writes the sum for all that are on the same field.
bool Tweens::is_first_offset(const TweenView& view) const noexcept {
    for (Index at = first_claim(view.field); at != view.node; at = playback_.strand(at).next_claim) {
        const Block& other = rows_.block(playback_.strand(at).block);
        if (other.kernel == Kernel::offset && other.property == view.field.property &&
            other.format.offset == view.field.format.offset && other.format.size == view.field.format.size)
            return false;
    }
    return true;
}

void Tweens::write_all(Scratch<Index>& missing) {
    const std::span<const Leftover> leftovers = rows_.write_all();
    for (const bool offsets : {false, true}) {
        for (const auto& [rows, lanes] : leftovers) {
            if (lanes == 0 || (rows->kernel == Kernel::offset) != offsets) continue;
            for (std::size_t lane = 0; lane < rows->count; ++lane) {
                if ((lanes >> lane & 1U) == 0) continue;
                const TweenView view = TweenView::of(playback_, rows->node[lane]);
                Value now;
                TweenRun room;
                const Flicks time = playback_.elapsed(view.root, view.clock);
                if (!offsets)
                    value_at(view, rows_.run(*rows, lane, view.root.origin, room), time, now.data());
                const bool written = offsets ? !is_first_offset(view) || show(view)
                                             : playback_.properties.store(view.field, now.data());
                if (!written) missing.push_back(view.node);
            }
        }
    }
}

}  // namespace tactus::detail
