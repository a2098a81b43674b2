#include "core/ending.hpp"
#include "core/report.hpp"
#include "message/messages.hpp"

namespace tactus::detail {
namespace {

constexpr std::uint32_t max_direct_depth = 128;

// The request or waiter that an id names, if it is still waiting for an answer.
Index asker(const Core& core, std::uint64_t id) noexcept {
    const Index index = core.state.nodes.find(id);
    const Node& node = core.node(index);
    const bool waits =
        node.kind == KindId::waiter && node.label == static_cast<std::uint32_t>(Awaits::answer);
    return waits || node.kind == KindId::request ? index : 0;
}

}  // namespace

template <class Visit>
bool Messages::walk(Index first, std::uint64_t before, Visit visit) {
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

bool Messages::offer(Index index, const Delivery& delivery) {
    Node& node = core_.node(index);
    if (node.has(Node::frozen)) [[unlikely]] {
        const bool takes_one =
            node.kind == KindId::waiter && node.label != static_cast<std::uint32_t>(Awaits::filtered);
        if (takes_one && node.first_child != 0) return false;
        core_.schedule_urgently(hold(index, delivery));
        return true;
    }
    const Pin pin(core_, index, node);
    const Delivery* const outer = std::exchange(current, &delivery);
    const bool handled = core_.kind(node.kind).hear(index, delivery);
    current = outer;
    return handled;
}

inline bool Messages::offer_all(Index first, const Delivery& delivery, std::uint64_t before, Entity skipped) {
    return first != 0 && walk(first, before, [&](const Listener& listener) {
               if (listener.type != delivery.type) return false;
               if (skipped && core_.id<Entity>(core_.node(listener.node).entity) == skipped) return false;
               return offer(listener.node, delivery);
           });
}

inline bool Messages::offer_entity(Index entity, const Delivery& delivery, std::uint64_t before) {
    // Pinned, its record stays in place, and shows empty lists if it is destroyed meanwhile.
    const Pin pin(core_, entity);
    const EntityRecord& record = core_.entity(entity);
    bool handled = offer_all(record.first_waiter, delivery, before);
    if (record.machine != 0) handled |= offer(record.machine, delivery);
    handled |= offer_all(record.first_handler, delivery, before);
    return handled;
}

bool Messages::offer_members(Index group, const Delivery& delivery, std::uint64_t before) {
    const Message& message = *delivery.message;
    return walk(core_.entity(group).first_member, before, [&](const Listener& listener) {
        const Index member = core_.node(listener.node).entity;
        Delivery own = delivery;
        own.receiver = core_.id<Entity>(member);
        if (message.has(Message::skips_sender) && own.receiver == message.from) return false;
        if (core_.tracing()) trace_message(EventKind::message, message, own.receiver);
        return offer_entity(member, own, before);
    });
}

bool Messages::offer_group(Index entity, const Delivery& delivery) {
    const std::uint64_t before = core_.timeline().next_seq;
    const bool is_group = core_.entity(entity).first_member != 0;
    const bool handled = offer_entity(entity, delivery, before);
    return (is_group && core_.find(delivery.receiver) != 0 && offer_members(entity, delivery, before)) ||
           handled;
}

// An answer, or a published message.
bool Messages::dispatch_unusual(const Message& message, const Delivery& delivery) {
    if (message.has(Message::answers)) {
        const Index node = asker(core_, message.box.extra);
        return listener(node).type == delivery.type && offer(node, delivery);
    }
    if (delivery.type >= state.audiences.size()) return false;
    const std::uint64_t before = core_.timeline().next_seq;
    const Entity skipped = message.has(Message::skips_sender) ? message.from : Entity();
    const bool awaited = offer_all(state.audiences[delivery.type].first_waiter, delivery, before, skipped);
    return offer_all(state.audiences[delivery.type].first_handler, delivery, before, skipped) || awaited;
}

TACTUS_INLINE bool Messages::dispatch(Message& message, Index slot) {
    const Delivery delivery{&message, slot, message.type, store.contents(message), message.to};
    const bool unusual = (message.flags & (Message::published | Message::answers)) != 0;
    const Index receiver = core_.find(message.to);
    if (unusual ? message.has(Message::answers) && asker(core_, message.box.extra) == 0 : receiver == 0)
        [[unlikely]] {
        drop(message);
        return false;
    }
    if (core_.tracing()) [[unlikely]]
        trace_message(EventKind::message, message, message.to);
    bool handled = false;
    if (unusual) {
        handled = dispatch_unusual(message, delivery);
    } else {
        const EntityRecord& record = core_.entity(receiver);
        const bool only_machine =
            record.machine != 0 && (record.first_waiter | record.first_handler | record.first_member) == 0;
        handled = only_machine ? offer(record.machine, delivery) : offer_group(receiver, delivery);
    }
    ++(handled ? core_.state.tally.handled : core_.state.tally.unhandled);
    if (!handled && core_.tracing()) trace_message(EventKind::unhandled, message, message.to);
    return handled;
}

TACTUS_INLINE bool Messages::find_route(const Message& message) noexcept {
    const Node* receiver = core_.find_node(message.to);
    if (receiver == nullptr || core_.tracing()) return false;
    const EntityRecord& record = core_.state.entities[receiver->data];
    if ((record.first_waiter | record.first_member | record.machine) != 0) return false;
    const Listener* only = nullptr;
    for (Index at = record.first_handler; at != 0;) {
        const Listener& listener = state.listeners[at];
        if (listener.type == message.type && std::exchange(only, &listener) != nullptr) return false;
        at = listener.links.next;
    }
    if (only == nullptr) return false;
    const Node& handler = core_.node(only->node);
    if (handler.has(Node::frozen)) return false;
    route_ = {.type = message.type,
              .handler = only->node,
              .node = &handler,
              .invoke = core_.type_of(only->callback)->invoke,
              .callback = core_.object(only->callback),
              .context = core_.context(only->node, message.to),
              .delivery = {.type = message.type, .receiver = message.to}};
    return true;
}

TACTUS_COLD void Messages::fire_off_route(Message& message, Index slot) {
    store.arrive(message, slot);
    if (message.flags <= Message::boxed && (is_on_route(message) || find_route(message))) {
        const Node& handler = enter_route();
        call_route(message, store.contents(message), core_.state.tally);
        leave_route(handler);
    } else {
        dispatch(message, slot);
    }
    store.let_go(message, slot);
}

// Takes over from `fire`, and goes on with the plain messages that are next, as long as they take the same
// route at the same depth. Each gets what the agenda's loop and `fire` would give it.
TACTUS_COLD void Messages::follow_streak(Index slot) {
    Core& core = core_;
    Agenda& agenda = core.timeline().begin_streak();
    if (store.state.indexed) agenda.end_streak();
    const std::uint32_t depth = core.chain.depth - 1;
    const std::int64_t budget = depth == 0 ? ChainGuard::budget_per_root : 0;
    Message* last = &store.state.slots[slot];
    while (agenda.in_streak()) {
        const Entry& entry = agenda.streak_front();
        if (entry.index < Entry::message_bit || entry.depth != depth) break;
        const Index next = entry.index - Entry::message_bit;
        Message& message = store.state.slots[next];
        if (message.flags != Message::pending || message.seq != static_cast<std::uint32_t>(entry.seq) ||
            !is_on_route(message))
            break;
        store.free(*std::exchange(last, &message), std::exchange(slot, next));
        agenda.pop_streak();
        core.chain.budget += budget;
        follow_route(message);
    }
    agenda.end_streak();
    leave_route(*route_.node);
    store.free(*last, slot);
}

Envelope Messages::current_envelope() const noexcept {
    if (stamp_ == nullptr || stamp_->outer != current)
        return current != nullptr ? envelope(*current) : Envelope{};
    const Duration time = Duration::from_flicks(stamp_->time);
    return {.from = stamp_->from, .to = stamp_->to, .sent = time, .due = time};
}

void Messages::drop(const Message& message) {
    ++core_.state.tally.dropped;
    if (core_.tracing()) trace_message(EventKind::dropped, message, message.to);
    const Index node = message.has(Message::asks) ? asker(core_, message.box.extra) : 0;
    if (node == 0) return;
    if (core_.node(node).kind == KindId::request) return end(core_, node, failed(Reason::owner_ended));
    // Through its own entry, which waits if it is frozen.
    core_.schedule_urgently(node);
}

bool Messages::deliver(Entity to, const Letter& letter, Entity from, Where where) {
    too_deep_ |= direct_depth_ == max_direct_depth;
    if (too_deep_) {
        return refuse(core_, ErrorCode::runaway, where,
                      {"deliver nests at most ", max_direct_depth, " deep; use send"});
    }
    Message message;
    if (!store.fill_direct(message, letter, where)) return false;
    message.to = to;
    message.from = from;
    message.sent = message.due = core_.now(core_.node(core_.find(to)).clock);
    ++direct_depth_;
    const bool handled = dispatch(message, 0);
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
               {"the request awaits ", core_.names.type_name(listener(node).type), ", not ",
                core_.names.type_name(type)});
        return {};
    }
    return store.send({.to = core_.id<Entity>(core_.node(node).entity), .answers = request}, letter, from, {},
                      where);
}

void Messages::trace_message(EventKind kind, const Message& message, Entity receiver) const {
    trace(core_, {.kind = kind,
                  .name = core_.names.type_name(message.type),
                  .entity = receiver,
                  .from = message.from});
}

}  // namespace tactus::detail
