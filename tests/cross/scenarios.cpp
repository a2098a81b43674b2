#include "scenarios.hpp"

#include <tactus/chart.hpp>
#include <tactus/task.hpp>
#include <tactus/tree.hpp>

#include <cstdio>

namespace cross {
namespace {

using namespace std::chrono_literals;
using tc::Blend;
using tc::Ease;
using tc::Easing;

struct Ping {
    int hops = 0;

    void visit(tc::Visitor& v) { v("hops", hops); }
};
struct Pong {};

Thing& thing(tc::Context& ctx) {
    return ctx.game<World>().things.at(static_cast<std::size_t>(ctx.key()));
}

struct Fuse {
    tc::Duration left;

    void on_update(tc::Context& ctx, tc::Duration dt) {
        thing(ctx).count += dt.flicks();
        if ((left -= dt) <= 0s) return ctx.succeed();
        if (ctx.random().chance(0.2)) ctx.sleep(70ms);
    }
    void visit(tc::Visitor& v) { v("left", left); }
};

struct Echo {
    void operator()(tc::Context& ctx, const Ping& ping) const {
        thing(ctx).number = ctx.random().uniform(-5, 5);
        if (ctx.envelope().request) ctx.reply(Pong{});
        if (ping.hops > 0)
            ctx.send(ctx.entity(), Ping{ping.hops - 1}, {.after = ctx.random().between(0, 90) * 1ms});
    }
};

struct Thanks {
    void operator()(tc::Context& ctx, const Pong& /*pong*/) const { thing(ctx).count += ctx.now().flicks(); }
};

void easings(Stage& s) {
    static constexpr std::array samples{0.0F, 0.7F, 0.2F, 1.0F};
    const auto play = [&](const Easing& easing) {
        s.rt.play(tc::parallel(tc::to(s.place, {3.7, -1e6, 1e-20}).over(2900ms).ease(easing),
                               tc::by(s.wide, 1e9).over(2700ms).ease(easing)),
                  s.next());
    };
    for (int ease = 0; ease < tc::ease_count; ++ease) play(static_cast<Ease>(ease));
    for (const auto mode :
         {tc::EaseMode::in, tc::EaseMode::out, tc::EaseMode::in_out, tc::EaseMode::out_in}) {
        play(Easing::back(mode, 3));
        play(Easing::elastic(mode, 1.5F, 0.2F));
    }
    for (const auto jump : {tc::StepJump::start, tc::StepJump::end, tc::StepJump::none, tc::StepJump::both})
        play(Easing::steps(7, jump));
    play(Easing::bezier(0.2F, -0.5F, 0.6F, 1.4F));
    play(Easing::sampled(samples));
    s.rt.play(tc::to(s.number, 1e-39F).from(3e-38F).over(2s), s.next());
}

// Enough of each easing to fill every lane of the widest vectors.
void crowd(Stage& s) {
    static constexpr std::array eases{Ease::linear,     Ease::sine_in_out, Ease::circ_out,
                                      Ease::elastic_in, Ease::bounce_out,  Ease::back_out_in};
    for (std::size_t i = 0; i < 25 * eases.size(); ++i) {
        const auto number = static_cast<int>(i);
        s.rt.play(
            tc::to(s.place, {number, -7, 300}).over(1s + (number * 13ms)).ease(eases.at(i % eases.size())),
            s.next());
    }
}

void motions(Stage& s) {
    const auto play = [&](const auto& step) { return tc::Handle(s.rt.play(step, s.next())); };
    for (const Blend blend : {Blend::linear, Blend::linear_light, Blend::oklab}) {
        play(tc::to(s.colour, {10, 200, 255, 40}).from({250, 20, 3, 255}).blend(blend).over(2500ms));
    }
    for (const Blend blend : {Blend::degrees, Blend::degrees_increasing, Blend::degrees_decreasing,
                              Blend::radians, Blend::radians_increasing, Blend::radians_decreasing}) {
        play(tc::to(s.number, 5).from(355).blend(blend).over(2600ms));
    }
    play(tc::sequence(tc::to(s.turn, {0.5, 0.5, -0.5, 0.5}).at_speed(1.5),
                      tc::by(s.turn, {0, 0.6, 0, 0.8}).over(1s)));
    play(tc::to(s.count, std::int64_t{1} << 60).over(2800ms).ease(Ease::sine_in));
    play(tc::to(s.place, {5, 0, 2}).jump({0, 2, 0}, 3).at_speed(2));
    play(tc::bezier(s.place, {{0, 0, 0}, {1, 4, 0}, {3, -2, 1}, {5, 0, 7}}).constant_speed().over(2900ms));
    play(tc::spline(s.place, {{0, 0, 0}, {1, 4, 0}, {3, -2, 1}}).closed().relative().at_speed(6));
    play(tc::keyframes(s.number, {{1s, 4, Ease::bounce_out}, {2500ms, -3, Ease::circ_in}}));
    for (const double damping : {0.2, 1.0, 2.5})
        play(tc::spring(s.place, {1, 2, 3}, {.frequency = 1.3, .damping = damping}));
    play(tc::parallel(tc::to(s.place, {9, 9, 9}).over(2s), tc::shake(s.place, {1, 1, 0}).over(2400ms),
                      tc::punch(s.place, {0, 2, 1}).over(2200ms),
                      tc::additive(s.place.component(2), 3).over(2600ms)));
    play(tc::parallel(tc::blink(s.number, 7, 5).over(2300ms), tc::flipbook(s.count, 2, 11).over(2700ms)));
    const tc::Entity leader = s.next();
    const tc::Handle led = s.rt.play(tc::spring(s.place, {4, 4, 4}, {.damping = 0.3}), leader);
    play(tc::follow(s.place, leader).at_speed(2));
    play(tc::follow(s.place, leader).over(2500ms).ease(Ease::quad_in));
    s.rt.update(300ms);
    s.rt.retarget(led, s.place, {-6, 1, 0});
}

void blended_motions(Stage& s) {
    const auto play = [&](const auto& step) { return tc::Handle(s.rt.play(step, s.next())); };
    play(tc::spline(s.number, {330.0F, 20.0F, 170.0F}).blend(Blend::degrees).closed().over(2900ms));
    play(tc::spring(s.colour, {10, 200, 255, 40}, {.frequency = 0.7}).blend(Blend::oklab));
    play(
        tc::to(s.colour, {10, 200, 255, 4}).from({250, 20, 3, 255}).blend(Blend::premultiplied).over(2500ms));
    play(tc::parallel(
        tc::spline(s.turn, {{0, 0, 0, 1}, {0.5, 0.5, -0.5, 0.5}, {0, 0.6F, 0, -0.8F}}).at_speed(1.5),
        tc::shake(s.turn, {0.6F, 0, 0, 0.8F}).over(2400ms), tc::shift(s.turn, {0, 0, 0.6F, -0.8F}).over(1s)));
    play(tc::parallel(tc::spline(s.place, {{0, 0, 0}, {1, 4, 0}, {1, 4.5, 1}}).centripetal().over(2s),
                      tc::at(1s, tc::spring(s.place, {1, 2, 3}).inherit_velocity())));
    const std::array aimed{play(tc::to(s.place, {5, 0, 2}).at_speed(2).ease(Ease::sine_in)),
                           play(tc::to(s.place, {5, 0, 2}).at_speed(2).ease(Ease::elastic_out))};
    s.rt.update(300ms);
    for (const tc::Handle one : aimed) s.rt.retarget(one, s.place, {-3, 1, 0}, tc::Keep::speed);
}

void structure(Stage& s) {
    const auto hop = tc::sequence(tc::by(s.number, 1.1F).over(170ms).ease(Ease::back_out), tc::call(s.stir),
                                  tc::mark("hop"), tc::wait(60ms));
    const auto play = [&](const auto& step, const tc::PlayOptions& options = {}) {
        return tc::Handle(s.rt.play(step, s.next(), options));
    };
    for (const auto mode : {tc::RepeatMode::restart, tc::RepeatMode::yoyo, tc::RepeatMode::flip})
        play(tc::repeat_forever(hop, mode), {.speed = 0.77});
    play(tc::repeat(
        tc::fallback(tc::wait_for<Ping>().timeout(300ms), tc::sequence(tc::send(Ping{}).after(400ms), hop)),
        9));
    play(tc::repeat_forever(
        tc::race(tc::sequence(tc::wait(90ms), tc::wait_until(s.coin)), tc::process(Fuse{200ms}))));
    play(tc::repeat_forever(tc::if_else(s.coin, hop, tc::repeat_until(tc::at(30ms, hop), s.coin))));
    const std::array row{s.next(), s.next(), s.next()};
    play(tc::stagger(row, 800ms, tc::repeat(hop, 4)));
    const tc::Param<Vec3> goal{"goal"};
    play(s.rt.define("go", tc::to(s.place, goal).at_speed(1)).with(goal, {1, 2, 1}));
    const std::array steered{play(tc::repeat(hop, 12)), play(tc::repeat(hop, 12), {.keep = true}),
                             play(tc::repeat(hop, 12))};
    s.rt.update(500ms);
    s.rt.finish(steered[0]);
    s.rt.seek(steered[1], 2s);
    s.rt.reverse(steered[1]);
    s.rt.pause(steered[2]);
}

void behaviour(Stage& s) {
    const tc::Clock slow = s.rt.create_clock({.scale = 0.37});
    const tc::Clock fast = s.rt.create_clock({.parent = slow, .scale = 4.1});
    const tc::Handle timer = s.rt.after(900ms, s.stir, s.next());
    s.rt.chain(timer, s.rt.hold(slow, 0.3, 700ms));
    const tc::Entity group = s.next();
    for (const tc::Clock clock : {tc::Clock(), slow, fast}) {
        const tc::Entity entity = s.next();
        s.rt.join(group, entity);
        s.rt.on(entity, Echo{}, {.clock = clock});
        s.rt.subscribe(Thanks{}, {.owner = entity});
        s.rt.every(130ms, s.stir, entity, {.clock = clock});
        s.rt.attach(Fuse{700ms}, entity, {.clock = clock}).then(Fuse{900ms}).on_end(s.stir);
        s.rt.start(s.walker, entity, {.clock = clock});
        s.rt.request(entity, Ping{3}, Thanks{}, {.timeout = 1s, .from = group});
    }
    s.rt.send(group, Ping{40}, {.after = 250ms});
    s.rt.publish(Pong{}, {.after = 2100ms, .clock = fast});
}

tc::Task<int> dawdle(tc::Context ctx) {
    const int time = ctx.random().between(10, 200);
    co_await ctx.wait(time * 1ms);
    co_return time;
}

void tasks(Stage& s) {
    const auto task = [&s](tc::Context ctx) -> tc::Task<> {
        for (;;) {
            const int time = co_await dawdle(ctx);
            thing(ctx).count += time;
            co_await ctx.play(tc::by(s.number, 0.3F).over(50ms).ease(Ease::expo_in));
            co_await tc::any(dawdle(ctx), ctx.receive<Ping>(), ctx.frames(3));
        }
    };
    for (int i = 0; i < 3; ++i) {
        const tc::Entity entity = s.next();
        s.rt.spawn(task, entity);
        s.rt.send(entity, Ping{}, {.after = i * 410ms});
    }
}

struct Quest {
    std::int64_t score = 0;

