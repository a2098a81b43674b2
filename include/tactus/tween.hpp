#pragma once

// The steps that move a value. Each takes a Property, or a pointer to a value whose address is stable.

#include <tactus/detail/push_macros.hpp>

#include <tactus/action.hpp>

#include <array>
#include <cstddef>
#include <span>

namespace tactus {

namespace detail {

/// The settings that every timed motion has.
template <class Self, class T>
class TweenBase : public StepBase<Self> {
public:
    TweenBase(Target target, Motion motion, Aim aim, const Arg<T>& to) : to_(to) {
        shape_.target = target;
        shape_.motion = motion;
        shape_.aim = aim;
    }

    /// Takes `time`.
    [[nodiscard]] Self over(const Arg<Duration>& time) const {
        return changed([&](TweenBase& tween) { tween.time_ = time; });
    }
    /// Shapes its progress; by default it is linear.
    [[nodiscard]] Self ease(const Easing& easing) const {
        return changed([&](TweenBase& tween) { tween.shape_.easing = Inner::of(easing); });
    }
    /// Goes another way than the property's own: round an angle, or through a colour space.
    [[nodiscard]] Self blend(Blend way) const {
        return changed([&](TweenBase& tween) { tween.shape_.blend = way; });
    }

    void emit(Emitter& out) const { out.tween(spec()); }

protected:
    template <class Change>
    [[nodiscard]] Self changed(Change change) const {
        Self copy = static_cast<const Self&>(*this);
        change(copy);
        return copy;
    }
    [[nodiscard]] TweenSpec spec() const {
        return {.shape = &shape_, .to = to_.input(), .time = time_.input()};
    }
    [[nodiscard]] TweenShape& shape() noexcept { return shape_; }

private:
    TweenShape shape_;
    Arg<T> to_;
    Arg<Duration> time_;
};

/// A motion that covers a distance.
template <class Self, class T>
class Travel : public TweenBase<Self, T> {
public:
    using TweenBase<Self, T>::TweenBase;

    /// Takes its distance over `speed`, in units a second, instead of a set time.
    [[nodiscard]] Self at_speed(const Arg<double>& speed) const
        requires Numeric<T>
    {
        return this->changed([&](Travel& tween) { tween.speed_ = speed; });
    }

protected:
    [[nodiscard]] TweenSpec spec() const {
        TweenSpec spec = TweenBase<Self, T>::spec();
        spec.speed = speed_.input();
        return spec;
    }

private:
    Arg<double> speed_;
};

// A list that is held by value if its length is known, and is borrowed if not.
template <class T, std::size_t Count>
using List = std::conditional_t<Count == std::dynamic_extent, std::span<const T>, std::array<T, Count>>;

/// A move from one value to another. It needs `over` or `at_speed`, and has `ease`.
template <class T>
class [[nodiscard]] TweenBuilder : public Travel<TweenBuilder<T>, T> {
public:
    using Travel<TweenBuilder, T>::Travel;

    /// Starts from `value`, not from where the property is.
    TweenBuilder from(const Arg<T>& value) const {
        return this->changed([&](TweenBuilder& tween) { tween.from_ = value; });
    }
    /// Gets there in `hops` arcs, each of which rises by `height` at its top.
    TweenBuilder jump(const Arg<T>& height, int hops = 1) const
        requires Numeric<T>
    {
        return this->changed([&](TweenBuilder& tween) {
            tween.shape().motion = Motion::jump;
            tween.shape().count = hops;
            tween.height_ = height;
        });
    }

