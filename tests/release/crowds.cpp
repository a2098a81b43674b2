// Hundreds of things at once: enough to fill the agenda's wheel and the tweens' batches, and to use slots
// again.

#include "callbacks.hpp"

namespace release {
namespace {

// A burst's delays are all equal, rising, falling or scattered, over milliseconds or minutes.
class Delays {
public:
    Delays(World& w, int count)
        : w_(w),
          count_(count),
          order_(w.dice.below(6)),
          base_(w.some_time()),
          unit_(
              w.dice.among<tc::Duration>({tc::Duration::from_flicks(1), 100us, 1ms, 1ms, 5ms, 10ms, 250ms})) {
    }

    tc::Duration of(int i) {
        switch (order_) {
            case 0: return base_;
            case 1: return unit_ * i;
            case 2: return base_ + (unit_ * (count_ - i));
            case 3: return w_.some_time();
            default: return unit_ * w_.dice.below(count_);
        }
    }

private:
    World& w_;
    int count_;
    int order_;
    tc::Duration base_;
    tc::Duration unit_;
};

void start_burst(World& w) {
    const int count = w.dice.among({40, 150, 150, 400, 1300});
    Delays delays(w, count);
    const int mix = w.dice.below(4);
    const bool one_receiver = w.dice.one_in(3);
    const bool scattered_clocks = w.sometimes(clocks, 3);
    put("burst");
    for (int i = 0; i < count; ++i) {
        const tc::Entity entity = one_receiver ? w.data.entities[0] : w.dice.any(w.data.entities);
        const tc::Clock clock = scattered_clocks ? w.some_clock() : tc::Clock();
        const tc::Duration delay = delays.of(i);
        if (mix == 0 || (mix == 1 && w.dice.one_in(2))) {
            put(w.data.crowd_work.emplace_back(w.rt.after(delay, Note{{w.tag()}}, entity, {.clock = clock})));
        } else {
            const tc::SendOptions options{.after = delay, .clock = clock};
            put(w.data.crowd_messages.emplace_back(mix == 2 ? w.rt.send(entity, Small{w.tag()}, options)
                                                            : send_message(w, w.rt, entity, options)));
        }
    }
    end_line();
}

void play_on_all(World& w) {
    const tc::AnyStep step = w.dice.one_in(3) ? w.dice.any(w.defined_timelines) : some_tween(w, false);
    const auto x = w.rt.find_property<float>("x");
    const tc::Easing easing = some_easing(w);
    const bool lines = w.dice.one_in(2);
    put("play_on_all");
    for (const tc::Entity entity : w.data.entities) {
        const auto goal = static_cast<float>(w.dice.below(100));
        put(w.data.crowd_work.emplace_back(
            lines ? w.rt.play(tc::to(x, goal).over(w.some_time()).ease(easing), entity)
                  : w.rt.play(step, entity)));
    }
    end_line();
}

// Takes back a share of the crowd, and forgets what has ended.
void thin_out(World& w) {
    const int share = w.dice.among({1, 2, 2, 10});
    put("thin_out");
    for (const tc::Handle work : w.data.crowd_work) {
        put(static_cast<int>(w.rt.status(work)));
        if (w.dice.one_in(share)) w.rt.cancel(work);
    }
    for (const tc::MessageId message : w.data.crowd_messages)
        put(w.dice.one_in(share) ? w.rt.cancel(message) : w.rt.pending(message));
    end_line();
    std::erase_if(w.data.crowd_work, [&](tc::Handle work) { return !w.rt.alive(work); });
    std::erase_if(w.data.crowd_messages, [&](tc::MessageId message) { return !w.rt.pending(message); });
}

}  // namespace

void act_on_crowds(World& w) {
    if (w.sometimes(cancels, 4)) return thin_out(w);
    if (w.sometimes(actions, 3)) return play_on_all(w);
    start_burst(w);
}

}  // namespace release
