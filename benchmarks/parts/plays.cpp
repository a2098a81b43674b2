// An item is a whole play of "move, wait, move back", which lasts 8 frames. In each frame, 1,000 start.

#include "../harness.hpp"

#ifdef BENCH_HAS_ENTT
#include <entt/process/scheduler.hpp>

#include <array>
#include <utility>

namespace bench {
namespace {

enum class Start : std::uint8_t { plain, with_params, by_state };

constexpr int per_frame = 1000;
constexpr std::int64_t move_time = 3 * game_frame;
constexpr std::int64_t wait_time = 2 * game_frame;
constexpr Vec2 fixed_goal{4, 5};
constexpr Vec2 way_back{1, 1};

constexpr tc::Param<Vec2> goal{"goal"};
constexpr tc::Param<tc::Duration> pause{"pause"};

struct Go {
    int power = 1;
};

template <Start How>
Vec2 goal_of(std::uint32_t agent) {
    return How == Start::with_params ? Vec2{static_cast<float>(agent % 7), 5} : fixed_goal;
}

class PeerMove final : public entt::process {
public:
    PeerMove(const allocator_type& allocator, Vec2* place, Vec2 to, std::int64_t* done)
        : entt::process(allocator), place_(place), to_(to), done_(done) {}

private:
    void update(std::uint32_t dt, void* /*data*/) override {
        if (age_ == 0) from_ = *place_;
        age_ += dt;
        *place_ = lerp(from_, to_, static_cast<float>(age_) / move_time);
        if (age_ < move_time) return;
        ++*done_;
        succeed();
    }

    Vec2* place_;
    Vec2 from_;
    Vec2 to_;
    std::int64_t* done_;
    std::int64_t age_ = 0;
};

class PeerWait final : public entt::process {
    using entt::process::process;

    void update(std::uint32_t dt, void* /*data*/) override {
        if ((left_ -= dt) <= 0) succeed();
    }

    std::int64_t left_ = wait_time;
};

template <Start How>
struct PeerPlays {
    void start(std::uint32_t agent) {
        if (How == Start::by_state && std::exchange(moving[agent], 1) != 0) return;
        entt::process& first = scheduler.attach<PeerMove>(&places[agent], goal_of<How>(agent), &half_done);
        entt::process& last = first.then<PeerWait>().then<PeerMove>(&places[agent], way_back, &done);
        if (How != Start::by_state) return;
        last.then([&flag = moving[agent]](entt::process& self, std::uint32_t /*dt*/, void* /*data*/) {
            flag = 0;
            self.succeed();
        });
    }

    void update() {
        for (int i = 0; i < per_frame; ++i) start(next++ % crowd);
        scheduler.update(game_frame);
    }

    std::vector<Vec2> places = std::vector<Vec2>(crowd);
    std::vector<char> moving = std::vector<char>(crowd);
    entt::scheduler scheduler;
    std::uint32_t next = 0;
    std::int64_t half_done = 0;
    std::int64_t done = 0;
};

auto steps(tc::Property<Vec2> place, const tc::Arg<Vec2>& there, const tc::Arg<tc::Duration>& rest) {
    return tc::sequence(tc::to(place, there).over(flicks(move_time)), tc::wait(rest),
                        tc::to(place, way_back).over(flicks(move_time)));
}

void start_machines(World& world, tc::Action action) {
    tc::Chart chart = world.rt.chart("slider");
    chart.state("idle").on<Go>().to("sliding");
    chart.state("sliding").play(action).on_success().to("idle");
    const tc::Machine slider = world.rt.define(chart);
    for (const tc::Entity agent : world.agents) world.rt.start(slider, agent);
    world.rt.update(0s);
}

template <Start How>
void plays(const std::string& name) {
    std::vector<Vec2> places(crowd);
    MeteredWorld ours;
    tc::Runtime& rt = ours.rt;
    const auto place = rt.property<Vec2>("place", [&places](tc::Key key) { return &places[key]; });
    const tc::Action plain = rt.define("plain", steps(place, fixed_goal, flicks(wait_time)));
    const tc::Action open = rt.define("open", steps(place, goal, pause));
    if (How == Start::by_state) start_machines(ours.world, plain);
    std::uint32_t next = 0;
    std::size_t done = 0;
    const auto update = [&] {
        for (int i = 0; i < per_frame; ++i) {
            const std::uint32_t key = next++ % crowd;
            const tc::Entity agent = ours.world.agents[key];
            if (How == Start::plain) rt.play(plain, agent);
            if (How == Start::with_params)
                rt.play(open.with(goal, goal_of<How>(key)).with(pause, flicks(wait_time)), agent);
            if (How == Start::by_state) rt.deliver(agent, Go{});
        }
        done += rt.update(frame).succeeded;
    };
    PeerPlays<How> peer;
    compare(name, {.items_per_call = per_frame, .calls = 5}, ours.meter, update, [&] { peer.update(); });
    require_close(name + ".plays", static_cast<double>(done), static_cast<double>(peer.done));
    require_close(name + ".places", distance_from_home(places), distance_from_home(peer.places), 1e-6);
    if (How == Start::plain) report_frames(name, update);
}

const std::array rows{
    add_row("ref_play", plays<Start::plain>),
    add_row("play_params", plays<Start::with_params>),
    add_row("state_plays", plays<Start::by_state>),
};

}  // namespace
}  // namespace bench
#else
namespace {

const bool rows = bench::add_missing_rows({"ref_play", "play_params", "state_plays"}, "EnTT");

}  // namespace
#endif
