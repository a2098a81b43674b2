#include "machine/draft.hpp"

namespace tactus {

using namespace detail;

Draft::Draft(Core& owner, std::string_view chart_name, const Type* data_type, Where made_at)
    : core(owner), name(owner.names.intern(chart_name)), data(data_type), where(made_at) {
    states.push_back({.where = made_at});
}

Draft::~Draft() {
    for (const Ref callback : callbacks) core.names.library.free(in_store(callback));
}

void Draft::add_callback(Clause::Kind kind, std::uint32_t subject, const Source& callback, Where at) {
    const Ref kept = core.keep_for_good(callback);
    if (callback.type != nullptr) callbacks.push_back(kept);
    clauses.push_back({kind, subject, kept, at});
}

void Draft::add_name(Clause::Kind kind, std::uint32_t subject, std::string_view text, Where at) {
    clauses.push_back({kind, subject, core.names.intern(text), at});
}

Chart::~Chart() {
    if (draft_ != nullptr) std::pmr::polymorphic_allocator<>(&draft_->core.memory).delete_object(draft_);
}

void Chart::made_from(std::string_view source) const {
    draft_->source = source;
}

State State::state(std::string_view name, Where where) const {
    draft_->states.push_back({.name = draft_->core.names.intern(name), .parent = state_, .where = where});
    return {draft_, static_cast<std::uint32_t>(draft_->states.size() - 1)};
}

State State::initial(std::string_view name, Where where) const {
    draft_->add_name(Clause::Kind::initial, state_, name, where);
    return *this;
}

State State::parallel() const {
    draft_->states[state_].parallel = true;
    return *this;
}

State State::final() const {
    draft_->states[state_].final = true;
    return *this;
}

State State::history(History depth) const {
    (depth == History::deep ? draft_->states[state_].deep : draft_->states[state_].shallow) = true;
    return *this;
}

State State::formerly(std::string_view name, Where where) const {
    draft_->add_name(Clause::Kind::formerly, state_, name, where);
    return *this;
}

State State::restart_if_interrupted() const {
    draft_->states[state_].restarts_body = true;
    return *this;
}

State State::mark_body_as_no_play() const {
    draft_->states[state_].body_is_no_play = true;
    return *this;
}

State State::defer_all() const {
    return defer_all({});
}

State State::defer_all(const DeferOptions& options) const {
    return add_deferral(nullptr, options, {});
}

State State::add_hook(StateHook kind, const Source& hook, Where where) const {
    draft_->add_callback(static_cast<Clause::Kind>(kind), state_, hook, where);
    return *this;
}

State State::add_deferral(const Topic* topic, const DeferOptions& options, Where where) const {
    const auto place = static_cast<std::uint32_t>(draft_->deferrals.size());
    const TypeId type = topic != nullptr ? draft_->core.names.type_id(*topic) : 0;
    draft_->deferrals.push_back({.topic = type, .all = topic == nullptr, .options = options});
    draft_->clauses.push_back({Clause::Kind::defer, state_, place, where});
    return *this;
}

Transition State::add_transition(Trigger trigger, Topic topic, const Source* callback, Where where) const {
    const auto index = static_cast<std::uint32_t>(draft_->transitions.size());
    draft_->transitions.push_back(
        {.source = state_, .trigger = trigger, .topic = draft_->core.names.type_id(topic), .where = where});
    if (callback != nullptr) {
        const Clause::Kind kind = trigger == Trigger::timeout ? Clause::Kind::chooser : Clause::Kind::guard;
        draft_->add_callback(kind, index, *callback, where);
    }
    return {*this, index};
}

Transition State::on(Signal signal, Where where) const {
    return add_transition(Trigger::message, signal, nullptr, where);
}

Transition State::after(Duration time, Where where) const {
    const Transition added = add_transition(Trigger::timeout, {}, nullptr, where);
    draft_->transitions.back().time = time;
    return added;
}

Transition State::always(Where where) const {
    return add_transition(Trigger::always, {}, nullptr, where);
}

Transition State::on_success(Where where) const {
    return add_transition(Trigger::success, {}, nullptr, where);
}

Transition State::on_fail(Where where) const {
    return add_transition(Trigger::failure, {}, nullptr, where);
}

Transition State::on_end(Where where) const {
    return add_transition(Trigger::end, {}, nullptr, where);
}

Transition State::on_final(Where where) const {
    return add_transition(Trigger::final, {}, nullptr, where);
}

Transition Transition::add_callback(bool guard, const Source& callback, Where where) const {
    draft_->add_callback(guard ? Clause::Kind::guard : Clause::Kind::effect, transition_, callback, where);
    return *this;
}

Transition Transition::to(std::string_view name, Where where) const {
    draft_->add_name(Clause::Kind::target, transition_, name, where);
    return *this;
}

Transition Transition::published() const {
    draft_->transitions[transition_].published = true;
    return *this;
}

Transition Transition::local() const {
    draft_->transitions[transition_].local = true;
    return *this;
}

Transition Transition::push(std::string_view name, Where where) const {
    draft_->add_name(Clause::Kind::push, transition_, name, where);
    return *this;
}

Transition Transition::pop(Where where) const {
    draft_->add_name(Clause::Kind::pop, transition_, {}, where);
    return *this;
}

Transition Transition::back(Where where) const {
    draft_->add_name(Clause::Kind::back, transition_, {}, where);
    return *this;
}

Transition Transition::named(std::string_view name, Where where) const {
    draft_->add_name(Clause::Kind::name, transition_, name, where);
    return *this;
}

}  // namespace tactus
