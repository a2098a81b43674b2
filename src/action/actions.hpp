#pragma once

// The action layer as the rest of the library sees it.

#include "action/compiler.hpp"
#include "action/interpreter.hpp"
#include "action/length.hpp"

namespace tactus::detail {

class Actions {
public:
    Actions(Core& core, Messages& messages, StepProcesses& processes, ActionState& state)
        : playback{core, messages, processes, state} {}

    // A permanent program, or zero if it is refused. With a name, `find` gives it from now on. One that
    // equals an earlier one is that one.
    Ref define(std::string_view name, StepRef step, Where where);
    [[nodiscard]] Ref find(std::string_view name) const noexcept {
        return by_name_.find(core_.names.find_text(name));
    }
    // Of the options, this reads those that a Launch has not.
    Handle play(const Launch& launch, StepRef step, const PlayOptions& options = {});

    // The node of a play that has not ended, or zero. Other work is refused, naming `verb`.
    Index find_play(Handle work, const char* verb, Where where);
    // The same, for a play whose action is a timeline.
    Index find_timeline(Handle work, const char* verb, Where where);

    bool finish(Index play);
    bool skip(Index play);
    // For a task that is being skipped. This skips at once, through at most that much time.
    void skip_for(Index play, Flicks most);
    // Adds to a play's count. The caller brings its entries forward, unless this is false.
    bool move_count(Index play, Flicks time);
    bool seek(Index play, Flicks position, Where where);
    bool turn(Index play, Direction way, Where where);
    [[nodiscard]] Direction direction(Index play) const noexcept;
    [[nodiscard]] Flicks position(Index play) const noexcept;
    std::optional<Flicks> length(Index play);
    [[nodiscard]] Point heading(Index play) const noexcept;
    bool retarget(Index play, const Target& target, const void* goal, Keep keep, Where where);

    void read(Entity entity, const Target& target, void* value, Where where);
    void note_change(Entity entity, const Target& target, Where where);
    bool write(Entity entity, const Target& target, const void* value, Where where);
    // `value` is in the field's format.
    bool write(const Field& field, Index entity, const void* value, Where where);

    Playback playback;
    Plays plays{playback};
    CompilerScratch compiler_scratch{playback.core.memory};

private:
    Ref keep_once(Ref program);
    Fault compile(StepRef step, Strand& root);
    bool check_position(Index play, Flicks position, Where where);
    void go_to(Index play, Flicks position, Direction way);
    bool check_place(const Program& program, const Place& place, const PlayOptions& options,
                     const Launch& launch);
    void refuse_fault(const Fault& fault, std::string_view name, Where where);
    bool find_field(Index entity, const Target& target, Field& field, Where where);
    bool convert_given(const Target& target, const void* given, const Format& format, Value& value,
                       Where where);

    Core& core_ = playback.core;
    FlatMap<std::uint64_t, Ref> by_name_{core_.memory};
    FlatMap<std::uint64_t, Ref> by_contents_{core_.memory};  // by a hash
    Survey survey_{core_.memory};
};

class Savers;
void add_savers(Savers& savers, Actions& actions);

}  // namespace tactus::detail
