// Scopes and transient work, across a save.

#include "persist/things.hpp"

#include <tactus/task.hpp>

#include <optional>

namespace {

using namespace things;
using support::Harness;
using testing::ElementsAre;
using testing::IsEmpty;

struct ScopedGame : Harness {
    explicit ScopedGame(const tc::Config& config = {}) : Harness(config) {}

    tc::Function<> ring = rt.function("ring", noting("ring"));
};

struct ScopeSaves : testing::Test {
    void load() {
        const tc::LoadReport report = after.rt.load(saved(before.rt));
        EXPECT_TRUE(report);
        EXPECT_THAT(report.losses, IsEmpty());
    }
    void expect_same_ids(tc::Scope& original, tc::Scope& loaded) {
        const tc::Entity entity = original.create();
        EXPECT_EQ(loaded.create(), entity);
        EXPECT_EQ(after.rt.random(entity).bits(), before.rt.random(entity).bits());
        EXPECT_EQ(after.rt.hash(), before.rt.hash());
    }

    ScopedGame before;
    ScopedGame after;
};

TEST_F(ScopeSaves, WorkGetsTheSameIdsWhetherItsScopeWasUsedBusyOrFresh) {
    const tc::Scope gone(after.rt);
    std::array<tc::Scope, 4> originals{tc::Scope(before.rt), tc::Scope(before.rt), tc::Scope(before.rt),
                                       tc::Scope(before.rt)};
    std::array<tc::Scope, 3> loaded{tc::Scope(after.rt), tc::Scope(after.rt), tc::Scope(after.rt)};
    originals[3].after(1s, before.ring);
    before.rt.destroy(originals[1].create());
    load();
    EXPECT_EQ(after.rt.hash(), before.rt.hash());
    for (const std::size_t i : {1U, 2U, 0U}) expect_same_ids(originals.at(i + 1), loaded.at(i));
}

TEST_F(ScopeSaves, SoDoesThatOfAScopeWhichIsMadeAfterTheLoad) {
    tc::Scope original(before.rt);
    original.after(1s, before.ring);
    load();
    tc::Scope loaded(after.rt);
    expect_same_ids(original, loaded);
}

TEST_F(ScopeSaves, OneWithoutANameNeverReachesLoadedWork) {
    tc::Scope level(before.rt);
    const tc::Handle old = level.after(1s, before.ring);
    tc::Scope menu(after.rt);
    tc::Snapshot snapshot;
    load();
    ASSERT_TRUE(after.rt.snapshot(snapshot));
    const tc::Handle own = menu.after(1s, after.ring);
    EXPECT_EQ(after.rt.count(tc::owned_by(menu.owner())), 1U);
    menu.cancel();
    EXPECT_TRUE(after.rt.alive(old) && !after.rt.alive(own));

    menu = tc::Scope(after.rt);
    ASSERT_TRUE(after.rt.restore(snapshot));
    EXPECT_TRUE(after.rt.alive(old));
}

TEST_F(ScopeSaves, DoNotGrowWithEachLoad) {
    std::vector<std::size_t> sizes;
    tc::Scope hud(after.rt);
    Bytes bytes = saved(after.rt);
    for (int round = 0; round < 40; ++round) {
        ASSERT_TRUE(after.rt.load(bytes));
        std::array<tc::Scope, 2> enemies{tc::Scope(after.rt), tc::Scope(after.rt)};
        for (tc::Scope* scope : {&hud, &enemies.front(), &enemies.back()})
            after.rt.cancel(scope->after(1s, after.ring));
        sizes.push_back((bytes = saved(after.rt)).size());
    }
    // Each round adds three ended timers, which take under a byte.
    EXPECT_LT(sizes.back(), sizes.front() + 50);
}

TEST_F(ScopeSaves, OneWithANameGetsItsWorkBack) {
    tc::Scope level(before.rt, {.name = "level"});
    tc::Scope quest(before.rt, {.name = "quest"});
    const tc::Handle wave = level.after(1s, before.ring);
    const tc::Handle deadline = quest.after(1s, before.ring);

    tc::Scope other(after.rt, {.name = "other"});
    std::optional<tc::Scope> early(std::in_place, after.rt, tc::ScopeOptions{.name = "quest"});
    load();
    other.cancel();
    tc::Scope late(after.rt, {.name = "level"});
    expect_same_ids(level, late);
    EXPECT_EQ(after.rt.count(tc::owned_by(late.owner())), 1U);
    early.reset();
    EXPECT_TRUE(after.rt.alive(wave) && !after.rt.alive(deadline));
    late.cancel();
    EXPECT_FALSE(after.rt.alive(wave));
}

TEST_F(ScopeSaves, ANameMovesWithItsScopeAndOutlastsARestore) {
    tc::Scope level(before.rt, {.name = "level"});
    const tc::Handle wave = level.after(1s, before.ring);
    const tc::Scope moved = std::move(level);
    load();
    tc::Snapshot unclaimed;
    ASSERT_TRUE(after.rt.snapshot(unclaimed));
    tc::Scope late(after.rt, {.name = "level"});
    late.cancel();
    ASSERT_TRUE(after.rt.restore(unclaimed));
    EXPECT_TRUE(after.rt.alive(wave));
    late.cancel();
    EXPECT_FALSE(after.rt.alive(wave));
}

TEST_F(ScopeSaves, ThoseOfOneNameGoInTheOrderOfTheirMaking) {
    tc::Scope first(before.rt, {.name = "room"});
    tc::Scope second(before.rt, {.name = "room"});
    const tc::Handle later = second.after(1s, before.ring);
    const tc::Handle earlier = first.after(1s, before.ring);
    tc::Scope loaded_first(after.rt, {.name = "room"});
    const tc::Scope loaded_second(after.rt, {.name = "room"});
    load();
    loaded_first.cancel();
    EXPECT_TRUE(after.rt.alive(later) && !after.rt.alive(earlier));
}

TEST_F(ScopeSaves, SoDoThoseThatAreMadeAfterTheLoadThoughSomeHadNoWork) {
    const auto make = [](tc::Runtime& rt) { return tc::Scope(rt, {.name = "room"}); };
    std::array originals{make(before.rt), make(before.rt), make(before.rt), make(before.rt)};
    const tc::Handle last = originals[3].after(1s, before.ring);
    const tc::Handle second = originals[1].after(1s, before.ring);
    load();
    std::array loaded{make(after.rt), make(after.rt), make(after.rt), make(after.rt)};
    for (const std::size_t i : {0U, 2U})
        expect_same_ids(originals.at(i), loaded.at(i)), loaded.at(i).cancel(), originals.at(i).cancel();
    loaded[1].cancel();
    EXPECT_TRUE(after.rt.alive(last) && !after.rt.alive(second));
    loaded[3].cancel();
    EXPECT_FALSE(after.rt.alive(last));
}

using Transient = ScopeSaves;

// Starts all that cannot be saved, and returns the first.
tc::Handle start_menu(ScopedGame& game, tc::Starter& starter, tc::Clock paused, bool transient) {
    static float alpha = 0;
    const tc::Options options{.transient = transient};
    const tc::Started fade = starter.play(tc::to(&alpha, 1.0F).from(0.0F).over(1s), {.transient = transient});
    fade.on_end([] {}).then([] {});
    starter.hold(paused, 0, tc::forever, options);
    starter.subscribe([](const Hit&) {}, options);
    starter.attach(support::Script{.init = [](tc::Context& ctx) { ctx.every(1s, [] {}, ctx.create()); }},
                   options);
    starter.spawn([](tc::Context) -> tc::Task<> { co_await 1h; }, options);
    game.run(100ms);
    return fade;
}

TEST_F(Transient, WorkIsLeftOutAndThoseWhoWaitForItLearn) {
    for (const bool by_scope : {false, true}) {
        ScopedGame game({.require = tc::Capture::saves});
        const tc::Clock clock = game.rt.create_clock();
        tc::Scope menu(game.rt, {.transient = by_scope});
        const tc::Handle fade = start_menu(game, menu, clock, !by_scope);
        game.rt.on_end(fade, game.ring);
        game.rt.after(1s, game.ring, {.clock = clock});
        const std::uint64_t hash = game.rt.hash();
        const Bytes bytes = saved(game.rt);
        EXPECT_EQ(game.rt.hash(), hash);

        ScopedGame loaded;
        const tc::LoadReport report = loaded.rt.load(bytes);
        EXPECT_TRUE(report);
        EXPECT_THAT(report.losses, IsEmpty());
        EXPECT_EQ(loaded.rt.outcome(fade),
                  support::cancelled(by_scope ? tc::Reason::owner_ended : tc::Reason::save_mismatch));
        EXPECT_EQ(loaded.rt.count(tc::Select().of(tc::WorkKind::any)), 2U);
        loaded.run(2s);
        EXPECT_THAT(loaded.log, ElementsAre("ring@100", "ring@1100"));
        EXPECT_TRUE(loaded.rt.load(saved(loaded.rt)));
    }
}

TEST_F(Transient, WorkIsStillRewound) {
    tc::Scope menu(before.rt, {.transient = true});
    const tc::Handle timer = menu.after(1s, before.noting("menu"));
    tc::Snapshot snapshot;
    ASSERT_TRUE(before.rt.snapshot(snapshot));
    before.run(2s);
    ASSERT_TRUE(before.rt.restore(snapshot));
    EXPECT_TRUE(before.rt.alive(timer));
    ASSERT_TRUE(before.rt.load(saved(before.rt)));
    EXPECT_FALSE(before.rt.alive(timer));
    menu.after(1s, before.noting("again"));
    EXPECT_FALSE(saved(before.rt).empty());
}

}  // namespace
