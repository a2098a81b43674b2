#pragma once

// Running state machines, and the charts that they run.
//
// A machine is a node of work whose `data` is an Instance. Being in a state is only a bit: a state gets a
// node, an activation, when it first owns something, and the root's is the machine itself. The parts are:
//
//   activation    under the machine. It ends only when its state is left, or with the machine. Its `due` is
//                 the share of the machine's next frame that had passed when the state was entered.
//   state_timer   under an activation. Its `data` is the machine's too.
//   watcher       under an activation, on the state's body, or on the play that interrupted that.
//   vigil         under an activation, if the state has transitions that watch.
//   waiter        under the machine, for each type of published message that its chart hears.
//   poll          under the machine, if its chart has per-frame work.
//   deferral      under the machine, oldest first, with a held message under it. Its `due` is its arrival in
//                 the backlog, and its `data` its timer, if it has one.
//   deferral_timer  under the machine, for a deferral that is dropped in time. That is its `data`.
//   change        under the machine, for a change that was asked for while no transition was under way.

#include "machine/backlog.hpp"
#include "machine/counterparts.hpp"
#include "machine/draft.hpp"
#include "message/messages.hpp"

#include <forward_list>

namespace tactus::detail {

class Macrostep;
class Savers;

inline constexpr NodeLabel<StateId> activated_state{KindId::activation};
// Which of its state's timeouts a timer is.
inline constexpr NodeLabel<std::uint32_t> timeout_number{KindId::state_timer};

// The head of a block in the object store, which a set of states follows: those that a push left, and their
// ancestors.
struct alignas(StateSet::Word) Pushed {
    Ref older = 0;

    StateSet states() noexcept { return StateSet(reinterpret_cast<StateSet::Word*>(this + 1)); }
};

struct alignas(64) Instance {
    const Definition* chart = nullptr;
    Ref data = 0;
    Ref block = 0;  // its words, if they do not fit in `own_words`
    Index poll = 0;
    RecordIndex backlog = 0;
    std::uint16_t leaving = 0;  // the state whose work is being cancelled, or whose exit hooks run
    bool busy = false;          // a `Macrostep` has it
    bool behind = false;        // it has yet to begin, enter states or offer deferred messages
    bool may_defer = false;     // false only if it has no deferrals
    std::array<StateSet::Word, 4> own_words{};  // see Definition::instance_words
};

struct MachineState {
    explicit MachineState(Memory& memory) noexcept
        : instances(memory), pushes(memory), backlogs(memory), family_links(memory), families(memory) {}

    Pool<Instance> instances;
    FlatMap<std::uint64_t, Ref> pushes;  // the newest, by machine
    BacklogState backlogs;
    // The machines whose charts have one name are in a list, whose order is layout.
    Paged<Links<Index>> family_links;        // beside `instances`
    FlatMap<std::uint64_t, Index> families;  // the first of each, by that name
};

constexpr bool has_target(Change change) noexcept {
    return change == Change::go || change == Change::push;
}

struct Request {
    Change change = Change::go;
    StateId target = 0;
    StateId from = 0;  // the state that asked; the root for outsiders
};

// What a change node holds. Its states go by name, since the chart may be replaced before it fires.
struct NamedRequest {
    Change change = Change::go;
    TextId target = 0;
    TextId from = 0;

    static constexpr NodeLabel<std::uint32_t> from_and_change{KindId::change};

