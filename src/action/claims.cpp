#include "action/claims.hpp"

namespace tactus::detail {
namespace {

// Up to here, walking a list is as quick as a map.
constexpr std::size_t longest_claim_list = 8;

std::uint64_t crowded_key(const Field& field) noexcept {
    return std::uint64_t{field.entity->first_claim.number} << 32 | field.property.number;
}

}  // namespace

TACTUS_NOINLINE Index Claims::first_apart(const Field& field) const noexcept {
    const ActionState& state = playback_.state;
    return field.entity == nullptr ? state.pointer_claims.find(field.key)
                                   : state.crowded_claims.find(crowded_key(field));
}

TACTUS_NOINLINE void Claims::set_first_apart(const Field& field, Index node) const {
    ActionState& state = playback_.state;
    field.entity == nullptr ? state.pointer_claims.set(field.key, node)
                            : state.crowded_claims.set(crowded_key(field), node);
}

Index Claims::next_overlap(Index at, const Field& field) const noexcept {
    while (at != 0) {
        const Strand& strand = playback_.strand(at);
        const Block& rows = playback_.rows.block(strand.block);
        // Pointers are told apart by address alone.
        if ((rows.property == field.property || field.entity == nullptr) &&
            (rows.format.overlaps(field.format) || rows.kernel == Kernel::offset))
            break;
        at = strand.next_claim;
    }
    return at;
}

TACTUS_NOINLINE void Claims::split_if_long(const TweenView& view) const {
    Field field = view.field;
    if (is_apart(field)) return;
    std::array<Index, longest_claim_list + 1> claims;
    std::size_t count = 0;
    for (Index at = view.node; at != 0; at = playback_.strand(at).next_claim) claims[count++] = at;
    if (count <= longest_claim_list) return;
    field.entity->first_claim = Index(crowded | view.strand.target.number);
    while (count != 0) {
        Strand& strand = playback_.strand(claims[--count]);
        field.property = playback_.rows.block(strand.block).property;
        strand.next_claim = first_apart(field);
        set_first_apart(field, claims[count]);
    }
}

}  // namespace tactus::detail
