// What is printed after each update.

#include "callbacks.hpp"

#include <tactus/inspect.hpp>

namespace release {
namespace {

void print_tree(const tc::Runtime& rt, tc::Owner owner) {
    for (tc::Owner id = tc::first_owned(rt, owner); id; id = tc::next_owned(rt, id)) {
        const std::optional<tc::Item> item = tc::inspect(rt, id);
        if (!item) continue;
        print("item", id, item->kind, static_cast<int>(item->work_kind), item->tag, item->status, item->owner,
              item->entity, item->work, item->progress, item->left);
        print_tree(rt, id);
    }
}

void print_inspection(const tc::Runtime& rt) {
    const tc::Usage usage = tc::usage(rt);
    print("usage", usage.entities.now, usage.work.now, usage.messages.now);
    tc::for_each_clock(rt,
                       [](const tc::ClockInfo& clock) { print("clock", clock.id, clock.depth, clock.pace); });
    print_tree(rt, rt.root_owner());
}

void print_plays(World& w) {
    const tc::Runtime& rt = w.rt;
    for (const tc::Handle play : w.data.plays) {
        if (!rt.alive(play) || !w.dice.one_in(2)) continue;
        print("playing", play, rt.status(play), rt.position(play), rt.length(play), rt.progress(play),
              rt.direction(play) == tc::Direction::forward, rt.at_rest(play), rt.heading(play));
    }
}

void print_machines(World& w) {
    for (std::size_t key = 0; key < w.data.entities.size() && key < 10; ++key) {
        const tc::Entity entity = w.data.entities[key];
        const tc::Handle machine = w.rt.machine_of(entity);
        if (!machine) continue;
        put("machine");
        put(machine);
        w.rt.for_each_state(entity, [](const tc::ActiveState& state) { put(state.name); });
        const Mind* mind = w.rt.data<Mind>(entity);
        print(w.rt.state_of(entity), mind != nullptr ? mind->entries : -1);
    }
}

}  // namespace

// A field that is left out has the bits that were last printed for it.
void print_changed_fields(const std::vector<Body>& bodies, std::vector<Body>& printed) {
    for (std::size_t key = 0; key < bodies.size(); ++key) {
        for_each_field([&](const auto& field) {
            const auto& value = bodies[key].*field.member;
            const void* now = &value;
            const void* before = &(printed[key].*field.member);
            if (std::memcmp(now, before, sizeof value) != 0) print("field", key, field.name, value);
        });
    }
    printed = bodies;
}

void print_state(World& w) {
    tc::Runtime& rt = w.rt;
    put("work");
    for (const tc::Handle work : w.data.work) {
        const tc::Outcome outcome = rt.outcome(work);
        put((static_cast<int>(outcome.status) * 10) + static_cast<int>(outcome.reason));
    }
    put("pending");
    for (const tc::MessageId message : w.data.messages) put(rt.pending(message));
    print("count", rt.count(), rt.count(tc::Select().of(tc::WorkKind::any)));

    if (w.sometimes(clocks, 2)) {
        put("clocks");
        for (const tc::Clock clock : w.data.clocks) put(rt.now(clock));
        end_line();
    }
    print_plays(w);
    print_machines(w);
    if (w.sometimes(random_draws, 4)) {
        tc::Random random = rt.random(w.some_entity());
        print("random", random.between(-5, 1000));
        print("random", random.uniform());
        print("random", rt.random().chance(0.5));
    }
    if (w.sometimes(cues, 3)) {
        rt.take_cues([](const tc::Cue& cue) {
            print("cue", cue.retracted, cue.number, cue.time, cue.entity, cue.key, cue.as<Small>()->tag);
        });
    }
    if (w.sometimes(inspection, 15)) print_inspection(rt);
}

}  // namespace release
