// Machines in saves and hashes. States go by name.
//
// A save of version 1 has no outlines, so its machines are put straight into the game's charts. If an active
// state has no counterpart there, the machine starts again, with its data. If it only lacks some states, it
// enters them through the agenda. States that are merely remembered are forgotten if they are gone.

#include "machine/chart_save.hpp"

namespace tactus::detail {
namespace {

// The size of an outline is the save's to choose, and each machine has a share of it.
bool afford_words(Codec& codec, const Definition& chart, std::uint32_t words) {
    return !chart.replaced || codec.afford(words * sizeof(StateSet::Word));
}

// Visits the sets of one instance.
struct SetCodec {
    Core& core;
    Codec& codec;
    const Definition& chart;

    // When loading, it becomes the counterpart, and this returns the name that was read.
    TACTUS_INLINE std::string_view state(std::string_view field, StateId& id) const {
        std::string_view name;
        codec.loading() ? codec.text(field, name) : codec.known_text(field, chart[id].name);
        if (codec.loading()) id = chart.counterpart_of(name);
        return name;
    }

    // The members of `set` below `top`; when loading, it calls `add(counterpart, name)` instead.
    template <class Add>
    void members(std::string_view field, StateSet set, StateId top, Add add) const {
        const StateId end = chart[top].end;
        // A list that is written holds whatever its elements write.
        codec.list(field, 1, [&](std::size_t /*position*/) {
            if (!codec.loading()) return set.each(top + 1, end, [&](StateId member) { state({}, member); });
            StateId id = 0;
            const std::string_view name = state({}, id);
            add(id, name);
        });
    }

    void below(std::string_view field, StateSet set, StateId top) const {
        members(field, set, top, [&](StateId id, std::string_view) { inherit(chart, id, top, set); });
    }

    void active(const Configuration& sets, Workspace& space) const {
        Vec<StateId>& counterparts = space.targets;
        counterparts.clear();
        members("active", sets.active(), 0, [&](StateId counterpart, std::string_view name) {
            if (counterpart == 0) codec.unknown("state", name, Remedy::restart_work);
            if (counterpart != 0) counterparts.push_back(counterpart);
        });
        if (counterparts.empty()) return;
        keep_compatible(chart, counterparts, space.marks);
        if (std::ranges::find(counterparts, StateId{0}) != counterparts.end())
            codec.mismatch("its states can no longer be active together", Remedy::restart_work);
        for (const StateId counterpart : counterparts) sets.active().add(counterpart);
    }

    void histories(const Configuration& sets) const {
        const auto next_parent = [&](StateId id) {
            while (++id < chart.size() &&
                   (chart[id].memory == 0 || !sets.memory(id).any(id + 1, chart[id].end))) {
            }
            return id;
        };
        std::size_t count = 0;
        if (chart.has_histories() && !codec.loading()) {
            for (StateId id = next_parent(0); id < chart.size(); id = next_parent(id)) ++count;
        }
        if (!codec.has("histories", count != 0)) return;
        StateId parent = 0;
        codec.records("histories", count, [&](std::size_t /*position*/) {
            if (!codec.loading()) parent = next_parent(parent);
            state("of", parent);
            if (parent != 0 && chart[parent].memory != 0) below("states", sets.memory(parent), parent);
        });
    }

