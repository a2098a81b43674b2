#pragma once

// What every layer shares: the rewindable state, the names, and the table of kinds. The operations on it are
// in the headers beside this one: starting, ending, pausing, watchers, frames and reports.

#include "core/bundles.hpp"
#include "core/frames.hpp"
#include "core/registry.hpp"
#include "core/runtime_memory.hpp"
#include "core/timeline.hpp"
#include "core/vigils.hpp"
#include "core/work_budget.hpp"

#include <tactus/runtime.hpp>

namespace tactus::detail {

// Where work was started, and its tag: see Registry::number_of.
inline constexpr NodeLabel<std::uint32_t> site_and_tag{is_work};

// The `data` of an entity. Its node has its key.
struct EntityRecord {
    std::uint64_t random = 0;
    std::uint32_t users = 0;  // nodes that are tied to it, and not yet released
    Ref name = 0;
    RecordIndex first_farewell = 0;  // zero while it is alive
    // Kept by the layers above.
    std::uint32_t listened = 0;  // a bit for each list of listeners that it may have
    RecordIndex first_member = 0;
    Index first_claim = 0;
    Index machine = 0;  // the node of the one without a name
    RecordIndex first_named_machine = 0;
    Ref variables = 0;
};

// The named machines of an entity that have not ended are in a list, oldest first.
struct NamedMachine {
    RecordIndex next = 0;
    Index node = 0;
    TextId name = 0;
    std::uint64_t order = 0;  // a sequence number
};

// A callback that waits for an entity to be released: see owners.hpp.
struct Farewell {
    Links<RecordIndex> links{};
    Ref callback = 0;
    bool comes_last = false;
};

// The `data` of a cooldown.
struct Cooldown {
    Flicks time = 0;  // for each charge to come back
    std::uint32_t charges = 1;
    std::uint32_t spent = 0;
};

// The `data` of an observer.
struct Observer {
    Entity subject{};
    Ref callback = 0;
    bool of_rests = false;
    bool of_destruction = false;  // of its own entity; it has no watcher for that
};

// A key for what an entity has under a name.
constexpr std::uint64_t name_on_entity(Index entity, TextId name) noexcept {
    return std::uint64_t{entity} << 32 | name.number;
}

// All of the core that is rewound. Assigning copies it, and moving swaps it.
struct CoreState {
    explicit CoreState(Memory& memory) : doomed(memory) {}

    Vec<Handle> doomed;  // to be cancelled when the next update begins
    Nodes nodes{doomed.memory()};
    Timeline timeline{doomed.memory()};
    Store objects{doomed.memory()};
    Pool<EntityRecord> entities{doomed.memory()};
    Pool<Observer> observers{doomed.memory()};
    FrameState frames{doomed.memory()};
    BundleState bundles{doomed.memory()};
    VigilState watched{doomed.memory()};
    Pool<NamedMachine> named_machines{doomed.memory()};
    Pool<Cooldown> cooldowns{doomed.memory()};
    FlatMap<std::uint64_t, Index> cooldown_nodes{doomed.memory()};  // by `name_on_entity`

    std::uint64_t seed = 0;  // of the streams of entities yet to be made
    std::uint64_t random = 0;
    UpdateReport tally{};
};

// Cuts chains of work that keep making more work at one instant.
struct ChainGuard {
    std::uint32_t depth = 0;  // of what is scheduled for now by what is running; zero outside the agenda
    std::int64_t budget = 0;  // of such entries at this instant
    std::uint32_t steps = 0;  // of clocks, from callbacks, at this instant
    std::uint32_t cuts = 0;   // at this instant

    static constexpr std::int64_t budget_per_node = 16;
    static constexpr std::int64_t budget_per_root = 64;  // an entry that is no part of a chain
};

// A clean-up that waits for the stack to unwind: of a node that has ended, or else of an object.
struct Postponed {
    Index node = 0;
    Ref object = 0;
};

struct NamedQuantity;

// What a mark gives its handler: an object, or the fields of one.
struct MarkData {
    Ref object = 0;
    const std::span<const NamedQuantity>* fields = nullptr;
};

struct Core : Fixed {
    Core(const Config& settings, Allocate allocate, Engine& owner);

    // ---- Nodes

