#include "machine/backlog.hpp"

namespace tactus::detail {

// ---- Treaps. An item is above those whose keys have a lower `mix`, which keeps the depth logarithmic.

RecordIndex Backlog::first(RecordIndex set) const noexcept {
    TACTUS_ASSERT(set != 0);
    while (item(set).lower != 0) set = item(set).lower;
    return set;
}

// Takes out the items whose keys are below `key`, and returns them.
RecordIndex Backlog::split_below(RecordIndex& set, std::uint64_t key) noexcept {
    RecordIndex below = 0;
    RecordIndex* low_end = &below;
    for (RecordIndex* link = &set; *link != 0;) {
        BacklogItem& top = item(*link);
        if (top.key >= key) {
            link = &top.lower;
            continue;
        }
        *low_end = std::exchange(*link, std::exchange(top.higher, 0));
        low_end = &top.higher;
    }
    return below;
}

// No key is in both.
RecordIndex Backlog::unite(RecordIndex one, RecordIndex other) noexcept {
    if (one == 0 || other == 0) return one | other;
    if (mix(item(one).key) < mix(item(other).key)) std::swap(one, other);
    BacklogItem& top = item(one);
    top.lower = unite(top.lower, split_below(other, top.key));
    top.higher = unite(top.higher, other);
    return one;
}

// Takes out the item with that key, as a treap of its own; zero if there is none.
RecordIndex Backlog::take(RecordIndex& set, std::uint64_t key) noexcept {
    RecordIndex* link = &set;
    while (*link != 0 && item(*link).key != key)
        link = key < item(*link).key ? &item(*link).lower : &item(*link).higher;
    if (*link == 0) return 0;
    BacklogItem& found = item(*link);
    return std::exchange(*link, unite(std::exchange(found.lower, 0), std::exchange(found.higher, 0)));
}

// ---- Groups

// It has no members if there is none with that key.
BacklogItem Backlog::take_group(RecordIndex& set, std::uint64_t key) noexcept {
    const RecordIndex found = take(set, key);
    if (found == 0) return {};
    const BacklogItem group = item(found);
    state_.items.remove(found);
    return group;
}

// Freed groups of one type stay apart, and come together when they are kept again.
void Backlog::put(RecordIndex members, TypeId type, StateId keeper) {
    if (members == 0) return;
    const std::uint64_t key = keeper != no_state ? kept_key(keeper, type) : item(first(members)).key;
    members = unite(take_group(groups_, key).members, members);
    groups_ =
        unite(groups_, state_.items.add({.key = key, .members = members, .type = type, .keeper = keeper}));
}

std::uint64_t Backlog::add(Index deferral, TypeId type, StateId keeper) {
    put(state_.items.add({.key = ++state_.arrivals, .deferral = deferral}), type, keeper);
    return state_.arrivals;
}

bool Backlog::remove(std::uint64_t arrival, TypeId type, bool only_if_kept) {
    std::uint64_t key = 0;  // of its group
    each_in(groups_, [&](const BacklogItem& group) {
        RecordIndex at = group.type == type ? group.members : 0;
        while (at != 0 && item(at).key != arrival)
            at = arrival < item(at).key ? item(at).lower : item(at).higher;
        if (at != 0) key = group.key;
    });
    if (key == 0 || (only_if_kept && key < first_kept_key)) return false;
    BacklogItem group = take_group(groups_, key);
    state_.items.remove(take(group.members, arrival));
    put(group.members, group.type, group.keeper);
    return true;
}

bool Backlog::free(StateId keeper) {
    const RecordIndex before = split_below(groups_, kept_key(keeper, 0));
    RecordIndex own = split_below(groups_, kept_key(keeper + 1, 0));
    groups_ = unite(before, groups_);
    const bool any = own != 0;
    while (own != 0) {
        const BacklogItem group = take_group(own, item(own).key);
        put(group.members, group.type, no_state);
    }
    return any;
}

// Each of the groups that were passed over names its new keeper. Its members after `arrival` stay freed,
// since the states may have changed by their turn.
void Backlog::keep_older(RecordIndex passed, std::uint64_t arrival) {
    while (passed != 0) {
        BacklogItem group = take_group(passed, item(passed).key);
        put(split_below(group.members, arrival), group.type, group.keeper);
        put(group.members, group.type, no_state);
    }
}

void Backlog::end_turn(Turn turn, StateId keeper) {
    BacklogItem group = take_group(groups_, turn.arrival);
    const RecordIndex offered = take(group.members, turn.arrival);
    TACTUS_ASSERT(offered != 0 && item(offered).deferral == turn.deferral);
    put(group.members, group.type, no_state);
    if (keeper != no_state) return put(offered, group.type, keeper);
    state_.items.remove(offered);
}

void Backlog::clear() noexcept {
    while (!empty()) {
        RecordIndex members = take_group(groups_, item(groups_).key).members;
        while (members != 0) state_.items.remove(take(members, item(members).key));
    }
}

}  // namespace tactus::detail
