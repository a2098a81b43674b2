// Fetches what the next entries of the agenda will need. In a large game nearly all of it has left the nearer
// caches, and each piece is found only through the last. So this goes a link at a time, for many entries.

#include "runtime/engine.hpp"

namespace tactus::detail {

TACTUS_NOINLINE void prefetch_entries(const Engine& engine, Fetched<Entry> coming) noexcept {
    const Core& core = engine.core;
    const MessageState& pending = engine.messages.store.state;
    Gathered<const Node*> nodes;
    Gathered<const Message*> messages;
    const std::size_t count = std::min(coming.size(), fetched_at_once);
    for (const Entry& entry : coming.first(count)) {
        if (!entry.is_message()) {
            nodes.fetch(&core.node(entry.node()));
            continue;
        }
        messages.fetch(&pending.slots[entry.message()]);
        const Links<MessageIndex> links = pending.by_receiver[entry.message()];
        prefetch_lines(&pending.by_receiver[links.next]);
        prefetch_lines(&pending.by_receiver[links.previous]);
    }
    // The first link of the next batch is fetched now, so that it need not be waited for then.
    for (const Entry& entry : coming.subspan(count, std::min(coming.size() - count, fetched_at_once))) {
        if (!entry.is_message()) prefetch_lines(&core.node(entry.node()));
        if (entry.is_message()) prefetch_lines(&pending.slots[entry.message()]);
        if (entry.is_message()) prefetch_lines(&pending.by_receiver[entry.message()]);
    }

    std::array<Gathered<const Node*>, kind_count> by_kind;
    std::uint64_t kinds = 0;
    Gathered<const Node*> entities;
    for (const Node* node : nodes.all()) {
        if (node->ended()) continue;
        kinds |= std::uint64_t{1} << static_cast<unsigned>(node->kind);
        by_kind[static_cast<std::size_t>(node->kind)].add(node);
        if (node->entity != 0) entities.fetch(&core.node(node->entity));
        // What a state or other work owns seldom ends alone.
if (node->parent == node->entity || node->parent == Nodes::root) continue;
prefetch_lines(&core.node(node->parent));
        prefetch_lines(&core.node(node->siblings.previous));
        prefetch_lines(&core.node(node->siblings.next));
    }
    if (!messages.all().empty()) engine.messages.prefetch(messages.all(), entities);
    for (; kinds != 0; kinds &= kinds - 1) {
        const auto kind = static_cast<std::size_t>(std::countr_zero(kinds));
        core.kinds[kind]->prefetch(by_kind[kind].all());
    }
    engine.entities.prefetch(entities.all());
}

}  // namespace tactus::detail
