#include "stress/chaos.hpp"

#include "runtime/engine.hpp"

#include <cstdlib>
#include <stdexcept>

namespace stress {

using tc::ErrorCode;

Chaos::Chaos(unsigned seed)
    : random_(seed),
      owned_(std::make_unique<tc::Runtime>(
          tc::Config{.memory = &memory_, .seed = seed, .max_chain_depth = seed % 4 == 0 ? 4U : 100U})),
      rt_(*owned_) {
    if (seed % 3 != 0) rt_.add_tracer(ledger_);
    rt_.on_error([this](tc::Context& ctx, const tc::Error& error) {
        static constexpr std::array provoked{
            ErrorCode::wrong_kind, ErrorCode::wrong_state, ErrorCode::not_a_timeline, ErrorCode::needs_entity,
            ErrorCode::runaway,    ErrorCode::exception,   ErrorCode::inside_callback};
        EXPECT_THAT(provoked, testing::Contains(error.code)) << error.message;
        in_error_hook_ = true;
        meddle(ctx);
        in_error_hook_ = false;
    });
    rt_.on_mark([this](tc::Context& ctx) { meddle_from(ctx); });
    properties_[0] =
        rt_.property<float>("direct", [this](tc::Key key) { return bodies_[key].fields.data(); });
    properties_[1] = rt_.property<float>(
        "checked", [this](tc::Key key) { return bodies_[key].fields[1]; },
        [this](tc::Key key, float value) {
            EXPECT_FALSE(bodies_[key].gone) << "an entity was written to after its end";
            bodies_[key].fields[1] = value;
        });
    machine_ = define_machine();
    for (tc::Clock& clock : clocks_) clock = rt_.create_clock();
    for (std::optional<tc::Scope>& scope : scopes_) scope.emplace(rt_);
    for (int i = 0; i < 20; ++i) replace_owner(rt_);
}

std::size_t Chaos::play(int frames) {
    for (int frame = 0; frame < frames && !testing::Test::HasFailure(); ++frame) {
        fuel_ = 60;
        for (int i = 0; i < 3; ++i) {
            replace_owner(rt_);
            start_work(rt_);
            meddle(rt_);
            ledger_.check_at_rest(rt_);
        }
        rt_.update(any_time());
        ledger_.check_at_rest(rt_);
        ledger_.check_observers(rt_);
    }
    if (one_in(2)) {
        fuel_ = 0;
        rt_.cancel_all(tc::Select().of(tc::WorkKind::any));
        for (const Body& body : bodies_) rt_.destroy(body.entity);
        for (const tc::Clock clock : clocks_) rt_.destroy(clock);
        for (std::optional<tc::Scope>& scope : scopes_) scope->cancel();
        EXPECT_EQ(tc::detail::Internals::core(rt_).state.nodes.live, 0U) << "a node was never released";
    }
    fuel_ = 60;
    owned_.reset();
    ledger_.check_closed();
    EXPECT_EQ(parcels_, 0);
    return ledger_.total();
}

tc::Handle Chaos::any_work() {
    return ledger_.open().empty() ? tc::Handle() : any_of(ledger_.open())->work;
}

tc::Owner Chaos::any_owner() {
    switch (below(8)) {
        case 0: return any_entity();
        case 1: return any_of(clocks_);
        case 2: return any_of(scopes_)->owner();
        case 3: return rt_.root_owner();
        case 4: return any_work();
        default: return {};
    }
}

// The ledger's observers are listeners without an entity, so no selection has them.
tc::Select Chaos::any_selection() {
    switch (below(6)) {
        case 0: return tc::Select(any_entity()).of(tc::WorkKind::any);
        case 1: return tc::owned_by(any_owner());
        case 2: return tc::tagged("tag");
        default: return any_entity();
    }
}

Farewell Chaos::meddling_token(Record* record) {
    ++parcels_;
    return support::farewell([this, record] {
        --parcels_;
        if (record != nullptr) record->freed = true;
        if (one_in(2)) meddle(rt_);
    });
}

void Chaos::meddle(tc::Controller& rt) {
    for (const tc::Key key : keys_) bodies_[key].gone = !rt.alive(bodies_[key].entity);
    while (fuel_ > 0 && !one_in(3)) {
        --fuel_;
        if (in_error_hook_) {
            end_something(rt);
            continue;
        }
        switch (below(16)) {
            case 0: end_something(rt); break;
            case 1: replace_owner(rt); break;
            case 2: control_time(rt); break;
            case 3: control_machine(rt); break;
            case 4:
            case 5: control_work(rt); break;
            case 6:
            case 7: control_play(rt); break;
            case 8:
            case 9:
            case 10: communicate(rt); break;
            default: start_work(rt);
        }
    }
}

// With a record, the callback is one that only running work gets.
void Chaos::meddle_from(tc::Context& ctx, const Record* record) {
    if (record != nullptr) Ledger::check_running(ctx, *record);
    if (fuel_ > 0 && !in_error_hook_) {
        switch (below(60)) {
            case 0: ctx.succeed(); break;
            case 1: ctx.fail(); break;
            case 2: ctx.cancel(ctx.handle()); break;
            case 3: ctx.pause(); break;
            case 4: ctx.destroy(ctx.entity()); break;
            case 5: ctx.sleep(any_time()); break;
            case 6: ctx.finish(ctx.handle()); break;
            case 7: ctx.seek(ctx.handle(), any_time()); break;
            case 8: ctx.set_speed(ctx.handle(), 2); break;
            case 9: rt_.update(1s); break;
#ifdef __cpp_exceptions
            case 10: throw std::runtime_error("chaos");
#endif
            default: break;
        }
    }
    meddle(ctx);
}

void Chaos::replace_owner(tc::Controller& rt) {
    const tc::Owner owner = one_in(2) ? any_owner() : rt.root_owner();
    const tc::Clock parent = one_in(2) ? any_of(clocks_) : tc::Clock();
    if (tc::Clock& clock = any_of(clocks_); !rt.alive(clock)) {
        clock = rt.create_clock({.parent = parent, .owner = owner});
    }
    if (tc::Key& key = any_of(keys_); !rt.alive(bodies_[key].entity)) {
        bodies_[key].gone = true;
        key = bodies_.size();
        bodies_.push_back({.entity = rt.create({.key = key, .owner = owner, .clock = parent})});
    }
}

void Chaos::end_something(tc::Controller& rt) {
    const tc::When when = one_in(4) ? tc::When::next_update : tc::When::now;
    switch (below(12)) {
        case 0: rt.destroy(any_entity()); break;
        case 1: one_in(3) && rt.destroy(any_of(clocks_)); break;
        case 2: rt.cancel_all(any_selection(), when); break;
        case 3: any_of(scopes_)->cancel(); break;
        case 4:
            *any_of(scopes_) = one_in(2)
                                   ? tc::Scope(rt, {.name = one_in(2) ? "level" : "", .transient = one_in(4)})
                                   : tc::Scope(std::move(*scopes_[0]));
            break;
        case 5: rt.cancel(any_of(messages_)); break;
        case 6: rt.cancel_pending(any_entity()); break;
        default: rt.cancel(any_work(), when);
    }
}

void Chaos::control_work(tc::Controller& rt) {
    const tc::Handle work = any_work();
    switch (below(10)) {
        case 0: rt.pause_all(any_selection()); break;
        case 1: rt.resume_all(tc::Select().of(tc::WorkKind::any)); break;
        case 2: rt.set_speed(work, one_in(2) ? 0.5 : 1.7); break;
        case 3: rt.chain(work, any_work()); break;
        case 4: rt.append(work, rt.detach(any_work())); break;
        case 5: rt.resume(rt.detach(work)); break;
        case 6: rt.pause(work); break;
        default: rt.resume(work);
    }
}

void Chaos::control_time(tc::Controller& rt) {
    const tc::Clock clock = any_of(clocks_);
    switch (below(5)) {
        case 0: rt.pause(clock); break;
        case 1: rt.advance(clock, any_time()); break;
        case 2: rt.set_scale(clock, 0.3 * static_cast<double>(below(8))); break;
        default: rt.resume(clock);
    }
}

void Chaos::control_play(tc::Controller& rt) {
    const tc::Handle play = any_work();
    const tc::Property<float> property = any_of(properties_);
    switch (below(8)) {
        case 0: rt.finish(play); break;
        case 1: rt.finish_all(any_selection()); break;
        case 2: rt.reverse(play); break;
        case 3: rt.retarget(play, property, 3); break;
        case 4: rt.set(any_entity(), property, 1); break;
        case 5: EXPECT_TRUE(std::isfinite(rt.value(any_entity(), property))); break;
        case 6:
            EXPECT_THAT(rt.progress(play).value_or(0), testing::AllOf(testing::Ge(0), testing::Le(1)));
            break;
        default: rt.seek(play, any_time());
    }
}

void Chaos::control_machine(tc::Controller& rt) {
    const tc::Entity entity = any_entity();
    switch (below(7)) {
        case 5: define_machine(); break;
        case 6: rt_.restart_changed_bodies(); break;
        case 0: rt.go_back(entity); break;
        case 1: rt.push_state(entity, any_of(states)); break;
        case 2: rt.pop_state(entity); break;
        default: rt.change_to(entity, any_of(states));
    }
}

tc::StandingListener Chaos::add_listener() {
    return rt_.add_listener(
        [this, token = meddling_token()](tc::Context& ctx, const Ping& /*ping*/) { meddle(ctx); });
}

void Chaos::communicate(tc::Controller& rt) {
    const tc::Entity entity = any_entity();
    const Ping ping{static_cast<int>(below(4))};
    const tc::SendOptions options{
        .after = any_time(), .merge = static_cast<tc::Merge>(below(4)), .skip_sender = one_in(2)};
    tc::MessageId& message = any_of(messages_);
    switch (below(14)) {
        case 12: rt_.remove_listener(std::exchange(any_of(listeners_), add_listener())); break;
        case 13:
            rt.after_update([this](tc::Runtime& runtime) { meddle(runtime), runtime.update(0s); });
            break;
        case 0: rt.join(entity, any_entity()); break;
        case 1: rt.leave(entity, any_entity()); break;
        case 2: message = rt.publish(Parcel{meddling_token()}, options); break;
        case 3: rt.deliver(entity, Parcel{meddling_token()}); break;
        case 4: rt.for_each_pending(entity, [&](const tc::Pending&) { meddle(rt); }); break;
        case 5: rt.for_each_member(entity, [&](tc::Entity) { meddle(rt); }); break;
        case 6:
        case 7: rt.deliver(entity, ping); break;
        case 8:
        case 9: message = rt.send(entity, Parcel{meddling_token()}, options); break;
        default: message = rt.send(entity, ping, options);
    }
}

// TACTUS_STRESS_SEEDS=FIRST-LAST runs other seeds, such as 1-20000.
TEST(Chaos, BreaksNoRule) {
    unsigned long first = 1;
    unsigned long last = 30;
    if (const char* range = std::getenv("TACTUS_STRESS_SEEDS")) {
        char* rest = nullptr;
        first = std::strtoul(range, &rest, 10);
        last = *rest == '-' ? std::strtoul(rest + 1, nullptr, 10) : first;
    }
    ASSERT_LE(first, last);
    for (unsigned long seed = first; seed <= last && !HasFailure(); ++seed) {
        SCOPED_TRACE("seed " + std::to_string(seed));
        EXPECT_GT(Chaos(static_cast<unsigned>(seed)).play(60), 180U);
    }
}

}  // namespace stress
