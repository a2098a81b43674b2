#pragma once

// What a recorder shares with a runtime's own calls for saves.

#include "runtime/engine.hpp"

namespace tactus::detail {

// A save from which the game goes on exactly as it would have: it fails if anything would be left out. It
// tells the error hook nothing. Precondition: no callback is running.
Result write_whole_save(Engine& engine, GameData game, Vec<std::byte>& bytes);

// `use(path)` returns null, or the cause of its failure.
Result use_file(Memory& memory, const char* verb, std::string_view path, auto use) {
    const bool valid = path.find('\0') == std::string_view::npos;
    const char* failure = valid ? use(join(memory, {path}).c_str()) : "the path holds a null character";
    if (failure == nullptr) return {};
    return {ErrorCode::io, join(memory, {"cannot ", verb, " \"", path, "\": ", failure})};
}

}  // namespace tactus::detail
