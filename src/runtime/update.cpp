#include "core/ending.hpp"
#include "core/report.hpp"
#include "runtime/engine.hpp"

namespace tactus::detail {
namespace {

// Those who wait on work that was cut must still learn of it.
constexpr std::uint32_t watcher_slack = 2;
constexpr std::int64_t budget_per_node = 16;
constexpr std::uint32_t max_reported_cuts = 100;
constexpr Index nodes_worth_fetching = 16'384;

void begin_instant(Core& core) noexcept {
    core.chain.budget = core.config.max_chain_total + (budget_per_node * core.state.nodes.live);
    core.chain.steps = core.chain.cuts = 0;
}

// Calls `report(why)`, but only so often at one instant: a chain that branches is cut in millions of places.
// What the error hook starts is no part of the chain, so that limit also stops a hook that feeds it.
template <class Report>
void report_cut(Core& core, Report report) {
    if (core.chain.cuts == max_reported_cuts) return;
    const char* const more = ++core.chain.cuts == max_reported_cuts ? "; further cuts go unreported" : "";
    const std::uint32_t depth = std::exchange(core.chain.depth, 0);
    report(join(core.memory, {"it is part of a chain that keeps making more work at one instant", more}));
    core.chain.depth = depth;
}

// Whether it was cut.
TACTUS_COLD bool cut(Engine& engine, Entry entry) {
    Core& core = engine.core;
    if ((entry.index & Entry::message_bit) != 0) {
        MessageStore& store = engine.messages.store;
        const Index slot = entry.index & ~Entry::message_bit;
        store.arrive(slot);
        report_cut(core, [&](Piece why) {
            refuse(core, ErrorCode::runaway, {},
                   {"message ", core.names.type_name(store.state.slots[slot].type), " is discarded: ", why});
        });
        store.let_go(slot);
        return true;
    }
    Node& node = core.node(entry.index);
    if (node.kind == KindId::watcher && entry.depth <= core.config.max_chain_depth + watcher_slack)
        return false;
    node.seq = 0;
    const Index work = core.work_of(entry.index);
    const Pin pin(core, work);
    report_cut(core, [&](Piece why) { complain(core, work, ErrorCode::runaway, {why}); });
    end(core, work, failed(Reason::error));
    return true;
}

// A link at a time: first the record, then what that points to, and then what that does.
TACTUS_COLD void fetch_ahead(Engine& engine, Agenda& agenda) noexcept {
    Core& core = engine.core;
    const bool many_nodes = core.state.nodes.live > nodes_worth_fetching;
    // Of more fetches at once, the processor drops some.
    const std::size_t step = many_nodes ? 2 : 4;
    for (const Entry& entry : agenda.coming_within(12, step)) {
        if (entry.index >= Entry::message_bit) {
            TACTUS_PREFETCH(&engine.messages.store.state.slots[entry.index - Entry::message_bit]);
        } else {
            TACTUS_PREFETCH(&core.node(entry.index));
        }
    }
    for (unsigned link = 0; link < 2 && many_nodes; ++link) {
        for (const Entry& entry : agenda.coming_within(link == 0 ? 6 : 2, step)) {
            if (entry.index >= Entry::message_bit) continue;
            const Node& node = core.node(entry.index);
            if (node.seq == entry.seq) core.kind(node.kind).prefetch(node, link);
        }
    }
    agenda.fetched(step);
}

void run_agenda(Engine& engine) {
    Core& core = engine.core;
    Timeline& timeline = core.timeline();
    Flicks instant = core.now(0);
    for (Entry entry{}; timeline.pop(core.update_ends_at, engine, entry);) {
        if (std::exchange(instant, core.now(0)) != core.now(0)) begin_instant(core);
        core.chain.depth = entry.depth + 1;
        if (entry.depth == 0) core.chain.budget += ChainGuard::budget_per_root;
        if (entry.depth > core.config.max_chain_depth && cut(engine, entry)) [[unlikely]]
            continue;
        if (Agenda& agenda = timeline.running_agenda(); agenda.wants_fetch()) fetch_ahead(engine, agenda);
        if ((entry.index & Entry::message_bit) != 0) {
            engine.messages.fire(entry.index & ~Entry::message_bit);
            continue;
        }
        Node& node = core.node(entry.index);
        node.seq = 0;
        const Pin pin(core, entry.index, node);
        core.kind(node.kind).fire(entry.index);
    }
    core.chain.depth = 0;
    timeline.settle(core.update_ends_at);
}

bool has_frame_work(const Engine& engine) noexcept {
    const ActionState& actions = engine.actions.playback.state;
    const FrameState& frames = engine.core.state.frames;
    return actions.batches.rows != 0 || !actions.unbatched.empty() || !frames.entries.empty() ||
           !frames.arrivals.empty();
}

void cancel_doomed(Core& core) {
    if (core.state.doomed.empty()) return;
    Scratch<Index> nodes(core.scratch);
    for (const Handle work : core.state.doomed) nodes.push_back(core.find(work));
    core.state.doomed.clear();
    end_all(core, nodes, cancelled(Reason::requested));
}

}  // namespace

bool check_outside_callbacks(Core& core, const char* call, Where where) {
    return core.callers == 0 ||
           refuse(core, ErrorCode::inside_callback, where, {call, " cannot be called from a callback"});
}

UpdateReport update(Engine& engine, Duration dt, Where where) {
    Core& core = engine.core;
    if (!check_outside_callbacks(core, "update", where) ||
        !check_time(core, dt, "the time of an update", where))
        return {};
    if (dt.flicks() >= max_flicks - core.now(0)) {
        refuse(core, ErrorCode::limit_reached, where, {"a runtime's time ends after 103 years"});
        return {};
    }
    const Calling calling(core);
    ++core.state.frames.number;
    core.update_ends_at = core.now(0) + (core.timeline().clocks[0].paused ? 0 : dt.flicks());
    const std::int64_t seconds_begun = std::min<Flicks>(dt.flicks() / flicks_per_second, 1'000'000) + 1;
    core.loaded_passes_left =
        (Repetition::most + (ChainGuard::budget_per_root * core.state.nodes.live)) * seconds_begun;
    begin_instant(core);
    cancel_doomed(core);
    run_agenda(engine);
    if (has_frame_work(engine)) {
        engine.actions.write_frame();
        run_frame(core);
        run_agenda(engine);
    }
    return std::exchange(core.state.tally, {});
}

}  // namespace tactus::detail
