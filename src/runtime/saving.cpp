// A runtime's calls for hashes, saves and cues.

#include "persist/file.hpp"
#include "persist/loader.hpp"
#include "runtime/engine.hpp"

namespace tactus {

using namespace detail;

namespace {

void visit_game(GameData game, Codec& codec) {
    const GameRef& data = Inner::of(game);
    if (data.object != nullptr) data.visit(data.object, codec.visitor());
}

// Gives `bytes` only if it succeeds.
Result make_save(Engine& engine, GameData game, bool as_dump, std::pmr::vector<std::byte>& bytes) {
    Core& core = engine.core;
    const Calling calling(core);
    WireWriter writer(&core.memory);
    StateWalk walk(engine, engine.walk_scratch, as_dump ? Purpose::hash : Purpose::save, writer);
    if (as_dump) {
        walk("dump", as_dump);
        walk.name_nodes();
    }
    walk.visit_all();
    visit_game(game, walk);
    if (const Overload overload = as_dump ? Overload() : find_overload(engine); !overload.why.empty())
        walk.obstacle_at(overload.node, overload.why);
    if (writer.too_deep())
        return {ErrorCode::cannot_capture,
                join(core.memory, {"data nests more than ", wire_max_depth, " deep"})};
    if (const std::pmr::string obstacles = walk.obstacles(); !obstacles.empty())
        return {ErrorCode::cannot_capture, join(core.memory, {"these cannot be saved:", obstacles})};
    bytes = writer.finish();
    return {};
}

// `use(path)` returns null, or the cause of its failure.
Result use_file(Core& core, const char* verb, std::string_view path, auto use) {
    const bool valid = path.find('\0') == std::string_view::npos;
    const char* failure = valid ? use(join(core.memory, {path}).c_str()) : "the path holds a null character";
    if (failure == nullptr) return {};
    return {ErrorCode::io, join(core.memory, {"cannot ", verb, " \"", path, "\": ", failure})};
}

LoadReport load_save(Engine& engine, std::span<const std::byte> bytes, GameData game, OnMismatch policy) {
    const Calling calling(engine.core);
    Loader loader(engine, engine.walk_scratch, bytes, game);
    if (Result result = loader.rehearse(policy); !result) return {std::move(result)};
    Result result = loader.replace();
    Internals::reunite_scopes(engine);
    engine.cues.clear();
    if (!result) return {std::move(result)};
    if (engine.core.tracing()) trace(engine.core, {.kind = EventKind::restored});
    loader.finish();
    return {{}, loader.take_losses()};
}

bool admit(Core& core, Index work) {
    // Only a task that restarts can be running, and a save leaves out what that owns.
    if (core.engine->tasks().owns(work)) return true;
    for (const Capture capture : {Capture::snapshots, Capture::saves}) {
        if (core.config.require != capture && core.config.require != Capture::snapshots_and_saves) continue;
        const bool saves = capture == Capture::saves;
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

Result detail::check_outside(Core& core, const char* call, Where where) {
    if (check_outside_callbacks(core, call, where)) return {};
    return {ErrorCode::inside_callback,
            join(core.memory.source(), {call, " cannot be called from a callback"})};
}

Result detail::announce(Core& core, const Result& result, Where where) {
    if (result) return {};
    refuse(core, result.code, where, {result.message});
    return {result.code, join(core.memory.source(), {result.message})};
}

void Runtime::require_capture(Runtime& runtime) noexcept {
    Internals::core(runtime).admit = admit;
}

std::uint64_t Runtime::hash(GameData game, Where where) {
    Engine& engine = Internals::engine(*this);
    if (!check_outside_callbacks(engine.core, "hash", where)) return 0;
    const Calling calling(engine.core);
    WireHasher hasher;
    StateWalk walk(engine, engine.walk_scratch, Purpose::hash, hasher);
    walk.visit_all();
    visit_game(game, walk);
    return hasher.value();
}

Result Runtime::write_state(ByteSink bytes, GameData game, bool as_dump, Where where) {
    Core& core = Internals::core(*this);
    if (Result result = check_outside(core, as_dump ? "dump" : "save", where); !result) return result;
    std::pmr::vector<std::byte> written(&core.memory);
    Result result = announce(core, make_save(Internals::engine(*this), game, as_dump, written), where);
    if (result) std::memcpy(bytes.resize(bytes.buffer, written.size()), written.data(), written.size());
    return result;
}

Result Runtime::save_file(std::string_view path, GameData game, Where where) {
    Core& core = Internals::core(*this);
    if (Result result = check_outside(core, "save_file", where); !result) return result;
    std::pmr::vector<std::byte> bytes(&core.memory);
    if (Result result = make_save(*core.engine, game, false, bytes); !result)
        return announce(core, result, where);
    const auto write = [&](const char* file) { return write_file_atomically(file, bytes); };
    return announce(core, use_file(core, "write", path, write), where);
}

LoadReport Runtime::load(std::span<const std::byte> bytes, GameData game, OnMismatch policy, Where where) {
    Core& core = Internals::core(*this);
    if (Result result = check_outside(core, "load", where); !result) return {std::move(result)};
    LoadReport report = load_save(Internals::engine(*this), bytes, game, policy);
    if (!report) return {announce(core, report, where)};
    return report;
}

LoadReport Runtime::load_file(std::string_view path, GameData game, OnMismatch policy, Where where) {
    Core& core = Internals::core(*this);
    if (Result result = check_outside(core, "load_file", where); !result) return {std::move(result)};
    std::pmr::vector<std::byte> bytes(&core.memory);
    const auto read = [&](const char* file) { return read_file(file, bytes); };
    if (Result result = use_file(core, "read", path, read); !result) return {announce(core, result, where)};
    return load(bytes, game, policy, where);
}

std::pmr::string first_difference(std::span<const std::byte> a, std::span<const std::byte> b,
                                  std::pmr::memory_resource* memory) noexcept {
    return detail::first_difference(memory, a, b);
}

void Controller::add_cue(const Letter& letter, Entity entity, Where where) {
    Engine& engine = Internals::engine(*this);
    const TypeId type = engine.messages.store.type_id(letter.topic, where);
    if (type == 0 || engine.core.closing) return;
    engine.cues.add(type, letter, entity ? entity : subject_of(engine.core, Internals::origin(*this)));
}

void Runtime::report_cues(Each<Cue> function, Where where) {
    Engine& engine = Internals::engine(*this);
    if (!check_outside_callbacks(engine.core, "take_cues", where)) return;
    const Calling calling(engine.core);
    engine.cues.take(function);
}

}  // namespace tactus
