#include "support/fixture.hpp"

#include <tactus/inspect.hpp>

#include <tuple>

namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

struct Ping {
    int value = 0;
};
struct Nap {
    void on_init(tc::Context& ctx) {
        ctx.after(5s, [] {}, {.tag = "alarm"});
        ctx.sleep(2s);
    }
    void on_update(tc::Context&, tc::Duration) {}
};

struct Inspect : support::RuntimeTest {
    // Such as "entity:a(timer:)". It also checks that each item names its owner.
    std::string tree(tc::Owner owner) {
        std::string text;
        for (tc::Owner at = tc::first_owned(rt, owner); at; at = tc::next_owned(rt, at)) {
            const tc::Item item = tc::inspect(rt, at).value();
            EXPECT_EQ(item.owner, owner);
            text += text.empty() ? "" : " ";
            text += item.kind == tc::ItemKind::work ? to_string(item.work_kind) : to_string(item.kind);
            if (item.work_kind != tc::WorkKind::timer && !item.name.empty())
                text.append(":").append(item.name);
            if (const std::string inside = tree(at); !inside.empty()) text += "(" + inside + ")";
        }
        return text;
    }
    std::string tree() { return tree(rt.root_owner()); }
    tc::Item item(tc::Owner id) { return tc::inspect(rt, id).value(); }
};

TEST_F(Inspect, AnEmptyRuntimeHasOnlyItsTop) {
    EXPECT_EQ(tree(), "");
    EXPECT_EQ(item(rt.root_owner()).kind, tc::ItemKind::clock);
    EXPECT_FALSE(item(rt.root_owner()).owner);
    EXPECT_FALSE(tc::next_owned(rt, rt.root_owner()));
    EXPECT_EQ(tc::scan_pending(rt, [](const tc::Pending&) { FAIL(); }), 0U);
}

TEST_F(Inspect, TheTreeHasWhatUsersMadeAndNoInnerParts) {
    const tc::Clock game = rt.create_clock({.name = "game"});
    const tc::Entity level = rt.create({.name = "level", .owner = game});
    const tc::Entity hero = rt.create({.name = "hero", .owner = level});
    rt.join(level, hero);
    rt.attach(Nap{}, hero).then([] {});
    rt.on(level, [](const Ping&) {});
    tc::Scope menu(rt);
    menu.every(1s, [] {}, hero);
    rt.update(0s);
    EXPECT_EQ(tree(),
              "scope(timer) clock:game(entity:level(entity:hero(process:Nap(timer) timer) listener:Ping))");
    rt.destroy(hero);
    EXPECT_EQ(tree(), "scope clock:game(entity:level(listener:Ping))");
}

TEST_F(Inspect, StatesOwnTheirWork) {
    tc::Chart chart = rt.chart("guard");
    chart.state("alive").state("walk").play(rt.define("stroll", tc::wait(2s))).after(1s).to("dead");
    chart.state("dead");
    const tc::Entity guard = rt.create({.name = "g"});
    const tc::Handle machine = rt.start(rt.define(chart), guard);
    rt.update(500ms);
    EXPECT_EQ(tree(), "entity:g(machine:guard(state:walk(action:stroll)))");
    const tc::Item walk = item(tc::first_owned(rt, machine));
    EXPECT_EQ(walk.work, machine);
    EXPECT_EQ(walk.entity, guard);
    rt.update(1s);
    EXPECT_EQ(tree(), "entity:g(machine:guard)");
}

TEST_F(Inspect, WorkTellsItsTagLineAndProgress) {
    const tc::Entity hero = rt.create();
    const tc::Where here = tc::Where::here();
    const tc::Handle timer = rt.every(4s, [] {}, hero, {.tag = "poison"}, here);
    const tc::Handle hold = rt.hold(rt.create_clock(), 0.5, 10s);
    const tc::Handle play = rt.play(tc::wait(20s));
    const tc::Handle waiting = rt.play(tc::wait(9s)).then(Nap{});
    rt.update(5s);

    EXPECT_EQ(item(timer).tag, "poison");
    EXPECT_EQ(item(timer).where.line, here.line);
    EXPECT_EQ(item(timer).entity, hero);
    EXPECT_EQ(item(timer).work, timer);
    EXPECT_EQ(item(timer).progress, 0.25F);
    EXPECT_EQ(item(timer).left, tc::Duration(3s));
    EXPECT_EQ(item(hold).progress, 0.5F);
    EXPECT_EQ(item(play).progress, 0.25F);
    EXPECT_EQ(item(waiting).status, tc::Status::not_started);
    EXPECT_FALSE(item(waiting).left);

    rt.pause(timer);
    rt.update(4500ms);
    EXPECT_EQ(item(timer).status, tc::Status::paused);
    EXPECT_EQ(item(timer).left, tc::Duration(3s));
    EXPECT_EQ(item(waiting).left, tc::Duration(1500ms));
    EXPECT_FALSE(item(waiting).progress);
    rt.pause(waiting);
    EXPECT_EQ(item(tc::first_owned(rt, waiting)).status, tc::Status::paused);
}

