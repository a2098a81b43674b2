#pragma once

#include "action/actions.hpp"
#include "core/owners.hpp"
#include "core/watchers.hpp"
#include "machine/machines.hpp"
#include "message/messages.hpp"
#include "persist/cues.hpp"
#include "process/holds.hpp"
#include "process/processes.hpp"
#include "process/timers.hpp"
#include "task/tasks.hpp"

#include <tuple>

namespace tactus::detail {

// Every layer of one runtime. Each keeps what is rewound in members called `state`.
struct Parts {
    Parts(const Config& config, Engine& engine) : core(config, engine) {}

    Core core;
    EntityKind entities{core};
    ClockKind clocks{core};
    ScopeKind scopes{core};
    LostKind lost{core};
    WatcherKind watchers{core};
    ObserverKind observers{core};
    PollKind polls{core};
    Messages messages{core};
    Machines machines{core, messages};
    Actions actions{core, messages};
    Processes processes{core};
    Timers timers{core};
    Holds holds{core};
    Cues cues{core};
    Tasks tasks{core, messages};
};

// All that is rewound. Listing a state here is all it takes for snapshots to copy it and for loads to clear
// it. Each is made from a Memory&, is copied by assignment into the room that it has, and can be moved.
inline auto states_of(Parts& parts) noexcept {
    return std::tie(parts.core.state,              //
                    parts.messages.store.state,    //
                    parts.messages.state,          //
                    parts.machines.state,          //
                    parts.actions.playback.state,  //
                    parts.cues.state,              //
                    parts.timers.state,            //
                    parts.holds.state);
}

}  // namespace tactus::detail
