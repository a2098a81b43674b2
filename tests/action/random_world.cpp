#include "action/random_world.hpp"

#include <sstream>

namespace action_test {
namespace {

struct Meddler {
    void on_init(tc::Context& ctx) const { act(ctx); }
    void on_abort(tc::Context& ctx) const { act(ctx); }
    void visit(tc::Visitor& /*visitor*/) {}

    static void act(tc::Context& ctx) {
        ctx.game<World>().meddle(ctx);
        if (ctx.random().chance(0.3)) ctx.succeed();
    }
};

// A lane is one property of one entity.
using Lanes = std::vector<int>;

}  // namespace

class Grower {
public:
    Grower(World& world, Dice& dice) : world_(world), dice_(dice) {}

    tc::AnyStep step(const Allowed& allowed, const Lanes& lanes, int depth) {
        if (depth == 0 || dice_.below(5) == 0) return leaf(allowed, lanes);
        const auto child = [&] { return step(allowed, lanes, depth - 1); };
        switch (dice_.below(allowed.waits ? 11 : 6)) {
            case 0:
            case 1: return tc::sequence_of(children(allowed, lanes, depth, false));
            case 2: return tc::parallel_of(children(allowed, lanes, depth, !allowed.overlap));
            case 3: {
                const int passes = dice_.below(4);
                return tc::repeat(child(), passes);
            }
            case 4: {
                const tc::AnyStep pass =
                    step({.meddling = allowed.meddling, .overlap = allowed.overlap}, lanes, depth - 1);
                const int passes = 1 + dice_.below(3);
                return tc::repeat(pass, passes,
                                  dice_.below(3) != 0 ? tc::RepeatMode::yoyo : tc::RepeatMode::flip);
            }
            case 5: return world_.rt.define("part", child());
            case 6: return tc::race_of(children(allowed, lanes, depth, false));
            case 7: return tc::fallback_of(children(allowed, lanes, depth, false));
            case 8: return child().timeout(dice_.time(9));
            case 9: {
                const tc::AnyStep then = child();
                return tc::if_else(world_.toss_, then, child());
            }
            default: {
                const auto pass = tc::at(100ms, child());
                if (dice_.below(2) == 0) return tc::repeat_forever(pass);
                return tc::repeat_until(pass, world_.toss_);
            }
        }
    }

private:
    std::vector<tc::AnyStep> children(const Allowed& allowed, const Lanes& lanes, int depth, bool apart) {
        std::vector<Lanes> shares(static_cast<std::size_t>(2 + dice_.below(2)), apart ? Lanes() : lanes);
        for (std::size_t i = 0; apart && i < lanes.size(); ++i) shares[i % shares.size()].push_back(lanes[i]);
        std::vector<tc::AnyStep> steps;
        steps.reserve(shares.size());
        for (const Lanes& share : shares) steps.push_back(step(allowed, share, depth - 1));
        return steps;
    }

    tc::AnyStep leaf(const Allowed& allowed, const Lanes& lanes) {
        const int kind = dice_.below(20);
        if (kind == 0) return tc::send(world_.go_).after(dice_.time(3));
        if (kind <= 2 && allowed.meddling) return tc::call(world_.meddle_);
        if (kind == 3 && allowed.waits) return tc::wait_for(world_.go_);
        if (kind == 4 && allowed.waits && allowed.meddling)
            return tc::process(Meddler{}).timeout(dice_.time(5));
        if (kind == 5 && allowed.waits && dice_.below(2) == 0) return tc::call(world_.fail_);
        if (kind == 6 && allowed.waits && allowed.frames) {
            if (dice_.below(3) == 0) return tc::wait_until(world_.toss_);
            if (dice_.below(2) == 0) return tc::follow(world_.place_, world_.entities[1]).over(dice_.time(9));
            return tc::follow(world_.score_, world_.entities[1]).at_speed(7);
        }
        if (kind == 7 || kind == 8) return tc::AnyStep(tc::mark(names.at(next_name_++ % names.size())));
        if (kind == 9 || lanes.empty()) return tc::wait(dice_.time(5));
        const int lane = dice_.pick(lanes);
        tc::AnyStep move = motion_of(lane / 2, allowed);
        if (dice_.below(12) == 0) move = tc::at(dice_.time(4), move, tc::Meanwhile::show_start);
        if (lane % 2 == 0 && dice_.below(3) != 0) return move;
        return move.on(world_.entities.at(static_cast<std::size_t>(lane % 2)));
    }

