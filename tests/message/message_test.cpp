#include "support/probes.hpp"

#include <cmath>

namespace support {
namespace {

using tc::Context;
using tc::Entity;
using tc::Envelope;
using tc::ErrorCode;
using tc::Handle;
using tc::Merge;
using tc::MessageId;
using tc::Reason;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct Text {
    std::string text;
};
struct Number {
    int value = 3;
    void visit(tc::Visitor& visit) { visit("value", value); }
};

struct Messages : RuntimeTest {
    // A handler that logs "NAME NUMBER".
    auto hearing(const char* name) {
        return [this, name](Number number) { note(name + (" " + std::to_string(number.value))); };
    }
    // Makes `bob` answer a number with twice that.
    void answer_double() {
        rt.on(bob, [](Context& ctx, Number number) { ctx.reply(Number{number.value * 2}); });
    }

    Entity ann = rt.create();
    Entity bob = rt.create();
};
using Handlers = Messages;
using Pending = Messages;
using Groups = Messages;
using Requests = Messages;

TEST_F(Messages, ArriveThroughTheAgendaInOrderWithTimers) {
    rt.on(ann, hearing("ann"));
    rt.send(ann, Number{1}, {.after = 1s});
    rt.after(1s, noting("timer"));
    rt.send(ann, Number{1}, {.after = 1s});
    rt.send(ann, Number{0});
    EXPECT_THAT(log, IsEmpty());
    EXPECT_EQ(rt.update(1s).handled, 3U);
    EXPECT_THAT(log, ElementsAre("ann 0@0", "ann 1@1000", "timer@1000", "ann 1@1000"));
}

TEST_F(Messages, CarryTheirEnvelopeAndOutliveTheirSender) {
    Envelope seen;
    rt.on(ann, [&](Context& ctx, Number) { seen = ctx.envelope(); });
    rt.after(
        1s,
        [&](Context& ctx) {
            EXPECT_FALSE(ctx.envelope().to);
            ctx.send(ann, Number{}, {.after = 2s});
            ctx.destroy(bob);
        },
        bob);
    rt.update(5s);
    EXPECT_EQ(seen.from, bob);
    EXPECT_EQ(seen.to, ann);
    EXPECT_EQ(seen.sent, 1s);
    EXPECT_EQ(seen.due, 3s);
    EXPECT_FALSE(seen.group || seen.request);
}

TEST_F(Messages, AreReportedAsUnhandledOrDroppedWhenDue) {
    rt.on(ann, [](Number number) { return number.value > 0; });
    rt.send(ann, Number{1});
    rt.send(ann, Number{0});
    rt.send(ann, Text{});
    rt.send(bob, farewell(noting("freed")), {.after = 2s});
    rt.destroy(bob);
    const tc::UpdateReport report = rt.update(1s);
    EXPECT_EQ(report.handled, 1U);
    EXPECT_EQ(report.unhandled, 2U);
    EXPECT_EQ(report.dropped, 0U);
    EXPECT_EQ(rt.update(5s).dropped, 1U);
    EXPECT_THAT(log, ElementsAre("freed@2000"));
}

TEST_F(Messages, GoByTheirReceiversClockUnlessToldOtherwise) {
    const Entity slow = rt.create({.clock = rt.create_clock({.scale = 0.5})});
    rt.on(slow, hearing("slow"));
    rt.subscribe(hearing("all"));
    rt.send(slow, Number{1}, {.after = 1s});
    rt.send(slow, Number{2}, {.after = 1s, .clock = rt.root_clock()});
    rt.publish(Number{3}, {.from = slow, .after = 2s});
    rt.update(5s);
    EXPECT_THAT(log, ElementsAre("slow 2@1000", "slow 1@2000", "all 3@4000"));
}

TEST_F(Messages, MayOwnMemoryBeMoveOnlyOrBeLarge) {
    struct Large {
        std::array<int, 50'000> numbers{};
    };
    Large large;
    large.numbers.back() = 5;
    int sum = 0;
    rt.on(ann, [&](const Large& message) { sum += message.numbers.back(); });
    rt.on(ann, [&](const std::unique_ptr<int>& message) { sum += *message; });
    rt.send(ann, large);
    rt.send(ann, std::make_unique<int>(7));
    rt.update(0s);
    EXPECT_EQ(sum, 12);
}

TEST_F(Messages, StayIntactWhileTheirHandlerSendsAThousandMore) {
    const std::string text(100, 'x');
    rt.on(ann, [&](Context& ctx, const Text& message) {
        for (int i = 0; i < 1000; ++i) ctx.send(bob, Text{"other"});
        EXPECT_EQ(message.text, text);
    });
    rt.on(ann, [&](const Text& message) { note(message.text == text ? "intact" : "damaged"); });
    rt.on(ann, [&](Context& ctx, const Number& message) {
        for (int i = 0; i < 1000; ++i) ctx.send(bob, Number{i});
        EXPECT_EQ(message.value, -1);
    });
    rt.on(ann, hearing("next"));
    rt.send(ann, Text{text});
    rt.send(ann, Number{-1});
    EXPECT_EQ(rt.update(0s).unhandled, 2000U);
    EXPECT_THAT(log, ElementsAre("intact@0", "next -1@0"));
}

TEST_F(Messages, CanBeDeliveredOnTheSpot) {
    rt.on(bob, hearing("bob"));
    rt.on(ann, [&](Context& ctx, Number) {
        EXPECT_TRUE(ctx.deliver(bob, Number{2}));
        EXPECT_EQ(ctx.envelope().from, bob);
        EXPECT_EQ(ctx.envelope().to, ann);
    });
    EXPECT_TRUE(rt.deliver(ann, Number{1}, {.from = bob}));
    EXPECT_THAT(log, ElementsAre("bob 2@0"));
    EXPECT_FALSE(rt.deliver(ann, Text{}));
    EXPECT_FALSE(rt.deliver(Entity(), Number{}));
}

TEST_F(Messages, CanBeSignals) {
    const tc::Signal bell = rt.signal("bell");
    rt.register_type<Number>("number");
    rt.on(ann, bell, noting("bell"));
    rt.on(ann, rt.signal("number"), noting("by name"));
    rt.on(ann, hearing("by type"));
    rt.subscribe(bell, noting("published"));
    rt.send(ann, bell);
    rt.send(ann, rt.signal("number"));
    rt.publish(bell);
    rt.update(0s);
    EXPECT_THAT(log, ElementsAre("bell@0", "by name@0", "by type 3@0", "published@0"));
}

TEST_F(Messages, RefuseBadArguments) {
    EXPECT_FALSE(rt.send(ann, Number{}, {.after = -1s}) || rt.publish(Number{}, {.after = std::nan("")}));
    EXPECT_EQ(take_errors(), std::vector(2, ErrorCode::bad_time));
    EXPECT_FALSE(rt.on(Entity(), hearing("nobody")));
    EXPECT_THAT(take_errors(), ElementsAre(ErrorCode::needs_entity));
    EXPECT_FALSE(rt.on(ann, static_cast<void (*)(Number)>(nullptr)));
    EXPECT_THAT(take_errors(), ElementsAre(ErrorCode::bad_value));

    // The other runtime's first signal has the number that an unnamed type has here.
    rt.on(ann, hearing("ann"));
    EXPECT_FALSE(rt.send(ann, tc::Signal()) || rt.send(ann, Harness().rt.signal("foreign")));
    EXPECT_EQ(take_errors(), std::vector(2, ErrorCode::unknown_name));
    EXPECT_FALSE(rt.next_due());
}

TEST_F(Messages, ThatCannotBeCapturedAreRefusedIfTheConfigSaysSo) {
    Harness rewound({.require = tc::Capture::snapshots});
    EXPECT_TRUE(rewound.rt.publish(Text{}));
    EXPECT_FALSE(rewound.rt.publish(std::make_unique<int>()));
    EXPECT_THAT(rewound.take_errors(), ElementsAre(ErrorCode::cannot_capture));
    Harness saved({.require = tc::Capture::saves});
    EXPECT_FALSE(saved.rt.publish(Number{}));
    EXPECT_THAT(saved.take_errors(), ElementsAre(ErrorCode::cannot_capture));
    saved.rt.register_type<Number>("number");
    EXPECT_TRUE(saved.rt.publish(Number{}) && saved.rt.publish(saved.rt.signal("bell")));
}

TEST_F(Handlers, OneThatLeavesWhileHandlingGetsNoMore) {
    rt.on(ann, [this](Context& ctx, Number) {
        ctx.cancel(ctx.handle());
        note("a");
    });
    rt.on(ann, hearing("b"));
    rt.send(ann, Number{1});
    rt.send(ann, Number{2});
    rt.update(0s);
    EXPECT_THAT(log, ElementsAre("a@0", "b 1@0", "b 2@0"));
}

TEST_F(Handlers, AddedOrRemovedDuringADeliveryMissIt) {
    Handle removed;
    rt.on(ann, [&](Context& ctx, Number) {
        if (ctx.cancel(removed)) ctx.on(ann, hearing("added"));
    });
    removed = rt.on(ann, hearing("removed"));
    rt.on(ann, hearing("kept"));
    rt.deliver(ann, Number{1});
    rt.deliver(ann, Number{2});
    EXPECT_THAT(log, ElementsAre("kept 1@0", "kept 2@0", "added 2@0"));
}

TEST_F(Handlers, MayDestroyTheirReceiverFromANestedDelivery) {
    rt.on(ann, [this, held = farewell(noting("freed"))](Context& ctx, Number number) {
        number.value == 0 ? ctx.destroy(ann) : ctx.deliver(ann, Number{number.value - 1});
        note("back");
    });
    rt.on(ann, hearing("never"));
    EXPECT_TRUE(rt.deliver(ann, Number{1}));
    EXPECT_THAT(log, ElementsAre("back@0", "back@0", "freed@0"));
}

TEST_F(Handlers, WhilePausedHoldTheirMessagesInOrder) {
    const Handle paused = rt.on(ann, [this](Context& ctx, const Text& message) {
        note(message.text + (ctx.envelope().from == bob ? " from bob" : ""));
        if (message.text == "a") ctx.pause();
    });
    rt.pause(paused);
    rt.send(ann, Text{"a"}, {.from = bob});
    rt.send(ann, Text{"b"});
    rt.send(ann, Text{"c"});
    EXPECT_EQ(rt.update(1s).handled, 3U);
    rt.resume(paused);
    rt.update(1s);
    rt.send(ann, Text{"d"});
    rt.resume(paused);
    rt.update(1s);
    EXPECT_THAT(log, ElementsAre("a from bob@1000", "b@2000", "c@2000", "d@2000"));
}

TEST_F(Handlers, SubscriptionsEndWithTheirOwnerAndMaySkipTheSender) {
    rt.subscribe(hearing("ann"), {.owner = ann});
    rt.subscribe(hearing("bob"), {.owner = bob});
    rt.on(bob, hearing("not a subscription"));
    rt.publish(Number{1}, {.from = ann, .skip_sender = true});
    rt.publish(Number{2}, {.from = ann});
    rt.publish(Text{});
    EXPECT_EQ(rt.update(0s).unhandled, 1U);
    rt.publish(Number{3});
    rt.destroy(bob);
    rt.update(0s);
    EXPECT_THAT(log, ElementsAre("bob 1@0", "ann 2@0", "bob 2@0", "ann 3@0"));
}

TEST_F(Pending, CanBeTakenBackUntilItArrives) {
    const MessageId old = rt.send(ann, farewell(noting("freed")), {.after = 1s});
    EXPECT_TRUE(rt.pending(old));
    EXPECT_TRUE(rt.cancel(old));
    EXPECT_THAT(log, ElementsAre("freed@0"));
    const MessageId fresh = rt.send(ann, Number{}, {.after = 1s});
    EXPECT_FALSE(rt.pending(old) || rt.cancel(old));
    rt.on(ann, [&](Context& ctx, Number) { EXPECT_FALSE(ctx.cancel(fresh)); });
    const tc::UpdateReport report = rt.update(1s);
    EXPECT_EQ(report.handled, 1U);
    EXPECT_EQ(report.unhandled, 0U);
}

TEST_F(Pending, IsListedInOrderAndCancelledByType) {
    const auto list = [this] {
        std::vector<std::string> lines;
        rt.for_each_pending(ann, [&](const tc::Pending& message) {
            const Number* number = message.as<Number>();
            lines.push_back(number != nullptr ? std::to_string(number->value) : std::string(message.name));
            EXPECT_EQ(message.left, message.envelope.due - rt.now());
        });
        return lines;
    };
    rt.send(ann, Number{3}, {.after = 3s});
    rt.send(ann, Number{1}, {.after = 1s});
    rt.send(bob, Number{0}, {.after = 9s});
    EXPECT_THAT(list(), ElementsAre("1", "3"));
    rt.update(1s);
    rt.send(ann, rt.signal("bell"), {.after = 2s});
    rt.send(ann, Number{2}, {.after = 1s});
    EXPECT_THAT(list(), ElementsAre("2", "3", "bell"));
    EXPECT_EQ(rt.cancel_pending<Number>(ann), 2U);
    EXPECT_THAT(list(), ElementsAre("bell"));
    EXPECT_EQ(rt.cancel_pending(ann), 1U);
    EXPECT_EQ(rt.update(10s).unhandled, 1U);
}

TEST_F(Pending, MayChangeWhileItIsListed) {
    for (int i = 0; i < 3; ++i) rt.send(ann, Number{i});
    int calls = 0;
    rt.for_each_pending(ann, [&](const tc::Pending&) {
        ++calls;
        rt.cancel_pending(ann);
        rt.send(ann, Number{});
        rt.destroy(ann);
    });
    EXPECT_EQ(calls, 1);
    EXPECT_EQ(rt.update(0s).dropped, 1U);
}

TEST_F(Pending, IsMergedInTheWayThatIsAsked) {
    rt.on(ann, hearing("ann"));
    for (const Merge merge : {Merge::keep_first, Merge::update, Merge::restart}) {
        const MessageId first = rt.send(ann, Number{1}, {.after = 100ms, .merge = merge});
        const MessageId second = rt.send(ann, Number{2}, {.after = 200ms, .merge = merge});
        EXPECT_EQ(first == second, merge != Merge::restart);
        rt.update(1s);
    }
    EXPECT_THAT(log, ElementsAre("ann 1@100", "ann 2@1100", "ann 2@2200"));
}

TEST_F(Pending, IsMergedOnlyWithItsLike) {
    const tc::SendOptions merging{.merge = Merge::keep_first};
    rt.send(ann, Number{});
    rt.send(ann, Number{}, merging);
    rt.send(ann, Number{}, {.merge = Merge::keep_first, .merge_key = 1});
    rt.send(bob, Number{}, merging);
    rt.send(ann, Text{}, merging);
    rt.publish(Number{}, merging);
    rt.publish(Number{}, merging);
    EXPECT_EQ(rt.update(0s).unhandled, 6U);
}

TEST_F(Pending, ReplacedContentsMayTakeTheirMessageBack) {
    MessageId other;
    const MessageId first = rt.send(ann, farewell([&] {
                                        rt.cancel_pending(ann);
                                        other = rt.send(bob, Number{});
                                    }),
                                    {.merge = Merge::update});
    EXPECT_EQ(rt.send(ann, Farewell(), {.merge = Merge::update}), first);
    EXPECT_TRUE(rt.pending(other) && !rt.pending(first));
}

TEST_F(Groups, PassMessagesOnToTheirMembersOldestFirst) {
    const Entity squad = rt.create();
    EXPECT_TRUE(rt.join(squad, bob) && rt.join(squad, ann));
    EXPECT_FALSE(rt.join(squad, ann) || rt.join(squad, squad) || rt.join(squad, Entity()));
    rt.on(squad, hearing("squad"));
    rt.on(bob, hearing("bob"));
    rt.on(ann, [&](Context& ctx, Number) {
        EXPECT_EQ(ctx.envelope().group, squad);
        EXPECT_EQ(ctx.envelope().to, ann);
        note("ann");
    });
    rt.send(squad, Number{1});
    rt.send(squad, Number{2}, {.from = bob, .skip_sender = true});
    EXPECT_EQ(rt.update(0s).handled, 2U);
    EXPECT_THAT(log, ElementsAre("squad 1@0", "bob 1@0", "ann@0", "squad 2@0", "ann@0"));
}

TEST_F(Groups, LoseMembersThatLeaveOrEndAndDoNotOwnThem) {
    const Entity squad = rt.create();
    const Entity cat = rt.create();
    for (const Entity member : {ann, bob, cat}) rt.join(squad, member);
    EXPECT_TRUE(rt.leave(squad, ann));
    EXPECT_FALSE(rt.leave(squad, ann));
    rt.destroy(bob);
    rt.join(squad, ann);
    std::vector<Entity> members;
    rt.for_each_member(squad, [&](Entity member) { members.push_back(member); });
    EXPECT_THAT(members, ElementsAre(cat, ann));
    rt.destroy(squad);
    EXPECT_TRUE(rt.alive(ann) && !rt.leave(squad, ann));
}

TEST_F(Groups, MayContainEachOtherAndEndInMidDelivery) {
    rt.join(ann, bob);
    rt.join(bob, ann);
    rt.on(ann, hearing("ann"));
    rt.on(bob, hearing("bob"));
    rt.deliver(ann, Number{1});
    const Entity cat = rt.create();
    rt.join(ann, cat);
    rt.on(cat, hearing("never"));
    rt.on(bob, [this](Context& ctx, Number) { ctx.destroy(ann); });
    rt.deliver(ann, Number{2});
    EXPECT_THAT(log, ElementsAre("ann 1@0", "bob 1@0", "ann 2@0", "bob 2@0"));
}

TEST_F(Requests, SucceedWithTheFirstAnswer) {
    answer_double();
    answer_double();
    rt.on(ann, hearing("not for handlers"));
    rt.request(bob, Number{4}, hearing("answer"), {.timeout = 1s, .from = ann}).then(noting("then"));
    EXPECT_EQ(rt.update(2s).dropped, 1U);
    EXPECT_THAT(log, ElementsAre("answer 8@0", "then@0"));
}

TEST_F(Requests, CanBeAnsweredLaterButNotTooLate) {
    rt.on(bob, [](Context& ctx, Number number) {
        ctx.after(std::chrono::seconds(number.value),
                  [=, request = ctx.envelope().request](Context& later) { later.reply(request, number); });
    });
    rt.request(bob, Number{1}, hearing("answer"), {.timeout = 2s});
    const Handle late = rt.request(bob, Number{3}, hearing("answer"), {.timeout = 2s});
    EXPECT_EQ(rt.update(5s).dropped, 1U);
    EXPECT_THAT(log, ElementsAre("answer 1@1000"));
    EXPECT_EQ(rt.outcome(late), failed(Reason::timed_out));
}

TEST_F(Requests, EndWhenEitherSideIsGone) {
    const Handle from_ann = rt.request(rt.create(), Number{}, hearing("never"), {.from = ann});
    const Handle to_ann = rt.request(ann, Number{}, hearing("never"));
    rt.destroy(ann);
    rt.update(0s);
    EXPECT_EQ(rt.outcome(from_ann), cancelled(Reason::owner_ended));
    EXPECT_EQ(rt.outcome(to_ann), failed(Reason::owner_ended));
}

TEST_F(Requests, WhilePausedHoldTheirAnswerAndTheirTimeout) {
    answer_double();
    const Handle request = rt.request(bob, Number{1}, hearing("answer"), {.timeout = 1s});
    rt.pause(request);
    rt.update(5s);
    rt.resume(request);
    rt.update(5s);
    EXPECT_THAT(log, ElementsAre("answer 2@5000"));
    EXPECT_EQ(rt.status(request), tc::Status::succeeded);
}

TEST_F(Requests, AReplyToAPlainMessageGoesToItsSender) {
    answer_double();
    rt.on(ann, hearing("ann"));
    rt.send(bob, Number{1}, {.from = ann});
    rt.update(0s);
    EXPECT_THAT(log, ElementsAre("ann 2@0"));
}

TEST_F(Requests, RefuseBadArgumentsAndChangeNothing) {
    EXPECT_FALSE(rt.request(bob, Number{}, hearing("never"), {.timeout = -1s}));
    EXPECT_FALSE(rt.request(bob, tc::Signal(), hearing("never")));
    EXPECT_FALSE(rt.reply(Handle(), Number{}));
    const Handle request = rt.request(bob, Number{}, hearing("never"));
    EXPECT_FALSE(rt.reply(request, Text{}));
    EXPECT_THAT(last_message, HasSubstr("Text"));
    EXPECT_THAT(take_errors(), ElementsAre(ErrorCode::bad_time, ErrorCode::unknown_name, ErrorCode::bad_value,
                                           ErrorCode::wrong_type));
    EXPECT_EQ(rt.update(0s).cancelled, 0U);
    EXPECT_TRUE(rt.alive(request));
}

}  // namespace
}  // namespace support
