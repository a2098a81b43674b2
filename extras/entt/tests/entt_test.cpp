#include "support/fixture.hpp"

#include <tactus/entt.hpp>
#include <tactus/snapshot.hpp>

#include <functional>

namespace {

using testing::ElementsAre;

struct Sprite {
    int layer = 0;
    float alpha = 0;
};
struct Position {
    float x = 0;
    float y = 0;
};
struct Mourner {
    std::function<void(tc::Context&)> hook;
    void on_abort(tc::Context& ctx) { hook(ctx); }
};

constexpr tc::Outcome owner_ended{tc::Status::cancelled, tc::Reason::owner_ended};

struct Entt : support::RuntimeTest {
    entt::entity spawn() {
        const entt::entity id = registry.create();
        registry.emplace<Sprite>(id);
        return id;
    }
    tc::Handle fade(entt::entity id) { return rt.play(tc::to(alpha, 1.0F).over(4s), bridge.entity(id)); }

    entt::registry registry;
    tc::EnttBridge bridge{rt, registry};
    tc::Property<float> alpha = bridge.property("alpha", &Sprite::alpha);
};

TEST_F(Entt, TweensFollowComponentsThatMove) {
    const entt::entity first = spawn();
    const entt::entity id = spawn();
    registry.emplace<Position>(id);
    fade(id);
    rt.play(tc::to(bridge.property<Position>("position"), {4, 8}).over(4s), bridge.entity(id));
    rt.update(1s);
    const Sprite* before = &registry.get<Sprite>(id);
    registry.destroy(first);
    ASSERT_NE(&registry.get<Sprite>(id), before);
    rt.update(1s);
    EXPECT_EQ(registry.get<Sprite>(id).alpha, 0.5F);
    EXPECT_EQ(registry.get<Position>(id).y, 4);
}

TEST_F(Entt, AnEntityHasOnePartnerWhichKnowsIt) {
    const entt::entity id = spawn();
    EXPECT_FALSE(bridge.find(id));
    const tc::Entity partner = bridge.entity(id, {.name = "orc"});
    EXPECT_EQ(bridge.entity(id), partner);
    EXPECT_EQ(rt.name(partner), "orc");
    EXPECT_EQ(tc::EnttBridge::id(rt.key(partner)), id);
    rt.destroy(partner);
    EXPECT_FALSE(bridge.find(id));
    EXPECT_TRUE(rt.alive(bridge.entity(id)));
}

TEST_F(Entt, WorkEndsWithItsEntityAndSparesTheOneThatTakesItsPlace) {
    const entt::entity id = spawn();
    const tc::Handle play = fade(id);
    const tc::Handle other = fade(spawn());
    rt.update(1s);
    registry.destroy(id);
    EXPECT_EQ(rt.outcome(play), owner_ended);
    const entt::entity heir = spawn();
    ASSERT_EQ(entt::to_entity(heir), entt::to_entity(id));
    EXPECT_EQ(rt.outcome(fade(id)), owner_ended);
    EXPECT_EQ(rt.outcome(fade(entt::null)), owner_ended);
    rt.update(1s);
    EXPECT_EQ(registry.get<Sprite>(heir).alpha, 0);
    EXPECT_EQ(rt.status(other), tc::Status::running);
}

TEST_F(Entt, DestroyingARangeOrClearingEndsWorkToo) {
    const std::array ids{spawn(), spawn(), spawn()};
    for (const entt::entity id : ids) fade(id);
    registry.destroy(ids.begin(), ids.begin() + 2);
    EXPECT_EQ(rt.count(), 1U);
    registry.clear();
    EXPECT_EQ(rt.count(), 0U);
}

TEST_F(Entt, AMissingComponentOrAStrangerFailsTheTween) {
    const entt::entity id = spawn();
    ASSERT_EQ(entt::to_integral(id), 0U);
    const tc::Handle stranger = rt.play(tc::to(alpha, 1.0F).over(1s), rt.create());
    const tc::Handle bare = fade(registry.create());
    rt.update(1s);
    EXPECT_EQ(rt.status(stranger), tc::Status::failed);
    EXPECT_EQ(rt.status(bare), tc::Status::failed);
    EXPECT_EQ(registry.get<Sprite>(id).alpha, 0);
    EXPECT_THAT(take_errors(), ElementsAre(tc::ErrorCode::missing_target, tc::ErrorCode::missing_target));
}

struct Velocity : Sprite, Position {};

TEST_F(Entt, AnInheritedFieldIsFoundInTheComponentThatIsNamed) {
    const entt::entity id = spawn();
    registry.emplace<Position>(id);
    registry.emplace<Velocity>(id);
    const tc::Entity partner = bridge.entity(id);
    rt.play(tc::to(bridge.property<Velocity>("vx", &Velocity::x), 8).over(4s), partner);
    rt.play(tc::to(bridge.property<Velocity, float>("vy", &Velocity::y), 4).over(4s), partner);
    rt.play(tc::to(bridge.property("x", &Position::x), -8).over(4s), partner);
    rt.update(1s);
    EXPECT_EQ(registry.get<Velocity>(id).x, 2);
    EXPECT_EQ(registry.get<Velocity>(id).y, 1);
    EXPECT_EQ(registry.get<Position>(id).x, -2);
}

TEST_F(Entt, AnInheritedFieldWithoutItsComponentFailsWithAdvice) {
    std::vector<std::string> errors;
    rt.on_error([&](const tc::Error& error) { errors.emplace_back(error.message); });
    const entt::entity id = spawn();
    registry.emplace<Velocity>(id);
    const tc::Property<float> x = bridge.property("vx", &Velocity::x);
    const tc::Handle play = rt.play(tc::to(x, 8).over(4s), bridge.entity(id));
    rt.update(1s);
    EXPECT_EQ(rt.status(play), tc::Status::failed);
    EXPECT_FALSE(rt.set(bridge.entity(id), x, 1));
    const auto advice = testing::HasSubstr("If the field is inherited, name the component");
    EXPECT_THAT(errors, ElementsAre(advice, advice));
}

TEST_F(Entt, WorkMayDestroyItsOwnEntity) {
    const entt::entity id = spawn();
    const auto die = [&](tc::Context& ctx) { registry.destroy(tc::EnttBridge::id(ctx.key())); };
    rt.play(tc::sequence(tc::to(alpha, 1.0F).over(1s), tc::call(die), tc::call(noting("after"))),
            bridge.entity(id));
    rt.update(2s);
    EXPECT_FALSE(registry.valid(id));
    EXPECT_THAT(log, ElementsAre());
}

TEST_F(Entt, ThroughTheBridgeHooksStillFindComponents) {
    const entt::entity id = spawn();
    const entt::entity pet = spawn();
    rt.attach(Mourner{[&](tc::Context& ctx) {
                  note(registry.all_of<Sprite>(tc::EnttBridge::id(ctx.key())) ? "whole" : "bare");
                  bridge.destroy(pet);
                  bridge.destroy(id);
              }},
              bridge.entity(id));
    rt.update(0s);
    bridge.destroy(id);
    EXPECT_THAT(log, ElementsAre("whole@0"));
    EXPECT_FALSE(registry.valid(id) || registry.valid(pet));
}

TEST_F(Entt, AHookCannotGiveADyingEntityNewWork) {
    const entt::entity id = spawn();
    tc::Handle late;
    rt.attach(Mourner{[&](tc::Context&) {
                  late = fade(id);
                  bridge.destroy(id);
              }},
              bridge.entity(id));
    rt.update(0s);
    registry.destroy(id);
    EXPECT_EQ(rt.outcome(late), owner_ended);
}

TEST_F(Entt, RelinkingAfterARollbackTiesRevivedWorkAgain) {
    const entt::entity revived = spawn();
    const entt::entity lost = spawn();
    const tc::Handle play = fade(revived);
    const tc::Handle orphan = fade(lost);
    rt.update(1s);
    tc::Snapshot snapshot;
    ASSERT_TRUE(rt.snapshot(snapshot));
    registry.clear();

    registry = {};
    ASSERT_EQ(spawn(), revived);
    ASSERT_TRUE(rt.restore(snapshot));
    bridge.relink();
    EXPECT_EQ(rt.outcome(orphan), owner_ended);
    rt.update(1s);
    EXPECT_EQ(registry.get<Sprite>(revived).alpha, 0.5F);
    registry.destroy(revived);
    EXPECT_EQ(rt.outcome(play), owner_ended);
}

TEST(EnttBridge, EndsItsWorkAndLetsGoOfTheRegistry) {
    support::Harness test;
    entt::registry registry;
    const entt::entity id = registry.create();
    {
        tc::EnttBridge bridge(test.rt, registry);
        test.rt.every(1s, [] {}, bridge.entity(id));
    }
    EXPECT_EQ(test.rt.count(), 0U);
    EXPECT_TRUE(registry.on_destroy<entt::entity>().empty());
}

}  // namespace
