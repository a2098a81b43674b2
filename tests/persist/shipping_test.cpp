// What a game needs around its saves: listeners that stay, saving from a callback, versions and headers.

#include "persist/things.hpp"

#include <filesystem>
#include <random>

namespace {

using namespace things;
using support::Harness;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct Standing : support::RuntimeTest {
    tc::StandingListener listen() {
        return rt.add_listener([this](tc::Context& ctx, const Hit& hit) {
            note("hud " + std::to_string(hit.damage) + " " + std::to_string(ctx.key()));
        });
    }

    tc::Entity hero = rt.create({.key = 7});
};

TEST_F(Standing, ListenersHearEveryReceiverLastAndHandleNothing) {
    listen();
    const tc::Entity party = rt.create({.key = 8});
    rt.join(party, hero);
    rt.subscribe([&](const Hit&) { note("logic"); });
    EXPECT_FALSE(rt.deliver(party, Hit{1}));
    rt.publish(Hit{2});
    rt.add_listener(rt.signal("bell"), rt.function("bell", [&](tc::Context& ctx) {
        note(ctx.envelope().from == party ? "bell" : "stranger");
    }));
    rt.send(hero, rt.signal("bell"), {.from = party});
    EXPECT_EQ(rt.update(0s).handled, 1U);
    EXPECT_THAT(log, ElementsAre("hud 1 8@0", "hud 1 7@0", "logic@0", "hud 2 0@0", "bell@0"));
}

TEST_F(Standing, ListenersAreNoPartOfTheState) {
    Harness server;
    server.rt.create({.key = 7});
    tc::Snapshot snapshot;
    ASSERT_TRUE(rt.snapshot(snapshot));
    const tc::StandingListener listener = listen();
    EXPECT_EQ(rt.hash(), server.rt.hash());
    EXPECT_EQ(saved(rt), saved(server.rt));
    ASSERT_TRUE(rt.restore(snapshot) && rt.load(saved(server.rt)));
    rt.deliver(hero, Hit{1});
    EXPECT_TRUE(rt.remove_listener(listener));
    EXPECT_FALSE(rt.remove_listener(listener));
    ASSERT_TRUE(rt.restore(snapshot));
    rt.deliver(hero, Hit{2});
    EXPECT_THAT(log, ElementsAre("hud 1 7@0"));
}

TEST_F(Standing, AListenerMayRemoveItselfAndOthersAndAddMore) {
    std::array<tc::StandingListener, 2> listeners;
    listeners[0] = rt.add_listener([&, freed = support::farewell(noting("freed"))](const Hit&) {
        for (const tc::StandingListener listener : listeners) rt.remove_listener(listener);
        listen();
        note("first");
    });
    listeners[1] = listen();
    rt.deliver(hero, Hit{1});
    rt.deliver(hero, Hit{2});
    EXPECT_THAT(log, ElementsAre("first@0", "freed@0", "hud 2 7@0"));
}

TEST_F(Standing, ListenersAndCallsAfterUpdatesAllocateNothingOnceWarm) {
    int calls = 0;
    rt.add_listener([&](tc::Context& ctx, const Hit&) { ctx.after_update([&] { ++calls; }); });
    const auto frame = [&] { rt.publish(Hit{}), rt.update(10ms); };
    frame();
    const std::size_t allocations = memory.allocations;
    for (int i = 0; i < 100; ++i) frame();
    EXPECT_EQ(memory.allocations, allocations);
    EXPECT_EQ(calls, 101);
}

using AfterUpdate = support::RuntimeTest;

TEST_F(AfterUpdate, ASaveFromACallbackIsThatOfTheUpdatesEnd) {
    Bytes bytes;
    rt.after(10ms, [&](tc::Context& ctx) {
        expect_refused(*this, rt.save(bytes), tc::ErrorCode::inside_callback, "after_update");
        ctx.after_update([&](tc::Runtime& runtime) { EXPECT_TRUE(runtime.save(bytes)); });
    });
    rt.after(20ms, noting("later"));
    EXPECT_EQ(rt.update(30ms).succeeded, 2U);
    EXPECT_EQ(bytes, saved(rt));
}

TEST_F(AfterUpdate, CallsGoInOrderAndWhatTheyAskForWaits) {
    rt.after_update([&] { note("a"), rt.after_update(noting("c")); });
    rt.after_update(noting("b"));
    rt.update(1ms);
    rt.update(1ms);
    rt.update(1ms);
    EXPECT_THAT(log, ElementsAre("a@1", "b@1", "c@2"));
}

TEST_F(AfterUpdate, ACallMayLoadWhichForgetsTheRest) {
    const Bytes checkpoint = saved(rt);
    rt.after_update([&](tc::Runtime& runtime) { EXPECT_TRUE(runtime.load(checkpoint)); });
    rt.after_update([&, freed = support::farewell(noting("freed"))] { note("called"); });
    rt.update(1s);
    rt.update(1s);
    EXPECT_THAT(log, ElementsAre("freed@0"));
}

struct Stats1 {
    int hp = 0;
    int luck = 0;
    void visit(tc::Visitor& v) { v("hp", hp)("luck", luck); }
};
// Health has had three names, and is now counted in tenths.
struct Stats3 {
    int health = 0;
    int mana = 0;
    void visit(tc::Visitor& v) {
        v("mana", mana, 9).formerly("life").formerly("hp")("health", health);
        if (v.game_version() < 3) health *= 10;
    }
};
template <class Stats>
struct Party {
    std::vector<Stats> members;
    void visit(tc::Visitor& v) { v("members", members); }
};

struct Versions : testing::Test {
    static std::vector<std::string> texts(const tc::LoadReport& report) {
        std::vector<std::string> all;
        for (const tc::Adjustment& one : report.adjustments)
            all.push_back((one.kind == tc::Adjustment::Kind::field_unread ? "-" : "+") +
                          std::string(one.text.substr(0, one.text.find(' '))));
        return all;
    }

