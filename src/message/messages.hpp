#pragma once

// Who listens for messages, and handing a message to each of them.
//
// Handlers, waiters, group members and requests are nodes whose `data` is a Listener. Handlers and waiters
// are listed by source and type. A listener may leave its list at any moment, so each walk registers a cursor
// that leaving moves on. One that joins during a delivery is known by its order, and is passed over.

#include "core/ending.hpp"
#include "core/starting.hpp"
#include "core/watchers.hpp"
#include "message/message_store.hpp"
#include "message/standing.hpp"

namespace tactus::detail {

class Savers;

// A message as one receiver gets it.
struct Delivery {
    Message* message = nullptr;
    MessageIndex slot = 0;  // zero if `deliver` has the message on the stack
    TypeId type = 0;
    const void* contents = nullptr;
    Entity receiver{};  // null if it was published
};

struct Listener {
    Links<RecordIndex> links{};  // `previous` is zero while it is in no list
    Index node = 0;
    Index source = 0;  // the node of the receiver or group; zero for published messages
    TypeId type = 0;
    Ref callback = 0;
    std::uint64_t order = 0;  // a sequence number
};

// These numbers are in saves.
enum class Awaits : std::uint8_t {
    any,       // the first message of its type
    filtered,  // the first that its parent `wants`
    answer,    // a reply to a question that named it; it is in no list
    all,       // each one; the waiter stays
};
inline constexpr NodeLabel<Awaits> awaited{KindId::waiter};
// The node of a held message's receiver, which it cannot outlive; zero for a published message.
inline constexpr NodeLabel<Index> held_for{KindId::held};

inline bool awaits_answer(const Node& node) noexcept {
    return node.kind == KindId::request || (node.kind == KindId::waiter && awaited(node) == Awaits::answer);
}

// Names the list of one source's handlers, or of its waiters, for one type.
struct Audience {
    Index source;
    TypeId type;
    bool waits;

    [[nodiscard]] constexpr std::uint64_t key() const noexcept {
        return std::uint64_t{source} << 32 | type.number << 1 | (waits ? 1U : 0U);
    }
    // For EntityRecord::listened, which spares most searches for a list that is not there.
    [[nodiscard]] constexpr std::uint32_t bit() const noexcept { return 1U << (key() % 32); }
};

// A key of `ListenerState::members`.
constexpr std::uint64_t membership(Index group, Index member) noexcept {
    return std::uint64_t{group} << 32 | member.number;
}

struct ListenerState {
    explicit ListenerState(Memory& memory) noexcept : listeners(memory), audiences(memory), members(memory) {}

    Pool<Listener> listeners;
    FlatMap<std::uint64_t, RecordIndex> audiences;  // the first listener of each
    FlatMap<std::uint64_t, Index> members;          // nodes, by the nodes of group and member
};

class Messages {
public:
    explicit Messages(Core& core) : store(core), state(core.memory), standing(core), core_(core) {}

    // A message's agenda entry is due.
    void fire(MessageIndex slot);
    // Theirs will be soon, unless they are stale. Adds the nodes of their receivers.
    void prefetch(Fetched<const Message*> messages, Gathered<const Node*>& receivers) const noexcept;
    bool deliver(Entity to, const Letter& letter, Entity from, Where where);
    MessageId reply(Handle request, const Letter& letter, Entity from, Where where);

    // `receiver` is null for a subscription.
    Handle add_handler(Launch launch, const Entity* receiver, Topic topic, const Source& callback);
    Handle add_request(const Launch& launch, Entity receiver, const Letter& question, Topic answer,
                       const Source& callback, Duration timeout);
    // Calls `hear` of `parent` once, inside a delivery to the entity `source`, or of a published message if
    // that is zero. The parent must end no later than the source. If a question that names an `answer` waiter
    // is dropped, the parent is notified of a failure instead, with the cookie 0.
    Index add_waiter(Index parent, Index source, TypeId type, Awaits awaits = Awaits::any);

    // Keeps a message in a held node under `parent`. When that node is scheduled and fires, it is gone, and
    // its parent's `hear` gets the message.
    Index hold(Index parent, const Delivery& delivery);
    [[nodiscard]] Delivery held_delivery(Index held) noexcept;
    // Calls `hear` of the node, or if that is frozen, holds the message until it thaws.
    bool offer(Index index, const Delivery& delivery);