TEST_F(Inspect, NullStaleAndMadeUpIdsGiveNothing) {
    const tc::Entity gone = rt.create();
    rt.create();
    rt.destroy(gone);
    for (const tc::Owner id : {tc::Owner(), tc::Owner(gone), tc::Owner::from_integer(UINT64_MAX)}) {
        EXPECT_FALSE(tc::inspect(rt, id));
        EXPECT_FALSE(tc::first_owned(rt, id));
        EXPECT_FALSE(tc::next_owned(rt, id));
    }
    EXPECT_FALSE(tc::inspect(rt, tc::MessageId::from_integer(UINT64_MAX)));
}

TEST_F(Inspect, ACleanUpHookSeesOnlyWhatHasNotEnded) {
    struct Witness {
        Inspect* test;
        void on_abort(tc::Context&) { test->log.push_back(test->tree()); }
    };
    const tc::Entity doomed = rt.create({.name = "doomed"});
    rt.create({.name = "spared"});
    rt.attach(Witness{this}, doomed);
    rt.update(0s);
    rt.destroy(doomed);
    EXPECT_THAT(log, ElementsAre("entity:spared"));
}

TEST_F(Inspect, AScanFindsEachMessageOnceHoweverItIsSliced) {
    const tc::Entity receiver = rt.create();
    rt.send(receiver, Ping{0});
    const tc::MessageId first = rt.send(receiver, Ping{1}, {.after = 3s});
    rt.cancel(rt.send(receiver, Ping{2}, {.after = 3s}));
    rt.publish(Ping{3}, {.after = 4s});
    rt.send(receiver, Ping{4}, {.after = 5s});
    rt.update(1s);
    for (const std::size_t count : {std::size_t{0}, std::size_t{1}, std::size_t{3}, SIZE_MAX}) {
        std::vector<int> seen;
        const auto note_it = [&](const tc::Pending& message) { seen.push_back(message.as<Ping>()->value); };
        for (std::size_t from = 0; (from = tc::scan_pending(rt, note_it, from, count)) != 0;) {
        }
        EXPECT_THAT(seen, UnorderedElementsAre(1, 3, 4)) << count;
    }
    EXPECT_EQ(tc::inspect(rt, first).value().left, tc::Duration(2s));
    rt.update(2s);
    EXPECT_FALSE(tc::inspect(rt, first));
}

TEST_F(Inspect, ClocksComeInTreeOrderWithTheirWholePace) {
    const tc::Clock game = rt.create_clock({.name = "game", .scale = 2});
    const tc::Clock menu = rt.create_clock({.name = "menu"});
    const tc::Clock gone = rt.create_clock({.name = "gone", .parent = game});
    rt.create_clock({.name = "boss", .parent = gone, .scale = 3});
    rt.destroy(gone);
    rt.set_speed(rt.after(9s, [] {}, {.clock = game}), 7);
    rt.hold(game, 0.25);
    rt.pause(menu);
    rt.update(0s);
    std::vector<std::tuple<std::string_view, std::uint32_t, double>> seen;
    tc::for_each_clock(rt,
                       [&](const tc::ClockInfo& c) { seen.emplace_back(rt.name(c.id), c.depth, c.pace); });
    EXPECT_THAT(seen, ElementsAre(std::tuple("root", 0U, 1.0), std::tuple("game", 1U, 0.5),
                                  std::tuple("boss", 2U, 1.5), std::tuple("menu", 1U, 0.0)));
}

TEST_F(Inspect, UsageCountsWhatIsAliveAndRemembersPeaks) {
    const tc::Usage empty = tc::usage(rt);
    const std::size_t bytes_when_empty = memory.bytes;
    const tc::Entity level = rt.create();
    for (int i = 0; i < 1000; ++i) {
        const tc::Entity entity = rt.create({.owner = level});
        rt.after(1s, [] {}, entity).then([] {});
        rt.send(entity, Ping{}, {.after = i < 300 ? 1ms : 1000ms});
    }
    rt.update(1ms);
    const auto levels = [&] {
        const tc::Usage u = tc::usage(rt);
        return std::array{u.entities.now, u.entities.peak, u.work.now,
                          u.work.peak,    u.messages.now,  u.messages.peak};
    };
    EXPECT_THAT(levels(), ElementsAre(1001, 1001, 2000, 2000, 700, 1000));
    EXPECT_EQ(tc::usage(rt).bytes.now - empty.bytes.now, memory.bytes - bytes_when_empty);
    rt.destroy(level);
    rt.after(1s, [] {}, level);
    rt.update(1s);
    EXPECT_THAT(levels(), ElementsAre(0, 1001, 0, 2000, 0, 1000));
}

}  // namespace
