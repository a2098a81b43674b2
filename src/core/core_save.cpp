// Saving and loading the core's own kinds.

#include "core/owners.hpp"
#include "core/saver.hpp"
#include "core/watchers.hpp"

namespace tactus::detail {
namespace {

struct ClockSaver final : KindSaver {
    using KindSaver::KindSaver;

    void visit(Index node, Codec& codec) override {
        ClockRecord& record = core().timeline().clocks[core().node(node).clock];
        if (codec.loading()) {
            if (!codec.require(record.node == 0 && record.paces == 0, "two nodes are one clock")) return;
            record.node = node;
        }
        codec.kept_text("name", record.name, NameKind::clock);
    }
};

struct ScopeSaver final : KindSaver {
    using KindSaver::KindSaver;

    void visit(Index index, Codec& codec) override {
        Node& node = core().node(index);
        ScopeLabel label = scope_label(node);
        codec.interned("name", label.name);
        codec.flag("transient", label.transient);
        scope_label.set(node, label);
        if (!codec.hashing()) codec("rank", node.scope.rank);
    }
};

struct WatcherSaver final : KindSaver {
    using KindSaver::KindSaver;

    void visit(Index node, Codec& codec) override {
        WatcherLabel label = label_of(core().node(node));
        codec.choice("role", label.role, Role::start);
        if (codec.has("cookie", label.cookie != 0)) codec.number("cookie", label.cookie, 0, max_cookie);
        if (codec.loading()) label.seen = {};
        if (codec.has("status", label.seen != Outcome{})) {
            codec.choice("status", label.seen.status, Status::expired);
            codec.choice("reason", label.seen.reason, Reason::save_mismatch);
        }
        label_of.set(core().node(node), label);
    }
    void link(Index node, Codec& codec) override {
        const Node& watcher = core().node(node);
        if (!is_tie(watcher) || !codec.require(watcher.data != 0, "a tie has no target")) return;
        const Node& parent = core().node(watcher.parent);
        if (const Role role = label_of(watcher).role; role != Role::successor) {
            const bool may_end =
                role == Role::tie_work
                    ? is_work(core().node(core().work_of(node)).kind)
                    : is_work(parent.kind) || parent.kind == KindId::member || parent.has(Node::tied);
            codec.require(may_end, "something is tied that cannot be");
            return;
        }
        codec.require(traits_of(parent.kind).can_follow && parent.status == Status::not_started &&
                          parent.seq == 0 && !parent.has(Node::begun) &&
                          is_work(core().node(target_of(watcher)).kind),
                      "a successor has begun, or is not work");
    }
};

struct ObserverSaver final : KindSaver {
    using KindSaver::KindSaver;

    void visit(Index node, Codec& codec) override {
        if (codec.loading()) core().node(node).data = core().state.observers.add();
        Observer& observer = core().state.observers[core().node(node).data];
        codec("subject", observer.subject);
        codec.flag("of_rests", observer.of_rests);
        codec.flag("of_destruction", observer.of_destruction);
        const Use of_work =
            observer.of_rests ? Use::handler(&type_of<Direction>) : Use::callback(Takes::outcome);
        codec.object("callback", observer.callback, observer.of_destruction ? Use::callback() : of_work);
    }
    [[nodiscard]] bool adopts(Index node, Index part) const override {
        return core().node(part).kind == KindId::watcher && !observer_of(node).of_destruction;
    }
    void link(Index node, Codec& codec) override {
        const Observer& observer = observer_of(node);
        codec.require(!observer.of_destruction || (core().node(node).entity != 0 && !observer.of_rests),
                      "a callback awaits the destruction of no entity");
    }

private:
    [[nodiscard]] const Observer& observer_of(Index node) const noexcept {
        return core().state.observers[core().node(node).data];
    }
};

struct PollSaver final : KindSaver {
    using KindSaver::KindSaver;

    void visit(Index node, Codec& codec) override {
        codec.label("cookie", core().node(node), poll_cookie, UINT32_MAX);
        visit_ticker(core(), node, codec);
    }
    void link(Index node, Codec& /*codec*/) override { enlist(core(), node); }
};

}  // namespace

Ticker& visit_ticker(Core& core, Index node, Codec& codec) {
    if (codec.loading()) core.node(node).data = core.state.frames.tickers.add();
    Ticker& ticker = core.state.frames.tickers[core.node(node).data];
    codec.seq("order", ticker.order);
    Flicks owed = time_owed(core, node);
    codec.time("owed", owed);
    if (codec.loading()) ticker.since = owed;
    return ticker;
}

void add_savers(Savers& savers, Core& core) {
    savers.add<KindSaver>(KindId::lost, core);
    savers.add<ScopeSaver>(KindId::scope, core);
    savers.add<ClockSaver>(KindId::clock, core);
    savers.add<WatcherSaver>(KindId::watcher, core);
    savers.add<ObserverSaver>(KindId::observer, core);
    savers.add<PollSaver>(KindId::poll, core);
}

}  // namespace tactus::detail
