#include "gameplay/brawl.hpp"

namespace brawl {
namespace {

using namespace std::chrono_literals;

constexpr std::array<std::string_view, 7> effects{"poison", "bleed", "burn", "haste", "stun", "ice", "slow"};
constexpr std::array<std::string_view, 3> machine_names{"", "weapon", "quest"};

template <class Items>
auto& any_of(Items& items, tc::Context& ctx) {
    return items[static_cast<std::size_t>(ctx.random({}).between(0, static_cast<int>(items.size()) - 1))];
}

tc::Config config(std::uint64_t seed, std::pmr::memory_resource* memory) {
    tc::Config made;
    made.seed = seed;
    made.memory = memory;
    made.max_update_work = 100'000;
    return made;
}

}  // namespace

Brawl::Brawl(std::uint64_t seed, std::pmr::memory_resource* memory) : rt(config(seed, memory)) {
    rt.on_error([this](const tc::Error& /*error*/) { ++errors; });
    rt.register_type<Press>("Press");
    x_ = rt.variable<float>("x");
    ring_ = rt.function("ring", [this](tc::Context& ctx) { react(ctx, 1); });
    mourn_ = rt.function("mourn", [this](tc::Context& ctx) { react(ctx, 2 + ctx.key()); });
    rt.create_clock({.name = "side", .scale = 1.5});
    define_effects();
    define_machines();
    rt.every(50ms, rt.function("respawn", [this](tc::Context& ctx) { respawn(ctx); }));
    rt.every(25ms, rt.function("act", [this](tc::Context& ctx) { act(ctx); }));
}

void Brawl::define_effects() {
    const auto define = [this](std::string_view name, const tc::EffectOptions& options) {
        const auto hook = [this](int opens) {
            return [this, opens](tc::Context& ctx, const tc::EffectInfo& effect) {
                world.open_effects += opens;
                react(ctx, effect.from.integer() + static_cast<std::uint64_t>(effect.stacks + opens + 10));
            };
        };
        const tc::EffectBuilder effect =
            rt.effect(name, options).enter(hook(1)).again(hook(0)).exit(hook(-1));
        return options.period != tc::Duration() ? effect.tick(hook(0)) : effect;
    };
    define("poison", {.time = 500ms, .period = 100ms, .stacks = 3}).tag("harmful");
    define("bleed", {.time = 400ms, .period = 200ms, .stacks = 2, .again = tc::Reapply::separate})
        .tag("harmful");
    define("burn", {.time = 300ms, .period = 150ms, .again = tc::Reapply::extend, .clock = "side"})
        .play(tc::sequence(tc::wait(400ms), tc::apply_effect("poison"),
                           tc::apply_effect("slow", {.time = 150ms, .strength = 0.5}),
                           tc::remove_effect("burn")));
    define("haste", {.time = 600ms, .again = tc::Reapply::keep}).hold(2);
    define("stun", {.time = 200ms}).hold(0);
    define("ice", {.time = 250ms, .period = 125ms}).pause();
    define("slow", {.time = 300ms}).hold_by_strength();
}

void Brawl::define_machines() {
    const auto hook = [this](std::uint64_t what) {
        return [this, what](tc::Context& ctx) { react(ctx, what); };
    };
    const tc::Chart legs = rt.chart("legs");
    const auto pace = tc::sequence(tc::call(ring_), tc::to(x_, 1).over(400ms), tc::to(x_, 0).over(400ms));
    legs.state("patrol").play(pace).restart_if_interrupted().exit(hook(20)).on_end().to("patrol");
    const tc::Chart sword = rt.chart("sword");
    sword.state("idle").on<Press>().run(hook(21)).to("raise");
    sword.state("raise").defer<Press>().after(100ms).to("swing");
    sword.state("swing").defer_all({.newest = 2, .time = 250ms}).exit(hook(22)).after(200ms).to("idle");
    machines_ = {rt.define(legs), rt.define(sword)};
}

void Brawl::note(tc::Context& ctx, std::uint64_t what) {
    const auto now = static_cast<std::uint64_t>(ctx.now(ctx.root_clock()).flicks());
    for (const std::uint64_t part : {what, now, ctx.entity().integer()})
        world.story = (world.story ^ part) * 0x100'0000'01B3;
    ++world.events;
}

void Brawl::react(tc::Context& ctx, std::uint64_t what) {
    note(ctx, what);
    if (ctx.random({}).chance(0.3)) act(ctx);
}

void Brawl::respawn(tc::Context& ctx) {
    for (std::size_t i = 0; i < world.fighters.size(); ++i) {
        if (ctx.alive(world.fighters[i])) continue;
        world.fighters[i] = ctx.create({.key = i, .own_clock = true});
        ctx.on_destroy(world.fighters[i], mourn_);
    }
}

void Brawl::change_time(tc::Context& ctx, tc::Entity fighter, tc::Duration time) {
    tc::Handle& work = any_of(world.timed, ctx);
    switch (ctx.random({}).between(0, 7)) {
        case 0: work = ctx.after(time, ring_, fighter, {.owner = any_of(world.fighters, ctx)}); break;
        case 1: work = ctx.hold(ctx.clock_of(fighter), 0.5, time); break;
        case 2: work = ctx.effect_of(fighter, any_of(effects, ctx)).work; break;
        case 3: ctx.restart(work); break;
        case 4: ctx.extend(work, time); break;
        case 5: ctx.pause(work) || ctx.resume(work); break;
        case 6: ctx.cancel(work); break;
        default: note(ctx, static_cast<std::uint64_t>(ctx.time_left(work).value_or(0s).flicks()));
    }
}

void Brawl::act(tc::Context& ctx) {
    tc::Random dice = ctx.random({});
    const tc::Entity fighter = dice.chance(0.5) && ctx.entity() ? ctx.entity() : any_of(world.fighters, ctx);
    if (!ctx.alive(fighter)) return;
    const tc::Duration time = dice.between(0, 8) * 50ms;
    const std::string_view effect = any_of(effects, ctx);
    const std::string_view name = any_of(machine_names, ctx);
    const tc::Machine machine = any_of(machines_, ctx);
    switch (dice.between(0, 24)) {
        case 0:
        case 1:
        case 2: ctx.apply_effect(fighter, effect); break;
        case 3: ctx.apply_effect(fighter, effect, {.time = time, .strength = 0.5}); break;
        case 4: ctx.remove_effect(fighter, effect); break;
        case 5: note(ctx, ctx.remove_effects(fighter, "harmful")); break;
        case 6: ctx.pause(fighter); break;
        case 7:
        case 8:
        case 9: ctx.resume(fighter); break;
        case 10: note(ctx, ctx.use_cooldown(fighter, "dash", time) ? 30 : 31); break;
        case 11: ctx.set_charges(fighter, "dash", dice.between(1, 3)); break;
        case 12: ctx.shorten_cooldown(fighter, "dash", time); break;
        case 13:
        case 14:
            for (int i = 0; i < 3; ++i) ctx.send(fighter, Press{}, {.after = time * i / 4});
            break;
        case 15: note(ctx, ctx.cancel_pending<Press>(fighter, {.deferred = true})); break;
        case 16:
        case 17:
            if (!ctx.machine_named(fighter, name)) ctx.start(name, machine, fighter, {.owner = fighter});
            break;
        case 18: ctx.play(tc::by(x_, 1).over(time), fighter); break;
        case 19:
            dice.chance(0.3) ? ctx.destroy(fighter) : ctx.cancel(ctx.machine_named(fighter, name));
            break;
        case 20: ctx.set_cooldown_clock(fighter, "dash", ctx.clock_of(any_of(world.fighters, ctx))); break;
        default: change_time(ctx, fighter, time);
    }
}

}  // namespace brawl
