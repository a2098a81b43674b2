// What is worked out once for an action must still be right for each of its plays.

#include "support/fixture.hpp"

#include <tactus/any_step.hpp>

#include <array>

namespace {

using testing::ElementsAre;

struct LongActions : support::RuntimeTest {
    using support::RuntimeTest::RuntimeTest;

    std::array<float, 3> values{};
    tc::Property<float> x = rt.property<float>("x", [this](tc::Key key) { return &values.at(key); });
    std::vector<std::byte> bytes;
};

TEST_F(LongActions, KeepFirstValuesThatLieFarApart) {
    std::vector<tc::AnyStep> steps;
    for (const std::size_t waits : {40U, 0U, 15U, 16U, 17U}) {
        steps.insert(steps.end(), waits, tc::wait(10ms));
        steps.emplace_back(tc::by(x, 1.0F).over(100ms));
    }
    const tc::Action action = rt.define("long", tc::sequence(tc::sequence_of(steps), tc::wait(1h)));
    values = {10, 20, 30};
    std::vector<tc::Handle> plays;
    for (tc::Key key = 0; key < values.size(); ++key)
        plays.push_back(rt.play(action, rt.create({.key = key})));
    rt.update(10s);
    const std::uint64_t hash = rt.hash();
    ASSERT_TRUE(rt.save(bytes) && rt.load(bytes));
    EXPECT_EQ(rt.hash(), hash);
    EXPECT_THAT(values, ElementsAre(15, 25, 35));
    for (const tc::Handle play : plays) rt.seek(play, 0s);
    EXPECT_THAT(values, ElementsAre(10, 20, 30));
}

struct RequiredActions : LongActions {
    RequiredActions() : LongActions({.require = tc::Capture::snapshots_and_saves}) {}
};

TEST_F(RequiredActions, AreRefusedEachTimeUntilTheyAreFit) {
    float (*const ease)(float) = [](float t) { return t; };
    const tc::Action action = rt.define("eased", tc::to(x, 1).over(1s).ease(tc::Easing::function(ease)));
    const tc::Entity entity = rt.create();
    for (int i = 0; i < 2; ++i) EXPECT_FALSE(rt.play(action, entity));
    EXPECT_EQ(take_errors(), std::vector(2, tc::ErrorCode::cannot_capture));
    rt.register_easing("straight", ease);
    for (int i = 0; i < 2; ++i) EXPECT_TRUE(rt.play(action, entity));
}

}  // namespace
