// An item is a frame of one of 10,000 motions, against a loop over plain structs.

#include "../harness.hpp"
#include "../tweeny_peer.hpp"

#include <algorithm>
#include <array>
#include <numbers>
#include <span>

namespace bench {
namespace {

constexpr float dt = static_cast<float>(game_scale / 60);

struct Colour {
    std::uint8_t r = 0, g = 0, b = 0, a = 0;
};

struct Sprite {
    Vec2 place;
    Colour tint;
};

float quad_out(float t) {
    return t * (2 - t);
}

// The peer's easing is chosen at run time, as ours is.
float (*volatile chosen_ease)(float) = quad_out;

// The peer's record of a tween. Our side starts the same one from it.
struct PlainTween {
    void grow_older() {
        if ((age += dt) >= 2 * length) age -= 2 * length;
    }
    float advance() {
        grow_older();
        return ease(std::min(age / length, 1.0F));
    }

    Sprite* sprite;
    float (*ease)(float);
    Vec2 from, to;
    Colour from_tint, to_tint;
    float age, length;
};

// What a motion needs in order to start for one agent.
struct Start {
    template <class Step>
    [[nodiscard]] auto timed(const Step& step) const {
        return step.over(tween.length).ease(tc::Ease::quad_out);
    }

    tc::Property<Vec2> place;
    tc::Property<Colour> tint;
    Sprite& our_sprite;
    const PlainTween& tween;
    Dice& dice;
};

// Each motion gives our step for an agent by `begin`, and runs a frame of the peer's by `update`.
struct Motion {
    // None ends before the row does.
    static float draw_length(Dice& dice) { return dice.between(8, 20); }
};

struct Line : Motion {
    static auto begin(const Start& start) { return start.timed(tc::to(start.place, start.tween.to)); }
    static void update(std::span<PlainTween> tweens) {
        for (PlainTween& tween : tweens) {
            const float t = tween.advance();
            tween.sprite->place = lerp(tween.from, tween.to, t);
        }
    }
};

struct Pointer : Line {
    static auto begin(const Start& start) {
        return start.timed(tc::to(&start.our_sprite.place, start.tween.to));
    }
};

#ifdef BENCH_HAS_TWEENY
struct TweenyLine : Motion {
    auto begin(const Start& start) {
        const auto milliseconds = static_cast<int>(start.tween.length * 1000);
        progress.push_back(
            tweeny::from(0.0F).to(1.0F).during(milliseconds).via(tweeny::easing::quadraticOut));
        return Line::begin(start);
    }
    void update(std::span<PlainTween> tweens) {
        for (std::size_t i = 0; i < tweens.size(); ++i) {
            PlainTween& tween = tweens[i];
            tween.grow_older();
            const float t = progress[i].step(dt / tween.length);
            tween.sprite->place = lerp(tween.from, tween.to, t);
        }
    }

    std::vector<tweeny::tween<float>> progress;
};
#endif

struct Yoyo {
    static float draw_length(Dice& dice) { return dice.between(0.3F, 1); }
    static auto begin(const Start& start) {
        return tc::repeat_forever(Line::begin(start), tc::RepeatMode::yoyo);
    }
    static void update(std::span<PlainTween> tweens) {
        for (PlainTween& tween : tweens) {
            tween.grow_older();
            const float t = tween.ease(1 - std::abs(1 - (tween.age / tween.length)));
            tween.sprite->place = lerp(tween.from, tween.to, t);
        }
    }
};

struct Tint : Motion {
    static auto begin(const Start& start) { return start.timed(tc::to(start.tint, start.tween.to_tint)); }
    static void update(std::span<PlainTween> tweens) {
        for (PlainTween& tween : tweens) {
            const auto mix = [t = tween.advance()](int from, int to) {
                const float exact = static_cast<float>(from) + (static_cast<float>(to - from) * t);
                // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is never negative, and lround is slower.
                return static_cast<std::uint8_t>(exact + 0.5F);
            };
            const Colour& from = tween.from_tint;
            const Colour& to = tween.to_tint;
            tween.sprite->tint = {mix(from.r, to.r), mix(from.g, to.g), mix(from.b, to.b), mix(from.a, to.a)};
        }
    }
};

struct Path : Motion {
    using Route = std::array<Vec2, 5>;

    auto begin(const Start& start) {
        const Vec2 corner = start.tween.to;
        routes.push_back({Vec2{}, {corner.x, 0}, corner, {0, corner.y}, {1, 1}});
        return start.timed(tc::spline(start.place, std::span<const Vec2>(routes.back())));
    }
    void update(std::span<PlainTween> tweens) {
        for (std::size_t i = 0; i < tweens.size(); ++i) {
            const float along = tweens[i].advance() * 4;
            const int leg = std::min(static_cast<int>(along), 3);
            const float u = along - static_cast<float>(leg);
            const Vec2* from = routes[i].data() + leg;
            // A Catmull-Rom curve, whose tangents at the route's ends are the chords.
            const auto curve = [&](float Vec2::* axis) {
                const float chord = from[1].*axis - from[0].*axis;
                const float out = leg > 0 ? (from[1].*axis - from[-1].*axis) / 2 : chord;
                const float in = leg < 3 ? (from[2].*axis - from[0].*axis) / 2 : chord;
                return from[0].*axis +
                       ((out + (chord * 3 - out * 2 - in + (out + in - chord * 2) * u) * u) * u);
            };
            tweens[i].sprite->place = {curve(&Vec2::x), curve(&Vec2::y)};
        }
    }

