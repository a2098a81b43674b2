// Showing the start values of a step that waits for its turn. Each becomes a `from` whose easing has a single
// step, so it shows its value for all its time, and then puts back what it found.

#include "action/compiler.hpp"

#include <bitset>

namespace tactus::detail {

// Hears a step, and passes over all of it that would not begin at once.
class Compiler::Starts final : public Emitter {
public:
    Starts(Compiler& compiler, const Input& time) noexcept : compiler_(compiler), time_(time) {
        entity = compiler.entity;
        bindings = compiler.bindings;
    }

    void tween(const TweenSpec& spec) noexcept override {
        if (!begins_at_once() || !spec.from.given()) return;
        const TweenShape shape{
            .target = spec.shape->target, .aim = Aim::current, .easing = Inner::of(Easing::steps(1))};
        const Input outer_entity = std::exchange(compiler_.entity, entity);
        const Binding* outer_bindings = std::exchange(compiler_.bindings, bindings);
        compiler_.tween({.shape = &shape, .from = spec.from, .time = time_});
        compiler_.entity = outer_entity;
        compiler_.bindings = outer_bindings;
    }
    void leaf(const StepSpec& spec) noexcept override {
        if (!traits_of(spec.op).instant) begins_at_once();
    }
    bool open(const StepSpec& spec) noexcept override {
        const bool may_not_run = spec.op == Op::branch || traits_of(spec.op).of_trees ||
                                 (spec.op == Op::repeat && spec.count == 0);
        if (!begins_at_once() || may_not_run || depth_ == max_nesting) return false;
        ++depth_;
        together_[depth_] = spec.op == Op::parallel || spec.op == Op::race;
        occupied_[depth_] = false;
        return true;
    }
    void close() noexcept override { --depth_; }
    void action(std::uint32_t number) noexcept override {
        if (compiler_.scratch_.defined.find(number) != 0)
            restate(compiler_.properties_, compiler_.core_.object<Program>(Ref(number)), *this);
    }
    void starts_of(const StepRef& step, const Input& /*time*/) noexcept override {
        step.emit(step.step, *this);
    }

private:
    // Of the next step that may take time.
    bool begins_at_once() noexcept {
        const bool is_first = !occupied_[depth_];
        occupied_[depth_] = !together_[depth_];
        return is_first;
    }

    Compiler& compiler_;
    Input time_;
    std::size_t depth_ = 0;
    std::bitset<max_nesting + 1> together_;  // for each open step
    std::bitset<max_nesting + 1> occupied_;
};

void Compiler::starts_of(const StepRef& step, const Input& time) noexcept {
    Starts starts(*this, time);
    step.emit(step.step, starts);
}

}  // namespace tactus::detail
