#include "message/message_store.hpp"

#include "core/ending.hpp"

namespace tactus::detail {
namespace {

MergeKey merge_key(const Message& message) noexcept {
    return {message.to, message.box.extra, message.type()};
}

}  // namespace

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

TACTUS_NOINLINE bool MessageStore::is_fit_for_capture(TypeId id, Where where) {
    const TypeInfo& info = core_.names.type(id);
    if (info.type == nullptr) return true;
    if (core_.config.require != Capture::saves && !info.type->trivial && info.type->copy == nullptr)
        return refuse(core_, ErrorCode::cannot_capture, where,
                      {"message ", core_.names.type_name(id), " cannot be copied into a snapshot"});
    if (core_.config.require != Capture::snapshots && info.name == 0)
        return refuse(core_, ErrorCode::cannot_capture, where,
                      {"message ", core_.names.type_name(id), " needs register_type to be saved"});
    return true;
}

inline TypeId MessageStore::check(const Letter& letter, Where where) {
    const TypeId id = type_id(letter.topic, where);
    // As one expression, this makes g++ 12 take all that follows a call of it for rare.
    if (core_.config.require == Capture::nothing) [[likely]]
        return id;
    return is_fit_for_capture(id, where) ? id : 0;
}

bool MessageStore::accepts(const Letter& letter, Where where) {
    return check(letter, where) != 0;
}

TACTUS_RARE void MessageStore::add_slot() {
    state.slots.push_back({});
    state.by_receiver.push_back({});
}

inline MessageIndex MessageStore::take_slot() {
    while (state.first_free == 0) [[unlikely]] {
        state.first_free = MessageIndex(state.slots.size());
        peak = std::max(peak, state.slots.size());
        add_slot();
    }
    const MessageIndex slot = std::exchange(state.first_free, state.slots[state.first_free].next_free);
    ++state.slots[slot].generation;
    return slot;
}

inline void MessageStore::fill(Message& message, const Letter& letter, bool boxed) {
    const Type* type = letter.topic.type ? letter.topic.type : core_.names.type(message.type()).type;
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
    clean_up_object(core_, contents);
}

// The pending message that stands for the new one, or null if the new one is to be sent.
TACTUS_NOINLINE MessageId MessageStore::merge(const MergeKey& key, const Letter& letter, Entity from,
                                              Merge how) {
    if (how == Merge::restart) {
        // The old one's destructor may send another.
        while (const MessageIndex old = state.merging.find(key)) cancel(old);
    }
    const MessageIndex old = state.merging.find(key);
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

TACTUS_FLATTEN MessageId MessageStore::send(const Address& address, const Letter& letter, Entity from,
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

    Node* const receiver = core_.find_node(address.to);
    // If what should pace it has ended, it goes by the root.
    const Owner pacer = options.clock ? Owner(options.clock) : Owner(address.published ? from : address.to);
    const ClockIndex clock =
        (receiver != nullptr && !options.clock ? *receiver : core_.node(core_.find(pacer))).clock;
    const MessageIndex slot = take_slot();
    const std::uint64_t seq = core_.timeline().next_seq++;
    Message& message = state.slots[slot];
    message.seq = static_cast<std::uint32_t>(seq);
    message.set_type(type);
    message.flags = flags;
    message.clock = clock;
    message.to = address.to;
    message.from = from;
    message.due = core_.enter(clock, slot.number | Entry::message_bit, options.after.flicks(), seq);
    message.sent = message.due - options.after.flicks();
    core_.timeline().retain(clock);
    ++state.pending;
    add_to_receiver(slot, receiver);
    const bool has_extra = (flags & Message::with_extra) != 0;
    if (has_extra) message.box.extra = extra;
    fill(message, letter, has_extra);
    if (message.has(Message::merges)) start_merging(slot);
    return id(message, slot);
}

bool MessageStore::fill_direct(Message& message, const Letter& letter, Where where) {
    const TypeId type = check(letter, where);
    if (type == 0) return false;
    message.set_type(type);
    fill(message, letter, false);
    return true;
}

MessageIndex MessageStore::keep_direct(Message& message) {
    if (message.kept_in != 0) return message.kept_in;
    const MessageIndex slot = message.kept_in = take_slot();
    Message& copy = state.slots[slot];
    message.generation = copy.generation;
    copy = message;
    copy.holds = 1;
    return slot;
}

void MessageStore::add_to_receiver(MessageIndex slot, Node* receiver) noexcept {
    // A rollback may yet give the id to a new entity, so it is linked to itself, to make leaving harmless.
    if (receiver == nullptr) return void(state.by_receiver[slot] = {slot, slot});
    const MessageIndex older = newest_pending(*receiver);
    state.by_receiver[slot] = {older, 0};
    if (older != 0) state.by_receiver[older].previous = slot;
    newest_pending.set(*receiver, slot);
}

TACTUS_NOINLINE void MessageStore::start_merging(MessageIndex slot) {
    state.merging.set(merge_key(state.slots[slot]), slot);
}

// From the oldest, so that one which is the first of its type can stay where it is.
void MessageStore::file(Index entity) {
    Node& receiver = core_.node(entity);
    MessageIndex oldest = 0;
    for (MessageIndex at = newest_pending(receiver); at != 0 && !state.slots[at].has(Message::filed);
         at = state.by_receiver[at].next)
        oldest = at;
    while (oldest != 0) {
        const MessageIndex slot = std::exchange(oldest, state.by_receiver[oldest].previous);
        Message& message = state.slots[slot];
        message.flags |= Message::filed;
        state.files.change(file_key(message.to, message.type()), [&](MessageIndex& first) {
            if (first == 0) return void(first = slot);
            remove_from_receiver(slot, receiver);
            const MessageIndex next = std::exchange(state.by_receiver[first].next, slot);
            state.by_receiver[slot] = {next, first};
            if (next != 0) state.by_receiver[next].previous = slot;
        });
    }
}

TACTUS_NOINLINE void MessageStore::leave_indexes(Message& message, MessageIndex slot) noexcept {
    if (message.has(Message::merges)) state.merging.erase(merge_key(message));
    const KeyPair key = file_key(message.to, message.type());
    if (!message.has(Message::filed) || state.files.find(key) != slot) return;
    const MessageIndex next = core_.find(message.to) != 0 ? state.by_receiver[slot].next : 0;
    state.files.set(key, next != 0 && state.slots[next].type() == message.type() ? next : 0);
}

MessageIndex MessageStore::find(MessageId id) const noexcept {
    const auto slot = static_cast<MessageIndex>(id.integer());
    if (slot >= state.slots.size() || this->id(slot) != id) return 0;
    return state.slots[slot].has(Message::pending) ? slot : 0;
}

void MessageStore::cancel(MessageIndex slot) {
    core_.timeline().cancelled(state.slots[slot].clock);
    arrive(slot);
    let_go(slot);
}

void MessageStore::cancel_all() {
    while (state.pending != 0) {
        for (MessageIndex slot{1U}; slot < state.slots.size(); ++slot) {
            if (state.slots[slot].has(Message::pending)) cancel(slot);
        }
    }
}

void MessageStore::list(Index entity, const TypeId* type, Scratch<std::uint64_t>& ids) {
    if (type != nullptr) file(entity);
    MessageIndex at = type != nullptr ? state.files.find(file_key(core_.id<Entity>(entity), *type))
                                      : newest_pending(core_.node(entity));
    for (; at != 0 && (type == nullptr || state.slots[at].type() == *type); at = state.by_receiver[at].next)
        ids.push_back(id(at).integer());
    const auto newest = static_cast<std::uint32_t>(core_.timeline().next_seq);
    const auto rank = [&](std::uint64_t id) {
        const Message& message = state.slots[static_cast<MessageIndex>(id)];
        return std::pair(message.due - core_.now(message.clock), message.seq - newest);
    };
    std::ranges::sort(ids, {}, rank);
}

Envelope MessageStore::envelope(const Message& message, Entity receiver) noexcept {
    return {.from = message.from,
            .to = receiver,
            .group = message.to != receiver ? message.to : Entity(),
            .sent = Duration::from_flicks(message.sent),
            .due = Duration::from_flicks(message.due),
            .request = message.has(Message::asks) ? Handle::from_integer(message.box.extra) : Handle()};
}

Pending MessageStore::describe(MessageIndex slot) const noexcept {
    const Message& message = state.slots[slot];
    const Flicks left = message.has(Message::pending) ? message.due - core_.now(message.clock) : 0;
    return {.id = id(slot),
            .envelope = envelope(message, message.to),
            .name = core_.names.type_name(message.type()),
            .left = Duration::from_flicks(std::max<Flicks>(left, 0)),
            .type = core_.names.type(message.type()).type,
            .payload = contents(message)};
}

}  // namespace tactus::detail
