#pragma once

// Messages from being sent until nothing holds them any more.
//
// A message is one cache line, with small contents inside it, and is no node: it has no owner, and its
// agenda entry leads straight to it. One that is handed over by `deliver` lies on the stack, unless something
// holds it. What is pending for an entity is in a list, which new messages join at the front. Asking for one
// type *files* those: it moves each beside the others of its type, so that sending pays nothing for the
// index.

#include "core/report.hpp"

namespace tactus::detail {

class Codec;

struct Message {
    enum Flag : std::uint8_t {
        pending = 1,  // on the agenda
        boxed = 2,    // see `box`
        published = 4,
        skips_sender = 8,
        merges = 16,   // `box.extra` is the merge key
        asks = 32,     // `box.extra` is the id of the node that awaits the answer
        answers = 64,  // `box.extra` is the id of the node that it is for
        filed = 128,
    };
    static constexpr std::uint8_t with_extra = merges | asks | answers;
    struct Box {
        Ref contents;  // zero if there are none
        std::uint64_t extra;
    };

    std::uint32_t generation = 0;
    std::uint32_t seq = 0;  // the low half of its entry's
    std::uint16_t short_type = 0;
    std::uint8_t flags = 0;
    union {
        ClockIndex clock = 0;  // while pending
        std::uint32_t holds;   // from then on: the delivery, and held nodes
        MessageIndex next_free;
        MessageIndex kept_in;  // of one on the stack: the slot of its copy, once something holds it
    };
    Entity to{};
    Entity from{};
    Flicks sent = 0;
    Flicks due = 0;
    union {
        alignas(16) std::array<std::byte, 16> contents{};
        Box box;
    };

    [[nodiscard]] TACTUS_INLINE TypeId type() const noexcept { return TypeId(short_type); }
    TACTUS_INLINE void set_type(TypeId id) noexcept { short_type = static_cast<std::uint16_t>(id.number); }
    [[nodiscard]] bool has(Flag flag) const noexcept { return (flags & flag) != 0; }
    static bool fits_inside(const Type& of) noexcept { return of.trivial && of.size <= sizeof contents; }
};
static_assert(sizeof(Message) == 64);

struct MergeKey {
    Entity to{};
    std::uint64_t key = 0;
    TypeId type = 0;

    friend bool operator==(const MergeKey&, const MergeKey&) noexcept = default;
};
constexpr std::uint64_t hash_of(const MergeKey& key) noexcept {
    return hash_of(KeyPair{key.to.integer() + (std::uint64_t{key.type} << 40), key.key});
}

constexpr KeyPair file_key(Entity receiver, TypeId type) noexcept {
    return {receiver.integer(), type.number};
}

inline constexpr NodeLabel<MessageIndex> newest_pending{KindId::entity};

// Slots make up ids, so the order of the free ones is logical state. Slot zero is unused.
struct MessageState {
    explicit MessageState(Memory& memory) noexcept
        : slots(memory), by_receiver(memory), merging(memory), files(memory) {}

    Paged<Message, MessageIndex> slots;
    Paged<Links<MessageIndex>, MessageIndex> by_receiver;  // beside `slots`; the newest has no `previous`
    MessageIndex first_free = 0;
    std::size_t pending = 0;
    FlatMap<MergeKey, MessageIndex> merging;
    FlatMap<KeyPair, MessageIndex> files;  // the first filed message, by receiver and type
};

// Where a message goes. Only one of `published`, `asks` and `answers` is set.
struct Address {
    Entity to{};
    bool published = false;
    Owner asks{};
    Owner answers{};
};

class MessageStore {
public:
    explicit MessageStore(Core& core) : state(core.memory), core_(core), entries_(core.memory) {}

    // The type's number; else this refuses the call, and is zero.
    TypeId type_id(Topic topic, Where where);
    // Whether it can be sent; else this refuses the call.
    bool accepts(const Letter& letter, Where where);

    // `from` stands for `options.from`.
    MessageId send(const Address& address, const Letter& letter, Entity from, const SendOptions& options,
                   Where where);

    // ---- Messages that `deliver` has on the stack
    // Gives one its type and contents. False if it is refused.
    bool fill_direct(Message& message, const Letter& letter, Where where);
    // The slot of its copy, which has a hold for the delivery.
    MessageIndex keep_direct(Message& message);
    void let_go_direct(const Message& message) noexcept {
        if (message.kept_in != 0) return let_go(message.kept_in);
        if (message.has(Message::boxed)) discard_contents(message.box.contents);
    }

