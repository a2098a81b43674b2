// Saving and loading processes, timers and holds.

#include "core/saver.hpp"
#include "process/holds.hpp"
#include "process/processes.hpp"
#include "process/timers.hpp"

namespace tactus::detail {
namespace {

struct ProcessSaver final : KindSaver {
    ProcessSaver(Core& core, Processes& layer) noexcept : KindSaver(core), processes(layer) {}

    void visit(Index node, Codec& codec) override {
        codec.object("process", visit_ticker(core(), node, codec).process, Use::process());
    }
    void link(Index index, Codec& codec) override {
        const Node& node = core().node(index);
        const bool sound = node.has(Node::begun) == (node.status == Status::running);
        if (codec.require(sound, "a process runs, but has not begun")) processes.resume(index);
    }

    Processes& processes;
};

struct TimerSaver final : KindSaver {
    TimerSaver(Core& core, Timers& layer) noexcept : KindSaver(core), timers(layer.state) {}

    void visit(Index node, Codec& codec) override {
        if (codec.loading()) core().node(node).data = timers.add();
        Timer& timer = timers[core().node(node).data];
        codec.number("calls_left", timer.calls_left, 1, INT64_MAX);
        codec.time("period", timer.period, timer.calls_left > 1 ? 1 : 0);
        codec("catches_up", timer.catches_up);
        codec.object("callback", timer.callback, Use::callback());
    }

    Pool<Timer>& timers;
};

struct HoldSaver final : KindSaver {
    HoldSaver(Core& core, Holds& layer) noexcept : KindSaver(core), holds(layer) {}

    void visit(Index node, Codec& codec) override {
        if (codec.loading()) core().node(node).data = holds.state.add();
        Hold& hold = holds.state[core().node(node).data];
        codec.clock("clock", hold.clock);
        codec.real("scale", hold.scale, 0, max_scale);
        codec.time("time", hold.time);
        codec.order("order", hold.order);
        if (codec.has("extra", hold.extra != 0)) codec.time("extra", hold.extra);
    }
    void link(Index node, Codec& codec) override {
        const ClockIndex clock = holds.state[core().node(node).data].clock;
        if (!codec.require(clock != 0, "the root clock is held")) return;
        core().timeline().retain(clock);
        if (core().node(node).has(Node::begun)) holds.enlist(node);
    }
    // This changes a clock only if one of its holds was dropped.
    void link_tables(Codec& /*codec*/) override {
        for (ClockIndex clock{1U}; clock < core().timeline().clocks.size(); ++clock) holds.apply(clock);
    }

    Holds& holds;
};

}  // namespace

void add_savers(Savers& savers, Core& core, Processes& processes, Timers& timers, Holds& holds) {
    savers.add<ProcessSaver>(KindId::process, core, processes);
    savers.add<TimerSaver>(KindId::timer, core, timers);
    savers.add<HoldSaver>(KindId::hold, core, holds);
}

}  // namespace tactus::detail
