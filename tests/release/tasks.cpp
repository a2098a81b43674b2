// Coroutines that await things at random. What they await is named first, because g++ 12 mishandles
// temporaries in a co_await.

#include "callbacks.hpp"

#include <tactus/task.hpp>

namespace release {
namespace {

// Tells when a coroutine's locals are destroyed.
struct Local {
    World& world;
    int tag = 0;

    ~Local() {
        if (!world.rewinding) print("unwound", tag);
    }
};

void print_received(const tc::Received<Small>& received) {
    print("received", received ? received->tag : -1, received.reason(), received.envelope());
}

tc::Task<int> script(tc::Context ctx, int depth);

tc::Task<> await_message(tc::Context ctx, tc::Duration time) {
    auto& w = ctx.game<World>();
    const tc::Entity other = w.some_entity();
    const Judge<Small> filter{{w.tag()}};
    const Small question{w.tag()};
    const int choice = w.dice.below(5);
    if (choice == 0) print_received(co_await ctx.receive<Small>(time));
    if (choice == 1) print_received(co_await ctx.receive<Small>(filter, time));
    if (choice == 2) print_received(co_await ctx.receive<Small>(time).published());
    if (choice == 3) print_received(co_await ctx.request<Small>(other, question, time));
    if (choice == 4) {
        const auto signal = co_await ctx.receive(w.signals[0], time);
        print("signalled", signal.reason());
    }
}

tc::Task<> await_branches(tc::Context ctx, tc::Duration time, int depth) {
    auto& w = ctx.game<World>();
    const tc::Handle work = w.some_work();
    const int choice = w.dice.below(4);
    if (choice == 0) {
        const auto first = co_await tc::any(script(ctx, depth), time, ctx.receive<Small>());
        print("any", first.index());
    } else if (choice == 1) {
        const auto first = co_await tc::any(ctx.play(w.defined_actions[2]), work, time);
        print("any", first.index());
    } else if (choice == 2) {
        const auto both = co_await tc::all(script(ctx, depth), script(ctx, depth));
        print("all", std::get<0>(both), std::get<1>(both));
    } else {
        const int result = co_await script(ctx, depth);
        print("returned", result);
    }
}

tc::Task<int> script(tc::Context ctx, int depth) {
    auto& w = ctx.game<World>();
    const Local local{w, w.tag()};
    for (int count = w.dice.between(1, 4); count > 0; --count) {
        const tc::Duration time = w.some_time();
        const int choice = w.dice.below(depth > 0 ? 10 : 8);
        if (choice < 2) {
            co_await time;
        } else if (choice == 2) {
            co_await ctx.frames(count);
        } else if (choice == 3) {
            const Coin coin{{w.tag()}};
            const bool met = co_await ctx.wait_until(coin, time);
            print("until", met);
        } else if (choice == 4) {
            const tc::Handle work = w.dice.one_in(2) ? w.some_work() : ctx.after(time, Note{{local.tag}});
            const tc::Outcome outcome = co_await work;
            print("awaited", work, outcome);
        } else if (choice == 5) {
            const tc::AnyStep step = some_step(w, 1, false);
            const tc::Outcome outcome = co_await step;
            print("played", outcome);
        } else if (choice < 8) {
            co_await await_message(ctx, time);
        } else {
            co_await await_branches(ctx, time, depth - 1);
        }
        Tagged{local.tag}.report(ctx, "task", choice);
    }
    co_return local.tag;
}

struct Patrol : Tagged {
    int laps = 0;

    tc::RestartingTask operator()(tc::Context ctx) {
        for (; laps > 0; --laps) co_await script(ctx, 1);
    }
    void visit(tc::Visitor& v) { v("tag", tag)("laps", laps); }
};

}  // namespace

void define_tasks(World& w) {
    w.rt.register_type<Patrol>("Patrol");
}

tc::Handle start_task(World& w, tc::Controller& caller, tc::Entity entity, const tc::Options& options) {
    const tc::Started task =
        !w.has(tasks) || w.sometimes(restarting_tasks, 2)
            ? caller.spawn(Patrol{{w.tag()}, w.dice.between(1, 3)}, entity, options)
            : caller.spawn([](tc::Context ctx) { return script(ctx, 2); }, entity, options);
    follow_up(w, task);
    return task;
}

}  // namespace release
