#pragma once

// Runs one play's steps, from the moment that something wakes it until all its strands wait again.
//
// There is at most one interpreter for a play at a time, and it pins the play. Only the interpreter ends
// single strands, so user code can do just two things to it: end the whole play, or ask for a seek. After any
// user code, `interrupted` tells, and the functions then return `gone` without touching a strand.
//
// Finishing and seeking *travel*: the same code runs, but the play's count stands still except as the
// interpreter moves it, and strands wait in a private heap, not on the agenda.

#include "action/retargets.hpp"
#include "action/unskippable.hpp"
#include "core/report.hpp"
#include "core/watchers.hpp"

namespace tactus::detail {

// How a step, or a strand's range of steps, has gone.
struct Progress {
    enum State : std::uint8_t { waiting, done, failure, gone };

    State state = waiting;
    Reason reason = Reason::none;

    constexpr Progress(State how, Reason why = Reason::none) noexcept : state(how), reason(why) {}
    [[nodiscard]] bool ended() const noexcept { return state == done || state == failure; }
    friend bool operator==(Progress a, State b) noexcept { return a.state == b; }
    static Progress of(Outcome outcome) noexcept {
        return outcome ? done : Progress(failure, outcome.reason);
    }
};

inline constexpr Progress entity_gone{Progress::failure, Reason::owner_ended};

// A strand's appointment while its play travels.
struct Appointment {
    Flicks due;
    std::uint64_t order;
    std::uint64_t strand;  // an id
};

class Interpreter;
class Plays;

// The steps of trees and scene files: see trees.hpp.
class TreeSteps {
public:
    virtual Progress begin(Interpreter& it, Index node) = 0;
    virtual Progress child_ended(Interpreter& it, Index node, Index child, Progress result) = 0;
    // The vigil of a strand is due.
    virtual void ask(Index node) = 0;
    // For steps with formulas: a condition; an effect that has data; and a process that has, which is false
    // if the play is interrupted.
    virtual bool holds(Interpreter& it, const Instruction& step) = 0;
    virtual Progress perform(Interpreter& it, const Instruction& step) = 0;
    virtual bool fill_process(Interpreter& it, const Instruction& step, Ref process) = 0;
    // A wait_for has taken a message.
    virtual void keep_fields(const Script& script, const Delivery& delivery) = 0;

protected:
    ~TreeSteps() = default;
};

// How the core drives plays and strands, and what all their interpreters share.
class Plays final : public NodeKind {
public:
    explicit Plays(Playback& shared) noexcept : NodeKind(shared.core, KindId::play), playback(shared) {
        core().kinds[static_cast<std::size_t>(KindId::strand)] = this;
    }

    // Calls `verb` with an interpreter for a play, and then does the seek that it or a callback asked for.
    template <class Verb>
    void interpret(auto play, Verb verb);
    // Null unless the play is busy.
    [[nodiscard]] Interpreter* find(Index play) const noexcept;
    // Gives it an agenda entry through which it is finished.
    void request_finish(Index play) { core().schedule(core().add_part(KindId::finish_request, play), 0); }

    void launch(NodeRef node) override;
    void prefetch(Fetched<const Node*> nodes) const noexcept override;
    void fire(NodeRef node) override;
    void write_frame() override;
    void stop(NodeRef node) override;
    void release(NodeRef node) override;
    void suspend(Index node) override;
    void resume(Index node) override;
    void tick(Index node, std::uint32_t cookie, Flicks dt) override;
    void notify(NodeRef node, std::uint32_t cookie, Outcome outcome) override;
    void ask(NodeRef node, Index /*vigil*/) override { trees->ask(node); }
    bool wants(Index node, const Delivery& delivery) override;
    bool hear(NodeRef node, const Delivery& delivery) override;
    void conclude(Index node, Outcome outcome) override;
    [[nodiscard]] std::string_view name(Index node) const override;
    bool skipping(Index node) const override { return playback.root_of(node).has(Strand::finishing); }

    Playback& playback;
    Tweens tweens{playback};
    Vec<Appointment> appointments{core().memory};
    Vec<Unwritten> unwritten{core().memory};  // of this frame
    Interpreter* innermost = nullptr;
    TreeSteps* trees = nullptr;  // set before any such step is compiled

private:
    struct FinishRequestKind final : NodeKind {
        explicit FinishRequestKind(Plays& all) noexcept
            : NodeKind(all.core(), KindId::finish_request), plays(all) {}
        void fire(NodeRef node) override;