    // Takes a message that is due off the books, leaving it with one hold.
    void arrive(MessageIndex slot) noexcept {
        arrive(state.slots[slot], slot, core_.find_node(state.slots[slot].to));
    }
    void arrive(Message& message, MessageIndex slot, Node* receiver) noexcept {
        if ((message.flags & (Message::merges | Message::filed)) != 0) [[unlikely]]
            leave_indexes(message, slot);
        // The list of a receiver that has ended is never read again.
        if (receiver != nullptr) remove_from_receiver(slot, *receiver);
        message.flags &= static_cast<std::uint8_t>(~Message::pending);
        --state.pending;
        core_.timeline().release(message.clock);
        message.holds = 1;
    }
    void hold(MessageIndex slot) noexcept { ++state.slots[slot].holds; }
    // After the last hold, this runs the contents' destructor.
    void let_go(MessageIndex slot) noexcept { let_go(state.slots[slot], slot); }
    void let_go(Message& message, MessageIndex slot) noexcept {
        if (--message.holds != 0) return;
        if (message.has(Message::boxed)) discard_contents(message.box.contents);
        // A slot whose generations are used up is retired.
        message.next_free = message.generation != UINT32_MAX ? std::exchange(state.first_free, slot) : 0;
    }

    // Its slot, if it is pending; else zero.
    [[nodiscard]] MessageIndex find(MessageId id) const noexcept;
    void cancel(MessageIndex slot);
    void cancel_all();
    // Adds the ids of what is pending for an entity, in order; with `type`, only of that type.
    void list(Index entity, const TypeId* type, Scratch<std::uint64_t>& ids);

    [[nodiscard]] bool live(const Entry& entry) const noexcept {
        const Message& message = state.slots[entry.message()];
        return message.has(Message::pending) && message.seq == static_cast<std::uint32_t>(entry.seq) &&
               message.due == entry.due;
    }
    [[nodiscard]] MessageId id(MessageIndex slot) const noexcept { return id(state.slots[slot], slot); }
    [[nodiscard]] static MessageId id(const Message& message, MessageIndex slot) noexcept {
        return MessageId::from_integer(std::uint64_t{message.generation} << 32 | slot.number);
    }
    // Null for a message that has only a name.
    [[nodiscard]] const void* contents(const Message& message) const noexcept {
        if (!message.has(Message::boxed)) return message.contents.data();
        return message.box.contents != 0 ? core_.object(message.box.contents) : nullptr;
    }
    [[nodiscard]] static Envelope envelope(const Message& message, Entity receiver) noexcept;
    [[nodiscard]] Pending describe(MessageIndex slot) const noexcept;

    // The table of all messages, for a save, a load or a hash.
    void visit(Codec& codec);
    void link(Codec& codec);

    MessageState state;
    std::uint32_t peak = 0;  // the most slots that were ever in use

private:
    void add_to_receiver(MessageIndex slot, Node* receiver) noexcept;
    TACTUS_INLINE void remove_from_receiver(MessageIndex slot, Node& receiver) noexcept {
        const Links own = state.by_receiver[slot];
        if (own.next != 0) state.by_receiver[own.next].previous = own.previous;
        if (own.previous != 0) state.by_receiver[own.previous].next = own.next;
        if (own.previous == 0) newest_pending.set(receiver, own.next);
    }
    void start_merging(MessageIndex slot);
    void file(Index entity);
    void leave_indexes(Message& message, MessageIndex slot) noexcept;
    void add_slot();
    bool is_fit_for_capture(TypeId id, Where where);

    MessageIndex take_slot();
    TypeId check(const Letter& letter, Where where);
    void fill(Message& message, const Letter& letter, bool boxed);
    void discard_contents(Ref contents) noexcept;
    MessageId merge(const MergeKey& key, const Letter& letter, Entity from, Merge how);
    void visit_slot(MessageIndex slot, std::uint64_t seq, Codec& codec);
    void read_old_free_list(Codec& codec);
    void link_free_slots(Codec& codec);
    bool visit_message(Message& message, Codec& codec);
    void fill_default(Message& message, bool boxed);

    Core& core_;
    Vec<Entry> entries_;  // scratch
};

}  // namespace tactus::detail