    tc::AnyStep motion_of(int property, const Allowed& allowed) {
        may_shift_ = allowed.waits;
        const auto number = [&] { return dice_.number(); };
        switch (property) {
            case 0: return motion<float>(world_.x_, number);
            case 1: return motion<float>(world_.angle_, [&] { return dice_.number() * 18; });
            case 2: return motion<int>(world_.score_, [&] { return dice_.below(41) - 20; });
            default: break;
        }
        if (dice_.below(2) == 0) return motion<float>(world_.place_.component(dice_.below(2)), number);
        return motion<glm::vec2>(world_.place_, [&] { return glm::vec2{dice_.number(), dice_.number()}; });
    }

    template <class T>
    tc::AnyStep motion(tc::Property<T> target, const std::function<T()>& value) {
        const T a = value();
        const T b = value();
        const tc::Duration time = dice_.time(6);
        tc::Easing ease = static_cast<tc::Ease>(dice_.below(tc::ease_count));
        if (dice_.below(6) == 0) ease = tc::Easing::bezier(0.3F, -0.5F, 0.6F, 1.2F);
        if (may_shift_ && dice_.below(6) == 0) return tc::shift(target, a).over(time).ease(ease);
        switch (dice_.below(18)) {
            case 0: return tc::set(target, a);
            case 1: return tc::by(target, a).over(time).ease(ease);
            case 2: return tc::from(target, a).over(time).ease(ease);
            case 3: return tc::to(target, a).from(b).over(time);
            case 4:
            case 5: return tc::to(target, a).at_speed(90).ease(ease);
            case 6: return tc::to(target, a).jump(b, 2).over(time);
            case 7: return tc::spline(target, {a, b, value()}).relative().over(time).ease(ease);
            case 8: return tc::bezier(target, {a, b, value()}).at_speed(200);
            case 9: return tc::spring(target, a, {.frequency = 4, .damping = 0.6});
            case 10: return tc::blink(target, a, 2).over(time);
            case 11: return tc::shake(target, a).over(time);
            case 12: return tc::punch(target, a).over(time).ease(ease);
            case 13: return tc::spring(target, a, {.frequency = 5}).velocity(b).inherit_velocity();
            case 14: return tc::spline(target, {a, b, value()}).centripetal().closed().over(time);
            case 15:
                if constexpr (std::is_arithmetic_v<T>) return tc::flipbook(target, 3, 9).over(time);
                [[fallthrough]];
            default: return tc::to(target, a).over(time).ease(ease);
        }
    }

