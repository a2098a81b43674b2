// Saves: what they bring back, what cannot go into them, and how they meet a changed game.

#include "persist/things.hpp"

#include <tactus/task.hpp>

#include <filesystem>
#include <random>

namespace {

using namespace things;
using support::Harness;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr tc::Outcome dropped = support::cancelled(tc::Reason::save_mismatch);

// One build of a game. The tests make two, and define what differs.
struct Game : Harness {
    explicit Game(const tc::Config& config = {}) : Harness(config) {}

    float x = 0;
    tc::Property<float> position = rt.property<float>("x", [this](tc::Key) { return &x; });
    tc::Function<> ring = rt.function("ring", noting("ring"));
    tc::Function<tc::Outcome> ended =
        rt.function("ended", [this](tc::Outcome outcome) { note(to_string(outcome.reason)); });
};

struct Saves : testing::Test {
    tc::LoadReport load(tc::OnMismatch policy = tc::OnMismatch::refuse) {
        return after.rt.load(saved(before.rt), {}, policy);
    }
    // The save is refused for `cause`, and changes nothing; then it is loaded all the same.
    tc::LoadReport load_mismatched(const std::string& cause) {
        const std::uint64_t hash = after.rt.hash();
        expect_refused(after, load(), tc::ErrorCode::save_mismatch, cause);
        EXPECT_EQ(after.rt.hash(), hash);
        tc::LoadReport report = load(tc::OnMismatch::drop);
        EXPECT_STREQ(report.message.c_str(), "");
        EXPECT_THAT(report.losses, testing::Contains(testing::Field(&tc::Loss::cause, HasSubstr(cause))));
        return report;
    }
    template <class T>
    void register_in_both(const char* name) {
        before.rt.register_type<T>(name);
        after.rt.register_type<T>(name);
    }

