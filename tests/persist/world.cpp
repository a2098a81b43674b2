// Each random number is drawn in a statement of its own, or in braces: compilers order arguments differently.

#include "persist/world.hpp"

#include "persist/saga.hpp"

#include <tactus/task.hpp>

namespace world {
namespace {

using namespace std::chrono_literals;

World& world_of(const tc::Context& ctx) {
    return ctx.game<World>();
}

void note(tc::Context& ctx, std::uint64_t what) {
    world_of(ctx).note(ctx, what);
}

// Keeps a forged number from overflowing.
std::uint64_t bits(std::int64_t number) {
    return static_cast<std::uint64_t>(number);
}

struct Burner {
    std::uint32_t frames = 0;
    std::string name;

    void on_init(tc::Context& ctx) const { note(ctx, name.size()); }
    void on_update(tc::Context& ctx, tc::Duration dt) {
        note(ctx, bits(dt.flicks()));
        if (frames-- == 0) return ctx.random().chance(0.7) ? ctx.succeed() : ctx.fail();
        if (ctx.random().chance(0.2)) ctx.sleep(70ms);
    }
    static void on_success(tc::Context& ctx) { note(ctx, 1); }
    static void on_abort(tc::Context& ctx) { note(ctx, 2); }
    void visit(tc::Visitor& v) { v("frames", frames)("name", name); }
};

struct Reader {
    std::uint64_t read = 0;

    void operator()(tc::Context& ctx, const Letter& letter) {
        for (const int number : letter.numbers) read += bits(number);
        note(ctx, read + letter.text.size());
    }
    void visit(tc::Visitor& v) { v("read", read); }
};

struct Patrol {
    std::uint32_t laps = 0;

