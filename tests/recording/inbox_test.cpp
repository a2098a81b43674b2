#include "recording/fixture.hpp"

#include <thread>

namespace arena {
namespace {

using Posts = Test;

// Before the update, and from a callback inside it.
void drain_twice(Game& game) {
    const auto drain = game.rt.function("drain", [&game](tc::Context& ctx) { game.inbox.drain(ctx); });
    game.rt.every(30ms, drain, game.world.boss);
    game.in_frame = [&game] { game.inbox.drain(game.rt); };
}

TEST_F(Posts, ArriveInAReplayWhereverTheyWereDrained) {
    drain_twice(*this);
    ASSERT_TRUE(recorder.record({.hash_every = 0s, .frames_between_saves = 40}));
    std::jthread poster;
    for (std::uint32_t round = 0; round < 60; ++round) {
        poster = std::jthread([this, round, boss = world.boss] {
            for (std::uint32_t i = 0; i < 5; ++i) {
                (void)inbox.send(boss, Gift{round + i},
                                 {.after = i * 10ms, .merge = tc::Merge::update, .merge_key = i});
                (void)inbox.publish(Gift{i}, {.from = boss, .skip_sender = true});
                (void)inbox.call(double_gold);
                std::this_thread::yield();
            }
        });
        if (round % 3 == 0) inbox.drain(rt);
        play(3);
    }
    poster.join();
    play(1);
    EXPECT_NE(world.gold, 0U);
    Game other;
    drain_twice(other);
    expect_replay(other);
}

TEST_F(Posts, ThatADrainInACallbackTookComeBackAtThatInstant) {
    const auto drain_late = [](Game& game) {
        game.rt.every(30ms, game.rt.function("drain", [&game](tc::Context& ctx) { game.inbox.drain(ctx); }),
                      game.world.boss);
    };
    drain_late(*this);
    ASSERT_TRUE(recorder.record());
    ASSERT_EQ(inbox.send(world.boss, Gift{5}, {.after = 1s}), tc::Posted::accepted);
    recorder.frame({}, 100ms);
    Game other;
    drain_late(other);
    expect_replay(other);
}

struct Bonus {
    std::uint32_t gold = 0;

    void operator()(tc::Context& ctx) const { ctx.game<Game>().world.gold += gold; }
    void visit(tc::Visitor& v) { v("gold", gold); }
};

TEST_F(Posts, MayBeAnswersSignalsAndFunctionObjects) {
    const auto prepare = [](Game& game) {
        game.rt.register_type<Bonus>("Bonus");
        return game.rt.function("take answer", [&game](const Gift& gift) { game.world.gold += gift.gold; });
    };
    const tc::Handle request = rt.request(world.boss, Strike{}, prepare(*this));
    ASSERT_TRUE(recorder.record());
    play(1);
    const std::uint32_t before = world.gold;
    ASSERT_EQ(inbox.reply(request, Gift{100}), tc::Posted::accepted);
    ASSERT_EQ(inbox.call(Bonus{2000}), tc::Posted::accepted);
    ASSERT_EQ(inbox.send(world.boss, rt.signal("bell"), {.after = 1h}), tc::Posted::accepted);
    inbox.drain(rt);
    recorder.frame({}, 0s);
    EXPECT_EQ(world.gold, before + 2100);
    Game other;
    prepare(other);
    expect_replay(other);
}

TEST_F(Posts, WaitDuringAReplay) {
    in_frame = [&] { inbox.drain(rt); };
    ASSERT_TRUE(recorder.record());
    for (int i = 0; i < 5; ++i) recorder.frame({}, 10ms);
    ASSERT_TRUE(recorder.seek(1));
    ASSERT_EQ(inbox.send(world.boss, Gift{5}), tc::Posted::accepted);
    EXPECT_EQ(inbox.drain(rt), 0U);
    ASSERT_TRUE(recorder.step());
    EXPECT_EQ(world.gold, 0U);
    ASSERT_TRUE(recorder.take_over());
    recorder.frame({}, 10ms);
    EXPECT_EQ(world.gold, 5U);
}

TEST_F(Posts, OfADrainThatTheReplayLeavesOutAreNamedAsTheCause) {
    in_frame = [&] { inbox.size() != 0 ? void(inbox.drain(rt)) : void(); };
    ASSERT_TRUE(recorder.record());
    ASSERT_EQ(inbox.send(world.boss, Gift{5}), tc::Posted::accepted);
    play(1);
    EXPECT_FALSE(recorder.verify_all());
    expect_error(ErrorCode::out_of_sync, "left out a drain of its inbox");
}

TEST_F(Posts, WithoutANameStopTheRecordingAndStillArrive) {
    struct Unnamed {};
    ASSERT_TRUE(recorder.record());
    ASSERT_EQ(inbox.call([&] { world.gold = 7; }), tc::Posted::accepted);
    inbox.drain(rt);
    expect_error(ErrorCode::cannot_capture, "the recording has stopped: a call from the inbox has no name");
    recorder.frame({}, 0s);
    EXPECT_EQ(world.gold, 7U);

    ASSERT_TRUE(recorder.record());
    ASSERT_EQ(inbox.publish(Unnamed{}), tc::Posted::accepted);
    inbox.drain(rt);
    expect_error(ErrorCode::cannot_capture, "Unnamed from the inbox needs register_type");
}

TEST_F(Posts, OfATypeThatIsGoneAreNamed) {
    rt.register_type<Bonus>("Bonus");
    ASSERT_TRUE(recorder.record());
    ASSERT_EQ(inbox.call(Bonus{1}), tc::Posted::accepted);
    inbox.drain(rt);
    play(1);
    Game other;
    ASSERT_TRUE(other.recorder.load(bytes()));
    EXPECT_EQ(other.recorder.verify_all().code, ErrorCode::save_mismatch);
    EXPECT_THAT(other.last_error, HasSubstr("no such type as \"Bonus\""));
}

}  // namespace
}  // namespace arena
