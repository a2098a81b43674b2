#include "persist/things.hpp"

#include <tactus/task.hpp>

#include <optional>
#include <random>
#include <set>

namespace {

using namespace things;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Rollback = support::RuntimeTest;

TEST_F(Rollback, TheRunGoesOnAsItDid) {
    const tc::Entity hero = rt.create();
    rt.on(hero, [&](tc::Context& ctx, const Hit& hit) {
        note(std::to_string(hit.damage + ctx.random().between(0, 999)));
    });
    rt.every(300ms, [&, calls = 0](tc::Context& ctx) mutable {
        ctx.send(hero, Hit{++calls * 1000}, {.after = 450ms});
    });
    run(1s);
    tc::Snapshot snapshot;
    ASSERT_TRUE(rt.snapshot(snapshot));
    const auto go_on = [&](tc::Duration step) {
        log.clear();
        run(2s, step);
        return std::tuple(log, rt.create(), rt.hash());
    };
    const auto first = go_on(16ms);
    EXPECT_EQ(log.size(), 7U);
    ASSERT_TRUE(rt.restore(snapshot));
    EXPECT_EQ(rt.now(), 1s);
    EXPECT_EQ(go_on(170ms), first);
}

TEST_F(Rollback, RunsNoHooksAndWritesNoField) {
    float alpha = 0;
    const auto property = rt.property<float>("alpha", [&](tc::Key) { return &alpha; });
    tc::Snapshot snapshot;
    ASSERT_TRUE(rt.snapshot(snapshot));
    rt.attach(support::logged(*this, "late"));
    rt.play(tc::parallel(tc::to(property, 8.0F).over(2s), tc::punch(property, 1.0F).over(2s)), rt.create());
    run(1s);
    alpha = -1;
    ASSERT_TRUE(rt.restore(snapshot));
    EXPECT_THAT(log, ElementsAre("late init@0", "late freed@1000"));
    run(3s);
    EXPECT_EQ(alpha, -1);
}

TEST_F(Rollback, DoesNotReviveTheWorkOfAScopeThatIsGone) {
    struct Menu {
        float alpha;
        tc::Scope scope;
    };
    float kept_alpha = 0;
    tc::Scope kept(rt);
    auto menu = std::make_unique<Menu>(Menu{0, tc::Scope(rt)});
    const tc::Handle fade = menu->scope.play(tc::to(&menu->alpha, 1.0F).over(1s));
    const tc::Handle kept_fade = kept.play(tc::to(&kept_alpha, 1.0F).over(1s));
    run(500ms);
    tc::Snapshot snapshot;
    ASSERT_TRUE(rt.snapshot(snapshot));

    menu->scope.~Scope();
    new (&menu->scope) tc::Scope(rt);
    menu->alpha = -1;
    kept.cancel();
    ASSERT_TRUE(rt.restore(snapshot));
    EXPECT_EQ(rt.outcome(fade), support::cancelled(tc::Reason::owner_ended));
    run(250ms);
    EXPECT_EQ(menu->alpha, -1);
    EXPECT_EQ(kept_alpha, 0.75F);
    kept.cancel();
    EXPECT_EQ(rt.status(kept_fade), tc::Status::cancelled);
}

TEST_F(Rollback, AScopeDoesNotCancelWhatTookItsUndoneId) {
    tc::Snapshot snapshot;
    ASSERT_TRUE(rt.snapshot(snapshot));
    std::optional<tc::Scope> undone(rt);
    undone->after(1s, noting("undone"));
    ASSERT_TRUE(rt.restore(snapshot));
    tc::Scope later(rt);
    later.after(1s, noting("later"));
    undone.reset();
    run(1s);
    EXPECT_THAT(log, ElementsAre("later@1000"));
}

TEST_F(Rollback, AWatchOnAnUndoneEntityReadsAsGone) {
    const auto older = rt.watch(rt.create());
    tc::Snapshot snapshot;
    ASSERT_TRUE(rt.snapshot(snapshot));
    const auto undone = rt.watch(rt.create());
    rt.destroy(older.id);
    ASSERT_TRUE(rt.restore(snapshot));
    ASSERT_EQ(rt.create(), undone.id);
    EXPECT_FALSE(rt.alive(undone));
    EXPECT_TRUE(rt.alive(older));
}

TEST_F(Rollback, DestructorsOfUndoneObjectsMayCallTheRuntime) {
    const tc::Entity hero = rt.create();
    tc::Snapshot snapshot;
    ASSERT_TRUE(rt.snapshot(snapshot));
    const std::uint64_t before = rt.hash();
    const auto meddle = [&] {
        rt.destroy(hero);
        rt.after(1s, noting("meddled"));
        rt.send(hero, std::string(100, 'x'));
        rt.cue(Hit{});
        note("freed");
    };
    rt.attach(support::Script{.freed = support::farewell(meddle)});
    rt.send(hero, support::farewell(meddle));
    ASSERT_TRUE(rt.restore(snapshot));
    EXPECT_EQ(rt.hash(), before);
    rt.take_cues([&](const tc::Cue&) { note("cue"); });
    run(2s);
    EXPECT_THAT(log, ElementsAre("freed@0", "freed@0"));
}

TEST_F(Rollback, NamesWhatCannotBeCopiedAndKeepsTheOldSnapshot) {
    tc::Snapshot snapshot;
    ASSERT_TRUE(rt.snapshot(snapshot));
    const tc::Entity hero = rt.create({.name = "hero"});
    const int line = __LINE__ + 1;
    rt.spawn([](tc::Context) -> tc::Task<> { co_await 5s; }, hero);
    rt.after(5s, [held = std::make_unique<int>()] {});
    rt.send(hero, std::make_unique<int>(), {.after = 5s});
    run(1s);
    const tc::Result result = rt.snapshot(snapshot);
    expect_refused(*this, result, tc::ErrorCode::cannot_capture,
                   "rollback_test.cpp:" + std::to_string(line) + ": task");
    EXPECT_THAT(last_message, HasSubstr("on entity \"hero\": it is a coroutine"));
    EXPECT_THAT(last_message, HasSubstr(":" + std::to_string(line + 1) + ": timer"));
    EXPECT_THAT(last_message, HasSubstr("\n  std::unique_ptr<int"));

    ASSERT_TRUE(rt.restore(snapshot));
    EXPECT_EQ(rt.count(), 0U);
    EXPECT_TRUE(rt.snapshot(snapshot));
}

TEST_F(Rollback, RefusesEmptyAndForeignSnapshots) {
    tc::Snapshot snapshot;
    expect_refused(*this, rt.restore(snapshot), tc::ErrorCode::bad_snapshot, "empty");
    {
        tc::Runtime other;
        other.attach(support::Script{.freed = support::farewell(noting("freed"))});
        ASSERT_TRUE(other.snapshot(snapshot));
        expect_refused(*this, rt.restore(snapshot), tc::ErrorCode::bad_snapshot, "another runtime's");
    }
    EXPECT_THAT(log, ElementsAre("freed@0"));
    EXPECT_TRUE(snapshot.empty());
    EXPECT_EQ(snapshot.size(), 0U);

    const std::size_t before = memory.bytes;
    ASSERT_TRUE(rt.snapshot(snapshot));
    EXPECT_EQ(snapshot.size(), memory.bytes - before);
    const tc::Snapshot moved = std::move(snapshot);
    EXPECT_TRUE(rt.restore(moved));
}

TEST_F(Rollback, EveryCallRefusesInsideACallback) {
    tc::Snapshot snapshot;
    ASSERT_TRUE(rt.snapshot(snapshot));
    Bytes bytes = saved(rt);
    rt.after(0s, [&] {
        const auto refused = [&](const tc::Result& result) {
            expect_refused(*this, result, tc::ErrorCode::inside_callback, "from a callback");
        };
        refused(rt.snapshot(snapshot));
        refused(rt.restore(snapshot));
        refused(rt.save(bytes));
        refused(rt.dump(bytes));
        refused(rt.load(bytes));
        refused(rt.save_file("unused"));
        refused(rt.load_file("unused"));
        EXPECT_EQ(rt.hash(), 0U);
        rt.take_cues([](const tc::Cue&) {});
        EXPECT_EQ(take_errors().size(), 2U);
        note("ran");
    });
    run(0s);
    EXPECT_THAT(log, ElementsAre("ran@0"));
}

TEST_F(Rollback, ARingHoldsItsLatestFrames) {
    Purse purse;
    tc::SnapshotRing<Purse> ring(rt, 3);
    EXPECT_FALSE(ring.holds(0));
    for (int frame = -2; frame < 3; ++frame) {
        purse.gold = frame;
        ASSERT_TRUE(ring.store(frame, purse));
        rt.update(1s);
    }
    expect_refused(*this, ring.restore(-1, purse), tc::ErrorCode::bad_snapshot, "does not hold frame -1");
    EXPECT_EQ(purse.gold, 2);
    ASSERT_TRUE(ring.restore(0, purse));
    EXPECT_EQ(purse.gold, 0);
    EXPECT_EQ(rt.now(), 2s);
    ASSERT_TRUE(ring.restore(2, purse));
    EXPECT_EQ(rt.now(), 4s);
}

TEST_F(Rollback, AllocatesNothingOnceWarm) {
    float glow = 0;
    const auto property = rt.property<float>("glow", [&](tc::Key) { return &glow; });
    const tc::Entity hero = rt.create({.clock = rt.create_clock({.scale = 2})});
    const tc::Chart chart = rt.chart("blink");
    chart.state("on").after(100ms).to("off");
    chart.state("off").on<Hit>().to("on");
    rt.start(rt.define(chart), hero);
    rt.every(50ms, [=](tc::Context& ctx) {
        ctx.send(hero, Hit{1}, {.after = 200ms});
        ctx.attach(Fuse{100ms});
        ctx.play(tc::by(property, 1.0F).over(80ms), hero);
        ctx.cue(Hit{2});
    });
    tc::SnapshotRing<> ring(rt, 8);
    std::int64_t frame = 0;
    std::set<std::uint64_t> hashes;
    const auto play = [&](int frames) {
        for (const std::int64_t end = frame + frames; frame < end; ++frame) {
            ASSERT_TRUE(ring.store(frame));
            const std::int64_t back = std::max<std::int64_t>(frame - 2, 0);
            ASSERT_TRUE(ring.restore(back));
            for (std::int64_t again = back; again <= frame; ++again) rt.update(50ms);
            rt.take_cues([](const tc::Cue& cue) { EXPECT_FALSE(cue.retracted); });
            if (frame % 50 == 0) hashes.insert(rt.hash());
        }
    };
    play(1000);
    const std::size_t warm = memory.allocations;
    play(500);
    EXPECT_EQ(memory.allocations, warm);
    EXPECT_EQ(hashes.size(), 30U);
}

// ---- Hashes and the sync check

TEST(Hash, DoesNotDependOnFrameRateSitesOrTheOrderOfNames) {
    const auto hash_at = [](tc::Duration step, bool noise) {
        support::Harness game;
        if (noise) static_cast<void>(game.rt.signal("noise"));
        const tc::Entity hero = game.rt.create({.clock = game.rt.create_clock({.scale = 0.3})});
        const tc::Signal bell = game.rt.signal("bell");
        const auto ring = [=](tc::Context& ctx) { ctx.send(hero, bell, {.after = 1s}); };
        game.rt.every(70ms, ring, hero, {.tag = "ringer"}, {"somewhere.cpp", noise ? 1U : 2U});
        game.run(5s, step);
        return game.rt.hash();
    };
    EXPECT_EQ(hash_at(7ms, false), hash_at(900ms, true));
}

TEST(Hash, SeesEachPartOfTheState) {
    using Change = void (*)(tc::Runtime&, tc::Entity, Purse&);
    const std::vector<Change> changes{
        [](tc::Runtime&, tc::Entity, Purse&) {},
        [](tc::Runtime&, tc::Entity, Purse& purse) { purse.gold = 1; },
        [](tc::Runtime& rt, tc::Entity, Purse&) { rt.update(1ms); },
        [](tc::Runtime& rt, tc::Entity, Purse&) { rt.random().bits(); },
        [](tc::Runtime& rt, tc::Entity hero, Purse&) { rt.random(hero).bits(); },
        [](tc::Runtime& rt, tc::Entity, Purse&) { rt.destroy(rt.create()); },
        [](tc::Runtime& rt, tc::Entity, Purse&) { rt.pause(rt.root_clock()); },
        [](tc::Runtime& rt, tc::Entity hero, Purse&) { rt.send(hero, Hit{1}); },
        [](tc::Runtime& rt, tc::Entity hero, Purse&) { rt.send(hero, Hit{2}); },
        [](tc::Runtime& rt, tc::Entity hero, Purse&) { rt.send(hero, Hit{2}, {.after = 1ms}); },
        [](tc::Runtime& rt, tc::Entity, Purse&) { rt.attach(Fuse{1s}); },
        [](tc::Runtime& rt, tc::Entity, Purse&) { rt.attach(Fuse{2s}); },
        [](tc::Runtime& rt, tc::Entity, Purse&) { rt.pause(rt.attach(Fuse{2s})); },
        [](tc::Runtime& rt, tc::Entity, Purse&) { rt.after(1s, [] {}); },
        [](tc::Runtime& rt, tc::Entity, Purse&) { rt.every(1s, [] {}); },
    };
    std::set<std::uint64_t> hashes;
    for (const Change change : changes) {
        tc::Runtime rt;
        Purse purse;
        change(rt, rt.create(), purse);
        hashes.insert(rt.hash(purse));
    }
    EXPECT_EQ(hashes.size(), changes.size());
}

TEST_F(Rollback, TheSyncCheckPassesASoundGameAndStepsItOnce) {
    Purse purse;
    rt.every(1s, [&](tc::Context& ctx) { purse.gold += ctx.random().between(5, 5); });
    EXPECT_TRUE(tc::check_sync(rt, purse, [&] { rt.update(2s); }));
    EXPECT_EQ(purse.gold, 10);
}

TEST_F(Rollback, TheSyncCheckNamesTweensThatShareAField) {
    std::array<float, 2> fields{};
    const auto direct = rt.property<float>("direct", [&](tc::Key key) { return &fields.at(key); });
    const auto other = rt.property<float>("other", [&](tc::Key key) { return &fields.at(key); });
    const auto hidden = rt.property<float>(
        "hidden", [&](tc::Key key) { return fields.at(key); },
        [&](tc::Key key, float value) { fields.at(key) = value; });
    const tc::Entity first = rt.create({.name = "first"});
    const tc::Entity twin = rt.create({.name = "twin"});
    const auto check_with = [&](tc::Property<float> one, tc::Property<float> two, tc::Entity second) {
        rt.cancel_all();
        rt.play(tc::parallel(tc::to(one, 1).over(1s), tc::shake(one, 1).over(1s)), first);
        rt.play(tc::to(two, 2).over(1s), second);
        return tc::check_sync(rt, fields, [&] { rt.update(10ms); });
    };
    EXPECT_TRUE(check_with(direct, direct, rt.create({.key = 1})));
    expect_refused(*this, check_with(direct, direct, twin), tc::ErrorCode::out_of_sync,
                   "\"direct\" of entity \"twin\"");
    expect_refused(*this, check_with(direct, other, first), tc::ErrorCode::out_of_sync,
                   "\"other\" of entity \"first\"");
    expect_refused(*this, check_with(hidden, hidden, twin), tc::ErrorCode::out_of_sync,
                   "two tweens write to one field");
}

TEST_F(Rollback, WorkMayHoldTheLastReferenceToWhatIsRestoredOrLoaded) {
    struct Checkpoint {
        explicit Checkpoint(tc::Runtime& runtime) : ring(runtime, 1) {}

        tc::Snapshot snapshot;
        tc::SnapshotRing<Purse> ring;
        Bytes bytes;
    };
    const tc::Entity kept = rt.create();
    for (int way = 0; way < 3; ++way) {
        auto made = std::make_shared<Checkpoint>(rt);
        Checkpoint& point = *made;
        Purse purse{.gold = 5, .items = {"a name too long to lie inside its string"}};
        ASSERT_TRUE(rt.snapshot(point.snapshot) && point.ring.store(0, purse) && rt.save(point.bytes, purse));
        const std::weak_ptr<Checkpoint> watched = made;
        rt.after(1h, [held = std::move(made)] {});
        rt.destroy(kept);
        Purse back;
        ASSERT_TRUE(way == 0   ? rt.restore(point.snapshot)
                    : way == 1 ? point.ring.restore(0, back)
                               : tc::Result(rt.load(point.bytes, back)));
        EXPECT_TRUE(watched.expired() && rt.alive(kept));
        EXPECT_EQ(back.items.size(), way == 0 ? 0U : 1U);
    }
}

TEST_F(Rollback, AnObjectIsWhereItWasThoughLoadsCameBetween) {
    rt.register_type<Purse>("Purse");
    const tc::Chart chart = rt.chart<Purse>("keeper");
    chart.state("idle");
    const tc::Entity keeper = rt.create();
    rt.start(rt.define(chart), keeper, Purse{});
    std::array<tc::Snapshot, 3> snapshots;
    std::array<Purse*, 3> places{};
    for (std::size_t i = 0; i < places.size(); ++i) {
        places.at(i) = rt.data<Purse>(keeper);
        places.at(i)->gold = static_cast<int>(i);
        ASSERT_TRUE(rt.snapshot(snapshots.at(i)) && rt.load(saved(rt)));
    }
    for (const std::size_t i : {1U, 0U, 2U, 2U, 1U}) {
        ASSERT_TRUE(rt.restore(snapshots.at(i)));
        ASSERT_EQ(rt.data<Purse>(keeper), places.at(i));
        EXPECT_EQ(places.at(i)->gold, static_cast<int>(i));
    }
    ASSERT_TRUE(rt.snapshot(snapshots[0]) && rt.restore(snapshots[2]) && rt.restore(snapshots[0]));
    EXPECT_EQ(rt.data<Purse>(keeper), places[1]);
}

TEST_F(Rollback, TheSyncCheckNamesTheFirstFieldThatDiffers) {
    Purse purse;
    int forgotten = 0;
    expect_refused(*this, tc::check_sync(rt, purse, [&] { purse.gold = ++forgotten; }),
                   tc::ErrorCode::out_of_sync, "game.gold: 1 != 2");
    const auto light = [&] { rt.attach(Fuse{tc::Duration::from_flicks(++forgotten)}); };
    expect_refused(*this, tc::check_sync(rt, purse, light), tc::ErrorCode::out_of_sync,
                   "Fuse\").data.process.value.left: 3 != 4");
}

// ---- Cues

struct Cues : support::RuntimeTest {
    std::vector<std::string> take() {
        std::vector<std::string> taken;
        rt.take_cues([&](const tc::Cue& cue) {
            const Hit* hit = cue.as<Hit>();
            taken.push_back((cue.retracted ? "-" : "+") + std::to_string(cue.number) + " " +
                            (hit != nullptr ? std::to_string(hit->damage) : std::string(cue.name)));
        });
        return taken;
    }
    void cue_after(tc::Duration delay, int damage) {
        rt.after(delay, [damage](tc::Context& ctx) { ctx.cue(Hit{damage}); });
    }

