#include "core/bundles.hpp"

#include "core/core.hpp"

namespace tactus::detail {
namespace {

// The bundle that has `end` at either end, even if that is alone.
Bundle bundle_at(const Core& core, Index end) noexcept {
    const BundleState& state = core.state.bundles;
    if (const RecordIndex record = state.by_end.find(end)) return state.records[record];
    const std::uint64_t seq = core.node(end).seq & ~parked_seq;
    return {.first = end, .last = end, .first_seq = seq, .last_seq = seq};
}

// The same, and forgets it.
Bundle take_bundle(Core& core, Index end) noexcept {
    BundleState& state = core.state.bundles;
    const Bundle bundle = bundle_at(core, end);
    if (bundle.first == bundle.last) return bundle;
    state.records.remove(state.by_end.find(end));
    state.by_end.erase(bundle.first);
    state.by_end.erase(bundle.last);
    return bundle;
}

void put_bundle(Core& core, const Bundle& bundle) {
    if (bundle.first == bundle.last) return;
    BundleState& state = core.state.bundles;
    const RecordIndex record = state.records.add(bundle);
    state.by_end.set(bundle.first, record);
    state.by_end.set(bundle.last, record);
}

// `first` begins a bundle, and the sibling before it ends another.
void join_to_previous(Core& core, Index first) {
    const Bundle front = take_bundle(core, core.node(first).siblings.previous);
    const Bundle back = take_bundle(core, first);
    put_bundle(
        core, {front.first, back.last, front.followers + 1 + back.followers, front.first_seq, back.last_seq});
}

// Makes a parked held node, whose new number is `seq`, follow the sibling before it, if that is a held node
// too and is on the agenda before it.
bool try_to_follow(Core& core, Index held, std::uint64_t seq) {
    Node& node = core.node(held);
    const Index previous = core.node(node.parent).first_child != held ? node.siblings.previous : 0;
    if (node.kind != KindId::held || core.node(previous).kind != KindId::held) return false;
    const Bundle front = bundle_at(core, previous);
    const std::uint64_t first_seq = core.node(front.first).seq;
    if (first_seq == 0 || first_seq >= parked_seq || front.last_seq >= seq) return false;
    node.seq = seq;
    join_to_previous(core, held);
    node.seq = 0;
    node.due = static_cast<Flicks>(seq - front.last_seq);
    return true;
}

// Parks each follower by itself, and adds it to `nodes`.
void break_up(Core& core, Index first, Scratch<Index>& nodes) {
    const Bundle bundle = take_bundle(core, first);
    std::uint64_t seq = bundle.first_seq;
    for (Index at = first; at != bundle.last;) {
        Node& follower = core.node(at = core.node(at).siblings.next);
        seq += static_cast<std::uint64_t>(std::exchange(follower.due, 0));
        follower.seq = seq | parked_seq;
        nodes.push_back(at);
    }
}

// Leaves only the parked nodes, in the order of their entries, and returns how many of those are urgent.
std::size_t sort_parked(const Core& core, Scratch<Index>& nodes) {
    const auto seq_of = [&](Index at) { return core.node(at).seq; };
    std::ranges::sort(nodes, {}, [&](Index at) { return seq_of(at) ^ parked_seq; });
    while (!nodes.empty() && seq_of(nodes[nodes.size() - 1]) < parked_seq) nodes.pop_back();
    const auto is_urgent = [&](Index at) { return seq_of(at) - parked_seq < first_ordinary_seq; };
    return static_cast<std::size_t>(std::ranges::count_if(nodes, is_urgent));
}

// Urgent entries are numbered anew without gaps, and a bundle can only be moved as a whole. So what lies
// between its members' numbers must thaw with it. Nor may a chain's budget run out within it.
bool can_move_whole(const Core& core, std::span<const Index> urgent) noexcept {
    std::uint64_t covered = 0;  // the highest number so far
    std::uint64_t numbers = 0;
    std::uint64_t entries = 0;
    for (const Index first : urgent) {
        const Bundle bundle = bundle_at(core, first);
        covered = std::max(covered, bundle.first_seq - 1);
        numbers += std::max(covered, bundle.last_seq) - covered;
        covered = std::max(covered, bundle.last_seq);
        entries += 1 + bundle.followers;
    }
    return numbers == entries && (core.chain.depth == 0 || std::cmp_less_equal(entries, core.chain.budget));
}

void move_whole(Core& core, std::span<const Index> urgent) {
    std::uint64_t& next_seq = core.timeline().next_urgent_seq;
    std::uint64_t covered = 0;
    std::uint64_t shift = 0;
    for (const Index first : urgent) {
        Bundle bundle = take_bundle(core, first);
        if (bundle.first_seq > covered) shift = next_seq - bundle.first_seq;
        covered = std::max(covered, bundle.last_seq);
        next_seq = covered + shift + 1;
        bundle.first_seq += shift;
        bundle.last_seq += shift;
        put_bundle(core, bundle);
        const bool follows = try_to_follow(core, first, bundle.first_seq);
        if (!follows) core.schedule(core.at(first), 0, bundle.first_seq);
        if (core.chain.depth != 0) core.chain.budget -= bundle.followers + (follows ? 1 : 0);
    }
}

}  // namespace

Index end_of_bundle(Core& core, Index first) {
    for (;;) {
        const Index last = bundle_at(core, first).last;
        const Index next = core.node(last).siblings.next;
        if (core.node(first).kind != KindId::deferral || core.node(next).kind != KindId::deferral)
            return last;
        join_to_previous(core, next);
    }
}

// Held nodes end from the first as they fire, or else all together. So their numbers need no care here.
void leave_bundle(Core& core, Index node) noexcept {
    Bundle bundle = take_bundle(core, node);
    if (bundle.first == bundle.last) return;
    if (bundle.first == node) bundle.first = core.node(node).siblings.next;
    if (bundle.last == node) bundle.last = core.node(node).siblings.previous;
    put_bundle(core, bundle);
}

void pass_entry_on(Core& core, Index held) {
    Bundle bundle = take_bundle(core, held);
    if (bundle.first == bundle.last) return;
    bundle.first = core.node(held).siblings.next;
    --bundle.followers;
    Node& next = core.node(bundle.first);
    next.seq = bundle.first_seq += static_cast<std::uint64_t>(next.due);
    next.due = core.node(held).due;
    put_bundle(core, bundle);
    // It was scheduled together with the running entry, and so is as deep in its chain.
    core.timeline().push(next.clock, {next.due, next.seq, bundle.first, core.chain.depth - 1}, next.due);
}

void unpark(Core& core, Scratch<Index>& nodes) {
    std::size_t urgent = sort_parked(core, nodes);
    if (!can_move_whole(core, {nodes.begin(), urgent})) {
        for (std::size_t i = 0; i < urgent; ++i) break_up(core, nodes[i], nodes);
        urgent = sort_parked(core, nodes);
    }
    if (can_move_whole(core, {nodes.begin(), urgent})) {
        move_whole(core, {nodes.begin(), urgent});
    } else {
        for (std::size_t i = 0; i < urgent; ++i) core.schedule_urgently(nodes[i]);
    }
    for (std::size_t i = urgent; i < nodes.size(); ++i) core.schedule(nodes[i], core.node(nodes[i]).due);
}

}  // namespace tactus::detail
