// The steps that arrange others, and the playing and control of actions.

#include "callbacks.hpp"

namespace release {
namespace {

constexpr tc::Param<Point> spot{"spot"};
constexpr tc::Param<float> level{"level"};
constexpr tc::Param<float> haste{"haste"};
constexpr tc::Param<tc::Duration> pace{"pace"};
constexpr tc::Param<tc::Entity> partner{"partner"};
constexpr tc::Param<Letter> mail{"mail"};

auto bound_errand(World& w) {
    const Point point{static_cast<float>(w.dice.below(20)), -2.5F};
    const tc::Duration time = w.some_time();
    const tc::Entity entity = w.some_entity();
    const Letter letter(w.tag());
    return w.errand.with(spot, point)
        .with(level, point.x / 3)
        .with(haste, 20 + point.x)
        .with(pace, time)
        .with(partner, entity)
        .with(mail, letter);
}

tc::AnyStep some_send(World& w) {
    const tc::Duration delay = w.dice.one_in(2) ? w.some_time() : tc::Duration();
    if (w.dice.one_in(5)) return tc::send(w.dice.any(w.signals)).after(delay);
    const tc::Entity receiver = w.dice.one_in(3) ? w.some_entity() : tc::Entity();
    tc::AnyStep step;
    with_message(w, [&](auto message) {
        step = (receiver ? tc::send(receiver, message) : tc::send(message)).after(delay);
    });
    return step;
}

tc::AnyStep some_open_wait(World& w) {
    switch (w.dice.below(6)) {
        case 0: return tc::wait_for<Small>();
        case 1: return tc::wait_for(w.dice.any(w.signals));
        case 2: return tc::wait_for(Judge<Small>{{w.tag()}});
        case 3: return tc::wait_until(Coin{{w.tag()}});
        case 4: return tc::wait_for<Letter>().timeout(w.some_time());
        default: return tc::process(Worker{{w.tag()}, w.dice.below(4)});
    }
}

tc::AnyStep some_leaf(World& w, bool timeline) {
    switch (w.dice.below(timeline ? 13 : 15)) {
        case 0:
        case 1: return tc::wait(w.some_time());
        case 2: return tc::call(Note{{w.tag()}});
        case 3: return w.dice.one_in(2) ? tc::AnyStep(tc::mark("reached")) : tc::call(w.named_note);
        case 4: return some_send(w);
        case 5: {
            std::vector<tc::Action>& defined = timeline ? w.defined_timelines : w.defined_actions;
            if (!defined.empty()) return w.dice.any(defined);
            return {};
        }
        case 13:
        case 14: return some_open_wait(w);
        default: return some_tween(w, timeline);
    }
}

tc::AnyStep some_repeat(World& w, int depth, bool timeline) {
    const tc::RepeatMode mode = w.sometimes(yoyos, 2)
                                    ? w.dice.among({tc::RepeatMode::yoyo, tc::RepeatMode::flip})
                                    : tc::RepeatMode::restart;
    const tc::AnyStep step = some_step(w, depth - 1, timeline || mode != tc::RepeatMode::restart);
    // The wait keeps an endless repeat from spinning.
    if (w.dice.one_in(6)) return tc::repeat_forever(tc::sequence(step, tc::wait(100ms)), mode);
    if (!timeline && w.dice.one_in(5)) return tc::repeat_until(step, Coin{{w.tag()}});
    return tc::repeat(step, w.dice.below(5), mode);
}

tc::AnyStep some_group(World& w, int depth, bool timeline) {
    const int choice = w.dice.below(timeline ? 9 : 13);
    if (choice < 2) return some_repeat(w, depth, timeline);
    std::vector<tc::AnyStep> steps;
    for (int count = w.dice.between(1, 4); count > 0; --count)
        steps.push_back(some_step(w, depth - 1, timeline));
    switch (choice) {
        case 2:
        case 3: return tc::parallel_of(std::move(steps));
        case 4: {
            const std::array entities{w.some_entity(), w.some_entity()};
            if (!entities[0] || !entities[1]) return tc::at(w.some_time(), steps[0]);
            return tc::parallel(steps[0].on(entities[0]),
                                tc::at(w.some_time(), steps.back().on(entities[1])));
        }
        case 9: return tc::race_of(std::move(steps));
        case 10: steps[0] = steps[0].timeout(w.some_time()); return tc::fallback_of(std::move(steps));
        case 11: return tc::if_else(Coin{{w.tag()}}, steps[0], steps.back());
        case 12: return steps[0].timeout(w.some_time());
        default: return tc::sequence_of(std::move(steps));
    }
}

// These steps keep their own types, as in a game's code, in case `play` treats some types differently.
tc::Started play_typed(World& w, tc::Starter& starter, tc::Entity entity, const tc::PlayOptions& options) {
    const auto x = w.rt.find_property<float>("x");
    const auto position = w.rt.find_property<Point>("position");
    const auto value = static_cast<float>(w.dice.between(-9, 9));
    const tc::Duration time = w.some_time();
    const auto slide = tc::to(x, value).over(time).ease(some_easing(w));
    const auto walk = tc::by(position, {value, 1}).over(time);
    switch (w.dice.below(6)) {
        case 0: return starter.play(slide, entity, options);
        case 1: return starter.play(walk, entity, options);
        case 2: return starter.play(tc::wait(time), entity, options);
        case 3:
            return starter.play(tc::sequence(slide, tc::wait(time), walk, tc::call(Note{{w.tag()}})), entity,
                                options);
        case 4: {
            const std::array entities{w.some_entity(), w.some_entity(), w.some_entity()};
            return starter.play(tc::stagger(entities, w.some_time(), slide), entity, options);
        }
        default: return starter.play(bound_errand(w), entity, options);
    }
}

tc::Started play_some(World& w, tc::Starter& starter, tc::Entity entity, const tc::PlayOptions& options) {
    switch (w.dice.below(10)) {
        case 0:
        case 1: return play_typed(w, starter, entity, options);
        case 2: return starter.play(w.dice.any(w.defined_actions), entity, options);
        case 3:
        case 4: return starter.play(w.dice.any(w.defined_timelines), entity, options);
        case 5:
        case 6: return starter.play(some_tween(w, options.keep), entity, options);
        default: return starter.play(some_step(w, 3, options.keep || w.dice.one_in(2)), entity, options);
    }
}

}  // namespace

tc::AnyStep some_step(World& w, int depth, bool timeline) {
    return depth == 0 || w.dice.one_in(4) ? some_leaf(w, timeline) : some_group(w, depth, timeline);
}

void define_actions(World& w) {
    tc::Runtime& rt = w.rt;
    const auto position = rt.find_property<Point>("position");
    const auto alpha = rt.find_property<float>("alpha");
    const tc::Action fade = rt.define("fade", tc::to(alpha, level).over(pace));
    w.errand = rt.define("errand", tc::sequence(tc::to(position, spot).at_speed(haste), tc::wait(pace),
                                                tc::send(partner, mail).after(pace),
                                                tc::parallel(fade.on(partner), fade.with(level, 0.25F))));
    for (int i = 0; i < 10; ++i) {
        const bool timeline = i % 2 == 0;
        const tc::AnyStep step = i < 2 ? some_tween(w, timeline) : some_step(w, 1 + (i / 6), timeline);
        const tc::Action action = rt.define("action" + std::to_string(i), step);
        // One that is refused would spoil every step that uses it.
        (timeline ? w.defined_timelines : w.defined_actions)
            .push_back(action ? action : rt.define("rest", tc::wait(50ms)));
    }
}

tc::Handle start_play(World& w, tc::Controller& caller, tc::Entity entity) {
    const tc::Options common = w.some_options();
    const tc::PlayOptions options{.owner = common.owner,
                                  .clock = common.clock,
                                  .tag = common.tag,
                                  .speed = w.sometimes(speeds, 4) ? w.dice.among({0.5, 0.77, 2.0, 3.1}) : 1,
                                  .carry_on = w.dice.one_in(3),
                                  .keep = w.sometimes(seeking, 6)};
    const tc::Started play = play_some(w, some_starter(w, caller), entity, options);
    w.dice.any(w.data.plays) = play;
    if (w.sometimes(seeking, 20) && caller.length(play)) {
        print("reverse", caller.reverse(play));
        print("seek", caller.seek(play, w.some_time()));
    }
    follow_up(w, play);
    return play;
}

void control_play(World& w, tc::Controller& caller) {
    tc::Handle play = w.dice.any(w.data.plays);
    for (int tries = 0; tries < 4 && !caller.alive(play); ++tries) play = w.dice.any(w.data.plays);
    const std::optional<tc::Duration> length = caller.length(play);

    if (w.sometimes(finishing, 5)) {
        print("finish", play, caller.finish(play));
    } else if (length && w.sometimes(seeking, 2)) {
        const tc::Duration position =
            *length < 60s && w.dice.one_in(3) ? *length / w.dice.between(1, 3) : w.some_time();
        print("seek", play, position, caller.seek(play, position));
    } else if (length && w.sometimes(seeking, 2)) {
        const bool turned =
            w.dice.one_in(3) ? caller.set_direction(play, tc::Direction::forward) : caller.reverse(play);
        print("turn", play, turned);
    } else if (w.has(actions)) {
        set_or_retarget(w, caller);
    }
    print("controlled", play, length, caller.outcome(play), caller.position(play), caller.heading(play));
}

}  // namespace release
