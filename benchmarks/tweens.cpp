// The frame update of running tweens.

#include "tween_world.hpp"
#include "tweeny_peer.hpp"

#include <array>
#include <atomic>
#include <barrier>
#include <cmath>
#include <memory>
#include <numbers>
#include <thread>

namespace bench {
namespace {

using tc::Ease;

// The first eight are those of the plain rows.
constexpr std::array eases{Ease::linear,   Ease::quad_out,    Ease::cubic_in_out, Ease::sine_in_out,
                           Ease::expo_out, Ease::elastic_out, Ease::bounce_out,   Ease::back_out,
                           Ease::quad_in,  Ease::quad_in_out, Ease::cubic_in,     Ease::cubic_out,
                           Ease::quart_in, Ease::quart_out,   Ease::quint_in,     Ease::quint_out,
                           Ease::sine_in,  Ease::sine_out,    Ease::circ_out,     Ease::back_in};

constexpr int step_ms = 16;

struct Setup {
    std::size_t count = 0;
    std::size_t easings = 8;
    std::size_t properties = 1;
    std::size_t clocks = 0;
    Plan plan;
};

struct Move {
    std::size_t object;
    Vec3 goal;
    int milliseconds;  // on its own clock
    std::size_t easing;
    std::size_t property;
    std::size_t clock;
};

// Clock i runs at (8 + i) / 16 of the root's pace, so a step is whole milliseconds on each.
int step_on(const Setup& setup, std::size_t clock) {
    return setup.clocks == 0 ? step_ms : 8 + static_cast<int>(clock);
}

// None ends before the row does, and each gets a third of the way or more. Tweeny allows up to 65 s.
std::vector<Move> moves_of(const Setup& setup) {
    const int frames = setup.plan.calls * (setup.plan.rounds + setup.plan.warm_up);
    std::vector<Move> moves;
    Dice dice;
    const auto pick = [&](std::size_t limit) { return static_cast<std::size_t>(dice.below(limit)); };
    for (const std::size_t object : shuffled(setup.count)) {
        const std::size_t clock = pick(setup.clocks);
        const auto length = static_cast<int>(static_cast<float>(frames * step_on(setup, clock)) *
                                             (1.1F + (dice.unit() * 1.9F)));
        moves.push_back({object,
                         {dice.unit(), dice.unit(), dice.unit()},
                         length,
                         pick(setup.easings),
                         pick(setup.properties),
                         clock});
    }
    return moves;
}

void require_same_places(const char* name, const std::vector<Object>& ours,
                         const std::vector<Object>& peers) {
    for (std::size_t i = 0; i < ours.size(); ++i) {
        // Tweeny adds up its progress in a float, and rounds its time down to a millisecond.
        require_same(name, ours[i].position.x, peers[i].position.x, 0.02);
        require_same(name, ours[i].position.z, peers[i].position.z, 0.02);
    }
}

struct Ours : Metered {
    explicit Ours(const Setup& setup, tc::Config config = {}, bool optimised = true)
        : Metered(config), objects(setup.count) {
        std::vector<tc::Property<Vec3>> properties;
        for (std::size_t i = 0; i < setup.properties; ++i) {
            const auto accessor = [all = objects.data()](tc::Key key) { return &all[key].position; };
            properties.push_back(optimised ? rt.property<Vec3>("position" + std::to_string(i), accessor)
                                           : unoptimised_property(rt, objects.data()));
        }
        std::vector<tc::Clock> clocks(std::max<std::size_t>(setup.clocks, 1));
        for (std::size_t i = 0; i < setup.clocks; ++i)
            clocks[i] = rt.create_clock({.scale = step_on(setup, i) / 16.0});
        const std::vector<Move> moves = moves_of(setup);
        std::vector<tc::Entity> entities;
        for (const Move& move : moves)
            entities.push_back(rt.create({.key = move.object, .clock = clocks[move.clock]}));

        const std::size_t before = meter.bytes;
        for (std::size_t i = 0; i < moves.size(); ++i) {
            const Move& move = moves[i];
            rt.play(tc::to(properties[move.property], move.goal)
                        .over(move.milliseconds * 1ms)
                        .ease(eases.at(move.easing)),
                    entities[i]);
            if (i % 1000 == 999) rt.update(0s);
        }
        rt.update(0s);
        bytes_each = static_cast<double>(meter.bytes - before) / static_cast<double>(setup.count);
    }