    tc::SnapshotRing<> ring{rt, 4};
};

TEST_F(Cues, CarryTheirTimeEntityAndContents) {
    const tc::Entity hero = rt.create({.key = 7});
    rt.after(250ms, [](tc::Context& ctx) { ctx.cue(Hit{3}); }, hero);
    run(60s, 60s);
    rt.destroy(hero);
    rt.take_cues([&](const tc::Cue& cue) {
        EXPECT_EQ(std::tuple(cue.time, cue.entity, cue.key),
                  std::tuple(tc::Duration(250ms), hero, tc::Key{7}));
        EXPECT_EQ(cue.as<Purse>(), nullptr);
        rt.cue(rt.signal("echo"));
    });
    EXPECT_THAT(take(), ElementsAre("+2 echo"));
    EXPECT_THAT(take(), IsEmpty());
}

TEST_F(Cues, ThatHappenAgainAreReportedOnce) {
    cue_after(1s, 5);
    cue_after(1s, 5);
    ring.store(0);
    run(2s);
    EXPECT_THAT(take(), ElementsAre("+1 5", "+2 5"));
    for (int i = 0; i < 3; ++i) {
        ring.restore(0);
        EXPECT_THAT(take(), IsEmpty());
        run(2s);
        EXPECT_THAT(take(), IsEmpty());
    }
}

TEST_F(Cues, ThatDoNotAreRetractedOnceTheirTimeHasPassed) {
    cue_after(1s, 1);
    ring.store(0);
    cue_after(1s, 1);
    cue_after(2s, 2);
    run(2s);
    EXPECT_THAT(take(), ElementsAre("+1 1", "+2 1", "+3 2"));
    ring.restore(0);
    cue_after(2s, 9);
    run(1500ms);
    EXPECT_THAT(take(), ElementsAre("-2 1"));
    run(500ms);
    EXPECT_THAT(take(), ElementsAre("-3 2", "+4 9"));
}

TEST_F(Cues, ThatWereUndoneBeforeBeingTakenAreNeverSeen) {
    rt.cue(Hit{1});
    ring.store(0);
    rt.cue(Hit{2});
    ring.restore(0);
    run(1s);
    EXPECT_THAT(take(), ElementsAre("+1 1"));
}

TEST_F(Cues, MadeAtTheSnapshotsOwnTimeCanBeMadeAgain) {
    ring.store(0);
    rt.cue(Hit{1});
    EXPECT_THAT(take(), ElementsAre("+1 1"));
    ring.restore(0);
    EXPECT_THAT(take(), IsEmpty());
    rt.cue(Hit{1});
    run(1s);
    EXPECT_THAT(take(), IsEmpty());
}

TEST_F(Cues, StandAgainAfterARestoreForward) {
    ring.store(0);
    cue_after(1s, 1);
    run(2s);
    ring.store(1);
    EXPECT_THAT(take(), ElementsAre("+1 1"));
    ring.restore(0);
    ring.restore(1);
    EXPECT_THAT(take(), IsEmpty());
    ring.restore(0);
    run(2s);
    EXPECT_THAT(take(), ElementsAre("-1 1"));
    ring.restore(1);
    EXPECT_THAT(take(), ElementsAre("+2 1"));
}

// Presentation must end up believing in just the cues of the run that stands.
TEST_F(Cues, FollowAnyOrderOfRestoresAndTakes) {
    struct Kept {
        tc::Snapshot snapshot;
        std::multiset<int> standing;
    };
    std::array<Kept, 4> kept;
    std::multiset<int> standing;
    std::multiset<int> believed;
    const auto believe = [&] {
        rt.take_cues([&](const tc::Cue& cue) {
            const int damage = cue.as<Hit>()->damage;
            if (!cue.retracted) return void(believed.insert(damage));
            ASSERT_TRUE(believed.contains(damage));
            believed.erase(believed.find(damage));
        });
    };
    std::mt19937 random(1);
    for (int step = 0; step < 3000; ++step) {
        Kept& place = kept.at(random() % kept.size());
        const auto damage = static_cast<int>(random() % 3);
        const auto choice = random() % 8;
        if (choice < 3) {
            rt.cue(Hit{damage});
            standing.insert(damage);
        } else if (choice == 3 && rt.snapshot(place.snapshot)) {
            place.standing = standing;
        } else if (choice == 4 && !place.snapshot.empty() && rt.restore(place.snapshot)) {
            standing = place.standing;
        } else if (choice == 5) {
            believe();
        } else if (choice == 6) {
            rt.update(0s);
            believe();
            ASSERT_EQ(believed, standing) << step;
        }
    }
}

TEST_F(Cues, AreTheSameThoughARollbackShiftsTheirEntitysId) {
    const auto fire = [&](int player) {
        rt.cue(Hit{player}, rt.create({.key = static_cast<tc::Key>(player)}));
    };
    ring.store(0);
    fire(1);
    run(100ms);
    EXPECT_THAT(take(), ElementsAre("+1 1"));
    ring.restore(0);
    fire(2);
    fire(1);
    run(100ms);
    EXPECT_THAT(take(), ElementsAre("+2 2"));
}

TEST_F(Cues, TakeNoMoreRoomHoweverLongTimeStandsStillOrGoesRound) {
    const auto stays_small = [&](int rounds, auto round) {
        for (int i = 0; i < rounds; ++i) round(i), take();
        const std::size_t bytes = memory.bytes;
        for (int i = 0; i < 3 * rounds; ++i) round(i), take();
        return memory.bytes <= bytes;
    };
    const auto take_a_turn = [&](int turn) { rt.cue(Hit{turn}), rt.update(0s); };
    EXPECT_TRUE(stays_small(100, take_a_turn));
    ring.store(0);
    EXPECT_TRUE(stays_small(100, [&](int attempt) {
        ring.restore(0);
        cue_after(0s, attempt);
        cue_after(10ms, 0);
        rt.update(tc::Duration(10ms) * (1 + (attempt % 3)));
    }));
    EXPECT_TRUE(stays_small(1500, take_a_turn));
}

TEST_F(Cues, OfTurnsThatTakeNoTimeCanBeUndone) {
    ring.store(0);
    for (int turn = 0; turn < 500; ++turn) rt.cue(Hit{turn}), take();
    ring.restore(0);
    rt.update(0s);
    EXPECT_EQ(take().size(), 500U);
}

TEST_F(Cues, AreForgottenByALoad) {
    const Bytes bytes = saved(rt);
    rt.cue(Hit{1});
    EXPECT_THAT(take(), ElementsAre("+1 1"));
    rt.cue(Purse{1, {"a name too long to lie inside its string"}});
    ASSERT_TRUE(rt.load(bytes));
    run(1s);
    EXPECT_THAT(take(), IsEmpty());
}

}  // namespace
