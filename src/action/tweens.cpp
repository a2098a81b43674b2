#include "action/tweens.hpp"

#include "core/watchers.hpp"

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

TACTUS_NOINLINE void Tweens::owner_value(const TweenView& view, Layers layers, void* value,
                                         Thrown& thrown) const noexcept {
    TweenRun room;
    const TweenRun& run = rows_.run(rows_.block(view.strand.block), view.strand.lane, view.root.origin, room);
    value_at(view, run, layers == Layers::lasting ? lasting_moment(view.step, run, now(view)) : now(view),
             value, thrown);
}

TACTUS_NOINLINE bool Tweens::value(const Field& field, Value& value, Layers layers,
                                   Mishap* mishap) const noexcept {
    Field all = field;
    all.format = playback_.properties.format(field.property, whole_value);
    Value whole{};
    if (!playback_.properties.load(all, whole.data())) return false;
    const Ref offsets = find_pile(field);
    if (offsets != 0) whole = pile(offsets).beneath(whole);
    each_owner(field, [&](const TweenView& view) {
        Value part;
        Thrown thrown;
        owner_value(view, layers, part.data(), thrown);
        const Format& format = view.field.format;
        if (!thrown) return copy_value(&whole.bytes[format.offset], part.data(), format.size);
        if (mishap != nullptr) *mishap = {thrown, view.node};
    });
    if (offsets != 0 && layers == Layers::all) add_offsets(pile(offsets), field, whole, mishap);
    copy_value(value.data(), &whole.bytes[field.format.offset], field.format.size);
    return true;
}

TACTUS_NOINLINE std::size_t Tweens::take(const Field& field, Index by) {
    std::size_t losers = 0;
    each_owner(field, [&](const TweenView& view) {
        const Index play = playback_.play_of(view.node);
        if (play != by && !view.root.has(Strand::carries_on)) {
            core_.id_scratch.push_back(core_.state.nodes.id(play));
            ++losers;
        }
        if (play != by && view.root.has(Strand::fails_step)) tell_loser(view);
        // What another play does is no part of this one's pass, so its logs keep the whole tween.
        play == by ? stop(view, true) : release(view, true);
    });
    return losers;
}

TACTUS_NOINLINE Point Tweens::velocity_for(const TweenView& spring) const noexcept {
    const Format& own = spring.field.format;
    const auto pace = [this](ClockIndex clock) {
        double product = 1;
        for (const Clocks& clocks = core_.timeline().clocks; clock != 0; clock = clocks[clock].parent)
            product *= static_cast<double>(clocks[clock].rate) / flicks_per_second;
        return product;
    };
    Point whole{};
    each_owner(spring.field, [&](const TweenView& view) {
        const Format& format = view.field.format;
        double factor = 1;
        if (!spring.details().inherits_velocity) {
            if (view.step.motion != Motion::spring || format.size != own.size ||
                spring.details().velocity != 0)
                return;
        } else if (core_.node(view.node).has(Node::frozen)) {
            return;
        } else if (view.clock != spring.clock && pace(spring.clock) > 0) {
            factor = std::min(pace(view.clock) / pace(spring.clock), max_scale);
        }
        const Point velocity = velocity_at(view, run_of(view), now(view));
        std::ranges::transform(std::span(velocity).first(format.count),
                               whole.begin() + first_component(format),
                               [factor](double number) { return number * factor; });
    });
    return part_of(whole, own);
}

TACTUS_NOINLINE TweenRun Tweens::run_of(const TweenView& view) const noexcept {
    TACTUS_ASSERT(view.strand.writes());
    TweenRun room{};
    TweenRun run = rows_.run(rows_.block(view.strand.block), view.strand.lane, view.root.origin, room);
    const Format& format = view.field.format;
    if (view.step.additive())
        copy_value(run.from.data(), &pile(run.in_pile.pile).base.bytes[format.offset], format.size);
    return run;
}

TACTUS_NOINLINE bool Tweens::show(const TweenView& view, Thrown& thrown) noexcept {
    if (view.step.additive()) return show_pile(view.field, pile(kept_run(view.strand).in_pile.pile));
    Value shown;
    owner_value(view, Layers::base, shown.data(), thrown);
    return thrown || write(view.field, shown.data());
}

TACTUS_NOINLINE bool Tweens::show(const TweenView& view) noexcept {
    Thrown ignored;
    return show(view, ignored);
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
    const bool needs_value = leave_value || find_pile(view.field) != 0;
    Value left;
    Thrown thrown;
    if (needs_value) {
        TweenRun room;
        const TweenRun& run = rows_.run<Floats>(rows, strand.lane, view.root.origin, room);
        value_at<Floats>(view, run, lasting_moment(view.step, run, now(view)), left.data(), thrown);
    }
    displace<Floats>(strand, rows);
    strand.log = 0;
    claims_.remove(view, next);
    if (!needs_value || thrown) return true;
    if (leave_value) return write<Floats>(view.field, left.data());
    // Even if the field may not be written, the offsets over it must not fall back to an older base.
    rebase(view.field, left.data());
    return true;
}

