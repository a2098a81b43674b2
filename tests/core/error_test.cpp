#include "support/probes.hpp"

#include <set>
#include <stdexcept>

namespace support {
namespace {

using tc::Context;
using tc::Entity;
using tc::ErrorCode;
using tc::Handle;
using tc::Reason;
using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;

using Errors = RuntimeTest;

struct Ping {};

template <class Body>
std::string printed_by(Body body) {
    testing::internal::CaptureStderr();
    body();
    return testing::internal::GetCapturedStderr();
}

TEST_F(Errors, GiveTheCallersFileAndLine) {
    const std::uint32_t line = __LINE__ + 1;
    rt.after(-1s, [] {});
    EXPECT_THAT(take_errors(), ElementsAre(ErrorCode::bad_time));
    EXPECT_THAT(last_error.where.file, EndsWith("error_test.cpp"));
    EXPECT_EQ(last_error.where.line, line);
}

TEST_F(Errors, ArePrintedByDefault) {
    EXPECT_EQ(printed_by([] { tc::Runtime().update(-1s, {"game.cpp", 12}); }),
              "game.cpp:12: tactus: bad_time: the time of an update is negative\n");
}

TEST_F(Errors, OfTheHookItselfArePrinted) {
    int calls = 0;
    rt.on_error([&](const tc::Error&) {
        ++calls;
        rt.update(0s);
    });
    EXPECT_THAT(printed_by([&] { rt.update(-1s); }), HasSubstr("inside_callback"));
    EXPECT_EQ(calls, 1);
}

TEST_F(Errors, TheHookMayReplaceItself) {
    rt.on_error([this, text = std::string(40, 'x')] {
        rt.on_error(noting("second"));
        note(text.substr(39));
    });
    rt.update(-1s);
    rt.update(-1s);
    EXPECT_THAT(log, ElementsAre("x@0", "second@0"));
}

TEST_F(Errors, EveryEnumeratorHasItsOwnName) {
    std::set<std::string> names;
    const int count = static_cast<int>(ErrorCode::other_release) + 1;
    for (int i = 0; i < count; ++i) names.insert(to_string(static_cast<ErrorCode>(i)));
    EXPECT_THAT(names, AllOf(testing::SizeIs(count), testing::Not(testing::Contains("?"))));
    EXPECT_STREQ(to_string(ErrorCode::runaway), "runaway");
    EXPECT_STREQ(to_string(tc::Status::expired), "expired");
    EXPECT_STREQ(to_string(Reason::save_mismatch), "save_mismatch");
    EXPECT_STREQ(to_string(tc::WorkKind::listener), "listener");
    EXPECT_STREQ(to_string(tc::EventKind::error), "error");
}

#ifdef __cpp_exceptions

using Exceptions = RuntimeTest;

[[noreturn]] void boom(Context& /*ctx*/) {
    throw std::runtime_error("boom");
}

TEST_F(Exceptions, FailTheWorkAndNameIt) {
    const Entity hero = rt.create({.name = "hero"});
    const Handle timer = rt.every(1s, rt.function("fuse", boom), hero, {}, {"game.cpp", 7});
    rt.after(2s, noting("other"));
    EXPECT_EQ(rt.update(3s).failed, 1U);
    EXPECT_THAT(take_errors(), ElementsAre(ErrorCode::exception));
    EXPECT_EQ(last_message, R"(timer "fuse" on entity "hero": a callback threw: boom)");
    EXPECT_EQ(last_error.work, timer);
    EXPECT_EQ(last_error.entity, hero);
    EXPECT_EQ(last_error.where.line, 7U);
    EXPECT_EQ(rt.outcome(timer), failed(Reason::error));
    EXPECT_THAT(log, ElementsAre("other@2000"));
}

TEST_F(Exceptions, AreCaughtInEveryHook) {
    const Hook failing = [this](Context&) { note("fail"); };
    rt.attach(Script{.init = boom, .fail = failing});
    rt.attach(Script{.update = boom, .fail = failing});
    rt.attach(Script{.init = fail, .fail = boom, .freed = farewell(noting("freed"))});
    const Handle done = rt.attach(Script{.init = succeed, .success = boom}).on_end(boom);
    const Handle aborted = rt.attach(Script{.abort = [](Context&) { throw 1; }});
    rt.update(0s);
    rt.cancel(aborted);
    EXPECT_EQ(take_errors(), std::vector(6, ErrorCode::exception));
    EXPECT_THAT(last_message, HasSubstr("not a std::exception"));
    EXPECT_THAT(log, ElementsAre("fail@0", "freed@0", "fail@0"));
    EXPECT_EQ(rt.status(done), tc::Status::succeeded);
}

TEST_F(Exceptions, EndAHandlerButNotTheDelivery) {
    const Entity hero = rt.create();
    const Handle handler = rt.on(hero, [](Context& ctx, Ping) { boom(ctx); });
    rt.on(hero, [this](Ping) { note("heard"); });
    EXPECT_TRUE(rt.deliver(hero, Ping{}));
    EXPECT_TRUE(rt.deliver(hero, Ping{}));
    EXPECT_THAT(take_errors(), ElementsAre(ErrorCode::exception));
    EXPECT_EQ(rt.outcome(handler), failed(Reason::error));
    EXPECT_EQ(log.size(), 2U);
}

TEST_F(Exceptions, TheHookMayDestroyTheFailingWorkAndThrow) {
    rt.on_error([](Context& ctx, const tc::Error& error) {
        ctx.destroy(error.entity);
        throw std::runtime_error("again");
    });
    rt.attach(logged(*this, "a", boom), rt.create());
    EXPECT_THAT(printed_by([&] { rt.update(0s); }), HasSubstr("again"));
    EXPECT_THAT(log, ElementsAre("a init@0", "a abort@0", "a freed@0"));
}

#endif

struct Runaway : RuntimeTest {
    Runaway() : RuntimeTest({.max_chain_depth = 50, .max_chain_total = 1000}) {}