    static NamedRequest of(const Node& node) noexcept {
        const std::uint32_t bits = from_and_change(node);
        return {static_cast<Change>(bits & 7U), TextId(node.data), TextId(bits >> 3)};
    }
    void put_in(Node& node) const noexcept {
        node.data = target;
        from_and_change.set(node, from.number << 3 | static_cast<std::uint32_t>(change));
    }
};

inline constexpr std::uint32_t max_named_machines = 1024;

// The first machine of an entity for which `fits` is true, or zero. The one without a name comes first.
template <class Fits>
NodeRef find_machine_on(const Core& core, Index entity, Fits fits) {
    if (entity == 0) return core.at(0);
    const EntityRecord& record = core.entity(entity);
    if (record.machine != 0 && fits(core.at(record.machine))) return core.at(record.machine);
    const Pool<NamedMachine>& named = core.state.named_machines;
    RecordIndex at = record.first_named_machine;
    while (at != 0 && !fits(core.at(named[at].node))) at = named[at].next;
    return core.at(at != 0 ? named[at].node : 0);
}

// The `part` of a hook's context: the state that owns what it starts, and the state that it speaks for.
constexpr std::uint32_t part_for(StateId owner, StateId speaker) noexcept {
    return owner | speaker << 16;
}
static_assert(Chart::max_states <= UINT16_MAX);

// A machine, and one of its states.
struct StateRef {
    NodeRef machine{};
    StateId state = 0;
};

// The machine whose state runs or started the context's work, else that of its entity; zero if none. The
// state is as the context has it, and may be no state of the machine's present chart.
TACTUS_INLINE StateRef caller_state(Core& core, const Origin& origin) noexcept {
    const NodeRef self = core.self(origin);
    StateId speaker = origin.part >> 16;
    for (NodeRef at = self;; at = core.at(at->parent)) {
        if (at->kind == KindId::machine) return {at, speaker};
        // An entity has a life of its own, even if a state made it.
        if (has_own_life(at->kind)) break;
        speaker = at->kind == KindId::activation ? activated_state(*at.node) : 0;
    }
    const NodeRef entity = live_subject(core, origin, self);
    return {core.at(entity != 0 ? core.entity(entity).machine : 0), 0};
}

// Null unless there is a machine, and its data has that very table.
TACTUS_INLINE void* data_of(Core& core, MachineState& state, NodeRef machine, const Type& type) noexcept {
    if (machine == 0) return nullptr;
    const Instance& found = state.instances[machine->data];
    return found.chart->data == &type && found.data != 0 ? core.state.objects.get(found.data) : nullptr;
}

// The room that a `Macrostep` borrows for anything but a compiled route.
struct Workspace {
    struct Chosen {
        const TransitionDef* transition;  // null if a later one displaced it
        StateId domain;                   // `no_state` if it has no targets
    };

    explicit Workspace(Memory& memory) noexcept : marks(memory) {}

    Vec<StateSet::Word> marks;
    Vec<Chosen> chosen{marks.memory()};
    Vec<StateId> targets{marks.memory()};
    Vec<StateId> entries{marks.memory()};
    Vec<StateId> spare{marks.memory()};
    Vec<Request> requests{marks.memory()};
    Vec<StateId> completed{marks.memory()};
    TimeoutMatch timeouts{marks.memory()};
    Workspace* next_free = nullptr;
};

class Machines final : public NodeKind {
public:
    Machines(Core& core, Messages& layer, MachineState& machine_state)
        : NodeKind(core, KindId::machine), state(machine_state), messages(layer) {}

    // ---- Charts

    // Fills `chart`, and returns whether the draft could be defined.
    bool compile_for_use(const Draft& draft, Definition& chart, Each<Error> report) const;
    Machine define(Draft& draft);
    [[nodiscard]] Machine find(std::string_view chart_name) const noexcept;
    // Null if there is none.
    [[nodiscard]] const Definition* newest(Machine machine) const noexcept;
    [[nodiscard]] const Definition& newest(const Definition& chart) const noexcept {
        return chart.replaced ? *newest(Inner::make<Machine>(families_.find(chart.name))) : chart;
    }

    // Keeps a chart for the runtime's life, and gives it its number.
    Definition& keep(Definition&& chart);
    [[nodiscard]] const Definition& numbered(std::uint32_t number) const noexcept {
        return *by_number_[number - 1];
    }
    // Has the machines of that name move to its newest chart, through the agenda.
    void wake_family(TextId chart_name);

    // ---- Instances

    Handle start(const Launch& launch, std::string_view own_name, Machine machine, const Source& data);
    // The machine that runs on an entity under a name, which may be empty; or zero.
    [[nodiscard]] Index named(Index entity, TextId own_name) const noexcept;
    [[nodiscard]] bool has_room_for_named(Index entity) const noexcept;
    // Its name is empty if the machine has none, or has ended.
    [[nodiscard]] NamedMachine naming_of(Index machine) const noexcept;
    // Makes it a machine of its entity, where its name is free.
    void add_to_entity(const NamedMachine& machine);
    // `own` if its chart has that state; else the first machine of the entity whose chart has; else one that
    // can say what is wrong.
    [[nodiscard]] NodeRef with_state(Index entity, std::string_view state_name, NodeRef own) const noexcept;

    bool ask_change(StateRef ref, Change change, std::string_view state_name, Where where);
    void ask_through_agenda(Index machine, const NamedRequest& request);
    [[nodiscard]] bool check_is_in(Index machine, std::string_view state_name, Where where);

    // An object for a caller that must be given some data.
    void* stand_in(const Type& type);

