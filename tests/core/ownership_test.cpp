#include "support/probes.hpp"

#include <optional>
#include <set>

namespace support {
namespace {

using tc::Context;
using tc::Entity;
using tc::Handle;
using tc::Outcome;
using tc::Reason;
using tc::Select;
using tc::Status;
using tc::WorkKind;
using testing::ElementsAre;
using testing::IsEmpty;

using Ids = RuntimeTest;
using Ownership = RuntimeTest;
using Pausing = RuntimeTest;
using Observer = RuntimeTest;
using Scopes = RuntimeTest;

constexpr Outcome orphaned = cancelled(Reason::owner_ended);

TEST_F(Ids, AnEntityHasItsNameAndKeyUntilItEnds) {
    const Entity hero = rt.create({.name = std::string("a name too long for a short string"), .key = 9});
    const auto watch = rt.watch(hero);
    EXPECT_EQ(Entity::from_integer(hero.integer()), hero);
    EXPECT_EQ(rt.name(hero), "a name too long for a short string");
    EXPECT_EQ(rt.key(hero), 9U);
    EXPECT_TRUE(rt.alive(watch));
    EXPECT_TRUE(rt.destroy(hero));
    EXPECT_FALSE(rt.destroy(hero) || rt.alive(hero) || rt.alive(watch));
    EXPECT_EQ(rt.name(hero), "");
    EXPECT_EQ(rt.key(hero), 0U);
}

TEST_F(Ids, AnOutcomeOutlasts1024EndsAndThenExpiresWithoutNamingAnythingNew) {
    const Handle old = rt.attach(Idle{});
    rt.cancel(old);
    std::set<Handle> issued{old};
    for (int i = 0; i < 5000; ++i) {
        const Handle work = rt.attach(Idle{});
        ASSERT_TRUE(issued.insert(work).second);
        ASSERT_EQ(rt.status(old), i < 1024 ? Status::cancelled : Status::expired);
        ASSERT_FALSE(rt.cancel(old));
        ASSERT_TRUE(rt.cancel(work));
    }
}

TEST_F(Ids, NullMadeUpAndMistypedOnesAreHarmless) {
    const Entity hero = rt.create();
    const Handle work = rt.attach(Idle{});
    for (const std::uint64_t bits :
         {std::uint64_t{0}, UINT64_MAX, hero.integer(), rt.root_clock().integer()}) {
        const Handle bad = Handle::from_integer(bits);
        EXPECT_EQ(rt.status(bad), Status::expired);
        EXPECT_FALSE(rt.cancel(bad) || rt.pause(bad) || rt.resume(bad) || rt.set_speed(bad, 2) ||
                     rt.next(bad) || rt.detach(bad) || rt.chain(work, bad) ||
                     rt.cancel(tc::MessageId::from_integer(bits)));
    }
    EXPECT_FALSE(rt.destroy(Entity::from_integer(work.integer())) || rt.destroy(Entity()));
    EXPECT_FALSE(rt.destroy(tc::Clock::from_integer(hero.integer())));
    EXPECT_TRUE(rt.alive(hero) && rt.alive(work));
}

TEST_F(Ownership, OneCallUnloadsALevelChildrenFirstAndNewestFirst) {
    const Entity level = rt.create();
    const tc::Clock clock = rt.create_clock({.owner = level});
    const Entity hero = rt.create({.owner = level});
    const Handle parent = rt.attach(logged(*this, "parent"), hero);
    const Handle child = rt.attach(logged(*this, "child"), {.owner = parent});
    const Handle newer =
        rt.attach(Script{.abort =
                             [&](Context& ctx) {
                                 EXPECT_FALSE(ctx.alive(level) || ctx.alive(clock) || ctx.alive(child));
                                 note("newer abort");
                             }},
                  hero);
    const Handle bystander = rt.attach(Idle{});
    rt.update(0s);
    log.clear();
    rt.destroy(level);
    EXPECT_THAT(log, ElementsAre("newer abort@0", "child abort@0", "child freed@0", "parent abort@0",
                                 "parent freed@0"));
    for (const Handle work : {parent, child, newer}) EXPECT_EQ(rt.outcome(work), orphaned);
    EXPECT_TRUE(rt.alive(bystander));
}

TEST_F(Ownership, WorkEndsWithEitherItsOwnerOrItsEntity) {
    const Entity a = rt.create({.key = 1});
    const Entity b = rt.create({.key = 2});
    const Entity c = rt.create({.key = 3});
    std::vector<tc::Key> keys;
    const Script script{.abort = [&](Context& ctx) { keys.push_back(ctx.key()); }};
    const Handle on_a = rt.attach(script, a, {.owner = b});
    const Handle on_c = rt.attach(script, c, {.owner = b});
    rt.update(0s);
    rt.destroy(a);
    EXPECT_EQ(rt.outcome(on_a), orphaned);
    EXPECT_TRUE(rt.alive(on_c));
    rt.destroy(b);
    EXPECT_EQ(rt.outcome(on_c), orphaned);
    EXPECT_TRUE(rt.alive(c));
    EXPECT_THAT(keys, ElementsAre(1, 3));
}

TEST_F(Ownership, WhatIsStartedOnAnEndedOwnerIsBornCancelled) {
    const Entity gone = rt.create();
    rt.destroy(gone);
    EXPECT_EQ(rt.outcome(rt.attach(logged(*this, "a"), gone)), orphaned);
    EXPECT_EQ(rt.outcome(rt.after(0s, noting("b"), {.owner = gone}).then(noting("c"))), orphaned);
    EXPECT_EQ(rt.outcome(rt.on(gone, [](int) {})), orphaned);
    const Entity child = rt.create({.owner = gone});
    EXPECT_TRUE(child && !rt.alive(child));
    EXPECT_EQ(rt.update(0s).cancelled, 3U);
    EXPECT_THAT(log, ElementsAre("a freed@0"));
}

TEST_F(Ownership, AContextThatOutlivesItsWorkStartsNothing) {
    std::optional<Context> kept;
    rt.attach(Script{.init = [&](Context& ctx) { kept = ctx; }, .update = succeed}, rt.create());
    rt.update(0s);
    EXPECT_EQ(rt.outcome(kept->attach(Idle{})), orphaned);
    EXPECT_EQ(rt.outcome(rt.attach(Idle{}, {.owner = kept->owner()})), orphaned);
    EXPECT_FALSE(kept->entity());
    kept->fail();
    EXPECT_EQ(rt.status(kept->handle()), Status::succeeded);
    EXPECT_TRUE(rt.alive(kept->attach(Idle{}, {.owner = kept->root_owner()})));
}

TEST_F(Ownership, WorkOnTheStackAndItsAncestorsAreCleanedUpWhenItReturns) {
    const Entity hero = rt.create({.key = 4});
    const Handle parent = rt.attach(logged(*this, "parent"), hero);
    rt.attach(logged(*this, "sibling"), {.owner = parent});
    const auto destroy = [&](Context& ctx) {
        log.clear();
        ctx.destroy(hero);
        note("key " + std::to_string(ctx.key()));
    };
    rt.attach(logged(*this, "child", destroy), {.owner = parent});
    rt.update(0s);
    EXPECT_THAT(log, ElementsAre("sibling abort@0", "sibling freed@0", "key 4@0", "child abort@0",
                                 "child freed@0", "parent abort@0", "parent freed@0"));
    EXPECT_EQ(rt.key(hero), 0U);
}

TEST_F(Ownership, ACleanUpHookMayCancelAllWorkOfItsEntity) {
    const Entity hero = rt.create();
    const Handle first = rt.attach(Script{.abort =
                                              [this](Context& ctx) {
                                                  note("abort");
                                                  EXPECT_EQ(ctx.cancel_all(ctx.entity()), 1U);
                                              }},
                                   hero);
    rt.every(1s, noting("own"), hero);
    rt.after(1s, noting("other"), rt.create());
    rt.update(0s);
    rt.cancel(first);
    EXPECT_EQ(rt.count(hero), 0U);
    rt.update(1s);
    EXPECT_THAT(log, ElementsAre("abort@0", "other@1000"));
}

TEST_F(Ownership, ADestructorMayDestroyItsOwner) {
    const Entity hero = rt.create();
    rt.attach(logged(*this, "other"), hero);
    rt.cancel(rt.attach(Script{.freed = farewell([&] { rt.destroy(hero); })}, hero));
    EXPECT_THAT(log, ElementsAre("other freed@0"));
}

TEST_F(Ownership, NeedsNoStackHoweverDeep) {
    const Handle top = rt.attach(Idle{});
    Handle bottom = top;
    for (int i = 1; i < 100'000; ++i) bottom = rt.attach(Idle{}, {.owner = bottom});
    rt.pause(top);
    EXPECT_EQ(rt.status(bottom), Status::paused);
    rt.resume(top);
    rt.after(0s, [=](Context& ctx) { ctx.cancel(top); }, {.owner = bottom});
    EXPECT_EQ(rt.update(0s).cancelled, 100'001U);
}

TEST_F(Pausing, ReachesOwnedWorkAndLeavesItsOwnPauses) {
    const Handle top = rt.attach(Idle{});
    const Handle own = rt.after(1s, noting("own pause"), {.owner = top});
    rt.after(1s, noting("old"), {.owner = top});
    rt.after(1s, noting("of an entity"), rt.create({.owner = top}));
    rt.pause(own);
    rt.pause(top);
    const Handle added = rt.after(1s, noting("new"), {.owner = top});
    EXPECT_EQ(rt.status(added), Status::paused);
    EXPECT_FALSE(rt.resume(added));
    rt.pause(added);
    rt.resume(added);
    rt.update(5s);
    rt.resume(top);
    rt.update(5s);
    EXPECT_THAT(log, ElementsAre("of an entity@1000", "old@6000", "new@6000"));
    EXPECT_EQ(rt.status(own), Status::paused);
}

TEST_F(Pausing, KeepsASuccessorFromStarting) {
    const Handle successor = rt.after(1s, [] {}).then(noting("next"));
    rt.pause(successor);
    rt.update(3s);
    rt.resume(successor);
    rt.update(0s);
    EXPECT_THAT(log, ElementsAre("next@3000"));
}

struct Selection : RuntimeTest {
    Entity hero = rt.create();
    Entity level = rt.create();
    Handle brain = rt.attach(Idle{}, hero, {.tag = "ai"});
    Handle order = rt.after(1s, [] {}, level, {.owner = brain, .tag = "ai"});
    Handle echo = rt.after(1s, [] {}, hero, {.owner = order});
    Handle curse = rt.after(1s, [] {}, hero, {.owner = level, .tag = "spell"});
    Handle ear = rt.on(hero, [](int) {});
};

TEST_F(Selection, NarrowsByEntityOwnerTagAndKind) {
    EXPECT_EQ(rt.count(), 4U);
    EXPECT_EQ(rt.count(hero), 3U);
    EXPECT_EQ(rt.count(level), 1U);
    EXPECT_EQ(rt.count(tc::owned_by(brain)), 2U);
    EXPECT_EQ(rt.count(tc::owned_by(rt.root_owner())), 4U);
    EXPECT_EQ(rt.count(Select(hero).owned_by(level)), 1U);
    EXPECT_EQ(rt.count(tc::tagged("ai")), 2U);
    EXPECT_EQ(rt.count(Select(hero).tagged("ai")), 1U);
    EXPECT_EQ(rt.count(Select(hero).of(WorkKind::process | WorkKind::listener)), 2U);
    EXPECT_EQ(rt.count(Select().of(WorkKind::any)), 5U);
}

TEST_F(Selection, OfWhatIsNullStaleOrUnknownIsEmpty) {
    const Entity gone = rt.create();
    rt.destroy(gone);
    for (const Select& none : {Select(Entity()), Select(gone), tc::owned_by({}), tc::owned_by(gone),
                               tc::tagged("unknown"), tc::tagged("")}) {
        EXPECT_EQ(rt.cancel_all(none), 0U);
    }
    EXPECT_EQ(rt.count(), 4U);
}

TEST_F(Selection, IsPausedResumedAndCancelledTogether) {
    rt.pause(brain);
    EXPECT_EQ(rt.pause_all(hero), 2U);
    EXPECT_EQ(rt.resume_all(tc::tagged("spell")), 1U);
    EXPECT_EQ(rt.resume_all(), 2U);
    EXPECT_EQ(rt.status(echo), Status::running);
    EXPECT_EQ(rt.cancel_all(hero), 3U);
    EXPECT_EQ(rt.outcome(curse), cancelled(Reason::requested));
    EXPECT_EQ(rt.outcome(order), orphaned);
    EXPECT_TRUE(rt.alive(ear));
}

TEST_F(Observer, LearnsEveryOutcomeThroughTheAgenda) {
    std::vector<Outcome> seen;
    const Entity hero = rt.create();
    const auto learn = [&](Context& ctx, Outcome outcome) {
        EXPECT_EQ(ctx.entity(), hero);
        seen.push_back(outcome);
    };
    rt.attach(Script{.init = succeed}, hero).on_end(learn);
    rt.attach(Script{.init = fail}, hero).on_end(learn).then(Idle{}).on_end(learn);
    rt.attach(Idle{}, hero).on_end(learn);
    rt.update(0s);
    rt.destroy(hero);
    EXPECT_EQ(seen.size(), 3U);
    rt.update(0s);
    EXPECT_THAT(seen, ElementsAre(Outcome{Status::succeeded}, failed(Reason::requested),
                                  cancelled(Reason::predecessor), orphaned));
    EXPECT_EQ(rt.count(Select().of(WorkKind::any)), 0U);
}

TEST_F(Observer, LearnsOfWorkThatHasEndedOrExpiredEvenMuchLater) {
    std::vector<Outcome> seen;
    const auto learn = [&](Outcome outcome) { seen.push_back(outcome); };
    const Handle work = rt.attach(Idle{});
    const Handle paused = rt.on_end(work, learn);
    rt.pause(paused);
    rt.cancel(work);
    rt.on_end(work, learn);
    for (int i = 0; i < 2000; ++i) rt.cancel(rt.attach(Idle{}));
    rt.on_end(work, learn);
    rt.update(1s);
    rt.resume(paused);
    rt.update(1s);
    EXPECT_THAT(seen, ElementsAre(cancelled(Reason::requested), Outcome{}, cancelled(Reason::requested)));
}

TEST_F(Observer, LearnsOfAStartOnlyIfThereIsOne) {
    const Handle work = rt.after(1s, [] {}).then(Idle{}).on_start(noting("started"));
    rt.cancel(rt.attach(Idle{}).on_start(noting("never")));
    rt.update(2s);
    rt.on_start(work, noting("late"));
    rt.update(0s);
    EXPECT_THAT(log, ElementsAre("started@1000", "late@2000"));
    EXPECT_EQ(rt.count(Select().of(WorkKind::listener)), 0U);
}

TEST_F(Observer, EndsWithItsOwnOwner) {
    const Entity menu = rt.create();
    rt.attach(Idle{}, {.owner = menu}).on_end(noting("never"));
    rt.destroy(menu);
    rt.update(0s);
    EXPECT_THAT(log, IsEmpty());
}

TEST_F(Scopes, EndWhatTheyStartedAndCanBeUsedAgain) {
    Entity entity;
    {
        tc::Scope scope(rt, rt.create_clock({.scale = 2}));
        const Handle first = scope.after(1s, noting("first"));
        scope.cancel();
        EXPECT_EQ(rt.outcome(first), orphaned);
        scope.after(1s, noting("second"));
        rt.after(4s, noting("third"), {.owner = scope.owner()});
        entity = scope.create();
        rt.update(1s);
        EXPECT_EQ(rt.count(tc::owned_by(scope.owner())), 1U);
    }
    rt.update(5s);
    EXPECT_THAT(log, ElementsAre("second@500"));
    EXPECT_FALSE(rt.alive(entity));
}

TEST_F(Scopes, TakeTheirWorkAlongWhenMoved) {
    std::vector<tc::Scope> scopes;
    for (int i = 0; i < 20; ++i) scopes.emplace_back(rt).attach(Idle{});
    EXPECT_EQ(rt.count(), 20U);
    scopes.erase(scopes.begin() + 3, scopes.begin() + 8);
    EXPECT_EQ(rt.count(), 15U);
    const tc::Scope taker = std::move(scopes[0]);
    const Handle fresh = scopes[0].attach(Idle{});
    scopes.clear();
    EXPECT_EQ(rt.outcome(fresh), orphaned);
    EXPECT_EQ(rt.count(), 1U);
}

TEST_F(Scopes, MayBeDestroyedOrUsedByTheirOwnWork) {
    auto scope = std::make_unique<tc::Scope>(rt);
    scope->after(1s, [&] { scope.reset(); }).then(noting("never"));
    rt.update(1s);

    scope = std::make_unique<tc::Scope>(rt);
    scope->attach(Script{.abort = [&](Context&) { scope.reset(); }});
    rt.update(0s);
    scope->cancel();
    EXPECT_EQ(scope, nullptr);
    {
        tc::Scope dying(rt);
        dying.attach(Script{.abort = [&](Context&) { dying.after(0s, noting("never")); }});
        rt.update(0s);
    }
    rt.update(0s);
    EXPECT_THAT(log, IsEmpty());
}

TEST_F(Scopes, MayOutliveTheirRuntime) {
    std::optional<Harness> other(std::in_place);
    tc::Scope scope(other->rt);
    scope.attach(logged(*this, "a"));
    other.reset();
    EXPECT_THAT(log, ElementsAre("a freed@0"));
    EXPECT_FALSE(scope.attach(Idle{}).then(Idle{}) || scope.create() || scope.create_clock() ||
                 scope.owner());
    scope.cancel();
    const tc::Scope moved = std::move(scope);
    scope = tc::Scope(rt);
    EXPECT_TRUE(rt.alive(scope.attach(Idle{})));
}

TEST_F(Scopes, MayBeMadeByTheLastDestructorsOfTheirRuntime) {
    std::optional<Harness> other(std::in_place);
    tc::Runtime& dying = other->rt;
    std::vector<tc::Scope> scopes;
    const auto make_scope = [&] { scopes.emplace_back(dying); };
    dying.publish(farewell(make_scope));
    dying.function("f", [held = farewell([&] { dying.publish(farewell(make_scope)); })] {});
    other.reset();
    ASSERT_EQ(scopes.size(), 2U);
    for (tc::Scope& scope : scopes) EXPECT_FALSE(scope.create());
}

TEST_F(Ownership, DestroyingTheRuntimeCleansEachThingUpOnce) {
    std::optional<Harness> other(std::in_place);
    tc::Runtime& dying = other->rt;
    const Entity hero = dying.create();
    Script busy = logged(*this, "busy");
    busy.abort = [&](Context& ctx) {
        note("busy abort");
        EXPECT_EQ(dying.outcome(dying.attach(Idle{})), orphaned);
        EXPECT_FALSE(ctx.alive(ctx.create({.owner = ctx.root_owner()})));
        ctx.send(hero, farewell(noting("last message freed")));
    };
    dying.attach(std::move(busy), hero).on_end(noting("never")).then(logged(*this, "successor"));
    dying.send(hero, farewell([&] { dying.send(hero, farewell(noting("echo freed"))); }), {.after = 1h});
    dying.pause(dying.on(hero, [](const Farewell&) {}));
    dying.send(hero, farewell(noting("held freed")));
    dying.function("f", [held = farewell(noting("function freed"))] {});
    dying.hold(dying.create_clock(), 0);
    dying.update(1s);
    other.reset();
    EXPECT_THAT(log, testing::UnorderedElementsAre("busy init@0", "busy abort@0", "busy freed@0",
                                                   "successor freed@0", "last message freed@0",
                                                   "echo freed@0", "held freed@0", "function freed@0"));
}

}  // namespace
}  // namespace support
