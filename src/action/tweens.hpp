#pragma once

// Running tweens, and who owns each field.
//
// A strand whose tween writes has a run, and is in the list of claims of its entity or address: owners
// first, then additive ones, oldest first. Each additive one holds the base value beneath the offsets.
// Nothing here runs user code but accessors, and nothing ends a node.

#include "action/playback.hpp"

namespace tactus::detail {

class Tweens {
public:
    explicit Tweens(Playback& playback) noexcept
        : playback_(playback),
          core_(playback.core),
          batches_(playback.core, playback.properties, playback.state.batches) {}

    // ---- Fields. Each returns false if the accessor finds nothing.

    // The exact value now, without offsets.
    bool base(const Field& field, Value& value) const noexcept;
    // The exact value now.
    bool value(const Field& field, Value& value) const noexcept;
    // Sets the base value.
    bool write(const Field& field, const void* value) noexcept;
    // Stops the tweens that own any of the field, leaving their values of now. It adds the ids of the plays
    // that must be interrupted for that, which `by` is not one of.
    void take(const Field& field, Index by, Scratch<std::uint64_t>& interrupted);
    // That of the spring which owns exactly this field; else zero.
    [[nodiscard]] Point velocity(const Field& field) const noexcept;

    // ---- Strands at a tween step

    // Precondition: nothing else owns the field.
    void start(Index node, const TweenView& view, const TweenRun& run);
    // Precondition: it has a run.
    void read(const Strand& strand, TweenRun& run) const noexcept;
    // Writes its value of now.
    bool show(Index node) noexcept;
    // Takes its run away, if it has one. With `leave_value` it writes its value of now, or its base if
    // additive.
    bool stop(Index node, bool leave_value);
    // Puts a changed run in place of its own.
    void replace(Index node, const TweenRun& run);

    // Gives a solo play its frame again, and returns true, if it has gone without.
    bool restore_frame(Strand& root);
    // Takes a run out of its batch or list, and leaves its claim.
    void displace(Index node, Strand& strand) noexcept;
    Batches& batches() noexcept { return batches_; }

    // Makes a play's count stand still, or go by its clock, as its pause, rest and travelling now require.
    void update_stillness(Index play);

    // Writes every running tween's value, and adds the strands whose fields were not found.
    void write_all(Scratch<Index>& missing);

private:
    // `stop`, unrecorded. Precondition: it has a run.
    bool release(Index node, bool leave_value);
    [[nodiscard]] Index first_claim(const Field& field) const noexcept {
        return field.entity != 0 ? core_.entity(field.entity).first_claim
                                 : playback_.state.pointer_claims.find(field.key);
    }
    void set_first_claim(const Field& field, Index node);
    template <class Visit>
    void each_claim(const Field& field, Visit visit) const;
    [[nodiscard]] TweenRun& unbatched_run(const Strand& strand) const noexcept {
        return core_.object<TweenRun>(strand.run);
    }
    bool exact(const Field& field, bool with_offsets, Value& value) const noexcept;
    bool rebase(const Field& field, const void* value) noexcept;
    void place(Index node, const TweenView& view, const TweenRun& run);
    [[nodiscard]] bool is_first_offset(Index node, const Field& field) const noexcept;

    Playback& playback_;
    Core& core_;
    Batches batches_;
};

}  // namespace tactus::detail
