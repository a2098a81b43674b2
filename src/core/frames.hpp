#pragma once

// Per-frame work, in start order.
//
// Only what is awake is in the list, so what sleeps costs nothing. Leaving makes a gap, and joining waits
// until the next frame begins; so the list never moves while it is walked, and stays sorted for searching.

#include "core/kind.hpp"
#include "core/objects.hpp"

namespace tactus::detail {

// The `data` of a process or a poll node.
struct Ticker {
    enum class Place : std::uint8_t { out, arriving, listed };

    std::uint64_t order = 0;  // a sequence number
    Flicks since = 0;         // when out, the time that it is owed; when arriving, the start of its next dt
    Ref process = 0;          // zero for a poll
    Place place = Place::out;
};

struct FrameEntry {
    std::uint64_t order;
    Flicks since;
    Index node;  // zero in a gap
    std::uint32_t generation;
    Ref process;
    ClockIndex clock;
};

struct FrameState {
    explicit FrameState(Memory& memory) noexcept : tickers(memory), entries(memory), arrivals(memory) {}

    Pool<Ticker> tickers;
    Vec<FrameEntry> entries;
    Vec<FrameEntry> arrivals;  // may hold those that left again
    std::size_t gaps = 0;
    std::size_t position = 0;  // of the entry that is running
    std::uint64_t number = 0;  // of the latest update; it depends on the frame rate, so no hash has it
};

// These take a node whose `data` is a ticker, and do nothing if it is in or out already.
void enlist(Core& core, Index node);
void delist(Core& core, Index node) noexcept;
// The time that it would be given if its frame were now.
Flicks time_owed(const Core& core, Index node) noexcept;

void run_frame(Core& core);

// Calls `tick` of `parent` in each frame, until the returned node ends. A poll that is added during the
// per-frame phase is first called in the next; `order` is by default that of now.
Index add_poll(Core& core, Index parent, std::uint32_t cookie = 0, std::uint64_t order = 0);

inline constexpr NodeLabel<std::uint32_t> poll_cookie{KindId::poll};

struct PollKind final : NodeKind {
    explicit PollKind(Core& core) noexcept : NodeKind(core, KindId::poll) {}

    void stop(NodeRef node) override { delist(core(), node); }
    void suspend(Index node) override { delist(core(), node); }
    void resume(Index node) override { enlist(core(), node); }
    void release(NodeRef node) override;
};

}  // namespace tactus::detail
