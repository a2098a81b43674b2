// The saves in data/, which are never written again. Release 0.1.0 wrote all but version1.save, which is
// older. The events and values here are those that it gives.

#include "persist/forged_world.hpp"
#include "persist/things.hpp"

#include <tactus/task.hpp>

#include <fstream>
#include <set>
#include <sstream>

namespace {

using namespace things;
using testing::ElementsAreArray;

std::string path_of(const std::string& name) {
    return TACTUS_TEST_DATA "/" + name + ".save";
}

// Nine digits tell any two floats apart.
template <class... Words>
std::string line_of(const Words&... words) {
    std::ostringstream line;
    line.precision(9);
    ((line << ' ' << words), ...);
    return line.str().substr(1);
}

// ---- The game of work.save, actions.save and machines.save

struct Body {
    float x = 0;
    world::Point place;
    void visit(tc::Visitor& v) { v("x", x)("place", place); }
};

struct Data {
    std::array<Body, 3> bodies{};
    std::array<tc::Entity, 3> entities{};
    tc::Handle paused;
    void visit(tc::Visitor& v) { v("bodies", bodies)("entities", entities)("paused", paused); }
};

struct KeptGame {
    KeptGame();

    Data data;
    std::vector<std::string> events;
    tc::Runtime rt{{.game = this, .seed = 7}};
    tc::Scope scope{rt};
    tc::Property<float> x = rt.property<float>("x", [this](tc::Key key) { return &data.bodies.at(key).x; });
    tc::Property<world::Point> place =
        rt.property<world::Point>("place", [this](tc::Key key) { return &data.bodies.at(key).place; });
    tc::Signal bell = rt.signal("bell");
    tc::Signal order = rt.signal("order");
    tc::Function<void, bool> is_late =
        rt.function("is_late", [](tc::Context& ctx) { return ctx.now() >= 2s; });
    tc::Machine guard;
};

// An event is the time on the root clock, the entity's key, and the words.
template <class... Words>
void note(tc::Context& ctx, const Words&... words) {
    const std::string who = ctx.entity() ? "#" + std::to_string(ctx.key()) : "-";
    ctx.game<KeptGame>().events.push_back(line_of(ctx.now(ctx.root_clock()).seconds(), who, words...));
}

struct Say {
    std::string text;
    void operator()(tc::Context& ctx) const { note(ctx, text); }
    void visit(tc::Visitor& v) { v("text", text); }
};

struct Roll {
    void operator()(tc::Context& ctx) const { note(ctx, "rolls", ctx.random().between(1, 1000)); }
    void visit(tc::Visitor& /*v*/) {}
};

struct Tally {
    int total = 0;
    void operator()(tc::Context& ctx, const Hit& hit) {
        note(ctx, "hit", hit.damage, "of", total += hit.damage);
    }
    void visit(tc::Visitor& v) { v("total", total); }
};

struct Patrol {
    int lap = 0;

