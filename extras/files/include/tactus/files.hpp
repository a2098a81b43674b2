#pragma once

// Actions and machines from scene files. Link `tactus::files`; docs/scene-format.md describes the format.

#include <tactus/detail/push_macros.hpp>

#include <tactus/runtime.hpp>

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace tactus {

/// One fault of a file.
struct SceneError {
    std::string file;          ///< Its path, or the name that was given for a text.
    std::uint32_t line = 0;    ///< From 1; 0 if the fault is the whole file's, such as being unreadable.
    std::uint32_t column = 0;  ///< From 1, in characters.
    std::string message;       ///< What is wrong.
};

/// `file:line:column: error: message`.
std::string to_string(const SceneError& error);

/// What a file may refer to besides the runtime's properties and messages.
struct SceneOptions {
    /// The entities that steps may name. A step whose entity is a parameter, `"$boat"`, needs none.
    std::map<std::string, Entity> entities{};
};

/// What came of loading.
struct [[nodiscard]] SceneReport {
    std::vector<SceneError> errors;     ///< In the order of the file.
    std::vector<std::string> actions;   ///< The names that were defined, in byte order.
    std::vector<std::string> machines;  ///< The same for machines.

    /// Whether the file was good, and is loaded.
    explicit operator bool() const noexcept { return errors.empty(); }
};

/// Every error, one to a line.
std::string to_string(const SceneReport& report);

/// Defines the actions and machines of a scene file, which the runtime then finds by name. The properties
/// that it names must have been declared. Its messages are the runtime's signals, its marks reach the hook of
/// `Runtime::on_mark`, and `"$seat"` is bound with `action.with(Param<T>{"seat"}, value)`, where `T` is a
/// value, a `Duration`, an `Entity`, or a `double` for a speed. The entities, clocks, script and samples of
/// the file are for previews, and are not made.
///
/// Load a file again to take up changes: the names then give the new definitions, running plays end as they
/// began, and running machines keep their states by name. A bad file changes nothing. Not from a callback.
SceneReport load_scene_file(Runtime& runtime, const std::filesystem::path& path,
                            const SceneOptions& options = {});

/// The same for the contents of a file, which errors call `name`.
SceneReport load_scene_text(Runtime& runtime, std::string_view text, std::string_view name = "scene",
                            const SceneOptions& options = {});

}  // namespace tactus

#include <tactus/detail/pop_macros.hpp>
