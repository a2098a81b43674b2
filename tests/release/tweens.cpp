// Properties, and the steps that move them.

#include "callbacks.hpp"

#include <limits>

namespace release {
namespace {

template <class Number>
Number some_number(World& w) {
    using Limits = std::numeric_limits<Number>;
    if constexpr (std::is_floating_point_v<Number>) {
        if (w.sometimes(extreme_values, 4)) {
            return w.dice.among<Number>({0, -Number{0}, Limits::denorm_min(), -Limits::min(),
                                         Limits::epsilon(), 16'777'216, Limits::max() / 4, Limits::lowest()});
        }
        const auto whole = static_cast<Number>(w.dice.between(-40, 40));
        return whole / w.dice.among<Number>({1, 4, 7, 40, Number{1} / 9});
    } else {
        if (w.sometimes(extreme_values, 4)) return w.dice.among({Limits::min(), Limits::max()});
        return static_cast<Number>(std::same_as<Number, bool> ? w.dice.below(2) : w.dice.between(-100, 150));
    }
}

template <class T>
T some_value(World& w) {
    if constexpr (std::same_as<T, Zoom>) {
        return {some_number<float>(w)};
    } else if constexpr (std::same_as<T, Colour<float>>) {
        const auto channel = [&] { return static_cast<float>(w.dice.below(21)) / 20; };
        return {channel(), channel(), channel(), channel()};
    } else if constexpr (std::same_as<T, Rotation>) {
        return w.dice.among<Rotation>(
            {{0, 0, 0, 1}, {0.6F, 0, 0, 0.8F}, {0.5F, -0.5F, 0.5F, -0.5F}, {0, 1, 0, 0}, {1, 2, 3, 4}});
    } else {
        using Number = typename tc::ValueTraits<T>::component_type;
        std::array<Number, tc::ValueTraits<T>::count> numbers{};
        for (Number& number : numbers) number = some_number<Number>(w);
        T value{};
        std::memcpy(static_cast<void*>(&value), numbers.data(), sizeof value);
        return value;
    }
}

template <class T>
tc::Blend some_blend(World& w) {
    using enum tc::Blend;
    if constexpr (std::same_as<T, Rotation>) return w.dice.among({linear, quaternion, quaternion_w_first});
    if constexpr (requires(T colour) { colour.r; }) return w.dice.among({linear, linear_light, oklab});
    if constexpr (std::is_floating_point_v<T>) {
        return w.dice.among({linear, degrees, degrees_increasing, degrees_decreasing, radians,
                             radians_increasing, radians_decreasing});
    }
    return standard;
}

template <class Builder>
tc::AnyStep timed(World& w, const Builder& tween) {
    const tc::Duration time = w.some_time();
    return tween.over(time).ease(some_easing(w));
}

template <class Builder>
tc::AnyStep timed_or_paced(World& w, const Builder& tween) {
    if constexpr (requires { tween.at_speed(1.0); }) {
        if (w.sometimes(at_speed, 4)) {
            const double speed = w.dice.among({7.0, 33.3, 100.0, 900.0});
            return tween.at_speed(speed).ease(some_easing(w));
        }
    }
    return timed(w, tween);
}

template <class T, class Target>
tc::AnyStep some_line(World& w, Target target) {
    const T value = some_value<T>(w);
    auto line = w.dice.one_in(8) ? tc::from(target, value) : tc::to(target, value);
    if constexpr (tc::Numeric<T>) {
        const bool may_add = !std::same_as<T, Rotation> || w.has(motions_with_blends);
        if (may_add && w.dice.one_in(4)) line = tc::by(target, value);
        if (may_add && w.sometimes(paths, 10)) {
            const int hops = w.dice.between(1, 3);
            line = line.jump(some_value<T>(w), hops);
        }
    }
    if (w.dice.one_in(6)) line = line.from(some_value<T>(w));
    if (w.sometimes(blends, 4)) line = line.blend(some_blend<T>(w));
    return timed_or_paced(w, line);
}

template <class T, class Target>
tc::AnyStep some_path(World& w, Target target) {
    const T points[] = {some_value<T>(w), some_value<T>(w), some_value<T>(w), some_value<T>(w)};
    const T three[] = {points[0], points[1], points[2]};
    const auto vary = [&](auto path, bool may_close) {
        if (may_close && w.dice.one_in(3)) path = path.closed();
        if (w.dice.one_in(3)) path = path.constant_speed();
        if (w.dice.one_in(3)) path = path.relative();
        return timed_or_paced(w, path);
    };
    if (w.dice.one_in(2)) return vary(tc::spline(target, points), true);
    return w.dice.one_in(2) ? vary(tc::bezier(target, points), false) : vary(tc::bezier(target, three), true);
}

template <class T, class Target>
tc::AnyStep some_offset(World& w, Target target) {
    const T size = some_value<T>(w);
    const int swings = w.dice.between(1, 9);
    if (w.dice.one_in(2)) return timed(w, tc::shake(target, size, swings, w.dice.index(3)));
    return timed(w, w.dice.one_in(2) ? tc::punch(target, size, swings) : tc::additive(target, size));
}

template <class T, class Target>
tc::AnyStep some_motion(World& w, Target target, bool timeline, tc::Blend blend = tc::Blend::standard) {
    if constexpr (tc::Numeric<T>) {
        const bool any = blend == tc::Blend::standard || w.has(motions_with_blends);
        const bool is_angle = blend == tc::Blend::degrees || blend == tc::Blend::radians;
        if ((any || is_angle) && w.sometimes(springs, 8)) {
            const tc::SpringOptions options{w.dice.among({2.0, 5.0, 11.5}),
                                            w.dice.among({0.3, 0.8, 1.0, 1.0, 2.5})};
            return tc::spring(target, some_value<T>(w), options);
        }
        if (any && w.sometimes(paths, 8)) return some_path<T>(w, target);
        if ((any || blend != tc::Blend::quaternion) && w.sometimes(offsets, 6))
            return some_offset<T>(w, target);
    }
    if (!timeline && w.sometimes(follow, 6)) {
        if constexpr (std::same_as<T, Point>) {
            if (w.dice.one_in(2)) return timed_or_paced(w, tc::follow(target, Goal{{w.tag()}}));
        }
        if constexpr (!std::is_pointer_v<Target>) {
            if (const tc::Entity leader = w.some_entity())
                return timed_or_paced(w, tc::follow(target, leader));
        }
    }
    if (w.dice.one_in(14)) return tc::set(target, some_value<T>(w));
    if (w.sometimes(blinks, 20)) {
        const int times = w.dice.between(1, 4);
        return timed(w, tc::blink(target, some_value<T>(w), times));
    }
    if constexpr (std::is_arithmetic_v<T> && !std::same_as<T, bool>) {
        if (w.dice.one_in(20)) return timed(w, tc::flipbook(target, 2, w.dice.below(9)));
    }
    if (w.dice.one_in(20)) {
        const tc::Duration first = w.some_time();
        const tc::Keyframe<T> keys[] = {{first, some_value<T>(w), some_easing(w)},
                                        {first + w.some_time(), some_value<T>(w), some_easing(w)}};
        return tc::keyframes(target, keys);
    }
    return some_line<T>(w, target);
}

// Calls `function` with some property and its blend, or with some component of one.
template <class F>
void with_property(World& w, const tc::Controller& caller, F function) {
    const int count = w.sometimes(all_values, 2) ? property_fields : common_fields;
    const int index = w.sometimes(null_accessors, 5) ? common_fields : w.dice.below(count);
    with_field(index, [&]<class T>(const Field<T>& field) {
        const tc::Property<T> property = caller.find_property<T>(field.name);
        if constexpr (tc::Numeric<T> && !std::is_arithmetic_v<T>) {
            if (w.dice.one_in(4))
                return function(property.component(w.dice.below(tc::ValueTraits<T>::count)),
                                tc::Blend::standard);
        }
        function(property, field.blend);
    });
}

}  // namespace

void define_properties(World& w) {
    for_each_field([&w]<class T>(const Field<T>& field) {
        const auto find = [&w, member = field.member](tc::Key key) -> T& {
            return w.data.bodies[key].*member;
        };
        switch (field.access) {
            case Access::pointer:
            case Access::sometimes_null: {
                const auto accessor = [&w, find,
                                       fragile = field.access == Access::sometimes_null](tc::Key key) {
                    return fragile && w.data.bodies[key].missing ? nullptr : &find(key);
                };
                w.rt.property<T>(field.name, accessor, field.blend);
                break;
            }
            case Access::reference: w.rt.property<T>(field.name, find, field.blend); break;
            case Access::getter_and_setter:
                w.rt.property<T>(
                    field.name, find, [find](tc::Key key, const T& value) { find(key) = value; },
                    field.blend);
                break;
            case Access::no_property: break;
        }
    });
}

tc::Easing some_easing(World& w) {
    static constexpr std::array samples{0.0F, 0.6F, 0.4F, 1.2F, 1.0F};
    if (w.dice.one_in(3)) return {};
    if (!w.sometimes(own_easings, 3)) return static_cast<tc::Ease>(w.dice.below(tc::ease_count));
    const int variant = w.dice.below(4);
    const float amount = static_cast<float>(w.dice.between(1, 9)) / 10;
    switch (w.dice.below(6)) {
        case 0: return tc::Easing::bezier(amount, -0.3F, 0.6F, amount * 2);
        case 1: return tc::Easing::steps(w.dice.between(2, 7), static_cast<tc::StepJump>(variant));
        case 2: return tc::Easing::back(static_cast<tc::EaseMode>(variant), amount * 4);
        case 3: return tc::Easing::elastic(static_cast<tc::EaseMode>(variant), 1 + amount, amount);
        case 4: return tc::Easing::sampled(samples);
        default: return w.named_easing;
    }
}

tc::AnyStep some_tween(World& w, bool timeline) {
    if (w.sometimes(pointers, 4)) {
        Body& body = w.data.bodies[w.dice.index(2)];
        return w.dice.one_in(2) ? some_motion<float>(w, &body.loose, timeline)
                                : some_motion<Point>(w, &body.loose_point, timeline);
    }
    tc::AnyStep step;
    with_property(w, w.rt, [&]<class T>(tc::Property<T> property, tc::Blend blend) {
        step = some_motion<T>(w, property, timeline, blend);
    });
    return step;
}

void set_or_retarget(World& w, tc::Controller& caller) {
    with_property(w, caller, [&]<class T>(tc::Property<T> property, tc::Blend /*blend*/) {
        const T value = some_value<T>(w);
        if (!w.has(retargeting) || w.dice.one_in(4))
            return print("set", caller.set(w.some_entity(), property, value));
        // Few plays move any one property, so all are tried.
        for (const tc::Handle play : std::array(w.data.plays))
            print("retarget", caller.retarget(play, property, value));
    });
}

void print_exact_value(World& w, tc::Controller& caller, tc::Entity entity) {
    if (!entity) entity = w.some_entity();
    with_property(w, caller, [&](auto property, tc::Blend /*blend*/) {
        print("value", entity, caller.value(entity, property));
    });
    // The field itself shows whether anything was written in mid-update.
    const Body& body = w.data.bodies[caller.key(entity)];
    print("fields", body.x, body.alpha, body.position);
}

}  // namespace release