    // Newest first.
    void pushes(Machines& machines, Index machine) const {
        Ref newest = machines.state.pushes.find(machine);
        if (!codec.has("pushes", newest != 0)) return;
        Ref* link = &newest;
        codec.list("pushes", machines.count_pushes(machine), [&](std::size_t position) {
            if (!codec.require(position < Chart::max_pushes, "a machine has too many pushes")) return;
            if (codec.loading() && !afford_words(codec, chart, chart.set_words)) return;
            if (codec.loading()) *link = machines.make_pushed(chart);
            auto& pushed = core.object<Pushed>(*link);
            below({}, pushed.states(), 0);
            link = &pushed.older;
        });
        if (codec.loading()) machines.state.pushes.set(machine, newest);
    }
};

// Whether each active state has the parent and the children that it needs.
bool whole(const Configuration& sets) noexcept {
    const Definition& chart = sets.chart();
    const StateSet active = sets.active();
    bool sound = true;
    active.each(0, chart.size(), [&](StateId id) {
        const StateDef& state = chart[id];
        sound = sound && (id == 0 || active.has(state.parent)) &&
                (state.is_leaf() || active.any(id + 1, state.end));
        if (state.form != Form::parallel) return;
        for (StateId child = id + 1; child < state.end; child = chart[child].end)
            sound = sound && (chart[child].is_history() || active.has(child));
    });
    return sound;
}

// For the rest of a walk: the state that keeps a deferral, or `no_state`.
void note_keeper(Codec& codec, Index deferral, StateId keeper) {
    codec.remember(KindId::deferral, deferral, keeper + 1);
}
StateId noted_keeper(const Codec& codec, Index deferral) noexcept {
    return codec.recall(KindId::deferral, deferral) - 1;
}

// The keys of machines themselves are those of chart_save.cpp.
constexpr KindId names_memo = KindId::activation;

struct MachineSaver final : KindSaver {
    MachineSaver(Core& core, Machines& layer) noexcept : KindSaver(core), machines(layer) {}

    void visit(Index node, Codec& codec) override;
    [[nodiscard]] bool adopts(Index node, Index part) const override;
    void link(Index index, Codec& codec) override;
    void visit_tables(Codec& codec) override {
        charts.begin_walk();
        loaded_names.clear();
        codec.table("charts", KindId::machine);
    }
    void visit_shared(Ref& thing, Codec& codec) override { charts.visit(thing, codec); }
    void link_tables(Codec& /*codec*/) override { charts.wake_patched(); }
    // Null if it could not be loaded.
    const Definition* visit_chart(Index node, Codec& codec);
    void visit_naming(Index node, Codec& codec);
    bool link_to_entity(Index node, Codec& codec);

    Machines& machines;
    Workspace space{core().memory};
    ChartSaver charts{core(), machines};
    Vec<NamedMachine> loaded_names{core().memory};  // the codec remembers each one's place, plus one
};

struct PartSaver final : KindSaver {
    PartSaver(Core& core, Machines& layer) noexcept : KindSaver(core), machines(layer) {}

    void visit(Index index, Codec& codec) override;
    [[nodiscard]] bool adopts(Index node, Index part) const override;
    void link(Index index, Codec& codec) override;
    void link_activation(Index index, Codec& codec) const;

    Machines& machines;
};

struct ExpirySaver final : KindSaver {
    using KindSaver::KindSaver;

