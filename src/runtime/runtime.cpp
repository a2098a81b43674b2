#include "runtime/engine.hpp"

namespace tactus {

using namespace detail;

TACTUS_RARE Runtime::Runtime(const Config& config, Allocate allocate, void (*prepare)(Runtime& runtime))
    : Controller({.engine = ::new(allocate(source_of(config), sizeof(Engine), alignof(Engine)))
                      Engine(config, allocate)}) {
    if (prepare != nullptr) prepare(*this);
}

TACTUS_RARE Runtime::~Runtime() {
    Engine& engine = Internals::engine(*this);
    Core& core = engine.core;
    core.closing = true;
    ++core.callers;
    end_children(core, Nodes::root);
    // Users' destructors may still call the runtime, so they run while all of it is there.
    engine.messages.store.cancel_all();
    empty_snapshots(engine);
    engine.cues.clear();
    forget_after_update(engine);
    core.state.objects.clear();
    core.error_hook = core.mark_hook = 0;
    core.call_mark_handler = nullptr;
    engine.messages.standing.forget_all();
    core.names.library.clear();
    engine.messages.store.cancel_all();
    Internals::abandon_scopes(engine);
    std::pmr::polymorphic_allocator<>(&core.memory.source()).delete_object(&engine);
}

UpdateReport Runtime::update(Duration dt, Where where) {
    Engine& engine = Internals::engine(*this);
    const UpdateReport report = detail::update(engine, dt, where);
    if (!engine.after_update.empty()) run_after_update(engine, *this);
    return report;
}

void Controller::add_after_update(const Source& callback) {
    Engine& engine = Internals::engine(*this);
    if (!engine.core.closing) engine.after_update.push_back(engine.core.keep_for_good(callback));
}

std::optional<Duration> Runtime::next_due() {
    Engine& engine = Internals::engine(*this);
    const Flicks due = engine.core.timeline().next_due(engine);
    if (due == never) return {};
    return Duration::from_flicks(due);
}

bool Runtime::add_type(std::string_view name, const Type& type, Where where) {
    Engine& engine = Internals::engine(*this);
    Registry& names = engine.core.names;
    if (!check_name(engine.core, name, where)) return false;
    if (const TypeId known = names.find_type(name))
        return same_type(names.type(known).type, &type) ||
               refuse(engine.core, ErrorCode::duplicate_name, where,
                      {"\"", name, "\" is the name of another type or signal"});
    const TypeId id = engine.messages.store.type_id(&type, where);
    if (id != 0) names.name_type(id, name);
    return id != 0;
}

std::uint32_t Runtime::add_function(std::string_view name, const Source& callback, Where where) {
    Core& core = Internals::core(*this);
    if (!check_name(core, name, where) || !check_given(core, callback, where)) return 0;
    const Ref function = core.keep_for_good(callback);
    core.names.name_function(function, name);
    return function;
}

void Runtime::name_easing(std::string_view name, float (*ease)(float), Where where) {
    Core& core = Internals::core(*this);
    if (ease == nullptr) {
        refuse(core, ErrorCode::bad_easing, where, {"the easing function is null"});
    } else if (check_name(core, name, where)) {
        core.names.name_easing(ease, name);
    }
}

Signal Runtime::signal(std::string_view name, Where where) {
    Core& core = Internals::core(*this);
    if (!check_name(core, name, where)) return {};
    if (const Signal known = find_signal(name)) return known;
    const auto added = Inner::make<Signal>(core.names.add_signal(name));
    if (!added)
        refuse(core, ErrorCode::limit_reached, where,
               {"a runtime knows at most ", max_types, " types and signals"});
    return added;
}

Signal Controller::find_signal(std::string_view name) const noexcept {
    return Inner::make<Signal>(Internals::core(*this).names.find_type(name));
}

void Runtime::set_error_hook(const Source& hook) {
    Internals::core(*this).error_hook = Internals::core(*this).keep_for_good(hook);
}

void Runtime::set_mark_hook(const Source& hook) {
    Internals::core(*this).mark_hook = Internals::core(*this).keep_for_good(hook);
}

void Runtime::set_load_hook(const Source& hook) {
    Internals::engine(*this).load_hook = Internals::core(*this).keep_for_good(hook);
}

StandingListener Runtime::add_standing(Topic topic, const Source& handler, Where where) {
    Engine& engine = Internals::engine(*this);
    if (!check_given(engine.core, handler, where) || engine.core.closing) return {};
    const TypeId type = engine.messages.store.type_id(topic, where);
    return type != 0 ? engine.messages.standing.add(type, handler) : StandingListener();
}

bool Runtime::remove_listener(StandingListener listener) {
    return Internals::engine(*this).messages.standing.remove(listener);
}

void Runtime::add_tracer(Tracer& tracer) {
    remove_tracer(tracer);
    Internals::core(*this).tracers.push_back(&tracer);
}

void Runtime::remove_tracer(Tracer& tracer) {
    Internals::core(*this).tracers.erase_if([&](const Tracer* added) { return added == &tracer; });
}

}  // namespace tactus
