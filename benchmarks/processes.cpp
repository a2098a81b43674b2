// Processes and tasks, against entt::scheduler.

#include "harness.hpp"

#include <array>

#ifdef BENCH_HAS_ENTT
#include <tactus/task.hpp>

#include <entt/process/scheduler.hpp>

namespace bench {
namespace {

using Scheduler = entt::basic_scheduler<std::int64_t>;
using PeerProcess = Scheduler::type;

// ---- process_tick: a fuse that burns down

struct Fuses {
    // They live 1 to 39 frames, so a twentieth end in each; once `settled`, none do.
    std::int64_t next_life() { return frame.flicks() * static_cast<std::int64_t>(1 + dice.below(39)); }
    bool burn(std::int64_t& left, std::int64_t dt) {
        burnt += dt;
        if ((left -= dt) > 0 || settled) return false;
        ++ended;
        return true;
    }

    Dice dice;
    std::int64_t burnt = 0;
    std::size_t ended = 0;
    bool settled = false;
};

struct Fuse {
    Fuses* fuses;
    std::int64_t left;

    void on_update(tc::Context& ctx, tc::Duration dt) {
        if (fuses->burn(left, dt.flicks())) ctx.succeed();
    }
};

class PeerFuse final : public PeerProcess {
public:
    PeerFuse(const allocator_type& allocator, Fuses* fuses)
        : PeerProcess(allocator), fuses_(fuses), left_(fuses->next_life()) {}

private:
    void update(std::int64_t dt, void* /*data*/) override {
        if (fuses_->burn(left_, dt)) succeed();
    }

    Fuses* fuses_;
    std::int64_t left_;
};

void process_tick() {
    constexpr std::size_t count = 100'000;
    Metered ours;
    Scheduler scheduler;
    Fuses fuses{.dice = Dice(), .ended = count};
    Fuses peer = fuses;
    const auto update = [&] {
        for (; fuses.ended > 0; --fuses.ended) ours.rt.attach(Fuse{&fuses, fuses.next_life()});
        ours.rt.update(frame);
    };
    const auto peer_update = [&] {
        for (; peer.ended > 0; --peer.ended) scheduler.attach<PeerFuse>(&peer);
        scheduler.update(frame.flicks());
    };
    for (int round = 0; round < 200; ++round) update();
    for (int round = 0; round < 200; ++round) peer_update();
    fuses.settled = peer.settled = true;
    compare("process_tick", {.items_per_call = count, .calls = 8}, ours.meter, update, peer_update);
    require_same("process_tick", static_cast<double>(fuses.burnt), static_cast<double>(peer.burnt));
}

// ---- sleepers

std::int64_t next_sleep(Dice& dice) {
    return second + dice.time_below(9 * second);
}

tc::Task<> sleeper(tc::Context ctx, std::uint64_t seed, std::int64_t* wakes) {
    for (Dice dice{seed};; ++*wakes) co_await ctx.wait(tc::Duration::from_flicks(next_sleep(dice)));
}

class PeerSleeper final : public PeerProcess {
public:
    PeerSleeper(const allocator_type& allocator, std::uint64_t seed, std::int64_t* wakes)
        : PeerProcess(allocator), dice_{seed}, left_(next_sleep(dice_)), wakes_(wakes) {}

private:
    void update(std::int64_t dt, void* /*data*/) override {
        if ((left_ -= dt) > 0) return;
        ++*wakes_;
        left_ += next_sleep(dice_);
    }

    Dice dice_;
    std::int64_t left_;
    std::int64_t* wakes_;
};

void sleepers() {
    Metered ours;
    Scheduler scheduler;
    std::int64_t wakes = 0;
    std::int64_t peer_wakes = 0;
    for (std::uint64_t seed = 0; seed < 100'000; ++seed) {
        ours.rt.spawn([seed, &wakes](tc::Context& ctx) { return sleeper(ctx, seed, &wakes); });
        scheduler.attach<PeerSleeper>(seed, &peer_wakes);
    }
    compare(
        "sleepers", {.calls = 60, .warm_up = 60}, ours.meter, [&] { ours.rt.update(frame); },
        [&] { scheduler.update(frame.flicks()); });
    require_same("sleepers", static_cast<double>(wakes), static_cast<double>(peer_wakes));
}

const std::array rows{add_row("process_tick", process_tick), add_row("sleepers", sleepers)};

}  // namespace
}  // namespace bench
#else
namespace {

const bool rows = bench::add_missing_rows({"process_tick", "sleepers"}, "EnTT");

}  // namespace
#endif
