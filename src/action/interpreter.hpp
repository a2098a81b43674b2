#pragma once

// Runs one play's steps, from the moment that something wakes it until all its strands wait again.
//
// There is at most one interpreter for a play at a time, and it pins the play. Only the interpreter ends
// single strands, so user code can do just two things to it: end the whole play, or ask for a seek. After any
// user code, `interrupted` tells, and the functions then return `gone` without touching a strand.
//
// Finishing and seeking *travel*: the same code runs, but the play's count stands still except as the
// interpreter moves it, and strands wait in a private heap, not on the agenda.

#include "action/log.hpp"
#include "action/simple.hpp"
#include "core/ending.hpp"

namespace tactus::detail {

// How a step, or a strand's range of steps, has gone.
struct Progress {
    enum State : std::uint8_t { waiting, done, failure, gone };

    State state = waiting;
    Reason reason = Reason::none;

    Progress(State how, Reason why = Reason::none) noexcept : state(how), reason(why) {}
    [[nodiscard]] bool ended() const noexcept { return state == done || state == failure; }
    friend bool operator==(Progress a, State b) noexcept { return a.state == b; }
};

// A strand's appointment while its play travels.
struct Appointment {
    Flicks due;
    std::uint64_t order;
    std::uint64_t strand;  // an id
};

class Interpreter;

// What all interpreters of a runtime share.
struct Interpreters {
    explicit Interpreters(Playback& shared) noexcept
        : playback(shared),
          tweens(shared),
          short_way(shared, tweens.batches()),
          appointments(shared.core.memory) {}

    // Null unless the play is busy.
    [[nodiscard]] Interpreter* find(Index play) const noexcept;

    Playback& playback;
    Tweens tweens;
    ShortWay short_way;
    Vec<Appointment> appointments;
    Interpreter* innermost = nullptr;
};

class Interpreter {
public:
    // Precondition: the play has not ended, and is not busy.
    Interpreter(Interpreters& shared, Index play) noexcept;
    Interpreter(const Interpreter&) = delete;
    Interpreter& operator=(const Interpreter&) = delete;
    // Does the seek that a callback asked for.
    ~Interpreter();

    void begin_play();
    // A strand's entry is due.
    void wake(Index node);
    // What a strand was waiting for has ended.
    void conclude_step(Index node, Progress result);
    // A strand that polls has its frame.
    void poll(Index node, Flicks dt);
    // A strand's field was not found in the frame's pass.
    void lose_target(Index node);
    void finish();

    // Asks for a seek, which is done when this interpreter goes.
    void request_seek(Flicks position, Direction direction) noexcept;
    [[nodiscard]] Flicks requested_position() const noexcept { return seek_position_; }
    [[nodiscard]] Direction requested_direction() const noexcept { return seek_direction_; }
    [[nodiscard]] bool seeks() const noexcept { return seek_position_ >= 0; }
    // A `call` step's context was told to succeed or fail. False if no such step is running.
    bool conclude_call(Outcome outcome) noexcept;

private:
    friend struct Interpreters;
    enum class Mode : std::uint8_t { live, skipping, silent };

    // interpreter.cpp: strands, and steps with children
    [[nodiscard]] bool interrupted() const noexcept { return play_node_.ended() || seeks(); }
    [[nodiscard]] Progress checked(Progress result) const noexcept {
        return interrupted() ? Progress::gone : result;
    }
    [[nodiscard]] bool must_pause() const noexcept {
        return play_node_.has(Node::frozen) && mode_ == Mode::live;
    }
    [[nodiscard]] bool takes_short_way() const noexcept {
        return mode_ == Mode::live && !root_.has(Strand::stilled) &&
               !script_.program().has(Program::retraces);
    }
    Strand& strand(Index node) noexcept { return node == play_ ? root_ : playback_.strand(node); }
    [[nodiscard]] std::uint32_t stop_of(Index node) const noexcept {
        return node == play_ ? script_.program().step_count : core_.node(node).label;
    }
    Index spawn(Index parent, std::uint32_t pc, std::uint32_t stop);
    Progress sleep(Index node, Doing doing, Flicks time);
    void unsleep(Index node);
    Progress run(Index node);
    void drive(Index node, Progress result);
    void climb(Index node, Progress result);
    void end_play(Progress result);
    Progress leave(Index node, Progress result);
    Progress begin_group(Index node, const Instruction& step);
    Progress begin_together(Index node, const Instruction& step);
    Progress child_ended(Index node, Index child, Progress result);
    Progress try_next(Index node, Index child, Progress result);
    Progress repeat(Index node, Index child, Progress result);
    bool count_pass(bool endless_repeat);

    // leaves.cpp: steps without children
    Progress begin_leaf(Index node, const Instruction& step);
    Progress begin_waiting(Index node, const Instruction& step);
    Progress perform(const Instruction& step);
    bool ask(const Instruction& step);
    [[nodiscard]] Context context(const Instruction& step) const noexcept;
    void tie(Index node);
    Progress begin_tween(Index node);
    Progress start_run(Index node, const TweenView& view, const TweenRun& run, bool may_leap);
    Progress end_timed(Index node);
    Progress read_goal(Index node, Value& goal);
    Progress follow(Index node, Flicks dt);
    Progress missing(const Instruction& step);

    // replay.cpp
    Progress seal(Index node);
    void begin_replay(Index node, bool backward);
    Progress replay(Index node);
    Progress replay_begin(Index node, Log& log, LogEvent& begin);
    void note_leap(Index node, const TweenView& view, TweenRun run);
    Progress replay_end(LogEvent& begin);

    // travel.cpp
    void set_out(Mode mode);
    void book(Index node, Flicks due, std::uint64_t order);
    Index next_appointment(Flicks until);
    bool skip_eternity(Index node);
    void travel_to(Flicks until);
    void come_back();
    void seek();
    Progress restore_first_values();
    void turn_back(Flicks position);

    Interpreters& shared_;
    Playback& playback_;
    Core& core_;
    Tweens& tweens_;
    Index play_;
    Pin pin_;
    Node& play_node_;
    Strand& root_;
    Script script_;
    Interpreter* outer_;
    std::size_t first_appointment_;
    std::uint64_t next_order_ = 0;
    Mode mode_ = Mode::live;
    std::uint32_t instant_passes_ = 0;
    std::uint32_t all_passes_ = 0;
    Flicks seek_position_ = -1;
    Direction seek_direction_ = Direction::forward;
    Outcome* call_outcome_ = nullptr;
};

// Cancels the plays that have lost a field, by their ids. It runs user code.
void interrupt_plays(Core& core, Scratch<std::uint64_t>& plays);

}  // namespace tactus::detail
