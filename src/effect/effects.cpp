#include "effect/effects.hpp"

#include "core/control.hpp"
#include "core/ending.hpp"
#include "core/owners.hpp"
#include "core/watchers.hpp"

#include <cmath>

namespace tactus::detail {
namespace {

// The first stack node that has not ended, from `at` on among its siblings; else zero.
Index stack_from(const Core& core, Index at) noexcept {
    while (at != 0 && (core.node(at).kind != KindId::stack || core.node(at).ended()))
        at = core.node(at).siblings.next;
    return at;
}

template <class Visit>
void each_stack(const Core& core, Index effect, Visit visit) {
    for (Index at = core.node(effect).first_child; (at = stack_from(core, at)) != 0;
         at = core.node(at).siblings.next)
        visit(core.at(at));
}

// The `data` of a stack node is 1 while its entry is running, until it is given another time.
Flicks time_of_stack(const Core& core, NodeRef stack) noexcept {
    if (stack->seq != 0) return core.time_left(*stack.node);
    return stack->data != 0 ? 0 : max_flicks;
}

void set_time_of_stack(Core& core, NodeRef stack, Flicks time) {
    stack->data = 0;
    time < max_flicks ? core.schedule(stack, time) : core.unschedule(*stack.node);
}

// An entity's own clock has the entity's name, which is not meant.
bool is_called(const Core& core, ClockIndex clock, std::string_view name) noexcept {
    const NodeRef node = core.at(core.timeline().clocks[clock].node);
    if (node == 0 || core.kind(node).name(node) != name) return false;
    return core.node(node->parent).kind != KindId::entity || own_clock_of(core, node->parent) != node;
}

NodeRef oldest_clock(const Core& core, std::string_view name) noexcept {
    const Clocks& clocks = core.timeline().clocks;
    NodeRef oldest = core.at(0);
    ClockIndex at = 0;
    do {
        const NodeRef node = core.at(clocks[at].node);
        if (is_called(core, at, name) && (oldest == 0 || node->serial < oldest->serial)) oldest = node;
    } while ((at = clocks.walk(0, at)) != 0);
    return oldest;
}

}  // namespace

// Counts the applications and removals that are on the stack.
class Effects::Nesting : detail::Fixed {
public:
    explicit Nesting(Effects& effects) noexcept : effects_(effects) {
        effects.too_deep_ |= ++effects.depth_ > max_nesting;
    }
    ~Nesting() {
        if (--effects_.depth_ == 0) effects_.too_deep_ = false;
    }
    // Whether the call may go on; else this refuses it.
    [[nodiscard]] bool check(Where where) const {
        return !effects_.too_deep_ ||
               refuse(effects_.core(), ErrorCode::runaway, where,
                      {"effects apply and remove each other at most ", max_nesting, " deep"});
    }

private:
    Effects& effects_;
};

Effects::Effects(Core& core, EffectState& effect_state) noexcept
    : NodeKind(core, KindId::effect), state(effect_state) {
    core.kinds[static_cast<std::size_t>(KindId::pausing_effect)] = this;
}

// ---- Questions

void Effects::note_change(NodeRef effect) const {
    for (const TextId name : {record(effect).definition->name, TextId(0)})
        core().changed({core().state.nodes.id(effect->parent), name, Subject::What::effect});
}

NodeRef Effects::find_on(Index entity, const EffectDefinition& definition) const {
    core().note_read({core().state.nodes.id(entity), definition.name, Subject::What::effect});
    const NodeRef found = core().at(state.nodes.find(name_on_entity(entity, definition.name)));
    return found->ended() ? core().at(0) : found;
}

EffectInfo Effects::info(NodeRef effect) const noexcept {
    const AppliedEffect& own = record(effect);
    return {.name = core().names.text(own.definition->name),
            .stacks = effect->ended() ? 0 : static_cast<int>(own.stacks),
            .time = Duration::from_flicks(own.time),
            .strength = own.strength,
            .from = own.from,
            .work = core().id<Handle>(effect)};
}

Flicks Effects::time_left(Index effect) const noexcept {
    Flicks longest = 0;
    each_stack(core(), effect,
               [&](NodeRef stack) { longest = std::max(longest, time_of_stack(core(), stack)); });
    return longest;
}

std::string_view Effects::name(Index node) const {
    return core().names.text(record(node).definition->name);
}

// ---- Applying

// Its node; or zero, and the call is refused.
NodeRef Effects::choose_clock(Index entity, const EffectDefinition& definition, Where where) const {
    const std::string_view clock_name = core().names.text(definition.clock);
    const Clocks& clocks = core().timeline().clocks;
    for (ClockIndex at = core().node(entity).clock; at != 0; at = clocks[at].parent) {
        if (is_called(core(), at, clock_name)) return core().at(clocks[at].node);
    }
    if (const NodeRef known = core().state.nodes.find(state.clocks.find(definition.clock)); known != 0)
        return known;
    const NodeRef clock = oldest_clock(core(), clock_name);
    if (clock != 0) {
        state.clocks.set(definition.clock, clock.id());
    } else {
        refuse(core(), ErrorCode::unknown_name, where,
               {"effect \"", core().names.text(definition.name), "\" goes by the clock \"", clock_name,
                "\", and there is none"});
    }
    return clock;
}

Handle Effects::begin(Index entity, const EffectDefinition& definition, const ApplyOptions& options,
                      Where where) {
    const KindId kind = definition.pauses ? KindId::pausing_effect : KindId::effect;
    Place place{core().at(entity), entity, core().node(entity).clock};
    const bool has_own_clock = own_clock_of(core(), entity) != 0;
    if (definition.holds && !has_own_clock)
        return refuse(core(), ErrorCode::wrong_kind, where,
                      {"effect \"", core().names.text(definition.name), "\" holds the clock of ",
                       describe(core(), entity), ", so that must be made with own_clock"}),
               Handle();
    // On the entity's clock, a pause would wait for the stun that it has frozen.
    if (has_own_clock && (definition.holds || definition.pauses))
        place.clock = core().timeline().clocks[place.clock].parent;
    if (options.clock || definition.clock != 0) {
        const NodeRef clock =
            options.clock ? core().find(options.clock) : choose_clock(entity, definition, where);
        if (clock == 0) return options.clock ? born_cancelled(core(), kind) : Handle();
        place.clock = clock->clock;
    }

    const NodeRef effect = add_work(core(), kind, place, {.origin = {}, .where = where});
    const Pin pin(core(), effect);
    const auto handle = core().id<Handle>(effect);
    effect->data = state.records.add({.definition = &definition});
    state.nodes.set(name_on_entity(entity, definition.name), effect);
    if (definition.pauses) {
        effect->set(Node::frozen, must_be_frozen(core(), effect));
        freeze_entity(core(), entity);
    }
    start_ticking(effect);
    add_stack(effect, options);
    launch(effect);
    run_hooks(definition, EffectHook::enter, effect, info(effect));
    run_hooks(definition, EffectHook::work, effect, info(effect));
    return handle;
}

void Effects::launch(NodeRef node) {
    begin_work(core(), node);
}

void Effects::start_ticking(NodeRef effect) {
    const Flicks period = record(effect).definition->period;
    if (period != 0 && effect->seq == 0) core().schedule(effect, period);
}

void Effects::add_stack(NodeRef effect, const ApplyOptions& options) {
    AppliedEffect& own = record(effect);
    const EffectDefinition& definition = *own.definition;
    const Flicks time = own.time = options.time ? options.time->flicks() : definition.time;
    own.strength = options.strength;
    own.from = options.from;
    NodeRef stack = core().at(0);
    if (definition.again != Reapply::separate) {
        each_stack(core(), effect, [&](NodeRef older) {
            const Flicks left = time_of_stack(core(), stack = older);
            if (definition.again == Reapply::extend) set_time_of_stack(core(), older, left + time);
            if (definition.again == Reapply::refresh && time >= left) set_time_of_stack(core(), older, time);
        });
    }
    if (stack == 0) set_time_of_stack(core(), stack = core().add_part(KindId::stack, effect), time);
    stack_count.set(*stack.node, stack_count(*stack.node) + 1);
    if (++own.stacks > definition.stacks) drop_oldest_stacks(effect, own.stacks - definition.stacks);
    note_change(effect);
}

void Effects::drop_oldest_stacks(NodeRef effect, std::uint32_t count) {
    TACTUS_ASSERT(count < record(effect).stacks);
    record(effect).stacks -= count;
    for (;;) {
        const NodeRef oldest = core().at(stack_from(core(), effect->first_child));
        const std::uint32_t held = stack_count(*oldest.node);
        if (held > count) return stack_count.set(*oldest.node, held - count);
        count -= held;
        end(core(), oldest);
    }
}

Handle Effects::apply(Index entity, const EffectDefinition& definition, const ApplyOptions& options,
                      Where where) {
    const Pin pin(core(), entity);
    const Nesting nesting(*this);
    if (!nesting.check(where)) return {};
    if (options.time && !check_time(core(), *options.time, "an effect's time", where)) return {};
    if (!std::isfinite(options.strength))
        return refuse(core(), ErrorCode::bad_value, where, {"an effect's strength is NaN or infinite"}),
               Handle();
    if (definition.strength_is_scale && !check_scale(core(), options.strength, where)) return {};

    const auto present = [&] { return core().at(state.nodes.find(name_on_entity(entity, definition.name))); };
    while (present() != 0 && present()->ended()) exit(present());
    if (core().node(entity).ended() || core().closing) return born_cancelled(core(), KindId::effect);
    const NodeRef effect = present();
    if (effect == 0) return begin(entity, definition, options, where);

    const Pin running(core(), effect);
    add_stack(effect, options);
    const EffectInfo applied = info(effect);
    run_hooks(definition, EffectHook::again, effect, applied);
    return applied.work;
}

void Effects::restart(Index effect, Flicks time) {
    each_stack(core(), effect, [&](NodeRef stack) { set_time_of_stack(core(), stack, time); });
}

void Effects::extend(Index effect, Flicks time) {
    each_stack(core(), effect,
               [&](NodeRef stack) { set_time_of_stack(core(), stack, time_of_stack(core(), stack) + time); });
}

// ---- Running

// A hook may define the effect again, or end it.
TACTUS_INLINE void Effects::run_hooks(const EffectDefinition& definition, EffectHook kind, NodeRef self,
                                      const EffectInfo& info) {
    for (std::size_t i = 0; i < definition.hooks.size(); ++i) {
        if (definition.hooks[i].kind != kind) continue;
        if (kind != EffectHook::exit && self->ended()) return;
        core().call(definition.hooks[i].callback, core().context(self), &info);
    }
}

Index Effects::owner_for(NodeRef node, std::uint32_t /*part*/) {
    return node->ended() ? node->parent : Index(node);
}

void Effects::prefetch(Fetched<const Node*> nodes) const noexcept {
    for (const Node* node : nodes) prefetch_lines(&state.records[node->data]);
}

void Effects::fire(NodeRef node) {
    const EffectDefinition& definition = *record(node).definition;
    if (definition.period != 0) core().schedule(node, definition.period);
    run_hooks(definition, EffectHook::tick, node, info(node));
}

void Effects::run_out(NodeRef stack) {
    const NodeRef effect = core().at(stack->parent);
    const Pin pin(core(), effect);
    stack->data = 1;
    if (effect->seq != 0 && core().time_left(*effect.node) == 0) {
        core().unschedule(*effect.node);
        fire(effect);
    }
    if (stack->ended() || stack->data == 0) return;
    const std::uint32_t count = stack_count(*stack.node);
    if (count == record(effect).stacks) return end(core(), effect, succeeded);
    record(effect).stacks -= count;
    end(core(), stack);
    note_change(effect);
}

// ---- Ending

bool Effects::remove(NodeRef effect, Where where) {
    const Pin pin(core(), effect);
    const Nesting nesting(*this);
    if (!nesting.check(where)) return false;
    end(core(), effect);
    exit(effect);
    return true;
}

void Effects::stop(NodeRef node) {
    note_change(node);
    if (node->kind == KindId::pausing_effect && !core().node(node->parent).ended())
        thaw_entity(core(), node->parent);
}

void Effects::exit(NodeRef effect) {
    AppliedEffect& own = record(effect);
    if (std::exchange(own.exited, true)) return;
    const EffectDefinition& definition = *own.definition;
    const NodeRef entity = core().at(effect->parent);
    state.nodes.erase(name_on_entity(entity, definition.name));
    if (core().quiet) return;
    if (entity->ended()) {
        auto farewell = [this, &definition, entity, last = info(effect)] {
            run_hooks(definition, EffectHook::exit, entity, last);
        };
        return add_farewell(core(), entity, core().keep(moved(farewell)), false);
    }
    const Pin pin(core(), effect);
    run_hooks(definition, EffectHook::exit, effect, info(effect));
}

void Effects::release(NodeRef node) {
    exit(node);
    state.records.remove(node->data);
}

}  // namespace tactus::detail
