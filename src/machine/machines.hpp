#pragma once

// Running state machines, and the charts that they run.
//
// A machine is a node of work whose `data` is an Instance. Being in a state is only a bit: a state gets a
// node of its own, an activation, when it first owns something, and the root's is the machine itself. The
// parts are:
//
//   activation    under the machine. Its `label` is the state, and its `due` the share of the machine's next
//                 frame that had passed when the state was entered.
//   state_timer   under an activation. Its `label` says which of the state's timeouts it is.
//   watcher       under an activation, on the state's body.
//   poll          under the machine, if its chart has per-frame work.
//   deferral      under the machine, oldest first, with a held message under it. Its `label` is the state
//                 that keeps it, or `no_state` once it is to be offered again.
//   change        under the machine, for a change that was asked for while no transition was under way.

#include "core/starting.hpp"
#include "machine/draft.hpp"
#include "machine/routes.hpp"
#include "message/messages.hpp"

#include <forward_list>

namespace tactus::detail {

// The head of a block in the object store, which a set of states follows: those that a push left, and their
// ancestors.
struct alignas(StateSet::Word) Pushed {
    Ref older = 0;

    StateSet states() noexcept { return StateSet(reinterpret_cast<StateSet::Word*>(this + 1)); }
};

struct Instance {
    const Definition* chart = nullptr;
    Ref data = 0;
    Index poll = 0;
    std::uint16_t activations = 0;
    std::uint16_t leaving = 0;  // the state whose work is being cancelled, or whose exit hooks run
    bool busy = false;          // a `Macrostep` or a hop has it
    bool behind = false;        // it has states to enter or deferred messages to offer, before anything else
    bool may_defer = false;     // false only if it has no deferrals
    bool has_asked = false;     // a hook of the hop under way has asked for a change
    std::array<StateSet::Word, 2> own_words{};  // its sets; if they do not fit, the first is their Ref

    // Zero if its sets are in `own_words`.
    [[nodiscard]] Ref words() const noexcept {
        return chart != nullptr && chart->instance_words > own_words.size() ? static_cast<Ref>(own_words[0])
                                                                            : 0;
    }

    // Null unless a message of this type leads to one, and its states own and defer nothing just now.
    [[nodiscard]] TACTUS_INLINE const Hop* find_hop(TypeId type) const noexcept {
        if (activations != 0 || behind || may_defer || chart->hops.empty()) return nullptr;
        const Hop* hop = &chart->hops[63U ^ static_cast<unsigned>(std::countl_zero(own_words[0] | 1U))];
        while (hop->topic != type && (hop = hop->other) != nullptr) {
        }
        return hop;
    }
};

struct MachineState {
    explicit MachineState(Memory& memory) noexcept : instances(memory), activations(memory), pushes(memory) {}

    Pool<Instance> instances;
    FlatMap<std::uint64_t> activations;  // by machine and state
    FlatMap<std::uint64_t> pushes;       // the newest, by machine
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

    static NamedRequest of(const Node& node) noexcept {
        return {static_cast<Change>(node.label & 7U), node.data, node.label >> 3};
    }
    void put_in(Node& node) const noexcept {
        node.data = target;
        node.label = from << 3 | static_cast<std::uint32_t>(change);
    }
};

// The `part` of a hook's context: the state that owns what it starts, and the state that it speaks for.
constexpr std::uint32_t part_for(StateId owner, StateId speaker) noexcept {
    return owner | speaker << 16;
}
static_assert(Chart::max_states <= UINT16_MAX);

// A machine, and one of its states.
struct StateRef {
    Index machine = 0;
    StateId state = 0;
};

// The room that one `Macrostep` works in. Macrosteps nest when a hook delivers to another machine.
struct Workspace {
    struct Chosen {
        const TransitionDef* transition;  // null if a later one displaced it
        StateId domain;                   // `no_state` if it has no targets
    };

    explicit Workspace(Memory& memory) noexcept
        : marks(memory),
          chosen(memory),
          targets(memory),
          spare(memory),
          requests(memory),
          completed(memory) {}

    Vec<StateSet::Word> marks;  // all clear between uses
    Vec<Chosen> chosen;
    Vec<StateId> targets;
    Vec<StateId> spare;
    Vec<Request> requests;
    Vec<StateId> completed;
    Index machine = 0;
    Workspace* outer = nullptr;
    Workspace* inner = nullptr;
};

class Machines final : public NodeKind {
public:
    Machines(Core& core, Messages& messages);

    // ---- Charts

    bool check(const Draft& draft, Each<Error> report) const;
    Machine define(Draft& draft);
    [[nodiscard]] Machine find(std::string_view chart_name) const noexcept;
    // Null if there is none.
    [[nodiscard]] const Definition* newest(Machine machine) const noexcept;
    [[nodiscard]] const Definition& newest(const Definition& chart) const noexcept {
        return chart.replaced ? *newest(Inner::make<Machine>(families_.find(chart.name))) : chart;
    }

    // ---- Instances

    Handle start(const Launch& launch, Machine machine, const Source& data);
    // The machine whose state runs or started the context's work, else that of its entity; zero if none.
    [[nodiscard]] StateRef caller_state(const Origin& origin) const noexcept;
    bool ask(StateRef ref, Change change, std::string_view state_name, Where where);
    [[nodiscard]] bool is_in(Index machine, std::string_view state_name, Where where);
    // Null unless there is a machine, and its data is of that type.
    [[nodiscard]] void* data(Index machine, const Type& type) noexcept;
    // An object for a caller that must be given some data.
    void* stand_in(const Type& type);

