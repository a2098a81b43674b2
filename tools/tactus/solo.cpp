#include "solo.hpp"

#include "terms.hpp"

#include <algorithm>

namespace tactus::tool {
namespace {

using namespace files::detail;

class Soloist {
public:
    Soloist(Scene& scene, const Catalog* game) : scene_(scene), game_(game) {
        for (const auto& [name, entity] : scene.entities)
            examples_.insert(entity.values.begin(), entity.values.end());
    }

    // Moves come first, since their values tell the sizes.
    void walk(StepIndex index, const Scope& outer) {
        const StepModel& step = scene_.steps[index];
        const Scope scope = outer.inside(step);
        if (!scope.entity.empty()) scene_.entities[scope.entity];
        if (step.move) add_move(*step.move, scope);
        for (const StepIndex child : step.children) walk(child, scope);
        if (step.expression != nullptr) read_.emplace_back(scope.entity, step.expression);
        if (step.op == Op::apply && applied_.emplace(step.name, scope.entity).second)
            unwalked_.emplace_back(step.name, scope.entity);
    }

    // Those that the steps so far apply, and those that they do.
    void walk_effects() {
        while (!unwalked_.empty()) {
            const auto [name, entity] = unwalked_.back();
            unwalked_.pop_back();
            const auto found = scene_.effects.find(name);
            if (found == scene_.effects.end()) continue;
            const EffectModel& effect = found->second;
            for (const std::vector<StepIndex>* list : {&effect.enter, &effect.tick, &effect.exit}) {
                for (const StepIndex step : *list) walk(step, {.entity = entity});
            }
            if (effect.play) walk(*effect.play, {.entity = entity});
        }
    }

    void add_reads() {
        for (const auto& [entity, expression] : read_) {
            const std::vector<Token>& tokens = expression->tokens;
            for (std::size_t i = 0; i < tokens.size(); ++i) {
                const bool is_name = tokens[i].op == TermOp::value
                                         ? !scene_.entities.contains(tokens[i].name)
                                         : tokens[i].op == TermOp::value_of && !is_part(tokens, i);
                if (!is_name) continue;
                const bool is_measured = std::ranges::count(tokens, TermOp::distance, &Token::op) != 0;
                const int size = is_part(tokens, i + 1)
                                     ? std::max(2, static_cast<int>(*component_named(tokens[i + 1].name)) + 1)
                                 : is_measured ? widest(entity, *expression)
                                               : 1;
                add_value(entity, tokens[i].name, size, is_part(tokens, i + 1));
            }
        }
    }

private:
    // Whether that token is such as the `x` of `pos.x`, and not of `target.x`.
    [[nodiscard]] bool is_part(const std::vector<Token>& tokens, std::size_t at) const {
        if (at >= tokens.size() || tokens[at].op != TermOp::value_of || !component_named(tokens[at].name))
            return false;
        const Token& holder = tokens[at - 1];
        const auto variable = scene_.variables.find(holder.name);
        return holder.op != TermOp::self && !scene_.entities.contains(holder.name) &&
               (variable == scene_.variables.end() || variable->second.value.shape() != entity_size);
    }

    // The size of the longest whole value in it that is known.
    int widest(std::string_view entity, const Expression& expression) {
        int size = 1;
        for (std::size_t i = 0; i < expression.tokens.size() && !entity.empty(); ++i) {
            if (is_part(expression.tokens, i + 1)) continue;
            const std::string_view name = expression.tokens[i].name;
            const auto& values = scene_.entities[entity].values;
            if (const auto found = values.find(name); found != values.end())
                size = std::max(size, found->second.shape());
            if (const auto found = scene_.variables.find(name); found != scene_.variables.end())
                size = std::max(size, found->second.value.shape());
        }
        return size;
    }

    void add_move(const Move& move, const Scope& scope) {
        int size = move.points.empty() ? 1 : move.points.front().size;
        for (const Operand* given : {&move.to, &move.from, &move.jump, &move.velocity}) {
            const Operand& value = scope.resolve(*given);
            const bool is_whole =
                value.expression != nullptr &&
                std::ranges::count(value.expression->tokens, TermOp::distance, &Token::op) == 0;
            size = std::max(size, is_whole ? widest(scope.entity, *value.expression) : value.shape());
        }
        if (move.component) size = std::max(2, *move.component + 1);
        add_value(scope.entity, move.property.text, size);
        if (const Operand& leader = scope.resolve(move.leader); leader.form == Operand::Form::entity)
            add_value(leader.name, move.property.text, size);
    }

    // Its first value is that of the file's first entity that has it, or else zero.
    void add_value(std::string_view entity, std::string_view name, int size, bool may_grow = true) {
        if (entity.empty() || scene_.variables.contains(name)) return;
        if (game_ != nullptr && game_->properties.contains(name)) size = game_->properties.find(name)->second;
        const Operand zero = zero_of(size);
        const auto example = examples_.find(name);
        Operand& value = scene_.entities[entity]
                             .values.emplace(name, example != examples_.end() ? example->second : zero)
                             .first->second;
        if (may_grow && example == examples_.end()) value.size = std::max(value.size, zero.size);
    }

    Scene& scene_;
    const Catalog* game_;
    std::map<std::string_view, Operand> examples_;
    std::vector<std::pair<std::string_view, const Expression*>> read_;
    std::set<std::pair<std::string_view, std::string_view>> applied_;  // effects, each with an entity
    std::vector<std::pair<std::string_view, std::string_view>> unwalked_;
};

}  // namespace

void add_game_entities(Scene& scene, const Catalog& game) {
    // The layouts that were read count up from zero.
    EntityModel model{.layout = scene.entities.size()};
    for (const auto& [name, size] : game.properties) {
        if (!scene.variables.contains(name)) model.values[name] = zero_of(size);
    }
    for (const auto& [name, entity] : game.entities) scene.entities.emplace(name, model);
}

void play_solo(Scene& scene, std::string_view action, const Catalog* game) {
    const auto& [name, body] = *scene.actions.find(action);
    const std::string_view actor = "actor";
    const Offset at = scene.steps[body].at;
    Soloist soloist(scene, game);
    soloist.walk(body, {.entity = actor});
    soloist.walk_effects();
    soloist.add_reads();

    std::size_t layout = 0;
    for (auto& [entity, model] : scene.entities) model.machine = {}, model.layout = layout++;
    const StepIndex step =
        scene.add({.type = StepModel::Type::reference, .at = at, .name = name, .children = {body}});
    scene.script = {{.at = at, .entity = {actor, at}, .name = {name, at}, .step = step}};
    scene.labels = {{name, 0}};
    scene.samples.clear();
}

}  // namespace tactus::tool
