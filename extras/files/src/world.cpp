#include "world.hpp"

namespace tactus::files::detail {

int GameWorld::usual_size(std::string_view property) const {
    for (const Sizes* sizes : {&game_.properties, &game_.variables}) {
        if (const auto found = sizes->find(property); found != sizes->end()) return found->second;
    }
    const auto variable = scene_.variables.find(property);
    return variable != scene_.variables.end() ? variable->second.value.shape() : 0;
}

std::vector<std::string_view> GameWorld::properties(std::string_view /*entity*/) const {
    std::vector<std::string_view> names;
    for (const Sizes* sizes : {&game_.properties, &game_.variables}) {
        for (const auto& [name, size] : *sizes) names.emplace_back(name);
    }
    for (const auto& [name, variable] : scene_.variables) names.push_back(name);
    return names;
}

std::optional<Sizes> fields_of(std::string_view message, const Scene& scene, const World& world) {
    const Catalog* const game = world.game();
    if (game != nullptr && game->types.contains(message)) return game->types.find(message)->second;
    Sizes fields;
    if (const auto declared = scene.messages.find(message); declared != scene.messages.end()) {
        for (const auto& [name, value] : declared->second) fields.emplace(name, 1);
        return fields;
    }
    if (game == nullptr) return std::nullopt;
    const auto signal = game->signals.find(message);
    return signal != game->signals.end() ? signal->second : fields;
}

}  // namespace tactus::files::detail
