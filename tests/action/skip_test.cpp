// Skipping actions, which is finishing up to a step that needs the player.

#include "action/fixture.hpp"

namespace action_test {
namespace {

using testing::StartsWith;

struct Yes {};
struct No {};

struct ActionSkip : ActionTest {
    ActionSkip() {
        rt.register_type<Yes>("Yes");
        rt.register_type<No>("No");
        rt.on_mark([this](tc::Context& ctx, std::string_view name) {
            note(std::string(name) + (ctx.skipping() ? "!" : ""));
        });
    }

    tc::Handle play_dialogue() {
        const auto answer = [](auto wait, const char* name) {
            return tc::sequence(tc::unskippable(wait), tc::mark(name));
        };
        const auto choice = tc::race(answer(tc::wait_for<Yes>(), "yes"), answer(tc::wait_for<No>(), "no"));
        return rt.play(tc::parallel(tc::to(x, 10).over(10s), tc::at(3s, tc::mark("aside")),
                                    tc::sequence(tc::wait(2s), tc::wait_for<No>(), tc::mark("ask"), choice,
                                                 tc::wait(1s), tc::mark("bye"))),
                       hero);
    }
};

TEST_F(ActionSkip, StopsAtTheChoiceWithAllElseAsFarOnAndThenGoesOnNormally) {
    const tc::Handle play = play_dialogue();
    rt.update(500ms);
    EXPECT_TRUE(rt.skip(play));
    EXPECT_FALSE(rt.skip(play));
    EXPECT_EQ(x_after(0s), 2);
    EXPECT_FALSE(rt.skip(play));
    EXPECT_EQ(x_after(2s), 4);
    rt.deliver(hero, No{});
    EXPECT_TRUE(rt.skip(play));
    EXPECT_EQ(x_after(0s), 10);
    EXPECT_THAT(log, ElementsAre("ask!@500", "aside@1500", "no@2500", "bye!@2500"));
    EXPECT_EQ(rt.status(play), Status::succeeded);
}

TEST_F(ActionSkip, SurvivesASaveBeforeItIsDoneAndAtTheChoice) {
    const tc::Handle play = play_dialogue();
    rt.skip(play);
    std::vector<std::byte> bytes;
    for (int round = 0; round < 2; ++round) {
        ASSERT_TRUE(rt.save(bytes) && rt.load(bytes));
        rt.update(0s);
    }
    EXPECT_FALSE(rt.skip(play));
    rt.deliver(hero, Yes{});
    EXPECT_THAT(log, ElementsAre("ask!@0", "yes@0"));
}

TEST_F(ActionSkip, FinishOverrulesItAndAnswersByItself) {
    const tc::Handle play = play_dialogue();
    rt.skip(play);
    EXPECT_TRUE(rt.finish(play));
    EXPECT_FALSE(rt.skip(play));
    rt.update(0s);
    EXPECT_THAT(log, ElementsAre("ask!@0", "yes!@0", "aside!@0", "bye!@0"));
}

TEST_F(ActionSkip, APlayThatBeginsWithAChoiceIsNotSkippedOnceThatIsAnswered) {
    rt.skip(rt.play(tc::sequence(tc::unskippable(tc::wait_for<Yes>()), tc::at(1s, tc::mark("after"))), hero));
    rt.send(hero, Yes{});
    rt.update(2s);
    EXPECT_THAT(log, ElementsAre("after@1000"));
}

TEST_F(ActionSkip, AnAnswerFromItsOwnCallbackAtTheStopIsHeard) {
    const auto agree = tc::call([](tc::Context& ctx) { ctx.deliver(ctx.entity(), Yes{}); });
    const auto both = tc::parallel(tc::unskippable(tc::wait_for<Yes>()), agree);
    rt.skip(rt.play(tc::sequence(tc::wait(5s), both, tc::at(1s, tc::mark("after"))), hero));
    rt.update(2s);
    EXPECT_THAT(log, ElementsAre("after@1000"));
}

TEST_F(ActionSkip, NoGuardAndNoEndlessRepeatCutsOffAChoice) {
    const auto scene = tc::sequence(tc::at(2500ms, tc::mark("ask")), tc::unskippable(tc::wait_for<Yes>()),
                                    tc::at(1s, tc::mark("done")));
    const auto idle = tc::repeat_forever(tc::at(1s, tc::mark("idle")));
    const auto flinch = tc::repeat_forever(tc::sequence(tc::wait_for<No>(), tc::mark("flinch")));
    const auto guard = tc::wait_until([] { return false; });
    // The skip meets the group both under way, and as it begins.
    for (const auto delay : {0s, 9s}) {
        log.clear();
        const tc::Handle play =
            rt.play(tc::sequence(tc::wait(delay), tc::race(guard, tc::parallel(flinch, idle, scene))), hero);
        rt.update(0s);
        rt.skip(play);
        rt.update(0s);
        rt.deliver(hero, No{});
        rt.update(500ms);
        EXPECT_THAT(log, ElementsAre(StartsWith("idle!"), StartsWith("idle!"), StartsWith("ask!"),
                                     StartsWith("flinch@"), StartsWith("idle@")));
        rt.deliver(hero, Yes{});
        rt.skip(play);
        rt.update(0s);
        EXPECT_EQ(rt.status(play), Status::succeeded);
    }
}

TEST_F(ActionSkip, ARepeatWithAChoiceInItGoesOnToThatChoice) {
    const auto round = tc::sequence(tc::unskippable(tc::wait_for<Yes>()), tc::at(1s, tc::mark("reply")));
    const tc::Handle play = rt.play(tc::repeat_forever(round), hero);
    rt.send(hero, Yes{});
    rt.update(0s);
    EXPECT_TRUE(rt.skip(play));
    rt.update(0s);
    EXPECT_THAT(log, ElementsAre("reply!@0"));
    rt.pause(play);
    EXPECT_FALSE(rt.skip(play));
    EXPECT_EQ(rt.status(play), Status::paused);
}

TEST_F(ActionSkip, AnyStepCanNeedThePlayerAndACallbackMayCancel) {
    const auto cancel = tc::call([](tc::Context& ctx) { ctx.cancel(ctx.handle()); });
    const tc::Handle play =
        rt.play(tc::sequence(tc::wait(5s), tc::unskippable(tc::to(x, 4).over(2s)), tc::at(1s, cancel)), hero);
    rt.skip(play);
    EXPECT_EQ(x_after(1s), 2);
    rt.update(1s);
    rt.skip(play);
    rt.update(0s);
    EXPECT_EQ(rt.status(play), Status::cancelled);
}

}  // namespace
}  // namespace action_test
