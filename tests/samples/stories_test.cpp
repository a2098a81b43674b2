#include "easings/gallery.hpp"
#include "frontier/frontier.hpp"
#include "samples/story_log.hpp"
#include "skirmish/skirmish.hpp"
#include "swarm/swarm.hpp"

#include <set>

namespace {

using testing::Contains;
using testing::ElementsAre;

// Records the states that one entity enters.
struct StateLog final : tc::Tracer {
    StateLog(tc::Runtime& traced, tc::Entity watched) : runtime(traced), entity(watched) {
        runtime.add_tracer(*this);
    }
    ~StateLog() { runtime.remove_tracer(*this); }

    void trace(const tc::Event& event) noexcept override {
        if (event.kind != tc::EventKind::entered || event.entity != entity) return;
        if (event.name != "busy" && event.name != "on duty") states.emplace_back(event.name);
    }

    tc::Runtime& runtime;
    tc::Entity entity;
    std::vector<std::string> states;
};

StoryLog frontier_story(std::uint64_t seed, tc::Duration time, int hertz) {
    StoryLog story;
    frontier::Town town(seed, story.listener());
    forbid_errors(town.runtime);
    run_for(town.runtime, time, hertz);
    return story;
}

TEST(Frontier, TheStoryDependsOnTheSeedAndNotOnTheFrameRate) {
    const StoryLog story = frontier_story(1, 60s, 60);
    for (const int hertz : {7, 144, 0}) EXPECT_EQ(frontier_story(1, 60s, hertz).lines, story.lines) << hertz;
    EXPECT_NE(frontier_story(2, 60s, 60).lines, story.lines);
}

TEST(Frontier, TheMinerHasAReasonForEachErrand) {
    using frontier::Miner;
    std::set<std::string> reasons;
    frontier::Town town(1, [&](const Line& line) {
        const Miner& miner = *town.runtime.data<Miner>(town.miner.entity);
        const auto check = [&](const char* start, bool reason) {
            if (!line.text.starts_with(start)) return;
            EXPECT_TRUE(reason) << line.text;
            reasons.insert(start);
        };
        const auto at = [&](float place) {
            return town.runtime.value(town.miner.entity, town.runtime.find_property<float>("position")) ==
                   place;
        };
        check("Gold!", at(frontier::place::mine) && miner.nuggets <= Miner::pocket_size);
        check("Pockets full", miner.nuggets == Miner::pocket_size);
        check("Banked", at(frontier::place::bank) && miner.nuggets == 0 && miner.savings > 0);
        check("My throat", miner.thirst >= Miner::thirst_limit);
        check("That washed", at(frontier::place::saloon) && miner.thirst == 0);
        check("Rich enough", miner.savings >= miner.goal - 9);
        check("I'm worn out", miner.fatigue >= Miner::fatigue_limit);
        check("Zzz", at(frontier::place::bed));
        check("Fine stew", at(frontier::place::table));
    });
    town.runtime.update(600s);
    EXPECT_EQ(reasons.size(), 9U);
}

TEST(Frontier, BothGoBackToWhatTheyWereDoing) {
    StoryLog story;
    frontier::Town town(1, story.listener());
    const StateLog miner(town.runtime, town.miner.entity);
    const StateLog wife(town.runtime, town.wife.entity);
    town.runtime.update(3600s);

    const auto interrupted = [](const std::vector<std::string>& states, const char* interruption) {
        std::set<std::string> found;
        for (std::size_t i = 1; i + 1 < states.size(); ++i) {
            if (states[i] != interruption) continue;
            EXPECT_EQ(states[i + 1], states[i - 1]);
            found.insert(states[i - 1]);
        }
        return found;
    };
    EXPECT_THAT(interrupted(miner.states, "eating"), Contains("sleeping"));
    EXPECT_THAT(interrupted(wife.states, "on a break"), ElementsAre("chores", "cooking"));
}

// Each message takes effect when it is due, or if she is on a break then, at the end of the break.
TEST(Frontier, NoMessageIsLostInABreak) {
    const StoryLog story = frontier_story(1, 3600s, 1);
    const auto breaks = story.times("five minutes");
    int deferred = 0;
    const auto check = [&](const char* cause, tc::Duration delay, const char* effect) {
        const auto causes = story.times(cause);
        const auto effects = story.times(effect);
        ASSERT_GT(causes.size(), 50U);
        ASSERT_GE(effects.size() + 1, causes.size());
        for (std::size_t i = 0; i < effects.size(); ++i) {
            tc::Duration expected = causes[i] + delay;
            for (const tc::Duration start : breaks) {
                if (expected <= start || expected >= start + 2s) continue;
                expected = start + 2s;
                ++deferred;
            }
            EXPECT_EQ(effects[i], expected) << effect;
        }
    };
    check("I'm back", 400ms, "put the stew on");
    EXPECT_GT(std::exchange(deferred, 0), 0);
    check("put the stew on", 1500ms, "Come and eat");
    EXPECT_GT(deferred, 0);
    EXPECT_GE(story.times("Fine stew").size() + 1, story.times("Come and eat").size());
}

struct Fight {
    Fight() { forbid_errors(battle.runtime); }

