// The additive tweens, and the piles that they lie in.

#include "action/tweens.hpp"

namespace tactus::detail {
namespace {

// Summing a pile for each of its changes would cost the square of its size. A larger one waits for the frame.
constexpr std::uint32_t largest_pile_shown_at_once = 64;

auto covers_of(auto& pile, const Format& format) noexcept {
    const std::size_t size = std::min<std::size_t>(format.size, pile.covers.size() - format.offset);
    return std::span(pile.covers).subspan(format.offset, size);
}

}  // namespace

TACTUS_NOINLINE Ref Tweens::find_pile(const Field& field) const noexcept {
    for (Index at = claims_.first(field); (at = claims_.next_overlap(at, field)) != 0;) {
        const Strand& strand = playback_.strand(at);
        if (rows_.block(strand.block).kernel == Kernel::offset) return kept_run(strand).in_pile.pile;
        at = strand.next_claim;
    }
    return 0;
}

TACTUS_NOINLINE void Tweens::add_offsets(const Pile& offsets, const Field& field, Value& whole,
                                         Mishap* mishap) const noexcept {
    for (Index at = offsets.first; at != 0;) {
        const TweenView view = TweenView::of(playback_, at);
        const TweenRun& run = kept_run(view.strand);
        const Format& format = view.field.format;
        at = run.in_pile.links.next;
        if (!format.overlaps(field.format)) continue;
        Thrown thrown;
        const Point offset = offset_at(view, run, now(view), thrown);
        void* part = &whole.bytes[format.offset];
        if (!thrown) {
            encode(format, blend_offset(view.step.blend, decode(format, part), offset), part);
        } else if (mishap != nullptr) {
            *mishap = {thrown, view.node};
        }
    }
}

TACTUS_NOINLINE Ref Tweens::rebase(const Field& field, const void* value) noexcept {
    const Ref found = find_pile(field);
    if (found != 0) copy_value(&pile(found).base.bytes[field.format.offset], value, field.format.size);
    return found;
}

TACTUS_NOINLINE bool Tweens::write_base(const Field& field, const void* value) noexcept {
    const Ref found = rebase(field, value);
    if (found == 0) return playback_.properties.store(field, value);
    const auto covers = covers_of(pile(found), field.format);
    const auto bare = static_cast<std::size_t>(std::ranges::count(covers, 0U));
    if (bare != 0 && !playback_.properties.store(field, value)) return false;
    return bare == covers.size() || show_pile(field, pile(found));
}

bool Tweens::write_sum(const Field& field, Mishap* mishap) noexcept {
    Value sum;
    return value(field, sum, Layers::all, mishap) && playback_.properties.store(field, sum.data());
}

TACTUS_NOINLINE bool Tweens::show_pile(const Field& field, const Pile& offsets) noexcept {
    Value ignored;
    return offsets.count <= largest_pile_shown_at_once ? write_sum(field)
                                                       : playback_.properties.load(field, ignored.data());
}

// The oldest offset on each part of the field writes the sum for all that are on it.
TACTUS_NOINLINE void Tweens::write_pile(const TweenView& oldest, Vec<Unwritten>& unwritten) {
    std::array<std::uint64_t, sizeof(Point)> sizes_written{};  // as bits, for each offset within the value
    for (Index at = oldest.node; at != 0; at = pile_links()(at).next) {
        const Format format = rows_.block(playback_.strand(at).block).format;
        if ((sizes_written[format.offset] >> format.size & 1U) != 0) continue;
        sizes_written[format.offset] |= std::uint64_t{1} << format.size;
        Mishap mishap;
        if (!write_sum(at == oldest.node ? oldest.field : TweenView::of(playback_, at).field, &mishap))
            unwritten.push_back({at, 0});
        if (mishap.thrown) note(mishap, unwritten);
    }
}

TACTUS_NOINLINE bool Tweens::start_offset(const TweenView& view, TweenRun run) {
    if (!value(view.field, run.from, Layers::base)) return false;
    run.order = core_.timeline().next_seq++;
    add_to_pile(view, run);
    return true;
}

TACTUS_NOINLINE void Tweens::add_to_pile(const TweenView& view, const TweenRun& run) {
    Ref ref = find_pile(view.field);
    place<0>(view, run);
    if (ref == 0) {
        ref = core_.state.objects.allocate(sizeof(Pile));
        ::new (core_.object(ref)) Pile{};
        claims_.add(view);
    }
    Pile& offsets = pile(kept_run(view.strand).in_pile.pile = ref);
    link_last(offsets.first, view.node, pile_links());
    ++offsets.count;
    const Format& format = view.field.format;
    for (std::uint32_t& cover : covers_of(offsets, format)) ++cover;
    copy_value(&offsets.base.bytes[format.offset], run.from.data(), format.size);
}

// Moves the base, and the owners that set it, by the way that a shift has come.
void Tweens::leave_shift(const TweenView& view, Pile& offsets) {
    const Format& format = view.field.format;
    Field all = view.field;
    all.format = playback_.properties.format(all.property, whole_value);
    Value base;
    Thrown thrown;
    const Point offset = offset_at(view, kept_run(view.strand), now(view), thrown);
    if (thrown || !value(all, base, Layers::base)) return;
    const Point before = decode(all.format, base.data());
    const Point moved = blend_offset(view.step.blend, part_of(before, format), offset);
    encode(format, moved, &offsets.base.bytes[format.offset]);
    Point after = before;
    std::copy_n(moved.begin(), format.count, after.begin() + first_component(format));

    each_owner(view.field, [&](const TweenView& owner) {
        const Instruction& step = owner.step;
        if (!step.format.numeric()) return;
        const Point way = blend_offset(step.blend, opposite_offset(step.blend, part_of(before, step.format)),
                                       part_of(after, step.format));
        TweenRun run = run_of(owner);
        if (step.follows && step.at_speed) {
            // It goes on from wherever it is pushed.
            encode(step.format, part_of(after, step.format), run.from.data());
        } else {
            run.shift = std::exchange(run.shifted, true) ? blend_offset(step.blend, run.shift, way) : way;
        }
        move_row(owner, run);
    });
}

TACTUS_NOINLINE bool Tweens::release_offset(const TweenView& view, bool leave_value) {
    const Ref ref = kept_run(view.strand).in_pile.pile;
    Pile& offsets = pile(ref);
    if (view.step.motion == Motion::shift && leave_value) leave_shift(view, offsets);
    Value base;
    const bool found = !leave_value || value(view.field, base, Layers::base);

    const bool was_oldest = offsets.first == view.node;
    unlink(offsets.first, view.node, pile_links());
    for (std::uint32_t& cover : covers_of(offsets, view.field.format)) --cover;
    if (was_oldest) claims_.remove(view, view.strand.next_claim);
    displace<0>(view.strand, rows_.block(view.strand.block));
    view.strand.log = 0;
    if (--offsets.count == 0) {
        core_.discard(ref);
    } else if (was_oldest) {
        claims_.add(TweenView::of(playback_, offsets.first));
    }
    return !leave_value || (found && write(view.field, base.data()));
}

}  // namespace tactus::detail
