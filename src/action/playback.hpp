#pragma once

// The state of playing actions.
//
// A strand runs a range of steps, one after another, so a sequence needs nothing of its own. A play is its
// own first strand. A step with children makes its strand wait, and runs them in strands below it.

#include "action/batches.hpp"
#include "message/messages.hpp"

namespace tactus::detail {

// What a strand is doing. These numbers are in saves.
enum class Doing : std::uint8_t {
    ready,      // its entry begins the step at `pc`
    timing,     // its entry ends the step, a wait or a tween
    waiting,    // for a message, a condition, a process, or a goal that it follows
    met,        // it was waiting, and its entry ends the step
    grouping,   // for the strands below it; its entry is a timeout
    replaying,  // its entry is the next event of its log
    replayed,   // it runs a tween for the strand above, which is replaying
    resting,    // a kept play at one of its ends
};

// The `data` of a play or a strand. A strand's `label` is the step before which it stops.
struct Strand {
    enum Flag : std::uint16_t {
        recording = 1,  // what happens below it goes into its log
        batched = 2,    // `run` is a block, not a TweenRun
        // Of a play:
        carries_on = 4,
        kept = 8,
        backward = 16,
        finishing = 32,
        seeks_first = 64,  // it has not begun, and `origin` is minus the position at which it will
        stilled = 128,     // its count stands still, at minus `origin`
        busy = 256,        // an interpreter for it is on the stack
        travelling = 512,  // that interpreter moves its count by itself
        loaded = 1024,     // it came from a save, which may be forged
    };

    Strand(Index of = 0, std::uint32_t step = 0) noexcept : play(of), pc(step) {}

    Index play;
    std::uint32_t pc;
    Doing doing = Doing::ready;
    std::uint8_t lane = 0;
    std::uint16_t flags = 0;
    Ref run = 0;       // while its tween writes
    Index target = 0;  // the entity of its step, while that runs
    union {
        Ref log = 0;       // without a run
        Index next_claim;  // with one: the next strand that writes to its entity, or through its pointer
    };
    // A repeat's passes; a parallel's running children; the position of an unbatched run in its list.
    std::int64_t count = 0;
    // Of a play:
    Ref program = 0;
    Ref frame = 0;
    Flicks origin = 0;  // the reading of its clock at which its count was zero

    [[nodiscard]] bool has(Flag flag) const noexcept { return (flags & flag) != 0; }
    void set(Flag flag, bool on = true) noexcept {
        flags = static_cast<std::uint16_t>(on ? flags | flag : flags & ~flag);
    }
};
static_assert(sizeof(Strand) == 48);

struct ActionState {
    explicit ActionState(Memory& memory) noexcept
        : strands(memory), batches(memory), unbatched(memory), pointer_claims(memory) {}

    Pool<Strand> strands;
    BatchState batches;
    Vec<Index> unbatched;  // strands whose runs are written one by one
    FlatMap<std::uint64_t> pointer_claims;
};

// What the parts of the action layer share.
struct Playback {
    Playback(Core& shared_core, Messages& shared_messages)
        : core(shared_core),
          messages(shared_messages),
          properties(core),
          state(core.memory),
          open_runs(core.memory) {}

    Strand& strand(Index node) noexcept { return state.strands[core.node(node).data]; }
    [[nodiscard]] const Strand& strand(Index node) const noexcept {
        return state.strands[core.node(node).data];
    }

    [[nodiscard]] TACTUS_INLINE Script script(const Strand& play) const noexcept {
        return {core.object<Program>(play.program), play.frame != 0 ? core.object(play.frame) : nullptr};
    }
    // A play's own count of time. It always rises: going forward it is the position, and backward minus that.
    [[nodiscard]] Flicks elapsed(Index play) const noexcept {
        const Strand& root = strand(play);
        return (root.has(Strand::stilled) ? 0 : core.now(core.node(play).clock)) - root.origin;
    }
    // `entity` is the node of the step's entity.
    [[nodiscard]] Field field(const Script& script, const Instruction& step, Index entity) const noexcept {
        const Format format = properties.format(step.subject, step.component);
        if (step.pointer != 0) return {step.subject, 0, script.get<Key>(step.pointer), format};
        return {step.subject, entity, core.node(entity).key, format};
    }
    // The node of a step's entity, which is zero if the play has none. False if it has ended.
    bool find_target(Index play, const Script& script, const Instruction& step,
                     Index& target) const noexcept {
        target = step.entity != 0 ? core.find(script.get<Entity>(step.entity)) : core.node(play).entity;
        return target != 0 || step.entity == 0;
    }

    // Calls `visit` with a play and each strand below it, parents first. It must not add or end any.
    template <class Visit>
    void each_strand(Index play, Visit visit) const {
        for (Index at = play; at != 0;) {
            const bool is_strand =
                at == play || (core.node(at).kind == KindId::strand && !core.node(at).ended());
            if (is_strand) visit(at);
            at = core.state.nodes.walk(play, at, is_strand);
        }
    }

    Core& core;
    Messages& messages;
    Properties properties;
    ActionState state;
    FlatMap<std::uint64_t> open_runs;  // scratch for sealing a log
};

// All that is known of the tween step that a strand is at.
struct TweenView {
    TweenView(const Playback& playback, Index node) noexcept
        : strand(playback.strand(node)),
          script(playback.script(playback.strand(strand.play))),
          step(script[strand.pc]),
          field(playback.field(script, step, strand.target)) {}
    TweenView(const TweenView&) = delete;
    TweenView& operator=(const TweenView&) = delete;
    ~TweenView() = default;

    [[nodiscard]] TweenStep shape() const noexcept { return {script, step, field.format}; }

    const Strand& strand;
    Script script;
    const Instruction& step;
    Field field;
};

}  // namespace tactus::detail