        Plays& plays;
    } finish_requests_{*this};
};

class Interpreter : Fixed {
public:
    void begin_play();
    // What a strand was waiting for has ended.
    void conclude_step(Index node, Progress result);
    // A strand that polls has its frame.
    void poll(Index node, Flicks dt);
    // A strand's value could not be written: its field was not found, unless there is what was `thrown`.
    void fail_to_write(Index node, std::string_view thrown);
    // Does what was asked for by `finish` or `skip`.
    void finish();
    // Runs the steps of the next `most` flicks at once.
    void skip_ahead(Flicks most, bool stops_for_player);
    // One of the play's own callbacks has delivered what a strand waited for, which goes on after it.
    void meet(Index node);

    // Asks for a seek, which is done when the verb has returned.
    void request_seek(Flicks position, Direction direction) noexcept {
        seek_position_ = position;
        seek_direction_ = direction;
    }
    [[nodiscard]] Flicks requested_position() const noexcept { return seek_position_; }
    [[nodiscard]] Direction requested_direction() const noexcept { return seek_direction_; }
    [[nodiscard]] bool seeks() const noexcept { return seek_position_ >= 0; }
    // A `call` step's context was told to succeed or fail. False if no such step is running.
    bool conclude_call(Outcome outcome) noexcept;

private:
    friend class Plays;
    friend class Trees;
    friend class TreeStep;
    enum class Mode : std::uint8_t {
        live,
        skipping,
        stopping,  // a skip has come to a step that needs the player, so steps begin as they do live
        silent,
    };

    TACTUS_INLINE Interpreter(Plays& shared, Index play, Node& node) noexcept
        : shared_(shared), play_(play), play_node_(node) {
        TACTUS_ASSERT(node.kind == KindId::play && !node.ended() && !root_.has(Strand::busy));
        root_.set(Strand::busy);
    }
    TACTUS_INLINE ~Interpreter() {
        root_.set(Strand::busy, false);
        shared_.innermost = outer_;
    }

    // interpreter.cpp: strands, and steps with children
    [[nodiscard]] bool interrupted() const noexcept { return play_node_.ended() || seeks(); }
    [[nodiscard]] Progress checked(Progress result) const noexcept {
        return interrupted() ? Progress::gone : result;
    }
    [[nodiscard]] bool must_pause() const noexcept {
        return play_node_.has(Node::frozen) && mode_ == Mode::live;
    }
    [[nodiscard]] bool meets_waits() const noexcept {
        return mode_ == Mode::skipping || mode_ == Mode::silent;
    }
    // Whether the strand's wait counts as met, or its endless repeat as over. The step for which it is spared
    // may never come, so that has a limit.
    [[nodiscard]] bool cuts_short(Index node) const noexcept {
        const bool may_spare =
            stops_for_player_ && mode_ == Mode::skipping && all_passes_ < max_spared_passes;
        return meets_waits() && !(may_spare && is_spared(playback_, node));
    }
    Strand& strand(Index node) noexcept { return node == play_ ? root_ : playback_.strand(node); }
    [[nodiscard]] std::uint32_t stop_of(Index node) const noexcept {
        return node == play_ ? script_.program().step_count : stop_step(core_.node(node));
    }
    Index spawn(Index parent, std::uint32_t pc, std::uint32_t stop);
    TACTUS_INLINE Progress sleep(Index node, Strand& own, Doing doing, Flicks time) {
        own.doing = doing;
        mode_ == Mode::live ? core_.schedule(node, time) : book_after(node, time);
        return Progress::waiting;
    }
    Progress sleep(Index node, Doing doing, Flicks time) { return sleep(node, strand(node), doing, time); }
    void wake(Index node, Strand& own);
    Progress run(Index node, Strand& own);
    Progress run(Index node) { return run(node, strand(node)); }
    void climb(Index node, Progress result);
    void end_play(Progress result);
    Progress leave(Index node, Progress result);
    Progress end_children(Index node, Progress result);
    Progress begin_group(Index node, const Instruction& step);
    void stop_skipping() noexcept;
    Progress begin_together(Index node, const Instruction& step);
    Progress child_ended(Index node, Index child, Progress result);
    Progress try_next(Index node, Index child, Progress result);
    Progress repeat(Index node, Index child, Progress result);
    bool count_pass(bool endless_repeat, std::uint32_t steps);

