// Saves that are damaged or forged.

#include "persist/forgery.hpp"
#include "persist/things.hpp"

namespace {

using namespace things;
using testing::HasSubstr;
using world::Field;
using world::World;

struct Damage : support::RuntimeTest {
    Damage() {
        rt.register_type<Hit>("Hit");
        rt.register_type<Fuse>("Fuse");
        const tc::Clock clock = rt.create_clock();
        const tc::Entity hero = rt.create();
        rt.attach(Fuse{1s}, hero).then(Fuse{1s});
        rt.every(1s, rt.function("tick", [] {}), {.clock = clock});
        rt.on(hero, rt.function("hurt", [](const Hit&) {}), {.owner = clock});
        rt.send(hero, Hit{1}, {.after = 1s});
        rt.cancel(rt.send(hero, Hit{2}));
        good = saved(rt, purse);
        purse.gold = 7;
        run(100ms);
        before = rt.hash(purse);
    }

    void expect_refusal(const Bytes& bytes, tc::ErrorCode code, const std::string& cause) {
        expect_refused(*this, rt.load(bytes, purse, tc::OnMismatch::drop), code, cause);
        EXPECT_EQ(rt.hash(purse), before);
    }
    using Edits = std::initializer_list<std::pair<const char*, std::int64_t>>;
    Bytes forged(Edits edits) const {
        Field root = world::parse(good);
        for (const auto& [path, value] : edits) {
            root[path] = {.name = root[path].name, .kind = tc::detail::WireKind::integer, .integer = value};
        }
        return serialise(root);
    }

