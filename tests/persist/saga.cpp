#include "persist/saga.hpp"

#include <tactus/task.hpp>

namespace world {
namespace {

using namespace std::chrono_literals;

struct Dice {
    std::uint64_t state = 0;

    void stir(std::uint64_t word) { state = ((state ^ word) * 0x9E37'79B9'7F4A'7C15U) + (state >> 29) + 1; }
    int pick(int count) {
        stir(0);
        return static_cast<int>((state >> 33) % static_cast<std::uint64_t>(count));
    }
    tc::Duration time() { return std::chrono::milliseconds(10 * pick(20)); }
    Dice split() { return {state + static_cast<std::uint64_t>(pick(1000))}; }
};

std::uint64_t word_of(tc::Outcome outcome) {
    return (static_cast<std::uint64_t>(outcome.status) * 8) + static_cast<std::uint64_t>(outcome.reason);
}

template <class M>
std::uint64_t word_of(const tc::Received<M>& message) {
    const tc::Envelope& envelope = message.envelope();
    std::uint64_t word = static_cast<std::uint64_t>(message.reason()) + envelope.from.integer() +
                         envelope.group.integer() + static_cast<std::uint64_t>(envelope.sent.flicks());
    if constexpr (std::same_as<M, Ping>) word += message ? static_cast<std::uint64_t>(message->value) : 0;
    if constexpr (std::same_as<M, Letter>)
        word += message ? message->text.size() + message->numbers.size() : 0;
    return word;
}

void tell(tc::Durable ctx, std::uint64_t what) {
    ctx.once([what](tc::Context& c) { c.game<World>().note(c, what); });
}

// Something that takes no time.
std::uint64_t act(tc::Durable ctx, Dice& dice) {
    const Ping ping{dice.pick(100)};
    switch (dice.pick(14)) {
        case 0: return static_cast<std::uint64_t>(ctx.now().flicks());
        case 1: return ctx.random().bits();
        case 2: return ctx.send(ctx.entity(), ping, {.after = dice.time()}).integer();
        case 3: return ctx.publish(ping).integer();
        case 4:
            return ctx.send(ctx.entity(), Letter{"a text too long to lie inside its string", {1, 2}})
                .integer();
        case 5: return ctx.play(ctx.find_action("jolt")).integer();
        case 6: return ctx.patched(ping.value < 50 ? "one" : "another") && ctx.skipping() ? 1 : 0;
        case 7:
            return ctx.once([](tc::Context& c) { return Letter{"seen", {c.random().between(0, 9)}}; })
                .numbers.size();
        case 8: return ctx.once("meddle", [](tc::Context& c) { c.game<World>().act(c); }), 0;
        case 9:
            return ctx.once([ping](tc::Context& c) {
                if (ping.value < 30) c.pause();
            }),
                   0;
        case 10: return ping.value < 20 ? ctx.create().integer() : 0;
        // Other branches go on inside this call, and may win.
        default: return ctx.once([ping](tc::Context& c) { return c.deliver(c.entity(), ping); }) ? 1 : 0;
    }
}

tc::Task<std::uint64_t> chapter(tc::Durable ctx, Dice dice, int depth);

tc::Task<std::uint64_t> await_one(tc::Durable ctx, Dice dice) {
    const tc::Duration time = dice.time();
    const auto is_even = [](tc::Context& c, const Ping& ping) {
        if (c.random().chance(0.2)) c.game<World>().act(c);
        return ping.value % 2 == 0;
    };
    const auto coin = [](tc::Context& c) {
        if (c.random().chance(0.1)) c.pause();
        return c.random().chance(0.3);
    };
    const auto glow = tc::to(ctx.find_property<float>("glow"), 3.0F).over(time);
    switch (dice.pick(13)) {
        case 0: co_await ctx.frames(1 + dice.pick(3)); co_return 0;
        case 1: co_return co_await ctx.wait_until(coin, time) ? 1 : 0;
        case 2: co_return word_of(co_await ctx.receive<Ping>(is_even, time));
        case 3:
        case 4: co_return word_of(co_await ctx.receive<Ping>(4 * time));
        case 5: co_return word_of(co_await ctx.receive<Ping>(time).published());
        case 6: co_return word_of(co_await ctx.receive<Letter>(time));
        case 7: co_return word_of(co_await ctx.receive(ctx.find_signal("bell"), time));
        case 8: co_return word_of(co_await ctx.request<Answer>(ctx.entity(), Ping{3}, time));
        case 9: co_return word_of(co_await glow);
        case 10: co_return word_of(co_await tc::unskippable(ctx.find_action("listen")));
        case 11: co_return word_of(co_await ctx.find_action("yoyo"));
        default: co_await tc::labelled("nap", time); co_return 0;
    }
}

tc::Task<std::uint64_t> await_several(tc::Durable ctx, Dice dice, int depth) {
    const Dice left = dice.split();
    const Dice right = dice.split();
    const tc::Duration time = dice.time();
    const int choice = dice.pick(4);
    if (choice == 0) {
        const auto [one, other] = co_await tc::all(chapter(ctx, left, depth), chapter(ctx, right, depth));
        co_return one - other;
    }
    if (choice == 1) {
        // The play is not the task's own, so only its adoption ends it.
        const tc::PlayOptions options{.owner = ctx.entity()};
        const auto first =
            co_await tc::any(chapter(ctx, left, depth), ctx.play(ctx.find_action("hop"), options));
        co_return first.index();
    }
    const auto first =
        co_await tc::any(ctx.receive<Ping>(8 * time), chapter(ctx, left, depth), chapter(ctx, right, depth));
    co_return first.index() == 1 ? std::get<1>(first) : first.index();
}

// NOLINTNEXTLINE(misc-no-recursion): `depth` ends it
tc::Task<std::uint64_t> chapter(tc::Durable ctx, Dice dice, int depth) {
    for (int steps = dice.pick(5); steps > 0; --steps) {
        const int choice = dice.pick(depth > 0 ? 10 : 7);
        std::uint64_t word = 0;
        if (choice < 4) {
            word = act(ctx, dice);
        } else if (choice < 7) {
            word = co_await await_one(ctx, dice.split());
        } else {
            word = co_await (choice < 9 ? await_several : chapter)(ctx, dice.split(), depth - 1);
        }
        dice.stir(word);
        if (dice.pick(2) == 0) tell(ctx, dice.state);
    }
    co_return dice.state;
}

struct Saga {
    std::uint64_t seed = 0;
    std::uint32_t chapters = 0;
    bool checkpoints = false;

    void visit(tc::Visitor& v) { v("seed", seed)("chapters", chapters)("checkpoints", checkpoints); }
    tc::DurableTask operator()(tc::Durable ctx) {
        while (chapters++ < 6) {
            seed += co_await chapter(ctx, {seed}, 3);
            tell(ctx, seed);
            if (checkpoints && seed % 3 == 0) co_await ctx.checkpoint();
        }
    }
};

}  // namespace

void register_sagas(tc::Runtime& rt) {
    rt.register_type<Saga>("Saga");
}

tc::Handle spawn_saga(tc::Starter& caller, std::uint64_t seed, bool plain, tc::Entity entity,
                      const tc::Options& options) {
    if (!plain) return caller.spawn(Saga{seed, 0, seed % 2 == 0}, entity, options);
    return caller.spawn([saga = Saga{seed}](tc::Context ctx) mutable -> tc::Task<> { return saga(ctx); },
                        entity, options);
}

}  // namespace world
