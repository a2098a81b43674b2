// The public calls on machines that are running.

#include "runtime/engine.hpp"

#include <tactus/inspect.hpp>

namespace tactus {

using namespace detail;

namespace {

Machines& machines_of(const Starter& starter) noexcept {
    return Internals::engine(starter).machines();
}

// The one without a name.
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

// That of the first machine of an entity that has such.
void* find_data_on(Engine& engine, Index entity, const Type& type) noexcept {
    const auto has_it = [&](NodeRef machine) { return find_data(engine, machine, type) != nullptr; };
    return find_data(engine, find_machine_on(engine.core, entity, has_it), type);
}

// The entity of the caller's own machine; without one, the caller's, unless that has ended.
Index entity_of(const Starter& caller, NodeRef own_machine) noexcept {
    Core& core = Internals::core(caller);
    return own_machine != 0 ? own_machine->entity : core.find(subject_of(core, Internals::origin(caller)));
}

// Unless it asks from another module, or for another machine's, this fails the work of a context that asks
// for data which it has not, and gives it a stand-in.
TACTUS_RARE void* lack_data(const Context& context, const Type& type, Where where) {
    const NodeRef own = caller_state(context).machine;
    if (void* found = find_data(Internals::engine(context), own, type)) return found;
    if (void* found = find_data_on(Internals::engine(context), entity_of(context, own), type)) return found;
    Core& core = Internals::core(context);
    const char* const why = own != 0 ? ", which is not its machine's data" : ", and has no machine";
    const std::pmr::string text = join(core.memory, {"it asks for ", core.names.type_name(type), why});
    if (const Index self = Internals::self(context)) {
        fail(core, self, ErrorCode::wrong_type, {text, " (", where.file, ":", where.line, ")"});
    } else {
        refuse(core, ErrorCode::wrong_type, where, {"a context whose work is over: ", text});
    }
    return machines_of(context).stand_in(type);
}

// Without a name, it is of any state.
void note_state_read(Core& core, Entity entity, std::string_view name = {}) {
    if (core.noting) core.note_read({entity.integer(), core.names.intern(name), Subject::What::state});
}

void each_active_state(Engine& engine, Index machine, Each<ActiveState> function) {
    if (machine == 0) return;
    // `function` may end the machine, or have it change its chart, so the list is made first.
    Core& core = engine.core;
    const Configuration sets = engine.machines().configuration(engine.machines().instance(machine));
    const Definition& chart = sets.chart();
    Scratch<StateId> active(core.number_scratch);
    sets.active().each(1, chart.size(), [&](StateId id) { active.push_back(id); });
    for (std::size_t i = 0, count = active.size(); i < count; ++i) {
        const StateDef& state = chart[active[i]];
        function({.name = core.names.text(state.name), .depth = state.depth - 1, .leaf = state.is_leaf()});
    }
}

std::string_view first_leaf(Engine& engine, Index machine) noexcept {
    std::string_view first;
    auto note = [&](const ActiveState& state) {
        if (state.leaf && first.empty()) first = state.name;
    };
    each_active_state(engine, machine, Each<ActiveState>(note));
    return first;
}

// Calls `visit` with each deferral of a machine, oldest first, and its message.
void each_deferral(Engine& engine, Index machine, auto visit) {
    const Core& core = engine.core;
    for (Index at = core.node(machine).first_child; at != 0; at = core.node(at).siblings.next) {
        const NodeRef node = core.at(at);
        if (node->kind == KindId::deferral && !node->ended())
            visit(node, engine.messages.held_delivery(node->first_child));
    }
}

// The machine of a view, whose states are about to be read.
NodeRef read_viewed(Core& core, Handle view, std::string_view state = {}) {
    const NodeRef machine = core.find(view, KindId::machine);
    note_state_read(core, core.id<Entity>(machine->entity), state);
    return machine;
}

}  // namespace

// ---- By entity

Handle Controller::machine_of(Entity entity) const noexcept {
    return Internals::core(*this).id<Handle>(machine_on(*this, entity));
}

MachineView Controller::machine_named(Entity entity, std::string_view name) const noexcept {
    Core& core = Internals::core(*this);
    note_state_read(core, entity);
    const TextId text = core.names.find_text(name);
    const bool may_exist = core.find(entity) != 0 && (text != 0 || name.empty());
    return {*this, core.id<Handle>(may_exist ? machines_of(*this).named(core.find(entity), text) : 0)};
}

bool Controller::is_in(Entity entity, std::string_view name, Where where) const {
    Core& core = Internals::core(*this);
    note_state_read(core, entity, name);
    Machines& machines = machines_of(*this);
    return machines.check_is_in(machines.with_state(core.find(entity), name, core.at(0)), name, where);
}

std::string_view Controller::state_of(Entity entity) const noexcept {
    note_state_read(Internals::core(*this), entity);
    return first_leaf(Internals::engine(*this), machine_on(*this, entity));
}

void Controller::list_states(Entity entity, Each<ActiveState> function) const {
    note_state_read(Internals::core(*this), entity);
    each_active_state(Internals::engine(*this), machine_on(*this, entity), function);
}

void* Controller::machine_data(Entity entity, const Type& type) const noexcept {
    return find_data_on(Internals::engine(*this), Internals::core(*this).find(entity), type);
}

bool Controller::ask_change(const Entity* entity, Change change, std::string_view name, Where where) {
    Core& core = Internals::core(*this);
    StateRef asked = entity != nullptr ? StateRef{machine_on(*this, *entity)} : caller_state(*this);
    if (has_target(change)) {
        const Index holder = entity != nullptr ? Index(core.find(*entity)) : entity_of(*this, asked.machine);
        const NodeRef machine = machines_of(*this).with_state(holder, name, asked.machine);
        if (machine != asked.machine) asked = {machine};
    }
    if (asked.machine != 0) return machines_of(*this).ask_change(asked, change, name, where);
    if (entity != nullptr && core.find(*entity) == 0) return false;
    const bool has_named = entity != nullptr && core.entity(core.find(*entity)).first_named_machine != 0;
    return refuse(core, ErrorCode::wrong_state, where,
                  {"there is no machine whose state could be changed",
                   has_named ? "; for one with a name, use machine_named" : ""});
}

std::size_t Controller::take_back(Entity receiver, const Topic* topic, const PendingOptions& options) {
    const std::size_t on_their_way = take_back(receiver, topic);
    if (!options.deferred) return on_their_way;
    Engine& engine = Internals::engine(*this);
    Core& core = engine.core;
    const TypeId type = topic != nullptr ? core.names.type_id(*topic) : 0;
    Scratch<Index> deferrals(core.scratch);
    find_machine_on(core, core.find(receiver), [&](NodeRef machine) {
        each_deferral(engine, machine, [&](NodeRef deferral, const Delivery& message) {
            if (topic == nullptr || message.type == type) deferrals.push_back(deferral);
        });
        return false;
    });
    return on_their_way + engine.machines().drop_deferred(deferrals);
}

void detail::list_deferred(const Controller& runtime, Handle machine, Each<Pending> function) {
    Engine& engine = Internals::engine(runtime);
    const Core& core = engine.core;
    each_deferral(engine, core.find(machine, KindId::machine),
                  [&](NodeRef deferral, const Delivery& message) {
                      Pending pending = engine.messages.store.describe(message.slot);
                      const Node& timer = core.node(Index(deferral->data));
                      pending.left = timer.seq != 0 ? Duration::from_flicks(core.time_left(timer)) : forever;
                      function(pending);
                  });
}

// ---- By context

bool Context::is_in(std::string_view name, Where where) const {
    Core& core = Internals::core(*this);
    const NodeRef own = caller_state(*this).machine;
    const Index holder = entity_of(*this, own);
    note_state_read(core, holder != 0 ? core.id<Entity>(holder) : entity(), name);
    return machines_of(*this).check_is_in(machines_of(*this).with_state(holder, name, own), name, where);
}

TACTUS_FLATTEN void* Context::own_data(const Type& type, Where where) const {
    Engine& engine = Internals::engine(*this);
    void* const found = data_of(engine.core, engine.machine_state, caller_state(*this).machine, type);
    return found != nullptr ? found : lack_data(*this, type, where);
}

// ---- By handle

MachineView::MachineView(const Controller& runtime, Handle machine) noexcept
    : Handle(Internals::core(runtime).find(machine, KindId::machine) != 0 ? machine : Handle()),
      engine_(&Internals::engine(runtime)) {}

std::string_view MachineView::name() const noexcept {
    const Index machine = engine_->core.find(*this, KindId::machine);
    return engine_->core.names.text(machine != 0 ? engine_->machines().naming_of(machine).name : 0);
}

std::string_view MachineView::state() const noexcept {
    return first_leaf(*engine_, read_viewed(engine_->core, *this));
}

bool MachineView::is_in(std::string_view state, Where where) const {
    return engine_->machines().check_is_in(read_viewed(engine_->core, *this, state), state, where);
}

void MachineView::list_states(Each<ActiveState> function) const {
    each_active_state(*engine_, read_viewed(engine_->core, *this), function);
}

void* MachineView::find_data(const Type& type) const noexcept {
    return tactus::find_data(*engine_, engine_->core.find(*this, KindId::machine), type);
}

bool MachineView::ask_change(Change change, std::string_view state, Where where) {
    return engine_->machines().ask_change({engine_->core.find(*this, KindId::machine)}, change, state, where);
}

}  // namespace tactus
