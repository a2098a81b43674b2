// Plays share their programs in ways that a load changes, and that no hash may show.

#include "support/fixture.hpp"

namespace {

struct SharingGame : support::Harness {
    SharingGame()
        : x(rt.property<float>("x", [this](tc::Key key) { return &values.at(key); })),
          hop(rt.define("hop", tc::sequence(tc::by(x, 1).over(1s), tc::wait(1s)))) {}

    void start_both(tc::Key first) {
        rt.play(hop, rt.create({.key = first}));
        rt.play(tc::to(x, 5).over(2s), rt.create({.key = first + 1}));
        rt.update(250ms);
    }

    std::array<float, 4> values{};
    tc::Property<float> x;
    tc::Action hop;
};

TEST(SharedActions, PlaysFromBeforeAndAfterALoadHashAsInTheOriginalRun) {
    SharingGame original;
    original.start_both(0);
    std::vector<std::byte> save;
    ASSERT_TRUE(original.rt.save(save, original.values));
    SharingGame loaded;
    ASSERT_TRUE(loaded.rt.load(save, loaded.values));

    original.start_both(2);
    loaded.start_both(2);
    EXPECT_EQ(loaded.rt.hash(loaded.values), original.rt.hash(original.values));
}

TEST(SharedActions, AskingForALoneTweensLengthChangesNoHash) {
    SharingGame game;
    const tc::Handle play = game.rt.play(tc::to(game.x, 8).over(2s), game.rt.create());
    game.rt.update(1s);
    const std::uint64_t before = game.rt.hash();
    EXPECT_EQ(game.rt.length(play), tc::Duration(2s));
    EXPECT_EQ(game.rt.hash(), before);
    game.rt.seek(play, 500ms);
    EXPECT_EQ(game.values[0], 2);
}

}  // namespace
