#pragma once

// The state of playing actions.
//
// A strand runs a range of steps, one after another, so a sequence needs nothing of its own. A play is its
// own first strand. A step with children makes its strand wait, and runs them in strands below it.

#include "action/rows.hpp"
#include "message/fields.hpp"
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
    dormant,    // a loop, whose last pass never waited
};

// The `data` of a play or a strand, in one cache line.
struct Strand {
    // The numbers of those from `carries_on` to `seeks_first`, and of `skips`, `forgot_retargets` and
    // `fails_step`, are in saves.
    enum Flag : std::uint16_t {
        recording = 1,  // what happens below it goes into its log
        // Of a play:
        logged = 2,  // one of its strands has had a log
        carries_on = 4,
        kept = 8,
        backward = 16,
        finishing = 32,
        seeks_first = 64,  // it has not begun, and `origin` is minus the position at which it will
        stilled = 128,     // its count stands still, at minus `origin`
        busy = 256,        // an interpreter for it is on the stack
        travelling = 512,  // that interpreter moves its count by itself
        skips = 1024,      // it is `finishing` only up to a step that needs the player
        has_read = 2048,   // see `first_read`
        locals_are_apart = 4096,
        retargeted = 8192,         // it remembers some runs: see retargets.hpp
        forgot_retargets = 16384,  // there were too many
        fails_step = 32768,        // it carries on, and the step that lost its property fails
    };

    std::uint32_t pc = 0;
    Doing doing = Doing::ready;
    std::uint8_t lane = 0;
    std::uint16_t flags = 0;
    Ref block = 0;     // with `lane`, its row, while its tween writes
    Index target = 0;  // the entity of its step, while that runs
    union {
        Ref log = 0;       // without a row
        Index next_claim;  // with one: the next strand that writes to its entity, or through its pointer
    };
    union {
        Ref program = 0;  // of a play
        Index play;       // of another strand
    };
    Flicks origin = 0;  // of a play: the reading of its clock at which its count was zero
    // A play's locals, or a reference to them; behind the `count`, if its program has a use for that.
    std::array<std::int64_t, 4> room{};

    // Whether it is at a wait that time does not end.
    [[nodiscard]] bool is_untimed() const noexcept {
        return doing == Doing::waiting || doing == Doing::dormant;
    }
    [[nodiscard]] bool writes() const noexcept { return block != 0; }
    // A repeat's passes, or a parallel's running children.
    std::int64_t& count() noexcept { return room[0]; }
    [[nodiscard]] Ref locals_apart() const noexcept { return Ref(static_cast<std::uint32_t>(room[1])); }
    [[nodiscard]] bool has(Flag flag) const noexcept { return (flags & flag) != 0; }
    void set(Flag flag, bool on = true) noexcept {
        flags = static_cast<std::uint16_t>(on ? flags | flag : flags & ~flag);
    }
};
static_assert(sizeof(Strand) == 64);

// Of the watcher that tells a strand that it has lost its property.
inline constexpr std::uint32_t lost_cookie = 1;

// The step before which a strand that is no play stops.
inline constexpr NodeLabel<std::uint32_t> stop_step{KindId::strand};

// Which of its play's first reads a tween step's was, counted from one; zero before it. The number lies
// before the value, and the last of the locals counts them. With only one such step, a flag says as much.
inline std::uint32_t first_read(const Strand& root, const Script& script, const Instruction& step) noexcept {
    if (script.program().first_values == 1) return root.has(Strand::has_read) ? 1 : 0;
    return load_value<std::uint32_t>(script.local(step.first) - sizeof(std::uint32_t));
}
// With no `number`, it is the next.
inline void set_first_read(Strand& root, const Script& script, const Instruction& step,
                           std::uint32_t number = 0) noexcept {
    if (script.program().first_values == 1) return root.set(Strand::has_read);
    std::byte* counter = script.local(in_locals + script.program().locals_size) - sizeof number;
    auto last = load_value<std::uint32_t>(counter);
    if (number == 0) number = last + 1;
    last = std::max(last, number);
    std::memcpy(script.local(step.first) - sizeof number, &number, sizeof number);
    std::memcpy(counter, &last, sizeof last);
}

struct ActionState {
    explicit ActionState(Memory& memory) noexcept
        : strands(memory),
          rows(memory),
          pointer_claims(memory),
          crowded_claims(memory),
          retargets(memory),
          programs(memory) {}

    Pool<Strand> strands;
    RowState rows;
    FlatMap<std::uint64_t, Index> pointer_claims;
    FlatMap<std::uint64_t, Index> crowded_claims;
    FlatMap<KeyPair, Ref> retargets;
    SharedPrograms programs;
};

