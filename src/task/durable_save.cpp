// Saving, loading and hashing durable tasks.
//
// A load first checks that each fiber's parts suit its wait, which only a forgery can get wrong. Once all
// else is linked it rebuilds each task, to see that the game's code still follows the journal.

#include "core/saver.hpp"
#include "task/rebuild.hpp"
#include "task/tasks.hpp"

namespace tactus::detail {
namespace {

// False if its type of message could not be loaded.
bool visit_wait(Codec& codec, Wait& wait) {
    codec.choice("sort", wait.sort, last_sort);
    codec.interned("label", wait.label);
    if (!traits_of(wait.sort).has_message) return true;
    TypeId type = wait.type();
    const bool known = codec.type("type", type, Remedy::restart_work);
    wait.type_number = static_cast<std::uint16_t>(type.number);
    return known;
}

void visit_envelope(Codec& codec, Envelope& envelope) {
    const auto unless_null = [&](std::string_view name, auto& id) {
        if (codec.has(name, static_cast<bool>(id))) codec(name, id);
    };
    unless_null("from", envelope.from);
    unless_null("to", envelope.to);
    unless_null("group", envelope.group);
    codec("sent", envelope.sent)("due", envelope.due);
    unless_null("request", envelope.request);
}

class DurableSaver final : public KindSaver {
public:
    DurableSaver(Tasks& tasks, KindId id) noexcept : KindSaver(tasks.core), tasks_(tasks), id_(id) {}

    void visit(Index index, Codec& codec) override;
    [[nodiscard]] bool adopts(Index node, Index index) const override;
    void link(Index index, Codec& codec) override;
    void visit_tables(Codec& /*codec*/) override { loaded_.clear(); }
    void link_tables(Codec& codec) override;

private:
    bool visit_function(Index task, Ref& function, Codec& codec);
    void visit_journal(Journal& journal, Codec& codec);
    bool visit_entry(const JournalEntry* saved, Journal& journal, Codec& codec);
    void adapt(Index node, const Fiber& fiber);

