#include "core/ending.hpp"

namespace tactus::detail {
namespace {

std::uint64_t list_of(const Subject& subject) noexcept {
    return subject.thing + mix(std::uint64_t{subject.number} << 8 | static_cast<std::uint8_t>(subject.what));
}

template <class Change>
void change_readers(VigilState& state, RecordIndex read, Change change) {
    const Subject& subject = state.reads[read].read.subject;
    if (subject.what == Subject::What::nothing) return;
    const auto links = [&state](RecordIndex at) -> auto& { return state.reads[at].links; };
    state.subjects.change(list_of(subject), [&](RecordIndex& first) { change(first, links); });
}

}  // namespace

std::uint64_t next_order(Core& core) noexcept {
    return core.timeline().next_seq++ - first_ordinary_seq;
}

Index add_vigil(Core& core, Index parent, std::uint64_t order) {
    const NodeRef vigil = core.add_part(KindId::vigil, parent);
    vigil->data = core.state.watched.vigils.add({.order = order});
    return vigil;
}

void ask_every(Core& core, Index vigil, Flicks first, Flicks every) {
    TACTUS_ASSERT(every > 0);
    core.vigil(vigil).every = every;
    core.schedule(core.add_part(KindId::vigil_timer, vigil), first);
}

Index find_vigil(const Core& core, Index parent) noexcept {
    return core.live_child(parent, KindId::vigil);
}

// A condition mostly reads what it read before, so the records are kept up to the first difference.
void set_reads(Core& core, Index vigil, std::span<const Read> reads) {
    VigilState& state = core.state.watched;
    RecordIndex* link = &core.vigil(vigil).first_read;
    for (; !reads.empty() && *link != 0 && state.reads[*link].read == reads.front(); reads = reads.subspan(1))
        link = &state.reads[*link].next;
    for (RecordIndex at = std::exchange(*link, 0); at != 0;) {
        change_readers(state, at, [at](RecordIndex& first, auto links) { unlink(first, at, links); });
        state.reads.remove(std::exchange(at, state.reads[at].next));
    }
    for (const Read& read : reads) {
        const RecordIndex added = *link = state.reads.add({.vigil = vigil, .read = read});
        change_readers(state, added,
                       [added](RecordIndex& first, auto links) { link_last(first, added, links); });
        link = &state.reads[added].next;
    }
}

bool has_readers(const Core& core, const Subject& subject) noexcept {
    return core.state.watched.subjects.find(list_of(subject)) != 0;
}

TACTUS_NOINLINE void wake_readers(Core& core, const Subject& subject) {
    VigilState& state = core.state.watched;
    RecordIndex at = state.subjects.find(list_of(subject));
    if (at == 0) return;
    Scratch<Index> woken(core.scratch);
    for (; at != 0; at = state.reads[at].links.next) {
        ReadRecord& record = state.reads[at];
        const Subject& read = record.read.subject;
        if (read.thing != subject.thing || read.number != subject.number || read.what != subject.what ||
            (read.parts & subject.parts) == 0)
            continue;
        record.read.changed = record.read.branch != 0;
        woken.push_back(record.vigil);
    }
    // The order of a subject's list is layout.
    const auto rank = [&core](Index vigil) { return std::pair(core.vigil(vigil).order, vigil); };
    if (!std::ranges::is_sorted(woken, {}, rank)) std::ranges::sort(woken, {}, rank);
    for (const Index vigil : woken) {
        if (core.node(vigil).seq == 0 && !core.node(vigil).ended()) core.schedule(vigil, 0);
    }
}

VigilKind::VigilKind(Core& core) noexcept : NodeKind(core, KindId::vigil) {
    core.kinds[static_cast<std::size_t>(KindId::vigil_timer)] = this;
    core.wake = wake_readers;
}

void VigilKind::fire(NodeRef node) {
    const bool is_timer = node->kind == KindId::vigil_timer;
    const NodeRef vigil = is_timer ? core().at(node->parent) : node;
    if (is_timer) core().schedule(node, core().vigil(vigil).every);
    // An asking that is on the agenda will do.
    if (vigil->seq != 0) return;
    const NodeRef parent = core().at(vigil->parent);
    const Pin pin(core(), parent);
    core().kind(parent).ask(parent, vigil);
}

void VigilKind::stop(NodeRef node) {
    set_reads(core(), node, {});
}

void VigilKind::release(NodeRef node) {
    core().state.watched.vigils.remove(node->data);
}

}  // namespace tactus::detail
