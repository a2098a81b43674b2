#pragma once

// Charts in saves. A save has an outline of each chart that a machine runs: its states, and their bodies and
// timeouts, without any callback. If the game's chart has another shape, a load makes the outline into a
// chart that counts as replaced. Its machines then move on just as they would after a redefinition.

#include "core/saver.hpp"
#include "machine/machines.hpp"

namespace tactus::detail {

// A chart as a thing that machines share.
inline Ref as_thing(const Definition& chart) noexcept {
    return as_permanent(Ref(chart.number));
}

class ChartSaver {
public:
    ChartSaver(Core& core, Machines& machines) noexcept : core_(core), machines_(machines) {}

    [[nodiscard]] const Definition& chart_of(Ref thing) const noexcept {
        return machines_.numbered(in_store(thing).number);
    }

    void begin_walk() noexcept { patched_.clear(); }
    void visit(Ref& thing, Codec& codec);
    // Tells the report what moving on will do to a machine that is in an outline.
    void foretell(Index machine, Codec& codec);
    // Call once all machines are linked.
    void wake_patched();

private:
    void write_outline(const Definition& chart, Codec& codec) const;
    const Definition* read_outline(const Definition& newest, bool patched, Codec& codec);
    void foretell_state(const StatePair& state, Index owner, Codec& codec);

    Core& core_;
    Machines& machines_;
    Workspace space_{core_.memory};
    Vec<TextId> patched_{core_.memory};                       // the names of such charts in this walk
    FlatMap<KeyPair, std::uint32_t> outlines_{core_.memory};  // the numbers of those made so far, by contents
};

}  // namespace tactus::detail
