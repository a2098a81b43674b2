#pragma once

// Running tweens, and who owns each field.
//
// A strand whose tween writes has a row, whose block says what it writes to. An owner also has a claim. The
// additive ones on a property are in a pile instead, which holds the base value beneath them; offsets.cpp has
// the functions for those. Nothing here runs user code but accessors, easings and blends, and nothing ends a
// node.

#include "action/claims.hpp"
#include "action/log.hpp"

#include <tuple>

namespace tactus::detail {

struct Pile {
    Value base;
    std::array<std::uint32_t, sizeof(Point)> covers;  // for each byte, how many offsets are over it
    Index first;                                      // the oldest
    std::uint32_t count;

    // What the property shows, with the base in place of each byte that an offset is over.
    [[nodiscard]] Value beneath(Value shown) const noexcept {
        for (std::size_t i = 0; i < covers.size(); ++i) {
            // Both are read first, so that the choice can be vectorised.
            const auto own = base.bytes[i];
            const auto other = shown.bytes[i];
            shown.bytes[i] = covers[i] != 0 ? own : other;
        }
        return shown;
    }
};

// How much of what is on a field goes into its value.
enum class Layers : std::uint8_t {
    lasting,  // what its owners would leave if they were stopped now
    base,     // what they show
    all,      // with the offsets
};

// An easing or a blend of this strand has thrown.
struct Mishap {
    Thrown thrown;
    Index node = 0;
};

// A strand whose value could not be written.
struct Unwritten {
    Index node;
    Ref thrown;  // a kept text; without one, its field was not found
};

class Tweens {
public:
    explicit Tweens(Playback& playback) noexcept : playback_(playback) {}

    // ---- Fields. Those that read or write return false if the accessor finds nothing.

    // False only if no tween writes to any of it.
    [[nodiscard]] TACTUS_INLINE bool is_claimed(const Field& field) const noexcept {
        const Index first = claims_.first(field);
        return first != 0 && claims_.next_overlap(first, field) != 0;
    }
    // The exact value now. A tween that throws is left out.
    bool value(const Field& field, Value& value, Layers layers = Layers::all,
               Mishap* mishap = nullptr) const noexcept;
    // Where a tween would start.
    bool start_value(const Field& field, Value& start) const noexcept {
        return value(field, start, Layers::lasting);
    }
    // Sets the base value.
    template <std::size_t Floats = 0>
    TACTUS_INLINE bool write(const Field& field, const void* value) noexcept {
        return claims_.first(field) == 0 ? playback_.properties.store<Floats>(field, value)
                                         : write_base(field, value);
    }
    // The same for an entity's field, whose readers are woken if that changes it.
    void set(const Field& field, Index entity, const void* value);
    // Stops the tweens that own any of the field, leaving their values of now. It pushes the ids of the plays
    // that must be interrupted for that, which `by` is not one of, on the core's scratch; and counts them.
    std::size_t take(const Field& field, Index by);
    // What a spring takes over from the owners of its field.
    [[nodiscard]] Point velocity_for(const TweenView& spring) const noexcept;

    // ---- Strands at a tween step

    // Gives an owner its row and its claim.
    template <std::size_t Floats = 0>
    TACTUS_INLINE void start(const TweenView& view, const TweenRun& run) {
        TACTUS_ASSERT(!view.strand.writes() && view.strand.log == 0 && !view.step.additive());
        place<Floats>(view, run);
        claims_.add(view);
    }
    // The same for an additive one, which is put on top.
    bool start_offset(const TweenView& view, TweenRun run);
    // The same for either, with its run as it was saved. Additive ones come oldest first.
    void start_loaded(const TweenView& view, const TweenRun& run) {
        view.step.additive() ? add_to_pile(view, run) : start(view, run);
    }
    void add_to_pile(const TweenView& view, const TweenRun& run);
    // A copy of its run.
    [[nodiscard]] TweenRun run_of(const TweenView& view) const noexcept;
    [[nodiscard]] TweenRun& kept_run(const Strand& strand) const noexcept {
        return rows_.kept_run(rows_.block(strand.block), strand.lane);
    }
    // Writes its value of now, unless that throws.
    bool show(const TweenView& view, Thrown& thrown) noexcept;
    bool show(const TweenView& view) noexcept;
    bool show(Index node) noexcept { return show(TweenView::of(playback_, node)); }
    // Takes its row and claim away. With `leave_value` it writes its lasting value, or its base if additive.
    TACTUS_INLINE bool stop(const TweenView& view, bool leave_value) {
        if (view.root.has(Strand::logged)) record_end(view);
        return release(view, leave_value);
    }
    // The same, for a strand that may have neither.
    bool stop(Index node, bool leave_value);
    // Puts another run in place of its own. Logs have it from now on.
    void replace(const TweenView& view, const TweenRun& run);
    // The same, but logs do not hear of it.
    void move_row(const TweenView& view, const TweenRun& run);