    tc::RestartingTask operator()(tc::Context ctx) {
        for (; laps < 8; ++laps) {
            ctx.after(1s, [] {});
            co_await tc::any(ctx.receive<Ping>(), 150ms);
            note(ctx, laps);
        }
    }
    void visit(tc::Visitor& v) { v("laps", laps); }
};

struct Mind {
    std::uint32_t entries = 0;
    void visit(tc::Visitor& v) { v("entries", entries); }
};

constexpr tc::Param<Point> spot{"spot"};
constexpr tc::Param<tc::Entity> other{"other"};
constexpr tc::Param<tc::Duration> pace{"pace"};
constexpr tc::Param<Letter> mail{"mail"};

}  // namespace

World::World(const Options& options)
    : rt({.game = this, .seed = options.seed, .max_update_work = 20'000}),
      tasks_(options.tasks),
      patches_(options.patches),
      sagas_(options.sagas) {
    rt.on_error([this](const tc::Error& error) { last_error = error.message; });
    rt.on_mark([](tc::Context& ctx, std::string_view name) { world::note(ctx, name.size()); });
    define_names(options.reversed);
    define_actions();
    define_machine(0);
}

void World::define_names(bool reversed) {
    const auto first = [&] {
        rt.register_type<Ping>("Ping");
        rt.register_type<Burner>("Burner");
        rt.register_type<Mind>("Mind");
        position_ = rt.property<Point>("position",
                                       [this](tc::Key key) { return &data.positions[key % Data::bodies]; });
    };
    if (!reversed) first();
    bell_ = rt.signal("bell");
    rt.register_type<Letter>("Letter");
    rt.register_type<Answer>("Answer");
    rt.register_type<Reader>("Reader");
    rt.register_type<Patrol>("Patrol");
    register_sagas(rt);
    glow_ = rt.property<float>("glow", [this](tc::Key key) { return &data.glows[key % Data::bodies]; });
    if (reversed) first();

    wobbly_ = rt.register_easing("wobbly", [](float t) { return t * t; });
    tick_ = rt.function("tick", [](tc::Context& ctx) {
        world::note(ctx, 3);
        if (ctx.random().chance(0.25)) world_of(ctx).act(ctx);
    });
    coin_ = rt.function("coin", [](tc::Context& ctx) { return ctx.random().chance(0.3); });
    is_even_ = rt.function("is_even", [](const Ping& ping) { return ping.value % 2 == 0; });
    goal_ = rt.function("goal", [] { return Point{3, 4}; });
    on_ping_ = rt.function("on_ping", [](tc::Context& ctx, const Ping& ping) {
        const tc::Envelope envelope = ctx.envelope();
        world::note(ctx, bits(ping.value) + bits(envelope.sent.flicks()) + envelope.from.integer());
        if (envelope.request) ctx.reply(Answer{0.5});
    });
    on_answer_ = rt.function("on_answer", [](tc::Context& ctx, const Answer& answer) {
        world::note(ctx, answer.value > 0 ? 4 : 5);
    });
    on_end_ = rt.function("on_end", [](tc::Context& ctx, tc::Outcome outcome) {
        world::note(ctx, (static_cast<std::uint64_t>(outcome.status) * 8) +
                             static_cast<std::uint64_t>(outcome.reason));
    });
}

void World::define_actions() {
    const auto hop =
        tc::sequence(tc::by(position_, {1, 0}).over(120ms).ease(tc::Ease::cubic_out), tc::call(tick_),
                     tc::parallel(tc::to(glow_, 1.0F).over(90ms).ease(wobbly_), tc::wait(150ms)));
    rt.define("errand", tc::sequence(tc::to(position_, spot).over(pace), tc::send(other, mail).after(50ms),
                                     tc::mark("sent"), tc::follow(position_, other).over(100ms)));
    actions_ = {
        rt.define("hop", hop),
        rt.define("yoyo", tc::repeat(hop, 3, tc::RepeatMode::yoyo)),
        rt.define("flip", tc::repeat_forever(tc::from(glow_, 2.0F).over(130ms), tc::RepeatMode::flip)),
        rt.define("listen",
                  tc::race(tc::wait_for(is_even_), tc::wait_for(bell_), tc::wait_until(coin_), tc::wait(1s))),
        rt.define("try", tc::fallback(tc::process(Burner{2, "step"}),
                                      tc::if_else(coin_, tc::send(Ping{8}), tc::set(glow_, 0.0F)))),
        rt.define("jolt",
                  tc::parallel(tc::shake(position_, {1, 1}).over(200ms), tc::punch(glow_, 2.0F).over(250ms))),
        rt.define("settle", tc::sequence(tc::spring(glow_, 5.0F, {.frequency = 6}),
                                         tc::blink(glow_, 0.0F, 2).over(100ms))),
        rt.define("tour",
                  tc::sequence(tc::spline(position_, {{1, 2}, {4, 0}, {2, 2}}).constant_speed().over(300ms),
                               tc::bezier(position_, {{0, 3}, {1, 1}}).over(100ms),
                               tc::to(position_, {0, 0}).jump({0, 1}, 2).at_speed(9.0))),
        rt.define("chase", tc::repeat_until(tc::follow(position_, goal_).over(80ms), coin_)),
    };
}

void World::define_machine(int number) {
    edition = number;
    const auto count = [](tc::Context& ctx) { world::note(ctx, ++ctx.data<Mind>().entries); };
    const tc::Chart chart = rt.chart<Mind>("guard");
    chart.root().on(bell_).push("startled");
    const tc::State duty = chart.state("duty").exit(count);
    duty.state("resume").history(tc::History::deep);
    duty.state("walk").enter(count).play("hop").on_success().to("look").on_fail().to("look");
    duty.state("look").update(count).defer<Letter>().after(200ms).to("walk").on<Ping>().to("alert");
    const tc::State alert = chart.state("alert").parallel().after(400ms).to("resume");
    const tc::State legs = alert.state("legs").update(count);
    legs.state("run").attach(Burner{3, "run"}).on_success().to("stand");
    legs.state("stand").on(on_ping_);
    const tc::State eyes = alert.state("eyes");
    eyes.state("wide").update(count).when(coin_).to("narrow");
    eyes.state("narrow").enter(count).after(50ms).back();
    chart.state("startled").defer_all().after(120ms).pop();
    if ((number & 1) != 0)
        duty.after(900ms).named("shift").to("startled").always().only_if(coin_).to("alert");
    if ((number & 2) != 0) eyes.play("hop").after(300ms).to("shut").state("shut").after(80ms).to("wide");
    machine_ = rt.define(chart);
}

void World::note(tc::Context& ctx, std::uint64_t what) {
    ++data.events;
    if (on_note) on_note(ctx, what);
    for (const std::uint64_t word : {what, bits(ctx.now().flicks()), ctx.entity().integer(),
                                     ctx.handle().integer(), ctx.random().bits()})
        data.digest = ((data.digest ^ word) * 0x9E37'79B9'7F4A'7C15U) + (data.digest >> 31);
}

void World::step() {
    for (int count = pick(6); count > 0; --count) act(rt);
    if (pick(4) != 0) rt.update(std::chrono::milliseconds(5 * pick(14)));
}

void World::act(tc::Controller& caller) {
    const auto body = static_cast<std::size_t>(pick(Data::bodies));
    const tc::Entity entity = data.entities[body];
    if (patches_ && pick(25) == 0) return patch();
    const int choice = pick(20);
    if (!rt.alive(entity) || choice < 2) return rearrange(caller, body);
    if (choice < 7) return send(caller, entity);
    if (choice < 11 || rt.count(tc::Select().of(tc::WorkKind::any)) > 60)
        return control(caller, any(data.work));

    tc::Options options;
    if (const tc::Handle owner = any(data.work); pick(5) == 0 && rt.alive(owner)) options.owner = owner;
    if (const tc::Entity owner = any(data.entities); pick(8) == 0) options.owner = owner;
    if (pick(5) == 0) options.clock = any(data.clocks);
    if (pick(4) == 0) options.tag = pick(2) == 0 ? "red" : "blue";
    const tc::Handle work =
        choice < 15 ? play(starter(caller), entity, options) : start(starter(caller), entity, options);
    if (pick(6) == 0) caller.chain(any(data.work), work);
    any(data.work) = work;
}

// Only the scope with a name gets its work back from a load, so only that one is cancelled.
void World::patch() {
    pick(3) == 0 ? scopes_[0].cancel() : define_machine(pick(4));
}

tc::Starter& World::starter(tc::Controller& caller) {
    if (patches_ && pick(4) == 0) return any(scopes_);
    return caller;
}

tc::Handle World::start(tc::Starter& caller, tc::Entity entity, const tc::Options& options) {
    const tc::Duration time = some_time();
    const int number = pick(9);
    if (sagas_ != Sagas::none && number < 5)
        return spawn_saga(caller, rt.random().bits(), sagas_ == Sagas::plain, entity, options);
    switch (pick(tasks_ ? 13 : 12)) {
        case 0: return caller.after(time, tick_, entity, options);
        case 1: return caller.every(tc::Interval(time + 20ms).times(number + 1), tick_, entity, options);
        case 2: return caller.every(tc::Interval(time + 5ms).without_catching_up(), tick_, options);
        case 3:
            return caller.attach(
                Burner{static_cast<std::uint32_t>(number), "a name too long to lie inside its string"},
                entity, options);
        case 4: return caller.hold(any(data.clocks), number * 0.25, time, options);
        case 5: return caller.on(entity, on_ping_, options);
        case 6:
            return number < 5 ? caller.on(entity, Reader{}, options)
                              : caller.on(entity, bell_, tick_, options);
        case 7: return caller.subscribe(on_ping_, options);
        case 8:
            return caller.request(entity, Ping{number}, on_answer_,
                                  {.timeout = time, .from = any(data.entities)});
        case 9:
            return number < 6 ? caller.on_end(any(data.work), on_end_, options)
                              : caller.on_start(any(data.work), tick_, options);
        case 12: return caller.spawn(Patrol{}, entity, options);
        default: return caller.start(machine_, entity, Mind{}, options);
    }
}

tc::Handle World::play(tc::Starter& caller, tc::Entity entity, const tc::Options& options) {
    const tc::PlayOptions how{options.owner,          options.clock, options.tag,
                              pick(5) == 0 ? 1.5 : 1, pick(3) == 0,  pick(8) == 0};
    const tc::Duration time = some_time();
    const tc::Entity second = any(data.entities);
    const auto value = static_cast<float>(pick(9));
    if (pick(4) == 0)
        return caller.play(tc::to(glow_, value).over(time).ease(tc::Ease::back_in_out), entity, how);
    if (pick(8) == 0)
        return caller.play(tc::stagger(std::array{entity, second}, 30ms, tc::by(glow_, value).over(time)),
                           entity, how);
    if (pick(10) != 0) return caller.play(any(actions_), entity, how);
    const tc::Action action = rt.find_action("errand");
    const Letter letter{"a text too long to lie inside its string", {1, 2}};
    return caller.play(
        action.with(spot, Point{value, 1}).with(other, second).with(pace, time).with(mail, letter), entity,
        how);
}

void World::send(tc::Controller& caller, tc::Entity entity) {
    tc::SendOptions options{.from = any(data.entities), .after = some_time(), .skip_sender = pick(4) == 0};
    if (pick(4) == 0) options.merge = static_cast<tc::Merge>(pick(4));
    if (pick(8) == 0) options.clock = any(data.clocks);
    const Ping ping{pick(100)};
    switch (pick(8)) {
        case 0: data.message = caller.publish(ping, options); break;
        case 1: data.message = caller.send(entity, bell_, options); break;
        case 2: data.message = caller.send(entity, Letter{"dear guard", {ping.value, 7}}, options); break;
        case 3: caller.cancel(data.message); break;
        case 4: caller.deliver(entity, ping); break;
        case 5:
            caller.for_each_pending(entity, [&](const tc::Pending& pending) {
                data.digest += pending.id.integer() * ++data.events;
            });
            break;
        default: data.message = caller.send(entity, ping, options);
    }
}

void World::control(tc::Controller& caller, tc::Handle work) {
    const tc::Duration time = some_time();
    data.digest += static_cast<std::uint64_t>(caller.status(work));
    if (sagas_ != Sagas::none && pick(3) == 0)
        return void(pick(2) == 0 ? caller.skip(work) : caller.resume(work));
    switch (pick(14)) {
        case 0: caller.cancel(work); break;
        case 1: caller.cancel(work, tc::When::next_update); break;
        case 2:
        case 3: caller.pause(work); break;
        case 4: caller.resume_all(tc::Select().of(tc::WorkKind::any)); break;
        case 5: caller.set_speed(work, 0.5 + (pick(4) * 0.75)); break;
        case 6: caller.cancel_all(tc::tagged("red").of(tc::WorkKind::any)); break;
        case 7: any(data.work) = caller.detach(work); break;
        case 8: caller.finish(work); break;
        case 9: caller.seek(work, time); break;
        case 10: caller.reverse(work); break;
        case 11: caller.retarget(work, glow_, 7.0F); break;
        case 12: caller.change_to(any(data.entities), "alert"); break;
        default: caller.pause(caller.machine_of(any(data.entities)));
    }
}

void World::rearrange(tc::Controller& caller, std::size_t body) {
    tc::Entity& entity = data.entities[body];
    tc::Clock& clock = any(data.clocks);
    const tc::Entity second = any(data.entities);
    if (!rt.alive(entity)) {
        const tc::Owner owner = pick(4) == 0   ? tc::Owner(second)
                                : pick(8) == 0 ? tc::Owner(any(data.work))
                                               : tc::Owner();
        entity = rt.create({.name = body % 2 == 0 ? "guard" : "",
                            .key = body,
                            .owner = owner,
                            .clock = pick(2) == 0 ? clock : tc::Clock()});
        return;
    }
    if (!rt.alive(clock)) {
        const tc::Clock parent = any(data.clocks);
        clock = rt.create_clock(
            {.name = "clock", .parent = rt.alive(parent) ? parent : tc::Clock(), .scale = 0.7});
        return;
    }
    switch (pick(10)) {
        case 0: caller.destroy(entity); break;
        case 1: pick(3) == 0 ? caller.destroy(clock) : caller.pause(clock); break;
        case 2:
        case 3: caller.resume(clock); break;
        case 4: caller.set_scale(clock, pick(7) / 3.0); break;
        case 5: caller.advance(clock, some_time()); break;
        case 6: caller.leave(entity, second); break;
        default: caller.join(entity, second);
    }
}

}  // namespace world
