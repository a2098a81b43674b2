// However and whenever a machine ends, its entries and exits are balanced, and nothing is left.

#include "machine/support.hpp"

#include <set>
#include <sstream>
#include <stdexcept>

namespace {

using support::Chore;
using support::going_to;
using support::Job;

using MachineEnding = support::MachineTest;

TEST_F(MachineEnding, CancellingLeavesTheStatesAndFreesTheEntityForAnotherMachine) {
    chart.root().exit(say("root"));
    chart.state("a").attach(Chore{}).state("b").exit(going_to("b"));
    begin(chart);
    rt.cancel(machine);
    EXPECT_TRUE(rt.start(rt.find_machine("test"), actor));
    EXPECT_EQ(story(), "aborted -b -a root +a +b");
}

TEST_F(MachineEnding, AnExitHookThatEndsTheMachineKeepsTheTargetFromBeingEntered) {
    chart.state("a").exit([](tc::Context& ctx) { ctx.succeed(); }).exit(say("too")).on(signal("go")).to("b");
    chart.state("b");
    begin(chart);
    EXPECT_EQ(story_of("go"), "-a too");
    EXPECT_EQ(rt.status(machine), tc::Status::succeeded);
}

TEST(Ending, ARuntimeThatIsDestroyedLeavesItsMachinesStates) {
    int exits = 0;
    {
        support::Stage game;
        const tc::Chart chart = game.rt.chart<std::string>("text");
        chart.state("a").exit(
            [&](tc::Context& ctx) { exits += static_cast<int>(ctx.data<std::string>().size()); });
        game.rt.start(game.rt.define(chart), game.actor, std::string(40, 'x'));
        game.story();
    }
    EXPECT_EQ(exits, 40);
}

// Calls `strike` from the `moment`th hook to run, in a chart that has a hook of every kind.
struct Gauntlet : support::Stage {
    using Strike = void (*)(Gauntlet&, tc::Context&);

    struct Body {
        Gauntlet* game;
        void on_init(tc::Context& ctx) const { game->hook(ctx); }
        void on_abort(tc::Context& ctx) const { game->hook(ctx); }
    };

    Gauntlet(int when, Strike what) : moment(when), strike(what) {}

    void hook(tc::Context& ctx) {
        ctx.data<std::string>() += "some text that needs memory";
        if (calls++ == moment) strike(*this, ctx);
    }

    tc::Machine define() {
        const auto act = [this](tc::Context& ctx) { hook(ctx); };
        const auto yes = [this](tc::Context& ctx) { return hook(ctx), true; };
        const auto dressed = [&](tc::State state) {
            return state.enter(act).exit(act).update(act).attach(Body{this});
        };
        const tc::Chart chart = rt.chart<std::string>("gauntlet");
        const tc::State both = dressed(dressed(chart.root()).state("both").parallel()).defer<Job>();
        both.on_final().only_if(yes).to("out").run(act).state("last").history(tc::History::deep);
        for (const std::string side : {"l", "r"}) {
            const tc::State region = dressed(both.state(side));
            dressed(region.state(side + "1")).on(signal("go")).only_if(yes).to(side + "2").run(act);
            dressed(region.state(side + "2"))
                .after([=](tc::Context& ctx) { return act(ctx), tc::Duration(1s); })
                .to(side + "3");
            dressed(region.state(side + "3")).final();
        }
        dressed(chart.state("out"))
            .on([=](tc::Context& ctx, const Job&) { act(ctx); })
            .after(1s)
            .push("away");
        dressed(chart.state("away")).when(yes).to("end");
        chart.state("end").final();
        return rt.define(chart);
    }

    std::string play() {
        machine = rt.start(define(), actor);
        rt.send(actor, Job{});
        rt.send(actor, Job{});
        rt.send(actor, signal("go"), {.after = 1s});
        run(4s, 1s);
        rt.cancel(machine);
        return story();
    }

    int moment;
    Strike strike;
    int calls = 0;
};

TEST(Ending, AnyHookMayEndPauseOrRedefineItsMachine) {
    const Gauntlet::Strike strikes[] = {
        [](Gauntlet& game, tc::Context& ctx) { ctx.cancel(game.machine); },
        [](Gauntlet& game, tc::Context& ctx) { ctx.destroy(game.actor); },
        [](Gauntlet&, tc::Context& ctx) { ctx.cancel_all(tc::Select().of(tc::WorkKind::any)); },
        [](Gauntlet&, tc::Context& ctx) { ctx.cancel_all(); },
        [](Gauntlet&, tc::Context& ctx) { ctx.fail(); },
        [](Gauntlet& game, tc::Context& ctx) { ctx.pause(game.machine); },
        [](Gauntlet&, tc::Context& ctx) { ctx.change_to("last"); },
        [](Gauntlet& game, tc::Context& ctx) { ctx.deliver(game.actor, game.signal("go")); },
        [](Gauntlet& game, tc::Context&) { game.define(); },
        [](Gauntlet&, tc::Context&) { throw std::runtime_error("thrown"); },
    };
    Gauntlet calm(-1, nullptr);
    EXPECT_THAT(calm.play(), testing::EndsWith("+end -end"));
    for (const Gauntlet::Strike& strike : strikes) {
        for (int moment = 0; moment < calm.calls; ++moment) {
            SCOPED_TRACE(testing::Message() << "strike " << &strike - strikes << " at " << moment);
            Gauntlet game(moment, strike);
            std::istringstream story(game.play());
            std::set<std::string> active;
            for (std::string word; story >> word;) {
                ASSERT_TRUE(word[0] == '+' ? active.insert(word.substr(1)).second
                                           : active.erase(word.substr(1)) == 1)
                    << word;
            }
            EXPECT_THAT(active, testing::IsEmpty());
            EXPECT_EQ(game.rt.count(tc::Select().of(tc::WorkKind::any)), 0U);
            EXPECT_EQ(game.take_errors().size(), &strike == std::end(strikes) - 1 ? 1U : 0U);
        }
    }
}

}  // namespace
