#include "callbacks.hpp"

namespace release {
namespace {

template <class M>
void register_message(tc::Runtime& rt) {
    const std::string name(M::name);
    rt.register_type<M>(name);
    rt.register_type<Handler<M>>("Handler of " + name);
    rt.register_type<Judge<M>>("Judge of " + name);
}

}  // namespace

void Echo::operator()(tc::Context& ctx) const {
    print("echo", length, ctx.now(), ctx.handle(), ctx.after(0s, Echo{length + 1}));
}

void Worker::on_update(tc::Context& ctx, tc::Duration dt) {
    World& w = report(ctx, "on_update", dt, frames);
    if (frames-- <= 0) return w.dice.one_in(4) ? ctx.fail() : ctx.succeed();
    if (w.dice.one_in(5)) ctx.sleep(w.some_time());
}

void Countdown::on_update(tc::Context& ctx, tc::Duration dt) {
    report(ctx, "countdown", dt);
    left -= dt;
    if (left <= 0s) ctx.succeed();
}

void define_callbacks(World& w) {
    tc::Runtime& rt = w.rt;
    register_message<Empty>(rt);
    register_message<Small>(rt);
    register_message<Block<2>>(rt);
    register_message<Block<5>>(rt);
    register_message<Letter>(rt);
    rt.register_type<Note>("Note");
    rt.register_type<Coin>("Coin");
    rt.register_type<Ended>("Ended");
    rt.register_type<Goal>("Goal");
    rt.register_type<Echo>("Echo");
    rt.register_type<Worker>("Worker");
    rt.register_type<Countdown>("Countdown");
    rt.register_type<Mind>("Mind");

    // The last signal stands for a registered type.
    w.signals = {rt.signal("bell"), rt.signal("horn"), rt.signal(Small::name)};
    w.named_note = rt.function("note", [](tc::Context& ctx) { Tagged{}.report(ctx, "named"); });
    w.named_easing = rt.register_easing("smooth", [](float t) { return t * t * (3 - (2 * t)); });

    rt.on_mark([](tc::Context& ctx, std::string_view name) { Tagged{}.report(ctx, "mark", name); });
    rt.on_error([&w](const tc::Error& error) {
        // compare.py stops at this line, which only the release prints.
        if (error.message.find("it came from a save") != std::string_view::npos) print("loaded loop cut");
        print("error", error.code, error.work, error.entity, w.rt.now());
        if (error.entity && error.code != tc::ErrorCode::runaway && w.sometimes(meddling, 4))
            print("send", w.rt.send(error.entity, Small{w.tag()}, {.after = 10ms}));
    });
}

}  // namespace release
