#include "vale/game.hpp"

#include <glm/geometric.hpp>

namespace vale {
namespace {

struct Place {
    glm::vec2 at{};
    void visit(tc::Visitor& v) { v("at", at); }
};

}  // namespace

glm::vec2 direction(glm::vec2 from, glm::vec2 to) {
    const float length = glm::distance(from, to);
    return length > 0.01F ? (to - from) / length : glm::vec2(1, 0);
}

Game::Game(Listener story, const std::filesystem::path& scene) : listener(std::move(story)), scene_(scene) {
    runtime.effect("haste", {.time = 6s}).hold(1.45);
    runtime.effect("stun", {.time = 1s}).hold(0).tag("harmful");
    take_hit_ =
        runtime.function("take hit", [this](tc::Context& ctx, const Hit& hit) { take_hit(ctx, hit); });
    mourn_ = runtime.function("mourn", [](tc::Context& ctx) { ctx.publish(Slain{}); });
    runtime.register_type<Hit>("Hit");
    runtime.register_type<Slain>("Slain");
    runtime.register_type<Beaten>("Beaten");
    runtime.register_type<Opened>("Opened");
    runtime.register_type<Spark>("Spark");
    define_for_scene();

    world.clock = runtime.create_clock({.name = "vale"});
    world.actors = runtime.create({.name = "actors"});
    world.foes = runtime.create({.name = "foes"});
    world.hero = spawn(Kind::hero, {240, 440});
    begin_hero(*this);
    const tc::SceneReport report = reload().value_or(tc::SceneReport());
    if (!report) scene_errors = to_string(report);
    if (report) begin_quest(*this);
}

// The words that the scene file has besides its own.
void Game::define_for_scene() {
    runtime.query("toward",
                  [this](tc::Context& ctx, glm::vec2 goal) { return direction(ctx.value(pos), goal); });
    runtime.query("inside", [this](tc::Context& /*ctx*/, glm::vec2 place) { return within_bounds(place); });
    runtime.query("scatter", [](tc::Context& ctx, float most) {
        const float x = ctx.random().uniform(-most, most);
        return glm::vec2(x, ctx.random().uniform(-most, most));
    });
    runtime.query("hero_within", [this](tc::Context& ctx, float distance) {
        return ctx.is_in(world.hero, "on foot") &&
               glm::distance(ctx.value(pos), place_of(world.hero)) < distance;
    });
    runtime.function("vanish", [](tc::Context& ctx) { ctx.destroy(ctx.entity()); });
    for (const Kind kind : {Kind::wolf, Kind::spore, Kind::herb}) {
        runtime.function(std::string("make ") + kind_names[static_cast<std::size_t>(kind)],
                         [this, kind](const Place& place) { spawn(kind, place.at); });
    }
    for (const auto& [name, look] : {std::pair("dust", Spark::Look::dust), {"cure", Spark::Look::cure}}) {
        runtime.on_mark(name, [this, shown = look](tc::Context& ctx) {
            ctx.cue(Spark{shown, ctx.value(pos), ctx.value(reach)});
        });
    }
}

std::optional<tc::SceneReport> Game::reload() {
    std::optional<tc::SceneReport> report = scene_.reload(runtime, {.entities = {{"hero", world.hero}}});
    if (report && *report) {
        runtime.restart_changed_bodies();
        recorder.note_change();
    }
    return report;
}

void Game::frame(const Input& input, tc::Duration time) {
    world.input = input;
    if (talking()) {
        if (input.next) runtime.send(world.narrator, Next{});
        if (input.choice != 0) runtime.send(world.narrator, Choice{input.choice});
        if (input.skip) runtime.skip(world.dialogue);
    } else if (runtime.stacks(world.hero, "stun") == 0) {
        if (input.dash) runtime.send(world.hero, Dash{});
        if (input.attack) runtime.send(world.hero, Attack{});
        if (input.cast) runtime.send(world.hero, Cast{});
    }
    runtime.update(time);
}

tc::Entity Game::spawn(Kind kind, glm::vec2 place) {
    const char* const name = kind_names[static_cast<std::size_t>(kind)];
    const tc::Entity actor = runtime.create(
        {.name = name, .key = static_cast<tc::Key>(kind), .clock = world.clock, .own_clock = true});
    runtime.set(actor, pos, place);
    runtime.set(actor, home, place);
    runtime.join(world.actors, actor);
    const bool is_foe = kind == Kind::wolf || kind == Kind::toadstool || kind == Kind::stag;
    if (is_foe) {
        runtime.join(world.foes, actor);
        runtime.on_destroy(actor, mourn_);
    }
    if (is_foe || kind == Kind::hero) runtime.on(actor, take_hit_);
    if (const tc::Machine machine = runtime.find_machine(name)) runtime.start(machine, actor);
    return actor;
}

void Game::take_hit(tc::Context& ctx, const Hit& hit) {
    const tc::Entity victim = ctx.entity();
    const glm::vec2 place = ctx.value(pos);
    if (ctx.value(hp) <= 0) return;
    ctx.set(victim, hp, ctx.value(hp) - hit.damage);
    ctx.cue(Spark{hit.push > 0 ? Spark::Look::wound : Spark::Look::venom, place, hit.damage});
    if (ctx.value(hp) <= 0) ctx.remove_effects(victim, "harmful");
    if (hit.push <= 0) return;

    // The hit-stop. The rest goes by the vale's clock, so that it also moves a victim who is stunned.
    ctx.hold(world.clock, 0, hit.damage * 12ms + 30ms, {.owner = ctx.root_owner()});
    ctx.play(tc::to(flash, 0).from(1).over(200ms), {.clock = world.clock});
    if (ctx.value(weight) > 1) return;
    const glm::vec2 away = direction(place_of(ctx.envelope().from), place);
    const auto knock_back =
        tc::to(pos, within_bounds(place + (away * hit.push))).over(180ms).ease(tc::Ease::cubic_out);
    ctx.play(knock_back, {.clock = world.clock});
}

std::vector<tc::Entity> Game::foes() const {
    std::vector<tc::Entity> standing;
    runtime.for_each_member(world.foes, [&](tc::Entity foe) {
        if (runtime.value(foe, hp) > 0) standing.push_back(foe);
    });
    return standing;
}

glm::vec2 Game::within_bounds(glm::vec2 place) const {
    return glm::clamp(place, north_west,
                      glm::vec2(std::min(world.east_end - 50, south_east.x), south_east.y));
}

}  // namespace vale
