// Rare turns of saving and loading: unusual values, changed games, and objects that misbehave.

#include "persist/forged_world.hpp"
#include "persist/things.hpp"

#include <tactus/task.hpp>

#include <cmath>

namespace {

struct Unvisited {
    float factor = 1;
};
struct Zoom : Unvisited {
    void visit(tc::Visitor& v) { v("factor", factor); }
};
struct TiltedZoom : Unvisited {
    float tilt = 7;
    void visit(tc::Visitor& v) { v("factor", factor)("tilt", tilt); }
};

}  // namespace

template <std::derived_from<Unvisited> T>
struct tactus::ValueTraits<T> {
    static T blend(T from, const T& to, float t) {
        from.factor = std::lerp(from.factor, to.factor, t);
        return from;
    }
};

namespace {

using namespace things;
using support::Harness;
using tc::ErrorCode;
using testing::ElementsAre;
using testing::HasSubstr;

struct RareSaves : testing::Test {
    void expect_unsaved(const std::string& cause) {
        Bytes bytes;
        expect_refused(before, before.rt.save(bytes), ErrorCode::cannot_capture, cause);
    }
    // The save is refused for `cause`; then it is loaded without what does not fit.
    void load_dropping(const std::string& cause) {
        const Bytes bytes = saved(before.rt);
        expect_refused(after, after.rt.load(bytes), ErrorCode::save_mismatch, cause);
        const tc::LoadReport report = after.rt.load(bytes, {}, tc::OnMismatch::drop);
        EXPECT_THAT(report.losses, ElementsAre(testing::Field(&tc::Loss::cause, HasSubstr(cause))));
    }
    template <class T>
    static tc::Property<T> name(Harness& game, T& field) {
        return game.rt.property<T>("field", [&field](tc::Key) { return &field; });
    }

