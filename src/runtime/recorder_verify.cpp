#include "runtime/recorder.hpp"
#include "runtime/saving.hpp"

#include <tactus/version.hpp>

namespace tactus::detail {
namespace {

constexpr std::size_t most_fields = 1000;
constexpr std::size_t most_fields_in_message = 8;

std::pmr::string release_text(Memory& memory, std::uint32_t release) {
    return join(memory, {release / 10'000, ".", release / 100 % 100, ".", release % 100});
}

// To the nearest millisecond, whatever the locale.
std::pmr::string seconds_text(Memory& memory, Flicks time) {
    constexpr Flicks millisecond = flicks_per_second / 1000;
    const Flicks rounded = (time + (millisecond / 2)) / millisecond;
    return join(memory, {rounded / 1000, ".", rounded / 100 % 10, rounded / 10 % 10, rounded % 10, " s"});
}

void append_fields(std::pmr::string& text, std::span<const std::pmr::string> fields) {
    for (const std::pmr::string& field : fields.first(std::min(fields.size(), most_fields_in_message)))
        text.append("\n  ").append(field);
    if (fields.size() > most_fields_in_message) text += "\n  and more";
}

}  // namespace

Verification RecorderState::verify(Where where) {
    Verification found{
        {ErrorCode::none, std::pmr::string(&memory())}, 0, {}, std::pmr::vector<std::pmr::string>(&memory())};
    const auto ending = [&](Result result) {
        static_cast<Result&>(found) = std::move(result);
        return std::move(found);
    };
    seal(where);
    if (Result result = begin_replay("verify_all", where); !result) return ending(std::move(result));
    Verifying seen{found, std::pmr::vector<std::pmr::string>(&memory())};
    const Seeking seeking(*this);
    difference_.reset();
    has_missed_posts_ = false;
    verifying_ = &seen;
    if (Result result = go_to_save(recording_->first()); !result) return ending(std::move(result));
    // Without data, the later saves have nothing more to tell.
    const bool has_data = Inner::of(game_).object != nullptr;
    const auto is_settled = [&] { return found.data_frame || (seen.first_compared && !has_data); };
    while (!is_settled() && place_.frame != recording_->last().frame) {
        if (Result result = replay_frame(); !result && !difference_) return ending(std::move(result));
        if (is_changed_) break;
    }
    describe_hashes(seen);
    if (has_data) describe_data(seen);
    return ending(announce(core_, found, where));
}

bool RecorderState::compares_saves() const noexcept {
    return difference_ || recording_->release != TACTUS_VERSION;
}

void RecorderState::compare_saves(const Chunk& chunk) {
    Verifying& seen = *verifying_;
    if (seen.found.data_frame || !write_whole_save(engine_, game_, save_)) return;
    const std::span<const std::byte> recorded = Recording::save_in(chunk);
    seen.last_compared = place_.time;
    if (difference_ && !seen.first_compared) {
        seen.first_compared = place_.time;
        seen.found.fields_frame = place_.frame;
        seen.found.fields = differences(&memory(), recorded, save_, most_fields);
    }
    seen.data_fields = differences_in_data(&memory(), recorded, save_, most_fields_in_message + 1);
    if (!seen.data_fields.empty()) seen.found.data_frame = place_.frame;
}

void RecorderState::describe_hashes(const Verifying& seen) const {
    Verification& found = seen.found;
    std::pmr::string& text = found.message;
    if (recording_->release != TACTUS_VERSION) {
        found.code = ErrorCode::other_release;
        text = join(memory(), {"Tactus ", release_text(memory(), recording_->release),
                               " made the recording, and this is ", TACTUS_VERSION_STRING,
                               ", so its hashes cannot be compared"});
    }
    if (!difference_) return;
    found.code = ErrorCode::out_of_sync;
    found.frame = difference_->frame;
    found.time = Duration::from_flicks(difference_->time);
    text = join(memory(), {"the replay differs from the recording at ",
                           seconds_text(memory(), difference_->time), ", frame ", found.frame});
    if (has_missed_posts_) text += ", after the game left out a drain of its inbox";
    if (!seen.first_compared || found.fields.empty()) return;
    text += join(memory(), {". At ", seconds_text(memory(), *seen.first_compared),
                            ", with the recording on the left:"});
    append_fields(text, found.fields);
}

void RecorderState::describe_data(const Verifying& seen) const {
    if (!seen.last_compared) return;
    std::pmr::string& text = seen.found.message;
    const std::pmr::string time = seconds_text(memory(), *seen.last_compared);
    if (!seen.found.data_frame) {
        text += join(memory(), {"\nThe game's own data is the same at each save, up to ", time});
    } else if (seen.last_compared != seen.first_compared) {
        text += join(memory(), {"\nThe game's own data first differs at the save at ", time, ":"});
        append_fields(text, seen.data_fields);
    }
    if (seen.first_jump)
        text += join(memory(),
                     {"\nA load, a restore or a noted change at ", seconds_text(memory(), *seen.first_jump),
                      " put the game back as it was recorded, which may hide a difference"});
}

}  // namespace tactus::detail