    void expect_one_cut(const char* name) {
        rt.after(1s, noting("later"));
        rt.update(1s);
        EXPECT_THAT(take_errors(), ElementsAre(ErrorCode::runaway));
        EXPECT_THAT(last_message, HasSubstr(name));
        EXPECT_THAT(log, ElementsAre("later@1000"));
    }
    void echo(int copies) {
        rt.on(hero, [this, copies](Context& ctx, Ping) {
            ++calls;
            for (int i = 0; i < copies; ++i) ctx.send(hero, Ping{});
        });
        rt.send(hero, Ping{});
    }

    Entity hero = rt.create();
    int calls = 0;
};

TEST_F(Runaway, OfMessages) {
    echo(1);
    expect_one_cut("Ping");
    EXPECT_EQ(calls, 51);
}

TEST_F(Runaway, OfTimers) {
    struct Again {
        void operator()(Context& ctx) const { ctx.after(0s, *this); }
    };
    rt.after(0s, Again{});
    expect_one_cut("Again");
    EXPECT_EQ(rt.outcome(last_error.work), failed(Reason::error));
}

TEST_F(Runaway, OfProcesses) {
    struct Phoenix {
        void on_init(Context& ctx) { ctx.fail(); }
        void on_fail(Context& ctx) { ctx.attach(Phoenix{}); }
    };
    rt.attach(Phoenix{});
    expect_one_cut("Phoenix");
}

TEST_F(Runaway, OfRequests) {
    struct Nag {
        void operator()(Context& ctx, int /*answer*/) const {
            ctx.request(ctx.envelope().from, Ping{}, *this);
        }
    };
    rt.on(hero, [](Context& ctx, Ping) { ctx.reply(1); });
    rt.request(hero, Ping{}, Nag{});
    expect_one_cut("is discarded");
}

TEST_F(Runaway, OfSteps) {
    const tc::Clock turns = rt.create_clock({.scale = 0});
    rt.every(1s, [=](Context& ctx) { ctx.advance(turns, 1s); }, {.clock = turns});
    rt.advance(turns, 1s);
    expect_one_cut("advanced");
}

TEST_F(Runaway, OfDeliveries) {
    rt.on(hero, [this](Context& ctx, Ping) { calls += ctx.deliver(hero, Ping{}) ? 1 : 0; });
    rt.send(hero, Ping{});
    expect_one_cut("deliver");
    EXPECT_EQ(calls, 128);
}

TEST_F(Runaway, OfDeliveriesThatBranch) {
    rt.on(hero, [this](Context& ctx, Ping) {
        ++calls;
        for (int i = 0; i < 2; ++i) ctx.deliver(hero, Ping{});
    });
    for (const int total : {128, 256}) {
        EXPECT_TRUE(rt.deliver(hero, Ping{}));
        EXPECT_EQ(calls, total);
        EXPECT_EQ(take_errors(), std::vector(129, ErrorCode::runaway));
    }
}

TEST_F(Runaway, OfObserversThatRestartWhatWasCut) {
    struct Retry {
        void operator()(Context& ctx) const {
            ctx.after(0s, [] {}).on_end(*this);
        }
    };
    rt.after(0s, Retry{});
    rt.update(0s);
    EXPECT_THAT(take_errors(), AllOf(testing::Not(IsEmpty()), testing::Each(ErrorCode::runaway)));
    EXPECT_EQ(rt.count(tc::Select().of(tc::WorkKind::any)), 0U);
}

TEST_F(Runaway, IsStillLearntOfByAnObserver) {
    tc::Started last = rt.after(0s, [] {});
    for (int i = 0; i < 60; ++i) last = last.then([] {});
    tc::Outcome seen;
    last.on_end([&](tc::Outcome outcome) { seen = outcome; });
    expect_one_cut("timer");
    EXPECT_EQ(seen, cancelled(Reason::predecessor));
}

TEST_F(Runaway, ThatBranchesIsCutByItsTotalWithFewReports) {
    echo(2);
    rt.update(0s);
    EXPECT_LT(calls, 1200);
    EXPECT_EQ(take_errors(), std::vector(100, ErrorCode::runaway));
    EXPECT_THAT(last_message, HasSubstr("further cuts"));
    EXPECT_FALSE(rt.next_due());
}

TEST_F(Runaway, LetsTheHookSendAMessage) {
    rt.on(hero, [this](int) { note("told"); });
    rt.on_error([this] { rt.send(hero, 1); });
    echo(1);
    rt.update(0s);
    EXPECT_THAT(log, ElementsAre("told@0"));
}

TEST_F(Runaway, CannotBeKeptGoingByTheHook) {
    rt.on_error([this] {
        note("cut");
        rt.send(hero, Ping{});
    });
    echo(1);
    rt.update(0s);
    EXPECT_EQ(log.size(), 100U);
}

TEST_F(Runaway, SparesManyIndependentChains) {
    rt.on(hero, [this](Context& ctx, int left) {
        if (left > 0) ctx.send(hero, left - 1);
    });
    for (int i = 0; i < 2000; ++i) rt.send(hero, 50, {.after = 1s});
    EXPECT_EQ(rt.update(1s).handled, 2000U * 51);
}

TEST_F(Runaway, SparesAnOrderThatEveryoneAnswers) {
    const Entity army = rt.create();
    rt.on(hero, [](Ping) {});
    for (int i = 0; i < 5000; ++i) {
        const Entity soldier = rt.create();
        rt.join(army, soldier);
        rt.on(soldier, [](Context& ctx, int) { ctx.reply(Ping{}); });
    }
    rt.send(army, 0, {.from = hero});
    EXPECT_EQ(rt.update(0s).handled, 5001U);
}

TEST_F(Runaway, SparesAChainThatTakesTime) {
    rt.on(hero,
          [this](Context& ctx, Ping) { ctx.send(hero, Ping{}, {.after = tc::Duration::from_flicks(1)}); });
    rt.send(hero, Ping{});
    EXPECT_EQ(rt.update(tc::Duration::from_flicks(4999)).handled, 5000U);
}

TEST_F(Errors, AChainIsCutAtTenThousandByDefault) {
    const Entity hero = rt.create();
    rt.on(hero, [=](Context& ctx, Ping) { ctx.send(hero, Ping{}); });
    rt.send(hero, Ping{});
    EXPECT_EQ(rt.update(0s).handled, 10'001U);
    EXPECT_THAT(take_errors(), ElementsAre(ErrorCode::runaway));
}

}  // namespace
}  // namespace support
