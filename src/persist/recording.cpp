#include "persist/recording.hpp"

#include "persist/file.hpp"

#include <tactus/version.hpp>

namespace tactus::detail {
namespace {

constexpr std::array<unsigned char, 8> recording_magic{0x89, 'T', 'A', 'C', 'R', '\r', '\n', 0x1A};
constexpr std::size_t recording_version_offset = 8;
constexpr std::size_t recording_release_offset = 12;
constexpr std::size_t recording_game_version_offset = 16;
constexpr std::size_t recording_head_size = 24;
constexpr std::size_t chunk_head_size = 6;
constexpr std::size_t chunk_overhead = chunk_head_size + wire_checksum_size;
// It leaves room for the head, the names and the end.
constexpr std::uint64_t max_body_size = max_file_size - (std::uint64_t{64} << 20);

// It tells a damaged length from a file that was cut short.
std::byte check_of_head(const std::byte* head) noexcept {
    return ~(head[0] ^ head[1] ^ head[2] ^ head[3] ^ head[4]);
}

// Writes the checksum of `size` bytes after them.
void seal(std::byte* bytes, std::size_t size) noexcept {
    store_little(bytes + size, crc32({bytes, size}));
}

bool is_sealed(const std::byte* bytes, std::size_t size) noexcept {
    return load_little<std::uint32_t>(bytes + size) == crc32({bytes, size});
}

// Without its checksum.
void append_chunk(Vec<std::byte>& out, ChunkKind kind, std::span<const std::byte> payload) {
    std::byte* const head = out.room_for(payload.size() + chunk_overhead);
    head[0] = static_cast<std::byte>(kind);
    store_little(head + 1, static_cast<std::uint32_t>(payload.size()));
    head[5] = check_of_head(head);
    std::ranges::copy(payload, head + chunk_head_size);
    out.end_at(head + payload.size() + chunk_overhead);
}

void append_sealed_chunk(Vec<std::byte>& out, ChunkKind kind, std::span<const std::byte> payload) {
    append_chunk(out, kind, payload);
    seal(out.end() - wire_checksum_size - payload.size(), payload.size());
}

// Precondition: a chunk's head is at `offset`.
bool is_whole_chunk(std::span<const std::byte> bytes, std::size_t offset) noexcept {
    return std::uint64_t{load_little<std::uint32_t>(&bytes[offset + 1])} + chunk_overhead <=
           bytes.size() - offset;
}

Chunk whole_chunk_at(std::span<const std::byte> bytes, std::size_t offset) noexcept {
    const std::size_t size = load_little<std::uint32_t>(&bytes[offset + 1]);
    return {static_cast<ChunkKind>(bytes[offset]), bytes.subspan(offset + chunk_head_size, size),
            offset + size + chunk_overhead};
}

// The first three fields of a checked chunk; a record stands for one that is absent.
std::array<WireField, 3> leading_fields(const Chunk& chunk) noexcept {
    std::array<WireField, 3> fields{};
    const std::byte* at = chunk.payload.data();
    for (WireField& field : fields) {
        if (at == chunk.payload.data() + chunk.payload.size()) break;
        field = field_at(at);
        at = field.end;
    }
    return fields;
}

}  // namespace

bool looks_like_recording(std::span<const std::byte> file) noexcept {
    return !file.empty() && std::memcmp(file.data(), recording_magic.data(),
                                        std::min(file.size(), recording_magic.size())) == 0;
}

void reseal_recording(std::span<std::byte> file) noexcept {
    if (file.size() < recording_head_size) return;
    seal(file.data(), recording_head_size - wire_checksum_size);
    for (std::size_t at = recording_head_size; file.size() - at >= chunk_head_size;) {
        file[at + 5] = check_of_head(&file[at]);
        if (!is_whole_chunk(file, at)) return;
        const Chunk chunk = whole_chunk_at(file, at);
        const std::span payload = file.subspan(at + chunk_head_size, chunk.payload.size());
        if (const auto save = std::ranges::search(payload, std::as_bytes(std::span(wire_magic)));
            !save.empty())
            reseal({save.begin(), payload.end()});
        seal(payload.data(), payload.size());
        at = chunk.next;
    }
}

Recording::Recording(Memory& memory, std::uint32_t version_of_game, Flicks time)
    : release(TACTUS_VERSION),
      game_version(version_of_game),
      body_(memory),
      saves_(memory),
      last_time_(time),
      writer_(&memory, version_of_game),
      name_file_(&memory) {}

// ---- Files

void Recording::write(Vec<std::byte>& file, bool with_end) {
    file.reserve(recording_head_size + writer_.names().size() + body_.size() + (2 * chunk_overhead));
    file.resize(recording_head_size);
    std::memcpy(file.data(), recording_magic.data(), recording_magic.size());
    store_little(&file[recording_version_offset], recording_version);
    store_little(&file[recording_release_offset], release);
    store_little(&file[recording_game_version_offset], game_version);
    seal(file.data(), recording_head_size - wire_checksum_size);
    append_sealed_chunk(file, ChunkKind::names, writer_.names());
    file.append(sealed_from(0));
    if (with_end) append_end(file);
}

std::span<const std::byte> Recording::sealed_from(std::size_t offset) noexcept {
    for (std::size_t at = offset; at != body_.size(); at = chunk_at(at).next)
        seal(&body_[at + chunk_head_size], chunk_at(at).payload.size());
    return body().subspan(offset);
}

void Recording::append_end(Vec<std::byte>& file) {
    append_sealed_chunk(file, ChunkKind::end, {});
}

Result Recording::read(std::span<const std::byte> file) {
    TACTUS_ASSERT(body_.empty());
    const auto refused = [&](ErrorCode code, Pieces why) { return Result{code, join(body_.memory(), why)}; };
    if (file.empty()) return refused(ErrorCode::bad_recording, {"the recording is empty"});
    if (!looks_like_recording(file)) {
        const bool is_save = WirePreamble(file, file.size()).fault != WireFault::not_a_save;
        return refused(ErrorCode::bad_recording,
                       {is_save ? "this is a save, not a recording" : "this is not a Tactus recording"});
    }
    if (file.size() < recording_head_size)
        return refused(ErrorCode::bad_recording, {"the recording is cut short before its first save"});
    const auto format = load_little<std::uint32_t>(&file[recording_version_offset]);
    if (!is_sealed(file.data(), recording_head_size - wire_checksum_size) || format == 0)
        return refused(ErrorCode::bad_recording,
                       {"the recording is damaged: its head has the wrong checksum"});
    if (format > recording_version)
        return refused(ErrorCode::newer_recording,
                       {"the recording is in format ", format, ", which needs a newer version of Tactus"});
    release = load_little<std::uint32_t>(&file[recording_release_offset]);
    game_version = load_little<std::uint32_t>(&file[recording_game_version_offset]);
    if (Result result = read_chunks(file); !result) return result;
    if (body_.empty())
        return refused(ErrorCode::bad_recording, {"the recording is cut short before its first save"});

    bool is_in_frame = false;
    for (std::size_t at = 0; at != body_.size();) {
        const Chunk chunk = chunk_at(at);
        if (chunk.kind != ChunkKind::names) {
            if (const char* fault = check_chunk(chunk, at, is_in_frame))
                return refused(ErrorCode::bad_recording,
                               {"the recording is malformed after frame ", last_frame_, ": ", fault});
        }
        if (chunk.has_save()) {
            const WireFile save(&body_.memory(), save_in(chunk));
            if (save.fault() != WireFault::none)
                return refused(save.fault() == WireFault::newer_version ? ErrorCode::newer_recording
                                                                        : ErrorCode::bad_recording,
                               {"the recording cannot be read at frame ", last_frame_, ": ", save.message()});
        }
        at = chunk.next;
    }
    return {};
}

// Checks the checksums, gathers the names, and fills the body.
Result Recording::read_chunks(std::span<const std::byte> file) {
    std::size_t at = recording_head_size;
    std::size_t body_begin = at;
    const auto refused = [&](const char* what, const char* why) {
        return Result{ErrorCode::bad_recording,
                      join(body_.memory(), {"the recording is ", what, " at byte ", at, ": ", why})};
    };
    // After a power cut, some file systems leave zeros for what was not yet on the disk.
    std::size_t zeros = file.size();
    while (zeros != 0 && file[zeros - 1] == std::byte{}) --zeros;
    const auto is_lost = [&](std::size_t end) {
        return zeros < end && file.size() - zeros >= wire_checksum_size;
    };
    cut_short = true;
    while (cut_short && file.size() - at >= chunk_head_size) {
        if (file[at + 5] != check_of_head(&file[at])) {
            if (is_lost(at + chunk_head_size)) break;
            return refused("damaged", "a chunk's head has the wrong checksum");
        }
        if (!is_whole_chunk(file, at)) break;
        const Chunk chunk = whole_chunk_at(file, at);
        if (!is_sealed(&file[at + chunk_head_size], chunk.payload.size())) {
            if (is_lost(chunk.next)) break;
            return refused("damaged", "a chunk has the wrong checksum");
        }
        if (chunk.kind == ChunkKind::end) {
            if (chunk.next != file.size()) return refused("damaged", "it goes on after its end");
            cut_short = false;
            break;
        }
        if (chunk.kind == ChunkKind::names) {
            if (const char* fault = read_names(chunk.payload)) return refused("malformed", fault);
            if (body_begin == at) body_begin = chunk.next;
        }
        at = chunk.next;
    }
    body_.append(file.subspan(body_begin, at - body_begin));
    names_in_body_ = writer_.names().size();
    return {};
}

const char* Recording::read_names(std::span<const std::byte> payload) {
    const std::byte* const end = payload.data() + payload.size();
    for (const std::byte* at = payload.data(); at != end;) {
        std::uint64_t size = 0;
        if (!take_checked(at, end, size) || size == 0 || size > static_cast<std::uint64_t>(end - at))
            return "a name is empty, or runs past its chunk";
        writer_.add_name({reinterpret_cast<const char*>(at), static_cast<std::size_t>(size)});
        if (writer_.name_count() > recording_max_names) return "it has more than 10,000 names";
        at += size;
    }
    return nullptr;
}

const char* Recording::check_chunk(const Chunk& chunk, std::size_t offset, bool& is_in_frame) {
    if (chunk.kind < ChunkKind::names || chunk.kind > ChunkKind::end) return "a chunk is of no known kind";
    if (offset == 0 && !chunk.has_save()) return "it does not begin with a save";
    if (open(chunk).fault() != WireFault::none) return "a chunk's fields are not well formed";
    const auto [lead, time, save] = leading_fields(chunk);
    if (!lead.is_integer() || (chunk.has_save() && !(time.is_integer() && save.kind == WireKind::text)))
        return "a chunk lacks a field";
    const std::int64_t number = lead.integer();
    if (number < 0 && chunk.kind != ChunkKind::hash) return "a chunk has a negative number";

    const bool is_drained = chunk.kind == ChunkKind::intake && number != 0;
    if (is_drained && !is_in_frame) return "a post belongs to no frame";
    is_in_frame = is_drained || chunk.kind == ChunkKind::frame;
    if (chunk.kind == ChunkKind::frame) {
        if (number >= max_flicks - last_time_) return "it lasts more than 103 years";
        ++last_frame_;
        last_time_ += number;
    }
    if (!chunk.has_save()) return nullptr;
    if (offset == 0) {
        if (number >= max_flicks || time.integer() < 0 || time.integer() >= max_flicks)
            return "its first frame or time is out of range";
        last_frame_ = number;
        last_time_ = time.integer();
    }
    if (number != last_frame_ || time.integer() != last_time_) return "a save is out of its place";
    saves_.push_back({offset, last_frame_, last_time_});
    return nullptr;
}

// ---- Adding and forgetting

// A system gives out a page only when it is first written to, which would fall to some frame.
void Recording::make_room(std::size_t size) {
    constexpr std::size_t page = 4096;
    std::byte* const room = body_.room_for(size);
    for (std::size_t at = 0; at < size; at += page) room[at] = {};
}

const char* Recording::add_written(ChunkKind kind) {
    const std::span<const std::byte> fields = writer_.fields();
    if (writer_.too_deep()) return "its data nests more than 128 deep";
    if (std::uint64_t{body_.size()} + fields.size() > max_body_size)
        return "it has reached its limit of 4 GB";
    if (const std::span<const std::byte> names = writer_.names(); names.size() != names_in_body_)
        [[unlikely]] {
        if (writer_.name_count() > recording_max_names)
            return "its fields have more than 10,000 different names";
        // The names of the first save are in the head of any file.
        if (!body_.empty()) append_chunk(body_, ChunkKind::names, names.subspan(names_in_body_));
        names_in_body_ = names.size();
    }
    if (kind == ChunkKind::save || kind == ChunkKind::jump) saves_.push_back(last());
    append_chunk(body_, kind, fields);
    return nullptr;
}

const char* Recording::add_hash(std::uint64_t hash) {
    return add(ChunkKind::hash, [&](Visitor& visitor, Archive& /*archive*/) { visitor("hash", hash); });
}

const char* Recording::add_save(ChunkKind kind, std::span<const std::byte> save) {
    return add(kind, [&](Visitor& visitor, Archive& archive) {
        std::string_view text(reinterpret_cast<const char*>(save.data()), save.size());
        visitor("frame", last_frame_)("time", last_time_);
        archive.text("save", text);
    });
}

std::size_t Recording::drop_before(std::size_t save) {
    const std::size_t count = saves_[save].offset;
    std::memmove(body_.data(), body_.data() + count, body_.size() - count);
    body_.truncate(body_.size() - count);
    saves_.erase_if([&](const RecordingPlace& place) { return place.offset < count; });
    for (RecordingPlace& place : saves_) place.offset -= count;
    return count;
}

void Recording::cut_at(const RecordingPlace& place) {
    TACTUS_ASSERT(place.offset != 0);
    body_.truncate(place.offset);
    saves_.erase_if([&](const RecordingPlace& save) { return save.offset >= place.offset; });
    last_frame_ = place.frame;
    last_time_ = place.time;
    cut_short = false;
    // Some names may have gone with the end of a file. To give a name twice does no harm.
    names_in_body_ = 0;
}

// ---- Reading

Chunk Recording::chunk_at(std::size_t offset) const noexcept {
    return offset != body_.size() ? whole_chunk_at(body_, offset) : Chunk{.next = offset};
}

std::span<const std::byte> Recording::name_file() {
    if (std::exchange(names_in_file_, writer_.name_count()) == writer_.name_count()) return name_file_;
    reader_.reset();
    writer_.clear_fields();
    name_file_ = writer_.finish();
    store_little(&name_file_[wire_game_version_offset], game_version);
    reseal(name_file_);
    return name_file_;
}

WireReader& Recording::open(const Chunk& chunk) {
    const std::span<const std::byte> names = name_file();
    WireReader& reader = reader_ ? *reader_ : reader_.emplace(&body_.memory(), names);
    reader.replace_root(chunk.payload);
    return reader;
}

std::span<const std::byte> Recording::save_in(const Chunk& chunk) noexcept {
    const WireField save = leading_fields(chunk)[2];
    return {save.begin, save.end};
}

const RecordingPlace& Recording::save_before(std::int64_t frame) const noexcept {
    const RecordingPlace* save = std::ranges::lower_bound(saves_, frame, {}, &RecordingPlace::frame);
    const bool is_exact =
        save != saves_.end() && save->frame == frame && chunk_at(save->offset).kind == ChunkKind::save;
    return is_exact || save == saves_.begin() ? *save : save[-1];
}

RecordingPlace Recording::find(std::int64_t frame, Flicks time) const noexcept {
    const auto is_early = [&](const RecordingPlace& place) {
        return place.frame < frame || place.time < time;
    };
    RecordingPlace place = std::ranges::partition_point(saves().subspan(1), is_early)[-1];
    while (is_early(place) && place.offset != body_.size()) {
        const Chunk chunk = chunk_at(place.offset);
        place.offset = chunk.next;
        if (chunk.kind != ChunkKind::frame) continue;
        ++place.frame;
        place.time += number_of(chunk);
    }
    return place;
}

}  // namespace tactus::detail
