#pragma once

// Who listens for messages, and handing a message to each of them.
//
// Handlers, waiters, group members and requests are nodes whose `data` is a Listener. A listener may leave
// its list at any moment, so each walk of a list registers a cursor that leaving moves on; and one that joins
// during a delivery is known by its order, and is passed over.

#include "core/ending.hpp"
#include "core/starting.hpp"
#include "message/message_store.hpp"

namespace tactus::detail {

// A message as one receiver gets it.
struct Delivery {
    Message* message = nullptr;
    Index slot = 0;  // zero if `deliver` has the message on the stack
    TypeId type = 0;
    const void* contents = nullptr;
    Entity receiver{};  // null if it was published
};

struct Listener {
    Links links{};  // `previous` is zero while it is in no list
    Index node = 0;
    Index source = 0;  // the node of the receiver or group; zero for published messages
    TypeId type = 0;
    Ref callback = 0;
    std::uint64_t order = 0;  // a sequence number
};

// The `label` of a waiter. These numbers are in saves.
enum class Awaits : std::uint8_t {
    any,       // the first message of its type
    filtered,  // the first that its parent `wants`
    answer,    // a reply to a question that named it; it is in no list
};

// A key of `ListenerState::members`.
constexpr std::uint64_t membership(Index group, Index member) noexcept {
    return std::uint64_t{group} << 32 | member;
}

struct ListenerState {
    struct Audience {
        Index first_waiter = 0;
        Index first_handler = 0;
    };

    explicit ListenerState(Memory& memory) noexcept : listeners(memory), audiences(memory), members(memory) {}

    Pool<Listener> listeners;
    Vec<Audience> audiences;         // of published messages, by type
    FlatMap<std::uint64_t> members;  // nodes, by the nodes of group and member
};

class Messages {
public:
    explicit Messages(Core& core);

    // A message's agenda entry is due.
    TACTUS_INLINE void fire(Index slot) {
        Message& message = store.state.slots[slot];
        if (message.flags != Message::pending || store.state.indexed || !is_on_route(message))
            return fire_off_route(message, slot);
        core_.timeline().release(message.clock);
        const Node& handler = enter_route();
        follow_route(message);
        if (core_.timeline().root_has_queue() && route_.type != 0) [[unlikely]]
            return follow_streak(slot);
        leave_route(handler);
        store.free(message, slot);
    }
    // Call when listeners change or pause, a machine starts, a tracer is added, or the state is replaced.
    void forget_route() noexcept {
        route_.type = 0;
        core_.timeline().end_streak();
    }
    bool deliver(Entity to, const Letter& letter, Entity from, Where where);
    // The machine of a receiver, if that is all that `deliver` would have to tell; else zero.
    [[nodiscard]] Index sole_machine(const Core& core, const Node& receiver) const noexcept {
        const EntityRecord& record = core.state.entities[receiver.data];
        const bool alone = (record.first_waiter | record.first_handler | record.first_member) == 0;
        return alone && direct_depth_ == 0 && !core.tracing() ? record.machine : 0;
    }
    // `deliver`, for such a receiver, whose machine takes the message in `take()` and reads only its
    // envelope.
    template <class Take>
    TACTUS_INLINE void deliver_envelope(Core& core, Index machine, Node& node, Entity to, Entity from,
                                        Flicks now, Take take) {
        const Stamp stamp{to, from, now, current};
        direct_depth_ = 1;
        {
            const Pin pin(core, machine, node);
            stamp_ = &stamp;
            take();
            stamp_ = nullptr;
        }
        direct_depth_ = 0;
        too_deep_ = false;
        ++core.state.tally.handled;
    }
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
    Listener& listener(Index node) noexcept { return state.listeners[core_.node(node).data]; }

    [[nodiscard]] Envelope envelope(const Delivery& delivery) const noexcept {
        return MessageStore::envelope(*delivery.message, delivery.receiver);
    }
    // That of the innermost delivery; an empty one if there is none.
    [[nodiscard]] Envelope current_envelope() const noexcept;

    // The delivery that contexts show; null if there is none.
    const Delivery* current = nullptr;

    MessageStore store;
    ListenerState state;

private:
    class ListenerKind final : public NodeKind {
    public:
        ListenerKind(Messages& messages, KindId id) noexcept
            : NodeKind(messages.core_, id), messages_(messages) {}

