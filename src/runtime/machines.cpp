// The public calls on charts and machines.

#include "runtime/engine.hpp"

namespace tactus {

using namespace detail;

namespace {

Machines& machines_of(const Starter& starter) noexcept {
    return Internals::engine(starter).machines();
}

NodeRef machine_on(const Starter& starter, Entity entity) noexcept {
    Core& core = Internals::core(starter);
    const Index node = core.find(entity);
    return core.at(node != 0 ? core.entity(node).machine : 0);
}

StateRef caller_state(const Starter& starter) noexcept {
    return caller_state(Internals::core(starter), Internals::origin(starter));
}

// Unlike `data_of`, it takes any module's table for the type.
void* find_data(Engine& engine, NodeRef machine, const Type& type) noexcept {
    const Type* const own =
        machine != 0 ? engine.machine_state.instances[machine->data].chart->data : nullptr;
    return same_type(own, &type) ? data_of(engine.core, engine.machine_state, machine, *own) : nullptr;
}

// Unless it asks from another module, this fails the work of a context that asks for data which it has not,
// and gives it a stand-in.
TACTUS_RARE void* lack_data(const Context& context, const Type& type, Where where) {
    if (void* found = find_data(Internals::engine(context), caller_state(context).machine, type))
        return found;
    Core& core = Internals::core(context);
    const char* const why =
        caller_state(context).machine != 0 ? ", which is not its machine's data" : ", and has no machine";
    const std::pmr::string text = join(core.memory, {"it asks for ", core.names.type_name(type), why});
    if (const Index self = Internals::self(context)) {
        fail(core, self, ErrorCode::wrong_type, {text, " (", where.file, ":", where.line, ")"});
    } else {
        refuse(core, ErrorCode::wrong_type, where, {"a context whose work is over: ", text});
    }
    return machines_of(context).stand_in(type);
}

// Without a name, it is of any state.
void note_state_read(const Starter& starter, Entity entity, std::string_view name = {}) {
    Core& core = Internals::core(starter);
    if (core.noting) core.note_read({entity.integer(), core.names.intern(name), Subject::What::state});
}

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
    if (chart.draft_ != nullptr) return machines_of(*this).compile_for_use(*chart.draft_, unused, function);
    function({.code = ErrorCode::bad_value, .message = moved_from});
    return false;
}

Machine Runtime::define(const Chart& chart, Where where) {
    if (chart.draft_ != nullptr) return machines_of(*this).define(*chart.draft_);
    refuse(Internals::core(*this), ErrorCode::bad_value, where, {moved_from});
    return {};
}

Machine Controller::find_machine(std::string_view name) const noexcept {
    return machines_of(*this).find(name);
}

bool Runtime::draw_chart(Machine machine, GraphFormat format, Each<std::string_view> append) const {
    const Definition* chart = machines_of(*this).newest(machine);
    if (chart != nullptr) draw(Internals::core(*this), *chart, format, append);
    return chart != nullptr;
}

Started Starter::start(Machine machine, Entity entity, const Options& options, Where where) {
    return start_machine(machine, {}, entity, options, where);
}

Started Starter::start_machine(Machine machine, const Source& data, Entity entity, const Options& options,
                               Where where) {
    return Internals::start(*this, entity, options, where, [&](Engine& engine, const Launch& launch) {
        return engine.machines().start(launch, machine, data);
    });
}

Handle Controller::machine_of(Entity entity) const noexcept {
    return Internals::core(*this).id<Handle>(machine_on(*this, entity));
}

bool Controller::is_in(Entity entity, std::string_view name, Where where) const {
    note_state_read(*this, entity, name);
    return machines_of(*this).check_is_in(machine_on(*this, entity), name, where);
}

std::string_view Controller::state_of(Entity entity) const noexcept {
    std::string_view first;
    for_each_state(entity, [&](const ActiveState& state) {
        if (state.leaf && first.empty()) first = state.name;
    });
    return first;
}

void Controller::list_states(Entity entity, Each<ActiveState> function) const {
    note_state_read(*this, entity);
    Machines& machines = machines_of(*this);
    const Index machine = machine_on(*this, entity);
    if (machine == 0) return;
    // `function` may end the machine, or have it change its chart, so the list is made first.
    Core& core = Internals::core(*this);
    const Configuration sets = machines.configuration(machines.instance(machine));
    const Definition& chart = sets.chart();
    Scratch<StateId> active(core.number_scratch);
    sets.active().each(1, chart.size(), [&](StateId id) { active.push_back(id); });
    for (std::size_t i = 0, count = active.size(); i < count; ++i) {
        const StateDef& state = chart[active[i]];
        function({.name = core.names.text(state.name), .depth = state.depth - 1, .leaf = state.is_leaf()});
    }
}

void* Controller::machine_data(Entity entity, const Type& type) const noexcept {
    return find_data(Internals::engine(*this), machine_on(*this, entity), type);
}

bool Controller::ask_change(const Entity* entity, Change change, std::string_view name, Where where) {
    const StateRef own = caller_state(*this);
    const NodeRef machine = entity != nullptr ? machine_on(*this, *entity) : own.machine;
    if (machine != 0)
        return machines_of(*this).ask_change({machine, entity != nullptr ? 0 : own.state}, change, name,
                                             where);
    Core& core = Internals::core(*this);
    if (entity != nullptr && core.find(*entity) == 0) return false;
    return refuse(core, ErrorCode::wrong_state, where, {"there is no machine whose state could be changed"});
}

bool Context::is_in(std::string_view name, Where where) const {
    const NodeRef machine = caller_state(*this).machine;
    note_state_read(*this, machine != 0 ? Internals::core(*this).id<Entity>(machine->entity) : entity(),
                    name);
    return machines_of(*this).check_is_in(machine, name, where);
}

TACTUS_FLATTEN void* Context::own_data(const Type& type, Where where) const {
    Engine& engine = Internals::engine(*this);
    void* const found = data_of(engine.core, engine.machine_state, caller_state(*this).machine, type);
    return found != nullptr ? found : lack_data(*this, type, where);
}

}  // namespace tactus
