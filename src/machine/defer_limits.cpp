// Dropping deferred messages: those that are too many or too old, and those that are taken back.

#include "machine/macrostep.hpp"

namespace tactus::detail {
namespace {

// Adds the deferrals that a limit covers, oldest first.
void list_covered(const Core& core, const Definition& chart, const Backlog& backlog, const DeferLimit& limit,
                  Scratch<Index>& found) {
    backlog.each_kept(
        limit.state, [&](TypeId type) { return chart.limit_for(limit.state, type) == &limit; },
        [&](Index deferral) { found.push_back(deferral); });
    std::ranges::sort(found, {}, [&](Index deferral) { return core.node(deferral).due; });
}

}  // namespace

void Macrostep::start_expiry(Index deferral, const DeferLimit& limit) {
    if (limit.time >= max_flicks || core_.node(deferral).data != 0) return;
    const NodeRef timer = core_.add_part(KindId::deferral_timer, machine_);
    timer->data = deferral;
    core_.node(deferral).data = Index(timer);
    core_.schedule(timer, limit.time);
}

void Macrostep::drop_beyond(const DeferLimit& limit) {
    if (limit.newest == 0) return;
    Scratch<Index> oldest(core_.scratch);
    list_covered(core_, chart(), backlog(), limit, oldest);
    for (std::uint32_t kept = 0; kept < limit.newest && !oldest.empty(); ++kept) oldest.pop_back();
    machines_.drop_deferred(oldest);
}

// Messages come to a new keeper in groups, so its limits are applied to them afterward.
void Macrostep::enforce_limits() {
    for (const DeferLimit& limit : chart().limits) {
        if (ended() || !sets_.active().has(limit.state)) continue;
        drop_beyond(limit);
        if (ended() || limit.time >= max_flicks) continue;
        Scratch<Index> kept(core_.scratch);
        list_covered(core_, chart(), backlog(), limit, kept);
        for (const Index deferral : kept) start_expiry(deferral, limit);
    }
}

void Machines::add_to_backlog(Index deferral, StateId keeper) {
    Node& node = core().node(deferral);
    const TypeId type = messages.held_delivery(node.first_child).type;
    node.due = static_cast<Flicks>(backlog(instance(node.parent)).add(deferral, type, keeper));
}

std::size_t Machines::drop_deferred(Scratch<Index>& deferrals) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < deferrals.size(); ++i) {
        const Node& node = core().node(deferrals[i]);
        const TypeId type = messages.held_delivery(node.first_child).type;
        if (backlog(instance(node.parent))
                .remove(static_cast<std::uint64_t>(node.due), type, node.has(Node::pinned)))
            deferrals[count++] = deferrals[i];
    }
    while (deferrals.size() > count) deferrals.pop_back();
    end_all(core(), deferrals, cancelled(Reason::requested));
    return count;
}

void Machines::DeferralKind::release(NodeRef node) {
    leave_bundle(core(), node);
    end(core(), Index(node->data));
}

void Machines::ExpiryKind::fire(NodeRef node) {
    const Pin pin(core(), node->parent);
    Scratch<Index> deferral(core().scratch);
    if (node->data != 0) deferral.push_back(Index(node->data));
    end(core(), node);
    machines_.drop_deferred(deferral);
}

void Machines::ExpiryKind::stop(NodeRef node) {
    if (node->data != 0) core().node(Index(node->data)).data = 0;
}

}  // namespace tactus::detail