    Harness before;
    Harness after;
    tc::Entity hero = before.rt.create({.name = "hero"});
};

TEST_F(RareSaves, AValueWithItsOwnBlendIsSavedThroughItsVisit) {
    Zoom first;
    Zoom second;
    const tc::Handle play = before.rt.play(tc::to(name(before, first), Zoom{{9}}).over(4s), hero);
    before.rt.update(1s);
    name(after, second);
    ASSERT_TRUE(after.rt.load(saved(before.rt)));
    EXPECT_EQ(after.rt.hash(), before.rt.hash());
    after.rt.update(1s);
    EXPECT_EQ(second.factor, 5);
    after.rt.update(2s);
    EXPECT_EQ(second.factor, 9);
    EXPECT_EQ(after.rt.status(play), tc::Status::succeeded);
}

TEST_F(RareSaves, ANewFieldOfSuchAValueGetsItsDefault) {
    Zoom first;
    TiltedZoom second;
    before.rt.play(tc::to(name(before, first), Zoom{{9}}).over(4s), hero);
    name(after, second);
    ASSERT_TRUE(after.rt.load(saved(before.rt)));
    after.rt.update(4s);
    EXPECT_EQ(second.factor, 9);
    EXPECT_EQ(second.tilt, 7);
}

TEST_F(RareSaves, APlayIsDroppedIfItsFractionHasBecomeAnInteger) {
    float first = 0.5F;
    int second = 0;
    const tc::Property<float> field = name(before, first);
    const tc::Handle direct = before.rt.play(tc::to(field, 2.5F).over(4s), hero);
    const tc::Action defined = before.rt.define("fade", tc::sequence(tc::wait(2s), tc::set(field, 0.25F)));
    const tc::Handle named = before.rt.play(defined, hero);
    const tc::Handle other = before.rt.play(tc::wait(4s), hero);
    before.rt.update(1s);
    name(after, second);
    const Bytes bytes = saved(before.rt);
    expect_refused(after, after.rt.load(bytes), ErrorCode::save_mismatch, "a property's type has changed");
    EXPECT_EQ(after.rt.load(bytes, {}, tc::OnMismatch::drop).losses.size(), 2U);
    EXPECT_EQ(after.rt.status(direct), tc::Status::cancelled);
    EXPECT_EQ(after.rt.status(named), tc::Status::cancelled);
    after.rt.update(3s);
    EXPECT_EQ(after.rt.status(other), tc::Status::succeeded);
}

TEST_F(RareSaves, AValueWithoutAVisitIsNeitherSavedNorLoaded) {
    Zoom first;
    Unvisited second;
    const tc::Handle play = before.rt.play(tc::to(name(before, first), Zoom{{9}}).over(4s), hero);
    before.rt.update(1s);
    const tc::Property<Unvisited> field = name(after, second);
    load_dropping("needs a visit function");
    EXPECT_EQ(after.rt.status(play), tc::Status::cancelled);

    after.rt.play(tc::to(field, Unvisited{2}).over(1s), hero);
    Bytes bytes;
    expect_refused(after, after.rt.save(bytes), ErrorCode::cannot_capture, "needs a visit function");
}

TEST_F(RareSaves, APlayIsDroppedIfItsNumberHasBecomeAStruct) {
    float first = 0;
    Zoom second;
    const tc::Handle play = before.rt.play(tc::to(name(before, first), 9).over(4s), hero);
    before.rt.update(1s);
    name(after, second);
    load_dropping("where a record is expected");
    EXPECT_EQ(after.rt.status(play), tc::Status::cancelled);
}

TEST_F(RareSaves, APlayIsDroppedIfItsComponentIsGone) {
    std::array<float, 3> first{};
    std::array<float, 2> second{};
    const tc::Handle play = before.rt.play(tc::to(name(before, first).component(2), 9).over(4s), hero);
    name(after, second);
    load_dropping("has fewer components");
    EXPECT_EQ(after.rt.status(play), tc::Status::cancelled);
}

TEST_F(RareSaves, AnEasingFunctionGoesByItsName) {
    float first = 0;
    float second = 0;
    constexpr auto square = +[](float t) { return t * t; };
    before.rt.play(tc::to(name(before, first), 16).over(4s).ease(tc::Easing::function(square)), hero);
    before.rt.update(1s);
    expect_unsaved("needs register_easing");

    before.rt.register_easing("square", square);
    name(after, second);
    load_dropping("square");
    after.rt.register_easing("square", square);
    ASSERT_TRUE(after.rt.load(saved(before.rt)));
    after.rt.update(1s);
    EXPECT_EQ(second, 4);
}

TEST_F(RareSaves, AnEasingFunctionCanBeRenamed) {
    float first = 0;
    float second = 0;
    constexpr auto cube = +[](float t) { return t * t * t; };
    before.rt.play(tc::to(name(before, first), 8).over(2s).ease(before.rt.register_easing("cube", cube)),
                   hero);
    before.rt.update(0s);

    name(after, second);
    after.rt.register_easing("third power", cube);
    ASSERT_TRUE(after.rt.renamed(tc::NameKind::easing, "cube", "third power"));
    ASSERT_TRUE(after.rt.load(saved(before.rt)));
    after.rt.update(1s);
    EXPECT_EQ(second, 1);
}

TEST_F(RareSaves, ASpeedParameterIsSaved) {
    float first = 0;
    float second = 0;
    const tc::Param<double> pace{"pace"};
    const tc::Action walk =
        before.rt.define("walk", tc::sequence(tc::wait(1s), tc::to(name(before, first), 9).at_speed(pace)));
    before.rt.play(walk.with(pace, 3.0), hero);
    name(after, second);
    ASSERT_TRUE(after.rt.load(saved(before.rt)));
    after.rt.update(3s);
    EXPECT_EQ(second, 6);
}

TEST_F(RareSaves, AStepsProcessThatNoLongerFitsTakesItsPlayAlong) {
    before.rt.register_type<Fuse>("Step");
    after.rt.register_type<Fuse>("Step");
    // Only the running copy is wrong: the step's prototype still loads.
    const tc::Handle play = before.rt.play(tc::process(Fuse{1h}), hero);
    before.rt.update(1s);
    world::Field root = world::parse(saved(before.rt));
    const auto is_process = [](world::Field& node) { return node["kind"].text == "process"; };
    const auto process = std::ranges::find_if(root["nodes"].fields, is_process);
    ASSERT_NE(process, root["nodes"].fields.end());
    (*process)["data.process.type"].text = "Retired";

    const tc::LoadReport report = after.rt.load(serialise(root), {}, tc::OnMismatch::drop);
    EXPECT_THAT(report.losses, ElementsAre(testing::Field(&tc::Loss::work, play)));
    EXPECT_EQ(after.rt.status(play), tc::Status::cancelled);
    EXPECT_EQ(after.rt.count(), 0U);
}

TEST_F(RareSaves, TextDoesNotLoadIntoAFloat) {
    struct Old {
        std::string speed = "fast";
        void visit(tc::Visitor& v) { v("speed", speed); }
    } old;
    struct New {
        float speed = 2;
        void visit(tc::Visitor& v) { v("speed", speed); }
    } now;
    expect_refused(after, after.rt.load(saved(before.rt, old), now), ErrorCode::save_mismatch,
                   "holds text where a real number is expected");
    EXPECT_EQ(now.speed, 2);
}

TEST_F(RareSaves, AMachinesDataNeedsAName) {
    const tc::Chart chart = before.rt.chart<Unvisited>("camera");
    chart.state("still");
    before.rt.start(before.rt.define(chart), hero);
    expect_unsaved("Unvisited needs register_type");
}

TEST_F(RareSaves, AMessageNeedsAName) {
    before.rt.send(hero, Unvisited{});
    expect_unsaved("Unvisited needs register_type");
}

TEST_F(RareSaves, AChangeToAStateThatIsGoneIsDropped) {
    for (Harness* game : {&before, &after}) {
        const tc::Chart chart = game->rt.chart("guard");
        chart.state("idle");
        if (game == &before) chart.state("alert");
        game->rt.define(chart);
    }
    before.rt.start(before.rt.find_machine("guard"), hero);
    before.rt.update(0s);
    before.rt.change_to(hero, "alert");
    load_dropping("alert");
    after.rt.update(0s);
    EXPECT_EQ(after.rt.state_of(hero), "idle");
}

TEST_F(RareSaves, ASlotWhoseGenerationsAreUsedUpIsRetiredForGood) {
    world::Field root = world::parse(saved(before.rt));
    const auto last = tc::Entity::from_integer(hero.integer() | (std::uint64_t{UINT32_MAX} << 32));
    root["nodes.0.id"].integer = static_cast<std::int64_t>(last.integer());
    ASSERT_TRUE(before.rt.load(serialise(root)));
    ASSERT_TRUE(before.rt.destroy(last));

    ASSERT_TRUE(after.rt.load(saved(before.rt)));
    EXPECT_EQ(after.rt.hash(), before.rt.hash());
    for (int i = 0; i < 2100; ++i) {
        const tc::Entity made = after.rt.create();
        ASSERT_NE(made.integer() & UINT32_MAX, last.integer() & UINT32_MAX);
        after.rt.destroy(made);
    }
}

struct Counted {
    static inline int loads = 0;

