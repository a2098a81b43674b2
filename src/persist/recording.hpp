#pragma once

// A recording in memory, in the bytes that docs/recording-format.md describes.
//
// The body is the chunks of a file from its first save on. All of them share one table of names, which is
// kept apart, so that the front of the body can be dropped and its end cut off.

#include "persist/wire.hpp"

#include <tactus/save.hpp>

namespace tactus::detail {

inline constexpr std::uint32_t recording_version = 1;
inline constexpr std::size_t recording_max_names = 10'000;

// These numbers are in files.
enum class ChunkKind : std::uint8_t { names = 1, save, jump, frame, hash, intake, end };

struct Chunk {
    ChunkKind kind = ChunkKind::end;
    std::span<const std::byte> payload{};
    std::size_t next = 0;  // the offset of the one after it

    [[nodiscard]] bool has_save() const noexcept {
        return kind == ChunkKind::save || kind == ChunkKind::jump;
    }
};

// A place between two chunks of the body.
struct RecordingPlace {
    std::size_t offset = 0;
    std::int64_t frame = 0;
    Flicks time = 0;
};

bool looks_like_recording(std::span<const std::byte> file) noexcept;
// Mends the checksums of what a test or a fuzzer has changed.
void reseal_recording(std::span<std::byte> file) noexcept;

class Recording : Fixed {
public:
    // An empty one, which begins at `time`.
    Recording(Memory& memory, std::uint32_t version_of_game, Flicks time);

    // Checks all of a file, and takes it up. Precondition: this is empty.
    [[nodiscard]] Result read(std::span<const std::byte> file);
    // Fills `file`. Without its end, it is one that is still being written.
    void write(Vec<std::byte>& file, bool with_end);
    // The body from a chunk on, as a file has it. In memory a chunk needs no checksum, so it gets one only
    // here.
    std::span<const std::byte> sealed_from(std::size_t offset) noexcept;
    static void append_end(Vec<std::byte>& file);

    // ---- Adding. These return null, or the limit that refused the chunk.

    // `fields` is given a Visitor, and the Archive behind it.
    template <class Fields>
    const char* add(ChunkKind kind, Fields fields) {
        writer_.clear_fields();
        Visitor visitor(writer_);
        fields(visitor, static_cast<Archive&>(writer_));
        return add_written(kind);
    }
    template <class Fields>
    const char* add_frame(Flicks time, Fields input) {
        const char* limit = add(ChunkKind::frame, [&](Visitor& visitor, Archive& /*archive*/) {
            visitor("time", time);
            input(visitor);
        });
        if (limit != nullptr) return limit;
        ++last_frame_;
        last_time_ += time;
        return nullptr;
    }
    const char* add_hash(std::uint64_t hash);
    const char* add_save(ChunkKind kind, std::span<const std::byte> save);
    // Lets the names that `fields` uses be known, and leaves room for `size` more bytes.
    template <class Fields>
    void prepare(std::size_t size, Fields fields) {
        writer_.clear_fields();
        Visitor visitor(writer_);
        fields(visitor);
        make_room(size);
    }

    // ---- Forgetting

    // Drops all that lies before one of `saves()`, and returns how many bytes that was.
    std::size_t drop_before(std::size_t save);
    void cut_at(const RecordingPlace& place);

    // ---- Reading

    [[nodiscard]] std::span<const std::byte> body() const noexcept { return body_; }
    // Where each chunk with a save begins. There is at least one.
    [[nodiscard]] std::span<const RecordingPlace> saves() const noexcept { return saves_; }
    [[nodiscard]] const RecordingPlace& first() const noexcept { return saves_[0]; }
    [[nodiscard]] RecordingPlace last() const noexcept { return {body_.size(), last_frame_, last_time_}; }
    // At the end of the body, it is of the kind `end`.
    [[nodiscard]] Chunk chunk_at(std::size_t offset) const noexcept;
    // The reader of a chunk's fields. It serves until the next call of this or of the two below.
    WireReader& open(const Chunk& chunk);
    // The integer that leads a chunk: a frame's time, a hash, or an intake's drain.
    static std::int64_t number_of(const Chunk& chunk) noexcept {
        return field_at(chunk.payload.data()).integer();
    }
    static std::span<const std::byte> save_in(const Chunk& chunk) noexcept;
    // A file with all the names, and no fields.
    std::span<const std::byte> name_file();

    // The latest save from which `frame` is reached. A jump belongs to the frame after it.
    [[nodiscard]] const RecordingPlace& save_before(std::int64_t frame) const noexcept;
    // The first frame that has both that number and that time, or a later one; else the last.
    [[nodiscard]] RecordingPlace find(std::int64_t frame, Flicks time) const noexcept;

    std::uint32_t release;
    std::uint32_t game_version;
    bool cut_short = false;

private:
    void make_room(std::size_t size);
    const char* add_written(ChunkKind kind);
    Result read_chunks(std::span<const std::byte> file);
    const char* read_names(std::span<const std::byte> payload);
    const char* check_chunk(const Chunk& chunk, std::size_t offset, bool& is_in_frame);

    Vec<std::byte> body_;
    Vec<RecordingPlace> saves_;
    std::int64_t last_frame_ = 0;
    Flicks last_time_;
    WireWriter writer_;
    std::size_t names_in_body_ = 0;  // bytes of the writer's names that need no chunk
    std::pmr::vector<std::byte> name_file_;
    std::size_t names_in_file_ = SIZE_MAX;
    std::optional<WireReader> reader_;
};

}  // namespace tactus::detail
