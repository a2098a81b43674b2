// Saves that are damaged or forged.

#include "persist/forged_world.hpp"
#include "persist/things.hpp"

namespace {

using namespace things;
using testing::HasSubstr;
using world::Field;
using world::World;

struct Damage : support::RuntimeTest {
    Damage() : RuntimeTest({.max_update_work = 10'000}) {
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
            const std::string_view whole = path;
            const std::size_t dot = whole.rfind('.');
            const bool of_node = whole.starts_with("nodes.") && whole.find('.', 6) == dot;
            Field& field =
                of_node ? root[whole.substr(0, dot)].add_to_node(whole.substr(dot + 1)) : root[path];
            field = {.name = field.name, .kind = tc::detail::WireKind::integer, .integer = value};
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
    bytes[tc::detail::wire_version_offset] = std::byte{tc::detail::wire_version + 1};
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
    refused({{"slots", INT32_MAX}}, "more than it can hold");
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
    refused({{"nodes.7.owner", slot_of("nodes.6.id")}}, "under a part that has none");
    refused({{"nodes.2.clock", 0}}, "does not keep time with its owner");
    refused({{"nodes.7.data.period", 0}}, "period is out of range");
    refused({{"message_slots", INT32_MAX}}, "more than it can hold");
    refused({{"message_slots", 9}}, "is not listed");
    refused({{"messages.0.flags", 48}}, "flags contradict");
    refused({{"urgent", 1}, {"messages.0.seq", -1}}, "is urgent");

    const auto refused_list = [&](const char* name, const std::string& packed, const char* cause) {
        Field changed = root;
        changed[name].text = packed;
        expect_refusal(serialise(changed), tc::ErrorCode::bad_save, cause);
    };
    refused_list("free_messages", "\x09\x01\x01", "free twice, or in use");
    refused_list("spare", "\x19\x01\x01", "there twice");
    for (const char* packed :
         {"\x02", "\x04", "\x03", "\x09\x01", "\x09\x01\x40", "\x09\x01\x01\x12", "\x80"})
        refused_list("ended", packed, "malformed");

    Field watched_tie = root;
    watched_tie["nodes.2"].add_to_node("watchers") = root["nodes.4.watchers"];
    watched_tie["nodes.4.watchers"].fields.clear();
    expect_refusal(serialise(watched_tie), tc::ErrorCode::bad_save, "a part is watched");

    root["nodes.5"].add_to_node("watchers") = root["nodes.4.watchers"];
    root["nodes.4.watchers"].fields.clear();
    expect_refusal(serialise(root), tc::ErrorCode::bad_save, "wait for each other");
    EXPECT_TRUE(rt.load(forged({{"nodes.7.data.period", 1000}})));
}

TEST_F(Damage, EntitiesAndWorkThatKeepEachOtherAreRefused) {
    tc::Runtime other;
    const auto tick = other.function("tick", [] {});
    for (const tc::Entity entity : {other.create(), other.create()})
        other.after(1s, tick, entity, {.owner = other.root_owner()});
    // The nodes are two entities, and then each one's timer and its tie. This puts an entity after each tie.
    const auto arranged = [&](std::size_t first, std::size_t second, bool second_is_owned) {
        Field root = world::parse(saved(other));
        std::vector<Field>& nodes = root["nodes"].fields;
        nodes = {nodes.at(2), nodes.at(3), nodes.at(first), nodes.at(4), nodes.at(5), nodes.at(second)};
        const auto give = [&](std::size_t node, std::int64_t id) {
            Field& owner = nodes.at(node).add_to_node("owner");
            owner = {.name = "owner", .kind = tc::detail::WireKind::integer, .integer = id & UINT32_MAX};
        };
        const auto runtime = static_cast<std::int64_t>(other.root_owner().integer());
        give(0, runtime);
        give(2, nodes[0]["id"].integer);
        give(3, runtime);
        give(5, second_is_owned ? nodes[3]["id"].integer : runtime);
        return serialise(root);
    };
    expect_refusal(arranged(0, 1, false), tc::ErrorCode::bad_save, "work that it must outlast");
    expect_refusal(arranged(1, 0, true), tc::ErrorCode::bad_save, "work that it must outlast");
    EXPECT_TRUE(rt.load(arranged(1, 0, false)));
}

TEST_F(Damage, ATimerThatWouldKeepAnUpdateBusyIsCut) {
    constexpr std::int64_t day = 86'400 * tc::flicks_per_second;
    for (const Bytes& bytes : {forged({{"nodes.7.data.period", 1}}), forged({{"clocks.0.anchor", 12 * day}}),
                               forged({{"time", 3000 * day}})}) {
        ASSERT_TRUE(rt.load(bytes));
        rt.update(2s);
        EXPECT_THAT(take_errors(), testing::ElementsAre(tc::ErrorCode::runaway));
        EXPECT_THAT(last_message, HasSubstr("timer"));
    }
}

TEST_F(Damage, AnOutlineIsCheckedLikeAChart) {
    const auto define = [&](tc::Duration time) {
        const tc::Chart chart = rt.chart("guard");
        chart.state("a").after(time).to("b");
        chart.state("b");
        return rt.define(chart);
    };
    rt.start(define(1s), rt.create());
    run(100ms);
    const Field root = world::parse(saved(rt));
    define(2s);
    before = rt.hash(purse);
    const auto refused = [&](auto change, const char* cause) {
        Field changed = root;
        change(changed["charts.0.states"]);
        expect_refusal(serialise(changed), tc::ErrorCode::bad_save, cause);
    };
    refused([](Field& states) { states["2.name"].text = "a"; }, "contradicts itself");
    refused([](Field& states) { states["1.timeouts.0.to.0"].integer = 3; }, "leads to no state");
    refused([](Field& states) { states["1.timeouts.0.time"].integer = -1; }, "time is out of range");
}

TEST_F(Damage, ManyMachinesInAStateOfVeryManyTimeoutsAreRefused) {
    const tc::Chart chart = rt.chart("crowd");
    const tc::State state = chart.state("a");
    for (int i = 0; i < 1500; ++i) state.after(tc::forever);
    const tc::Machine machine = rt.define(chart);
    for (int i = 0; i < 300; ++i) rt.start(machine, rt.create());
    rt.update(0s);
    Field root = world::parse(saved(rt));
    ++root["charts.0.shape"].integer;
    before = rt.hash(purse);
    expect_refusal(serialise(root), tc::ErrorCode::bad_save, "more than it can hold");
}

// Each machine takes room for every state of its outline.
TEST_F(Damage, ManyMachinesInAHugeOutlineAreRefused) {
    const tc::Chart chart = rt.chart("crowd");
    chart.state("a");
    const tc::Machine machine = rt.define(chart);
    for (int i = 0; i < 4000; ++i) rt.start(machine, rt.create());
    Field root = world::parse(saved(rt));
    ++root["charts.0.shape"].integer;
    std::vector<Field>& states = root["charts.0.states"].fields;
    states[0].fields.push_back({.name = "form", .kind = tc::detail::WireKind::integer, .integer = 1});
    for (int i = 0; i < 30'000; ++i) states.emplace_back(states[1])["name"].text = std::to_string(i);
    before = rt.hash(purse);
    expect_refusal(serialise(root), tc::ErrorCode::bad_save, "more than it can hold");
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

TEST_F(Damage, ARequestThatListensToAnEntityIsRefused) {
    const tc::Entity guard = rt.create();
    rt.request(guard, Hit{1}, rt.function("answered", [](const Hit&) {}), {.timeout = 1s});
    Field root = world::parse(saved(rt));
    for (Field& node : root["nodes"].fields) {
        if (node["kind"].text == "request")
            node["data.source"].integer = static_cast<std::uint32_t>(guard.integer());
    }
    expect_refused(*this, rt.load(serialise(root)), tc::ErrorCode::bad_save,
                   "a request listens to an entity");
}

// A game's own fields can hold any id.
TEST_F(Damage, AnIdOfWhatIsHiddenOwnsNothing) {
    Field root = world::parse(good);
    constexpr std::int64_t folder_of_scopes = (std::int64_t{1} << 32) + 2;
    for (const std::int64_t id : {root["nodes.2.id"].integer, root["nodes.6.id"].integer, folder_of_scopes}) {
        const auto hidden = tc::Owner::from_integer(static_cast<std::uint64_t>(id));
        const tc::Handle timer = rt.after(1s, rt.function("tick", [] {}), {.owner = hidden});
        EXPECT_EQ(rt.status(timer), tc::Status::cancelled) << id;
        EXPECT_FALSE(rt.alive(rt.create({.owner = hidden}))) << id;
    }
    EXPECT_TRUE(rt.load(saved(rt, purse), purse));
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
    for (std::uint64_t seed = 1; seed <= 14; ++seed) {
        const world::Sagas sagas = seed > 10 ? world::Sagas::durable : world::Sagas::none;
        World source({.seed = seed, .tasks = true, .patches = seed % 2 == 0, .sagas = sagas});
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
