// A controller's calls for entities, clocks and work.

#include "core/control.hpp"
#include "runtime/engine.hpp"

namespace tactus {

using namespace detail;

namespace {

bool end_found(Core& core, Index node) {
    end(core, node);
    return node != 0;
}

bool set_paused(Core& core, Clock clock, bool paused) {
    const Index node = core.find(clock);
    if (node == 0) return false;
    const ClockIndex index = core.node(node).clock;
    if (std::exchange(core.timeline().clocks[index].paused, paused) == paused) return false;
    core.timeline().changed(index);
    if (index == 0) core.update_ends_at = core.now(0);
    return true;
}

// Calls `verb`, which runs no user code, for each selected piece of work, and counts where it says true.
template <class Verb>
std::size_t for_selected(Core& core, const Select& selection, Verb verb) {
    Scratch<Index> found(core.scratch);
    select(core, selection, found);
    std::size_t count = 0;
    for (std::size_t i = 0; i < found.size(); ++i) count += verb(core, found[i]) ? 1U : 0U;
    return count;
}

bool doom(Core& core, Index work) {
    core.state.doomed.push_back(core.id<Handle>(work));
    return true;
}

}  // namespace

bool Controller::destroy(Entity entity) {
    return end_found(Internals::core(*this), Internals::core(*this).find(entity));
}

bool Controller::pause(Entity entity) {
    Core& core = Internals::core(*this);
    const NodeRef node = core.find(entity);
    if (node == 0 || node->has(Node::paused)) return false;
    node->set(Node::paused);
    freeze_entity(core, node);
    return true;
}

bool Controller::resume(Entity entity) {
    Core& core = Internals::core(*this);
    const NodeRef node = core.find(entity);
    if (!node->has(Node::paused)) return false;
    node->set(Node::paused, false);
    thaw_entity(core, node);
    return true;
}

bool Controller::is_frozen(Entity entity) const noexcept {
    return Internals::core(*this).find(entity)->has(Node::frozen);
}

bool Controller::alive(Owner id) const noexcept {
    Internals::core(*this).note_read({.thing = id.integer(), .what = Subject::What::life});
    return Internals::core(*this).find(id) != 0;
}

Key Controller::key(Entity entity) const noexcept {
    return Internals::core(*this).key(entity);
}

std::string_view Controller::name(Owner id) const {
    const Core& core = Internals::core(*this);
    const Index index = core.state.nodes.recall(id.integer());
    return core.node(index).has(Node::released) ? std::string_view() : core.kind(index).name(index);
}

Random Controller::random(Entity entity) noexcept {
    return {Internals::engine(*this), entity};
}

std::uint32_t Controller::serial(Owner id) const noexcept {
    return Internals::core(*this).node(Internals::core(*this).find(id)).serial;
}

Clock Controller::root_clock() const noexcept {
    return Internals::core(*this).id<Clock>(Nodes::root);
}

Clock Controller::clock_of(Owner id) const noexcept {
    const Core& core = Internals::core(*this);
    return visible_clock(core, core.node(core.find(id)).clock);
}

Duration Controller::now(Clock clock) const noexcept {
    const Core& core = Internals::core(*this);
    const Index node = core.find(clock);
    return Duration::from_flicks(node != 0 ? core.now(core.node(node).clock) : 0);
}

bool Controller::set_scale(Clock clock, double scale, Where where) {
    Core& core = Internals::core(*this);
    const ClockIndex index = check_scale(core, scale, where) ? adjustable_clock(core, clock, where) : 0;
    if (index == 0) return false;
    core.timeline().clocks[index].scale = scale;
    core.timeline().changed(index);
    return true;
}

double Controller::scale(Clock clock) const noexcept {
    const Core& core = Internals::core(*this);
    return core.timeline().clocks[core.node(core.find(clock)).clock].scale;
}

bool Controller::pause(Clock clock) {
    return set_paused(Internals::core(*this), clock, true);
}

bool Controller::resume(Clock clock) {
    return set_paused(Internals::core(*this), clock, false);
}

bool Controller::paused(Clock clock) const noexcept {
    const Core& core = Internals::core(*this);
    const Index node = core.find(clock);
    return node != 0 && core.timeline().clocks[core.node(node).clock].paused;
}

bool Controller::advance(Clock clock, Duration time, Where where) {
    Core& core = Internals::core(*this);
    const ClockIndex index =
        check_time(core, time, "the time to advance by", where) ? adjustable_clock(core, clock, where) : 0;
    if (index == 0) return false;
    // What a step makes due starts no chain, so the steps themselves are counted.
    const std::uint32_t most_steps = core.config.max_chain_depth + core.timeline().clocks.size();
    if (core.chain.depth != 0 && ++core.chain.steps > most_steps)
        return refuse(core, ErrorCode::runaway, where,
                      {"clocks keep being advanced by callbacks at one instant"});
    core.timeline().changed(index, time.flicks());
    return true;
}

bool Controller::destroy(Clock clock) {
    Core& core = Internals::core(*this);
    const Index node = core.find(clock);
    return node != Nodes::root && end_found(core, node);
}

Status Controller::status(Handle work) const noexcept {
    return outcome(work).status;
}

Outcome Controller::outcome(Handle work) const noexcept {
    Internals::core(*this).note_read({.thing = work.integer(), .what = Subject::What::life});
    return outcome_of(Internals::core(*this), work);
}

bool Controller::cancel(Handle work, When when) {
    Core& core = Internals::core(*this);
    const Index node = core.find(work);
    return when == When::now ? end_found(core, node) : node != 0 && doom(core, node);
}

bool Controller::pause(Handle work) {
    const Index node = Internals::core(*this).find(work);
    return node != 0 && detail::pause(Internals::core(*this), node);
}

bool Controller::resume(Handle work) {
    const Index node = Internals::core(*this).find(work);
    return node != 0 && detail::resume(Internals::core(*this), node);
}

bool Controller::set_speed(Handle work, double speed, Where where) {
    Core& core = Internals::core(*this);
    return check_speed(core, speed, where) && core.find(work) != 0 &&
           detail::set_speed(core, core.find(work), speed, where);
}

bool Controller::chain(Handle work, Handle successor, Where where) {
    const Index node = Internals::core(*this).find(successor);
    return node != 0 && detail::chain(Internals::core(*this), work, node, where);
}

bool Controller::append(Handle work, Handle successor, Where where) {
    while (const Handle following = next(work)) work = following;
    return chain(work, successor, where);
}

Handle Controller::next(Handle work) const noexcept {
    const Core& core = Internals::core(*this);
    return core.id<Handle>(first_successor(core, core.find(work)));
}

Handle Controller::detach(Handle work) {
    Core& core = Internals::core(*this);
    return core.id<Handle>(detach_successor(core, core.find(work)));
}

std::size_t Controller::count(const Select& select) const {
    return for_selected(Internals::core(*this), select, [](Core&, Index) { return true; });
}

std::size_t Controller::cancel_all(const Select& select, When when) {
    Core& core = Internals::core(*this);
    if (when == When::next_update) return for_selected(core, select, doom);
    Scratch<Index> found(core.scratch);
    detail::select(core, select, found);
    const std::size_t count = found.size();
    end_all(core, found, cancelled(Reason::requested));
    return count;
}

std::size_t Controller::pause_all(const Select& select) {
    return for_selected(Internals::core(*this), select, detail::pause);
}

std::size_t Controller::resume_all(const Select& select) {
    return for_selected(Internals::core(*this), select, detail::resume);
}

}  // namespace tactus
