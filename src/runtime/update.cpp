#include "runtime/engine.hpp"

namespace tactus::detail {
namespace {

// Those who wait on work that was cut must still learn of it.
constexpr std::uint32_t watcher_slack = 2;
constexpr std::uint32_t max_reported_cuts = 100;
constexpr const char* in_a_chain = "it is part of a chain that keeps making more work at one instant";

// Calls `report(why)`, but only so often at one instant: a chain that branches is cut in millions of places.
// What the error hook starts is no part of the chain, so that limit also stops a hook that feeds it.
template <class Report>
void report_cut(Core& core, const char* cause, Report report) {
    if (core.chain.cuts == max_reported_cuts) return;
    const char* const more = ++core.chain.cuts == max_reported_cuts ? "; further cuts go unreported" : "";
    const std::uint32_t depth = std::exchange(core.chain.depth, 0);
    report(join(core.memory, {cause, more}));
    core.chain.depth = depth;
}

// Whether it was cut.
TACTUS_RARE bool cut(Engine& engine, Entry entry, const char* cause) {
    Core& core = engine.core;
    if (entry.is_message()) {
        MessageStore& store = engine.messages.store;
        const MessageIndex slot = entry.message();
        store.arrive(slot);
        const std::string_view name = core.names.type_name(store.state.slots[slot].type());
        report_cut(core, cause, [&](Piece why) {
            refuse(core, ErrorCode::runaway, {}, {"message ", name, " is discarded: ", why});
        });
        store.let_go(slot);
        return true;
    }
    Node& node = core.node(entry.node());
    if (node.kind == KindId::watcher && entry.depth <= core.config.max_chain_depth + watcher_slack)
        return false;
    const Index work = core.work_of(entry.node());
    // A part of an entity makes no more work.
    if (!is_work(core.node(work).kind)) return false;
    node.seq = 0;
    const Pin pin(core, work);
    report_cut(core, cause, [&](Piece why) { complain(core, work, ErrorCode::runaway, {why}); });
    end(core, work, failed(Reason::error));
    return true;
}

TACTUS_RARE bool cut_if_too_busy(Engine& engine, Entry entry) {
    Core& core = engine.core;
    const bool allowed =
        entry.is_message()
            ? core.budget.overdraw(engine.messages.store.state.slots[entry.message()].type(), core.now(0))
            : core.budget.overdraw(core.work_of(entry.node()), 1, core.now(0));
    return !allowed && cut(engine, entry, WorkBudget::excuse);
}

void run_agenda(Engine& engine) {
    Core& core = engine.core;

    for (Entry entry{}; core.timeline().pop(core.update_ends_at, engine, entry);) {
        core.chain.depth = entry.depth + 1;
        if (entry.depth == 0) core.chain.budget += ChainGuard::budget_per_root;
        if (entry.depth > core.config.max_chain_depth && cut(engine, entry, in_a_chain)) continue;
        if (!core.budget.spend(1) && cut_if_too_busy(engine, entry)) continue;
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

UpdateCheck check_after_updates = nullptr;

}  // namespace

UpdateCheck call_after_updates(UpdateCheck check) noexcept {
    return std::exchange(check_after_updates, check);
}

bool check_outside_callbacks(Core& core, const char* call, Where where) {
    return !core.in_callback() || refuse(core, ErrorCode::inside_callback, where, {call, not_from_callbacks});
}

// One that is asked for meanwhile waits for the next update.
void run_after_update(Engine& engine, Runtime& runtime) {
    Core& core = engine.core;
    if (core.in_callback()) return;
    const RuntimeRef argument{&runtime};
    for (std::size_t left = engine.after_update.size(); left != 0 && !engine.after_update.empty(); --left) {
        const Ref callback = *engine.after_update.begin();
        engine.after_update.pop_front();
        core.call(callback, core.context(Index{}), &argument);
        const Calling calling(core);
        core.names.library.free(in_store(callback));
    }
}

void forget_after_update(Engine& engine) noexcept {
    while (!engine.after_update.empty()) {
        const Ref callback = *engine.after_update.begin();
        engine.after_update.pop_front();
        engine.core.names.library.free(in_store(callback));
    }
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
    core.budget.renew(core.config.max_update_work, core.now(0));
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
