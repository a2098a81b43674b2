#include "persist/recording.hpp"

#include <tactus/detail/stored.hpp>

namespace tactus::detail {
namespace {

class StoredWalk {
public:
    StoredWalk(Memory& memory, Each<StoredField> visit) noexcept : memory_(memory), visit_(visit) {}

    // Precondition: it has no fault. A header that has one is left out.
    void save(std::string_view name, const WireFile& file, std::span<const std::byte> bytes) const {
        const WirePreamble& preamble = file.preamble();
        open(Kind::record, name);
        integer("tactus_save", preamble.format);
        integer("game_version", preamble.game_version);
        const WireFile header(
            &memory_, bytes.subspan(preamble.header_begin, preamble.header_end - preamble.header_begin));
        each_field(header.root(), [&](const WireField& one) { field("header", header, one); });
        fields(file, file.root());
        close();
    }

    void recording(Recording& recording) const {
        static constexpr std::array kinds{"", "", "save", "jump", "frame", "hash", "intake"};
        open(Kind::record, {});
        integer("tactus_recording", recording_version);
        integer("release", recording.release);
        integer("game_version", recording.game_version);
        integer("first_frame", recording.first().frame);
        integer("last_frame", recording.last().frame);
        visit_({.kind = Kind::flag, .name = "cut_short", .integer = recording.cut_short ? 1 : 0});
        open(Kind::list, "chunks");
        WireFile names(&memory_, recording.name_file());
        for (Chunk chunk = recording.chunk_at(0); chunk.kind != ChunkKind::end;
             chunk = recording.chunk_at(chunk.next)) {
            if (chunk.kind == ChunkKind::names) continue;
            open(Kind::record, {});
            visit_(
                {.kind = Kind::text, .name = "chunk", .text = kinds[static_cast<std::size_t>(chunk.kind)]});
            names.replace_root(chunk.payload);
            const auto bytes = chunk.has_save() ? Recording::save_in(chunk) : std::span<const std::byte>();
            each_field(names.root(), [&](const WireField& one) {
                if (one.kind != WireKind::text || one.begin != bytes.data())
                    return field(names.short_name(one.name), names, one);
                save("save", WireFile(&memory_, bytes), bytes);
            });
            close();
        }
        close();
        close();
    }

private:
    using Kind = StoredField::Kind;

    void open(Kind kind, std::string_view name) const { visit_({.kind = kind, .name = name}); }
    void close() const { visit_({}); }
    void integer(std::string_view name, std::int64_t value) const {
        visit_({.kind = Kind::integer, .name = name, .integer = value});
    }
    void fields(const WireFile& file, const WireField& parent) const {
        each_field(parent, [&](const WireField& one) { field(file.short_name(one.name), file, one); });
    }
    void field(std::string_view name, const WireFile& file, const WireField& one) const {
        if (one.is_integer()) return integer(name, one.integer());
        if (one.is_real())
            return visit_({.kind = one.kind == WireKind::f32 ? Kind::single : Kind::real,
                           .name = name,
                           .real = one.real()});
        if (one.kind == WireKind::text) return visit_({.kind = Kind::text, .name = name, .text = one.text()});
        open(one.kind == WireKind::list ? Kind::list : Kind::record, name);
        fields(file, one);
        close();
    }

    Memory& memory_;
    Each<StoredField> visit_;
};

}  // namespace

Result read_stored(std::span<const std::byte> bytes, Each<StoredField> visit) {
    Memory& memory = *std::pmr::new_delete_resource();
    const StoredWalk walk(memory, visit);
    if (looks_like_recording(bytes)) {
        Recording recording(memory, 0, 0);
        Result result = recording.read(bytes);
        if (result) walk.recording(recording);
        return result;
    }
    const WireFile file(&memory, bytes);
    if (bytes.empty() || file.fault() == WireFault::not_a_save)
        return {
            ErrorCode::bad_save,
            join(memory, {bytes.empty() ? "the file is empty" : "this is not a Tactus save or recording"})};
    if (file.fault() != WireFault::none) return {code_of(file.fault()), join(memory, {file.message()})};
    walk.save({}, file, bytes);
    return {};
}

}  // namespace tactus::detail
