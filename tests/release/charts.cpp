// Random statecharts, and the machines that run them.

#include "callbacks.hpp"

namespace release {
namespace {

std::string state_name(int number) {
    return "s" + std::to_string(number);
}

// The first chart is flat and the last has no data, because simple charts may run another way.
constexpr std::size_t flat_chart = 0;
constexpr std::size_t chart_without_data = 2;

class Author {
public:
    Author(World& world, const tc::Chart& chart, std::size_t index) : w_(world), index_(index) {
        states_.push_back({chart.root()});
        room_ =
            index != flat_chart && w_.has(large_charts) ? w_.dice.between(65, 150) : w_.dice.between(3, 14);
        while (count() < room_) add_state(0, 1, false);
        for (int number = 0; number <= count(); ++number) describe(number);
    }

    [[nodiscard]] int count() const { return static_cast<int>(states_.size()) - 1; }

private:
    struct Made {
        tc::State state;
        int parent = 0;
        int last = 0;  // its descendants have the numbers up to this
        bool parallel = false;
        bool inert = false;  // a history or a final state, which has no transitions
        bool completes = false;
    };

    Made& at(int number) { return states_[static_cast<std::size_t>(number)]; }

    int declare(int parent) {
        const int number = count() + 1;
        states_.push_back({at(parent).state.state(state_name(number)), parent, number});
        return number;
    }

    void add_state(int parent, int depth, bool region) {
        const int number = declare(parent);
        const tc::State state = at(number).state;
        const bool nests = index_ != flat_chart && depth < 5 && count() < room_ && w_.has(nested_states);
        if (nests && (region || w_.dice.one_in(2))) {
            const bool parallel = at(number).parallel = !region && w_.sometimes(regions, 2);
            if (parallel) state.parallel();
            int child = 0;
            for (int children = w_.dice.between(2, 4); children > 0; --children) {
                child = count() + 1;
                add_state(number, depth + 1, parallel);
            }
            if (!parallel && !at(child).inert && w_.dice.one_in(4)) state.initial(state_name(child));
            if (w_.sometimes(histories, 2)) {
                Made& history = at(declare(number));
                history.state.history(w_.dice.among({tc::History::shallow, tc::History::deep}));
                history.inert = true;
            }
            at(number).last = count();
        } else if (!region && number != parent + 1 && w_.sometimes(finals, parent == 0 ? 12 : 3)) {
            state.final().enter(Note{{w_.tag()}});
            at(number).inert = at(parent).completes = true;
            if (Made& above = at(at(parent).parent); above.parallel) above.completes = true;
        }
    }

    // Most transitions in a game lead to a sibling.
    int some_target(int source) {
        int target = w_.dice.between(1, count());
        const bool sibling = !w_.dice.one_in(3);
        for (int tries = 0; sibling && tries < count() && at(target).parent != at(source).parent; ++tries)
            target = (target % count()) + 1;
        return target;
    }

    // Two targets, in the first and the last region of some parallel state, if there is one.
    bool fork(const tc::Transition& transition) {
        for (int number = w_.dice.between(1, count()); number <= count(); ++number) {
            const int last = at(number).last;
            const int first = at(number).parallel ? at(number + 1).last : last;
            if (first == last || at(first).inert || at(last).inert) continue;
            transition.to(state_name(first)).to(state_name(last));
            return true;
        }
        return false;
    }

    void lead(const tc::Transition& transition, int source) {
        if (w_.sometimes(guards, 4)) transition.only_if(Coin{{w_.tag()}});
        if (w_.sometimes(guards, 4)) transition.run(Note{{w_.tag()}});
        if (w_.sometimes(state_changes, 5)) {
            switch (w_.dice.below(3)) {
                case 0: transition.push(state_name(some_target(source))); return;
                case 1: transition.pop(); return;
                default: transition.back(); return;
            }
        }
        if (w_.dice.one_in(12) || (w_.sometimes(regions, 10) && fork(transition))) return;
        if (at(source).last > source && w_.dice.one_in(3)) {
            transition.to(state_name(w_.dice.between(source + 1, at(source).last))).local();
        } else {
            transition.to(state_name(some_target(source)));
        }
    }

