#pragma once

// The messages, callbacks and processes of a world. All are registered types, so that they can be saved.

#include "world.hpp"

#include <string>

namespace release {

// ---- Messages: one for each way in which contents may be stored.

struct Empty {
    static constexpr std::string_view name = "Empty";
    [[nodiscard]] static int sum() { return 0; }
};

struct Small {
    static constexpr std::string_view name = "Small";
    int tag = 0;
    [[nodiscard]] int sum() const { return tag; }
    void visit(tc::Visitor& v) { v("tag", tag); }
};

template <std::size_t Words>
struct Block {
    static constexpr std::string_view name = Words == 2 ? "Block16" : "Block40";
    std::array<std::int64_t, Words> words{};

    explicit Block(int tag = 0) {
        for (std::int64_t& word : words) word = tag++;
    }
    [[nodiscard]] std::int64_t sum() const {
        std::int64_t total = 0;
        for (const std::int64_t word : words) total = (total * 3) + word;
        return total;
    }
    void visit(tc::Visitor& v) { v("words", words); }
};

struct Letter {
    static constexpr std::string_view name = "Letter";
    std::string text;

    explicit Letter(int tag = 0) : text("too_long_to_lie_inside_its_string_" + std::to_string(tag)) {}
    [[nodiscard]] std::string_view sum() const { return text; }
    void visit(tc::Visitor& v) { v("text", text); }
};

// Calls `function` with a message of some type, most often a small one.
template <class F>
void with_message(World& w, F function) {
    const int tag = w.tag();
    switch (w.dice.below(8)) {
        case 0: return function(Empty{});
        case 1: return function(Block<2>(tag));
        case 2: return function(Block<5>(tag));
        case 3: return function(Letter(tag));
        default: return function(Small{tag});
    }
}

// ---- Callbacks

struct Tagged {
    int tag = 0;

    // Prints the call, and lets the world meddle.
    template <class... Words>
    World& report(tc::Context& ctx, std::string_view what, const Words&... words) const {
        put(what);
        put(tag);
        (put(words), ...);
        auto& w = ctx.game<World>();
        w.called(ctx);
        return w;
    }
    void visit(tc::Visitor& v) { v("tag", tag); }
};

struct Note : Tagged {
    void operator()(tc::Context& ctx) const { report(ctx, "note"); }
};

struct Coin : Tagged {
    bool operator()(tc::Context& ctx) const { return report(ctx, "coin").dice.one_in(3); }
};

struct Frame : Tagged {
    void operator()(tc::Context& ctx, tc::Duration dt) const { report(ctx, "frame", dt); }
};

struct Ended : Tagged {
    void operator()(tc::Context& ctx, tc::Outcome outcome) const { report(ctx, "ended", outcome); }
};

struct Chooser : Tagged {
    tc::Duration operator()(tc::Context& ctx) const { return report(ctx, "chooser").some_time(); }
};

template <class M>
struct Handler : Tagged {
    void operator()(tc::Context& ctx, const M& message) const {
        World& w = report(ctx, "handler", M::name, message.sum());
        const tc::Handle request = ctx.envelope().request;
        if (!request) return;
        if (w.dice.one_in(3)) {
            w.data.unanswered = request;
        } else {
            print("reply", ctx.reply(Small{w.tag()}));
        }
    }
};

// A guard, a filter, or a handler that may decline.
template <class M>
struct Judge : Tagged {
    bool operator()(tc::Context& ctx, const M& message) const {
        return !report(ctx, "judge", M::name, message.sum()).dice.one_in(3);
    }
};

struct Goal : Tagged {
    Point operator()(tc::Context& ctx) const {
        print("goal", tag, ctx.now(), ctx.entity());
        return {static_cast<float>(tag % 7), static_cast<float>(ctx.now().flicks() / 70'560'000 % 5)};
    }
};

// Answers itself at the same instant, until the runtime cuts the chain.
struct Echo {
    int length = 0;
    void operator()(tc::Context& ctx) const;
    void visit(tc::Visitor& v) { v("length", length); }
};

// ---- Processes

struct Worker : Tagged {
    int frames = 0;

    void on_init(tc::Context& ctx) const { report(ctx, "on_init"); }
    void on_update(tc::Context& ctx, tc::Duration dt);
    void on_success(tc::Context& ctx) const { report(ctx, "on_success"); }
    void on_fail(tc::Context& ctx) const { report(ctx, "on_fail"); }
    void on_abort(tc::Context& ctx) const { report(ctx, "on_abort"); }
    void visit(tc::Visitor& v) { v("tag", tag)("frames", frames); }
};

struct Countdown : Tagged {
    tc::Duration left;

    void on_update(tc::Context& ctx, tc::Duration dt);
    void visit(tc::Visitor& v) { v("tag", tag)("left", left); }
};

// ---- The data of machines

struct Mind {
    int entries = 0;
    void visit(tc::Visitor& v) { v("entries", entries); }
};

}  // namespace release
