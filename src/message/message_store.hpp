#pragma once

// Messages from being sent until nothing holds them any more.
//
// A message is one cache line, with small contents inside it, and is no node: it has no owner, and its
// agenda entry leads straight to it. One that is handed over by `deliver` lies on the stack, unless something
// holds it. The lists of what is pending for each receiver are built when someone first asks, so a game that
// never does pays nothing for them.

#include "core/core.hpp"

namespace tactus::detail {

struct Message {
    enum Flag : std::uint8_t {
        pending = 1,  // on the agenda
        boxed = 2,    // see `box`
        published = 4,
        skips_sender = 8,
        merges = 16,   // `box.extra` is the merge key
        asks = 32,     // `box.extra` is the id of the node that awaits the answer
        answers = 64,  // `box.extra` is the id of the node that it is for
    };
    struct Box {
        Ref contents;  // zero if there are none
        std::uint64_t extra;
    };

    std::uint32_t generation = 0;
    std::uint32_t seq = 0;  // the low half of its entry's
    std::uint16_t type = 0;
    std::uint8_t flags = 0;
    union {
        ClockIndex clock = 0;  // while pending
        std::uint32_t holds;   // from then on: the delivery, and held nodes
        Index next_free;
        Index kept_in;  // of one on the stack: the slot of its copy, once something holds it
    };
    Entity to{};
    Entity from{};
    Flicks sent = 0;
    Flicks due = 0;
    union {
        alignas(16) std::array<std::byte, 16> contents{};
        std::array<std::uint64_t, 2> words;
        Box box;
    };

    [[nodiscard]] bool has(Flag flag) const noexcept { return (flags & flag) != 0; }
    static bool fits_inside(const Type& type) noexcept {
        return type.trivial && type.size <= sizeof contents;
    }
};
static_assert(sizeof(Message) == 64);

// A message whose contents fit in two registers.
struct Postcard {
    Entity to;
    Entity from;
    TypeId type;
    Words words;
};

struct MergeKey {
    Entity to{};
    std::uint64_t key = 0;
    TypeId type = 0;

    friend bool operator==(const MergeKey&, const MergeKey&) noexcept = default;
};
constexpr std::uint64_t hash_of(const MergeKey& key) noexcept {
    return hash_of(KeyPair{key.to.integer() + (std::uint64_t{key.type} << 40), key.key});
}

// The list of what is pending for an entity. One of another generation counts as empty.
struct Mailbox {
    std::uint32_t generation = 0;
    Index first = 0;
};

// Slots make up ids, so the order of the free ones is logical state. Slot zero is unused.
struct MessageState {
    explicit MessageState(Memory& memory) noexcept
        : slots(memory), merging(memory), by_receiver(memory), mailboxes(memory) {}

    Paged<Message> slots;
    Index first_free = 0;
    std::size_t pending = 0;
    FlatMap<MergeKey> merging;
    bool indexed = false;
    Paged<Links> by_receiver;  // beside `slots`, if indexed; `previous` is zero for one that is in no list
    Paged<Mailbox> mailboxes;  // beside the nodes, if indexed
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
    explicit MessageStore(Core& core);

    // The type's number; else this refuses the call, and is zero.
    TypeId type_id(Topic topic, Where where);
    // Whether it can be sent; else this refuses the call.
    bool accepts(const Letter& letter, Where where);

    // `from` stands for `options.from`.
    MessageId send(const Address& address, const Letter& letter, Entity from, const SendOptions& options,
                   Where where);
    // ---- The short way, for small contents of a type that `send` has lately accepted
    [[nodiscard]] TypeId familiar_id(const Type* type) const noexcept { return familiar_[place_of(type)].id; }
    [[nodiscard]] bool is_familiar(const Type* type) const noexcept {
        return familiar_[place_of(type)].type == type;
    }
    [[nodiscard]] bool has_plain_slot() const noexcept { return state.first_free != 0 && !state.indexed; }
    // Precondition of these two: `has_plain_slot`.
    // Its only call is its last step, so it saves no registers.
    TACTUS_INLINE MessageId send_plain(const Postcard& card, Core& core, Flicks delay) {
        const Index slot = state.first_free;
        Message& message = take_plain_slot(card);
        Timeline& timeline = core.timeline();
        const Flicks now = core.now(0);
        if (delay == 0 ||
            !timeline.push_on_sole_clock(now + delay, timeline.next_seq, slot | Entry::message_bit))
            return enter(message, slot, message.to, delay);
        return note_entry(message, slot, timeline.next_seq++, now, now + delay);
    }
    // Without a delay, into a place that the root's agenda has given. It calls nothing.
    TACTUS_INLINE MessageId send_plain(const Postcard& card, Core& core, Entry& place) noexcept {
        const Index slot = state.first_free;
        const Flicks now = core.now(0);
        const std::uint64_t seq = core.timeline().next_seq++;
        place = {now, seq, slot | Entry::message_bit, core.extend_chain()};
        return note_entry(take_plain_slot(card), slot, seq, now, now);
    }