    TACTUS_INLINE Node& node(Index i) noexcept { return state.nodes[i]; }
    [[nodiscard]] const Node& node(Index i) const noexcept { return state.nodes[i]; }
    // The oldest child that has not ended and is wanted, or zero.
    [[nodiscard]] Index live_child(Index parent, std::predicate<const Node&> auto is_wanted) const noexcept {
        Index at = node(parent).first_child;
        while (at != 0 && (!is_wanted(node(at)) || node(at).ended())) at = node(at).siblings.next;
        return at;
    }
    [[nodiscard]] Index live_child(Index parent, KindId kind) const noexcept {
        return live_child(parent, [kind](const Node& child) { return child.kind == kind; });
    }
    static Node& node(NodeRef known) noexcept { return *known.node; }
    [[nodiscard]] TACTUS_INLINE NodeRef at(Index i) const noexcept { return state.nodes.at(i); }
    static NodeRef at(NodeRef known) noexcept { return known; }
    [[nodiscard]] NodeKind& kind(KindId id) const noexcept {
        TACTUS_ASSERT(kinds[static_cast<std::size_t>(id)] != nullptr);
        return *kinds[static_cast<std::size_t>(id)];
    }
    [[nodiscard]] NodeKind& kind(auto i) const noexcept { return kind(node(i).kind); }
    [[nodiscard]] EntityRecord& entity(auto entity) const noexcept {
        TACTUS_ASSERT(node(entity).kind == KindId::entity && !node(entity).has(Node::released));
        return const_cast<EntityRecord&>(state.entities[node(entity).data]);
    }
    // Clean-up hooks still get the key of an entity that has ended.
    [[nodiscard]] Key key(Entity id) const noexcept {
        const NodeRef found = state.nodes.recall(id.integer());
        return found->kind == KindId::entity && !found->has(Node::released) ? found->key : 0;
    }

    // Zero gives a null id.
    template <class IdType>
    [[nodiscard]] IdType id(auto i) const noexcept {
        return IdType::from_integer(at(i).id());
    }
    // The node of a context, which may have ended; node zero if it is released.
    [[nodiscard]] TACTUS_INLINE NodeRef self(const Origin& origin) const noexcept {
        const NodeRef found = state.nodes.recall(origin.self.integer());
        return found->has(Node::released) ? at(0) : found;
    }
    // The node that an id names, if that has not ended and is of the id's sort; else zero.
    [[nodiscard]] NodeRef find(Owner id) const noexcept {
        const NodeRef found = find(id, can_own);
        return found == Nodes::scopes ? at(0) : found;
    }
    [[nodiscard]] TACTUS_INLINE NodeRef find(Entity id) const noexcept { return find(id, KindId::entity); }
    [[nodiscard]] NodeRef find(Clock id) const noexcept {
        return id ? find(id, KindId::clock) : at(Nodes::root);
    }
    [[nodiscard]] NodeRef find(Handle id) const noexcept { return find(id, is_work); }
    [[nodiscard]] TACTUS_INLINE NodeRef find(Owner id, KindSet wanted) const noexcept {
        const NodeRef found = state.nodes.recall(id.integer());
        return wanted(found->kind) && !found->ended() ? found : at(0);
    }
    // The same, but null if there is none.
    [[nodiscard]] TACTUS_INLINE Node* find_node(Entity id) const noexcept {
        const NodeRef found = state.nodes.recall(id.integer());
        return found->kind == KindId::entity && !found->ended() ? found.node : nullptr;
    }

    // The work that a part belongs to; any other node itself.
    [[nodiscard]] NodeRef work_of(auto part) const noexcept {
        NodeRef found = at(part);
        while (is_part(found->kind)) found = at(found->parent);
        return found;
    }

    // A node under `parent`. Its `entity` and `clock` are as given, with no tie made.
    TACTUS_INLINE NodeRef add_node(KindId id, auto parent, Index entity, ClockIndex clock) {
        const NodeRef added = add_child(id, at(parent), entity, clock);
        if (id == KindId::entity) peak.entities = std::max(peak.entities, state.nodes.census.entities);
        if (is_work(id)) peak.work = std::max(peak.work, state.nodes.census.work);
        timeline().retain(clock);
        return added;
    }
    // A running part of `parent`, with its entity and clock.
    TACTUS_INLINE NodeRef add_part(KindId id, auto parent) {
        TACTUS_ASSERT(is_part(id));
        const NodeRef added = add_child(id, at(parent), node(parent).entity, node(parent).clock);
        added->status = Status::running;
        return added;
    }

    // ---- Time

