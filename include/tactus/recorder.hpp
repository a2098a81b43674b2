#pragma once

// Recording a game, and playing it again: bug reports, regression tests and rewinding. docs/replays.md is the
// guide.

#include <tactus/detail/push_macros.hpp>

#include <tactus/runtime.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

namespace tactus {

class AnyRecorder;

namespace detail {

class RecorderState;

// What the inspector needs to know which frames have been replaced.
struct RecordingBranch {
    std::uint64_t edition = 0;  // changes each time that a recording is begun, opened or taken over
    std::int64_t frame = 0;     // at which it was last taken over, or else its first
};

// Null if it has none.
[[nodiscard]] AnyRecorder* recorder_of(Runtime& runtime) noexcept;
[[nodiscard]] RecordingBranch branch_of(const AnyRecorder& recorder) noexcept;

}  // namespace detail

/// How to record.
struct RecordOptions {
    /// If not empty, the recording is also written to this file as it grows. The path is UTF-8.
    std::string_view file{};
    /// What is older than this is dropped from memory, now and then. The file keeps it all.
    Duration keep_last = forever;
    /// The time between hashes. With zero, each frame has one.
    Duration hash_every = std::chrono::seconds(1);
    /// The frames between saves, and so the most that a seek has to run.
    int frames_between_saves = 480;
    /// How much a crash may keep from the file. With zero, each frame is written before it runs.
    Duration write_every{};
};

/// What `Recorder::frame` does.
enum class RecorderMode : std::uint8_t {
    off,        ///< It runs the frame.
    recording,  ///< It records the frame, and runs it.
    paused,     ///< Nothing. The game stands at a frame of the recording.
    playing,    ///< It runs as many recorded frames as fit its time.
    seeking,    ///< Frames are being run unseen, by `seek` or `verify_all`.
};

/// What a recorder holds, and where it stands. Frame N is the moment when N frames have run. Times are the
/// runtime's at the start of the recording, plus those of the frames since.
struct RecordingInfo {
    RecorderMode mode = RecorderMode::off;  ///< What `Recorder::frame` does now.
    std::size_t size = 0;                   ///< Its bytes in memory; zero if there is no recording.
    std::int64_t first_frame = 0;           ///< Above zero once `keep_last` has dropped some.
    std::int64_t frame = 0;                 ///< Where the game stands.
    std::int64_t last_frame = 0;            ///< The end of the recording.
    Duration first_time{};                  ///< The time of `first_frame`.
    Duration time{};                        ///< The time of `frame`.
    Duration last_time{};                   ///< The time of `last_frame`.
    bool cut_short = false;                 ///< The file was never closed, as after a crash.
    bool other_release = false;  ///< Another release of Tactus made it, so its hashes cannot be compared.
    /// The first frame at which stepping, playing or verifying has met another hash than the recorded one.
    std::optional<std::int64_t> differs_at{};
};

/// What `verify_all` found. If the game goes differently the code is `out_of_sync`, and the rest says how.
struct Verification : Result {
    std::int64_t frame = 0;  ///< The first whose hash differs.
    Duration time{};         ///< That frame's.
    /// What differs at the next save, the game's own data first, as in `game.gold: 3 != 4`. The recording's
    /// value is on the left. It is empty if no save follows, and has at most 1,000.
    std::pmr::vector<std::pmr::string> fields{};
    std::int64_t fields_frame = 0;  ///< The frame of that save.
    /// The frame of the first save at which the game's own data differs, if it ever does. Fields that only
    /// one side has do not count. A patch that adds a field or a state changes every hash, and this still
    /// tells from when the game goes differently.
    std::optional<std::int64_t> data_frame{};
};

/// All of a `Recorder` that does not depend on its input. A call that fails tells the error hook. Only
/// `save`, `save_file`, `note_change` and the questions may be called from a callback, or from the frame's
/// function.
class AnyRecorder {
public:
    AnyRecorder(const AnyRecorder&) = delete;
    AnyRecorder& operator=(const AnyRecorder&) = delete;

    // ---- Recording

