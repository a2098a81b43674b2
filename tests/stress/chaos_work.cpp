#include "runtime/engine.hpp"
#include "stress/chaos.hpp"

namespace stress {

using tc::AnyStep;
using tc::Context;

namespace {

// A branch of a task that wins leaves what it owns to the task.
tc::Owner lasting_owner(const tc::Runtime& rt, tc::Owner owner) {
    const tc::detail::Core& core = tc::detail::Internals::core(rt);
    const tc::detail::Index branch = core.find(owner, tc::detail::KindId::branch);
    return branch != 0 ? core.id<tc::Owner>(core.work_of(branch)) : owner;
}

}  // namespace

void Chaos::start_work(tc::Controller& rt) {
    Record& record = ledger_.add();
    tc::Starter& starter = one_in(8) ? static_cast<tc::Starter&>(*any_of(scopes_)) : rt;
    const Plan plan{.starter = starter,
                    .record = record,
                    .entity = any_entity(),
                    .options = {.owner = any_owner(),
                                .clock = one_in(5) ? any_of(clocks_) : tc::Clock(),
                                .tag = one_in(6) ? "tag" : ""},
                    .token = meddling_token(&record)};
    record.owner = lasting_owner(rt_, plan.options.owner ? plan.options.owner : starter.owner());
    record.entity = plan.entity;
    record.work = start_kind(plan);
    if (!record.work) return;
    record.observer = rt_.on_end(record.work, [this, &record](Context& ctx, tc::Outcome outcome) {
        EXPECT_EQ(++record.observed, 1);
        EXPECT_EQ(outcome, ctx.outcome(record.work));
        if (one_in(3)) meddle(ctx);
    });
    if (one_in(6)) rt.chain(any_work(), record.work);
}

tc::Handle Chaos::start_kind(const Plan& plan) {
    const auto callback = [this, record = &plan.record, token = plan.token](Context& ctx) {
        meddle_from(ctx, record);
    };
    const tc::Interval interval = tc::Interval(any_time() + 10ms).times(4);
    switch (below(14)) {
        case 0: return plan.starter.after(any_time(), callback, plan.entity, plan.options);
        case 1:
            return plan.starter.every(one_in(2) ? interval : interval.without_catching_up(), callback,
                                      plan.entity, plan.options);
        case 2: return plan.starter.attach(process(&plan.record, plan.token), plan.entity, plan.options);
        case 3:
        case 4: return plan.starter.start(machine_, plan.entity, Brain{plan.token}, plan.options);
        case 5:
        case 6:
        case 7:
            return plan.starter.spawn([this, record = &plan.record,
                                       token = plan.token](Context ctx) { return task(ctx, record, 2); },
                                      plan.entity, plan.options);
        case 8:
        case 9: return start_listener(plan);
        default: return start_play(plan);
    }
}

tc::Handle Chaos::start_listener(const Plan& plan) {
    const auto heard = [this, record = &plan.record, token = plan.token](Context& ctx) {
        meddle_from(ctx, record);
    };
    const auto on_parcel = [heard](Context& ctx, const Parcel& parcel) {
        heard(ctx);
        EXPECT_GT(parcel.freed.use_count(), 0);
    };
    const auto on_ping = [heard](Context& ctx, Ping) {
        heard(ctx);
        ctx.reply(Answer{});
    };
    switch (below(6)) {
        case 0: return plan.starter.on(plan.entity, on_parcel, plan.options);
        case 1: return plan.starter.on(plan.entity, on_ping, plan.options);
        case 2:
            return plan.starter.request(
                any_entity(), Ping{}, [heard](Context& ctx, Answer) { heard(ctx); },
                {.timeout = any_time(), .from = plan.entity, .owner = plan.options.owner});
        default: plan.record.entity = {};
    }
    // A hold keeps no object, so its token is left with work that ends with it.
    const tc::Handle hold = plan.starter.hold(any_of(clocks_), one_in(2) ? 0 : 2, any_time(), plan.options);
    if (one_in(3)) {
        plan.starter.on_start(hold, [this](Context& ctx) { meddle_from(ctx); });
    }
    if (hold && one_in(2)) {
        rt_.subscribe([this, token = plan.token](Context& ctx, const Parcel&) { meddle(ctx); },
                      {.owner = hold});
        return hold;
    }
    return plan.starter.subscribe(on_parcel, plan.options);
}

support::Script Chaos::process(Record* record, Farewell token) {
    const auto last = [this, record](tc::Status status) {
        return [=, this](Context& ctx) {
            EXPECT_EQ(ctx.status(ctx.handle()), status);
            if (record != nullptr) ++record->final_hooks;
            meddle_from(ctx);
        };
    };
    return {.init =
                [this, record](Context& ctx) {
                    if (record != nullptr) ++record->inits;
                    meddle_from(ctx, record);
                },
            .update = [this, record](Context& ctx) { one_in(5) ? ctx.succeed() : meddle_from(ctx, record); },
            .success = last(tc::Status::succeeded),
            .fail = last(tc::Status::failed),
            .abort = last(tc::Status::cancelled),
            .freed = std::move(token)};
}

tc::Handle Chaos::start_play(const Plan& plan) {
    const bool timeline = one_in(2);
    const tc::PlayOptions options{.owner = plan.options.owner,
                                  .clock = plan.options.clock,
                                  .tag = plan.options.tag,
                                  .speed = one_in(4) ? 1.5 : 1,
                                  .carry_on = one_in(2),
                                  .keep = timeline && one_in(4)};
    // A step that is thrown away must not change the owner that the record expects.
    const int fuel = std::exchange(fuel_, 0);
    const AnyStep steps = step(plan, 3, timeline);
    fuel_ = fuel;
    return plan.starter.play(tc::sequence(steps, tc::call([token = plan.token] {})), plan.entity, options);
}

AnyStep Chaos::step(const Plan& plan, int depth, bool timeline) {
    if (depth == 0 || one_in(4)) return leaf(plan, timeline);
    const std::size_t choice = below(timeline ? 7 : 12);
    const std::vector steps{step(plan, depth - 1, timeline || choice == 4), step(plan, depth - 1, timeline)};
    const auto condition = [this, record = &plan.record](Context& ctx) {
        meddle_from(ctx, record);
        return one_in(2);
    };
    switch (choice) {
        case 0:
        case 1: return tc::sequence_of(steps);
        case 2:
        case 3: return tc::parallel_of(steps);
        case 4: return tc::repeat(steps[0], 3, static_cast<tc::RepeatMode>(below(3)));
        case 5: return tc::repeat_forever(tc::sequence(steps[0], tc::wait(30ms)));
        case 6: return steps[0].on(any_entity());
        case 7: return tc::race_of(steps);
        case 8: return tc::fallback_of(steps);
        case 9: return steps[0].timeout(any_time());
        case 10: return tc::repeat_until(steps[0], condition);
        default: return tc::if_else(condition, steps[0], steps[1]);
    }
}

AnyStep Chaos::leaf(const Plan& plan, bool timeline) {
    const tc::Property<float> property = any_of(properties_);
    const auto ask = [this, record = &plan.record](Context& ctx) {
        meddle_from(ctx, record);
        return one_in(2);
    };
    switch (below(timeline ? 9 : 15)) {
        case 0: return tc::wait(any_time());
        case 1: return tc::to(property, 5).over(any_time());
        case 2: return tc::by(property, 1).at_speed(20);
        case 3: return tc::punch(property, 1).over(any_time());
        case 4: return tc::send(Ping{});
        case 5: return tc::mark("mark");
        case 6:
        case 7:
        case 8: return tc::call([ask](Context& ctx) { ask(ctx); });
        case 9: return tc::wait_for([ask](Context& ctx, Ping) { return ask(ctx); });
        case 10: return tc::wait_until(ask);
        case 11: return tc::spring(property, 2, {.frequency = 20});
        case 12: return tc::follow(property, any_entity()).over(any_time() + 10ms);
        case 13:
            return tc::follow(property, [ask](Context& ctx) { return ask(ctx) ? 1.0F : 2.0F; }).over(50ms);
        default: {
            const auto hook = [this](Context& ctx) { meddle_from(ctx); };
            return tc::process(support::Script{hook, hook, hook, hook, hook, meddling_token()});
        }
    }
}

tc::Task<> Chaos::task(Context ctx, const Record* record, int depth) {
    const Farewell local = meddling_token();
    const auto filter = [&](Context& asked, Ping) {
        meddle_from(asked, record);
        return one_in(2);
    };
    // It is first asked as the task suspends, which may just have paused itself.
    const auto ask = [&](Context& asked) {
        meddle_from(asked);
        return one_in(2);
    };
    while (!one_in(5)) {
        const tc::Duration time = any_time();
        const tc::Handle other = any_work();
        const std::size_t choice = other == ctx.handle() ? 0 : below(depth > 0 ? 12 : 8);
        if (choice == 0) co_await time;
        if (choice == 1) co_await ctx.frames(1);
        if (choice == 2) co_await ctx.wait_until(ask, time);
        if (choice == 3) co_await ctx.receive<Ping>(filter, time * 4);
        if (choice == 4) co_await ctx.receive<Parcel>(time * 4);
        if (choice == 5) co_await ctx.request<Answer>(any_entity(), Ping{}, time);
        if (choice == 6) co_await tc::any(other, time);
        if (choice == 7) co_await tc::to(any_of(properties_), 1).over(time);
        if (choice == 8) co_await task(ctx, record, depth - 1);
        if (choice == 9) co_await tc::any(task(ctx, record, depth - 1), task(ctx, record, depth - 1));
        if (choice == 10) co_await tc::all(task(ctx, record, depth - 1), task(ctx, record, depth - 1));
        if (choice == 11) co_await tc::any(ctx.attach(process(nullptr, meddling_token())), time);
        meddle_from(ctx, record);
    }
}

tc::Machine Chaos::define_machine() {
    const tc::Chart chart = rt_.chart<Brain>("brain");
    const auto hook = [this](Context& ctx) { meddle_from(ctx); };
    const auto guard = [this](Context& ctx) {
        meddle_from(ctx);
        return one_in(2);
    };
    const auto add = [&](const tc::State& parent, const char* name) {
        const auto enter = [=, this](Context& ctx) {
            ledger_.entered(ctx.handle(), name);
            meddle_from(ctx);
        };
        const auto exit = [=, this](Context& ctx) {
            ledger_.exited(ctx.handle(), name);
            meddle_from(ctx);
        };
        return parent.state(name).enter(enter).exit(exit);
    };
    chart.root().on([guard](Context& ctx, Ping) { return guard(ctx); });
    add(chart.root(), "idle")
        .defer<Parcel>()
        .update(hook)
        .on<Ping>()
        .only_if(guard)
        .run(hook)
        .to("past")
        .after(one_in(2) ? 40ms : 30ms)
        .to("busy");
    const tc::State busy = add(chart.root(), "busy").parallel();
    busy.state("past").history(tc::History::deep).initial("l2");
    busy.on<Parcel>().only_if(guard).push("task").after(300ms).to("done");
    // Each definition differs from the last, in what it has and in what its bodies play.
    if (one_in(2)) busy.play(tc::sequence(tc::wait(any_time()), tc::call(hook), tc::wait(1s)));
    if (one_in(2))
        add(busy, "spare").after([this](Context& ctx) { return meddle_from(ctx), any_time(); }).run(hook);
    if (one_in(3))
        busy.always().only_if([=, this](Context& ctx) { return guard(ctx) && one_in(4); }).to("idle");
    const tc::State left = add(busy, "left");
    add(left, "l1")
        .play(tc::sequence(tc::by(properties_[1], 1).over(30ms), tc::call(hook)))
        .on_success()
        .to("l2")
        .on_fail()
        .to("idle");
    add(left, "l2").attach(process(nullptr, {})).on_success().to("l1").on<Ping>().to("l1");
    const tc::State right = add(busy, "right");
    add(right, "r1").defer<Ping>().when([=, this](Context& ctx) { return guard(ctx) && one_in(3); }).to("r2");
    add(right, "r2").update(hook).on<Ping>().run(hook).to("r1").after(50ms).back();
    add(chart.root(), "task")
        .spawn([this](Context ctx) { return task(ctx, nullptr, 1); })
        .on_success()
        .pop()
        .on_fail()
        .to("idle");
    add(chart.root(), "done").final();
    return rt_.define(chart);
}

}  // namespace stress