    Instance& instance(auto machine) const noexcept { return state.instances[core().node(machine).data]; }
    Configuration configuration(Instance& of) const noexcept {
        return {*of.chart, of.block == 0 ? of.own_words.data() : &core().object<StateSet::Word>(of.block)};
    }
    Backlog backlog(Instance& of) const noexcept { return {state.backlogs, of.backlog}; }
    // The deferral holds its message already.
    void add_to_backlog(Index deferral, StateId keeper);
    // Ends deferrals, but for one that is being offered, and counts them.
    std::size_t drop_deferred(Scratch<Index>& deferrals);
    // Gives a new machine its instance, which has yet to begin.
    void add_instance(Index machine, const Definition& chart);
    // Gives it `chart`, and empty sets. What it had is the caller's to free.
    void lay_out(Instance& of, const Definition& chart);
    // A block with an empty set.
    Ref make_pushed(const Definition& chart);
    [[nodiscard]] std::uint32_t count_pushes(Index machine) const noexcept;
    void forget_pushes(Index machine) noexcept;

    // The node of an active state, which is made if need be.
    NodeRef activation(NodeRef machine, const Configuration& sets, StateId id);

    // Runs the exit hooks of an active state whose work has ended, and makes it inactive.
    void finish_leaving(NodeRef machine, const Configuration& sets, StateId id);

    void stop(NodeRef node) override;
    Index owner_for(NodeRef node, std::uint32_t part) override;
    void prefetch(Fetched<const Node*> nodes) const noexcept override;
    [[nodiscard]] std::string_view name(Index node) const override;
    void fire(NodeRef node) override;
    void release(NodeRef node) override;
    void tick(Index node, std::uint32_t cookie, Flicks dt) override;
    void notify(NodeRef node, std::uint32_t cookie, Outcome outcome) override;
    void ask(NodeRef node, Index vigil) override;
    bool hear(NodeRef node, const Delivery& delivery) override;
    void note_interruption(NodeRef watcher, Index winner) override;
    [[nodiscard]] bool is_in(Index entity, std::string_view state_name) const override;

    MachineState& state;
    Messages& messages;

private:
    friend class Macrostep;

    class PartKind : public NodeKind {
    public:
        PartKind(Machines& layer, KindId id) noexcept : NodeKind(layer.core(), id), machines_(layer) {}

    protected:
        ~PartKind() = default;

        Machines& machines_;
    };
    struct ActivationKind final : PartKind {
        using PartKind::PartKind;
        [[nodiscard]] std::string_view name(Index node) const override;
        void notify(NodeRef node, std::uint32_t cookie, Outcome outcome) override {
            machines_.notify(node, cookie, outcome);
        }
        void ask(NodeRef node, Index vigil) override { machines_.ask(node, vigil); }
        void note_interruption(NodeRef watcher, Index winner) override {
            machines_.note_interruption(watcher, winner);
        }
    };
    struct DeferralKind final : NodeKind {
        explicit DeferralKind(Core& core) noexcept : NodeKind(core, KindId::deferral) {}
        void release(NodeRef node) override;
    };
    struct ExpiryKind final : PartKind {
        using PartKind::PartKind;
        void fire(NodeRef node) override;
        void stop(NodeRef node) override;
    };
    // Timeouts and changes, which make the machine act when they are due.
    struct OccasionKind final : PartKind {
        using PartKind::PartKind;
        void fire(NodeRef node) override;
    };

    Definition& keep_once(Definition&& chart, Draft& draft);
    template <class Edit>
    void edit_family(Index machine, Edit edit);
    bool refuse_unknown(const Definition& chart, std::string_view state_name, Where where);

    std::pmr::forward_list<Definition> charts_{&core().memory};
    Vec<const Definition*> by_number_{core().memory};
    Vec<Definition*> newest_{core().memory};                         // by family, less one
    FlatMap<std::uint64_t, std::uint32_t> families_{core().memory};  // by name
    FlatMap<std::uint64_t, Ref> stand_ins_{core().memory};           // by type
    Vec<Definition*> with_source_{core().memory};
    FlatMap<std::uint64_t, std::uint32_t> sources_{core().memory};  // places there plus one, by `origin_of`
    std::pmr::forward_list<Workspace> workspaces_{&core().memory};
    Workspace* free_workspace_ = nullptr;
    Macrostep* innermost_ = nullptr;  // they nest when a hook delivers to another machine
    ActivationKind activations_{*this, KindId::activation};
    OccasionKind timers_{*this, KindId::state_timer};
    DeferralKind deferrals_{core()};
    ExpiryKind expiries_{*this, KindId::deferral_timer};
    OccasionKind changes_{*this, KindId::change};
};

void add_savers(Savers& savers, Core& core, Machines& machines);

}  // namespace tactus::detail