    void visit(Index node, Codec& codec) override {
        Index deferral(core().node(node).data);
        codec.node("of", deferral);
        core().node(node).data = deferral;
    }
    void link(Index index, Codec& codec) override {
        Node& timer = core().node(index);
        Node& deferral = core().node(Index(timer.data));
        codec.require(timer.seq != 0, "a deferral's timer has no time");
        // Its message may have been dropped, by this load or an earlier one.
        if (timer.data == 0 || deferral.kind == KindId::lost) return void(timer.data = 0);
        if (codec.expect(Index(timer.data), KindId::deferral) &&
            codec.require(deferral.parent == timer.parent && deferral.data == 0,
                          "a deferral has another's timer"))
            deferral.data = index;
    }
};

const Definition* MachineSaver::visit_chart(Index node, Codec& codec) {
    if (codec.format() == 1) {
        std::string_view name;
        codec.name_of(NameKind::machine, "chart", name);
        const Definition* chart = machines.newest(machines.find(name));
        if (chart == nullptr) codec.unknown("machine", name);
        return chart;
    }
    Ref thing = codec.loading() ? 0 : as_thing(*machines.instance(node).chart);
    const bool found = codec.shared("chart", thing) && codec.require(thing != 0, "a machine has no chart");
    return found ? &charts.chart_of(thing) : nullptr;
}

void MachineSaver::visit_naming(Index node, Codec& codec) {
    NamedMachine naming = codec.loading() ? NamedMachine{.node = node} : machines.naming_of(node);
    if (!codec.has("as", naming.name != 0)) return;
    codec.interned("as", naming.name);
    codec.seq("order", naming.order);
    if (!codec.loading()) return;
    loaded_names.push_back(naming);
    codec.remember(names_memo, node, static_cast<std::uint32_t>(loaded_names.size()));
}

bool MachineSaver::link_to_entity(Index node, Codec& codec) {
    const Index entity = core().node(node).entity;
    if (!codec.require(entity != 0, "a machine has no entity") || !codec.expect(entity, KindId::entity))
        return false;
    const std::uint32_t place = codec.recall(names_memo, node);
    const NamedMachine naming = place != 0 ? loaded_names[place - 1] : NamedMachine{.node = node};
    if (!codec.require(machines.named(entity, naming.name) == 0, "an entity has two machines") ||
        !codec.require(naming.name == 0 || machines.has_room_for_named(entity),
                       "an entity has too many machines"))
        return false;
    machines.add_to_entity(naming);
    return true;
}

void MachineSaver::visit(Index node, Codec& codec) {
    visit_naming(node, codec);
    const Definition* const chart = visit_chart(node, codec);
    if (chart == nullptr) return;
    Ref object = codec.loading() ? 0 : machines.instance(node).data;
    if (chart->data != nullptr && !codec.object("data", object, Use::data(chart->data).or_none())) return;
    if (codec.checking()) return;
    if (codec.loading()) {
        if (!afford_words(codec, *chart, chart->instance_words())) return;
        machines.add_instance(node, *chart);
        machines.instance(node).data = object != 0 ? object : core().keep({.type = chart->data});
        if (codec.restarting()) return;
    }

    const Configuration sets = machines.configuration(machines.instance(node));
    const SetCodec fields{core(), codec, *chart};
    fields.active(sets, space);
    if (codec.has("previous", sets.previous().any(1, chart->size())))
        fields.members("previous", sets.previous(), 0,
                       [&](StateId id, std::string_view) { inherit_previous(sets, id); });
    fields.histories(sets);
    fields.pushes(machines, node);
    machines.backlog(machines.instance(node)).each([&](Index deferral, StateId keeper) {
        note_keeper(codec, deferral, keeper);
    });
}

bool MachineSaver::adopts(Index /*node*/, Index part) const {
    switch (core().node(part).kind) {
        case KindId::activation:
        case KindId::state_timer:
        case KindId::deferral:
        case KindId::deferral_timer:
        case KindId::change:
        case KindId::poll:
        case KindId::vigil:
        case KindId::held: return true;
        case KindId::waiter:
            return awaited(core().node(part)) == Awaits::all && machines.messages.listener(part).source == 0;
        default: return is_body_watcher(core().node(part));
    }
}

void MachineSaver::link(Index index, Codec& codec) {
    const Node& node = core().node(index);
    if (!link_to_entity(index, codec) || codec.restarting()) return;
    Instance& loaded = machines.instance(index);
    const Configuration sets = machines.configuration(loaded);
    const bool begun = node.has(Node::begun);
    const bool in_a_state = sets.active().any(0, sets.chart().size());
    if (!codec.require(begun || !in_a_state, "a machine is in a state before it has begun")) return;

    if (begun) sets.active().add(0);
    bool recalls = false;
    for (Index at = node.first_child; at != 0; at = core().node(at).siblings.next) {
        const Node& part = core().node(at);
        if (part.kind == KindId::poll)
            codec.require(std::exchange(loaded.poll, at) == 0, "a machine has two polls");
        if (part.kind != KindId::deferral) continue;
        loaded.may_defer = true;
        const StateId keeper = noted_keeper(codec, at);
        if (keeper != no_state && sets.active().has(keeper)) continue;
        note_keeper(codec, at, no_state);
        recalls = true;
    }
    loaded.behind =
        !begun || node.seq != 0 || recalls || !whole(sets) || (sets.chart().has_frames && loaded.poll == 0);
    if (begun && loaded.behind && node.seq == 0 && !sets.chart().patched) core().schedule(index, 0);
    if (begun && sets.chart().replaced) charts.foretell(index, codec);
}

void PartSaver::visit(Index index, Codec& codec) {
    Node& node = core().node(index);
    if (codec.checking()) return;
    if (node.kind == KindId::state_timer) return codec.label("timeout", node, timeout_number, UINT32_MAX);
    if (!codec.require(core().node(node.parent).kind == KindId::machine, "a part of a machine is not in one"))
        return;
    const Definition* chart = machines.instance(node.parent).chart;
    const SetCodec fields{core(), codec, *chart};
    if (node.kind == KindId::activation) {
        StateId id = activated_state(node);
        const std::string_view state_name = fields.state("state", id);
        activated_state.set(node, id);
        if (id == 0) return codec.unknown("state", state_name, Remedy::restart_work);
        Flicks passed = codec.loading() ? 0 : node.due;
        if (codec.has("passed", passed != 0)) codec.time("passed", passed);
        if (codec.loading()) link_activation(index, codec);
        if (codec.require(node.seq == 0, "a state is on the agenda")) node.due = passed;
    } else if (node.kind == KindId::deferral) {
        bool kept = noted_keeper(codec, index) != no_state;
        codec("kept", kept);
        StateId keeper = kept ? noted_keeper(codec, index) : 0;
        const bool gone = !fields.state("by", keeper).empty() && keeper == 0;
        note_keeper(codec, index, kept && !gone ? keeper : no_state);
    } else {
        NamedRequest request = NamedRequest::of(node);
        codec.choice("change", request.change, Change::restart_body);
        for (const auto& [field, text] : {std::pair("to", &request.target), {"from", &request.from}}) {
            std::string_view state_name = codec.loading() ? std::string_view() : core().names.text(*text);
            codec.text(field, state_name);
            if (!codec.loading()) continue;
            const Definition& newest = machines.newest(*chart);
            const StateId counterpart = newest.counterpart_of(state_name);
            *text = codec.format() == 1 ? newest[counterpart].name : core().names.intern(state_name);
            const bool was_there = codec.format() == 1 || chart->patched;
            if (counterpart == 0 && was_there && text == &request.target && has_target(request.change))
                codec.unknown("state", state_name, Remedy::drop_node);
        }
        request.put_in(node);
    }
}

// This does not wait for `link`, so that the machine's finds its activations.
void PartSaver::link_activation(Index index, Codec& codec) const {
    const Node& node = core().node(index);
    const Configuration sets = machines.configuration(machines.instance(node.parent));
    const StateId id = activated_state(node);
    if (codec.require(sets.active().has(id) && sets.activation(id) == 0,
                      "a state owns work though it is not active, or is there twice"))
        sets.set_activation(id, index);
}

bool PartSaver::adopts(Index node, Index part) const {
    const Node& child = core().node(part);
    const KindId kind = core().node(node).kind;
    if (kind == KindId::deferral) return child.kind == KindId::held;
    return kind == KindId::activation &&
           (child.kind == KindId::state_timer || child.kind == KindId::vigil || is_body_watcher(child));
}

void PartSaver::link(Index index, Codec& codec) {
    Node& node = core().node(index);
    if (node.kind == KindId::state_timer) node.data = core().node(core().work_of(index)).data;
    if (node.kind == KindId::deferral) {
        const Node& held = core().node(node.first_child);
        const bool lone = held.siblings.next == 0 && held.seq == 0 && held.kind == KindId::held;
        if (!codec.require(lone && node.seq == 0, "a deferral does not hold one message")) return;
        machines.add_to_backlog(index, noted_keeper(codec, index));
    } else if (node.kind != KindId::activation) {
        codec.require(node.first_child == 0, "a timeout or a change of state owns something");
    }
}

}  // namespace

void add_savers(Savers& savers, Core& core, Machines& machines) {
    savers.add<ExpirySaver>(KindId::deferral_timer, core);
    savers.add<MachineSaver>(KindId::machine, core, machines);
    for (const KindId kind : {KindId::activation, KindId::state_timer, KindId::deferral, KindId::change})
        savers.add<PartSaver>(kind, core, machines);
}

}  // namespace tactus::detail