    // ---- Messages that `deliver` has on the stack
    // Gives one its type and contents. False if it is refused.
    bool fill_direct(Message& message, const Letter& letter, Where where);
    // The slot of its copy, which has a hold for the delivery.
    Index keep_direct(Message& message);
    void let_go_direct(const Message& message) noexcept {
        if (message.kept_in != 0) return let_go(message.kept_in);
        if (message.has(Message::boxed)) discard_contents(message.box.contents);
    }

    // Takes a message that is due off the books, leaving it with one hold.
    void arrive(Index slot) noexcept { arrive(state.slots[slot], slot); }
    void arrive(Message& message, Index slot) noexcept {
        if (state.indexed || message.has(Message::merges)) [[unlikely]]
            unlist(slot);
        message.flags &= static_cast<std::uint8_t>(~Message::pending);
        --state.pending;
        core_.timeline().release(message.clock);
        message.holds = 1;
    }
    void hold(Index slot) noexcept { ++state.slots[slot].holds; }
    // After the last hold, this runs the contents' destructor.
    void let_go(Index slot) noexcept { let_go(state.slots[slot], slot); }
    void let_go(Message& message, Index slot) noexcept {
        if (--message.holds != 0) return;
        if (message.has(Message::boxed)) discard_contents(message.box.contents);
        free(message, slot);
    }
    void free(Message& message, Index slot) noexcept {
        // A slot whose generations are used up is retired.
        message.next_free = message.generation != UINT32_MAX ? std::exchange(state.first_free, slot) : 0;
    }

    // Its slot, if it is pending; else zero.
    [[nodiscard]] Index find(MessageId id) const noexcept;
    void cancel(Index slot);
    void cancel_all();
    // Adds the ids of what is pending for an entity, in order.
    void list(Index entity, Scratch<std::uint64_t>& ids);
    // Enters a pending message in the maps and lists.
    void enlist(Index slot);

    [[nodiscard]] bool live(const Entry& entry) const noexcept {
        const Message& message = state.slots[entry.index & ~Entry::message_bit];
        return message.has(Message::pending) && message.seq == static_cast<std::uint32_t>(entry.seq) &&
               message.due == entry.due;
    }
    [[nodiscard]] MessageId id(Index slot) const noexcept { return id(state.slots[slot], slot); }
    [[nodiscard]] static MessageId id(const Message& message, Index slot) noexcept {
        return MessageId::from_integer(std::uint64_t{message.generation} << 32 | slot);
    }
    // Null for a message that has only a name.
    [[nodiscard]] const void* contents(const Message& message) const noexcept {
        if (!message.has(Message::boxed)) return message.contents.data();
        return message.box.contents != 0 ? core_.object(message.box.contents) : nullptr;
    }
    [[nodiscard]] static Envelope envelope(const Message& message, Entity receiver) noexcept;
    [[nodiscard]] Pending describe(Index slot) const noexcept;

    // The table of all messages, for a save, a load or a hash.
    void visit(Codec& codec);
    void link(Codec& codec);

    MessageState state;
    Index peak = 0;  // the most slots that were ever in use

private:
    struct Familiar {
        const Type* type = nullptr;
        TypeId id = 0;
    };
    static constexpr std::size_t familiar_count = 64;
    static std::size_t place_of(const Type* type) noexcept {
        return (reinterpret_cast<std::uintptr_t>(type) / sizeof(Familiar)) % familiar_count;
    }

    TACTUS_INLINE Message& take_plain_slot(const Postcard& card) noexcept {
        Message& message = state.slots[state.first_free];
        state.first_free = message.next_free;
        ++message.generation;
        message.flags = Message::pending;
        message.type = static_cast<std::uint16_t>(card.type);
        message.to = card.to;
        message.from = card.from;
        message.words = {card.words.low, card.words.high};
        return message;
    }

    TACTUS_INLINE MessageId note_entry(Message& message, Index slot, std::uint64_t seq, Flicks sent,
                                       Flicks due, ClockIndex clock = 0) noexcept {
        message.seq = static_cast<std::uint32_t>(seq);
        message.clock = clock;
        message.sent = sent;
        message.due = due;
        ++state.pending;
        return id(message, slot);
    }
    // `paced_by` is a clock or an entity; if it has ended, the message goes by the root.
    MessageId enter(Message& message, Index slot, Owner paced_by, Flicks delay);
    void note_if_plain(const Letter& letter, TypeId type) noexcept;
    Index allocate();
    TypeId check(const Letter& letter, Where where);
    void fill(Message& message, const Letter& letter, bool boxed);
    void discard_contents(Ref contents) noexcept;
    MessageId merge(const MergeKey& key, const Letter& letter, Entity from, Merge how);
    void unlist(Index slot) noexcept;
    Index& first_pending(Index entity);
    void add_to_receiver(Index slot);
    void visit_slot(Index slot, std::uint64_t seq, Codec& codec);
    bool visit_message(Message& message, Codec& codec);
    void fill_default(Message& message, bool boxed);

    Core& core_;
    std::array<Familiar, familiar_count> familiar_{};
    Vec<Entry> entries_;  // scratch
};

}  // namespace tactus::detail
