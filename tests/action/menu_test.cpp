// What a menu needs: items that wait out of sight, and word that it has opened or closed.

#include "action/fixture.hpp"

#include <tactus/snapshot.hpp>

namespace action_test {
namespace {

struct Menu : ActionTest {
    Menu() {
        for (Body& item : bodies) item.x = item.y = 10;
    }
    auto noting_rest() {
        return [this](tc::Direction direction) {
            note(direction == tc::Direction::forward ? "open" : "closed");
        };
    }

    std::array<tc::Entity, 2> items{hero, other};
};

TEST_F(Menu, AStaggeredFromShowsItsStartWhileItWaits) {
    const tc::Param<float> hidden{"hidden"};
    const tc::Action appear =
        rt.define("appear", tc::parallel(tc::from(x, hidden).over(1s), tc::to(y, 4).from(2).over(1s)));
    const tc::Handle play =
        rt.play(tc::stagger(items, 2s, appear.with(hidden, 0), tc::Meanwhile::show_start), {.keep = true});
    EXPECT_EQ(rt.length(play), 3s);
    EXPECT_EQ(x_after(500ms), 5);
    EXPECT_EQ(other_body.x, 0);
    EXPECT_EQ(other_body.y, 2);
    rt.update(2s);
    EXPECT_EQ(other_body.x, 5);
    EXPECT_EQ(other_body.y, 3);
    rt.update(1s);
    EXPECT_EQ(other_body.x, 10);

    rt.reverse(play);
    for (int i = 0; i < 3; ++i) {
        rt.update(1500ms);
        EXPECT_EQ(other_body.x, 0);
    }
    EXPECT_EQ(body.x, 0);
}

TEST_F(Menu, ByDefaultItDoesNot) {
    rt.play(tc::stagger(items, 2s, tc::from(x, 0).over(1s)));
    rt.update(1s);
    EXPECT_EQ(other_body.x, 10);
}

TEST_F(Menu, OnlyWhatBeginsAtOnceShowsItsStart) {
    const auto fade = [](auto property) { return tc::from(property, 0).over(1s); };
    const auto first = tc::sequence(tc::mark("go"), tc::repeat(fade(x), 2), fade(y));
    const auto maybe = tc::if_else([] { return false; }, fade(x).on(other));
    const auto nested = tc::at(1s, fade(y).on(other), tc::Meanwhile::show_start);
    rt.play(tc::at(1s, tc::parallel(first, maybe, nested), tc::Meanwhile::show_start), hero);
    EXPECT_EQ(x_after(500ms), 0);
    EXPECT_EQ(body.y, 10);
    EXPECT_EQ(other_body.x, 10);
    EXPECT_EQ(other_body.y, 0);
    EXPECT_EQ(x_after(10s), 10);
    EXPECT_EQ(other_body.y, 10);
    EXPECT_THAT(log, ElementsAre("go@1000"));
}

TEST_F(Menu, AKeptPlayTellsOfEachRestAtItsExactTime) {
    const tc::Handle play = rt.play(tc::to(x, 0).over(1s), hero, {.keep = true});
    const tc::Handle observer = rt.on_rest(play, noting_rest());
    rt.update(1500ms);
    rt.reverse(play);
    rt.update(500ms);
    rt.reverse(play);
    rt.update(1s);
    rt.reverse(play);
    rt.update(2s);
    rt.set_direction(play, tc::Direction::forward);
    rt.finish(play);
    rt.update(1s);
    EXPECT_THAT(log, ElementsAre("open@1000", "open@2500", "closed@4000", "open@5000"));
    rt.cancel(play);
    rt.update(0s);
    EXPECT_FALSE(rt.alive(observer));
    EXPECT_EQ(log.size(), 4U);
}

TEST_F(Menu, ARestsCallbackMayTurnOrEndItsPlayWithoutAllocating) {
    int rests = 0;
    tc::Handle play;
    play = rt.play(tc::to(x, 0).over(1s), hero, {.keep = true}).on_rest([&](tc::Context& ctx) {
        EXPECT_EQ(ctx.entity(), hero);
        ++rests < 20 ? ctx.reverse(play) : ctx.cancel(play);
    });
    rt.update(10s);
    const std::size_t allocations = memory.allocations;
    rt.update(60s);
    EXPECT_EQ(rests, 20);
    EXPECT_EQ(memory.allocations, allocations);
    EXPECT_EQ(rt.count(tc::Select().of(tc::WorkKind::any)), 0U);
}

TEST_F(Menu, ARestThatIsYetToBeToldIsRewoundAndSaved) {
    const tc::Handle play = rt.play(tc::to(x, 0).over(1s), hero, {.keep = true});
    rt.on_rest(play, rt.function("rest", noting_rest()));
    rt.seek(play, 1s);
    rt.reverse(play);
    tc::Snapshot snapshot;
    std::vector<std::byte> save;
    ASSERT_TRUE(rt.snapshot(snapshot) && rt.save(save));
    for (int round = 0; round < 3; ++round) {
        rt.update(2s);
        EXPECT_THAT(std::exchange(log, {}), ElementsAre("open@0", "closed@1000"));
        ASSERT_TRUE(round == 0 ? static_cast<bool>(rt.restore(snapshot)) : static_cast<bool>(rt.load(save)));
    }
}

TEST_F(Menu, OnlyAKeptPlayRests) {
    for (const tc::Handle work : {tc::Handle(rt.play(tc::wait(1s))), tc::Handle(rt.after(1s, [] {}))}) {
        EXPECT_FALSE(rt.on_rest(work, [] {}));
        EXPECT_THAT(take_errors(), ElementsAre(ErrorCode::wrong_kind));
    }
}

}  // namespace
}  // namespace action_test
