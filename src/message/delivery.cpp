#include "message/messages.hpp"

namespace tactus::detail {
namespace {

constexpr std::uint32_t max_direct_depth = 128;

// The request or waiter that an id names, if it is still waiting for an answer.
Index asker(const Core& core, std::uint64_t id) noexcept {
    const Index index = core.state.nodes.find(id);
    return awaits_answer(core.node(index)) ? index : 0;
}

}  // namespace

template <class Visit>
TACTUS_INLINE bool Messages::walk(RecordIndex first, std::uint64_t before, Visit visit) {
    bool handled = false;
    Cursor cursor{first, cursors_};
    cursors_ = &cursor;
    while (cursor.next != 0) {
        const Listener& listener = state.listeners[cursor.next];
        if (listener.order >= before) break;
        cursor.next = listener.links.next;
        handled |= visit(listener);
    }
    cursors_ = cursor.outer;
    return handled;
}

TACTUS_RARE bool Messages::hold_for_frozen(NodeRef to, const Delivery& delivery) {
    const bool takes_one = to->kind == KindId::waiter &&
                           (awaited(*to.node) == Awaits::any || awaited(*to.node) == Awaits::answer);
    if (takes_one && to->first_child != 0) return false;
    core_.schedule_urgently(hold(Index(to), delivery));
    return true;
}

template <class Hear>
TACTUS_INLINE bool Messages::offer(NodeRef to, const Delivery& delivery, Hear hear) {
    if (to->has(Node::frozen)) return hold_for_frozen(to, delivery);
    const Pin pin(core_, to);
    const Delivery* const outer = std::exchange(current, &delivery);
    const bool handled = hear();
    current = outer;
    return handled;
}

bool Messages::offer(Index index, const Delivery& delivery) {
    const NodeRef node = core_.at(index);
    return offer(node, delivery, [&] { return core_.kind(node).hear(node, delivery); });
}

TACTUS_INLINE bool Messages::call(const Listener& listener, NodeRef node, const Delivery& delivery) {
    return core_.call(listener.callback, core_.context(node), delivery.contents);
}

bool Messages::ListenerKind::hear(NodeRef index, const Delivery& delivery) {
    return messages_.call(messages_.listener(index), index, delivery);
}

TACTUS_INLINE bool Messages::offer_all(Audience audience, const Delivery& delivery, std::uint64_t before,
                                       Entity skipped) {
    return walk(state.audiences.find(audience.key()), before, [&](const Listener& listener) {
        const NodeRef node = core_.at(listener.node);
        if (skipped && core_.id<Entity>(node->entity) == skipped) return false;
        return offer(node, delivery, [&] {
            return audience.waits ? waiters_.hear(node, delivery) : call(listener, node, delivery);
        });
    });
}

TACTUS_NOINLINE void Messages::tell_standing(const Delivery& delivery) {
    const Delivery* const outer = std::exchange(current, &delivery);
    standing.tell(delivery.type, delivery.contents, delivery.receiver);
    current = outer;
}

TACTUS_NOINLINE bool Messages::offer_named_machines(const EntityRecord& record, const Delivery& delivery,
                                                    std::uint64_t before) {
    const Pool<NamedMachine>& named = core_.state.named_machines;
    Scratch<std::uint64_t> machines(core_.id_scratch);
    for (RecordIndex at = record.first_named_machine; at != 0 && named[at].order < before;
         at = named[at].next)
        machines.push_back(core_.state.nodes.id(named[at].node));
    bool handled = false;
    for (std::size_t i = 0; i < machines.size(); ++i) {
        if (const Index machine = core_.state.nodes.find(machines[i])) handled |= offer(machine, delivery);
    }
    return handled;
}

TACTUS_INLINE bool Messages::offer_entity(NodeRef entity, const EntityRecord& record,
                                          const Delivery& delivery, std::uint64_t before) {
    // Pinned, its record stays in place, and leads to nobody if it is destroyed meanwhile.
    const Pin pin(core_, entity);
    const Audience waiters{Index(entity), delivery.type, true};
    const Audience handlers{Index(entity), delivery.type, false};
    bool handled = (record.listened & waiters.bit()) != 0 && offer_all(waiters, delivery, before);
    if (record.machine != 0) handled |= offer(record.machine, delivery);
    if (record.first_named_machine != 0) handled |= offer_named_machines(record, delivery, before);
    if ((record.listened & handlers.bit()) != 0) handled |= offer_all(handlers, delivery, before);
    if (standing.hear(delivery.type)) tell_standing(delivery);
    return handled;
}

TACTUS_NOINLINE TACTUS_FLATTEN bool Messages::offer_members(Index group, const Delivery& delivery,
                                                            std::uint64_t before) {
    const Message& message = *delivery.message;
    return walk(core_.entity(group).first_member, before, [&](const Listener& listener) {
        const Index member = core_.node(listener.node).entity;
        Delivery own = delivery;
        own.receiver = core_.id<Entity>(member);
        if (message.has(Message::skips_sender) && own.receiver == message.from) return false;
        if (core_.tracing()) trace_message(EventKind::message, message, own.receiver);
        return offer_entity(core_.at(member), core_.entity(member), own, before);
    });
}

// An answer, or a published message.
TACTUS_NOINLINE bool Messages::dispatch_unusual(const Message& message, const Delivery& delivery) {
    if (message.has(Message::answers)) {
        const Index node = asker(core_, message.box.extra);
        return listener(node).type == delivery.type && offer(node, delivery);
    }
    const std::uint64_t before = core_.timeline().next_seq;
    const Entity skipped = message.has(Message::skips_sender) ? message.from : Entity();
    bool taken = offer_all({0, delivery.type, true}, delivery, before, skipped);
    taken |= offer_all({0, delivery.type, false}, delivery, before, skipped);
    if (standing.hear(delivery.type)) tell_standing(delivery);
    return taken;
}

// `receiver` is the node of the entity that it is for, if that is alive.
TACTUS_INLINE bool Messages::dispatch(Message& message, MessageIndex slot, Node* receiver) {
    const Delivery delivery{&message, slot, message.type(), store.contents(message), message.to};
    const bool unusual = (message.flags & (Message::published | Message::answers)) != 0;
    const bool in_vain =
        unusual ? message.has(Message::answers) && asker(core_, message.box.extra) == 0 : receiver == nullptr;
    if (in_vain) [[unlikely]] {
        drop(message);
        return false;
    }
    if (core_.tracing()) trace_message(EventKind::message, message, message.to);
    bool handled = false;
    if (unusual) {
        handled = dispatch_unusual(message, delivery);
    } else {
        const Index entity = receiver->entity;
        const EntityRecord& record = core_.state.entities[receiver->data];
        const std::uint64_t before = core_.timeline().next_seq;
        const bool is_group = record.first_member != 0;
        handled = offer_entity({entity, receiver}, record, delivery, before);
        if (is_group && core_.find(message.to) != 0) handled |= offer_members(entity, delivery, before);
    }
    ++(handled ? core_.state.tally.handled : core_.state.tally.unhandled);
    if (!handled && core_.tracing()) trace_message(EventKind::unhandled, message, message.to);
    return handled;
}

TACTUS_FLATTEN void Messages::fire(MessageIndex slot) {
    Message& message = store.state.slots[slot];
    Node* const receiver = core_.find_node(message.to);
    store.arrive(message, slot, receiver);
    dispatch(message, slot, receiver);
    store.let_go(message, slot);
}

void Messages::prefetch(Fetched<const Message*> messages, Gathered<const Node*>& receivers) const noexcept {
    Gathered<const Listener*> listeners;
    Entity last;
    for (const Message* message : messages) {
        if (std::exchange(last, message->to) == message->to) continue;
        const Node* receiver = core_.find_node(last);
        if (receiver == nullptr) continue;
        receivers.add(receiver);
        const Audience handlers{static_cast<Index>(last.integer()), message->type(), false};
        if (const RecordIndex first = state.audiences.find(handlers.key()))
            listeners.fetch(&state.listeners[first]);
    }
    for (const Listener* listener : listeners.all()) {
        prefetch_lines(&core_.node(listener->node));
        prefetch_lines(core_.object(listener->callback));
    }
}

TACTUS_NOINLINE void Messages::drop(const Message& message) {
    ++core_.state.tally.dropped;
    if (core_.tracing()) trace_message(EventKind::dropped, message, message.to);
    const Index node = message.has(Message::asks) ? asker(core_, message.box.extra) : 0;
    if (node == 0) return;
    if (core_.node(node).kind == KindId::request) return end(core_, node, failed(Reason::owner_ended));
    // Through its own entry, which waits if it is frozen.
    core_.schedule_urgently(node);
}

TACTUS_FLATTEN bool Messages::deliver(Entity to, const Letter& letter, Entity from, Where where) {
    too_deep_ |= direct_depth_ == max_direct_depth;
    if (too_deep_)
        return refuse(core_, ErrorCode::runaway, where,
                      {"deliver nests at most ", max_direct_depth, " deep; use send"});
    Message message;
    if (!store.fill_direct(message, letter, where)) return false;
    message.to = to;
    message.from = from;
    Node* const receiver = core_.find_node(to);
    message.sent = message.due = core_.now(receiver != nullptr ? receiver->clock : 0);
    ++direct_depth_;
    const bool handled = dispatch(message, 0, receiver);
    store.let_go_direct(message);
    if (--direct_depth_ == 0) too_deep_ = false;
    return handled;
}

MessageId Messages::reply(Handle request, const Letter& letter, Entity from, Where where) {
    if (!request) {
        refuse(core_, ErrorCode::bad_value, where, {"there is no request to reply to"});
        return {};
    }
    const Index node = asker(core_, request.integer());
    const TypeId type = store.type_id(letter.topic, where);
    if (type == 0) return {};
    if (node != 0 && listener(node).type != type) {
        refuse(core_, ErrorCode::wrong_type, where,
               {"the request awaits ", core_.kind(node).name(node), ", not ", core_.names.type_name(type)});
        return {};
    }
    const auto to = core_.id<Entity>(core_.node(node).entity);
    return store.send({.to = to, .answers = request}, letter, from, {}, where);
}

TACTUS_RARE void Messages::trace_message(EventKind kind, const Message& message, Entity receiver) const {
    const std::string_view name = core_.names.type_name(message.type());
    trace(core_, {.kind = kind, .name = name, .entity = receiver, .from = message.from});
}

}  // namespace tactus::detail
