#include "support/probes.hpp"

#include <cmath>
#include <random>

namespace support {
namespace {

using tc::Clock;
using tc::Context;
using tc::Duration;
using tc::ErrorCode;
using tc::Handle;
using tc::Reason;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using Update = RuntimeTest;
using Clocks = RuntimeTest;
using Speed = RuntimeTest;

TEST_F(Update, RunsTheAgendaThenFramesThenWhatThoseMadeDue) {
    rt.attach(Script{.update = [this](Context& ctx) { ctx.after(0s, noting("made due")); }});
    rt.attach(Script{.update = [this](Context&) { note("frame"); }});
    rt.after(10ms, noting("due"));
    EXPECT_EQ(rt.next_due(), Duration());
    rt.update(10ms);
    EXPECT_THAT(log, ElementsAre("due@10", "frame@10", "made due@10"));
}

TEST_F(Update, RefusesBadTimesAndChangesNothing) {
    rt.after(0s, noting("t"));
    rt.update(-1ms);
    rt.update(std::nan(""));
    rt.update(tc::forever);
    EXPECT_THAT(take_errors(),
                ElementsAre(ErrorCode::bad_time, ErrorCode::bad_time, ErrorCode::limit_reached));
    EXPECT_EQ(rt.now(), 0s);
    EXPECT_THAT(log, IsEmpty());
}

TEST_F(Update, IsRefusedFromEverySortOfCallback) {
    const auto update = [this](auto&...) { rt.update(1s); };
    const tc::Entity hero = rt.create();
    rt.after(0s, [=] { update(); });
    rt.attach(Script{.update = update, .abort = update, .freed = farewell(update)}, hero);
    rt.on(hero, [=](const Farewell&) { update(); });
    rt.update(0s);
    rt.deliver(hero, farewell(update));
    const tc::MessageId message = rt.send(hero, farewell(update));
    rt.for_each_pending(hero, update);
    rt.cancel(message);
    rt.destroy(hero);
    EXPECT_EQ(take_errors(), std::vector(8, ErrorCode::inside_callback));
    EXPECT_EQ(rt.now(), 0s);
}

TEST_F(Clocks, MultiplyDownTheTree) {
    const Clock game = rt.create_clock({.name = "game", .scale = 2});
    rt.update(1s);
    const Clock slow = rt.create_clock({.parent = game, .scale = 0.25});
    rt.after(1s, [this](Context& ctx) { note(ctx.now() == 1s ? "exact" : "inexact"); }, {.clock = slow});
    EXPECT_EQ(rt.next_due(), 3s);
    rt.update(4s);
    EXPECT_THAT(log, ElementsAre("exact@3000"));
    EXPECT_EQ(rt.now(game), 10s);
    EXPECT_EQ(rt.now(slow), 2s);
    EXPECT_EQ(rt.name(game), "game");
    EXPECT_EQ(rt.scale(slow), 0.25);
}

TEST_F(Clocks, LoseNothingToRoundingOrToSettingTheSameScale) {
    const Clock third = rt.create_clock({.scale = 1.0 / 3});
    for (int i = 0; i < 3000; ++i) {
        rt.set_scale(third, 1.0 / 3);
        rt.update(Duration::from_flicks(1));
    }
    EXPECT_EQ(rt.now(third).flicks(), 1000);
}

TEST_F(Clocks, StayExactOverDecadesAndStopBeforeForever) {
    const Clock slow = rt.create_clock({.scale = 0.7});
    const Clock fast = rt.create_clock({.scale = 1e6});
    const Clock faster = rt.create_clock({.parent = fast, .scale = 1e6});
    rt.after(70 * 365 * 24h, [this] { EXPECT_EQ(rt.now(), 100 * 365 * 24h); }, {.clock = slow});
    EXPECT_EQ(rt.update(101 * 365 * 24h).succeeded, 1U);
    EXPECT_EQ(rt.now(faster), tc::forever - Duration::from_flicks(1));
}

TEST_F(Clocks, WhenPausedStopTimeOnly) {
    const Clock game = rt.create_clock();
    const Clock inner = rt.create_clock({.parent = game});
    EXPECT_TRUE(rt.pause(game));
    EXPECT_FALSE(rt.pause(game));
    EXPECT_TRUE(rt.paused(game));
    EXPECT_FALSE(rt.paused(inner));
    rt.after(0s, noting("now"), {.clock = inner});
    rt.after(1s, noting("later"), {.clock = inner});
    rt.update(5s);
    EXPECT_FALSE(rt.next_due());
    EXPECT_TRUE(rt.resume(game));
    EXPECT_FALSE(rt.resume(game));
    rt.update(5s);
    EXPECT_THAT(log, ElementsAre("now@0", "later@6000"));
}

TEST_F(Clocks, PausingTheRootInMidUpdateStopsItThere) {
    rt.after(1s, [](Context& ctx) { ctx.pause(ctx.root_clock()); });
    rt.after(1s, noting("same instant"));
    rt.after(2s, noting("later"));
    run(10s, 5s);
    EXPECT_EQ(rt.now(), 1s);
    rt.resume(rt.root_clock());
    rt.update(1s);
    EXPECT_THAT(log, ElementsAre("same instant@1000", "later@2000"));
}

TEST_F(Clocks, PausingTheRootInMidUpdateHoldsBackWhatIsDueJustAfterInALargeAgenda) {
    const tc::Entity inbox = rt.create();
    rt.on(inbox, [this](const int& /*number*/) { note("message"); });
    for (int i = 0; i < 1000; ++i) rt.after(1h, [] {});
    rt.after(1s, [](Context& ctx) { ctx.pause(ctx.root_clock()); });
    rt.after(1s, noting("same instant"));
    rt.after(1001ms, noting("timer"));
    rt.send(inbox, 0, {.after = 1002ms});
    run(10s, 5s);
    EXPECT_EQ(rt.now(), 1s);
    EXPECT_THAT(log, ElementsAre("same instant@1000"));
    rt.resume(rt.root_clock());
    rt.update(1s);
    EXPECT_THAT(log, ElementsAre("same instant@1000", "timer@1001", "message@1002"));
}

TEST_F(Clocks, SteppedByHandRunEachTurnAtItsOwnTime) {
    const Clock turns = rt.create_clock({.scale = 0});
    std::vector<Duration> seen;
    rt.every(1s, [&](Context& ctx) { seen.push_back(ctx.now()); }, {.clock = turns});
    rt.update(1h);
    EXPECT_TRUE(rt.advance(turns, 3500ms));
    EXPECT_THAT(seen, IsEmpty());
    rt.update(0s);
    EXPECT_THAT(seen, ElementsAre(1s, 2s, 3s));
    EXPECT_EQ(rt.now(turns), 3500ms);
}

TEST_F(Clocks, AreInheritedFromOwners) {
    const Clock game = rt.create_clock();
    const tc::Entity hero = rt.create({.owner = rt.create({.clock = game})});
    EXPECT_EQ(rt.clock_of(hero), game);
    EXPECT_EQ(rt.clock_of(rt.attach(Idle{}, hero)), game);
    EXPECT_EQ(rt.clock_of(rt.attach(Idle{}, {.owner = game})), game);
    EXPECT_EQ(rt.clock_of(rt.attach(Idle{}, hero, {.clock = rt.root_clock()})), rt.root_clock());
    const Clock own = rt.create_clock({.owner = hero});
    rt.set_scale(game, 3);
    rt.update(1s);
    EXPECT_EQ(rt.now(own), 3s);
}

TEST_F(Clocks, WhenDestroyedEndWhatTheyOwnAndLetTheRestCarryOn) {
    const Clock clock = rt.create_clock({.scale = 0.5});
    const Handle owned = rt.after(2s, noting("owned"), {.owner = clock});
    rt.after(2s, noting("user"), {.clock = clock});
    rt.update(2s);
    rt.pause(clock);
    EXPECT_TRUE(rt.destroy(clock));
    EXPECT_EQ(rt.outcome(owned), cancelled(Reason::owner_ended));
    rt.update(2s);
    EXPECT_THAT(log, ElementsAre("user@3000"));

    EXPECT_FALSE(rt.destroy(clock) || rt.set_scale(clock, 2) || rt.advance(clock, 1s) || rt.pause(clock));
    EXPECT_FALSE(rt.alive(rt.create_clock({.parent = clock})));
    EXPECT_EQ(rt.outcome(rt.attach(Idle{}, {.clock = clock})), cancelled(Reason::owner_ended));
}

TEST_F(Clocks, RefuseBadArguments) {
    const Clock clock = rt.create_clock();
    for (const double scale : {-1.0, 1.1e6, std::nan("")}) {
        EXPECT_FALSE(rt.set_scale(clock, scale));
        EXPECT_FALSE(rt.create_clock({.scale = scale}));
    }
    EXPECT_EQ(take_errors(), std::vector(6, ErrorCode::bad_speed));
    EXPECT_EQ(rt.scale(clock), 1);
    EXPECT_FALSE(rt.advance(clock, -1s));
    EXPECT_FALSE(rt.set_scale(rt.root_clock(), 2));
    EXPECT_FALSE(rt.advance(rt.root_clock(), 1s));
    EXPECT_FALSE(rt.destroy(rt.root_clock()));
    EXPECT_THAT(take_errors(),
                ElementsAre(ErrorCode::bad_time, ErrorCode::wrong_kind, ErrorCode::wrong_kind));
}

TEST_F(Clocks, NestAtMost256Deep) {
    Clock clock;
    for (int i = 0; i < 255; ++i) clock = rt.create_clock({.parent = clock});
    const Handle outer = rt.attach(Idle{}, {.clock = clock});
    EXPECT_TRUE(rt.set_speed(rt.after(2s, noting("t"), {.owner = outer}), 2));
    EXPECT_FALSE(rt.set_speed(outer, 2));
    EXPECT_FALSE(rt.create_clock({.parent = rt.create_clock({.parent = clock})}));
    EXPECT_EQ(take_errors(), std::vector(2, ErrorCode::limit_reached));
    EXPECT_THAT(last_message, HasSubstr("256"));
    rt.update(1s);
    EXPECT_THAT(log, ElementsAre("t@1000"));
}

TEST_F(Speed, AppliesToTheTimeThatIsLeft) {
    const Handle timer = rt.every(1s, noting("t"));
    rt.update(500ms);
    EXPECT_TRUE(rt.set_speed(timer, 2));
    rt.update(750ms);
    rt.pause(timer);
    rt.set_speed(timer, 0.5);
    rt.update(750ms);
    rt.resume(timer);
    rt.update(2s);
    EXPECT_THAT(log, ElementsAre("t@750", "t@1250", "t@4000"));
    EXPECT_EQ(rt.clock_of(timer), rt.root_clock());
}

TEST_F(Speed, ReachesOwnedWorkOldAndNewButNotOtherClocks) {
    const Handle owner = rt.attach(Idle{});
    rt.after(1s, noting("old"), {.owner = owner});
    rt.after(1s, noting("own clock"), {.owner = owner, .clock = rt.create_clock()});
    rt.set_speed(owner, 4);
    rt.after(2s, noting("new"), {.owner = owner});
    rt.update(1s);
    EXPECT_THAT(log, ElementsAre("old@250", "new@500", "own clock@1000"));
}

TEST_F(Speed, MultipliesWithItsOwnersInWhicheverOrderTheyAreSet) {
    std::array order{0U, 1U, 2U};
    do {
        Harness h;
        const Handle top = h.rt.attach(Idle{});
        const Handle middle = h.rt.attach(Idle{}, {.owner = top});
        const std::array work{top, middle, Handle(h.rt.after(9s, h.noting("t"), {.owner = middle}))};
        h.rt.update(1s);
        for (const unsigned i : order) h.rt.set_speed(work[i], 2);
        h.rt.update(10s);
        EXPECT_THAT(h.log, ElementsAre("t@2000"));
    } while (std::next_permutation(order.begin(), order.end()));
}

TEST_F(Speed, ScalesAProcessesTimeFromItsOwnHook) {
    struct Hasty {
        std::vector<Duration>* seen;
        void on_update(Context& ctx, Duration dt) const {
            seen->push_back(dt);
            ctx.set_speed(ctx.handle(), 3);
        }
    };
    std::vector<Duration> seen;
    rt.attach(Hasty{&seen});
    run(3s, 1s);
    EXPECT_THAT(seen, ElementsAre(1s, 3s, 3s));
}

TEST_F(Speed, RefusesBadValues) {
    const Handle work = rt.attach(Idle{});
    for (const double speed : {0.0, -1.0, 2e6, std::nan("")}) EXPECT_FALSE(rt.set_speed(work, speed));
    EXPECT_EQ(take_errors(), std::vector(4, ErrorCode::bad_speed));
    rt.cancel(work);
    EXPECT_FALSE(rt.set_speed(work, 2));
}

// A world in which each event draws what happens next, so that one difference changes all the rest.
class Cascade : Harness {
public:
    explicit Cascade(std::uint64_t seed) : Harness({.seed = seed}) {
        for (std::size_t i = 0; i < actors_.size(); ++i) {
            clocks_[i] = rt.create_clock({.parent = clocks_[i / 2], .scale = rt.random().uniform(0.3F, 3)});
            actors_[i] = rt.create({.clock = clocks_[i]});
            rt.on(actors_[i], [this](Context& ctx, int) { act(ctx); });
            rt.every(70ms, [this](Context& ctx) { act(ctx); }, actors_[i]);
        }
    }