    void add_reaction(int number) {
        const tc::State state = at(number).state;
        if (w_.dice.one_in(6)) {
            const tc::Signal signal = w_.dice.any(w_.signals);
            if (!w_.dice.one_in(4)) return lead(state.on(signal), number);
            state.on(signal, Note{{w_.tag()}});
            return;
        }
        with_message(w_, [&]<class M>(const M&) {
            if (w_.dice.one_in(6)) {
                w_.dice.one_in(2) ? state.on(Handler<M>{{w_.tag()}}) : state.on(Judge<M>{{w_.tag()}});
                return;
            }
            const tc::Transition transition = state.on<M>();
            if (w_.sometimes(guards, 4)) transition.only_if(Judge<M>{{w_.tag()}});
            if (w_.sometimes(guards, 5)) transition.run(Handler<M>{{w_.tag()}});
            lead(transition, number);
        });
    }

    void add_body(int number) {
        const tc::State state = at(number).state;
        switch (w_.dice.below(6)) {
            case 0: state.attach(Worker{{w_.tag()}, w_.dice.below(4)}); break;
            case 1: state.play("action" + std::to_string(w_.dice.between(6, 7))); break;
            case 2:
                state.body([](tc::Context& ctx) -> tc::Handle {
                    auto& w = ctx.game<World>();
                    if (w.has(tasks)) return start_task(w, ctx, {}, {});
                    return ctx.play(tc::sequence(some_tween(w, false), tc::wait(10ms)));
                });
                break;
            default: state.play(tc::sequence(w_.dice.any(w_.defined_actions), tc::wait(20ms)));
        }
        if (w_.dice.one_in(3)) return lead(state.on_end().run(Ended{{w_.tag()}}), number);
        lead(state.on_success(), number);
        if (keeps_waits_ || w_.dice.one_in(2)) lead(state.on_fail().only_if(Coin{{w_.tag()}}), number);
    }

    void add_hooks(const tc::State& state) {
        if (w_.dice.one_in(2)) state.enter(Note{{w_.tag()}});
        if (w_.dice.one_in(3)) state.exit(Note{{w_.tag()}});
        if (w_.sometimes(processes, 8)) state.update(Frame{{w_.tag()}});
        if (index_ != chart_without_data && w_.dice.one_in(4))
            state.enter([](tc::Context& ctx) { ++ctx.data<Mind>().entries; });
        if (w_.sometimes(state_bodies, 8))
            state.enter([](tc::Context& ctx) { print("state_timer", ctx.after(60ms, Note{})); });
    }

    void add_timeouts(int number) {
        const tc::State state = at(number).state;
        for (int count = w_.dice.among({0, 0, 1, 1, 2}); count > 0; --count)
            lead(w_.dice.one_in(4) ? state.after(Chooser{{w_.tag()}}) : state.after(w_.some_time() + 25ms),
                 number);
    }

    // They follow from the state's name, and lead to states that all charts have.
    void add_fixed_timeouts(int number) {
        const tc::State state = at(number).state;
        for (int i = 1; i <= number % 3; ++i) {
            const tc::Transition timeout =
                number % 5 == i ? state.after(Chooser{{w_.tag()}}) : state.after(25ms * (i + (number % 7)));
            if (w_.sometimes(guards, 4)) timeout.only_if(Coin{{w_.tag()}});
            timeout.to(state_name(1 + ((number + i) % 3)));
        }
    }

