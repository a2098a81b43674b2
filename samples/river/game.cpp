#include "river/game.hpp"

#include <tactus/files.hpp>
#include <tactus/tactus.hpp>

#include <algorithm>
#include <utility>

namespace river {
namespace {

struct Click {
    std::size_t piece = 0;

    void visit(tc::Visitor& v) { v("piece", piece); }
};
struct Restart {};

// The scene file's parameters.
constexpr tc::Param<glm::vec2> above_seat{"above_seat"};
constexpr tc::Param<glm::vec2> dock{"dock"};
constexpr tc::Param<tc::Entity> ferry{"boat"};
constexpr tc::Param<tc::Duration> delay{"delay"};

// Where a piece belongs when nothing moves.
glm::vec2 resting_place(const World& world, std::size_t index) {
    const Piece& piece = world.pieces[index];
    const float side = piece.across ? 1.0F : -1.0F;
    if (index == boat) return {2.75F * side, -0.5F};
    if (piece.seat < 0) return {(4.9F + 0.875F * static_cast<float>(index)) * side, 0.0F};
    return world.pieces[boat].position + glm::vec2(piece.seat == 0 ? -0.5F : 0.5F, 0.0F);
}

// The first seat that nobody has; `seat_count` if the boat is full.
int free_seat(const World& world) {
    int seat = 0;
    while (std::ranges::count(world.pieces, seat, &Piece::seat) > 0) ++seat;
    return seat;
}

std::string describe(Party party) {
    const auto some = [](int count, const std::string& noun) {
        return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
    };
    if (party.devils == 0) return some(party.priests, "priest");
    if (party.priests == 0) return some(party.devils, "devil");
    return some(party.priests, "priest") + " and " + some(party.devils, "devil");
}

World& world_of(tc::Context& ctx) {
    return ctx.game<Game>().world;
}

void tell(tc::Context& ctx, tc::Entity who, std::string text) {
    const Game& game = ctx.game<Game>();
    game.listener({game.time(), std::string(ctx.name(who)), std::move(text)});
}

// Looked up at each use, so that a reloaded file takes effect.
tc::Action action(tc::Context& ctx, std::string_view name) {
    return ctx.game<Game>().runtime.find_action(name);
}

// Puts a piece exactly in its place, whatever the scene file or the inspector did to its action.
void settle(tc::Context& ctx, std::size_t index) {
    World& world = world_of(ctx);
    Piece& piece = world.pieces[index];
    piece = {piece.entity, piece.across, piece.seat, resting_place(world, index)};
}

void deal(tc::Context& ctx) {
    World& world = world_of(ctx);
    world = {.pieces = world.pieces, .clock = world.clock, .began = ctx.now(), .referee = world.referee};
    for (std::size_t i = 0; i <= boat; ++i) {
        world.pieces[i] = {.entity = world.pieces[i].entity};
        settle(ctx, i);
    }
    tell(ctx, world.referee, "Get all six across.");
}

bool can_jump(tc::Context& ctx, const Click& click) {
    const World& world = world_of(ctx);
    if (click.piece >= figure_count) return false;
    const Piece& figure = world.pieces[click.piece];
    return figure.across == world.pieces[boat].across && (figure.seat >= 0 || free_seat(world) < seat_count);
}

void take_off(tc::Context& ctx, const Click& click) {
    World& world = world_of(ctx);
    Piece& figure = world.pieces[click.piece];
    ctx.set(figure.entity, ctx.game<Game>().position, world.location(click.piece));
    figure.seat = figure.seat < 0 ? free_seat(world) : -1;
    world.moving = click.piece;
}

tc::Handle jump(tc::Context& ctx) {
    const World& world = world_of(ctx);
    const glm::vec2 above = resting_place(world, world.moving) + glm::vec2(0, 1);
    return ctx.play(action(ctx, "board").with(above_seat, above), world.pieces[world.moving].entity)
        .then(action(ctx, "land").with(ferry, world.pieces[boat].entity));
}

void touch_down(tc::Context& ctx) {
    World& world = world_of(ctx);
    const Piece& figure = world.pieces[world.moving];
    settle(ctx, std::exchange(world.moving, boat));
    settle(ctx, boat);
    tell(ctx, figure.entity, figure.seat >= 0 ? "is in the boat." : "is ashore.");
}

bool can_sail(tc::Context& ctx, const Click& click) {
    return click.piece == boat && world_of(ctx).crew() != Party{};
}

tc::Handle sail(tc::Context& ctx) {
    World& world = world_of(ctx);
    for (std::size_t i = 0; i <= boat; ++i) {
        if (i == boat || world.riding(i)) world.pieces[i].across = !world.pieces[i].across;
    }
    return ctx.play(action(ctx, "sail").with(dock, resting_place(world, boat)), world.pieces[boat].entity);
}

void moor(tc::Context& ctx) {
    World& world = world_of(ctx);
    settle(ctx, boat);
    tell(ctx, world.pieces[boat].entity,
         "Crossing " + std::to_string(++world.crossings) + ": " + describe(world.crew()) +
             (world.pieces[boat].across ? " over" : " back"));
    if (world.position().won()) ctx.change_to("won");
    if (world.position().lost()) ctx.change_to("lost");
}

void play_hint(tc::Context& ctx) {
    const World& world = world_of(ctx);
    if (const auto piece = world.hint(); piece && world.solving) ctx.send(ctx.entity(), Click{*piece});
}

void end_game(tc::Context& ctx) {
    World& world = world_of(ctx);
    const bool won = world.position().won();
    world.ended = ctx.now();
    world.solving = false;
    tell(ctx, world.referee, won ? "All six are across." : "The devils outnumber the priests.");
    for (std::size_t i = 0; i < figure_count; ++i) {
        const tc::Action dance = action(ctx, won || !is_priest(i) ? "cheer" : "cower");
        ctx.play(dance.with(delay, tc::Duration(90ms) * i), world.pieces[i].entity);
    }
}

tc::Machine define_referee(tc::Runtime& runtime) {
    const tc::Chart chart = runtime.chart("referee");
    const tc::State playing = chart.state("playing").enter(deal);

    // No other state takes a click, so input is refused while anything moves.
    const tc::State waiting = playing.state("waiting");
    waiting.on<Click>().only_if(can_jump).run(take_off).to("jumping");
    waiting.on<Click>().only_if(can_sail).to("sailing");
    waiting.after(150ms).run(play_hint);

    const tc::State jumping = playing.state("jumping").body(jump);
    jumping.on_success().run(touch_down).to("waiting");
    jumping.on_fail().run(touch_down).to("waiting");

    const tc::State sailing = playing.state("sailing").body(sail);
    sailing.on_success().run(moor).to("waiting");
    sailing.on_fail().run(moor).to("waiting");

    chart.state("won").enter(end_game);
    chart.state("lost").enter(end_game);
    chart.root().on<Restart>().to("playing");
    return runtime.define(chart);
}

}  // namespace

glm::vec2 World::location(std::size_t piece) const {
    return riding(piece) ? resting_place(*this, piece) : pieces[piece].position;
}

Party World::crew() const {
    Party crew;
    for (std::size_t i = 0; i < figure_count; ++i) {
        if (pieces[i].seat >= 0) ++(is_priest(i) ? crew.priests : crew.devils);
    }
    return crew;
}

Position World::position() const {
    Position now{.across = {}, .boat_across = pieces[boat].across};
    for (std::size_t i = 0; i < figure_count; ++i) {
        if (pieces[i].across) ++(is_priest(i) ? now.across.priests : now.across.devils);
    }
    return now;
}

std::optional<std::size_t> World::hint() const {
    const auto way = solve(position());
    if (!way || way->empty()) return std::nullopt;
    const Party wanted = way->front();
    const Party aboard = crew();
    const auto lacking = [&](std::size_t i) {
        return is_priest(i) ? wanted.priests - aboard.priests : wanted.devils - aboard.devils;
    };
    for (std::size_t i = 0; i < figure_count; ++i) {
        if (pieces[i].seat >= 0 && lacking(i) < 0) return i;
    }
    for (std::size_t i = 0; i < figure_count; ++i) {
        if (pieces[i].seat < 0 && pieces[i].across == pieces[boat].across && lacking(i) > 0) return i;
    }
    return boat;
}

Game::Game(Listener story)
    : listener(std::move(story)), runtime({.game = this, .require = tc::Capture::snapshots_and_saves}) {
    const auto field = [this](auto member) {
        return [this, member](tc::Key key) { return &(world.pieces[key].*member); };
    };
    position = runtime.property<glm::vec2>("position", field(&Piece::position));
    runtime.property<float>("hop", field(&Piece::hop));
    runtime.property<float>("lean", field(&Piece::lean));
    runtime.property<float>("squash", field(&Piece::squash));
    runtime.property<float>("oar", field(&Piece::oar));
    runtime.register_type<Click>("Click");
    runtime.register_type<Restart>("Restart");

    world.clock = runtime.create_clock({.name = "game"});
    world.referee = runtime.create({.name = "referee", .key = boat, .clock = world.clock});
    constexpr const char* names[] = {"priest 1", "priest 2", "priest 3", "devil 1",
                                     "devil 2",  "devil 3",  "boat"};
    for (std::size_t i = 0; i <= boat; ++i) {
        world.pieces[i].entity = runtime.create({.name = names[i], .key = i, .clock = world.clock});
    }
    runtime.start(define_referee(runtime), world.referee);
    runtime.update(0s);
}

std::string Game::load_scene(const std::filesystem::path& file) {
    if (const auto result = tc::load_scene_file(runtime, file); !result) return to_string(result);
    for (const char* name : {"board", "land", "sail", "cheer", "cower"}) {
        if (!runtime.find_action(name)) return file.string() + ": error: no action \"" + name + "\"\n";
    }
    return {};
}

bool Game::click(std::size_t piece) {
    return !world.solving && runtime.deliver(world.referee, Click{piece});
}

void Game::restart() {
    runtime.deliver(world.referee, Restart{});
}

void Game::solve(bool on) {
    if (on && world.ended) restart();
    world.solving = on;
    if (on && runtime.is_in(world.referee, "waiting")) runtime.change_to(world.referee, "waiting");
}

}  // namespace river
