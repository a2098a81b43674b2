// Many messages for paused listeners, and many that are pending, against plain lists.

#include "support/probes.hpp"

#include <tactus/snapshot.hpp>

#include <algorithm>
#include <random>

namespace support {
namespace {

using testing::ElementsAre;

struct Ticket {
    int number = 0;
    void visit(tc::Visitor& visit) { visit("number", number); }
};
struct Other {
    int number = 0;
    void visit(tc::Visitor& visit) { visit("number", number); }
};

// Three handlers under one owner. Every so many messages, one pauses itself or the owner.
struct Desks : Harness {
    explicit Desks(unsigned seed) : random(seed) {
        rt.register_type<Ticket>("Ticket");
        const auto serve = rt.function("serve", [this](tc::Context& ctx, const Ticket& ticket) {
            served.push_back(ticket.number);
            if (ticket.number % 3 == 0) ctx.pause(ticket.number % 2 == 0 ? work[owner] : ctx.handle());
        });
        work[owner] = rt.after(1h, rt.function("nothing", [] {}));
        for (std::size_t i = 0; i < owner; ++i)
            work.at(i) = rt.on(entities.at(i) = rt.create(), serve, {.owner = work[owner]});
    }

    // The model: a message that is woken goes behind all others, and those that wake together keep their
    // order.
    struct Waiting {
        std::size_t desk;
        int number;
    };
    [[nodiscard]] bool frozen(std::size_t desk) const { return paused.at(desk) || paused[owner]; }
    void resume(std::size_t which) {
        rt.resume(work.at(which));
        if (!std::exchange(paused.at(which), false)) return;
        const auto wakes = [&](const Waiting& one) {
            return !frozen(one.desk) && (which == owner || one.desk == which);
        };
        std::vector<Waiting> woken;
        std::ranges::copy_if(waiting, std::back_inserter(woken), wakes);
        std::erase_if(waiting, wakes);
        waiting.insert(waiting.end(), woken.begin(), woken.end());
    }
    void work_off() {
        const auto next = [&] {
            return std::ranges::find_if(waiting, [&](auto one) { return !frozen(one.desk); });
        };
        for (auto at = next(); at != waiting.end(); at = next()) {
            expected.push_back(at->number);
            if (at->number % 3 == 0) paused.at(at->number % 2 == 0 ? owner : at->desk) = true;
            waiting.erase(at);
        }
    }
    void send() {
        const std::size_t desk = random() % owner;
        rt.send(entities.at(desk), Ticket{++sent});
        waiting.push_back({desk, sent});
        work_off();
    }

    static constexpr std::size_t owner = 3;
    std::mt19937 random;
    std::array<tc::Entity, 3> entities{};
    std::array<tc::Handle, 4> work{};
    std::array<bool, 4> paused{};
    std::vector<Waiting> waiting;
    std::vector<int> expected;
    std::vector<int> served;
    int sent = 0;
};

TEST(HeldMessages, KeepTheirOrderThroughAnyPausesRestoresAndLoads) {
    for (unsigned seed = 0; seed < 10; ++seed) {
        Desks desks(seed);
        tc::Runtime& rt = desks.rt;
        tc::Snapshot snapshot;
        std::vector<std::byte> save;
        for (int round = 0; round < 120; ++round) {
            for (auto i = desks.random() % 4; i != 0; --i) desks.resume(desks.random() % 4);
            const std::uint64_t hash = rt.hash();
            if (round % 17 == 0) {
                ASSERT_TRUE(rt.save(save) && rt.load(save));
            }
            if (round % 13 == 0) {
                ASSERT_TRUE(rt.snapshot(snapshot) && rt.restore(snapshot));
            }
            ASSERT_EQ(rt.hash(), hash);
            desks.work_off();
            for (auto i = desks.random() % 6; i != 0; --i) desks.send();
            rt.update(1ms);
            ASSERT_EQ(desks.served, desks.expected) << "seed " << seed;
        }
    }
}

struct Held : RuntimeTest {
    // Starts a paused handler with five messages.
    tc::Handle hold_five(const std::function<void(tc::Context&, int)>& handle) {
        const tc::Handle handler =
            rt.on(entity, [handle](tc::Context& ctx, const Ticket& ticket) { handle(ctx, ticket.number); });
        rt.pause(handler);
        for (int i = 1; i <= 5; ++i) rt.send(entity, Ticket{i});
        rt.update(0s);
        return handler;
    }

    tc::Entity entity = rt.create();
    std::vector<int> heard;
};

TEST_F(Held, AllComeBeforeWhatTheFirstSetsOff) {
    const tc::Handle timer = rt.after(1h, [] {});
    rt.on_end(timer, [this] { heard.push_back(0); });
    rt.resume(hold_five([&](tc::Context& ctx, int number) {
        heard.push_back(number);
        ctx.cancel(timer);
    }));
    rt.update(0s);
    EXPECT_THAT(heard, ElementsAre(1, 2, 3, 4, 5, 0));
}

TEST_F(Held, TheirListenerMayChangeItsSpeedOrEndAmidThem) {
    rt.resume(hold_five([&](tc::Context& ctx, int number) {
        heard.push_back(number);
        if (number == 1) ctx.set_speed(ctx.handle(), 2);
        if (number == 3) ctx.cancel(ctx.handle());
    }));
    rt.update(0s);
    EXPECT_THAT(heard, ElementsAre(1, 2, 3));
}

TEST_F(Held, WorkingThemOffAllocatesNothingOnceWarm) {
    const tc::Handle handler = hold_five([](tc::Context& ctx, int /*number*/) { ctx.pause(); });
    const auto work = [&] {
        for (int i = 0; i < 500; ++i) {
            rt.send(entity, Ticket{});
            rt.resume(handler);
            rt.update(1ms);
        }
        return memory.allocations;
    };
    const std::size_t warm = work();
    EXPECT_EQ(work(), warm);
}

TEST(PendingMessages, OneTypeIsTakenBackWhateverHasComeAndGoneSinceTheLastTime) {
    Harness game;
    tc::Runtime& rt = game.rt;
    rt.register_type<Ticket>("Ticket");
    rt.register_type<Other>("Other");
    std::mt19937 random(1);
    std::array entities{rt.create(), rt.create()};
    std::vector<std::byte> save;
    for (int i = 0; i < 3000; ++i) {
        tc::Entity& entity = entities.at(random() % 2);
        const tc::SendOptions options{.after = static_cast<int>(random() % 90) * 1ms};
        random() % 2 == 0 ? rt.send(entity, Ticket{}, options) : rt.send(entity, Other{}, options);
        std::size_t all = 0;
        std::size_t tickets = 0;
        rt.for_each_pending(entity, [&](const tc::Pending& one) {
            ++all;
            tickets += one.name == "Ticket" ? 1U : 0U;
        });
        if (random() % 3 == 0) {
            ASSERT_EQ(rt.cancel_pending<int>(entity), 0U);
        }
        if (random() % 20 == 0) {
            ASSERT_EQ(rt.cancel_pending<Ticket>(entity), tickets);
        } else if (random() % 40 == 0) {
            ASSERT_EQ(rt.cancel_pending(entity), all);
        }
        if (random() % 150 == 0) rt.destroy(std::exchange(entity, rt.create()));
        if (random() % 150 == 0) {
            ASSERT_TRUE(rt.save(save) && rt.load(save));
        }
        rt.update(1ms);
    }
}

}  // namespace
}  // namespace support
