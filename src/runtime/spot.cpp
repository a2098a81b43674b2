// Runs one instant step of a scene file's "enter", "exit", "do" or "tick" on the spot: inside the hook, with
// no play and no agenda entry.

#include "runtime/engine.hpp"

#include <tactus/detail/scripting.hpp>

namespace tactus::detail {
namespace {

// One run of such a step. Its locals last as long as this does.
class Spot : Fixed {
public:
    Spot(Context& context, const Program& program, const SpotOptions& options)
        : context_(context),
          options_(options),
          locals_(program.locals_size != 0 ? core_.state.objects.allocate(program.locals_size) : 0),
          script_(program,
                  locals_ != 0 ? std::memset(core_.object(locals_), 0, program.locals_size) : nullptr) {}
    ~Spot() { core_.discard(locals_); }

    bool run() {
        std::uint32_t pc = 0;
        for (; script_[pc].op == Op::let; ++pc) {
            if (!compute(pc)) return false;
        }
        const Instruction& step = script_[pc];
        Scratch<NamedQuantity> fields(playback_.stored);
        Quantity result;
        if (step.op != Op::tween && step.details != 0 && !evaluate(step, result)) return false;
        if (step.op == Op::check) return is_true(result);
        const std::span<const NamedQuantity> data(fields.begin(), fields.size());
        if (step.op == Op::send) return send(step, data);

        const Index entity = core_.find(subject(step));
        const bool is_about_effect = traits_of(step.op).changes_effect;
        if (entity == 0 && (step.entity != 0 || step.op == Op::tween || is_about_effect)) return false;
        if (is_about_effect)
            return engine_.trees().change_effect(step, entity, context_.entity(), data, Where::here());
        if (step.op == Op::tween) {
            const Field field = playback_.field(script_, step, entity);
            return engine_.actions().write(field, entity, script_.at(step.value), Where::here());
        }
        if (step.op == Op::call) return call_with_data(core_, step.object, context_of(step), 0, data);
        TACTUS_ASSERT(step.op == Op::mark);
        announce_mark(core_, context_of(step), core_.names.text(TextId(step.subject)), {0, &data});
        return true;
    }

private:
    [[nodiscard]] Entity subject(const Instruction& step) const noexcept {
        return step.entity != 0 ? script_.get<Entity>(step.entity) : self_;
    }
    [[nodiscard]] Context context_of(const Instruction& step) const noexcept {
        Origin origin = Internals::origin(context_);
        if (step.entity != 0 || options_.entity) origin.subject = subject(step);
        return Context(origin);
    }
    bool fault(Pieces text) {
        // An exit list runs also when its entity is destroyed, and is not at fault for reading that.
        if (self_ && core_.find(self_) == 0) return false;
        return complain(core_, Internals::self(context_), ErrorCode::bad_value, text), false;
    }

    bool evaluate(const Instruction& step, Quantity& result) {
        FormulaScope scope{script_, context_of(step), subject(step), self_,
                           options_.has_message ? engine_.messages.current : nullptr};
        const std::pmr::string wrong = engine_.trees().formulas.evaluate(scope, step.details, result);
        return wrong.empty() || fault({wrong});
    }

    bool compute(std::uint32_t pc) {
        Quantity result;
        if (!evaluate(script_[pc], result)) return false;
        const std::pmr::string wrong = fill_slots(playback_.properties, script_, pc, result);
        return wrong.empty() || fault({wrong});
    }

    bool send(const Instruction& step, std::span<const NamedQuantity> data) {
        const bool is_published = step.has(StepFlag::published);
        const Address address{.to = is_published ? Entity() : subject(step), .published = is_published};
        const SendOptions options{.after = step.time != 0 ? script_.get<Duration>(step.time) : Duration(),
                                  .clock = options_.clock};
        const Entity from = context_.entity();
        const Where where = Where::here();
        return static_cast<bool>(
            data.empty()
                ? engine_.messages.store.send(address, {message_topic(core_, step)}, from, options, where)
                : engine_.trees().send_fields(address, step.message_type(), data, from, options, where));
    }

    Context& context_;
    const SpotOptions& options_;
    Engine& engine_ = Internals::engine(context_);
    Core& core_ = engine_.core;
    Playback& playback_ = engine_.actions().playback;
    Entity self_ = options_.entity ? options_.entity : context_.entity();
    Ref locals_;
    Script script_;
};

}  // namespace

Action define_unnamed(Runtime& runtime, StepRef step) {
    return Inner::make<Action>(Internals::engine(runtime).actions().define({}, step, Where::here()).number);
}

bool run_on_the_spot(Context& context, Action action, const SpotOptions& options) {
    Core& core = Internals::core(context);
    const Calling calling(core);
    return action && Spot(context, core.object<Program>(Ref(Inner::of(action))), options).run();
}

}  // namespace tactus::detail
