#pragma once

// Actions and machines from scene files. Link `tactus::files`; docs/scene-format.md describes the format.

#include <tactus/detail/push_macros.hpp>

#include <tactus/runtime.hpp>

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tactus {

/// One fault of a file.
struct SceneError {
    std::string file;          ///< Its path, or the name that was given for a text.
    std::uint32_t line = 0;    ///< From 1; 0 if the fault is the whole file's, such as being unreadable.
    std::uint32_t column = 0;  ///< From 1, in characters.
    std::string message;       ///< What is wrong.
    bool is_warning = false;   ///< It is allowed, but likely a slip.
};

/// `file:line:column: error: message`, or the same with `warning`.
std::string to_string(const SceneError& error);

/// What a file may refer to besides the runtime's properties and messages.
struct SceneOptions {
    /// The entities that steps may name. A step whose entity is a parameter, `"$boat"`, needs none.
    std::map<std::string, Entity> entities{};
};

/// What came of loading.
struct [[nodiscard]] SceneReport {
    std::vector<SceneError> errors;      ///< In the order of the file.
    std::vector<std::string> actions;    ///< The names that were defined, in byte order.
    std::vector<std::string> machines;   ///< The same for machines.
    std::vector<SceneError> warnings{};  ///< Of a good file, in its order.
    std::vector<std::string> effects{};  ///< The names that were defined, in byte order.

    /// Whether the file was good, and is loaded.
    explicit operator bool() const noexcept { return errors.empty(); }
};

/// Every error, one to a line.
std::string to_string(const SceneReport& report);

/// Defines the variables, messages, actions, effects and machines of a scene file, which the runtime then
/// finds by name. The properties, functions and queries that it names must have been declared. Its messages
/// are the runtime's signals, its marks reach the hook of `Runtime::on_mark`, and `"$seat"` is bound with
/// `action.with(Param<T>{"seat"}, value)`, where `T` is a value, a `Duration`, an `Entity`, or a `double` for
/// a speed. The entities, clocks, script and samples of the file are for previews, and are not made.
///
/// Load a file again to take up changes: the names then give the new definitions, running plays end as they
/// began, and running machines keep their states by name. A bad file changes nothing. Not from a callback.
SceneReport load_scene_file(Runtime& runtime, const std::filesystem::path& path,
                            const SceneOptions& options = {});

/// The same for the contents of a file, which errors call `name`.
SceneReport load_scene_text(Runtime& runtime, std::string_view text, std::string_view name = "scene",
                            const SceneOptions& options = {});

/// A scene file that is loaded again whenever it has changed, so that a designer can edit it while the game
/// runs.
class SceneFile {
public:
    /// Reads nothing yet.
    explicit SceneFile(std::filesystem::path path) noexcept : path_(std::move(path)) {}

    /// Calls `load_scene_file` if `changed`, and else gives nothing. Call it between updates, now and then.
    std::optional<SceneReport> reload(Runtime& runtime, const SceneOptions& options = {});
    /// True the first time, and then once for each change of the file's time or size.
    bool changed();

private:
    std::filesystem::path path_;
    std::optional<std::pair<std::filesystem::file_time_type, std::uintmax_t>> seen_;
};

/// What files can use of this game, as JSON for the tool's `--game`: its properties, variables, messages with
/// their fields, functions, processes, queries, effects and entities. Write it before any scene file is
/// loaded, since a load adds that file's own names. Not from a callback.
[[nodiscard]] std::string write_manifest(Runtime& runtime, const SceneOptions& options = {});

}  // namespace tactus

#include <tactus/detail/pop_macros.hpp>
