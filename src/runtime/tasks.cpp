// The calls for tasks, and those that their coroutines make.

#include "runtime/engine.hpp"

namespace tactus {

using namespace detail;

namespace {

// Before each coroutine, since operator delete is given no context.
struct alignas(object_alignment) CoroutinePrefix {
    Store* store;
    Ref ref;
};

Durables& durables_of(const Context& context) noexcept {
    return Internals::engine(context).tasks().durables;
}

Handle play_for(Context& context, StepRef step, Entity entity, const PlayOptions& options, Where where,
                bool refuses_pointers) {
    return Internals::start(context, entity, options, where, [&](Engine& engine, Launch launch) {
        launch.refuses_pointers = refuses_pointers;
        return engine.actions().play(launch, step, options);
    });
}

}  // namespace

void* detail::allocate_coroutine(const Context& context, std::size_t size) noexcept {
    Store& store = Internals::engine(context).tasks().storage;
    const Ref ref = store.allocate(sizeof(CoroutinePrefix) + size);
    return ::new (store.get(ref)) CoroutinePrefix{&store, ref} + 1;
}

void detail::free_coroutine(void* memory) noexcept {
    const CoroutinePrefix& prefix = static_cast<const CoroutinePrefix*>(memory)[-1];
    prefix.store->free(prefix.ref);
}

Started Starter::start_task(const Source& function, Entity entity, const Options& options, Where where) {
    return Internals::start(*this, entity, options, where, [&](Engine& engine, const Launch& launch) {
        return engine.tasks().spawn(launch, function);
    });
}

bool Controller::skip(Handle work, Where where) {
    Engine& engine = Internals::engine(*this);
    const NodeRef node = engine.core.find(work);
    if (node == 0) return false;
    if (node->kind == KindId::play) return engine.actions().skip(node);
    if (is_task(node->kind)) return engine.skips().skip(node);
    return refuse(engine.core, ErrorCode::wrong_kind, where,
                  {"skip is for actions and tasks, and not for ", describe(engine.core, node)});
}

Verdict detail::make_call(Context& context, const DurableCall& call) noexcept {
    return durables_of(context).call(Internals::origin(context).self, context, call);
}

bool detail::is_patched(const Context& context, std::string_view name) noexcept {
    return durables_of(context).patched(Internals::origin(context).self, name);
}

void detail::cancel_adopted(Context& context, Handle work) noexcept {
    const Durables& durables = durables_of(context);
    const TaskFrame* const frame = durables.frame_of(Internals::origin(context).self);
    if (frame == nullptr || (frame->task.record != 0 && !durables.core.node(frame->task.node).ended()))
        context.cancel(work);
}

Handle detail::play_durably(Context& context, StepRef step, Entity entity, const PlayOptions& options,
                            Where where) {
    return play_for(context, step, entity, options, where, true);
}

Handle detail::play_awaited(Fiber& fiber, StepRef step, Where where) {
    const auto play = [&](Context& context) { return play_for(context, step, {}, {}, where, fiber.durable); };
    Context& context = fiber.task->context;
    if (!fiber.durable) return play(context);
    return journalled<Handle, false>(context, Sort::play, {}, play);
}

}  // namespace tactus
