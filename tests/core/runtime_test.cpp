// Names, random streams, the game's pointer, tracers and memory.

#include "runtime/engine.hpp"
#include "support/probes.hpp"

#include <cstdlib>
#include <set>
#include <unordered_set>

namespace {
std::size_t global_allocations = 0;
}  // namespace

// The no-throw form is replaced too, since it shares `operator delete` with the plain one.
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    ++global_allocations;
    return std::malloc(size + 1);
}
void* operator new(std::size_t size) {
    void* block = operator new(size, std::nothrow);
    if (block == nullptr) std::abort();
    return block;
}
[[gnu::noinline]] void operator delete(void* block) noexcept {
    std::free(block);
}
[[gnu::noinline]] void operator delete(void* block, std::size_t /*size*/) noexcept {
    std::free(block);
}

namespace support {
namespace {

using tc::Context;
using tc::Duration;
using tc::Entity;
using tc::ErrorCode;
using testing::ElementsAre;

using Names = RuntimeTest;
using Random = RuntimeTest;
using Tracing = RuntimeTest;

struct Knock {};
struct Pong {};

TEST(IdHashes, MakeIdsKeysOfUnorderedContainers) {
    tc::Runtime rt;
    const tc::Entity entity = rt.create();
    const std::unordered_set<tc::Entity> entities{entity, rt.create(), entity};
    EXPECT_EQ(entities.size(), 2U);
    EXPECT_EQ(std::hash<tc::Owner>()(entity), std::hash<tc::Entity>()(entity));
    EXPECT_NE(std::hash<tc::Clock>()(rt.root_clock()), std::hash<tc::Handle>()(tc::Handle()));
    EXPECT_EQ(std::hash<tc::MessageId>()(tc::MessageId()), std::hash<tc::Handle>()(tc::Handle()));
}

TEST_F(Names, ATypeMayHaveSeveralButShareNone) {
    EXPECT_TRUE(rt.register_type<Knock>("ping"));
    EXPECT_TRUE(rt.register_type<Knock>("ping"));
    EXPECT_TRUE(rt.register_type<Knock>("old ping"));
    EXPECT_EQ(rt.find_signal("old ping"), rt.signal("ping"));
    EXPECT_FALSE(rt.find_signal("bell"));
    rt.signal("bell");
    EXPECT_FALSE(rt.register_type<Pong>("ping"));
    EXPECT_FALSE(rt.register_type<Pong>("bell"));
    EXPECT_EQ(take_errors(), std::vector(2, ErrorCode::duplicate_name));
}

TEST_F(Names, CannotBeEmptyOrStandForNothing) {
    EXPECT_FALSE(rt.register_type<Knock>("") || rt.signal("") || rt.function("", [] {}));
    EXPECT_FALSE(rt.function("null", static_cast<void (*)()>(nullptr)));
    EXPECT_EQ(take_errors(), std::vector(4, ErrorCode::bad_value));
    rt.register_easing("null", nullptr);
    EXPECT_THAT(take_errors(), ElementsAre(ErrorCode::bad_easing));
}

TEST_F(Names, OfTypesAndSignalsAreLimited) {
    for (int i = 0; i < 65'535; ++i) ASSERT_TRUE(rt.signal(std::to_string(i)));
    EXPECT_FALSE(rt.signal("one more") || rt.publish(Knock{}) || rt.register_type<Knock>("ping"));
    EXPECT_EQ(take_errors(), std::vector(3, ErrorCode::limit_reached));
    rt.subscribe(rt.signal("65534"), noting("last"));
    rt.publish(rt.signal("65534"));
    EXPECT_EQ(rt.update(0s).handled, 1U);
}

// A seed of zero starts SplitMix64 at zero, whose first numbers are published with it.
TEST_F(Random, IsSplitMix64) {
    EXPECT_EQ(rt.random().bits(), 0xE220A8397B1DCDAFU);
    EXPECT_EQ(rt.random().bits(), 0x6E789E6AA1B965F4U);
}

TEST_F(Random, StreamsDependOnTheSeedAndNotOnEachOther) {
    const auto draw = [](std::uint64_t seed, bool meddle) {
        Harness h({.seed = seed});
        const Entity hero = h.rt.create();
        const Entity other = h.rt.create();
        std::uint64_t bits = 0;
        if (meddle) bits = h.rt.random(other).bits() + h.rt.random().bits();
        h.rt.after(0s, [&](Context& ctx) { bits = ctx.random().bits(); }, hero);
        h.rt.update(0s);
        return bits;
    };
    EXPECT_EQ(draw(1, false), draw(1, true));
    EXPECT_NE(draw(1, false), draw(2, false));
}

TEST_F(Random, StaysInItsRanges) {
    tc::Random random = rt.random();
    std::set<int> faces;
    int hits = 0;
    int negative = 0;
    for (int i = 0; i < 4000; ++i) {
        faces.insert(random.between(-1, 2));
        hits += random.chance(0.25) ? 1 : 0;
        negative += random.between(INT32_MIN, INT32_MAX) < 0 ? 1 : 0;
        ASSERT_EQ(random.uniform(0x1p24F, 0x1p24F + 2), 0x1p24F);
        ASSERT_TRUE(random.chance(1) && !random.chance(0));
    }
    EXPECT_THAT(faces, ElementsAre(-1, 0, 1, 2));
    EXPECT_NEAR(hits, 1000, 100);
    EXPECT_NEAR(negative, 2000, 120);
    EXPECT_EQ(random.between(5, 4), 5);
}

TEST(GameDeathTest, IsGivenAsItsOwnTypeOnly) {
    int score = 0;
    tc::Runtime rt({.game = &score});
    rt.after(0s, [](Context& ctx) { ++ctx.game<int>(); });
    rt.update(0s);
    EXPECT_EQ(score, 1);
    rt.after(0s, [](Context& ctx) { ++ctx.game<float>(); });
    EXPECT_DEATH_IF_SUPPORTED(rt.update(0s), "not a pointer to float");
}

TEST_F(Tracing, ShowsEachEventUntilTheTracerIsRemoved) {
    struct Recorder final : tc::Tracer {
        void trace(const tc::Event& event) noexcept override {
            lines.push_back(to_string(event.kind) + (" " + std::string(event.name)));
            last_time = event.time;
        }
        std::vector<std::string> lines;
        Duration last_time;
    } recorder;
    rt.add_tracer(recorder);
    rt.add_tracer(recorder);
    rt.on_mark([this](std::string_view name) { note(std::string(name)); });
    rt.send(rt.create(), rt.signal("bell"));
    rt.send(Entity(), rt.signal("lost"));
    rt.after(1s, rt.function("cue", [](Context& ctx) { ctx.mark("here"); }));
    rt.update(-1s);
    rt.update(2s);
    rt.remove_tracer(recorder);
    rt.cancel(rt.attach(Idle{}));
    EXPECT_THAT(recorder.lines,
                ElementsAre("error the time of an update is negative", "message bell", "unhandled bell",
                            "dropped lost", "work_started cue", "mark here", "work_ended cue"));
    EXPECT_EQ(recorder.last_time, 1s);
    EXPECT_THAT(log, ElementsAre("here@1000"));
    EXPECT_THAT(take_errors(), ElementsAre(ErrorCode::bad_time));
}

// One frame of a game that keeps making and ending all sorts of things.
void churn(tc::Runtime& rt, Entity squad) {
    struct Brief {
        void on_init(Context& ctx) { ctx.sleep(20ms); }
        void on_update(Context& ctx) { ctx.succeed(); }
    };
    const tc::Clock clock = rt.create_clock({.name = "a clock", .scale = 2});
    const Entity hero = rt.create({.name = "an entity with a long name", .owner = clock});
    rt.join(squad, hero);
    rt.hold(clock, 0.5, 30ms);
    rt.attach(Brief{}, hero, {.tag = "a tag"}).then([] {}).on_end([] {});
    rt.set_speed(rt.every(10ms, [] {}, hero), 2);
    rt.on(hero, [](Context& ctx, Knock) { ctx.reply(Pong{}); });
    rt.pause(rt.subscribe([](Pong) {}, {.owner = hero}));
    rt.request(hero, Knock{}, [](Pong) {}, {.timeout = 1s});
    rt.publish(Pong{});
    rt.send(squad, std::array<int, 50>{}, {.after = 2s});
    rt.send(squad, 1, {.after = 1min, .merge = tc::Merge::restart});
    rt.deliver(hero, Knock{});
    rt.cancel_pending<int>(hero);
    tc::Scope(rt).after(1s, [] {});
    rt.after(100ms, [=](Context& ctx) { ctx.destroy(clock); });
    rt.update(Duration::frame(60));
}

TEST(Memory, NothingIsAllocatedOnceWarm) {
    Harness h;
    const Entity squad = h.rt.create();
    for (int frame = 0; frame < 1000; ++frame) churn(h.rt, squad);
    const std::size_t warm = h.memory.allocations;
    for (int frame = 0; frame < 3000; ++frame) churn(h.rt, squad);
    EXPECT_EQ(h.memory.allocations, warm);
}

TEST(Memory, AllComesFromTheConfiguredResource) {
    const std::size_t at_first = global_allocations;
    std::vector<std::byte> buffer(8'000'000);
    ASSERT_EQ(global_allocations, at_first + 1);
    std::pmr::monotonic_buffer_resource arena(buffer.data(), buffer.size(), std::pmr::null_memory_resource());
    std::pmr::memory_resource* const usual = std::pmr::set_default_resource(std::pmr::null_memory_resource());
    // The validator has memory of its own.
    const tc::detail::UpdateCheck validator = tc::detail::call_after_updates(nullptr);
    int errors = 0;
    {
        tc::Runtime rt({.memory = &arena});
        rt.on_error([&] { ++errors; });
        const Entity squad = rt.create();
        for (int frame = 0; frame < 200; ++frame) churn(rt, squad);
        const tc::Handle work = rt.attach(Idle{}, squad);
        rt.chain(work, work);
    }
    tc::detail::call_after_updates(validator);
    std::pmr::set_default_resource(usual);
    EXPECT_EQ(global_allocations, at_first + 1);
    EXPECT_EQ(errors, 1);
}

TEST(Memory, ReservedRoomSparesTheAllocations) {
    Harness h({.reserve = {.entities = 5000}});
    const std::size_t reserved = h.memory.allocations;
    for (int i = 0; i < 5000; ++i) h.rt.create();
    EXPECT_EQ(h.memory.allocations, reserved);
}

}  // namespace
}  // namespace support