    /// Not API.
    TweenBuilder in_pages(std::int64_t pages) const {
        return this->changed([&](TweenBuilder& tween) { tween.shape().count = static_cast<double>(pages); });
    }
    void emit(Emitter& out) const {
        TweenSpec spec = this->spec();
        spec.from = from_.input();
        spec.height = height_.input();
        out.tween(spec);
    }

private:
    Arg<T> from_;
    Arg<T> height_;
};

}  // namespace detail

/// Moves `target` to `value`, from wherever it is when the step begins.
template <class P>
auto to(P target, const Arg<detail::ValueOf<P>>& value) {
    return detail::TweenBuilder<detail::ValueOf<P>>(detail::target_of(target), detail::Motion::line,
                                                    detail::Aim::absolute, value);
}

/// Moves `target` by `offset`. For a quaternion, that is a further rotation, of less than a full turn.
template <class P>
auto by(P target, const Arg<detail::ValueOf<P>>& offset) {
    static_assert(Numeric<detail::ValueOf<P>>,
                  "tactus: a type with a blend of its own cannot be added to; use to()");
    return detail::TweenBuilder<detail::ValueOf<P>>(detail::target_of(target), detail::Motion::line,
                                                    detail::Aim::relative, offset);
}

/// Moves `target` from `value` back to where it is when the step begins.
template <class P>
auto from(P target, const Arg<detail::ValueOf<P>>& value) {
    return detail::TweenBuilder<detail::ValueOf<P>>(detail::target_of(target), detail::Motion::line,
                                                    detail::Aim::current, {})
        .from(value);
}

/// Gives `target` its value at once: a tween of no length.
template <class P>
auto set(P target, const Arg<detail::ValueOf<P>>& value) {
    return to(target, value).over(Duration());
}

/// Shows each whole number from `first` to `last` for an equal share of the time. It needs `over`.
template <class P>
auto flipbook(P target, int first, int last) {
    using T = detail::ValueOf<P>;
    static_assert(std::is_arithmetic_v<T>, "tactus: flipbook() steps through a single number");
    const std::int64_t span = first < last ? std::int64_t{last} - first : std::int64_t{first} - last;
    return to(target, last).from(first).in_pages(span == 0 ? 0 : span + 1);
}

namespace detail {

/// A motion that leaves the value as it found it. It needs `over`, and has `ease`.
template <class T>
class [[nodiscard]] WobbleBuilder : public TweenBase<WobbleBuilder<T>, T> {
public:
    WobbleBuilder(Target target, Motion motion, const Arg<T>& size, int count, std::uint64_t seed = 0)
        : TweenBase<WobbleBuilder, T>(target, motion, Aim::absolute, size) {
        this->shape().count = count;
        this->shape().seed = seed;
    }
};

}  // namespace detail

/// Shows `off`, then the value that `target` had, `times` over. However it ends, it gives that value back.
template <class P>
auto blink(P target, const Arg<detail::ValueOf<P>>& off, int times) {
    return detail::WobbleBuilder<detail::ValueOf<P>>(detail::target_of(target), detail::Motion::blink, off,
                                                     times);
}

/// Adds an offset that grows to `size`, on top of other tweens. It is gone when the step ends.
template <class P>
auto additive(P target, const Arg<detail::ValueOf<P>>& size) {
    return detail::WobbleBuilder<detail::ValueOf<P>>(detail::target_of(target), detail::Motion::offset, size,
                                                     1);
}

/// Adds noise of up to `size` that fades out, on top of other tweens. Without a `seed`, each play draws one.
template <class P>
auto shake(P target, const Arg<detail::ValueOf<P>>& size, int swings = 10, std::uint64_t seed = 0) {
    return detail::WobbleBuilder<detail::ValueOf<P>>(detail::target_of(target), detail::Motion::shake, size,
                                                     swings, seed);
}

/// Adds a swing toward `size` and back that fades out, on top of other tweens.
template <class P>
auto punch(P target, const Arg<detail::ValueOf<P>>& size, int swings = 3) {
    return detail::WobbleBuilder<detail::ValueOf<P>>(detail::target_of(target), detail::Motion::punch, size,
                                                     swings);
}

namespace detail {

/// An offset that stays. It needs `over` or `at_speed`, and has `ease`.
template <class T>
class [[nodiscard]] ShiftBuilder : public Travel<ShiftBuilder<T>, T> {
public:
    ShiftBuilder(Target target, const Arg<T>& offset)
        : Travel<ShiftBuilder, T>(target, Motion::shift, Aim::relative, offset) {}

