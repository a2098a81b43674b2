#pragma once

// The order of one machine's deferred messages.
//
// Whether a message needs to be offered, and else which state keeps it, depends only on its type and the
// active states. So messages of one type move between states in groups, whatever their number. A group is
// *kept* by a state, or is *freed* to be offered again.
//
// A group is a treap of its deferrals, by arrival. The backlog is a treap of the groups: first the freed
// ones, by their oldest arrival, and then the kept ones, by state and type. All of it is layout, which a load
// makes anew from the order of the deferrals' nodes and the state that each names.

#include "core/flat_map.hpp"
#include "machine/state_set.hpp"

namespace tactus::detail {

// A group, or a deferral in one.
struct BacklogItem {
    RecordIndex lower = 0;
    RecordIndex higher = 0;
    std::uint64_t key = 0;
    Index deferral = 0;
    // Of a group.
    RecordIndex members = 0;
    TypeId type = 0;
    StateId keeper = no_state;  // while it is freed
};

struct BacklogState {
    explicit BacklogState(Memory& memory) noexcept : items(memory) {}

    Pool<BacklogItem> items;
    std::uint64_t arrivals = 0;
};

// Nothing here looks at a node, or runs user code.
class Backlog {
public:
    // A freed message that is older than all other freed ones.
    struct Turn {
        Index deferral = 0;  // zero if there is none
        std::uint64_t arrival = 0;
    };

    Backlog(BacklogState& state, RecordIndex& groups) noexcept : state_(state), groups_(groups) {}

    [[nodiscard]] bool empty() const noexcept { return groups_ == 0; }
    // It is the newest. With `no_state`, it is freed. Returns its arrival.
    std::uint64_t add(Index deferral, TypeId type, StateId keeper);
    // Takes a message out, unless it is freed and `only_if_kept`. Returns whether it did.
    bool remove(std::uint64_t arrival, TypeId type, bool only_if_kept);
    // Frees what a state keeps, and returns whether that was anything.
    bool free(StateId keeper);
    // The oldest freed message for which `keeper_of(type)` is `no_state`. The freed ones before it are kept
    // by the states that it gives for them.
    template <class KeeperOf>
    Turn next_turn(KeeperOf keeper_of);
    // Has a state keep that message; with `no_state`, forgets it.
    void end_turn(Turn turn, StateId keeper);
    // Gives each group that is kept to the state `counterpart(keeper)`.
    template <class Counterpart>
    void renumber(Counterpart counterpart);
    // Calls `visit(deferral, keeper)` for each, in no order.
    template <class Visit>
    void each(Visit visit) const;
    // Calls `visit(deferral)` for each that a state keeps, if `wanted(type)`; in no order.
    template <class Wanted, class Visit>
    void each_kept(StateId keeper, Wanted wanted, Visit visit) const;
    void clear() noexcept;

    static constexpr std::uint64_t kept_key(StateId keeper, TypeId type) noexcept {
        return first_kept_key | std::uint64_t{keeper} << 32 | type.number;
    }

private:
    static constexpr std::uint64_t first_kept_key = std::uint64_t{1} << 63;

    BacklogItem& item(RecordIndex at) const noexcept { return state_.items[at]; }
    // These work on any treap. Zero is the empty one.
    [[nodiscard]] RecordIndex first(RecordIndex set) const noexcept;
    RecordIndex split_below(RecordIndex& set, std::uint64_t key) noexcept;
    RecordIndex unite(RecordIndex one, RecordIndex other) noexcept;
    RecordIndex take(RecordIndex& set, std::uint64_t key) noexcept;
    template <class Visit>
    void each_in(RecordIndex set, Visit&& visit) const;

    BacklogItem take_group(RecordIndex& set, std::uint64_t key) noexcept;
    void put(RecordIndex members, TypeId type, StateId keeper);
    void keep_older(RecordIndex passed, std::uint64_t arrival);

    BacklogState& state_;
    RecordIndex& groups_;
};

template <class KeeperOf>
Backlog::Turn Backlog::next_turn(KeeperOf keeper_of) {
    Turn turn{.arrival = first_kept_key};
    RecordIndex passed = 0;
    while (turn.deferral == 0 && !empty()) {
        BacklogItem& group = item(first(groups_));
        if (group.key >= first_kept_key) break;
        group.keeper = keeper_of(group.type);
        if (group.keeper == no_state) turn = {item(first(group.members)).deferral, group.key};
        if (group.keeper != no_state) passed = unite(passed, take(groups_, group.key));
    }
    keep_older(passed, turn.arrival);
    return turn;
}

template <class Counterpart>
void Backlog::renumber(Counterpart counterpart) {
    for (RecordIndex old = std::exchange(groups_, 0); old != 0;) {
        const BacklogItem group = take_group(old, item(old).key);
        put(group.members, group.type, group.keeper != no_state ? counterpart(group.keeper) : no_state);
    }
}

template <class Visit>
void Backlog::each(Visit visit) const {
    each_in(groups_, [&](const BacklogItem& group) {
        each_in(group.members, [&](const BacklogItem& member) { visit(member.deferral, group.keeper); });
    });
}

template <class Wanted, class Visit>
void Backlog::each_kept(StateId keeper, Wanted wanted, Visit visit) const {
    each_in(groups_, [&](const BacklogItem& group) {
        if (group.keeper != keeper || !wanted(group.type)) return;
        each_in(group.members, [&](const BacklogItem& member) { visit(member.deferral); });
    });
}

template <class Visit>
void Backlog::each_in(RecordIndex set, Visit&& visit) const {
    for (; set != 0; set = item(set).higher) {
        each_in(item(set).lower, visit);
        visit(item(set));
    }
}

}  // namespace tactus::detail
