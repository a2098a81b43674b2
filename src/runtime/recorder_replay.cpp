#include "runtime/recorded_intake.hpp"
#include "runtime/recorder.hpp"
#include "runtime/saving.hpp"

#include <tactus/version.hpp>

namespace tactus::detail {
// ---- Calls

Result RecorderState::load(std::span<const std::byte> bytes, Where where) {
    if (Result result = check_idle("load", where); !result) return result;
    RecordingPointer fresh = make_recording();
    if (Result result = fresh->read(bytes); !result) return announce(core_, result, where);
    where_ = where;
    // The hooks of the load are to find the recorder replaying, and still with the recording that it had.
    if (recording_ != nullptr && !replaying()) place_ = recording_->last();
    const RecorderMode before = std::exchange(mode_, RecorderMode::seeking);
    Result loaded = load_save(fresh->chunk_at(0));
    mode_ = loaded ? RecorderMode::paused : before;
    if (!loaded) return loaded;
    announce(core_, close_file(), where);
    adopt(std::move(fresh));
    place_ = recording_->first();
    place_.offset = recording_->chunk_at(0).next;
    pass_checks();
    return {};
}

Result RecorderState::load_file(std::string_view path, Where where) {
    if (Result result = check_idle("load_file", where); !result) return result;
    Vec<std::byte> bytes(memory());
    const auto read = [&](const char* file) { return read_file(file, bytes); };
    if (Result result = use_file(core_.memory, "read", path, read); !result)
        return announce(core_, result, where);
    return load(bytes, where);
}

// Leaves the recorder paused.
Result RecorderState::begin_replay(const char* call, Where where) {
    if (Result result = check_held(call, where); !result) return result;
    if (!replaying()) {
        if (Result result = flush(); !result) give_up(result, where);
        place_ = recording_->last();
    }
    mode_ = RecorderMode::paused;
    owed_ = 0;
    where_ = where;
    return {};
}

Result RecorderState::seek(std::int64_t frame, Where where) {
    if (Result result = begin_replay("seek", where); !result) return result;
    return go_to(std::clamp(frame, recording_->first().frame, recording_->last().frame));
}

bool RecorderState::step(Where where) {
    return begin_replay("step", where) && place_.frame != recording_->last().frame && show_next_frame();
}

Result RecorderState::set_playing(bool playing, Where where) {
    if (Result result = begin_replay(playing ? "play" : "pause", where); !result) return result;
    if (playing) mode_ = RecorderMode::playing;
    return {};
}

void RecorderState::play_for(Flicks time, Where where) {
    where_ = where;
    owed_ = std::min(owed_ + time, max_flicks);
    while (place_.frame != recording_->last().frame) {
        Chunk next = recording_->chunk_at(place_.offset);
        while (next.kind != ChunkKind::frame) next = recording_->chunk_at(next.next);
        if (Recording::number_of(next) > owed_) return;
        owed_ -= Recording::number_of(next);
        if (!show_next_frame()) break;
    }
    mode_ = RecorderMode::paused;
}

// ---- Moving

// An edited game goes on without what it no longer has, and the hashes then tell.
Result RecorderState::load_save(const Chunk& chunk) {
    core_.replays = true;
    LoadReport report = runtime_.load(Recording::save_in(chunk), game_, OnMismatch::drop, where_);
    core_.replays = false;
    return {report.code, std::move(report.message)};
}

Result RecorderState::go_to_save(const RecordingPlace& save) {
    const Chunk chunk = recording_->chunk_at(save.offset);
    if (Result result = load_save(chunk); !result) return result;
    place_ = {chunk.next, save.frame, save.time};
    forget_changes();
    pass_checks();
    return {};
}

Result RecorderState::go_to(std::int64_t frame) {
    const RecordingPlace save = recording_->save_before(frame);
    const Seeking seeking(*this);
    if (is_changed() || place_.frame > frame || place_.offset <= save.offset) {
        if (Result result = go_to_save(save); !result) return result;
    }
    while (place_.frame < frame) {
        if (Result result = replay_frame(); !result) return result;
    }
    return {};
}

// What was done to the game since it came here is undone first.
Result RecorderState::show_next_frame() {
    const RecorderMode mode = mode_;
    if (Result result = is_changed() ? go_to(place_.frame) : Result(); !result) return result;
    mode_ = mode;
    return replay_frame();
}

// Precondition: there is one. If it fails, the game counts as changed.
Result RecorderState::replay_frame() {
    Chunk chunk;
    while ((chunk = recording_->chunk_at(place_.offset)).kind != ChunkKind::frame) {
        if (chunk.kind == ChunkKind::jump) {
            if (verifying_ != nullptr && compares_saves() && !verifying_->first_jump)
                verifying_->first_jump = place_.time;
            if (Result result = go_to_save(place_); !result) return is_changed_ = true, result;
            continue;
        }
        place_.offset = chunk.next;
        if (Result result = chunk.kind == ChunkKind::intake ? replay_intake(runtime_, chunk) : Result();
            !result)
            return cannot_replay(result);
    }
    WireReader& reader = recording_->open(chunk);
    Visitor visitor(reader);
    visit_input(visitor);
    if (reader.fault() != WireFault::none)
        return cannot_replay({ErrorCode::save_mismatch, join(core_.memory, {reader.message()})});

    const Flicks time = Recording::number_of(chunk);
    place_ = {chunk.next, place_.frame + 1, place_.time + time};
    drain_fault_.reset();
    run_frame(Duration::from_flicks(time));
    if (drain_fault_) return cannot_replay(*drain_fault_);
    forget_changes();
    pass_checks();
    return {};
}

void RecorderState::replay_drain(Controller& runtime) {
    while (!drain_fault_) {
        const Chunk chunk = recording_->chunk_at(place_.offset);
        const std::int64_t drain = chunk.kind == ChunkKind::intake ? Recording::number_of(chunk) : 0;
        if (chunk.kind != ChunkKind::names && (drain == 0 || drain > drains_)) return;
        place_.offset = chunk.next;
        if (Result result = drain != 0 ? replay_intake(runtime, chunk) : Result(); !result)
            drain_fault_.emplace(std::move(result));
    }
}

Result RecorderState::replay_intake(Controller& runtime, const Chunk& chunk) {
    RecordedIntake recorded(core_, intake_objects_);
    Result result = recorded.read(recording_->open(chunk));
    if (result) Internals::carry_out(runtime, recorded.intake, where_);
    return result;
}

// Goes past all that follows a frame and does not change the game: hashes, saves, and the posts of drains
// that an edited game did not make. A seek is spared the hashes.
void RecorderState::pass_checks() {
    const bool compares =
        recording_->release == TACTUS_VERSION && (mode_ != RecorderMode::seeking || verifying_ != nullptr);
    for (;;) {
        const Chunk chunk = recording_->chunk_at(place_.offset);
        const bool is_posted = chunk.kind == ChunkKind::intake && Recording::number_of(chunk) == 0;
        if (is_posted || chunk.kind == ChunkKind::frame || chunk.kind == ChunkKind::jump ||
            chunk.kind == ChunkKind::end)
            return;
        place_.offset = chunk.next;
        has_missed_posts_ |= chunk.kind == ChunkKind::intake && !difference_;
        const bool is_first = !difference_ || place_.frame < difference_->frame;
        if (chunk.kind == ChunkKind::hash && compares && is_first &&
            runtime_.hash(game_) != static_cast<std::uint64_t>(Recording::number_of(chunk)))
            difference_ = place_;
        if (chunk.kind == ChunkKind::save && verifying_ != nullptr && compares_saves()) compare_saves(chunk);
    }
}

Result RecorderState::cannot_replay(const Result& cause) {
    is_changed_ = true;
    return failure(cause.code,
                   {"the recording cannot be played on from frame ", place_.frame, ": ", cause.message},
                   where_);
}

}  // namespace tactus::detail
