// A forged save could hold a timer with a period of one flick, or a clock that is a century behind. Every
// field of it would be in range, and the next update would never end. So a save may hold only so much for
// the first second after its load to do. Saving checks the same, so that what is saved can be loaded.

#include "persist/state_walk.hpp"

namespace tactus::detail {
namespace {

constexpr double max_seconds = 2e6;  // of any clock

}  // namespace

Overload find_overload(Parts& parts) {
    const Core& core = parts.core;
    const Clocks& clocks = core.timeline().clocks;
    const Nodes& nodes = core.state.nodes;
    // The most that each clock's scale can be, once its pauses and slowing holds are over.
    Vec<double> scales(core.memory);
    Vec<Flicks> behind(core.memory);
    for (ClockIndex clock = 0; clock < clocks.size(); ++clock) scales.push_back(clocks[clock].scale);
    behind.resize(clocks.size(), 0);
    const auto note_due = [&](ClockIndex clock, Flicks due) {
        behind[clock] = std::max(behind[clock], core.now(clock) - due);
    };

    for (Index at = Nodes::root; at != 0; at = nodes.walk(Nodes::root, at)) {
        const Node& node = nodes[at];
        if (node.seq != 0 && node.seq < parked_seq) note_due(node.clock, node.due);
        if (node.kind != KindId::hold) continue;
        const Hold& hold = parts.hold_state[node.data];
        scales[hold.clock] = std::min(scales[hold.clock] * std::max(hold.scale, 1.0), max_scale);
    }
    const auto& messages = parts.messages.store.state.slots;
    for (MessageIndex slot{1U}; slot < messages.size(); ++slot) {
        if (messages[slot].has(Message::pending)) note_due(messages[slot].clock, messages[slot].due);
    }

    Vec<double> seconds(core.memory);
    for (ClockIndex clock = 0; clock < clocks.size(); ++clock) {
        double pace = 1;
        for (ClockIndex at = clock; at != 0; at = clocks[at].parent)
            pace = std::clamp(pace * scales[at], 1e-100, 1e100);
        seconds.push_back(pace + (static_cast<double>(behind[clock]) / flicks_per_second));
        if (seconds.back() > max_seconds)
            return {clocks[clock].node, "a clock has over two million seconds to run within one second"};
    }
    RepetitionMemo memo(core.memory);
    for (Index at = Nodes::root; at != 0; at = nodes.walk(Nodes::root, at)) {
        if (parts.savers()[nodes[at].kind].repeats_too_often(at, seconds[nodes[at].clock], memo))
            return {at, "something repeats over a million times within one second"};
    }
    return {};
}

}  // namespace tactus::detail