    void describe(int number) {
        if (at(number).inert) return;
        const tc::State state = at(number).state;
        add_hooks(state);
        for (int count = w_.dice.below(number == 0 ? 2 : 4); count > 0; --count) add_reaction(number);
        if (at(number).completes && (keeps_waits_ || !w_.dice.one_in(4)))
            lead(state.on_final().only_if(Coin{{w_.tag()}}), number);
        if (number == 0) return;

        keeps_waits_ ? add_fixed_timeouts(number) : add_timeouts(number);
        if (w_.sometimes(state_bodies, 3)) add_body(number);
        if (w_.sometimes(eventless, 8)) lead(state.always().only_if(Coin{{w_.tag()}}), number);
        if (w_.sometimes(eventless, 10)) lead(state.when(Coin{{w_.tag()}}), number);
        if (w_.sometimes(runaways, 12))
            lead(keeps_waits_ || w_.dice.one_in(2) ? state.always() : state.after(0s), number);
        if (w_.sometimes(deferrals, 4)) with_message(w_, [&]<class M>(const M&) { state.defer<M>(); });
        if (w_.sometimes(deferrals, 10)) w_.dice.one_in(2) ? state.defer_all() : state.defer(w_.signals[0]);
    }

    World& w_;
    std::size_t index_;
    // Whether a state of one name waits for the same things in each definition.
    bool keeps_waits_ = w_.has(redefinition) && !w_.has(edited_timeouts);
    int room_ = 0;
    std::vector<Made> states_;
};

// A state that all charts have, or sometimes one that only some have.
std::string some_state(World& w) {
    return state_name(w.dice.between(1, w.dice.one_in(3) ? w.dice.any(w.state_counts) : 3));
}

}  // namespace

void define_chart(World& w, std::size_t index) {
    const std::string name = "chart" + std::to_string(index);
    const tc::Chart chart = index == chart_without_data ? w.rt.chart(name) : w.rt.chart<Mind>(name);
    w.state_counts[index] = Author(w, chart, index).count();
    const tc::Machine machine = w.rt.define(chart);
    print("define", name, w.state_counts[index], static_cast<bool>(machine));
    if (machine) w.defined_machines[index] = machine;
}

void start_machine(World& w, tc::Controller& caller, tc::Entity entity) {
    const std::size_t index = w.dice.index(w.defined_machines.size());
    const tc::Machine machine = w.defined_machines[index];
    const tc::Options options = w.some_options();
    const tc::Started work = index != chart_without_data && w.dice.one_in(2)
                                 ? caller.start(machine, entity, Mind{100}, options)
                                 : caller.start(machine, entity, options);
    w.started("start", work);
    follow_up(w, work);
}

void act_on_machines(World& w, tc::Controller& caller) {
    const tc::Entity entity = w.some_entity();
    const tc::Handle machine = caller.machine_of(entity);
    if (!machine) return start_machine(w, caller, entity);
    if (w.dice.one_in(8)) w.dice.any(w.data.work) = machine;
    if (!w.sometimes(state_changes, 2)) {
        print("is_in", entity, caller.is_in(entity, some_state(w)));
        return print("send", entity, send_message(w, caller, entity, {}));
    }
    switch (w.dice.below(8)) {
        case 0: return print("go_back", entity, caller.go_back(entity));
        case 1:
        case 2: return print("push_state", entity, caller.push_state(entity, some_state(w)));
        case 3:
        case 4: return print("pop_state", entity, caller.pop_state(entity));
        case 5: return print("forget_pushes", entity, caller.forget_pushes(entity));
        default: return print("change_to", entity, caller.change_to(entity, some_state(w)));
    }
}

void change_own_state(World& w, tc::Context& ctx) {
    if (!w.has(machines) || !w.has(state_changes) || !ctx.machine_of(ctx.entity())) return;
    print("in", ctx.state_of(ctx.entity()), ctx.is_in("s2"));
    switch (w.dice.below(5)) {
        case 0: return print("own_go_back", ctx.go_back());
        case 1: return print("own_push_state", ctx.push_state(some_state(w)));
        case 2: return print("own_pop_state", ctx.pop_state());
        default: return print("own_change_to", ctx.change_to(some_state(w)));
    }
}

}  // namespace release
