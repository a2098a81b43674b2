// The public calls of a recorder.

#include "runtime/recorder.hpp"

namespace tactus {

using namespace detail;

AnyRecorder::AnyRecorder(Runtime& runtime, GameData game)
    : state_(std::pmr::polymorphic_allocator<>(&Internals::core(runtime).memory.source())
                 .new_object<RecorderState>(*this, runtime, game)) {}

AnyRecorder::~AnyRecorder() {
    std::pmr::polymorphic_allocator<>(&state_->memory()).delete_object(state_);
}

Result AnyRecorder::record(const RecordOptions& options, Where where) {
    return state_->record(options, where);
}

Result AnyRecorder::stop(Where where) {
    return state_->stop(where);
}

void AnyRecorder::note_change() noexcept {
    state_->note_change();
}

Result AnyRecorder::write(ByteSink bytes, Where where) {
    Vec<std::byte> file(state_->memory());
    Result result = state_->write(file, where);
    if (result) std::memcpy(bytes.resize(bytes.buffer, file.size()), file.data(), file.size());
    return result;
}

Result AnyRecorder::save_file(std::string_view path, Where where) {
    return state_->write_file(path, where);
}

Result AnyRecorder::load(std::span<const std::byte> bytes, Where where) {
    return state_->load(bytes, where);
}

Result AnyRecorder::load_file(std::string_view path, Where where) {
    return state_->load_file(path, where);
}

Result AnyRecorder::seek(std::int64_t frame, Where where) {
    return state_->seek(frame, where);
}

bool AnyRecorder::step(Where where) {
    return state_->step(where);
}

Result AnyRecorder::play(Where where) {
    return state_->set_playing(true, where);
}

Result AnyRecorder::pause(Where where) {
    return state_->set_playing(false, where);
}

Result AnyRecorder::take_over(Where where) {
    return state_->take_over(where);
}

Verification AnyRecorder::verify_all(Where where) {
    return state_->verify(where);
}

RecordingInfo AnyRecorder::info() const noexcept {
    return state_->info();
}

bool AnyRecorder::replaying() const noexcept {
    return state_->replaying();
}

std::int64_t AnyRecorder::frame_at(Duration time) const {
    return state_->find(0, time.flicks()).frame;
}

Duration AnyRecorder::time_at(std::int64_t frame) const {
    return Duration::from_flicks(state_->find(frame, 0).time);
}

bool AnyRecorder::takes_input() const noexcept {
    return state_->takes_input();
}

void AnyRecorder::advance(Duration dt, Where where) {
    state_->frame(dt, where);
}

RecordingBranch detail::branch_of(const AnyRecorder& recorder) noexcept {
    return recorder.state_->branch();
}

AnyRecorder* detail::recorder_of(Runtime& runtime) noexcept {
    const IntakeWatcher* const watcher = Internals::engine(runtime).recorder;
    return watcher != nullptr ? &watcher->recorder() : nullptr;
}

}  // namespace tactus
