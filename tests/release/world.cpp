#include "world.hpp"

#include "callbacks.hpp"

#include <stdexcept>

namespace release {

void Data::visit(tc::Visitor& v) {
    v("dice", dice.state)("bodies", bodies)("entities", entities)("clocks", clocks)("work", work)("plays",
                                                                                                  plays);
    v("messages", messages)("crowd_work", crowd_work)("crowd_messages", crowd_messages);
    v("unanswered", unanswered)("tags", tags);
}

tc::Config World::configure(std::uint64_t seed, Features without) {
    dice.state = Dice{seed}.bits();
    for (std::size_t i = 0; i < feature_rows.size(); ++i)
        features_[i] = dice.below(100) < feature_rows[i].percent;
    features_ &= ~without;
    // A world that reloads itself has only what can be saved.
    if (has(reloads)) features_.reset(bit(lambdas)).reset(bit(pointers)).reset(bit(tasks));
    if (has(reloads) && !has(reloads_of_redefined)) features_.reset(bit(redefinition));
    if (has(reloads) && !has(scopes_after_reloads)) features_.reset(bit(scopes));

    // A coarse grid makes many things due at one instant.
    grid_ =
        dice.among<tc::Duration>({5ms, 10ms, 25ms, 50ms, tc::Duration::frame(60), tc::Duration::frame(32)});
    pace_ = dice.between(2, 8);
    const int bodies = has(crowds) ? dice.between(40, 300) : dice.between(2, 10);
    data.bodies.resize(static_cast<std::size_t>(bodies));
    data.entities.resize(data.bodies.size());
    data.clocks.resize(has(many_clocks) ? 8 + dice.index(40) : 1 + dice.index(4));
    printed_ = data.bodies;

    // Even the longer limit is far below the default, which keeps the output of an accidental loop short.
    const auto depth = static_cast<std::uint32_t>(has(runaways) ? dice.between(3, 20) : 200);
    const std::uint32_t total = sometimes(runaways, 2) ? 10U : 5000U;
    return {.game = this, .seed = seed, .max_chain_depth = depth, .max_chain_total = total};
}

World::World(std::uint64_t seed, Features without) : rt(configure(seed, without)) {
    put("features");
    for (std::size_t i = 0; i < feature_rows.size(); ++i) {
        if (features_[i]) put(feature_rows[i].name);
    }
    end_line();

    if (has(tracer)) rt.add_tracer(*this);
    if (has(scopes)) scope.emplace(rt);
    define_callbacks(*this);
    define_properties(*this);
    define_tasks(*this);
    define_actions(*this);
    for (std::size_t i = 0; has(machines) && i < defined_machines.size(); ++i) define_chart(*this, i);
}

World::~World() {
    print("teardown");
    // Only contexts may be used while the runtime is destroyed.
    features_.reset();
}

void World::populate() {
    for (tc::Clock& clock : data.clocks) {
        if (has(clocks)) make_clock(*this, rt, clock);
    }
    for (std::size_t key = 0; key < data.entities.size(); ++key) make_entity(*this, rt, key);
}

void World::trace(const tc::Event& event) noexcept {
    // The wording of errors and the spelling of unnamed types may change.
    const bool stable =
        event.kind != tc::EventKind::error && event.name.find_first_of("<(:") == event.name.npos;
    print("trace", event.kind, stable ? event.name : "", event.entity, event.from, event.work, event.outcome,
          event.time);
}

// ---- Choices

tc::Duration World::some_time() {
    if (dice.one_in(12)) return {};
    if (sometimes(long_times, 8)) return grid_ * dice.below(dice.among({200, 2000, 20'000}));
    if (sometimes(odd_times, 4))
        return tc::Duration::from_flicks(dice.below(dice.among({9, 300'000'000})) + 1);
    return grid_ * dice.between(1, 16);
}

tc::Duration World::some_frame() {
    if (sometimes(long_times, 20)) return grid_ * dice.below(dice.among({100, 400, 3000}));
    if (sometimes(odd_times, 3)) return tc::Duration::from_flicks(dice.below(60'000'000));
    return grid_ * dice.among({0, 1, 1, 1, 1, 2, 2, 3, 7});
}

tc::Entity World::some_entity() {
    // In a crowd, a few entities still get enough for things to collide.
    return dice.one_in(2) ? dice.any(data.entities) : data.entities[dice.index(2)];
}

tc::Clock World::some_clock() {
    return dice.any(data.clocks);
}

tc::Handle World::some_work() {
    return dice.one_in(3) ? dice.any(data.plays) : dice.any(data.work);
}

tc::Options World::some_options() {
    tc::Options options;
    if (sometimes(owners, 6)) options.owner = some_work();
    if (sometimes(owners, 8)) options.owner = some_entity();
    if (sometimes(owners, 20)) options.owner = some_clock();
    if (sometimes(clocks, 4)) options.clock = some_clock();
    if (sometimes(selections, 3)) options.tag = dice.among({"red", "blue"});
    return options;
}

void World::started(std::string_view what, tc::Handle work) {
    print(what, work);
    dice.any(data.work) = work;
}

// ---- Acting

void World::act(tc::Controller& caller) {
    // A choice that the world lacks is made again, so that a world with few features is as busy as any.
    for (int tries = 0; tries < 8; ++tries) {
        const int choice = dice.below(100);
        if (choice < 6) return act_on_entities(*this, caller);
        if (choice < 14) {
            if (has(clocks)) return act_on_clocks(*this, caller);
        } else if (choice < 38) {
            if (has(messages)) return act_on_messages(*this, caller);
        } else if (choice < 56) {
            if (has(actions)) return started("play", start_play(*this, caller, some_entity()));
        } else if (choice < 66) {
            if (has(actions)) return control_play(*this, caller);
        } else if (choice < 73) {
            if (has(machines)) return act_on_machines(*this, caller);
        } else if (choice < 80) {
            if (has(timers)) return start_timer(*this, caller);
        } else if (choice < 84) {
            if (has(processes)) return start_process(*this, caller);
        } else if (choice < 88) {
            if (!has(tasks) && !has(restarting_tasks)) continue;
            const tc::Entity entity = some_entity();
            return started("spawn", start_task(*this, caller, entity, some_options()));
        } else if (choice < 98) {
            return control_work(*this, caller);
        } else if (choice < 99) {
            if (has(runaways)) return start_runaway(*this, caller);
        } else if (has(mistakes)) {
            return make_mistake(*this, caller);
        }
    }
}

void World::called(tc::Context& ctx) {
    for (const tc::Duration time : {ctx.now(), ctx.now(ctx.root_clock())}) put(time);
    put(ctx.entity());
    put(ctx.key());
    put(ctx.handle());
    // Asking for the owner may make a node for a state, so some worlds never ask.
    if (has(owners)) put(ctx.owner());
    if (ctx.skipping()) put("skipping");
    if (const tc::Envelope envelope = ctx.envelope(); envelope.to || envelope.from || envelope.due != 0s)
        put(envelope);
    if (sometimes(random_draws, 3)) put(ctx.random().bits());
    end_line();

    if (has(actions) && sometimes(exact_values, 2)) print_exact_value(*this, ctx, ctx.entity());
    if (sometimes(cues, 8)) ctx.cue(Small{tag()});
    // What repeats without end on a fast clock would fill the output.
    if (--calls_left_ < 0 && has(long_times)) ctx.cancel(ctx.handle());
    if (meddles_left_ > 0 && sometimes(meddling, 4)) meddle(ctx);
    if (sometimes(throwing, 60)) throw std::runtime_error("thrown on purpose");
}

void World::meddle(tc::Context& ctx) {
    --meddles_left_;
    const tc::Handle self = ctx.handle();
    switch (dice.below(30)) {
        case 0: return ctx.succeed();
        case 1: return ctx.fail();
        case 2:
            if (has(cancels)) print("cancel_self", ctx.cancel(self));
            return;
        case 3:
            if (has(destruction)) print("destroy_self", ctx.destroy(ctx.entity()));
            return;
        case 4:
            if (has(pauses)) ctx.pause();
            [[fallthrough]];
        case 5: dice.any(data.work) = self; return control_work(*this, ctx);
        case 6:
        case 7: dice.any(data.plays) = self; return control_play(*this, ctx);
        case 8:
        case 9:
        case 10: return change_own_state(*this, ctx);
        case 11:
        case 12: return print("send_self", send_message(*this, ctx, ctx.entity(), {}));
        case 13:
            if (has(actions)) started("play_self", start_play(*this, ctx, ctx.entity()));
            return;
        case 14: return ctx.mark("meddled");
        default: act(ctx);
    }
}

void World::rewind() {
    rewinding = true;
    if (sometimes(snapshots, 6)) {
        const tc::Result result = rt.snapshot(snapshot);
        print("snapshot", result.code);
        if (result) snapshot_data_ = data;
    } else if (!snapshot.empty() && sometimes(snapshots, 10)) {
        const tc::Result result = rt.restore(snapshot);
        print("restore", result.code);
        // The dice go on, so that the world takes another course.
        snapshot_data_.dice = dice;
        if (result) data = snapshot_data_;
    } else if (sometimes(reloads, 15)) {
        std::vector<std::byte> bytes;
        const tc::Result result = rt.save(bytes, data);
        print("save", result.code);
        if (result) load(bytes);
    }
    rewinding = false;
}

void World::load(std::span<const std::byte> bytes) {
    // A chart that was defined again before the save may have other states now.
    const tc::LoadReport report = rt.load(bytes, data, tc::OnMismatch::drop);
    print("load", report.code, report.losses.size());
    for (const tc::Loss& loss : report.losses) print("loss", loss.restarted, loss.work, loss.entity);
}

void World::step() {
    meddles_left_ = 12;
    calls_left_ = has(crowds) ? 5000 : 500;
    for (int count = dice.below(pace_ + 1); count > 0; --count) act(rt);
    if (sometimes(crowds, 4)) act_on_crowds(*this);
    if (has(machines) && sometimes(redefinition, 20))
        define_chart(*this, dice.index(defined_machines.size()));
    if (sometimes(scopes, 25)) scope.emplace(rt, some_clock());
    if (sometimes(null_accessors, 6)) dice.any(data.bodies).missing ^= true;
    // The game may write an animated field too.
    if (dice.one_in(12)) data.bodies[0].x = static_cast<float>(dice.below(9));
    rewind();

    tc::Duration dt = some_frame();
    if (sometimes(next_due, 2)) {
        const std::optional<tc::Duration> due = rt.next_due();
        print("next_due", due);
        if (due && *due >= rt.now() && *due - rt.now() < 2s && dice.one_in(3)) dt = *due - rt.now();
    }
    print("update", dt);
    const tc::UpdateReport report = rt.update(dt);
    print("updated", rt.now(), report.succeeded, report.failed, report.cancelled, report.handled,
          report.unhandled, report.dropped);
    print_changed_fields(data.bodies, printed_);
    print_state(*this);
}

}  // namespace release
