// Checks the messages, and the lists of those who listen for them.

#include "message/validate.hpp"

namespace tactus::detail {
namespace {

// Counts how often each message is in the list of its receiver.
Vec<std::uint32_t> check_receivers(Validator& validator, const MessageState& state) {
    const Core& core = validator.core;
    Vec<std::uint32_t> listed = validator.counts(state.slots.size());
    for (const Index node : validator.nodes()) {
        if (core.node(node).kind != KindId::entity) continue;
        MessageIndex newer = 0;
        for (MessageIndex at = newest_pending(core.node(node));
             at != 0 && validator.claim(listed, at, "a message is listed for a receiver twice");
             at = state.by_receiver[newer = at].next) {
            validator.require(
                state.slots[at].has(Message::pending) && state.slots[at].to == core.id<Entity>(node),
                "an entity lists a message that is not pending for it", at);
            validator.require(state.by_receiver[at].previous == newer,
                              "the links of a receiver's messages do not match", at);
            const Message& message = state.slots[at];
            const bool after_filed = newer != 0 && state.slots[newer].has(Message::filed);
            const bool goes_on = after_filed && state.slots[newer].type() == message.type();
            const bool is_first = state.files.find(file_key(message.to, message.type())) == at;
            validator.require(message.has(Message::filed) ? is_first != goes_on : !is_first && !after_filed,
                              "a message is not filed with those of its type", at);
        }
    }
    return listed;
}

}  // namespace

void check_messages(Validator& validator, const MessageState& state) {
    const Core& core = validator.core;
    if (!validator.require(state.by_receiver.size() == state.slots.size(), "a message has no links")) return;
    Vec<std::uint32_t> free = validator.counts(state.slots.size());
    MessageIndex at = state.first_free;
    while (at != 0 && validator.claim(free, at, "a message is free twice")) at = state.slots[at].next_free;
    Vec<std::uint32_t> holds = validator.counts(state.slots.size());
    for (const Index index : validator.nodes()) {
        const Node& node = core.node(index);
        if (node.kind == KindId::held &&
            validator.require(node.data != 0 && node.data < holds.size(), "a node holds no message", index))
            ++holds[node.data];
    }
    const Vec<std::uint32_t> listed = check_receivers(validator, state);

    std::size_t pending = 0;
    std::size_t merging = 0;
    std::size_t files = 0;
    for (MessageIndex slot{1U}; slot < state.slots.size(); ++slot) {
        const Message& message = state.slots[slot];
        if (free[slot] != 0) {
            validator.require(!message.has(Message::pending) && holds[slot] == 0, "a free message is in use",
                              slot);
        } else if (!message.has(Message::pending)) {
            validator.require(
                message.holds == holds[slot] && (holds[slot] != 0 || message.generation == UINT32_MAX),
                "a message is leaked, or its count of holds is wrong", slot);
        } else {
            ++pending;
            validator.count_use(message.clock, slot);
            validator.require(holds[slot] == 0, "a pending message is held", slot);
            // One that is linked to itself was sent before its receiver was there.
            validator.require(
                listed[slot] != 0 || core.find(message.to) == 0 || state.by_receiver[slot].next == slot,
                "a message is not listed for its receiver", slot);
            if (state.files.find(file_key(message.to, message.type())) == slot) ++files;
            if (!message.has(Message::merges)) continue;
            ++merging;
            validator.require(state.merging.find({message.to, message.box.extra, message.type()}) == slot,
                              "a message is not found by its merge key", slot);
        }
    }
    validator.require(pending == state.pending, "the count of pending messages is wrong");
    validator.require(merging == state.merging.size(), "a merge key has outlived its message");
    validator.require(files == state.files.size(), "a file has outlived its messages");
}

void check_message_entries(Validator& validator, const MessageState& state, std::span<const Entry> entries) {
    Vec<std::uint32_t> claims = validator.counts(state.slots.size());
    for (const Entry& entry : entries) {
        const MessageIndex slot = entry.message();
        if (!validator.claim(claims, slot, "a message has two entries")) return;
        validator.require(state.slots[slot].clock == ClockIndex(entry.depth),
                          "a message is on another clock's agenda", slot);
    }
    validator.require(entries.size() == state.pending, "a pending message has no entry");
}

void check_bundles(Validator& validator) {
    const Core& core = validator.core;
    const BundleState& state = core.state.bundles;
    std::size_t ends = 0;
    std::size_t followers = 0;
    for (const Index index : validator.nodes()) {
        const Node& node = core.node(index);
        if (is_follower(node)) ++followers;
        const RecordIndex record = state.by_end.find(index);
        if (record == 0 || state.records[record].first != index) continue;
        ends += 2;
        const Bundle& bundle = state.records[record];
        Bundle found{.last = index, .last_seq = bundle.first_seq};
        while (found.last != bundle.last) {
            const Node& next = core.node(found.last = core.node(found.last).siblings.next);
            if (!validator.require(next.kind == node.kind && is_follower(next) == (node.kind == KindId::held),
                                   "a bundle is not of like nodes side by side", index))
                return;
            ++found.followers;
            found.last_seq += static_cast<std::uint64_t>(next.due);
        }
        validator.require(state.by_end.find(bundle.last) == record, "a bundle is not found by its end",
                          index);
        if (node.kind != KindId::held) continue;
        followers -= found.followers;
        validator.require(bundle.first_seq == (node.seq & ~parked_seq) && bundle.last_seq == found.last_seq &&
                              bundle.followers == found.followers,
                          "a bundle has the wrong numbers", index);
    }
    validator.require(ends == state.by_end.size(), "a bundle has outlived its nodes");
    validator.require(followers == 0, "a held message has no entry, and follows none");
}

void check_listeners(Validator& validator, const ListenerState& state) {
    const Core& core = validator.core;
    const std::initializer_list<KindId> kinds{KindId::handler, KindId::waiter, KindId::member,
                                              KindId::request};
    validator.check_pool(state.listeners, kinds);
    if (!validator.ok()) return;

    std::size_t listening = 0;
    std::size_t listed = 0;
    std::size_t audiences = 0;
    std::size_t members = 0;
    const auto links = [&](RecordIndex at) { return state.listeners[at].links; };
    for (const Index index : validator.nodes()) {
        const Node& node = core.node(index);
        if (std::ranges::find(kinds, node.kind) == kinds.end()) continue;
        const Listener& own = state.listeners[node.data];
        if (!validator.require(own.node == index, "a listener is another node's", index) ||
            !validator.require(
                own.source == 0 ? node.kind != KindId::member : validator.in_use(own.source, KindId::entity),
                "a listener has outlived its source", index))
            return;
        if (awaits_answer(node)) continue;
        ++listening;
        const Audience audience{own.source, own.type, node.kind == KindId::waiter};
        if (node.kind == KindId::member) {
            ++members;
            validator.require(state.members.find(membership(own.source, node.entity)) == index,
                              "a member is not found by its group", index);
            if (core.entity(own.source).first_member != node.data) continue;
        } else {
            validator.require(own.source == 0 || (core.entity(own.source).listened & audience.bit()) != 0,
                              "an entity does not know that it is listened to", index);
            if (state.audiences.find(audience.key()) != node.data) continue;
            ++audiences;
        }
        validator.each_in_list(node.data, Validator::size_of(state.listeners), links, [&](RecordIndex at) {
            ++listed;
            validator.require(
                state.listeners[at].source == own.source && state.listeners[at].type == own.type,
                "a listener is in the list of another source or type", at);
        });
    }
    validator.require(
        listed == listening && audiences == state.audiences.size() && members == state.members.size(),
        "the lists of listeners do not hold just those who listen");
}

}  // namespace tactus::detail