// The step fails through the agenda. Going back, the pass that is being retraced does.
TACTUS_RARE void Tweens::tell_loser(const TweenView& view) {
    const Index strand = view.strand.doing == Doing::replayed ? core_.node(view.node).parent : view.node;
    tell_at_once(core_, core_.at(strand), lost_cookie);
}

void Tweens::wake_if_changed(const Field& field, Index entity, const Value& before) {
    Value after{};
    value(field, after, Layers::base);
    Subject subject = subject_of(core_, field, entity);
    const std::size_t size = field.format.size / field.format.count;
    const auto first = static_cast<std::size_t>(field.format.numeric() ? first_component(field.format) : 0);
    for (std::size_t i = 0; i < field.format.count; ++i) {
        if (std::memcmp(&before.bytes[i * size], &after.bytes[i * size], size) == 0)
            subject.parts &= static_cast<std::uint8_t>(field.format.numeric() ? ~(1U << (first + i)) : 0);
    }
    if (subject.parts != 0) core_.wake(core_, subject);
}

void Tweens::set(const Field& field, Index entity, const void* value) {
    if (entity == 0 || !has_readers(core_, subject_of(core_, field, entity)))
        return void(write(field, value));
    Value before{};
    this->value(field, before, Layers::base);
    write(field, value);
    wake_if_changed(field, entity, before);
}

// A tween that took no time is a `set`, which changes nothing if the value stays.
TACTUS_NOINLINE bool Tweens::release_watched(const TweenView& view, bool leave_value) {
    const Index entity = view.strand.target;
    if (view.step.pointer != 0 || !has_readers(core_, subject_of(core_, view.field, entity)))
        return release_unwatched(view, leave_value);
    Value before{};
    // One that leaps or is replayed has shown its value already.
    const bool is_set = !view.step.leaps && view.strand.doing != Doing::replayed &&
                        run_of(view).length == 0 && playback_.properties.load(view.field, before.data());
    const bool written = release_unwatched(view, leave_value);
    is_set ? wake_if_changed(view.field, entity, before)
           : core_.wake(core_, subject_of(core_, view.field, entity));
    return written;
}

TACTUS_NOINLINE bool Tweens::release(const TweenView& view, bool leave_value) {
    return core_.is_anything_watched() ? release_watched(view, leave_value)
                                       : release_unwatched(view, leave_value);
}

TACTUS_INLINE bool Tweens::release_unwatched(const TweenView& view, bool leave_value) {
    if (view.step.additive()) return release_offset(view, leave_value);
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

TACTUS_NOINLINE void Tweens::record_end(const TweenView& view) {
    const bool is_kept = rows_.block(view.strand.block).kernel != Kernel::floats;
    if (!is_kept || !kept_run(view.strand).retargeted)
        return record(playback_, view.node, LogEvent::What::end);
    TweenRun run = kept_run(view.strand);
    run.shifted = false;
    record(playback_, view.node, LogEvent::What::end, &run);
}

void Tweens::replace(const TweenView& view, const TweenRun& run) {
    record_end(view);
    move_row(view, run);
    record(playback_, view.node, LogEvent::What::begin, &run);
}

TACTUS_RARE void Tweens::note(const Mishap& mishap, Vec<Unwritten>& unwritten) {
    const std::string_view what = mishap.thrown.what();
    unwritten.push_back({mishap.node, core_.keep_text(what.empty() ? "an exception without a text" : what)});
}

void Tweens::write_all(Vec<Unwritten>& unwritten) {
    const std::span<const Leftover> leftovers = rows_.write_all();
    for (const bool offsets : {false, true}) {
        for (const auto& [rows, lanes] : leftovers) {
            if (lanes == 0 || (rows->kernel == Kernel::offset) != offsets) continue;
            for (std::size_t lane = 0; lane < rows->count; ++lane) {
                const Index node = rows->node[lane];
                if ((lanes >> lane & 1U) == 0) continue;
                if (offsets && pile(rows_.kept_run(*rows, lane).in_pile.pile).first != node) continue;
                const TweenView view = TweenView::of(playback_, node);
                if (offsets) {
                    write_pile(view, unwritten);
                    continue;
                }
                Value shown;
                Thrown thrown;
                owner_value(view, Layers::base, shown.data(), thrown);
                if (thrown) {
                    note({thrown, node}, unwritten);
                } else if (!playback_.properties.store(view.field, shown.data())) {
                    unwritten.push_back({node, 0});
                }
            }
        }
    }
}

}  // namespace tactus::detail
