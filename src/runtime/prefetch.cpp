// Fetches what the next entries of the agenda will need. In a large game nearly all of it has left the nearer
// caches, and each piece is found only through the last. So this goes a link at a time, for many entries.

#include "runtime/engine.hpp"

namespace tactus::detail {

TACTUS_NOINLINE void prefetch_entries(const Engine& engine, Fetched<Entry> coming) noexcept {
    const Core& core = engine.core;
    const MessageState& pending = engine.messages.store.state;
    Gathered<const Node*> nodes;
    Gathered<const Message*> messages;
    for (const Entry& entry : coming) {
        if (entry.is_message()) {
            messages.fetch(&pending.slots[entry.message()]);
            prefetch_lines(&pending.by_receiver[entry.message()]);
        } else {
            nodes.fetch(&core.node(entry.node()));
        }
    }

    std::array<Gathered<const Node*>, kind_count> by_kind;
    std::uint64_t kinds = 0;
    Gathered<const Node*> entities;
    for (const Node* node : nodes.all()) {
        if (node->ended()) continue;
        kinds |= std::uint64_t{1} << static_cast<unsigned>(node->kind);
        by_kind[static_cast<std::size_t>(node->kind)].add(node);
        if (node->entity != 0) entities.fetch(&core.node(node->entity));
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