    tc::RestartingTask operator()(tc::Context ctx) {
        for (; lap < 3; ++lap) {
            ctx.after(10s, Say{"never"});
            co_await tc::any(ctx.receive<Purse>(), 750ms);
            note(ctx, "lap", lap);
        }
    }
    void visit(tc::Visitor& v) { v("lap", lap); }
};

struct Mind {
    int alarms = 0;
    void visit(tc::Visitor& v) { v("alarms", alarms); }
};

tc::Machine define_guard(KeptGame& game) {
    const tc::Chart chart = game.rt.chart<Mind>("guard");
    const auto state = [](const auto& parent, const std::string& name) {
        return parent.state(name).enter(Say{"enters " + name});
    };
    chart.root().on(game.bell).push("startled");
    const tc::State duty = state(chart, "duty");
    duty.on<Hit>().to("alert").on(game.order).run(Say{"obeys"});
    state(duty, "walk")
        .play(game.rt.define("stride", tc::by(game.x, 3.0F).over(700ms)))
        .on_success()
        .to("look");
    state(duty, "look").after(1500ms).to("walk");
    duty.state("as_before").history(tc::History::deep);

    const tc::State alert = state(chart, "alert").parallel();
    alert.enter([](tc::Context& ctx) { note(ctx, "alarm", ++ctx.data<Mind>().alarms); });
    alert.after(1500ms).to("as_before");
    const tc::State legs = alert.state("legs");
    state(legs, "run").attach(Fuse{600ms}).on_success().to("stand");
    state(legs, "stand");
    const tc::State eyes = alert.state("eyes");
    state(eyes, "wide").when(game.is_late).to("narrow");
    state(eyes, "narrow");
    state(chart, "startled").defer(game.order).after(1s).pop();
    return game.rt.define(chart);
}

KeptGame::KeptGame() {
    rt.register_type<Hit>("Hit");
    rt.register_type<Fuse>("Fuse");
    rt.register_type<Purse>("Purse");
    rt.register_type<Say>("Say");
    rt.register_type<Roll>("Roll");
    rt.register_type<Tally>("Tally");
    rt.register_type<Patrol>("Patrol");
    rt.register_type<Mind>("Mind");
    rt.on_mark([](tc::Context& ctx, std::string_view name) { note(ctx, name); });
    rt.on_error([](const tc::Error& error) { ADD_FAILURE() << error.message; });
    guard = define_guard(*this);
}

// ---- What each save holds: the game as one of these functions leaves it

void create_entities(KeptGame& game, tc::Clock clock_of_last) {
    game.data.entities = {game.rt.create({.name = "hero", .key = 0}), game.rt.create({.key = 1}),
                          game.rt.create({.key = 2, .clock = clock_of_last})};
}

void start_work(KeptGame& game) {
    tc::Runtime& rt = game.rt;
    const tc::Clock slow = rt.create_clock({.name = "slow", .scale = 0.5});
    create_entities(game, slow);
    const auto [hero, group, snail] = game.data.entities;

    rt.every(tc::Interval(800ms).times(3), Roll{}, hero);
    rt.after(1s, Say{"slow timer"}, snail);
    rt.hold(slow, 0, 1250ms);
    game.scope.after(1100ms, Say{"scoped timer"});
    rt.attach(Fuse{1500ms}, hero).on_end(Say{"fuse ends"}).then(tc::mark("successor"));
    rt.spawn(Patrol{}, hero);
    const tc::Handle doomed = rt.after(2s, Say{"never"}, hero);
    rt.on_end(doomed, Say{"doomed timer ends"});
    game.data.paused = rt.after(1200ms, Say{"paused timer"}, hero);

    rt.on(hero, Tally{});
    rt.on(snail, Tally{});
    rt.join(group, hero);
    rt.send(hero, Hit{1});
    rt.send(group, Hit{2}, {.after = 1300ms});
    rt.send(snail, Hit{4}, {.after = 250ms});
    rt.request(group, game.bell, Tally{}, {.timeout = 1700ms}).on_end(Say{"request times out"});
    rt.update(1s);

    rt.pause(game.data.paused);
    rt.cancel(doomed, tc::When::next_update);
    rt.spawn(Patrol{2}, group);
}

void start_actions(KeptGame& game) {
    tc::Runtime& rt = game.rt;
    create_entities(game, {});
    const auto [hero, second, third] = game.data.entities;
    constexpr tc::Param<float> goal{"goal"};

    const auto swing =
        tc::sequence(tc::to(game.x, goal).over(700ms).ease(tc::Ease::cubic_out), tc::mark("swung"));
    rt.play(rt.define("swing", tc::repeat(swing, 3, tc::RepeatMode::yoyo)).with(goal, 8.0F), hero);
    rt.play(tc::parallel(tc::spline(game.place, {{1, 2}, {4, 0}, {2, 2}}).over(2500ms),
                         tc::shake(game.place, {1, 1}).over(2200ms)),
            hero);
    rt.play(tc::sequence(tc::spring(game.x, 5.0F, {.frequency = 1}), tc::mark("settled")), second,
            {.speed = 0.5});
    rt.play(tc::sequence(tc::wait_until(game.is_late), tc::call(Roll{})), second);
    rt.play(tc::sequence(tc::race(tc::wait_for(game.bell), tc::wait(9s)), tc::mark("rung")), second);
    rt.play(tc::sequence(tc::process(Fuse{1400ms}), tc::send(second, game.bell).after(200ms)), third);
    game.data.paused = rt.play(tc::sequence(tc::wait_for<Hit>(), tc::mark("takes the held hit")), third);
    const tc::Handle slide =
        rt.play(tc::sequence(tc::to(game.x, -3.0F).over(60s), tc::mark("finished")), third);
    rt.update(500ms);

    rt.pause(game.data.paused);
    rt.send(third, Hit{1});
    rt.update(500ms);
    rt.finish(slide);
}

void start_machines(KeptGame& game) {
    tc::Runtime& rt = game.rt;
    create_entities(game, {});
    const auto [alert, startled, changing] = game.data.entities;

    for (const tc::Entity entity : game.data.entities) rt.start(game.guard, entity, Mind{.alarms = 4});
    rt.send(alert, Hit{1}, {.after = 800ms});
    rt.send(alert, Hit{1}, {.after = 3800ms});
    rt.send(startled, game.bell, {.after = 600ms});
    rt.send(startled, game.order, {.after = 900ms});
    rt.update(1s);
    rt.change_to(changing, "walk");
}

// ---- How each goes on

struct Kept {
    std::string name;
    void (*start)(KeptGame& game);
    std::vector<std::string> events;
};

void PrintTo(const Kept& kept, std::ostream* out) {
    *out << kept.name;
}

// Runs from 1 s to 4 s. After each second, it notes the x and the place of each body that has moved.
std::vector<std::string> go_on(KeptGame& game) {
    game.events.clear();
    for (int second = 0; second < 3; ++second) {
        const Data before = game.data;
        for (int frame = 0; frame < 8; ++frame) game.rt.update(125ms);
        for (std::size_t key = 0; key < before.bodies.size(); ++key) {
            const auto values = [key](const Data& data) {
                const Body& body = data.bodies.at(key);
                return line_of("#" + std::to_string(key), "is at", body.x, body.place.x, body.place.y);
            };
            if (values(game.data) != values(before))
                game.events.push_back(line_of(game.rt.now().seconds(), values(game.data)));
        }
        game.rt.resume(game.data.paused);
    }
    return game.events;
}

const std::array<Kept, 3> kept_saves{{
    {"work",
     start_work,
     {
         "1 #0 doomed timer ends",
         "1.1 - scoped timer",
         "1.3 #0 hit 2 of 3",
         "1.5 #0 fuse ends",
         "1.5 #0 successor",
         "1.6 #0 rolls 826",
         "1.7 - request times out",
         "1.75 #2 hit 4 of 4",
         "1.75 #1 lap 2",
         "1.75 #0 lap 1",
         "2.2 #0 paused timer",
         "2.4 #0 rolls 675",
         "2.5 #0 lap 2",
         "3.25 #2 slow timer",
     }},
    {"actions",
     start_actions,
     {
         "1 #2 finished",
         "1.7 #1 rung",
         "2 #1 rolls 53",
         "2 #0 is at 7.97667646 3.07671404 1.01050663",
         "2 #1 is at 4.93199539 0 0",
         "2 #2 is at -3 0 0",
         "2 #2 takes the held hit",
         "2.1 #0 swung",
         "3 #0 is at 8 2 2",
         "3 #1 is at 4.99579382 0 0",
         "3.74217057 #1 settled",
         "4 #1 is at 5 0 0",
     }},
    {"machines",
     start_machines,
     {
         "1 #2 enters walk",
         "1.5 #0 enters stand",
         "1.6 #1 enters duty",
         "1.6 #1 enters walk",
         "1.6 #1 obeys",
         "1.7 #2 enters look",
         "2 #0 enters narrow",
         "2 #1 is at 4.28571415 0 0",
         "2 #2 is at 6 0 0",
         "2.3 #0 enters duty",
         "2.3 #0 enters look",
         "2.3 #1 enters look",
         "3 #1 is at 5.5714283 0 0",
         "3.2 #2 enters walk",
         "3.8 #0 enters alert",
         "3.8 #0 alarm 6",
         "3.8 #0 enters run",
         "3.8 #0 enters wide",
         "3.8 #0 enters narrow",
         "3.8 #1 enters walk",
         "3.9 #2 enters look",
         "4 #1 is at 6.42857122 0 0",
         "4 #2 is at 9 0 0",
     }},
}};

struct KeptSave : testing::TestWithParam<Kept> {};

TEST_P(KeptSave, GoesOnAsItDid) {
    KeptGame game;
    ASSERT_STREQ(game.rt.load_file(path_of(GetParam().name), game.data).message.c_str(), "");
    EXPECT_THAT(go_on(game), ElementsAreArray(GetParam().events));
}

TEST_P(KeptSave, GoesOnAsANewSaveOfTheSameGameDoes) {
    KeptGame source;
    GetParam().start(source);
    KeptGame game;
    ASSERT_TRUE(game.rt.load(saved(source.rt, source.data), game.data));
    EXPECT_THAT(go_on(game), ElementsAreArray(GetParam().events));
}

INSTANTIATE_TEST_SUITE_P(Release010, KeptSave, testing::ValuesIn(kept_saves),
                         testing::PrintToStringParamName());

// The one other kind is a branch of a coroutine, which a save holds as `lost`.
TEST(KeptSaves, HoldEveryKindOfNode) {
    std::set<std::string> kinds;
    for (const Kept& kept : kept_saves) {
        std::ifstream file(path_of(kept.name), std::ios::binary);
        const std::string text(std::istreambuf_iterator<char>(file), {});
        const auto bytes = std::as_bytes(std::span(text));
        world::Field root = world::parse({bytes.begin(), bytes.end()});
        ASSERT_FALSE(root.fields.empty()) << kept.name;
        for (world::Field& node : root["nodes"].fields) kinds.insert(node["kind"].text);
    }
    EXPECT_THAT(kinds, testing::UnorderedElementsAreArray<std::string>(
                           {"scope",  "entity",  "clock",      "play",        "process",  "task",
                            "timer",  "hold",    "request",    "machine",     "handler",  "observer",
                            "lost",   "watcher", "poll",       "waiter",      "held",     "member",
                            "strand", "nudge",   "activation", "state_timer", "deferral", "change"}));
}

// ---- version1.save, of a random world

struct Version1 {
    world::Data& data;
    std::array<world::Point, world::Data::bodies> later_positions{};  // after 100 more steps

