// Rare turns: motions that do not fit their values, fields that vanish, and limits.

#include "action/fixture.hpp"

#include <cmath>
#include <limits>
#include <stdexcept>

namespace action_test {
namespace {

struct Shade {
    float depth = 0;
};

}  // namespace
}  // namespace action_test

template <>
struct tactus::ValueTraits<action_test::Shade> {
    static action_test::Shade blend(const action_test::Shade& from, const action_test::Shade& to, float t) {
        return {std::lerp(from.depth, to.depth, t)};
    }
};

namespace action_test {
namespace {

struct Edges : ActionTest {
    void expect_error(ErrorCode code, const char* text) {
        EXPECT_THAT(take_errors(), ElementsAre(code)) << text;
        EXPECT_THAT(last_message, HasSubstr(text));
    }
    void refused(const tc::AnyStep& step, ErrorCode code, const char* text) {
        EXPECT_FALSE(rt.define("bad", step));
        expect_error(code, text);
    }
};

TEST_F(Edges, ASpringGoesRoundTheWayThatATweenDoes) {
    struct Case {
        tc::Blend blend;
        float from, to, way;
    };
    for (const Case& turn : {Case{tc::Blend::degrees_increasing, 100, 50, 310},
                             {tc::Blend::degrees_decreasing, 50, 100, -310},
                             {tc::Blend::degrees_increasing, 0, 360, 360},
                             {tc::Blend::degrees_decreasing, 360, 0, -360},
                             {tc::Blend::degrees, 350, 10, 20},
                             {tc::Blend::degrees, 0, 180, 180},
                             {tc::Blend::degrees, 180, 0, -180}}) {
        SCOPED_TRACE(testing::Message() << turn.from << " to " << turn.to);
        const auto angle = rt.property<float>("angle", [this](tc::Key) { return &body.x; }, turn.blend);
        const auto expect_part_done = [&](float part) {
            EXPECT_NEAR(std::remainder(body.x - (turn.from + (turn.way * part)), 360.0F), 0, 0.01F);
        };
        body.x = turn.from;
        const tc::Handle tween = rt.play(tc::to(angle, turn.to).over(1s), hero);
        rt.update(250ms);
        expect_part_done(0.25F);
        rt.cancel(tween);

        body.x = turn.from;
        rt.play(tc::spring(angle, turn.to, {.frequency = 1}), hero);
        rt.update(100ms);
        const float phase = 0.6283185F;
        expect_part_done(1 - ((1 + phase) * std::exp(-phase)));
        EXPECT_EQ(x_after(10s), turn.to);
    }
}

TEST_F(Edges, AMotionMustFitItsValue) {
    refused(tc::to(place, {1, 1}).blend(tc::Blend::premultiplied).over(1s), ErrorCode::bad_value,
            "4 components");
    refused(tc::spring(x, 1).blend(tc::Blend::quaternion), ErrorCode::bad_value, "4 components");
    refused(tc::bezier(x, {0.0F, 1.0F}).centripetal().over(1s), ErrorCode::bad_path, "only a spline");

    Shade shade;
    const auto find_shade = [&](tc::Key) { return &shade; };
    const auto shading = rt.property<Shade>("shade", find_shade);
    refused(tc::to(shading, Shade{1}).blend(tc::Blend::degrees).over(1s), ErrorCode::wrong_type,
            "made of numbers");
    EXPECT_FALSE(rt.property<Shade>("tint", find_shade, tc::Blend::degrees));
    expect_error(ErrorCode::bad_value, "a blend of its own");
    EXPECT_FALSE(rt.property<float>("tint", [&](tc::Key) { return &body.y; }, tc::Blend::oklab));
    expect_error(ErrorCode::bad_value, "3 or 4 components");

    refused(tc::follow(rt.find_property<double>("x"), [] { return 1.0; }).over(1s), ErrorCode::wrong_type,
            "the property's own type");
}

TEST_F(Edges, NullFunctionsAndUnknownModesAreRefused) {
    refused(tc::follow(x, tc::Function<void, float>()).over(1s), ErrorCode::bad_value, "nothing to follow");
    refused(tc::if_else(tc::Function<void, bool>(), tc::wait(1s)), ErrorCode::bad_value, "is null");
    refused(tc::repeat(tc::wait(1s), 2, tc::RepeatMode{9}), ErrorCode::bad_value, "mode is unknown");
}

TEST_F(Edges, AnActionHasAtMost1024Parameters) {
    std::vector<std::string> names(1025);
    std::vector<tc::AnyStep> steps;
    for (std::string& name : names) {
        name = std::to_string(steps.size());
        steps.emplace_back(tc::wait(tc::Param<tc::Duration>{name}));
    }
    refused(tc::sequence_of(steps), ErrorCode::limit_reached, "1,024 parameters");
    steps.pop_back();
    EXPECT_TRUE(rt.define("most", tc::sequence_of(steps)));
}

TEST_F(Edges, APropertyKeepsItsFormOfAccess) {
    EXPECT_FALSE(rt.property<float>("x", [](tc::Key) { return 0.0F; }, [](tc::Key, float) {}));
    expect_error(ErrorCode::duplicate_name, "cannot change");
    rt.play(tc::to(x, 2).over(2s), hero);
    EXPECT_EQ(x_after(1s), 1);
}

TEST_F(Edges, AnAccessorThatThrowsFailsOnlyItsOwnTween) {
    const auto risky = rt.property<float>("risky", [this](tc::Key key) {
        if (bodies.at(key).missing) throw std::out_of_range("no such body");
        return &bodies.at(key).y;
    });
    const tc::Handle lost = rt.play(tc::to(risky, 4).over(4s), hero);
    const tc::Handle kept = rt.play(tc::to(risky, 4).over(4s), other);
    rt.update(1s);
    body.missing = true;
    rt.update(1s);
    EXPECT_EQ(rt.status(lost), Status::failed);
    EXPECT_EQ(rt.status(kept), Status::running);
    EXPECT_EQ(other_body.y, 2);
    expect_error(ErrorCode::missing_target, "risky");
}

TEST_F(Edges, AGoalThatTurnsToNaNFailsTheFollowerAndIsNotWritten) {
    float goal = 8;
    const tc::Handle chase = rt.play(tc::follow(x, [&] { return goal; }).at_speed(1), hero);
    EXPECT_EQ(x_after(1s), 1);
    goal = std::numeric_limits<float>::quiet_NaN();
    EXPECT_EQ(x_after(1s), 1);
    EXPECT_EQ(rt.outcome(chase), failed(Reason::error));
    expect_error(ErrorCode::bad_value, "NaN");
}

TEST_F(Edges, ATweenThatWouldFailAtOnceAddsNoLength) {
    const tc::Handle play = rt.play(tc::sequence(tc::wait(1s), tc::to(x, 4).at_speed(2)), hero);
    body.missing = true;
    EXPECT_EQ(rt.length(play), tc::Duration(1s));
    body.missing = false;
    EXPECT_EQ(rt.length(play), tc::Duration(3s));
}

TEST_F(Edges, AYoyoFailsWhenItComesBackToAnEntityThatIsGone) {
    const auto out = tc::sequence(tc::to(x, 4).over(1s).on(other), tc::wait(1s));
    const tc::Handle play = rt.play(tc::repeat(out, 2, tc::RepeatMode::yoyo), hero);
    rt.update(1500ms);
    rt.destroy(other);
    rt.update(1s);
    EXPECT_EQ(rt.status(play), Status::running);
    rt.update(1s);
    EXPECT_EQ(rt.outcome(play), failed(Reason::owner_ended));
    EXPECT_EQ(other_body.x, 4);
}

TEST_F(Edges, FinishingCannotRunBackwardPastTheEndOfTime) {
    const tc::Duration sixty_years = 24h * 365 * 60;
    const tc::Handle play = rt.play(tc::repeat(tc::wait(sixty_years), 2, tc::RepeatMode::yoyo));
    rt.finish(play);
    rt.update(0s);
    EXPECT_EQ(rt.outcome(play), failed(Reason::error));
    expect_error(ErrorCode::limit_reached, "103 years");
}

// Each seek takes a field from a rival, whose clean-up seeks one step further.
TEST_F(Edges, SeeksThatKeepCausingSeeksAreCut) {
    std::array<float, 150> fields{};
    const auto field = rt.property<float>("field", [&](tc::Key key) { return &fields.at(key); });
    tc::Handle play;
    std::vector<tc::AnyStep> steps{tc::wait(1s)};
    for (std::size_t i = 0; i < fields.size(); ++i) {
        const tc::Entity holder = rt.create({.key = i});
        steps.emplace_back(tc::to(field, 1).over(1s).on(holder));
        const auto seek_on = [&play, i](tc::Context& ctx) {
            ctx.seek(play, 2500ms + (tc::Duration(1s) * i));
        };
        rt.play(tc::parallel(tc::to(field, 9).over(1h), tc::process(support::Script{.abort = seek_on})),
                holder);
    }
    play = rt.play(tc::sequence_of(steps));
    rt.update(0s);
    rt.seek(play, 1500ms);
    rt.update(0s);
    EXPECT_EQ(rt.outcome(play), failed(Reason::error));
    expect_error(ErrorCode::runaway, "keeps being sought");
    play = {};
    rt.cancel_all({});
}

TEST(BatchedAccessor, OneThatThrowsInAFrameFailsOnlyItsOwnTween) {
    support::Harness harness;
    tc::Runtime& rt = harness.rt;
    std::vector<float> values(40);
    const auto value = rt.property<float>(
        "value", [&](tc::Key key) -> float& { return values.at(static_cast<std::size_t>(key)); });
    std::vector<tc::Handle> plays;
    for (tc::Key key = 40; key-- > 0;)
        plays.push_back(rt.play(tc::to(value, 8).over(4s), rt.create({.key = key})));
    rt.update(1s);
    EXPECT_THAT(values, testing::Each(2));
    values.pop_back();
    rt.update(1s);
    EXPECT_THAT(values, testing::Each(4));
    EXPECT_EQ(rt.status(plays.front()), tc::Status::failed);
    EXPECT_EQ(rt.count(), 39U);
    EXPECT_THAT(harness.take_errors(), testing::ElementsAre(ErrorCode::missing_target));
}

}  // namespace
}  // namespace action_test