    Work frame() {
        return [this] { rt.update(step_ms * 1ms); };
    }

    std::vector<Object> objects;
    double bytes_each = 0;
};

Vec3 blend(const Vec3& from, const Vec3& to, float t) {
    return {from.x + ((to.x - from.x) * t), from.y + ((to.y - from.y) * t), from.z + ((to.z - from.z) * t)};
}

#ifdef BENCH_HAS_TWEENY
class TweenyWorld {
public:
    explicit TweenyWorld(const Setup& setup) : objects(setup.count) {
        using Named = tweeny::easing;
        constexpr std::array<float (*)(float, float, float), eases.size()> named{
            Named::linearEasing::run<float>,         Named::quadraticOutEasing::run<float>,
            Named::cubicInOutEasing::run<float>,     Named::sinusoidalInOutEasing::run<float>,
            Named::exponentialOutEasing::run<float>, Named::elasticOutEasing::run<float>,
            Named::bounceOutEasing::run<float>,      Named::backOutEasing::run<float>,
            Named::quadraticInEasing::run<float>,    Named::quadraticInOutEasing::run<float>,
            Named::cubicInEasing::run<float>,        Named::cubicOutEasing::run<float>,
            Named::quarticInEasing::run<float>,      Named::quarticOutEasing::run<float>,
            Named::quinticInEasing::run<float>,      Named::quinticOutEasing::run<float>,
            Named::sinusoidalInEasing::run<float>,   Named::sinusoidalOutEasing::run<float>,
            Named::circularOutEasing::run<float>,    Named::backInEasing::run<float>};
        tweens_.reserve(setup.count);
        for (const Move& move : moves_of(setup)) {
            tweens_.push_back(
                {tweeny::from(0.0F).to(1.0F).during(move.milliseconds).via(named.at(move.easing)),
                 {},
                 move.goal,
                 &objects[move.object].position,
                 step_on(setup, move.clock)});
        }
    }

    void update() {
        for (Running& tween : tweens_)
            *tween.target = blend(tween.from, tween.to, tween.progress.step(tween.step, true));
    }

    std::vector<Object> objects;

private:
    struct Running {
        tweeny::tween<float> progress;
        Vec3 from;
        Vec3 to;
        Vec3* target;
        std::int32_t step;
    };
    std::vector<Running> tweens_;
};
#endif

void against_tweeny(const char* name, [[maybe_unused]] Setup setup, [[maybe_unused]] bool optimised = true) {
#ifdef BENCH_HAS_TWEENY
    setup.plan.items_per_call = static_cast<double>(setup.count);
    Ours ours(setup, {}, optimised);
    TweenyWorld peer(setup);
    compare(name, setup.plan, ours.meter, ours.frame(), [&] { peer.update(); });
    require_same_places(name, ours.objects, peer.objects);
#else
    report_missing(name, "Tweeny");
#endif
}

// ---- The baseline: one heap object and one virtual call for each action

struct HeapAction {
    virtual ~HeapAction() = default;
    virtual void update(float dt) = 0;
};

float bounce(float t) {
    const auto arc = [&](float centre, float floor) {
        return (7.5625F * (t - centre / 2.75F) * (t - centre / 2.75F)) + floor;
    };
    if (t < 2 / 2.75F) return t < 1 / 2.75F ? arc(0, 0) : arc(1.5F, 0.75F);
    return t < 2.5F / 2.75F ? arc(2.25F, 0.9375F) : arc(2.625F, 0.984375F);
}

template <Ease Which>
float ease(float t) {
    constexpr float pi = std::numbers::pi_v<float>;
    const float u = t - 1;
    if (Which == Ease::quad_out) return 1 - (u * u);
    if (Which == Ease::cubic_in_out) return t < 0.5F ? 4 * t * t * t : 1 + (4 * u * u * u);
    if (Which == Ease::sine_in_out) return 0.5F - (0.5F * std::cos(pi * t));
    if (Which == Ease::expo_out) return 1 - std::exp2(-10 * t);
    if (Which == Ease::elastic_out)
        return 1 + (std::exp2(-10 * t) * std::sin((t - 0.075F) * (2 * pi / 0.3F)));
    if (Which == Ease::back_out) return 1 + (u * u * ((2.70158F * u) + 1.70158F));
    return Which == Ease::bounce_out ? bounce(t) : t;
}

template <Ease Which>
class HeapTween final : public HeapAction {
public:
    HeapTween(Vec3& target, const Move& move)
        : target_(&target), to_(move.goal), rate_(1000.0F / static_cast<float>(move.milliseconds)) {}

