// Entities, timers, processes, chains, and the verbs that all work has.

#include "callbacks.hpp"

#include <limits>
#include <utility>

namespace release {
namespace {

// Tells when the runtime destroys a callback. Copies are silent, since their number is the library's affair.
class Witness {
public:
    Witness(World& world, int tag) : world_(&world), tag_(tag) {}
    Witness(const Witness& other) : tag_(other.tag_) {}
    Witness(Witness&& other) noexcept : world_(std::exchange(other.world_, nullptr)), tag_(other.tag_) {}
    ~Witness() {
        if (world_ != nullptr && !world_->rewinding) print("destroyed", tag_);
    }

    [[nodiscard]] int tag() const { return tag_; }

private:
    World* world_ = nullptr;
    int tag_;
};

template <class F>
void with_callback(World& w, F function) {
    const int tag = w.tag();
    if (w.sometimes(lambdas, 4)) return function([tag] { print("plain", tag); });
    if (w.sometimes(lambdas, 4)) {
        return function([witness = Witness(w, tag), ballast = std::array<int, 24>{tag}](tc::Context& ctx) {
            Tagged{witness.tag()}.report(ctx, "large", ballast[0]);
        });
    }
    if (w.dice.one_in(5)) return function(w.named_note);
    function(Note{{tag}});
}

tc::Select some_selection(World& w) {
    tc::Select select;
    if (!w.dice.one_in(4)) select = tc::Select(w.some_entity());
    if (w.dice.one_in(8)) select = tc::owned_by(w.some_work());
    if (w.dice.one_in(3)) select = select.tagged("red");
    if (w.dice.one_in(3)) select = select.of(static_cast<tc::WorkKind>(w.dice.between(1, 255)));
    return select;
}

void control_selection(World& w, tc::Controller& caller) {
    const tc::Select select = some_selection(w);
    if (w.sometimes(cancels, 4)) {
        const tc::When when = w.dice.among({tc::When::now, tc::When::next_update});
        return print("cancel_all", caller.cancel_all(select, when));
    }
    if (w.sometimes(pauses, 3)) return print("pause_all", caller.pause_all(select));
    if (w.sometimes(finishing, 3)) return print("finish_all", caller.finish_all(select));
    print("count", caller.count(select));
}

void control_chain(World& w, tc::Controller& caller, tc::Handle work) {
    if (w.dice.one_in(3)) return w.started("detach", caller.detach(work));
    const tc::Duration delay = w.some_time();
    const tc::Handle successor = w.dice.one_in(6) ? w.some_work() : caller.after(delay, Note{{w.tag()}});
    const bool chained = w.dice.one_in(2) ? caller.chain(work, successor) : caller.append(work, successor);
    print("chain", work, successor, chained, caller.next(work));
}

}  // namespace

void make_entity(World& w, tc::Controller& caller, std::size_t key) {
    tc::EntityOptions options{.name = key % 3 == 0 ? "named" : "", .key = key};
    if (w.sometimes(owners, 6)) options.owner = w.some_entity();
    if (w.sometimes(clocks, 2)) options.clock = w.some_clock();
    const tc::Entity entity = caller.create(options);
    w.data.entities[key] = entity;
    print("create", key, entity, caller.clock_of(entity));
    for (int count = w.has(messages) ? w.dice.among({0, 1, 1, 1, 2, 4}) : 0; count > 0; --count)
        listen(w, caller, entity);
    if (w.sometimes(machines, w.has(crowds) ? 8 : 2)) start_machine(w, caller, entity);
}

void act_on_entities(World& w, tc::Controller& caller) {
    for (std::size_t key = 0; key < w.data.entities.size(); ++key) {
        if (!caller.alive(w.data.entities[key])) return make_entity(w, caller, key);
    }
    if (!w.sometimes(destruction, 2)) return;
    const tc::Entity entity = w.some_entity();
    print("destroy", entity, caller.destroy(entity));
}

tc::Starter& some_starter(World& w, tc::Controller& caller) {
    if (w.scope && w.sometimes(scopes, 4)) return *w.scope;
    return caller;
}

void follow_up(World& w, const tc::Started& work) {
    if (w.sometimes(observers, 4)) work.on_end(Ended{{w.tag()}});
    if (w.sometimes(observers, 8)) work.on_start(Note{{w.tag()}});
    if (!w.sometimes(chains, 4)) return;
    const tc::Started next = w.sometimes(actions, 2)     ? work.then(some_step(w, 1, false))
                             : w.sometimes(processes, 2) ? work.then(Worker{{w.tag()}, 1})
                                                         : work.then(Note{{w.tag()}});
    w.started("then", next);
    follow_up(w, next);
}

void start_timer(World& w, tc::Controller& caller) {
    tc::Starter& starter = some_starter(w, caller);
    const tc::Entity entity = w.dice.one_in(4) ? tc::Entity() : w.some_entity();
    const tc::Options options = w.some_options();
    const tc::Duration time = w.some_time();
    tc::Interval interval(time < 1ms ? tc::Duration(20ms) : time);
    if (!w.dice.one_in(5)) interval = interval.times(w.dice.between(1, 6));
    if (w.dice.one_in(4)) interval = interval.without_catching_up();
    with_callback(w, [&](auto callback) {
        const tc::Started timer = w.dice.one_in(3)
                                      ? starter.every(interval, std::move(callback), entity, options)
                                      : starter.after(time, std::move(callback), entity, options);
        w.started("timer", timer);
        follow_up(w, timer);
    });
}

void start_process(World& w, tc::Controller& caller) {
    tc::Starter& starter = some_starter(w, caller);
    const tc::Entity entity = w.dice.one_in(4) ? tc::Entity() : w.some_entity();
    const tc::Options options = w.some_options();
    const tc::Started process = w.dice.one_in(2)
                                    ? starter.attach(Worker{{w.tag()}, w.dice.below(8)}, entity, options)
                                    : starter.attach(Countdown{{w.tag()}, w.some_time()}, entity, options);
    w.started("attach", process);
    follow_up(w, process);
}

void control_work(World& w, tc::Controller& caller) {
    tc::Handle work = w.some_work();
    for (int tries = 0; tries < 3 && !caller.alive(work); ++tries) work = w.some_work();

    if (caller.status(work) == tc::Status::paused && !w.dice.one_in(4))
        return print("resume", work, caller.resume(work));
    if (w.sometimes(pauses, 4)) return print("pause", work, caller.pause(work));
    if (w.sometimes(pauses, 5))
        return print("resume_all", caller.resume_all(tc::Select().of(tc::WorkKind::any)));
    if (w.sometimes(speeds, 3))
        return print("set_speed", work, caller.set_speed(work, w.dice.among({0.3, 0.5, 1.0, 1.7, 2.0})));
    if (w.sometimes(selections, 4)) return control_selection(w, caller);
    if (w.sometimes(chains, 4)) return control_chain(w, caller, work);
    if (w.sometimes(observers, 4)) return w.started("on_end", caller.on_end(work, Ended{{w.tag()}}));
    if (w.scope && w.sometimes(scopes, 8)) return w.scope->cancel();
    if (w.sometimes(cancels, 4)) return print("doom", work, caller.cancel(work, tc::When::next_update));
    if (w.has(cancels)) return print("cancel", work, caller.cancel(work));
    print("status", work, caller.outcome(work), caller.clock_of(work));
}

void start_runaway(World& w, tc::Controller& caller) {
    const tc::Entity entity = w.some_entity();
    switch (w.dice.below(4)) {
        case 0: return w.started("runaway", caller.after(w.some_time(), Echo{}, entity));
        case 1: return w.started("runaway", caller.play(tc::repeat_forever(tc::mark("again")), entity));
        case 2: {
            const auto rally = tc::parallel(tc::wait_for<Empty>(), tc::send(Empty{}));
            return w.started("runaway", caller.play(tc::repeat_forever(rally), entity));
        }
        default:
            if (!w.has(lambdas)) return;
            const auto again = [nested = w.dice.one_in(2)](tc::Context& ctx, const Mind& mind) {
                print("again", mind.entries, ctx.now());
                const Mind next{mind.entries + 1};
                nested ? print(ctx.deliver(ctx.entity(), next)) : print(ctx.send(ctx.entity(), next));
            };
            const tc::Entity echoer = caller.create({.owner = entity});
            w.started("runaway", caller.on(echoer, again));
            print("send", caller.send(echoer, Mind{}));
    }
}

void make_mistake(World& w, tc::Controller& caller) {
    const tc::Entity entity = w.some_entity();
    const auto x = caller.find_property<float>("x");
    switch (w.dice.below(12)) {
        case 0: return print("mistake", caller.after(-1s, Note{}, entity));
        case 1: return print("mistake", caller.every(0s, Note{}, entity));
        case 2: return print("mistake", caller.send(entity, Small{}, {.after = -1s}));
        case 3: return print("mistake", caller.play(tc::to(x, 1), entity));
        case 4:
            return print("mistake", caller.play(tc::set(x, std::numeric_limits<float>::infinity()), entity));
        case 5: return print("mistake", caller.play(w.errand, entity));
        case 6: return print("mistake", caller.play(tc::to(x, 1).over(1s)));
        case 7: return print("mistake", caller.set_speed(w.some_work(), 0));
        case 8: return print("mistake", caller.set_scale(caller.root_clock(), 2));
        case 9: return print("mistake", caller.change_to(entity, "nowhere"));
        case 10: return print("mistake", caller.seek(w.some_work(), 10ms));
        default: return print("mistake", caller.send(tc::Entity(), Small{}));
    }
}

}  // namespace release
