#pragma once

// Work may have any number of messages waiting under it, and be paused after each. So held nodes, or
// deferrals, that lie side by side are joined in a bundle, which pausing and resuming take in one stride.
//
// Of a bundle of held nodes, only the first has an agenda entry. Each follower keeps in `due` how far its
// sequence number is from that of the one before it, and gets its entry when that one fires. Every node has
// the number that it would have alone, so bundles are layout: a save shows none, and a load makes none.
//
// A follower, a deferral, and the held node of a deferral do not keep `frozen` up to date.

#include "core/flat_map.hpp"
#include "core/node.hpp"

namespace tactus::detail {

struct Core;

struct Bundle {
    Index first = 0;
    Index last = 0;
    // Of held nodes.
    std::uint32_t followers = 0;
    std::uint64_t first_seq = 0;  // its node forgets that when it fires
    std::uint64_t last_seq = 0;
};

// A node that is alone has no record.
struct BundleState {
    explicit BundleState(Memory& memory) noexcept : records(memory), by_end(memory) {}

    Pool<Bundle> records;
    FlatMap<std::uint64_t, RecordIndex> by_end;  // by first node, and by last
};

inline constexpr KindSet is_bundled([](const KindTraits& row) {
    return row.id == KindId::held || row.id == KindId::deferral;
});

inline bool is_follower(const Node& node) noexcept {
    return node.kind == KindId::held && node.seq == 0 && node.due != 0;
}

// The last node of the bundle that begins at `first`. It first joins the deferrals that come straight after.
Index end_of_bundle(Core& core, Index first);
// A held node or a deferral is being released.
void leave_bundle(Core& core, Index node) noexcept;
// Gives the follower of a held node, whose entry is running, its own entry.
void pass_entry_on(Core& core, Index held);

// Schedules the parked entries of nodes that have thawed. They go behind what is already on the agenda, and
// keep their order among themselves. Only the first of a bundle is among `nodes`, which this overwrites.
void unpark(Core& core, Scratch<Index>& nodes);

}  // namespace tactus::detail
