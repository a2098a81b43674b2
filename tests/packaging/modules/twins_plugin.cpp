#include "twins.hpp"

#include <string_view>

namespace tc = tactus;
using namespace std::chrono_literals;

// The program has another type of this name, of another size.
struct Namesake {
    char letter = 0;
};

namespace {

void do_messages(std::string_view errand, tc::Runtime& rt, World& world) {
    if (errand == "send") {
        rt.send(world.guard, Hit{3});
        rt.publish(ZoneOf<Hit>{});
    } else if (errand == "send private") {
        with_private_types([&](auto message) { rt.send(world.guard, message); });
        rt.send(world.guard, Namesake{});
    } else if (errand == "answer") {
        rt.on(world.guard, [](tc::Context& ctx, const Hit& hit) { ctx.reply(Reply{hit.points * 2}); });
    } else if (errand == "look") {
        int points = 0;
        rt.for_each_pending(world.guard, [&](const tc::Pending& message) {
            if (const Hit* hit = message.as<Hit>()) points += hit->points;
            if (message.as<Reply>() != nullptr) points = -1;
        });
        rt.take_cues(
            [&](const tc::Cue& cue) { points += cue.as<Hit>() != nullptr ? cue.as<Hit>()->points : 0; });
        world.agrees = points == 12 && rt.cancel_pending<Hit>(world.guard) == 1;
    } else if (errand == "register") {
        world.agrees = rt.register_type<Hit>("hit");
    }
}

void do_actions(std::string_view errand, tc::Runtime& rt, World& world) {
    const tc::Param<Hit> blow{"blow"};
    if (errand == "bind") {
        const auto strike = rt.find_action("strike").with(tc::Param<Level>{"goal"}, Level{8});
        rt.play(strike.with(blow, Hit{1}), world.guard);
        rt.play(tc::send(blow).with(blow, Hit{2}), world.guard);
    } else if (errand == "animate") {
        rt.play(tc::to(rt.find_property<Level>("level"), Level{8}).over(1s), world.guard);
    } else if (errand == "name property") {
        world.agrees =
            static_cast<bool>(rt.property<Level>("level", [&world](tc::Key) { return &world.level; }));
    } else if (errand == "take pointer") {
        rt.play(tc::to(&world.loose, 5).over(1s), world.guard);
    }
}

void do_work(std::string_view errand, tc::Runtime& rt, World& world) {
    if (errand == "start") {
        world.work = rt.start(rt.find_machine("guard"), world.guard, Guard{10});
    } else if (errand == "define") {
        tc::Chart chart = rt.chart<Guard>("guard");
        chart.state("idle")
            .on<Hit>()
            .only_if(
                [](tc::Context& ctx, const Hit& hit) { return (ctx.data<Guard>().alarms += hit.points) > 0; })
            .to("alert");
        chart.state("alert");
        world.agrees = rt.define(chart) && rt.data<Guard>(world.guard) != nullptr;
    } else if (errand == "leave work") {
        rt.attach(Burn{4}, world.guard);
        rt.send(world.guard, Hit{100}, {.after = 1s});
        rt.on(world.guard, rt.function("hurt", [&world](const Hit& hit) { world.heard += hit.points; }));
    }
}

}  // namespace

void run_errand(const char* errand, tc::Runtime& rt, World& world) {
    do_messages(errand, rt, world);
    do_actions(errand, rt, world);
    do_work(errand, rt, world);
}
