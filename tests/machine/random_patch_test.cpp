// Random charts are edited between a save and a load. The loaded game must equal one that was redefined in
// place.

#include "machine/support.hpp"

#include <algorithm>
#include <random>

namespace {

using namespace support;
using Bytes = std::vector<std::byte>;

// What a chart is made from. States go by number, and a target that is gone is left out.
class Plan {
public:
    explicit Plan(std::mt19937& random) : random_(&random) {
        for (std::size_t count = 4 + below(6); count > 0; --count) add_state();
        for (std::size_t count = 4 * states_.size(); count > 0; --count) edit_work(any_state());
    }

    void edit() {
        StatePlan& state = any_state();
        const std::size_t number = 1 + below(states_.size() - 1);
        switch (below(12)) {
            case 0: add_state(); break;
            case 1: states_[number].gone = true; break;
            case 2: states_[number].renamed = true; break;
            case 3: states_[number].parent = below(number); break;
            case 4: state.parallel = !state.parallel; break;
            default: edit_work(state);
        }
    }

    void define(tc::Runtime& rt) const {
        const tc::Chart chart = rt.chart("random");
        std::vector<tc::State> made{chart.root()};
        for (std::size_t i = 1; i < states_.size(); ++i)
            made.push_back(is_there(i) ? made[states_[i].parent].state(name_of(i)) : chart.root());
        for (std::size_t i = 0; i < states_.size(); ++i) {
            if (is_there(i)) describe(rt, made[i], i);
        }
        ASSERT_TRUE(rt.define(chart));
    }

    static void register_in(tc::Runtime& rt) { rt.register_type<Chore>("Chore"); }

private:
    struct Timeout {
        int tenths = 0;  // zero for a chosen time
        std::size_t target = 0;
        std::size_t name = 0;
    };
    struct StatePlan {
        std::size_t parent = 0;
        std::vector<Timeout> timeouts{};
        std::size_t body = 0;  // none, a short play, a long one, or a process
        std::size_t on_end = 0;
        std::size_t on_go = 0;
        std::size_t always = 0;
        bool parallel = false;
        bool history = false;
        bool defers = false;
        bool updates = false;
        bool gone = false;
        bool renamed = false;
    };

    [[nodiscard]] std::size_t below(std::size_t bound) const { return (*random_)() % bound; }
    StatePlan& any_state() { return states_[below(states_.size())]; }
    void add_state() { states_.push_back({.parent = below(2) * below(states_.size())}); }
    [[nodiscard]] bool is_there(std::size_t i) const {
        return i == 0 || (!states_[i].gone && is_there(states_[i].parent));
    }
    [[nodiscard]] std::string name_of(std::size_t i) const {
        return (states_[i].renamed ? "new" : "s") + std::to_string(i);
    }

    void edit_work(StatePlan& state) {
        std::vector<Timeout>& timeouts = state.timeouts;
        const std::size_t target = below(states_.size());
        const auto place = static_cast<std::ptrdiff_t>(below(timeouts.size() + 1));
        const auto tenths = static_cast<int>(below(8));
        const std::size_t name = below(2) * below(1'000'000);
        switch (below(timeouts.empty() ? 9 : 12)) {
            case 0: state.body = below(4); break;
            case 1: state.on_end = target; break;
            case 2: state.on_go = target; break;
            case 3: state.always = below(2) * target; break;
            case 4: state.history = !state.history, state.defers = below(2) == 0; break;
            case 5: state.updates = !state.updates; break;
            case 9: timeouts.erase(timeouts.begin() + (place / 2)); break;
            case 10: timeouts.back().tenths = tenths; break;
            case 11: std::ranges::reverse(timeouts); break;
            default: timeouts.insert(timeouts.begin() + place, {tenths, target, name});
        }
    }

