// Durable tasks that misbehave, and journals that are forged.

#include "durable/fixture.hpp"
#include "persist/forged_world.hpp"

#include <stdexcept>

namespace durable_tests {
namespace {

using world::Field;

struct DurableErrors : DurableTest {
    template <class Quest>
    void expect_failure(tc::ErrorCode code, const char* cause, Quest quest) {
        const tc::Handle task = start(quest);
        rt.update(1h);
        EXPECT_THAT(take_errors(), ElementsAre(code));
        EXPECT_THAT(last_message, HasSubstr(cause));
        EXPECT_EQ(rt.outcome(task), failed_by_error);
    }
};

TEST_F(DurableErrors, AFullJournalFailsTheTaskEvenInALoopThatNeverWaits) {
    expect_failure(tc::ErrorCode::limit_reached, "add a checkpoint", [](tc::Durable ctx) -> tc::DurableTask {
        for (int i = 0; i < 10; ++i) co_await 1s;
        for (;;) pay(ctx, 1);
    });
    EXPECT_EQ(village.gold, 999'990);
}

TEST_F(DurableErrors, CheckpointsWithoutAWaitAreCut) {
    expect_failure(tc::ErrorCode::runaway, "checkpoints without waiting",
                   [](tc::Durable ctx) -> tc::DurableTask { co_await ctx.checkpoint(); });
    const auto nothing = [](tc::Durable /*ctx*/) -> tc::Task<> { co_return; };
    expect_failure(tc::ErrorCode::runaway, "checkpoints without waiting",
                   [nothing](tc::Durable ctx) -> tc::DurableTask {
                       co_await tc::all(nothing(ctx));
                       co_await ctx.checkpoint();
                   });
}

TEST_F(DurableErrors, ADurableTaskThatIsAwaitedCannotMakeACheckpoint) {
    const auto inner = [](tc::Durable ctx) -> tc::DurableTask { co_await ctx.checkpoint(); };
    expect_failure(tc::ErrorCode::wrong_state, "only a DurableTask that was spawned",
                   [inner](tc::Durable ctx) -> tc::DurableTask { co_await inner(ctx); });
}

TEST_F(DurableErrors, AnExceptionFromOnceFailsTheTaskAndGivesItNoValue) {
    bool went_on = false;
    expect_failure(tc::ErrorCode::exception, "no ferry", [&](tc::Durable ctx) -> tc::DurableTask {
        try {
            ctx.once([]() -> int { throw std::runtime_error("no ferry"); });
        } catch (const std::exception&) {
            went_on = true;
        }
        went_on = true;
        co_return;
    });
    EXPECT_FALSE(went_on);
}

struct Lopsided {
    int count = 0;
    void visit(tc::Visitor& v) { v(v.loading() ? "in" : "out", count); }
};

TEST_F(DurableErrors, AResultThatCannotBeKeptFailsTheTask) {
    expect_failure(tc::ErrorCode::bad_value, "check its visit()", [](tc::Durable ctx) -> tc::DurableTask {
        ctx.once([] { return Lopsided(); });
        co_return;
    });
    expect_failure(tc::ErrorCode::limit_reached, "16 MiB", [](tc::Durable ctx) -> tc::DurableTask {
        ctx.once([] { return std::string(std::size_t{16} << 20, 'x'); });
        co_return;
    });
}

TEST_F(DurableErrors, APointerTargetIsRefused) {
    start([](tc::Durable ctx) -> tc::DurableTask {
        float local = 0;
        if (!ctx.play(tc::to(&local, 1).over(1s))) say(ctx, "null");
        if (!co_await tc::to(&local, 1).over(1s)) say(ctx, "no success");
    });
    rt.update(2s);
    EXPECT_THAT(take_errors(), ElementsAre(tc::ErrorCode::cannot_capture, tc::ErrorCode::cannot_capture));
    EXPECT_THAT(log, ElementsAre("null@0", "no success@0"));
}

TEST(DurableRequire, ChecksItsFunctionWhatItStartsAndWhatItAwaits) {
    struct Unnamed {};
    const auto quest = [](tc::Durable ctx) -> tc::DurableTask {
        ctx.once([](tc::Context& c) { c.after(1s, [] {}); });
        co_await ctx.receive<Unnamed>();
    };
    Game strict({.require = tc::Capture::snapshots_and_saves});
    EXPECT_FALSE(strict.rt.spawn(quest, strict.hero));
    EXPECT_THAT(strict.take_errors(), ElementsAre(tc::ErrorCode::cannot_capture));
    const tc::Handle task = strict.start(quest);
    const tc::Handle transient = strict.rt.spawn(quest, strict.hero, {.transient = true});
    strict.rt.update(0s);
    EXPECT_THAT(strict.take_errors(),
                ElementsAre(tc::ErrorCode::cannot_capture, tc::ErrorCode::cannot_capture));
    EXPECT_THAT(strict.last_message, HasSubstr("Unnamed, which needs register_type"));
    EXPECT_EQ(strict.rt.outcome(task), failed_by_error);
    EXPECT_TRUE(strict.rt.alive(transient));

    Game rewinding({.require = tc::Capture::snapshots});
    const tc::Handle unnamed = rewinding.rt.spawn(quest, rewinding.hero);
    rewinding.rt.update(0s);
    EXPECT_TRUE(rewinding.rt.alive(unnamed));
}

// The nodes are: 0 the hero, 1 the task, 2 and 3 its branches, and 4 the waiter. The entries are: 0 once, 1 a
// wait, 2 and 3 the starts of the branches.
TEST_F(DurableErrors, AForgedJournalIsRefusedAndChangesNothing) {
    start([](tc::Durable ctx) -> tc::DurableTask {
        ctx.once([] { return std::vector<int>{1, 2}; });
        co_await 1s;
        co_await tc::any(5s, ctx.receive<Hit>());
    });
    rt.update(2s);
    const Field good = world::parse(save());
    rt.update(1s);
    const std::uint64_t before = rt.hash(village);
    const auto refused = [&](tc::ErrorCode code, const char* cause, const auto& forge) {
        SCOPED_TRACE(cause);
        Field root = good;
        forge(root["nodes"], root["nodes.1.data.journal"]);
        things::expect_refused(*this, load(serialise(root)), code, cause);
        EXPECT_EQ(rt.hash(village), before);
    };
    const auto number = [](tc::detail::Sort sort) { return static_cast<std::int64_t>(sort); };
    using tc::detail::Sort;
    constexpr tc::ErrorCode damaged = tc::ErrorCode::bad_save;
    constexpr tc::ErrorCode strays = tc::ErrorCode::save_mismatch;

    refused(damaged, "sort is out of range", [](Field&, Field& entries) { entries["1.sort"].integer = 200; });
    refused(damaged, "a part that it cannot have",
            [&](Field& nodes, Field&) { nodes["3.data.sort"].integer = number(Sort::published); });
    refused(damaged, "does not match its branches and waiters",
            [&](Field& nodes, Field&) { nodes["2.data.sort"].integer = number(Sort::work); });
    refused(damaged, "a part that it cannot have",
            [&](Field& nodes, Field&) { nodes["1.data.sort"].integer = number(Sort::time); });
    refused(strays, "no such branch", [](Field& nodes, Field&) { nodes["3.data.number"].integer = 1; });
    refused(strays, "no such branch", [](Field&, Field& entries) { entries["3.fiber"].integer = 9; });
    refused(strays, "found the start of a branch", [](Field&, Field& entries) { entries.fields.pop_back(); });
    refused(strays, "expected the end of a branch that lost", [&](Field&, Field& entries) {
        entries.fields.push_back(entries["2"]);
        entries["4.sort"].integer = number(Sort::drop);
    });
    refused(strays, "one that waits for more branches", [&](Field&, Field& entries) {
        entries.fields.push_back(entries["1"]);
        entries["4.sort"].integer = number(Sort::any);
    });
    // A list that claims two thousand million elements.
    refused(strays, "another shape",
            [](Field&, Field& entries) { entries["0.result"].text.replace(2, 1, "\xFF\xFF\xFF\xFF\x07"); });
}

}  // namespace
}  // namespace durable_tests