    void emit(Emitter& out) const { out.tween(this->spec()); }
};

}  // namespace detail

/// Moves `target` by `offset`, on top of other tweens. Shifts add up, and however one ends, the way that it
/// has come stays.
template <class P>
auto shift(P target, const Arg<detail::ValueOf<P>>& offset) {
    static_assert(Numeric<detail::ValueOf<P>>,
                  "tactus: a type with a blend of its own cannot be added to; use to()");
    return detail::ShiftBuilder<detail::ValueOf<P>>(detail::target_of(target), offset);
}

/// How a spring moves. Both numbers are positive.
struct SpringOptions {
    double frequency = 2;  ///< In hertz, without damping.
    double damping = 1;    ///< Below 1 it overshoots; at 1 it is as quick as it can be without.
};

namespace detail {

/// What `spring` returns.
template <class T>
class [[nodiscard]] Spring : public StepBase<Spring<T>> {
public:
    Spring(Target target, const Arg<T>& goal, SpringOptions options)
        : shape_{.target = target,
                 .motion = Motion::spring,
                 .count = options.frequency,
                 .damping = options.damping},
          goal_(goal) {}

    /// Starts with this velocity, in units a second. For a quaternion, it is the rotation of one second.
    Spring velocity(const Arg<T>& start) const {
        Spring copy = *this;
        copy.velocity_ = start;
        return copy;
    }
    /// Starts with the velocity of any tween that it interrupts. A `velocity` is added to that.
    Spring inherit_velocity() const {
        Spring copy = *this;
        copy.shape_.inherits_velocity = true;
        return copy;
    }
    /// Goes another way than the property's own: round an angle, or through a colour space.
    Spring blend(Blend way) const {
        Spring copy = *this;
        copy.shape_.blend = way;
        return copy;
    }

    void emit(Emitter& out) const {
        out.tween({.shape = &shape_, .to = goal_.input(), .velocity = velocity_.input()});
    }

private:
    TweenShape shape_;
    Arg<T> goal_;
    Arg<T> velocity_;
};

}  // namespace detail

/// Pulls `target` to `goal`, and ends when it has settled. By default it starts with the velocity of a
/// spring that it interrupts, or else at rest.
template <class P>
auto spring(P target, const Arg<detail::ValueOf<P>>& goal, SpringOptions options = {}) {
    static_assert(Numeric<detail::ValueOf<P>>, "tactus: a spring needs a value made of numbers");
    return detail::Spring<detail::ValueOf<P>>(detail::target_of(target), goal, options);
}

namespace detail {

/// A move toward a goal that is read again in each frame. With `over` it arrives on time, and has `ease`;
/// with `at_speed` it ends when it has caught up.
template <class T, class Goal>
class [[nodiscard]] FollowBuilder : public Travel<FollowBuilder<T, Goal>, T> {
public:
    FollowBuilder(Target target, Goal goal)
        : Travel<FollowBuilder, T>(target, Motion::follow, Aim::absolute, {}), goal_(std::move(goal)) {}

    void emit(Emitter& out) const {
        TweenSpec spec = this->spec();
        if constexpr (std::same_as<Goal, Arg<Entity>>) {
            spec.leader = goal_.input();
        } else {
            spec.goal = copied(goal_);
        }
        out.tween(spec);
    }

private:
    Goal goal_;
};

}  // namespace detail

/// Follows the same property of `leader`. It fails if the leader is destroyed first.
template <class T>
auto follow(Property<T> property, const Arg<Entity>& leader) {
    return detail::FollowBuilder<T, Arg<Entity>>(detail::target_of(property), leader);
}

/// Follows what the callback `goal` returns.
template <class P, detail::CallbackFor F>
auto follow(P target, F goal) {
    static_assert(std::same_as<std::remove_cvref_t<detail::ResultOf<F>>, detail::ValueOf<P>>,
                  "tactus: the goal must return the type of the value that follows it");
    return detail::FollowBuilder<detail::ValueOf<P>, F>(detail::target_of(target), std::move(goal));
}

namespace detail {

/// A move along a curve, from its first point. It needs `over` or `at_speed`, and has `ease`.
template <class T, std::size_t Count>
class [[nodiscard]] PathBuilder : public Travel<PathBuilder<T, Count>, T> {
public:
    PathBuilder(Target target, Motion motion, const List<T, Count>& points)
        : Travel<PathBuilder, T>(target, motion, Aim::absolute, {}), points_(points) {
        static_assert(Numeric<T>, "tactus: a path needs a value made of numbers");
    }