    void update(float dt) override {
        elapsed_ += dt;
        *target_ = blend(from_, to_, ease<Which>(std::min(elapsed_ * rate_, 1.0F)));
    }

private:
    Vec3* target_;
    Vec3 from_;
    Vec3 to_;
    float rate_;
    float elapsed_ = 0;
};

template <std::size_t... Index>
std::unique_ptr<HeapAction> make_heap_tween(Vec3& target, const Move& move,
                                            std::index_sequence<Index...> /*easings*/) {
    std::unique_ptr<HeapAction> action;
    ((move.easing == Index ? void(action = std::make_unique<HeapTween<eases[Index]>>(target, move)) : void()),
     ...);
    return action;
}

void against_virtual_calls() {
    const Setup setup{.count = 100'000, .plan = {.items_per_call = 100'000, .calls = 8}};
    Ours ours(setup);
    report("tween_bytes", ours.bytes_each);
    std::vector<Object> objects(setup.count);
    std::vector<std::unique_ptr<HeapAction>> actions;
    for (const Move& move : moves_of(setup))
        actions.push_back(
            make_heap_tween(objects[move.object].position, move, std::make_index_sequence<8>()));
    compare("tween_virtual", setup.plan, ours.meter, ours.frame(), [&] {
        for (const auto& action : actions) action->update(step_ms / 1000.0F);
    });
    require_same_places("tween_virtual", ours.objects, objects);
}

// ---- Two threads against one

class TwoThreads final : public tc::JobSystem {
public:
    ~TwoThreads() {
        job_ = nullptr;
        gate_.arrive_and_wait();
    }

    void parallel_for(std::size_t count, Job job, void* data) noexcept override {
        job_ = job;
        data_ = data;
        count_ = count;
        next_ = 0;
        gate_.arrive_and_wait();
        share();
    }

private:
    void share() {
        for (std::size_t i = next_++; i < count_; i = next_++) job_(data_, i);
        gate_.arrive_and_wait();
    }

    Job job_ = nullptr;
    void* data_ = nullptr;
    std::size_t count_ = 0;
    std::atomic<std::size_t> next_ = 0;
    std::barrier<> gate_{2};
    std::jthread helper_{[this] {
        for (gate_.arrive_and_wait(); job_ != nullptr; gate_.arrive_and_wait()) share();
    }};
};

void on_two_threads() {
    const Setup setup{.count = 1'000'000, .plan = {.items_per_call = 1e6, .calls = 2, .wall_time = true}};
    TwoThreads jobs;
    Ours shared(setup, {.jobs = &jobs});
    Ours alone(setup);
    compare("tween_1m_two_threads", setup.plan, shared.meter, shared.frame(), alone.frame());
    for (std::size_t i = 0; i < setup.count; ++i)
        require_same("tween_1m_two_threads", shared.objects[i].position.y, alone.objects[i].position.y);
}

const std::array rows{
    add_row("tween_1k", [] { against_tweeny("tween_1k", {.count = 1000, .plan = {.calls = 25}}); }),
    add_row("tween_100k", [] { against_tweeny("tween_100k", {.count = 100'000, .plan = {.calls = 8}}); }),
    add_row("tween_1m",
            [] { against_tweeny("tween_1m", {.count = 1'000'000, .plan = {.calls = 2, .rounds = 21}}); }),
    add_row("tween_virtual", against_virtual_calls),
    add_row("tween_mixed", [] { against_tweeny("tween_mixed", {10'000, 20, 8, 16, {.calls = 20}}); }),
    add_row("tween_100k_debug",
            [] { against_tweeny("tween_100k_debug", {.count = 100'000, .plan = {.calls = 8}}, false); }),
    add_row("tween_1m_two_threads", on_two_threads),
};

}  // namespace
}  // namespace bench
