#pragma once

// What a file's names stand for: a game's properties and entities, or those that the file declares itself.
// In the functions that take one, `entity` is empty while it is not known which one a step will act on.

#include "catalog.hpp"
#include "model.hpp"

#include <optional>

namespace tactus::files::detail {

class World {
public:
    // The entities that steps may name. The checks use only the names.
    [[nodiscard]] virtual const std::map<std::string_view, Entity>& entities() const = 0;
    // The size of a property or a variable: 0 if there is none such, and nothing if that cannot be told.
    [[nodiscard]] virtual std::optional<int> size_of(std::string_view entity,
                                                     std::string_view property) const = 0;
    // The same for whichever entity has it first.
    [[nodiscard]] virtual int usual_size(std::string_view property) const = 0;
    // For hints.
    [[nodiscard]] virtual std::vector<std::string_view> properties(std::string_view entity) const = 0;
    // The runtime's name for a property of that size.
    virtual std::string runtime_name(std::string_view property, int size) = 0;
    // Null in a preview without a manifest.
    [[nodiscard]] virtual const Catalog* game() const = 0;

protected:
    ~World() = default;
};

// A game's names, and the variables that `scene` adds. Both must outlive it.
class GameWorld final : public World {
public:
    GameWorld(const Catalog& game, const Scene& scene)
        : game_(game), scene_(scene), entities_(game.entities.begin(), game.entities.end()) {}

    [[nodiscard]] const std::map<std::string_view, Entity>& entities() const override { return entities_; }
    [[nodiscard]] std::optional<int> size_of(std::string_view /*entity*/,
                                             std::string_view property) const override {
        return usual_size(property);
    }
    [[nodiscard]] int usual_size(std::string_view property) const override;
    [[nodiscard]] std::vector<std::string_view> properties(std::string_view entity) const override;
    std::string runtime_name(std::string_view property, int /*size*/) override {
        return std::string(property);
    }
    [[nodiscard]] const Catalog* game() const override { return &game_; }

private:
    const Catalog& game_;
    const Scene& scene_;
    std::map<std::string_view, Entity> entities_;
};

// The fields that the file or the game gives a message. Nothing if they cannot be told.
std::optional<Sizes> fields_of(std::string_view message, const Scene& scene, const World& world);

}  // namespace tactus::files::detail
