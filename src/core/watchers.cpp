#include "core/watchers.hpp"

#include "core/ending.hpp"
#include "core/owners.hpp"
#include "core/report.hpp"

namespace tactus::detail {
namespace {

auto watcher_links(Core& core) noexcept {
    return [&core](Index at) -> auto& { return core.node(at).watchers; };
}

TACTUS_INLINE void leave_target(Core& core, NodeRef watcher, Node& target) noexcept {
    watcher.node->data = 0;
    unlink(target.first_watcher, watcher, watcher_links(core));
}

void tell(Core& core, NodeRef watcher, Outcome seen) {
    WatcherLabel label = label_of(*watcher.node);
    label.seen = seen;
    label_of.set(*watcher.node, label);
    if (label.role == Role::resume) return core.schedule_urgently(watcher);
    core.schedule(watcher, 0);
}

}  // namespace

void enter_watcher(Core& core, Index watcher) noexcept {
    link_last(core.node(target_of(core.node(watcher))).first_watcher, watcher, watcher_links(core));
}

TACTUS_NOINLINE void withdraw_watcher(Core& core, NodeRef watcher) noexcept {
    leave_target(core, watcher, core.node(target_of(*watcher.node)));
}

void tell_early(Core& core, NodeRef watcher, Outcome seen) {
    withdraw_watcher(core, watcher);
    tell(core, watcher, seen);
}

TACTUS_NOINLINE TACTUS_FLATTEN Index watch(Core& core, NodeRef parent, NodeRef target, Role role,
                                           std::uint32_t cookie) {
    TACTUS_ASSERT(!parent->ended() && (target == 0 || !target->ended()));
    const NodeRef watcher = core.add_part(KindId::watcher, parent);
    label_of.set(*watcher.node, {role, cookie});
    watcher->data = Index(target);
    if (target != 0) link_last(target->first_watcher, watcher, watcher_links(core));
    return watcher;
}

Index watch_work(Core& core, NodeRef parent, Handle work, Role role, std::uint32_t cookie) {
    const NodeRef target = core.find(work);
    if (target != 0 && !(role == Role::start && target->has(Node::begun)))
        return watch(core, parent, target, role, cookie);
    const Outcome seen = target == 0 ? outcome_of(core, work) : Outcome{Status::running, Reason::none};
    const Index watcher = watch(core, parent, core.at(0), role, cookie);
    tell(core, core.at(watcher), seen);
    return watcher;
}

void tell_at_once(Core& core, NodeRef parent, std::uint32_t cookie) {
    tell(core, core.at(watch(core, parent, core.at(0), Role::resume, cookie)), failed(Reason::interrupted));
}

void begin_work(Core& core, NodeRef work) {
    work->status = Status::running;
    work->set(Node::begun);
    if (core.tracing()) trace_work(core, EventKind::work_started, work);
    for (Index at = work->first_watcher; at != 0;) {
        const NodeRef watcher = core.at(at);
        at = watcher.node->watchers.next;
        if (label_of(*watcher.node).role != Role::start) continue;
        leave_target(core, watcher, *work.node);
        tell(core, watcher, {Status::running, Reason::none});
    }
}

void announce_rest(Core& core, Index play, Direction direction) {
    for (Index at = core.node(play).first_watcher; at != 0; at = core.node(at).watchers.next) {
        const NodeRef parent = core.at(core.node(at).parent);
        if (parent->kind != KindId::observer || !core.state.observers[parent->data].of_rests) continue;
        const Index news = watch(core, parent, core.at(0), Role::wake, static_cast<std::uint32_t>(direction));
        tell(core, core.at(news), {Status::running, Reason::none});
    }
}

Outcome outcome_of(const Core& core, Handle work) noexcept {
    const Node& node = core.node(core.state.nodes.recall(work.integer()));
    if (!is_work(node.kind)) return {};
    return node.has(Node::frozen) && !node.ended() ? Outcome{Status::paused, Reason::none} : node.outcome();
}

Consequence trip_first_watcher(Core& core, Node& target) {
    TACTUS_ASSERT(target.ended() && target.first_watcher != 0);
    const Index watcher = target.first_watcher;
    Node& node = core.node(watcher);
    leave_target(core, {watcher, &node}, target);
    if (node.ended()) return {};
    const Outcome outcome = target.outcome();
    switch (label_of(node).role) {
        case Role::tie: return {node.parent, Reason::owner_ended};
        case Role::tie_work: return {core.work_of(node.parent), Reason::owner_ended};
        case Role::successor:
            if (!outcome) return {node.parent, Reason::predecessor};
            core.node(node.parent).set(Node::chained, false);
            core.kind(node.parent).launch(core.at(node.parent));
            return {watcher, Reason::none};
        default: tell(core, {watcher, &node}, outcome); return {};
    }
}

void WatcherKind::fire(NodeRef node) {
    const NodeRef parent = core().at(node->parent);
    const WatcherLabel label = label_of(*node.node);
    const Pin pin(core(), parent);
    end_fired(node);
    core().kind(parent->kind).notify(parent, label.cookie, label.seen);
}

void ObserverKind::notify(NodeRef node, std::uint32_t cookie, Outcome outcome) {
    const Observer observer = core().state.observers[core().node(node).data];
    if (observer.of_rests) {
        if (cookie == static_cast<std::uint32_t>(Observes::rests)) return end(core(), node, succeeded);
        const Direction direction = cookie == 0 ? Direction::forward : Direction::backward;
        return void(core().call(observer.callback, core().context(node, observer.subject), &direction));
    }
    if (cookie == static_cast<std::uint32_t>(Observes::start) && outcome.status != Status::running)
        return end(core(), node, cancelled(Reason::predecessor));
    core().call(observer.callback, core().context(node, observer.subject), &outcome);
    end(core(), node, succeeded);
}

void ObserverKind::release(NodeRef node) {
    const Observer& observer = core().state.observers[node->data];
    if (observer.of_destruction && core().node(node->entity).ended()) {
        add_farewell(core(), node->entity, observer.callback, true);
    } else {
        core().discard(observer.callback);
    }
    core().state.observers.remove(node->data);
}

std::string_view ObserverKind::name(Index node) const {
    return core().object_name(core().state.observers[core().node(node).data].callback);
}

}  // namespace tactus::detail
