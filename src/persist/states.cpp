#include "persist/states.hpp"

#include "core/ending.hpp"

namespace tactus::detail {

bool owns_outside_state(const Core& core) {
    return std::ranges::any_of(
        core.kinds, [](const NodeKind* kind) { return kind != nullptr && kind->owns_outside_state(); });
}

void abandon_all(Parts& parts) {
    Core& core = parts.core;
    Vec<Tracer*> tracers(std::move(core.tracers));
    core.quiet = core.closing = true;
    end_children(core, Nodes::root);
    parts.messages.store.cancel_all();
    core.state.objects.clear();
    core.quiet = core.closing = false;
    core.tracers = std::move(tracers);
}

}  // namespace tactus::detail