    static constexpr std::array names{"a", "b", "c", "d", "e", "f", "g"};
    World& world_;
    Dice& dice_;
    std::size_t next_name_ = 0;
    bool may_shift_ = false;  // which no timeline may
};

World::World()
    : Harness({.game = this}),
      x_(rt.property<float>("x", [this](tc::Key key) { return &game.fields.at(key).x; })),
      place_(rt.property<glm::vec2>("place", [this](tc::Key key) { return &game.fields.at(key).place; })),
      score_(rt.property<int>(
          "score", [this](tc::Key key) { return game.fields.at(key).score; },
          [this](tc::Key key, int score) { game.fields.at(key).score = score; })),
      angle_(rt.property<float>(
          "angle", [this](tc::Key key) { return &game.fields.at(key).angle; }, tc::Blend::degrees)),
      meddle_(rt.function("meddle", [this](tc::Context& ctx) { meddle(ctx); })),
      toss_(rt.function("toss", [](tc::Context& ctx) { return ctx.random().chance(0.4); })),
      fail_(rt.function("fail", support::fail)) {
    rt.register_type<Meddler>("meddler");
    rt.on_mark([this](std::string_view name) { record(marks.emplace_back(name)); });
}

// Clean-up hooks meddle, so they must run while the members live.
World::~World() {
    while (rt.cancel_all() != 0) {
    }
}

tc::AnyStep World::action(Dice& dice, const Allowed& allowed) {
    // A lone plain tween takes ways of its own through the library.
    if (dice.below(6) == 0) {
        const float goal = dice.number();
        return tc::to(x_, goal).over(dice.time(15));
    }
    Lanes lanes(static_cast<std::size_t>(1 + dice.below(8)));
    const int first = dice.below(8);
    for (std::size_t i = 0; i < lanes.size(); ++i) lanes[i] = (first + static_cast<int>(i)) % 8;
    return Grower(*this, dice).step(allowed, lanes, 4);
}

void World::meddle(tc::Controller& controller) {
    if (game.plays.empty()) return;
    tc::Random random = rt.random();
    const tc::Handle play = game.plays[random.bits() % game.plays.size()];
    const tc::Entity entity = entities.at(random.bits() % 2);
    const bool is_timeline = controller.length(play).has_value();
    const int verb = random.between(0, 39);
    record("verb " + std::to_string(verb) + " on one that is " + tc::to_string(controller.status(play)) +
           " at " + std::to_string(controller.position(play).flicks()));
    if (verb == 0) controller.cancel(play);
    if (verb == 1 && random.chance(0.2)) controller.destroy(entity);
    if (verb == 2 || verb == 3) controller.finish(play);
    if (verb == 4) controller.set(entity, x_, 3);
    if (verb == 5) controller.hold(fast, 0.1, 300ms);
    switch (verb / 4) {
        case 2: controller.pause(play); break;
        case 3:
        case 4: controller.resume(play); break;
        case 5: controller.set_speed(play, random.uniform(0.3F, 3)); break;
        case 6: retarget(controller, play); break;
        case 7: controller.deliver(entity, go_); break;
        case 8:
            if (is_timeline) controller.seek(play, 100ms * random.between(0, 15));
            break;
        case 9:
            if (is_timeline) controller.reverse(play);
            break;
        default: break;
    }
}

void World::retarget(tc::Controller& controller, tc::Handle play) {
    tc::Random random = rt.random();
    const tc::Keep keep = random.chance(0.3) ? tc::Keep::speed : tc::Keep::end_time;
    const float goal = random.uniform(-10, 10);
    const std::array taken{controller.retarget(play, x_, goal, keep),
                           controller.retarget(play, angle_, goal * 18, keep),
                           controller.retarget(play, place_, {goal, 1}, keep),
                           controller.retarget(play, place_.component(1), goal, keep),
                           controller.retarget(play, score_, static_cast<int>(goal), keep)};
    const std::vector<ErrorCode> errors = take_errors();
    EXPECT_EQ(std::ssize(errors), controller.alive(play) ? std::ranges::count(taken, false) : 0);
    EXPECT_THAT(errors, testing::Each(testing::AnyOf(ErrorCode::wrong_state, ErrorCode::wrong_kind)));
}

Numbers World::values() {
    Numbers found;
    for (const tc::Entity entity : entities) {
        if (!rt.alive(entity)) continue;
        const glm::vec2 place = rt.value(entity, place_);
        found.insert(found.end(), {rt.value(entity, x_), place.x, place.y,
                                   static_cast<double>(rt.value(entity, score_)), rt.value(entity, angle_)});
    }
    return found;
}

Numbers World::numbers() {
    Numbers found;
    for (const tc::Entity entity : entities) {
        if (!rt.alive(entity)) continue;
        const Fields& own = game.fields.at(rt.key(entity));
        found.insert(found.end(),
                     {own.x, own.place.x, own.place.y, static_cast<double>(own.score), own.angle});
    }
    EXPECT_EQ(found, values());
    return found;
}

void World::record(const std::string& event) {
    std::ostringstream line;
    line << event << " @" << rt.now().flicks() << std::hexfloat;
    for (const double number : values()) line << ' ' << number;
    log.push_back(line.str());
}

}  // namespace action_test