    bool join(Index group, Index member);
    bool leave(Index group, Index member);

    // Enters a listener at the end of its list, and takes it out.
    void enlist(Index index);
    void delist(Index index) noexcept;
    Listener& listener(auto node) noexcept { return state.listeners[core_.node(node).data]; }

    // That of the innermost delivery; an empty one if there is none.
    [[nodiscard]] Envelope current_envelope() const noexcept {
        return current != nullptr ? MessageStore::envelope(*current->message, current->receiver) : Envelope{};
    }

    // The delivery that contexts show; null if there is none.
    const Delivery* current = nullptr;

    MessageStore store;
    ListenerState state;
    StandingListeners standing;

private:
    class ListenerKind : public NodeKind {
    public:
        ListenerKind(Messages& layer, KindId id) noexcept : NodeKind(layer.core_, id), messages_(layer) {}

        void launch(NodeRef node) override { begin_work(core(), node); }
        void stop(NodeRef node) override { messages_.delist(node); }
        void release(NodeRef node) override;
        bool hear(NodeRef index, const Delivery& delivery) override;
        [[nodiscard]] std::string_view name(Index node) const override;

    protected:
        ~ListenerKind() = default;

        Messages& messages_;
    };
    // Handlers and members do no more than any listener.
    struct PlainKind final : ListenerKind {
        using ListenerKind::ListenerKind;
    };
    struct RequestKind final : ListenerKind {
        using ListenerKind::ListenerKind;
        void fire(NodeRef node) override { end(core(), node, failed(Reason::timed_out)); }
        bool hear(NodeRef index, const Delivery& delivery) override;
    };
    struct WaiterKind final : ListenerKind {
        using ListenerKind::ListenerKind;
        void fire(NodeRef node) override;
        bool hear(NodeRef node, const Delivery& delivery) override;
    };

    // Its `data` is the message.
    class HeldKind final : public NodeKind {
    public:
        explicit HeldKind(Messages& layer) noexcept : NodeKind(layer.core_, KindId::held), messages_(layer) {}

        void fire(NodeRef node) override;
        void release(NodeRef node) override;

    private:
        Messages& messages_;
    };

    struct Cursor {
        RecordIndex next;
        Cursor* outer;
    };

    template <class Visit>
    bool walk(RecordIndex first, std::uint64_t before, Visit visit);
    template <class Hear>
    bool offer(NodeRef to, const Delivery& delivery, Hear hear);
    bool hold_for_frozen(NodeRef to, const Delivery& delivery);
    bool call(const Listener& listener, NodeRef node, const Delivery& delivery);
    bool offer_all(Audience audience, const Delivery& delivery, std::uint64_t before, Entity skipped = {});
    bool offer_entity(NodeRef entity, const EntityRecord& record, const Delivery& delivery,
                      std::uint64_t before);
    bool offer_named_machines(const EntityRecord& record, const Delivery& delivery, std::uint64_t before);
    bool offer_members(Index group, const Delivery& delivery, std::uint64_t before);
    bool dispatch(Message& message, MessageIndex slot, Node* receiver);
    bool dispatch_unusual(const Message& message, const Delivery& delivery);
    void tell_standing(const Delivery& delivery);
    void drop(const Message& message);
    void trace_message(EventKind kind, const Message& message, Entity receiver) const;
    void add_listener(Index node, Index source, TypeId type, Ref callback);
    template <class Change>
    void change_list(Index index, Change change);

    Core& core_;
    Cursor* cursors_ = nullptr;
    std::uint32_t direct_depth_ = 0;
    bool too_deep_ = false;  // until the outermost `deliver` returns, since the nesting may branch
    PlainKind handlers_{*this, KindId::handler};
    PlainKind members_{*this, KindId::member};
    WaiterKind waiters_{*this, KindId::waiter};
    RequestKind requests_{*this, KindId::request};
    HeldKind held_{*this};
};

void add_savers(Savers& savers, Core& core, Messages& messages);

}  // namespace tactus::detail