    Game before{{.seed = 1}};
    Game after{{.seed = 2}};
    tc::Entity hero = before.rt.create({.name = "hero", .key = 7});
};

TEST_F(Saves, BringBackWorkInFlightAndTheGamesOwnData) {
    register_in_both<Fuse>("Fuse");
    register_in_both<Hit>("Hit");
    const tc::Clock slow = before.rt.create_clock({.name = "slow", .scale = 0.5});
    const auto hurt = [](Game& game) {
        return game.rt.function("hurt",
                                [&game](const Hit& hit) { game.note("hit " + std::to_string(hit.damage)); });
    };
    hurt(after);
    before.rt.on(hero, hurt(before));
    before.rt.send(hero, Hit{4}, {.after = 1s, .clock = slow});
    before.rt.attach(Fuse{1500ms}, hero).then(before.ring);
    const tc::Handle walk = before.rt.play(tc::to(before.position, 8.0F).over(4s), hero, {.tag = "walk"});
    before.run(1s);

    Purse purse{3, {"rope"}};
    const Bytes bytes = saved(before.rt, purse);
    Purse loaded{9, {"a", "b"}};
    after.rt.attach(support::logged(after, "old"));
    after.run(0s);
    ASSERT_TRUE(after.rt.load(bytes, loaded));
    EXPECT_EQ(after.rt.hash(loaded), before.rt.hash(purse));
    EXPECT_THAT(loaded.items, ElementsAre("rope"));
    EXPECT_EQ(after.rt.name(hero), "hero");
    EXPECT_EQ(after.rt.count(tc::tagged("walk")), 1U);
    EXPECT_EQ(after.x, 0);
    after.run(2s, 250ms);
    EXPECT_THAT(after.log, ElementsAre("old init@0", "old freed@0", "ring@1500", "hit 4@2000"));
    EXPECT_EQ(after.x, 6);
    EXPECT_EQ(after.rt.status(walk), tc::Status::running);
}

TEST_F(Saves, KeepTheSeedOfEntitiesYetToBeMade) {
    ASSERT_TRUE(load());
    EXPECT_EQ(after.rt.random(after.rt.create()).bits(), before.rt.random(before.rt.create()).bits());
}

TEST_F(Saves, KeepIdsAndOutcomesThroughTheReuseOfSlots) {
    tc::Handle last;
    for (int i = 0; i < 3000; ++i) before.rt.cancel(last = before.rt.after(1s, before.ring));
    ASSERT_TRUE(load());
    EXPECT_EQ(after.rt.outcome(last), support::cancelled(tc::Reason::requested));
    for (int i = 0; i < 2000; ++i) ASSERT_EQ(after.rt.create(), before.rt.create());
}

TEST_F(Saves, GiveTheWorkOfScopesToTheRuntime) {
    tc::Scope saving(before.rt);
    saving.after(1s, before.ring);
    {
        tc::Scope loading(after.rt);
        loading.after(1s, after.noting("old"));
        ASSERT_TRUE(load());
        loading.after(1s, after.noting("new"));
        EXPECT_EQ(after.rt.count(), 2U);
    }
    after.run(1s);
    EXPECT_THAT(after.log, ElementsAre("ring@1000"));
}

TEST_F(Saves, EndTheWatchesOfTheRunBefore) {
    const auto watch = before.rt.watch(hero);
    ASSERT_TRUE(before.rt.load(saved(before.rt)));
    EXPECT_TRUE(before.rt.alive(hero));
    EXPECT_FALSE(before.rt.alive(watch));
}

TEST_F(Saves, MakeSignalsThatTheGameHasNotUsedYet) {
    before.rt.on(hero, before.rt.signal("bell"), before.ring);
    before.rt.after(1s, before.rt.function("gone", [] {}));
    expect_refused(after, load(), tc::ErrorCode::save_mismatch, "gone");
    EXPECT_FALSE(after.rt.find_signal("bell"));
    ASSERT_TRUE(load(tc::OnMismatch::drop));
    EXPECT_TRUE(after.rt.deliver(hero, after.rt.signal("bell")));
}

TEST_F(Saves, GoThroughFiles) {
    const std::filesystem::path folder =
        std::filesystem::path(testing::TempDir()) / ("tactus-save-" + std::to_string(std::random_device()()));
    const std::string path = (folder / "slot 1.save").string();
    expect_refused(before, before.rt.save_file(path), tc::ErrorCode::io, "cannot write \"" + path);
    expect_refused(after, after.rt.load_file(path), tc::ErrorCode::io, "cannot read \"" + path);
    std::filesystem::create_directory(folder);
    int level = 3;
    ASSERT_TRUE(before.rt.save_file(path, level));

    before.rt.after(1s, [] {});
    expect_refused(before, before.rt.save_file(path), tc::ErrorCode::cannot_capture, "no name");
    expect_refused(after, after.rt.load_file(path + '\0' + "x"), tc::ErrorCode::io, "null character");
    level = 0;
    EXPECT_TRUE(after.rt.load_file(path, level));
    EXPECT_EQ(level, 3);
    EXPECT_TRUE(after.rt.alive(hero));
    std::filesystem::remove_all(folder);
}

// ---- What cannot be saved

TEST_F(Saves, ListWhatCannotBeSavedByNameAndLine) {
    tc::Runtime& rt = before.rt;
    const int line = __LINE__;
    for (int i = 0; i < 1000; ++i) rt.after(5s, [] {}, hero);
    rt.attach(Fuse{5s});
    rt.spawn([](tc::Context) -> tc::Task<> { co_await 5s; });
    rt.play(tc::to(&before.x, 1.0F).over(5s), hero);
    rt.send(hero, Hit{}, {.after = 5s});
    before.run(1s);

    Bytes bytes{std::byte{42}};
    expect_refused(before, rt.save(bytes), tc::ErrorCode::cannot_capture, "and 999 more");
    const auto listed = [&](int offset, const char* rest) {
        return testing::ContainsRegex("save_test.cpp:" + std::to_string(line + offset) + ": " + rest);
    };
    EXPECT_THAT(before.last_message, listed(1, "timer[^\n]* on entity \"hero\": its function has no name"));
    EXPECT_THAT(before.last_message, listed(2, "process[^\n]*Fuse needs register_type"));
    EXPECT_THAT(before.last_message, listed(3, "task[^\n]*coroutine"));
    EXPECT_THAT(before.last_message, listed(4, "action[^\n]*pointer"));
    EXPECT_THAT(before.last_message, HasSubstr("Hit needs register_type"));
    EXPECT_THAT(bytes, ElementsAre(std::byte{42}));
}

struct Tree {
    std::vector<Tree> branches;
    void visit(tc::Visitor& v) { v("branches", branches); }
};

TEST_F(Saves, RefuseDataThatNestsTooDeep) {
    Tree tree;
    Tree* tip = &tree;
    for (int i = 0; i < 100; ++i) tip = &tip->branches.emplace_back();
    Bytes bytes;
    expect_refused(before, before.rt.save(bytes, tree), tc::ErrorCode::cannot_capture,
                   "nests more than 128 deep");
}

TEST(Require, RefusesUnfitWorkAsItIsStarted) {
    Game saves({.require = tc::Capture::saves});
    Game snapshots({.require = tc::Capture::snapshots});
    Game both({.require = tc::Capture::snapshots_and_saves});
    const auto admitted = [&](auto start) {
        std::string by;
        for (const auto& [game, name] :
             {std::pair(&saves, "saves "), {&snapshots, "snapshots "}, {&both, "both"}}) {
            const std::size_t count = game->rt.count(tc::Select().of(tc::WorkKind::any));
            if (start(*game)) {
                by += name;
                continue;
            }
            EXPECT_THAT(game->take_errors(), ElementsAre(tc::ErrorCode::cannot_capture));
            EXPECT_THAT(game->last_error.where.file, HasSubstr("save_test.cpp"));
            EXPECT_EQ(game->rt.count(tc::Select().of(tc::WorkKind::any)), count);
        }
        return by;
    };
    EXPECT_EQ(admitted([](Game& game) { return game.rt.after(1s, game.ring); }), "saves snapshots both");
    EXPECT_EQ(admitted([](Game& game) { return game.rt.after(1s, [] {}); }), "snapshots ");
    EXPECT_EQ(admitted([](Game& game) { return game.rt.attach(Fuse{}); }), "snapshots ");
    EXPECT_EQ(admitted([](Game& game) { return game.rt.subscribe([](const Hit&) {}); }), "snapshots ");
    EXPECT_EQ(admitted([](Game& game) { return game.rt.play(tc::call([] {})); }), "snapshots ");
    EXPECT_EQ(admitted([](Game& game) { return game.rt.play(tc::call(game.ring)); }), "saves snapshots both");
    EXPECT_EQ(admitted([](Game& game) { return game.rt.after(1s, [held = std::make_unique<int>()] {}); }),
              "");
    EXPECT_EQ(
        admitted([](Game& game) { return game.rt.spawn([](tc::Context) -> tc::Task<> { co_return; }); }), "");
    EXPECT_EQ(both.rt.update(0s).cancelled, 0U);
}

// ---- Patches

using Patches = Saves;

TEST_F(Patches, AnOldPlayEndsAsItBeganThoughItsActionHasChanged) {
    const tc::Action walk =
        before.rt.define("walk", tc::sequence(tc::to(before.position, 4.0F).over(2s), tc::call(before.ring)));
    after.rt.define("walk", tc::to(after.position, -100.0F).over(1s));
    before.rt.play(walk, hero);
    before.run(1s);
    ASSERT_TRUE(load());
    after.run(1s);
    EXPECT_EQ(after.x, 4);
    EXPECT_THAT(after.log, ElementsAre("ring@2000"));
    after.rt.play(after.rt.find_action("walk"), hero);
    after.run(1s);
    EXPECT_EQ(after.x, -100);
}

TEST_F(Patches, AnActionIsSavedOnceForAllItsPlays) {
    const tc::Action action =
        before.rt.define("greet", tc::sequence(tc::wait(1s), tc::mark("a mark to look for")));
    for (int i = 0; i < 50; ++i) before.rt.play(action);
    std::string text;
    ASSERT_TRUE(before.rt.save(text));
    ASSERT_THAT(text, HasSubstr("a mark to look for"));
    EXPECT_EQ(text.find("a mark to look for"), text.rfind("a mark to look for"));
}

TEST_F(Patches, APropertyIsGone) {
    const auto glow = before.rt.property<float>("glow", [&](tc::Key) { return &before.x; });
    const tc::Handle fade = before.rt.play(tc::to(glow, 1.0F).over(2s), hero);
    before.rt.on_end(fade, before.ended);
    before.run(1s);
    load_mismatched("no property \"glow\"");
    EXPECT_EQ(after.rt.outcome(fade), dropped);
    after.run(0s);
    EXPECT_THAT(after.log, ElementsAre("save_mismatch@1000"));
}

tc::Machine define_guard(Game& game, const char* second, const char* former = nullptr) {
    const tc::Chart chart = game.rt.chart("guard");
    chart.state("idle").enter(game.noting("idle")).after(1s).to(second);
    const tc::State state = chart.state(second).enter(game.noting(second)).after(2s).to("idle");
    if (former != nullptr) state.formerly(former);
    return game.rt.define(chart);
}

TEST_F(Patches, ARenamedStateKeepsItsTimeout) {
    before.rt.start(define_guard(before, "walk"), hero);
    define_guard(after, "patrol", "walk");
    before.run(2s);
    EXPECT_THAT(load().losses, IsEmpty());
    EXPECT_EQ(after.rt.state_of(hero), "patrol");
    after.run(1s);
    EXPECT_THAT(after.log, ElementsAre("idle@3000"));
}

TEST_F(Patches, AMachineWhoseStateIsGoneStartsAgain) {
    const tc::Handle machine = before.rt.start(define_guard(before, "walk"), hero);
    define_guard(after, "patrol");
    before.run(2s);
    const tc::LoadReport report = load_mismatched("\"walk\"");
    ASSERT_EQ(report.losses.size(), 1U);
    EXPECT_TRUE(report.losses[0].restarted);
    EXPECT_EQ(report.losses[0].work, machine);
    EXPECT_THAT(after.log, IsEmpty());
    after.run(1s);
    EXPECT_THAT(after.log, ElementsAre("idle@2000", "patrol@3000"));
    EXPECT_EQ(after.rt.machine_of(hero), machine);
}

TEST_F(Patches, AMessageGainsAndLosesFieldsAndIsRenamed) {
    struct OldHit {
        int damage = 0;
        int luck = 0;
        void visit(tc::Visitor& v) { v("luck", luck)("damage", damage); }
    };
    struct NewHit {
        double damage = 0;
        std::string element;
        void visit(tc::Visitor& v) { v("damage", damage)("element", element, "fire"); }
    };
    before.rt.register_type<OldHit>("Hit");
    after.rt.register_type<NewHit>("Strike");
    after.rt.register_type<NewHit>("Hit");
    before.rt.send(hero, OldHit{5, 1}, {.after = 1s});
    ASSERT_TRUE(load());
    after.rt.on(hero, [&](const NewHit& hit) {
        after.note(hit.element + std::to_string(static_cast<int>(hit.damage)));
    });
    after.run(1s);
    EXPECT_THAT(after.log, ElementsAre("fire5@1000"));
}

TEST_F(Patches, AMessageWhoseFieldNoLongerFitsIsDroppedWithItsRequest) {
    struct NewHit {
        std::uint8_t damage = 0;
        void visit(tc::Visitor& v) { v("damage", damage); }
    };
    before.rt.register_type<Hit>("Hit");
    after.rt.register_type<NewHit>("Hit");
    register_in_both<Purse>("Purse");
    const auto paid = [](const Purse&) {};
    after.rt.function("paid", paid);
    const tc::MessageId small = before.rt.send(hero, Hit{255});
    const tc::MessageId large = before.rt.send(hero, Hit{256});
    const tc::Handle request = before.rt.request(hero, Hit{-1}, before.rt.function("paid", paid));
    EXPECT_EQ(load_mismatched("Hit has changed: messages[1].value.damage").losses.size(), 3U);
    EXPECT_TRUE(after.rt.pending(small));
    EXPECT_FALSE(after.rt.pending(large));
    EXPECT_EQ(after.rt.outcome(request), dropped);
    EXPECT_EQ(after.rt.update(0s).unhandled, 1U);
}

TEST_F(Patches, AHeldMessageWhoseTypeIsGoneGoesWithItsHandler) {
    before.rt.register_type<Hit>("Hit");
    const tc::Handle handler = before.rt.on(hero, before.rt.function("hurt", [](const Hit&) {}));
    before.rt.pause(handler);
    before.rt.deliver(hero, Hit{});
    load_mismatched("no type \"Hit\"");
    EXPECT_EQ(after.rt.outcome(handler), dropped);
    EXPECT_TRUE(before.rt.load(saved(after.rt)));
}

TEST_F(Patches, ADeferredMessageWhoseTypeIsGoneLeavesItsMachineRunning) {
    before.rt.register_type<Hit>("Hit");
    register_in_both<Purse>("Purse");
    const auto define = [](Game& game) {
        const tc::Chart chart = game.rt.chart("clerk");
        chart.state("busy").defer_all().after(2s).to("free");
        chart.state("free").on([&game](const Purse&) { game.note("paid"); });
        return game.rt.define(chart);
    };
    define(after);
    before.rt.start(define(before), hero);
    before.rt.send(hero, Hit{});
    before.rt.send(hero, Purse{});
    before.run(1s);
    load_mismatched("no type \"Hit\"");
    EXPECT_TRUE(after.rt.load(saved(after.rt)));
    after.run(1s);
    EXPECT_THAT(after.log, ElementsAre("paid@2000"));
}

TEST_F(Patches, WorkWhoseTypeIsGoneTakesWhatItOwnsAndTellsThoseWhoWait) {
    before.rt.register_type<Fuse>("Fuse");
    tc::Runtime& rt = before.rt;
    const tc::Clock clock = rt.create_clock();
    const tc::Started fuse = rt.attach(Fuse{9s}, hero).on_end(before.ended);
    const tc::Handle successor = fuse.then(before.ring);
    const tc::Entity spark = rt.create({.owner = fuse});
    const tc::Handle tied = rt.after(2s, before.ring, spark, {.owner = hero});
    rt.hold(clock, 0, tc::forever, {.owner = fuse});
    rt.after(1s, before.ring, {.clock = clock});
    before.run(1s);

    const tc::LoadReport report = load_mismatched("the game has no type \"Fuse\"");
    ASSERT_EQ(report.losses.size(), 1U);
    EXPECT_EQ(std::tuple(report.losses[0].work, report.losses[0].entity, report.losses[0].restarted),
              std::tuple(tc::Handle(fuse), hero, false));
    EXPECT_EQ(after.rt.outcome(fuse), dropped);
    EXPECT_EQ(after.rt.outcome(successor), support::cancelled(tc::Reason::predecessor));
    EXPECT_FALSE(after.rt.alive(spark));
    EXPECT_FALSE(after.rt.alive(tied));
    after.run(5s);
    EXPECT_THAT(after.log, ElementsAre("save_mismatch@1000", "ring@2000"));
}

TEST_F(Patches, AFunctionThatTakesSomethingElseIsNotCalled) {
    const tc::Handle timer = before.rt.after(1s, before.rt.function("alarm", [] {}));
    after.rt.function("alarm", [&](const Purse& purse) { after.note(purse.items.at(0)); });
    load_mismatched("\"alarm\" no longer fits");
    EXPECT_EQ(after.rt.outcome(timer), dropped);
}

struct Counting {
    int count = 0;
    tc::RestartingTask operator()(tc::Context ctx) {
        ctx.after(9s, [] {}, ctx.create());
        for (; count < 3; ++count) co_await 1s;
    }
    void visit(tc::Visitor& v) { v("count", count); }
};

TEST_F(Patches, ANamedTaskRestartsFromItsVisitedState) {
    register_in_both<Counting>("Counting");
    const tc::Handle task =
        before.rt.spawn(Counting{}, hero, {.owner = before.rt.create()}).on_end(before.ended);
    before.run(2500ms);
    const tc::LoadReport report = load();
    ASSERT_EQ(report.losses.size(), 1U);
    EXPECT_TRUE(report.losses[0].restarted);
    EXPECT_EQ(after.rt.count(), 1U);
    after.run(5s);
    EXPECT_THAT(after.log, ElementsAre("none@3500"));
    EXPECT_EQ(after.rt.status(task), tc::Status::succeeded);

    ASSERT_TRUE(load());
    after.rt.destroy(hero);
    EXPECT_EQ(after.rt.status(task), tc::Status::cancelled);
}

template <class Extra>
struct Progress {
    int gold = 0;
    int level = 0;
    Extra extra{};

    void visit(tc::Visitor& v) {
        v("gold", gold)("level", level);
        if (level > 10) v.reject("level");
    }
};

template <class Extra>
void expect_game_data_untouched(Saves& test) {
    Progress<Extra> forged{.gold = 5, .level = 11};
    Progress<Extra> live{.gold = 1, .level = 2};
    const Bytes bytes = saved(test.before.rt, forged);
    expect_refused(test.after, test.after.rt.load(bytes, live, tc::OnMismatch::drop),
                   tc::ErrorCode::save_mismatch, "game.level");
    EXPECT_EQ(std::pair(live.gold, live.level), std::pair(1, 2));
    EXPECT_FALSE(test.after.rt.alive(test.hero));
}

TEST_F(Patches, GameDataThatDoesNotFitChangesNothing) {
    expect_game_data_untouched<int>(*this);
    expect_game_data_untouched<std::unique_ptr<int>>(*this);
}

}  // namespace
