// A runtime's calls for hashes, saves and cues.

#include "runtime/saving.hpp"

#include "persist/file.hpp"
#include "persist/loader.hpp"

namespace tactus {

using namespace detail;

namespace {

constexpr std::size_t max_header_size = std::size_t{64} << 20;

void visit_game(GameData game, Visitor& visitor) {
    const GameRef& data = Inner::of(game);
    if (data.object != nullptr) data.visit(data.object, visitor);
}

Result too_deep(Core& core) {
    return {ErrorCode::cannot_capture, join(core.memory, {"data nests more than ", wire_max_depth, " deep"})};
}

// Makes a save, or with Purpose::hash a dump. It fills `bytes` only if it succeeds.
Result write_state(Engine& engine, Purpose purpose, GameData game, GameData header, ByteSink bytes,
                   bool whole = false) {
    Core& core = engine.core;
    const Calling calling(core);
    WireWriter writer(&core.memory, core.config.game_version);
    writer.reserve(engine.walk_scratch.last_save_size);
    StateWalk walk(engine, engine.walk_scratch, purpose, writer);
    if (bool is_dump = purpose == Purpose::hash) {
        walk("dump", is_dump);
        walk.name_nodes();
    } else {
        Internals::rank_scopes(engine);
    }
    if (whole) walk.require_whole();
    walk.visit_all();
    visit_game(game, walk.visitor());
    if (writer.too_deep()) return too_deep(core);
    if (const std::pmr::string obstacles = walk.obstacles(); !obstacles.empty())
        return {ErrorCode::cannot_capture, join(core.memory, {"these cannot be saved:", obstacles})};

    std::pmr::vector<std::byte> header_file(&core.memory);
    if (Inner::of(header).object != nullptr) {
        WireWriter header_writer(&core.memory, core.config.game_version);
        Visitor visitor(header_writer);
        visit_game(header, visitor);
        if (header_writer.too_deep()) return too_deep(core);
        header_file = header_writer.finish();
        if (header_file.size() > max_header_size)
            return {ErrorCode::limit_reached, join(core.memory, {"a save's header takes at most 64 MiB"})};
    }
    const std::size_t size = writer.file_size(header_file);
    writer.write_file(header_file, static_cast<std::byte*>(bytes.resize(bytes.buffer, size)));
    engine.walk_scratch.last_save_size = writer.file_size({}) + (writer.file_size({}) / 8);
    return {};
}

// `bytes` are the caller's own, since a load may destroy or overwrite whatever the game has.
LoadReport load_save(Engine& engine, const Vec<std::byte>& bytes, GameData game, OnMismatch policy,
                     Where where) {
    Core& core = engine.core;
    const Calling calling(core);
    Loader loader(engine, engine.walk_scratch, bytes, game);
    if (const Result result = loader.rehearse(policy); !result) return {announce(core, result, where)};
    keep_for_snapshots(engine, loader.replace());
    ++engine.replacements;
    engine.cues.clear();
    Internals::mark_loaded_work(core);
    Internals::reunite_scopes(engine);
    forget_after_update(engine);
    announce_rewind(core);
    if (core.tracing()) trace(core, {.kind = EventKind::restored});
    LoadReport report = loader.finish();
    if (engine.load_hook != 0) core.call(engine.load_hook, core.context(Index{}), &report);
    return report;
}

// `start` holds the save at least up to the end of its header.
Result read_header(std::span<const std::byte> start, std::uint64_t file_size, GameData header,
                   Memory& memory) {
    const WirePreamble preamble(start, file_size);
    if (preamble.fault != WireFault::none) return {code_of(preamble.fault), join(memory, {preamble.message})};
    if (preamble.header_begin == preamble.header_end) return {};
    if (preamble.header_end > start.size())
        return {ErrorCode::bad_save, join(memory, {"the save is cut short"})};
    WireReader reader(&memory,
                      start.subspan(preamble.header_begin, preamble.header_end - preamble.header_begin));
    if (reader.fault() != WireFault::none)
        return {ErrorCode::bad_save, join(memory, {"the save's header is damaged"})};
    Result result = try_game(reader, Inner::of(header), reader.version(), memory);
    if (result) read_game(reader, Inner::of(header));
    return result;
}

bool admit(Core& core, Index work) {
    // A plain task can be running only if it restarts, and a save leaves out what that owns.
    if (core.engine->tasks().owns(work)) return true;
    for (const Capture capture : {Capture::snapshots, Capture::saves}) {
        if (core.config.require != capture && core.config.require != Capture::snapshots_and_saves) continue;
        const bool saves = capture == Capture::saves;
        if (saves && is_left_out(core, work)) continue;
        NoArchive archive;
        StateWalk walk(*core.engine, core.engine->walk_scratch,
                       saves ? Purpose::check_save : Purpose::check_snapshot, archive);
        walk.visit_work(work);
        if (const std::pmr::string obstacles = walk.obstacles(); !obstacles.empty())
            return refuse(
                core, ErrorCode::cannot_capture, site_of(core, work),
                {"Config::require refuses what cannot go into a ", saves ? "save:" : "snapshot:", obstacles});
    }
    return true;
}

}  // namespace

Result detail::write_whole_save(Engine& engine, GameData game, Vec<std::byte>& bytes) {
    if (!engine.after_update.empty())
        return {ErrorCode::cannot_capture,
                join(engine.core.memory, {"a call of after_update is waiting, and is in no save"})};
    return write_state(engine, Purpose::save, game, {}, ByteSink(bytes), true);
}

Result detail::check_outside(Core& core, const char* call, Where where) {
    if (check_outside_callbacks(core, call, where)) return {};
    return {ErrorCode::inside_callback, join(core.memory.source(), {call, not_from_callbacks})};
}

Result detail::announce(Core& core, const Result& result, Where where) {
    if (result) return {};
    refuse(core, result.code, where, {result.message});
    return {result.code, join(core.memory.source(), {result.message})};
}

bool Runtime::renamed(NameKind kind, std::string_view old_name, std::string_view new_name, Where where) {
    Core& core = Internals::core(*this);
    return check_name(core, old_name, where) && check_name(core, new_name, where) &&
           (core.names.rename(kind, old_name, new_name) ||
            refuse(core, ErrorCode::bad_definition, where,
                   {"renaming \"", old_name, "\" to \"", new_name, "\" would lead back to it"}));
}

void Runtime::require_capture(Runtime& runtime) noexcept {
    Internals::core(runtime).admit = admit;
}

std::uint64_t Runtime::hash(GameData game, Where where) {
    Engine& engine = Internals::engine(*this);
    if (!check_outside_callbacks(engine.core, "hash", where)) return 0;
    const Calling calling(engine.core);
    WireHasher hasher(engine.core.config.game_version);
    StateWalk walk(engine, engine.walk_scratch, Purpose::hash, hasher);
    walk.visit_all();
    visit_game(game, walk.visitor());
    return hasher.value();
}

Result Runtime::write_dump(ByteSink bytes, GameData game, Where where) {
    Core& core = Internals::core(*this);
    if (Result result = check_outside(core, "dump", where); !result) return result;
    return announce(core, write_state(*core.engine, Purpose::hash, game, {}, bytes), where);
}

Result Runtime::write_save(ByteSink bytes, GameData game, GameData header, Where where) {
    Core& core = Internals::core(*this);
    if (Result result = check_outside(core, "save", where); !result) return result;
    return announce(core, write_state(*core.engine, Purpose::save, game, header, bytes), where);
}

Result Runtime::save_file(std::string_view path, GameData game, Where where) {
    return write_save_file(path, game, {}, where);
}

Result Runtime::write_save_file(std::string_view path, GameData game, GameData header, Where where) {
    Core& core = Internals::core(*this);
    if (Result result = check_outside(core, "save_file", where); !result) return result;
    Vec<std::byte> bytes(core.memory);
    if (Result result = write_save(ByteSink(bytes), game, header, where); !result) return result;
    const auto write = [&](const char* file) { return write_file_atomically(file, bytes); };
    return announce(core, use_file(core.memory, "write", path, write), where);
}

LoadReport Runtime::load(std::span<const std::byte> bytes, GameData game, OnMismatch policy, Where where) {
    Core& core = Internals::core(*this);
    if (Result result = check_outside(core, "load", where); !result) return {std::move(result)};
    Vec<std::byte> copy(core.memory);
    copy.append(bytes);
    return load_save(*core.engine, copy, game, policy, where);
}

LoadReport Runtime::load_file(std::string_view path, GameData game, OnMismatch policy, Where where) {
    Core& core = Internals::core(*this);
    if (Result result = check_outside(core, "load_file", where); !result) return {std::move(result)};
    Vec<std::byte> bytes(core.memory);
    const auto read = [&](const char* file) { return read_file(file, bytes); };
    if (Result result = use_file(core.memory, "read", path, read); !result)
        return {announce(core, result, where)};
    return load_save(*core.engine, bytes, game, policy, where);
}

Result read_save_header(std::span<const std::byte> bytes, GameData header,
                        std::pmr::memory_resource* memory) noexcept {
    return read_header(bytes, bytes.size(), header, *memory);
}

Result read_save_header_file(std::string_view path, GameData header,
                             std::pmr::memory_resource* memory) noexcept {
    Vec<std::byte> start(*memory);
    std::uint64_t file_size = 0;
    const auto read = [&](const char* file) {
        if (const char* failure = read_file(file, start, wire_preamble_size, &file_size)) return failure;
        const std::size_t needed = WirePreamble(start, file_size).header_end;
        return needed > start.size() ? read_file(file, start, needed, &file_size) : nullptr;
    };
    if (Result result = use_file(*memory, "read", path, read); !result) return result;
    return read_header(start, file_size, header, *memory);
}

std::pmr::string first_difference(std::span<const std::byte> a, std::span<const std::byte> b,
                                  std::pmr::memory_resource* memory) noexcept {
    return detail::first_difference(memory, a, b);
}

std::pmr::vector<std::pmr::string> differences(std::span<const std::byte> a, std::span<const std::byte> b,
                                               std::size_t most, std::pmr::memory_resource* memory) noexcept {
    return detail::differences(memory, a, b, most);
}

void Controller::add_cue(const Letter& letter, Entity entity, Where where) {
    Engine& engine = Internals::engine(*this);
    const TypeId type = engine.messages.store.type_id(letter.topic, where);
    if (type == 0 || engine.core.closing || engine.cues.muted) return;
    engine.cues.add(type, letter, entity ? entity : subject_of(engine.core, Internals::origin(*this)));
}

void Runtime::report_cues(Each<Cue> function, Where where) {
    Engine& engine = Internals::engine(*this);
    if (!check_outside_callbacks(engine.core, "take_cues", where)) return;
    const Calling calling(engine.core);
    engine.cues.take(function);
    if (!engine.cues.is_due_to_forget()) return;
    Scratch<std::uint64_t> latest(engine.core.id_scratch);
    list_latest_cues(engine, latest);
    engine.cues.forget(latest);
}

}  // namespace tactus