    Timeline& timeline() noexcept { return state.timeline; }
    [[nodiscard]] const Timeline& timeline() const noexcept { return state.timeline; }
    [[nodiscard]] Flicks now(ClockIndex clock) const noexcept { return state.timeline.now(clock); }

    // Puts an entry on the agenda, and returns when it is due.
    TACTUS_INLINE Flicks enter(ClockIndex clock, std::uint32_t index, Flicks delay, std::uint64_t seq) {
        TACTUS_ASSERT(delay >= 0 && delay <= max_flicks);
        const Flicks start = now(clock);
        timeline().push(clock, {start + delay, seq, index, delay == 0 ? extend_chain() : 0}, start);
        return start + delay;
    }

    // The depth of a new entry that is due now.
    std::uint32_t extend_chain() noexcept {
        if (chain.depth == 0) return 0;
        return --chain.budget >= 0 ? chain.depth : std::max(chain.depth, config.max_chain_depth + 1);
    }
    // Makes `fire` be called after `delay` on the node's clock, instead of any earlier appointment. For a
    // frozen node, the delay starts when it thaws.
    void schedule(Index i, Flicks delay) { schedule(at(i), delay); }
    void schedule(NodeRef due, Flicks delay);
    // The same, for now and ahead of everything ordinary.
    void schedule_urgently(NodeRef due);
    void schedule_urgently(Index i) { schedule_urgently(at(i)); }
    void schedule(NodeRef due, Flicks delay, std::uint64_t seq);
    TACTUS_INLINE void unschedule(Node& due) {
        if (due.seq == 0) return;
        if (std::exchange(due.seq, 0) < parked_seq) timeline().cancelled(due.clock);
    }
    [[nodiscard]] Flicks time_left(const Node& due) const noexcept {
        TACTUS_ASSERT(due.seq != 0);
        return due.seq >= parked_seq ? due.due : std::max<Flicks>(due.due - now(due.clock), 0);
    }

    // ---- Objects, of the state or permanent

    [[nodiscard]] void* object(Ref ref) const noexcept { return store_of(ref).get(in_store(ref)); }
    template <class T>
    [[nodiscard]] T& object(Ref ref) const noexcept {
        return *static_cast<T*>(object(ref));
    }
    // Null for raw bytes.
    [[nodiscard]] const Type* type_of(Ref ref) const noexcept { return store_of(ref).type(in_store(ref)); }
    // Zero for an empty source.
    Ref keep(const Source& source) {
        return source.type == nullptr ? Ref(source.kept) : state.objects.make(source);
    }
    Ref keep_for_good(const Source& source) {
        return source.type == nullptr ? Ref(source.kept) : as_permanent(names.library.make(source));
    }
    // Runs a destructor, which is user code. Zero and permanent references are ignored.
    void discard(Ref ref) noexcept {
        if (ref != 0 && ref < permanent_bit) state.objects.free(ref);
    }
    // A named function's name, else the type's.
    [[nodiscard]] std::string_view object_name(Ref ref) const noexcept;
    // Zero for an empty text.
    Ref keep_text(std::string_view text);
    [[nodiscard]] std::string_view text(Ref ref) const noexcept;

    // ---- Watched conditions

    [[nodiscard]] Vigil& vigil(auto vigil) noexcept {
        TACTUS_ASSERT(node(vigil).kind == KindId::vigil);
        return state.watched.vigils[node(vigil).data];
    }
    [[nodiscard]] TACTUS_INLINE bool is_anything_watched() const noexcept {
        return state.watched.subjects.size() != 0;
    }
    // Something has been read, perhaps by a condition.
    TACTUS_INLINE void note_read(const Subject& subject) {
        if (noting && (reads.empty() || reads.back().subject != subject || reads.size() == reads_before))
            [[unlikely]]
            reads.push_back({subject});
    }
    TACTUS_INLINE void changed(const Subject& subject) {
        if (is_anything_watched()) [[unlikely]]
            wake(*this, subject);
    }

    // ---- Calling the user

    [[nodiscard]] bool in_callback() const noexcept { return callers != 0 || clean_ups != 0; }
    [[nodiscard]] Context context(auto self, Entity subject = {}, std::uint32_t part = 0) const noexcept {
        return Context({.engine = engine, .self = id<Owner>(self), .subject = subject, .part = part});
    }
    // The callback's own bool, or true. If it throws, its work has failed, and this is false.
    bool call(Ref callback, Context&& context, const void* argument = nullptr, void* result = nullptr) const {
        return type_of(callback)->invoke(object(callback), context, argument, result);
    }
    [[nodiscard]] bool tracing() const noexcept { return !tracers.empty(); }

