// The public calls that define charts and start machines.

#include "runtime/engine.hpp"

namespace tactus {

using namespace detail;

namespace {

constexpr std::string_view moved_from = "the chart has been moved from";

}  // namespace

State State::add_play(StepRef step, PlayOptions options, Where where) const {
    const auto action = Inner::make<Action>(draft_->core.engine->actions().define({}, step, where));
    if (!action) return add_hook(StateHook::body, {}, where);
    draft_->plays.push_back(Ref(Inner::of(action)));
    draft_->states[state_].plays = draft_->plays.back();
    options.tag = draft_->core.names.text(draft_->core.names.intern(options.tag));
    return body([action, options, where](Context& ctx) { return ctx.play(action, options, where); }, where);
}

State State::play(std::string_view name, Where where) const {
    Registry& names = draft_->core.names;
    draft_->states[state_].plays_name = names.intern(name);
    const auto start = [kept = names.text(names.intern(name)), where](Context& ctx) -> Handle {
        if (const auto action = Inner::make<Action>(Internals::engine(ctx).actions().find(kept)))
            return ctx.play(action, PlayOptions(), where);
        refuse(Internals::core(ctx), ErrorCode::unknown_name, where, {"no action is called \"", kept, "\""});
        return {};
    };
    return body(start, where);
}

Chart Runtime::make_chart(std::string_view name, const Type* data, Where where) {
    Core& core = Internals::core(*this);
    return Chart(std::pmr::polymorphic_allocator<>(&core.memory).new_object<Draft>(core, name, data, where));
}

bool Runtime::list_mistakes(const Chart& chart, Each<Error> function) const {
    Definition unused(Internals::core(*this).memory);
    if (chart.draft_ != nullptr)
        return Internals::engine(*this).machines().compile_for_use(*chart.draft_, unused, function);
    function({.code = ErrorCode::bad_value, .message = moved_from});
    return false;
}

Machine Runtime::define(const Chart& chart, Where where) {
    if (chart.draft_ != nullptr) return Internals::engine(*this).machines().define(*chart.draft_);
    refuse(Internals::core(*this), ErrorCode::bad_value, where, {moved_from});
    return {};
}

Machine Controller::find_machine(std::string_view name) const noexcept {
    return Internals::engine(*this).machines().find(name);
}

bool Runtime::draw_chart(Machine machine, GraphFormat format, Each<std::string_view> append) const {
    const Definition* chart = Internals::engine(*this).machines().newest(machine);
    if (chart != nullptr) draw(Internals::core(*this), *chart, format, append);
    return chart != nullptr;
}

Started Starter::start(Machine machine, Entity entity, const Options& options, Where where) {
    return start_machine({}, machine, {}, entity, options, where);
}

Started Starter::start(std::string_view name, Machine machine, Entity entity, const Options& options,
                       Where where) {
    return start_machine(name, machine, {}, entity, options, where);
}

Started Starter::start_machine(std::string_view name, Machine machine, const Source& data, Entity entity,
                               const Options& options, Where where) {
    return Internals::start(*this, entity, options, where, [&](Engine& engine, const Launch& launch) {
        return engine.machines().start(launch, name, machine, data);
    });
}

}  // namespace tactus