    Tasks& tasks_;
    Durables& durables_ = tasks_.durables;
    KindId id_;
    Vec<Index> loaded_{core().memory};  // tasks
};

// False if it will not go on from its journal.
bool DurableSaver::visit_function(Index task, Ref& function, Codec& codec) {
    if (!codec.object("function", function, Use::task())) return false;
    if (codec.restarting()) {
        core().node(task).kind = KindId::task;
        core().node(task).data = function;
        return false;
    }
    if (core().type_of(function)->durable) return true;
    codec.mismatch(
        join(core().memory, {"task ", codec.quoted(core().object_name(function)), " is no longer durable"}),
        Remedy::restart_work);
    return false;
}

void DurableSaver::visit(Index index, Codec& codec) {
    Node& node = core().node(index);
    Ref function = codec.loading() ? 0 : durables_.record_of(index).function;
    if (id_ == KindId::durable_task && !visit_function(index, function, codec)) return;
    if (codec.loading())
        node.data = durables_.state.records.add({.function = function, .stamp = durables_.new_stamp()});
    DurableRecord& record = durables_.record_of(index);
    FiberState& state = record.state;
    if (id_ == KindId::durable_branch) {
        codec.number("number", record.number, 1, UINT32_MAX);
        if (codec.has("adopted", static_cast<bool>(record.adopted))) codec("adopted", record.adopted);
    }
    codec.seq("order", state.order);
    if (!visit_wait(codec, state.wait)) return;
    codec.flag("needs_player", state.wait.needs_player);
    if (state.wait.sort == Sort::frames) codec.number("frames_left", state.frames_left, 1, INT64_MAX);
    codec.flag("met", state.met);
    if (id_ == KindId::durable_task && codec.purpose() != Purpose::check_snapshot)
        visit_journal(record.journal, codec);
}

void DurableSaver::visit_journal(Journal& journal, Codec& codec) {
    Scratch<const JournalEntry*> entries(durables_.entry_scratch);
    journal.list(entries);
    bool known = true;
    codec.records("journal", entries.size(), [&](std::size_t i) {
        known = known && visit_entry(codec.loading() ? nullptr : entries[i], journal, codec);
    });
}

// Without `saved`, it adds the entry to the journal. False if that could not be done.
bool DurableSaver::visit_entry(const JournalEntry* saved, Journal& journal, Codec& codec) {
    JournalEntry entry = saved != nullptr ? *saved : JournalEntry();
    if (codec.has("fiber", entry.fiber != 0)) codec("fiber", entry.fiber);
    if (!visit_wait(codec, entry.what)) return false;
    const SortTraits& sort = traits_of(entry.what.sort);
    if (sort.has_outcome) {
        codec.choice("status", entry.outcome.status, Status::expired);
        codec.choice("reason", entry.outcome.reason, Reason::save_mismatch);
    }
    Store& store = tasks_.storage;
    if (sort.has_message && entry.outcome) {
        const TypeInfo& info = core().names.type(entry.what.type());
        Caught caught = saved != nullptr ? *caught_by(*saved) : Caught();
        visit_envelope(codec, caught.envelope);
        if (saved == nullptr) {
            if (info.type != nullptr && info.type->copy != nullptr)
                caught.contents = store.make({.type = info.type});
            journal.append(store, entry, caught);
        }
        // Without a name, `type` has listed it as an obstacle already.
        if (caught.contents == 0 || (codec.for_save() && info.name == 0)) return true;
        return codec.contents(*info.type, store.get(caught.contents), Remedy::restart_work);
    }
    std::string_view result;
    if (saved != nullptr) result = {reinterpret_cast<const char*>(saved->bytes().data()), saved->size};
    if (!sort.is_wait && codec.has("result", !result.empty())) codec.text("result", result);
    if (saved == nullptr) journal.append(store, entry, std::as_bytes(std::span(result)));
    return true;
}

bool DurableSaver::adopts(Index node, Index index) const {
    const Node& part = core().node(index);
    const Wait& wait = durables_.record_of(node).state.wait;
    switch (part.kind) {
        case KindId::skip_request: return id_ == KindId::durable_task;
        case KindId::durable_branch: return traits_of(wait.sort).is_fork;
        case KindId::poll: return wait.sort == Sort::frames || wait.sort == Sort::condition;
        case KindId::watcher:
            return wait.sort == Sort::work && label_of(part).role == Role::wake &&
                   label_of(part).cookie == work_cookie;
        case KindId::waiter: {
            const Listener& listener = tasks_.messages.listener(index);
            return traits_of(wait.sort).has_message && listener.type == wait.type() &&
                   (awaited(part) == Awaits::answer) == (wait.sort == Sort::answer) &&
                   awaited(part) != Awaits::all &&
                   listener.source == (wait.sort == Sort::message ? part.entity : 0);
        }
        default: return false;
    }
}

void DurableSaver::link(Index index, Codec& codec) {
    const Node& node = core().node(index);
    FiberState& state = durables_.record_of(index).state;
    std::size_t helpers = 0;
    std::size_t branches = 0;
    for (Index at = node.first_child; at != 0; at = core().node(at).siblings.next) {
        const Node& part = core().node(at);
        if (part.kind == KindId::durable_branch) {
            ++branches;
        } else if (is_part(part.kind) && !is_tie(part) && part.kind != KindId::skip_request) {
            ++helpers;
            state.helper = at;
        }
    }
    const Sort sort = state.wait.sort;
    bool sound = helpers == 1;
    if (sort == Sort::time) sound = true;
    if (sort == Sort::resume) sound = node.seq != 0;
    if (sort == Sort::condition && helpers == 0) sound = state.met && node.seq != 0;
    if (traits_of(sort).is_fork) sound = (branches == 0) == (node.seq != 0);
    codec.require(
        sound && node.has(Node::begun) && node.status == Status::running && !node.has(Node::chained),
        "a durable task's wait does not match its branches and waiters");
    if (id_ == KindId::durable_task) loaded_.push_back(index);
}

// A patch may have changed these arguments of the wait that is under way.
void DurableSaver::adapt(Index node, const Fiber& fiber) {
    FiberState& state = durables_.record_of(node).state;
    state.wait.needs_player = fiber.state->wait.needs_player;
    if (state.wait.sort == Sort::message || state.wait.sort == Sort::published)
        awaited.set(core().node(state.helper),
                    fiber.probe->accepts != nullptr ? Awaits::filtered : Awaits::any);
}

void DurableSaver::link_tables(Codec& codec) {
    for (const Index task : loaded_) {
        Rebuild rebuild(durables_, task);
        if (rebuild.run()) {
            rebuild.each_node([this](Index node, const Fiber* fiber) { return adapt(node, *fiber), true; });
            continue;
        }
        codec.concern(task);
        codec.mismatch(join(core().memory, {describe(core(), task), ": ", rebuild.fault()}),
                       Remedy::restart_work);
    }
    codec.concern(0);
}

}  // namespace

void add_durable_savers(Savers& savers, Tasks& tasks) {
    for (const KindId kind : {KindId::durable_task, KindId::durable_branch})
        savers.add<DurableSaver>(kind, tasks, kind);
}

}  // namespace tactus::detail
