#pragma once

#include "persist/state_walk.hpp"

#include <tactus/detail/intake.hpp>
#include <tactus/scope.hpp>

namespace tactus {
class AnyRecorder;
}

namespace tactus::detail {

struct SnapshotData;

// The scopes that came from a save and have no Scope object, in a list for each name.
struct UnclaimedScopes {
    struct Link {
        Owner node;
        std::uint32_t next;   // a position, plus one
        std::uint32_t skips;  // how many scopes of its name are to be made before its own
    };

    explicit UnclaimedScopes(Memory& memory) noexcept : links(memory), first(memory) {}

    Vec<Link> links;
    FlatMap<std::uint64_t, std::uint32_t> first;  // by label
};

// A recorder, as a runtime sees it. A game without one links none of its code.
class IntakeWatcher {
public:
    // See the function of this name.
    virtual bool begin_drain(Controller& runtime) = 0;
    // It is about to be taken in.
    virtual void note(const Intake& intake, Where where) = 0;
    [[nodiscard]] virtual AnyRecorder& recorder() const noexcept = 0;

protected:
    ~IntakeWatcher() = default;
};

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
    UnclaimedScopes unclaimed_scopes{core.memory};
    Vec<Scope*> scope_scratch{core.memory};
    Queue<Ref> after_update{core.memory};
    Ref load_hook = 0;
    SnapshotData* first_snapshot = nullptr;
    WalkScratch walk_scratch{core.memory};
    IntakeWatcher* recorder = nullptr;
    std::uint64_t replacements = 0;  // loads and restores
};

UpdateReport update(Engine& engine, Duration dt, Where where);
void run_after_update(Engine& engine, Runtime& runtime);
// This runs users' destructors.
void forget_after_update(Engine& engine) noexcept;
// For the tests' validator. If assertions are on, every update of every runtime ends by calling `check`.
// Returns the one before.
using UpdateCheck = void (*)(Engine& engine);
UpdateCheck call_after_updates(UpdateCheck check) noexcept;

inline constexpr const char* not_from_callbacks =
    " cannot be called from a callback; call it from one of after_update";
// Whether no callback is running; else this refuses `call`.
bool check_outside_callbacks(Core& core, const char* call, Where where);
// The same, as a result.
Result check_outside(Core& core, const char* call, Where where);
// Tells the error hook, if it is a failure; and returns it, in memory that outlives the runtime.
Result announce(Core& core, const Result& result, Where where);

void empty_snapshots(Engine& engine) noexcept;
// After a load: keeps the store that was replaced for as long as a snapshot was taken of it.
void keep_for_snapshots(Engine& engine, Store& replaced);
// Adds the latest cue of each snapshot.
void list_latest_cues(const Engine& engine, Scratch<std::uint64_t>& latest);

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
            starting_origin(starter), entity, options.owner, options.clock, options.tag, where,
            options.transient};
        const Handle work = launch.origin.engine != nullptr ? start(*launch.origin.engine, launch) : Handle();
        return {work, launch.origin, entity, options.owner, options.clock, options.transient};
    }

    // intake.cpp
    static bool carry_out(Controller& runtime, const Intake& intake, Where where);

    // scope.cpp
    static Origin scope_origin(Scope& scope);
    static void enter(Scope& scope) noexcept;
    static bool end_node(const Scope& scope);
    static void leave(Scope& scope) noexcept;
    static void forget_node(Scope& scope) noexcept { scope.origin_.self = {}; }
    static void abandon_scopes(Engine& engine) noexcept;

    // scope_claims.cpp
    // Before a save.
    static void rank_scopes(Engine& engine);
    // After a load, and before `reunite_scopes`.
    static void mark_loaded_work(Core& core) noexcept;
    static void claim_by_rank(Engine& engine);
    // After a restore or a load: gives each Scope its node again, and quietly ends those whose Scope is gone.
    static void reunite_scopes(Engine& engine);
    // Gives a Scope without a node the first unclaimed one of its name. False if there is none.
    static bool claim_unclaimed(Scope& scope) noexcept;
    static void claim(Scope& scope, Index node) noexcept;
    template <class Visit>
    static void each_ranked(Engine& engine, Visit visit);
};

}  // namespace tactus::detail
