// Many messages, listeners or members in one place. Each row should cost the same for an item at any size.

#include "../harness.hpp"

namespace bench {
namespace {

struct Order {};
struct Report {};

void require_all(std::size_t done, std::size_t count) {
    require("growth", done == count, "a job did not do all its items");
}

// Pauses `work`, and resumes it a millisecond later.
void take_a_break(tc::Runtime& rt, tc::Handle work) {
    rt.pause(work);
    rt.after(1ms, [work](tc::Context& ctx) { ctx.resume(work); });
}

// Two messages come for each that is worked off.
void held(std::size_t count) {
    tc::Runtime rt;
    const tc::Entity worker = rt.create();
    std::size_t done = 0;
    rt.on(worker, [&](tc::Context& ctx, const Order& /*order*/) {
        ++done;
        take_a_break(rt, ctx.handle());
    });
    for (std::size_t i = 0; i < count; ++i) rt.send(worker, Order{}, {.after = i * 500us});
    rt.update(1000s);
    require_all(done, count);
}

// The messages of two handlers take turns, and their owner is paused after each.
void held_by_two(std::size_t count) {
    tc::Runtime rt;
    const tc::Entity worker = rt.create();
    const tc::Handle owner = rt.after(2000s, [] {});
    std::size_t done = 0;
    const auto handle = [&](const auto& /*message*/) {
        ++done;
        take_a_break(rt, owner);
    };
    rt.on(worker, [&](const Order& order) { handle(order); }, {.owner = owner});
    rt.on(worker, [&](const Report& report) { handle(report); }, {.owner = owner});
    for (std::size_t i = 0; i < count / 2; ++i) {
        rt.send(worker, Order{}, {.after = i * 1ms});
        rt.send(worker, Report{}, {.after = i * 1ms});
    }
    rt.update(1000s);
    require_all(done, count);
}

// A runtime knows at most 65,535 signals, so each has two handlers.
void signals(std::size_t count) {
    tc::Runtime rt;
    const tc::Entity entity = rt.create();
    std::size_t done = 0;
    for (std::size_t i = 0; i < count / 2; ++i) {
        const tc::Signal signal = rt.signal(std::to_string(i));
        rt.on(entity, signal, [&done] { ++done; });
        rt.on(entity, signal, [&done] { ++done; });
        rt.send(entity, signal);
    }
    rt.update(1s);
    require_all(done, count);
}

void members(std::size_t count) {
    tc::Runtime rt;
    const tc::Entity group = rt.create();
    std::vector<tc::Entity> all(count);
    for (tc::Entity& member : all) rt.join(group, member = rt.create());
    rt.deliver(group, Order{});
    std::size_t done = 0;
    for (const std::size_t i : shuffled(count)) done += rt.leave(group, all[i]) ? 1U : 0U;
    require_all(done, count);
}

void requests(std::size_t count) {
    tc::Runtime rt;
    const tc::Entity server = rt.create();
    rt.on(server, [](tc::Context& ctx, const Order& /*order*/) { ctx.reply(Report{}); });
    std::size_t done = 0;
    for (std::size_t i = 0; i < count; ++i)
        rt.request(server, Order{}, [&done](const Report& /*report*/) { ++done; }, {.timeout = 1s});
    rt.update(2s);
    require_all(done, count);
}

void merged(std::size_t count) {
    tc::Runtime rt;
    const tc::Entity entity = rt.create();
    for (std::size_t i = 0; i < 2 * count; ++i)
        rt.send(entity, Order{}, {.after = 1s, .merge = tc::Merge::restart, .merge_key = i % count});
    require_all(rt.update(2s).unhandled, count);
}

// One type is taken back again and again, while another piles up.
void taken_back(std::size_t count) {
    tc::Runtime rt;
    const tc::Entity entity = rt.create();
    std::size_t done = 0;
    for (std::size_t i = 0; i < count; ++i) {
        rt.send(entity, Order{}, {.after = 1s});
        rt.send(entity, Report{}, {.after = 1s});
        done += rt.cancel_pending<Report>(entity);
    }
    rt.update(2s);
    require_all(done, count);
}

const bool added = add_row("growth.messages", [] {
    report_growth("growth.held", held);
    report_growth("growth.held_by_two", held_by_two);
    report_growth("growth.signals", signals);
    report_growth("growth.members", members);
    report_growth("growth.requests", requests);
    report_growth("growth.merged", merged);
    report_growth("growth.taken_back", taken_back);
});

}  // namespace
}  // namespace bench
