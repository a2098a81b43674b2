#pragma once

// The lists of the strands that write to an entity, or through a pointer.
//
// An entity has one list, which starts in its record. Once that has grown long, it has one for each property
// instead. A list has each owner, newest first, and of each pile of offsets only the oldest.

#include "action/playback.hpp"

namespace tactus::detail {

class Claims {
public:
    explicit Claims(const Playback& playback) noexcept : playback_(playback) {}

    TACTUS_INLINE static bool is_crowded(const EntityRecord& entity) noexcept {
        return entity.first_claim >= crowded;
    }
    // Whether its list starts in a map.
    TACTUS_INLINE static bool is_apart(const Field& field) noexcept {
        return field.entity == nullptr || is_crowded(*field.entity);
    }

    // Of the list that has the field's claims, and perhaps others.
    [[nodiscard]] TACTUS_INLINE Index first(const Field& field) const noexcept {
        if (is_apart(field)) [[unlikely]]
            return first_apart(field);
        return field.entity->first_claim;
    }
    // The first claim from `at` on that is of an owner which overlaps the field, or of a pile on its
    // property.
    [[nodiscard]] Index next_overlap(Index at, const Field& field) const noexcept;

    TACTUS_INLINE void add(const TweenView& view) const {
        const Index next = view.strand.next_claim = first(view.field);
        set_first(view.field, view.node);
        if (next != 0) split_if_long(view);
    }
    // `next` is the claim that came after it.
    TACTUS_INLINE void remove(const TweenView& view, Index next) const {
        Index before = first(view.field);
        if (before == view.node) return set_first(view.field, next);
        while (playback_.strand(before).next_claim != view.node) before = playback_.strand(before).next_claim;
        playback_.strand(before).next_claim = next;
    }

private:
    // In place of an entity's first claim, together with its node.
    static constexpr std::uint32_t crowded = 1U << 31;

    TACTUS_INLINE void set_first(const Field& field, Index node) const {
        if (is_apart(field)) [[unlikely]]
            return set_first_apart(field, node);
        field.entity->first_claim = node;
    }
    [[nodiscard]] Index first_apart(const Field& field) const noexcept;
    void set_first_apart(const Field& field, Index node) const;
    void split_if_long(const TweenView& view) const;

    const Playback& playback_;
};

}  // namespace tactus::detail
