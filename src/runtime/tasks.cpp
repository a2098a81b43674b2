// Spawning tasks, and the memory of their coroutines.

#include "runtime/engine.hpp"

namespace tactus {
namespace detail {
namespace {

// Before each coroutine, since operator delete is given no context.
struct alignas(object_alignment) CoroutinePrefix {
    Store* store;
    Ref ref;
};

}  // namespace

void* allocate_coroutine(const Context& context, std::size_t size) noexcept {
    Store& store = Internals::engine(context).tasks().storage;
    const Ref ref = store.allocate(sizeof(CoroutinePrefix) + size);
    return ::new (store.get(ref)) CoroutinePrefix{&store, ref} + 1;
}

void free_coroutine(void* memory) noexcept {
    const CoroutinePrefix& prefix = static_cast<const CoroutinePrefix*>(memory)[-1];
    prefix.store->free(prefix.ref);
}

}  // namespace detail

Started Starter::start_task(const detail::Source& function, Entity entity, const Options& options,
                            Where where) {
    return detail::Internals::start(*this, entity, options, where,
                                    [&](detail::Engine& engine, const detail::Launch& launch) {
                                        return engine.tasks().spawn(launch, function);
                                    });
}

}  // namespace tactus