    void visit(tc::Visitor& v) { v("score", score); }
    static tc::Task<std::int64_t> rest(tc::Durable ctx) {
        co_await ctx.wait(ctx.random().between(10, 200) * 1ms);
        co_return ctx.now().flicks();
    }
    tc::DurableTask operator()(tc::Durable ctx) {
        for (int round = 0; round < 7; ++round) {
            const Thing seen = ctx.once("look", [](tc::Context& c) { return thing(c); });
            const float stride = ctx.random().uniform(-5, 5);
            co_await tc::by(ctx.find_property<float>("number"), stride).over(50ms).ease(Ease::expo_in);
            ctx.send(ctx.entity(), Ping{round}, {.after = 100ms});
            const auto first = co_await tc::any(rest(ctx), ctx.receive<Ping>(), ctx.frames(3));
            score += first.index() == 0 ? std::get<0>(first) : seen.count % 1000;
            if (first.index() == 1 && ctx.patched("hops")) score += std::get<1>(first)->hops;
            ctx.once([this, seen](tc::Context& c) {
                thing(c).count = score;
                thing(c).place.x = seen.number;
            });
        }
        co_await ctx.checkpoint();
    }
};

void durable_tasks(Stage& s) {
    for (int i = 0; i < 3; ++i) s.rt.spawn(Quest{i}, s.next());
}

// Trees that put their entities under effects, and machines that buffer and begin again.
void gameplay(Stage& s) {
    const auto harm =
        tc::random(tc::apply_effect("venom"), tc::apply_effect("haste"), tc::apply_effect("ice"));
    const auto strike = tc::cooldown("strike", 170ms, tc::sequence(harm, tc::send(Ping{}), tc::wait(20ms)));
    const auto shove = tc::sequence(tc::by(s.place, {0, 1, 0}).over(60ms), tc::wait(40ms));
    for (int i = 0; i < 3; ++i) {
        const tc::Entity fighter = s.rt.create({.key = s.world.used++, .own_clock = true});
        s.rt.set_charges(fighter, "strike", i + 1);
        s.rt.play(tc::loop(tc::priority(tc::when(s.coin, strike), shove).every(90ms).spread()), fighter);
        s.rt.start("legs", s.rt.find_machine("pacer"), fighter);
        s.rt.on_destroy(fighter, s.stir);
    }
}

}  // namespace

Stage::Stage() : rt({.game = &world, .seed = 2026}) {
    const auto field = [this]<class T>(const char* name, T Thing::* member, Blend blend = Blend::standard) {
        return rt.property<T>(
            name,
            [this, member](tc::Key key) { return &(world.things.at(static_cast<std::size_t>(key)).*member); },
            blend);
    };
    number = field("number", &Thing::number);
    wide = field("wide", &Thing::wide);
    count = field("count", &Thing::count);
    place = field("place", &Thing::place);
    colour = field("colour", &Thing::colour);
    turn = field("turn", &Thing::turn, Blend::quaternion);
    rt.on_error([this](const tc::Error& error) {
        std::fprintf(stderr, "%.*s\n", static_cast<int>(error.message.size()), error.message.data());
        ++errors;
    });
    rt.register_type<Ping>("ping");
    rt.register_type<Pong>("pong");
    rt.register_type<Fuse>("fuse");
    rt.register_type<Echo>("echo");
    rt.register_type<Thanks>("thanks");
    rt.register_type<Quest>("quest");
    stir =
        rt.function("stir", [](tc::Context& ctx) { thing(ctx).count += ctx.random().between(-1000, 1000); });
    coin = rt.function("coin", [](tc::Context& ctx) { return ctx.random().chance(0.4); });

    tc::Chart chart = rt.chart("walker");
    const tc::State awake = chart.state("awake").parallel();
    const tc::State legs = awake.state("legs");
    legs.state("out").play(tc::by(place, {1, 0.3, 0}).at_speed(5)).on_success().to("back");
    legs.state("back").enter(stir).when(coin).to("out");
    awake.state("ears").on<Ping>().only_if(coin).push("dazed");
    chart.state("dazed").defer<Ping>().after(110ms).pop();
    walker = rt.define(chart);

    const tc::Chart pacer = rt.chart("pacer");
    pacer.root().play(tc::repeat_forever(tc::by(place, {1, 0, 0}).over(300ms))).restart_if_interrupted();
    pacer.state("alert").on<Ping>().run(stir).to("busy");
    pacer.state("busy").defer<Ping>({.newest = 1, .time = 150ms}).after(250ms).to("alert");
    rt.define(pacer);
    rt.effect("venom", {.time = 500ms, .period = 70ms, .stacks = 3, .again = tc::Reapply::separate})
        .tick(stir);
    rt.effect("haste", {.time = 200ms, .again = tc::Reapply::extend}).hold(1.7);
    rt.effect("ice", {.time = 110ms}).pause();
}

tc::Entity Stage::next() {
    return rt.create({.key = world.used++});
}

void Stage::run_to(tc::Duration time) {
    while (rt.now() < time) {
        rt.update(std::min(time - rt.now(), tc::Duration::from_flicks(rt.random().between(1, 70'000'000))));
        world.digest = rt.hash(world);
    }
}

std::span<const Scenario> scenarios() {
    static constexpr std::array all{Scenario{"easings", easings, true},
                                    Scenario{"motions", motions, true},
                                    Scenario{"blended_motions", blended_motions, true},
                                    Scenario{"structure", structure, true},
                                    Scenario{"behaviour", behaviour, true},
                                    Scenario{"tasks", tasks, false},
                                    Scenario{"durable_tasks", durable_tasks, true},
                                    Scenario{"gameplay", gameplay, true},
                                    Scenario{"crowd", crowd, true}};
    return all;
}

}  // namespace cross
