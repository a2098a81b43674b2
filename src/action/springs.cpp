#include "action/springs.hpp"

namespace tactus::detail {
namespace {

using namespace maths;

// How fast `convert` of a point changes. The moment is long, since Oklab is infinitely steep at black.
template <class Convert>
Point converted_velocity(const Point& point, const Point& velocity, Convert convert) noexcept {
    constexpr double moment = 0x1p-9;
    return (convert(point + (velocity * moment)) - convert(point - (velocity * moment))) / (2 * moment);
}

class SpringRun {
public:
    SpringRun(const TweenStep& shape, const TweenRun& run) noexcept
        : shape_(shape),
          goal_(decode(step_.format, run.to.data())),
          start_{way_back(shape, run), run.velocity} {
        if (!springs_in_space(step_)) return;
        const Point from = decode(step_.format, run.from.data());
        std::array ends{from, goal_};
        space_ = BlendSpace(step_.blend, ends, full_scale(step_.format, step_.blend));
        if (is_rotation(step_.blend) && dot(from, goal_) < 0) start_.velocity = start_.velocity * -1;
        if (!is_colour(step_.blend)) return;
        goal_ = ends[1];
        start_ = {ends[0] - goal_, converted_velocity(from, run.velocity,
                                                      [this](const Point& at) { return space_.enter(at); })};
    }

    [[nodiscard]] double settling_time() const noexcept {
        return spring_settling_time(spring_of(shape_), start_);
    }
    [[nodiscard]] Point point(Flicks phase) const noexcept {
        return space_.leave(goal_ + state(phase).offset);
    }
    [[nodiscard]] Point velocity(Flicks phase) const noexcept {
        const SpringState now = state(phase);
        if (!is_colour(step_.blend)) return now.velocity;
        return converted_velocity(goal_ + now.offset, now.velocity,
                                  [this](const Point& at) { return space_.leave(at); });
    }

private:
    [[nodiscard]] SpringState state(Flicks phase) const noexcept {
        return spring_at(spring_of(shape_), start_, static_cast<double>(phase) / flicks_per_second);
    }

    const TweenStep& shape_;
    const Instruction& step_ = shape_.step;
    BlendSpace space_;
    Point goal_;
    SpringState start_;
};

}  // namespace

Point spring_point(const TweenStep& shape, const TweenRun& run, Flicks phase) noexcept {
    return SpringRun(shape, run).point(phase);
}

Point spring_velocity(const TweenStep& shape, const TweenRun& run, Flicks phase) noexcept {
    return phase != 0 ? SpringRun(shape, run).velocity(phase) : run.velocity;
}

bool plan_spring(const TweenStep& shape, TweenRun& run) noexcept {
    const auto& [script, step] = shape;
    if (shape.details().velocity == 0) return settle_spring(shape, run);
    Point given = decode(step.format, script.at(shape.details().velocity));
    if (is_rotation(step.blend)) {
        constexpr double moment = 0x1p-20;
        const Point from = decode(step.format, run.from.data());
        const auto after = [&, blend = step.blend](double seconds) {
            return blend_offset(blend, from, scale_offset(blend, given, seconds));
        };
        given = (after(moment) - after(-moment)) / (2 * moment);
    }
    run.velocity = run.velocity + given;
    return settle_spring(shape, run);
}

bool settle_spring(const TweenStep& shape, TweenRun& run) noexcept {
    if (!is_finite(shape.step.format, run.from.data())) return false;
    return set_length(run, std::min(SpringRun(shape, run).settling_time(), forever.seconds() / 2));
}

}  // namespace tactus::detail