    void on_update() {}
    static void visit(tc::Visitor& v) { loads += v.loading() ? 1 : 0; }
};

TEST_F(RareSaves, AnObjectIsLoadedOnce) {
    Counted::loads = 0;
    before.rt.register_type<Counted>("Counted");
    before.rt.attach(Counted{}, hero);
    ASSERT_TRUE(before.rt.load(saved(before.rt)));
    EXPECT_EQ(Counted::loads, 1);
}

TEST_F(RareSaves, ASnapshotNoticesWhatItsOldCopiesDestructorsStart) {
    tc::Runtime& rt = before.rt;
    const auto start_uncopyable = [&rt] { rt.after(1s, [only = std::make_unique<int>()] {}); };
    const tc::Handle holder = rt.attach(support::Script{.freed = support::farewell(start_uncopyable)});
    tc::Snapshot snapshot;
    ASSERT_TRUE(rt.snapshot(snapshot));
    rt.cancel(holder);
    expect_refused(before, rt.snapshot(snapshot), ErrorCode::cannot_capture, "cannot be copied");
    EXPECT_TRUE(snapshot.empty());
}

struct Vigil {
    tc::RestartingTask operator()(tc::Context /*ctx*/) { co_await 1h; }
    void visit(tc::Visitor& /*v*/) {}
};

TEST_F(RareSaves, ARunningTaskExemptsOnlyItsOwnWorkFromTheConfig) {
    Harness strict({.require = tc::Capture::saves});
    strict.rt.register_type<Vigil>("Vigil");
    const tc::Handle task = strict.rt.spawn(Vigil{});
    strict.rt.update(1s);
    EXPECT_TRUE(strict.rt.after(1s, [] {}, {.owner = task}));
    EXPECT_FALSE(strict.rt.after(1s, [] {}));
    EXPECT_THAT(strict.take_errors(), ElementsAre(ErrorCode::cannot_capture));
}

TEST_F(RareSaves, ADifferenceSaysWhichFileCannotBeRead) {
    const Bytes good = saved(before.rt);
    EXPECT_THAT(std::string(tc::first_difference({}, good)), HasSubstr("the first file cannot be read"));
}

}  // namespace
