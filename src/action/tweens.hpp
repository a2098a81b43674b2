#pragma once

// Running tweens, and who owns each field.
//
// A strand whose tween writes has a row, and is in the list of claims of its entity or address: owners first,
// then additive ones, oldest first. What it claims is in its row's block. Each additive one holds the base
// value beneath the offsets. Nothing here runs user code but accessors, and nothing ends a node.

#include "action/log.hpp"

#include <tuple>

namespace tactus::detail {

class Tweens {
public:
    explicit Tweens(Playback& playback) noexcept : playback_(playback) {}

    // ---- Fields. Those that read or write return false if the accessor finds nothing.

    // Whether any tween writes to any of it.
    [[nodiscard]] TACTUS_INLINE bool is_claimed(const Field& field) const noexcept {
        const Index first = first_claim(field);
        return first != 0 && next_overlap(first, field) != 0;
    }
    // The exact value now.
    bool value(const Field& field, Value& value, bool with_offsets = true) const noexcept;
    bool base(const Field& field, Value& base) const noexcept { return value(field, base, false); }
    // Sets the base value.
    template <std::size_t Floats = 0>
    TACTUS_INLINE bool write(const Field& field, const void* value) noexcept {
        return playback_.properties.store<Floats>(field, value) &&
               (first_claim(field) == 0 || rebase(field, value, true));
    }
    // Stops the tweens that own any of the field, leaving their values of now. It pushes the ids of the plays
    // that must be interrupted for that, which `by` is not one of, on the core's scratch; and counts them.
    std::size_t take(const Field& field, Index by);
    // That of the spring which owns exactly this field; else zero.
    [[nodiscard]] Point velocity(const Field& field) const noexcept;

    // ---- Strands at a tween step

    // Gives an owner its row and its claim.
    template <std::size_t Floats = 0>
    TACTUS_INLINE void start(const TweenView& view, const TweenRun& run) {
        TACTUS_ASSERT(!view.strand.writes() && view.strand.log == 0 && !view.step.additive());
        place<Floats>(view, run);
        view.strand.next_claim = first_claim(view.field);
        set_first_claim(view.field, view.node);
    }
    // The same for an additive one, which is put on top, and holds the base of now.
    bool start_offset(const TweenView& view, TweenRun run);
    // The same for either, with its run as it was saved.
    void start_loaded(const TweenView& view, const TweenRun& run);
    // A copy of its run.
    [[nodiscard]] TweenRun run_of(const TweenView& view) const noexcept;
    [[nodiscard]] TweenRun& kept_run(const Strand& strand) const noexcept {
        return rows_.kept_run(rows_.block(strand.block), strand.lane);
    }
    // Writes its value of now.
    bool show(const TweenView& view) noexcept;
    bool show(Index node) noexcept { return show(TweenView::of(playback_, node)); }
    // Takes its row and claim away. With `leave_value` it writes its value of now, or its base if additive.
    TACTUS_INLINE bool stop(const TweenView& view, bool leave_value) {
        if (view.root.has(Strand::logged)) record(playback_, view.node, LogEvent::What::end);
        return release(view, leave_value);
    }
    // The same, for a strand that may have neither.
    bool stop(Index node, bool leave_value);
    // Puts a changed run in place of its own.
    void replace(const TweenView& view, const TweenRun& run);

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

    // Writes every running tween's value, and adds the strands whose fields were not found.
    void write_all(Scratch<Index>& missing);

private:
    [[nodiscard]] TACTUS_INLINE Index first_claim(const Field& field) const noexcept {
        return field.entity != nullptr ? field.entity->first_claim
                                       : playback_.state.pointer_claims.find(field.key);
    }
    TACTUS_INLINE void set_first_claim(const Field& field, Index node) {
        if (field.entity == nullptr) return playback_.state.pointer_claims.set(field.key, node);
        field.entity->first_claim = node;
    }

    // The first claim from `at` on that overlaps the field, or zero.
    [[nodiscard]] Index next_overlap(Index at, const Field& field) const noexcept;
    template <class Visit>
    void each_claim(const Field& field, Visit visit) const;
    bool rebase(const Field& field, const void* value, bool shows) noexcept;
    [[nodiscard]] bool is_first_offset(const TweenView& view) const noexcept;

    template <std::size_t Floats>
    TACTUS_INLINE void place(const TweenView& view, const TweenRun& run) {
        const Kernel kernel = kernel_for<Floats>(view.step, run, view.root.has(Strand::stilled));
        std::tie(view.strand.block, view.strand.lane) =
            rows_.add<Floats>(view, kernel, run, {view.field.key, view.node, view.clock, view.root.origin});
    }
    template <std::size_t Floats>
    void displace(Strand& strand, Block& rows) noexcept;
    void move_row(const TweenView& view, const TweenRun& run);
    void move_rows(Index play);
    // `stop`, unrecorded.
    bool release(const TweenView& view, bool leave_value);
    template <std::size_t Floats>
    bool release_as(const TweenView& view, bool leave_value);

    Playback& playback_;
    Core& core_ = playback_.core;
    Rows& rows_ = playback_.rows;
};

}  // namespace tactus::detail
