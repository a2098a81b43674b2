// Messages, listeners, groups and requests.

#include "callbacks.hpp"

#include <tactus/inspect.hpp>

namespace release {
namespace {

tc::SendOptions some_send_options(World& w) {
    tc::SendOptions options;
    if (w.dice.one_in(3)) options.from = w.some_entity();
    if (w.dice.one_in(2)) options.after = w.some_time();
    if (w.sometimes(clocks, 8)) options.clock = w.some_clock();
    if (w.sometimes(merging, 2)) {
        options.merge = w.dice.among({tc::Merge::keep_first, tc::Merge::update, tc::Merge::restart});
        options.merge_key = w.dice.index(2);
    }
    options.skip_sender = w.sometimes(groups, 4);
    return options;
}

void print_pending(const tc::Pending& pending) {
    const auto* small = pending.as<Small>();
    print("on_its_way", pending.id, pending.name, pending.envelope, pending.left,
          small != nullptr ? small->tag : 0);
}

void act_on_pending(World& w, tc::Controller& caller, tc::Entity entity) {
    switch (w.dice.below(4)) {
        case 0: return print("cancel_pending", entity, caller.cancel_pending(entity));
        case 1: return print("cancel_pending_small", entity, caller.cancel_pending<Small>(entity));
        default: caller.for_each_pending(entity, print_pending);
    }
}

void act_on_groups(World& w, tc::Controller& caller, tc::Entity group) {
    const tc::Entity member = w.dice.any(w.data.entities);
    const bool changed = w.dice.one_in(4) ? caller.leave(group, member) : caller.join(group, member);
    put("members");
    caller.for_each_member(group, [](tc::Entity each) { put(each); });
    print("of", group, changed);
}

void act_on_requests(World& w, tc::Controller& caller, tc::Entity entity) {
    if (w.dice.one_in(4)) return print("late_reply", caller.reply(w.data.unanswered, Small{w.tag()}));
    tc::RequestOptions options;
    if (!w.dice.one_in(4)) options.timeout = w.some_time();
    if (w.dice.one_in(2)) options.from = w.some_entity();
    with_message(w, [&](auto question) {
        const tc::Started request = caller.request(entity, question, Handler<Small>{{w.tag()}}, options);
        w.started("request", request);
        follow_up(w, request);
    });
}

void hand_over(World& w, tc::Controller& caller, tc::Entity entity) {
    const tc::DeliverOptions options{.from = w.dice.one_in(3) ? w.some_entity() : tc::Entity()};
    if (w.dice.one_in(5))
        return print("deliver", entity, caller.deliver(entity, w.dice.any(w.signals), options));
    with_message(w,
                 [&](auto message) { print("deliver", entity, caller.deliver(entity, message, options)); });
}

void publish(World& w, tc::Controller& caller) {
    const tc::SendOptions options = some_send_options(w);
    if (w.dice.one_in(5)) return print("publish", caller.publish(w.dice.any(w.signals), options));
    with_message(w, [&](auto message) { print("publish", caller.publish(message, options)); });
}

}  // namespace

void listen(World& w, tc::Controller& caller, tc::Entity entity) {
    tc::Starter& starter = some_starter(w, caller);
    const tc::Options options = w.some_options();
    const bool subscribes = w.sometimes(publishing, 4);
    const auto add = [&](auto handler) {
        w.started("listen",
                  subscribes ? starter.subscribe(handler, options) : starter.on(entity, handler, options));
    };
    if (w.dice.one_in(6)) {
        const tc::Signal signal = w.dice.any(w.signals);
        const Note note{{w.tag()}};
        return w.started("listen", subscribes ? starter.subscribe(signal, note, options)
                                              : starter.on(entity, signal, note, options));
    }
    with_message(w, [&]<class M>(const M&) {
        const int tag = w.tag();
        if (w.sometimes(lambdas, 4))
            return add([tag](const M& message) { print("heard", tag, message.sum()); });
        w.dice.one_in(4) ? add(Judge<M>{{tag}}) : add(Handler<M>{{tag}});
    });
}

tc::MessageId send_message(World& w, tc::Controller& caller, tc::Entity receiver,
                           const tc::SendOptions& options) {
    if (w.dice.one_in(6)) return caller.send(receiver, w.dice.any(w.signals), options);
    tc::MessageId id;
    with_message(w, [&](auto message) { id = caller.send(receiver, std::move(message), options); });
    return id;
}

void act_on_messages(World& w, tc::Controller& caller) {
    const tc::Entity entity = w.some_entity();
    if (w.dice.one_in(16)) return listen(w, caller, entity);
    if (w.sometimes(cancels, 12)) {
        const tc::MessageId id = w.dice.any(w.data.messages);
        if (const auto pending = tc::inspect(caller, id); pending && w.has(inspection))
            print_pending(*pending);
        return print("take_back", id, caller.cancel(id));
    }
    if (w.sometimes(pending_lists, 8)) return act_on_pending(w, caller, entity);
    if (w.sometimes(groups, 7)) return act_on_groups(w, caller, entity);
    if (w.sometimes(requests, 6)) return act_on_requests(w, caller, entity);
    if (w.sometimes(deliver, 4)) return hand_over(w, caller, entity);
    if (w.sometimes(publishing, 5)) return publish(w, caller);

    const tc::SendOptions options = some_send_options(w);
    for (int count = w.dice.among({1, 1, 1, 2, 4}); count > 0; --count) {
        const tc::MessageId id = send_message(w, caller, entity, options);
        print("send", entity, id);
        w.dice.any(w.data.messages) = id;
    }
}

}  // namespace release