    /// Goes on from the last point to the first.
    PathBuilder closed() const {
        return this->changed([](PathBuilder& path) { path.shape().closed = true; });
    }
    /// Of a spline: turns more tightly at points that lie close together, and so never loops between two.
    PathBuilder centripetal() const {
        return this->changed([](PathBuilder& path) { path.shape().centripetal = true; });
    }
    /// Covers equal lengths in equal times, as `at_speed` also does.
    PathBuilder constant_speed() const {
        return this->changed([](PathBuilder& path) { path.shape().constant_speed = true; });
    }
    /// Takes the points as offsets from where the value is when the step begins.
    PathBuilder relative() const {
        return this->changed([](PathBuilder& path) { path.shape().aim = Aim::relative; });
    }

    void emit(Emitter& out) const {
        TweenSpec spec = this->spec();
        spec.points = points_.data();
        spec.point_count = points_.size();
        out.tween(spec);
    }

private:
    List<T, Count> points_;
};

}  // namespace detail

/// A Bezier curve of 2 or 3 points, or a chain of cubic ones: 3n + 1 points, or 3n if closed.
template <class P, std::size_t Count>
auto bezier(P target, const detail::ValueOf<P> (&points)[Count]) {
    return detail::PathBuilder<detail::ValueOf<P>, Count>(detail::target_of(target), detail::Motion::bezier,
                                                          std::to_array(points));
}

/// The same, with points that must live until the action is defined or played.
template <class P>
auto bezier(P target, std::span<const detail::ValueOf<P>> points) {
    return detail::PathBuilder<detail::ValueOf<P>, std::dynamic_extent>(detail::target_of(target),
                                                                        detail::Motion::bezier, points);
}

/// A Catmull-Rom curve through two or more points.
template <class P, std::size_t Count>
auto spline(P target, const detail::ValueOf<P> (&points)[Count]) {
    return detail::PathBuilder<detail::ValueOf<P>, Count>(detail::target_of(target), detail::Motion::spline,
                                                          std::to_array(points));
}

/// The same, with points that must live until the action is defined or played.
template <class P>
auto spline(P target, std::span<const detail::ValueOf<P>> points) {
    return detail::PathBuilder<detail::ValueOf<P>, std::dynamic_extent>(detail::target_of(target),
                                                                        detail::Motion::spline, points);
}

/// A value to be reached at a time, counted from the start of the step, along an easing.
template <class T>
struct Keyframe {
    Duration at{};    ///< No earlier than the key before.
    Arg<T> value{};   ///< Reached exactly.
    Easing easing{};  ///< Of the way from the key before.
};

namespace detail {

template <class T, std::size_t Count>
class [[nodiscard]] Keyframes : public StepBase<Keyframes<T, Count>> {
public:
    Keyframes(Target target, const List<Keyframe<T>, Count>& keys) : target_(target), keys_(keys) {}

    void emit(Emitter& out) const {
        if (!out.open({.op = Op::sequence})) return;
        Duration last;
        for (const Keyframe<T>& key : keys_) {
            TweenBuilder<T>(target_, Motion::line, Aim::absolute, key.value)
                .over(key.at - last)
                .ease(key.easing)
                .emit(out);
            last = key.at;
        }
        out.close();
    }

private:
    Target target_;
    List<Keyframe<T>, Count> keys_;
};

}  // namespace detail

/// Passes through each key, in order of time, starting from wherever `target` is.
template <class P, std::size_t Count>
auto keyframes(P target, const Keyframe<detail::ValueOf<P>> (&keys)[Count]) {
    return detail::Keyframes<detail::ValueOf<P>, Count>(detail::target_of(target), std::to_array(keys));
}

/// The same, with keys that must live until the action is defined or played.
template <class P>
auto keyframes(P target, std::span<const Keyframe<detail::ValueOf<P>>> keys) {
    return detail::Keyframes<detail::ValueOf<P>, std::dynamic_extent>(detail::target_of(target), keys);
}

}  // namespace tactus

#include <tactus/detail/pop_macros.hpp>
