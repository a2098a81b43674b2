#include <tactus/files.hpp>

#include "build.hpp"
#include "check.hpp"
#include "digest.hpp"
#include "read.hpp"

namespace tactus {
namespace {

using files::detail::Report;
using files::detail::Scene;

class GameWorld final : public files::detail::World {
public:
    GameWorld(const Runtime& runtime, const SceneOptions& options)
        : runtime_(runtime), entities_(options.entities.begin(), options.entities.end()) {
        std::erase_if(entities_, [](const auto& entry) { return !entry.second; });
    }

    [[nodiscard]] const std::map<std::string_view, Entity>& entities() const override { return entities_; }

    [[nodiscard]] std::optional<int> size_of(std::string_view /*entity*/,
                                             std::string_view property) const override {
        const std::optional<PropertyInfo> info = runtime_.property_info(property);
        return info && info->scalar != Scalar::custom ? info->count : 0;
    }

    [[nodiscard]] std::vector<std::string_view> properties(std::string_view /*entity*/) const override {
        std::vector<std::string_view> names;
        runtime_.for_each_property([&](std::string_view name) { names.push_back(name); });
        return names;
    }

    std::string runtime_name(std::string_view property, int /*size*/) override {
        return std::string(property);
    }

private:
    const Runtime& runtime_;
    std::map<std::string_view, Entity> entities_;
};

// The checks foresee all that the runtime refuses, except what depends on the game's own types. So that even
// then no name changes its meaning, everything is first defined under a spare one.
void define_all(Runtime& runtime, const Scene& scene, GameWorld& world, Report& report, SceneReport& result) {
    std::vector<Action> actions;
    for (const auto& [name, step] : scene.actions) {
        files::detail::Builder builder(runtime, scene, world);
        actions.push_back(runtime.define("(loading)", builder.step(step, {})));
        if (actions.back()) continue;
        report.error(scene.steps[step].at, "the runtime refused the action " +
                                               files::detail::in_quotes(name) +
                                               "; its error hook was told why");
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
    if (!report.clean()) return;

    for (const auto& [name, step] : scene.actions) {
        runtime.define(name, actions[result.actions.size()]);
        result.actions.emplace_back(name);
    }
    for (const auto& [name, machine] : scene.machines) {
        runtime.define(charts[result.machines.size()]);
        result.machines.emplace_back(name);
    }
}

SceneReport load(Runtime& runtime, Scene& scene, const SceneOptions& options, Report& report) {
    GameWorld world(runtime, options);
    files::detail::check(scene, world, files::detail::Use::game, report);
    SceneReport result;
    if (report.clean()) define_all(runtime, scene, world, report, result);
    result.errors = report.diagnostics(scene.file, scene.text);
    return result;
}

}  // namespace

SceneReport load_scene_file(Runtime& runtime, const std::filesystem::path& path,
                            const SceneOptions& options) {
    Report report;
    return load(runtime, *files::detail::read_scene_file(path, report), options, report);
}

SceneReport load_scene_text(Runtime& runtime, std::string_view text, std::string_view name,
                            const SceneOptions& options) {
    Report report;
    return load(runtime, *files::detail::read_scene(text, name, report), options, report);
}

}  // namespace tactus