    template <class Step>
    std::vector<std::uint64_t> story(Step step) {
        while (rt.now() < 5s) rt.update(std::min<Duration>(step(), 5s - rt.now()));
        return story_;
    }

private:
    void act(Context& ctx) {
        tc::Random random = ctx.random();
        const auto other = static_cast<std::size_t>(random.between(0, 5));
        const Duration delay = random.chance(0.3) ? 0.0F : random.uniform(0, 0.4F);
        const auto again = [this](Context& later) { act(later); };
        switch (random.between(0, 9)) {
            case 0: ctx.set_scale(clocks_[other], random.uniform(0.3F, 3)); break;
            case 1: ctx.hold(clocks_[other], random.chance(0.5) ? 0 : 0.37, delay / 4); break;
            case 2: ctx.advance(clocks_[other], delay / 8); break;
            case 3: ctx.cancel(work_[other]); break;
            case 4: ctx.pause(work_[other]) || ctx.resume(work_[other]); break;
            case 5: ctx.set_speed(work_[other], random.uniform(0.3F, 3)); break;
            case 6: work_[other] = ctx.after(delay, again).on_end(again).then(again); break;
            default: ctx.send(actors_[other], 0, {.after = delay});
        }
        story_.insert(story_.end(), {static_cast<std::uint64_t>(rt.now().flicks()),
                                     static_cast<std::uint64_t>(ctx.now().flicks()), ctx.handle().integer()});
    }

    std::array<Clock, 6> clocks_;
    std::array<tc::Entity, 6> actors_;
    std::array<Handle, 6> work_;
    std::vector<std::uint64_t> story_;
};

TEST(FrameRate, ChangesNoEventTimeOrId) {
    for (unsigned seed = 0; seed < 6; ++seed) {
        SCOPED_TRACE(seed);
        const std::vector<std::uint64_t> whole = Cascade(seed).story([] { return 5s; });
        ASSERT_GT(whole.size(), 1000U);
        for (const int hertz : {7, 60, 144}) {
            EXPECT_TRUE(Cascade(seed).story([=] { return Duration::frame(hertz); }) == whole) << hertz;
        }
        std::mt19937 random(seed);
        EXPECT_TRUE(Cascade(seed).story([&] {
            return Duration(100us) * std::max(static_cast<int>(random() % 500) - 100, 0);
        }) == whole);
    }
}

}  // namespace
}  // namespace support
