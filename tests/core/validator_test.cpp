// The validator finds each sort of damage, and the tests' updates run it.

#include "runtime/validate.hpp"
#include "support/fixture.hpp"

#include <functional>

namespace support {
namespace {

using namespace tc::detail;
using testing::HasSubstr;

struct Idle {
    void on_update(tc::Context& /*ctx*/, tc::Duration /*dt*/) {}
};

// A little of everything, and a snapshot to undo the damage.
struct Damaged : RuntimeTest {
    Damaged() {
        rt.on(entity, [](const int& /*number*/) {});
        rt.send(entity, 1, {.after = 1h});
        rt.send(entity, 2, {.after = 1h});
        rt.play(tc::to(rt.property<float>("x", [this](tc::Key) { return &x; }), 1).over(1h), entity);
        rt.attach(Idle{}, entity);
        rt.hold(clock, 0.5, 1h);
        rt.cancel(rt.after(1s, [] {}));
        rt.update(1s);
        EXPECT_TRUE(rt.snapshot(sound));
    }

    std::string finding() {
        const char* what = validate(engine).what;
        return what != nullptr ? what : "";
    }
    std::string after(const std::function<void()>& damage) {
        EXPECT_EQ(finding(), "");
        damage();
        const std::string found = finding();
        EXPECT_TRUE(rt.restore(sound));
        return found;
    }
    Node& node(tc::Owner id) { return core.node(core.find(id)); }

    float x = 0;
    Engine& engine = Internals::engine(rt);
    Core& core = engine.core;
    Nodes& nodes = core.state.nodes;
    tc::Snapshot sound;
    tc::Clock clock = rt.create_clock();
    tc::Entity entity = rt.create();
    tc::Handle timer = rt.after(1h, [] {}, entity, {.owner = clock});  // tied to its entity
};

TEST_F(Damaged, Tree) {
    EXPECT_THAT(after([&] { node(timer).parent = Nodes::root; }), HasSubstr("not under its parent"));
    EXPECT_THAT(after([&] { node(timer).siblings.next = core.find(timer); }), HasSubstr("links of a list"));
    EXPECT_THAT(after([&] { node(timer).siblings.next = Index(1'000'000U); }), HasSubstr("links of a list"));
    EXPECT_THAT(after([&] { node(timer).set(Node::frozen); }), HasSubstr("not as frozen"));
    EXPECT_THAT(after([&] { core.node(node(timer).first_child).clock = {}; }), HasSubstr("a part does not"));
    EXPECT_THAT(after([&] { ++nodes.census.work; }), HasSubstr("census"));
    EXPECT_THAT(after([&] { node(entity).first_watcher = {}; }), HasSubstr("watch"));
    EXPECT_THAT(after([&] { ++core.entity(core.find(entity)).users; }), HasSubstr("entity's count of users"));
    EXPECT_THAT(after([&] { core.timeline().retain(node(clock).clock); }),
                HasSubstr("clock's count of users"));
}

TEST_F(Damaged, Pools) {
    EXPECT_THAT(after([&] { nodes.first_spare = core.find(timer); }), HasSubstr("a free slot is in use"));
    EXPECT_THAT(after([&] { nodes.slots.push_back({}); }), HasSubstr("neither in the tree, nor free"));
    EXPECT_THAT(after([&] { engine.timer_state.add(); }), HasSubstr("neither free nor in use"));
    EXPECT_THAT(after([&] { engine.timer_state.remove(node(timer).data); }), HasSubstr("record is free"));
    const auto free_twice = [&] {
        const Ref block = core.state.objects.allocate(8);
        core.state.objects.free(block);
        core.state.objects.free(block);
    };
    EXPECT_THAT(after(free_twice), HasSubstr("a block is free twice"));
}

TEST_F(Damaged, Agenda) {
    const auto enter_twice = [&] {
        const Node& due = node(timer);
        core.timeline().push(due.clock, {due.due, due.seq, Index(core.find(timer)), 0}, core.now(due.clock));
    };
    EXPECT_THAT(after(enter_twice), HasSubstr("exactly one entry"));
    EXPECT_THAT(after([&] { ++node(timer).due; }), HasSubstr("at its time"));
    EXPECT_THAT(after([&] { node(timer).seq = 0; }), HasSubstr("stale entries"));
    EXPECT_THAT(after([&] { core.schedule(core.find(timer), 0); }), HasSubstr("was due"));
}

TEST_F(Damaged, Sleepers) {
    // A change that the timeline is not told of.
    const auto hasten = [&] {
        rt.after(1h, [] {}, {.clock = rt.create_clock({.parent = clock})});
        rt.update(0s);
        rt.set_scale(clock, 0.5);
        rt.cancel(timer);
        rt.update(0s);
        core.timeline().clocks[node(clock).clock].scale = 100;
        core.timeline().clocks.reanchor(node(clock).clock);
    };
    EXPECT_THAT(after(hasten), HasSubstr("later than its first"));
}

TEST_F(Damaged, MessagesAndClaims) {
    MessageState& messages = engine.messages.store.state;
    EXPECT_THAT(after([&] { newest_pending.set(node(entity), {}); }),
                HasSubstr("not listed for its receiver"));
    EXPECT_THAT(after([&] { messages.by_receiver[MessageIndex(1U)].previous = {}; }),
                HasSubstr("receiver's messages"));
    EXPECT_THAT(after([&] { messages.first_free = MessageIndex(1U); }),
                HasSubstr("a free message is in use"));
    EXPECT_THAT(after([&] { core.entity(core.find(entity)).listened = 0; }), HasSubstr("listened to"));
    EXPECT_THAT(after([&] { core.entity(core.find(entity)).first_claim = {}; }), HasSubstr("claims"));
}

TEST_F(Damaged, Queues) {
    const tc::Entity worker = rt.create();
    const tc::Chart chart = rt.chart("chart");
    chart.state("state").defer_all();
    const tc::Handle machine = rt.start(rt.define(chart), worker);
    for (const bool paused : {false, true}) {
        if (paused) rt.pause(machine);
        for (int i = 0; i < 3; ++i) rt.send(worker, i);
        rt.update(0s);
    }
    rt.resume(machine);
    rt.pause(machine);
    rt.cancel_pending<char>(entity);
    ASSERT_TRUE(rt.snapshot(sound));

    MachineState& machines = engine.machine_state;
    const auto instance = [&]() -> Instance& { return machines.instances[node(machine).data]; };
    const auto last_held = [&]() -> Node& {
        return core.node(core.node(node(machine).first_child).siblings.previous);
    };
    EXPECT_THAT(after([&] { instance().backlog = 0; }), HasSubstr("not in its machine's backlog"));
    EXPECT_THAT(after([&] { ++machines.backlogs.items[instance().backlog].keeper; }), HasSubstr("wrong key"));
    EXPECT_THAT(after([&] { machines.families.clear(); }), HasSubstr("families"));
    EXPECT_THAT(after([&] { ++last_held().due; }), HasSubstr("a bundle has the wrong numbers"));
    EXPECT_THAT(after([&] { core.state.bundles.by_end.clear(); }), HasSubstr("follows none"));
    EXPECT_THAT(after([&] { engine.messages.store.state.files.clear(); }), HasSubstr("not filed"));
}

#ifdef TACTUS_ASSERTIONS
using DamagedDeathTest = Damaged;

TEST_F(DamagedDeathTest, AnUpdateAborts) {
    EXPECT_DEATH((++nodes.census.work, rt.update(0s)), "not valid: the census is wrong");
}
#endif

}  // namespace
}  // namespace support
