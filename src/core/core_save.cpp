// Saving and loading the core's own kinds.

#include "core/codec.hpp"
#include "core/owners.hpp"
#include "core/watchers.hpp"

namespace tactus::detail {

void EntityKind::visit(Index node, Codec& codec) {
    if (codec.loading()) core().node(node).data = core().state.entities.add();
    Node& entity = core().node(node);
    codec.kept_text("name", entity.label);
    codec("key", entity.key)("random", core().entity(node).random);
}

bool EntityKind::adopts(Index /*node*/, Index part) const {
    return core().node(part).kind == KindId::member;
}

void ClockKind::visit(Index node, Codec& codec) {
    ClockRecord& record = core().timeline().clocks[core().node(node).clock];
    if (codec.loading()) {
        if (!codec.require(record.node == 0 && record.paces == 0, "two nodes are one clock")) return;
        record.node = node;
    }
    codec.kept_text("name", record.name);
}

void WatcherKind::visit(Index node, Codec& codec) {
    WatcherLabel label = label_of(core().node(node));
    codec.choice("role", label.role, Role::start);
    codec.number("cookie", label.cookie, 0, max_cookie);
    codec.choice("status", label.seen.status, Status::expired);
    codec.choice("reason", label.seen.reason, Reason::save_mismatch);
    set_label(core().node(node), label);
}

void WatcherKind::link(Index node, Codec& codec) {
    const Node& watcher = core().node(node);
    const Role role = label_of(watcher).role;
    if (role > Role::successor || !codec.require(watcher.data != 0, "a tie has no target")) return;
    Node& parent = core().node(watcher.parent);
    if (role != Role::successor) {
        const bool may_end = role == Role::tie_work ? is_work(core().node(core().work_of(node)).kind)
                                                    : is_work(parent.kind) || parent.kind == KindId::member ||
                                                          parent.has(Node::tied);
        codec.require(may_end, "something is tied that cannot be");
        return;
    }
    codec.require(parent.kind >= KindId::play && parent.kind <= KindId::machine &&
                      parent.kind != KindId::request && parent.status == Status::not_started &&
                      parent.seq == 0 && !parent.has(Node::begun) && is_work(core().node(watcher.data).kind),
                  "a successor has begun, or is not work");
}

void ObserverKind::visit(Index node, Codec& codec) {
    if (codec.loading()) core().node(node).data = core().state.observers.add();
    Observer& observer = core().state.observers[core().node(node).data];
    codec("subject", observer.subject);
    codec.object("callback", observer.callback, Use::callback(Takes::outcome));
}

bool ObserverKind::adopts(Index /*node*/, Index part) const {
    return core().node(part).kind == KindId::watcher;
}

Ticker& visit_ticker(Core& core, Index node, Codec& codec) {
    if (codec.loading()) core.node(node).data = core.state.frames.tickers.add();
    Ticker& ticker = core.state.frames.tickers[core.node(node).data];
    codec.seq("order", ticker.order);
    Flicks owed = time_owed(core, node);
    codec.time("owed", owed);
    if (codec.loading()) ticker.since = owed;
    return ticker;
}

void PollKind::visit(Index node, Codec& codec) {
    codec("cookie", core().node(node).label);
    visit_ticker(core(), node, codec);
}

}  // namespace tactus::detail
