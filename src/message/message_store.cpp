#include "message/message_store.hpp"

#include "core/report.hpp"

namespace tactus::detail {
namespace {

MergeKey merge_key(const Message& message) noexcept {
    return {message.to, message.box.extra, message.type};
}

}  // namespace

MessageStore::MessageStore(Core& core) : state(core.memory), core_(core), entries_(core.memory) {}

TypeId MessageStore::type_id(Topic topic, Where where) {
    const TypeId type = core_.names.type_id(topic);
    if (type == 0 && topic.type == nullptr) [[unlikely]] {
        refuse(core_, ErrorCode::unknown_name, where, {"the signal is null, or is another runtime's"});
    } else if (type == 0) [[unlikely]] {
        refuse(core_, ErrorCode::limit_reached, where,
               {"a runtime knows at most ", max_types, " types and signals"});
    }
    return type;
}

inline TypeId MessageStore::check(const Letter& letter, Where where) {
    const TypeId id = type_id(letter.topic, where);
    if (core_.config.require == Capture::nothing) [[likely]]
        return id;
    const TypeInfo& info = core_.names.type(id);
    if (info.type == nullptr) return id;
    if (core_.config.require != Capture::saves && !info.type->trivial && info.type->copy == nullptr) {
        refuse(core_, ErrorCode::cannot_capture, where,
               {"message ", core_.names.type_name(id), " cannot be copied into a snapshot"});
        return 0;
    }
    if (core_.config.require != Capture::snapshots && info.name == 0) {
        refuse(core_, ErrorCode::cannot_capture, where,
               {"message ", core_.names.type_name(id), " needs register_type to be saved"});
        return 0;
    }
    return id;
}

bool MessageStore::accepts(const Letter& letter, Where where) {
    return check(letter, where) != 0;
}

inline void MessageStore::note_if_plain(const Letter& letter, TypeId type) noexcept {
    if (letter.topic.type == nullptr || !Message::fits_inside(*letter.topic.type)) return;
    familiar_[place_of(letter.topic.type)] = {letter.topic.type, type};
}

inline Index MessageStore::allocate() {
    if (state.first_free == 0) {
        if (state.slots.size() == 0) state.slots.push_back({});
        state.first_free = state.slots.push_back({});
        peak = std::max(peak, state.first_free);
    }
    const Index slot = std::exchange(state.first_free, state.slots[state.first_free].next_free);
    ++state.slots[slot].generation;
    return slot;
}

inline void MessageStore::fill(Message& message, const Letter& letter, bool boxed) {
    const Type* type = letter.topic.type != nullptr ? letter.topic.type : core_.names.type(message.type).type;
    if (!boxed && type != nullptr && Message::fits_inside(*type)) {
        if (letter.object == nullptr) return type->construct(message.contents.data());
        return letter.movable ? type->move(message.contents.data(), letter.object)
                              : type->copy(message.contents.data(), letter.object);
    }
    message.flags |= Message::boxed;
    message.box.contents = core_.keep({.type = type, .object = letter.object, .movable = letter.movable});
}

void MessageStore::fill_default(Message& message, bool boxed) {
    fill(message, {}, boxed);
}

void MessageStore::discard_contents(Ref contents) noexcept {
    const Calling calling(core_);
    core_.discard(contents);
}

// The pending message that stands for the new one, or null if the new one is to be sent.
MessageId MessageStore::merge(const MergeKey& key, const Letter& letter, Entity from, Merge how) {
    if (how == Merge::restart) {
        // The old one's destructor may send another.
        while (const Index old = state.merging.find(key)) cancel(old);
    }
    const Index old = state.merging.find(key);
    if (old == 0) return {};
    const MessageId kept = id(old);  // the replaced contents' destructor may take it back
    if (how == Merge::update) {
        Message& message = state.slots[old];
        const Ref replaced = message.box.contents;
        message.from = from;
        fill(message, letter, true);
        discard_contents(replaced);
    }
    return kept;
}

TACTUS_COLD MessageId MessageStore::enter(Message& message, Index slot, Owner paced_by, Flicks delay) {
    Timeline& timeline = core_.timeline();
    const ClockIndex clock = timeline.clocks.only_root() ? 0 : core_.node(core_.find(paced_by)).clock;
    timeline.retain(clock);
    const std::uint64_t seq = timeline.next_seq++;
    const Flicks due = core_.enter(clock, slot | Entry::message_bit, delay, seq);
    return note_entry(message, slot, seq, due - delay, due, clock);
}

MessageId MessageStore::send(const Address& address, const Letter& letter, Entity from,
                             const SendOptions& options, Where where) {
    if (!check_time(core_, options.after, "a message's delay", where)) return {};
    const TypeId type = check(letter, where);
    if (type == 0) return {};

    std::uint8_t flags = Message::pending;
    std::uint64_t extra = 0;
    if (address.published) flags |= Message::published;
    if (options.skip_sender) flags |= Message::skips_sender;
    if (address.asks || address.answers) {
        flags |= address.asks ? Message::asks : Message::answers;
        extra = address.asks.integer() | address.answers.integer();
    } else if (options.merge != Merge::never) {
        if (const MessageId old = merge({address.to, options.merge_key, type}, letter, from, options.merge))
            return old;
        flags |= Message::merges;
        extra = options.merge_key;
    }

    note_if_plain(letter, type);
    const Index slot = allocate();
    Message& message = state.slots[slot];
    message.type = static_cast<std::uint16_t>(type);
    message.flags = flags;
    message.to = address.to;
    message.from = from;
    enter(message, slot, options.clock ? Owner(options.clock) : Owner(address.published ? from : address.to),
          options.after.flicks());
    const bool has_extra = flags >= Message::merges;
    if (has_extra) message.box.extra = extra;
    fill(message, letter, has_extra);
    if (has_extra || state.indexed) enlist(slot);
    return id(slot);
}

bool MessageStore::fill_direct(Message& message, const Letter& letter, Where where) {
    const TypeId type = check(letter, where);
    if (type == 0) return false;
    note_if_plain(letter, type);
    message.type = static_cast<std::uint16_t>(type);
    fill(message, letter, false);
    return true;
}

Index MessageStore::keep_direct(Message& message) {
    if (message.kept_in != 0) return message.kept_in;
    const Index slot = message.kept_in = allocate();
    Message& copy = state.slots[slot];
    message.generation = copy.generation;
    copy = message;
    copy.holds = 1;
    return slot;
}

void MessageStore::enlist(Index slot) {
    if (state.slots[slot].has(Message::merges)) state.merging.set(merge_key(state.slots[slot]), slot);
    if (state.indexed) add_to_receiver(slot);
}

Index& MessageStore::first_pending(Index entity) {
    while (state.mailboxes.size() <= entity) state.mailboxes.push_back({});
    Mailbox& mailbox = state.mailboxes[entity];
    if (mailbox.generation != core_.node(entity).generation) mailbox = {core_.node(entity).generation, 0};
    return mailbox.first;
}

void MessageStore::add_to_receiver(Index slot) {
    while (state.by_receiver.size() <= slot) state.by_receiver.push_back({});
    state.by_receiver[slot] = {};
    if (const Index receiver = core_.find(state.slots[slot].to)) {
        link_last(first_pending(receiver), slot, [&](Index i) -> Links& { return state.by_receiver[i]; });
    }
}

void MessageStore::unlist(Index slot) noexcept {
    const Message& message = state.slots[slot];
    if (message.has(Message::merges)) state.merging.erase(merge_key(message));
    if (!state.indexed || state.by_receiver[slot].previous == 0) return;
    // The list of a receiver that has ended is never read again.
    if (const Index receiver = core_.find(message.to)) {
        unlink(first_pending(receiver), slot, [&](Index i) -> Links& { return state.by_receiver[i]; });
    }
}

Index MessageStore::find(MessageId id) const noexcept {
    const auto slot = static_cast<Index>(id.integer());
    return slot < state.slots.size() && this->id(slot) == id && state.slots[slot].has(Message::pending) ? slot
                                                                                                        : 0;
}

void MessageStore::cancel(Index slot) {
    core_.timeline().cancelled(state.slots[slot].clock);
    arrive(slot);
    let_go(slot);
}

void MessageStore::cancel_all() {
    while (state.pending != 0) {
        for (Index slot = 1; slot < state.slots.size(); ++slot) {
            if (state.slots[slot].has(Message::pending)) cancel(slot);
        }
    }
}

void MessageStore::list(Index entity, Scratch<std::uint64_t>& ids) {
    if (!std::exchange(state.indexed, true)) {
        core_.timeline().end_streak();
        for (Index slot = 1; slot < state.slots.size(); ++slot) {
            if (state.slots[slot].has(Message::pending)) add_to_receiver(slot);
        }
    }
    for (Index at = first_pending(entity); at != 0; at = state.by_receiver[at].next) {
        ids.push_back(id(at).integer());
    }
    const auto newest = static_cast<std::uint32_t>(core_.timeline().next_seq);
    const auto rank = [&](std::uint64_t id) {
        const Message& message = state.slots[static_cast<Index>(id)];
        return std::pair(message.due - core_.now(message.clock), message.seq - newest);
    };
    std::sort(ids.begin(), ids.end(), [&](std::uint64_t a, std::uint64_t b) { return rank(a) < rank(b); });
}

Envelope MessageStore::envelope(const Message& message, Entity receiver) noexcept {
    return {.from = message.from,
            .to = receiver,
            .group = message.to != receiver ? message.to : Entity(),
            .sent = Duration::from_flicks(message.sent),
            .due = Duration::from_flicks(message.due),
            .request = message.has(Message::asks) ? Handle::from_integer(message.box.extra) : Handle()};
}

Pending MessageStore::describe(Index slot) const noexcept {
    const Message& message = state.slots[slot];
    return {.id = id(slot),
            .envelope = envelope(message, message.to),
            .name = core_.names.type_name(message.type),
            .left = Duration::from_flicks(std::max<Flicks>(message.due - core_.now(message.clock), 0)),
            .type = core_.names.type(message.type).type,
            .payload = contents(message)};
}

}  // namespace tactus::detail
