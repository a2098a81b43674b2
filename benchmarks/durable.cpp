// Durable tasks: rebuilding them, taking snapshots of them, and running one for ever.

#include "harness.hpp"

#include <tactus/inspect.hpp>
#include <tactus/snapshot.hpp>
#include <tactus/task.hpp>

#include <array>

namespace bench {
namespace {

constexpr std::size_t quests = 1000;

struct Kill {
    int worth = 0;

    void visit(tc::Visitor& v) { v("worth", worth); }
};

// Each lap has ten entries, of the sorts that a quest has. It is then idle until it is sent a Kill.
struct Quest {
    int laps = 0;
    bool forgets = false;  // it makes a checkpoint after its laps, and is left with one entry
    std::int64_t* total = nullptr;

    static tc::Task<int> fight(tc::Durable ctx) {
        ctx.send(ctx.entity(), Kill{ctx.random().between(1, 9)}, {.after = 1ms});
        const auto kill = co_await ctx.receive<Kill>();
        co_return kill->worth;
    }
    tc::DurableTask operator()(tc::Durable ctx) {
        std::int64_t score = ctx.once([] { return 1; });
        for (int lap = 0; lap < laps; ++lap) {
            co_await 1ms;
            score += co_await fight(ctx);
            score += ctx.once([](tc::Context& c) { return c.count(tc::owned_by(c.handle())); }) == 0 ? 1 : 0;
            co_await tc::wait(1ms);
            ctx.once([] {});
            co_await ctx.wait_until([] { return true; });
            score += ctx.now().flicks() % 2;
        }
        if (forgets && std::exchange(laps, 0) != 0) co_await ctx.checkpoint();
        co_await ctx.receive<Kill>();
        ctx.once([&] { *total += score; });
    }
};

struct Town : Metered {
    explicit Town(bool forgets = false) {
        for (std::size_t i = 0; i < quests; ++i) {
            heroes.push_back(rt.create());
            tasks.push_back(rt.spawn(Quest{100, forgets, &total}, heroes.back()));
        }
        rt.update(1s);
    }
    [[nodiscard]] double entries() const {
        return static_cast<double>(tc::inspect(rt, tasks[0]).value_or(tc::Item()).journal.value_or(0));
    }

    std::vector<tc::Entity> heroes;
    std::vector<tc::Handle> tasks;
    std::int64_t total = 0;
};

// Each round ends every task, and the restore brings them back without their coroutines.
void rebuild(const std::string& name) {
    Town town;
    const double entries = town.entries();
    tc::Snapshot idle;
    require(name, static_cast<bool>(town.rt.snapshot(idle)) && entries > 1000, "the journals are too short");
    const auto wake_all = [&] {
        town.total = 0;
        for (const tc::Entity hero : town.heroes) town.rt.deliver(hero, Kill{});
    };
    wake_all();
    const std::int64_t unbroken = town.total;
    std::vector<double> times;
    for (int round = 0; round < 15; ++round) {
        town.rt.restore(idle);
        times.push_back(time_once(wake_all) / (entries * quests));
        require_close(name, static_cast<double>(town.total), static_cast<double>(unbroken));
    }
    report(name + ".ns_per_entry", median(times));
}

// The peer is the same tasks after the same run, with one entry each.
void snapshot(const std::string& name) {
    Town old;
    Town young(true);
    require(name, old.entries() > 1000 && young.entries() == 1, "the journals have other lengths");
    Both<tc::Snapshot> kept;
    const auto take = [](Town& town, tc::Snapshot& into) {
        town.rt.snapshot(into);
        town.rt.restore(into);
    };
    compare(name, {.calls = 20}, old.meter, [&] { take(old, kept.ours); }, [&] { take(young, kept.peer); });
}

struct Patrol {
    std::uint64_t* laps = nullptr;

    tc::DurableTask operator()(tc::Durable ctx) const {
        for (int post = 0; post < 4; ++post) co_await ctx.wait(ctx.random().between(1, 100) * 1ms);
        ctx.once([this] { ++*laps; });
        co_await ctx.checkpoint();
    }
};

// The peer is the same patrol as a plain task.
void endless(const std::string& name) {
    Both<Metered> side;
    Both<std::uint64_t> laps;
    const auto plain = [&laps](tc::Context ctx) -> tc::Task<> {
        for (;; ++laps.peer) {
            for (int post = 0; post < 4; ++post) co_await ctx.wait(ctx.random().between(1, 100) * 1ms);
        }
    };
    for (std::size_t i = 0; i < quests; ++i) {
        side.ours.rt.spawn(Patrol{&laps.ours}, side.ours.rt.create());
        side.peer.rt.spawn(plain, side.peer.rt.create());
    }
    compare(
        name, {.calls = 60, .warm_up = 40, .items_done = &laps}, side.ours.meter,
        [&] { side.ours.rt.update(frame); }, [&] { side.peer.rt.update(frame); });
    require_close(name, static_cast<double>(laps.ours), static_cast<double>(laps.peer));
}

const std::array rows{
    add_row("durable_rebuild", rebuild),
    add_row("durable_snapshot", snapshot),
    add_row("durable_endless", endless),
};

}  // namespace
}  // namespace bench