    void describe(tc::Runtime& rt, const tc::State& state, std::size_t i) const {
        const StatePlan& plan = states_[i];
        const auto lead = [&](const tc::Transition& transition, std::size_t target) {
            transition.run([i](tc::Context& ctx) { ctx.mark(std::to_string(i)); });
            if (target != 0 && is_there(target))
                target % 4 == 3 ? transition.push(name_of(target)) : transition.to(name_of(target));
        };
        const auto draw = [](tc::Context& ctx) { return ctx.random().chance(0.2); };
        const auto is_child = [&](const StatePlan& other) {
            return &other != states_.data() && other.parent == i && !other.gone;
        };
        if (plan.renamed) state.formerly("s" + std::to_string(i));
        if (plan.parallel) state.parallel();
        if (plan.history && std::ranges::any_of(states_, is_child))
            state.state("h" + std::to_string(i)).history(tc::History::deep);
        if (plan.defers) state.defer(rt.signal("go"));
        if (plan.updates) state.update(draw);
        if (plan.body == 3) state.attach(Chore{});
        if (plan.body == 1 || plan.body == 2) state.play(tc::wait(plan.body == 1 ? 150ms : 900ms));
        if (plan.body != 0 && plan.on_end != 0) lead(state.on_end(), plan.on_end);
        if (plan.on_go != 0) lead(state.on(rt.signal("go")), plan.on_go);
        if (plan.always != 0) lead(state.always().only_if(draw), plan.always);
        for (const Timeout& timeout : plan.timeouts) {
            const auto choose = [](tc::Context& ctx) {
                return tc::Duration(100ms) * ctx.random().between(1, 9);
            };
            const tc::Transition transition =
                timeout.tenths != 0 ? state.after(timeout.tenths * 100ms) : state.after(choose);
            if (timeout.name != 0) transition.named(std::to_string(timeout.name));
            lead(transition, timeout.target);
        }
    }

    std::mt19937* random_;
    std::vector<StatePlan> states_{1};
};

struct Agents : Stage {
    Agents(const Plan& plan, std::uint32_t version) : Stage({.game_version = version}) {
        Plan::register_in(rt);
        plan.define(rt);
    }

    std::string play(std::mt19937 random, int frames) {
        for (int frame = 0; frame < frames; ++frame) {
            const tc::Entity agent = agents.at(random() % agents.size());
            switch (random() % 8) {
                case 0: rt.pause(rt.machine_of(agent)); break;
                case 1: rt.pop_state(agent); break;
                case 2: rt.go_back(agent); break;
                case 3:
                case 4: rt.resume(rt.machine_of(agent)); break;
                default: rt.send(agent, rt.signal("go"), {.after = 10ms});
            }
            rt.update(70ms);
        }
        return story();
    }

    std::array<tc::Entity, 3> agents{actor, rt.create(), rt.create()};
};

TEST(RandomPatches, LoadAsTheyRedefine) {
    std::size_t adjustments = 0;
    std::size_t losses = 0;
    for (unsigned seed = 1; seed <= 150; ++seed) {
        SCOPED_TRACE("seed " + std::to_string(seed));
        std::mt19937 random(seed);
        Plan plan(random);
        Agents redefined(plan, 1);
        for (const tc::Entity agent : redefined.agents)
            redefined.rt.start(redefined.rt.find_machine("random"), agent);
        redefined.play(random, static_cast<int>(seed % 30));
        Bytes bytes;
        ASSERT_TRUE(redefined.rt.save(bytes));

        for (unsigned count = 1 + (seed % 12); count > 0; --count) plan.edit();
        plan.define(redefined.rt);
        Agents loaded(plan, 2);
        const tc::LoadReport report = loaded.rt.load(bytes, {}, tc::OnMismatch::drop);
        ASSERT_STREQ(report.message.c_str(), "");
        adjustments += report.adjustments.size();
        losses += report.losses.size();

        // The loaded game knows a renamed state by its new name from the start, even if it leaves it at once.
        const auto plain = [](std::string story) {
            for (std::size_t at = 0; (at = story.find("-new")) != std::string::npos;)
                story.replace(at, 4, "-s");
            return story;
        };
        ASSERT_EQ(plain(loaded.play(random, 40)), plain(redefined.play(random, 40)));
        std::array<Bytes, 2> dumps;
        for (Agents* game : {&loaded, &redefined}) {
            game->rt.resume_all(tc::Select().of(tc::WorkKind::any));
            game->story();
            ASSERT_TRUE(game->rt.dump(dumps.at(game == &loaded ? 0 : 1)));
        }
        ASSERT_STREQ(tc::first_difference(dumps[0], dumps[1]).c_str(), "");
    }
    EXPECT_GT(adjustments, 200U);
    EXPECT_GT(losses, 20U);
}

}  // namespace