    Instance& instance(Index machine) noexcept { return state.instances[core().node(machine).data]; }
    [[nodiscard]] const Instance& instance(Index machine) const noexcept {
        return state.instances[core().node(machine).data];
    }
    Configuration configuration(Instance& of) const noexcept {
        return {*of.chart,
                of.words() == 0 ? of.own_words.data() : &core().object<StateSet::Word>(of.words())};
    }
    // Gives it `chart`, and empty sets. What it had is the caller's to free.
    void lay_out(Instance& of, const Definition& chart);
    // A block with an empty set.
    Ref make_pushed(const Definition& chart);
    [[nodiscard]] std::uint32_t count_pushes(Index machine) const noexcept;
    void forget_pushes(Index machine) noexcept;

    // Zero if the state has none.
    [[nodiscard]] Index find_activation(StateRef ref) const noexcept {
        return ref.state == 0 ? ref.machine : state.activations.find(key_of(ref));
    }
    // Makes it if need be. Precondition: the state is active, and the machine has not ended.
    Index activation(StateRef ref);
    // Enters an activation in the map, and takes it out.
    void enlist(Index activation);
    void delist(Index activation) noexcept;

    // Runs the exit hooks of an active state whose work has ended, and makes it inactive.
    void finish_leaving(Index machine, const Configuration& sets, StateId id);

    // Does what a Macrostep would. Precondition: the machine is pinned and not busy, and nothing is traced.
    TACTUS_INLINE void take_hop(const Core& core, Index machine, const Node& node, Instance& own,
                                const Hop& hop) {
        const Origin origin{.engine = core.engine,
                            .self = Owner::from_integer(std::uint64_t{node.generation} << 32 | machine)};
        const auto run = [&](const Call& hook, std::uint32_t part) {
            Context context({.engine = origin.engine, .self = origin.self, .part = part});
            hook(context);
        };
        auto& [active, previous] = own.own_words;
        previous = active & ~StateSet::Word{1};
        own.busy = true;
        own.leaving = hop.from;
        if (hop.exit) run(hop.exit, part_for(0, hop.from));
        own.leaving = 0;
        if (node.ended()) [[unlikely]] {
            active ^= StateSet::Word{1} << hop.from;
        } else {
            active ^= hop.flips;
            if (core.tracing()) [[unlikely]]
                trace_entry(machine, hop.to);
            if (hop.enter) run(hop.enter, part_for(hop.to, hop.to));
        }
        own.busy = false;
        if (own.has_asked || hop.settles) [[unlikely]]
            settle_hop(machine);
    }

    void stop(Index node) override;
    Index owner_for(Index node, std::uint32_t part) override;
    [[nodiscard]] std::string_view name(Index node) const override;
    void fire(Index node) override;
    void release(Index node) override;
    void tick(Index node, std::uint32_t cookie, Flicks dt) override;
    void notify(Index node, std::uint32_t cookie, Outcome outcome) override;
    bool hear(Index node, const Delivery& delivery) override;
    void visit(Index node, Codec& codec) override;
    [[nodiscard]] bool adopts(Index node, Index part) const override;
    void link(Index index, Codec& codec) override;

    MachineState state;

private:
    friend class Macrostep;

    class PartKind final : public NodeKind {
    public:
        PartKind(Machines& machines, KindId id) noexcept
            : NodeKind(machines.core(), id), machines_(machines) {}

        void stop(Index node) override;
        [[nodiscard]] std::string_view name(Index node) const override;
        void fire(Index node) override;
        void notify(Index node, std::uint32_t cookie, Outcome outcome) override {
            machines_.notify(node, cookie, outcome);
        }
        void visit(Index index, Codec& codec) override;
        [[nodiscard]] bool adopts(Index node, Index part) const override;
        void link(Index index, Codec& codec) override;

    private:
        Machines& machines_;
    };

    static std::uint64_t key_of(StateRef ref) noexcept {
        return std::uint64_t{ref.machine} << 32 | ref.state;
    }
    bool compile_for_use(const Draft& draft, Definition& chart, Each<Error> report) const;
    void replace(Definition& old);
    void trace_entry(Index machine, StateId id);
    void settle_hop(Index machine);
    bool refuse_unknown(const Definition& chart, std::string_view state_name, Where where);

    Messages& messages_;
    std::pmr::forward_list<Definition> charts_;
    Vec<Definition*> newest_;           // by family, less one
    FlatMap<std::uint64_t> families_;   // by name
    FlatMap<std::uint64_t> stand_ins_;  // by type
    std::pmr::forward_list<Workspace> workspaces_;
    Workspace base_;  // for loading; the outermost macrostep has its `inner`
    Workspace* innermost_ = &base_;
    struct HopRequest {
        Index machine;
        Request request;
    };
    Vec<HopRequest> hop_requests_;  // a hop has no workspace
    PartKind activations_{*this, KindId::activation};
    PartKind timers_{*this, KindId::state_timer};
    PartKind deferrals_{*this, KindId::deferral};
    PartKind changes_{*this, KindId::change};
};

}  // namespace tactus::detail
