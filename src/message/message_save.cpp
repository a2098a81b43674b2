// Saving and loading messages, and those who listen for them.
//
// The messages are one table, with a record for each slot that is not in the free list. One that cannot be
// loaded becomes a held message that nothing holds, and all of those are freed once the nodes are linked.

#include "core/saver.hpp"
#include "message/fields.hpp"
#include "message/messages.hpp"

namespace tactus::detail {
namespace {

// These numbers are in saves.
enum class SlotUse : std::uint8_t { free, pending, held };

constexpr std::uint8_t saved_flags = Message::with_extra | Message::published | Message::skips_sender;
constexpr MessageIndex unlisted{UINT32_MAX};  // as `next_free`, until the list of free slots is read
constexpr std::uint64_t free_mark = 1;        // in place of a sequence number
// What the codec remembers of a held message's slot.
constexpr std::uint32_t loaded_mark = 1;
constexpr std::uint32_t dropped_mark = 2;

// Those that a signal carries.
void visit_fields(Core& core, Ref& block, Codec& codec) {
    Vec<FieldBlock::Item> loaded(core.memory);
    const auto items =
        codec.loading() ? std::span<FieldBlock::Item>() : core.object<FieldBlock>(block).items();
    codec.records("fields", items.size(), [&](std::size_t i) {
        if (codec.loading()) loaded.push_back({});
        FieldBlock::Item& item = codec.loading() ? loaded.back() : items[i];
        codec.interned("name", item.name);
        codec.real("value", item.value);
    });
    if (!codec.loading()) return;
    block = make_field_block(core.state.objects, loaded.size());
    std::ranges::copy(loaded, core.object<FieldBlock>(block).items().begin());
}

struct MessagesSaver : KindSaver {
    MessagesSaver(Core& core, Messages& layer) noexcept : KindSaver(core), messages(layer) {}

    Messages& messages;
};

struct HeldSaver final : MessagesSaver {
    using MessagesSaver::MessagesSaver;

    void visit(Index index, Codec& codec) override {
        Node& node = core().node(index);
        codec("message", node.data);
        Index receiver = held_for(node);
        codec.node("receiver", receiver);
        held_for.set(node, receiver);
        if (!codec.loading()) return;
        const std::uint32_t mark = codec.recall(KindId::held, node.data);
        if (mark == dropped_mark)
            return codec.mismatch("a message that was held is dropped", Remedy::drop_node);
        if (codec.require(mark == loaded_mark, "a held message is missing"))
            messages.store.hold(MessageIndex(node.data));
    }
    void link(Index node, Codec& codec) override {
        if (const Index receiver = held_for(core().node(node))) codec.expect(receiver, KindId::entity);
    }
    void visit_tables(Codec& codec) override { messages.store.visit(codec); }
    void link_tables(Codec& codec) override { messages.store.link(codec); }
};

struct ListenerSaver final : MessagesSaver {
    using MessagesSaver::MessagesSaver;

