#pragma once

// Entities, clocks, work, and the parts of work are all nodes of one tree, whose edges are ownership.

#include "core/kind_id.hpp"
#include "core/pool.hpp"

namespace tactus::detail {

using Flicks = std::int64_t;

// Sequence numbers order what is due at one instant. Urgent ones come before all ordinary ones.
inline constexpr std::uint64_t first_ordinary_seq = std::uint64_t{1} << 62;
// Set in the number of an entry that comes after all others of its instant. It never outlasts that instant.
inline constexpr std::uint64_t late_seq = std::uint64_t{1} << 61;
// Set while a frozen node's entry is off the agenda; its `due` is then the time that is left.
inline constexpr std::uint64_t parked_seq = std::uint64_t{1} << 63;

// Only a NodeLabel can read or write these.
class LabelBits {
    template <class T>
    friend class NodeLabel;

    std::uint32_t bits_ = 0;
};

// See runtime/scope_claims.cpp.
struct ScopeNumbers {
    static constexpr std::uint32_t never_claimed = UINT32_MAX;

    std::uint32_t rank;    // as of the last save or load
    std::uint32_t loaded;  // how far above its own the serials go of the children that are the runtime's
};

struct Node {
    enum Flag : std::uint8_t {
        paused = 1,      // by a call on this very node
        frozen = 2,      // paused, or held still by what is: see `must_be_frozen`
        begun = 4,       // its hooks may run
        chained = 8,     // it waits for a predecessor
        tied = 16,       // its entity is not its owner's, and counts it as a user
        pinned = 32,     // it is on the call stack
        lingering = 64,  // ended, and released as soon as nothing keeps it
        released = 128,  // the slot is free, and remembers the outcome
    };

    std::uint32_t generation = 0;
    KindId kind = KindId::scope;
    Status status = Status::not_started;  // never `paused` or `expired`
    Reason reason = Reason::none;
    Flag flags{};
    Index parent = 0;
    Index first_child = 0;
    Links<Index> siblings{};  // `next` also links free slots
    Index entity = 0;         // the node of an entity that this cannot outlive; an entity's own
    ClockIndex clock = 0;
    std::uint32_t data = 0;  // the kind's own
    Index first_watcher = 0;
    LabelBits label{};         // the kind's own: see NodeLabel
    std::uint32_t serial = 0;  // never rewound
    union {
        Flicks due = 0;         // while `seq` is not zero
        Links<Index> watchers;  // of a watcher, until its target ends
        Key key;                // of an entity
        ScopeNumbers scope;
    };
    std::uint64_t seq = 0;  // of its one agenda entry, or zero

    [[nodiscard]] bool has(Flag flag) const noexcept { return (flags & flag) != 0; }
    void set(Flag flag, bool on = true) noexcept {
        flags = static_cast<Flag>(on ? flags | flag : flags & ~flag);
    }
    [[nodiscard]] bool ended() const noexcept { return status >= Status::succeeded; }
    [[nodiscard]] Outcome outcome() const noexcept { return {status, reason}; }
};
static_assert(sizeof(Node) == 64 && std::is_trivially_copyable_v<Node>);

// A node, looked up already. It goes wherever an index does.
struct NodeRef {
    std::uint64_t wide_index;  // a whole register, so that passing it needs no masking
    Node* node;

    TACTUS_INLINE operator Index() const noexcept { return Index(wide_index); }
    TACTUS_INLINE bool operator==(Index other) const noexcept { return Index(wide_index) == other; }
    TACTUS_INLINE bool operator==(NodeRef other) const noexcept { return Index(wide_index) == Index(other); }
    Node* operator->() const noexcept { return node; }
    std::uint64_t id() const noexcept { return std::uint64_t{node->generation} << 32 | wide_index; }
};

// What the label of one kind of node holds.
template <class T>
class NodeLabel {
public:
    consteval NodeLabel(KindSet kinds) noexcept : kinds_(kinds) {}

    T operator()(const Node& node) const noexcept {
        TACTUS_ASSERT(kinds_(node.kind));
        return static_cast<T>(node.label.bits_);
    }
    void set(Node& node, T value) const noexcept {
        TACTUS_ASSERT(kinds_(node.kind));
        node.label.bits_ = static_cast<std::uint32_t>(value);
    }

private:
    KindSet kinds_;
};

// The nodes that users count.
struct Census {
    std::uint32_t entities = 0;
    std::uint32_t work = 0;

