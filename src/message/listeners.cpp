#include "message/messages.hpp"

namespace tactus::detail {

// Calls `change(first, links)` for the list that a listener belongs in.
template <class Change>
void Messages::change_list(Index index, Change change) {
    const Node& node = core_.node(index);
    const Listener& own = state.listeners[node.data];
    const auto links = [this](RecordIndex at) -> auto& { return state.listeners[at].links; };
    if (node.kind == KindId::member) return change(core_.entity(own.source).first_member, links);
    const Audience audience{own.source, own.type, node.kind == KindId::waiter};
    if (own.source != 0) core_.entity(own.source).listened |= audience.bit();
    state.audiences.change(audience.key(), [&](RecordIndex& first) { change(first, links); });
}

void Messages::enlist(Index index) {
    const Node& node = core_.node(index);
    if (awaits_answer(node)) return;
    change_list(index, [&](RecordIndex& first, auto links) { link_last(first, node.data, links); });
    if (node.kind == KindId::member)
        state.members.set(membership(listener(index).source, node.entity), index);
}

void Messages::delist(Index index) noexcept {
    const Node& node = core_.node(index);
    Listener& own = listener(index);
    if (own.links.previous == 0) return;
    for (Cursor* cursor = cursors_; cursor != nullptr; cursor = cursor->outer) {
        if (cursor->next == node.data) cursor->next = own.links.next;
    }
    change_list(index, [&](RecordIndex& first, auto links) { unlink(first, node.data, links); });
    own.links = {};
    if (node.kind == KindId::member) state.members.erase(membership(own.source, node.entity));
}

void Messages::add_listener(Index node, Index source, TypeId type, Ref callback) {
    const std::uint64_t order = core_.timeline().next_seq++;
    core_.node(node).data = state.listeners.add(
        {.node = node, .source = source, .type = type, .callback = callback, .order = order});
    enlist(node);
}

Handle Messages::add_handler(Launch launch, const Entity* receiver, Topic topic, const Source& callback) {
    if (!check_given(core_, callback, launch.where)) return {};
    if (receiver != nullptr && !*receiver) {
        refuse(core_, ErrorCode::needs_entity, launch.where,
               {"a handler needs an entity; for published messages, use subscribe"});
        return {};
    }
    const TypeId type = store.type_id(topic, launch.where);
    if (type == 0) return {};
    if (receiver != nullptr) launch.entity = *receiver;
    return start_work(core_, KindId::handler, launch, [&](Index node) {
        add_listener(node, receiver != nullptr ? core_.node(node).entity : 0, type, core_.keep(callback));
    });
}

Handle Messages::add_request(const Launch& launch, Entity receiver, const Letter& question, Topic answer,
                             const Source& callback, Duration timeout) {
    if (!check_given(core_, callback, launch.where) || !check_time(core_, timeout, "a timeout", launch.where))
        return {};
    const TypeId type = store.type_id(answer, launch.where);
    if (type == 0 || !store.accepts(question, launch.where)) return {};
    const Handle request = start_work(core_, KindId::request, launch,
                                      [&](Index node) { add_listener(node, 0, type, core_.keep(callback)); });
    const Index node = core_.find(request);
    if (node == 0) return request;
    const auto from = core_.id<Entity>(core_.node(node).entity);
    store.send({.to = receiver, .asks = request}, question, from, {}, launch.where);
    if (timeout != forever) core_.schedule(node, timeout.flicks());
    return request;
}

Index Messages::add_waiter(Index parent, Index source, TypeId type, Awaits awaits) {
    const Index waiter = core_.add_part(KindId::waiter, parent);
    awaited.set(core_.node(waiter), awaits);
    add_listener(waiter, source, type, 0);
    return waiter;
}

bool Messages::join(Index group, Index member) {
    if (group == member || state.members.find(membership(group, member)) != 0) return false;
    const Index node = core_.add_part(KindId::member, member);
    watch(core_, node, group, Role::tie);
    add_listener(node, group, 0, 0);
    return true;
}

bool Messages::leave(Index group, Index member) {
    const Index node = state.members.find(membership(group, member));
    end(core_, node);
    return node != 0;
}

Index Messages::hold(Index parent, const Delivery& delivery) {
    const Index held = core_.add_part(KindId::held, parent);
    const MessageIndex slot = delivery.slot != 0 ? delivery.slot : store.keep_direct(*delivery.message);
    core_.node(held).data = slot;
    held_for.set(core_.node(held), core_.find(delivery.receiver));
    store.hold(slot);
    return held;
}

Delivery Messages::held_delivery(Index held) noexcept {
    const Node& node = core_.node(held);
    const MessageIndex slot(node.data);
    Message& message = store.state.slots[slot];
    return {&message, slot, message.type(), store.contents(message), core_.id<Entity>(held_for(node))};
}

void Messages::HeldKind::fire(NodeRef node) {
    const Index parent = node->parent;
    const Delivery delivery = messages_.held_delivery(node);
    const Pin pin(core(), parent);
    pass_entry_on(core(), node);
    end(core(), node);
    // The node is pinned, so it keeps its hold on the message until this returns.
    messages_.offer(parent, delivery);
}

void Messages::HeldKind::release(NodeRef node) {
    leave_bundle(core(), node);
    messages_.store.let_go(MessageIndex(node->data));
}

void Messages::ListenerKind::release(NodeRef node) {
    core().discard(messages_.listener(node).callback);
    messages_.state.listeners.remove(node->data);
}

bool Messages::RequestKind::hear(NodeRef index, const Delivery& delivery) {
    ListenerKind::hear(index, delivery);
    end(core(), index, succeeded);
    return true;
}

// Its question was dropped.
void Messages::WaiterKind::fire(NodeRef node) {
    const NodeRef parent = core().at(node->parent);
    const Pin pin(core(), parent);
    end(core(), node);
    core().kind(parent).notify(parent, 0, failed(Reason::owner_ended));
}

TACTUS_NOINLINE bool Messages::WaiterKind::hear(NodeRef node, const Delivery& delivery) {
    const NodeRef parent = core().at(node->parent);
    const Pin pin(core(), parent);
    if (awaited(*node.node) == Awaits::filtered) {
        if (!core().kind(parent).wants(parent, delivery) || node->ended()) return false;
        if (node->has(Node::frozen)) return messages_.offer(node, delivery);
    }
    if (awaited(*node.node) != Awaits::all) end(core(), node);
    // Ending the waiter dropped what it held, and those destructors may have ended anything.
    return !parent->ended() && core().kind(parent).hear(parent, delivery);
}

std::string_view Messages::ListenerKind::name(Index node) const {
    return core().names.type_name(messages_.listener(node).type);
}

}  // namespace tactus::detail
