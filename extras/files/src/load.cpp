#include <tactus/files.hpp>

#include "build.hpp"
#include "check.hpp"
#include "digest.hpp"
#include "read.hpp"

#include <algorithm>

namespace tactus {
namespace {

using files::detail::GameWorld;
using files::detail::Report;
using files::detail::Scene;

// A message that is a registered type, and a variable that is not made of floats, stay as the game has them.
void declare_all(Runtime& runtime, const Scene& scene, const files::detail::Catalog& game) {
    for (const auto& [name, variable] : scene.variables) {
        if (variable.name_at == 0) continue;
        if (const std::optional<PropertyInfo> known = runtime.property_info(name);
            !known || (known->scalar == Scalar::f32 && known->count == variable.value.size))
            files::detail::declare_variable(runtime, name, variable.value);
    }
    for (const auto& [name, fields] : scene.messages) {
        if (!game.types.contains(name) && !game.processes.contains(name))
            files::detail::declare_message(runtime, name, fields);
    }
}

void report_refusal(Report& report, files::detail::Offset at, const std::string& kind,
                    std::string_view name) {
    report.error(at, "the runtime refused the " + kind + ' ' + files::detail::in_quotes(name) +
                         "; its error hook was told why");
}

// The checks foresee all that the runtime refuses, except what depends on the game's own types. So that even
// then no name changes its meaning, everything is first defined under a spare one.
void define_all(Runtime& runtime, const Scene& scene, GameWorld& world, Report& report, SceneReport& result) {
    std::vector<Action> actions;
    for (const auto& [name, step] : scene.actions) {
        files::detail::Builder builder(runtime, scene, world);
        actions.push_back(runtime.define("(loading)", builder.step(step, {})));
        if (!actions.back()) report_refusal(report, scene.steps[step].at, "action", name);
    }
    std::vector<Chart> charts;
    files::detail::Digests digests(scene, world);
    for (const auto& [name, machine] : scene.machines) {
        files::detail::Builder builder(runtime, scene, world);
        charts.push_back(files::detail::build_chart(builder, name, machine, {}));
        charts.back().made_from(std::to_string(digests.of_machine(name, builder)));
        const files::detail::Offset at = machine.states.front().name.at;
        runtime.check(charts.back(),
                      [&](const Error& error) { report.error(at, std::string(error.message)); });
    }
    std::vector<files::detail::BuiltEffect> effects;
    for (const auto& [name, effect] : scene.effects) {
        files::detail::Builder builder(runtime, scene, world);
        if (!effects.emplace_back(builder, name, effect)) report_refusal(report, effect.at, "effect", name);
    }
    if (!report.clean()) return;

    for (const auto& [name, effect] : scene.effects) {
        effects[result.effects.size()].define(runtime);
        result.effects.emplace_back(name);
    }

    for (const auto& [name, step] : scene.actions) {
        runtime.define(name, actions[result.actions.size()]);
        result.actions.emplace_back(name);
    }
    for (const auto& [name, machine] : scene.machines) {
        runtime.define(charts[result.machines.size()]);
        result.machines.emplace_back(name);
    }
}

// `read` gives the scene.
template <class Read>
SceneReport load(Runtime& runtime, const SceneOptions& options, Read read) {
    Report report;
    const files::detail::Catalog names = files::detail::catalog_of(runtime, options, false);
    const std::unique_ptr<Scene> kept = read(report, &names);
    Scene& scene = *kept;
    const auto has_data = [](const files::detail::StepModel& step) { return step.data != nullptr; };
    const bool needs_fields =
        !scene.expressions.empty() || !scene.messages.empty() || std::ranges::any_of(scene.steps, has_data);
    const files::detail::Catalog game =
        needs_fields ? files::detail::catalog_of(runtime, options, true) : names;
    GameWorld world(game, scene);
    files::detail::check(scene, world, files::detail::Use::game, report);
    SceneReport result;
    if (report.clean()) {
        result.warnings = files::detail::find_warnings(scene, &game);
        declare_all(runtime, scene, game);
        define_all(runtime, scene, world, report, result);
    }
    result.errors = report.diagnostics(scene.file, scene.text);
    return result;
}

}  // namespace

SceneReport load_scene_file(Runtime& runtime, const std::filesystem::path& path,
                            const SceneOptions& options) {
    return load(runtime, options, [&](Report& report, const auto* game) {
        return files::detail::read_scene_file(path, report, game);
    });
}

SceneReport load_scene_text(Runtime& runtime, std::string_view text, std::string_view name,
                            const SceneOptions& options) {
    return load(runtime, options, [&](Report& report, const auto* game) {
        return files::detail::read_scene(text, name, report, game);
    });
}

std::optional<SceneReport> SceneFile::reload(Runtime& runtime, const SceneOptions& options) {
    if (!changed()) return std::nullopt;
    return load_scene_file(runtime, path_, options);
}

}  // namespace tactus