    void add(KindId kind) noexcept {
        entities += kind == KindId::entity ? 1U : 0U;
        work += is_work(kind) ? 1U : 0U;
    }
    void remove(KindId kind) noexcept {
        entities -= kind == KindId::entity ? 1U : 0U;
        work -= is_work(kind) ? 1U : 0U;
    }
};

// The slots of nodes. They make up ids, so the order of the free ones is logical state.
struct Nodes {
    // The root clock, which owns all that has no other owner.
    static constexpr Index root{1U};
    // Owns every scope, so that a rollback can find them.
    static constexpr Index scopes{2U};
    // How many slots are never handed out: those two, and slot zero.
    static constexpr std::uint32_t fixed = 3;
    // How many slots of ended entities, clocks and work wait before one is used again.
    static constexpr std::uint32_t quarantine = 1024;

    explicit Nodes(Memory& memory) noexcept : slots(memory) {}

    Node& operator[](Index i) noexcept { return slots[i]; }
    const Node& operator[](Index i) const noexcept { return slots[i]; }
    [[nodiscard]] TACTUS_INLINE NodeRef at(Index i) const noexcept {
        return {i, const_cast<Node*>(&slots[i])};
    }

    static constexpr KindSet is_quarantined{
        [](const KindTraits& row) { return row.id != KindId::scope && row.sort != KindTraits::Sort::part; }};

    // The node is blank but for its kind and generation.
    TACTUS_INLINE NodeRef allocate(KindId kind) {
        Index* const free_list = is_quarantined(kind) ? &first_waiting : &first_spare;
        const bool reuses = is_quarantined(kind) ? waiting_count > quarantine : first_spare != 0;
        const Index slot = reuses ? *free_list : slots.push_back({});
        Node& node = slots[slot];
        if (reuses) *free_list = node.siblings.next;
        if (reuses && is_quarantined(kind)) {
            --waiting_count;
            prefetch_lines(&slots[first_waiting]);
        }
        const std::uint32_t generation = node.generation + 1;
        node = {};
        node.generation = generation;
        node.kind = kind;
        ++live;
        if (!is_part(kind)) census.add(kind);
        return {slot, &node};
    }

    TACTUS_INLINE void free(Index slot, Node& node) noexcept {
        node.flags = Node::released;
        --live;
        // A slot whose generations are used up is retired, so that no stale id ever names something new.
        const bool retired = node.generation == UINT32_MAX;
        if (!is_quarantined(node.kind)) {
            if (!retired) node.siblings.next = std::exchange(first_spare, slot);
            return;
        }
        census.remove(node.kind);
        if (retired) return;
        node.siblings.next = 0;
        (waiting_count++ == 0 ? first_waiting : slots[last_waiting].siblings.next) = slot;
        last_waiting = slot;
    }

    // For `link_last` and `unlink`.
    auto siblings() noexcept {
        return [this](Index at) -> Links<Index>& { return slots[at].siblings; };
    }

    [[nodiscard]] std::uint64_t id(Index slot) const noexcept { return at(slot).id(); }
    // The slot that still holds what `id` names, ended or not; else zero.
    [[nodiscard]] TACTUS_INLINE NodeRef recall(std::uint64_t id) const noexcept {
        const Index slot(id);
        return slot < slots.size() && slots[slot].generation == id >> 32 ? at(slot) : at(0);
    }
    // The same, if that has not ended.
    [[nodiscard]] NodeRef find(std::uint64_t id) const noexcept {
        const NodeRef found = recall(id);
        return found->ended() ? at(0) : found;
    }

    // The node after `at` in a walk of the subtree of `top`, parents first; zero after the last.
    [[nodiscard]] Index walk(Index top, Index at, bool descend = true) const noexcept {
        if (descend && slots[at].first_child != 0) return slots[at].first_child;
        while (at != top && slots[at].siblings.next == 0) at = slots[at].parent;
        return at == top ? 0 : slots[at].siblings.next;
    }

    Paged<Node, Index> slots;  // slot zero is an ended scope
    Index first_spare = 0;
    Index first_waiting = 0;
    Index last_waiting = 0;
    std::uint32_t waiting_count = 0;
    std::uint32_t live = 0;
    Census census;
};

}  // namespace tactus::detail
