// Fetches what the next entries of the agenda will need. In a large game nearly all of it has left the nearer
// caches, and each piece is found only through the last. So this goes a link at a time, for many entries.

#include "runtime/engine.hpp"

namespace tactus::detail {

TACTUS_NOINLINE void Engine::prefetch(Fetched<Entry> coming) const noexcept {
    const MessageState& pending = messages.store.state;
    Gathered<const Node*> nodes;
    Gathered<const Message*> sent;
    for (const Entry& entry : coming.first(std::min(coming.size(), fetched_at_once))) {
        if (!entry.is_message()) {
            nodes.fetch(&core.node(entry.node()));
            continue;
        }
        sent.fetch(&pending.slots[entry.message()]);
        const Links<MessageIndex> links = pending.by_receiver[entry.message()];
        prefetch_lines(&pending.by_receiver[links.next]);
        prefetch_lines(&pending.by_receiver[links.previous]);
    }

    std::array<Gathered<const Node*>, kind_count> by_kind;
    std::uint64_t kinds = 0;
    Gathered<const Node*> subjects;
    for (const Node* node : nodes.all()) {
        if (node->ended()) continue;
        kinds |= std::uint64_t{1} << static_cast<unsigned>(node->kind);
        by_kind[static_cast<std::size_t>(node->kind)].add(node);
        if (node->entity != 0) subjects.fetch(&core.node(node->entity));
        // What a state or other work owns seldom ends alone.
        if (node->parent == node->entity || node->parent == Nodes::root) continue;
        prefetch_lines(&core.node(node->parent));
        prefetch_lines(&core.node(node->siblings.previous));
        prefetch_lines(&core.node(node->siblings.next));
    }
    const std::size_t first_receiver = subjects.all().size();
    if (!sent.all().empty()) messages.prefetch(sent.all(), subjects);
    for (; kinds != 0; kinds &= kinds - 1) {
        const auto kind = static_cast<std::size_t>(std::countr_zero(kinds));
        core.kinds[kind]->prefetch(by_kind[kind].all());
    }
    entities.prefetch(subjects.all());

    // A message may make a machine leave its states, and so end all that they own.
    Gathered<const Node*> owned;
    const auto fetch = [&](Index node) {
        if (node != 0 && owned.all().size() < fetched_at_once) owned.fetch(&core.node(node));
    };
    for (const Node* entity : subjects.all().subspan(first_receiver))
        fetch(core.node(core.state.entities[entity->data].machine).first_child);
    for (std::size_t i = 0; i < owned.all().size(); ++i) {
        fetch(owned.all()[i]->first_child);
        fetch(owned.all()[i]->siblings.next);
    }
}

}  // namespace tactus::detail