    // Makes a play's count stand still, or go by its clock, as its pause, rest and travelling now require.
    TACTUS_INLINE void update_stillness(Index play, const Node& node, Strand& root) {
        const bool still = node.has(Node::frozen) || !node.has(Node::begun) || root.has(Strand::travelling) ||
                           root.doing == Doing::resting;
        if (still == root.has(Strand::stilled)) return;
        // Rows are read and written by the origin that goes with the clock.
        root.set(Strand::stilled, still);
        if (!still) root.origin += core_.now(node.clock);
        if (root.writes() || node.first_child != 0) move_rows(play);
        if (still) root.origin -= core_.now(node.clock);
    }
    void update_stillness(Index play) { update_stillness(play, core_.node(play), playback_.strand(play)); }

    // Writes every running tween's value, and adds those that could not be.
    void write_all(Vec<Unwritten>& unwritten);

private:
    // Calls `visit(view)` for each owner that overlaps the field. It may stop that one.
    template <class Visit>
    void each_owner(const Field& field, Visit visit) const {
        for (Index at = claims_.first(field); (at = claims_.next_overlap(at, field)) != 0;) {
            const Strand& strand = playback_.strand(at);
            const Index node = std::exchange(at, strand.next_claim);
            if (rows_.block(strand.block).kernel != Kernel::offset) visit(TweenView::of(playback_, node));
        }
    }
    [[nodiscard]] Flicks now(const TweenView& view) const noexcept {
        return playback_.elapsed(view.root, view.clock);
    }
    void owner_value(const TweenView& view, Layers layers, void* value, Thrown& thrown) const noexcept;

    // offsets.cpp
    [[nodiscard]] Ref find_pile(const Field& field) const noexcept;
    [[nodiscard]] Pile& pile(Ref ref) const noexcept { return core_.object<Pile>(ref); }
    [[nodiscard]] auto pile_links() const noexcept {
        return [this](Index at) -> Links<Index>& { return kept_run(playback_.strand(at)).in_pile.links; };
    }
    void add_offsets(const Pile& offsets, const Field& field, Value& whole, Mishap* mishap) const noexcept;
    // Tells the pile over a field, if there is one, of its base.
    Ref rebase(const Field& field, const void* value) noexcept;
    bool write_base(const Field& field, const void* value) noexcept;
    bool write_sum(const Field& field, Mishap* mishap = nullptr) noexcept;
    bool show_pile(const Field& field, const Pile& offsets) noexcept;
    void write_pile(const TweenView& oldest, Vec<Unwritten>& unwritten);
    void leave_shift(const TweenView& view, Pile& offsets);
    bool release_offset(const TweenView& view, bool leave_value);
    void note(const Mishap& mishap, Vec<Unwritten>& unwritten);

    template <std::size_t Floats>
    TACTUS_INLINE void place(const TweenView& view, const TweenRun& run) {
        const Kernel kernel = kernel_for<Floats>(view.step, run, view.root.has(Strand::stilled));
        std::tie(view.strand.block, view.strand.lane) =
            rows_.add<Floats>(view, kernel, run, {view.field.key, view.node, view.clock, view.root.origin});
    }
    // Takes its row away, and leaves its claim.
    template <std::size_t Floats>
    TACTUS_INLINE void displace(Strand& strand, Block& rows) noexcept {
        if (const Index moved = rows_.remove<Floats>(rows, strand.lane)) {
            Strand& other = playback_.strand(moved);
            other.block = strand.block;
            other.lane = strand.lane;
        }
        strand.block = 0;
    }
    void wake_if_changed(const Field& field, Index entity, const Value& before);
    void record_end(const TweenView& view);
    void move_rows(Index play);
    // `stop`, unrecorded.
    bool release(const TweenView& view, bool leave_value);
    bool release_unwatched(const TweenView& view, bool leave_value);
    bool release_watched(const TweenView& view, bool leave_value);
    void tell_loser(const TweenView& view);
    template <std::size_t Floats>
    bool release_as(const TweenView& view, bool leave_value);

    Playback& playback_;
    Core& core_ = playback_.core;
    Rows& rows_ = playback_.rows;
    Claims claims_{playback_};
};

}  // namespace tactus::detail
