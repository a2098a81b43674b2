#pragma once

#include "persist/state_walk.hpp"

#include <tactus/scope.hpp>

namespace tactus::detail {

struct SnapshotData;

// What a Runtime points to.
struct Engine final : Parts, Liveness {
    Engine(const Config& config, Allocate allocate) : Parts(config, allocate, *this) {}

    // It is the reader of its own timeline: see Timeline::pop.
    [[nodiscard]] bool live(const Entry& entry) const noexcept override {
        return entry.is_message() ? messages.store.live(entry) : core.node(entry.node()).seq == entry.seq;
    }
    void begin_instant() noexcept {
        core.chain.budget =
            core.config.max_chain_total + (ChainGuard::budget_per_node * core.state.nodes.live);
        core.chain.steps = core.chain.cuts = 0;
    }
    TACTUS_INLINE void expect(const Queue<Entry>& coming) const noexcept {
        if (coming.popped() % fetched_at_once == 1 && coming.size() > 2) prefetch(coming);
    }
    void prefetch(Fetched<Entry> coming) const noexcept;

    Scope* first_scope = nullptr;
    std::uint32_t last_ticket = 0;
    SnapshotData* first_snapshot = nullptr;
    WalkScratch walk_scratch{core.memory};
};

UpdateReport update(Engine& engine, Duration dt, Where where);
// For the tests' validator. If assertions are on, every update of every runtime ends by calling `check`.
void call_after_updates(void (*check)(Engine& engine)) noexcept;

// Whether no callback is running; else this refuses `call`.
bool check_outside_callbacks(Core& core, const char* call, Where where);
// The same, as a result.
Result check_outside(Core& core, const char* call, Where where);
// Tells the error hook, if it is a failure; and returns it, in memory that outlives the runtime.
Result announce(Core& core, const Result& result, Where where);

void empty_snapshots(Engine& engine) noexcept;

// The way into the public classes.
struct Internals {
    // The `part` of a Scope's origin, whose node is made when it is first needed.
    static constexpr std::uint32_t scope_part = UINT32_MAX;

    static const Origin& origin(const Starter& starter) noexcept { return starter.origin_; }
    // Not for a Scope, which may have outlived it.
    static Engine& engine(const Starter& starter) noexcept { return *starter.origin_.engine; }
    static Core& core(const Starter& starter) noexcept { return engine(starter).core; }
    // The node of a context, which may have ended; zero if it is released.
    static Index self(const Starter& starter) noexcept { return core(starter).self(starter.origin_); }

    // The origin to start things from. Its engine is null if that is gone.
    static Origin starting_origin(Starter& starter) {
        return starter.origin_.part == scope_part ? scope_origin(static_cast<Scope&>(starter))
                                                  : starter.origin_;
    }
    // Calls `start(engine, launch)`, which returns a handle. `options` has an owner, a clock and a tag.
    static Started start(Starter& starter, Entity entity, const auto& options, Where where, auto start) {
        const Launch launch{
            starting_origin(starter), entity, options.owner, options.clock, options.tag, where};
        const Handle work = launch.origin.engine != nullptr ? start(*launch.origin.engine, launch) : Handle();
        return {work, launch.origin, entity, options.owner, options.clock};
    }

    static Origin scope_origin(Scope& scope);
    static void enter(Scope& scope) noexcept;
    static bool end_node(const Scope& scope);
    static void leave(Scope& scope) noexcept;
    static void forget_node(Scope& scope) noexcept { scope.origin_.self = {}; }
    // After a restore or a load: gives each Scope its node again, and quietly ends those whose Scope is gone.
    static void reunite_scopes(Engine& engine);
    static void abandon_scopes(Engine& engine) noexcept;
};

}  // namespace tactus::detail
