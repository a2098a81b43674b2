#pragma once

// Vale's logic. game.cpp has what all actors share, hero.cpp the hero, quest.cpp the story, and vale.json the
// creatures.

#include "vale/world.hpp"

#include <tactus/files.hpp>
#include <tactus/recorder.hpp>

namespace vale {

inline constexpr float sword_reach = 88;
inline constexpr float spell_range = 330;
inline constexpr float spell_radius = 105;

class Game {
public:
    /// It can be played only if `scene_errors` is then empty.
    Game(Listener story, const std::filesystem::path& scene);

    /// Moves the game on by one frame. The same inputs and times always give the same game.
    void frame(const Input& input, tc::Duration time);
    /// Takes up the scene file if that has changed. Its errors leave the old creatures in use.
    std::optional<tc::SceneReport> reload();

    [[nodiscard]] Kind kind_of(tc::Entity actor) const { return static_cast<Kind>(runtime.key(actor)); }
    [[nodiscard]] glm::vec2 place_of(tc::Entity actor) const { return runtime.value(actor, pos); }
    /// The foes that have not fallen.
    [[nodiscard]] std::vector<tc::Entity> foes() const;
    [[nodiscard]] bool talking() const { return runtime.alive(world.dialogue); }
    /// The nearest place that can be stood on.
    [[nodiscard]] glm::vec2 within_bounds(glm::vec2 place) const;

    tc::Entity spawn(Kind kind, glm::vec2 place);
    void tell(std::string who, std::string text) const {
        if (recorder.info().mode != tc::RecorderMode::seeking)
            listener({runtime.now(), std::move(who), std::move(text)});
    }

    Listener listener;
    std::string scene_errors;
    World world;
    tc::Runtime runtime{{.game = this}};
    /// Call `frame` through this, to record the game or to play it again.
    tc::Recorder<Input> recorder{runtime, world,
                                 [this](const Input& input, tc::Duration time) { frame(input, time); }};

    // Every actor has these, and the scene file can use them.
    tc::Property<glm::vec2> pos = runtime.variable<glm::vec2>("pos");
    tc::Property<glm::vec2> home = runtime.variable<glm::vec2>("home");  ///< Where it appeared.
    tc::Property<glm::vec2> aim = runtime.variable<glm::vec2>("aim");    ///< The place that it attacks.
    tc::Property<glm::vec2> facing = runtime.variable<glm::vec2>("facing", {1, 0});
    tc::Property<float> hp = runtime.variable<float>("hp", 1);
    tc::Property<float> max_hp = runtime.variable<float>("max_hp", 1);
    tc::Property<float> weight = runtime.variable<float>("weight", 1);  ///< Above 1, nothing knocks it back.
    tc::Property<float> windup = runtime.variable<float>("windup");     ///< Rises to 1 before an attack.
    tc::Property<float> reach = runtime.variable<float>("reach");       ///< Of that attack, around `aim`.
    tc::Property<float> height = runtime.variable<float>("height");
    tc::Property<float> size = runtime.variable<float>("size", 1);
    tc::Property<float> flash = runtime.variable<float>("flash");
    tc::Property<float> swing = runtime.variable<float>("swing");  ///< The sword's angle, in degrees.
    tc::Property<float> letters =
        runtime.variable<float>("letters");  ///< Of the narrator's speech that show.

private:
    void define_for_scene();
    void take_hit(tc::Context& ctx, const Hit& hit);

    tc::SceneFile scene_;
    tc::Function<Hit> take_hit_;
    tc::Function<> mourn_;
};

/// The way from one place to another, of length 1.
glm::vec2 direction(glm::vec2 from, glm::vec2 to);

// Each defines what it needs, and starts.
void begin_hero(Game& game);
void begin_quest(Game& game);

}  // namespace vale