        void launch(Index node) override;
        void stop(Index node) override { messages_.delist(node); }
        void suspend(Index /*node*/) override { messages_.forget_route(); }
        void release(Index node) override;
        void fire(Index node) override;
        bool hear(Index index, const Delivery& delivery) override;
        [[nodiscard]] std::string_view name(Index node) const override;
        void visit(Index index, Codec& codec) override;
        void link(Index index, Codec& codec) override;
        [[nodiscard]] bool adopts(Index node, Index part) const override;

    private:
        Messages& messages_;
    };

    // Its `data` is the message.
    class HeldKind final : public NodeKind {
    public:
        explicit HeldKind(Messages& messages) noexcept
            : NodeKind(messages.core_, KindId::held), messages_(messages) {}

        void fire(Index node) override;
        void release(Index node) override { messages_.store.let_go(core().node(node).data); }
        void visit(Index index, Codec& codec) override;
        void link(Index node, Codec& codec) override;
        void visit_tables(Codec& codec) override { messages_.store.visit(codec); }
        void link_tables(Codec& codec) override { messages_.store.link(codec); }

    private:
        Messages& messages_;
    };

    // All that there is of a message in `deliver_envelope`.
    struct Stamp {
        Entity to;
        Entity from;
        Flicks time;
        const Delivery* outer;  // it is the innermost delivery while `current` is this
    };

    struct Cursor {
        Index next;
        Cursor* outer;
    };

    // The way to the only one who listens for a type at a receiver. It is not rewound, so a message must fare
    // the same with and without it.
    struct Route {
        TypeId type = 0;  // zero once it is forgotten; the rest stays while its handler runs
        Index handler = 0;
        const Node* node = nullptr;
        decltype(Type::invoke) invoke = nullptr;
        void* callback = nullptr;
        Context context{Origin()};
        Delivery delivery{};
    };

    [[nodiscard]] bool is_on_route(const Message& message) const noexcept {
        return message.type == route_.type && message.to == route_.delivery.receiver;
    }
    // From here to `leave_route`, its handler counts as pinned.
    TACTUS_INLINE const Node& enter_route() noexcept {
        core_.ticking = route_.handler;
        current = &route_.delivery;
        return *route_.node;
    }
    TACTUS_INLINE void call_route(Message& message, const void* contents, UpdateReport& tally) noexcept {
        route_.delivery.message = &message;
        Context context = route_.context;
        if (route_.invoke(route_.callback, context, contents, nullptr)) [[likely]] {
            ++tally.handled;
        } else {
            ++tally.unhandled;
        }
    }
    // For a message that has no flag but `pending`, and is in no list. A handler cannot hold it, so it is
    // freed next; but only after `leave_route`, whose clean-up may send others.
    TACTUS_INLINE void follow_route(Message& message) noexcept {
        message.flags = 0;
        --store.state.pending;
        call_route(message, &message.words, core_.state.tally);
    }
    TACTUS_INLINE void leave_route(const Node& handler) {
        current = nullptr;
        core_.ticking = 0;
        if (handler.has(Node::lingering)) [[unlikely]]
            clean_up(core_, route_.handler);
    }
    bool find_route(const Message& message) noexcept;
    void follow_streak(Index slot);
    void fire_off_route(Message& message, Index slot);

    template <class Visit>
    bool walk(Index first, std::uint64_t before, Visit visit);
    bool offer_all(Index first, const Delivery& delivery, std::uint64_t before, Entity skipped = {});
    bool offer_entity(Index entity, const Delivery& delivery, std::uint64_t before);
    bool offer_members(Index group, const Delivery& delivery, std::uint64_t before);
    bool offer_group(Index entity, const Delivery& delivery);
    bool dispatch(Message& message, Index slot);
    bool dispatch_unusual(const Message& message, const Delivery& delivery);
    void drop(const Message& message);
    void trace_message(EventKind kind, const Message& message, Entity receiver) const;
    void add_listener(Index node, Index source, TypeId type, Ref callback);
    Index* list_of(Index index);

    Core& core_;
    Route route_;
    const Stamp* stamp_ = nullptr;
    Cursor* cursors_ = nullptr;
    std::uint32_t direct_depth_ = 0;
    bool too_deep_ = false;  // until the outermost `deliver` returns, since the nesting may branch
    ListenerKind handlers_{*this, KindId::handler};
    ListenerKind waiters_{*this, KindId::waiter};
    ListenerKind members_{*this, KindId::member};
    ListenerKind requests_{*this, KindId::request};
    HeldKind held_{*this};
};

}  // namespace tactus::detail
