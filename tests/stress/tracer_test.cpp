// A tracer only watches. Callbacks meddle with messages, machines and plays in mid-delivery, and a run with a
// tracer must not differ from one without.

#include "support/fixture.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <random>

namespace {

using tc::Context;
using tc::Duration;

struct Ping {
    std::size_t number = 0;
    void visit(tc::Visitor& v) { v("number", number); }
};
struct Next {};
struct Nudge {};

// It is cleaned up when the handler that ended it has returned.
struct LastWord {
    tc::Entity to;
    void on_abort(Context& ctx) const { ctx.send(to, Ping{}, {.after = 30ms}); }
};

class Watched final : public tc::Tracer {
    void trace(const tc::Event& /*event*/) noexcept override {}
};

class Crowd : public support::Harness {
public:
    Crowd(unsigned seed, bool traced) : random_(seed), calm_(4 + (seed % 5 * 20)) {
        if (traced) rt.add_tracer(always_);
        if (seed % 2 == 0) clock_ = rt.create_clock({.scale = 0});
        tc::Chart chart = rt.chart("ring");
        for (std::size_t i = 0; i < states.size(); ++i) {
            chart.state(states[i])
                .enter([this, i](Context& ctx) { hook(ctx, "enter", i); })
                .exit([this, i](Context& ctx) { hook(ctx, "exit", i); })
                .on<Next>()
                .to(states[(i + 1) % states.size()])
                .on<Nudge>()
                .to(states[i / 2]);
        }
        ring_ = rt.define(chart);
        for (std::size_t i = 0; i < entities_.size(); ++i) renew(i);
    }
    Crowd(const Crowd&) = delete;
    Crowd& operator=(const Crowd&) = delete;
    ~Crowd() {
        allowance_ = 0;
        for (const tc::Entity entity : entities_) rt.destroy(entity);
        rt.remove_tracer(always_);
        rt.remove_tracer(sometimes_);
    }

    std::vector<std::string> play() {
        for (int frame = 0; frame < 30; ++frame) {
            allowance_ = 60;
            for (int i = 0; i < 4; ++i) burst(rt);
            for (int i = 0; i < 12; ++i)
                note(rt.deliver(any_entity(), Next{}, {.from = entities_[0]}) ? "yes" : "no");
            const tc::UpdateReport report = rt.update(Duration::frame(60));
            note(testing::PrintToString(std::tuple(rt.hash(), values_, report.handled, report.unhandled,
                                                   report.dropped, report.succeeded, report.cancelled)));
            rt.remove_tracer(sometimes_);
            rt.resume_all(tc::Select().of(tc::WorkKind::any));
        }
        return log;
    }

private:
    static constexpr std::array states{"a", "b", "c"};

    std::size_t below(std::size_t bound) { return static_cast<std::size_t>(random_() % bound); }
    tc::Entity any_entity() { return entities_[below(entities_.size())]; }

    // The first half have only a handler, and the others only a machine.
    void renew(std::size_t i) {
        rt.destroy(entities_[i]);
        entities_[i] = rt.create({.key = i});
        work_[i] =
            i < entities_.size() / 2 ? listen(entities_[i]) : tc::Handle(rt.start(ring_, entities_[i]));
    }
    tc::Handle listen(tc::Entity entity) {
        const auto handler = [this](Context& ctx, const Ping& ping) {
            hook(ctx, "ping", ping.number);
            return ping.number % 7 != 0;
        };
        return rt.on(entity, handler, {.owner = rt.attach(LastWord{entities_[0]}, entity)});
    }
    void burst(tc::Controller& sender) {
        const tc::Entity receiver = any_entity();
        const Duration delay = below(3) == 0 ? Duration(20ms) : Duration();
        for (std::size_t count = below(20); count > 0; --count)
            sent_.push_back(sender.send(receiver, Ping{sent_.size()}, {.after = delay}));
    }

    void hook(Context& ctx, const char* what, std::size_t number) {
        const auto tell = [&] {
            const tc::Envelope envelope = ctx.envelope();
            note(what + testing::PrintToString(std::tuple(number, ctx.key(), envelope.from.integer(),
                                                          envelope.to.integer(), envelope.sent, envelope.due,
                                                          ctx.state_of(ctx.entity()))));
        };
        tell();
        if (allowance_ == 0 || below(calm_) != 0) return;
        --allowance_;
        meddle(ctx);
        tell();
    }

