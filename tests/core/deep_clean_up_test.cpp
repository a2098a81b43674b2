// Rows of things that each end the next as they are cleaned up.

#include "support/probes.hpp"

#include <tactus/snapshot.hpp>
#include <tactus/task.hpp>

#include <algorithm>
#include <cstdint>
#include <numeric>

namespace support {
namespace {

using testing::ElementsAre;

constexpr std::size_t row_length = 5000;
constexpr std::size_t nesting_limit = 128;

struct Parcel {
    Farewell freed;
};
struct Push {};

class DeepCleanUp : public RuntimeTest {
protected:
    // `add(fall)` makes a thing that calls `fall` in its clean-up, and returns a function that ends it.
    template <class Add>
    void topple(Add add) {
        std::vector<std::function<void()>> enders(row_length + 1, [] {});
        for (std::size_t i = 0; i < row_length; ++i) {
            enders[i] = add([this, &enders, i] {
                fallen_.push_back(i);
                deepest_ = std::max(deepest_, ++depth_);
                enders[i + 1]();
                --depth_;
            });
        }
        rt.update(0s);
        enders[0]();

        std::vector<std::size_t> all(row_length);
        std::iota(all.begin(), all.end(), 0);
        EXPECT_EQ(std::exchange(fallen_, {}), all);
        EXPECT_EQ(std::exchange(deepest_, 0), nesting_limit);
        rt.update(0s);
        EXPECT_EQ(rt.count(tc::Select().of(tc::WorkKind::any)), 0U);
    }
    std::function<void()> cancelling(tc::Handle work) {
        return [this, work] { rt.cancel(work); };
    }
    // Calls `function` from a clean-up at the deepest level.
    void at_the_limit(const std::function<void()>& function) {
        tc::Handle top = rt.after(1s, [freed = farewell(function)] {});
        for (std::size_t i = 1; i < nesting_limit; ++i)
            top = rt.after(1s, [freed = farewell(cancelling(top))] {});
        rt.update(0s);
        rt.cancel(top);
    }

private:
    std::vector<std::size_t> fallen_;
    std::size_t depth_ = 0;
    std::size_t deepest_ = 0;
};

TEST_F(DeepCleanUp, OfAbortHooksThatDestroyEntities) {
    topple([&](auto fall) {
        const tc::Entity entity = rt.create();
        rt.attach(Script{.abort = [fall](tc::Context& /*ctx*/) { fall(); }}, entity);
        return [this, entity] { rt.destroy(entity); };
    });
}

TEST_F(DeepCleanUp, OfSuccessAndFailureHooks) {
    bool succeeds = false;
    topple([&](auto fall) {
        const Hook hook = [fall](tc::Context& /*ctx*/) { fall(); };
        const auto kept = std::make_shared<std::optional<tc::Context>>();
        rt.attach(Script{.init = [kept](tc::Context& ctx) { *kept = ctx; }, .success = hook, .fail = hook});
        return [kept, &succeeds] { (succeeds = !succeeds) ? succeed(**kept) : fail(**kept); };
    });
}

TEST_F(DeepCleanUp, OfTheDestructorsOfProcessesAndCallbacks) {
    topple([&](auto fall) { return cancelling(rt.attach(Script{.freed = farewell(fall)})); });
    topple([&](auto fall) { return cancelling(rt.after(1s, [freed = farewell(fall)] {})); });
    topple([&](auto fall) { return cancelling(rt.subscribe([freed = farewell(fall)](const Push&) {})); });
    topple([&](auto fall) {
        return cancelling(rt.play(tc::sequence(tc::wait(1s), tc::call([freed = farewell(fall)] {}))));
    });
}

TEST_F(DeepCleanUp, OfTheDestructorsOfMessages) {
    topple([&](auto fall) {
        const tc::MessageId message = rt.publish(Parcel{farewell(fall)}, {.after = 1s});
        return [this, message] { rt.cancel(message); };
    });
}

TEST_F(DeepCleanUp, OfScopes) {
    topple([&](auto fall) {
        const auto scope = std::make_shared<std::optional<tc::Scope>>(std::in_place, rt);
        (*scope)->attach(Script{.freed = farewell(fall)});
        return [scope] { scope->reset(); };
    });
}

tc::Task<> guarding(tc::Context /*ctx*/, std::function<void()> fall) {
    const Farewell freed = farewell(std::move(fall));
    co_await 1s;
}

TEST_F(DeepCleanUp, OfCoroutinesAndTheirBranches) {
    topple([&](auto fall) {
        return cancelling(rt.spawn([fall](tc::Context ctx) { return guarding(ctx, fall); }));
    });
    topple([&](auto fall) {
        return cancelling(
            rt.spawn([fall](tc::Context ctx) -> tc::Task<> { co_await tc::any(guarding(ctx, fall), 2s); }));
    });
}

TEST_F(DeepCleanUp, OfExitHooks) {
    std::vector<std::function<void()>> falls;
    const tc::Chart chart = rt.chart("domino");
    chart.state("standing").exit([&falls](tc::Context& ctx) { falls[ctx.key()](); });
    const tc::Machine domino = rt.define(chart);
    topple([&](auto fall) {
        const tc::Entity entity = rt.create({.key = falls.size()});
        falls.emplace_back(fall);
        return cancelling(rt.start(domino, entity));
    });
}

TEST_F(DeepCleanUp, OfPlaysThatAreInterrupted) {
    std::vector<float> values(row_length);
    const auto x = rt.property<float>("x", [&values](tc::Key key) { return &values[key]; });
    tc::Key next_key = 0;
    topple([&](auto fall) {
        const tc::Entity entity = rt.create({.key = next_key++});
        const tc::Handle taker = rt.play(tc::sequence(tc::wait(1s), tc::to(x, 2).over(1s)), entity);
        rt.play(tc::sequence(tc::to(x, 1).over(1s), tc::call([freed = farewell(fall)] {})), entity);
        return [this, taker] {
            rt.seek(taker, 1500ms);
            rt.cancel(taker);
        };
    });
}

TEST_F(DeepCleanUp, AtTheLimitMarksAtOnceAndCleansUpInOrderAfterwards) {
    const tc::Handle nested = rt.attach(logged(*this, "nested"));
    const tc::Handle first = rt.attach(Script{.abort = [&](tc::Context& ctx) {
        note("first abort");
        ctx.cancel(nested);
    }});
    rt.attach(logged(*this, "child"), {.owner = first});
    const tc::Handle second = rt.attach(logged(*this, "second"));
    at_the_limit([&] {
        log.clear();
        EXPECT_TRUE(rt.cancel(first) && rt.cancel(second));
        EXPECT_FALSE(rt.alive(first) || rt.cancel(second));
        note("returned");
    });
    EXPECT_THAT(log, ElementsAre("returned@0", "child abort@0", "child freed@0", "first abort@0",
                                 "nested abort@0", "nested freed@0", "second abort@0", "second freed@0"));
}

TEST_F(DeepCleanUp, AtTheLimitAHandlerMayEndItselfAndUpdateIsStillRefused) {
    const tc::Entity entity = rt.create();
    rt.on(entity, [freed = farewell(noting("freed"))](tc::Context& ctx, const Push& /*push*/) {
        ctx.destroy(ctx.entity());
    });
    at_the_limit([&] {
        rt.deliver(entity, Push{});
        rt.update(0s);
        note("returned");
    });
    EXPECT_THAT(log, ElementsAre("returned@0", "freed@0"));
    EXPECT_THAT(take_errors(), ElementsAre(tc::ErrorCode::inside_callback));
    rt.update(0s);
}

TEST_F(DeepCleanUp, AllocatesNothingOnceWarm) {
    const auto round = [&] {
        topple([&](auto fall) { return cancelling(rt.attach(Script{.freed = farewell(fall)})); });
    };
    for (int i = 0; i < 3; ++i) round();
    const std::size_t warm = memory.allocations;
    round();
    EXPECT_EQ(memory.allocations, warm);
}

}  // namespace
}  // namespace support
