#pragma once

// From JSON to the model. These find the faults that need no knowledge of properties or entities' values.

#include "fields.hpp"

#include <filesystem>
#include <memory>

namespace tactus::files::detail {

// Never null, but fit to be built only once `check` has left the report clean. The scene gets the variables
// of `game`, and its properties that hold entities, unless it declares them.
std::unique_ptr<Scene> read_scene(std::string_view bytes, std::string_view name, Report& report,
                                  const Catalog* game = nullptr);
std::unique_ptr<Scene> read_scene_file(const std::filesystem::path& path, Report& report,
                                       const Catalog* game = nullptr);

// Adds a step, and those inside it, to the scene. `arguments` is a "with" that stands beside it.
StepIndex read_step(const Values& values, const Json& json, Scene& scene, const Json* arguments = nullptr);
// Adds a step that sends a message with `data`.
StepIndex read_send(const Values& values, const Name& message, const Operand& delay, const Json& data,
                    Scene& scene);
// The "times" of a repeat or a retry. Nothing for "forever".
std::optional<std::int64_t> read_times(const Values& values, Fields& fields);
void read_tree_step(const Values& values, Fields& fields, const Json& verb, Scene& scene, StepModel& step);

// Reads what a tween and its like have besides their time and entity. `verb` names the property.
std::unique_ptr<Move> read_move(const Values& values, Fields& fields, const Json& verb, Operand& time);
// Reads the "ease" and the "component" of `move`.
void read_easing(const Values& values, const Json* json, Move& move);
std::optional<int> read_component(const Values& values, const Json* json);

// The steps of an "enter" or such a list.
std::vector<StepIndex> read_list(const Values& values, const Json* json, Scene& scene);

EffectModel read_effect(const Values& values, const Json& json, Scene& scene);
MachineModel read_machine(const Values& values, const Json& json, Scene& scene);

}  // namespace tactus::files::detail