    std::vector<Route> routes;
};

struct Spring : Motion {
    struct Plain {
        Sprite* sprite;
        Vec2 goal, offset, velocity;
        // A frame of the exact solution, as a matrix over position and velocity.
        float pp, pv, vp, vv;
    };

    auto begin(const Start& start) {
        constexpr double damping = 0.1;
        const double hertz = start.dice.between(0.5F, 1);
        const double natural = 2 * std::numbers::pi * hertz;
        const double damped = natural * std::sqrt(1 - (damping * damping));
        const double decay = std::exp(-damping * natural * dt);
        const double cosine = decay * std::cos(damped * dt);
        const double sine = decay * std::sin(damped * dt) / damped;
        const Vec2 goal = start.tween.to;
        springs.push_back({.sprite = start.tween.sprite,
                           .goal = goal,
                           .offset = {-goal.x, -goal.y},
                           .velocity = {},
                           .pp = static_cast<float>(cosine + (damping * natural * sine)),
                           .pv = static_cast<float>(sine),
                           .vp = static_cast<float>(-natural * natural * sine),
                           .vv = static_cast<float>(cosine - (damping * natural * sine))});
        return tc::spring(start.place, goal, {hertz, damping});
    }
    void update(std::span<PlainTween> /*tweens*/) {
        for (Plain& spring : springs) {
            const Vec2 p = spring.offset;
            const Vec2 v = spring.velocity;
            spring.offset = {(p.x * spring.pp) + (v.x * spring.pv), (p.y * spring.pp) + (v.y * spring.pv)};
            spring.velocity = {(p.x * spring.vp) + (v.x * spring.vv), (p.y * spring.vp) + (v.y * spring.vv)};
            spring.sprite->place = {spring.goal.x + spring.offset.x, spring.goal.y + spring.offset.y};
        }
    }

    std::vector<Plain> springs;
};

void require_same_sprites(const std::string& name, const Both<std::vector<Sprite>>& sprites) {
    double size = 0;
    double gap = 0;
    for (std::uint32_t i = 0; i < crowd; ++i) {
        const Sprite& ours = sprites.ours[i];
        const Sprite& peer = sprites.peer[i];
        size += std::abs(ours.place.x) + std::abs(ours.place.y);
        size += ours.tint.r;
        gap += std::abs(ours.place.x - peer.place.x) + std::abs(ours.place.y - peer.place.y);
        gap += std::abs(ours.tint.r - peer.tint.r);
    }
    require_close(name + ".values", size, size + gap, 1e-3);
}

template <class Kind>
void motions(const std::string& name) {
    Both<std::vector<Sprite>> sprites{std::vector<Sprite>(crowd), std::vector<Sprite>(crowd)};
    MeteredWorld ours;
    const auto place = ours.rt.property<Vec2>("place", [&](tc::Key key) { return &sprites.ours[key].place; });
    const auto tint = ours.rt.property<Colour>("tint", [&](tc::Key key) { return &sprites.ours[key].tint; });
    Kind motion;
    std::vector<PlainTween> tweens;
    Dice dice;
    for (std::uint32_t i = 0; i < crowd; ++i) {
        tweens.push_back({.sprite = &sprites.peer[i],
                          .ease = chosen_ease,
                          .from = {},
                          .to = {dice.between(1, 9), dice.between(1, 9)},
                          .from_tint = {},
                          .to_tint = {static_cast<std::uint8_t>(dice.below(256)), 200, 100, 255},
                          .age = 0,
                          .length = Kind::draw_length(dice)});
        ours.rt.play(motion.begin({place, tint, sprites.ours[i], tweens.back(), dice}), ours.world.agents[i]);
    }
    compare(
        name, {.items_per_call = crowd, .calls = 10, .warm_up = 8}, ours.meter,
        [&] { ours.rt.update(frame); }, [&] { motion.update(tweens); });
    require_same_sprites(name, sprites);
    require_close(name + ".running", static_cast<double>(ours.rt.count()), crowd);
}

const std::array rows{
#ifdef BENCH_HAS_TWEENY
    add_row("ref_line_tweeny", motions<TweenyLine>),
#else
    add_missing_rows({"ref_line_tweeny"}, "Tweeny"),
#endif
    add_row("ref_line", motions<Line>),
    add_row("pointer", motions<Pointer>),
    add_row("yoyo", motions<Yoyo>),
    add_row("colour", motions<Tint>),
    add_row("spring", motions<Spring>),
    add_row("path", motions<Path>),
};

}  // namespace
}  // namespace bench
