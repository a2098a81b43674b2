// Long backlogs against a plain list, and deferrals that outrank.

#include "machine/support.hpp"

#include <tactus/snapshot.hpp>

#include <functional>
#include <list>
#include <random>

namespace {

using support::Job;
using support::Purse;
using support::Stage;

constexpr tc::DeferOptions outranking{.outranks_ancestors = true};

auto tell_number() {
    return [](tc::Context& ctx, const Job& job) { ctx.mark(std::to_string(job.number)); };
}

// Two regions of four states, each of which takes or defers some of four signals at random. The model offers
// each message by itself.
class Backlogs {
public:
    explicit Backlogs(unsigned seed) : random_(seed) {
        const tc::Chart chart = stage.rt.chart("model");
        const std::array regions{chart.root().parallel().state("left"), chart.state("right")};
        for (std::size_t id = 0; id < rules_.size(); ++id) {
            const tc::State state = regions.at(id / 4).state(name(id));
            for (std::size_t type = 0; type < 4; ++type) {
                Rule& rule = rules_.at(id).at(type);
                rule = {.takes = below(7) == 0, .defers = below(3) != 0, .target = (id / 4 * 4) + below(4)};
                if (rule.defers) state.defer(signal(type));
                if (rule.takes) state.on(signal(type)).to(name(rule.target)).run(tell_sender());
            }
            if (id < 4) state.on(signal(4)).to(name((id + 1) % 4));
            if (id >= 4) state.on(signal(5)).to(name(4 + ((id + 1) % 4)));
        }
        stage.begin(chart);
    }

    void send_one() {
        const std::size_t type = below(12) == 0 ? 4 + below(2) : below(4);
        const tc::Entity sender = stage.rt.create();
        stage.rt.send(stage.actor, signal(type), {.from = sender});
        if (type >= 4) {
            const std::size_t region = type - 4;
            go(region, (region * 4) + ((active_.at(region) + 1) % 4));
        } else {
            kept_.push_back({type, sender, freed});
        }
        const auto oldest = [&] { return std::ranges::find(kept_, freed, &Kept::keeper); };
        for (auto at = oldest(); at != kept_.end(); at = oldest()) {
            if (!offer(*at)) kept_.erase(at);
        }
    }

    Stage stage;
    std::vector<tc::Entity> expected;
    std::vector<tc::Entity> taken;

private:
    static constexpr std::size_t freed = 99;

    struct Rule {
        bool takes = false;
        bool defers = false;
        std::size_t target = 0;
    };
    struct Kept {
        std::size_t type;
        tc::Entity sender;
        std::size_t keeper;
    };

    static std::string name(std::size_t number) { return std::to_string(number); }
    tc::Signal signal(std::size_t type) { return stage.signal(name(type)); }
    std::size_t below(std::size_t count) { return random_() % count; }
    std::function<void(tc::Context&)> tell_sender() {
        return [this](tc::Context& ctx) { taken.push_back(ctx.envelope().from); };
    }

    void go(std::size_t region, std::size_t target) {
        for (Kept& one : kept_) {
            if (one.keeper == active_.at(region)) one.keeper = freed;
        }
        active_.at(region) = target;
    }
    // Returns whether it is kept.
    bool offer(Kept& message) {
        const std::size_t before = expected.size();
        std::size_t keeper = freed;
        for (const std::size_t region : {0U, 1U}) {
            const Rule& rule = rules_.at(active_.at(region)).at(message.type);
            if (rule.defers) keeper = active_.at(region);
            if (rule.takes) expected.push_back(message.sender);
            if (rule.takes) go(region, rule.target);
        }
        message.keeper = keeper;
        return expected.size() == before && keeper != freed;
    }

