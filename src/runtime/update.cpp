#include "runtime/engine.hpp"

namespace tactus::detail {
namespace {

// Those who wait on work that was cut must still learn of it.
constexpr std::uint32_t watcher_slack = 2;
constexpr std::uint32_t max_reported_cuts = 100;
constexpr std::int64_t loaded_passes_a_second = 1'000'000;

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
TACTUS_RARE bool cut(Engine& engine, Entry entry) {
    Core& core = engine.core;
    if (entry.is_message()) {
        MessageStore& store = engine.messages.store;
        const MessageIndex slot = entry.message();
        store.arrive(slot);
        const std::string_view name = core.names.type_name(store.state.slots[slot].type());
        report_cut(core, [&](Piece why) {
            refuse(core, ErrorCode::runaway, {}, {"message ", name, " is discarded: ", why});
        });
        store.let_go(slot);
        return true;
    }
    Node& node = core.node(entry.node());
    if (node.kind == KindId::watcher && entry.depth <= core.config.max_chain_depth + watcher_slack)
        return false;
    node.seq = 0;
    const Index work = core.work_of(entry.node());
    const Pin pin(core, work);
    report_cut(core, [&](Piece why) { complain(core, work, ErrorCode::runaway, {why}); });
    end(core, work, failed(Reason::error));
    return true;
}

void run_agenda(Engine& engine) {
    Core& core = engine.core;

    for (Entry entry{}; core.timeline().pop(core.update_ends_at, engine, entry);) {
        core.chain.depth = entry.depth + 1;
        if (entry.depth == 0) core.chain.budget += ChainGuard::budget_per_root;
        if (entry.depth > core.config.max_chain_depth && cut(engine, entry)) continue;
        if (entry.is_message()) {
            engine.messages.fire(entry.message());
            continue;
        }
        const NodeRef node = core.at(entry.node());
        node->seq = 0;
        const Pin pin(core, node);
        core.kind(node->kind).fire(node);
    }
    core.chain.depth = 0;
    core.timeline().settle(core.update_ends_at);
}

void cancel_doomed(Core& core) {
    if (core.state.doomed.empty()) return;
    Scratch<Index> nodes(core.scratch);
    for (const Handle work : core.state.doomed) nodes.push_back(core.find(work));
    core.state.doomed.clear();
    end_all(core, nodes, cancelled(Reason::requested));
}

[[maybe_unused]] void (*check_after_updates)(Engine& engine) = nullptr;

}  // namespace

void call_after_updates(void (*check)(Engine& engine)) noexcept {
    check_after_updates = check;
}

bool check_outside_callbacks(Core& core, const char* call, Where where) {
    return (core.callers == 0 && core.clean_ups == 0) ||
           refuse(core, ErrorCode::inside_callback, where, {call, " cannot be called from a callback"});
}

UpdateReport update(Engine& engine, Duration dt, Where where) {
    Core& core = engine.core;
    if (!check_outside_callbacks(core, "update", where)) return {};
    if (!check_time(core, dt, "the time of an update", where)) return {};
    if (dt.flicks() >= max_flicks - core.now(0)) {
        refuse(core, ErrorCode::limit_reached, where, {"a runtime's time ends after 103 years"});
        return {};
    }
    const Calling calling(core);
    ++core.state.frames.number;
    core.update_ends_at = core.now(0) + (core.timeline().clocks[0].paused ? 0 : dt.flicks());
    const std::int64_t seconds_begun = std::min<Flicks>(dt.flicks() / flicks_per_second, 1'000'000) + 1;
    core.loaded_passes_left =
        (loaded_passes_a_second + (ChainGuard::budget_per_root * core.state.nodes.live)) * seconds_begun;
    engine.begin_instant();
    cancel_doomed(core);
    run_agenda(engine);
    if (NodeKind* plays = core.kinds[static_cast<std::size_t>(KindId::play)]) plays->write_frame();
    run_frame(core);
    run_agenda(engine);
#ifdef TACTUS_ASSERTIONS
    if (check_after_updates != nullptr) check_after_updates(engine);
#endif
    return std::exchange(core.state.tally, {});
}

}  // namespace tactus::detail
