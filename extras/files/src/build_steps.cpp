// References are expanded, and the arguments that the file gives are put in place. So each use of an action
// gets properties of its own entity's sizes, and only what the file leaves open becomes a `Param`.

#include "build.hpp"

#include <algorithm>

namespace tactus::files::detail {
namespace {

using Type = StepModel::Type;
using Shape = Move::Shape;
using Form = Operand::Form;

template <class T>
T numbers_of(const Operand& operand) noexcept {
    if constexpr (std::is_same_v<T, float>) {
        return operand.numbers[0];
    } else if constexpr (Numeric<T> && !std::is_same_v<T, double>) {
        T value{};
        std::copy_n(operand.numbers.begin(), value.size(), value.begin());
        return value;
    } else {
        return operand.exact;
    }
}

template <class T>
Arg<T> argument(const Operand& given, const Scope& scope) {
    const Operand& operand = scope.resolve(given);
    if (!operand) return {};
    if (!operand.is_given()) return Param<T>{operand.name};
    return numbers_of<T>(operand);
}

template <class S>
S shaped(const S& step, const Move& move) {
    return step.ease(move.samples.empty() ? move.easing : Easing::sampled(move.samples)).blend(move.blend);
}

template <class S>
S paced(const S& travel, const StepModel& step, const Scope& scope) {
    const Move& move = *step.move;
    return shaped(move.speed ? travel.at_speed(argument<double>(move.speed, scope))
                             : travel.over(argument<Duration>(step.time, scope)),
                  move);
}

template <class T>
tactus::detail::TweenBuilder<T> straight(Property<T> property, const Move& move, const Scope& scope) {
    const Arg<T> start = argument<T>(move.from, scope);
    const Arg<T> goal = argument<T>(move.to, scope);
    tactus::detail::TweenBuilder<T> tween = move.shape == Shape::back ? from(property, start)
                                            : move.shape == Shape::by ? by(property, goal)
                                                                      : to(property, goal);
    if (move.jump) tween = tween.jump(argument<T>(move.jump, scope), move.count.value_or(1));
    return tween.from(start);
}

template <class T>
tactus::detail::WobbleBuilder<T> wobble(Property<T> property, const Move& move, const Arg<T>& size) {
    constexpr int usual_shakes = 10;
    if (move.shape == Shape::blink) return blink(property, size, *move.count);
    if (move.shape == Shape::shake)
        return shake(property, size, move.count.value_or(usual_shakes), move.seed);
    if (move.shape == Shape::punch)
        return move.count ? punch(property, size, *move.count) : punch(property, size);
    return additive(property, size);
}

// Where the entity is not known, the step's own values tell the size, or else the `usual` one does. Every
// component fits in 4.
int guess_size(const Move& move, const Scope& scope, int usual) {
    if (move.component) return usual > *move.component ? usual : 4;
    if (!move.points.empty()) return move.points.front().size;
    for (const Operand* given : {&move.to, &move.from, &move.jump, &move.velocity}) {
        if (const Operand& value = scope.resolve(*given); value.form == Form::numbers) return value.size;
    }
    return usual > 0 ? usual : 4;
}

}  // namespace

template <class F>
auto Builder::with_property(const Move& move, const Scope& scope, F function) {
    const int size = world_.size_of(scope.entity, move.property.text)
                         .value_or(guess_size(move, scope, world_.usual_size(move.property.text)));
    const std::string name = world_.runtime_name(move.property.text, size);
    const auto as = [&]<class T>(T /*shape*/) {
        const Property<T> whole = runtime_.find_property<T>(name);
        return move.component ? function(whole.component(*move.component)) : function(whole);
    };
    switch (size) {
        case 1: return as(float{});
        case 2: return as(std::array<float, 2>{});
        case 3: return as(std::array<float, 3>{});
        default: return as(std::array<float, 4>{});
    }
}

template <class T>
AnyStep Builder::build_move(Property<T> property, const StepModel& step, const Scope& scope) {
    const Move& move = *step.move;
    const Arg<Duration> time = argument<Duration>(step.time, scope);
    switch (move.shape) {
        case Shape::to:
        case Shape::by:
        case Shape::back: return paced(straight(property, move, scope), step, scope);
        case Shape::set: return set(property, argument<T>(move.to, scope));
        case Shape::spring: {
            const auto pull = spring(property, argument<T>(move.to, scope), move.spring)
                                  .velocity(argument<T>(move.velocity, scope))
                                  .blend(move.blend);
            return move.inherit_velocity ? pull.inherit_velocity() : pull;
        }
        case Shape::shift: return paced(shift(property, argument<T>(move.to, scope)), step, scope);
        case Shape::follow: return paced(follow(property, entity(scope.resolve(move.leader))), step, scope);
        case Shape::flipbook:
            if constexpr (std::is_same_v<T, float>) {
                return flipbook(property, static_cast<int>(move.from.exact), static_cast<int>(move.to.exact))
                    .over(time);
            }
            return {};
        case Shape::bezier:
        case Shape::spline: {
            std::vector<T> list;
            for (const Operand& point : move.points) list.push_back(numbers_of<T>(point));
            const std::span<const T> points = keep(std::move(list));
            auto path = move.shape == Shape::bezier ? bezier(property, points) : spline(property, points);
            if (move.closed) path = path.closed();
            if (move.centripetal) path = path.centripetal();
            if (move.constant_speed) path = path.constant_speed();
            return paced(move.relative ? path.relative() : path, step, scope);
        }
        default: return shaped(wobble(property, move, argument<T>(move.to, scope)).over(time), move);
    }
}

Arg<Entity> Builder::entity(const Operand& operand) {
    if (!operand.is_given()) return Param<Entity>{operand.name};
    if (operand.name.empty()) return Entity();
    if (is_in_list_) used_entities.insert(operand.name);
    return world_.entities().at(operand.name);
}

AnyStep Builder::build(StepIndex index, const Scope& outer) {
    const StepModel& step = scene_.steps[index];
    const Scope scope = outer.inside(step);
    if (is_in_list_ && step.type == Type::reference) used_actions.insert(step.name);
    AnyStep body = build_body(step, scope);
    if (!step.entity) return body;
    return body.on(entity(scope.resolve(step.entity)));
}

AnyStep Builder::build_body(const StepModel& step, const Scope& scope) {
    const Arg<Duration> time = argument<Duration>(step.time, scope);
    if (step.type == Type::tree || step.type == Type::call || step.data || step.flags != 0)
        return build_spelled(step, scope, time);
    if (step.move && world_.size_of(scope.entity, step.move->property.text) == entity_size)
        return set(runtime_.find_property<Entity>(step.move->property.text),
                   entity(scope.resolve(step.move->to)));

    std::vector<AnyStep> children;
    children.reserve(step.children.size());
    for (const StepIndex child : step.children) children.push_back(build(child, scope));
    switch (step.type) {
        case Type::move:
            return with_property(*step.move, scope,
                                 [&](auto property) { return build_move(property, step, scope); });
        case Type::wait: return wait(time);
        case Type::wait_for: return wait_for(runtime_.signal(step.name));
        case Type::send: return send(runtime_.signal(step.name)).after(time);
        case Type::mark: return mark(step.name);
        case Type::wrapper:
        case Type::reference: return std::move(children.front());
        case Type::later: return at(time, std::move(children.front()), Meanwhile::show_start);
        case Type::timeout: return children.front().timeout(time);
        case Type::unskippable: return unskippable(std::move(children.front()));
        case Type::sequence: return sequence_of(keep(std::move(children)));
        case Type::parallel: return parallel_of(keep(std::move(children)));
        case Type::race: return race_of(keep(std::move(children)));
        case Type::fallback: return fallback_of(keep(std::move(children)));
        case Type::repeat:
            return step.passes ? repeat(std::move(children.front()), *step.passes, step.mode)
                               : repeat_forever(std::move(children.front()), step.mode);
        default: break;
    }
    return {};
}

}  // namespace tactus::files::detail
