#include "skirmish/skirmish.hpp"

#include <tactus/tactus.hpp>
#include <tactus/task.hpp>

#include <utility>

namespace skirmish {
namespace {

struct Fight {};
struct Incoming {};  // a fireball's warning to its target
struct Blast {};     // its arrival
struct Help {};
struct Arrived {};
struct StandDown {
    tc::Entity helper;
};
struct Healed {};
struct Charge {};

struct Recruit {
    const char* name;
    const char* duty;
    glm::vec2 post;
};
const std::array<Recruit, squad_size> roster{{{"Bram", "guarding", {620, 400}},
                                              {"Cora", "patrolling", {500, 560}},
                                              {"Dunn", "dozing", {270, 440}},
                                              {"Edda", "guarding", {110, 560}}}};

// The data of a soldier's machine.
struct Soldier {
    tc::Entity patient;
    void visit(tc::Visitor& v) { v("patient", patient); }
};

void say(tc::Context& ctx, tc::Entity who, std::string text) {
    ctx.game<Battle>().listener({ctx.now(ctx.root_clock()), std::string(ctx.name(who)), std::move(text)});
}

auto says(const char* text) {
    return [text](tc::Context& ctx) { say(ctx, ctx.entity(), text); };
}

// ---- The cutscene and the wizard

tc::Entity actor(tc::Durable ctx, std::size_t number) {
    return ctx.once([number](tc::Context& c) { return c.game<Battle>().actors[number].entity; });
}

// A skip runs the rest of the cutscene at once, and its lines are left out.
void recite(tc::Durable ctx, std::size_t speaker, const char* line) {
    ctx.once([speaker, line](tc::Context& c) {
        if (!c.skipping()) say(c, c.game<Battle>().actors[speaker].entity, line);
    });
}

// It is durable, so the game can be saved or rewound in the middle of it.
tc::DurableTask opening(tc::Durable ctx) {
    co_await tc::to(ctx.find_property<float>("level"), 1).over(500ms).ease(tc::Ease::cubic_out);
    for (std::size_t i = 0; i < squad_size; ++i) {
        ctx.play(tc::to(ctx.find_property<glm::vec2>("position"), roster[i].post).over(2500ms),
                 actor(ctx, i));
    }
    recite(ctx, 0, "We camp here. Dunn, stay awake this time.");
    co_await 2500ms;
    recite(ctx, wizard, "You are camping on my herb garden.");
    co_await 2s;
    recite(ctx, 0, "To your posts!");
    co_await 1s;
    ctx.once([](tc::Context& c) {
        if (c.skipping()) say(c, c.entity(), "The cutscene is skipped.");
        c.send(c.game<Battle>().squad, Fight{});
    });
}

tc::Task<> cast(tc::Context ctx, std::size_t soldier) {
    const Battle& battle = ctx.game<Battle>();
    const tc::Entity target = battle.actors[soldier].entity;
    const tc::Entity ball = battle.actors[fireball].entity;
    const auto raise = tc::to(battle.level, 1).over(800ms).ease(tc::Ease::back_out);

    ctx.set(ball, battle.position, ctx.value(ctx.entity(), battle.position) + glm::vec2(-40, -70));
    co_await tc::parallel(raise, raise.on(ball));
    say(ctx, ctx.entity(), "Catch, " + std::string(ctx.name(target)) + "!");
    ctx.play(tc::to(battle.level, 0).over(300ms));
    ctx.send(target, Incoming{}, {.from = ball, .after = 300ms});
    const auto flight = tc::to(battle.position, ctx.value(target, battle.position)).jump({0, -90}).over(1s);
    co_await ctx.play(tc::sequence(flight, tc::send(target, Blast{}), tc::set(battle.level, 0)), ball);
}

tc::Task<> attack(tc::Context ctx) {
    const Battle& battle = ctx.game<Battle>();
    co_await 1s;
    for (std::size_t soldier = 0; soldier < 3; ++soldier) {
        co_await cast(ctx, soldier);
        co_await 1200ms;
    }
    co_await 4s;
    co_await cast(ctx, 2);  // Dunn again, who is awake by now
    co_await 1200ms;
    say(ctx, ctx.entity(), "Bother. That was my last one.");
    ctx.send(battle.squad, Charge{}, {.after = 1s});
    co_await ctx.receive<Arrived>();
    say(ctx, ctx.entity(), "Keep the parsley, then!");
    co_await tc::by(battle.position, {0, -700}).over(900ms).ease(tc::Ease::back_in);
    ctx.destroy(ctx.entity());
}

// ---- The soldiers

auto run_to(tc::Context& ctx, glm::vec2 goal) {
    return tc::to(ctx.game<Battle>().position, goal).at_speed(170);
}

tc::Handle go_to_post(tc::Context& ctx) {
    return ctx.play(run_to(ctx, roster[ctx.key()].post));
}

tc::Handle patrol(tc::Context& ctx) {
    const glm::vec2 post = roster[ctx.key()].post;
    const auto leg = [&](float x) {
        return tc::sequence(run_to(ctx, post + glm::vec2(x, 0)), tc::wait(400ms));
    };
    return ctx.play(tc::repeat_forever(tc::sequence(leg(0), leg(180))));
}

// The hold goes by the root clock, and so does the shake, which plays on while all else stands still.
void hit_stop(tc::Context& ctx) {
    const Battle& battle = ctx.game<Battle>();
    ctx.hold(battle.clock, 0, 250ms);
    ctx.play(tc::shake(battle.position, {14, 10}).over(500ms), battle.actors[camera].entity,
             {.clock = ctx.root_clock()});
}

void call_for_help(tc::Context& ctx) {
    say(ctx, ctx.entity(), "I'm hit! Help!");
    ctx.send(ctx.game<Battle>().squad, Help{}, {.after = 500ms, .skip_sender = true});
}

void answer_call(tc::Context& ctx) {
    ctx.data<Soldier>().patient = ctx.envelope().from;
    say(ctx, ctx.entity(), "On my way!");
}

tc::Handle run_to_patient(tc::Context& ctx) {
    const tc::Entity patient = ctx.data<Soldier>().patient;
    const glm::vec2 beside = ctx.value(patient, ctx.game<Battle>().position) + glm::vec2(-55, 25);
    return ctx.play(tc::sequence(run_to(ctx, beside), tc::send(patient, Arrived{})));
}

void dismiss_the_rest(tc::Context& ctx) {
    const tc::Entity helper = ctx.envelope().from;
    say(ctx, ctx.entity(), std::string(ctx.name(helper)) + " is here. The rest of you, go back.");
    ctx.send(ctx.game<Battle>().squad, StandDown{helper}, {.skip_sender = true});
}

bool is_helper(tc::Context& ctx, const StandDown& order) {
    return order.helper == ctx.entity();
}

void heal(tc::Context& ctx) {
    say(ctx, ctx.entity(), "There. Only singed.");
    ctx.send(ctx.data<Soldier>().patient, Healed{});
}

tc::Handle charge(tc::Context& ctx) {
    const Actor& enemy = ctx.game<Battle>().actors[wizard];
    const glm::vec2 place = roster[ctx.key()].post * glm::vec2(0.4F, 1) + glm::vec2(740, 0);
    return ctx.play(tc::sequence(run_to(ctx, place), tc::send(enemy.entity, Arrived{})));
}

tc::Machine define_soldier(Battle& battle) {
    const tc::Chart chart = battle.runtime.chart<Soldier>("soldier");
    const auto shield = [&](float level) { return tc::to(battle.level, level).over(200ms); };
    chart.state("marching").on<Fight>().run([](tc::Context& ctx) { ctx.change_to(roster[ctx.key()].duty); });

    // The same warning gets a different answer in each state.
    const tc::State on_duty = chart.state("on duty").play(shield(0));
    on_duty.state("guarding").body(go_to_post).on<Incoming>().run(says("Shield up!")).to("blocking");
    on_duty.state("patrolling").body(patrol).on<Incoming>().run(says("Not today!")).to("dodging");
    on_duty.state("dozing").body(go_to_post).on<Incoming>().run(says("Zzz... five more minutes..."));
    on_duty.state("last duty").history();
    on_duty.on<Blast>().run(hit_stop).to("wounded");
    on_duty.on<Help>().run(answer_call).to("helping");
    on_duty.on<Charge>().to("charging");

    chart.state("blocking").play(shield(1)).defer<Help>().on<Blast>().run(says("Blocked.")).to("last duty");
    chart.state("dodging")
        .play(tc::by(battle.position, {-130, 20}).jump({0, -60}).over(500ms))
        .defer<Help>()
        .on<Blast>()
        .run(says("Missed me."))
        .to("last duty");

    // Only `calling` hears an arrival, so only the first to arrive counts.
    const tc::State wounded = chart.state("wounded");
    wounded.state("calling").enter(call_for_help).on<Arrived>().run(dismiss_the_rest).to("tended");
    wounded.state("tended").on<Healed>().run(says("I'm awake now.")).to("guarding");

    const tc::State helping = chart.state("helping").body(run_to_patient);
    helping.on<StandDown>().only_if(is_helper).to("tending");
    helping.on<StandDown>().run(says("Back to my post.")).to("last duty");
    chart.state("tending").after(2s).run(heal).to("last duty");

    chart.state("charging").body(charge).on_success().to("cheering");
    chart.state("cheering").play(tc::by(battle.position, {0, 0}).jump({0, -25}, 4).over(1600ms));
    return battle.runtime.define(chart);
}

}  // namespace

Battle::Battle(Listener story) : listener(std::move(story)), runtime({.game = this}) {
    position = runtime.property<glm::vec2>("position", [this](tc::Key key) { return &actors[key].position; });
    level = runtime.property<float>("level", [this](tc::Key key) { return &actors[key].level; });
    clock = runtime.create_clock({.name = "battle"});
    const auto enlist = [this](std::size_t key, const char* name, glm::vec2 place, tc::Clock pace) {
        actors[key] = {runtime.create({.name = name, .key = key, .clock = pace}), place};
        return actors[key].entity;
    };

    squad = runtime.create({.name = "squad", .clock = clock});
    runtime.register_type<Soldier>("Soldier");
    const tc::Machine soldier = define_soldier(*this);
    for (std::size_t i = 0; i < squad_size; ++i) {
        const tc::Entity entity = enlist(i, roster[i].name, roster[i].post - glm::vec2(450, 0), clock);
        runtime.join(squad, entity);
        runtime.start(soldier, entity);
    }
    enlist(fireball, "fireball", {}, clock);

    const tc::Started scene =
        runtime.spawn(runtime.function("opening", opening), enlist(camera, "camera", {}, {}));
    scene.then(tc::to(level, 0).over(400ms));
    cutscene = scene;
    runtime.chain(cutscene, runtime.spawn(runtime.function("attack", attack),
                                          enlist(wizard, "Wizard", {1100, 470}, clock)));
}

void Battle::skip_cutscene() {
    runtime.skip(cutscene);
}

}  // namespace skirmish
