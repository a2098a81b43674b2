// The outline of a walk, and the state that is not nodes: counters and clocks.

#include "persist/state_walk.hpp"

namespace tactus::detail {
namespace {

// No save has less than this for each, so a count that claims more is refused before it takes memory.
constexpr std::size_t bytes_per_clock = 16;
// Leaves any run room to go on counting.
constexpr std::uint64_t max_count = std::uint64_t{1} << 60;

}  // namespace

void StateWalk::visit_all() {
    visit_counters();
    visit_clocks();
    in_tables_ = true;
    for_kinds([&](KindSaver& kind) { kind.visit_tables(*this); });
    in_tables_ = false;
    if (check_fields()) visit_nodes();
    if (!loading() && !checking()) write_tables();
    if (ok() && !checking()) visit_free_nodes();

    Vec<Handle>& doomed = core_.state.doomed;
    list("doomed", doomed.size(), [&](std::size_t i) {
        if (loading()) doomed.push_back({});
        (*this)({}, doomed[i]);
    });
    if (loading() && check_fields()) link_all();
}

void StateWalk::visit_counters() {
    CoreState& state = core_.state;
    Timeline& timeline = state.timeline;
    Flicks now = timeline.clocks.root_time();
    std::uint64_t scheduled = timeline.next_seq - first_ordinary_seq;
    std::uint64_t urgent = timeline.next_urgent_seq - 1;
    std::uint32_t slots = loading() ? 0 : state.nodes.slots.size();
    time("time", now, 0, max_flicks - 1);
    (*this)("paused", timeline.clocks[0].paused)("seed", state.seed)("random", state.random);
    // Only a forged save gets a runtime this far. What could not be loaded again is not written.
    if (std::max({scheduled, urgent, state.frames.number}) > max_count && for_save())
        obstacle("the runtime's counters are used up");
    number("scheduled", scheduled, 0, max_count);
    number("urgent", urgent, 0, max_count);
    number("slots", slots, Nodes::fixed, INT32_MAX);
    if (!hashing()) {
        number("updates", state.frames.number, 0, max_count);
        record("tally", [&tally = state.tally, this] {
            (*this)("succeeded", tally.succeeded)("failed", tally.failed)("cancelled", tally.cancelled);
            (*this)("handled", tally.handled)("unhandled", tally.unhandled)("dropped", tally.dropped);
        });
    }
    if (!loading()) return;
    if (!afford(std::uint64_t{slots} * sizeof(Node))) return;
    timeline.settle(now);
    timeline.changed(0);
    timeline.next_seq = first_ordinary_seq + scheduled;
    timeline.next_urgent_seq = urgent + 1;
    claimed_ = Nodes::fixed;
    state.nodes.slots.grow_to(slots, state.nodes[0]);
    plan_->fates.resize(slots, Fate::kept);
}

void StateWalk::visit_clocks() {
    const Clocks& clocks = core_.timeline().clocks;
    Vec<ClockIndex>& used = own_.clocks;
    used.clear();
    for (ClockIndex clock{1U}; clock < clocks.size(); ++clock) {
        if (clocks[clock].in_use) used.push_back(clock);
    }
    std::ranges::sort(used, {}, [&](ClockIndex clock) { return clocks[clock].born; });
    room_.clock_numbers.resize(clocks.size());
    room_.clock_numbers[0] = 0;
    for (std::uint32_t i = 0; i < used.size(); ++i) room_.clock_numbers[used[i]] = i + 1;
    records("clocks", used.size(), [&](std::size_t i) { visit_clock(loading() ? 0 : used[i]); });
}

void StateWalk::visit_clock(ClockIndex index) {
    Timeline& timeline = core_.timeline();
    ClockRecord saved = loading() ? ClockRecord{} : timeline.clocks[index];
    clock("parent", saved.parent);
    seq("born", saved.born);
    time("anchor", saved.anchor, 0, max_flicks - 1);
    time("parent_anchor", saved.parent_anchor, 0, timeline.clocks.reading(saved.parent));
    real("scale", saved.scale, 0, max_scale);
    real("hold_factor", saved.hold_factor, 0, 1e100);
    (*this)("paused", saved.paused);
    if (!loading()) return;

    const std::uint32_t count = timeline.clocks.size();
    require(saved.born > timeline.clocks[ClockIndex(count - 1)].born, "the clocks are out of order");
    require(timeline.clocks[saved.parent].depth < max_record_depth, "the clocks nest too deep");
    require(count <= plan_->size / bytes_per_clock, "it claims more clocks than it can hold");
    if (!ok()) return;
    index = timeline.add_clock(saved.parent, saved.anchor);
    --timeline.next_seq;
    ClockRecord& added = timeline.clocks[index];
    added.born = saved.born;
    added.parent_anchor = saved.parent_anchor;
    added.scale = saved.scale;
    added.hold_factor = saved.hold_factor;
    added.paused = saved.paused;
    added.rate = Clocks::rate_of(added);
    // Until the nodes are linked, since its users may all be dropped.
    timeline.retain(index);
}

// The slot's node then has its generation, and is otherwise still free.
bool StateWalk::claim(std::uint64_t id) {
    Nodes& nodes = core_.state.nodes;
    const auto slot = static_cast<Index>(id);
    const auto generation = static_cast<std::uint32_t>(id >> 32);
    const bool in_range = slot != 0 && slot < nodes.slots.size() && generation != 0;
    if (!require(in_range && nodes[slot].generation == 0, "an id is out of range, or is there twice"))
        return false;
    nodes[slot].generation = generation;
    ++claimed_;
    return true;
}

}  // namespace tactus::detail
