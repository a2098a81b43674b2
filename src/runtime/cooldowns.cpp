// The public calls on cooldowns.

#include "runtime/engine.hpp"

#include <tactus/inspect.hpp>

namespace tactus {

using namespace detail;

bool Controller::use_cooldown(Entity entity, std::string_view name, Duration time, Where where) {
    Engine& engine = Internals::engine(*this);
    Core& core = engine.core;
    return check_name(core, name, where) && check_time(core, time, "a cooldown's time", where) &&
           core.find(entity) != 0 &&
           engine.cooldowns().spend(core.find(entity), core.names.intern(name), time.flicks());
}

bool Controller::ready(Entity entity, std::string_view name) const {
    return cooldown_of(entity, name).charges != 0;
}

CooldownInfo Controller::cooldown_of(Entity entity, std::string_view name) const {
    Engine& engine = Internals::engine(*this);
    Core& core = engine.core;
    const Index node = core.find(entity);
    if (node == 0) return {};
    return engine.cooldowns().read(node, core.noting ? core.names.intern(name) : core.names.find_text(name));
}

bool Controller::set_charges(Entity entity, std::string_view name, int charges, Where where) {
    Engine& engine = Internals::engine(*this);
    Core& core = engine.core;
    if (charges < 1 || std::cmp_greater(charges, max_charges))
        return refuse(core, ErrorCode::bad_value, where,
                      {"a cooldown has from 1 to ", max_charges, " charges"});
    if (!check_name(core, name, where) || core.find(entity) == 0) return false;
    engine.cooldowns().set_charges(core.find(entity), core.names.intern(name),
                                   static_cast<std::uint32_t>(charges));
    return true;
}

bool Controller::set_cooldown_clock(Entity entity, std::string_view name, Clock clock, Where where) {
    Engine& engine = Internals::engine(*this);
    Core& core = engine.core;
    const NodeRef holder = core.find(entity);
    const NodeRef timekeeper = clock ? core.find(clock) : holder;
    if (!check_name(core, name, where) || holder == 0 || timekeeper == 0) return false;
    engine.cooldowns().set_clock(holder, core.names.intern(name), timekeeper->clock);
    return true;
}

bool Controller::shorten_cooldown(Entity entity, std::string_view name, Duration time, Where where) {
    Engine& engine = Internals::engine(*this);
    Core& core = engine.core;
    return check_name(core, name, where) && check_time(core, time, "the time to shorten by", where) &&
           engine.cooldowns().shorten(core.find(entity), core.names.find_text(name), time.flicks());
}

void detail::list_cooldowns(const Controller& runtime, Entity entity, Each<CooldownInfo> function) {
    Engine& engine = Internals::engine(runtime);
    const Core& core = engine.core;
    const NodeRef owner = core.find(entity);
    for (Index at = owner->first_child; at != 0; at = core.node(at).siblings.next) {
        const Node& node = core.node(at);
        if (node.kind == KindId::cooldown && !node.ended())
            function(engine.cooldowns().read(owner, cooldown_name(node)));
    }
}

}  // namespace tactus
