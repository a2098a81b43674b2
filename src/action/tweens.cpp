#include "action/tweens.hpp"

#include "action/log.hpp"

namespace tactus::detail {
namespace {

// The `count` of a strand whose run is in no list, since it stands still.
constexpr std::int64_t unlisted = -1;

}  // namespace

// Calls `visit(node, view)` for each claim that overlaps the field. It may stop that one.
template <class Visit>
void Tweens::each_claim(const Field& field, Visit visit) const {
    for (Index at = first_claim(field); at != 0;) {
        const Index node = at;
        const TweenView view(playback_, node);
        at = view.strand.next_claim;
        if ((field.entity == 0 || view.field.property == field.property) &&
            view.field.format.overlaps(field.format))
            visit(node, view);
    }
}

void Tweens::set_first_claim(const Field& field, Index node) {
    if (field.entity != 0) {
        core_.entity(field.entity).first_claim = node;
    } else {
        playback_.state.pointer_claims.set(field.key, node);
    }
}

bool Tweens::exact(const Field& field, bool with_offsets, Value& value) const noexcept {
    Value whole{};
    if (!playback_.properties.load(field, whole)) return false;
    if (first_claim(field) != 0) {
        bool has_offsets = false;
        each_claim(field, [&](Index, const TweenView& view) {
            if (!view.step.additive()) return;
            has_offsets = true;
            copy_value(&whole.bytes[view.field.format.offset], unbatched_run(view.strand).from.data(),
                       view.field.format.size);
        });
        each_claim(field, [&](Index, const TweenView& view) {
            if (view.step.additive() && !(with_offsets && has_offsets)) return;
            TweenRun run;
            read(view.strand, run);
            const Format& format = view.field.format;
            void* part = &whole.bytes[format.offset];
            const Flicks now = playback_.elapsed(view.strand.play);
            if (!view.step.additive()) return value_at(view.shape(), run, now, part);
            encode(format,
                   blend_offset(Blend::linear, decode(format, part), offset_at(view.shape(), run, now)),
                   part);
        });
    }
    copy_value(value.data(), &whole.bytes[field.format.offset], field.format.size);
    return true;
}

bool Tweens::base(const Field& field, Value& value) const noexcept {
    return exact(field, false, value);
}

bool Tweens::value(const Field& field, Value& value) const noexcept {
    return exact(field, true, value);
}

// Tells the additive tweens over a field of its base, and returns whether there are any.
bool Tweens::rebase(const Field& field, const void* value) noexcept {
    bool has_offsets = false;
    each_claim(field, [&](Index, const TweenView& view) {
        if (!view.step.additive()) return;
        has_offsets = true;
        const Format& own = view.field.format;
        const std::size_t begin = std::max(own.offset, field.format.offset);
        const auto end = static_cast<std::size_t>(
            std::min(own.offset + own.size, field.format.offset + field.format.size));
        std::memcpy(&unbatched_run(view.strand).from.bytes[begin - own.offset],
                    static_cast<const std::byte*>(value) + (begin - field.format.offset), end - begin);
    });
    return has_offsets;
}

bool Tweens::write(const Field& field, const void* value) noexcept {
    if (!playback_.properties.store(field, value)) return false;
    Value shown;
    return !rebase(field, value) ||
           (exact(field, true, shown) && playback_.properties.store(field, shown.data()));
}

void Tweens::take(const Field& field, Index by, Scratch<std::uint64_t>& interrupted) {
    each_claim(field, [&](Index node, const TweenView& view) {
        if (view.step.additive()) return;
        const Index play = view.strand.play;
        if (play != by && !playback_.strand(play).has(Strand::carries_on))
            interrupted.push_back(core_.state.nodes.id(play));
        // What another play does is no part of this one's pass, so its logs keep the whole tween.
        if (play == by) record(playback_, node, LogEvent::What::end);
        release(node, true);
    });
}

Point Tweens::velocity(const Field& field) const noexcept {
    Point velocity{};
    each_claim(field, [&](Index, const TweenView& view) {
        if (view.step.motion != Motion::spring || view.field.format.size != field.format.size) return;
        velocity = velocity_at(view.shape(), unbatched_run(view.strand), playback_.elapsed(view.strand.play));
    });
    return velocity;
}

void Tweens::place(Index node, const TweenView& view, const TweenRun& run) {
    Strand& strand = playback_.strand(node);
    const Strand& root = playback_.strand(strand.play);
    const bool stilled = root.has(Strand::stilled);
    if (!stilled && batches_.takes(view.shape(), run)) {
        const auto start = static_cast<Flicks>(static_cast<std::uint64_t>(run.start) +
                                               static_cast<std::uint64_t>(root.origin));
        const double rate = run.backward ? -rate_of(run.length) : rate_of(run.length);
        const NewRow added{view.field.key,  node,         core_.node(node).clock, start, rate,
                           run.from.data(), run.to.data()};
        const Row row = with_width(view.field.format.count,
                                   [&](auto width) { return batches_.add<width>(view.step, added); });
        strand.run = row.block;
        strand.lane = row.lane;
        strand.set(Strand::batched);
        return;
    }
    strand.run = core_.state.objects.allocate(sizeof(TweenRun));
    std::memcpy(core_.object(strand.run), &run, sizeof run);
    strand.count = unlisted;
    // An offset that stands still is written all the same, since the base beneath it may move.
    if (stilled && !view.step.additive()) return;
    strand.count = static_cast<std::int64_t>(playback_.state.unbatched.size());
    playback_.state.unbatched.push_back(node);
}

void Tweens::displace(Index node, Strand& strand) noexcept {
    const Ref run = std::exchange(strand.run, 0);
    if (strand.has(Strand::batched)) {
        strand.set(Strand::batched, false);
        if (const Index moved = batches_.remove({run, strand.lane})) {
            Strand& other = playback_.strand(moved);
            other.run = run;
            other.lane = strand.lane;
        }
        return;
    }
    core_.discard(run);
    if (strand.count != unlisted) {
        const Index moved = playback_.state.unbatched.pop_back();
        if (moved != node)
            playback_.state
                .unbatched[static_cast<std::size_t>(playback_.strand(moved).count = strand.count)] = moved;
    }
    strand.count = 0;
}

void Tweens::start(Index node, const TweenView& view, const TweenRun& run) {
    place(node, view, run);
    Index before = 0;
    Index after = first_claim(view.field);
    while (view.step.additive() && after != 0) {
        const TweenView other(playback_, after);
        if (other.step.additive() && unbatched_run(other.strand).order > run.order) break;
        before = std::exchange(after, other.strand.next_claim);
    }
    playback_.strand(node).next_claim = after;
    if (before != 0) {
        playback_.strand(before).next_claim = node;
    } else {
        set_first_claim(view.field, node);
    }
}

void Tweens::read(const Strand& strand, TweenRun& run) const noexcept {
    if (strand.has(Strand::batched))
        return batches_.read({strand.run, strand.lane}, playback_.strand(strand.play).origin, run);
    std::memcpy(&run, &unbatched_run(strand), sizeof run);
}

bool Tweens::show(Index node) noexcept {
    const TweenView view(playback_, node);
    Value now;
    if (view.step.additive())
        return value(view.field, now) && playback_.properties.store(view.field, now.data());
    TweenRun run;
    read(view.strand, run);
    value_at(view.shape(), run, playback_.elapsed(view.strand.play), now.data());
    return write(view.field, now.data());
}

bool Tweens::stop(Index node, bool leave_value) {
    const Strand& strand = playback_.strand(node);
    if (strand.run == 0) {
        if (playback_.strand(strand.play).has(Strand::carries_on)) record_late_end(playback_, node);
        return true;
    }
    record(playback_, node, LogEvent::What::end);
    return release(node, leave_value);
}

bool Tweens::release(Index node, bool leave_value) {
    if (!core_.node(node).ended()) restore_frame(playback_.strand(playback_.strand(node).play));
    const TweenView view(playback_, node);
    Value left;
    bool found = true;
    // Even if the field may not be written, the offsets over it must not fall back to an older base.
    const bool only_rebases = !leave_value && !view.step.additive() && view.strand.next_claim != 0;
    if (leave_value && view.step.additive()) {
        found = base(view.field, left);
    } else if (leave_value || only_rebases) {
        TweenRun run;
        read(view.strand, run);
        value_at(view.shape(), run, playback_.elapsed(view.strand.play), left.data());
    }
    displace(node, playback_.strand(node));
    Index before = first_claim(view.field);
    if (before == node) {
        set_first_claim(view.field, view.strand.next_claim);
    } else {
        while (playback_.strand(before).next_claim != node) before = playback_.strand(before).next_claim;
        playback_.strand(before).next_claim = view.strand.next_claim;
    }
    playback_.strand(node).log = 0;
    if (only_rebases) rebase(view.field, left.data());
    return !leave_value || (found && write(view.field, left.data()));
}

void Tweens::replace(Index node, const TweenRun& run) {
    restore_frame(playback_.strand(playback_.strand(node).play));
    record(playback_, node, LogEvent::What::end);
    displace(node, playback_.strand(node));
    place(node, TweenView(playback_, node), run);
    record(playback_, node, LogEvent::What::begin, &run);
}

void Tweens::update_stillness(Index play) {
    Strand& root = playback_.strand(play);
    const Node& node = core_.node(play);
    const bool still = node.has(Node::frozen) || !node.has(Node::begun) || root.has(Strand::travelling) ||
                       root.doing == Doing::resting;
    if (still == root.has(Strand::stilled)) return;
    const auto move_runs = [&](Index at) {
        if (playback_.strand(at).run == 0) return;
        TweenRun run;
        read(playback_.strand(at), run);
        displace(at, playback_.strand(at));
        place(at, TweenView(playback_, at), run);
    };
    // Rows are read and written by the origin that goes with the clock.
    root.set(Strand::stilled, still);
    if (!still) root.origin += core_.now(node.clock);
    if (root.run != 0 || node.first_child != 0) playback_.each_strand(play, move_runs);
    if (still) root.origin -= core_.now(node.clock);
}

bool Tweens::is_first_offset(Index node, const Field& field) const noexcept {
    for (Index at = first_claim(field); at != node; at = playback_.strand(at).next_claim) {
        const TweenView other(playback_, at);
        const Format& format = other.field.format;
        const bool same = other.field.property == field.property && format.offset == field.format.offset &&
                          format.size == field.format.size;
        if (same && other.step.additive()) return false;
    }
    return true;
}

void Tweens::write_all(Scratch<Index>& missing) {
    batches_.write_all(missing);
    bool has_offsets = false;
    for (const Index node : playback_.state.unbatched) {
        const TweenView view(playback_, node);
        has_offsets |= view.step.additive();
        if (view.step.additive()) continue;
        Value now;
        value_at(view.shape(), unbatched_run(view.strand), playback_.elapsed(view.strand.play), now.data());
        if (!playback_.properties.store(view.field, now.data())) missing.push_back(node);
    }
    if (!has_offsets) return;
    for (const Index node : playback_.state.unbatched) {
        const TweenView view(playback_, node);
        if (view.step.additive() && is_first_offset(node, view.field) && !show(node)) missing.push_back(node);
    }
}

}  // namespace tactus::detail