    void visit(Index index, Codec& codec) override {
        Node& node = core().node(index);
        if (codec.loading()) node.data = messages.state.listeners.add({.node = index});
        Listener& listener = messages.listener(index);
        codec.node("source", listener.source);
        codec.order("order", listener.order);
        // A machine has such waiters for its chart, which no longer needs a type that is gone.
        const bool is_machines =
            node.kind == KindId::waiter && core().node(node.parent).kind == KindId::machine;
        const Remedy remedy = is_machines ? Remedy::drop_node : Remedy::drop_work;
        if (node.kind == KindId::member || !codec.type("type", listener.type, remedy)) return;
        if (node.kind == KindId::waiter) return codec.label("awaits", node, awaited, Awaits::all);
        codec.object("callback", listener.callback, Use::handler(core().names.type(listener.type).type));
    }
    void link(Index index, Codec& codec) override {
        const Node& node = core().node(index);
        const Index source = messages.listener(index).source;
        const bool asks = awaits_answer(node);
        codec.require(asks || node.seq == 0, "a listener is on the agenda");
        codec.require(!asks || source == 0, "a request listens to an entity");
        if (source != 0 && codec.expect(source, KindId::entity))
            codec.require(codec.ends_with(index, source), "a listener can outlive its source");
        if (node.kind == KindId::member)
            codec.require(source != 0 && source != node.entity &&
                              messages.state.members.find(membership(source, node.entity)) == 0,
                          "a membership is of no group, or is there twice");
        if (codec.ok()) messages.enlist(index);
    }
    [[nodiscard]] bool adopts(Index node, Index part) const override {
        return core().node(part).kind == KindId::held &&
               messages.held_delivery(part).type == messages.listener(node).type;
    }
};

}  // namespace

void MessageStore::visit(Codec& codec) {
    // For each slot: the whole sequence number if it is pending, or `free_mark`.
    Scratch<std::uint64_t> seqs(core_.id_scratch);
    Vec<FreeSlot>& free = codec.free_slots();
    free.clear();
    if (!codec.loading()) {
        for (MessageIndex slot = 0; slot < state.slots.size(); ++slot) seqs.push_back(0);
        for (MessageIndex at = state.first_free; at != 0; at = state.slots[at].next_free) {
            seqs[at] = free_mark;
            free.push_back({at.number, state.slots[at].generation});
        }
        for (ClockIndex clock = 0; clock < core_.timeline().clocks.size(); ++clock) {
            entries_.clear();
            core_.timeline().list(clock, entries_);
            for (const Entry& entry : entries_) {
                if (entry.is_message() && live(entry)) seqs[entry.message()] = entry.seq;
            }
        }
    }
    std::uint32_t slots = std::max<std::uint32_t>(state.slots.size(), 1);
    if (codec.format() != 1) codec.number("message_slots", slots, 1, INT32_MAX);
    if (codec.loading() && !codec.afford(std::uint64_t{slots} * sizeof(Message))) return;
    while (codec.loading() && state.slots.size() < slots && slots > 1) add_slot();

    MessageIndex slot = 0;
    codec.records("messages", slots - 1 - free.size(), [&](std::size_t /*position*/) {
        const std::uint32_t following = ++slot;
        while (!codec.loading() && seqs[slot] == free_mark) ++slot;
        if (codec.has("slot", slot.number != following))
            codec.number("slot", slot.number, following, slots - 1);
        while (slot >= state.slots.size()) add_slot();
        visit_slot(slot, codec.loading() ? 0 : seqs[slot], codec);
    });
    codec.format() == 1 ? read_old_free_list(codec) : codec.free_slots("free_messages");
    if (codec.loading()) link_free_slots(codec);
}

// Version 1 has a record for each free slot too, which holds its generation.
void MessageStore::read_old_free_list(Codec& codec) {
    codec.list("free_messages", 0, [&](std::size_t /*position*/) {
        MessageIndex slot = 0;
        codec.number({}, slot.number, 1, std::max<std::uint32_t>(state.slots.size(), 1) - 1);
        if (!codec.ok()) return;
        Message& message = state.slots[slot];
        if (message.next_free == unlisted)
            codec.free_slots().push_back({slot.number, std::exchange(message.generation, 0)});
        codec.require(std::exchange(message.next_free, {}) == unlisted,
                      "a message's slot is free twice, or in use");
    });
}

void MessageStore::link_free_slots(Codec& codec) {
    MessageIndex* link = &state.first_free;
    for (const FreeSlot& free : codec.free_slots()) {
        const MessageIndex slot(free.slot);
        const bool in_range =
            slot != 0 && slot < state.slots.size() && free.generation != 0 && free.generation != UINT32_MAX;
        if (!codec.require(in_range && state.slots[slot].generation == 0,
                           "a message's slot is free twice, or in use"))
            return;
        state.slots[slot].generation = free.generation;
        *std::exchange(link, &state.slots[slot].next_free) = slot;
    }
}

void MessageStore::visit_slot(MessageIndex slot, std::uint64_t seq, Codec& codec) {
    Message& message = state.slots[slot];
    SlotUse use = seq == 0 && message.holds != 0 ? SlotUse::held : SlotUse::free;
    if (message.has(Message::pending)) use = SlotUse::pending;
    codec.number("generation", message.generation, 1, UINT32_MAX);
    codec.choice("use", use, SlotUse::held);
    if (use == SlotUse::free) {
        if (codec.loading() && message.generation != UINT32_MAX) message.next_free = unlisted;
        return;
    }
    ClockIndex clock = use == SlotUse::pending ? message.clock : 0;
    if (use == SlotUse::pending) {
        codec.clock("clock", clock);
        codec.seq("seq", seq);
        codec.require(seq >= first_ordinary_seq, "a pending message is on no agenda, or is urgent");
    }
    const bool loaded = visit_message(message, codec);
    if (!codec.loading() || !codec.ok()) return;
    if (!loaded || use == SlotUse::held)
        return codec.remember(KindId::held, slot, loaded ? loaded_mark : dropped_mark);

    if (message.has(Message::merges))
        codec.require(state.merging.find({message.to, message.box.extra, message.type()}) == 0,
                      "two messages have one merge key");
    message.flags |= Message::pending;
    message.clock = clock;
    message.seq = static_cast<std::uint32_t>(seq);
    ++state.pending;
    core_.timeline().retain(clock);
    core_.timeline().push(clock, {message.due, seq, slot.number | Entry::message_bit, 0}, core_.now(clock));
    if (message.has(Message::merges)) start_merging(slot);
}

// False if it is dropped, which leaves it without contents.
bool MessageStore::visit_message(Message& message, Codec& codec) {
    auto flags = static_cast<std::uint8_t>(message.flags & saved_flags);
    codec("flags", flags)("to", message.to)("from", message.from);
    codec.time("sent", message.sent);
    codec.time("due", message.due, message.sent, message.sent + max_flicks);
    const unsigned extras = flags & Message::with_extra;
    codec.require((flags & ~saved_flags) == 0 && std::popcount(extras) <= 1, "a message's flags contradict");
    std::uint64_t extra = extras != 0 && !codec.loading() ? message.box.extra : 0;
    if (extras != 0) codec("extra", extra);

    TypeId type = message.type();
    bool loaded = codec.type("type", type) && codec.ok();
    if (loaded && codec.loading()) {
        message.set_type(type);
        message.flags = flags;
        if (extras != 0) message.box.extra = extra;
        fill_default(message, extras != 0);
    }
    if (const Type* payload = loaded ? core_.names.type(type).type : nullptr) {
        // Without a name, `type` has listed it as an obstacle already.
        if (!codec.for_save() || core_.names.type(type).name != 0)
            loaded = codec.contents(*payload, const_cast<void*>(contents(message)));
    } else if (loaded && codec.has("fields", message.box.contents != 0)) {
        visit_fields(core_, message.box.contents, codec);
    }
    if (loaded) return true;
    if (message.has(Message::boxed)) discard_contents(message.box.contents);
    message.flags = 0;
    codec.drop_message(message.to, Owner::from_integer(extras > Message::merges ? extra : 0));
    return false;
}

void MessageStore::link(Codec& codec) {
    for (MessageIndex slot{1U}; slot < state.slots.size(); ++slot) {
        const Message& message = state.slots[slot];
        if (message.has(Message::pending)) {
            add_to_receiver(slot, core_.find_node(message.to));
        } else if (codec.require(message.next_free != unlisted && message.generation != 0,
                                 "a free message slot is not listed") &&
                   message.holds == 0 && codec.recall(KindId::held, slot) != 0) {
            hold(slot);
            let_go(slot);
        }
    }
}

void add_savers(Savers& savers, Core& core, Messages& messages) {
    savers.add<HeldSaver>(KindId::held, core, messages);
    for (const KindId kind : {KindId::handler, KindId::waiter, KindId::member, KindId::request})
        savers.add<ListenerSaver>(kind, core, messages);
}

}  // namespace tactus::detail
