#include "core/control.hpp"
#include "runtime/engine.hpp"

namespace tactus {

using namespace detail;

Entity Starter::create(const EntityOptions& options, Where where) {
    const Origin origin = Internals::starting_origin(*this);
    return origin.engine != nullptr ? create_entity(origin.engine->core, origin, options, where) : Entity();
}

Clock Starter::create_clock(const ClockOptions& options, Where where) {
    const Origin origin = Internals::starting_origin(*this);
    if (origin.engine == nullptr) return {};
    return detail::create_clock(origin.engine->core, origin, options, where);
}

Owner Starter::owner() {
    const Origin origin = Internals::starting_origin(*this);
    if (origin.engine == nullptr) return {};
    const Index node = default_owner(origin.engine->core, origin);
    // Whoever selects by this owner expects only what was started through it.
    if (origin_.part == Internals::scope_part && node != 0) give_up_loaded(origin.engine->core, node);
    // A null owner would mean "the default"; this one has ended.
    return node != 0 ? origin.engine->core.id<Owner>(node) : Owner::from_integer(std::uint64_t{1} << 32);
}

Started Starter::start_process(const Source& process, Entity entity, const Options& options, Where where) {
    return Internals::start(*this, entity, options, where, [&](Engine& engine, const Launch& launch) {
        return engine.processes().attach(launch, process);
    });
}

Started Starter::start_timer(Interval interval, bool once, const Source& callback, Entity entity,
                             const Options& options, Where where) {
    return Internals::start(*this, entity, options, where, [&](Engine& engine, const Launch& launch) {
        return engine.timers().start(launch, interval, once, callback);
    });
}

Started Starter::hold(Clock clock, double scale, Duration time, const Options& options, Where where) {
    return Internals::start(*this, {}, options, where, [&](Engine& engine, const Launch& launch) {
        return engine.holds().start(launch, clock, scale, time);
    });
}

Started Starter::start_request(Entity receiver, const Letter& question, Topic answer, const Source& callback,
                               const RequestOptions& options, Where where) {
    return Internals::start(*this, options.from, options, where, [&](Engine& engine, const Launch& launch) {
        return engine.messages.add_request(launch, receiver, question, answer, callback, options.timeout);
    });
}

Handle Starter::listen(Topic topic, const Source& handler, const Entity* receiver, const Options& options,
                       Where where) {
    return Internals::start(*this, {}, options, where, [&](Engine& engine, const Launch& launch) {
        return engine.messages.add_handler(launch, receiver, topic, handler);
    });
}

Handle Starter::observe(Handle work, Observes what, const Source& callback, const Options& options,
                        Where where) {
    return Internals::start(*this, {}, options, where, [&](Engine& engine, const Launch& launch) {
        Core& core = engine.core;
        if (!check_given(core, callback, where)) return Handle();
        return start_work(core, KindId::observer, launch, [&](NodeRef node) {
            const auto subject = core.id<Entity>(core.node(core.find(work)).entity);
            node->data = core.state.observers.add(
                {.subject = subject, .callback = core.keep(callback), .of_rests = what == Observes::rests});
            watch_work(core, node, work, what == Observes::start ? Role::start : Role::wake,
                       static_cast<std::uint32_t>(what));
        });
    });
}

Handle Starter::observe_destruction(Entity entity, const Source& callback, const Options& options,
                                    Where where) {
    return Internals::start(*this, entity, options, where, [&](Engine& engine, const Launch& launch) {
        Core& core = engine.core;
        if (!entity)
            return refuse(core, ErrorCode::needs_entity, where, {"on_destroy needs an entity"}), Handle();
        if (!check_given(core, callback, where)) return Handle();
        return start_work(core, KindId::observer, launch, [&](NodeRef node) {
            node->data = core.state.observers.add({.callback = core.keep(callback), .of_destruction = true});
        });
    });
}

Started Started::follow(const Started& next) const {
    if (!next) return next;
    Core& core = origin_.engine->core;
    const Index successor = core.find(Handle(next));
    if (successor == 0) return next;
    if (const Index first = core.find(Handle(*this))) {
        Label label = core.names.label(site_and_tag(core.node(first)));
        label.where = site_of(core, successor);
        site_and_tag.set(core.node(successor), core.names.number_of(label));
    }
    chain(core, *this, successor, site_of(core, successor));
    return next;
}

}  // namespace tactus