    Harness old{{.game_version = 1}};
    Harness now{{.game_version = 3}};
};

TEST_F(Versions, FieldsGoByFormerNamesAndTheReportListsTheRestOnce) {
    old.rt.register_type<Stats1>("Stats");
    now.rt.register_type<Stats3>("Stats");
    for (int i = 0; i < 3; ++i) old.rt.publish(Stats1{4, 1});
    Party<Stats1> party{{{1, 1}, {2, 1}}};
    Party<Stats3> loaded;
    const tc::LoadReport report = now.rt.load(saved(old.rt, party), loaded);
    ASSERT_TRUE(report);
    EXPECT_EQ(report.game_version, 1U);
    EXPECT_THAT(report.losses, IsEmpty());
    EXPECT_THAT(texts(report),
                ElementsAre("+Stats.mana", "-Stats.luck", "+game.members[].mana", "-game.members[].luck"));
    EXPECT_EQ(std::pair(loaded.members.at(1).health, loaded.members.at(1).mana), std::pair(20, 9));

    const tc::LoadReport again = now.rt.load(saved(now.rt, loaded), loaded);
    EXPECT_THAT(again.adjustments, IsEmpty());
    EXPECT_EQ(loaded.members.at(1).health, 20);
}

TEST_F(Versions, FieldsInAnotherOrderAreNoAdjustment) {
    struct Turned {
        Stats1 stats;
        void visit(tc::Visitor& v) { v("luck", stats.luck)("hp", stats.hp); }
    } turned;
    Stats1 stats{1, 2};
    EXPECT_THAT(now.rt.load(saved(old.rt, stats), turned).adjustments, IsEmpty());
    EXPECT_EQ(turned.stats.luck, 2);
}

TEST_F(Versions, TheHookEndsEachLoadThatSucceeds) {
    Purse purse{.gold = 3, .items = {}};
    Bytes bytes = saved(old.rt, purse);
    purse.gold = 0;
    now.rt.on_load([&](tc::Context& ctx, const tc::LoadReport& report) {
        now.note(std::to_string(report.game_version) + " " + std::to_string(purse.gold));
        ctx.after(1s, now.noting("welcome"));
    });
    ASSERT_TRUE(now.rt.load(bytes, purse));
    bytes.pop_back();
    expect_refused(now, now.rt.load(bytes, purse), tc::ErrorCode::bad_save, "cut short");
    now.run(1s);
    EXPECT_THAT(now.log, ElementsAre("1 3@0", "welcome@1000"));
}

TEST_F(Versions, AnEmptyMessageNeedsNoVisitAndMayGainFields) {
    struct Knock {};
    old.rt.register_type<Knock>("Knock");
    now.rt.register_type<Stats3>("Knock");
    old.rt.publish(Knock{}, {.after = 1s});
    ASSERT_TRUE(now.rt.load(saved(old.rt)));
    now.rt.subscribe([&](const Stats3& stats) { now.note(std::to_string(stats.mana)); });
    now.run(1s);
    EXPECT_THAT(now.log, ElementsAre("9@1000"));
}

struct Slot {
    std::string title;
    std::vector<std::uint8_t> picture{};
    std::uint32_t version = 0;
    void visit(tc::Visitor& v) {
        v("title", title)("picture", picture);
        version = v.game_version();
    }
};

using Headers = Versions;

TEST_F(Headers, AreReadWithoutTheRestOfTheSave) {
    Purse purse{.gold = 3, .items = {}};
    Bytes bytes;
    ASSERT_TRUE(old.rt.save(bytes, purse, Slot{"The crypt", {1, 200, 3}}));
    EXPECT_THAT(now.rt.load(bytes, purse).adjustments, IsEmpty());
    bytes[bytes.size() - 9] ^= std::byte{1};
    Slot slot;
    ASSERT_TRUE(tc::read_save_header(bytes, slot));
    EXPECT_EQ(std::pair(slot.title, slot.version), std::pair(std::string("The crypt"), 1U));
    EXPECT_THAT(slot.picture, ElementsAre(1, 200, 3));
    EXPECT_TRUE(tc::read_save_header(saved(old.rt), slot));
    EXPECT_EQ(slot.title, "The crypt");
}

TEST_F(Headers, ThatAreDamagedOrDoNotFitChangeNothing) {
    Bytes good;
    ASSERT_TRUE(old.rt.save(good, {}, Slot{"The crypt"}));
    for (std::size_t i = 0; i < good.size(); ++i) {
        Bytes bytes = good;
        bytes[i] ^= std::byte{0x10};
        Slot slot{"Empty"};
        const tc::Result result = tc::read_save_header(bytes, slot);
        EXPECT_EQ(slot.title, result ? "The crypt" : "Empty") << i;
        EXPECT_EQ(tc::read_save_header(std::span(good).first(i), slot).code, tc::ErrorCode::bad_save);
    }
    struct Other {
        int title = 5;
        void visit(tc::Visitor& v) { v("title", title); }
    } other;
    EXPECT_EQ(tc::read_save_header(good, other).code, tc::ErrorCode::save_mismatch);
}

TEST_F(Headers, AreReadFromTheStartOfAFile) {
    const std::string path =
        (std::filesystem::temp_directory_path() / ("tactus-slot-" + std::to_string(std::random_device{}())))
            .string();
    Slot slot{"The crypt"};
    EXPECT_THAT(std::string(tc::read_save_header_file(path, slot).message), HasSubstr("does not exist"));
    std::string bulk(1'000'000, 'x');
    ASSERT_TRUE(old.rt.save_file(path, bulk, slot));
    std::array<std::byte, 20'000> room{};
    std::pmr::monotonic_buffer_resource memory(room.data(), room.size(), std::pmr::null_memory_resource());
    Slot read;
    EXPECT_TRUE(tc::read_save_header_file(path, read, &memory));
    EXPECT_EQ(read.title, "The crypt");
    std::filesystem::resize_file(path, 1000);
    EXPECT_THAT(std::string(tc::read_save_header_file(path, read).message), HasSubstr("cut short"));
    std::filesystem::remove(path);
}

TEST(GameData, ThatOnlyTheSaveOrTheLoadHasIsAnAdjustment) {
    support::Harness game;
    int gold = 3;
    const auto adjustments = [&](tc::GameData saved, tc::GameData loaded) {
        std::string text;
        const tc::LoadReport report = game.rt.load(things::saved(game.rt, saved), loaded);
        for (const tc::Adjustment& adjustment : report.adjustments) text += adjustment.text;
        return text;
    };
    EXPECT_EQ(adjustments(gold, gold) + adjustments({}, {}), "");
    EXPECT_EQ(adjustments(gold, {}), "the game's data is in the save, and the load was given none");
    EXPECT_EQ(adjustments({}, gold), "the game's data is not in the save, and stays as it is");
}

}  // namespace
