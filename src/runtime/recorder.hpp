#pragma once

// What a Recorder points to. recorder.cpp has the calls that record, recorder_replay.cpp those that play, and
// recorder_verify.cpp what `verify_all` adds to playing.
//
// A frame is recorded before it runs, so that a crash or an error hook finds it there. Whatever else has
// changed the game, such as a load, is covered by a *jump*: a save that a replay loads when it gets there.

#include "persist/file.hpp"
#include "persist/recording.hpp"
#include "runtime/engine.hpp"

#include <tactus/recorder.hpp>

namespace tactus::detail {

class RecorderState final : public IntakeWatcher, Fixed {
public:
    RecorderState(AnyRecorder& recorder, Runtime& runtime, GameData game);
    ~RecorderState();

    [[nodiscard]] Memory& memory() const noexcept { return core_.memory.source(); }
    [[nodiscard]] bool replaying() const noexcept { return mode_ > RecorderMode::recording; }
    [[nodiscard]] bool takes_input() const noexcept { return !replaying() && !is_busy_; }
    [[nodiscard]] RecordingInfo info() const noexcept;
    [[nodiscard]] RecordingBranch branch() const noexcept { return branch_; }
    // See Recording::find.
    [[nodiscard]] RecordingPlace find(std::int64_t frame, Flicks time) const noexcept {
        return recording_ != nullptr ? recording_->find(frame, time) : RecordingPlace();
    }

    void frame(Duration dt, Where where);
    Result record(const RecordOptions& options, Where where);
    Result stop(Where where);
    void note_change() noexcept { is_changed_ = true; }
    Result write(Vec<std::byte>& file, Where where);
    Result write_file(std::string_view path, Where where);
    Result take_over(Where where);

    Result load(std::span<const std::byte> bytes, Where where);
    Result load_file(std::string_view path, Where where);
    Result seek(std::int64_t frame, Where where);
    bool step(Where where);
    Result set_playing(bool playing, Where where);
    Verification verify(Where where);

private:
    struct Deleter {
        Memory* memory;
        void operator()(Recording* recording) const noexcept {
            std::pmr::polymorphic_allocator<>(memory).delete_object(recording);
        }
    };
    using RecordingPointer = std::unique_ptr<Recording, Deleter>;
    class Seeking;
    // What `verify` has seen so far. The times are those of saves.
    struct Verifying {
        Verification& found;
        std::pmr::vector<std::pmr::string> data_fields;
        std::optional<Flicks> first_compared{};
        std::optional<Flicks> last_compared{};
        std::optional<Flicks> first_jump{};  // since the hashes have differed
    };

    bool begin_drain(Controller& runtime) override;
    void note(const Intake& intake, Where where) override;
    [[nodiscard]] AnyRecorder& recorder() const noexcept override { return recorder_; }

    [[nodiscard]] RecordingPointer make_recording() const;
    void adopt(RecordingPointer recording) noexcept;
    [[nodiscard]] bool is_idle() const noexcept { return !is_busy_ && !core_.in_callback(); }
    Result check_idle(const char* call, Where where);
    Result check_held(const char* call, Where where);
    Result failure(ErrorCode code, Pieces text, Where where);
    // Whether the game is no longer where the recording has left it.
    [[nodiscard]] bool is_changed() const noexcept {
        return is_changed_ || updates_ != core_.state.frames.number || replacements_ != engine_.replacements;
    }
    void forget_changes() noexcept;
    void run_frame(Duration dt);
    void visit_input(Visitor& visitor);

    // In recorder.cpp.
    void record_frame(Duration dt, Where where);
    void end_frame(Where where);
    Result add_save(Recording& recording, ChunkKind kind);
    Result add_hash(Recording& recording);
    void save_for_seeking(Where where);
    void drop_old_frames(Where where);
    void seal(Where where);
    void write_if_due(Where where);
    Result flush();
    Result close_file();
    Result give_up(const Result& cause, Where where);
    [[nodiscard]] Result limit_result(const char* limit) const;
    [[nodiscard]] Result file_result(const char* failure) const;

    // In recorder_replay.cpp.
    Result begin_replay(const char* call, Where where);
    Result load_save(const Chunk& chunk);
    Result go_to(std::int64_t frame);
    Result go_to_save(const RecordingPlace& save);
    Result show_next_frame();
    Result replay_frame();
    void replay_drain(Controller& runtime);
    Result replay_intake(Controller& runtime, const Chunk& chunk);
    void pass_checks();
    void play_for(Flicks time, Where where);
    Result cannot_replay(const Result& cause);

    // In recorder_verify.cpp.
    [[nodiscard]] bool compares_saves() const noexcept;
    void compare_saves(const Chunk& chunk);
    void describe_hashes(const Verifying& seen) const;
    void describe_data(const Verifying& seen) const;

    AnyRecorder& recorder_;
    Runtime& runtime_;
    Engine& engine_ = Internals::engine(runtime_);
    Core& core_ = engine_.core;
    GameData game_;
    RecordingPointer recording_{nullptr, {}};
    RecorderMode mode_ = RecorderMode::off;
    RecordingBranch branch_;

    bool is_busy_ = false;     // the game's function is running
    std::int64_t drains_ = 0;  // of the inbox, in that function
    bool is_changed_ = false;
    std::uint64_t updates_ = 0;
    std::uint64_t replacements_ = 0;

    // For recording.
    RecordOptions options_;  // without their file
    GrowingFile file_;
    std::pmr::string path_{&memory()};
    std::size_t written_ = 0;  // how much of the body the file has
    Vec<std::byte> save_{memory()};
    Flicks next_hash_ = 0;
    Flicks next_write_ = 0;
    std::int64_t next_save_ = 0;
    int frames_of_tries_ = 0;        // at a save for seeking
    bool has_intake_ = false;        // since the last frame
    std::size_t largest_frame_ = 0;  // in bytes

    // For replaying.
    RecordingPlace place_;
    Flicks owed_ = 0;  // time that `frame` was given, and that no whole frame has fitted
    std::optional<RecordingPlace> difference_;
    Verifying* verifying_ = nullptr;
    bool has_missed_posts_ = false;  // before the difference
    Store intake_objects_{memory()};
    Where where_{};                      // of the call that replays
    std::optional<Result> drain_fault_;  // in the frame that is being replayed
};

// While this lives, frames are run unseen. Afterwards the recorder is paused.
class RecorderState::Seeking : Fixed {
public:
    explicit Seeking(RecorderState& state) noexcept : state_(state) {
        state.mode_ = RecorderMode::seeking;
        state.engine_.cues.muted = true;
        state.engine_.cues.clear();
    }
    ~Seeking() {
        state_.mode_ = RecorderMode::paused;
        state_.engine_.cues.muted = false;
        state_.verifying_ = nullptr;
    }

private:
    RecorderState& state_;
};

}  // namespace tactus::detail