    Purse purse;
    Bytes good;
    std::uint64_t before = 0;
};

TEST_F(Damage, EveryCutIsRefused) {
    for (std::size_t size = 1; size < good.size(); ++size)
        expect_refusal({good.begin(), good.begin() + static_cast<std::ptrdiff_t>(size)},
                       tc::ErrorCode::bad_save, "cut short");
    expect_refusal({}, tc::ErrorCode::bad_save, "");
    EXPECT_TRUE(rt.load(good, purse));
}

TEST_F(Damage, EveryChangedBitIsRefused) {
    for (std::size_t bit = 0; bit < good.size() * 8; ++bit) {
        Bytes bytes = good;
        bytes[bit / 8] ^= std::byte{1} << (bit % 8);
        ASSERT_EQ(rt.load(bytes, purse).code, tc::ErrorCode::bad_save) << bit;
    }
    EXPECT_EQ(take_errors().size(), good.size() * 8);
    EXPECT_THAT(last_message, HasSubstr("checksum"));
    EXPECT_EQ(rt.hash(purse), before);
}

TEST_F(Damage, ANewerVersionAndADumpAreRefused) {
    Bytes bytes = good;
    bytes[tc::detail::wire_version_offset] = std::byte{2};
    tc::detail::reseal(bytes);
    expect_refusal(bytes, tc::ErrorCode::newer_save, "version");
    ASSERT_TRUE(rt.dump(bytes));
    expect_refusal(bytes, tc::ErrorCode::bad_save, "dump");
}

// The nodes are: 0 the clock, 1 the handler, 2 its tie, 3 the entity, 4 and 5 the processes, 6 the watcher
// that chains them, and 7 the timer.
TEST_F(Damage, ForgedContentsAreRefusedWithTheirCause) {
    const auto refused = [&](Edits edits, const char* cause) {
        SCOPED_TRACE(edits.begin()->first);
        expect_refusal(forged(edits), tc::ErrorCode::bad_save, cause);
    };
    Field root = world::parse(good);
    const auto slot_of = [&](const char* id) { return root[id].integer & UINT32_MAX; };
    refused({{"time", -1}}, "time is out of range");
    refused({{"slots", INT32_MAX}}, "more nodes than it can hold");
    refused({{"slots", root["slots"].integer + 1}}, "neither free nor in use");
    refused({{"scheduled", 1}}, "seq is out of range");
    refused({{"clocks.0.parent", 1}}, "parent is out of range");
    refused({{"clocks.0.scale", -1}}, "scale is out of range");
    refused({{"nodes.3.id", root["nodes.0.id"].integer}}, "there twice");
    refused({{"nodes.0.owner", slot_of("nodes.1.id")}}, "does not follow its owner");
    refused({{"nodes.0.clock", 0}}, "two nodes are one clock");
    refused({{"nodes.0.kind", 0}}, "no known kind");
    refused({{"nodes.7.entity", slot_of("nodes.3.id")}}, "can outlive its entity");
    refused({{"nodes.1.data.source", slot_of("nodes.0.id")}}, "of another kind");
    refused({{"nodes.5.flags", 3}}, "a successor has begun");
    refused({{"nodes.6.data.role", 3}}, "a part that it cannot have");
    refused({{"nodes.2.clock", 0}}, "does not keep time with its owner");
    refused({{"nodes.7.data.period", 0}}, "period is out of range");
    refused({{"free_messages.0", 1}}, "free twice, or in use");
    refused({{"messages.0.flags", 48}}, "flags contradict");

    std::swap(root["nodes.4.watchers"], root["nodes.5.watchers"]);
    expect_refusal(serialise(root), tc::ErrorCode::bad_save, "wait for each other");
    EXPECT_TRUE(rt.load(forged({{"nodes.7.data.period", 1000}})));
}

TEST_F(Damage, ASaveThatWouldKeepAnUpdateBusyIsRefused) {
    constexpr std::int64_t day = 86'400 * tc::flicks_per_second;
    expect_refusal(forged({{"nodes.7.data.period", 1}}), tc::ErrorCode::limit_reached,
                   "repeats over a million times");
    expect_refusal(forged({{"clocks.0.anchor", 12 * day}}), tc::ErrorCode::limit_reached,
                   "repeats over a million times");
    expect_refusal(forged({{"time", 3000 * day}}), tc::ErrorCode::limit_reached, "two million seconds");

    rt.every(tc::Duration::from_flicks(1), rt.function("tick", [] {}));
    expect_refused(*this, rt.save(good), tc::ErrorCode::cannot_capture, "repeats over a million times");
}

TEST_F(Damage, AnActionThatWouldKeepAnUpdateBusyIsNotSaved) {
    const auto saves = [&](const auto& step) {
        const tc::Handle play = rt.play(step);
        const tc::ErrorCode code = rt.save(good).code;
        rt.cancel(play);
        take_errors();
        return code == tc::ErrorCode::none;
    };
    const auto blip = tc::wait(tc::Duration::from_flicks(1));
    EXPECT_FALSE(saves(tc::repeat_forever(blip)));
    EXPECT_FALSE(saves(tc::repeat(tc::repeat(blip, 2000), 2000)));
    EXPECT_FALSE(saves(tc::repeat_forever(tc::race(tc::wait(1s), blip))));
    EXPECT_TRUE(saves(tc::repeat(blip, 2000)));
    EXPECT_TRUE(saves(tc::repeat_forever(tc::sequence(tc::wait(1ms), blip))));
    EXPECT_TRUE(saves(tc::repeat_forever(tc::wait_for<Hit>())));
}

TEST_F(Damage, ALoadedActionThatKeepsAnUpdateBusyIsCut) {
    float x = 0;
    const auto property = rt.property<float>("x", [&](tc::Key) { return &x; });
    const auto twitch =
        tc::sequence(tc::to(property, 1.0F).at_speed(7e8), tc::to(property, 0.0F).at_speed(7e8));
    const tc::Handle busy = rt.play(tc::repeat_forever(twitch), rt.create());
    const tc::Handle calm = rt.play(tc::repeat_forever(tc::wait(10ms)));
    const tc::Handle long_to_finish = rt.play(tc::repeat(tc::wait(1s), INT64_MAX - 1));
    ASSERT_TRUE(rt.load(saved(rt)));
    rt.after(400ms, [&] { rt.finish(long_to_finish); });
    rt.update(500ms);
    EXPECT_THAT(take_errors(), testing::ElementsAre(tc::ErrorCode::runaway, tc::ErrorCode::runaway));
    EXPECT_EQ(rt.status(long_to_finish), tc::Status::failed);
    EXPECT_EQ(rt.status(busy), tc::Status::failed);
    EXPECT_EQ(rt.status(calm), tc::Status::running);
}

TEST_F(Damage, ASaveThatCouldNotBeLoadedAgainIsNotWritten) {
    Field root = world::parse(saved(rt));
    root["scheduled"].integer = std::int64_t{1} << 60;
    ASSERT_TRUE(rt.load(serialise(root)));
    rt.play(tc::wait(1s));
    std::vector<std::byte> bytes;
    EXPECT_FALSE(rt.save(bytes));
    EXPECT_THAT(take_errors(), testing::ElementsAre(tc::ErrorCode::cannot_capture));
}

TEST_F(Damage, ATweenWithoutAnEntityIsRefused) {
    float x = 0;
    const auto property = rt.property<float>("x", [&](tc::Key) { return &x; });
    const tc::Entity hero = rt.create();
    rt.play(tc::follow(property, rt.function("goal", [] { return 1.0F; })).over(1s), hero);
    run(100ms);
    Field root = world::parse(saved(rt));
    for (Field& node : root["nodes"].fields) {
        if (node["kind"].text != "strand") continue;
        node["data.target"].integer = 0;
        std::erase_if(node["data"].fields, [](const Field& field) { return field.name == "run"; });
    }
    expect_refused(*this, rt.load(serialise(root)), tc::ErrorCode::bad_save,
                   "a strand contradicts its action");
}

TEST(Forgeries, ChangedFieldsAreRefusedOrRun) {
    std::size_t tried = 0;
    std::size_t loaded = 0;
    for (std::uint64_t seed = 1; seed <= 10; ++seed) {
        World source({.seed = seed, .tasks = true});
        for (int step = 0; step < 40; ++step) source.step();
        const Field root = world::parse(saved(source.rt, source.data));
        for (int i = 0; i < 30; ++i) {
            Field changed = root;
            mutate(changed, ++tried);
            ASSERT_EQ(world::try_forgery(serialise(changed), loaded), "") << "forgery " << tried;
        }
    }
    EXPECT_GT(loaded, tried / 5);
    EXPECT_LT(loaded, tried * 4 / 5);
}

}  // namespace