    std::mt19937 random_;
    std::array<std::array<Rule, 4>, 8> rules_{};
    std::array<std::size_t, 2> active_{0, 4};
    std::list<Kept> kept_;
};

TEST(Backlog, MixedTypesComeBackAsFromAPlainListAlsoAfterARestoreOrALoad) {
    for (unsigned seed = 0; seed < 30; ++seed) {
        Backlogs both(seed);
        tc::Runtime& rt = both.stage.rt;
        tc::Snapshot snapshot;
        std::vector<std::byte> save;
        for (int round = 0; round < 12; ++round) {
            for (int i = 0; i < 25; ++i) both.send_one();
            rt.update(0s);
            ASSERT_EQ(both.taken, both.expected) << "seed " << seed;
            const std::uint64_t hash = rt.hash();
            if (round % 4 == 1) {
                ASSERT_TRUE(rt.save(save) && rt.load(save));
            }
            if (round % 4 == 3) {
                ASSERT_TRUE(rt.snapshot(snapshot) && rt.restore(snapshot));
            }
            ASSERT_EQ(rt.hash(), hash);
        }
    }
}

using Deferring = support::MachineTest;

TEST_F(Deferring, AGuardIsAskedOfEachMessageEachTimeItIsFreed) {
    const auto refuse = [](tc::Context& ctx, const Job& job) {
        ctx.mark(std::to_string(job.number));
        return false;
    };
    chart.state("picky").defer_all().on<Job>().only_if(refuse).on(signal("again")).to("picky");
    begin(chart);
    rt.send(actor, Job{1});
    rt.send(actor, Purse{});
    rt.send(actor, Job{2});
    EXPECT_EQ(story_of("again"), "1 2 -picky +picky 1 2");
}

TEST_F(Deferring, AMachineCanEndAmidItsBacklog) {
    const auto token = std::make_shared<int>();
    chart.state("busy").defer_all().on(signal("next")).to("idle");
    chart.state("idle").defer_all().on<Job>().to("idle").run([](tc::Context& ctx) { ctx.fail(); });
    begin(chart);
    for (int i = 0; i < 9; ++i) i == 4 ? rt.send(actor, Job{}) : rt.send(actor, token);
    story();
    rt.pause(machine);
    rt.resume(machine);
    EXPECT_EQ(story_of("next"), "-busy +idle -idle");
    EXPECT_EQ(token.use_count(), 1);
}

TEST_F(Deferring, WorkingOffABacklogAllocatesNothingOnceWarm) {
    chart.state("idle").defer<Purse>().on<Job>().to("busy");
    chart.state("busy").defer_all().after(1ms).to("idle");
    const tc::Machine defined = rt.define(chart);
    const auto work = [&] {
        machine = rt.start(defined, actor);
        for (int i = 0; i < 100; ++i) i % 2 == 0 ? rt.send(actor, Job{}) : rt.send(actor, Purse{});
        for (int i = 0; i < 30; ++i) {
            rt.pause(machine);
            rt.resume(machine);
            rt.update(1ms);
        }
        rt.cancel(machine);
        return memory.allocations;
    };
    const std::size_t warm = work();
    for (int i = 0; i < 20; ++i) work();
    EXPECT_EQ(work(), warm);
}

using Outranking = support::MachineTest;

TEST_F(Outranking, AncestorsWaitUntilTheStateIsLeft) {
    chart.root().on(tell_number()).on<Purse>().run(say("purse"));
    const tc::State outer = chart.state("outer").on<Job>().only_if([](tc::Context& ctx) {
        ctx.mark("asked");
        return false;
    });
    outer.state("busy").defer<Job>(outranking).defer<Purse>().on(signal("next")).to("idle");
    outer.state("idle");
    begin(chart);
    rt.send(actor, Job{1});
    rt.send(actor, Purse{});
    rt.send(actor, Job{2});
    EXPECT_EQ(story(), "purse");
    EXPECT_EQ(story_of("next"), "-busy +idle asked 1 asked 2");
}

TEST_F(Outranking, ItsOwnTransitionsAndThoseInsideItComeFirst) {
    const auto is = [](int number) { return [number](const Job& job) { return job.number == number; }; };
    chart.root().on<Job>().run(say("root"));
    const tc::State busy = chart.state("busy").defer_all(outranking).on<Job>().only_if(is(1)).run(say("own"));
    busy.state("inner").on<Job>().only_if(is(2)).run(say("inner"));
    busy.on(signal("next")).to("idle");
    chart.state("idle");
    begin(chart);
    for (const int number : {3, 2, 1}) rt.send(actor, Job{number});
    EXPECT_EQ(story_of("next"), "inner own -inner -busy +idle root");
}

TEST_F(Outranking, AnInnerDeferralStillGivesTheMessageBackInside) {
    chart.root().on<Job>().run(say("root"));
    const tc::State busy = chart.state("busy").defer<Job>(outranking);
    busy.state("first").defer<Job>().on(signal("next")).to("second");
    busy.state("second").on(tell_number());
    begin(chart);
    rt.send(actor, Job{1});
    EXPECT_EQ(story_of("next"), "-first +second 1");
}

TEST_F(Outranking, AnotherRegionMayTakeItButNotPassItToTheSharedAncestor) {
    chart.root().parallel().on(signal("hit")).run(say("root"));
    const tc::State ears = chart.state("ears");
    ears.state("deaf").on(signal("listen")).to("keen");
    ears.state("keen").on(signal("hit")).to("deaf");
    const tc::State hands = chart.state("hands");
    hands.state("busy").defer(signal("hit"), outranking).on(signal("next")).to("idle");
    hands.state("idle");
    chart.state("feet").defer_all();
    begin(chart);
    EXPECT_EQ(story_of("hit"), "");
    EXPECT_EQ(story_of("listen"), "-deaf +keen");
    EXPECT_EQ(story_of("hit"), "-keen +deaf");
    EXPECT_EQ(story_of("next"), "-busy +idle root");
}

TEST_F(Outranking, ItLeavesTransitionsWithoutAMessageAlone) {
    const tc::State outer = chart.state("outer").when([this] { return rt.now() > 0s; }).to("done");
    outer.state("busy").defer_all(outranking);
    chart.state("done");
    begin(chart);
    EXPECT_EQ(story_after(10ms), "-busy -outer +done");
}

TEST_F(Outranking, ItIsTheSameHoweverTimeIsCutAndAfterARestoreOrALoad) {
    rt.register_type<Job>("Job");
    chart.root().on<Job>().to("busy").run(tell_number());
    chart.state("idle");
    chart.state("busy").defer<Job>(outranking).after(1s).to("idle");
    begin(chart);
    for (const int number : {1, 2, 3}) rt.send(actor, Job{number});
    EXPECT_EQ(story_after(500ms), "-idle 1 +busy");
    tc::Snapshot snapshot;
    std::vector<std::byte> save;
    ASSERT_TRUE(rt.snapshot(snapshot) && rt.save(save));
    const std::string rest = "-busy +idle -idle 2 +busy -busy +idle -idle 3 +busy -busy +idle";
    EXPECT_EQ(story_after(3s), rest);
    const std::uint64_t hash = rt.hash();
    for (const bool loads : {false, true}) {
        ASSERT_TRUE(loads ? static_cast<bool>(rt.load(save)) : static_cast<bool>(rt.restore(snapshot)));
        rt.update(3s);
        EXPECT_EQ(story(), rest);
        EXPECT_EQ(rt.hash(), hash);
    }
}

TEST(ANewChart, FindsTheSubscriptionsAmongDeferredMessages) {
    Stage stage;
    const auto version = [&](std::initializer_list<const char*> news) {
        const tc::Chart chart = stage.rt.chart("clerk");
        const tc::State busy = chart.state("busy").defer<Job>();
        for (const char* name : news) busy.on(stage.signal(name)).published().run(Stage::say(name));
        busy.on(stage.signal("rest")).to("idle");
        chart.state("idle").on<Job>().run(tell_number());
        return stage.rt.define(chart);
    };
    int number = 0;
    const auto story_with = [&](std::initializer_list<const char*> news) {
        for (int i = 0; i < 3; ++i) stage.rt.send(stage.actor, Job{++number});
        stage.story();
        version(news);
        stage.story();
        for (const char* name : {"dawn", "dusk"}) stage.rt.publish(stage.signal(name));
        return stage.story();
    };
    stage.rt.start(version({}), stage.actor);
    EXPECT_EQ(story_with({"dawn"}), "dawn");
    EXPECT_EQ(story_with({"dawn", "dusk"}), "dawn dusk");
    EXPECT_EQ(story_with({"dusk"}), "dusk");
    EXPECT_EQ(stage.story_of("rest"), "-busy +idle 1 2 3 4 5 6 7 8 9");
}

}  // namespace
