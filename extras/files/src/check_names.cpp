// Whether what a file declares fits what the game has.

#include "check.hpp"

#include "fields.hpp"

#include <set>

namespace tactus::files::detail {

void check_declarations(const Scene& scene, const Catalog& game, Report& report) {
    for (const auto& [name, variable] : scene.variables) {
        if (variable.name_at == 0) continue;
        const auto known = game.variables.find(name);
        if (game.properties.contains(name)) {
            report.error(variable.name_at, "the game has a property called " + in_quotes(name));
        } else if (known != game.variables.end() && known->second != variable.value.shape()) {
            report.error(variable.name_at, "the variable " + in_quotes(name) + " already holds " +
                                               describe_size(known->second));
        }
    }
    for (const auto& [name, fields] : scene.messages) {
        const auto type = game.types.find(name);
        if (type == game.types.end()) continue;
        for (const auto& [field, given] : fields) {
            if (!type->second.contains(field)) report.unknown(given.name_at, "field", field, type->second);
        }
    }
}

void check_effect_names(const Scene& scene, const Catalog* game, Report& report) {
    std::set<std::string_view> known;
    if (game != nullptr) known.insert(game->effects.begin(), game->effects.end());
    for (const auto& [name, effect] : scene.effects) known.insert(name);
    const auto need = [&](std::string_view name, Offset at) {
        if (!known.contains(name)) report.unknown(at, "effect", name, known);
    };
    for (const StepModel& step : scene.steps) {
        if (step.changes_effect() && !step.name.empty()) need(step.name, step.at);
    }
    for (const Expression& expression : scene.expressions) {
        for (const Token& token : expression.tokens) {
            if (token.op == TermOp::stacks) need(token.name, token.at);
        }
    }
}

void check_against_manifest(Scene& scene, const Catalog& game, Report& report) {
    const GameWorld world(game, scene);
    check(scene, world, Use::game, report);
    for (const auto& [entity, model] : scene.entities) {
        for (const auto& [name, value] : model.values) {
            const int size = world.usual_size(name);
            if (size == 0) report.unknown(value.at, "property", name, world.properties({}));
            if (size != 0 && value && size != value.shape())
                report.error(value.at, "the game's " + in_quotes(name) + " holds " + describe_size(size));
        }
    }

    // A message is sound if the game or the file declares it, or if the file both sends and awaits it.
    const MessageUses uses = message_uses(scene);
    std::set<std::string_view> known;
    for (const ByName<Sizes>* names : {&game.signals, &game.types}) {
        for (const auto& [name, fields] : *names) known.insert(name);
    }
    for (const auto& [name, fields] : scene.messages) known.insert(name);
    std::set<std::string_view> sent;
    for (const Name& name : uses.sent) sent.insert(name.text);
    for (const Name& name : uses.awaited) {
        if (sent.contains(name.text)) known.insert(name.text);
    }
    for (const std::vector<Name>* names : {&uses.sent, &uses.awaited}) {
        for (const Name& name : *names) {
            if (name && !known.contains(name.text)) report.unknown(name.at, "message", name.text, known);
        }
    }
}

}  // namespace tactus::files::detail
