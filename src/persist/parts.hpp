#pragma once

#include "action/actions.hpp"
#include "action/trees.hpp"
#include "core/on_demand.hpp"
#include "core/owners.hpp"
#include "core/saver.hpp"
#include "effect/effects.hpp"
#include "machine/machines.hpp"
#include "persist/cues.hpp"
#include "process/holds.hpp"
#include "process/processes.hpp"
#include "process/timers.hpp"
#include "task/skips.hpp"
#include "task/tasks.hpp"

#include <tuple>

namespace tactus::detail {

struct Parts;

// The savers of all kinds.
struct AllSavers final : Savers {
    explicit AllSavers(Parts& parts);
};

// Every layer of one runtime. Those above messages are made on demand, so that a game carries only the code
// of what it uses. Their states are here, since a snapshot may be older than a layer.
struct Parts {
    Parts(const Config& config, Allocate allocate, Engine& engine) : core(config, allocate, engine) {}
    TACTUS_RARE ~Parts() = default;

    Machines& machines() {
        return machines_ ? *machines_ : (vigils_.get(core), machines_.get(core, messages, machine_state));
    }
    Actions& actions() {
        return actions_ ? *actions_ : actions_.get(core, messages, processes(), action_state);
    }
    Trees& trees() {
        return trees_ ? *trees_ : (vigils_.get(core), trees_.get(actions(), cooldowns(), effects()));
    }
    Cooldowns& cooldowns() { return cooldowns_.get(core); }
    Effects& effects() { return effects_.get(core, effect_state); }
    Processes& processes() { return processes_.get(core); }
    Timers& timers() { return timers_.get(core, timer_state); }
    Holds& holds() { return holds_.get(core, hold_state); }
    Tasks& tasks() { return tasks_.get(core, messages, task_state); }
    Skips& skips() { return skips_ ? *skips_ : skips_.get(tasks(), actions()); }
    Savers& savers() { return savers_.get(*this); }

    Core core;
    EntityKind entities{core};
    ClockKind clocks{core};
    ScopeKind scopes{core};
    LostKind lost{core};
    WatcherKind watchers{core};
    ObserverKind observers{core};
    PollKind polls{core};
    Messages messages{core};
    Cues cues{core};
    MachineState machine_state{core.memory};
    ActionState action_state{core.memory};
    Pool<Timer> timer_state{core.memory};
    Pool<Hold> hold_state{core.memory};
    EffectState effect_state{core.memory};
    TaskState task_state{core.memory};

private:
    OnDemand<VigilKind> vigils_;
    OnDemand<Cooldowns> cooldowns_;
    OnDemand<Effects> effects_;
    OnDemand<Machines> machines_;
    OnDemand<Processes> processes_;
    OnDemand<Actions> actions_;
    OnDemand<Trees> trees_;
    OnDemand<Timers> timers_;
    OnDemand<Holds> holds_;
    OnDemand<Tasks> tasks_;
    OnDemand<Skips> skips_;
    OnDemand<AllSavers> savers_;
};

// All that is rewound. Listing a state here is all it takes for snapshots to copy it and for loads to clear
// it. Each has its own type, is made from a Memory&, can be moved, and is assigned into the room it has.
// That of tasks is last, since assigning it runs the destructors of journalled messages.
inline auto states_of(Parts& parts) noexcept {
    return std::tie(parts.core.state, parts.messages.store.state, parts.messages.state, parts.cues.state,
                    parts.machine_state, parts.action_state, parts.timer_state, parts.hold_state,
                    parts.effect_state, parts.task_state);
}

template <class References>
class StatesLike;

// A second set of all that `states_of` lists. It begins blank, without even the root nodes.
template <class... State>
class StatesLike<std::tuple<State&...>> {
public:
    explicit StatesLike(Memory& memory) : held_(State(memory)...) {}

    void copy_from(Parts& parts) { held_ = states_of(parts); }
    void copy_to(Parts& parts) const { states_of(parts) = held_; }
    void swap(Parts& parts) noexcept {
        (std::swap(std::get<State>(held_), std::get<State&>(states_of(parts))), ...);
    }
    template <class One>
    [[nodiscard]] One& get() noexcept {
        return std::get<One>(held_);
    }

private:
    std::tuple<State...> held_;
};

using States = StatesLike<decltype(states_of(std::declval<Parts&>()))>;

// Whether any node owns something that copying the states would miss.
bool owns_outside_state(const Core& core) noexcept;
// If there are destructors to run, ends everything, with no hook, write or trace, so that they find the
// runtime whole. The states must be overwritten next.
void abandon_all(Parts& parts);
// Tells the kinds that the states have been overwritten. It runs destructors.
void announce_rewind(Core& core);

}  // namespace tactus::detail
