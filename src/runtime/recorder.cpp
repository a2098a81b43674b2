#include "runtime/recorder.hpp"

#include "runtime/recorded_intake.hpp"
#include "runtime/saving.hpp"

#include <tactus/version.hpp>

namespace tactus::detail {
namespace {

// A save for seeking that fails is tried again after the first number of frames, for as long as the second.
constexpr int frames_between_tries = 60;
constexpr int most_frames_of_tries = 3600;
// For `keep_last`, so that frames without time cannot fill the memory.
constexpr Flicks shortest_frame = flicks_per_second / 1000;

}  // namespace

RecorderState::RecorderState(AnyRecorder& recorder, Runtime& runtime, GameData game)
    : recorder_(recorder), runtime_(runtime), game_(game) {
    if (engine_.recorder == nullptr) engine_.recorder = this;
}

// The game's data may be gone by now, so there is no last save.
RecorderState::~RecorderState() {
    TACTUS_ASSERT(!is_busy_);
    close_file();
    if (engine_.recorder == this) engine_.recorder = nullptr;
}

// ---- What recording and playing share

RecordingInfo RecorderState::info() const noexcept {
    if (recording_ == nullptr) return {.mode = mode_};
    const RecordingPlace first = recording_->first();
    const RecordingPlace last = recording_->last();
    const RecordingPlace present = replaying() ? place_ : last;
    return {.mode = mode_,
            .size = recording_->body().size(),
            .first_frame = first.frame,
            .frame = present.frame,
            .last_frame = last.frame,
            .first_time = Duration::from_flicks(first.time),
            .time = Duration::from_flicks(present.time),
            .last_time = Duration::from_flicks(last.time),
            .cut_short = recording_->cut_short,
            .other_release = recording_->release != TACTUS_VERSION,
            .differs_at = difference_ ? std::optional(difference_->frame) : std::nullopt};
}

RecorderState::RecordingPointer RecorderState::make_recording() const {
    std::pmr::polymorphic_allocator<> allocator(&memory());
    return {allocator.new_object<Recording>(memory(), core_.config.game_version, core_.now(0)), {&memory()}};
}

void RecorderState::adopt(RecordingPointer recording) noexcept {
    recording_ = std::move(recording);
    branch_ = {branch_.edition + 1, recording_->first().frame};
    written_ = recording_->body().size();
    difference_.reset();
    forget_changes();
}

Result RecorderState::failure(ErrorCode code, Pieces text, Where where) {
    return announce(core_, {code, join(core_.memory, text)}, where);
}

Result RecorderState::check_idle(const char* call, Where where) {
    if (is_busy_)
        return failure(ErrorCode::inside_callback, {call, " cannot be called from inside a frame"}, where);
    if (core_.in_callback())
        return failure(ErrorCode::inside_callback, {call, " cannot be called from a callback"}, where);
    if (engine_.recorder == nullptr) engine_.recorder = this;
    if (engine_.recorder != this)
        return failure(ErrorCode::wrong_state, {"the runtime has another recorder"}, where);
    return {};
}

Result RecorderState::check_held(const char* call, Where where) {
    if (recording_ == nullptr) return failure(ErrorCode::wrong_state, {call, " needs a recording"}, where);
    return check_idle(call, where);
}

void RecorderState::forget_changes() noexcept {
    is_changed_ = false;
    updates_ = core_.state.frames.number;
    replacements_ = engine_.replacements;
}

void RecorderState::run_frame(Duration dt) {
    // The game's function may throw, and a frame that did cannot be run again.
    struct Busy {
        RecorderState& state;
        bool has_returned = false;
        ~Busy() {
            state.is_busy_ = false;
            state.is_changed_ |= !has_returned;
        }
    } busy{*this};
    is_busy_ = true;
    has_intake_ = false;
    drains_ = 0;
    recorder_.run_frame(dt);
    updates_ = core_.state.frames.number;
    busy.has_returned = true;
}

void RecorderState::visit_input(Visitor& visitor) {
    const Calling calling(core_);
    recorder_.visit_input(visitor);
}

void RecorderState::frame(Duration dt, Where where) {
    if (!is_idle()) return void(check_idle("frame", where));
    if (!check_time(core_, dt, "the time of a frame", where)) return;
    if (mode_ == RecorderMode::playing) return play_for(dt.flicks(), where);
    if (mode_ == RecorderMode::recording) record_frame(dt, where);
    if (replaying()) return;
    is_changed_ |= mode_ == RecorderMode::off;
    run_frame(dt);
    if (mode_ == RecorderMode::recording) end_frame(where);
}

// ---- Recording

Result RecorderState::record(const RecordOptions& options, Where where) {
    if (Result result = check_idle("record", where); !result) return result;
    for (const Duration time : {options.keep_last, options.hash_every, options.write_every}) {
        if (time.flicks() < 0 || !time.valid())
            return failure(ErrorCode::bad_time, {"a time of RecordOptions is negative, NaN or too long"},
                           where);
    }
    if (options.frames_between_saves < 1)
        return failure(ErrorCode::bad_value, {"frames_between_saves must be at least 1"}, where);

    stop(where);
    RecordingPointer fresh = make_recording();
    options_ = options;
    options_.file = {};
    if (Result result = add_save(*fresh, ChunkKind::save); !result) return announce(core_, result, where);
    if (!options.file.empty()) {
        Vec<std::byte> start(memory());
        fresh->write(start, false);
        const auto begin = [&](const char* path) { return file_.begin(path, start); };
        if (Result result = use_file(core_.memory, "write", options.file, begin); !result)
            return announce(core_, result, where);
        path_ = options.file;
    }
    next_write_ = 0;
    adopt(std::move(fresh));
    mode_ = RecorderMode::recording;
    return {};
}

void RecorderState::record_frame(Duration dt, Where where) {
    if (is_changed()) [[unlikely]] {
        if (Result result = add_save(*recording_, ChunkKind::jump); !result)
            return void(give_up(result, where));
        forget_changes();
        drop_old_frames(where);
        if (mode_ != RecorderMode::recording) return;
    }
    const RecordingPlace before = recording_->last();
    const char* const limit = dt.flicks() < max_flicks - before.time
                                  ? recording_->add_frame(
                                        dt.flicks(), [&](Visitor& visitor) { visit_input(visitor); })
                                  : "it lasts 103 years";
    if (limit != nullptr) return void(give_up(limit_result(limit), where));
    largest_frame_ = std::max(largest_frame_, recording_->last().offset - before.offset);
    write_if_due(where);
}

// After a change, the state is that of the jump to come.
void RecorderState::end_frame(Where where) {
    const RecordingPlace last = recording_->last();
    if ((last.frame < next_save_ && last.time < next_hash_) || is_changed()) return;
    if (last.frame >= next_save_) return save_for_seeking(where);
    if (Result result = add_hash(*recording_); !result) give_up(result, where);
}

// It also makes room for the frames up to the next save, so that they allocate nothing.
Result RecorderState::add_hash(Recording& recording) {
    if (const char* limit = recording.add_hash(runtime_.hash(game_))) return limit_result(limit);
    next_hash_ = recording.last().time + options_.hash_every.flicks();
    constexpr std::size_t usual_frame = 256;
    constexpr std::size_t most_room = std::size_t{16} << 20;
    const std::size_t frame = std::min(std::max(2 * largest_frame_, usual_frame), most_room);
    const std::size_t frames =
        std::min(static_cast<std::size_t>(options_.frames_between_saves), most_room / frame);
    recording.prepare(frame * frames, [&](Visitor& visitor) { visit_input(visitor); });
    return {};
}

Result RecorderState::add_save(Recording& recording, ChunkKind kind) {
    if (Result result = write_whole_save(engine_, game_, save_); !result) return result;
    // A replay compares the hash first, to know whether the save is wanted for its fields.
    const bool follows_frame = kind == ChunkKind::save && !recording.body().empty();
    if (Result result = follows_frame ? add_hash(recording) : Result(); !result) return result;
    if (const char* limit = recording.add_save(kind, save_)) return limit_result(limit);
    next_save_ = recording.last().frame + options_.frames_between_saves;
    frames_of_tries_ = 0;
    return follows_frame ? Result() : add_hash(recording);
}

// Work that cannot be saved is often short-lived, and only seeking needs this save.
void RecorderState::save_for_seeking(Where where) {
    const Result result = add_save(*recording_, ChunkKind::save);
    if (result) return drop_old_frames(where);
    if (result.code != ErrorCode::cannot_capture || frames_of_tries_ >= most_frames_of_tries)
        return void(give_up(result, where));
    const int wait = std::min(frames_between_tries, options_.frames_between_saves);
    frames_of_tries_ += wait;
    next_save_ = recording_->last().frame + wait;
    if (Result hashed = add_hash(*recording_); !hashed) give_up(hashed, where);
}

void RecorderState::drop_old_frames(Where where) {
    const RecordingPlace last = recording_->last();
    const Flicks wanted = options_.keep_last.flicks();
    const auto has_enough = [&](const RecordingPlace& save) {
        return last.time - save.time >= wanted || last.frame - save.frame > wanted / shortest_frame;
    };
    const std::span<const RecordingPlace> later = recording_->saves().subspan(1);
    const auto count =
        static_cast<std::size_t>(std::ranges::partition_point(later, has_enough) - later.begin());
    // The rest is moved up, so this waits until it is worth that.
    if (count == 0 || later[count - 1].offset < last.offset / 4) return;
    if (Result result = flush(); !result) return void(give_up(result, where));
    written_ -= recording_->drop_before(count);
}

// Ends the recording with a save, so that a late difference has fields to show.
void RecorderState::seal(Where where) {
    if (mode_ != RecorderMode::recording || !is_idle() || is_changed() || has_intake_) return;
    if (recording_->saves().back().frame != recording_->last().frame &&
        add_save(*recording_, ChunkKind::save))
        drop_old_frames(where);
}

bool RecorderState::begin_drain(Controller& runtime) {
    if (is_busy_) ++drains_;
    if (replaying() && is_busy_) replay_drain(runtime);
    return !replaying();
}

void RecorderState::note(const Intake& intake, Where where) {
    // A replay could not come back to the very place of these.
    const bool is_misplaced = is_busy_ ? !intake.is_post() : core_.callers != 0 || is_changed();
    if (mode_ != RecorderMode::recording || is_misplaced) return note_change();
    if (const std::pmr::string why = obstacle_to_recording(core_, intake); !why.empty())
        return void(give_up({ErrorCode::cannot_capture, why}, where));
    const char* const limit = recording_->add(ChunkKind::intake, [&](Visitor& visitor, Archive& archive) {
        const Calling calling(core_);
        std::int64_t drain = is_busy_ ? drains_ : 0;
        visitor("drain", drain);
        write_intake(core_, intake, visitor, archive);
    });
    if (limit != nullptr) return void(give_up(limit_result(limit), where));
    has_intake_ = !is_busy_;
    if (is_busy_) write_if_due(where);
}

Result RecorderState::take_over(Where where) {
    if (Result result = check_held("take_over", where); !result) return result;
    if (mode_ == RecorderMode::recording) return {};
    // One recording cannot hold the hashes of two releases, or the input of two versions of the game.
    if (recording_->release != TACTUS_VERSION || recording_->game_version != core_.config.game_version)
        return record(options_, where);
    const RecordingPlace place = replaying() ? place_ : recording_->last();
    // A later replay comes to this very state by itself, unless it was changed, or has strayed from a save.
    is_changed_ |= (difference_ && difference_->frame <= place.frame) ||
                   recording_->chunk_at(place.offset).kind == ChunkKind::jump;
    if (Result result = is_changed() ? write_whole_save(engine_, game_, save_) : Result(); !result)
        return announce(core_, result, where);
    const char* const failed = file_.is_open() ? file_.shorten(written_ - place.offset) : nullptr;
    if (place.offset != recording_->body().size() || recording_->cut_short) recording_->cut_at(place);
    written_ = place.offset;
    next_write_ = 0;
    branch_ = {branch_.edition + 1, place.frame};
    if (difference_ && difference_->frame > place.frame) difference_.reset();
    next_hash_ = place.time + options_.hash_every.flicks();
    next_save_ = recording_->saves().back().frame + options_.frames_between_saves;
    frames_of_tries_ = 0;
    mode_ = RecorderMode::recording;
    return failed != nullptr ? give_up(file_result(failed), where) : Result();
}

Result RecorderState::stop(Where where) {
    if (Result result = check_idle("stop", where); !result) return result;
    seal(where);
    is_changed_ |= replaying() && place_.offset != recording_->body().size();
    mode_ = RecorderMode::off;
    return announce(core_, close_file(), where);
}

// The error hook finds the recorder off, and may save what it has.
Result RecorderState::give_up(const Result& cause, Where where) {
    mode_ = RecorderMode::off;
    is_changed_ = true;
    if (cause.code == ErrorCode::io) (void)file_.close();
    close_file();
    return failure(cause.code, {"the recording has stopped: ", cause.message}, where);
}

Result RecorderState::limit_result(const char* limit) const {
    return {ErrorCode::limit_reached, join(core_.memory, {limit})};
}

// ---- Files

Result RecorderState::file_result(const char* failure) const {
    if (failure == nullptr) return {};
    return use_file(core_.memory, "write", path_, [&](const char* /*path*/) { return failure; });
}

void RecorderState::write_if_due(Where where) {
    if (!file_.is_open() || recording_->last().time < next_write_) return;
    next_write_ = recording_->last().time + options_.write_every.flicks();
    if (Result result = flush(); !result) give_up(result, where);
}

Result RecorderState::flush() {
    const std::size_t begin = std::exchange(written_, recording_->body().size());
    return file_result(file_.is_open() ? file_.append(recording_->sealed_from(begin)) : nullptr);
}

Result RecorderState::close_file() {
    if (!file_.is_open()) return {};
    Vec<std::byte> rest(memory());
    rest.append(recording_->sealed_from(written_));
    Recording::append_end(rest);
    const char* const failed = file_.append(rest);
    const char* const closed = file_.close();
    return file_result(failed != nullptr ? failed : closed);
}

Result RecorderState::write(Vec<std::byte>& file, Where where) {
    if (recording_ == nullptr)
        return failure(ErrorCode::wrong_state, {"there is no recording to save"}, where);
    seal(where);
    recording_->write(file, true);
    return {};
}

Result RecorderState::write_file(std::string_view path, Where where) {
    // Replacing that file would leave the rest of the recording to a file without a name.
    if (file_.is_open() && path == path_)
        return failure(ErrorCode::wrong_state, {"\"", path, "\" is being recorded to"}, where);
    Vec<std::byte> bytes(memory());
    if (Result result = write(bytes, where); !result) return result;
    const auto replace = [&](const char* file) { return write_file_atomically(file, bytes); };
    return announce(core_, use_file(core_.memory, "write", path, replace), where);
}

}  // namespace tactus::detail