    void meddle(Context& ctx) {
        const std::size_t who = below(2) == 0 ? ctx.key() : below(entities_.size());
        const tc::Entity entity = entities_[who];
        const auto change = [&] { ctx.change_to(entity, states[below(states.size())]); };
        const std::array<std::function<void()>, 17> deeds{
            [&] { burst(ctx); },
            [&] { ctx.send(entity, Next{}); },
            [&] { ctx.deliver(entity, Nudge{}); },
            [&] { ctx.deliver(entity, Ping{1}); },
            [&] { ctx.cancel(sent_[sent_.size() - 1 - below(std::min<std::size_t>(sent_.size(), 30))]); },
            [&] { ctx.pause(work_[who]); },
            [&] { ctx.resume(work_[who]); },
            [&] { renew(who); },
            [&] { ctx.cancel(work_[who]); },
            [&] { listen(entity); },
            [&] { ctx.machine_of(entity) ? change() : void(rt.start(ring_, entity)); },
            [&] { ctx.machine_of(entity) ? change() : void(); },
            [&] { rt.after(0s, noting("timer"), {.clock = clock_}); },
            [&] { note(testing::PrintToString(rt.next_due())); },
            [&] { below(20) == 0 ? void(ctx.cancel_pending(entity)) : void(); },
            [&] { rt.add_tracer(sometimes_); },
            [&] { ctx.play(step_, entity); }};
        deeds[below(deeds.size())]();
    }

    std::mt19937 random_;
    std::size_t calm_;
    int allowance_ = 0;
    Watched always_;
    Watched sometimes_;
    tc::Clock clock_{};
    tc::Machine ring_;
    std::array<tc::Entity, 4> entities_{};
    std::array<tc::Handle, 4> work_{};
    std::array<float, 4> values_{};
    std::vector<tc::MessageId> sent_{tc::MessageId()};
    tc::Property<float> value_ =
        rt.property<float>("value", [this](tc::Key key) { return &values_.at(key); });
    tc::Action step_ = rt.define(
        "step", tc::sequence(tc::by(value_, 2).over(30ms), tc::wait(10ms), tc::to(value_, 1).over(25ms)));
};

TEST(Tracer, ChangesNothing) {
    for (unsigned seed = 0; seed < 30; ++seed) {
        const std::vector<std::string> plain = Crowd(seed, false).play();
        const std::vector<std::string> traced = Crowd(seed, true).play();
        ASSERT_GT(plain.size(), 500U);
        ASSERT_EQ(plain.size(), traced.size()) << "seed " << seed;
        for (std::size_t i = 0; i < plain.size(); ++i)
            ASSERT_EQ(plain[i], traced[i]) << "seed " << seed << ", line " << i;
    }
}

struct Delivered : support::RuntimeTest {};

TEST_F(Delivered, NestingThroughCleanUpIsCutEachTime) {
    std::vector<tc::Entity> dominoes(300);
    tc::Chart chart = rt.chart("domino");
    chart.state("up").on<Nudge>().to("down");
    chart.state("down").enter([](Context& ctx) { ctx.destroy(ctx.entity()); }).exit([&](Context& ctx) {
        if (ctx.key() + 1 < dominoes.size()) ctx.deliver(dominoes[ctx.key() + 1], Nudge{});
    });
    const tc::Machine domino = rt.define(chart);
    for (int round = 0; round < 2; ++round) {
        for (std::size_t i = 0; i < dominoes.size(); ++i)
            rt.start(domino, dominoes[i] = rt.create({.key = i}));
        rt.update(0s);
        rt.deliver(dominoes[0], Nudge{});
        EXPECT_EQ(std::ranges::count_if(dominoes, [&](tc::Entity entity) { return !rt.alive(entity); }), 128);
        EXPECT_THAT(take_errors(), testing::ElementsAre(tc::ErrorCode::runaway));
    }
}

TEST_F(Delivered, WhatSeveralHoldOutlivesTheCallAndIsDestroyedOnce) {
    struct Parcel {
        std::shared_ptr<int> contents;
    };
    const tc::Entity entity = rt.create();
    std::array<tc::Handle, 2> handlers{};
    for (tc::Handle& handler : handlers) {
        handler = rt.on(entity, [this](Context& ctx, const Parcel& parcel) {
            note(std::to_string(*parcel.contents) +
                 (ctx.envelope().sent == 0s ? " sent at once" : " sent late"));
        });
        rt.pause(handler);
    }
    const auto contents = std::make_shared<int>(7);
    EXPECT_TRUE(rt.deliver(entity, Parcel{contents}));
    for (const tc::Handle handler : handlers) {
        rt.update(1s);
        EXPECT_EQ(contents.use_count(), 2);
        rt.resume(handler);
        rt.update(0s);
    }
    EXPECT_EQ(contents.use_count(), 1);
    EXPECT_THAT(log, testing::ElementsAre("7 sent at once@1000", "7 sent at once@2000"));
}

}  // namespace