// How the layer of processes serves the step that runs one.
class StepProcesses {
public:
    // Starts `process` under a strand, which is notified of its end, and runs its first hook.
    virtual Handle run_step(Index strand, Index entity, Ref process, Where where) = 0;

protected:
    ~StepProcesses() = default;
};

// What the parts of the action layer share.
struct Playback {
    [[nodiscard]] TACTUS_INLINE Strand& strand(auto node) const noexcept {
        TACTUS_ASSERT(core.node(node).kind == KindId::play || core.node(node).kind == KindId::strand);
        return state.strands[core.node(node).data];
    }
    [[nodiscard]] Index play_of(Index node) const noexcept {
        return core.node(node).kind == KindId::play ? node : strand(node).play;
    }
    // The first strand of the play that a strand is of.
    [[nodiscard]] Strand& root_of(Index node) const noexcept { return strand(play_of(node)); }

    [[nodiscard]] TACTUS_INLINE Script script(Strand& root) const noexcept {
        const auto& program = core.object<Program>(root.program);
        return {program, program.locals_at != Program::locals_apart
                             ? reinterpret_cast<std::byte*>(&root.room) + program.locals_at
                             : core.state.objects.get(root.locals_apart())};
    }
    // Gives a blank strand its program, whose user it is already, and blank locals.
    TACTUS_INLINE Script set_program(Strand& root, Ref ref) const {
        const auto& program = core.object<Program>(root.program = ref);
        if (program.locals_at == Program::locals_apart) {
            root.set(Strand::locals_are_apart);
            root.room[1] = core.state.objects.allocate(program.locals_size).number;
            std::memset(core.state.objects.get(root.locals_apart()), 0, program.locals_size);
        }
        return script(root);
    }
    // Takes them away again. This runs users' destructors.
    void drop_program(Strand& root) const noexcept;

    // A play's own count of time. It always rises: going forward it is the position, and backward minus that.
    [[nodiscard]] TACTUS_INLINE Flicks elapsed(const Strand& root, ClockIndex clock) const noexcept {
        return (root.has(Strand::stilled) ? 0 : core.now(clock)) - root.origin;
    }
    [[nodiscard]] Flicks elapsed(Index play) const noexcept {
        return elapsed(strand(play), core.node(play).clock);
    }

    // `entity` is the node of the step's entity.
    [[nodiscard]] TACTUS_INLINE Field field(const Script& script, const Instruction& step,
                                            Index entity) const noexcept {
        if (step.pointer != 0) return {step.property(), step.format, nullptr, script.get<Key>(step.pointer)};
        return {step.property(), step.format, &core.entity(entity),
                step.is_variable ? Key{entity} : core.node(entity).key};
    }
    [[nodiscard]] Field field(PropertyId property, std::uint8_t component, Index entity) const noexcept {
        return {property, properties.format(property, component), &core.entity(entity),
                properties[property].is_variable ? Key{entity} : core.node(entity).key};
    }
    // The node of a step's entity, which is zero if the play has none. False if it has ended.
    TACTUS_INLINE bool find_target(const Node& play, const Script& script, const Instruction& step,
                                   Index& target) const noexcept {
        target = step.entity != 0 ? core.find(script.get<Entity>(step.entity)) : play.entity;
        return target != 0 || step.entity == 0;
    }

    // Calls `visit` with a play and each strand below it, parents first. It must not add or end any.
    template <class Visit>
    void each_strand(Index play, Visit visit) const {
        for (Index at = play; at != 0;) {
            const Node& node = core.node(at);
            const bool is_strand = at == play || (node.kind == KindId::strand && !node.ended());
            if (is_strand) visit(at);
            at = core.state.nodes.walk(play, at, is_strand);
        }
    }

    Core& core;
    Messages& messages;
    StepProcesses& processes;
    ActionState& state;
    Properties properties{core};
    Rows rows{properties, state.rows};
    FlatMap<std::uint64_t, std::uint32_t> open_runs{core.memory};  // scratch for sealing a log
    Vec<NamedQuantity> stored{core.memory};                        // scratch for a step's data
};

// All that is known of the tween step that a strand is at.
struct TweenView : TweenStep {
    // Looks it all up.
    static TweenView of(const Playback& playback, Index node) noexcept;

    Index node;
    ClockIndex clock;
    Strand& strand;
    Strand& root;
    Field field;
};

// What is wrong with the claims, rows and strands, or null. Call it between updates.
const char* find_fault(const Playback& playback);

}  // namespace tactus::detail
