#include "core/frames.hpp"

#include "core/ending.hpp"

namespace tactus::detail {
namespace {

constexpr auto by_order = [](const FrameEntry& a, const FrameEntry& b) { return a.order < b.order; };

// Several polls of one machine may share an order, and a gap may share it too.
std::size_t position_of(const FrameState& frames, std::uint64_t order, Index node) noexcept {
    const Vec<FrameEntry>& entries = frames.entries;
    if (frames.position < entries.size() && entries[frames.position].node == node) return frames.position;
    const FrameEntry* found = std::ranges::lower_bound(entries, order, {}, &FrameEntry::order);
    while (found->node != node) ++found;
    return static_cast<std::size_t>(found - entries.begin());
}

void admit_arrivals(Core& core) {
    FrameState& frames = core.state.frames;
    std::size_t kept = 0;
    for (FrameEntry arrival : frames.arrivals) {
        const Node& node = core.node(arrival.node);
        if (node.generation != arrival.generation || node.ended()) continue;
        Ticker& ticker = frames.tickers[node.data];
        if (ticker.place != Ticker::Place::arriving) continue;
        ticker.place = Ticker::Place::listed;
        arrival.since = ticker.since;
        arrival.clock = node.clock;
        frames.arrivals[kept++] = arrival;
    }
    frames.arrivals.resize(kept);
    const auto rank = [](const FrameEntry& entry) { return std::pair(entry.order, entry.node); };
    if (!std::ranges::is_sorted(frames.arrivals, by_order)) std::ranges::sort(frames.arrivals, {}, rank);

    // Merges from the back, which is all that there is to do for new work.
    std::size_t old = frames.entries.size();
    frames.entries.resize(old + kept);
    while (!frames.arrivals.empty()) {
        FrameEntry& to = frames.entries[old + frames.arrivals.size() - 1];
        const bool older_is_later = old > 0 && by_order(frames.arrivals.back(), frames.entries[old - 1]);
        to = older_is_later ? frames.entries[--old] : frames.arrivals.pop_back();
    }
}

void tick_poll(Core& core, Index poll, Flicks dt) {
    const Node& node = core.node(poll);
    const Pin pin(core, node.parent);
    core.kind(node.parent).tick(node.parent, poll_cookie(node), dt);
}

}  // namespace

void enlist(Core& core, Index node) {
    const Node& owner = core.node(node);
    Ticker& ticker = core.state.frames.tickers[owner.data];
    if (ticker.place != Ticker::Place::out || owner.has(Node::frozen)) return;
    ticker.place = Ticker::Place::arriving;
    ticker.since = core.now(owner.clock) - ticker.since;
    core.state.frames.arrivals.push_back({ticker.order, 0, node, owner.generation, ticker.process, 0});
}

Flicks time_owed(const Core& core, Index node) noexcept {
    const FrameState& frames = core.state.frames;
    const Node& owner = core.node(node);
    const Ticker& ticker = frames.tickers[owner.data];
    if (ticker.place == Ticker::Place::out) return ticker.since;
    const bool listed = ticker.place == Ticker::Place::listed;
    const Flicks since =
        listed ? frames.entries[position_of(frames, ticker.order, node)].since : ticker.since;
    return std::max<Flicks>(core.now(owner.clock) - since, 0);
}

void delist(Core& core, Index node) noexcept {
    FrameState& frames = core.state.frames;
    const Node& owner = core.node(node);
    Ticker& ticker = frames.tickers[owner.data];
    if (ticker.place == Ticker::Place::out) return;
    if (ticker.place == Ticker::Place::listed) {
        FrameEntry& entry = frames.entries[position_of(frames, ticker.order, node)];
        ticker.since = entry.since;
        entry.node = 0;
        ++frames.gaps;
    }
    ticker.since = std::max<Flicks>(core.now(owner.clock) - ticker.since, 0);
    ticker.place = Ticker::Place::out;
}

void run_frame(Core& core) {
    FrameState& frames = core.state.frames;
    if (frames.entries.empty() && frames.arrivals.empty()) return;
    if (frames.gaps * 8 > frames.entries.size()) {
        frames.entries.erase_if([](const FrameEntry& entry) { return entry.node == 0; });
        frames.gaps = 0;
    }
    admit_arrivals(core);

    const Clocks& clocks = core.timeline().clocks;
    const Store& objects = core.state.objects;
    FrameEntry* const entries = frames.entries.data();
    const std::size_t count = frames.entries.size();
    for (std::size_t i = 0; i < count; ++i) {
        FrameEntry& entry = entries[i];
        const Index node = entry.node;
        if (node == 0) continue;
        const Flicks now = clocks.reading(entry.clock);
        const Flicks dt = now - std::exchange(entry.since, now);
        if (dt == 0 && clocks.stopped(entry.clock)) continue;
        frames.position = i;
        if (entry.process == 0) {
            tick_poll(core, node, dt);
            continue;
        }
        if (i + 8 < count && entries[i + 8].process != 0) prefetch_lines(objects.get(entries[i + 8].process));
        // A process is pinned without touching its node, which would cost a cache miss.
        core.ticking = node;
        Context context({.engine = core.engine,
                         .self = Owner::from_integer(std::uint64_t{entry.generation} << 32 | node.number)});
        objects.type(entry.process)
            ->hooks->on_update(objects.get(entry.process), context, Duration::from_flicks(dt));
        core.ticking = 0;
        if (entry.node == 0 && core.node(node).has(Node::lingering)) clean_up(core, core.at(node));
    }
}

Index add_poll(Core& core, Index parent, std::uint32_t cookie, std::uint64_t order) {
    const Index poll = core.add_part(KindId::poll, parent);
    Node& node = core.node(poll);
    poll_cookie.set(node, cookie);
    node.data = core.state.frames.tickers.add({.order = order != 0 ? order : core.timeline().next_seq++});
    enlist(core, poll);
    return poll;
}

void PollKind::release(NodeRef node) {
    core().state.frames.tickers.remove(core().node(node).data);
}

}  // namespace tactus::detail
