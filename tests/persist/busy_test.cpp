// Games that have much to do. They are saved like any other, and the bound on an update is the same after a
// load.

#include "persist/things.hpp"

namespace {

using namespace things;
using support::Harness;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr tc::Duration flick = tc::Duration::from_flicks(1);

struct BusyGame : Harness {
    explicit BusyGame(const tc::Config& config = {.require = tc::Capture::saves}) : Harness(config) {}

    float x = 0;
    int calls = 0;
    tc::Property<float> glow = rt.property<float>("glow", [this](tc::Key) { return &x; });
    tc::Function<> count = rt.function("count", [this] { ++calls; });
};

// The parameter says whether the game goes through a save before it runs.
struct Busy : testing::TestWithParam<bool> {
    static void maybe_reload(BusyGame& game) {
        if (!GetParam()) return;
        const std::uint64_t hash = game.rt.hash();
        EXPECT_TRUE(game.rt.load(saved(game.rt)));
        EXPECT_EQ(game.rt.hash(), hash);
    }

    BusyGame game;
    BusyGame bounded{{.max_update_work = 1000}};
};

TEST_P(Busy, HoldsInAChainAreNotMultiplied) {
    const tc::Clock hero = game.rt.create_clock();
    game.rt.every(50ms, game.count, {.clock = hero});
    tc::Handle last;
    for (int i = 0; i < 5; ++i) {
        const tc::Handle next = game.rt.hold(hero, 10, 2s);
        if (last) game.rt.chain(last, next);
        last = next;
    }
    game.rt.update(0s);
    maybe_reload(game);
    game.run(10s, 1s);
    EXPECT_EQ(game.calls, 2000);
}

TEST_P(Busy, AClockMayBeFarBehindOrVeryFast) {
    const tc::Clock calendar = game.rt.create_clock({.scale = 0});
    game.rt.every(24h, game.count, {.clock = calendar});
    game.rt.advance(calendar, 365 * 24h);
    game.rt.create_clock({.parent = game.rt.create_clock({.scale = 30}), .scale = 86'400});
    maybe_reload(game);
    game.rt.update(16ms);
    EXPECT_EQ(game.calls, 365);
}

TEST_P(Busy, LoopsCatchUpWithANightsSleep) {
    const tc::Clock clock = game.rt.create_clock();
    const tc::Handle torch =
        game.rt.play(tc::repeat_forever(tc::sequence(tc::wait(1s), tc::call(game.count))), {.clock = clock});
    game.rt.update(0s);
    maybe_reload(game);
    game.rt.advance(clock, 8h);
    game.rt.update(0s);
    EXPECT_EQ(game.calls, 8 * 3600);
    EXPECT_TRUE(game.rt.alive(torch));
}

TEST_P(Busy, WhatPassesTheBoundIsCutAndTheRestGoesOn) {
    tc::Runtime& rt = bounded.rt;
    const auto twitch =
        tc::sequence(tc::to(bounded.glow, 1.0F).at_speed(7e8), tc::to(bounded.glow, 0.0F).at_speed(7e8));
    const std::array<tc::Handle, 2> runaways{rt.play(tc::repeat_forever(twitch), rt.create()),
                                             rt.every(flick, bounded.count)};
    const tc::Handle calm = rt.play(tc::repeat_forever(tc::wait(10ms)));
    maybe_reload(bounded);
    rt.update(500ms);
    EXPECT_THAT(bounded.take_errors(), ElementsAre(tc::ErrorCode::runaway, tc::ErrorCode::runaway));
    EXPECT_THAT(bounded.last_message, HasSubstr("max_update_work"));
    for (const tc::Handle work : runaways) EXPECT_EQ(rt.outcome(work), support::failed(tc::Reason::error));
    EXPECT_TRUE(rt.alive(calm));
}

TEST_P(Busy, ASenderIsCutHoweverManyMessagesItSends) {
    for (int messages = 0; messages <= 16; ++messages) {
        BusyGame busy({.max_update_work = 10'000});
        const tc::Handle sender = busy.rt.every(flick, busy.rt.function("send", [&](tc::Context& ctx) {
            for (int i = 0; i < messages; ++i) ctx.publish(busy.rt.signal("news"));
        }));
        const tc::Handle bystander =
            busy.rt.every(flick * 500, busy.rt.function("stop", [&](tc::Context& ctx) {
                if (ctx.now() > 10us) ctx.succeed();
            }));
        maybe_reload(busy);
        busy.rt.update(1s);
        EXPECT_EQ(busy.rt.status(sender), tc::Status::failed) << messages;
        EXPECT_EQ(busy.rt.status(bystander), tc::Status::succeeded) << messages;
        EXPECT_THAT(busy.take_errors(), testing::Each(tc::ErrorCode::runaway));
    }
}

TEST_P(Busy, SoIsALoopInWhichNothingRunsTwice) {
    tc::Function<> again;
    again = bounded.rt.function("again", [&](tc::Context& ctx) { ++bounded.calls, ctx.after(flick, again); });
    bounded.rt.after(flick, again);
    maybe_reload(bounded);
    bounded.rt.update(1s);
    EXPECT_EQ(bounded.calls, 2000);
    EXPECT_THAT(bounded.take_errors(), ElementsAre(tc::ErrorCode::runaway));
}

TEST_P(Busy, FinishingFromACallbackCountsTowardTheBound) {
    const tc::Handle play = bounded.rt.play(tc::repeat(tc::wait(1s), INT64_MAX - 1));
    maybe_reload(bounded);
    bounded.rt.after(400ms, [&] { bounded.rt.finish(play); });
    bounded.rt.update(500ms);
    EXPECT_THAT(bounded.take_errors(), ElementsAre(tc::ErrorCode::runaway));
    EXPECT_EQ(bounded.rt.status(play), tc::Status::failed);
}

TEST_P(Busy, ALongUpdateHasTheBoundForEachSecond) {
    bounded.rt.every(2ms, bounded.count);
    maybe_reload(bounded);
    bounded.rt.update(60s);
    EXPECT_EQ(bounded.calls, 30'000);
}

INSTANTIATE_TEST_SUITE_P(Loaded, Busy, testing::Bool());

TEST(Bursts, LeaveLittleInASaveAndTheSameIds) {
    constexpr std::size_t count = 6000;
    for (const std::size_t stride : {1U, 2477U}) {
        BusyGame game;
        game.rt.register_type<Hit>("Hit");
        std::vector<tc::Entity> entities;
        for (std::size_t i = 0; i < count; ++i) {
            const tc::Entity entity = entities.emplace_back(game.rt.create());
            game.rt.play(tc::race(tc::wait(1s), tc::wait(2s)), entity);
            game.rt.send(entity, Hit{});
        }
        game.rt.update(0s);
        for (std::size_t i = 0; i < count; ++i) game.rt.destroy(entities[i * stride % count]);
        const Bytes bytes = saved(game.rt);
        // Each entity leaves four slots of nodes, and one of a message.
        EXPECT_LT(bytes.size(), count * (stride == 1 ? 2 : 8));

        BusyGame loaded;
        ASSERT_TRUE(loaded.rt.load(bytes));
        for (std::size_t i = 0; i < count; ++i) {
            const tc::Entity entity = game.rt.create();
            ASSERT_EQ(loaded.rt.create(), entity);
            ASSERT_EQ(loaded.rt.send(entity, loaded.rt.signal("a")),
                      game.rt.send(entity, game.rt.signal("a")));
        }
        EXPECT_EQ(loaded.rt.hash(), game.rt.hash());
    }
}

}  // namespace