    /// Calls `stop`, and begins a new recording with a save of the game as it is now. That fails if the save
    /// would leave anything out, as it does transient work.
    [[nodiscard]] Result record(const RecordOptions& options = {}, Where where = Where::here());
    /// Ends the recording, or the replay, and closes the file. The recording stays in memory.
    Result stop(Where where = Where::here());
    /// Says that the game's state was changed outside a frame, so that the recording takes a save before the
    /// next. Loads, restores, the inbox and the inspector's controls need no such call.
    void note_change() noexcept;
    /// Replaces `bytes` with the recording. From a callback, it includes the frame that is running.
    template <ByteBuffer Bytes>
    [[nodiscard]] Result save(Bytes& bytes, Where where = Where::here()) {
        return write(detail::ByteSink(bytes), where);
    }
    /// The same, to a file. Whatever happens, that holds what it did before or the whole recording.
    [[nodiscard]] Result save_file(std::string_view path, Where where = Where::here());

    // ---- Playing

    /// Ends the present recording, takes up another, puts the game at its first frame, and pauses. Define and
    /// register everything first, as for a load. If it fails, nothing changes.
    [[nodiscard]] Result load(std::span<const std::byte> bytes, Where where = Where::here());
    /// The same, from a file.
    [[nodiscard]] Result load_file(std::string_view path, Where where = Where::here());
    /// Puts the game at `frame`, or at the nearest that is held, and pauses. It reports no cues.
    Result seek(std::int64_t frame, Where where = Where::here());
    /// Runs the next recorded frame, and pauses. False at the end, or after an error.
    bool step(Where where = Where::here());
    /// Lets `frame` run the recorded frames at their own pace, up to the end.
    Result play(Where where = Where::here());
    /// Keeps the game where it stands.
    Result pause(Where where = Where::here());
    /// Forgets the frames after this one, and records on from here with live input. If the game was changed
    /// during the replay, that takes a save; if this fails, nothing is forgotten.
    Result take_over(Where where = Where::here());
    /// Runs the whole recording unseen, and compares each hash. After a difference it goes on until the
    /// game's own data differs too, and leaves the game there. A recording of another release gives
    /// `other_release`, and has only that data compared, up to the first difference.
    [[nodiscard]] Verification verify_all(Where where = Where::here());

    // ---- Questions

    /// What it holds, and where it stands.
    [[nodiscard]] RecordingInfo info() const noexcept;
    /// Whether the recording drives the game, and not the player. A game should then leave the outside world
    /// alone: no autosave, no achievement, no job for another thread.
    [[nodiscard]] bool replaying() const noexcept;
    /// The first frame that ends at `time` or later; else the last.
    [[nodiscard]] std::int64_t frame_at(Duration time) const;
    /// The time of `frame`, or of the nearest that is held.
    [[nodiscard]] Duration time_at(std::int64_t frame) const;

protected:
    AnyRecorder(Runtime& runtime, GameData game);
    ~AnyRecorder();

    // Whether the frame to come is a live one, and its input is wanted.
    [[nodiscard]] bool takes_input() const noexcept;
    void advance(Duration dt, Where where);

private:
    friend class detail::RecorderState;
    friend detail::RecordingBranch detail::branch_of(const AnyRecorder& recorder) noexcept;

    virtual void visit_input(Visitor& visitor) = 0;
    virtual void run_frame(Duration dt) = 0;
    Result write(detail::ByteSink bytes, Where where);

    detail::RecorderState* state_;
};

/// Stands between a game's loop and its function for one frame, to record that or to play it again. `Input`
/// is all that the function reads from outside. A runtime has one recorder at a time, and must outlive it.
template <class Input>
class Recorder final : public AnyRecorder {
    static_assert(Visitable<Input> && std::semiregular<Input>,
                  "tactus: to be recorded, input needs `void visit(tactus::Visitor&)` and a default "
                  "constructor, and must be copyable");

public:
    /// `game` is the data that goes with the runtime's saves. `run` takes `(const Input&, Duration)`, and
    /// moves the game on by one frame. Nothing is recorded until `record` is called.
    Recorder(Runtime& runtime, GameData game, std::function<void(const Input&, Duration)> run)
        : AnyRecorder(runtime, game), run_(std::move(run)) {}

    /// Call this in each frame, in place of `run`. What it does depends on the `RecorderMode`.
    void frame(const Input& input, Duration dt, Where where = Where::here()) {
        if (takes_input()) input_ = input;
        advance(dt, where);
    }

private:
    void visit_input(Visitor& visitor) override {
        if (visitor.loading()) input_ = Input();
        visitor("input", input_);
    }
    void run_frame(Duration dt) override { run_(input_, dt); }

    std::function<void(const Input&, Duration)> run_;
    Input input_{};
};

}  // namespace tactus

#include <tactus/detail/pop_macros.hpp>