    StoryLog story;
    skirmish::Battle battle{story.listener()};
};

struct Skirmish : testing::Test, Fight {};

TEST_F(Skirmish, TellsItsStory) {
    run_for(battle.runtime, 40s);
    EXPECT_TRUE(battle.over());
    EXPECT_THAT(story.texts(), testing::ElementsAreArray({
                                   "Bram: We camp here. Dunn, stay awake this time.",
                                   "Wizard: You are camping on my herb garden.",
                                   "Bram: To your posts!",
                                   "Wizard: Catch, Bram!",
                                   "Bram: Shield up!",
                                   "Bram: Blocked.",
                                   "Wizard: Catch, Cora!",
                                   "Cora: Not today!",
                                   "Cora: Missed me.",
                                   "Wizard: Catch, Dunn!",
                                   "Dunn: Zzz... five more minutes...",
                                   "Dunn: I'm hit! Help!",
                                   "Bram: On my way!",
                                   "Cora: On my way!",
                                   "Edda: On my way!",
                                   "Dunn: Edda is here. The rest of you, go back.",
                                   "Bram: Back to my post.",
                                   "Cora: Back to my post.",
                                   "Edda: There. Only singed.",
                                   "Dunn: I'm awake now.",
                                   "Wizard: Catch, Dunn!",
                                   "Dunn: Shield up!",
                                   "Dunn: Blocked.",
                                   "Wizard: Bother. That was my last one.",
                                   "Wizard: Keep the parsley, then!",
                               }));
    for (const int hertz : {7, 144, 0}) {
        Fight other;
        run_for(other.battle.runtime, 40s, hertz);
        EXPECT_EQ(other.story.lines, story.lines) << hertz;
    }
}

TEST_F(Skirmish, SoldiersReturnToTheirOwnDuties) {
    const StateLog cora(battle.runtime, battle.actors[1].entity);
    const StateLog edda(battle.runtime, battle.actors[3].entity);
    battle.runtime.update(40s);
    EXPECT_THAT(cora.states, ElementsAre("marching", "patrolling", "dodging", "patrolling", "helping",
                                         "patrolling", "charging", "cheering"));
    EXPECT_THAT(edda.states, ElementsAre("marching", "guarding", "helping", "tending", "guarding", "charging",
                                         "cheering"));
}

TEST_F(Skirmish, SkippingTheCutsceneLeadsToTheSameFight) {
    battle.runtime.update(40s);
    for (const tc::Duration moment : {0ms, 200ms, 1500ms, 5500ms}) {
        Fight skipped;
        skipped.battle.runtime.update(moment);
        skipped.battle.skip_cutscene();
        skipped.battle.runtime.update(0s);
        EXPECT_FALSE(skipped.battle.in_cutscene());

        skipped.story.lines.clear();
        skipped.battle.runtime.update(40s);
        for (Line& line : skipped.story.lines) line.time += 6s - moment;
        EXPECT_EQ(skipped.story.lines, std::vector(story.lines.begin() + 3, story.lines.end()));
        EXPECT_EQ(skipped.battle.actors[skirmish::camera].level, 0);
    }
}

TEST_F(Skirmish, TheCutsceneGoesOnFromASave) {
    battle.runtime.update(2s);
    std::vector<std::byte> bytes;
    ASSERT_TRUE(battle.runtime.save(bytes));
    story.lines.clear();
    battle.runtime.update(40s);

    Fight loaded;
    ASSERT_TRUE(loaded.battle.runtime.load(bytes));
    loaded.battle.runtime.update(40s);
    EXPECT_EQ(loaded.story.lines, story.lines);
}

TEST_F(Skirmish, TheHitStopHoldsTheBattleButNotTheCamera) {
    while (story.times("I'm hit").empty() && battle.runtime.now() < 40s) battle.runtime.update(10ms);
    const tc::Duration stopped_at = battle.runtime.now(battle.clock);
    battle.runtime.update(200ms);
    EXPECT_EQ(battle.runtime.now(battle.clock), stopped_at);
    EXPECT_NE(battle.actors[skirmish::camera].position, glm::vec2(0));

    battle.runtime.update(1s);
    EXPECT_EQ(battle.runtime.now() - battle.runtime.now(battle.clock), 250ms);
    EXPECT_EQ(battle.actors[skirmish::camera].position, glm::vec2(0));
}

TEST(Easings, EveryEasingIsShownAndEveryDotKeepsToItsOwnCurve) {
    easings::Gallery gallery;
    forbid_errors(gallery.runtime);
    std::set<tc::Ease> named;
    std::set<std::vector<float>> shapes;
    run_for(gallery.runtime, 3s);
    for (const easings::Exhibit& exhibit : gallery.exhibits) {
        EXPECT_EQ(exhibit.dot, exhibit.curve.at(30)) << exhibit.name;
        if (const auto ease = tc::find_ease(exhibit.name)) {
            named.insert(*ease);
            EXPECT_FLOAT_EQ(exhibit.dot.y, tc::Easing(*ease)(0.25F)) << exhibit.name;
        }
        std::vector<float> heights;
        for (const glm::vec2 point : exhibit.curve) heights.push_back(point.y);
        EXPECT_NE(std::ranges::min(heights), std::ranges::max(heights)) << exhibit.name;
        EXPECT_TRUE(shapes.insert(heights).second) << exhibit.name;
    }
    EXPECT_EQ(named.size(), std::size_t{tc::ease_count});
}

TEST(Swarm, AnAlarmReachesEveryFireflyAndAllKeepMoving) {
    for (const std::size_t count : {1U, 2U, 203U}) {
        swarm::Swarm swarm(count);
        forbid_errors(swarm.runtime);
        std::set<const swarm::Firefly*> lit;
        for (int frame = 0; frame < 20; ++frame) {
            swarm.runtime.update(100ms);
            EXPECT_EQ(swarm.runtime.count(tc::Select().of(tc::WorkKind::action)), count);
            for (const swarm::Firefly& fly : swarm.flies) {
                if (fly.glow > 0) lit.insert(&fly);
            }
        }
        EXPECT_EQ(lit.size(), count);
        EXPECT_EQ(swarm.runtime.count(tc::Select().of(tc::WorkKind::machine)), count);
    }
}

}  // namespace
