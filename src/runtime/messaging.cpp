// A controller's calls for messages.

#include "runtime/engine.hpp"

namespace tactus {

using detail::Core;
using detail::Engine;
using detail::Index;
using detail::Internals;
using detail::Letter;
using detail::MessageIndex;
using detail::Scratch;

namespace {

TACTUS_INLINE Entity sender(const Controller& caller, Entity given) noexcept {
    const detail::Origin& origin = Internals::origin(caller);
    if (given || origin.subject || !origin.self) return given ? given : origin.subject;
    return subject_of(Internals::core(caller), origin);
}

// Calls `visit(slot)` for each message that was pending for `receiver`, and still is when its turn comes.
template <class Visit>
void each_pending(Engine& engine, Entity receiver, Visit visit) {
    const Index entity = engine.core.find(receiver);
    if (entity == 0) return;
    Scratch<std::uint64_t> ids(engine.core.id_scratch);
    engine.messages.store.list(entity, ids);
    const detail::Calling calling(engine.core);
    for (std::size_t i = 0; i < ids.size(); ++i) {
        if (const MessageIndex slot = engine.messages.store.find(MessageId::from_integer(ids[i])))
            visit(slot);
    }
}

}  // namespace

TACTUS_FLATTEN MessageId Controller::post(const Entity* receiver, const Letter& letter,
                                          const SendOptions& options, Where where) {
    const detail::Address address{.to = receiver != nullptr ? *receiver : Entity(),
                                  .published = receiver == nullptr};
    return Internals::engine(*this).messages.store.send(address, letter, sender(*this, options.from), options,
                                                        where);
}

MessageId Controller::post_reply(Handle request, const Letter& letter, Where where) {
    return Internals::engine(*this).messages.reply(request, letter, sender(*this, {}), where);
}

TACTUS_FLATTEN bool Controller::hand_over(Entity receiver, const Letter& letter, Entity from, Where where) {
    return Internals::engine(*this).messages.deliver(receiver, letter, sender(*this, from), where);
}

bool Controller::cancel(MessageId message) {
    detail::MessageStore& store = Internals::engine(*this).messages.store;
    const MessageIndex slot = store.find(message);
    if (slot != 0) store.cancel(slot);
    return slot != 0;
}

bool Controller::pending(MessageId message) const noexcept {
    return Internals::engine(*this).messages.store.find(message) != 0;
}

void Controller::list_pending(Entity receiver, detail::Each<Pending> function) const {
    Engine& engine = Internals::engine(*this);
    each_pending(engine, receiver,
                 [&](MessageIndex slot) { function(engine.messages.store.describe(slot)); });
}

std::size_t Controller::take_back(Entity receiver, const detail::Topic* topic) {
    Engine& engine = Internals::engine(*this);
    const detail::TypeId type = topic != nullptr ? engine.core.names.type_id(*topic) : 0;
    std::size_t count = 0;
    each_pending(engine, receiver, [&](MessageIndex slot) {
        if (topic != nullptr && engine.messages.store.state.slots[slot].type() != type) return;
        engine.messages.store.cancel(slot);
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

void Controller::list_members(Entity group, detail::Each<Entity> function) const {
    Engine& engine = Internals::engine(*this);
    Core& core = engine.core;
    const Index node = core.find(group);
    if (node == 0) return;
    const detail::Pool<detail::Listener>& listeners = engine.messages.state.listeners;
    Scratch<std::uint64_t> members(core.id_scratch);
    for (auto at = core.entity(node).first_member; at != 0; at = listeners[at].links.next) {
        members.push_back(core.state.nodes.id(core.node(listeners[at].node).entity));
    }
    const detail::Calling calling(core);
    for (std::size_t i = 0; i < members.size(); ++i) function(Entity::from_integer(members[i]));
}

}  // namespace tactus