    Config config;
    mutable RuntimeMemory memory;  // it ends with the runtime: see `source`
    Engine* engine;
    Registry names{memory};
    CoreState state{memory};
    std::array<NodeKind*, kind_count> kinds{};  // null for those of a layer that was never used

    ChainGuard chain;
    WorkBudget budget{memory};
    Census peak;
    Flicks update_ends_at = 0;     // on the root clock
    Index ticking = 0;             // the process that is running without a Pin, and counts as pinned
    std::uint32_t callers = 0;     // with the next, not zero while any user code may be on the stack
    std::uint32_t clean_ups = 0;   // that are on the stack
    bool replays = false;          // a recorder is loading one of its saves
    bool quiet = false;            // what ends now runs no hooks
    bool closing = false;          // the runtime is being destroyed, so no property is written
    bool reporting = false;        // the error hook is running
    bool noting = false;           // a condition is running, whose reads are wanted
    std::size_t reads_before = 0;  // those of `reads` that are not its own
    std::uint32_t last_serial = 0;
    Ref error_hook = 0;
    Ref mark_hook = 0;
    FlatMap<std::uint64_t, Ref> mark_handlers{memory};  // by name
    Vec<TextId> handled_marks{memory};                  // those names
    // Calls one, with the mark's data. It is set with the first, so that other games do not carry its code.
    void (*call_mark_handler)(Core& core, Ref handler, Context&& context, const MarkData& data) = nullptr;
    // It is `wake_readers`, once there can be vigils, for the same reason.
    void (*wake)(Core& core, const Subject& subject) = nullptr;
    Pool<Farewell> farewells{memory};
    Vec<Tracer*> tracers{memory};
    Vec<Index> scratch{memory};
    Vec<NodeRef> ending{memory};  // scratch too
    Vec<Postponed> postponed{memory};
    Vec<std::uint64_t> id_scratch{memory};
    Vec<std::uint32_t> number_scratch{memory};
    Vec<Read> reads{memory};  // scratch too
    // Set if the config requires work to be fit for capture. It reports why, and returns false, if not.
    bool (*admit)(Core& core, Index work) = nullptr;

private:
    void book(NodeRef due, Flicks delay, std::uint64_t seq);
    TACTUS_INLINE NodeRef add_child(KindId id, NodeRef parent, Index entity, ClockIndex clock) {
        TACTUS_ASSERT(!parent.node->has(Node::released));
        const NodeRef added = state.nodes.allocate(id);
        Node& child = *added.node;
        child.parent = Index(parent);
        child.entity = entity;
        child.clock = clock;
        child.serial = ++last_serial;
        child.set(Node::frozen, !has_own_life(id) && parent.node->has(Node::frozen));
        link_last(parent.node->first_child, added, state.nodes.siblings());
        return added;
    }
    [[nodiscard]] const Store& store_of(Ref ref) const noexcept {
        return ref >= permanent_bit ? names.library : state.objects;
    }
};

// Marks that user code may be on the stack.
class Calling : Fixed {
public:
    explicit Calling(Core& core) noexcept : core_(core) { ++core.callers; }
    ~Calling() { --core_.callers; }

private:
    Core& core_;
};

// While this lives, what is read goes on `core.reads`, if that is `wanted`.
class Noting : Fixed {
public:
    Noting(Core& core, bool wanted) noexcept
        : core_(core),
          outer_(std::exchange(core.noting, wanted)),
          outer_before_(std::exchange(core.reads_before, core.reads.size())) {}
    ~Noting() {
        core_.noting = outer_;
        core_.reads_before = outer_before_;
    }

private:
    Core& core_;
    bool outer_;
    std::size_t outer_before_;
};

// Gives an empty state its root and its folder of scopes.
void plant_roots(CoreState& state);

// The next number of a SplitMix64 stream.
inline std::uint64_t draw(std::uint64_t& stream) noexcept {
    return mix(stream += 0x9E3779B97F4A7C15U);
}

// From 0 up to 1.
constexpr double share_of_random(std::uint64_t bits) noexcept {
    return static_cast<double>(bits >> 11) * 0x1p-53;
}

}  // namespace tactus::detail