    // leaves.cpp: steps without children
    Progress begin_leaf(Index node, Strand& own, const Instruction& step);
    Progress begin_below(const Instruction& step);
    Progress begin_waiting(Index node, const Instruction& step);
    Progress perform(const Instruction& step);
    // Asks a condition.
    bool ask(const Instruction& step);
    [[nodiscard]] Address address(const Instruction& step) const noexcept;
    [[nodiscard]] SendOptions send_options(const Instruction& step) const noexcept;
    [[nodiscard]] Context context(const Instruction& step) const noexcept;
    // Makes the play end with the entity of a strand's step.
    void tie(Index node, const Strand& own) {
        if (own.target != play_node_.entity) watch(core_, node, own.target, Role::tie_work);
    }
    [[nodiscard]] TweenView view_of(Index node, Strand& own, const Instruction& step) const noexcept {
        return {
            {script_, step}, node, play_node_.clock, own, root_, playback_.field(script_, step, own.target)};
    }
    // The hint is here, since `run` instantiates this before it has seen the definition.
    template <std::size_t Floats>
    TACTUS_NOINLINE Progress begin_tween(Index node, Strand& own, const Instruction& step);
    template <std::size_t Floats>
    Progress start_run(const TweenView& view, const TweenRun& run, bool claimed, bool may_leap);
    Progress restart_run(const TweenView& view, const TweenRun& run);
    Progress end_timed(Index node, Strand& own, const Instruction& step);

    [[nodiscard]] std::uint64_t shake_seed(const TweenView& view, Flicks start) const noexcept;
    Progress read_goal(Index node, Value& goal);
    Progress follow(Index node, Flicks dt);
    Progress missing(const Instruction& step);
    Progress threw(std::string_view what);
    Progress bad_value(Pieces text);

    // replay.cpp
    Progress seal(Index node);
    void begin_replay(Index node, bool backward);
    Progress replay(Index node);
    Progress replay_begin(Index node, Log& log, LogEvent& begin);
    void note_leap(const TweenView& view, TweenRun run);
    Progress replay_end(LogEvent& begin);

    // travel.cpp
    void set_out(Mode mode);
    void book(Index node, Flicks due, std::uint64_t order);
    void book_after(Index node, Flicks time);
    Index next_appointment(Flicks until);
    bool skip_eternity(Index node);
    void travel_to(Flicks until);
    void come_back();
    void seek();
    void seek_as_asked();
    Progress restore_first_values();
    void turn_back(Flicks position);

    Plays& shared_;
    Playback& playback_ = shared_.playback;
    Core& core_ = playback_.core;
    Tweens& tweens_ = shared_.tweens;
    Index play_;
    Node& play_node_;
    Pin pin_{core_, {play_, &play_node_}};
    Strand& root_ = playback_.state.strands[play_node_.data];
    Script script_ = playback_.script(root_);
    Interpreter* outer_ = std::exchange(shared_.innermost, this);
    std::size_t first_appointment_ = 0;  // while it travels
    std::uint64_t next_order_ = 0;
    Mode mode_ = Mode::live;
    bool stops_for_player_ = false;
    bool has_stopped_ = false;
    std::uint32_t readings_ = 0;  // steps that want to know what conditions read
    std::uint32_t instant_passes_ = 0;
    std::uint32_t all_passes_ = 0;
    Flicks seek_position_ = -1;
    Direction seek_direction_ = Direction::forward;
    Outcome* call_outcome_ = nullptr;
};

template <class Verb>
TACTUS_INLINE void Plays::interpret(auto play, Verb verb) {
    Interpreter interpreter(*this, play, playback.core.node(play));
    verb(interpreter);
    if (interpreter.seeks()) interpreter.seek_as_asked();
}

// Cancels the plays that `Tweens::take` has counted. It runs user code.
// `winner` is the play that takes their properties, or zero.
void interrupt_plays(Core& core, std::size_t count, Index winner);

}  // namespace tactus::detail
