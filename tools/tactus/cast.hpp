#pragma once

// A scene's entities and their values: what a game would own.

#include "model.hpp"
#include "world.hpp"

#include <variant>

namespace tactus::tool {

using namespace files::detail;

using Value = std::variant<float, std::array<float, 2>, std::array<float, 3>, std::array<float, 4>>;

std::span<const float> numbers(const Value& value) noexcept;

struct Actor {
    std::string_view name;
    const EntityModel* model = nullptr;
    Entity entity{};
    Clock clock{};
    std::map<std::string_view, Value> values{};
};

class Cast final : public World {
public:
    // `scene` may have faults, and `game` may be null. They must outlive it.
    explicit Cast(const Scene& scene, const Catalog* game = nullptr);

    // Makes the clocks, the variables and the entities of a scene without faults. `runtime` must not outlive
    // the cast.
    void populate(Runtime& runtime);

    // In the byte order of their names.
    [[nodiscard]] const std::vector<Actor>& actors() const noexcept { return actors_; }
    [[nodiscard]] const Actor& actor(std::string_view name) const { return *find(entities_.at(name)); }
    // It need not be alive.
    [[nodiscard]] const Actor* find(Entity entity) const noexcept;
    [[nodiscard]] Clock clock(std::string_view name) const {
        return name.empty() ? Clock() : clocks_.at(name);
    }

    // Its own, and the variables that hold numbers.
    [[nodiscard]] std::map<std::string_view, Value> values_of(const Actor& actor) const;

    // Every number of every value, in the order of entities and then of names.
    [[nodiscard]] std::vector<float> all_numbers() const;
    // Precondition: there are as many as `all_numbers` gives.
    void set_all_numbers(std::span<const float> all);

    [[nodiscard]] const std::map<std::string_view, Entity>& entities() const override { return entities_; }
    [[nodiscard]] std::optional<int> size_of(std::string_view entity,
                                             std::string_view property) const override;
    [[nodiscard]] std::vector<std::string_view> properties(std::string_view entity) const override;
    [[nodiscard]] int usual_size(std::string_view property) const override;
    std::string runtime_name(std::string_view property, int size) override;
    [[nodiscard]] const Catalog* game() const override { return game_; }

private:
    void make_clocks();
    void set_variables(const Actor& actor);

    const Scene& scene_;
    const Catalog* game_;
    std::map<std::string_view, int> usual_sizes_;
    Runtime* runtime_ = nullptr;
    std::vector<Actor> actors_;  // an entity's key is its index
    std::map<std::string_view, Entity> entities_;
    std::map<Entity, std::size_t> indexes_;
    std::map<std::string_view, Clock> clocks_;
};

}  // namespace tactus::tool
