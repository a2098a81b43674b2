// A controller's calls for messages.

#include "runtime/engine.hpp"

namespace tactus {

using namespace detail;

namespace {

TACTUS_INLINE Entity sender(const Controller& caller, Entity given) noexcept {
    const Origin& origin = Internals::origin(caller);
    if (given || origin.subject || !origin.self) return given ? given : origin.subject;
    return subject_of(Internals::core(caller), origin);
}

// Calls `visit(store, slot)` for each message that was pending for `receiver`, and still is at its turn.
// With `type`, only for those of that type.
void each_pending(Engine& engine, Entity receiver, const TypeId* type, auto visit) {
    const Index entity = engine.core.find(receiver);
    if (entity == 0) return;
    Scratch<std::uint64_t> ids(engine.core.id_scratch);
    MessageStore& store = engine.messages.store;
    store.list(entity, type, ids);
    const Calling calling(engine.core);
    for (std::size_t i = 0; i < ids.size(); ++i) {
        if (const MessageIndex slot = store.find(MessageId::from_integer(ids[i]))) visit(store, slot);
    }
}

}  // namespace

TACTUS_FLATTEN MessageId Controller::post(const Entity* receiver, const Letter& letter,
                                          const SendOptions& options, Where where) {
    const Address address{.to = receiver != nullptr ? *receiver : Entity(), .published = receiver == nullptr};
    const Entity from = sender(*this, options.from);
    return Internals::engine(*this).messages.store.send(address, letter, from, options, where);
}

MessageId Controller::post_reply(Handle request, const Letter& letter, Where where) {
    return Internals::engine(*this).messages.reply(request, letter, sender(*this, {}), where);
}

TACTUS_FLATTEN bool Controller::hand_over(Entity receiver, const Letter& letter, Entity from, Where where) {
    return Internals::engine(*this).messages.deliver(receiver, letter, sender(*this, from), where);
}

bool Controller::cancel(MessageId message) {
    MessageStore& store = Internals::engine(*this).messages.store;
    const MessageIndex slot = store.find(message);
    if (slot != 0) store.cancel(slot);
    return slot != 0;
}

bool Controller::pending(MessageId message) const noexcept {
    return Internals::engine(*this).messages.store.find(message) != 0;
}

void Controller::list_pending(Entity receiver, Each<Pending> function) const {
    each_pending(Internals::engine(*this), receiver, nullptr,
                 [&](MessageStore& store, MessageIndex slot) { function(store.describe(slot)); });
}

std::size_t Controller::take_back(Entity receiver, const Topic* topic) {
    Engine& engine = Internals::engine(*this);
    const TypeId type = topic != nullptr ? engine.core.names.type_id(*topic) : 0;
    std::size_t count = 0;
    each_pending(engine, receiver, topic != nullptr ? &type : nullptr,
                 [&](MessageStore& store, MessageIndex slot) {
                     store.cancel(slot);
                     ++count;
                 });
    return count;
}

bool Controller::join(Entity group, Entity member) {
    const Core& core = Internals::core(*this);
    return core.find(group) != 0 && core.find(member) != 0 &&
           Internals::engine(*this).messages.join(core.find(group), core.find(member));
}

bool Controller::leave(Entity group, Entity member) {
    const Core& core = Internals::core(*this);
    return Internals::engine(*this).messages.leave(core.find(group), core.find(member));
}

void Controller::list_members(Entity group, Each<Entity> function) const {
    Engine& engine = Internals::engine(*this);
    Core& core = engine.core;
    const Index node = core.find(group);
    if (node == 0) return;
    const Pool<Listener>& listeners = engine.messages.state.listeners;
    Scratch<std::uint64_t> members(core.id_scratch);
    for (auto at = core.entity(node).first_member; at != 0; at = listeners[at].links.next)
        members.push_back(core.state.nodes.id(core.node(listeners[at].node).entity));
    const Calling calling(core);
    for (std::size_t i = 0; i < members.size(); ++i) function(Entity::from_integer(members[i]));
}

}  // namespace tactus
