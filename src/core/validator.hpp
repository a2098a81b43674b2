#pragma once

// Walks the whole state of a runtime after an update, and finds the first thing that is wrong with it. Only
// the tests link this. It changes nothing, takes no memory from the runtime, and follows no link unchecked.

#include "core/core.hpp"

namespace tactus::detail {

struct Finding {
    const char* what = nullptr;  // null if all is well
    std::uint32_t at = 0;        // the node, clock, message or record that it concerns, if any
};

// The checks of the core, and what the layers above need for theirs.
class Validator {
public:
    explicit Validator(const Core& checked);

    // False if this, or anything before it, does not hold.
    bool require(bool holds, const char* what, std::uint32_t at = 0) noexcept {
        if (!holds && ok()) finding_ = {what, at};
        return ok();
    }
    [[nodiscard]] bool ok() const noexcept { return finding_.what == nullptr; }
    [[nodiscard]] Finding finding() const noexcept { return finding_; }

    // This comes first: the other checks take a sound tree for granted.
    void check_tree();
    void check_entities();
    void check_watchers();
    void check_per_frame_work();
    void check_objects();
    // The layers above must have counted their uses of clocks by now.
    void check_clocks();
    // Lists each live entry of a message in `messages`, with its clock in place of its depth.
    void check_agenda(const Liveness& liveness, Vec<Entry>& messages);

    void count_use(ClockIndex clock, std::uint32_t by);
    // The nodes in use, parents first.
    [[nodiscard]] std::span<const Index> nodes() const noexcept { return nodes_; }
    [[nodiscard]] bool in_use(Index node) const noexcept;
    [[nodiscard]] bool in_use(Index node, KindId kind) const noexcept {
        return in_use(node) && core.node(node).kind == kind;
    }

    // A count for each of `size` slots, from zero.
    Vec<std::uint32_t> counts(std::size_t size);
    // Notes that a slot is accounted for, which it must not have been before.
    bool claim(Vec<std::uint32_t>& claims, std::uint32_t slot, const char* otherwise) noexcept {
        return require(slot != 0 && slot < claims.size() && claims[slot]++ == 0, otherwise, slot);
    }
    // Each record is either free, or the `data` of exactly one node of these kinds.
    template <class T>
    void check_pool(const Pool<T>& pool, std::initializer_list<KindId> kinds);
    // One past its last record.
    template <class T>
    static std::size_t size_of(const Pool<T>& pool) noexcept {
        return pool.items_.size();
    }
    // Visits a list that `link_last` made, whose members are all below `size`.
    template <class I, class LinksOf, class Visit>
    void each_in_list(I first, std::size_t size, LinksOf links, Visit visit);

    const Core& core;
    Memory& memory = *std::pmr::new_delete_resource();

private:
    void check_node(Index index);
    void check_free_nodes(Vec<std::uint32_t>& claims);
    void check_clock(ClockIndex clock);
    void check_order(const Agenda& agenda, Vec<std::uint32_t>& chunk_claims);
    void check_entries(ClockIndex clock, const Liveness& liveness, Vec<Entry>& messages);
    void check_sleepers();
    void check_rank(ClockIndex clock, Flicks first_due);

    Finding finding_;
    Vec<Index> nodes_{memory};
    Vec<Entry> entries_{memory};               // scratch
    Vec<std::uint32_t> clock_users_{memory};   // by clock, like the next
    Vec<std::uint32_t> ranks_{memory};         // its live entries among the rivals
    Vec<std::uint32_t> appointments_{memory};  // by node: its live entries
};

template <class T>
void Validator::check_pool(const Pool<T>& pool, std::initializer_list<KindId> kinds) {
    Vec<std::uint32_t> claims = counts(pool.items_.size());
    std::size_t claimed = 0;
    for (RecordIndex at = pool.free_; at != 0 && claim(claims, at, "a record is free twice"); ++claimed)
        std::memcpy(&at, &pool.items_[at], sizeof at);
    for (const Index node : nodes_) {
        if (std::ranges::find(kinds, core.node(node).kind) == kinds.end()) continue;
        claim(claims, core.node(node).data, "a node's record is free, or is another's");
        ++claimed;
    }
    // Record zero stands for none.
    require(claims.empty() || claimed + 1 == claims.size(), "a record is neither free nor in use");
}

template <class I, class LinksOf, class Visit>
void Validator::each_in_list(I first, std::size_t size, LinksOf links, Visit visit) {
    I last = 0;
    for (I at = first; at != 0; at = links(last = at).next) {
        if (!require(at < size && (last == 0 || (at != first && links(at).previous == last)),
                     "the links of a list do not match", at))
            return;
        visit(at);
    }
    require(first == 0 || links(first).previous == last, "a list does not know its last member", first);
}

}  // namespace tactus::detail