    void visit(tc::Visitor& v) { v("data", data)("later_positions", later_positions); }
};

TEST(KeptSaves, Version1GoesOnAsItDid) {
    std::vector<std::string> events;  // it outlives the world, whose exit hooks add to it
    world::World world({.tasks = true});
    Version1 kept{world.data};
    ASSERT_STREQ(world.rt.load_file(path_of("version1"), kept).message.c_str(), "");

    // An event is the time on its own clock in flicks, the slot of its work, and the number that it noted.
    world.on_note = [&](const tc::Context& ctx, std::uint64_t what) {
        events.push_back(line_of(ctx.now().flicks(), ctx.handle().integer() & 0xFFFF'FFFFU, what));
    };
    for (int step = 0; step < 100; ++step) world.step();
    ASSERT_EQ(events.size(), 350U);
    EXPECT_THAT(std::vector(events.begin(), events.begin() + 12),
                ElementsAreArray<std::string>(
                    {"504504000 19 9", "504504000 19 10", "157313520 59 2", "504504000 99 21168000",
                     "504504000 68 4608959378", "536256000 94 37", "539784000 19 11", "539784000 19 12",
                     "539784000 19 13", "174600720 59 3", "539784000 99 35280000", "539784000 115 40"}));
    EXPECT_THAT(std::vector(events.end() - 12, events.end()),
                ElementsAreArray<std::string>(
                    {"2137968000 231 3", "2185344000 117 4536988306", "1597960560 59 49", "1615247760 59 50",
                     "1617717360 59 51", "2240280000 231 3", "2243808000 117 5986149641", "1649822160 59 52",
                     "2261448000 257 48", "2268504000 67 3", "2272032000 204 175", "1657230960 59 53"}));
    EXPECT_THAT(world.data.glows,
                ElementsAreArray<float>({6.30027103F, 6.07178593F, 1.70657802F, 8.0F, 4.99738121F, 3.0F}));
    for (std::size_t i = 0; i < world::Data::bodies; ++i) {
        EXPECT_EQ(world.data.positions.at(i).x, kept.later_positions.at(i).x);
        EXPECT_EQ(world.data.positions.at(i).y, kept.later_positions.at(i).y);
    }
    // Each event draws from its entity's stream, so the streams tell of the events between those above.
    std::vector<int> draws;
    for (const tc::Entity entity : world.data.entities)
        draws.push_back(world.rt.alive(entity) ? world.rt.random(entity).between(1, 1'000'000) : 0);
    EXPECT_THAT(draws, ElementsAreArray<int>({305524, 557810, 337950, 706447, 985428, 498385}));
}

}  // namespace
